//! Sets of tuples of natural numbers, as finite automata. Knows nothing about games.
//!
//! The numbers of a tuple are written on *tracks*, and read a *column* of digits at a time, the
//! lowest first. Each state's transitions are a decision diagram over the tracks, so many tracks
//! cost little. Every automaton keeps two invariants: columns of zeros at the end change nothing,
//! and each track of an accepted word is the way in which its numeration writes some number.
//!
//! The numbers given to `Meter::tick` are measured, so that a tick is about 10 ns of work.

mod arithmetic;
mod ascending;
mod automaton;
mod boolean;
mod compile;
mod diagram;
mod linear;
mod logic;
mod lookup;
mod machine;
mod minimisation;
mod numeration;
mod partition;
mod predecessors;
mod projection;
mod reachability;
mod recurrences;
mod reversal;
mod runner;
mod sampling;
mod solutions;
#[cfg(test)]
mod tests;

pub use ascending::Ascending;
pub use automaton::Automaton;
pub use compile::Compiler;
pub use diagram::{Edge, Target, Track};
pub use linear::Linear;
pub use logic::{Form, Sentence};
pub use lookup::{Fixed, Lookup};
pub use numeration::Numeration;
pub use runner::Runner;
pub use solutions::{Query, Solutions};
