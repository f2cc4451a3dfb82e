//! The only code that can make a [`Theorem`]. Everything that is called proved is one.
//!
//! There are five ways to one:
//!
//! - `induction`: an automaton has no move into its lost positions from them and one from every
//!   other, and the game ends.
//! - `period`: the values of a take-and-break game repeat for long enough.
//! - `restate`: automata show that a formula says what a theorem says.
//! - `exhaustion`: a formula agrees with the exact value at every position of a finite region.
//! - `corollary`: advice on how to win, or a period, follows from a theorem.
//!
//! Nothing here guesses a rule or decides how much work something deserves.

mod candidate;
mod certificate;
mod checker;
mod corollary;
mod exhaustion;
mod heap_game;
mod induction;
mod obligations;
mod period;
mod region;
mod restate;
mod rule;
mod termination;
#[cfg(test)]
mod tests;
mod theorem;
mod verify;

pub(crate) use candidate::{Candidate, Transitions};
pub(crate) use certificate::certificate;
pub(crate) use checker::{Failure, Objection, Obligation};
pub(crate) use corollary::Corollary;
pub(crate) use exhaustion::{Counterexample, Exact, Exhaustion};
pub(crate) use heap_game::TakeAndBreak;
pub(crate) use induction::Induction;
pub(crate) use period::{HeapValues, Repetition};
pub(crate) use region::SymbolicRegion;
pub(crate) use restate::{Comparison, restate};
pub(crate) use rule::{Form, Rule, Scope};
pub(crate) use termination::Measure;
pub(crate) use theorem::{Evidence, Theorem};
pub(crate) use verify::verify;
