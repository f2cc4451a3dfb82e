//! Fills a box, cell by cell.
//!
//! The results of a line of moves lie on a stride, and a running summary of each line through the
//! box usually replaces the scan.

use super::cells::{ABSENT, Cells};
use super::grid::{Grid, Pencil};
use super::lines::{Line, Sloped, Term};
use super::mex::Seen;
use super::unroll::lines_of;
use crate::budget::{Lease, Meter};
use crate::language::model::Rules;
use crate::language::{Cursor, Successor};
use crate::{ErrorKind, Int, Outcome, Result};

/// The most numbers in a state.
pub(super) const WIDEST: usize = 16;

/// What is known of each line in one direction.
struct Summary {
    pencil: Pencil,
    /// For outcomes: one more than the place of the latest lost cell, or 0. For Grundy values: the
    /// set of the values on the line, as `words` words of bits.
    entries: Vec<u32>,
    words: usize,
    /// Whether some move goes from any cell to every earlier one on its line.
    is_ray: bool,
    /// The current cell's line.
    line: usize,
}

pub(super) struct Filling {
    pub(super) grid: Grid,
    grundy: bool,
    pub(super) values: Cells,
    pub(super) filled: usize,
    summaries: Vec<Summary>,
    /// The lines that are no rays, each with its summary if it has one.
    lines: Vec<(Line, Option<usize>)>,
    /// The kinds of move that are tried one by one.
    walked: Vec<usize>,
    cursor: Cursor,
    to: Successor,
    seen: Seen,
    holes: Vec<Int>,
    _lease: Lease,
}

/// Whether a line of moves takes any positive number of steps from the state itself, as far as it can.
fn is_ray(line: &Line) -> bool {
    let at_least_one = Sloped { base: Term { constant: -1, ..Term::default() }, slope: 1 };
    let [state] = &line.parts[..] else { return false };
    line.guards.is_empty()
        && line.holes.is_empty()
        && line.limits.contains(&at_least_one)
        && line.limits.iter().all(|limit| *limit == at_least_one || state.contains(limit))
        && state
            .iter()
            .enumerate()
            .all(|(slot, number)| number.base == Term::slot(slot) && number.slope <= 0)
}

impl Filling {
    pub(super) fn new(rules: &Rules, grid: Grid, grundy: bool, meter: &Meter) -> Result<Self> {
        let words = grid.cells.div_ceil(64);
        let mut lease = Lease::of(if grundy { 4 * grid.cells } else { 16 * words }, meter)?;
        let (mut summaries, mut lines, mut walked) =
            (Vec::<Summary>::new(), Vec::new(), Vec::new());
        let all: Vec<_> = rules
            .moves
            .iter()
            .map(|kind| lines_of(rules, kind, meter).filter(|_| !kind.splits()))
            .collect();
        // Grundy values are summed up only where they are sure to be few: below the number of moves.
        let only_rays =
            all.iter().all(|own| own.as_ref().is_some_and(|own| own.iter().all(is_ray)));
        let moves = all.iter().flatten().map(Vec::len).sum::<usize>()
            * grid.sides.iter().copied().max().unwrap_or(0) as usize;
        for (kind, own) in all.into_iter().enumerate() {
            walked.extend(own.is_none().then_some(kind));
            for line in own.into_iter().flatten() {
                let slopes = line.parts[0].iter().map(|number| number.slope);
                let sign =
                    slopes.clone().find(|&slope| slope != 0).map_or(0, |first| -first.signum());
                let (steps, words): (Vec<_>, _) = (
                    slopes.map(|slope| sign * slope).collect(),
                    if grundy { moves / 32 + 1 } else { 1 },
                );
                let mut found = summaries.iter().position(|summary| summary.pencil.steps == steps);
                if found.is_none()
                    && (!grundy || only_rays)
                    && let Some(pencil) =
                        Pencil::new(&grid, steps, meter.memory_left() / 32 / words)
                {
                    lease.add(4 * words * pencil.lines(), meter)?;
                    found = Some(summaries.len());
                    summaries.push(Summary {
                        entries: vec![0; words * pencil.lines()],
                        pencil,
                        words,
                        is_ray: false,
                        line: 0,
                    });
                }
                match found.map(|at| &mut summaries[at]) {
                    Some(summary)
                        if is_ray(&line)
                            && !rules.misere
                            && summary.pencil.row_step().is_some() =>
                    {
                        summary.is_ray = true
                    }
                    _ => lines.push((line, found.filter(|_| !grundy))),
                }
            }
        }
        let absent = vec![0; if rules.requires.is_empty() { 0 } else { words }];
        let values = if grundy {
            Cells::Values(vec![0; grid.cells])
        } else {
            Cells::Bits { lost: vec![0; words], absent }
        };
        let (cursor, to, seen, holes) = Default::default();
        Ok(Self {
            grid,
            grundy,
            values,
            filled: 0,
            summaries,
            lines,
            walked,
            cursor,
            to,
            seen,
            holes,
            _lease: lease,
        })
    }

