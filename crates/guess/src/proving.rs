//! Takes guesses to the kernel.

use super::Finding;
use super::attack::{Flaw, is_seen_wrong};
use super::knowledge::{Encodings, ProofState};
use super::ranking::{fitted_measures, likely_measures};
use super::{Knowledge, Method, Reason, RuleSearch, WhyUnproved};
use automata::{Automaton, Compiler, Linear, Numeration, Sentence};
use base::budget::{Meter, Work};
use base::error::{Limit, Recover};
use base::{Question, Result};
use kernel::{Candidate, Induction, Measure, Objection, Rule, Scope, Theorem};
use logic::{Encoder, slot_track, slot_tracks};
use rules::operator::Binary;
use rules::{Expr, Rules};
use std::sync::Arc;

/// Either gives each new guess one turn, or goes on with those for which that was not enough.
pub struct Proving {
    pub question: Question,
    pub takes_new: bool,
}

/// The proof of one rule, as far as it has got.
pub struct Attempt {
    rule: Arc<Rule>,
    induction: Option<Induction>,
    /// The measures still to be tried, the next one last.
    measures: Vec<Measure>,
    sources_used: usize,
    /// The operations of the rules that automata could only bound.
    bounded: Vec<&'static str>,
    has_no_automaton: bool,
    spent: Work,
}

impl Attempt {
    pub fn new(rule: Arc<Rule>) -> Self {
        Self {
            rule,
            induction: None,
            measures: Vec::new(),
            sources_used: 0,
            bounded: Vec::new(),
            has_no_automaton: false,
            spent: 0,
        }
    }

    /// For a rule that is no guess of any inquiry.
    pub fn finish_alone(mut self, meter: &Meter) -> Result<Result<Theorem, Objection>> {
        self.advance(&mut Encodings::default(), meter)
    }

    /// A formula is proved as an automaton if it has one, and otherwise as it stands.
    fn begin(
        &mut self,
        encodings: &mut Encodings,
        meter: &Meter,
    ) -> Result<Result<Induction, Objection>> {
        let (rules, question) = (self.rule.rules(), self.rule.question());
        if rules.inductive(question) != question {
            return Err(Limit::SplitsNeedValues.into());
        }
        let candidate = match (self.rule.as_formula(), self.rule.scope()) {
            (None, _) => self.rule.candidate(question, meter)?.ok_or(Limit::AutomatonTooLarge)?,
            (Some(formula), Scope::Starts(bounds)) if self.rule.is_narrowed() => {
                let conditions: Vec<_> =
                    bounds.conditions().into_iter().flat_map(without_large_bounds).collect();
                return Induction::of_formula(rules, formula, &conditions, meter);
            }
            (Some(formula), _) => match automaton_of(formula, rules, question, meter)? {
                Some(candidate) => candidate,
                None => {
                    self.has_no_automaton = true;
                    return Induction::of_formula(rules, formula, &[], meter);
                }
            },
        };
        let encoding = encodings.get(rules, candidate.set.numeration, meter)?;
        self.bounded.clone_from(&encoding.bounded);
        Induction::new(candidate, encoding, meter)
    }

    /// After an error, the next call goes on from there.
    fn advance(
        &mut self,
        encodings: &mut Encodings,
        meter: &Meter,
    ) -> Result<Result<Theorem, Objection>> {
        let induction = match self.induction.take() {
            Some(induction) => induction,
            None => match self.begin(encodings, meter)? {
                Ok(induction) => induction,
                Err(objection) => return Ok(Err(objection)),
            },
        };
        let (rules, induction) = (self.rule.rules(), self.induction.insert(induction));
        if let Some(objection) = induction.check_rule(meter)? {
            return Ok(Err(objection));
        }
        while induction.needs_measure() {
            if let Some(measure) = self.measures.last() {
                induction.try_measure(measure, meter)?;
                self.measures.pop();
            } else if let Some(source) = [likely_measures, fitted_measures].get(self.sources_used) {
                self.measures = source(rules, meter)?.into_iter().rev().collect();
                self.sources_used += 1;
            } else {
                break;
            }
        }
        induction.conclude(meter)
    }
}

/// A condition in pieces, without a bound such as `k <= 1e9`. A proof seldom needs one, and it multiplies the states.
fn without_large_bounds(condition: &Expr) -> Vec<Expr> {
    const MOST_BITS: usize = 10;
    let is_large = |it: &Expr| it.as_constant().is_some_and(|it| it.bit_length() > MOST_BITS);
    match condition {
        Expr::Binary(Binary::Le | Binary::Lt, both) if is_large(&both[1]) => Vec::new(),
        Expr::Chain(first, links) => {
            let lefts = [&**first].into_iter().chain(links.iter().map(|(_, right)| right));
            let each =
                lefts.zip(links).map(|(left, (op, right))| left.clone().join(*op, right.clone()));
            each.flat_map(|comparison| without_large_bounds(&comparison)).collect()
        }
        _ => vec![condition.clone()],
    }
}

/// A formula as an automaton in base 2, over the whole states that exist, if it has one.
fn automaton_of(
    formula: &Expr,
    rules: &Rules,
    question: Question,
    meter: &Meter,
) -> Result<Option<Candidate>> {
    let mut encoder = Encoder::new(Numeration::BINARY, &rules.layout, meter)?;
    let exists = encoder.exists(rules)?;
    let value = encoder.value(formula)?;
    if !value.is_exact() {
        return Ok(None);
    }
    // A condition is the number 0 where it is false, which is where the position is lost.
    let target = if question == Question::Grundy {
        slot_track(rules.width).into()
    } else {
        Linear::default()
    };
    let holds = exists.and(&value.satisfies(|form| Sentence::equal(form, &target)));
    let tracks = slot_tracks(Candidate::tracks(rules.width, question));
    let every_track = Automaton::everything(Numeration::BINARY, tracks, meter)?;
    let set =
        Compiler::new(Numeration::BINARY).compile(&holds.may, meter)?.and(&every_track, meter)?;
    Ok(Some(Candidate { set: set.into(), question }))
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
