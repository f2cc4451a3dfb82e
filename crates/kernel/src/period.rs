//! That the values of a take-and-break game repeat for ever.
//!
//! With `t` the largest take, let `G(n + p) = G(n)` from `n0 >= 1` on. Without splits, `t` such
//! values carry the repetition on, since nothing earlier is looked at. With splits it must hold for
//! `n0 <= n < 2 n0 + p + t` (Guy and Smith): then the larger part of every later split repeats.

use super::{Evidence, Rule, TakeAndBreak, Theorem};
use base::budget::Meter;
use base::error::Limit;
use base::{Int, Question, Result};
use heaps::{Sequence, Values};

/// A sequence repeats with `period` from the index `preperiod` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repetition {
    pub preperiod: usize,
    pub period: usize,
}

impl Repetition {
    /// With the least preperiod that the first `length` items allow for this period.
    pub fn within<T: PartialEq>(length: usize, period: usize, item: impl Fn(usize) -> T) -> Self {
        let last_break = (0..length - period).rfind(|&index| item(index) != item(index + period));
        Self { preperiod: last_break.map_or(0, |last| last + 1), period }
    }

    /// The least period and preperiod of a sequence that has this one.
    fn least<T: PartialEq>(self, item: impl Fn(usize) -> T) -> Self {
        let length = self.preperiod + self.period;
        let repeats = |shorter: &usize| {
            self.period.is_multiple_of(*shorter)
                && (self.preperiod..length - shorter)
                    .all(|index| item(index) == item(index + shorter))
        };
        Self::within(length, (1..self.period).find(repeats).unwrap_or(self.period), &item)
    }
}

/// A table of Grundy values by heap, which a period may carry on for ever.
#[derive(Clone)]
pub struct HeapValues {
    values: Values,
    repetition: Option<Repetition>,
}

impl HeapValues {
    /// `values` must hold the whole of the first round of the period, if there is one.
    pub fn new(values: Values, repetition: Option<Repetition>) -> Self {
        Self { values, repetition }
    }

    pub fn values(&self) -> &Values {
        &self.values
    }

    pub fn repetition(&self) -> Option<Repetition> {
        self.repetition
    }

    /// The least repetition of the values, or of the outcomes.
    pub fn least_repetition(&self, question: Question) -> Option<Repetition> {
        let cap = if question == Question::Grundy { u32::MAX } else { 1 };
        Some(self.repetition?.least(|heap| self.values.get(heap).min(cap)))
    }

    /// The values up to the end of the first round of the period.
    pub fn first_round(&self) -> Vec<u32> {
        let end = self.repetition.map_or(self.values.len(), |cycle| cycle.preperiod + cycle.period);
        (0..end).map(|heap| self.values.get(heap)).collect()
    }

    /// A heap in the table that has the same value.
    pub fn stored(&self, heap: &Int) -> Result<usize> {
        if let Some(heap) = heap.index().filter(|&heap| heap < self.values.len()) {
            return Ok(heap);
        }
        let Repetition { preperiod, period } = self.repetition.ok_or(Limit::OutOfScope)?;
        let phase =
            (heap - &preperiod.into()).div_mod(&period.into()).and_then(|(_, rest)| rest.index());
        Ok(preperiod + phase.ok_or(Limit::OutOfScope)?)
    }

    pub fn value(&self, heap: &Int) -> Result<u32> {
        Ok(self.values.get(self.stored(heap)?))
    }
}

impl TakeAndBreak {
    /// How many heaps, from 0, a proof needs. `None` where no theorem applies.
    pub fn heaps_needed(&self, repetition: Repetition) -> Option<usize> {
        let game = self.game();
        // Grundy's game forbids some splits, and the theorem would "prove" a period of 3 for it.
        if game.unequal || repetition.period == 0 {
            return None;
        }
        let once = repetition.preperiod.max(1).checked_add(repetition.period)?;
        let rounds = if game.splitting.is_empty() { 1 } else { 2 };
        once.checked_mul(rounds)?.checked_add(game.largest_take())
    }

    /// The theorem, with the least period, if the heaps so far show it. Values that were only read show nothing.
    pub fn prove_period(
        &self,
        heaps: &Sequence,
        repetition: Repetition,
        meter: &Meter,
    ) -> Result<Option<Theorem>> {
        let (Some(values), Some(needed)) = (heaps.computed(), self.heaps_needed(repetition)) else {
            return Ok(None);
        };
        if heaps.game() != self.game() || values.len() < needed {
            return Ok(None);
        }
        meter.tick(needed / 4)?;
        if Repetition::within(needed, repetition.period, |heap| values.get(heap)).preperiod
            > repetition.preperiod
        {
            return Ok(None);
        }
        let least = repetition.least(|heap| values.get(heap));
        let rule = Rule::period(self.rules().clone(), HeapValues::new(values.clone(), Some(least)));
        Ok(Some(Theorem::new(rule.into(), Evidence::Period)))
    }
}
