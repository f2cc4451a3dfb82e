//! One component of a lexicographic ranking function.

use base::{Int, Result};
use logic::{Encoder, Number};

/// The natural number `max(0, constant + the weighted sum of the state)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    pub weights: Vec<i64>,
    pub constant: Int,
}

impl Measure {
    /// Before it is raised to 0.
    pub(super) fn at(&self, state: &[Number], encoder: &mut Encoder) -> Result<Number> {
        let mut sum = Number::from(self.constant.clone());
        for (&weight, number) in self.weights.iter().zip(state).filter(|(weight, _)| **weight != 0)
        {
            sum = encoder.plus_times(&sum, weight, number)?;
        }
        Ok(sum)
    }
}
