//! Verifies the sparse-space method: that heaps taken to be common reach every rare value below their own.
//!
//! A split with a small part of value `a` reaches `v` when the other part has the value `a ^ v`.
//! So for each `v` the small parts are picked whose `a ^ v` is among the most frequent values. A few
//! dozen of them, each tried on many heaps in one instruction, nearly always cover them all.

use super::classes::{Classes, counts};
use super::sparse::Rare;
use super::{HeapGame, Value};
use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use std::cmp::Reverse;
use std::ops::Range;

/// Heaps verified side by side.
pub(super) const LANES: usize = 64;
/// Witnesses tried between looks at what is left.
const ROUND: usize = 12;
/// For one value. Half are picked at first, and the rest are learnt.
const MOST_WITNESSES: usize = 1024;
/// The most witnesses of one value that look for the same partner at the same parity.
const MOST_PER_PARTNER: usize = 96;
/// How many of the latest heaps show which values are frequent.
const SAMPLE: usize = 1 << 15;
/// Witnesses are among the heaps below this, and so look back no further.
pub(super) const REACH: usize = 1 << 14;

pub(super) struct Witnesses {
    classes: Classes,
    /// By value.
    lists: Vec<Vec<Witness>>,
}

/// A split that works when the heap `distance` back has the value `partner`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Witness {
    distance: u32,
    partner: u32,
}

impl Witnesses {
    pub(super) fn new<T: Value>(
        game: &HeapGame,
        classes: Classes,
        values: &[T],
        ceiling: usize,
    ) -> Self {
        let recent = values.len().saturating_sub(SAMPLE).max(values.len() / 2);
        let frequency = counts(&values[recent..], recent, ceiling);
        let take = game.splitting.first().copied().unwrap_or(0);
        // The distances of small parts, by the part's value and the distance's parity.
        // Each part is less than half of any later heap, so never one of two equal parts.
        let mut distances = vec![[Vec::new(), Vec::new()]; ceiling];
        for part in 1..(values.len().min(2 * REACH) / 2).saturating_sub(take) {
            distances[values[part].index()][(part + take) % 2].push((part + take) as u32);
        }
        let list = |target| likeliest_witnesses(target, classes, &frequency, &distances);
        Self { classes, lists: (0..ceiling).map(list).collect() }
    }

    /// Remembers a split that reached a value when no witness did.
    pub(super) fn learn(&mut self, target: usize, distance: usize, partner: usize) {
        if distance <= REACH && self.lists[target].len() < MOST_WITNESSES {
            self.lists[target].push(Witness { distance: distance as u32, partner: partner as u32 });
        }
    }

    /// Each heap with a rare value below its own that no witness shows it to reach, in order.
    /// `values` begins at the heap `first`, which is 0 or at least [`REACH`] before `heaps`.
    pub(super) fn unverified<T: Value>(
        &self,
        level: Level,
        values: &[T],
        first: usize,
        heaps: Range<usize>,
    ) -> Vec<Rare> {
        let mut unverified = Vec::new();
        for start in heaps.clone().step_by(LANES) {
            // The last group overlaps the one before it.
            let group = start.min(heaps.end - LANES);
            let values = &values[..group + LANES - first];
            dispatch!(level, simd => self.verify_group(simd, values, group, start, &mut unverified));
        }
        unverified.sort_unstable();
        unverified
    }

    /// The group is the end of `values`, and begins at the heap `group`. Heaps before `start` are passed over.
    #[inline(always)]
    fn verify_group<T: Value>(
        &self,
        simd: impl Simd,
        values: &[T],
        group: usize,
        start: usize,
        unverified: &mut Vec<Rare>,
    ) {
        let at = values.len() - LANES;
        let zero = T::default();
        let partners = &values[at..];
        let partners: [T; LANES] =
            std::array::from_fn(|lane| if group + lane >= start { partners[lane] } else { zero });
        let of_parity = [0, 1].map(|parity| {
            std::array::from_fn(
                |lane| if (group + lane) % 2 == parity { partners[lane] } else { zero },
            )
        });
        let highest = partners.iter().fold(zero, |highest, &value| highest.max(value));
        for (target, list) in self.lists[..highest.index()].iter().enumerate() {
            let partners: &[T; LANES] =
                match [0, 1].map(|parity| self.classes.is_common(parity, target)) {
                    [true, true] => continue,
                    [false, false] => &partners,
                    [even, _] => &of_parity[usize::from(even)],
                };
            // A lane stays above 0 until some witness matches it.
            // These are plain loops, since `array::from_fn` is not inlined in every build.
            let mut open = [zero; LANES];
            for lane in 0..LANES {
                open[lane] = partners[lane].max(T::of(target)) ^ T::of(target);
            }
            for round in list.chunks(ROUND) {
                for &Witness { distance, partner } in round {
                    let partners = &values[at - distance as usize..][..LANES];
                    for lane in 0..LANES {
                        open[lane] = open[lane].min(partners[lane] ^ T::of(partner as usize));
                    }
                }
                if !is_open(simd, &open) {
                    break;
                }
            }
            if is_open(simd, &open) {
                // Reading single lanes would otherwise keep the loop above from being vectorised.
                let open = std::hint::black_box(open);
                for lane in (0..LANES).filter(|&lane| open[lane] != zero) {
                    unverified.push(Rare { heap: group + lane, value: target });
                }
            }
        }
    }
}

/// The witnesses of `target` whose partners are most frequent, the best first.
fn likeliest_witnesses(
    target: usize,
    classes: Classes,
    frequency: &[[i64; 2]],
    distances: &[[Vec<u32>; 2]],
) -> Vec<Witness> {
    let rare_parity = usize::from(classes.is_common(0, target));
    if classes.is_common(rare_parity, target) {
        return Vec::new();
    }
    let mut ranked = Vec::new();
    for (partner, seen) in frequency.iter().enumerate() {
        for parity in [0, 1] {
            let seen =
                if classes.uses_parity() { seen[rare_parity ^ parity] } else { seen[0] + seen[1] };
            if seen == 0 {
                continue;
            }
            let distances = distances[partner ^ target][parity].iter().take(MOST_PER_PARTNER);
            for (used, &distance) in (0..).zip(distances) {
                // A partner's worth fades with use, since values keep to patterns and it may always
                // miss the same heaps.
                let worth = 1024 * seen / (32 + used);
                ranked.push((Reverse(worth), Witness { distance, partner: partner as u32 }));
            }
        }
    }
    if ranked.len() > MOST_WITNESSES / 2 {
        ranked.select_nth_unstable(MOST_WITNESSES / 2);
        ranked.truncate(MOST_WITNESSES / 2);
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, witness)| witness).collect()
}

#[inline(always)]
fn is_open<T: Value>(simd: impl Simd, lanes: &[T; LANES]) -> bool {
    let mut any = u8x64::splat(simd, 0);
    for bytes in bytemuck::cast_slice(lanes).as_chunks::<64>().0 {
        any |= u8x64::from_slice(simd, bytes);
    }
    !any.simd_eq(0).all_true()
}
