//! Takes guesses to the kernel.

use super::attack::{Flaw, is_seen_wrong};
use super::knowledge::ProofState;
use super::{Attempt, Finding, Knowledge, Method, Reason, RuleSearch, WhyUnproved};
use base::budget::Meter;
use base::error::{Limit, Recover};
use base::{Question, Result};
use kernel::{Objection, Rule, Scope};

/// Either gives each new guess one turn, or goes on with those for which that was not enough.
pub struct Proving {
    pub question: Question,
    pub takes_new: bool,
}

impl Proving {
    fn next_guess(&self, rule_search: &RuleSearch) -> Option<usize> {
        let waiting = rule_search.guesses.iter().enumerate().filter_map(|(index, guess)| {
            match &guess.proof {
                ProofState::Untried if self.takes_new => Some((0, index)),
                ProofState::Paused(attempt) if !self.takes_new => Some((attempt.spent, index)),
                _ => None,
            }
        });
        waiting.min().map(|(_, index)| index)
    }
}

impl Method for Proving {
    fn is_ready(&self, known: &Knowledge) -> bool {
        self.next_guess(known.rule_search(self.question)).is_some()
    }

    fn step(&mut self, known: &mut Knowledge, meter: &Meter) -> Result<()> {
        let rule_search = known.rule_search_mut(self.question);
        let Some(index) = self.next_guess(rule_search) else { return Ok(()) };
        let guess = &mut rule_search.guesses[index];
        let rule = guess.rule.clone();
        if self.takes_new {
            let may_be_inductive = rule.is_narrowed()
                && rule.rules().starts_cover_play()
                && rule.rules().length.is_none();
            guess.proof = if rule.covers_play() || may_be_inductive {
                ProofState::Paused(Attempt::new(rule.clone()).into())
            } else if rule.is_narrowed() {
                ProofState::Blocked(WhyUnproved::OnlyLimits)
            } else {
                ProofState::Blocked(WhyUnproved::OnlyStarts)
            };
        }
        let ProofState::Paused(attempt) = &mut guess.proof else { return Ok(()) };
        let before = meter.used();
        let result = attempt.advance(&mut rule_search.encodings, meter);
        attempt.spent += meter.used().saturating_sub(before);
        match result.or_obstacle()? {
            Ok(Ok(theorem)) if theorem.rule().is_narrowed() => {
                guess.proof = ProofState::Blocked(WhyUnproved::OnlyLimits);
                rule_search.within_limits = Some(Finding::proved(theorem));
            }
            Ok(Ok(theorem)) => drop(rule_search.settle(theorem)),
            _ if rule.is_narrowed() => guess.proof = ProofState::Blocked(WhyUnproved::OnlyLimits),
            Ok(Err(objection)) => match refutation(&rule, &objection, meter)? {
                Some(reason) => rule_search.reject(index, reason),
                None if attempt.has_no_automaton => {
                    guess.proof =
                        ProofState::Blocked(WhyUnproved::Limit(Limit::NoAutomatonForFormula.into()))
                }
                None => {
                    guess.proof =
                        ProofState::Blocked(WhyUnproved::Doubt(objection, attempt.bounded.clone()))
                }
            },
            Err(limit) => guess.proof = ProofState::Blocked(WhyUnproved::Limit(limit)),
        }
        Ok(())
    }
}

/// Why a rule is wrong, if the kernel's objection shows that it is, and not only that it is unproved.
pub fn refutation(rule: &Rule, objection: &Objection, meter: &Meter) -> Result<Option<Reason>> {
    // The state of the objection may be one that play never reaches.
    if !matches!(rule.scope(), Scope::EveryState) {
        return Ok(None);
    }
    Ok(match &objection.state {
        _ if objection.is_certain => Some(Reason::Objection(objection.clone())),
        Some(state) if is_seen_wrong(rule, state, meter)? => {
            Some(Reason::Flaw(Flaw::BreaksRules(state.clone())))
        }
        _ => None,
    })
}
