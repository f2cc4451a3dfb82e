//! Writes the rules that are tables: an automaton, or a period.

use super::magnitude::{MOST_DIGITS, Room};
use super::{Function, Language, Solution, phrases};
use crate::Question;
use crate::automata::Numeration;

impl Solution<'_> {
    pub(super) fn automaton(
        &self,
        numeration: Numeration,
        next: &[Vec<usize>],
        accepting: &[bool],
        digits: u32,
        language: Language,
    ) -> Function {
        let (to_digits, growth) = if numeration == Numeration::Fibonacci {
            (phrases::FIBONACCI_DIGITS, phrases::FIBONACCI_GROWTH)
        } else {
            (phrases::BASE_DIGITS, phrases::BASE_GROWTH)
        };
        let run = match self.question {
            Question::Grundy => phrases::RUN_FOR_VALUE,
            Question::Outcome => phrases::RUN_FOR_OUTCOME,
        };
        let base = numeration.arity().to_string();
        let words = [
            ("ROWS", &*wrapped(next.iter().map(|targets| row(targets, language)))),
            ("FLAGS", &wrapped(accepting.iter().map(|&accepts| u8::from(accepts).to_string()))),
            ("STATES", &next.len().to_string()),
            ("COLUMNS", &next.first().map_or(0, Vec::len).to_string()),
            ("BASE", &base),
            ("GROWTH", &growth.fill(language, &[("BASE", &base)])),
        ];
        let pieces = [phrases::TABLES, to_digits, phrases::COLUMNS, run]
            .map(|phrase| phrase.fill(language, &words));
        let argument = if self.adds_heaps() { phrases::ONE_HEAP } else { phrases::ALL_NUMBERS };
        Function {
            definition: pieces.join(phrases::GAP.text(language)),
            call: format!("{}({})", self.function_name(), argument.text(language)),
            room: Room { is_wide: false, digits },
        }
    }
}

pub(super) fn period(values: &[u32], period: usize, language: Language) -> Function {
    let words = [
        ("VALUES", &*wrapped(values.iter().map(u32::to_string))),
        ("COUNT", &values.len().to_string()),
        ("PERIOD", &period.to_string()),
        ("PREPERIOD", &(values.len() - period).to_string()),
    ];
    Function {
        definition: phrases::PERIOD.fill(language, &words),
        call: "grundy(heap)".to_owned(),
        room: Room { is_wide: false, digits: MOST_DIGITS },
    }
}

fn row(targets: &[usize], language: Language) -> String {
    let targets: Vec<_> = targets.iter().map(usize::to_string).collect();
    phrases::LIST.fill(language, &[("ITEMS", &targets.join(", "))])
}

/// Items apart by commas, in indented lines that fit a screen.
fn wrapped(items: impl Iterator<Item = String>) -> String {
    const INDENT: &str = "   ";
    const WIDTH: usize = 96;
    let mut text = String::new();
    let mut line = INDENT.to_owned();
    for item in items {
        if line != INDENT && line.len() + item.len() > WIDTH {
            text += &line;
            text.push('\n');
            line = INDENT.to_owned();
        }
        line += &format!(" {item},");
    }
    text + &line
}
