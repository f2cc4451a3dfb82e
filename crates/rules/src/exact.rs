//! What a search must offer to the kernel, which cannot name one.

use super::Rules;
use base::budget::Meter;
use base::outcome::Value;
use base::{Int, Question, Result};
use std::sync::Arc;

/// The values that the rules give, and that rest on nothing else.
pub trait ExactValues {
    fn rules(&self) -> &Arc<Rules>;

    fn exact_value(&mut self, state: &[Int], question: Question, meter: &Meter) -> Result<Value>;
}
