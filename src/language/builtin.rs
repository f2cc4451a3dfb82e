//! The games under `games/`, embedded in the program, and the families `octal:` and `subtract:`.

use super::source::suggestion;
use crate::input::{fields, plain, quoted};
use crate::{Error, Int, Result};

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
    match name.split_once(':') {
        Some(("octal", code)) => return octal(code),
        Some(("subtract", list)) => return subtraction(list),
        _ => {}
    }
    let found = GAMES.iter().find(|game| game.0 == name).map(|game| game.1.to_owned());
    found.ok_or_else(|| {
        let hint = suggestion(name, names());
        Error::input(format!("there is no built-in game {}{hint}", quoted(name)))
    })
}

/// Digit `t` says what taking `t` may leave: 1 for nothing, 2 for one heap, 4 for two.
fn octal(code: &str) -> Result<String> {
    let (whole, digits) = code.split_once('.').unwrap_or((code, ""));
    if !matches!(whole, "" | "0" | "4")
        || code.len() < 2 && whole.is_empty()
        || digits.len() > 64
        || !digits.bytes().all(|digit| matches!(digit, b'0'..=b'7'))
    {
        let form = "0 or 4, a point, and up to 64 digits from 0 to 7, as in `octal:0.77`";
        return Err(Error::input(format!(
            "{} is not an octal code, which is {form}",
            quoted(code)
        )));
    }
    let digits: Vec<u8> =
        [if whole == "4" { b'4' } else { b'0' }].into_iter().chain(digits.bytes()).collect();
    let mut text = format!("# The octal game {code}.\nstate n\n");
    for (bit, rule) in [
        (1, "move clear(x in {}) if x == n { n = 0 }\n"),
        (2, "move take(x in {}) if x < n { n -= x }\n"),
        (4, "move split(x in {}, left in 1..n - x) { n = left } + { n = n - x - left }\n"),
    ] {
        let takes: Vec<_> = (0..digits.len())
            .filter(|&take| digits[take] & bit != 0)
            .map(|take| take.to_string())
            .collect();
        text.extend(
            (!takes.is_empty())
                .then(|| rule.replacen("{}", &format!("{{{}}}", takes.join(", ")), 1)),
        );
    }
    Ok(text)
}

fn subtraction(list: &str) -> Result<String> {
    let amounts = fields(&plain(list))
        .and_then(|fields| fields.into_iter().map(str::parse).collect::<Result<Vec<Int>>>());
    let amounts = amounts.map_err(|error| error.at("subtract"))?;
    if amounts.is_empty() || amounts.iter().any(|amount| *amount <= Int::ZERO || amount.words() > 1)
    {
        return Err(Error::input(
            "`subtract:` takes positive amounts below 2^63, as in `subtract:1,3,4`",
        ));
    }
    let list = amounts.iter().map(Int::to_string).collect::<Vec<_>>().join(", ");
    Ok(format!(
        "# Take an amount from a given set.\nstate n\nmove take(x in {{{list}}}) {{ n -= x }}\n"
    ))
}
