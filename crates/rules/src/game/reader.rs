//! Reads the cases of a test file one at a time. Line breaks count as spaces.

use super::Game;
use crate::alphabet::EMPTY_WORD;
use crate::problem::{Format, Head, Item, Length};
use base::budget::Meter;
use base::error::{Place, Reading};
use base::input::{Lines, plain_char};
use base::numbers::read_natural;
use base::{Error, Int, Result};
use std::io::Read;

const LONGEST_LINE: usize = 1 << 26;
/// About what a part takes beside its numbers, as it is read and then as a state.
const BYTES_PER_PART: usize = 160;

/// What a case gives for one part.
#[derive(Clone, Default)]
pub struct Given {
    /// In the order of declaration, and as they were written.
    pub numbers: Vec<Int>,
    pub counts: Vec<Int>,
}

pub struct CaseReader<R> {
    game: Game,
    format: Format,
    lines: Lines<R>,
    /// The current line, its number, and how much of it has been read.
    line: String,
    line_number: u64,
    read: usize,
    /// The latest value of each variable and count.
    variables: Vec<Vec<Int>>,
    counts: Vec<Int>,
    /// The cases that have been begun, unless the opening is still to be read.
    cases: Option<u64>,
    /// The line on which the latest began.
    first_line: u64,
    held: usize,
}

impl<R: Read> CaseReader<R> {
    pub fn new(game: &Game, format: &Format, source: R) -> Self {
        Self {
            game: game.clone(),
            format: format.clone(),
            lines: Lines::new(source, LONGEST_LINE),
            line: String::new(),
            line_number: 0,
            read: 0,
            variables: vec![Vec::new(); game.any_rules().variables.len()],
            counts: vec![Int::ZERO; format.counts.len()],
            cases: None,
            first_line: 0,
            held: 0,
        }
    }

    /// Whether the next case has to be waited for.
    pub fn would_wait(&self) -> bool {
        self.read == self.line.len() && self.lines.would_wait()
    }

    /// The number of the latest case, from 1.
    pub fn number(&self) -> u64 {
        self.cases.unwrap_or(0)
    }

    /// Says in which case an error arose, and on what line that began.
    pub fn locate(&self, error: Error) -> Error {
        error.at_line(self.first_line).within(Place::Case(self.number()))
    }

    /// The parts of the next case, or `None` after the last.
    pub fn next(&mut self, meter: &Meter) -> Result<Option<Vec<Given>>> {
        if self.cases.is_none() {
            for item in self.format.opening.clone() {
                self.read_item(&item, meter).map_err(|error| self.on_this_line(error))?;
            }
        }
        let done = *self.cases.get_or_insert(0);
        let stated = match self.format.head {
            Head::One => Some(1),
            Head::Counted(count) => Some(u64::try_from(&self.counts[count]).unwrap_or(u64::MAX)),
            Head::ToEnd | Head::ToZeros => None,
        };
        let is_at_end = self.peek()?.is_none();
        if stated.map_or(is_at_end, |stated| done == stated) {
            return self.finish();
        }
        if let (Some(stated), true, Head::Counted(_)) = (stated, is_at_end, self.format.head) {
            return Err(self.on_this_line(Reading::TooFewCases { stated, found: done }.into()));
        }
        self.cases = Some(done + 1);
        self.first_line = self.line_number;
        self.held = 0;
        match self.read_case(meter) {
            Ok(None) => {
                self.cases = Some(done);
                self.finish()
            }
            result => {
                result.map_err(|error| self.on_this_line(error).within(Place::Case(done + 1)))
            }
        }
    }

    fn on_this_line(&self, error: Error) -> Error {
        let has_line = error.places().iter().any(|place| matches!(place, Place::Line(_)));
        if has_line || self.line_number == 0 { error } else { error.at_line(self.line_number) }
    }

    fn finish<T>(&mut self) -> Result<Option<T>> {
        let cases = self.number();
        match self.peek()?.map(str::to_owned) {
            Some(field) => Err(self.on_this_line(Reading::LeftOver { field, cases }.into())),
            None => Ok(None),
        }
    }

    /// `None` for the zeros that end a file.
    fn read_case(&mut self, meter: &Meter) -> Result<Option<Vec<Given>>> {
        let items = self.format.case.clone();
        let (first_line, rest) = items.split_at(self.format.first_line().len());
        let mut are_zeros = self.format.head == Head::ToZeros;
        for item in first_line {
            if let (Item::Word(..), Some("0")) = (item, self.peek()?.filter(|_| are_zeros))
                && !self.game.any_rules().alphabet.has('0')
            {
                self.field(String::new)?;
                continue;
            }
            self.read_item(item, meter)?;
            are_zeros &= match *item {
                Item::Count(count) => self.counts[count].is_zero(),
                Item::Word(variable, _) => {
                    self.game.any_rules().alphabet.spell(&self.variables[variable]).as_deref()
                        == Some("0")
                }
                _ => item
                    .variable()
                    .is_none_or(|variable| self.variables[variable].iter().all(Int::is_zero)),
            };
        }
        if are_zeros {
            return Ok(None);
        }
        let mut parts = Vec::new();
        for item in rest {
            let Item::Parts(each, count) = item else {
                self.read_item(item, meter)?;
                continue;
            };
            for _ in 0..self.length(*count) {
                each.iter().try_for_each(|item| self.read_item(item, meter))?;
                self.hold(BYTES_PER_PART * each.len(), meter)?;
                parts.push(each.iter().map(|item| self.value_of(item)).collect::<Vec<_>>());
            }
        }
        // A variable that all the parts share may come after them.
        let Some((each, _)) = self.format.parts().map(|(each, count)| (each.to_vec(), count))
        else {
            return self.given(meter).map(|only| Some(vec![only]));
        };
        let restore = |values: Vec<Vec<Int>>| {
            each.iter().zip(values).for_each(|(item, value)| self.set(item, value));
            self.given(meter)
        };
        parts.into_iter().map(restore).collect::<Result<_>>().map(Some)
    }

