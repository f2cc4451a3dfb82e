//! The intermediate representation (IR): the one form that rules and formulas are lowered to.
//!
//! `tree` defines it and `lower` makes it, with the recurrence that `algebra` gives. The passes over
//! it are `bounds` (interval analysis), `dead_code` and `unroll` (partial evaluation). The crate
//! `search` runs it, and `emit` prints it.

mod algebra;
mod bounds;
mod dead_code;
mod lower;
mod tree;
mod unroll;

pub use algebra::{Algebra, Options, Recurrence, algebra};
pub use bounds::{Bound, LONGEST_ARRAY, Magnitudes, Peaks, simplify};
pub use dead_code::{Uses, remove_dead_code};
pub use lower::{Lowering, Target, Trying, Write};
pub use tree::{Block, Change, Function, Op, Primitive, Stmt, Type, Var, refuse};
pub use unroll::{Template, templates, unrolled};
