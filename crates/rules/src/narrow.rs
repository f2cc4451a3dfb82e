//! Skips the stretches of a wide domain that hold no legal move.
//!
//! A stretch is skipped only where intervals show that every choice in it is illegal, and that none
//! is an error.

use super::eval::{Env, element_at};
use super::interval::Interval;
use super::model::{Move, Part, Rules};
use super::ranges::Ranges;
use base::budget::Meter;
use base::{Int, Result};
use std::cmp::Ordering;

/// Useless values in a row, after which a range is searched by intervals instead of walked.
pub(super) const MISSES_BEFORE_SKIP: u32 = 12;

/// A number that is being chosen: a choice, or an element of an array choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pick {
    pub(super) choice: usize,
    pub(super) element: usize,
}

/// The first value from `next` to `last` that no empty stretch covers, or one past `last`.
pub(super) fn first_possible(
    next: &Int,
    last: &Int,
    is_empty: impl Fn(&Int, &Int) -> Result<bool>,
    meter: &Meter,
) -> Result<Int> {
    if is_empty(next, last)? {
        return Ok(last + &Int::ONE);
    }
    // The step doubles while stretches are empty, and then halves to close in.
    let mut next = next.clone();
    let mut step = Int::of(4);
    let mut growing = true;
    while next <= *last && !step.is_zero() {
        meter.tick(50 + last.words())?;
        let end = (&next + &(&step - &Int::ONE)).min(last.clone());
        if is_empty(&next, &end)? {
            next = &end + &Int::ONE;
        } else {
            growing = false;
        }
        step = if growing { step.shifted_left(1) } else { step.shifted_right(1) };
    }
    meter.ensure().map(|()| next)
}

/// A kind of move, with the numbers before `pick` chosen as in `env`.
pub(super) struct PartialMove<'a> {
    pub(super) rules: &'a Rules,
    pub(super) kind: &'a Move,
    pub(super) env: &'a Env,
    pub(super) pick: Pick,
}

impl PartialMove<'_> {
    /// The first value in `next..=last` that may be legal, or one past `last`.
    pub(super) fn next_possible(&self, next: &Int, last: &Int, meter: &Meter) -> Result<Int> {
        let is_empty = |from: &Int, to: &Int| {
            let mut ranges = Ranges::of_points(self.env, meter)?;
            let stretch = Interval::new(from.clone(), to.clone());
            Ok(self.is_surely_illegal(&mut ranges, &stretch) == Some(true))
        };
        first_possible(next, last, is_empty, meter)
    }

    fn is_surely_illegal(&self, ranges: &mut Ranges, stretch: &Interval) -> Option<bool> {
        for (index, choice) in self.kind.choices.iter().enumerate() {
            let range_of = |ranges: &mut Ranges, element: usize, chosen: Option<&Int>| {
                match (Pick { choice: index, element }).cmp(&self.pick) {
                    Ordering::Less => chosen.cloned().map(Interval::point),
                    Ordering::Equal => Some(stretch.clone()),
                    Ordering::Greater => ranges.hull(&choice.domain),
                }
            };
            let Some((subscript, loops)) = &choice.elements else {
                let slot = self.env.layout.local_slot(choice.local);
                let range = range_of(ranges, 0, self.env.slots.get(slot))?;
                if range.low > range.high {
                    return Some(true);
                }
                ranges.set(slot, range);
                continue;
            };
            ranges.chosen.push((choice.local, Vec::new()));
            ranges.each(loops, &mut |ranges| {
                let subscript = ranges.range(subscript)?.only()?.clone();
                let (_, so_far) = ranges.chosen.last()?;
                if subscript.is_negative() || element_at(so_far, &subscript).is_some() {
                    return None;
                }
                let chosen = self.env.elements(choice.local).get(so_far.len());
                let range = range_of(ranges, so_far.len(), chosen.map(|(_, value)| value))?;
                if range.low > range.high {
                    return None;
                }
                ranges.chosen.last_mut()?.1.push((subscript, range));
                Some(())
            })?;
        }
        if let Some(guard) = &self.kind.guard
            && ranges.range(&guard.expr)?.is_false()
        {
            return Some(true);
        }
        self.has_surely_illegal_result(ranges)
    }

    fn has_surely_illegal_result(&self, ranges: &mut Ranges) -> Option<bool> {
        let mut illegal = false;
        // Once a `require` may fail, a later one that is false no longer spares the error.
        let mut requires_cannot_fail = true;
        for part in &self.kind.parts {
            let state = self.result(part, ranges)?;
            let is_present = match &part.copies {
                Some(copies) => !ranges.range(copies)?.from(0)?.is_zero(),
                None => true,
            };
            let is_unsigned =
                |slot| !self.rules.variables[self.env.layout.variable_at(slot)].is_signed;
            let is_illegal =
                |(slot, range): (usize, &Interval)| range.is_negative() && is_unsigned(slot);
            illegal |= is_present && state.iter().enumerate().any(is_illegal);
            // A `require` sees the result only once it is sorted, its letters are checked and it has its turn.
            if self.rules.restricts_arrays || self.rules.goal.has_turn {
                continue;
            }
            let mut after = Ranges::new(&self.env.layout, state, ranges.meter);
            for clause in self.rules.requires.iter() {
                match after.range(&clause.expr) {
                    Some(holds) => {
                        illegal |= requires_cannot_fail && is_present && holds.is_false()
                    }
                    None => requires_cannot_fail = false,
                }
            }
        }
        Some(illegal)
    }

    /// The state of one part.
    fn result(&self, part: &Part, ranges: &mut Ranges) -> Option<Vec<Interval>> {
        let layout = &self.env.layout;
        if !part.loops.is_empty() {
            return None;
        }
        ranges.meter.tick(layout.width()).ok()?;
        let mut state = ranges.slots[..layout.width()].to_vec();
        let mut assigned = vec![false; layout.width()];
        for assignment in &part.assignments {
            ranges.each(&assignment.loops, &mut |ranges| {
                let index = match &assignment.index {
                    Some(index) => ranges.range(index)?.only()?.index()?,
                    None => 0,
                };
                let slot = layout.slots(assignment.variable).nth(index)?;
                state[slot] = ranges.range(&assignment.value)?;
                let twice = std::mem::replace(&mut assigned[slot], true);
                if twice { None } else { Some(()) }
            })?;
        }
        Some(state)
    }
}
