//! The values in a box.

use base::Question;

/// The value of a cell that breaks a `require`.
pub const ABSENT: u32 = u32::MAX;

/// Grundy values, or one bit for each lost cell and, with `require`, one for each absent one.
pub(super) enum Cells {
    /// While every value is small: one more than it, or 0 for [`ABSENT`]. More of them fit the cache.
    Bytes(Vec<u8>),
    Values(Vec<u32>),
    Bits {
        lost: Vec<u64>,
        absent: Vec<u64>,
    },
}

/// A loop over many cells.
pub(super) trait Reader {
    fn read(self, value_at: impl Fn(i64) -> u32);
}

#[inline(always)]
fn of_byte(byte: u8) -> u32 {
    u32::from(byte).wrapping_sub(1)
}

#[inline(always)]
fn bit(words: &[u64], cell: usize) -> bool {
    words.get(cell / 64).is_some_and(|word| word >> (cell % 64) & 1 == 1)
}

impl Cells {
    /// With outcomes, every cell starts out as won.
    pub(super) fn new(count: usize, question: Question, may_be_absent: bool) -> Self {
        let bits = || vec![0; count.div_ceil(64)];
        match question {
            Question::Grundy => Cells::Bytes(vec![0; count]),
            Question::Outcome if may_be_absent => Cells::Bits { lost: bits(), absent: bits() },
            Question::Outcome => Cells::Bits { lost: bits(), absent: Vec::new() },
        }
    }

    /// The most that it ever takes.
    pub(super) fn bytes(count: usize, question: Question) -> usize {
        match question {
            Question::Grundy => count.saturating_mul(size_of::<u8>() + size_of::<u32>()),
            Question::Outcome => 2 * count.div_ceil(64) * size_of::<u64>(),
        }
    }

    #[inline]
    pub(super) fn get(&self, cell: usize) -> u32 {
        match self {
            Cells::Bytes(bytes) => of_byte(bytes[cell]),
            Cells::Values(values) => values[cell],
            Cells::Bits { absent, .. } if bit(absent, cell) => ABSENT,
            Cells::Bits { lost, .. } => u32::from(!bit(lost, cell)),
        }
    }

    /// Lets `reader` look at many cells, with the choice among the forms made once. A cell outside
    /// the box is [`ABSENT`].
    #[inline(always)]
    pub(super) fn read(&self, reader: impl Reader) {
        match self {
            Cells::Bytes(bytes) => {
                reader.read(|cell| of_byte(bytes.get(cell as usize).copied().unwrap_or(0)))
            }
            Cells::Values(values) => {
                reader.read(|cell| values.get(cell as usize).copied().unwrap_or(ABSENT))
            }
            Cells::Bits { lost, absent } => reader.read(|cell| {
                let is_absent = cell < 0 || bit(absent, cell as usize);
                if is_absent { ABSENT } else { u32::from(!bit(lost, cell as usize)) }
            }),
        }
    }

    #[cold]
    fn widen(&mut self) {
        if let Cells::Bytes(bytes) = self {
            *self = Cells::Values(bytes.iter().copied().map(of_byte).collect());
        }
    }

    #[inline]
    pub(super) fn set(&mut self, cell: usize, value: u32) {
        let mark = |words: &mut [u64]| words[cell / 64] |= 1 << (cell % 64);
        match self {
            Cells::Bytes(bytes) => match u8::try_from(value.wrapping_add(1)) {
                Ok(byte) => bytes[cell] = byte,
                Err(_) => {
                    self.widen();
                    self.set(cell, value);
                }
            },
            Cells::Values(values) => values[cell] = value,
            Cells::Bits { lost, .. } if value == 0 => mark(lost),
            Cells::Bits { absent, .. } if value == ABSENT => mark(absent),
            Cells::Bits { .. } => {}
        }
    }

    pub(super) fn set_all(&mut self, first: usize, values: &[u32]) {
        let cells = (first..).zip(values.iter().copied());
        match self {
            Cells::Bits { lost, absent } if absent.is_empty() || !values.contains(&ABSENT) => {
                cells.for_each(|(cell, value)| {
                    lost[cell / 64] |= u64::from(value == 0) << (cell % 64)
                });
            }
            _ => cells.for_each(|(cell, value)| self.set(cell, value)),
        }
    }

    pub(super) fn next_lost(&self, from: usize) -> Option<usize> {
        match self {
            Cells::Bytes(bytes) => Some(from + memchr::memchr(1, bytes.get(from..)?)?),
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
