//! A game's values so far, and which kernel adds to them.

use super::checkpoint::Saver;
use super::classes::{Classes, counts};
use super::dense::{Dense, split_to};
use super::sparse::{HIGHEST_CEILING, Sparse};
use super::witnesses::{REACH, Witnesses};
use super::{HeapGame, Value, both};
use crate::Result;
use crate::budget::{Lease, Meter};
use fearless_simd::{Level, dispatch};
use std::sync::Arc;

/// Below this many heaps, classes do not pay.
const FIRST_CLASSES: usize = 1024;
/// About how many splits are made between looks at the budget.
const EFFORT: usize = 1 << 23;

#[derive(Clone)]
pub(super) enum Stored {
    Bytes(Vec<u8>),
    Pairs(Vec<u16>),
    Quads(Vec<u32>),
}

/// Evaluates an expression with `$values` bound to the vector inside.
macro_rules! with_values {
    ($stored:expr, $values:ident => $body:expr) => {
        match $stored {
            Stored::Bytes($values) => $body,
            Stored::Pairs($values) => $body,
            Stored::Quads($values) => $body,
        }
    };
}

impl Stored {
    pub(super) fn bytes(&self) -> &[u8] {
        with_values!(self, values => bytemuck::cast_slice(values))
    }

    pub(super) fn width(&self) -> usize {
        fn of<T>(_: &[T]) -> usize {
            size_of::<T>()
        }
        with_values!(self, values => of(values))
    }

    /// Adds a value, in a wider type if it needs one.
    fn push(&mut self, value: usize) {
        match self {
            Stored::Bytes(values) if value > u8::MAX.into() => {
                *self = Stored::Pairs(values.iter().map(|&v| v.into()).collect())
            }
            Stored::Pairs(values) if value > u16::MAX.into() => {
                *self = Stored::Quads(values.iter().map(|&v| v.into()).collect())
            }
            _ => {}
        }
        with_values!(self, values => values.push(Value::of(value)));
    }
}

/// The values of the heaps from 0 on. Every one is exact.
pub(crate) struct Sequence {
    /// Shared with the rules and answers that were given out.
    values: Values,
    kernels: Kernels,
    pub(super) saver: Option<Saver>,
    lease: Lease,
}

/// The values of the first heaps, as they stood when this was taken.
#[derive(Clone)]
pub(crate) struct Values(pub(super) Arc<Stored>);

impl Values {
    pub(crate) fn len(&self) -> usize {
        with_values!(&*self.0, values => values.len())
    }

    #[inline]
    pub(crate) fn get(&self, heap: usize) -> u32 {
        with_values!(&*self.0, values => values[heap].index() as u32)
    }

    /// The least shift at which the last `length` values stand earlier too.
    pub(crate) fn recurrence(&self, length: usize) -> Option<usize> {
        let (bytes, width) = (self.0.bytes(), self.0.width());
        let (last, mut end) =
            (bytes.len().checked_sub(length * width)?, bytes.len().checked_sub(width)?);
        // Searching forwards is far faster, and usually there is nothing to find.
        memchr::memmem::find(&bytes[..end], &bytes[last..])?;
        loop {
            let found = memchr::memmem::rfind(&bytes[..end], &bytes[last..])?;
            if found % width == 0 {
                return Some((last - found) / width);
            }
            end = found + length * width - 1;
        }
    }

