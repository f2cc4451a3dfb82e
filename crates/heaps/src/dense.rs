//! The mex of a heap over all its splits, in quadratic time for the sequence.
//!
//! The first splits are marked one by one, which finds nearly every value. Only the few still
//! missing are looked for in the rest, many splits to an instruction.

use super::{HeapGame, Value, both, push_below};
use fearless_simd::{Level, dispatch};
use std::ops::{Range, RangeInclusive};

/// Splits compared between looks at the result.
const STRIDE: usize = 256;
/// Missing values looked for at once.
const TARGETS: usize = 4;
/// Marking stops when a stride of it finds fewer new values than this.
const WORTH_MARKING: usize = 2;
/// Strides marked between counts of the marks.
const STRIDES_PER_COUNT: usize = 4;
/// A slot with no missing value to look for yet.
const NO_TARGET: usize = usize::MAX;

/// The values after each split of `total` whose smaller part is in `parts`.
#[inline(always)]
fn splits<T: Value>(
    values: &[T],
    total: usize,
    parts: RangeInclusive<usize>,
) -> impl Iterator<Item = T> {
    let first = *parts.start();
    let end = (*parts.end() + 1).max(first);
    let (small, large) = if first < end {
        (&values[first..end], &values[total + 1 - end..=total - first])
    } else {
        Default::default()
    };
    small.iter().zip(large.iter().rev()).map(|(&small, &large)| small ^ large)
}

/// Marks the value after each of those splits. The length of `marks` is a power of two above every value.
#[inline(always)]
pub(super) fn mark_splits<T: Value>(
    marks: &mut [u8],
    values: &[T],
    total: usize,
    parts: RangeInclusive<usize>,
) {
    // Apart, the exclusive ors vectorise and the stores follow each other with nothing between.
    let mut buffer = [T::default(); STRIDE];
    for first in parts.clone().step_by(STRIDE) {
        let count = STRIDE.min(parts.end() + 1 - first);
        for (slot, value) in buffer.iter_mut().zip(splits(values, total, first..=first + count - 1))
        {
            *slot = value;
        }
        let (groups, rest) = buffer[..count].as_chunks::<16>();
        groups.iter().for_each(|group| mark(marks, group.iter().copied()));
        mark(marks, rest.iter().copied());
    }
}

#[inline(always)]
fn mark<T: Value>(marks: &mut [u8], splits: impl Iterator<Item = T>) {
    // The mask changes no value, and spares a check of the bounds.
    let Some(mask) = marks.len().checked_sub(1) else { return };
    splits.for_each(|value| marks[value.index() & mask] = 1);
}

#[inline(always)]
fn has_any<T: Value, const N: usize>(splits: impl Iterator<Item = T>, targets: [T; N]) -> bool {
    // An exclusive or is 0 at a match. Minima in the values' own width keep the vectors full.
    let nearest =
        |value: T| targets.iter().fold(T::of(T::MAX), |least, &target| least.min(value ^ target));
    splits.fold(T::of(T::MAX), |least, value| least.min(nearest(value))) == T::default()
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
        mark(&mut self.marks[..self.ceiling], splits);
    }

    #[inline(always)]
    fn missing_from(&self, least: usize) -> usize {
        least + memchr::memchr(0, &self.marks[least..]).unwrap_or(0)
    }

    /// Goes through the splits of `heap` whose smaller part is at least `first`, until the least
    /// value that is not marked is known to be missing from them. Returns that value.
    #[inline(always)]
    fn mex<T: Value>(&mut self, game: &HeapGame, values: &[T], heap: usize, first: usize) -> usize {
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
        let mut marked = 0;
        let mut known = 0;
        while marked < strides {
            for &take in takes {
                self.mark(stride(marked, take));
            }
            marked += 1;
            if marked % STRIDES_PER_COUNT == 0 {
                let now = self.marks.iter().map(|&mark| u32::from(mark)).sum::<u32>() as usize;
                if now - known < STRIDES_PER_COUNT * WORTH_MARKING {
                    break;
                }
                known = now;
            }
        }
        // The other strides are scanned in a cycle. A target is missing once a whole round has
        // gone by `since` it was taken up.
        let round = strides - marked;
        let mut targets = [NO_TARGET; TARGETS];
        let mut since = [0; TARGETS];
        let mut next = 0;
        let mut at = marked;
        for step in 0.. {
            for slot in 0..TARGETS {
                if targets[slot] == NO_TARGET || self.marks[targets[slot]] == 1 {
                    targets[slot] = self.missing_from(next);
                    since[slot] = step;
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
    /// The least heap, and the fewest heaps in a block, for which a second core pays.
    const WORTH_SHARING: usize = 8000;
    const FEWEST_SHARED: usize = 9;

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
        dispatch!(self.level, _ => reached.mex(game, values, values.len(), 1))
    }

    /// Adds at most `most` values, by [`push_below`].
    pub(super) fn extend<T: Value>(
        &mut self,
        game: &HeapGame,
        values: &mut Vec<T>,
        ceiling: usize,
        most: usize,
    ) -> Result<(), usize> {
        let start = values.len();
        let count = most.min(Self::BLOCK);
        let shared = !game.splitting.is_empty()
            && start >= Self::WORTH_SHARING
            && count >= Self::FEWEST_SHARED;
        let (first, second) = if shared {
            let middle = start + count / 2;
            let far = |heaps| self.far_splits(game, values, ceiling, heaps);
            both(true, || far(start..middle), || far(middle..start + count))
        } else {
            Default::default()
        };
        let mut ahead = first.into_iter().chain(second);
        for _ in 0..count {
            let value = match ahead.next() {
                Some(far) => self.finish(game, values, far),
                None => self.next(game, values, ceiling),
            };
            push_below(values, value, ceiling)?;
        }
        Ok(())
    }

    /// Goes through the splits of a block's heaps that need none of the block's own values.
    fn far_splits<T: Value>(
        &self,
        game: &HeapGame,
        values: &[T],
        ceiling: usize,
        heaps: Range<usize>,
    ) -> Vec<FarSplits> {
        let each = heaps.map(|heap| {
            let mut reached = Reached::new(ceiling);
            let missing = dispatch!(self.level, _ => reached.mex(game, values, heap, Self::BLOCK));
            FarSplits { reached, missing }
        });
        each.collect()
    }

    /// The value of the heap after `values`, once its other moves are added to its far splits.
    fn finish<T: Value>(&self, game: &HeapGame, values: &[T], far: FarSplits) -> usize {
        let FarSplits { mut reached, missing } = far;
        let heap = values.len();
        game.each_unsplit(values, |value| reached.marks[value] = 1);
        for &take in game.splitting.iter().take_while(|&&take| take < heap) {
            let parts = 1..=game.largest_small_part(heap - take).min(Self::BLOCK);
            reached.mark(splits(values, heap - take, parts));
        }
        if reached.marks[missing] == 0 {
            return missing;
        }
        dispatch!(self.level, _ => reached.mex(game, values, heap, Self::BLOCK))
    }
}

/// What a heap reaches by splits whose smaller part is at least [`Dense::BLOCK`].
struct FarSplits {
    reached: Reached,
    /// The least value that none of them reaches.
    missing: usize,
}
