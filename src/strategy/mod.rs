//! Outcomes, moves and counts from values.

mod walk;

pub(crate) use walk::Walk;
