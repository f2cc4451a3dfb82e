//! The value of a heap from all its splits.
//!
//! The first splits are marked one by one, which finds nearly every value. Only the few still
//! missing are looked for in the rest, many splits to an instruction.

use super::{HeapGame, Value, both};
use fearless_simd::{Level, dispatch};
use std::ops::RangeInclusive;

/// Splits compared between looks at the result.
const STRIDE: usize = 256;
/// Missing values looked for at once.
const TARGETS: usize = 4;
/// Marking stops when a stride of it finds fewer new values than this.
const WORTH_MARKING: usize = 2;

/// The values after each split of `total` whose smaller part is in `parts`.
#[inline(always)]
fn splits<T: Value>(
    values: &[T],
    total: usize,
    parts: RangeInclusive<usize>,
) -> impl Iterator<Item = T> {
    let (first, end) = (*parts.start(), (*parts.end() + 1).max(*parts.start()));
    let (small, large) = if first < end {
        (&values[first..end], &values[total + 1 - end..=total - first])
    } else {
        Default::default()
    };
    small.iter().zip(large.iter().rev()).map(|(&small, &large)| small ^ large)
}

#[inline(always)]
fn has_any<T: Value, const N: usize>(splits: impl Iterator<Item = T>, targets: [T; N]) -> bool {
    // Sums of the values' own width keep the vectors full.
    let one =
        |value: T| targets.iter().fold(T::of(T::MAX), |least, &target| least.min(value ^ target));
    splits.fold(T::of(T::MAX), |least, value| least.min(one(value))) == T::default()
}

/// The smaller part and the take of some split of `heap` to `target`.
#[inline(always)]
pub(super) fn split_to<T: Value>(
    game: &HeapGame,
    values: &[T],
    heap: usize,
    target: T,
) -> Option<(usize, usize)> {
    for first in (1..=heap / 2).step_by(STRIDE) {
        for &take in game.splitting.iter().take_while(|&&take| take < heap) {
            let parts = first..=game.largest_small_part(heap - take).min(first + STRIDE - 1);
            if has_any(splits(values, heap - take, parts.clone()), [target]) {
                return splits(values, heap - take, parts)
                    .position(|value| value == target)
                    .map(|at| (first + at, take));
            }
        }
    }
    None
}

/// The values that a heap is known to reach.
struct Reached {
    /// A power of two, above every value so far.
    ceiling: usize,
    marks: Vec<u8>,
}

impl Reached {
    fn new(ceiling: usize) -> Self {
        Self { ceiling, marks: vec![0; ceiling + 1] }
    }

    #[inline(always)]
    fn mark<T: Value>(&mut self, splits: impl Iterator<Item = T>) {
        let marks = &mut self.marks[..self.ceiling];
        let mask = marks.len() - 1;
        splits.for_each(|value| marks[value.index() & mask] = 1);
    }

    #[inline(always)]
    fn missing_from(&self, least: usize) -> usize {
        least + memchr::memchr(0, &self.marks[least..]).unwrap_or(0)
    }

