//! Any bytes as rules: read them, and solve a small position of whatever is accepted.
#![no_main]

use nimwit::{Budget, Question, Setup, Solver};
use std::time::Duration;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let budget = Budget::default().time(Duration::from_millis(20)).memory(64);
    let Ok(text) = nimwit::input::read_text(bytes, Setup::LONGEST_TEXT) else { return };
    let Ok(game) = Setup::new("fuzz", &text).length(2).budget(budget.clone()).build() else {
        return;
    };
    let solver = Solver::new(&game, budget);
    let Some(position) = ["3", "3 2", "1 2 3"].iter().find_map(|text| game.position(text).ok())
    else {
        return;
    };
    if let Ok(answer) = solver.solve(&position, Question::Outcome) {
        answer.moves().take(3).for_each(drop);
    }
});
