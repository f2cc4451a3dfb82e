//! Rewritings of a recurrence that keep the value of every state, and the analyses that they share.

pub(crate) mod derived;
pub(crate) mod narrowing;
pub(crate) mod paths;
pub(crate) mod ranking;
pub(crate) mod safety;
pub(crate) mod simplification;
