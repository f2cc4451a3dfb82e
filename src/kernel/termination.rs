//! That the game ends: some natural numbers, in dictionary order, go down with every move.

use super::{Ledger, Objection};
use crate::language::model::Rules;
use crate::language::operator::Binary;
use crate::logic::{Encoder, Encoding, Truth, Value};
use crate::{Int, Result};

/// The natural number `max(0, constant + the weighted sum of the state)`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Measure {
    pub(crate) weights: Vec<i64>,
    pub(crate) constant: Int,
}

impl Measure {
    fn at(&self, state: &[Value], encoder: &mut Encoder) -> Result<Value> {
        let mut terms = self.weights.iter().zip(state).filter(|term| *term.0 != 0);
        terms.try_fold(self.constant.clone().into(), |sum, (&weight, number)| {
            encoder.plus_times(&sum, weight, number)
        })
    }

    /// Whether it is lower at `after` than at `before`, and whether it is higher.
    fn change(
        &self,
        before: &[Value],
        after: &[Value],
        encoder: &mut Encoder,
    ) -> Result<(Truth, Truth)> {
        let (before, after) = (self.at(before, encoder)?, self.at(after, encoder)?);
        let mut exceeds = |high: &Value, low: &Value| {
            let positive = encoder.compare(Binary::Gt, high, &Int::ZERO.into())?;
            Ok::<_, crate::Error>(encoder.compare(Binary::Gt, high, low)?.and(&positive))
        };
        Ok((exceeds(&before, &after)?, exceeds(&after, &before)?))
    }

    pub(crate) fn describe(&self, rules: &Rules) -> String {
        if self.weights.len() > 3 && self.weights.iter().all(|&weight| weight == 1) {
            return "the sum of all the numbers".to_owned();
        }
        let mut text = if self.constant.is_zero() { String::new() } else { self.constant.brief() };
        for (slot, weight) in self.weights.iter().enumerate().filter(|term| *term.1 != 0) {
            text += if *weight < 0 {
                " - "
            } else if text.is_empty() {
                ""
            } else {
                " + "
            };
            text.extend(
                (weight.unsigned_abs() != 1).then(|| format!("{} * ", weight.unsigned_abs())),
            );
            text += &rules.slot_name(slot);
        }
        text
    }
}

/// The measures worth trying, the likeliest first. Nothing rests on this list.
fn likely_measures(rules: &Rules) -> Vec<Measure> {
    // A number that climbs towards a limit needs a constant above every limit in the rules.
    let ceiling = &rules.constants().pop().unwrap_or_default().max(Int::ONE) * &Int::of(4);
    let width = rules.width;
    let weighted = |weight: &dyn Fn(usize) -> i64| (0..width).map(weight).collect::<Vec<_>>();
    let mut all = vec![weighted(&|slot| rules.given.contains(&slot).into()), weighted(&|_| 1)];
    all.extend(
        rules
            .variables
            .iter()
            .map(|variable| weighted(&|slot| variable.slots.contains(&slot).into())),
    );
    all.extend([
        weighted(&|slot| slot as i64),
        weighted(&|slot| (width - 1 - slot) as i64),
        weighted(&|_| -1),
    ]);
    all.extend(
        (0..width)
            .flat_map(|own| [1, -1].map(|sign| weighted(&|slot| sign * i64::from(slot == own)))),
    );
    for (a, b) in (0..width.min(4))
        .flat_map(|a| (0..width.min(4)).map(move |b| (a, b)))
        .filter(|pair| pair.0 != pair.1)
    {
        for (first, second) in [(1, -1), (2, 1), (3, 2), (3, 1), (5, 2), (4, 1)] {
            all.push(weighted(&|slot| {
                if slot == a { first } else { second * i64::from(slot == b) }
            }));
        }
    }
    let measure = |weights: Vec<i64>| {
        let climbs = weights.iter().any(|&weight| weight < 0);
        Measure { weights, constant: if climbs { ceiling.clone() } else { Int::ZERO } }
    };
    all.into_iter().map(measure).collect()
}

/// Returns the ranking that every part of every move lowers.
pub(super) fn check(
    encoding: &Encoding,
    given: Option<&[Measure]>,
    ledger: &mut Ledger,
) -> Result<Result<Vec<Measure>, Objection>> {
    let mut encoder = encoding.encoder(ledger.meter)?;
    let before = encoder.slots().to_vec();
    // The moves to each part that no measure so far has lowered.
    let mut level: Vec<(&str, &[Value], Truth)> = Vec::new();
    for template in &encoding.templates {
        let (name, made) =
            (&encoding.rules.moves[template.kind].name, encoding.playing.and(&template.legal));
        level.extend(
            template
                .parts
                .iter()
                .map(|(after, copies)| (&**name, &after[..], made.and(&copies.is_zero().not()))),
        );
    }
    let likely = given.map_or_else(|| likely_measures(&encoding.rules), <[Measure]>::to_vec);
    let rounds = if given.is_some() { 1 } else { before.len().clamp(2, 8) };
    let mut ranking = Vec::new();
    'measures: for measure in likely.iter().cycle().take(rounds * likely.len()) {
        let (mut changes, mut lowers_some) = (Vec::new(), false);
        if ranking.contains(measure) || measure.weights.len() != before.len() {
            continue;
        }
        for (_, after, made) in &level {
            let (lowers, raises) = measure.change(&before, after, &mut encoder)?;
            let raised = made.and(&raises).may;
            if !ledger.is_impossible(&raised)? {
                continue 'measures;
            }
            lowers_some = lowers_some || !ledger.is_impossible(&made.and(&lowers).may)?;
            changes.push((lowers, raised));
        }
        if !lowers_some {
            continue;
        }
        let what = measure.describe(&encoding.rules);
        for ((name, after, made), (lowers, raised)) in
            std::mem::take(&mut level).into_iter().zip(changes)
        {
            ledger.rule_out(&format!("move `{name}` raises {what}"), raised, false)?;
            let still = made.and(&lowers.not());
            if ledger
                .rule_out(
                    &format!("move `{name}` does not lower {what}"),
                    still.may.clone(),
                    false,
                )?
                .is_some()
            {
                level.push((name, after, still));
            }
        }
        ranking.push(measure.clone());
    }
    for (name, _, made) in level {
        let failure =
            format!("the game goes on for ever: no measure was found that move `{name}` lowers");
        if let Some(objection) = ledger.rule_out(&failure, made.may, false)? {
            return Ok(Err(objection));
        }
    }
    Ok(Ok(ranking))
}
