//! A rule as the body of a program.

use crate::automata::{Automaton, Sentence};
use crate::budget::Meter;
use crate::error::Limit;
use crate::kernel::{Claim, Form, Rule, SymbolicRegion};
use crate::language::operator::Binary;
use crate::language::{Bounds, Rules};
use crate::logic::slot_track;
use crate::query::contest::CaseRule;
use crate::report::Body;
use crate::{Int, Question, Result};

/// The most entries in the table of an automaton that is written out.
const MOST_TRANSITIONS: usize = 200_000;

/// A proved table is better than a formula that only seems to say the same.
pub(super) fn body_of(rule: &CaseRule, meter: &Meter) -> Result<Body> {
    match (
        rule.proof.report.formula().filter(|formula| formula.basis() == rule.basis),
        rule.proof.finding(),
    ) {
        (Some(formula), _) => Ok(Body::Formula(formula.expr().clone())),
        (None, Some(finding)) if !rule.game.lacks_length() => {
            table(finding.rule(), rule.question, meter)
        }
        _ => Err(Limit::TableTooLarge.into()),
    }
}

fn table(rule: &Rule, question: Question, meter: &Meter) -> Result<Body> {
    if let Form::Period(values) = rule.form()
        && let Some(repetition) = values.repetition()
    {
        return Ok(Body::Period { values: values.first_round(), period: repetition.period });
    }
    let claim = rule.claim(question, meter)?.ok_or(Limit::TableTooLarge)?;
    let (set, digits) = over_given(rule.rules(), &claim, question, meter)?;
    let next = set.table(MOST_TRANSITIONS).ok_or(Limit::TableTooLarge)?;
    Ok(Body::Automaton { numeration: set.numeration, next, accepting: set.accepting, digits })
}

/// A rule over the given numbers alone, and up to what power of ten its values fit a machine word.
fn over_given(
    rules: &Rules,
    claim: &Claim,
    question: Question,
    meter: &Meter,
) -> Result<(Automaton, u32)> {
    const MOST_DIGITS: u32 = 18;
    let numeration = claim.numeration();
    let mut region = SymbolicRegion::new(rules, numeration, &Bounds::default(), meter)?;
    let state = region.state();
    let value_track = slot_track(rules.width);
    let mut tracks = region.given.clone();
    let holds = match question {
        Question::Outcome => claim.loses(&state, &mut region.encoder)?,
        Question::Grundy => {
            tracks.push(value_track);
            let value = claim.value(&state, &mut region.encoder)?;
            region.encoder.compare(Binary::Eq, &value, &value_track.into())?
        }
    };
    if !holds.is_exact() {
        return Err(Limit::StartsNotExpressible.into());
    }
    let set = region
        .compile(&holds.may)?
        .and(&Automaton::everything(numeration, tracks, meter)?, meter)?;
    if question == Question::Outcome {
        return Ok((set, MOST_DIGITS));
    }
    let overflows = holds.may.and(&Sentence::below(&Int::of(i64::MAX).into(), &value_track.into()));
    for digits in (0..=MOST_DIGITS).rev() {
        let most = Int::from(10u64.pow(digits)).into();
        let small = Sentence::all(
            region.given.iter().map(|&track| Sentence::at_most(&track.into(), &most)),
        );
        if region.compile(&overflows.and(&small))?.is_empty() {
            return Ok((set, digits));
        }
    }
    Err(Limit::TableTooLarge.into())
}
