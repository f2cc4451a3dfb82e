//! The rules language: from text to a checked game, and what that game means.
//!
//! Text passes through `lexer`, `parser`, `resolve` and `declare`, and becomes the typed trees of
//! `expr` inside the `model`. `eval`, `lists`, `calls`, `moves` and `starts` give those their meaning.

mod advice;
mod alphabet;
mod bits;
mod build;
mod builtin;
mod calls;
mod constants;
mod declare;
mod eval;
pub(crate) mod expr;
mod function;
mod game;
mod interval;
mod invariants;
mod layout;
mod lexer;
mod lists;
pub(crate) mod model;
mod moves;
mod narrow;
mod notation;
pub(crate) mod operator;
mod parser;
mod piles;
mod play;
mod position;
pub(crate) mod problem;
#[cfg(test)]
pub(crate) mod random;
mod ranges;
mod region;
mod resolve;
mod rewrite;
mod setup;
mod shown;
mod source;
mod starts;
mod successor;
mod syntax;
mod variables;
pub(crate) mod view;

pub(crate) use advice::Advice;
pub(crate) use bits::BitTest;
pub(crate) use constants::Constants;
pub(crate) use eval::{Env, Members, element_at};
pub(crate) use expr::{Expr, Type};
pub use game::Game;
pub(crate) use layout::Layout;
pub(crate) use model::Rules;
pub(crate) use moves::{Cursor, Odometer};
pub use position::{Move, Part, Position};
pub(crate) use region::Bounds;
pub use region::Region;
pub use setup::Setup;
pub(crate) use starts::StartingStates;
pub(crate) use successor::Successor;
pub use variables::Variable;
