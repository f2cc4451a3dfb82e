//! The minimum excludant.

/// A set of values, for finding the least one that is missing.
#[derive(Default)]
pub(super) struct Seen(Vec<u64>);

impl Seen {
    #[inline]
    pub(super) fn insert(&mut self, value: u32) {
        let word = value as usize / 64;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (value % 64);
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        8 * self.0.capacity()
    }

    pub(super) fn mex(&self) -> u32 {
        let full = self.0.iter().take_while(|&&word| word == u64::MAX).count();
        64 * full as u32 + self.0.get(full).map_or(0, |word| word.trailing_ones())
    }
}
