//! Checking certificates.

use super::Question;
use super::finding::{Finding, Support};
use super::prove::report;
use crate::budget::{Account, Meter};
use crate::heaps::Sequence;
use crate::kernel::{Certificate, Claim, Evidence, Period, heap_game, prove};
use crate::language::model::Rules;
use crate::logic::Encoding;
use crate::strategy::Automatic;
use crate::strategy::Rule;
use crate::{Budget, Result, Setup};
use std::sync::Arc;

/// What came of checking a certificate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verification {
    /// Whether the certificate proves its rule for its game.
    pub holds: bool,
    /// What holds, or why it does not.
    pub report: String,
}

/// Checks a certificate from [`crate::Proof::certificate`], with no guessing. A malformed one is an error.
pub fn verify(certificate: &str, budget: Budget) -> Result<Verification> {
    let meter = Account::new(budget.clone()).meter();
    let Certificate { rules, settings, length, evidence } =
        Certificate::from_json(certificate, &meter)?;
    let setup = settings
        .iter()
        .fold(Setup::new("the certificate's rules", &rules), |setup, (name, value)| {
            setup.set(name, value)
        });
    let game = length.into_iter().fold(setup, Setup::length).budget(budget).build()?;
    let rules = game.rules()?;
    let checked = match evidence {
        Evidence::Automaton(candidate, ranking) => {
            let question = if candidate.grundy { Question::Grundy } else { Question::Outcome };
            if candidate.set.tracks.len() != rules.width + usize::from(candidate.grundy)
                || (rules.splits() && !candidate.grundy)
            {
                Err("the automaton is for a game of another shape".to_owned())
            } else {
                let encoding = Encoding::new(rules, candidate.set.numeration, &meter)?;
                let claim = Arc::new(Claim::new(candidate.clone(), encoding.into(), &meter)?);
                let rule = Arc::new(Rule::Automatic(Automatic::new(candidate, None, &meter)?));
                let proved =
                    prove(&claim, Some(&ranking), &meter)?.map_err(|objection| objection.text);
                let grundy = question == Question::Grundy;
                proved.map(|proved| {
                    report(
                        &Finding { rule, grundy, support: Support::Proof(claim, proved) },
                        rules,
                        question,
                    )
                })
            }
        }
        Evidence::Period { period, preperiod } => verify_period(rules, preperiod, period, &meter)?,
    };
    Ok(match checked {
        Ok(report) => {
            Verification { holds: true, report: format!("the certificate holds\n{report}") }
        }
        Err(why) => {
            Verification { holds: false, report: format!("the certificate does not hold: {why}") }
        }
    })
}

/// Computes the values again. Gives the report, or else what is wrong.
fn verify_period(
    rules: &Arc<Rules>,
    preperiod: usize,
    period: usize,
    meter: &Meter,
) -> Result<Result<String, String>> {
    let Some(game) = heap_game(rules, meter)? else {
        return meter.check().map(|()| Err("the game is not a take-and-break game".to_owned()));
    };
    let Some(needed) = Period::heaps_needed(&game, preperiod, period) else {
        return Ok(Err("no theorem proves such a period for this game".to_owned()));
    };
    let mut heaps = Sequence::new(game);
    heaps.extend(needed, meter)?;
    Ok(match Period::prove(heaps.game(), heaps.values(), preperiod, period) {
        Some(proved) if (proved.preperiod(), proved.period()) == (preperiod, period) => {
            Ok(report(&Finding::periodic(rules, proved, meter), rules, Question::Grundy))
        }
        Some(_) => Err("the period or the preperiod is not the least".to_owned()),
        None => {
            Err(format!("the values do not repeat with period {period} from heap {preperiod} on"))
        }
    })
}
