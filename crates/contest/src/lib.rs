//! Two contest problems in closed form, with their input and output.
//!
//! Both rules are proved in `docs/contest.md`.

mod cases;
mod decimal;
pub mod five_pile;
pub mod sand;
mod stream;
