//! A rule as a program in C++, Python or Rust.

mod expression;
mod magnitude;
mod phrases;

use super::comment_lines;
use crate::automata::Numeration;
use crate::language::model::{Rules, Variable};
use crate::language::syntax::Expr;
use crate::{Error, Game, Result};
use expression::Translator;
use phrases::Phrase;

/// The longest `p[]` array that a program for any length is right for.
const LONGEST_ARRAY: usize = 1_000_000;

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
}

pub(crate) struct Solution<'a> {
    pub(crate) game: &'a Game,
    pub(crate) rules: &'a Rules,
    pub(crate) grundy: bool,
    /// What the rule rests on.
    pub(crate) support: String,
    pub(crate) body: Body,
}

/// A name that is safe in every target: a letter stays, and a word gets a `_`, as no keyword, macro or helper has.
fn safe_name(name: &str, index: usize) -> String {
    let plain = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit());
    match name.len() {
        _ if !plain => format!("given_{index}"),
        1 => name.to_owned(),
        _ => format!("{name}_"),
    }
}

/// Items apart by commas, in indented lines that fit a screen.
fn wrapped(items: impl Iterator<Item = String>) -> String {
    let mut lines = vec![String::from("   ")];
    for item in items {
        lines.extend(
            lines
                .last()
                .is_some_and(|line| line.len() > 3 && line.len() + item.len() > 96)
                .then(|| "   ".to_owned()),
        );
        lines.last_mut().into_iter().for_each(|line| line.extend([" ", &item, ","]));
    }
    lines.join("\n")
}

