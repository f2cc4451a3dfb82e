//! Any bytes as rules: read them, and solve small positions and files of whatever is accepted.
//! After the byte [`GENERATED`], the rest are the choices of the tests' generator of games.
//!
//! ```sh
//! mkdir -p fuzz/corpus/rules
//! cargo +nightly fuzz run rules fuzz/corpus/rules fuzz/seeds games tests/problems -- -dict=fuzz/rules.dict
//! ```
#![no_main]

use generator::Generator;
use nimwit::{Budget, Question, Setup, Solver};
use std::time::Duration;

/// No UTF-8 text has this byte.
const GENERATED: u8 = 0xC0;

/// Numbers, words in the alphabets of the seeds, and sums of each.
const POSITIONS: [&str; 14] = [
    "3",
    "3 + 2",
    "3 2",
    "1 2 3",
    "2 1 + 1 2",
    "[]",
    "ABBA",
    "AB + BAB",
    "\"\"",
    "0110",
    "++-++",
    "abca",
    "2 ABA",
    "2 1 0 ABA",
];

/// Test files for the formats of the seeds: an array, a tree, a grid, and queries.
const FILES: [&str; 5] =
    ["3  2 7 4", "1  3  2 -7 4", "3 2  1 2  2 3  1", "2 2  .# ..", "3  1 2 3  2  1 2  0 3"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let budget = Budget::default().time(Duration::from_millis(20)).memory(64);
    let text = match bytes {
        [GENERATED, choices @ ..] => Ok(Generator::from_bytes(choices).game()),
        _ => nimwit::input::read_text(bytes, Setup::LONGEST_TEXT),
    };
    let Ok(text) = text else { return };
    let Ok(game) = Setup::new("fuzz", &text).length(2).budget(budget.clone()).build() else {
        return;
    };
    let solver = Solver::new(&game, budget);
    for file in FILES {
        solver.judge(file.as_bytes()).into_iter().flatten().take(3).for_each(drop);
    }
    for position in POSITIONS.iter().filter_map(|text| game.position(text).ok()).take(3) {
        let Ok(answer) = solver.solve(&position, Question::Outcome) else { continue };
        for found in answer.moves().take(3).flatten() {
            game.describe_move(&found);
            position.after(&found).unwrap();
        }
    }
});
