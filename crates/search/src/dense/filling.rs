//! Fills a box, cell by cell, following moves as its plan says.

use super::batch::MOST_LANES;
use super::cells::{ABSENT, Cells};
use super::grid::Grid;
use super::plan::{Plan, PlannedLine};
use super::ranges::Current;
use super::summary::Summary;
use base::budget::{Activity, Lease, Meter, Work};
use base::{Error, Int, Question, Result};
use ir::{Impartial, Options, algebra};
use rules::model::Rules;
use rules::{Cursor, Successor};

/// The most numbers in a state.
pub(super) const WIDEST: usize = 16;
/// The cells of a row are filled in runs, which share the work of finding their place.
const SHORTEST_RUN: usize = 64;
const LONGEST_RUN: usize = 4096;
const STEPS_PER_RUN: usize = 16;
/// No box will grow to take in a result that is so far from its low corner.
const FARTHEST: i64 = 1 << 40;

/// Why filling stopped.
pub(super) enum Halt {
    /// A move leads to this number, outside the box.
    Outside {
        axis: usize,
        number: i64,
    },
    /// No box will do: a move leads to a later cell, or the rules fail.
    Unfit,
    Spent(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        if error.is_input() { Halt::Unfit } else { Halt::Spent(error) }
    }
}

pub(super) struct Filling {
    pub(super) grid: Grid,
    pub(super) values: Cells,
    /// How many cells have their values. The next is the *current* cell.
    pub(super) filled: usize,
    /// What those have taken.
    work: Work,
    question: Question,
    algebra: &'static dyn Impartial,
    plan: Plan,
    /// Holds the state of the current cell.
    cursor: Cursor,
    to: Successor,
    /// The values of the current cell's options.
    seen: Options,
    holes: Vec<Int>,
    _lease: Lease,
}

/// The lines of a ray's summary that pass through the cells of a run.
struct Ray {
    summary: usize,
    first_line: usize,
    row_step: usize,
}

/// The results of a line of moves from the current cell.
struct LineResults {
    /// The first value of the line's last choice.
    least: i128,
    count: usize,
    first_cell: usize,
    last_cell: usize,
}

impl Filling {
    pub(super) fn new(
        rules: &Rules,
        grid: Grid,
        question: Question,
        meter: &Meter,
    ) -> Result<Self> {
        let lease = Lease::of(Cells::bytes(grid.cells, question), meter)?;
        Ok(Self {
            plan: Plan::new(rules, &grid, question, meter)?,
            values: Cells::new(grid.cells, question, !rules.requires.is_empty()),
            grid,
            filled: 0,
            work: 0,
            question,
            algebra: algebra(rules.misere, question),
            cursor: Cursor::default(),
            to: Successor::default(),
            seen: Options::default(),
            holes: Vec::new(),
            _lease: lease,
        })
    }

    /// Whether some kind of move is always walked.
    pub(super) fn walks(&self) -> bool {
        self.plan.rows.is_none() && self.plan.walked.iter().any(|(_, ranges)| ranges.is_none())
    }

    /// So far. `None` unless it has summaries.
    pub(super) fn work_per_cell(&self) -> Option<f64> {
        (!self.plan.summaries.is_empty() && self.work > 0)
            .then(|| self.work as f64 / self.filled as f64)
    }

    /// Fills the cells before `end`, and perhaps a few more.
    pub(super) fn fill(&mut self, rules: &Rules, end: usize, meter: &Meter) -> Result<(), Halt> {
        while self.filled < end {
            meter.note(self.filled, Activity::SearchingPositions);
            let (most, before) =
                ((end - self.filled).clamp(SHORTEST_RUN, LONGEST_RUN), meter.used());
            if !self.fill_row(most, meter)? {
                self.fill_run(rules, most, meter)?;
            }
            self.work += meter.used() - before;
        }
        Ok(())
    }

    /// Fills at most `most` cells of a row from one batch. False if that cannot be done.
    fn fill_row(&mut self, most: usize, meter: &Meter) -> Result<bool> {
        const LOOKUPS_PER_STEP: usize = 6;
        let Some(moves) = &self.plan.rows else { return Ok(false) };
        let axis = moves.axis;
        let mut offsets = self.grid.offsets(self.filled);
        let count = most.min(MOST_LANES).min((self.grid.sides[axis] - offsets[axis]) as usize);
        let row = moves.row(&self.grid, self.filled, count, meter);
        meter.tick(STEPS_PER_RUN + count * (1 + moves.len()) / LOOKUPS_PER_STEP)?;
        let Some(row) = row else { return Ok(false) };
        let values = row.values(&self.values);
        self.values.set_all(self.filled, &values);
        self.filled += count;
        for &value in values.iter().take(if self.plan.summaries.is_empty() { 0 } else { count }) {
            self.summarise(&offsets, value);
            offsets[axis] += 1;
        }
        Ok(true)
    }

