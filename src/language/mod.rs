//! Text to a checked game, and evaluation.
//!
//! Text passes through `lexer`, `parser` and `resolve` and becomes the `model`, once for each
//! length of a `p[]` array. `eval`, `moves` and `starts` give the model its meaning.

mod builtin;
mod declare;
mod eval;
mod game;
mod interval;
mod lexer;
pub(crate) mod model;
mod moves;
mod narrow;
pub(crate) mod operator;
mod parser;
mod play;
mod position;
mod print;
mod resolve;
mod source;
mod starts;
mod successor;
pub(crate) mod syntax;

pub(crate) use eval::{Env, Values, element_at};
pub use game::{Game, Setup};
pub(crate) use moves::{Cursor, Odometer};
pub use position::{Move, Part, Position};
pub(crate) use print::{read_syntax, tidy};
pub(crate) use resolve::Type;
pub(crate) use starts::Starts;
pub(crate) use successor::Successor;
