//! The ways to an answer or a rule. Apart from search, they are trusted with nothing: what they
//! guess is a theorem only if the kernel proves it, and a conjecture only if it survives attack.

mod advice;
mod attack;
mod drawing;
mod examples;
mod finding;
mod formula;
mod invariants;
mod knowledge;
mod learning;
mod lengths;
mod periods;
mod proving;
mod random;
mod ranking;
mod sampling;
mod searching;
mod stretches;
mod survey;
mod testing;

use crate::Result;
use crate::budget::Meter;
pub(crate) use advice::{BadAdvice, Followed, leaves_lost, leaves_lost_by};
pub(crate) use attack::Flaw;
pub(crate) use drawing::{Drawer, Parts, Scale};
pub(crate) use examples::Examples;
pub use finding::Basis;
pub(crate) use finding::{Finding, Reach, Tested};
pub(crate) use formula::{
    Coverage, Effort, FormulaSearch, FoundFormula, SharedFormulas, StatedFormula, Synthesis,
    formula_for, formula_for_piece, guess_advice,
};
pub(crate) use knowledge::{
    Demand, Guess, Knowledge, Nearest, Reason, Rejection, RuleSearch, WhyUnproved,
};
pub(crate) use learning::{Learning, ThinLearning, only_positions};
pub(crate) use lengths::{LengthsOpen, ProvingEveryLength};
pub(crate) use periods::Periods;
pub(crate) use proving::{Attempt, Proving, refutation};
pub(crate) use sampling::Sampler;
pub(crate) use searching::Searching;
pub(crate) use testing::Testing;

/// One resumable way of adding to what is known. The scheduler decides when each has a turn.
pub(crate) trait Method {
    /// Whether it has something to do.
    fn is_ready(&self, known: &Knowledge) -> bool;

    /// Does the next piece of its work. If the meter ends that early, a later call goes on from
    /// there or does the piece again, so an error must never be recorded as a result.
    fn step(&mut self, known: &mut Knowledge, meter: &Meter) -> Result<()>;
}
