//! A rule, a table or a search as a program in C++, Python or Rust.
//!
//! `writer` holds the statements. `expression`, `lists`, `loops` and `defs` translate the typed
//! tree, and `moves` a game's moves. `tables`, `search` and `winning` write the functions that
//! `reading` calls from `main`, and `magnitude` picks their type of number.

mod comment;
mod defs;
mod expression;
mod file;
mod frame;
mod header;
mod helpers;
mod lists;
mod loops;
mod magnitude;
mod moves;
mod names;
mod phrases;
mod readers;
mod reading;
mod search;
mod table_phrases;
mod tables;
#[cfg(test)]
mod tests;
mod winning;
mod writer;

use automata::Numeration;
use base::error::Limit;
use base::{Question, Result};
pub use comment::comment_lines;
use expression::Code;
pub use magnitude::{Bound, Magnitudes};
use magnitude::{MOST_DIGITS, Room};
use reading::Main;
use rules::Game;
use rules::problem::{Format, Quantity, Sizes};
use rules::{Expr, Rules};
pub use search::{Digit, Memo, SearchPlan, most_nested};
pub use tables::BoxOfValues;
pub use winning::MoveFinder;
use writer::{Writer, refuse};

/// A language that a solution can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// C++17.
    Cpp,
    /// Python 3.
    Python,
    /// Rust.
    Rust,
}

/// The winning moves that a solution prints after each answer, one a line, as in `take 3`. In a
/// sum, the number of the part comes first, as in `2: take 3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PrintedMoves {
    /// Only the answer.
    None,
    /// One of them, if there is any.
    One,
    /// A line with their number, and then all of them in order.
    All,
}

pub enum Body {
    /// Over the given variables: the Grundy value, or the condition that the position is won.
    Formula(Expr),
    /// Over the given numbers, and then the Grundy value if that is asked for. It accepts lost
    /// positions. Values fit a machine word for numbers up to ten to the power `digits`.
    Automaton {
        numeration: Numeration,
        next: Vec<Vec<usize>>,
        accepting: Vec<bool>,
        digits: u32,
    },
    /// Grundy values that repeat their last `period` for ever.
    Period {
        values: Vec<u32>,
        period: usize,
    },
    Packed(BoxOfValues),
    Search(SearchPlan),
}

pub struct Solution<'a> {
    pub game: &'a Game,
    /// What the body speaks of, and the sizes of its variables.
    pub rules: &'a Rules,
    pub sizes: &'a Sizes,
    /// The shortest `p[]` array that the body is right for.
    pub least_length: usize,
    /// For a misère sum, the variable of the game whose values are the array of those rules.
    pub heap: Option<usize>,
    /// What the program prints, and what its body gives.
    pub asked: Question,
    pub question: Question,
    /// What the body rests on.
    pub support: String,
    pub body: &'a Body,
    pub printed: PrintedMoves,
    pub finder: Option<&'a MoveFinder>,
}

/// A function of a program, and how it is called.
struct Function {
    name: &'static str,
    variables: Vec<usize>,
    /// Whether it takes all their numbers as one list.
    takes_one_list: bool,
    /// If it takes a memo first, the code for an empty one.
    memo: Option<String>,
}

fn function_name(question: Question) -> &'static str {
    if question == Question::Grundy { "grundy" } else { "wins" }
}

impl Function {
    fn new(name: &'static str, variables: Vec<usize>) -> Self {
        Self { name, variables, takes_one_list: false, memo: None }
    }

    /// For the state in scope.
    fn call(&self, writer: &mut Writer) -> Result<Code> {
        self.call_with(writer, None)
    }

    fn call_with(&self, writer: &mut Writer, last: Option<&str>) -> Result<Code> {
        let mut arguments: Vec<_> = self.memo.iter().map(|_| "memo".to_owned()).collect();
        if self.takes_one_list {
            let numbers = writer.join(&tables::numbers_of(writer.rules, &self.variables))?;
            arguments.push(writer.lent(&numbers));
        } else {
            arguments.extend(writer.arguments(&self.variables));
        }
        arguments.extend(last.map(str::to_owned));
        Ok(Code::natural(format!("{}({})", self.name, arguments.join(", "))))
    }
}

