//! That the values of a take-and-break game repeat for ever.
//!
//! With `t` the largest take, let `G(n + p) = G(n)` from `n0 >= 1` on. Without splits, `t` such
//! values carry the repetition on, since nothing earlier is looked at. With splits it must hold for
//! `n0 <= n < 2 n0 + p + t` (Guy and Smith): then the larger part of every later split repeats.

use crate::heaps::{HeapGame, Values};

/// A proved period of a game's Grundy values, with the least period and preperiod.
#[derive(Clone)]
pub(crate) struct Period {
    values: Values,
    preperiod: usize,
    period: usize,
}

/// The least period that divides `period`, and the least preperiod, of a sequence that repeats its last `period` items.
pub(crate) fn least<T: PartialEq>(
    length: usize,
    period: usize,
    at: impl Fn(usize) -> T,
) -> (usize, usize) {
    let start = length - period;
    let repeats = |shorter: &usize| {
        period.is_multiple_of(*shorter)
            && (start..length - shorter).all(|index| at(index) == at(index + shorter))
    };
    let period = (1..period).find(repeats).unwrap_or(period);
    ((0..start).rfind(|&index| at(index) != at(index + period)).map_or(0, |last| last + 1), period)
}

impl Period {
    /// How many heaps, from 0, a proof needs. `None` where no theorem applies.
    pub(crate) fn heaps_needed(game: &HeapGame, preperiod: usize, period: usize) -> Option<usize> {
        // Grundy's game forbids some splits, and the theorem would "prove" a period of 3 for it.
        let once = preperiod.max(1).checked_add(period).filter(|_| period > 0 && !game.unequal)?;
        once.checked_mul(if game.splitting.is_empty() { 1 } else { 2 })?
            .checked_add(game.largest_take())
    }

    /// `values` must be the game's own.
    pub(crate) fn prove(
        game: &HeapGame,
        values: &Values,
        preperiod: usize,
        period: usize,
    ) -> Option<Self> {
        let needed =
            Self::heaps_needed(game, preperiod, period).filter(|&needed| needed <= values.len())?;
        (preperiod..needed - period)
            .all(|heap| values.get(heap) == values.get(heap + period))
            .then_some(())?;
        let (preperiod, period) = least(preperiod + period, period, |heap| values.get(heap));
        Some(Self { values: values.clone(), preperiod, period })
    }

    pub(crate) fn preperiod(&self) -> usize {
        self.preperiod
    }

    pub(crate) fn period(&self) -> usize {
        self.period
    }

    /// The values of at least one round of the period and all before it.
    pub(crate) fn values(&self) -> &Values {
        &self.values
    }
}
