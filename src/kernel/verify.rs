//! Proves again what a certificate states, with no guessing.

use super::certificate::{Certificate, Statement};
use super::{Failure, Form, Induction, Objection, Repetition, TakeAndBreak, Theorem};
use crate::budget::Meter;
use crate::language::Rules;
use crate::logic::Encoding;
use crate::{Budget, Game, Result};
use std::sync::Arc;

/// The certificate's game, and its theorem or what is wrong with it. A malformed one is an error.
pub(crate) fn verify(text: &str, budget: Budget) -> Result<(Game, Result<Theorem, Objection>)> {
    let meter = &budget.meter();
    let Certificate { setup, statement } = Certificate::read(text, meter)?;
    let game = setup.budget(budget).build()?;
    let rules = game.rules()?;
    let verdict = match statement {
        Statement::Period(repetition) => verify_period(rules, repetition, meter)?,
        Statement::Automaton(candidate, ranking) => {
            let encoding = Encoding::new(rules, candidate.set.numeration, meter)?;
            match Induction::new(candidate, encoding.into(), meter)? {
                Ok(mut induction) => {
                    ranking.iter().try_for_each(|measure| induction.try_measure(measure, meter))?;
                    induction.conclude(meter)?
                }
                Err(objection) => Err(objection),
            }
        }
    };
    Ok((game, verdict))
}

fn verify_period(
    rules: &Arc<Rules>,
    stated: Repetition,
    meter: &Meter,
) -> Result<Result<Theorem, Objection>> {
    let Some(game) = TakeAndBreak::recognise(rules, meter)? else {
        return Ok(Err(Failure::NotTakeAndBreak.into()));
    };
    let Some(needed) = game.heaps_needed(stated) else {
        return Ok(Err(Failure::NoPeriodTheorem.into()));
    };
    let mut heaps = game.sequence();
    heaps.extend(needed, meter)?;
    let Some(theorem) = game.prove_period(&heaps, stated, meter)? else {
        return Ok(Err(Failure::DoesNotRepeat(stated).into()));
    };
    Ok(match theorem.rule().form() {
        Form::Period(values) if values.repetition() == Some(stated) => Ok(theorem),
        _ => Err(Failure::NotLeastPeriod.into()),
    })
}