impl Solution<'_> {
    pub fn source(&self, language: Language) -> Result<String> {
        if language == Language::Cpp && self.game.gives_words() && !self.game.alphabet().is_ascii()
        {
            return refuse("of");
        }
        if self.game.gives_words() && self.format().is_none() {
            return Err(base::error::Misuse::NoInput.into());
        }
        let room = self.room(language).ok_or(Limit::FormulaOverflows)?;
        let mut writer = Writer::new(self.rules, language, room.clone());
        if self.adds_heaps() {
            writer.separators = ",()[]{}+";
        }
        let value = match self.body {
            Body::Formula(formula) => writer.formula(formula, self.question)?,
            Body::Automaton { numeration, next, accepting, .. } => {
                writer.automaton(*numeration, next, accepting, self.question)
            }
            Body::Period { values, period } => writer.period(values, *period),
            Body::Packed(table) => writer.packed(table, self.question)?,
            Body::Search(plan) => writer.search(plan)?,
        };
        let moves = self.finder.map(|finder| {
            writer.find_moves(finder, self.printed, (self.body, &value), self.question)
        });
        let plan = if let Body::Search(plan) = self.body { Some(plan) } else { None };
        let outside_key = (0..self.rules.variables.len())
            .filter(|variable| plan.is_some_and(|plan| !plan.key.contains(variable)));
        let main = Main {
            solution: self,
            value,
            moves: moves.transpose()?,
            outside_key: outside_key.collect(),
        };
        let body = writer.body(|writer| main.write(writer))?;
        Ok(self.header(&room, language)
            + &frame::program(language, &room, writer.definitions, &body))
    }

    /// The narrowest word that gives the widest range of input. `None` if no machine word will do.
    fn room(&self, language: Language) -> Option<Room> {
        let mut rooms = (0..=MOST_DIGITS).rev().map(|digits| self.room_for(digits));
        if language != Language::Python {
            return rooms.find(|room| room.fits_words);
        }
        // Its numbers need no ceiling, unless they are packed into a key.
        let mut room = rooms.next()?;
        room.fits_words &= room.ceilings.is_empty() && !self.has_open_numbers();
        if !matches!(self.body, Body::Search(plan) if plan.memo != Memo::Map) {
            room.ceilings.clear();
        }
        Some(room)
    }

    /// Where the numbers that the limits do not bound go up to ten to this power.
    fn room_for(&self, digits: u32) -> Room {
        let any_length = self.rules.length.is_some() && self.game.length().is_none();
        let mut bounds = Magnitudes::new(self.rules, self.sizes, any_length, digits);
        let mut ceilings = Vec::new();
        if let Body::Search(_) = self.body {
            ceilings = bounds.play();
        } else if self.finder.is_some() {
            bounds.start();
            bounds.after_a_move(&bounds.variables.clone());
        }
        let greatest = bounds.variables.iter().map(|bound| bound.high).fold(0.0, f64::max);
        let value = match *self.body {
            Body::Formula(ref formula) => bounds.of(formula).high,
            Body::Automaton { digits, .. } if self.question == Question::Grundy => {
                if greatest > 10f64.powi(digits as i32) { f64::INFINITY } else { 2f64.powi(62) }
            }
            _ => u32::MAX.into(),
        };
        bounds.meet(value);
        if let Body::Automaton { numeration, .. } = self.body {
            bounds.places_for(greatest, *numeration);
        }
        let mut places = 0;
        if let Some(MoveFinder::Automata(choices)) = self.finder {
            // A move must leave an exclusive or of values, which may be nearly twice any of them.
            let target = if choices.question == Question::Grundy { 2.0 * value } else { 0.0 };
            places = bounds.places_for(bounds.peak.max(target), choices.numeration);
        }
        Room { places, ceilings, ..bounds.room() }
    }

    /// Whether the limits leave a given number unbounded.
    fn has_open_numbers(&self) -> bool {
        let is_open = |index| self.sizes.of(Quantity::Value(index)).most.is_none();
        self.rules.given_variables().any(|(index, _)| is_open(index))
    }

    /// `None` where the program reads the numbers of one position from each line.
    fn format(&self) -> Option<Format> {
        self.game.problem().format.clone().or_else(|| {
            Format::plain(self.rules).filter(|_| {
                self.game.gives_words() || self.rules.given_variables().next().is_none()
            })
        })
    }

    /// Whether a line of several numbers is a sum of heaps that the program can answer.
    fn adds_heaps(&self) -> bool {
        let mut given = self.rules.given_variables();
        self.question == Question::Grundy
            && matches!((given.next(), given.next()), (Some((_, only)), None) if !only.is_array())
    }
}
