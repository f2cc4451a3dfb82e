//! Plays one move: what it leaves, or which rule it breaks.

use super::eval::{Env, slot_at};
use super::model::{Clause, Move, Part, Rules};

/// Up to this many numbers, a result is too small to be worth counting against the budget.
const UNCOUNTED: usize = 1 << 12;
use crate::budget::Meter;
use crate::error::{Fault, Quantity};
use crate::outcome::Value;
use crate::{Int, Result};

/// What a move leaves: some parts, each a state with a number of copies.
#[derive(Clone, Debug, Default)]
pub(crate) struct Successor {
    numbers: Vec<Int>,
    copies: Vec<Int>,
    assigned: Vec<bool>,
    scratch: Env,
}

/// The rule that makes a move illegal.
pub(crate) enum Breach<'a> {
    Guard(&'a Clause),
    Negative(usize),
    Require(&'a Clause),
}

impl Successor {
    /// Each part's state and number of copies, which is never 0.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (&[Int], &Int)> {
        let width = self.assigned.len();
        self.copies
            .iter()
            .enumerate()
            .map(move |(at, copies)| (&self.numbers[at * width..][..width], copies))
    }

    pub(crate) fn bytes(&self) -> usize {
        16 * (self.numbers.capacity() + self.scratch.slots.capacity()) + self.assigned.capacity()
    }

    /// The value of the sum of the parts. `None` where it takes Grundy values, and those are not given.
    pub(crate) fn value(
        &self,
        mut value_of: impl FnMut(&[Int]) -> Result<Value>,
    ) -> Result<Option<Value>> {
        let mut sum = Some(Value::Nimber(Int::ZERO));
        // Two equal parts cancel.
        for (state, _) in self.parts().filter(|(_, copies)| copies.is_odd()) {
            let value = value_of(state)?;
            sum = sum.and_then(|sum| sum.plus(value));
        }
        Ok(sum)
    }

    /// Plays a move whose choices are in `env`. If it is illegal, says why.
    pub(crate) fn play<'a>(
        &mut self,
        rules: &'a Rules,
        kind: &'a Move,
        env: &mut Env,
        meter: &Meter,
    ) -> Result<Option<Breach<'a>>> {
        if let Some(guard) = &kind.guard
            && !env.holds(&guard.expr, meter)?
        {
            return Ok(Some(Breach::Guard(guard)));
        }
        self.numbers.clear();
        self.copies.clear();
        for part in &kind.parts {
            self.add_part(rules, part, env, meter)?;
        }
        if let Some(at) = self.numbers.iter().position(Int::is_negative) {
            return Ok(Some(Breach::Negative(at % rules.width)));
        }
        if !rules.requires.is_empty() {
            for part in 0..self.copies.len() {
                self.scratch.load(rules, &self.numbers[part * rules.width..][..rules.width]);
                if let Some(clause) = rules.broken_require(&mut self.scratch, meter)? {
                    return Ok(Some(Breach::Require(clause)));
                }
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn add_part(&mut self, rules: &Rules, part: &Part, env: &mut Env, meter: &Meter) -> Result<()> {
        let start = self.numbers.len();
        if start + rules.width > UNCOUNTED {
            meter.afford(2 * size_of::<Int>() * (start + rules.width))?;
        }
        meter.tick(1 + rules.width)?;
        self.numbers.extend_from_slice(&env.slots[..rules.width]);
        self.assigned.clear();
        self.assigned.resize(rules.width, false);
        for assignment in &part.assignments {
            let slots = rules.layout.slots(assignment.variable);
            let mut assign = |env: &mut Env| {
                let slot = match &assignment.index {
                    Some(index) => slot_at(&slots, &env.value(index, meter)?)?,
                    None => slots.start,
                };
                if std::mem::replace(&mut self.assigned[slot], true) {
                    return Err(Fault::AssignedTwice(rules.slot_name(slot)).into());
                }
                self.numbers[start + slot] = env.value(&assignment.value, meter)?;
                Ok(true)
            };
            if assignment.loops.is_empty() {
                assign(env)?;
            } else {
                env.each(&assignment.loops, meter, &mut assign)?;
            }
        }
        let copies = match &part.copies {
            Some(copies) => env.value(copies, meter)?,
            None => Int::ONE,
        };
        if copies.is_negative() {
            return Err(Fault::Negative(Quantity::Copies, copies).into());
        }
        if copies.is_zero() {
            self.numbers.truncate(start);
        } else {
            self.copies.push(copies);
        }
        Ok(())
    }
}
