//! A bit set of samples.

use super::{Row, SAMPLES};
use std::ops::{BitAnd, BitOr, BitXor, Not};

const WORDS: usize = SAMPLES / 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Mask([u64; WORDS]);

impl Mask {
    pub(super) const ALL: Self = Self([!0; WORDS]);

    #[inline(always)]
    pub(super) fn of(holds: impl Fn(usize) -> bool) -> Self {
        let flags: [u8; SAMPLES] = std::array::from_fn(|at| holds(at).into());
        // The product gathers the low bits of eight bytes into its top byte.
        let packed = |at: usize| {
            u64::from_le_bytes(flags.as_chunks().0[at]).wrapping_mul(0x0102_0408_1020_4080) >> 56
        };
        Self(std::array::from_fn(|word| {
            (0..8).fold(0, |bits, byte| bits | packed(8 * word + byte) << (8 * byte))
        }))
    }

    /// The samples at which two rows are so related.
    #[inline(always)]
    pub(super) fn relating(a: &Row, b: &Row, holds: impl Fn(i32, i32) -> bool) -> Self {
        Self::of(|at| holds(a[at], b[at]))
    }

    #[inline]
    pub(super) fn has(self, sample: usize) -> bool {
        self.0[sample / 64] >> (sample % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        let [a, b, c, d] = self.0;
        a | b | c | d == 0
    }

    /// Whether it has all of `other` or none of it. The first `u64` nearly always shows that it has not.
    #[inline(always)]
    pub(super) fn has_all_or_none(self, other: Self) -> bool {
        let first = self.0[0] & other.0[0];
        (first == 0 || first == other.0[0]) && (other.is_within(self) || other.is_within(!self))
    }

    #[inline]
    pub(super) fn is_within(self, other: Self) -> bool {
        (self & !other).is_empty()
    }

    #[inline]
    pub(super) fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub(super) fn percent_of(self, whole: Self) -> usize {
        100 * self.count() / whole.count().max(1)
    }

    /// The first samples, as bits.
    pub(super) fn head(self) -> u32 {
        self.0[0] as u32
    }
}

macro_rules! bitwise {
    ($($Trait:ident $method:ident,)*) => {$(
        impl $Trait for Mask {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                // A build for size would not unroll a loop.
                let word = |at: usize| self.0[at].$method(other.0[at]);
                Self([word(0), word(1), word(2), word(3)])
            }
        }
    )*};
}
bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor,);

impl Not for Mask {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}
