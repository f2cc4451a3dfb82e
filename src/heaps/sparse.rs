//! Supposes that each heap is common. Its value is then the least common one that no split with a
//! rare part reaches, which needs only a few splits. `witnesses` confirms the supposition later.

use super::classes::Classes;
use super::{HeapGame, Value};
use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x64};

/// Values must be below this.
pub(super) const HIGHEST_CEILING: usize = 2048;
/// Each rare part is run over this many heaps at once, if it is at least as large.
const BLOCK: usize = 32;
/// The padding keeps the rows from sharing lines of the cache.
type Marks = [u8; HIGHEST_CEILING + 64];

pub(super) struct Sparse {
    pub(super) classes: Classes,
    /// The rare heaps, ascending, with their values.
    pub(super) rare: Vec<(usize, usize)>,
    marks: Box<[Marks; BLOCK]>,
}

impl Sparse {
    /// `None` if more than `most` heaps are rare.
    pub(super) fn new<T: Value>(classes: Classes, values: &[T], most: usize) -> Option<Self> {
        let all = values.iter().map(|value| value.index()).enumerate().skip(1);
        let rare: Vec<_> =
            all.filter(|&(heap, value)| !classes.is_common(heap, value)).take(most + 1).collect();
        (rare.len() <= most).then(|| Self { classes, rare, marks: Box::new([[0; _]; BLOCK]) })
    }

    /// Adds supposed values until there are `end`, or one would not be below `ceiling`.
    pub(super) fn suppose<T: Value>(
        &mut self,
        level: Level,
        game: &HeapGame,
        values: &mut Vec<T>,
        ceiling: usize,
        end: usize,
    ) {
        match ceiling.div_ceil(64) {
            1 => {
                dispatch!(level, simd => self.suppose_in::<T, 1>(simd, game, values, ceiling, end))
            }
            2 => {
                dispatch!(level, simd => self.suppose_in::<T, 2>(simd, game, values, ceiling, end))
            }
            4 => {
                dispatch!(level, simd => self.suppose_in::<T, 4>(simd, game, values, ceiling, end))
            }
            8 => {
                dispatch!(level, simd => self.suppose_in::<T, 8>(simd, game, values, ceiling, end))
            }
            _ => {
                dispatch!(level, simd => self.suppose_in::<T, { HIGHEST_CEILING / 64 }>(simd, game, values, ceiling, end))
            }
        }
    }

    /// With sets of values that are `WORDS` long. The heaps are larger than any take.
    #[inline(always)]
    fn suppose_in<T: Value, const WORDS: usize>(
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
        let common: [[u64; WORDS]; 2] = [0, 1].map(|parity| {
            let word = |word: usize| {
                (0..64)
                    .filter(|bit| {
                        64 * word + bit < ceiling && self.classes.is_common(parity, 64 * word + bit)
                    })
                    .map(|bit| 1 << bit)
                    .sum()
            };
            std::array::from_fn(word)
        });
        // The splits of a total serve every take, so the latest few are kept.
        let mut recent = vec![[0u64; WORDS]; (greatest - least + 1).next_power_of_two()];
        let (wrap, start) = (recent.len() - 1, values.len());
        let mut total = start - greatest;
        while total + least < end {
            // Far parts are those whose partners are known for the whole block, and are no halves.
            let count = BLOCK.min(end - least - total);
            let near = self.rare.partition_point(|rare| rare.0 < BLOCK);
            let far = self.rare.partition_point(|rare| 2 * rare.0 < total).max(near);
            let by_marks = count == BLOCK && (WORDS > 1 || far - near > 24);
            let (near, far) = if by_marks { (near, far) } else { (0, 0) };
            for &(part, value) in &self.rare[near..far] {
                let partners: &[T; BLOCK] =
                    values[total - part..].first_chunk().expect("the partners are known");
                for (marks, &partner) in self.marks.iter_mut().zip(partners) {
                    marks[(partner ^ T::of(value)).index() % HIGHEST_CEILING] = 1;
                }
            }
            let (near, beyond) = (&self.rare[..near], &self.rare[far..]);
            for marks in &mut self.marks[..count] {
                let mut reached = [0u64; WORDS];
                let before = &values[..total];
                for &(part, value) in
                    near.iter().chain(beyond.iter().take_while(|rare| rare.0 < total))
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
                    reached = std::array::from_fn(|word| {
                        reached[word] | recent[(heap - take) & wrap][word]
                    });
                }
                game.each_unsplit(values, |value| reached[value / 64 % WORDS] |= 1 << (value % 64));
                let free = |word: usize| common[heap % 2][word] & !reached[word];
                let value = (0..WORDS).rev().fold(usize::MAX, |value, word| {
                    if free(word) == 0 {
                        value
                    } else {
                        64 * word + free(word).trailing_zeros() as usize
                    }
                });
                if value >= ceiling {
                    self.marks.iter_mut().for_each(|marks| marks[..64 * WORDS].fill(0));
                    return;
                }
                values.push(T::of(value));
            }
        }
    }
}
