//! Decides what to try next, by the policy, and keeps what is found.

mod common;
mod engine;
mod pieces;
mod scheduler;

pub(crate) use common::Common;
pub(crate) use engine::{Engine, Goal, Sourced};
