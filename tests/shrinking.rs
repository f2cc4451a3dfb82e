//! The generator of random games: its rules are sound, and a failure is reported in a small game.

use generator::{Generator, ListGame, check};
use nimwit::Game;
use std::panic::AssertUnwindSafe;

/// What the message of a test that fails for some seed says after the word `in`.
fn smallest_failure(test: impl FnMut(u64, Generator)) -> String {
    let panic = std::panic::catch_unwind(AssertUnwindSafe(|| check(0..200, test))).unwrap_err();
    panic.downcast_ref::<String>().unwrap().split_once(": in ").unwrap().1.to_owned()
}

#[test]
fn an_expression_shrinks_to_what_the_failure_needs() {
    let text = smallest_failure(|_, mut random| {
        let text = random.number(3);
        assert!(!text.contains("gcd("), "in {text}");
    });
    assert_eq!(text, "gcd(0, 0)");
}

#[test]
fn a_game_shrinks_to_what_the_failure_needs() {
    let mut first = None;
    let text = smallest_failure(|_, random| {
        let text = ListGame::new(random).text();
        if text.contains("misere") && text.contains("reversed(") {
            first.get_or_insert(text.len());
            panic!("in {text}");
        }
    });
    // No game of this family has fewer lines than its state, its ending and two moves.
    assert!(text.lines().count() == 4 && 3 * text.len() < first.unwrap(), "{first:?} to {text}");
}

/// A fuzzer's input may be of any length.
#[test]
fn any_bytes_give_a_game() {
    let mut rng = fastrand::Rng::with_seed(1);
    for length in 0..400 {
        let bytes: Vec<u8> = (0..length).map(|_| rng.u8(..)).collect();
        let text = Generator::from_bytes(&bytes).game();
        Game::parse(&text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    }
}
