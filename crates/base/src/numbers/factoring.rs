//! Factoring numbers that fit a machine word.

use dashu_int::ops::Gcd;
use machine_prime::is_prime;
use num_modular::{Montgomery, Reducer};

/// Factors below this are found by trial division.
const TRIAL_LIMIT: u64 = 256;
/// The steps of Pollard's rho that share one greatest common divisor.
const BATCH: usize = 64;

/// The prime factors of a positive number in ascending order, each as often as it divides.
pub(super) fn prime_factors(number: u64) -> Vec<u64> {
    let mut factors = vec![2; number.trailing_zeros() as usize];
    let mut rest = number >> number.trailing_zeros();
    let mut trial = 3;
    while trial < TRIAL_LIMIT && trial * trial <= rest {
        while rest.is_multiple_of(trial) {
            factors.push(trial);
            rest /= trial;
        }
        trial += 2;
    }
    let mut unsplit = Vec::new();
    while rest > 1 {
        if rest < trial * trial || is_prime(rest) {
            factors.push(rest);
            rest = unsplit.pop().unwrap_or(1);
        } else {
            let divisor = proper_divisor(rest);
            unsplit.push(divisor);
            rest /= divisor;
        }
    }
    factors.sort_unstable();
    factors
}

/// For an odd composite number.
fn proper_divisor(number: u64) -> u64 {
    let root = number.isqrt();
    if root * root == number {
        return root;
    }
    let mut increment = 1;
    loop {
        let divisor = pollard_rho(number, increment);
        if divisor != number {
            return divisor;
        }
        increment += 1;
    }
}

/// A divisor above 1, from a cycle of `x * x + increment` that Brent's method finds.
/// It is the number itself when the cycles of all its factors close at the same step.
fn pollard_rho(number: u64, increment: u64) -> u64 {
    let ring = Montgomery::<u64>::new(number);
    let increment = ring.transform(increment);
    let step = |x: u64| ring.add(&ring.sqr(x), &increment);
    let mut hare = increment;
    let mut batches = 1;
    loop {
        let tortoise = hare;
        for _ in 0..batches {
            let batch_start = hare;
            let mut product = 1;
            for _ in 0..BATCH {
                hare = step(hare);
                product = ring.mul(&product, &hare.abs_diff(tortoise));
            }
            if number.gcd(product) == 1 {
                continue;
            }
            // The batch may hold several factors, so it is gone through again a step at a time.
            hare = batch_start;
            loop {
                hare = step(hare);
                let divisor = number.gcd(hare.abs_diff(tortoise));
                if divisor > 1 {
                    return divisor;
                }
            }
        }
        batches *= 2;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_trial_division(mut rest: u64) -> Vec<u64> {
        let mut factors = Vec::new();
        let mut trial = 2;
        while trial * trial <= rest {
            if rest.is_multiple_of(trial) {
                factors.push(trial);
                rest /= trial;
            } else {
                trial += 1;
            }
        }
        if rest > 1 {
            factors.push(rest);
        }
        factors
    }

    #[test]
    fn agrees_with_trial_division() {
        let mut rng = fastrand::Rng::with_seed(1);
        let random = (0..2000).map(|_| rng.u64(1..1 << 36));
        for number in (1..300_000).chain(random) {
            let expected = by_trial_division(number);
            assert_eq!(prime_factors(number), expected);
            assert_eq!(is_prime(number), expected.len() == 1, "{number}");
        }
    }

    #[test]
    fn splits_powers_pseudoprimes_and_products_of_large_primes() {
        let cases: [&[u64]; 7] = [
            &[257; 7],
            &[2_642_239; 3],
            &[4_294_967_291; 2],
            &[4_294_967_279, 4_294_967_291],
            // A strong pseudoprime to the first nine prime bases.
            &[149_491, 747_451, 34_233_211],
            &[3, 5, 17, 257, 641, 65_537, 6_700_417],
            &[u64::MAX - 58],
        ];
        for factors in cases {
            assert_eq!(prime_factors(factors.iter().product()), factors);
        }
    }
}
