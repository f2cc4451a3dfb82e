//! A rule, a table or a search as a program in C++, Python or Rust.
//!
//! `writer` holds the statements and names. `expression`, `lists` and `loops` translate the typed
//! tree, and `moves` a game's moves. `tables`, `search` and `winning` write the functions that
//! `reading` calls from `main`, and `magnitude` picks their type of number.

mod expression;
mod file;
mod frame;
mod header;
mod helpers;
mod lists;
mod loops;
mod magnitude;
mod moves;
mod phrases;
mod reading;
mod search;
mod table_phrases;
mod tables;
#[cfg(test)]
pub(crate) mod tests;
mod winning;
mod writer;

use crate::automata::Numeration;
use crate::error::Limit;
use crate::language::problem::{Format, Quantity, Sizes};
use crate::language::{Expr, Rules};
use crate::{Game, Question, Result};
use expression::Code;
pub(crate) use magnitude::Magnitudes;
use magnitude::Room;
use reading::Main;
pub(crate) use search::{Digit, Memo, SearchPlan};
pub(crate) use tables::BoxOfValues;
pub(crate) use winning::MoveFinder;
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

pub(crate) enum Body {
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

pub(crate) struct Solution<'a> {
    pub(crate) game: &'a Game,
    /// What the body speaks of, and the sizes of its variables. If the game lacks a length, they are
    /// at the least that the program is to accept.
    pub(crate) rules: &'a Rules,
    pub(crate) sizes: &'a Sizes,
    /// For a misère sum, the variable of the game whose values are the array of those rules.
    pub(crate) heap: Option<usize>,
    /// What the program prints, and what its body gives.
    pub(crate) asked: Question,
    pub(crate) question: Question,
    /// What the body rests on.
    pub(crate) support: String,
    pub(crate) body: &'a Body,
    pub(crate) printed: PrintedMoves,
    pub(crate) finder: Option<&'a MoveFinder>,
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
    pub(crate) fn source(&self, language: Language) -> Result<String> {
        if language == Language::Cpp && self.game.gives_words() && !self.game.alphabet().is_ascii()
        {
            return refuse("of");
        }
        if self.game.gives_words() && self.format().is_none() {
            return Err(crate::error::Misuse::NoInput.into());
        }
        let room = self.room(language).ok_or(Limit::FormulaOverflows)?;
        let mut writer = Writer::new(self.rules, language, room);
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
        let mut body = writer.body(|writer| main.write(writer))?;
        if plan.is_some_and(|plan| plan.memo != Memo::Table) || !writer.defs.is_empty() {
            body.insert_str(0, search::recursion_limit(language));
        }
        let is_deep = plan.is_some_and(|plan| plan.is_deep);
        Ok(self.header(room, language)
            + &frame::program(language, room, writer.definitions, &body, is_deep))
    }

    /// `None` if no machine word will do.
    fn room(&self, language: Language) -> Option<Room> {
        let is_search = matches!(self.body, Body::Search(_));
        let look = |bounds: &mut Magnitudes| {
            match self.finder {
                _ if is_search => bounds.play(),
                Some(MoveFinder::Trying) => {
                    bounds.start();
                    bounds.after_a_move(&bounds.variables.clone());
                }
                Some(MoveFinder::Automata(_)) => bounds.start(),
                None => {}
            }
            if let Body::Formula(formula) = self.body {
                bounds.of(formula);
            }
        };
        let any_length = self.rules.length.is_some() && self.game.length().is_none();
        let room = Room::find(self.rules, self.sizes, any_length, look);
        let most_given = |digits: u32| {
            let most = self
                .rules
                .given_variables()
                .filter_map(|(index, _)| self.sizes.of(Quantity::Value(index)).most.as_ref());
            most.max().is_none_or(|most| *most <= 10u64.pow(digits).into())
        };
        // Only the reader of a format takes long numbers, and nothing prints them as moves.
        let room = room.filter(|room| {
            !room.has_long_inputs || (self.game.has_input() && self.finder.is_none())
        });
        match (room, self.body) {
            (None, _) if language == Language::Python => Some(Room::NARROW),
            (None, Body::Search(_)) => Some(Room { is_sure: false, ..Room::NARROW }),
            (Some(room), &Body::Automaton { digits, .. }) => (language == Language::Python
                || most_given(digits))
            .then_some(Room { digits: digits.min(room.digits), ..room }),
            _ => room,
        }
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
