//! Exact values by enumeration.
//!
//! The *value* of a state is 0 when it is lost. Where the Grundy value is asked for, it is that;
//! otherwise it is any positive number for a won state.

mod cells;
mod dense;
mod filling;
mod grid;
mod lines;
mod mex;
mod sparse;
mod store;
mod table;
#[cfg(test)]
mod tests;
mod unroll;

use crate::budget::Meter;
use crate::heaps::Sequence;
use crate::language::model::Rules;
use crate::{Int, Result};
use dense::Dense;
pub(crate) use lines::{Line, Sloped};
use sparse::Sparse;
use std::sync::Arc;
use std::time::Duration;
pub(crate) use table::Table;
pub(crate) use unroll::lines_of;

const FIRST_TURN: Duration = Duration::from_millis(4);

/// Picks among the kernels for heap games, a dense table and the reference search, and keeps what they find.
pub(crate) struct Search {
    rules: Arc<Rules>,
    pub(crate) heaps: Option<Sequence>,
    /// For outcomes, and for Grundy values.
    dense: [Dense; 2],
    sparse: Sparse,
}

impl Search {
    pub(crate) fn new(rules: Arc<Rules>) -> Self {
        let dense = [false, true].map(|grundy| Dense::new(rules.clone(), grundy));
        Self { sparse: Sparse::new(rules.clone()), rules, heaps: None, dense }
    }

    pub(crate) fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    fn dense(&mut self, grundy: bool) -> &mut Dense {
        &mut self.dense[usize::from(grundy || self.rules.splits())]
    }

    /// Frees what has been found by search. False if there was nothing.
    pub(crate) fn forget(&mut self) -> bool {
        let held = !self.sparse.is_empty();
        *self = Self { heaps: self.heaps.take(), ..Self::new(self.rules.clone()) };
        held
    }

    /// Says that all states whose numbers are at most `most` will be asked for.
    pub(crate) fn expect(&mut self, most: &Int, grundy: bool, meter: &Meter) -> Result<()> {
        if self.heaps.is_none() {
            let width = self.rules.width;
            self.dense(grundy).cover(&vec![Int::ZERO; width], &vec![most.clone(); width], meter)?;
        }
        Ok(())
    }

    /// Visits every lost state whose numbers are at most `most`, if a dense table can hold them all.
    pub(crate) fn each_lost(
        &mut self,
        most: &Int,
        visit: &mut dyn FnMut(&[Int]) -> Result<()>,
        meter: &Meter,
    ) -> Result<bool> {
        self.expect(most, false, meter)?;
        self.dense(false).each_lost(most, visit, meter)
    }

    #[inline]
    pub(crate) fn known(&mut self, state: &[Int], grundy: bool) -> Option<u32> {
        if let Some(heaps) = &self.heaps {
            return state[0]
                .index()
                .filter(|&heap| heap < heaps.values().len())
                .map(|heap| heaps.values().get(heap));
        }
        self.dense(grundy).known(state).or_else(|| self.sparse.known(state))
    }

    /// What is found is kept, even when the budget ends.
    pub(crate) fn value(&mut self, state: &[Int], grundy: bool, meter: &Meter) -> Result<u32> {
        if let Some(value) = self.known(state, grundy) {
            return Ok(value);
        }
        if let Some(heaps) = &mut self.heaps {
            let heap = state[0].index().unwrap_or(usize::MAX - 1);
            heaps.extend(heap + 1, meter)?;
            return Ok(heaps.values().get(heap));
        }
        // Few states may lie below this one, or a whole box, so the two methods take turns.
        let mut turn = FIRST_TURN;
        loop {
            if (turn > FIRST_TURN || !self.dense(grundy).is_near(state))
                && let Some(value) = meter.attempt(turn, |meter| self.sparse.value(state, meter))?
            {
                return Ok(value);
            }
            let dense = self.dense(grundy);
            match meter.attempt(16 * turn, |meter| dense.value(state, meter))? {
                Some(Some(value)) => return Ok(value),
                Some(None) => return self.sparse.value(state, meter),
                None => meter.check()?,
            }
            turn = meter.whole_time().clamp(2 * FIRST_TURN, 2 * turn);
        }
    }
}
