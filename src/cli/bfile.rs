//! A table as an OEIS b-file: an index and a value a line, where the index rises by one.

use super::failure::{Failure, Result};
use super::output::{self, say};
use nimwit::{Game, Int, Outcome, Row};

/// Two numbers are read by antidiagonals, as far as those are whole.
pub fn print(
    game: &Game,
    most: Option<&Int>,
    mebibytes: usize,
    rows: impl Iterator<Item = Result<Row>>,
) -> Result {
    if game.given()?.len() == 1 {
        return print_sequence(rows);
    }
    let terms = by_antidiagonals(most, mebibytes, rows)?;
    let first = terms.first().map_or(0, |term| u128::from(term.1));
    (first..).zip(&terms).try_for_each(|(index, (_, _, value))| say!("{index} {value}"))
}

/// Refuses a game that a b-file cannot hold.
pub fn admit(game: &Game) -> Result {
    let why = match game.given()?.len() {
        _ if game.gives_words() => "a word".to_owned(),
        2 if game.variables().iter().any(|it| it.is_signed) => "a `signed` one of two".to_owned(),
        1 | 2 => return Ok(()),
        count => count.to_string(),
    };
    Err(Failure::Usage(format!("a b-file has one or two numbers, and this game has {why}")))
}

fn value(row: Row) -> Int {
    let outcome = match row.outcome {
        Outcome::Win => 1,
        Outcome::Lose => 0,
        Outcome::Draw => -1,
    };
    row.score.or(row.grundy).unwrap_or(Int::from(outcome))
}

fn print_sequence(rows: impl Iterator<Item = Result<Row>>) -> Result {
    let mut next: Option<Int> = None;
    let mut has_gaps = false;
    for row in rows {
        let row = row?;
        let index = next.unwrap_or_else(|| row.given[0].clone());
        if index != row.given[0] && !std::mem::replace(&mut has_gaps, true) {
            output::warn(
                "note: a b-file has no gaps, so its indices count the terms, and are not the positions",
            );
        }
        say!("{index} {}", value(row))?;
        next = Some(&index + &Int::from(1));
    }
    Ok(())
}

/// Each with the sum of its numbers, the first of them, and its value.
fn by_antidiagonals(
    most: Option<&Int>,
    mebibytes: usize,
    rows: impl Iterator<Item = Result<Row>>,
) -> Result<Vec<(u64, u64, Int)>> {
    // A list that grows holds up to twice its length, and the search needs room too.
    let most_terms = mebibytes.saturating_mul(1 << 20) / (4 * size_of::<(u64, u64, Int)>());
    let mut terms = Vec::new();
    for row in rows {
        let row = row?;
        let sum = &row.given[0] + &row.given[1];
        if terms.len() == most_terms {
            return Err(Failure::Unsettled("too many terms to sort; raise --memory".to_owned()));
        }
        if most.is_none_or(|most| sum <= *most) {
            terms.push((u64::try_from(&sum)?, u64::try_from(&row.given[0])?, value(row)));
        }
    }
    terms.sort_unstable();
    Ok(terms)
}
