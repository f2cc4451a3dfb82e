//! Gathers the values of a region into a chart.

use super::{Basis, Question, Region, Solver};
use crate::budget::{Lease, Meter};
use crate::language::Starts;
use crate::language::model::Rules;
use crate::report::{Axis, Chart, Marks, Plot};
use crate::{Error, Result};

impl Solver {
    /// A picture of a region: values against size for one variable, and a map for two. With more,
    /// the region's condition must leave at most two free. Where positions share a dot of a map,
    /// the least value is shown, so that no lost position is hidden.
    pub fn plot(&self, region: &Region, question: Question) -> Result<Plot> {
        let (game, meter, grundy) =
            (&self.0.game, &self.0.account.meter(), question == Question::Grundy);
        let (rules, bound) = (game.rules()?, region.bound()?);
        let filter = region.filter(game, rules, meter)?;
        let most =
            u64::try_from(bound).map_err(|_| Error::input("a picture's numbers are below 2^64"))?;
        let starts = || Starts::new(rules.clone(), bound, filter.clone());
        let slots = if rules.given.len() <= 2 && region.condition.is_none() {
            rules.given.clone()
        } else {
            free_slots(rules, starts(), meter)?
        };
        let axis = |slot: usize| Axis { name: rules.slot_name(slot), most };
        let across = axis(
            *slots
                .first()
                .or(rules.given.first())
                .ok_or_else(|| Error::input("the game has no given variable to plot"))?,
        );
        let mut marks = slots.get(1).map_or(Marks::Points(Vec::new()), |&slot| {
            Marks::Map(axis(slot), vec![None; across.map_bins().pow(2)])
        });
        let (mut basis, mut starts, mut lease) = (Basis::Proved, starts(), Lease::default());
        self.with_engine(rules.width, |engine| {
            engine.admit(question)?;
            engine.search.expect(bound, grundy, meter)?;
            while let Some(state) = starts.next(meter)? {
                let (value, finding) = engine.value(state, question, true, meter)?;
                let value = u32::try_from(&value).unwrap_or(u32::MAX).min(if grundy {
                    u32::MAX
                } else {
                    1
                });
                basis = finding.map_or(Basis::Searched, |_| basis);
                let on = |axis: usize| {
                    u64::try_from(&state[*slots.get(axis).unwrap_or(&rules.given[0])])
                };
                match &mut marks {
                    Marks::Points(points) => {
                        lease.cover(32 * points.len(), meter)?;
                        points.push((on(0)?, value));
                    }
                    Marks::Map(up, values) => {
                        let cell = &mut values
                            [up.map_bin(on(1)?) * across.map_bins() + across.map_bin(on(0)?)];
                        *cell = Some(cell.map_or(value, |least| least.min(value)));
                    }
                }
            }
            Ok(())
        })?;
        let name = game.name().rsplit(['/', '\\']).next().unwrap_or_default();
        let title = format!(
            "{name}: {} ({basis})",
            if grundy { "Grundy values" } else { "lost positions" }
        );
        let subtitle = region
            .condition
            .as_ref()
            .map_or(game.description(), |condition| format!("where {condition}"));
        Ok(Chart { title, subtitle, grundy, across, marks }.plot())
    }
}

/// The first two given slots that vary, provided that they decide the others.
fn free_slots(rules: &Rules, mut starts: Starts, meter: &Meter) -> Result<Vec<usize>> {
    let mut last = starts
        .next(meter)?
        .ok_or_else(|| Error::input("there is no position in the region"))?
        .to_vec();
    let mut free = std::collections::BTreeSet::new();
    while let Some(state) = starts.next(meter)? {
        // In dictionary order, the first number that changes is one that the earlier ones do not decide.
        free.extend(rules.given.iter().find(|&&slot| state[slot] != last[slot]));
        if free.len() > 2 {
            let example = rules.slot_name(rules.given[0]);
            return Err(Error::input(format!(
                "a picture has at most two free variables: fix the others, as in --where '{example} == 3'"
            )));
        }
        last.clone_from_slice(state);
    }
    Ok(free.into_iter().collect())
}
