//! The minimum excludant.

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
