//! The values in a box.

use crate::Question;

/// The value of a cell that breaks a `require`.
pub(crate) const ABSENT: u32 = u32::MAX;

/// Grundy values, or one bit for each lost cell and, with `require`, one for each absent one.
pub(super) enum Cells {
    Values(Vec<u32>),
    Bits { lost: Vec<u64>, absent: Vec<u64> },
}

impl Cells {
    /// With outcomes, every cell starts out as won.
    pub(super) fn new(count: usize, question: Question, may_be_absent: bool) -> Self {
        let bits = || vec![0; count.div_ceil(64)];
        match question {
            Question::Grundy => Cells::Values(vec![0; count]),
            Question::Outcome if may_be_absent => Cells::Bits { lost: bits(), absent: bits() },
            Question::Outcome => Cells::Bits { lost: bits(), absent: Vec::new() },
        }
    }

    /// The most that [`Self::new`] allocates.
    pub(super) fn bytes(count: usize, question: Question) -> usize {
        match question {
            Question::Grundy => count.saturating_mul(size_of::<u32>()),
            Question::Outcome => 2 * count.div_ceil(64) * size_of::<u64>(),
        }
    }

    #[inline]
    pub(super) fn get(&self, cell: usize) -> u32 {
        let bit =
            |words: &[u64]| words.get(cell / 64).is_some_and(|word| word >> (cell % 64) & 1 == 1);
        match self {
            Cells::Values(values) => values[cell],
            Cells::Bits { absent, .. } if bit(absent) => ABSENT,
            Cells::Bits { lost, .. } => u32::from(!bit(lost)),
        }
    }

    #[inline]
    pub(super) fn set(&mut self, cell: usize, value: u32) {
        let mark = |words: &mut [u64]| words[cell / 64] |= 1 << (cell % 64);
        match self {
            Cells::Values(values) => values[cell] = value,
            Cells::Bits { lost, .. } if value == 0 => mark(lost),
            Cells::Bits { absent, .. } if value == ABSENT => mark(absent),
            Cells::Bits { .. } => {}
        }
    }

    pub(super) fn next_lost(&self, from: usize) -> Option<usize> {
        match self {
            Cells::Values(values) => {
                let offset = values.get(from..)?.iter().position(|&value| value == 0)?;
                Some(from + offset)
            }
            Cells::Bits { lost, .. } => {
                let mut word = from / 64;
                let mut bits = lost.get(word)? & (u64::MAX << (from % 64));
                while bits == 0 {
                    word += 1;
                    bits = *lost.get(word)?;
                }
                Some(64 * word + bits.trailing_zeros() as usize)
            }
        }
    }
}
