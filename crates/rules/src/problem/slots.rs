//! Where the values of a case lie in its record, and when each is read.

use super::format::{Format, Item};
use crate::data::Record;
use crate::expr::{Expr, Type};
use crate::model::Rules;
use crate::resolve::{Globals, Names, Referent};
use base::error::Misused;

/// The slots that follow the counts.
const NUMBERS: [&str; 2] = ["case", "query"];

#[derive(Clone, Default)]
pub struct Slots {
    /// With every slot, and with the values that settings give.
    pub blank: Record,
    /// Under how many heads each slot is read. It is 0 for one that is not.
    levels: Vec<usize>,
    /// Those that each part of a sum gives. A record holds the list of their values.
    pub of_parts: Vec<usize>,
}

impl Slots {
    pub(crate) fn new(rules: &Rules, format: Option<&Format>) -> Self {
        let counts = format.into_iter().flat_map(|format| format.counts.iter().cloned());
        let blank = rules.values.extended(counts.chain(NUMBERS.map(String::from)));
        let mut slots = Self { levels: vec![0; blank.len()], blank, of_parts: Vec::new() };
        for (level, (_, items)) in format.into_iter().flat_map(Format::levels).enumerate() {
            for item in items {
                let given = item.slots(rules.slot_count());
                given.iter().for_each(|&slot| slots.levels[slot] = level);
                slots.of_parts.extend(given.iter().filter(|_| matches!(item, Item::Parts(..))));
            }
        }
        slots
    }

    /// The slots of `case` and `query`.
    pub fn of_numbers(&self) -> [usize; 2] {
        [self.blank.len() - 2, self.blank.len() - 1]
    }

    /// Under how many heads all of some slots have their values.
    pub(crate) fn level(&self, slots: &[usize]) -> usize {
        slots.iter().map(|&slot| self.levels[slot]).max().unwrap_or(0)
    }

    /// The variables and counts by name. `print` sees a list for what each part gives, where `limits`
    /// see one part at a time, and it sees the built-in names that nothing hides.
    pub(super) fn names(&self, rules: &Rules, globals: &Globals, is_for_print: bool) -> Names {
        let mut names = Names::default();
        let built_in = [("turn", Expr::number(0))].into_iter().filter(|_| !rules.goal.has_turn);
        let numbers =
            NUMBERS.into_iter().zip(self.of_numbers().map(|it| Expr::Data(it, Type::Number)));
        for (name, value) in built_in.chain(numbers).filter(|_| is_for_print) {
            if !globals.names.contains_key(name) {
                names.insert(name.to_owned(), Referent::Value(value));
            }
        }
        let state = rules.variables.iter().map(|it| (&*it.name, it.kind())).enumerate();
        let counts = rules.slot_count()..self.of_numbers()[0];
        for (slot, (name, kind)) in
            state.chain(counts.map(|it| (it, (self.blank.name(it), Type::Number))))
        {
            let kind = match kind {
                _ if !is_for_print || !self.of_parts.contains(&slot) => kind,
                Type::Number => Type::List,
                Type::List => Type::Grid,
                _ => {
                    names.insert(name.to_owned(), Referent::Barred(Misused::GridOfEachPart));
                    continue;
                }
            };
            names.insert(name.to_owned(), Referent::Value(Expr::Data(slot, kind)));
        }
        names
    }
}
