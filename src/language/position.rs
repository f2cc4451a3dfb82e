//! Positions and moves, and positions as people write them.

use super::Game;
use super::successor::Successor;
use crate::budget::{Lease, Meter};
use crate::error::{Misuse, Reading};
use crate::input::{fields, plain};
use crate::numbers::read_natural;
use crate::{Int, Result};
use memchr::memchr;
use std::sync::Arc;

/// Of many equal parts, this many are kept, or one more if their number is odd.
const EQUAL_PARTS_KEPT: usize = 8;
/// About what reading a position takes for each byte of its text.
const BYTES_PER_CHARACTER: usize = 40;
/// About what a part takes beside its numbers.
const BYTES_PER_PART: usize = 48;
/// Less memory than this is not worth the time that it takes to count it.
const UNCOUNTED: usize = 1 << 16;

/// A position of a game: one part, or a sum of several.
#[derive(Clone, Debug)]
pub struct Position {
    pub(crate) game: Game,
    pub(crate) parts: Arc<[Vec<Int>]>,
}

impl Position {
    /// For each part of the sum, every state variable in the order of declaration.
    pub fn parts(&self) -> &[Vec<Int>] {
        &self.parts
    }

    /// The position after one of its moves. Of more than nine equal parts, pairs are left out
    /// until eight or nine remain, which changes no value.
    pub fn after(&self, played: &Move) -> Result<Position> {
        let width = self.parts.get(played.part).ok_or(Misuse::ForeignMove)?.len();
        let mut results = Vec::new();
        for Part { state, copies } in &played.to {
            if state.len() != width || state.iter().any(Int::is_negative) {
                return Err(Misuse::ForeignMove.into());
            }
            let kept = match copies.index() {
                Some(few) if few < EQUAL_PARTS_KEPT => few,
                _ => EQUAL_PARTS_KEPT + usize::from(copies.is_odd()),
            };
            results.extend(std::iter::repeat_n(state.clone(), kept));
        }
        let mut parts = self.parts.to_vec();
        parts.splice(played.part..=played.part, results);
        Ok(Position { game: self.game.clone(), parts: parts.into() })
    }
}

/// A move, and where it leads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The name of its kind in the rules.
    pub name: String,
    /// Each choice in order. The elements of an array choice are named `x[0]`, `x[1]` and so on.
    pub with: Vec<(String, Int)>,
    /// The index of the part it is made in.
    pub part: usize,
    /// What replaces that part.
    pub to: Vec<Part>,
}

/// Equal parts that a move leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// Every state variable in the order of declaration.
    pub state: Vec<Int>,
    /// How many there are.
    pub copies: Int,
}

impl Move {
    pub(crate) fn new(name: &str, with: Vec<(String, Int)>, to: &Successor) -> Self {
        let to = to
            .parts()
            .map(|(state, copies)| Part { state: state.to_vec(), copies: copies.clone() });
        Self { name: name.to_owned(), with, part: 0, to: to.collect() }
    }
}

/// Whether a `+` after this list is likelier to mean a number, as in `10^9 + 7`, than a sum of games.
fn ends_in_power(list: &str) -> Result<bool> {
    let Some(last) = fields(list)?.pop() else { return Ok(false) };
    Ok(last.contains(['^', '*', 'e', 'E']) && list.trim_end().ends_with(last))
}

impl Game {
    /// Reads a position, such as `1 2 3`, `{10^18, 5}` or the sum `3 5 + 4 7`.
    ///
    /// ```
    /// use nimwit::{Game, Int};
    ///
    /// let position = Game::builtin("sand")?.position("1e6 12")?;
    /// assert_eq!(position.parts(), [[1_000_000, 12, 0].map(Int::from)]);
    /// # Ok::<(), nimwit::Error>(())
    /// ```
    pub fn position(&self, text: &str) -> Result<Position> {
        let meter = self.reading_meter();
        let bytes = BYTES_PER_CHARACTER * text.len();
        let _lease = Lease::of(if bytes < UNCOUNTED { 0 } else { bytes }, &meter)?;
        let text = plain(text);
        let comment = memchr(b'#', text.as_bytes()).unwrap_or(text.len());
        let mut rest = &text[..comment];
        let mut parts = Vec::new();
        while let Some(plus) = memchr(b'+', rest.as_bytes()) {
            let list = &rest[..plus];
            if ends_in_power(list)? {
                return Err(Reading::PlusAfterPower.into());
            }
            self.read_list(list, true, &mut parts, &meter)?;
            rest = &rest[plus + 1..];
        }
        self.read_list(rest, !parts.is_empty(), &mut parts, &meter)?;
        self.sum(parts)
    }

