//! Proves a formula for starting positions, by comparing it with a theorem.

use super::{Evidence, Rule, Scope, SymbolicRegion, Theorem};
use crate::budget::Meter;
use crate::language::operator::Binary;
use crate::language::{Bounds, Expr};
use crate::logic::Truth;
use crate::{Question, Result};

pub(crate) enum Comparison<'a> {
    /// They agree. The region is returned so that the caller can check that it is not empty.
    Agrees(Theorem, SymbolicRegion<'a>),
    /// The positions at which they may differ. If there are none, the formula may fail to evaluate somewhere.
    MayDiffer(Truth, SymbolicRegion<'a>),
    /// The theorem has no automaton for what the formula speaks of.
    Impossible,
}

pub(crate) fn restate<'a>(
    theorem: &Theorem,
    formula: &Expr,
    bounds: &Bounds,
    meter: &'a Meter,
) -> Result<Comparison<'a>> {
    let rules = theorem.rule().rules();
    let restated = Rule::formula(rules.clone(), Scope::Starts(bounds.clone()), formula.clone());
    // Only a rule for every state has an automaton, so the theorem covers the region.
    let Some(candidate) = theorem.rule().candidate(restated.question(), meter)? else {
        return Ok(Comparison::Impossible);
    };
    let mut region = SymbolicRegion::new(rules, candidate.set.numeration, bounds, meter)?;
    let state = region.state();
    let encoder = &mut region.encoder;
    let differs = match restated.question() {
        Question::Outcome => candidate.loses(&state, encoder)?.agrees(&encoder.truth(formula)?),
        Question::Grundy => {
            let real = candidate.value(&state, encoder)?;
            let claimed = encoder.value(formula)?;
            encoder.compare(Binary::Ne, &real, &claimed)?
        }
    };
    let differs = region.inside.and(&differs);
    if region.is_impossible(differs.may.clone())? {
        Ok(Comparison::Agrees(Theorem::new(restated.into(), Evidence::Restatement), region))
    } else {
        Ok(Comparison::MayDiffer(differs, region))
    }
}
