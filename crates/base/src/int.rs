//! The integer type, and the operations that take linear time.

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};
use std::borrow::{Borrow, Cow};
use std::cmp::Ordering;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{fmt, ops};

/// The bytes in big integers. They move freely between owners, so they are counted for the process.
pub(crate) static BIG_BYTES: AtomicUsize = AtomicUsize::new(0);

/// An integer of any size.
///
/// ```
/// use nimwit::Int;
///
/// let large: Int = "10^21".parse()?;
/// assert_eq!(large, Int::from(10u128.pow(21)));
/// assert!(u64::try_from(&large).is_err());
/// # Ok::<(), nimwit::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

/// A number that fits a machine word is always `Small`.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Small(i64),
    Big(Arc<Counted>),
}

/// A big integer whose memory is counted in [`BIG_BYTES`] while it lives.
#[derive(PartialEq, Eq, Hash)]
struct Counted(IBig);

impl Counted {
    fn words(&self) -> usize {
        let (_, words) = self.0.as_sign_words();
        words.len()
    }

    /// With the headers of its allocations, and the spare eighth that it is given to grow into.
    fn bytes(&self) -> usize {
        64 + 9 * self.words()
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        BIG_BYTES.fetch_sub(self.bytes(), Relaxed);
    }
}

impl Int {
    /// The number from its two's complement, lowest byte first.
    pub fn from_le_bytes(bytes: &[u8]) -> Self {
        Self::from_big(IBig::from_le_bytes(bytes))
    }

    /// The inverse of [`Int::from_le_bytes`].
    pub fn to_le_bytes(&self) -> Vec<u8> {
        self.big().to_le_bytes().into()
    }

    #[doc(hidden)]
    pub const ZERO: Self = Self::of(0);
    #[doc(hidden)]
    pub const ONE: Self = Self::of(1);

    #[inline]
    #[doc(hidden)]
    pub const fn of(value: i64) -> Self {
        Self(Repr::Small(value))
    }

    pub(crate) fn from_big(value: impl Into<IBig>) -> Self {
        let value = value.into();
        if let Ok(small) = i64::try_from(&value) {
            return Self::of(small);
        }
        let counted = Counted(value);
        BIG_BYTES.fetch_add(counted.bytes(), Relaxed);
        Self(Repr::Big(Arc::new(counted)))
    }

