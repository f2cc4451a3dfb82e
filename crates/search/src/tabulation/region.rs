//! The starts that one program answers for, as the machine holds them.

use base::Int;
use machine::Value;
use rules::{Grid, Rules};

#[derive(Default)]
pub(super) struct Region {
    /// The start that it was made for. Its lists are those of the whole region.
    pub(super) origin: Vec<Value>,
    /// For each variable that is a number, its least and its greatest value.
    pub(super) ranges: Vec<[i64; 2]>,
    /// The ranges that later starts are likely to lie in, where they are known.
    pub(super) likely: Vec<Option<[i64; 2]>>,
}

fn value_of(kind: rules::Type, numbers: &[Int]) -> Option<Value> {
    let words = |numbers: &[Int]| numbers.iter().map(Int::small).collect::<Option<Vec<_>>>();
    Some(match kind {
        rules::Type::Grid => {
            Value::Grid(Grid::of(numbers).rows().map(words).collect::<Option<_>>()?)
        }
        rules::Type::List => Value::List(words(numbers)?),
        _ => Value::Number(numbers[0].small()?),
    })
}

/// `None` if it has a long number.
pub(super) fn variables(rules: &Rules, state: &[Int]) -> Option<Vec<Value>> {
    let (layout, each) = (rules.layout_of(state), rules.variables.iter().enumerate());
    each.map(|(at, it)| value_of(it.kind(), &state[layout.slots(at)])).collect()
}

pub(super) fn datum(rules: &Rules, slot: usize) -> Option<Value> {
    value_of(rules.declared(slot).kind(), rules.values.get(slot)?.numbers())
}

impl Region {
    pub(super) fn has(&self, start: &[Value]) -> bool {
        start.iter().enumerate().all(|(at, value)| match value {
            Value::Number(number) => (self.ranges[at][0]..=self.ranges[at][1]).contains(number),
            list => *list == self.origin[at],
        })
    }

    pub(super) fn is_point(&self) -> bool {
        self.ranges.iter().all(|[least, most]| least == most)
    }

    /// One that has a start, and this one too if their lists are the same.
    pub(super) fn widened(&self, start: Vec<Value>) -> Self {
        let is_alike = |(new, old): (&Value, &Value)| matches!(new, Value::Number(_)) || new == old;
        let is_widened = !self.origin.is_empty() && start.iter().zip(&self.origin).all(is_alike);
        let range = |(at, value): (usize, &Value)| match *value {
            Value::Number(number) if is_widened => self.range_with(at, number),
            Value::Number(number) => [number; 2],
            _ => [0; 2],
        };
        Self {
            ranges: start.iter().enumerate().map(range).collect(),
            origin: start,
            likely: Vec::new(),
        }
    }

    /// Later starts are likely to be those of play, or else to go on growing.
    fn range_with(&self, variable: usize, number: i64) -> [i64; 2] {
        let has = |[least, most]: &[i64; 2]| (least..=most).contains(&&number);
        let ([least, most], twice) = (self.ranges[variable], number.saturating_mul(2));
        let known = [Some([least, most]), self.likely.get(variable).copied().flatten()];
        let [low, high] =
            known.into_iter().flatten().find(has).unwrap_or([twice.min(0), twice.max(0)]);
        [least.min(low), most.max(high)]
    }
}
