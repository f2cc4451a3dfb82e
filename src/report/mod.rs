//! What people are shown: the results of questions in words, and MONA files.

mod english;
mod mona;
mod results;

pub(crate) use english::*;
pub(crate) use mona::{Lemmas, mona};
pub(crate) use results::*;