    pub(crate) fn big(&self) -> Cow<'_, IBig> {
        match &self.0 {
            Repr::Small(small) => Cow::Owned(IBig::from(*small)),
            Repr::Big(big) => Cow::Borrowed(&big.0),
        }
    }

    pub(crate) fn magnitude(&self) -> UBig {
        (&*self.big()).unsigned_abs()
    }

    #[inline]
    #[doc(hidden)]
    pub fn small(&self) -> Option<i64> {
        match self.0 {
            Repr::Small(small) => Some(small),
            Repr::Big(_) => None,
        }
    }

    #[inline]
    #[doc(hidden)]
    pub fn index(&self) -> Option<usize> {
        usize::try_from(self.small()?).ok()
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_zero(&self) -> bool {
        self.small() == Some(0)
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_negative(&self) -> bool {
        *self < Self::ZERO
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_odd(&self) -> bool {
        !(self & &Self::ONE).is_zero()
    }

    /// The length in machine words, by which work on it is charged.
    #[inline]
    #[doc(hidden)]
    pub fn words(&self) -> usize {
        match &self.0 {
            Repr::Small(_) => 1,
            Repr::Big(big) => big.words(),
        }
    }

    #[doc(hidden)]
    pub fn total(numbers: impl IntoIterator<Item = impl Borrow<Self>>) -> Self {
        numbers.into_iter().fold(Self::ZERO, |sum, number| &sum + number.borrow())
    }

    #[doc(hidden)]
    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// The number of bits in the absolute value.
    #[doc(hidden)]
    pub fn bit_length(&self) -> usize {
        match self.small() {
            Some(small) => (64 - small.unsigned_abs().leading_zeros()) as usize,
            None => self.magnitude().bit_len(),
        }
    }

    #[doc(hidden)]
    pub fn popcount(&self) -> usize {
        match self.small() {
            Some(small) => small.unsigned_abs().count_ones() as usize,
            None => self.magnitude().count_ones(),
        }
    }

    /// 0 at 0.
    #[doc(hidden)]
    pub fn trailing_zeros(&self) -> usize {
        match self.small() {
            Some(small) => small.trailing_zeros() as usize % 64,
            None => self.big().trailing_zeros().unwrap_or(0),
        }
    }

    #[doc(hidden)]
    pub fn lowbit(&self) -> Self {
        self & &-self
    }

    #[doc(hidden)]
    pub fn is_power_of_two(&self) -> bool {
        !self.is_negative() && self.popcount() == 1
    }

    /// The quotient rounded down, and the remainder with the divisor's sign. `None` for a zero divisor.
    #[inline]
    #[doc(hidden)]
    pub fn div_mod(&self, divisor: &Self) -> Option<(Self, Self)> {
        match (self.small(), divisor.small()) {
            (_, Some(0)) => None,
            (Some(a), Some(b @ 1..)) => {
                Some((Self::of(a.div_euclid(b)), Self::of(a.rem_euclid(b))))
            }
            _ => Some(self.div_mod_big(divisor)),
        }
    }

    fn div_mod_big(&self, divisor: &Self) -> (Self, Self) {
        let (quotient, remainder) = (&*self.big()).div_rem(&*divisor.big());
        let quotient = Self::from_big(quotient);
        let remainder = Self::from_big(remainder);
        if !remainder.is_zero() && remainder.is_negative() != divisor.is_negative() {
            return (&quotient - &Self::ONE, &remainder + divisor);
        }
        (quotient, remainder)
    }

    #[doc(hidden)]
    pub fn shifted_left(&self, bits: usize) -> Self {
        match self.small() {
            Some(small) if bits < 64 => Self::from(i128::from(small) << bits),
            _ => Self::from_big(&*self.big() << bits),
        }
    }

    #[doc(hidden)]
    pub fn shifted_right(&self, bits: usize) -> Self {
        match self.small() {
            Some(small) => Self::of(small >> bits.min(63)),
            None => Self::from_big(&*self.big() >> bits.min(64 * self.words() + 1)),
        }
    }
}

macro_rules! operator {
    ($Trait:ident $method:ident, $small:expr) => {
        impl ops::$Trait for &Int {
            type Output = Int;

            #[inline]
            fn $method(self, other: &Int) -> Int {
                #[inline(never)]
                fn big(a: &Int, b: &Int) -> Int {
                    Int::from_big(ops::$Trait::$method(&*a.big(), &*b.big()))
                }
                if let (Some(a), Some(b)) = (self.small(), other.small())
                    && let Some(result) = $small(a, b)
                {
                    return Int::of(result);
                }
                big(self, other)
            }
        }
    };
}

operator!(Add add, i64::checked_add);
operator!(Sub sub, i64::checked_sub);
operator!(Mul mul, i64::checked_mul);
operator!(BitAnd bitand, |a, b| Some(a & b));
operator!(BitOr bitor, |a, b| Some(a | b));
operator!(BitXor bitxor, |a, b| Some(a ^ b));

impl ops::Neg for &Int {
    type Output = Int;

    fn neg(self) -> Int {
        &Int::ZERO - self
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        #[inline(never)]
        fn big(a: &Int, b: &Int) -> Ordering {
            a.big().cmp(&b.big())
        }
        match (self.small(), other.small()) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ => big(self, other),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Default for Int {
    fn default() -> Self {
        Self::ZERO
    }
}

macro_rules! conversions {
    ($($Primitive:ty)*) => {$(
        impl From<$Primitive> for Int {
            #[inline]
            fn from(value: $Primitive) -> Self {
                i64::try_from(value).map_or_else(|_| Self::from_big(value), Self::of)
            }
        }
    )*};
}

conversions!(i32 u32 i64 u64 i128 u128 usize);

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Small(small) => small.fmt(f),
            Repr::Big(big) => big.0.fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Int {
    /// The number for a message, where a million digits would not help.
    #[doc(hidden)]
    pub fn brief(&self) -> String {
        match self.bit_length() {
            ..=256 => self.to_string(),
            bits => {
                format!("{}<a number of {bits} bits>", if self.is_negative() { "-" } else { "" })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_agrees_with_wide_machine_words_across_the_boundary() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut number = || match rng.u8(..3) {
            0 => rng.i128(-9..9),
            1 => rng.choice([1i128 << 63, -1 << 63, 1 << 64, -1 << 64]).unwrap() + rng.i128(-2..3),
            _ => rng.i128(..) >> rng.u32(2..128),
        };
        for _ in 0..50_000 {
            let (a, b) = (number(), number());
            let (x, y) = (&Int::from(a), &Int::from(b));
            assert_eq!(
                [x + y, x - y, x & y, x | y, x ^ y],
                [a + b, a - b, a & b, a | b, a ^ b].map(Int::from)
            );
            assert_eq!((x.cmp(y), x.lowbit()), (a.cmp(&b), (a & -a).into()));
            let shift = b.rem_euclid(127) as usize;
            assert_eq!(x.shifted_right(shift), (a >> shift).into());
            assert_eq!(x.shifted_left(shift).shifted_right(shift), *x);
            if b != 0 {
                let remainder = (a % b + b) % b;
                assert_eq!(x.div_mod(y), Some((((a - remainder) / b).into(), remainder.into())));
            }
        }
    }
}
