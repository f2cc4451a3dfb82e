//! Proves again what a certificate states, with no guessing.

use super::certificate::{Certificate, StoredProof, Written};
use super::stored::at_field;
use super::{
    Decomposition, EveryLength, Failure, Form, Induction, Measure, Objection, ProvedPiece,
    Repetition, TakeAndBreak, Theorem,
};
use base::budget::Meter;
use base::{Argument, Budget, Result};
use logic::Encoding;
use rules::Game;
use rules::{Expr, Rules, Type};
use std::sync::Arc;

/// What is wrong with a certificate, and the rules that that speaks of: the game's, a piece's or a window's.
pub type Fault = (Arc<Rules>, Objection);

/// The certificate's game, with its theorem or what is wrong with that. A malformed one is an error.
pub fn verify(text: &str, budget: Budget) -> Result<(Game, Result<Theorem, Fault>)> {
    let meter = &budget.meter();
    let Certificate { setup, proof } = Certificate::read(text, meter)?;
    let game = setup.budget(budget).build()?;
    let verdict = verify_statement(&game, proof, meter)?;
    Ok((game, verdict))
}

fn verify_statement(
    game: &Game,
    proof: StoredProof,
    meter: &Meter,
) -> Result<Result<Theorem, Fault>> {
    let read = |field: &str, text: &str, kind: Type| {
        game.expression(Argument::Claim, text, kind, meter).map_err(|error| at_field(field, error))
    };
    let formula = |written: &Written| -> Result<Expr> {
        read("formula", &written.formula, if written.grundy { Type::Number } else { Type::Truth })
    };
    let mut rules = game.any_rules().clone();
    let verdict = match proof {
        StoredProof::Period(repetition) => verify_period(game.rules()?, repetition, meter)?,
        StoredProof::Automaton(candidate, ranking) => {
            let encoding = Encoding::new(game.rules()?, candidate.set.numeration, meter)?;
            finish(Induction::new(candidate, encoding.into(), meter)?, &ranking, meter)?
        }
        StoredProof::Formula(written, condition, ranking) => {
            let condition = condition.map(|text| read("where", &text, Type::Truth)).transpose()?;
            let conditions = condition.as_ref().map_or(&[][..], Expr::conjuncts);
            let begun =
                Induction::of_formula(game.rules()?, &formula(&written)?, conditions, meter)?;
            finish(begun, &ranking, meter)?
        }
        StoredProof::Summaries(written, least_length, invariants) => {
            match EveryLength::new(&rules, &formula(&written)?, least_length, meter)? {
                Ok(mut argument) => {
                    rules = argument.window().rules.clone();
                    argument.conclude(invariants)?
                }
                Err(objection) => Err(objection),
            }
        }
        StoredProof::Sum(statements) => return verify_sum(game, statements, meter),
    };
    Ok(verdict.map_err(|objection| (rules, objection)))
}

fn finish(
    begun: Result<Induction, Objection>,
    ranking: &[Measure],
    meter: &Meter,
) -> Result<Result<Theorem, Objection>> {
    let mut induction = match begun {
        Ok(induction) => induction,
        Err(objection) => return Ok(Err(objection)),
    };
    ranking.iter().try_for_each(|measure| induction.try_measure(measure, meter))?;
    induction.conclude(meter)
}

fn verify_sum(
    game: &Game,
    statements: Vec<StoredProof>,
    meter: &Meter,
) -> Result<Result<Theorem, Fault>> {
    let refusal = (game.any_rules().clone(), Failure::NotASum.into());
    let decomposition = Decomposition::of_sum(game.any_rules())?;
    let Some(decomposition) = decomposition.filter(|it| it.pieces().len() == statements.len())
    else {
        return Ok(Err(refusal));
    };
    let mut proved = Vec::new();
    for (piece, proof) in decomposition.pieces().iter().zip(statements) {
        match verify_statement(&game.with_rules(Rules::clone(piece.rules())), proof, meter)? {
            Ok(theorem) => proved.push(ProvedPiece { theorem: theorem.into(), formula: None }),
            Err(fault) => return Ok(Err(fault)),
        }
    }
    Ok(Theorem::of_pieces(decomposition.into(), &proved).ok_or(refusal))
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
