//! The mex of a heap in a game where many takes may split it, with a sliding window of option sets.
//!
//! Each take leaves a total to split, and neighbouring heaps leave the same totals. So the values
//! that a total's splits reach are found once, and kept while some heap can still leave it.

use super::dense::mark_splits;
use super::{HeapGame, Value, both, push_below};
use fearless_simd::{Level, dispatch};
use std::collections::VecDeque;
use std::ops::Range;

/// Totals in a block, which two cores share. Splits with a smaller part than this wait for the
/// heaps before them.
const BLOCK: usize = 256;
/// The fewest splits in a block for which a second core pays.
const WORTH_SHARING: usize = 1 << 18;
/// Values looked at together, in the search for a missing one.
const CHUNK: usize = 64;

/// By value, 1 if it is reached. The length is a power of two, and at least [`CHUNK`].
type Marks = Vec<u8>;

pub(super) struct Totals {
    level: Level,
    /// What the splits of each of the latest totals reach.
    latest: VecDeque<Marks>,
    /// The total after those.
    end: usize,
}

impl Totals {
    /// With fewer takes that split, it is quicker to scan each for the few values still missing.
    const FEWEST_TAKES: usize = 4;

    /// `None` for a game that another kernel suits better.
    pub(super) fn for_game(game: &HeapGame, level: Level) -> Option<Self> {
        let suits = game.splitting.len() >= Self::FEWEST_TAKES;
        suits.then(|| Self { level, latest: VecDeque::new(), end: 0 })
    }

    /// Adds at most `most` values, by [`push_below`]. It must not be used again under another ceiling.
    pub(super) fn extend<T: Value>(
        &mut self,
        game: &HeapGame,
        values: &mut Vec<T>,
        ceiling: usize,
        most: usize,
    ) -> Result<(), usize> {
        let start = values.len();
        let width = ceiling.max(CHUNK);
        let reach = game.splitting.last().copied().unwrap_or(0);
        // Another kernel, or a checkpoint, may have supplied the heaps so far.
        if self.end != start {
            let earlier = start.saturating_sub(reach)..start;
            self.latest = self.splits_from(1, game, values, earlier, width).into();
        }
        let end = start + most.min(BLOCK);
        let middle = start.midpoint(end);
        let far = |totals| self.splits_from(BLOCK, game, values, totals, width);
        let is_shared = (end - start) * start / 2 >= WORTH_SHARING;
        let (first, second) = both(is_shared, || far(start..middle), || far(middle..end));

        let mut unsplit = vec![0; width];
        for (heap, mut marks) in (start..).zip(first.into_iter().chain(second)) {
            let near = 1..=game.largest_small_part(heap).min(BLOCK - 1);
            dispatch!(self.level, _ => mark_splits(&mut marks, values, heap, near));
            self.latest.push_back(marks);
            if self.latest.len() > reach + 1 {
                self.latest.pop_front();
            }
            self.end = heap + 1;
            unsplit.fill(0);
            game.each_unsplit(values, |value| unsplit[value] = 1);
            let value = dispatch!(self.level, _ => self.least_missing(game, &unsplit));
            push_below(values, value, ceiling)?;
        }
        Ok(())
    }

    /// For each total, what its splits reach when the smaller part is at least `least`.
    fn splits_from<T: Value>(
        &self,
        least: usize,
        game: &HeapGame,
        values: &[T],
        totals: Range<usize>,
        width: usize,
    ) -> Vec<Marks> {
        let of_total = |total| {
            let mut marks = vec![0; width];
            let parts = least..=game.largest_small_part(total);
            dispatch!(self.level, _ => mark_splits(&mut marks, values, total, parts));
            marks
        };
        totals.map(of_total).collect()
    }

    /// The least value that the heap which equals the latest total cannot reach.
    #[inline(always)]
    fn least_missing(&self, game: &HeapGame, unsplit: &Marks) -> usize {
        for (index, &(mut reached)) in unsplit.as_chunks::<CHUNK>().0.iter().enumerate() {
            for &take in game.splitting.iter().take_while(|&&take| take < self.latest.len()) {
                let marks = &self.latest[self.latest.len() - 1 - take];
                let chunk = &marks.as_chunks::<CHUNK>().0[index];
                reached.iter_mut().zip(chunk).for_each(|(reached, mark)| *reached |= mark);
            }
            if let Some(at) = memchr::memchr(0, &reached) {
                return index * CHUNK + at;
            }
        }
        unsplit.len()
    }
}
