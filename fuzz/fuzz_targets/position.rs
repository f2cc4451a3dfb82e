//! Any bytes as positions, for the judges and for games. What is read prints and reads back.
#![no_main]

use nimwit::contest::{five_pile, sand};
use nimwit::{Budget, Game, Int, Question, Setup, Solver};
use std::sync::LazyLock;

/// Rules, and how many of their variables a position gives.
const WITH_LISTS: [(&str, usize); 8] = [
    (include_str!("../../tests/problems/add-a-difference.game"), 1),
    (include_str!("../../tests/problems/delete-unequal-pair.game"), 1),
    (include_str!("../../tests/problems/flip-two-pluses.game"), 1),
    (include_str!("../../tests/problems/merge-equal-numbers.game"), 1),
    (include_str!("../../tests/problems/misere-nim.game"), 1),
    (include_str!("../../tests/problems/palindrome-letters.game"), 1),
    (include_str!("../../tests/problems/race-without-repeats.game"), 2),
    (include_str!("../seeds/several-arrays.game"), 3),
];

static GAMES: LazyLock<Vec<(Game, usize)>> = LazyLock::new(|| {
    let builtin = [("nim", 1), ("two-row-chomp", 2), ("staircase", 1)]
        .map(|(name, given)| (Setup::builtin(name).unwrap(), given));
    let written = WITH_LISTS.map(|(rules, given)| (Setup::new("fuzz", rules), given));
    let build = |(setup, given): (Setup, _)| (setup.budget(budget()).build().unwrap(), given);
    builtin.into_iter().chain(written).map(build).collect()
});

/// Games whose positions are cases of a file, or JSON.
static WITH_DATA: LazyLock<Vec<Game>> = LazyLock::new(|| {
    let rules = [
        include_str!("../../games/cat-and-mouse.game"),
        include_str!("../../games/row-ends.game"),
        include_str!("../seeds/tree-queries.game"),
        include_str!("../../tests/corpus/general/plus-minus-grid.game"),
        include_str!("../../tests/corpus/general/dag-tokens.game"),
    ];
    rules.map(|rules| Setup::new("fuzz", rules).budget(budget()).build().unwrap()).into()
});

fn budget() -> Budget {
    Budget::default().memory(1)
}

/// The given variables of a state, taken from its description: `n = 3, s = AB` gives `3 AB`.
fn written(game: &Game, state: &[Int], given: usize) -> String {
    let description = game.describe(state) + ", ";
    let values = description.split(" = ").skip(1).take(given);
    let values: Vec<_> = values.map(|value| value.rsplit_once(", ").unwrap().0).collect();
    values.join(" ")
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = five_pile::judge(bytes, std::io::sink());
    let _ = sand::judge(bytes, std::io::sink());
    for game in WITH_DATA.iter() {
        let solver = Solver::new(game, budget().work(20_000));
        solver.judge(bytes).into_iter().flatten().take(3).for_each(drop);
        let Ok(position) = game.position(&String::from_utf8_lossy(bytes)) else { continue };
        let Ok(answer) = solver.solve(&position, Question::Outcome) else { continue };
        for found in answer.moves().take(2).flatten() {
            position.after(&found).unwrap();
        }
    }
    for (game, given) in GAMES.iter() {
        let Ok(position) = game.position(&String::from_utf8_lossy(bytes)) else { continue };
        let solver = Solver::new(game, budget().work(20_000));
        if let Ok(answer) = solver.solve(&position, Question::Outcome) {
            for found in answer.moves().take(2).flatten() {
                game.describe_move(&found);
                position.after(&found).unwrap();
            }
        }
        let parts: Vec<_> =
            position.parts().iter().map(|part| written(game, part, *given)).collect();
        // The word of one plus would read back as a sum.
        if parts.iter().any(|part| part == "+") {
            continue;
        }
        match game.position(&parts.join(" + ")) {
            Ok(again) => assert_eq!(again.parts(), position.parts()),
            Err(error) => assert_eq!(error.kind(), nimwit::ErrorKind::Unsettled),
        }
    }
});
