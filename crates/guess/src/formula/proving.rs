//! Takes each formula for every length to the kernel as soon as it fits, since a proof is often
//! quicker than testing.

use super::SharedFormulas;
use crate::lengths::Attempted;
use crate::{Knowledge, Method};
use base::budget::Meter;
use base::{Question, Result};
use kernel::Theorem;
use rules::Rules;
use std::sync::Arc;

pub struct ProvingEveryLength {
    pub shared: Arc<SharedFormulas>,
    pub question: Question,
}

impl ProvingEveryLength {
    fn theorem(&self, rules: &Arc<Rules>) -> Option<Theorem> {
        self.shared.proofs.theorem(self.question)?.at_length(rules)
    }

    fn untried(&self) -> Option<Attempted> {
        let is_new = |attempted: &Attempted| self.shared.proofs.verdict(attempted).is_none();
        self.shared.fitted(self.question).into_iter().find(is_new)
    }
}

impl Method for ProvingEveryLength {
    fn is_ready(&self, known: &Knowledge) -> bool {
        self.theorem(&known.rules).is_some() || self.untried().is_some()
    }

    fn step(&mut self, known: &mut Knowledge, meter: &Meter) -> Result<()> {
        if let Some((formula, least_length)) =
            self.untried().filter(|_| self.theorem(&known.rules).is_none())
        {
            let _ = self.shared.proofs.prove(&known.rules, &formula, least_length, meter)?;
        }
        if let Some(theorem) = self.theorem(&known.rules) {
            known.rule_search_mut(theorem.rule().question()).settle(theorem);
        }
        Ok(())
    }
}
