//! Decides what to try next, by the policy, and keeps what is found.

mod engine;
mod scheduler;

pub(crate) use engine::{Engine, Goal, Sourced};
