//! The games under `games/`, embedded in the program.

use super::source::suggestion;
use crate::input::quoted;
use crate::{Error, Result};

macro_rules! games {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../games/", $name, ".game")))),*]
    };
}

const GAMES: &[(&str, &str)] = games! {
    "at-most-half" "bachet" "chmin-xor" "dawsons-kayles" "deleting-divisors" "divisor-nim"
    "fibonacci-nim" "five-pile" "grundy" "increment-or-double" "kayles" "lasker" "mark-three"
    "misere-nim" "moore" "multiplication" "nim" "no-repeated-take" "not-the-same-pile"
    "odd-divisor" "one-more-than-last" "one-or-prime" "one-to-three" "one-two-k" "powers-of-two"
    "range-take" "sand" "staircase" "subtract-a-square" "subtraction" "thanos" "three-pile-nim"
    "three-pile-wythoff" "thrice-the-last" "two-row-chomp" "unbalanced-nim" "wythoff"
};

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    GAMES.iter().map(|game| game.0)
}

pub(super) fn text(name: &str) -> Result<String> {
    let found = GAMES.iter().find(|game| game.0 == name).map(|game| game.1.to_owned());
    found.ok_or_else(|| {
        let hint = suggestion(name, names());
        Error::input(format!("there is no built-in game {}{hint}", quoted(name)))
    })
}