    fn hold(&mut self, bytes: usize, meter: &Meter) -> Result<()> {
        self.held += bytes;
        meter.afford(self.held)
    }

    fn given(&mut self, meter: &Meter) -> Result<Given> {
        let variables = self.game.any_rules().given_variables();
        let numbers: Vec<Int> =
            variables.flat_map(|(index, _)| &self.variables[index]).cloned().collect();
        meter.tick(4 + numbers.len())?;
        self.hold(2 * size_of_val(&*numbers), meter)?;
        Ok(Given { numbers, counts: self.counts.clone() })
    }

    fn value_of(&self, item: &Item) -> Vec<Int> {
        match *item {
            Item::Count(count) => vec![self.counts[count].clone()],
            _ => item.variable().map_or(Vec::new(), |variable| self.variables[variable].clone()),
        }
    }

    fn set(&mut self, item: &Item, mut value: Vec<Int>) {
        match (item, item.variable()) {
            (&Item::Count(count), _) => self.counts[count] = value.remove(0),
            (_, Some(variable)) => self.variables[variable] = value,
            _ => {}
        }
    }

    fn length(&self, length: Length) -> usize {
        match length {
            Length::Fixed(length) => Some(length),
            Length::Count(count) => self.counts[count].index(),
            Length::Variable(variable) => self.variables[variable][0].index(),
        }
        .unwrap_or(usize::MAX)
    }

    fn read_item(&mut self, item: &Item, meter: &Meter) -> Result<()> {
        let rules = self.game.any_rules().clone();
        let name = |variable: usize| rules.variables[variable].name.clone();
        let value = match *item {
            Item::Break | Item::Parts(..) => return Ok(()),
            Item::Count(count) => {
                let name = self.format.counts[count].clone();
                vec![self.read_number(|| name, meter)?]
            }
            Item::Number(variable) => vec![self.read_number(|| name(variable), meter)?],
            Item::Word(variable, length) => {
                // An empty word is a blank, unless it is written in quotes.
                let is_blank =
                    self.format.length_before(item).is_some_and(|it| self.length(it) == 0)
                        && self.peek()? != Some(EMPTY_WORD);
                let word = if is_blank { "" } else { self.field(|| name(variable))? };
                meter.afford(3 * size_of::<Int>() * word.len())?;
                let word = rules.alphabet.read(word)?;
                if let Some(stated) =
                    length.map(|length| self.length(length)).filter(|&stated| stated != word.len())
                {
                    return Err(Reading::WordLength {
                        name: name(variable),
                        stated,
                        found: word.len(),
                    }
                    .into());
                }
                word
            }
            Item::Array(variable, length) => {
                let mut elements = Vec::new();
                for index in 0..self.length(length) {
                    self.hold(2 * size_of::<Int>(), meter)?;
                    elements
                        .push(self.read_number(|| format!("{}[{index}]", name(variable)), meter)?);
                }
                elements
            }
        };
        if let Some(variable) = item.variable() {
            rules.check_length(variable, &value)?;
        }
        self.set(item, value);
        Ok(())
    }

    fn read_number(&mut self, name: impl FnOnce() -> String, meter: &Meter) -> Result<Int> {
        meter.tick(2)?;
        let Some(field) = self.peek()? else { return Err(Reading::EndsBefore(name()).into()) };
        if !field.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(
                Error::from(Reading::NotPlainDigits(field.to_owned())).within(Place::Item(name()))
            );
        }
        read_natural(self.field(String::new)?, meter)
    }

    /// Takes the next field. `name` says what was wanted, if the file ends first.
    fn field(&mut self, name: impl FnOnce() -> String) -> Result<&str> {
        let length = self.peek()?.ok_or_else(|| Reading::EndsBefore(name()))?.len();
        let start = self.read;
        self.read = self.line.len() - self.line[start + length..].trim_ascii_start().len();
        Ok(&self.line[start..start + length])
    }

    fn peek(&mut self) -> Result<Option<&str>> {
        while self.read == self.line.len() {
            let Some((number, mut line)) = self.lines.next_line()? else { return Ok(None) };
            if !line.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ') {
                let alphabet = &self.game.any_rules().alphabet;
                line = line
                    .chars()
                    .filter_map(|c| if alphabet.has(c) { Some(c) } else { plain_char(c) })
                    .collect();
            }
            self.read = line.len() - line.trim_ascii_start().len();
            self.line = line;
            if self.read < self.line.len() {
                self.line_number = number;
            }
        }
        let rest = &self.line[self.read..];
        Ok(Some(&rest[..rest.bytes().position(|byte| byte == b' ').unwrap_or(rest.len())]))
    }
}
