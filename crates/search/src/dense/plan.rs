//! Decides how each kind of move is followed while a box is filled.
//!
//! From the cheapest: a *ray* is read off a summary, a line is followed by its stride or by a
//! summary, a range of the last choice is played as a batch, and any other move is walked, one
//! choice after another. Where there are only a few moves, a whole row of cells is one batch.

use super::grid::{Grid, ParallelLines};
use super::ranges::RangeMove;
use super::rows::RowMoves;
use super::summary::Summary;
use crate::lines::{Affine, Line, Sloped, lines_of};
use base::budget::{Lease, Meter};
use base::{Question, Result};
use ir::algebra;
use rules::model::Rules;

/// A summary may take one part in so many of the memory that is left.
const SUMMARY_SHARE: usize = 8;
/// Each kind that is played in batches keeps room for one, which is not counted against the budget.
const MOST_BATCHED: usize = 32;

#[derive(Default)]
pub(super) struct Plan {
    pub(super) summaries: Vec<Summary>,
    /// The lines that are not read as rays.
    pub(super) lines: Vec<PlannedLine>,
    /// The other kinds of move. Each is walked, unless it can be played in batches.
    pub(super) walked: Vec<(usize, Option<RangeMove>)>,
    /// Where this fails for a row, the rest of the plan is followed.
    pub(super) rows: Option<RowMoves>,
    lease: Lease,
}

pub(super) struct PlannedLine {
    pub(super) line: Line,
    /// The summary of outcomes in its direction, if there is one.
    pub(super) summary: Option<usize>,
}

impl Plan {
    pub(super) fn new(
        rules: &Rules,
        grid: &Grid,
        question: Question,
        meter: &Meter,
    ) -> Result<Self> {
        let mut plan = Self {
            rows: RowMoves::new(rules, grid, algebra(rules.misere, question), meter)?,
            ..Self::default()
        };
        let mut lines = Vec::new();
        for (index, kind) in rules.moves.iter().enumerate() {
            meter.tick(1)?;
            let of_kind =
                if kind.splits() { None } else { lines_of(rules, kind, &mut plan.lease, meter)? };
            match of_kind {
                Some(of_kind) => lines.extend(of_kind),
                None if rules.moves.len() > MOST_BATCHED => plan.walked.push((index, None)),
                None => plan.walked.push((index, RangeMove::new(rules, kind, meter)?)),
            }
        }
        let words = match question {
            Question::Outcome => Some(1),
            // Only with rays alone are Grundy values sure to be few: at most the number of moves.
            Question::Grundy if plan.walked.is_empty() && lines.iter().all(is_ray) => {
                let longest_side = grid.sides.iter().copied().max().unwrap_or(0);
                Some(lines.len() * longest_side as usize / 32 + 1)
            }
            Question::Grundy => None,
        };
        for line in lines {
            let summary = match words {
                Some(words) => plan.summary_along(direction(&line), grid, words, meter)?,
                None => None,
            };
            if let Some(summary) = summary.map(|index| &mut plan.summaries[index])
                && is_ray(&line)
                && !rules.misere
                && summary.parallels.row_step().is_some()
            {
                summary.is_ray = true;
            } else {
                let summary = if question == Question::Outcome { summary } else { None };
                plan.lines.push(PlannedLine { line, summary });
            }
        }
        Ok(plan)
    }

    /// Finds or makes the summary in a direction, unless it would be too large.
    fn summary_along(
        &mut self,
        steps: Vec<i64>,
        grid: &Grid,
        words: usize,
        meter: &Meter,
    ) -> Result<Option<usize>> {
        meter.tick(1 + self.summaries.len())?;
        let known = self.summaries.iter().position(|summary| summary.parallels.steps == steps);
        if known.is_some() {
            return Ok(known);
        }
        let bytes_a_line = words * size_of::<u32>();
        let most_lines = meter.memory_left() / SUMMARY_SHARE / bytes_a_line;
        let Some(parallels) = ParallelLines::new(grid, steps, most_lines) else { return Ok(None) };
        self.lease.add(2 * size_of::<Summary>() + bytes_a_line * parallels.lines(), meter)?;
        self.summaries.push(Summary::new(parallels, words));
        Ok(Some(self.summaries.len() - 1))
    }
}

/// The step between the results of a line, taken towards earlier cells.
fn direction(line: &Line) -> Vec<i64> {
    let slopes = line.parts[0].iter().map(|number| number.slope);
    let sign = slopes.clone().find(|&slope| slope != 0).map_or(0, |first| -first.signum());
    slopes.map(|slope| sign * slope).collect()
}

/// Whether a line of moves takes any positive number of steps from the state, as far as it can.
fn is_ray(line: &Line) -> bool {
    let at_least_one = Sloped { base: Affine::constant(-1), slope: 1 };
    let [state] = &line.parts[..] else { return false };
    let goes_down =
        |(slot, number): (usize, &Sloped)| number.base == Affine::slot(slot) && number.slope <= 0;
    line.guards.is_empty()
        && line.holes.is_empty()
        && line.limits.contains(&at_least_one)
        && line.limits.iter().all(|limit| *limit == at_least_one || state.contains(limit))
        && state.iter().enumerate().all(goes_down)
}
