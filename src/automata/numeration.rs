//! Ways of writing a number as digits.

use crate::budget::Meter;
use crate::{Int, Result};
use std::fmt;

pub(super) const LARGEST_BASE: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Numeration {
    /// From 2 to [`LARGEST_BASE`].
    Base(u8),
    /// The places are worth 1, 2, 3, 5, 8 and so on, and no two ones are adjacent.
    Fibonacci,
}

impl Numeration {
    pub(crate) const BINARY: Self = Self::Base(2);

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (2..=LARGEST_BASE as u8).map(Self::Base).chain([Self::Fibonacci])
    }

    /// How many digits there are.
    pub(crate) fn arity(self) -> usize {
        if let Self::Base(base) = self { base.into() } else { 2 }
    }

    /// What each place is worth, from the lowest. It is also how many numbers have that many digits.
    pub(crate) fn places(self) -> impl Iterator<Item = Int> {
        let pairs = std::iter::successors(Some((Int::ONE, Int::ONE)), move |(place, before)| {
            let next = match self {
                Self::Base(base) => place * &Int::of(base.into()),
                Self::Fibonacci => place + before,
            };
            Some((next, place.clone()))
        });
        pairs.map(|(place, _)| place)
    }

    /// The digits of a natural number, lowest first, without zeros at the end.
    pub(crate) fn digits(self, number: &Int, meter: &Meter) -> Result<Vec<u8>> {
        if let Self::Base(base) = self {
            let digits = number.digits(base, meter)?;
            meter.tick(1 + digits.len() / 8)?;
            return Ok(digits);
        }
        // Up to the first place that is worth more than the number, then greedily back down.
        let mut place = Int::ONE;
        let mut before = Int::ONE;
        let mut length = 0;
        while place <= *number {
            meter.tick(addition_ticks(&place))?;
            let next = &place + &before;
            before = std::mem::replace(&mut place, next);
            length += 1;
        }
        let mut digits = vec![0; length];
        let mut rest = number.clone();
        for digit in digits.iter_mut().rev() {
            meter.tick(addition_ticks(&place))?;
            let earlier = &place - &before;
            place = std::mem::replace(&mut before, earlier);
            if place <= rest {
                rest = &rest - &place;
                *digit = 1;
            }
        }
        Ok(digits)
    }

    pub(crate) fn value(self, digits: &[u8], meter: &Meter) -> Result<Int> {
        if let Self::Base(base) = self {
            meter.tick(1 + digits.len() / 8)?;
            return Int::from_digits(digits, base, meter);
        }
        let mut sum = Int::ZERO;
        for (place, &digit) in self.places().zip(digits) {
            if digit == 1 {
                meter.tick(2 * addition_ticks(&place))?;
                sum = &sum + &place;
            }
        }
        Ok(sum)
    }
}

/// The cost of adding to a number. A long one needs an allocation, after which its words are cheap.
pub(super) fn addition_ticks(number: &Int) -> usize {
    number.words().min(8 + number.words() / 8)
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Base(base) => write!(f, "base-{base}"),
            Self::Fibonacci => f.write_str("Fibonacci"),
        }
    }
}
