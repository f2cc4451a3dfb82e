//! From a table of values to an automaton, a period or a formula. Trusted with nothing.

pub(crate) mod formula;
mod learn;
mod period;
mod schedule;
mod spot_check;

pub(crate) use learn::learn;
pub(crate) use period::guess_period;
pub(crate) use schedule::{Round, schedule};
pub(crate) use spot_check::{obeys_rules, spot_check};
