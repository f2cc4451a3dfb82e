//! Positions and moves, and positions as people write them.

use super::Game;
use super::successor::Successor;
use crate::budget::{Lease, Meter};
use crate::input::{fields, plain};
use crate::numbers::read_natural;
use crate::{Error, Int, Result};
use std::sync::Arc;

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
        let width = self.parts.get(played.part).map(Vec::len);
        if width.is_none()
            || played.to.iter().any(|part| {
                Some(part.state.len()) != width || part.state.iter().any(Int::is_negative)
            })
        {
            return Err(Error::input("the move belongs to another position"));
        }
        let copies = |part: &Part| {
            part.copies
                .index()
                .filter(|&few| few < 8)
                .unwrap_or(8 + usize::from(part.copies.is_odd()))
        };
        let mut parts = self.parts.to_vec();
        parts.splice(
            played.part..=played.part,
            played.to.iter().flat_map(|part| vec![part.state.clone(); copies(part)]),
        );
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
        let _lease = Lease::of((40 * text.len()) & !0xFFFF, &meter)?;
        let text = plain(text);
        // Most positions have one part, and looking for a byte is far quicker than splitting.
        let most = if memchr::memchr(b'+', text.as_bytes()).is_some() { usize::MAX } else { 1 };
        let mut lists = text[..memchr::memchr(b'#', text.as_bytes()).unwrap_or(text.len())]
            .splitn(most, '+')
            .peekable();
        let mut parts = Vec::new();
        let mut first = true;
        while let Some(list) = lists.next() {
            let (fields, more) = (fields(list)?, lists.peek().is_some());
            let is_power = |last: &&str| {
                last.contains(['^', '*', 'e', 'E']) && list.trim_end().ends_with(last)
            };
            if more && fields.last().is_some_and(is_power) {
                return Err(Error::input(
                    "`+` after a power is ambiguous: write the number out in full, or for a sum \
                     of games put the part in braces, as in `{10^18} + 1`",
                ));
            }
            if (more || !first) && list.trim().is_empty() {
                return Err(Error::input("a part is missing beside `+`"));
            }
            let mut numbers = Vec::with_capacity(fields.len());
            for field in fields {
                numbers.push(read_natural(field, &meter)?);
            }
            self.add_parts(numbers, &mut parts, &meter)?;
            first = false;
        }
        self.sum(parts)
    }

    /// A position from its numbers, with one list for each part of a sum.
    pub fn position_of(&self, lists: impl IntoIterator<Item = Vec<Int>>) -> Result<Position> {
        let (meter, mut parts) = (self.reading_meter(), Vec::new());
        for numbers in lists {
            if let Some(negative) = numbers.iter().find(|number| number.is_negative()) {
                return Err(Error::input(format!("{} is negative", negative.brief())));
            }
            self.add_parts(numbers, &mut parts, &meter)?;
        }
        self.sum(parts)
    }

    fn add_parts(&self, numbers: Vec<Int>, parts: &mut Vec<Vec<Int>>, meter: &Meter) -> Result<()> {
        let (free, (given, width)) =
            (self.declared().has_free_array(), self.declared().fixed_counts());
        let rules = self
            .rules_of_width(width + if free { numbers.len().saturating_sub(given) } else { 0 })?;
        let mut add = |numbers: Vec<Int>| {
            meter.afford((parts.len() + 1) * (16 * rules.width + 48))?;
            parts.push(rules.start(numbers, meter)?);
            meter.tick(rules.width)
        };
        if numbers.len() == rules.given.len() {
            return add(numbers);
        }
        let listed: Vec<_> =
            rules.variables.iter().filter(|variable| variable.start.is_none()).collect();
        if matches!(listed[..], [only] if !only.is_array) && !numbers.is_empty() {
            return numbers.into_iter().try_for_each(|heap| add(vec![heap]));
        }
        let names: Vec<_> = listed.iter().map(|variable| &*variable.name).collect();
        let (least, plural) =
            (if free { "at least " } else { "" }, if given == 1 { "" } else { "s" });
        let (names, found) = (names.join(", "), numbers.len());
        Err(Error::input(format!(
            "expected {least}{given} number{plural} ({names}), found {found}"
        )))
    }

    fn sum(&self, parts: Vec<Vec<Int>>) -> Result<Position> {
        match &parts[..] {
            [] => return Err(Error::input("a position has at least one part")),
            [first, _, ..] => self.rules_of_width(first.len())?.need_values("sums")?,
            [_] => {}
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
        let parts = found.to.iter().map(|part| match (self.describe(&part.state), &part.copies) {
            (state, copies) if *copies != Int::ONE => format!("{{{state}}} * {copies}"),
            (state, _) if found.to.len() > 1 => format!("{{{state}}}"),
            (state, _) => state,
        });
        let to = if found.to.is_empty() {
            "nothing".to_owned()
        } else {
            parts.collect::<Vec<_>>().join(" + ")
        };
        format!("{}{with} -> {to}", found.name)
    }
}
