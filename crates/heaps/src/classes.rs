//! The sparse space of rare values and its common coset, chosen by a Walsh-Hadamard transform.
//!
//! A heap is common when its value has an odd number of the bits of a mask, perhaps flipped by the
//! heap's parity. A split into two common heaps then has a value that would be rare for the whole.

use super::{HeapGame, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Classes {
    mask: usize,
    /// Whether even heaps, and whether odd ones, are flipped.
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
        if let Some(take) = game.splitting.first()
            && game.splitting.iter().all(|other| other % 2 == take % 2)
        {
            options.push([take % 2 == 1, take % 2 == 0]);
        }
        let mut best = Self { mask: 0, flipped: [false; 2] };
        let mut least_surplus = i64::MAX;
        for flipped in options {
            let [even_sign, odd_sign] = flipped.map(|flipped| if flipped { -1 } else { 1 });
            let weights = counts.iter().map(|[even, odd]| even_sign * even + odd_sign * odd);
            // A mask's surplus is the heaps that it makes rare, less those that it makes common.
            for (mask, surplus) in walsh_hadamard(weights.collect()).into_iter().enumerate() {
                if surplus < least_surplus {
                    best = Self { mask, flipped };
                    least_surplus = surplus;
                }
            }
        }
        best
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
            let without = weights[low];
            let with = weights[low | bit];
            weights[low] = without + with;
            weights[low | bit] = without - with;
        }
    }
    weights
}
