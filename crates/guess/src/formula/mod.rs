//! Looks for a short formula that fits a game.
//!
//! A `vocabulary` holds the game's variables, `views` of its arrays, and the words that `patterns`
//! and `sequences` find in a table. `synthesiser` builds `terms` and `folds` by size, and joins
//! their `comparisons` into `decisions`. `fitting` runs it for one of several `plans` after another,
//! and judges what it proposes. `search` gathers the examples, and puts the result on `trial`.

mod advising;
mod bodies;
mod cases;
mod comparisons;
mod decisions;
mod fitting;
mod folds;
mod mask;
mod method;
mod operations;
mod patterns;
mod plans;
mod points;
mod recursions;
mod reductions;
mod restating;
mod search;
mod sequences;
mod style;
mod sums;
mod synthesiser;
mod terms;
#[cfg(test)]
mod tests;
mod trial;
mod views;
mod vocabulary;

pub use advising::guess_advice;
pub use method::{SharedFormulas, Synthesis};
pub use restating::{formula_for, formula_for_piece};
pub use search::{Coverage, Effort, FormulaSearch};

use mask::Mask;
use rules::Expr;

/// The samples that terms are compared on: one for each bit of a mask.
const SAMPLES: usize = 256;
/// A term's value at each sample.
type Row = [i32; SAMPLES];

/// A formula, with its size by the costs of the vocabulary and the operations.
#[derive(Clone)]
struct Formula {
    size: usize,
    expr: Expr,
}

impl Formula {
    fn new(expr: Expr, size: usize) -> Self {
        Self { size, expr }
    }
}

/// A position, as the value of each word, condition and view of a vocabulary, and the value that
/// the formula must have.
#[derive(Clone, PartialEq)]
struct Sample {
    words: Vec<i32>,
    conditions: Vec<bool>,
    views: Vec<Vec<i32>>,
    value: i32,
}