impl Solution<'_> {
    fn given(&self) -> Vec<&Variable> {
        self.rules.variables.iter().filter(|variable| variable.start.is_none()).collect()
    }

    /// Whether a line of several numbers is a sum of heaps that the program can answer.
    fn adds_heaps(&self) -> bool {
        matches!(self.given()[..], [only] if !only.is_array)
            && (self.grundy || matches!(self.body, Body::Period { .. }))
    }

    pub(crate) fn source(&self, language: Language) -> Result<String> {
        let say = |phrase: Phrase, words: &[(&str, &str)]| phrase.fill(language, words);
        let list = |items: Vec<String>| {
            if language == Language::Cpp {
                format!("{{{}}}", items.join(", "))
            } else {
                format!("[{}]", items.join(", "))
            }
        };
        let (mut wide, mut range) = (false, 18);
        let (rule, call) = match &self.body {
            Body::Formula(formula) => {
                let longest =
                    if self.game.lacks_length() { LONGEST_ARRAY } else { self.rules.given.len() };
                (wide, range) = magnitude::room(formula, longest)
                    .ok_or_else(|| Error::unsettled("the formula overflows every machine word"))?;
                self.function(formula, language)
            }
            Body::Automaton { numeration, next, accepting, digits } => {
                range = *digits;
                let rows = wrapped(
                    next.iter().map(|row| list(row.iter().map(usize::to_string).collect())),
                );
                let flags = wrapped(accepting.iter().map(|&accepts| u8::from(accepts).to_string()));
                let (states, columns, base) = (
                    next.len().to_string(),
                    next[0].len().to_string(),
                    numeration.arity().to_string(),
                );
                let fibonacci = *numeration == Numeration::Fibonacci;
                let growth = say(
                    if fibonacci { phrases::FIBONACCI_GROWTH } else { phrases::BASE_GROWTH },
                    &[("BASE", &base)],
                );
                let words = [
                    ("ROWS", &*rows),
                    ("FLAGS", &flags),
                    ("STATES", &states),
                    ("COLUMNS", &columns),
                    ("BASE", &base),
                    ("GROWTH", &growth),
                ];
                let digits =
                    if fibonacci { phrases::FIBONACCI_DIGITS } else { phrases::BASE_DIGITS };
                let run =
                    if self.grundy { phrases::RUN_FOR_VALUE } else { phrases::RUN_FOR_OUTCOME };
                let call = format!(
                    "{}({})",
                    if self.grundy { "grundy" } else { "wins" },
                    say(
                        if self.adds_heaps() { phrases::ONE_HEAP } else { phrases::ALL_NUMBERS },
                        &[]
                    )
                );
                (
                    [phrases::TABLES, digits, phrases::COLUMNS, run]
                        .map(|phrase| say(phrase, &words))
                        .join(say(phrases::GAP, &[]).as_str()),
                    call,
                )
            }
            Body::Period { values, period } => {
                let (table, start) = (
                    wrapped(values.iter().map(u32::to_string)),
                    (values.len() - period).to_string(),
                );
                let words = [
                    ("VALUES", &*table),
                    ("COUNT", &values.len().to_string()),
                    ("PERIOD", &period.to_string()),
                    ("PREPERIOD", &start),
                ];
                (say(phrases::PERIOD, &words), "grundy(heap)".to_owned())
            }
        };
        let (value, statements) = match self.adds_heaps() {
            true => (
                if self.grundy { "total" } else { "total != 0" }.to_owned(),
                say(phrases::ADD_HEAPS, &[("CALL", &call)]),
            ),
            false => {
                let least = self.rules.given.len() - usize::from(self.game.lacks_length());
                let test = if self.game.lacks_length() {
                    format!("< {}", least + 1)
                } else {
                    format!("!= {least}")
                };
                (call, say(phrases::CHECK_COUNT, &[("TEST", &test)]))
            }
        };
        let print = say(
            if self.grundy { phrases::PRINT_VALUE } else { phrases::PRINT_OUTCOME },
            &[("VALUE", &value)],
        );
        let number = say(if wide { phrases::WIDE } else { phrases::NARROW }, &[]);
        let header = comment_lines(
            &say(phrases::COMMENT, &[]),
            &self.header((language != Language::Python).then_some(range)),
        );
        let imported =
            ["gcd", "isqrt"].into_iter().filter(|name| rule.contains(&format!("{name}(")));
        let imports: String =
            imported.map(|name| say(phrases::IMPORT, &[("NAME", name)])).collect();
        Ok(header
            + &say(
                phrases::PROGRAM,
                &[
                    ("NUMBER", &number),
                    ("IMPORTS", &imports),
                    ("RULE", &rule),
                    ("STATEMENTS", &statements),
                    ("PRINT", &print),
                ],
            ))
    }

    /// The rules' own text comes after the first two lines, where Python would read an encoding.
    fn header(&self, range: Option<u32>) -> String {
        let given = self.given().into_iter().map(|variable| {
            match (variable.is_array, self.game.lacks_length()) {
                (false, _) => variable.name.clone(),
                (true, false) => format!("{}[{}]", variable.name, variable.slots.len()),
                (true, true) => format!("{}[]", variable.name),
            }
        });
        let settings: String = self
            .game
            .settings()
            .iter()
            .map(|(name, value)| format!("With {name} = {value}.\n"))
            .collect();
        let arrays = if self.game.lacks_length() && range.is_some() {
            format!(", at most {LONGEST_ARRAY} to a line")
        } else {
            String::new()
        };
        format!(
            "Written by nimwit.\nBasis: {}\nGame: {}\n{settings}Input: one position a line ({}){}.\nOutput: {}.\nRange: {}{arrays}.\n",
            self.support,
            self.game.description(),
            given.collect::<Vec<_>>().join(" "),
            if self.adds_heaps() { ", or several heaps that are played as a sum" } else { "" },
            if self.grundy { "the Grundy value" } else { "win or lose, for the player to move" },
            range.map_or("natural numbers of any size".to_owned(), |digits| format!(
                "numbers from 0 to 10^{digits}"
            )),
        )
    }

    /// The formula as a function of the given variables, with its helpers, and a call of it.
    fn function(&self, formula: &Expr, language: Language) -> (String, String) {
        let say = |phrase: Phrase, words: &[(&str, &str)]| phrase.fill(language, words);
        let names = self
            .given()
            .into_iter()
            .enumerate()
            .map(|(index, variable)| (variable.name.clone(), safe_name(&variable.name, index)));
        let mut translator = Translator::new(language, names.collect());
        let result = translator.result(formula);
        let (mut parameters, mut arguments, mut at) = (Vec::new(), Vec::new(), 0);
        for (index, variable) in self.given().into_iter().enumerate() {
            let (from, to) = (at.to_string(), (at + variable.slots.len()).to_string());
            let open_ended = self.game.lacks_length() && index + 1 == self.given().len();
            let (parameter, argument) = match variable.is_array {
                true if at == 0 && index + 1 == self.given().len() => {
                    (phrases::ARRAY_PARAMETER, phrases::ALL_NUMBERS)
                }
                true => (
                    phrases::ARRAY_PARAMETER,
                    if open_ended { phrases::REST } else { phrases::SLICE },
                ),
                false => (
                    phrases::PARAMETER,
                    if self.adds_heaps() { Phrase(["heap"; 3]) } else { phrases::ELEMENT },
                ),
            };
            if translator.used.contains(&variable.name) || (self.adds_heaps() && index == 0) {
                parameters.push(say(parameter, &[("NAME", &safe_name(&variable.name, index))]));
                arguments.push(say(argument, &[("FROM", &from), ("TO", &to)]));
            }
            at += variable.slots.len();
        }
        let (name, kind) = if self.grundy {
            ("grundy", phrases::VALUE_TYPE)
        } else {
            ("wins", Phrase(["bool"; 3]))
        };
        let words = [
            ("NAME", name),
            ("TYPE", &say(kind, &[])),
            ("PARAMETERS", &parameters.join(", ")),
            ("STATEMENTS", &translator.statements),
            ("RESULT", &result),
        ];
        let mut pieces: Vec<_> =
            translator.helpers.iter().map(|&helper| say(helper, &[])).collect();
        pieces.push(say(phrases::FUNCTION, &words));
        (pieces.join(&say(phrases::GAP, &[])), format!("{name}({})", arguments.join(", ")))
    }
}
