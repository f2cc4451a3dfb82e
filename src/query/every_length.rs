//! One formula for every length of a `p[]` array. Where no proof covers them all, it is proved length by length.

use super::Solver;
use crate::plan::Engine;
use crate::report::{NoRule, ProofReport};
use crate::{Question, Result};
use base::budget::{Meter, Work};
use base::error::Recover;
use guess::{
    Attempt, Coverage, Effort, Finding, Flaw, FormulaSearch, LengthsOpen, Reason, Rejection,
    StatedFormula, refutation,
};
use kernel::{Comparison, Rule, Theorem, restate};
use logic::unprovable;
use policy::WorkLimits;
use rules::problem::Sizes;
use rules::{Bounds, Expr};
use std::sync::Arc;

/// What came of a formula at one length.
enum AtLength {
    Proved(Theorem),
    Refuted(Reason),
    Open,
}

impl Solver {
    pub(super) fn prove_every_length(
        &self,
        question: Question,
        limits: WorkLimits,
        meter: &Meter,
    ) -> Result<ProofReport> {
        // A program needs a formula, and a proof on request does not.
        let is_unlimited = limits.proof_of_conjecture == policy::UNLIMITED;
        let as_sum = |allowance| -> Result<Option<ProofReport>> {
            let theorem = meter.attempt(allowance, || self.prove_sum(meter)).unless_unsettled()?;
            let report = theorem.flatten().flatten().map(|it| proved(it, question));
            Ok(report.filter(|report| is_unlimited || report.formula().is_some()))
        };
        if let Some(report) = as_sum(policy::PIECES_BEFORE_FORMULA.min(limits.seeking / 4))? {
            return Ok(report);
        }
        let report = self.prove_formula(question, limits, meter)?;
        let is_open = report.finding().is_none_or(|finding| finding.theorem().is_none());
        if is_open
            && is_unlimited
            && let Some(report) = as_sum(policy::UNLIMITED)?
        {
            return Ok(report);
        }
        Ok(report)
    }

    fn least_within_limits(&self, meter: &Meter) -> Result<Option<usize>> {
        let game = self.game();
        let least = |_| Ok(Sizes::new(game.problem(), game.any_rules(), meter)?.least_length());
        game.problem().limits.first().map(least).transpose()
    }

    fn prove_sum(&self, meter: &Meter) -> Result<Option<Theorem>> {
        while self.shared.common.may_be_sum() {
            if let Some(theorem) = self.shared.common.add_pieces(meter)? {
                return Ok(Some(theorem));
            }
        }
        Ok(None)
    }

    /// `None` if the allowance is not enough.
    pub(super) fn prove_by_summaries(
        &self,
        formula: &Expr,
        least_length: usize,
        allowance: Work,
        meter: &Meter,
    ) -> Result<Option<Result<Theorem, LengthsOpen>>> {
        let (rules, proofs) = (self.game().any_rules(), &self.shared.common.formulas.proofs);
        let verdict =
            meter.attempt(allowance, || proofs.prove(rules, formula, least_length, meter));
        let own = |theorem: Arc<Theorem>| {
            theorem.at_length(theorem.rule().rules()).ok_or(LengthsOpen::Doubt)
        };
        Ok(verdict.unless_unsettled()?.flatten().map(|verdict| verdict.and_then(own)))
    }

    fn prove_formula(
        &self,
        question: Question,
        limits: WorkLimits,
        meter: &Meter,
    ) -> Result<ProofReport> {
        let mut report = ProofReport::NoFormula(NoRule::default());
        let mut nearest = None;
        let coverage =
            if self.game().limits().is_some() { Coverage::Limits } else { Coverage::Starts };
        let mut searches = vec![(Effort::Quick, coverage), (Effort::Thorough, coverage)];
        // A formula for every start is worth a search of its own where it could be proved.
        if coverage == Coverage::Limits && unprovable(self.game().any_rules()).is_none() {
            searches.insert(0, (Effort::Quick, Coverage::Starts));
        }
        let end = meter.used().saturating_add(limits.seeking);
        for (effort, coverage) in searches {
            let Some(search) = self.shared.common.formulas.get(question, effort, coverage) else {
                break;
            };
            while report.finding().is_none() {
                // The lock is not held while lengths are proved, since their engines take it too.
                let found = match meter
                    .attempt(end.saturating_sub(meter.used()), || find(&mut search.lock(), meter))
                    .unless_unsettled()
                {
                    // The rules may fail only outside the limits.
                    Err(error)
                        if error.is_input()
                            && coverage == Coverage::Starts
                            && self.game().limits().is_some() =>
                    {
                        break;
                    }
                    found => found?.flatten(),
                };
                nearest = search.lock().nearest().cloned().or(nearest);
                if let Some(latest) = search.lock().rejection() {
                    report = refused(latest.clone());
                }
                let Some(found) = found.flatten() else { break };
                let rule_at =
                    |length| Ok(search.lock().rule(self.game().rules_of_length(length)?, &found));
                let shortest: Arc<Rule> = rule_at(found.least_length)?;
                let allowance =
                    limits.proof_of_conjecture.saturating_mul(2).min(policy::PROOF_OF_EVERY_LENGTH);
                let least = self
                    .least_within_limits(meter)?
                    .map_or(found.least_length, |it| it.min(found.least_length));
                let open = match self.prove_by_summaries(&found.expr, least, allowance, meter)? {
                    Some(Ok(theorem)) => return Ok(proved(theorem, question)),
                    verdict => verdict.and_then(Result::err),
                };
                let tested = match found.attack_result.clone() {
                    Ok(tested) => tested,
                    Err(flaw) => {
                        report = refused(Rejection { rule: shortest, reason: Reason::Flaw(flaw) });
                        break;
                    }
                };
                let mut theorems = Vec::new();
                let lengths = (found.least_length..=crate::report::LONGEST_LISTED)
                    .filter(|_| !shortest.is_narrowed());
                let rules = lengths.map(rule_at).collect::<Result<Vec<_>>>()?;
                match self
                    .prove_lengths(
                        rules,
                        &found.expr,
                        limits.proof_of_conjecture,
                        &mut theorems,
                        meter,
                    )
                    .unless_unsettled()?
                    .flatten()
                {
                    Some(rejection) => {
                        report = refused(rejection.clone());
                        if search.lock().refuse(rejection, meter).unless_unsettled()?.is_none() {
                            return Ok(report);
                        }
                    }
                    None => {
                        let formula = StatedFormula::conjectured(found.expr);
                        report = ProofReport::EveryLength {
                            finding: Finding::conjectured(shortest, tested),
                            formula,
                            theorems,
                            open,
                        };
                    }
                }
            }
        }
        if let ProofReport::NoFormula(seen) = &mut report {
            seen.nearest = nearest;
        }
        Ok(report)
    }