    /// Fills `most` cells, or the rest of the row if that is shorter.
    fn fill_run(&mut self, rules: &Rules, most: usize, meter: &Meter) -> Result<(), Halt> {
        let last = rules.width - 1;
        let mut offsets = self.grid.offsets(self.filled);
        let count = most.min((self.grid.sides[last] - offsets[last]) as usize);
        meter.tick(STEPS_PER_RUN + self.steps_for(count))?;
        self.cursor.start(rules, &self.grid.state(&offsets));
        let rays = self.rays_of_outcomes(&offsets);
        // Cells start out as won, so one that a ray wins needs no work unless other rules apply.
        let has_only_rays = rules.requires.is_empty()
            && rules.stops.is_empty()
            && self.plan.lines.is_empty()
            && self.plan.walked.is_empty();
        for step in 0..count {
            let ray_wins = rays.iter().any(|ray| {
                self.plan.summaries[ray.summary].has_lost(ray.first_line + step * ray.row_step)
            });
            if !(ray_wins && has_only_rays) {
                self.cursor.odometer.env.slots[last] = Int::of(offsets[last] + self.grid.low[last]);
                let value = self.value_here(rules, ray_wins, &offsets, meter)?;
                self.values.set(self.filled, value);
                self.summarise(&offsets, value);
            }
            self.filled += 1;
            offsets[last] += 1;
        }
        Ok(())
    }

    /// The work on so many cells, apart from their lines and walks.
    fn steps_for(&self, cells: usize) -> usize {
        // Most cells are won, and cost only a look along each ray.
        const LOOKS_PER_STEP: usize = 8;
        let summaries = &self.plan.summaries;
        match self.question {
            Question::Outcome => cells * (2 + summaries.len()) / LOOKS_PER_STEP,
            Question::Grundy => {
                cells * summaries.iter().map(Summary::steps_a_line).sum::<usize>().max(1)
            }
        }
    }

    fn rays_of_outcomes(&self, offsets: &[i64]) -> Vec<Ray> {
        let mut rays = Vec::new();
        for (index, summary) in self.plan.summaries.iter().enumerate() {
            if self.question == Question::Outcome && summary.is_ray {
                rays.push(Ray {
                    summary: index,
                    first_line: summary.parallels.locate(offsets).line,
                    row_step: summary.parallels.row_step().unwrap_or(0),
                });
            }
        }
        rays
    }

    #[inline(always)]
    fn summarise(&mut self, offsets: &[i64], value: u32) {
        if self.question == Question::Grundy && value != ABSENT {
            for summary in &mut self.plan.summaries {
                summary.record_nimber(offsets, value);
            }
        } else if value == 0 {
            for summary in &mut self.plan.summaries {
                summary.record_lost(offsets);
            }
        }
    }

    /// The value of the current cell.
    fn value_here(
        &mut self,
        rules: &Rules,
        ray_wins: bool,
        offsets: &[i64],
        meter: &Meter,
    ) -> Result<u32, Halt> {
        let env = &mut self.cursor.odometer.env;
        if rules.broken_require(env, meter)?.is_some() {
            return Ok(ABSENT);
        }
        if let Some(outcome) = rules.stop(env, meter)? {
            return Ok(self.algebra.stopped(outcome));
        }
        self.seen.clear();
        if ray_wins {
            self.seen.insert(0);
        }
        if self.question == Question::Grundy {
            for summary in self.plan.summaries.iter().filter(|summary| summary.is_ray) {
                self.seen.unite(summary.nimbers(offsets));
            }
        }
        // Every move is followed even after a win, so that a cycle is never passed over.
        for index in 0..self.plan.lines.len() {
            self.follow_line(rules, index, meter)?;
        }
        for index in 0..self.plan.walked.len() {
            self.follow_kind(rules, index, offsets, meter)?;
        }
        Ok(self.algebra.value(&self.seen))
    }

    /// Follows a kind of move that is not made of lines, in batches or else by walking.
    #[inline]
    fn follow_kind(
        &mut self,
        rules: &Rules,
        index: usize,
        offsets: &[i64],
        meter: &Meter,
    ) -> Result<(), Halt> {
        let (kind, Some(ranges)) = &mut self.plan.walked[index] else {
            return self.walk(rules, self.plan.walked[index].0, meter);
        };
        let (kind, before) = (*kind, meter.used());
        let current =
            Current { grid: &self.grid, values: &self.values, cell: self.filled, offsets };
        if !ranges.trials.prefers_batch()
            || ranges.follow(&current, &mut self.seen, meter).is_none()
        {
            self.walk(rules, kind, meter)?;
        }
        if let (_, Some(ranges)) = &mut self.plan.walked[index] {
            ranges.trials.book(meter.used().saturating_sub(before));
        }
        Ok(())
    }

