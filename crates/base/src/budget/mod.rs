//! Time, work, memory, progress and cancelling.

mod allowance;
mod lease;
mod memory;
mod meter;
#[cfg(test)]
mod tests;

pub use crate::progress::{Activity, Progress};
pub use allowance::{Budget, Work};
pub use lease::Lease;
pub use memory::Account;
pub use meter::{Meter, Remainder, Turn};
