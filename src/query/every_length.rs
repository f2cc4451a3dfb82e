//! One formula for every length of a `p[]` array. No proof covers every length, so it is proved length by length.

use super::Solver;
use crate::budget::{Meter, Work};
use crate::error::Recover;
use crate::kernel::{Comparison, Rule, Theorem, restate};
use crate::language::{Bounds, Expr};
use crate::logic::unprovable;
use crate::methods::{
    Attempt, Coverage, Effort, Finding, Flaw, FormulaSearch, Reason, Rejection, StatedFormula,
    refutation,
};
use crate::plan::Engine;
use crate::policy::{self, WorkLimits};
use crate::report::{NoRule, ProofReport};
use crate::{Question, Result};
use std::sync::Arc;

const LONGEST_PROVED: usize = 12;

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
            let Some(search) = self.shared.formulas.get(question, effort, coverage) else { break };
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
                let tested = match found.attack_result.clone() {
                    Ok(tested) => tested,
                    Err(flaw) => {
                        report = refused(Rejection { rule: shortest, reason: Reason::Flaw(flaw) });
                        break;
                    }
                };
                let mut theorems = Vec::new();
                let lengths =
                    (found.least_length..=LONGEST_PROVED).filter(|_| !shortest.is_narrowed());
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

fn refused(rejection: Rejection) -> ProofReport {
    ProofReport::NoFormula(NoRule { rejection: Some(rejection), ..NoRule::default() })
}

fn find(search: &mut FormulaSearch, meter: &Meter) -> Result<Option<crate::methods::FoundFormula>> {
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
    if engine.known.theorem(question).is_none() && rule.covers_play() {
        match Attempt::new(rule.clone()).finish_alone(meter)? {
            Ok(theorem) => drop(engine.known.rule_search_mut(question).settle(theorem)),
            Err(objection) => {
                return Ok(
                    refutation(rule, &objection, meter)?.map_or(AtLength::Open, AtLength::Refuted)
                );
            }
        }
    }
    let Some(theorem) = engine.known.theorem(question).and_then(|finding| finding.theorem()) else {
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
