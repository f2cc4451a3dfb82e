//! Uniform sampling of the members of a set, by counting paths, for test cases.

use super::solutions::{Solutions, Step};
use base::budget::Meter;
use base::{Int, Result};

impl Solutions {
    /// Members drawn evenly at random, after the one with the greatest high digits.
    pub fn draw(
        &self,
        count: usize,
        rng: &mut fastrand::Rng,
        meter: &Meter,
    ) -> Result<Vec<Vec<Int>>> {
        if self.ends.is_empty() {
            return Ok(Vec::new());
        }
        meter.tick(self.steps.len())?;
        // The paths to each node, as a share of those to its layer.
        let mut shares = vec![0.0; self.nodes];
        shares[0] = 1.0;
        for layer in (0..self.length()).map(|place| self.layer(place)) {
            let total: f64 = layer.iter().map(|step| shares[step.from as usize]).sum();
            for step in layer {
                shares[step.to as usize] += shares[step.from as usize] / total;
            }
        }
        let digit_sum = |step: &Step| (0..self.free).map(|free| f64::from(step.digit(free))).sum();
        let mut members = vec![self.member_by_key(digit_sum, meter)?];
        for _ in 0..count {
            // The largest of these keys falls on each step in proportion to its share.
            let key = |step: &Step| rng.f64().ln() / shares[step.from as usize];
            members.push(self.member_by_key(key, meter)?);
        }
        Ok(members)
    }

    /// The member found by going back from an end, always along the step with the largest key.
    fn member_by_key(&self, mut key: impl FnMut(&Step) -> f64, meter: &Meter) -> Result<Vec<Int>> {
        meter.tick(10 + self.steps.len() + self.length() * (2 + self.free))?;
        let mut digits = vec![vec![0; self.length()]; self.free];
        let mut goal = self.ends.clone();
        for place in (0..self.length()).rev() {
            let open = self.layer(place).iter().filter(|step| goal.contains(&step.to));
            let best = open.map(|step| (key(step), step)).max_by(|(a, _), (b, _)| a.total_cmp(b));
            let Some((_, step)) = best else { break };
            for (free, digits) in digits.iter_mut().enumerate() {
                digits[place] = step.digit(free);
            }
            goal = vec![step.from];
        }
        digits.iter().map(|digits| self.numeration.value(digits, meter)).collect()
    }
}
