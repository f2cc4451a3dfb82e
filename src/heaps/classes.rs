//! Dividing values into a common class and a rare one.
//!
//! A heap is common when its value has an odd number of the bits of a mask, perhaps flipped by the
//! heap's parity. A split into two common heaps then has a value that would be rare for the whole.

use super::{HeapGame, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Classes {
    mask: usize,
    /// Whether odd heaps, and whether even ones, are flipped.
    flipped: [bool; 2],
}

impl Classes {
    #[inline(always)]
    pub(super) fn is_common(self, heap: usize, value: usize) -> bool {
        ((value & self.mask).count_ones() % 2 == 1) != self.flipped[heap % 2]
    }

    pub(super) fn uses_parity(self) -> bool {
        self.flipped != [false; 2]
    }

    /// The classes that leave the fewest heaps rare. `counts[value]` has the even heaps and the odd ones.
    pub(super) fn best(game: &HeapGame, counts: &[[i64; 2]]) -> Self {
        let mut options = vec![[false; 2]];
        // Parity passes through a split only if all takes that split have the same.
        if let Some(take) = game
            .splitting
            .first()
            .filter(|take| game.splitting.iter().all(|other| other % 2 == *take % 2))
        {
            options.push([take % 2 == 1, take % 2 == 0]);
        }
        let scored = options.into_iter().flat_map(|flipped| {
            let signed = |count: &[i64; 2]| {
                (0..2)
                    .map(|parity| if flipped[parity] { -count[parity] } else { count[parity] })
                    .sum()
            };
            let surplus = walsh_hadamard(counts.iter().map(signed).collect());
            surplus
                .into_iter()
                .enumerate()
                .map(move |(mask, rare_surplus)| (rare_surplus, Self { mask, flipped }))
        });
        scored
            .min_by_key(|scored| scored.0)
            .map_or(Self { mask: 0, flipped: [false; 2] }, |scored| scored.1)
    }
}

/// How many even heaps, and how many odd ones, have each value. `values` starts at the heap `first`.
pub(super) fn counts<T: Value>(values: &[T], first: usize, ceiling: usize) -> Vec<[i64; 2]> {
    let mut counts = vec![[0; 2]; ceiling];
    for (heap, value) in (first..).zip(values) {
        counts[value.index()][heap % 2] += 1;
    }
    counts
}

/// For each mask, the sum of the weights with an even number of its bits, less the others.
fn walsh_hadamard(mut weights: Vec<i64>) -> Vec<i64> {
    for bit in (0..weights.len().ilog2()).map(|bit| 1 << bit) {
        for low in (0..weights.len()).filter(|low| low & bit == 0) {
            (weights[low], weights[low | bit]) =
                (weights[low] + weights[low | bit], weights[low] - weights[low | bit]);
        }
    }
    weights
}
