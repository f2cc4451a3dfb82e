//! Decides what to try next, by the policy, and keeps what is found.

mod engine;
mod pieces;
mod scheduler;

pub(crate) use engine::{Engine, Goal, Sourced};
pub(crate) use pieces::Common;
pub(crate) use scheduler::AllLengths;
