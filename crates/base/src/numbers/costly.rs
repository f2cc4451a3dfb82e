//! Operations that can take long or grow large. Each asks the budget first, since none can be interrupted.

use crate::Int;
use crate::Result;
use crate::budget::Meter;
use dashu_int::ops::{Gcd, SquareRoot};

/// Makes room for about `products` multiplications of numbers with these lengths in words.
#[inline]
pub(super) fn afford_product(a: usize, b: usize, products: f64, meter: &Meter) -> Result<()> {
    let short = a.min(b);
    let long = a.max(b);
    if long <= 4 {
        return Ok(());
    }
    // The result, and scratch space of several times its size.
    meter.afford(long.saturating_add(short).saturating_mul(48))?;
    meter.afford_time(products * 8.0 * long as f64 * (short as f64).sqrt())
}

impl Int {
    #[inline]
    #[doc(hidden)]
    pub fn times(&self, other: &Self, meter: &Meter) -> Result<Self> {
        afford_product(self.words(), other.words(), 1.0, meter)?;
        Ok(self * other)
    }

    /// [`Int::div_mod`] within the budget.
    #[inline]
    #[doc(hidden)]
    pub fn divided(&self, divisor: &Self, meter: &Meter) -> Result<Option<(Self, Self)>> {
        afford_product(self.words(), divisor.words(), 3.0, meter)?;
        Ok(self.div_mod(divisor))
    }

    /// For an exponent that is not negative.
    #[doc(hidden)]
    pub fn power(&self, exponent: &Self, meter: &Meter) -> Result<Self> {
        // The powers of 0, 1 and -1 depend only on whether the exponent is odd.
        if self.bit_length() <= 1 && !exponent.is_zero() {
            return Ok(if exponent.is_odd() { self.clone() } else { self.abs() });
        }
        let exponent = exponent.index().unwrap_or(usize::MAX);
        if let Some(small) =
            self.small().and_then(|base| base.checked_pow(exponent.try_into().ok()?))
        {
            return Ok(Self::of(small));
        }
        let words = exponent.saturating_mul(self.bit_length()) / 64;
        afford_product(words, words, 0.5, meter)?;
        Ok(Self::from_big(self.big().pow(exponent)))
    }

    /// For a shift that is not negative.
    #[doc(hidden)]
    pub fn times_power_of_two(&self, bits: &Self, meter: &Meter) -> Result<Self> {
        let bits = if self.is_zero() { 0 } else { bits.index().unwrap_or(usize::MAX) };
        afford_product(bits / 64 + self.words(), 1, 1.0, meter)?;
        Ok(self.shifted_left(bits))
    }

    /// The square root of the absolute value, rounded down.
    #[doc(hidden)]
    pub fn isqrt(&self, meter: &Meter) -> Result<Self> {
        afford_product(self.words(), self.words(), 2.0, meter)?;
        Ok(match self.small() {
            Some(small) => small.unsigned_abs().isqrt().into(),
            None => Self::from_big(self.magnitude().sqrt()),
        })
    }

    #[doc(hidden)]
    pub fn gcd(&self, other: &Self, meter: &Meter) -> Result<Self> {
        meter.afford_time(6.0 * self.words() as f64 * other.words() as f64)?;
        if self.is_zero() {
            return Ok(other.abs());
        }
        Ok(Self::from_big(self.magnitude().gcd(other.magnitude())))
    }

    /// Makes room for converting the number to or from digits.
    #[doc(hidden)]
    pub fn afford_digits(&self, meter: &Meter) -> Result<()> {
        afford_product(self.words(), self.words(), 3.0, meter)
    }

    /// The digits of a natural number in a base up to 10, lowest first, without zeros at the end.
    #[doc(hidden)]
    pub fn digits(&self, base: u8, meter: &Meter) -> Result<Vec<u8>> {
        if let Some(mut rest) = self.index() {
            let mut digits = Vec::with_capacity(64);
            while rest > 0 {
                let next = if base == 2 { rest >> 1 } else { rest / usize::from(base) };
                digits.push((rest - next * usize::from(base)) as u8);
                rest = next;
            }
            return Ok(digits);
        }
        self.afford_digits(meter)?;
        meter.afford(128 * self.words())?;
        Ok(self.big().in_radix(base).to_string().bytes().rev().map(|digit| digit - b'0').collect())
    }

    /// The inverse of [`Int::digits`].
    #[doc(hidden)]
    pub fn from_digits(digits: &[u8], base: u8, meter: &Meter) -> Result<Self> {
        if base == 2 && digits.len() < i64::BITS as usize {
            return Ok(Self::of(
                digits.iter().rev().fold(0, |high, &bit| high << 1 | i64::from(bit)),
            ));
        }
        let step =
            |value: i64, &digit: &u8| value.checked_mul(base.into())?.checked_add(digit.into());
        if let Some(small) = digits.iter().rev().try_fold(0, step) {
            return Ok(Self::of(small));
        }
        afford_product(digits.len() / 32, digits.len() / 32, 1.0, meter)?;
        let text: String = digits.iter().rev().map(|digit| char::from(b'0' + digit)).collect();
        Ok(Self::from_big(dashu_int::UBig::from_str_radix(&text, base.into()).unwrap_or_default()))
    }
}
