//! What people are shown: words, source code, pictures and MONA files.

mod code;
mod comment;
mod english;
mod mona;
mod picture;
mod results;

#[cfg(test)]
pub(crate) use code::tests::run as run_program;
pub(crate) use code::{
    Body, Bound, BoxOfValues, Digit, Magnitudes, Memo, MoveFinder, SearchPlan, Solution,
    most_nested,
};
pub use code::{Language, PrintedMoves};
pub(crate) use english::{advice, verification, within_limits};
pub(crate) use mona::{Lemmas, mona};
pub use picture::Plot;
pub(crate) use picture::{Axis, Chart, Marks};
pub(crate) use results::*;