    /// Visits each step below `count` at which the values of some heaps, each moving by its slope of
    /// -1, 0 or 1, have the exclusive or `target`, until `visit` returns false.
    pub(crate) fn each_match(
        &self,
        heaps: &[(usize, i64)],
        count: usize,
        target: u32,
        mut visit: impl FnMut(usize) -> bool,
    ) {
        with_values!(&*self.0, values => {
            let mut sums = vec![0; count];
            for &(heap, slope) in heaps {
                match slope {
                    0 => sums.iter_mut().for_each(|sum| *sum ^= values[heap]),
                    1 => sums.iter_mut().zip(&values[heap..heap + count]).for_each(|(sum, value)| *sum ^= value),
                    _ => sums.iter_mut().zip(values[heap + 1 - count..=heap].iter().rev()).for_each(|(sum, value)| *sum ^= value),
                }
            }
            for (first, sums) in (0..).step_by(64).zip(sums.chunks(64)) {
                let matches = |sum: &&_| Value::index(**sum) == target as usize;
                if sums.iter().filter(matches).count() > 0 && !(first..).zip(sums).filter(|(_, sum)| matches(sum)).all(|(step, _)| visit(step)) {
                    return;
                }
            }
        })
    }
}

struct Kernels {
    game: HeapGame,
    level: Level,
    /// The least power of two above every value.
    ceiling: usize,
    dense: Dense,
    sparse: Option<(Sparse, Witnesses)>,
    /// When the classes are next chosen again: at this many heaps, or this many rare ones.
    review: (usize, usize),
}

impl Sequence {
    pub(crate) fn new(game: HeapGame) -> Self {
        Self::with_level(game, Level::new())
    }

    pub(super) fn with_level(game: HeapGame, level: Level) -> Self {
        let review = (FIRST_CLASSES.max(8 * game.largest_take()), 0);
        let kernels =
            Kernels { game, level, ceiling: 1, dense: Dense::new(level), sparse: None, review };
        Self {
            values: Values(Arc::new(Stored::Bytes(Vec::new()))),
            kernels,
            saver: None,
            lease: Lease::default(),
        }
    }

    pub(crate) fn game(&self) -> &HeapGame {
        &self.kernels.game
    }

    pub(crate) fn values(&self) -> &Values {
        &self.values
    }

    /// Goes on from stored values, if there are more of them than are known.
    pub(super) fn adopt(&mut self, stored: Stored) {
        let values = Values(Arc::new(stored));
        if values.len() > self.values.len() {
            let highest = with_values!(&*values.0, values => values.iter().max().map_or(0, |value| value.index()));
            (self.values, self.kernels.ceiling, self.kernels.sparse) =
                (values, (highest + 1).next_power_of_two(), None);
        }
    }

    /// Works until `length` heaps are known. What is found is kept, even when the budget ends.
    pub(crate) fn extend(&mut self, length: usize, meter: &Meter) -> Result<()> {
        while self.values.len() < length {
            let known = self.values.len();
            meter.note(known, "heaps computed");
            meter.check()?;
            // Room for this round, and for a copy if the values widen or are shared.
            let bytes = self.values.0.bytes().len();
            self.lease.cover(bytes + bytes / 4 + self.kernels.ceiling * 600, meter)?;
            let shared = Arc::strong_count(&self.values.0) > 1;
            meter.afford(if shared { bytes } else { 0 })?;
            let stored = Arc::make_mut(&mut self.values.0);
            if let Some(value) =
                with_values!(&mut *stored, values => self.kernels.extend(values, length))
            {
                meter.afford(if value >> (8 * stored.width()) > 0 { 2 * bytes } else { 0 })?;
                stored.push(value);
                (self.kernels.ceiling, self.kernels.sparse) = (2 * self.kernels.ceiling, None);
                self.kernels.review.0 =
                    self.kernels.review.0.min(FIRST_CLASSES.max(8 * self.game().largest_take()));
            }
            self.save(false)?;
        }
        Ok(())
    }

    /// Writes the checkpoint, if there is one and it is due or `now`.
    pub(crate) fn save(&mut self, now: bool) -> Result<()> {
        self.saver
            .as_mut()
            .map_or(Ok(()), |saver| saver.save(&self.kernels.game, &self.values, now))
    }
}

impl Kernels {
    /// Adds some values, up to `length` in all. It stops at one that is not below the ceiling, and returns it.
    fn extend<T: Value>(&mut self, values: &mut Vec<T>, length: usize) -> Option<usize> {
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
