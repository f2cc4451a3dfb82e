//! Values as JSON: numbers, strings of letters, lists, and lists of edges.

use super::alphabet::Alphabet;
use super::expr::Type;
use super::grid::{Grid, GridBuilder};
use super::state::Variable;
use super::value::{Builder, Datum, Numbers};
use base::budget::Meter;
use base::error::Reading;
use base::input::{fields, plain};
use base::numbers::read_integer;
use base::{Int, Result};
use serde_json::Value;

/// Beyond this, a number with a point or an exponent may have been rounded.
const LARGEST_EXACT: f64 = (1u64 << 53) as f64;

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub(crate) alphabet: &'a Alphabet,
    pub(crate) meter: &'a Meter,
}

/// A setting as JSON. It is that already, or else it has `/` or `;` between the rows of a grid.
pub(crate) fn of_setting(
    text: &str,
    kind: Type,
    is_spelt: bool,
    alphabet: &Alphabet,
) -> Result<Value> {
    let row = |row: &str| -> Result<Value> {
        Ok(if is_spelt { row.trim().into() } else { fields(&plain(row))?.into() })
    };
    match (kind, serde_json::from_str(text)) {
        (_, Ok(list @ Value::Array(_))) => Ok(list),
        (Type::Grid, _) => {
            let rows = text.split(|c| matches!(c, '/' | ';') && !alphabet.has(c));
            rows.filter(|row| !row.trim().is_empty()).map(row).collect()
        }
        (Type::List, _) => row(text),
        _ => Ok(text.into()),
    }
}

/// A value as [`Reader::value`] reads it.
pub(crate) fn write(variable: &Variable, numbers: &[Int], alphabet: &Alphabet) -> String {
    let list = |items: Vec<String>| format!("[{}]", items.join(", "));
    let number = |it: &Int| if it.bit_length() < 53 { it.to_string() } else { format!("\"{it}\"") };
    let row =
        |row: &[Int]| match row.iter().map(|it| alphabet.letter(it)).collect::<Option<String>>() {
            Some(word) if variable.is_word => Value::String(word).to_string(),
            _ => list(row.iter().map(number).collect()),
        };
    match variable.kind() {
        _ if variable.graph.is_some() => list(numbers.chunks(2).map(row).collect()),
        Type::Grid => list(Grid::of(numbers).rows().map(row).collect()),
        Type::List => row(numbers),
        _ => number(&numbers[0]),
    }
}

fn items<'a>(value: &'a Value, what: &'static str) -> Result<&'a [Value]> {
    Ok(value.as_array().ok_or(Reading::WrongValue(what))?)
}

impl Reader<'_> {
    /// A string may hold a number of any size.
    fn number(self, value: &Value) -> Result<Int> {
        let exact = |float: &f64| float.fract() == 0.0 && float.abs() < LARGEST_EXACT;
        let word = value.as_i64().or(value.as_f64().filter(exact).map(|float| float as i64));
        match (word.map(Int::from).or(value.as_u64().map(Int::from)), value) {
            (Some(number), _) => Ok(number),
            (_, Value::String(text)) => read_integer(plain(text).trim(), self.meter),
            _ => Err(Reading::WrongValue("a whole number, in quotes if it is above 2^53").into()),
        }
    }

    pub(crate) fn list(self, value: &Value, is_spelt: bool) -> Result<Numbers> {
        if let Some(word) = value.as_str().filter(|_| is_spelt) {
            return Numbers::of(&self.alphabet.read(word)?, self.meter);
        }
        let mut list = Builder::default();
        for item in
            items(value, if is_spelt { "a string of letters" } else { "a list of numbers" })?
        {
            match item.as_str().filter(|_| is_spelt) {
                Some(letters) => list.extend(&self.alphabet.read(letters)?, self.meter)?,
                None => list.push(self.number(item)?, self.meter)?,
            }
        }
        Ok(list.finish())
    }

    pub(crate) fn grid(self, value: &Value, is_spelt: bool) -> Result<Numbers> {
        let mut grid = GridBuilder::default();
        for row in items(value, "a list of rows")? {
            grid.push(&self.list(row, is_spelt)?, self.meter)?;
        }
        grid.finish(self.meter)
    }

    /// The two ends of each in turn.
    fn edges(self, value: &Value) -> Result<Numbers> {
        const EDGES: &str = "a list of edges, each of two vertices";
        let mut ends = Builder::default();
        for edge in items(value, EDGES)? {
            let [from, to] = items(edge, EDGES)? else {
                return Err(Reading::WrongValue(EDGES).into());
            };
            ends.extend(&[self.number(from)?, self.number(to)?], self.meter)?;
        }
        Ok(ends.finish())
    }

    pub(crate) fn value(self, value: &Value, variable: &Variable) -> Result<Datum> {
        match variable.kind() {
            _ if variable.graph.is_some() => self.edges(value).map(Datum::List),
            Type::Grid => self.grid(value, variable.is_spelt).map(Datum::List),
            Type::List => self.list(value, variable.is_spelt).map(Datum::List),
            _ => self.number(value).map(Datum::Number),
        }
    }
}
