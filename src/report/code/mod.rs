//! A rule as a program in C++, Python or Rust.
//!
//! `formula` and `tables` write the rule as a function. This file adds the `main` that calls it.

mod expression;
mod formula;
mod header;
mod loops;
mod magnitude;
mod phrases;
mod sign;
mod tables;
#[cfg(test)]
mod tests;

use crate::automata::Numeration;
use crate::language::{Expr, Rules};
use crate::{Game, Question, Result};
use magnitude::Room;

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

pub(crate) enum Body {
    /// Over the given variables: the Grundy value, or the condition that the position is won.
    Formula(Expr),
    /// Over the given numbers, and then the Grundy value if that is asked for. It accepts lost
    /// positions. Values fit a machine word for numbers up to ten to the power `digits`.
    Automaton { numeration: Numeration, next: Vec<Vec<usize>>, accepting: Vec<bool>, digits: u32 },
    /// Grundy values that repeat their last `period` for ever.
    Period { values: Vec<u32>, period: usize },
}

pub(crate) struct Solution<'a> {
    pub(crate) game: &'a Game,
    /// If the game lacks a length, at the least length that the program is to accept.
    pub(crate) rules: &'a Rules,
    pub(crate) question: Question,
    /// What the rule rests on.
    pub(crate) support: String,
    pub(crate) body: Body,
}

/// A rule as code.
struct Function {
    /// With its tables and helpers.
    definition: String,
    /// Reads `heap` if the program adds heaps, and otherwise `numbers`.
    call: String,
    room: Room,
}

impl Solution<'_> {
    pub(crate) fn source(&self, language: Language) -> Result<String> {
        let function = match &self.body {
            Body::Formula(formula) => self.formula(formula, language)?,
            Body::Automaton { numeration, next, accepting, digits } => {
                self.automaton(*numeration, next, accepting, *digits, language)
            }
            Body::Period { values, period } => tables::period(values, *period, language),
        };
        Ok(self.header(function.room, language) + &self.program(&function, language))
    }

    fn program(&self, function: &Function, language: Language) -> String {
        let statements = if self.adds_heaps() {
            phrases::ADD_HEAPS.fill(language, &[("CALL", &function.call)])
        } else {
            let comparison = if self.game.lacks_length() { "<" } else { "!=" };
            let test = format!("{comparison} {}", self.rules.given.len());
            phrases::CHECK_COUNT.fill(language, &[("TEST", &test)])
        };
        let value = if self.adds_heaps() { "total" } else { &function.call };
        let print = match self.question {
            Question::Grundy => value.to_owned(),
            Question::Outcome => {
                let wins = if self.adds_heaps() { "total != 0" } else { value };
                phrases::PRINT_OUTCOME.fill(language, &[("VALUE", wins)])
            }
        };
        let mut imports = String::new();
        for name in ["gcd", "isqrt"] {
            if function.definition.contains(&format!("{name}(")) {
                imports += &phrases::IMPORT.fill(language, &[("NAME", name)]);
            }
        }
        let number = if function.room.is_wide { phrases::WIDE } else { phrases::NARROW };
        let words = [
            ("NUMBER", number.text(language)),
            ("IMPORTS", &imports),
            ("RULE", &function.definition),
            ("STATEMENTS", &statements),
            ("PRINT", &print),
        ];
        phrases::PROGRAM.fill(language, &words)
    }

    /// The indices of the variables that a position gives.
    fn given(&self) -> Vec<usize> {
        let variables = &self.rules.variables;
        (0..variables.len()).filter(|&variable| variables[variable].is_given()).collect()
    }

    /// Whether a line of several numbers is a sum of heaps that the program can answer.
    fn adds_heaps(&self) -> bool {
        let has_values =
            self.question == Question::Grundy || matches!(self.body, Body::Period { .. });
        has_values && matches!(self.given()[..], [only] if !self.rules.variables[only].is_array())
    }

    fn function_name(&self) -> &'static str {
        match self.question {
            Question::Grundy => "grundy",
            Question::Outcome => "wins",
        }
    }
}
