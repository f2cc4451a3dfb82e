//! Writes cases as a test file.

use super::format::{Format, Head, Item, Length};
use crate::Rules;
use base::Int;

/// A case whose counts are being worked out: all its parts, and the one that is current.
struct Counted<'a> {
    format: &'a Format,
    rules: &'a Rules,
    cases: usize,
    parts: &'a [Vec<Int>],
    part: &'a [Int],
}

impl Counted<'_> {
    fn count(&self, count: usize) -> Int {
        match self.format.array_counted_by(count) {
            _ if self.format.head == Head::Counted(count) => self.cases.into(),
            Some(array) => self.rules.among_given(array, self.part).len().into(),
            None if self.format.is_unused(count) => self.format.idle_values[count].clone(),
            None => self.parts.len().into(),
        }
    }

    fn write(&self, items: &[Item], text: &mut String) {
        for item in items {
            match (item, item.variable()) {
                (Item::Break, _) => end_line(text),
                (Item::Count(count), _) => add_field(text, self.count(*count)),
                (Item::Parts(each, _), _) => {
                    self.parts.iter().for_each(|part| Counted { part, ..*self }.write(each, text));
                }
                (Item::Word(variable, _), _) => {
                    add_field(
                        text,
                        self.rules
                            .alphabet
                            .spell(self.rules.among_given(*variable, self.part))
                            .unwrap_or_default(),
                    );
                }
                (_, variable) => {
                    let numbers = variable
                        .into_iter()
                        .flat_map(|variable| self.rules.among_given(variable, self.part));
                    numbers.for_each(|number| add_field(text, number));
                }
            }
        }
    }
}

fn add_field(text: &mut String, field: impl std::fmt::Display) {
    use std::fmt::Write;
    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { " " };
    let _ = write!(text, "{gap}{field}");
}

fn end_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}

impl Format {
    /// Each case is the given numbers of each of its parts. What the cases share is taken from the first.
    pub fn write(&self, rules: &Rules, cases: &[&[Vec<Int>]]) -> String {
        let mut text = String::new();
        for (index, &parts) in cases.iter().enumerate() {
            let counted =
                Counted { format: self, rules, cases: cases.len(), parts, part: &parts[0] };
            if index == 0 {
                counted.write(&self.opening, &mut text);
                end_line(&mut text);
            }
            counted.write(&self.case, &mut text);
            end_line(&mut text);
        }
        for item in self.first_line().iter().filter(|_| self.head == Head::ToZeros) {
            let zeros = match item {
                Item::Array(_, Length::Fixed(length)) => *length,
                Item::Array(..) => 0,
                _ => 1,
            };
            (0..zeros).for_each(|_| add_field(&mut text, 0));
        }
        end_line(&mut text);
        text
    }

    /// The value of each count, for one part of a case in a file of so many.
    pub fn counts_of(
        &self,
        rules: &Rules,
        cases: usize,
        parts: &[Vec<Int>],
        part: &[Int],
    ) -> Vec<Int> {
        let counted = Counted { format: self, rules, cases, parts, part };
        (0..self.counts.len()).map(|count| counted.count(count)).collect()
    }
}