    /// Adds a theorem for each rule that is proved, until one is refuted.
    fn prove_lengths(
        &self,
        rules: Vec<Arc<Rule>>,
        formula: &Expr,
        most: Work,
        theorems: &mut Vec<Theorem>,
        meter: &Meter,
    ) -> Result<Option<Rejection>> {
        let (mut unfinished, end) = (rules, meter.used().saturating_add(most));
        for allowance in [policy::QUICK_PROOF_PER_LENGTH, policy::PROOF_PER_LENGTH] {
            for rule in
                std::mem::take(&mut unfinished).into_iter().take_while(|_| meter.used() < end)
            {
                let prove = || {
                    self.with_engine(rule.rules().length, meter, |engine| {
                        prove_at_length(engine, &rule, formula, meter)
                    })
                };
                match meter.attempt(allowance, prove).unless_faulty()?.flatten() {
                    Some(AtLength::Proved(theorem)) => {
                        theorems.push(theorem);
                        theorems.sort_by_key(|theorem| theorem.rule().rules().width);
                    }
                    Some(AtLength::Refuted(reason)) => return Ok(Some(Rejection { rule, reason })),
                    Some(AtLength::Open) => {}
                    None if allowance == policy::PROOF_PER_LENGTH => break,
                    None => unfinished.push(rule),
                }
            }
        }
        Ok(None)
    }
}

/// The report of a theorem for every length.
fn proved(theorem: Theorem, question: Question) -> ProofReport {
    let formula = theorem.as_formula_for_starts(question).and_then(StatedFormula::proved);
    let finding = Finding::proved(theorem);
    match formula {
        Some(formula) => {
            ProofReport::EveryLength { finding, formula, theorems: Vec::new(), open: None }
        }
        None => ProofReport::Rule { finding, formula: None, obstacle: None },
    }
}

fn refused(rejection: Rejection) -> ProofReport {
    ProofReport::NoFormula(NoRule { rejection: Some(rejection), ..NoRule::default() })
}

fn find(search: &mut FormulaSearch, meter: &Meter) -> Result<Option<guess::FoundFormula>> {
    while search.found().is_none() && !search.is_exhausted() {
        search.step(meter)?;
    }
    Ok(search.found().cloned())
}

fn prove_at_length(
    engine: &mut Engine,
    rule: &Arc<Rule>,
    formula: &Expr,
    meter: &Meter,
) -> Result<AtLength> {
    let question = rule.question();
    if engine.known.general_theorem(question).is_none() && rule.covers_play() {
        match Attempt::new(rule.clone()).finish_alone(meter)? {
            Ok(theorem) => drop(engine.known.rule_search_mut(question).settle(theorem)),
            Err(objection) => {
                return Ok(
                    refutation(rule, &objection, meter)?.map_or(AtLength::Open, AtLength::Refuted)
                );
            }
        }
    }
    let Some(theorem) =
        engine.known.general_theorem(question).and_then(|finding| finding.theorem())
    else {
        return Ok(AtLength::Open);
    };
    Ok(match restate(theorem, formula, &Bounds::default(), meter)? {
        Comparison::Agrees(restated, _) => AtLength::Proved(restated),
        Comparison::MayDiffer(differs, mut region) => match region.some(&differs.must)? {
            Some(given) => AtLength::Refuted(Reason::Flaw(Flaw::BreaksRules(
                rule.rules().start(given, meter)?,
            ))),
            None => AtLength::Open,
        },
        Comparison::Impossible => AtLength::Open,
    })
}
