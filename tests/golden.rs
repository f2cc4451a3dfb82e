//! The basis and the formula of every built-in game, pinned by work and not by time.

use crate::support::by_work;
use nimwit::{Game, Question};
use snapbox::{assert_data_eq, file};
use std::fmt::Write;

/// In millions of steps, for each question.
const WORK: u64 = 150;

fn summary(games: impl Iterator<Item = (String, Game)>, question: Question) -> String {
    let mut text = String::new();
    for (name, game) in games {
        let Ok(proof) = by_work(&game, WORK).prove(question) else { continue };
        write!(text, "{name}: {}", proof.basis().map_or("no rule", |basis| basis.as_str()))
            .unwrap();
        if let (Some(period), Some(preperiod)) = (proof.period(), proof.preperiod()) {
            write!(text, ", period {period} from {preperiod}").unwrap();
        }
        if let (Some(formula), Some(basis)) = (proof.formula(), proof.formula_basis()) {
            write!(text, "; {formula} ({basis})").unwrap();
        }
        if game.given().is_err() && proof.basis().is_some() {
            write!(text, "; proved at {:?}", proof.proved_lengths()).unwrap();
        }
        text.push('\n');
    }
    text
}

/// With three piles, where there is a `p[]` array.
fn of_one_length() -> impl Iterator<Item = (String, Game)> {
    crate::support::plain_builtins().map(|name| (name.to_owned(), crate::support::builtin(name)))
}

fn of_every_length() -> impl Iterator<Item = (String, Game)> {
    let games = crate::support::plain_builtins()
        .map(|name| (name.to_owned(), Game::builtin(name).unwrap()));
    games.filter(|(_, game)| game.given().is_err())
}

#[test]
#[ignore = "long"]
fn outcomes() {
    assert_data_eq!(
        summary(of_one_length(), Question::Outcome),
        file!["snapshots/outcomes.txt"].raw()
    );
}

#[test]
#[ignore = "long"]
fn grundy_values() {
    assert_data_eq!(
        summary(of_one_length(), Question::Grundy),
        file!["snapshots/grundy_values.txt"].raw()
    );
}

#[test]
#[ignore = "long"]
fn every_length() {
    assert_data_eq!(
        summary(of_every_length(), Question::Outcome),
        file!["snapshots/every_length.txt"].raw()
    );
}
