//! Tests advice on how to win, one position at a time.

use base::budget::Meter;
use base::error::Limit;
use base::{Int, Outcome, Question, Result};
use kernel::Rule;
use rules::Move;
use rules::{Advice, Rules, Successor};
use search::Search;
use std::sync::Arc;
use strategy::Walk;

/// A won position at which advice fails.
pub struct BadAdvice {
    pub rules: Arc<Rules>,
    pub state: Vec<Int>,
    /// An advised move that loses. With none, no move follows the advice.
    pub losing: Option<Move>,
}

/// Whether a move leaves a lost position, by search.
pub fn leaves_lost(search: &mut Search, to: &Successor, meter: &Meter) -> Result<bool> {
    let rules = search.rules().clone();
    if rules.has_misere_splits() {
        return Ok(search.misere_outcome(&to.parts().collect::<Vec<_>>(), meter)? == Outcome::Lose);
    }
    let value = to.value(|part| search.value(part, rules.inductive(Question::Outcome), meter))?;
    Ok(value.ok_or(Limit::SplitsNeedValues)?.is_lost())
}

/// The same by a rule.
pub fn leaves_lost_by(rule: &Rule, to: &Successor, meter: &Meter) -> Result<bool> {
    let value =
        to.value(|part| rule.value(part, rule.rules().inductive(Question::Outcome), meter))?;
    Ok(value.ok_or(Limit::SplitsNeedValues)?.is_lost())
}

/// Advice for the game at one length.
pub struct Followed {
    rules: Arc<Rules>,
    advised: Arc<Rules>,
}

impl Followed {
    pub fn new(advice: &Advice, rules: &Arc<Rules>) -> Self {
        Self { rules: rules.clone(), advised: advice.followed_in(rules).into() }
    }

    /// For a won position.
    pub fn failure_at(
        &self,
        state: &[Int],
        mut wins: impl FnMut(&Successor) -> Result<bool>,
        meter: &Meter,
    ) -> Result<Option<BadAdvice>> {
        let failure =
            |losing| Some(BadAdvice { rules: self.rules.clone(), state: state.to_vec(), losing });
        let mut walk = Walk::new(self.advised.clone(), state, meter)?;
        let mut has_move = false;
        while walk.advance(|_| Ok(true), meter)? {
            has_move = true;
            if !wins(walk.result())? {
                return Ok(failure(Some(walk.current())));
            }
        }
        let is_stuck = !has_move
            && Walk::new(self.rules.clone(), state, meter)?.advance(|_| Ok(true), meter)?;
        Ok(if is_stuck { failure(None) } else { None })
    }
}
