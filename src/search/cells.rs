//! The values in a box.

/// The value of a cell that breaks a `require`.
pub(super) const ABSENT: u32 = u32::MAX;

/// Grundy values, or one bit for each lost cell and, with `require`, one for each absent one.
pub(super) enum Cells {
    Values(Vec<u32>),
    Bits { lost: Vec<u64>, absent: Vec<u64> },
}

impl Cells {
    #[inline]
    pub(super) fn get(&self, cell: usize) -> u32 {
        let bit =
            |words: &[u64]| words.get(cell / 64).is_some_and(|word| word >> (cell % 64) & 1 == 1);
        match self {
            Cells::Values(values) => values[cell],
            Cells::Bits { lost, absent } => {
                if bit(absent) {
                    ABSENT
                } else {
                    (!bit(lost)).into()
                }
            }
        }
    }

    #[inline]
    pub(super) fn set(&mut self, cell: usize, value: u32) {
        match (self, value) {
            (Cells::Values(values), _) => values[cell] = value,
            (Cells::Bits { lost: words, .. }, 0) | (Cells::Bits { absent: words, .. }, ABSENT) => {
                words[cell / 64] |= 1 << (cell % 64)
            }
            _ => {}
        }
    }

    pub(super) fn next_lost(&self, from: usize) -> Option<usize> {
        match self {
            Cells::Values(values) => {
                values.get(from..)?.iter().position(|&value| value == 0).map(|offset| from + offset)
            }
            Cells::Bits { lost, .. } => (from / 64..lost.len()).find_map(|word| {
                let bits = if word == from / 64 {
                    lost[word] >> (from % 64) << (from % 64)
                } else {
                    lost[word]
                };
                (bits != 0).then(|| 64 * word + bits.trailing_zeros() as usize)
            }),
        }
    }
}
