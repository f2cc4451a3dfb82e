//! Follows a kind of move from one cell with a whole range of its last choice at a time.

use super::batch::{AddValues, Batch, MOST_LANES};
use super::cells::Cells;
use super::column::{Column, Lanes};
use super::grid::Grid;
use base::Result;
use base::budget::{Meter, Work};
use ir::{Options, Template, templates};
use rules::model::{Move, Rules};

/// The most ways to make the choices before the last.
const MOST_EARLIER: usize = 64;
/// A longer range is left to the walk, which can skip the stretches that hold no legal move.
const LONGEST_RANGE: i64 = 1 << 20;
const LOOKUPS_PER_STEP: usize = 10;

pub(super) struct RangeMove {
    /// One for each way to make the choices before the last.
    templates: Vec<Template>,
    pub(super) trials: Trials,
    /// Room that is used again for each cell.
    slots: Vec<Column>,
    parts: Vec<Column>,
}

/// Compares batches with the walk now and then. The walk is far slower for each choice that it
/// tries, but it can skip those that a guard rules out.
#[derive(Default)]
pub(super) struct Trials {
    cells: usize,
    /// At this count of cells batches are tried, and at the next the walk.
    next: usize,
    by_batch: Work,
    by_walk: Work,
}

impl Trials {
    pub(super) fn prefers_batch(&self) -> bool {
        match self.cells.checked_sub(self.next) {
            Some(since) => since == 0,
            None => self.by_batch <= self.by_walk,
        }
    }

    /// Books the work on one cell.
    pub(super) fn book(&mut self, work: Work) {
        if self.cells == self.next {
            self.by_batch += work;
        } else if self.cells > self.next {
            self.by_walk += work;
            self.next += self.next / 8 + 4;
        }
        self.cells += 1;
    }
}

/// The cell that is being filled, in a box whose earlier cells have their values.
pub(super) struct Current<'a> {
    pub(super) grid: &'a Grid,
    pub(super) values: &'a Cells,
    pub(super) cell: usize,
    pub(super) offsets: &'a [i64],
}

impl RangeMove {
    pub(super) fn new(rules: &Rules, kind: &Move, meter: &Meter) -> Result<Option<Self>> {
        // The walk goes straight to divisors, and evaluates a named value even where the range is empty.
        if kind.takes_divisors() || kind.choices.iter().any(|choice| choice.is_named) {
            return Ok(None);
        }
        Ok(templates(rules, kind, true, MOST_EARLIER, meter)?.map(|templates| Self {
            templates,
            trials: Trials::default(),
            slots: Vec::new(),
            parts: Vec::new(),
        }))
    }

    /// Adds the values after its moves. After `None` some may be missing, and it must be walked.
    pub(super) fn follow(
        &mut self,
        current: &Current,
        seen: &mut Options,
        meter: &Meter,
    ) -> Option<()> {
        let Current { grid, values, cell, offsets } = *current;
        let cell = Column::same(cell as i64);
        self.slots.clear();
        self.slots
            .extend(offsets.iter().zip(&grid.low).map(|(offset, low)| Column::same(offset + low)));
        for template in &self.templates {
            let one =
                Batch { grid, lanes: Lanes(1), slots: &self.slots, cell: cell.clone(), meter };
            let [first, last] = template.free.as_ref()?;
            let (first, last) = (one.value(first)?.as_same()?, one.value(last)?.as_same()?);
            if last.checked_sub(first)? >= LONGEST_RANGE {
                return None;
            }
            for start in (first..=last).step_by(MOST_LANES) {
                let lanes = Lanes(MOST_LANES.min((last - start) as usize + 1));
                self.slots.truncate(offsets.len());
                self.slots.push(lanes.steps(start, 1)?);
                self.parts.clear();
                let batch = Batch { grid, lanes, slots: &self.slots, cell: cell.clone(), meter };
                batch.results(template, Column::same(1), &mut self.parts)?;
                meter.tick(4 + lanes.0 * self.parts.len() / LOOKUPS_PER_STEP).ok()?;
                values.read(AddValues { parts: &mut self.parts, lanes, seen });
            }
        }
        Some(())
    }
}
