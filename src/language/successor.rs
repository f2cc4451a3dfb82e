//! Plays one move: what it leaves, or which rule it breaks.

use super::eval::{Env, slot_at};
use super::model::{Clause, Move, Rules};
use crate::budget::Meter;
use crate::{Error, Int, Result};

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

    /// The value of the sum of the parts.
    pub(crate) fn value(&self, mut value_of: impl FnMut(&[Int]) -> Result<Int>) -> Result<Int> {
        let mut counted = self.parts().filter(|(_, copies)| copies.is_odd());
        counted.try_fold(Int::ZERO, |sum, (state, _)| Ok(&sum ^ &value_of(state)?))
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
            let start = self.numbers.len();
            if start + rules.width > 1 << 12 {
                meter.afford(32 * (start + rules.width))?;
            }
            meter.tick(1 + rules.width)?;
            self.numbers.extend_from_slice(&env.slots[..rules.width]);
            self.assigned.clear();
            self.assigned.resize(rules.width, false);
            for assignment in &part.assignments {
                let mut assign = |env: &mut Env| {
                    let slot = match &assignment.index {
                        Some(index) => slot_at(&assignment.slots, &env.value(index, meter)?)?,
                        None => assignment.slots.start,
                    };
                    if std::mem::replace(&mut self.assigned[slot], true) {
                        return Err(Error::input(format!(
                            "`{}` is assigned twice",
                            rules.slot_name(slot)
                        )));
                    }
                    self.numbers[start + slot] = env.value(&assignment.value, meter)?;
                    Ok(true)
                };
                match assignment.loops.is_empty() {
                    true => assign(env)?,
                    false => env.each(&assignment.loops, meter, &mut assign)?,
                };
            }
            match part.copies.as_ref().map_or(Ok(Int::ONE), |copies| env.value(copies, meter))? {
                copies if copies.is_negative() => {
                    return Err(Error::input(format!(
                        "the number of copies is negative: {}",
                        copies.brief()
                    )));
                }
                copies if copies.is_zero() => self.numbers.truncate(start),
                copies => self.copies.push(copies),
            }
        }
        if let Some(at) = self.numbers.iter().position(Int::is_negative) {
            return Ok(Some(Breach::Negative(at % rules.width)));
        }
        for part in 0..if rules.requires.is_empty() { 0 } else { self.copies.len() } {
            self.scratch.load(&self.numbers[part * rules.width..][..rules.width]);
            if let Some(clause) = rules.broken_require(&mut self.scratch, meter)? {
                return Ok(Some(Breach::Require(clause)));
            }
        }
        Ok(None)
    }
}
