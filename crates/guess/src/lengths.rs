//! Takes formulas for every length of an array to the kernel, once for all lengths.

use super::WhyUnproved;
use super::invariants::prove_every_length;
use base::budget::Meter;
use base::error::Recover;
use base::{Question, Result};
use kernel::{Failure, Theorem};
use rules::{Expr, Rules};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Verdict = Result<Arc<Theorem>, WhyUnproved>;

/// A formula, and the least length that it is to be proved for.
pub(crate) type Attempted = (Expr, usize);

/// Each formula that has been tried to the end.
#[derive(Default)]
pub struct LengthProofs(Mutex<Vec<(Attempted, Verdict)>>);

impl LengthProofs {
    fn tried(&self) -> MutexGuard<'_, Vec<(Attempted, Verdict)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn verdict(&self, attempted: &Attempted) -> Option<Verdict> {
        self.tried()
            .iter()
            .find(|(tried, _)| tried == attempted)
            .map(|(_, verdict)| verdict.clone())
    }

    pub fn theorem(&self, question: Question) -> Option<Arc<Theorem>> {
        let tried = self.tried();
        let mut theorems = tried.iter().filter_map(|(_, verdict)| verdict.as_ref().ok());
        theorems.find(|theorem| theorem.rule().question().answers(question)).cloned()
    }

    /// Where the length changes, play may come to any, so all are covered.
    pub fn prove(
        &self,
        rules: &Rules,
        formula: &Expr,
        least_length: usize,
        meter: &Meter,
    ) -> Result<Verdict> {
        let attempted = (formula.clone(), least_length);
        if let Some(verdict) = self.verdict(&attempted) {
            return Ok(verdict);
        }
        let least_length = if rules.resizes { 0 } else { least_length };
        let is_set = |variable: usize| !rules.variables[variable].is_given();
        let verdict =
            match (0..rules.variables.len()).any(is_set) && !formula.reads_variable(is_set) {
                true => Err(WhyUnproved::OnlyStarts),
                false => verdict(rules, formula, least_length, meter)?,
            };
        self.tried().push((attempted, verdict.clone()));
        Ok(verdict)
    }
}

fn verdict(rules: &Rules, formula: &Expr, least_length: usize, meter: &Meter) -> Result<Verdict> {
    Ok(match prove_every_length(rules, formula, least_length, meter).or_obstacle()? {
        Ok(Ok(theorem)) => Ok(theorem.into()),
        Ok(Err(objection)) if matches!(objection.failure, Failure::NoSummary) => {
            Err(WhyUnproved::NoWindow)
        }
        Ok(Err(_)) => Err(WhyUnproved::LooseSummaries),
        Err(limit) => Err(WhyUnproved::Limit(limit)),
    })
}
