//! Translates a fold over an array into a loop that runs before the rest of the formula.
//!
//! That takes it out of any condition or loop around it. So it must not read an outer loop's
//! variable, and nothing in it may fail: a condition may have been there to prevent just that.

use super::expression::{Code, Translator, refuse};
use super::magnitude::LONGEST_ARRAY;
use super::phrases;
use super::sign::is_natural;
use crate::language::expr::{Array, Domain, Expr, Items, Loop};
use crate::language::operator::Fold;
use crate::{Int, Result};

/// A fold, and the variable in which its loop leaves the result.
pub(super) struct Total {
    fold: Fold,
    items: Items,
    name: String,
}

/// A loop over `0..end`.
pub(super) struct LoopRange {
    local: usize,
    /// A constant, or the length of an array.
    end: Expr,
}

impl LoopRange {
    /// Other loops are left out, since they could take as long as a number of the input is large.
    fn of(loops: &[Loop]) -> Option<Self> {
        let [Loop { local, domain: domain @ Domain::Range(first, last) }] = loops else {
            return None;
        };
        let end = match (domain.as_below(), last) {
            (Some((_, end @ Expr::Fold(Fold::Len, Items::Array(_)))), _) => end.clone(),
            (_, Expr::Const(last)) if *last < LONGEST_ARRAY.into() => Expr::Const(last + &Int::ONE),
            _ => return None,
        };
        (*first == Expr::number(0)).then_some(Self { local: *local, end })
    }
}

impl Translator<'_> {
    pub(super) fn total(&mut self, fold: Fold, items: &Items) -> Result<Code> {
        let mut same_fold = self.totals.iter().filter(|total| total.fold == fold);
        if let Some(known) = same_fold.find(|total| total.items == *items) {
            return Ok(Code::atom(&known.name));
        }
        let start = self.start(fold, items)?;
        let (header, item) = self.header_and_item(items)?;
        let name = match self.totals.iter().filter(|total| total.fold == fold).count() {
            0 => format!("{}_of_all", fold.text()),
            earlier => format!("{}_of_all{}", fold.text(), earlier + 1),
        };
        let step = match fold {
            Fold::Sum => format!("{name} += {}", item.text),
            Fold::Xor => format!("{name} ^= {}", item.text),
            Fold::Count => {
                let one_or_none = phrases::COUNTED.fill(self.language, &[("VALUE", &item.text)]);
                format!("{name} += {one_or_none}")
            }
            _ => format!("{name} = {}", self.call(fold.text(), &[Code::atom(&name), item])?.text),
        };
        let words = [("NAME", &*name), ("START", &start), ("HEADER", &header), ("STEP", &step)];
        self.statements += &phrases::TOTAL.fill(self.language, &words);
        self.totals.push(Total { fold, items: items.clone(), name: name.clone() });
        Ok(Code::atom(name))
    }

    /// The value of a total before its loop.
    fn start(&self, fold: Fold, items: &Items) -> Result<String> {
        match (fold, items) {
            (Fold::Sum | Fold::Xor | Fold::Count | Fold::Gcd, _) => Ok("0".into()),
            (Fold::Max, Items::Array(_)) => Ok("0".into()),
            (Fold::Max, Items::Each(item, _)) if is_natural(item) => Ok("0".into()),
            (Fold::Min, Items::Array(array)) if self.least_length(*array) > 0 => {
                Ok(format!("{}[0]", self.array_name(*array)?))
            }
            _ => refuse(fold.text()),
        }
    }

    fn header_and_item(&mut self, items: &Items) -> Result<(String, Code)> {
        match items {
            Items::Array(array) => {
                let array = self.array_name(*array)?;
                let header = phrases::EACH_ELEMENT.fill(self.language, &[("ARRAY", &array)]);
                Ok((header, Code::atom("element")))
            }
            Items::Each(item, loops) => {
                let Some(scope) = LoopRange::of(loops) else { return refuse("for") };
                let end = self.code(&scope.end)?.text;
                let outer = self.scope.replace(scope);
                let item = self.code(item)?;
                self.scope = outer;
                Ok((phrases::EACH_INDEX.fill(self.language, &[("END", &end)]), item))
            }
            _ => refuse("for"),
        }
    }

    pub(super) fn loop_variable(&self, local: usize) -> Result<Code> {
        match &self.scope {
            Some(scope) if scope.local == local => Ok(Code::atom("index")),
            _ => refuse("for"),
        }
    }

    /// Whether the code being written runs only where the formula itself would evaluate it.
    pub(super) fn may_fail_here(&self) -> bool {
        self.scope.is_none()
    }

    /// Inside a loop, only an element that is sure to exist may be read.
    pub(super) fn may_read(&self, array: Array, index: &Expr) -> bool {
        let Some(scope) = &self.scope else { return true };
        let length = Int::from(self.least_length(array));
        match (index, &scope.end) {
            (Expr::Const(index), _) => *index < length,
            (Expr::Local(_), Expr::Const(end)) => *end <= length,
            (Expr::Local(_), Expr::Fold(_, Items::Array(counted))) => {
                variable_of(*counted) == variable_of(array)
            }
            _ => false,
        }
    }

    fn least_length(&self, array: Array) -> usize {
        variable_of(array).map_or(0, |variable| self.rules.layout.slots(variable).len())
    }
}

fn variable_of(array: Array) -> Option<usize> {
    match array {
        Array::State { variable, .. } => Some(variable),
        Array::Chosen(_) | Array::Named(_) => None,
    }
}
