//! Lists, words, names and misère sums against a naive reading of the language.
//!
//! The modules here share no code with the library. They read the same text as it does.

mod eval;
mod moves;
mod naive;
mod piles;
mod syntax;

use crate::support::{self, exact};
use eval::Failure;
use generator::{Generator, ListGame, check};
use naive::{Shown, Solution};
use nimwit::{ErrorKind, Game, Int, Outcome, Question, Solver};
pub use piles::{TwoPiles, played};
use std::sync::LazyLock;
use syntax::Rules;

/// The library follows every move in about its first 2,000 states, and may then stop at a win.
const FEW_STATES: usize = 1000;
const MANY_STATES: usize = 2500;

/// What the naive solver may spend on one position.
const STEPS_FOR_SMALL: u64 = 60_000;
const STEPS_FOR_LARGE: u64 = 3_000_000;
const STEPS_FOR_STATE: u64 = 300;

/// Each construct, as pieces of text that all occur in a game that uses it.
const CONSTRUCTS: &[&[&str]] = &[
    &["[z for z in p if"],
    &["p[..i] + p[i + 1..]"],
    &["x in p"],
    &[" not in "],
    &["sorted("],
    &["reversed("],
    &["default ="],
    &["count("],
    &["p[] sorted"],
    &["f[2] sorted"],
    &["p[] of"],
    &["p[] sorted of"],
    &["of \"+-\""],
    &["for z in 0..n]"],
    &["p[]", "q[]"],
    &["q[]", "r[]"],
    &["w[j] in"],
    &["number ="],
    &["truth ="],
    &["list ="],
    &["def ", "score(p"],
    &["def ", "fits(p"],
    &["def ", "keep(i"],
    &["} for z in"],
    &["} * ("],
    &["require"],
    &["win if"],
    &["misere", "} + {"],
    &["misere", "} for z in"],
    &["misere", "lose if", "} + {"],
];

