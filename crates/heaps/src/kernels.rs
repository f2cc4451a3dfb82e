//! Chooses the kernel that adds the next values, and rolls back speculation that fails.

use super::classes::{Classes, counts};
use super::dense::{Dense, split_to};
use super::sparse::{HIGHEST_CEILING, Rare, Sparse};
use super::totals::Totals;
use super::witnesses::{LANES, REACH, Witnesses};
use super::{HeapGame, Value, both, push_below};
use fearless_simd::{Level, dispatch};

/// Below this many heaps, classes do not pay.
const FIRST_CLASSES: usize = 1024;
/// Past this many heaps, classes are kept unless rare heaps have multiplied.
const SETTLED_CLASSES: usize = 1 << 16;
/// About how many splits are made between looks at the budget.
const EFFORT: usize = 1 << 23;

pub(super) struct Kernels {
    pub(super) game: HeapGame,
    level: Level,
    /// The least power of two above every value.
    pub(super) ceiling: usize,
    dense: Dense,
    totals: Option<Totals>,
    sparse: Option<(Sparse, Witnesses)>,
    review: Review,
}

/// The classes are chosen again at this many heaps, or at more than this many rare ones.
struct Review {
    heaps: usize,
    rare: usize,
}

impl Kernels {
    /// For values that are all below `ceiling`.
    pub(super) fn new(game: HeapGame, level: Level, ceiling: usize) -> Self {
        let review = Review { heaps: FIRST_CLASSES.max(8 * game.largest_take()), rare: 0 };
        let totals = Totals::for_game(&game, level);
        Self { game, level, ceiling, dense: Dense::new(level), totals, sparse: None, review }
    }

    /// Starts afresh under another ceiling.
    pub(super) fn set_ceiling(&mut self, ceiling: usize) {
        *self = Self::new(std::mem::take(&mut self.game), self.level, ceiling);
    }

    /// About how many steps of work the heap after the first `known` takes.
    pub(super) fn steps_per_heap(&self, known: usize) -> usize {
        let splits = match &self.sparse {
            Some((sparse, _)) => (sparse.rare.len() + self.ceiling) / 16,
            None => self.scans_per_heap() * known / 64,
        };
        1 + self.game.shrinking.len() / 8 + splits
    }

    /// Without classes, the work on a heap, in vector scans of all its splits.
    fn scans_per_heap(&self) -> usize {
        if self.totals.is_some() { 2 } else { self.game.splitting.len() }
    }

    /// Adds some values, up to `length` in all, by [`push_below`].
    pub(super) fn extend<T: Value>(
        &mut self,
        values: &mut Vec<T>,
        length: usize,
    ) -> Result<(), usize> {
        if values.len() >= self.review.heaps || self.rare_count() > self.review.rare {
            self.choose_classes(values);
        }
        let end = length.min(self.review.heaps).max(values.len() + 1);
        if let Some((mut sparse, mut witnesses)) = self.sparse.take() {
            let beyond = self.extend_sparsely(&mut sparse, &mut witnesses, values, end);
            self.sparse = Some((sparse, witnesses));
            return beyond;
        }
        let cost =
            1 + self.game.shrinking.len() + self.scans_per_heap().saturating_mul(values.len()) / 64;
        let most = (end - values.len()).min(1 + EFFORT / cost);
        match &mut self.totals {
            Some(totals) => totals.extend(&self.game, values, self.ceiling, most),
            None => self.dense.extend(&self.game, values, self.ceiling, most),
        }
    }

    fn rare_count(&self) -> usize {
        self.sparse.as_ref().map_or(0, |(sparse, _)| sparse.rare.len())
    }

    fn choose_classes<T: Value>(&mut self, values: &[T]) {
        let old = self.sparse.take().map(|(sparse, _)| sparse);
        if !self.game.splitting.is_empty() && self.ceiling <= HIGHEST_CEILING {
            let sparse = match old {
                Some(old)
                    if old.rare.len() <= self.review.rare && values.len() > SETTLED_CLASSES =>
                {
                    Some(old)
                }
                _ => {
                    let classes = Classes::best(&self.game, &counts(values, 0, self.ceiling));
                    Sparse::new(classes, values, values.len() / 8)
                }
            };
            if let Some(sparse) = sparse {
                let witnesses = Witnesses::new(&self.game, sparse.classes, values, self.ceiling);
                self.sparse = Some((sparse, witnesses));
            }
        }
        self.review = Review { heaps: 2 * values.len(), rare: 2 * self.rare_count() + 8 };
    }

    /// Speculates on one stretch of heaps while the stretch before it is verified, until a heap is rare.
    fn extend_sparsely<T: Value>(
        &mut self,
        sparse: &mut Sparse,
        witnesses: &mut Witnesses,
        values: &mut Vec<T>,
        end: usize,
    ) -> Result<(), usize> {
        let Self { ref game, level, ceiling, .. } = *self;
        let cost = sparse.rare.len() + ceiling;
        let end = end.min(values.len() + LANES + 48 * EFFORT / cost);
        let longest_stretch = LANES + 4 * EFFORT / cost;
        let mut verified = values.len();
        // Whether the heap after `values` has no common value below the ceiling.
        let mut stuck = false;
        while verified < end && !(stuck && verified == values.len()) {
            // Rare heaps come in clusters, and each wastes the stretches after it, so a stretch is
            // short when the last rare heap is near.
            let calm = verified - sparse.rare.last().map_or(0, |rare| rare.heap);
            let goal = end.min(values.len() + (calm / 8).clamp(LANES, longest_stretch));
            let pending = verified..values.len();
            let first = verified.saturating_sub(REACH + LANES);
            let shared = pending.len() * cost > EFFORT / 16;
            let window = values[first..].to_vec();
            let speculate = || {
                if !stuck {
                    sparse.speculate(level, game, values, ceiling, goal)
                }
            };
            let ((), unverified) = both(shared, speculate, || {
                witnesses.unverified(level, &window, first, pending.clone())
            });
            verified = pending.end;
            stuck |= values.len() < goal;
            if let Some(rare) = self.first_rare(unverified, witnesses, values) {
                values.truncate(rare.heap);
                values.push(T::of(rare.value));
                sparse.rare.push(rare);
                return Ok(());
            }
        }
        if !stuck {
            return Ok(());
        }
        let heap = values.len();
        let value = self.dense.next(game, values, ceiling);
        push_below(values, value, ceiling)?;
        if !sparse.classes.is_common(heap, value) {
            sparse.rare.push(Rare { heap, value });
        }
        Ok(())
    }

    /// The first of these heaps that has no move to the value beside it.
    fn first_rare<T: Value>(
        &self,
        unverified: Vec<Rare>,
        witnesses: &mut Witnesses,
        values: &[T],
    ) -> Option<Rare> {
        for suspect @ Rare { heap, value } in unverified {
            let split =
                dispatch!(self.level, _ => split_to(&self.game, values, heap, T::of(value)));
            if let Some((part, take)) = split {
                // A witness must be well under half of any later heap.
                if 4 * (part + take) < heap {
                    witnesses.learn(value, part + take, values[heap - take - part].index());
                }
                continue;
            }
            let mut reached = false;
            self.game.each_unsplit(&values[..heap], |unsplit| reached |= unsplit == value);
            if !reached {
                return Some(suspect);
            }
        }
        None
    }
}
