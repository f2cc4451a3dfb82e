//! Which kernel adds the next values.

use super::classes::{Classes, counts};
use super::dense::{Dense, split_to};
use super::sparse::{HIGHEST_CEILING, Sparse};
use super::witnesses::{REACH, Witnesses};
use super::{HeapGame, Value, both};
use fearless_simd::{Level, dispatch};

/// Below this many heaps, classes do not pay.
const FIRST_CLASSES: usize = 1024;
/// About how many splits are made between looks at the budget.
const EFFORT: usize = 1 << 23;

pub(super) struct Kernels {
    pub(super) game: HeapGame,
    level: Level,
    /// The least power of two above every value.
    pub(super) ceiling: usize,
    dense: Dense,
    sparse: Option<(Sparse, Witnesses)>,
    /// When the classes are next chosen again: at this many heaps, or this many rare ones.
    review: (usize, usize),
}

impl Kernels {
    /// For values that are all below `ceiling`.
    pub(super) fn new(game: HeapGame, level: Level, ceiling: usize) -> Self {
        let review = (FIRST_CLASSES.max(8 * game.largest_take()), 0);
        Self { game, level, ceiling, dense: Dense::new(level), sparse: None, review }
    }

    /// Starts afresh under another ceiling.
    pub(super) fn set_ceiling(&mut self, ceiling: usize) {
        *self = Self::new(std::mem::take(&mut self.game), self.level, ceiling);
    }

    /// Adds some values, up to `length` in all. It stops at one that is not below the ceiling, and returns it.
    pub(super) fn extend<T: Value>(&mut self, values: &mut Vec<T>, length: usize) -> Option<usize> {
        let rare = self.sparse.as_ref().map_or(0, |sparse| sparse.0.rare.len());
        if values.len() >= self.review.0 || rare > self.review.1 {
            self.choose_classes(values);
        }
        let end = length.min(self.review.0).max(values.len() + 1);
        match self.sparse.take() {
            Some(mut sparse) => {
                let beyond = self.extend_sparsely(&mut sparse, values, end);
                self.sparse = Some(sparse);
                beyond
            }
            None => {
                let cost =
                    1 + self.game.shrinking.len() + self.game.splitting.len() * values.len() / 64;
                self.dense.extend(
                    &self.game,
                    values,
                    self.ceiling,
                    (end - values.len()).min(1 + EFFORT / cost),
                )
            }
        }
    }

    fn choose_classes<T: Value>(&mut self, values: &[T]) {
        let old = self.sparse.take().map(|sparse| sparse.0);
        if !self.game.splitting.is_empty() && self.ceiling <= HIGHEST_CEILING {
            // Classes that keep this few heaps rare are not improved on.
            let sparse = old
                .filter(|old| old.rare.len() <= self.review.1 && values.len() > 1 << 16)
                .or_else(|| {
                    Sparse::new(
                        Classes::best(&self.game, &counts(values, 0, self.ceiling)),
                        values,
                        values.len() / 8,
                    )
                });
            self.sparse = sparse.map(|sparse| {
                let witnesses = Witnesses::new(&self.game, sparse.classes, values, self.ceiling);
                (sparse, witnesses)
            });
        }
        let rare = self.sparse.as_ref().map_or(0, |sparse| sparse.0.rare.len());
        self.review = (2 * values.len(), 2 * rare + 8);
    }

    /// Supposes one stretch of heaps while the stretch before it is confirmed, until a supposition fails.
    fn extend_sparsely<T: Value>(
        &mut self,
        (sparse, witnesses): &mut (Sparse, Witnesses),
        values: &mut Vec<T>,
        end: usize,
    ) -> Option<usize> {
        let (game, level, ceiling) = (&self.game, self.level, self.ceiling);
        let cost = sparse.rare.len() + ceiling;
        let end = end.min(values.len() + 64 + 48 * EFFORT / cost);
        let (mut confirmed, mut stuck) = (values.len(), false);
        while confirmed < end && !(stuck && confirmed == values.len()) {
            // Rare heaps come in clusters, and each wastes the stretches after it.
            let calm = confirmed - sparse.rare.last().map_or(0, |rare| rare.0);
            let (pending, goal) = (
                confirmed..values.len(),
                end.min(values.len() + (calm / 8).clamp(64, 64 + 4 * EFFORT / cost)),
            );
            let first = confirmed.saturating_sub(REACH + 64);
            let shared = pending.len() * cost > EFFORT / 16;
            let window = values[first..].to_vec();
            let suppose = || {
                if !stuck {
                    sparse.suppose(level, game, values, ceiling, goal)
                }
            };
            let ((), doubts) =
                both(shared, suppose, || witnesses.doubts(level, &window, first, pending.clone()));
            (confirmed, stuck) = (pending.end, stuck || values.len() < goal);
            for (heap, target) in doubts {
                let mut unsplit = false;
                game.each_unsplit(&values[..heap], |value| unsplit |= value == target);
                match dispatch!(level, _ => split_to(game, values, heap, T::of(target))) {
                    Some((part, take)) if 4 * (part + take) < heap => {
                        witnesses.learn(target, part + take, values[heap - take - part].index())
                    }
                    None if !unsplit => {
                        values.truncate(heap);
                        values.push(T::of(target));
                        sparse.rare.push((heap, target));
                        return None;
                    }
                    _ => {}
                }
            }
        }
        if !stuck {
            return None;
        }
        let (heap, value) = (values.len(), self.dense.next(game, values, ceiling));
        if value >= ceiling {
            return Some(value);
        }
        values.push(T::of(value));
        sparse.rare.extend((!sparse.classes.is_common(heap, value)).then_some((heap, value)));
        None
    }
}
