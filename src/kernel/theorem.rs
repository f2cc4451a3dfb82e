//! A rule that is proved.

use super::{Measure, Obligation, Rule};
use std::sync::Arc;

/// A rule that is right throughout its scope, in the game that it holds.
pub(crate) struct Theorem {
    rule: Arc<Rule>,
    evidence: Evidence,
}

/// How a theorem was proved. Having this proves nothing; only a [`Theorem`] does.
pub(crate) enum Evidence {
    Induction {
        /// Every move lowers these, taken in dictionary order.
        ranking: Vec<Measure>,
        obligations: Vec<Obligation>,
    },
    Period,
    Restatement,
    Exhaustion,
    /// It stands for a claim that follows from its rule.
    Corollary,
}

impl Theorem {
    pub(super) fn new(rule: Arc<Rule>, evidence: Evidence) -> Self {
        Self { rule, evidence }
    }

    pub(crate) fn rule(&self) -> &Arc<Rule> {
        &self.rule
    }

    pub(crate) fn evidence(&self) -> &Evidence {
        &self.evidence
    }
}
