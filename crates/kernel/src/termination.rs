//! Termination by a lexicographic ranking function: some natural numbers, in dictionary order, go
//! down with every move.

use super::checker::Checker;
use super::{Failure, Measure, Obligation};
use automata::Sentence;
use base::budget::Meter;
use base::{Int, Result};
use logic::{Encoder, Encoding, Number, Truth};
use rules::operator::Binary;

/// `max(0, high) > max(0, low)`
fn exceeds(high: &Number, low: &Number, encoder: &mut Encoder) -> Result<Truth> {
    let is_positive = encoder.compare(Binary::Gt, high, &Int::ZERO.into())?;
    Ok(encoder.compare(Binary::Gt, high, low)?.and(&is_positive))
}

/// The moves of one template to one of its parts, as far as they keep every measure so far.
#[derive(Clone)]
struct Step {
    kind: usize,
    after: Vec<Number>,
    made: Truth,
}

/// A ranking, as it is built up one measure at a time.
pub(super) struct Ranking {
    pub(super) ranking: Vec<Measure>,
    pub(super) met: Vec<Obligation>,
    level: Vec<Step>,
}

impl Ranking {
    /// `premise` gives what is known wherever a kind of move is made.
    pub(super) fn new(encoding: &Encoding, premise: impl Fn(usize) -> Sentence) -> Self {
        let mut level = Vec::new();
        for template in &encoding.templates {
            let legal = encoding.playing.and(&template.legal).and(&premise(template.kind).into());
            for (after, copies) in &template.parts {
                let made = legal.and(&copies.is_zero().not());
                level.push(Step { kind: template.kind, after: after.clone(), made });
            }
        }
        Self { ranking: Vec::new(), met: Vec::new(), level }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.level.is_empty()
    }

    /// Adds a measure to the ranking, if none of the moves that are left raises it and some lowers it.
    /// An error changes nothing.
    pub(super) fn extend(
        &mut self,
        measure: &Measure,
        encoding: &Encoding,
        checker: &mut Checker,
        meter: &Meter,
    ) -> Result<()> {
        if measure.weights.len() != encoding.rules.width || self.ranking.contains(measure) {
            return Ok(());
        }
        let mut encoder = encoding.encoder(meter)?;
        let state = encoder.slots().to_vec();
        let before = measure.at(&state, &mut encoder)?;
        let mut met = Vec::new();
        let mut lowered = Vec::new();
        let mut lowers_some = false;
        for step in &self.level {
            let after = measure.at(&step.after, &mut encoder)?;
            let raised = step.made.and(&exceeds(&after, &before, &mut encoder)?).may;
            if !checker.is_impossible(&raised, meter)? {
                return Ok(());
            }
            met.push(Obligation::cautious(Failure::Raises(step.kind, measure.clone()), raised));
            let lowers = exceeds(&before, &after, &mut encoder)?;
            lowers_some =
                lowers_some || !checker.is_impossible(&step.made.and(&lowers).may, meter)?;
            lowered.push(lowers);
        }
        if !lowers_some {
            return Ok(());
        }
        let mut level = Vec::new();
        for (step, lowers) in self.level.iter().zip(lowered) {
            let made = step.made.and(&lowers.not());
            if checker.is_impossible(&made.may, meter)? {
                met.push(Obligation::cautious(
                    Failure::DoesNotLower(step.kind, measure.clone()),
                    made.may,
                ));
            } else {
                level.push(Step { made, ..step.clone() });
            }
        }
        self.level = level;
        self.met.extend(met);
        self.ranking.push(measure.clone());
        Ok(())
    }

    /// That each move which keeps every measure leads to a state of which `is_lower` holds.
    pub(super) fn remaining_unless(
        &self,
        mut is_lower: impl FnMut(&[Number]) -> Result<Truth>,
    ) -> Result<Vec<Obligation>> {
        let obligation = |step: &Step| {
            let stays = step.made.and(&is_lower(&step.after)?.not());
            Ok(Obligation::cautious(Failure::Endless(step.kind), stays.may))
        };
        self.level.iter().map(obligation).collect()
    }

    /// That no move keeps every measure of the ranking.
    pub(super) fn remaining(&self) -> impl Iterator<Item = Obligation> {
        self.level
            .iter()
            .map(|step| Obligation::cautious(Failure::Endless(step.kind), step.made.may.clone()))
    }
}
