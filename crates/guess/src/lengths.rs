//! Takes formulas for every length of an array to the kernel, once for all lengths.

use super::invariants::prove_every_length;

use base::budget::Meter;
use base::error::Recover;
use base::{Error, Question, Result};
use kernel::{Failure, Theorem};
use rules::{Expr, Rules};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What stands in the way of a proof for every length.
#[derive(Clone)]
pub enum LengthsOpen {
    /// The rules or the formula are not of the sort that a window describes.
    NoWindow,
    /// The formula ignores the variables that have starting values.
    OnlyStarts,
    Doubt,
    Limit(Error),
}

type Verdict = Result<Arc<Theorem>, LengthsOpen>;

/// A formula, and the least length that it is claimed for.
pub(crate) type Claimed = (Expr, usize);

/// Each claim that has been tried to the end.
#[derive(Default)]
pub struct LengthProofs(Mutex<Vec<(Claimed, Verdict)>>);

impl LengthProofs {
    fn tried(&self) -> MutexGuard<'_, Vec<(Claimed, Verdict)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn verdict(&self, claimed: &Claimed) -> Option<Verdict> {
        self.tried().iter().find(|(tried, _)| tried == claimed).map(|(_, verdict)| verdict.clone())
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
        let claimed = (formula.clone(), least_length);
        if let Some(verdict) = self.verdict(&claimed) {
            return Ok(verdict);
        }
        let least_length = if rules.resizes { 0 } else { least_length };
        let is_set = |variable: usize| !rules.variables[variable].is_given();
        let verdict =
            match (0..rules.variables.len()).any(is_set) && !formula.reads_variable(is_set) {
                true => Err(LengthsOpen::OnlyStarts),
                false => verdict(rules, formula, least_length, meter)?,
            };
        self.tried().push((claimed, verdict.clone()));
        Ok(verdict)
    }
}

fn verdict(rules: &Rules, formula: &Expr, least_length: usize, meter: &Meter) -> Result<Verdict> {
    Ok(match prove_every_length(rules, formula, least_length, meter).or_obstacle()? {
        Ok(Ok(theorem)) => Ok(theorem.into()),
        Ok(Err(objection)) if matches!(objection.failure, Failure::NoSummary) => {
            Err(LengthsOpen::NoWindow)
        }
        Ok(Err(_)) => Err(LengthsOpen::Doubt),
        Err(limit) => Err(LengthsOpen::Limit(limit)),
    })
}
