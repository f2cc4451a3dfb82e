//! The minimum excludant.

use super::cells::ABSENT;

/// Most values are below this.
const SMALL: usize = 256;

/// A set of values, for finding the least one that is missing.
#[derive(Default)]
pub(super) struct Seen(Vec<u32>);

impl Seen {
    #[inline]
    pub(super) fn insert(&mut self, value: u32) {
        let word = value as usize / 32;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (value % 32);
    }

    /// Adds each value that is not [`ABSENT`].
    #[inline(always)]
    pub(super) fn insert_present(&mut self, values: impl Iterator<Item = u32>) {
        // Stores to bytes do not wait for each other, as changes to the bits of one word do.
        let mut marks = [0u8; SMALL];
        for value in values {
            match marks.get_mut(value as usize) {
                Some(mark) => *mark = 1,
                None if value == ABSENT => {}
                None => self.insert(value),
            }
        }
        self.insert_marked(&marks);
    }

    fn insert_marked(&mut self, marks: &[u8; SMALL]) {
        // The product gathers the low bits of eight bytes into its top byte.
        let bits = |at: usize| {
            (u64::from_le_bytes(marks.as_chunks().0[at]).wrapping_mul(0x0102_0408_1020_4080) >> 56)
                as u8
        };
        let word = |at: usize| u32::from_le_bytes(std::array::from_fn(|byte| bits(4 * at + byte)));
        self.unite(&std::array::from_fn::<_, { SMALL / 32 }, _>(word));
    }

    /// Adds a set that is given as bits.
    pub(super) fn unite(&mut self, bits: &[u32]) {
        self.0.resize(self.0.len().max(bits.len()), 0);
        for (word, bits) in self.0.iter_mut().zip(bits) {
            *word |= bits;
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<u32>() * self.0.capacity()
    }

    pub(super) fn mex(&self) -> u32 {
        let full = self.0.iter().take_while(|&&word| word == u32::MAX).count();
        32 * full as u32 + self.0.get(full).map_or(0, |word| word.trailing_ones())
    }
}
