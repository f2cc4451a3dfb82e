//! A rule that is proved.

use super::{Measure, Obligation, Rule};
use base::Basis;
use rules::Rules;
use std::sync::Arc;

/// A rule that is right throughout its scope, in the game that it holds.
pub struct Theorem {
    rule: Arc<Rule>,
    evidence: Arc<Evidence>,
}

/// How a theorem was proved. Having this proves nothing; only a [`Theorem`] does.
pub enum Evidence {
    Induction {
        /// Every move lowers these, taken in dictionary order.
        ranking: Vec<Measure>,
        obligations: Vec<Obligation>,
    },
    Period,
    /// With a theorem for each piece.
    Pieces(Vec<Arc<Theorem>>),
    Summaries(super::SummaryProof),
    Restatement,
    /// It only rewrites a theorem that holds from this length of the array on, or at one length.
    Rewriting(Option<usize>),
    Exhaustion,
    /// It stands for a claim that follows from its rule.
    Corollary,
}

impl Theorem {
    pub(super) fn new(rule: Arc<Rule>, evidence: Evidence) -> Self {
        Self { rule, evidence: evidence.into() }
    }

    /// The least length from which it holds for every length of the `p[]` array, if it does.
    pub fn least_length(&self) -> Option<usize> {
        self.rule.rules().length?;
        match &*self.evidence {
            Evidence::Pieces(_) if !self.rule.is_narrowed() => Some(0),
            Evidence::Summaries(proof) => Some(proof.least_length),
            Evidence::Rewriting(least) => *least,
            _ => None,
        }
    }

    /// The theorem for the same game at another length, if its proof covers that.
    pub fn at_length(&self, rules: &Arc<Rules>) -> Option<Self> {
        let own = self.rule.rules();
        if !rules.is_same_game(own) {
            return None;
        }
        let rule = match self.least_length() {
            _ if rules.length == own.length => self.rule.clone(),
            Some(least) if rules.length >= Some(least) => {
                self.rule.at_length(rules.clone())?.into()
            }
            _ => return None,
        };
        Some(Self { rule, evidence: self.evidence.clone() })
    }

    pub fn rule(&self) -> &Arc<Rule> {
        &self.rule
    }

    pub fn evidence(&self) -> &Evidence {
        &self.evidence
    }
}

/// The only way in which the library comes to call something proved.
impl From<&Theorem> for Basis {
    fn from(_: &Theorem) -> Self {
        Self::Proved
    }
}