    /// Goes through the splits of `heap` whose smaller part is at least `first`, until the least
    /// value that is not marked is known to be missing from them. Returns that value.
    #[inline(always)]
    fn settle<T: Value>(
        &mut self,
        game: &HeapGame,
        values: &[T],
        heap: usize,
        first: usize,
    ) -> usize {
        let takes = &game.splitting[..game.splitting.partition_point(|&take| take < heap)];
        let strides = (heap / 2 + 1).saturating_sub(first).div_ceil(STRIDE);
        let stride = |at: usize, take: usize| {
            let from = first + at * STRIDE;
            splits(
                values,
                heap - take,
                from..=game.largest_small_part(heap - take).min(from + STRIDE - 1),
            )
        };
        let (mut marked, mut known) = (0, 0);
        while marked < strides {
            takes.iter().for_each(|&take| self.mark(stride(marked, take)));
            marked += 1;
            if marked % 4 == 0 {
                let now = self.marks.iter().map(|&mark| u32::from(mark)).sum::<u32>() as usize;
                if now - std::mem::replace(&mut known, now) < 4 * WORTH_MARKING {
                    break;
                }
            }
        }
        // The scan goes round and round, and a target is missing once it has been all the way.
        let (mut targets, mut since) = ([usize::MAX; TARGETS], [0; TARGETS]);
        let (mut next, mut at, round) = (0, marked, strides - marked);
        for step in 0.. {
            for slot in 0..TARGETS {
                if targets[slot] == usize::MAX || self.marks[targets[slot]] == 1 {
                    (targets[slot], since[slot]) = (self.missing_from(next), step);
                    next = (targets[slot] + 1).min(self.ceiling);
                }
            }
            let least = (0..TARGETS).min_by_key(|&slot| targets[slot]).unwrap_or(0);
            if targets[least] == self.ceiling || step - since[least] >= round {
                return targets[least];
            }
            let sought = targets
                .map(|target| T::of(if target == self.ceiling { targets[least] } else { target }));
            for &take in takes {
                if has_any(stride(at, take), sought) {
                    self.mark(stride(at, take));
                }
            }
            at = if at + 1 == strides { marked } else { at + 1 };
        }
        self.ceiling
    }
}

/// Works out heaps, a block at a time once they are large.
pub(super) struct Dense {
    level: Level,
    reached: Reached,
}

impl Dense {
    /// Heaps in a block, which two cores share. Splits with a part as small as this wait for the
    /// heaps before them.
    const BLOCK: usize = 256;
    const WORTH_SHARING: usize = 8000;

    pub(super) fn new(level: Level) -> Self {
        Self { level, reached: Reached::new(1) }
    }

    /// The value of the heap after `values`, which are all below `ceiling`.
    pub(super) fn next<T: Value>(
        &mut self,
        game: &HeapGame,
        values: &[T],
        ceiling: usize,
    ) -> usize {
        if self.reached.ceiling != ceiling {
            self.reached = Reached::new(ceiling);
        }
        let reached = &mut self.reached;
        reached.marks.fill(0);
        game.each_unsplit(values, |value| reached.marks[value] = 1);
        if game.splitting.is_empty() {
            return reached.missing_from(0);
        }
        dispatch!(self.level, _ => reached.settle(game, values, values.len(), 1))
    }

    /// Adds some values below `ceiling`, at most `most`. It stops early at a value that is not
    /// below, and returns it.
    pub(super) fn extend<T: Value>(
        &mut self,
        game: &HeapGame,
        values: &mut Vec<T>,
        ceiling: usize,
        most: usize,
    ) -> Option<usize> {
        let (start, count, level) = (values.len(), most.min(Self::BLOCK), self.level);
        let shared = !game.splitting.is_empty() && start >= Self::WORTH_SHARING && count > 8;
        let far = |heaps: std::ops::Range<usize>| {
            let each = heaps.map(|heap| {
                let mut reached = Reached::new(ceiling);
                let missing =
                    dispatch!(level, _ => reached.settle(game, values, heap, Self::BLOCK));
                (reached, missing)
            });
            each.collect::<Vec<_>>()
        };
        let middle = start + count / 2;
        let (first, second) = if shared {
            both(true, || far(start..middle), || far(middle..start + count))
        } else {
            Default::default()
        };
        let mut ahead = first.into_iter().chain(second);
        for heap in start..start + count {
            let value = match ahead.next() {
                None => self.next(game, values, ceiling),
                Some((mut reached, missing)) => {
                    game.each_unsplit(values, |value| reached.marks[value] = 1);
                    for &take in game.splitting.iter().take_while(|&&take| take < heap) {
                        reached.mark(splits(
                            values,
                            heap - take,
                            1..=game.largest_small_part(heap - take).min(Self::BLOCK),
                        ));
                    }
                    if reached.marks[missing] == 0 {
                        missing
                    } else {
                        dispatch!(level, _ => reached.settle(game, values, heap, Self::BLOCK))
                    }
                }
            };
            if value >= ceiling {
                return Some(value);
            }
            values.push(T::of(value));
        }
        None
    }
}
