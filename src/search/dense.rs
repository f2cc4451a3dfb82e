//! Search by filling a box in dictionary order, where every move leads to an earlier cell.
//!
//! Whatever does not fit (a move to a later cell, an error in the rules) makes this step aside for
//! the reference search.

use super::cells::ABSENT;
use super::filling::{Filling, Halt, WIDEST};
use super::grid::Grid;
use crate::budget::Meter;
use crate::language::model::Rules;
use crate::{ErrorKind, Int, Result};
use std::sync::Arc;

/// So many cells are filled without giving the reference search a turn.
const NEAR: usize = 1 << 16;
/// How often a box may grow on one axis to take in the results of its own moves. Some never fit.
const MOST_GROWTHS: u8 = 3;
const NANOSECONDS_A_CELL: u128 = 3;

pub(super) struct Dense {
    rules: Arc<Rules>,
    grundy: bool,
    filling: Option<Box<Filling>>,
    unfit: bool,
    growths: [u8; WIDEST],
}

impl Dense {
    pub(super) fn new(rules: Arc<Rules>, grundy: bool) -> Self {
        Self {
            unfit: !(1..=WIDEST).contains(&rules.width),
            rules,
            grundy,
            filling: None,
            growths: [0; WIDEST],
        }
    }

    #[inline]
    pub(super) fn known(&self, state: &[Int]) -> Option<u32> {
        let filling = self.filling.as_ref()?;
        filling
            .grid
            .cell(state)
            .filter(|&cell| cell < filling.filled)
            .map(|cell| filling.values.get(cell))
            .filter(|&value| value != ABSENT)
    }

    pub(super) fn is_near(&self, state: &[Int]) -> bool {
        self.filling.as_ref().is_some_and(|filling| {
            filling.grid.cell(state).is_some_and(|cell| cell < filling.filled + NEAR)
        })
    }

    /// Makes the box hold these corners, if the budget allows.
    pub(super) fn cover(&mut self, low: &[Int], high: &[Int], meter: &Meter) -> Result<bool> {
        let old = self.filling.as_ref().map(|filling| &filling.grid);
        if old.is_some_and(|grid| grid.cell(low).and(grid.cell(high)).is_some()) {
            return Ok(true);
        }
        let small = |corner: &[Int]| corner.iter().map(Int::small).collect::<Option<Vec<_>>>();
        let (false, Some(low), Some(high)) = (self.unfit, small(low), small(high)) else {
            return Ok(false);
        };
        let most =
            (meter.whole_time().as_nanos() / NANOSECONDS_A_CELL).min(u32::MAX.into()) as usize;
        let Some(least) = Grid::new(low.clone(), &high, most) else { return Ok(false) };
        // A batch is likely to go on growing, so a box that is outgrown is replaced by a roomier one.
        let roomy = old.and_then(|old| {
            let low = low
                .iter()
                .zip(&old.low)
                .map(|(new, old)| if new < old { 0 } else { *old })
                .collect();
            let high: Vec<_> =
                high.iter()
                    .zip(old.high())
                    .map(|(&new, old)| {
                        if new > old {
                            new.saturating_add(new / 2 / high.len() as i64)
                        } else {
                            old
                        }
                    })
                    .collect();
            Grid::new(low, &high, most.min(16 * (least.cells + old.cells)))
        });
        (self.filling, self.growths) = (None, [0; WIDEST]);
        for grid in roomy.into_iter().chain([least]) {
            if self.filling.is_none() {
                self.filling = meter
                    .attempt(meter.time_left(), |meter| {
                        Filling::new(&self.rules, grid, self.grundy, meter)
                    })?
                    .map(Box::new);
            }
        }
        Ok(self.filling.is_some())
    }

    /// `None` if no box will do. When the budget ends, the next call goes on from there.
    pub(super) fn value(&mut self, state: &[Int], meter: &Meter) -> Result<Option<u32>> {
        // A number that no move changes needs no room.
        let assigned = |slot: usize| {
            self.rules
                .moves
                .iter()
                .flat_map(|kind| &kind.parts)
                .flat_map(|part| &part.assignments)
                .any(|each| each.slots.contains(&slot))
        };
        if self.unfit
            || (self.filling.as_ref().and_then(|filling| filling.grid.cell(state)).is_none() && {
                let low: Vec<_> = state
                    .iter()
                    .enumerate()
                    .map(|(slot, number)| if assigned(slot) { Int::ZERO } else { number.clone() })
                    .collect();
                !self.cover(&low, state, meter)?
            })
        {
            return Ok(None);
        }
        while let Some(filling) = &mut self.filling {
            let Some(cell) = filling.grid.cell(state) else { break };
            match filling.fill(&self.rules, cell + 1, meter) {
                Ok(()) => {
                    return Ok(Some(filling.values.get(cell)).filter(|&value| value != ABSENT));
                }
                Err(Halt::Spent(error))
                    if meter.time_left().is_zero() || error.kind() != ErrorKind::Unsettled =>
                {
                    return Err(error);
                }
                Err(Halt::Outside(axis, needed)) if self.growths[axis] < MOST_GROWTHS => {
                    let (low, mut high) = (filling.grid.low.clone(), filling.grid.high());
                    // A result that is outside early on is likely to follow the other numbers up.
                    high[axis] = needed
                        .max(high.iter().copied().max().unwrap_or(0))
                        .max(high[axis] + high[axis] / 2)
                        + 1;
                    self.growths[axis] += 1;
                    let growths = self.growths;
                    self.filling = None;
                    self.cover(
                        &low.into_iter().map(Int::of).collect::<Vec<_>>(),
                        &high.into_iter().map(Int::of).collect::<Vec<_>>(),
                        meter,
                    )?;
                    self.growths = growths;
                }
                Err(_) => break,
            }
        }
        (self.unfit, self.filling) = (true, None);
        Ok(None)
    }

    /// See [`super::Search::each_lost`].
    pub(super) fn each_lost(
        &mut self,
        most: &Int,
        visit: &mut dyn FnMut(&[Int]) -> Result<()>,
        meter: &Meter,
    ) -> Result<bool> {
        let (origin, corner) =
            (vec![Int::ZERO; self.rules.width], vec![most.clone(); self.rules.width]);
        let covers = |filling: &Filling| filling.grid.cell(&origin).and(filling.grid.cell(&corner));
        if self.filling.as_deref().and_then(covers).is_none() {
            return Ok(false);
        }
        self.value(&corner, meter)?;
        let Some((filling, last)) =
            self.filling.as_deref().and_then(|filling| Some((filling, covers(filling)?)))
        else {
            return Ok(false);
        };
        let mut cell = 0;
        while let Some(lost) = filling.values.next_lost(cell).filter(|&lost| lost <= last) {
            meter.tick(8 + (lost - cell) / 64)?;
            let state: Vec<_> = filling.grid.offsets(lost).into_iter().map(Int::of).collect();
            if state.iter().all(|number| number <= most) {
                visit(&state)?;
            }
            cell = lost + 1;
        }
        Ok(true)
    }
}
