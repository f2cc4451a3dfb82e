//! What the filled cells hold on each line in one direction. Asking this replaces a scan.

use super::grid::ParallelLines;

pub(super) struct Summary {
    pub(super) parallels: ParallelLines,
    /// For each line, `words` entries. For outcomes: one more than the place of the latest lost
    /// cell, or 0. For Grundy values: the set of the values on the line, as bits.
    entries: Vec<u32>,
    words: usize,
    /// Whether some move goes from any cell to every earlier one on its line.
    pub(super) is_ray: bool,
}

impl Summary {
    pub(super) fn new(parallels: ParallelLines, words: usize) -> Self {
        Self { entries: vec![0; words * parallels.lines()], parallels, words, is_ray: false }
    }

    /// The work of reading and updating the Grundy values of one line.
    pub(super) fn steps_a_line(&self) -> usize {
        const WORDS_PER_STEP: usize = 16;
        self.words.div_ceil(WORDS_PER_STEP)
    }

    #[inline]
    pub(super) fn record_lost(&mut self, offsets: &[i64]) {
        let place = self.parallels.locate(offsets);
        self.entries[place.line] = place.along + 1;
    }

    #[inline]
    pub(super) fn has_lost(&self, line: usize) -> bool {
        self.entries[line] != 0
    }

    /// Whether one of `count` cells is lost, from this one back along its line. `None` if the
    /// latest lost cell comes after them, since it may hide an earlier one.
    #[inline]
    pub(super) fn is_lost_within(&self, offsets: &[i64], count: usize) -> Option<bool> {
        let place = self.parallels.locate(offsets);
        let distance = (place.along + 1).checked_sub(self.entries[place.line])?;
        Some(self.has_lost(place.line) && (distance as usize) < count)
    }

    #[inline]
    pub(super) fn record_nimber(&mut self, offsets: &[i64], nimber: u32) {
        let line = self.parallels.locate(offsets).line;
        self.entries[line * self.words + nimber as usize / 32] |= 1 << (nimber % 32);
    }

    /// The Grundy values on the line through a cell, as bits.
    #[inline]
    pub(super) fn nimbers(&self, offsets: &[i64]) -> &[u32] {
        &self.entries[self.parallels.locate(offsets).line * self.words..][..self.words]
    }
}
