//! The games under `games/`, embedded in the program, and the families `octal:` and `subtract:`.

use crate::source::unknown;
use base::error::Meaning;
use base::input::{fields, plain};
use base::{Int, Result};

macro_rules! games {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../games/", $name, ".game")))),*]
    };
}

const GAMES: &[(&str, &str)] = games! {
    "at-most-half" "bachet" "cat-and-mouse" "chmin-xor" "chomp" "dawsons-kayles" "deleting-divisors"
    "divisor-nim" "domineering" "fibonacci-nim" "five-pile" "grundy" "increment-or-double" "kayles"
    "lasker" "mark-three" "misere-nim" "moore" "multiplication" "nim" "no-repeated-take"
    "not-the-same-pile" "odd-divisor" "one-more-than-last" "one-or-prime" "one-to-three" "one-two-k"
    "powers-of-two" "range-take" "row-ends" "sand" "staircase" "subtract-a-square" "subtraction" "thanos"
    "three-pile-nim" "three-pile-wythoff" "thrice-the-last" "tic-tac-toe" "two-row-chomp"
    "unbalanced-nim" "wythoff"
};

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    GAMES.iter().map(|(name, _)| *name)
}

pub(crate) fn text(name: &str) -> Result<String> {
    match name.split_once(':') {
        Some(("octal", code)) => return octal(code),
        Some(("subtract", list)) => return subtraction(list),
        _ => {}
    }
    match GAMES.iter().find(|(listed, _)| *listed == name) {
        Some((_, text)) => Ok((*text).to_owned()),
        None => Err(Meaning::UnknownGame(unknown(name, names())).into()),
    }
}

/// Digit `t` says what taking `t` may leave: 1 for nothing, 2 for one heap, 4 for two.
fn octal(code: &str) -> Result<String> {
    const MOST_DIGITS: usize = 64;
    let (whole, fraction) = code.split_once('.').unwrap_or((code, ""));
    let is_valid = matches!(whole, "" | "0" | "4")
        && !matches!(code, "" | ".")
        && fraction.len() <= MOST_DIGITS
        && fraction.bytes().all(|digit| matches!(digit, b'0'..=b'7'));
    if !is_valid {
        return Err(Meaning::OctalCode(code.to_owned()).into());
    }
    let mut digits = vec![if whole == "4" { 4 } else { 0 }];
    digits.extend(fraction.bytes().map(|digit| digit - b'0'));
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
        if !takes.is_empty() {
            text += &rule.replacen("{}", &format!("{{{}}}", takes.join(", ")), 1);
        }
    }
    Ok(text)
}

fn subtraction(list: &str) -> Result<String> {
    let amounts = read_amounts(list).map_err(|error| error.at("subtract"))?;
    if amounts.is_empty() || amounts.iter().any(|amount| *amount <= Int::ZERO || amount.words() > 1)
    {
        return Err(Meaning::Amounts.into());
    }
    let list = amounts.iter().map(Int::to_string).collect::<Vec<_>>().join(", ");
    Ok(format!(
        "# Take an amount from a given set.\nstate n\nmove take(x in {{{list}}}) {{ n -= x }}\n"
    ))
}

fn read_amounts(list: &str) -> Result<Vec<Int>> {
    fields(&plain(list))?.into_iter().map(str::parse).collect()
}
