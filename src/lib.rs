//! Solves two-player impartial games: rules in, proven solver out.
//!
//! Load a [`Game`], read a [`Position`], and ask a [`Solver`] within a [`Budget`].
//! Every [`Answer`] says what it rests on.
//!
//! ```
//! use nimwit::{Budget, Game, Outcome, Question, Solver};
//!
//! let game = Game::parse("state n  move take(x in {1, 3, 4}) { n -= x }")?;
//! let solver = Solver::new(&game, Budget::default());
//! let answer = solver.solve(&game.position("14")?, Question::Outcome)?;
//! assert_eq!(answer.outcome(), Outcome::Lose);
//! # Ok::<(), nimwit::Error>(())
//! ```
//!
//! [`contest`] has two contest problems in closed form.

mod automata;
mod budget;
pub mod contest;
mod error;
mod heaps;
pub mod input;
mod kernel;
mod language;
mod logic;
mod methods;
mod numbers;
mod outcome;
mod plan;
mod policy;
mod query;
mod report;
mod search;
mod strategy;

pub use budget::{Budget, Progress};
pub use error::{Argument, Error, ErrorKind, Location, Remedy, Result};
pub use language::{Game, Move, Part, Position, Region, Setup, Variable};
pub use methods::Basis;
pub use numbers::Int;
pub use outcome::{Outcome, Question};
pub use query::{
    Answer, Case, Check, Count, Judged, Judging, LegalMoves, Moves, Program, Proof, Row, Rows,
    Solver, TestCases, TestFiles, Verdict, Verification, WinningMove, verify,
};
pub use report::{Language, Plot, PrintedMoves};
