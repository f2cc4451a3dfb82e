//! Gathers the values of a region into a chart.

use super::Solver;
use crate::report::caption;
use crate::{Basis, Question, Region, Result};
use base::budget::{Lease, Meter};
use base::error::Misuse;
use guess::Finding;
use pictures::{Axis, Chart, Marks, Plot};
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
        let most = u64::try_from(bound).map_err(|_| Misuse::PictureTooLarge)?;
        let states = || StartingStates::new(rules.clone(), bound, bounds.condition.clone(), meter);
        let free = if rules.given.len() <= 2 && bounds.condition.is_none() {
            rules.given.clone()
        } else {
            free_slots(rules, states()?, meter)?
        };
        let across_slot = *free.first().or(rules.given.first()).ok_or(Misuse::NothingToPlot)?;
        let axis = |slot: usize| Axis { name: rules.slot_name(slot), most };
        let across = axis(across_slot);
        let mut marks = match free.get(1) {
            Some(&slot) => Marks::Map(axis(slot), vec![None; across.map_bins().pow(2)]),
            None => Marks::Points(Vec::new()),
        };

        let mut weakest = None;
        let mut states = states()?;
        let mut lease = Lease::default();
        self.with_engine(rules.length, meter, |engine| {
            engine.known.search.expect(bound, question, meter)?;
            while let Some(state) = states.next(meter)? {
                let found = engine.value(state, question, true, meter)?;
                let basis = Finding::basis_of(found.finding.as_ref());
                weakest = Some(basis.min(weakest.unwrap_or(basis)));
                let value = u32::try_from(&found.answer.number()).unwrap_or(u32::MAX);
                let x = u64::try_from(&state[across_slot])?;
                match &mut marks {
                    Marks::Points(points) => {
                        lease.cover(32 * points.len(), meter)?;
                        points.push((x, value));
                    }
                    Marks::Map(up, values) => {
                        let y = u64::try_from(&state[free[1]])?;
                        let cell =
                            &mut values[up.map_bin(y) * across.map_bins() + across.map_bin(x)];
                        *cell = Some(cell.map_or(value, |least| least.min(value)));
                    }
                }
            }
            Ok(())
        })?;
        let [title, subtitle] = caption(game, region, question, weakest.unwrap_or(Basis::Searched));
        Ok(Chart { title, subtitle, grundy: question == Question::Grundy, across, marks }.plot())
    }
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
