//! The sparse-space method, run speculatively: each heap is taken to be common. Its value is then
//! the least common one that no split with a rare part reaches, which needs only a few splits.
//! `witnesses` verifies that later.

use super::classes::Classes;
use super::{HeapGame, Value};
use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x64};

/// Values must be below this.
pub(super) const HIGHEST_CEILING: usize = 2048;
/// Each rare part is run over this many heaps at once, if it is at least as large.
const BLOCK: usize = 32;
/// With one word of values, marks pay only for more far parts than this.
const WORTH_MARKS: usize = 24;
/// The padding keeps the rows from sharing lines of the cache.
type Marks = [u8; HIGHEST_CEILING + 64];

/// A heap with a rare value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rare {
    pub(super) heap: usize,
    pub(super) value: usize,
}

pub(super) struct Sparse {
    pub(super) classes: Classes,
    /// Ascending.
    pub(super) rare: Vec<Rare>,
    marks: Box<[Marks; BLOCK]>,
}

impl Sparse {
    /// `None` if more than `most` heaps are rare.
    pub(super) fn new<T: Value>(classes: Classes, values: &[T], most: usize) -> Option<Self> {
        let mut rare = Vec::new();
        for (heap, value) in values.iter().map(|value| value.index()).enumerate().skip(1) {
            if !classes.is_common(heap, value) {
                if rare.len() == most {
                    return None;
                }
                rare.push(Rare { heap, value });
            }
        }
        Some(Self { classes, rare, marks: Box::new([[0; _]; BLOCK]) })
    }

    /// Adds speculative values until there are `end`, or one would not be below `ceiling`.
    pub(super) fn speculate<T: Value>(
        &mut self,
        level: Level,
        game: &HeapGame,
        values: &mut Vec<T>,
        ceiling: usize,
        end: usize,
    ) {
        macro_rules! with_words {
            ($words:expr) => {
                dispatch!(level, simd => self.speculate_in::<T, { $words }>(simd, game, values, ceiling, end))
            };
        }
        match ceiling.div_ceil(64) {
            1 => with_words!(1),
            2 => with_words!(2),
            4 => with_words!(4),
            8 => with_words!(8),
            _ => with_words!(HIGHEST_CEILING / 64),
        }
    }

    /// The set of values that are common for heaps of this parity.
    #[inline(always)]
    fn common_values<const WORDS: usize>(&self, parity: usize, ceiling: usize) -> [u64; WORDS] {
        let mut set = [0; WORDS];
        for value in 0..ceiling {
            set[value / 64] |= u64::from(self.classes.is_common(parity, value)) << (value % 64);
        }
        set
    }

    /// With sets of values that are `WORDS` long. The heaps are larger than any take.
    #[inline(always)]
    fn speculate_in<T: Value, const WORDS: usize>(
        &mut self,
        simd: impl Simd,
        game: &HeapGame,
        values: &mut Vec<T>,
        ceiling: usize,
        end: usize,
    ) {
        let (Some(&least), Some(&greatest)) = (game.splitting.first(), game.splitting.last())
        else {
            return;
        };
        let common = [0, 1].map(|parity| self.common_values::<WORDS>(parity, ceiling));
        // The splits of a total serve every take, so the latest few are kept.
        let mut recent = vec![[0u64; WORDS]; (greatest - least + 1).next_power_of_two()];
        let wrap = recent.len() - 1;
        let start = values.len();
        let mut total = start - greatest;
        while total + least < end {
            let count = BLOCK.min(end - least - total);
            // The rare parts in `near..far` are run over the whole block at once: their partners
            // are all known already, and none of them is half of a total.
            let near = self.rare.partition_point(|rare| rare.heap < BLOCK);
            let far = self.rare.partition_point(|rare| 2 * rare.heap < total).max(near);
            let by_marks = count == BLOCK && (WORDS > 1 || far - near > WORTH_MARKS);
            let (near, far) = if by_marks { (near, far) } else { (0, 0) };
            for &Rare { heap: part, value } in &self.rare[near..far] {
                let partners: &[T; BLOCK] =
                    values[total - part..].first_chunk().expect("the partners are known");
                for (marks, &partner) in self.marks.iter_mut().zip(partners) {
                    marks[(partner ^ T::of(value)).index() % HIGHEST_CEILING] = 1;
                }
            }
            let small_parts = &self.rare[..near];
            let large_parts = &self.rare[far..];
            for marks in &mut self.marks[..count] {
                let mut reached = [0u64; WORDS];
                let before = &values[..total];
                for &Rare { heap: part, value } in small_parts
                    .iter()
                    .chain(large_parts.iter().take_while(|rare| rare.heap < total))
                {
                    let value = before[total - part].index() ^ value;
                    // A split into halves has two rare parts and a rare value, so it changes nothing here.
                    if WORDS == 1 {
                        reached[0] |= 1 << (value % 64)
                    } else {
                        marks[value % HIGHEST_CEILING] = 1
                    }
                }
                if by_marks || WORDS > 1 {
                    for (word, marks) in reached.iter_mut().zip(marks.as_chunks_mut::<64>().0) {
                        *word |= u8x64::from_slice(simd, marks).simd_eq(1).to_bitmask();
                        *marks = [0; 64];
                    }
                }
                recent[total & wrap] = reached;
                let heap = total + least;
                total += 1;
                if heap < start {
                    continue;
                }
                for take in &game.splitting[1..] {
                    let other = recent[(heap - take) & wrap];
                    for word in 0..WORDS {
                        reached[word] |= other[word];
                    }
                }
                game.each_unsplit(values, |value| reached[value / 64 % WORDS] |= 1 << (value % 64));
                let value = least_free(&common[heap % 2], &reached);
                if value >= ceiling {
                    for marks in self.marks.iter_mut() {
                        marks[..64 * WORDS].fill(0);
                    }
                    return;
                }
                values.push(T::of(value));
            }
        }
    }
}

/// The least value of `allowed` that is not `reached`, or `usize::MAX`.
#[inline(always)]
fn least_free<const WORDS: usize>(allowed: &[u64; WORDS], reached: &[u64; WORDS]) -> usize {
    let mut least = usize::MAX;
    // From the top and with no early exit, since a branch here could not be predicted.
    for word in (0..WORDS).rev() {
        let free = allowed[word] & !reached[word];
        least = if free == 0 { least } else { 64 * word + free.trailing_zeros() as usize };
    }
    least
}
