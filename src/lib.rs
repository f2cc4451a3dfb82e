//! Solves two-player impartial games.

pub mod contest;
mod error;
pub mod input;
mod outcome;

pub use error::{Error, ErrorKind, Result};
pub use outcome::Outcome;
