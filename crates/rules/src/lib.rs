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
mod exact;
pub mod expr;
mod function;
mod game;
mod interval;
mod invariants;
mod layout;
mod lexer;
mod lists;
pub mod model;
mod moves;
mod narrow;
mod notation;
pub mod operator;
mod parser;
mod piles;
mod play;
mod position;
pub mod problem;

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
pub mod view;

pub use advice::Advice;
pub use bits::BitTest;
pub use constants::Constants;
pub use eval::{Env, Members, element_at};
pub use exact::ExactValues;
pub use expr::{Expr, Type};
pub use game::Game;
pub use layout::Layout;
pub use model::Rules;
pub use moves::{Cursor, Odometer};
pub use position::{Move, Part, Position};
pub use problem::Case;
pub use region::Bounds;
pub use region::Region;
pub use setup::Setup;
pub use starts::StartingStates;
pub use successor::Successor;
pub use variables::Variable;