    /// Reads the numbers of a position, or of one term of a sum.
    fn read_list(
        &self,
        list: &str,
        is_term: bool,
        parts: &mut Vec<Vec<Int>>,
        meter: &Meter,
    ) -> Result<()> {
        if is_term && list.trim().is_empty() {
            return Err(Reading::MissingPart.into());
        }
        let fields = fields(list)?;
        meter.tick(fields.len())?;
        let mut numbers = Vec::with_capacity(fields.len());
        for field in fields {
            numbers.push(read_natural(field, meter)?);
        }
        self.add_parts(numbers, parts, meter)
    }

    /// A position from its numbers, with one list for each part of a sum.
    pub fn position_of(&self, lists: impl IntoIterator<Item = Vec<Int>>) -> Result<Position> {
        let meter = self.reading_meter();
        let mut parts = Vec::new();
        for numbers in lists {
            if let Some(negative) = numbers.iter().find(|number| number.is_negative()) {
                return Err(Reading::NegativeNumber(negative.clone()).into());
            }
            self.add_parts(numbers, &mut parts, &meter)?;
        }
        self.sum(parts)
    }

    /// Adds the part that these numbers give or, in a game of one number, a part for each.
    fn add_parts(&self, numbers: Vec<Int>, parts: &mut Vec<Vec<Int>>, meter: &Meter) -> Result<()> {
        let any = self.any_rules();
        let least = any.given.len() - any.length.unwrap_or(0);
        let rules = self.rules_of_length(numbers.len().saturating_sub(least))?;
        let mut add = |numbers: Vec<Int>| {
            meter.afford((parts.len() + 1) * (size_of::<Int>() * rules.width + BYTES_PER_PART))?;
            meter.tick(rules.width)?;
            parts.push(rules.start(numbers, meter)?);
            Ok(())
        };
        if numbers.len() == rules.given.len() {
            return add(numbers);
        }
        let listed: Vec<_> =
            rules.variables.iter().filter(|variable| variable.is_given()).collect();
        if matches!(listed[..], [only] if !only.is_array()) && !numbers.is_empty() {
            return numbers.into_iter().try_for_each(|heap| add(vec![heap]));
        }
        let names = listed.iter().map(|variable| variable.name.clone()).collect();
        let open_ended = any.length.is_some();
        Err(Reading::WrongCount { names, least, open_ended, found: numbers.len() }.into())
    }

    fn sum(&self, parts: Vec<Vec<Int>>) -> Result<Position> {
        if parts.is_empty() {
            return Err(Reading::NoParts.into());
        }
        if parts.len() > 1
            && let Some(why) = self.any_rules().without_values()
        {
            return Err(Misuse::SumWithout(why).into());
        }
        Ok(Position { game: self.clone(), parts: parts.into() })
    }

    /// A state as a person reads it, such as `n = 4, p = [1, 2]`.
    pub fn describe(&self, state: &[Int]) -> String {
        match self.rules_of_width(state.len()) {
            Ok(rules) if rules.width == state.len() => rules.describe_with(state, |numbers| {
                numbers.iter().map(Int::to_string).collect::<Vec<_>>().join(", ")
            }),
            _ => format!("{state:?}"),
        }
    }

    /// A move as a person reads it, such as `take(x = 1) -> n = 3`.
    pub fn describe_move(&self, found: &Move) -> String {
        let with: Vec<_> =
            found.with.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let with = if with.is_empty() { String::new() } else { format!("({})", with.join(", ")) };
        let mut parts = Vec::new();
        for Part { state, copies } in &found.to {
            let state = self.describe(state);
            parts.push(if *copies != Int::ONE {
                format!("{{{state}}} * {copies}")
            } else if found.to.len() > 1 {
                format!("{{{state}}}")
            } else {
                state
            });
        }
        let to = if parts.is_empty() { "nothing".to_owned() } else { parts.join(" + ") };
        format!("{}{with} -> {to}", found.name)
    }
}
