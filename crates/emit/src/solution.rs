//! What a program is to do.

use super::tables::BoxOfValues;
use automata::Numeration;
use base::Question;
use rules::problem::{Format, Quantity, Sizes};
use rules::{Expr, Game, Rules};
use strategy::WinningChoices;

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
    Search(Schedule),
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

/// How a written-out search keeps its values.
#[derive(Clone)]
pub struct Schedule {
    pub question: Question,
    /// The memo key: the variables that tell states apart. The others do not change, or follow from these.
    pub key: Vec<usize>,
    pub memo: Memo,
    /// Whether play may be longer than [`most_nested`].
    pub is_deep: bool,
    /// How many states a hash map may hold, where more may be reached. It is then emptied.
    pub capacity: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub enum Memo {
    /// Filled from 0 up, for one number that every move lowers.
    Table,
    /// An array, at the number that the key packs into.
    Dense(Vec<Digit>),
    /// A hash map from that number.
    Packed(Vec<Digit>),
    Map,
}

/// One variable's share of a packed key.
#[derive(Clone, Copy, PartialEq)]
pub struct Digit {
    /// How many values it has.
    pub side: usize,
    /// For a list, the base whose digits from 1 up are its elements.
    pub base: Option<usize>,
}

/// How many positions may be open at once. Python allows 1,000 calls, and each position takes two.
pub fn most_nested(language: Language) -> usize {
    if language == Language::Python { 200 } else { 1000 }
}

/// How a program finds its winning moves.
pub enum MoveFinder {
    /// It tries each, and asks for the value of the result.
    Trying,
    Automata(WinningChoices),
}

impl Solution<'_> {
    /// Whether the limits leave a given number unbounded.
    pub(crate) fn has_open_numbers(&self) -> bool {
        let is_open = |index| self.sizes.of(Quantity::Value(index)).most.is_none();
        self.rules.given_variables().any(|(index, _)| is_open(index))
    }

    /// `None` where the program reads the numbers of one position from each line.
    pub(crate) fn format(&self) -> Option<Format> {
        self.game.problem().format().cloned().or_else(|| {
            Format::plain(self.rules).filter(|_| {
                self.game.gives_words() || self.rules.given_variables().next().is_none()
            })
        })
    }

    /// Whether a line of several numbers is a sum of heaps that the program can answer.
    pub(crate) fn adds_heaps(&self) -> bool {
        let mut given = self.rules.given_variables();
        self.question == Question::Grundy
            && matches!((given.next(), given.next()), (Some((_, only)), None) if !only.is_array())
    }
}
