//! Primes and divisors. Every answer is certain; where certainty is out of reach, none is given.

use super::factoring;
use crate::Int;
use crate::Result;
use crate::budget::{Lease, Meter};
use crate::error::Limit;
use dashu_int::fast_div::ConstDivisor;

/// No composite below [`CERTAIN_BELOW`] passes the strong test to all of these bases
/// (Sorenson and Webster).
const BASES: [u32; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];
const CERTAIN_BELOW: u128 = 3_317_044_064_679_887_385_961_981;

pub fn is_prime(number: &Int, meter: &Meter) -> Result<bool> {
    if number.bit_length() <= 64 || number.is_negative() {
        meter.tick(10)?;
        return Ok(number.try_into().is_ok_and(|word| machine_prime::is_prime(word)));
    }
    meter.tick(13 * number.words())?;
    if BASES.iter().any(|&base| number.magnitude() % base == 0) {
        return Ok(false);
    }
    let ring = ConstDivisor::new(number.magnitude());
    let below = number - &Int::ONE;
    let odd = below.shifted_right(below.trailing_zeros()).magnitude();
    let one = ring.reduce(1);
    let minus_one = ring.reduce(-1);
    for base in BASES {
        meter.afford_time(400.0 * (number.words() as f64).powi(3))?;
        let first = ring.reduce(base).pow(&odd);
        let squares = std::iter::successors(Some(first.clone()), |power| Some(power.sqr()));
        if first != one && squares.take(below.trailing_zeros()).all(|power| power != minus_one) {
            return Ok(false);
        }
    }
    if *number < Int::from(CERTAIN_BELOW) {
        return Ok(true);
    }
    Err(Limit::ProbablePrime(number.clone()).into())
}

/// The positive divisors of a number other than 0, in ascending order.
pub fn divisors(number: &Int, meter: &Meter) -> Result<Vec<Int>> {
    let mut found = vec![Int::ONE];
    let mut lease = Lease::default();
    for (prime, exponent) in factors(number.abs(), meter)? {
        let before = found.len();
        lease.cover(before.saturating_mul(exponent + 1).saturating_mul(32), meter)?;
        for index in 0..before * exponent {
            meter.tick(20 + found[index].words())?;
            found.push(found[index].times(&prime, meter)?);
        }
    }
    found.sort();
    Ok(found)
}

/// Those of the absolute value, ascending and with repeats. 0 has none.
pub fn prime_factors(number: &Int, meter: &Meter) -> Result<Vec<Int>> {
    let mut all = Vec::new();
    for (prime, exponent) in factors(number.abs().max(Int::ONE), meter)? {
        meter.afford(2 * size_of::<Int>() * (all.len() + exponent))?;
        all.extend(std::iter::repeat_n(prime, exponent));
    }
    Ok(all)
}

/// The prime factors of a positive number, with their exponents.
fn factors(mut rest: Int, meter: &Meter) -> Result<Vec<(Int, usize)>> {
    let mut found = Vec::new();
    let mut trial = Int::of(2);
    let mut known_composite = false;
    // Trial division brings a long number down to one machine word, if anything does.
    while rest.bit_length() > 64 {
        if !known_composite && is_prime(&rest, meter)? {
            found.push((rest, 1));
            return Ok(found);
        }
        let mut exponent = 0;
        while let Some((quotient, remainder)) = rest.divided(&trial, meter)?
            && remainder.is_zero()
        {
            rest = quotient;
            exponent += 1;
        }
        if exponent > 0 {
            found.push((trial.clone(), exponent));
        }
        known_composite = exponent == 0;
        trial = &trial + &Int::ONE;
        meter.tick(10)?;
    }
    // Pollard's rho takes up to about the fourth root of the number in steps.
    meter.tick(30 + (1 << (rest.bit_length() / 4)) / 16)?;
    for equal in factoring::prime_factors((&rest).try_into()?).chunk_by(|a, b| a == b) {
        found.push((equal[0].into(), equal.len()));
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_numbers_agree_with_trial_division() {
        let meter = Meter::ample();
        for n in 1..3000 {
            let expected: Vec<_> = (1..=n).filter(|d| n % d == 0).map(Int::of).collect();
            assert_eq!(is_prime(&Int::of(n), &meter).unwrap(), expected.len() == 2);
            assert!(!is_prime(&Int::of(-n), &meter).unwrap());
            assert_eq!(divisors(&Int::of(-n), &meter).unwrap(), expected);
        }
    }

    #[test]
    fn long_numbers_are_settled_or_declined() {
        let prime = |n: u128| is_prime(&n.into(), &Meter::ample()).ok();
        assert_eq!(prime((1 << 64) + 13), Some(true));
        assert_eq!(prime((1 << 67) - 1), Some(false));
        // Composites that fool the first twelve bases, and all thirteen.
        assert_eq!(prime(318_665_857_834_031_151_167_461), Some(false));
        assert_eq!(prime(CERTAIN_BELOW), None);
        assert_eq!(divisors(&10u128.pow(30).into(), &Meter::ample()).unwrap().len(), 31 * 31);
    }
}