fn load(text: &str) -> Game {
    Game::parse(text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

fn shown(game: &Game, found: nimwit::Move) -> Shown {
    let number = |number: &Int| i128::try_from(number).unwrap();
    let to =
        found.to.iter().map(|part| (game.describe(&part.state), number(&part.copies) as usize));
    let with = found.with.iter().map(|(name, value)| (name.clone(), number(value)));
    Shown { part: found.part, name: found.name, with: with.collect(), to: to.collect() }
}

/// The outcome is asked for first, so that its search has no values to draw on.
fn compare(game: &Game, solver: &Solver, position: &str, expected: &Solution) {
    let context = format!("at {position} in\n{}", game.text());
    let ask = |question| -> nimwit::Result<_> {
        let answer = solver.solve(&game.position(position)?, question)?;
        assert_eq!(answer.outcome() == Outcome::Win, expected.wins, "{context}");
        let moves = answer.moves().map(|found| Ok(shown(game, found?)));
        assert_eq!(moves.collect::<nimwit::Result<Vec<_>>>()?, expected.winning_moves, "{context}");
        assert_eq!(answer.move_count()?, Some(expected.winning_moves.len().into()), "{context}");
        Ok(answer.grundy().cloned())
    };
    ask(Question::Outcome).unwrap_or_else(|error| panic!("{error} {context}"));
    let grundy = ask(Question::Grundy).map_err(|error| error.kind());
    let value = expected.grundy.map(|value| Some(value.into())).ok_or(ErrorKind::Input);
    assert_eq!(grundy, value, "{context}");
}

/// The words of the error that the library must give.
fn refusal(text: &str, position: &str) -> String {
    let game = load(text);
    let answer = exact(&game).solve(&game.position(position).unwrap(), Question::Outcome);
    let Err(error) = answer else { panic!("no error at {position} in\n{text}") };
    assert_eq!(error.kind(), ErrorKind::Input, "{error} at {position} in\n{text}");
    error.to_string()
}

/// A position, if it reaches few states.
fn small_position(random: &mut ListGame) -> Option<String> {
    let position = random.position(4);
    let solution =
        naive::solve(&Rules::parse(&random.text()), &position, STEPS_FOR_SMALL).ok()??;
    (solution.reached < FEW_STATES).then_some(position)
}

/// Games with a position that reaches many states. Finding them is most of their cost.
static LARGE: LazyLock<Vec<LargeCase>> =
    LazyLock::new(|| (1000..1150).filter_map(large_case).collect());

struct LargeCase {
    random: ListGame,
    position: String,
    expected: Solution,
}

/// Tries greater and greater positions, for as long as each state is cheap.
fn large_case(seed: u64) -> Option<LargeCase> {
    let random = ListGame::new(Generator::new(seed));
    let text = random.text();
    let rules = Rules::parse(&text);
    let mut size = 5;
    while size < 40 {
        let position = random.clone().position(size);
        let expected = naive::solve(&rules, &position, STEPS_FOR_LARGE).ok()??;
        if expected.reached >= MANY_STATES {
            return Some(LargeCase { random, position, expected });
        }
        if expected.steps > STEPS_FOR_STATE * expected.reached as u64 {
            return None;
        }
        size += 1 + size / if expected.reached < MANY_STATES / 8 { 2 } else { 6 };
    }
    None
}

#[test]
fn both_solvers_find_the_known_outcomes_and_the_same_moves_in_the_contest_problems() {
    let mut compared = 0;
    for problem in support::problems::all() {
        let (game, rules) = (load(&problem.rules), Rules::parse(&problem.rules));
        let solver = exact(&game);
        for (position, wins) in problem.cases.iter().step_by(4) {
            let expected = naive::solve(&rules, position, STEPS_FOR_SMALL);
            if expected.as_ref().is_err_and(|failure| *failure == Failure::TooLarge) {
                continue;
            }
            let expected = expected.unwrap().unwrap();
            assert_eq!(expected.wins, *wins, "{} at {position}", problem.name);
            compare(&game, &solver, position, &expected);
            compared += 1;
        }
    }
    assert!(compared > 350, "{compared}");
}

#[test]
#[ignore = "long"]
fn small_positions_of_random_games() {
    let mut uses = [0; CONSTRUCTS.len()];
    let (mut won, mut lost, mut misere_sums, mut refused) = (0, 0, 0, 0);
    check(0..700, |_, generator| {
        let mut random = ListGame::new(generator);
        let text = random.text();
        let (game, rules) = (load(&text), Rules::parse(&text));
        let solver = exact(&game);
        for size in [5, 2, 4, 6] {
            let position = random.position(size);
            let expected = match naive::solve(&rules, &position, STEPS_FOR_SMALL) {
                Err(Failure::TooLarge) => continue,
                other => other.unwrap_or_else(|why| panic!("{why:?} at {position} in\n{text}")),
            };
            let Some(expected) = expected else {
                assert!(game.position(&position).is_err(), "{position} exists in\n{text}");
                refused += 1;
                continue;
            };
            compare(&game, &solver, &position, &expected);
            // A game that ends at once shows little about its constructs.
            if expected.reached >= 8 {
                won += usize::from(expected.wins);
                lost += usize::from(!expected.wins);
                misere_sums += usize::from(rules.is_misere && position.contains(" + "));
                for (count, pieces) in uses.iter_mut().zip(CONSTRUCTS) {
                    *count += usize::from(pieces.iter().all(|piece| text.contains(piece)));
                }
            }
        }
    });
    assert!(won > 700 && lost > 250, "{won} {lost}");
    assert!(misere_sums > 80 && refused > 5, "{misere_sums} {refused}");
    for (count, pieces) in uses.iter().zip(CONSTRUCTS) {
        assert!(*count >= 15, "{pieces:?} has {count} cases");
    }
}

#[test]
#[ignore = "long"]
fn large_positions_of_random_games() {
    let (mut won, mut lost, mut misere) = (0, 0, 0);
    for LargeCase { random, position, expected } in LARGE.iter() {
        let game = load(&random.text());
        compare(&game, &exact(&game), position, expected);
        won += usize::from(expected.wins);
        lost += usize::from(!expected.wins);
        misere += usize::from(game.text().contains("misere"));
    }
    assert!(won >= 15 && lost >= 1 && misere >= 5, "{won} {lost} {misere}");
}

/// Puts the last move, which closes the cycle, at each place among the others.
fn expect_cycle(random: &mut ListGame, position: &str) {
    for _ in 0..random.moves.len() {
        let words = refusal(&random.text(), position);
        assert!(words.contains("cycle"), "{words} at {position} in\n{}", random.text());
        random.moves.rotate_right(1);
    }
}

#[test]
fn a_cycle_is_reported_whatever_the_order_of_the_moves() {
    let (mut cyclic, mut sound) = (0, 0);
    check(2000..2400, |_, generator| {
        let mut random = ListGame::new(generator);
        let Some(position) = small_position(&mut random) else { return };
        random.add_return();
        let text = random.text();
        match naive::solve(&Rules::parse(&text), &position, STEPS_FOR_SMALL) {
            Err(Failure::Cycle) => {
                expect_cycle(&mut random, &position);
                cyclic += 1;
            }
            Ok(Some(expected)) => {
                let game = load(&text);
                compare(&game, &exact(&game), &position, &expected);
                sound += 1;
            }
            _ => {}
        }
    });
    assert!(cyclic > 100 && sound > 100, "{cyclic} {sound}");
}

#[test]
#[ignore = "long"]
fn a_cycle_is_reported_among_many_states() {
    let mut cyclic = 0;
    for LargeCase { random, position, .. } in LARGE.iter() {
        let mut random = random.clone();
        random.add_return();
        let found = naive::solve(&Rules::parse(&random.text()), position, STEPS_FOR_LARGE);
        if matches!(found, Err(Failure::Cycle)) {
            expect_cycle(&mut random, position);
            cyclic += 1;
        }
    }
    assert!(cyclic >= 10, "{cyclic}");
}

#[test]
fn a_faulty_rule_is_reported_in_a_small_game_and_only_if_it_is_reached() {
    let (mut faulty, mut sound) = (0, 0);
    check(4000..4400, |_, generator| {
        let mut random = ListGame::new(generator);
        let Some(position) = small_position(&mut random) else { return };
        random.add_fault();
        let text = random.text();
        match naive::solve(&Rules::parse(&text), &position, STEPS_FOR_SMALL) {
            Err(Failure::Fault) => {
                let words = refusal(&text, &position);
                assert!(words.contains("in move last"), "{words} at {position} in\n{text}");
                faulty += 1;
            }
            Ok(Some(expected)) => {
                let game = load(&text);
                compare(&game, &exact(&game), &position, &expected);
                sound += 1;
            }
            _ => {}
        }
    });
    assert!(faulty > 100 && sound > 100, "{faulty} {sound}");
}
