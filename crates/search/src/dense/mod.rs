//! Bottom-up dynamic programming: search by filling a box in dictionary order, where every move leads to an earlier cell.
//!
//! Whatever does not fit (a move to a later cell, an error in the rules) makes this step aside for
//! the reference search.

mod batch;
mod cells;
mod column;
mod filling;
mod grid;
mod plan;
mod ranges;
mod rows;
mod summary;

use base::budget::Meter;
use base::error::Recover;
use base::{Int, Question, Result};
pub use cells::ABSENT;
use filling::{Filling, Halt, WIDEST};
use grid::Grid;
use rules::model::{Move, Rules};
use std::sync::Arc;

/// So many cells are filled without giving the reference search a turn.
const NEAR: usize = 1 << 16;
/// How often a box may grow on one axis to take in the results of its own moves. Some never fit.
const MOST_GROWTHS: u8 = 3;
const MOST_CELLS: usize = u32::MAX as usize;
/// A box with room to spare is at most so many times the old one and the one asked for together.
const MOST_SLACK: usize = 16;

pub(super) struct Dense {
    rules: Arc<Rules>,
    question: Question,
    filling: Option<Box<Filling>>,
    /// Whether it has stepped aside for good.
    unfit: bool,
    growths: [u8; WIDEST],
}