    /// Fills the cells before `end`, and the rest of a short row.
    pub(super) fn fill(&mut self, rules: &Rules, end: usize, meter: &Meter) -> Result<(), Halt> {
        let last = rules.width - 1;
        let plain = rules.requires.is_empty() && rules.stops.is_empty();
        while self.filled < end {
            meter.note(self.filled, "positions searched");
            let mut offsets = self.grid.offsets(self.filled);
            let count = ((self.grid.sides[last] - offsets[last]) as usize)
                .min((end - self.filled).max(64))
                .min(4096);
            meter.tick(
                count
                    * self
                        .summaries
                        .iter()
                        .map(|summary| summary.words.div_ceil(16))
                        .sum::<usize>()
                        .max(1),
            )?;
            self.cursor.start(
                &offsets
                    .iter()
                    .zip(&self.grid.low)
                    .map(|(offset, low)| Int::of(offset + low))
                    .collect::<Vec<_>>(),
            );
            let mut rays = Vec::new();
            for (at, summary) in
                self.summaries.iter_mut().enumerate().filter(|summary| summary.1.is_ray)
            {
                summary.line = summary.pencil.locate(&offsets).0;
                rays.push((at, summary.pencil.row_step().unwrap_or(0)));
            }
            for step in 0..count {
                let by_ray = !self.grundy
                    && rays.iter().any(|&(at, row_step)| {
                        let summary = &self.summaries[at];
                        summary.entries[summary.line + step * row_step] != 0
                    });
                if !(by_ray && plain && self.lines.is_empty() && self.walked.is_empty()) {
                    self.cursor.odometer.env.slots[last] =
                        Int::of(offsets[last] + self.grid.low[last]);
                    let value = self.value_here(rules, by_ray, &offsets, meter)?;
                    self.record(&offsets, value);
                }
                (self.filled, offsets[last]) = (self.filled + 1, offsets[last] + 1);
            }
        }
        Ok(())
    }

    fn record(&mut self, offsets: &[i64], value: u32) {
        self.values.set(self.filled, value);
        if value == 0 || (self.grundy && value != ABSENT) {
            for summary in &mut self.summaries {
                let (line, along) = summary.pencil.locate(offsets);
                match self.grundy {
                    true => {
                        summary.entries[line * summary.words + value as usize / 32] |=
                            1 << (value % 32)
                    }
                    false => summary.entries[line] = along + 1,
                }
            }
        }
    }

    /// The value of the current cell, whose state is in the cursor. `won` if a ray already wins it.
    fn value_here(
        &mut self,
        rules: &Rules,
        won: bool,
        offsets: &[i64],
        meter: &Meter,
    ) -> Result<u32, Halt> {
        let env = &mut self.cursor.odometer.env;
        if rules.broken_require(env, meter)?.is_some() {
            return Ok(ABSENT);
        }
        if let Some(outcome) = rules.stop(env, meter)? {
            return Ok((outcome == Outcome::Win).into());
        }
        self.seen.clear();
        if won {
            self.seen.insert(0);
        }
        if self.grundy {
            for summary in self.summaries.iter().filter(|summary| summary.is_ray) {
                self.seen.unite(
                    &summary.entries[summary.pencil.locate(offsets).0 * summary.words..]
                        [..summary.words],
                );
            }
        }
        // Every move is followed even after a win, so that a cycle is never passed over.
        for line in 0..self.lines.len() {
            self.follow_line(rules, line, meter)?;
        }
        for at in 0..self.walked.len() {
            self.cursor.odometer.rewind();
            self.cursor.kind = self.walked[at];
            while self.cursor.advance_within_kind(rules, &mut self.to, meter)? {
                let mut sum = 0;
                for (state, copies) in self.to.parts() {
                    let value = self.values.get(self.earlier_cell(
                        state.iter().map(|number| number.small().map_or(i128::MAX, i128::from)),
                    )?);
                    sum ^= if copies.is_odd() { value } else { 0 };
                }
                self.seen.insert(sum);
            }
        }
        Ok(if rules.misere && self.seen.is_empty() {
            1
        } else if self.grundy {
            self.seen.mex()
        } else {
            self.seen.mex().min(1)
        })
    }

