//! Integers of any size.

mod costly;
mod factoring;
mod int;
mod literal;
mod primes;

pub(crate) use int::BIG_BYTES;
pub use int::Int;
pub use literal::{read_integer, read_literal, read_natural};
pub use primes::{divisors, is_prime, prime_factors};
