//! Gathers the values of a region into a chart.

use super::Solver;
use crate::report::caption;
use crate::{Basis, Int, Outcome, Question, Region, Result};
use base::budget::{Lease, Meter};
use base::error::Misuse;
use pictures::{Axis, Chart, Marks, Plot, Values};
use rules::{Rules, StartingStates};
use std::collections::BTreeSet;

impl Solver {
    /// A picture of a region: values against size for one variable, and a map for two. With more,
    /// the region's condition must leave at most two free. Where positions share a dot of a map,
    /// the least value is shown, so that no lost position is hidden.
    pub fn plot(&self, region: &Region, question: Question) -> Result<Plot> {
        let (game, meter) = (self.game(), &self.meter());
        let rules = game.rules()?;
        rules.admit(question)?;
        let bounds = region.read(game, meter)?;
        let bound = bounds.bound()?;
        let states = || StartingStates::new(rules.clone(), bound, bounds.condition.clone(), meter);
        let free = if rules.given.len() <= 2 && bounds.condition.is_none() {
            rules.given.clone()
        } else {
            free_slots(rules, states()?, meter)?
        };
        let across_slot = *free.first().or(rules.given.first()).ok_or(Misuse::NothingToPlot)?;
        let axis = |slot: usize| -> Result<Axis> {
            let least = rules.least_given(slot, bound);
            let most = u64::try_from(&(bound - &least)).map_err(|_| Misuse::PictureTooLarge)?;
            Ok(Axis { name: rules.slot_name(slot), least: i64::try_from(&least)?, most })
        };
        let across = axis(across_slot)?;
        let mut marks = match free.get(1) {
            Some(&slot) => {
                let up = axis(slot)?;
                let bins = up.map_bins() * across.map_bins();
                Marks::Map(up, vec![None; bins])
            }
            None => Marks::Points(Vec::new()),
        };

        let (mut weakest, mut lease) = (None, Lease::default());
        let mut values = match question {
            Question::Grundy => Values::Grundy,
            _ if rules.may_draw() => Values::WithDraws,
            _ => Values::Outcomes,
        };
        let place = |axis: &Axis, number: &Int| u64::try_from(&(number - &Int::from(axis.least)));
        self.expect(bound, question, meter)?;
        self.each_value(
            (&mut states()?, usize::MAX),
            question,
            meter,
            &mut |state, found, score, basis| {
                weakest = Some(basis.min(weakest.unwrap_or(basis)));
                let value = match (score, values, found.outcome()) {
                    // For now, it is counted from the least that there could be.
                    (Some(score), ..) => i64::try_from(&score)
                        .map_err(|_| Misuse::PictureTooLarge)?
                        .abs_diff(i64::MIN),
                    (_, Values::WithDraws, Outcome::Win) => 2,
                    _ => u64::try_from(&found.number()).unwrap_or(u64::MAX),
                };
                let x = place(&across, &state[across_slot])?;
                match &mut marks {
                    Marks::Points(points) => {
                        lease.cover(32 * points.len(), meter)?;
                        points.push((x, value));
                    }
                    Marks::Map(up, values) => {
                        let y = place(up, &state[free[1]])?;
                        let cell =
                            &mut values[up.map_bin(y) * across.map_bins() + across.map_bin(x)];
                        *cell = Some(cell.map_or(value, |least| least.min(value)));
                    }
                }
                Ok(())
            },
        )?;
        if game.has_score() {
            values = Values::Scores(from_least(&mut marks));
        }
        let [title, subtitle] = caption(game, region, values, weakest.unwrap_or(Basis::Searched));
        Ok(Chart { title, subtitle, values, across, marks }.plot())
    }
}

/// Counts scores from the least of them, and gives that.
fn from_least(marks: &mut Marks) -> i64 {
    let mut all: Vec<&mut u64> = match marks {
        Marks::Points(points) => points.iter_mut().map(|(_, value)| value).collect(),
        Marks::Map(_, values) => values.iter_mut().flatten().collect(),
    };
    let Some(least) = all.iter().map(|value| **value).min() else { return 0 };
    all.iter_mut().for_each(|value| **value -= least);
    i64::MIN.wrapping_add_unsigned(least)
}

/// The first two given slots that vary, provided that they decide the others.
fn free_slots(rules: &Rules, mut states: StartingStates, meter: &Meter) -> Result<Vec<usize>> {
    let mut last = states.next(meter)?.ok_or(Misuse::EmptyPicture)?.to_vec();
    let mut free = BTreeSet::new();
    while let Some(state) = states.next(meter)? {
        meter.tick(state.len())?;
        // In dictionary order, the first number that changes is one that the earlier ones do not decide.
        free.extend(rules.given.iter().find(|&&slot| state[slot] != last[slot]));
        if free.len() > 2 {
            return Err(Misuse::TooManyAxes.into());
        }
        last.clone_from_slice(state);
    }
    Ok(free.into_iter().collect())
}
