//! The values of every state in a box.

use super::{ABSENT, Search};
use crate::budget::{Lease, Meter};
use crate::outcome::Value;
use crate::{Int, Question, Result};

/// Every state whose numbers are below `side`, in dictionary order.
pub(crate) struct Table {
    pub(crate) width: usize,
    pub(crate) side: usize,
    pub(crate) question: Question,
    /// As [`Value::number`] gives them, or [`ABSENT`].
    pub(crate) values: Vec<u32>,
    _lease: Lease,
}

impl Table {
    /// A table that is still to be filled.
    pub(crate) fn new(
        width: usize,
        side: usize,
        question: Question,
        meter: &Meter,
    ) -> Result<Self> {
        let cells = side.saturating_pow(width as u32);
        let _lease = Lease::of(cells.saturating_mul(size_of::<u32>()), meter)?;
        Ok(Self { width, side, question, values: Vec::with_capacity(cells), _lease })
    }

    /// When the budget ends, the next call goes on from there.
    pub(crate) fn fill(&mut self, search: &mut Search, meter: &Meter) -> Result<()> {
        let rules = search.rules().clone();
        let mut state = vec![Int::ZERO; self.width];
        search.expect(&(self.side - 1).into(), self.question, meter)?;
        for cell in self.values.len()..self.side.pow(self.width as u32) {
            meter.tick(2 * self.width)?;
            self.write_state(cell, &mut state);
            let exists = rules.exists(&state, meter)?;
            self.values.push(if exists {
                search.number(&state, self.question, meter)?
            } else {
                ABSENT
            });
        }
        Ok(())
    }

    fn write_state(&self, mut cell: usize, state: &mut [Int]) {
        for number in state.iter_mut().rev() {
            *number = (cell % self.side).into();
            cell /= self.side;
        }
    }

    /// A state and its value, which `fits` does not accept.
    pub(crate) fn disagreement(
        &self,
        mut fits: impl FnMut(&[Int], &Value) -> Result<bool>,
        meter: &Meter,
    ) -> Result<Option<(Vec<Int>, Value)>> {
        let mut state = vec![Int::ZERO; self.width];
        // A guess from a smaller table is likeliest to fail at the end of this one.
        for (cell, &number) in self.values.iter().enumerate().rev() {
            if number == ABSENT {
                continue;
            }
            meter.tick(2 * self.width)?;
            self.write_state(cell, &mut state);
            let real = Value::of(number, self.question);
            if !fits(&state, &real)? {
                return Ok(Some((state, real)));
            }
        }
        Ok(None)
    }
}