impl Dense {
    pub(super) fn new(rules: Arc<Rules>, question: Question) -> Self {
        Self {
            unfit: !rules.fills_boxes() || !(1..=WIDEST).contains(&rules.width),
            rules,
            question,
            filling: None,
            growths: [0; WIDEST],
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.filling.is_none()
    }

    /// Whether it has some moves to try one by one, which compiled search does faster.
    pub(super) fn is_slow(&self) -> bool {
        self.filling.as_ref().is_some_and(|filling| filling.walks())
    }

    /// The work up to a state, where it has summaries of lines, which a schedule may lack.
    pub(super) fn forecast(&self, state: &[Int]) -> f64 {
        let of_filling = |it: &Filling| Some(it.grid.cell(state)? as f64 * it.work_per_cell()?);
        self.filling.as_deref().and_then(of_filling).unwrap_or(f64::INFINITY)
    }

    /// Whether it may be of use.
    pub(super) fn is_fit(&self) -> bool {
        !self.unfit
    }

    fn holds(&self, state: &[Int]) -> bool {
        self.filling.as_ref().is_some_and(|filling| filling.grid.cell(state).is_some())
    }

    #[inline]
    pub(super) fn known(&self, state: &[Int]) -> Option<u32> {
        let filling = self.filling.as_ref()?;
        let cell = filling.grid.cell(state).filter(|&cell| cell < filling.filled)?;
        present(filling.values.get(cell))
    }

    pub(super) fn is_near(&self, state: &[Int]) -> bool {
        self.filling.as_ref().is_some_and(|filling| {
            filling.grid.cell(state).is_some_and(|cell| cell < filling.filled + NEAR)
        })
    }

    /// Makes the box hold every state up to a corner, if the budget allows.
    pub(super) fn cover_box(&mut self, corner: &[Int], meter: &Meter) -> Result<bool> {
        if self.unfit {
            return Ok(false);
        }
        self.cover(&vec![Int::ZERO; corner.len()], corner, meter)
    }

    /// Makes the box hold a state and those that are likely to follow it, if the budget allows.
    fn cover_below(&mut self, state: &[Int], meter: &Meter) -> Result<bool> {
        // A number that no move changes needs no room.
        let mut low = state.to_vec();
        for assignment in self.rules.moves.iter().flat_map(Move::assignments) {
            meter.tick(1)?;
            low[self.rules.layout.slots(assignment.variable)].fill(Int::ZERO);
        }
        self.cover(&low, state, meter)
    }

    /// Makes the box hold these corners, if the budget allows.
    fn cover(&mut self, low: &[Int], high: &[Int], meter: &Meter) -> Result<bool> {
        if self.holds(low) && self.holds(high) {
            return Ok(true);
        }
        let small = |corner: &[Int]| corner.iter().map(Int::small).collect::<Option<Vec<_>>>();
        let (Some(low), Some(high)) = (small(low), small(high)) else { return Ok(false) };
        let Some(least) = Grid::new(low, &high, MOST_CELLS) else { return Ok(false) };
        let roomy = self.filling.take().and_then(|old| roomier(&old.grid, &least));
        self.growths = [0; WIDEST];
        if let Some(roomy) = roomy
            && self.start(roomy, meter)?
        {
            return Ok(true);
        }
        self.start(least, meter)
    }

    /// Starts on an empty box. False if memory is short.
    fn start(&mut self, grid: Grid, meter: &Meter) -> Result<bool> {
        let filling = Filling::new(&self.rules, grid, self.question, meter).or_obstacle()?;
        self.filling = filling.ok().map(Box::new);
        Ok(self.filling.is_some())
    }

    /// Starts again with a box that holds `number` on one axis, if the budget allows.
    fn grow(&mut self, axis: usize, number: i64, meter: &Meter) -> Result<()> {
        let Some(old) = self.filling.take().map(|filling| filling.grid) else { return Ok(()) };
        let mut high = old.high();
        // A result that is outside early on is likely to follow the other numbers up.
        let highest = high.iter().copied().max().unwrap_or(0);
        high[axis] = number.max(highest).max(high[axis] + high[axis] / 2) + 1;
        self.growths[axis] += 1;
        if let Some(grid) = Grid::new(old.low, &high, MOST_CELLS) {
            self.start(grid, meter)?;
        }
        Ok(())
    }

    /// `None` if no box will do. When the budget ends, the next call goes on from there.
    pub(super) fn value(&mut self, state: &[Int], meter: &Meter) -> Result<Option<u32>> {
        if self.unfit || !(self.holds(state) || self.cover_below(state, meter)?) {
            return Ok(None);
        }
        while let Some(filling) = &mut self.filling
            && let Some(cell) = filling.grid.cell(state)
        {
            match filling.fill(&self.rules, cell + 1, meter) {
                Ok(()) => return Ok(present(filling.values.get(cell))),
                Err(Halt::Spent(error)) if !error.is_obstacle() => return Err(error),
                Err(Halt::Outside { axis, number }) if self.growths[axis] < MOST_GROWTHS => {
                    self.grow(axis, number, meter)?;
                }
                Err(_) => break,
            }
        }
        self.unfit = true;
        self.filling = None;
        Ok(None)
    }

    /// See [`super::Search::each_lost`].
    pub(super) fn each_lost(
        &mut self,
        most: &Int,
        visit: &mut dyn FnMut(&[Int]) -> Result<()>,
        meter: &Meter,
    ) -> Result<bool> {
        const STEPS_PER_STATE: usize = 8;
        const CELLS_PER_STEP: usize = 64;
        if self.is_empty() {
            return Ok(false);
        }
        let origin = vec![Int::ZERO; self.rules.width];
        let corner = vec![most.clone(); self.rules.width];
        if !self.holds(&origin) || !self.holds(&corner) {
            return Ok(false);
        }
        self.value(&corner, meter)?;
        let Some(filling) = &self.filling else { return Ok(false) };
        let Some(last) = filling.grid.cell(&corner) else { return Ok(false) };
        let mut cell = 0;
        while let Some(lost) = filling.values.next_lost(cell)
            && lost <= last
        {
            meter.tick(STEPS_PER_STATE + (lost - cell) / CELLS_PER_STEP)?;
            // The box starts at the origin, so a cell's offsets are its state.
            let state: Vec<_> = filling.grid.offsets(lost).into_iter().map(Int::of).collect();
            if state.iter().all(|number| number <= most) {
                visit(&state)?;
            }
            cell = lost + 1;
        }
        Ok(true)
    }
}

fn present(value: u32) -> Option<u32> {
    (value != ABSENT).then_some(value)
}

/// A box around both, with room to spare: a batch that has outgrown one is likely to go on growing.
fn roomier(old: &Grid, wanted: &Grid) -> Option<Grid> {
    let mut low = old.low.clone();
    let mut high = old.high();
    let axes = high.len() as i64;
    for (axis, wanted_high) in wanted.high().into_iter().enumerate() {
        if wanted.low[axis] < low[axis] {
            low[axis] = 0;
        }
        if wanted_high > high[axis] {
            high[axis] = wanted_high.saturating_add(wanted_high / 2 / axes);
        }
    }
    let most = wanted.cells.saturating_add(old.cells).saturating_mul(MOST_SLACK);
    Grid::new(low, &high, most.min(MOST_CELLS))
}
