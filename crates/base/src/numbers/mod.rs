//! The work on integers that takes a meter: long products, factoring, and reading them.

mod costly;
mod factoring;
mod literal;
mod primes;

pub use literal::{read_integer, read_literal, read_natural};
pub use primes::{divisors, is_prime, prime_factors};
