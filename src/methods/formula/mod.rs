//! Looks for a short formula that fits a game.
//!
//! `synthesiser` builds terms by size and joins their comparisons into decisions. `fitting` gives it
//! examples and judges what it proposes. `search` gathers the examples and attacks the result.

mod comparisons;
mod decisions;
mod fitting;
mod method;
mod operations;
mod restating;
mod search;
mod synthesiser;
mod terms;
mod trial;
mod vocabulary;

pub(crate) use method::SharedFormulas;
pub(crate) use restating::{StatedFormula, formula_for};
pub(crate) use search::{Effort, FormulaSearch, FoundFormula};

use crate::language::Expr;

/// The samples that terms are compared on: one for each bit of a mask.
const SAMPLES: usize = 128;
type Mask = u128;
/// A term's value at each sample.
type Row = [i32; SAMPLES];

/// A formula, with its size by the costs of the vocabulary and the operations.
#[derive(Clone)]
struct Formula {
    size: usize,
    expr: Expr,
}

/// A position, as the value of each of the vocabulary's words, and the value that the formula must have.
#[derive(Clone, PartialEq)]
struct Sample {
    words: Vec<i32>,
    value: i32,
}
