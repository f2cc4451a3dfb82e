//! Numeration systems: integer bases, and greedy representations in a linear recurrence, such as
//! Zeckendorf's.

use base::budget::Meter;
use base::{Int, Result};
use std::fmt;

pub(super) const LARGEST_BASE: usize = 10;

/// The place after 10^18 then still fits the 64 bits of a written program.
const LARGEST_RECURRENCE: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Numeration {
    /// From 2 to `LARGEST_BASE`.
    Base(u8),
    /// For `a >= b >= 1`, the places are worth 1, `a + 1`, and then `a` times the last plus `b`
    /// times the one before. The largest that fits is taken first. So no digit exceeds `a`, and
    /// the digit below an `a` is less than `b`.
    Recurrence(u8, u8),
}

impl Numeration {
    pub const BINARY: Self = Self::Base(2);
    pub const FIBONACCI: Self = Self::Recurrence(1, 1);

    pub fn all() -> impl Iterator<Item = Self> {
        let recurrences =
            (1..=LARGEST_RECURRENCE).flat_map(|a| (1..=a).map(move |b| Self::Recurrence(a, b)));
        (2..=LARGEST_BASE as u8).map(Self::Base).chain(recurrences)
    }

    /// How many digits there are.
    pub fn arity(self) -> usize {
        match self {
            Self::Base(base) => base.into(),
            Self::Recurrence(a, _) => usize::from(a) + 1,
        }
    }

    /// Whether the digit `high` may stand just above the digit `low`.
    pub fn allows(self, high: usize, low: usize) -> bool {
        !matches!(self, Self::Recurrence(a, b) if high == usize::from(a) && low >= usize::from(b))
    }

    /// The worth of the place after two others.
    fn after(self, before: &Int, last: &Int) -> Int {
        match self {
            Self::Base(base) => last * &Int::of(base.into()),
            Self::FIBONACCI => last + before,
            Self::Recurrence(a, b) => &(last * &Int::of(a.into())) + &(before * &Int::of(b.into())),
        }
    }

    /// What each place is worth, from the lowest. It is also how many numbers have that many digits.
    pub fn places(self) -> impl Iterator<Item = Int> {
        let first = (Int::ONE, Int::from(self.arity()));
        let next =
            move |(place, above): &(Int, Int)| Some((above.clone(), self.after(place, above)));
        std::iter::successors(Some(first), next).map(|(place, _)| place)
    }

    /// The digits of a natural number, lowest first, without zeros at the end.
    pub fn digits(self, number: &Int, meter: &Meter) -> Result<Vec<u8>> {
        let (a, b) = match self {
            Self::Recurrence(a, b) => (Int::of(a.into()), Int::of(b.into())),
            Self::Base(base) => {
                let digits = number.digits(base, meter)?;
                meter.tick(1 + digits.len() / 8)?;
                return Ok(digits);
            }
        };
        if let Some(small) = number.small() {
            let digits = self.digits_of_small(small as u64);
            meter.tick(digits.len().saturating_sub(1) + digits.len() * (self.arity() / 2))?;
            return Ok(digits);
        }
        // Up to the last place that fits, then back down. Keeping them all would take quadratic memory.
        let (mut place, mut above) = (Int::ONE, Int::from(self.arity()));
        let mut length = usize::from(!number.is_zero());
        while above <= *number {
            meter.tick(addition_ticks(&above))?;
            let next = self.after(&place, &above);
            place = std::mem::replace(&mut above, next);
            length += 1;
        }
        let mut digits = vec![0; length];
        let mut rest = number.clone();
        for digit in digits.iter_mut().rev() {
            meter.tick(self.arity() * addition_ticks(&place) / 2)?;
            while place <= rest {
                rest = &rest - &place;
                *digit += 1;
            }
            let below = match self {
                Self::FIBONACCI => &above - &place,
                _ => (&above - &(&place * &a)).div_mod(&b).unwrap_or_default().0,
            };
            above = std::mem::replace(&mut place, below);
        }
        Ok(digits)
    }

    /// As [`Self::places`], as far as they fit a `u64`.
    fn small_places(self) -> impl Iterator<Item = u64> {
        let (a, b) = match self {
            Self::Base(base) => (u128::from(base), 0),
            Self::Recurrence(a, b) => (a.into(), u128::from(b)),
        };
        let next = move |&(place, above): &(u128, u128)| Some((above, a * above + b * place));
        let places = std::iter::successors(Some((1, self.arity() as u128)), next);
        places.map_while(|(place, _)| place.try_into().ok())
    }

    fn digits_of_small(self, mut rest: u64) -> Vec<u8> {
        let mut places = Vec::with_capacity(2 * u64::BITS as usize);
        places.extend(self.small_places().take_while(|&place| place <= rest));
        let mut digits = vec![0; places.len()];
        for (digit, place) in digits.iter_mut().zip(places).rev() {
            // A fixed number of rounds leaves no branch to mispredict.
            for _ in 1..self.arity() {
                let fits = place <= rest;
                rest -= place * u64::from(fits);
                *digit += u8::from(fits);
            }
        }
        digits
    }

    pub fn value(self, digits: &[u8], meter: &Meter) -> Result<Int> {
        if let Self::Base(base) = self {
            meter.tick(1 + digits.len() / 8)?;
            return Int::from_digits(digits, base, meter);
        }
        let terms = self.small_places().zip(digits);
        let (count, sum) = terms.fold((0, 0), |(count, sum), (place, &digit)| {
            (count + 1, sum + u128::from(place) * u128::from(digit))
        });
        if count == digits.len() {
            meter.tick(2 * digits.iter().map(|&digit| usize::from(digit)).sum::<usize>())?;
            return Ok(sum.into());
        }
        let mut sum = Int::ZERO;
        for (place, &digit) in self.places().zip(digits) {
            for _ in 0..digit {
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
            &Self::FIBONACCI => f.write_str("Fibonacci"),
            Self::Recurrence(a, b) => write!(f, "recurrence-{a}-{b}"),
        }
    }
}