    #[inline]
    fn earlier_cell(&self, state: impl Iterator<Item = i128>) -> Result<usize, Halt> {
        let (mut cell, mut outside) = (0, None);
        for (axis, number) in state.enumerate() {
            let offset = i64::try_from(number)
                .ok()
                .map(|number| number - self.grid.low[axis])
                .filter(|offset| (0..1 << 40).contains(offset))
                .ok_or(Halt::Unfit)?;
            outside = outside.or((offset >= self.grid.sides[axis])
                .then_some(Halt::Outside(axis, offset + self.grid.low[axis])));
            cell += offset.min(self.grid.sides[axis] - 1) * self.grid.strides[axis];
        }
        if cell as usize >= self.filled {
            Err(Halt::Unfit)
        } else {
            outside.map_or(Ok(cell as usize), Err)
        }
    }

    fn follow_line(&mut self, rules: &Rules, at: usize, meter: &Meter) -> Result<(), Halt> {
        let ((line, summary), env) = (&self.lines[at], &mut self.cursor.odometer.env);
        let Some((least, greatest)) = line.range(env, &mut self.holes, meter)? else {
            return Ok(());
        };
        let small = |number: Int| number.small().map(i128::from).ok_or(Halt::Unfit);
        let (least, greatest) = (small(least)?, small(greatest)?);
        let (mut bases, state) = ([0; WIDEST], &line.parts[0]);
        for (base, number) in bases.iter_mut().zip(state) {
            *base = small(number.base.at(env, meter)?)?;
        }
        let result = |x: i128| {
            bases.iter().zip(state).map(move |(base, number)| base + i128::from(number.slope) * x)
        };
        let (first, last) = (
            self.earlier_cell(result(least))?,
            if least == greatest { None } else { Some(self.earlier_cell(result(greatest))?) },
        );
        let (last, count) = (
            last.unwrap_or(first),
            usize::try_from(greatest - least + 1).map_err(|_| Halt::Unfit)?,
        );
        if let (Some(summary), true) = (
            summary.map(|at| &self.summaries[at]),
            self.holes.is_empty() && (rules.requires.is_empty() || !rules.misere),
        ) {
            let mut nearest = [0; WIDEST];
            let offsets = result(if first > last { least } else { greatest })
                .zip(&self.grid.low)
                .map(|(number, low)| number as i64 - low);
            nearest.iter_mut().zip(offsets).for_each(|(slot, offset)| *slot = offset);
            let (line, along) = summary.pencil.locate(&nearest[..state.len()]);
            // If the latest lost cell is past the nearest result, an earlier one may still be in reach.
            if let Some(distance) = (along + 1).checked_sub(summary.entries[line]) {
                self.seen.insert((summary.entries[line] == 0 || distance as usize >= count).into());
                return Ok(());
            }
        }
        let stride = if count == 1 { 0 } else { (last as i64 - first as i64) / (count as i64 - 1) };
        meter.tick(count / 4)?;
        for step in (0..count as i64).filter(|&step| {
            self.holes.is_empty() || !self.holes.contains(&(least + i128::from(step)).into())
        }) {
            let value = self.values.get((first as i64 + step * stride) as usize);
            if value != ABSENT {
                self.seen.insert(value);
            }
            if (value == 0 && !self.grundy) || (stride == 0 && self.holes.is_empty()) {
                break;
            }
        }
        Ok(())
    }
}

/// Why filling stopped.
pub(super) enum Halt {
    /// A move leads to this number, on this axis, outside the box.
    Outside(usize, i64),
    Unfit,
    Spent(crate::Error),
}

impl From<crate::Error> for Halt {
    fn from(error: crate::Error) -> Self {
        if error.kind() == ErrorKind::Input { Halt::Unfit } else { Halt::Spent(error) }
    }
}