    #[inline]
    fn walk(&mut self, rules: &Rules, kind: usize, meter: &Meter) -> Result<(), Halt> {
        self.cursor.odometer.rewind();
        self.cursor.kind = kind;
        while self.cursor.advance_within_kind(rules, &mut self.to, meter)? {
            let mut sum = 0;
            for (state, copies) in self.to.parts() {
                let state = state.iter().map(|number| number.small().map_or(i128::MAX, i128::from));
                let value = self.values.get(self.earlier_cell(state)?);
                if copies.is_odd() {
                    sum ^= value;
                }
            }
            self.seen.insert(sum);
        }
        Ok(())
    }

    /// The cell of a move's result, which must have been filled.
    #[inline]
    fn earlier_cell(&self, state: impl Iterator<Item = i128>) -> Result<usize, Halt> {
        let mut cell = 0;
        let mut outside = None;
        for (axis, number) in state.enumerate() {
            let number = i64::try_from(number).map_err(|_| Halt::Unfit)?;
            let offset = number - self.grid.low[axis];
            if !(0..FARTHEST).contains(&offset) {
                return Err(Halt::Unfit);
            }
            if offset >= self.grid.sides[axis] && outside.is_none() {
                outside = Some((axis, number));
            }
            cell += offset.min(self.grid.sides[axis] - 1) * self.grid.strides[axis];
        }
        // A larger box is no help if the result would come later in that one too.
        if cell as usize >= self.filled {
            return Err(Halt::Unfit);
        }
        match outside {
            Some((axis, number)) => Err(Halt::Outside { axis, number }),
            None => Ok(cell as usize),
        }
    }

    fn follow_line(&mut self, rules: &Rules, index: usize, meter: &Meter) -> Result<(), Halt> {
        let PlannedLine { line, summary } = &self.plan.lines[index];
        meter.tick(rules.width)?;
        let here = self.cursor.odometer.env.state();
        let Some((least, greatest)) = line.range(here, &mut self.holes, meter)? else {
            return Ok(());
        };
        let small = |number: Int| number.small().map(i128::from).ok_or(Halt::Unfit);
        let least = small(least)?;
        let greatest = small(greatest)?;
        let state = &line.parts[0];
        let mut bases = [0; WIDEST];
        for (base, number) in bases.iter_mut().zip(state) {
            *base = small(number.base.at(here, meter)?)?;
        }
        let result = |x: i128| {
            bases.iter().zip(state).map(move |(base, number)| base + i128::from(number.slope) * x)
        };
        let first_cell = self.earlier_cell(result(least))?;
        let last_cell =
            if least == greatest { first_cell } else { self.earlier_cell(result(greatest))? };
        let count = usize::try_from(greatest - least + 1).map_err(|_| Halt::Unfit)?;

        // In misère play it matters whether any result exists, which a summary does not tell.
        if let Some(summary) = *summary
            && self.holes.is_empty()
            && (rules.requires.is_empty() || !rules.misere)
        {
            let latest = result(if first_cell > last_cell { least } else { greatest });
            let mut offsets = [0; WIDEST];
            for ((offset, number), low) in offsets.iter_mut().zip(latest).zip(&self.grid.low) {
                *offset = number as i64 - low;
            }
            let summary = &self.plan.summaries[summary];
            if let Some(is_lost) = summary.is_lost_within(&offsets[..state.len()], count) {
                self.seen.insert(u32::from(!is_lost));
                return Ok(());
            }
        }
        self.scan(LineResults { least, count, first_cell, last_cell }, meter)
    }

    /// Reads the value of each result that is not at a hole.
    #[inline]
    fn scan(&mut self, stretch: LineResults, meter: &Meter) -> Result<(), Halt> {
        const CELLS_PER_STEP: usize = 2;
        let LineResults { least, count, first_cell, last_cell } = stretch;
        let distance = last_cell as i64 - first_cell as i64;
        let stride = if count == 1 { 0 } else { distance / (count as i64 - 1) };
        // With no stride every step has the same result, so one that is no hole will do.
        let count = if stride == 0 { count.min(self.holes.len() + 1) } else { count };
        let mut read = count;
        for step in 0..count as i64 {
            if !self.holes.is_empty() && self.holes.contains(&(least + i128::from(step)).into()) {
                continue;
            }
            let value = self.values.get((first_cell as i64 + step * stride) as usize);
            if value != ABSENT {
                self.seen.insert(value);
            }
            if value == 0 && self.question == Question::Outcome {
                read = step as usize;
                break;
            }
        }
        // A scan often ends early, so it is paid for afterwards.
        // It is no longer than a side of the box.
        Ok(meter.tick(read / CELLS_PER_STEP * (1 + self.holes.len()))?)
    }
}
