//! Search by filling a box in dictionary order, where every move leads to an earlier cell.
//!
//! The results of a line of moves lie on a stride, and a running summary of each line through the
//! box usually replaces the scan. Whatever does not fit (a move to a later cell, an error in the
//! rules) makes this step aside for the reference search.

use super::grid::{Grid, Pencil};
use super::lines::{Line, Sloped, Term, lines_of};
use super::mex::Seen;
use crate::budget::{Lease, Meter};
use crate::rules::model::Rules;
use crate::rules::{Cursor, Successor};
use crate::{ErrorKind, Int, Outcome, Result};
use std::sync::Arc;

const WIDEST: usize = 16;
/// So many cells are filled without giving the reference search a turn.
const NEAR: usize = 1 << 16;
/// How often a box may grow to take in the results of its own moves.
const MOST_GROWTHS: usize = 6;
const NANOSECONDS_A_CELL: u128 = 3;
const ABSENT: u32 = u32::MAX;

pub(super) struct Dense {
    rules: Arc<Rules>,
    grundy: bool,
    filling: Option<Box<Filling>>,
    unfit: bool,
    growths: usize,
}

/// Why filling stopped.
enum Halt {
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

impl Dense {
    pub(super) fn new(rules: Arc<Rules>, grundy: bool) -> Self {
        Self {
            unfit: !(1..=WIDEST).contains(&rules.width),
            rules,
            grundy,
            filling: None,
            growths: 0,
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
        self.filling = None;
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
                Err(Halt::Outside(axis, needed)) if self.growths < MOST_GROWTHS * state.len() => {
                    let (low, mut high) = (filling.grid.low.clone(), filling.grid.high());
                    // A result that is outside early on is likely to follow the other numbers up.
                    high[axis] = needed
                        .max(high.iter().copied().max().unwrap_or(0))
                        .max(high[axis] + high[axis] / 2)
                        + 1;
                    (self.filling, self.growths) = (None, self.growths + 1);
                    self.cover(
                        &low.into_iter().map(Int::of).collect::<Vec<_>>(),
                        &high.into_iter().map(Int::of).collect::<Vec<_>>(),
                        meter,
                    )?;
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

/// Grundy values, or one bit for each lost cell and, with `require`, one for each absent one.
enum Cells {
    Values(Vec<u32>),
    Bits { lost: Vec<u64>, absent: Vec<u64> },
}

impl Cells {
    #[inline]
    fn get(&self, cell: usize) -> u32 {
        let bit =
            |words: &[u64]| words.get(cell / 64).is_some_and(|word| word >> (cell % 64) & 1 == 1);
        match self {
            Cells::Values(values) => values[cell],
            Cells::Bits { lost, absent } => {
                if bit(absent) {
                    ABSENT
                } else {
                    (!bit(lost)).into()
                }
            }
        }
    }

    #[inline]
    fn set(&mut self, cell: usize, value: u32) {
        match (self, value) {
            (Cells::Values(values), _) => values[cell] = value,
            (Cells::Bits { lost: words, .. }, 0) | (Cells::Bits { absent: words, .. }, ABSENT) => {
                words[cell / 64] |= 1 << (cell % 64)
            }
            _ => {}
        }
    }

    fn next_lost(&self, from: usize) -> Option<usize> {
        match self {
            Cells::Values(values) => {
                values.get(from..)?.iter().position(|&value| value == 0).map(|offset| from + offset)
            }
            Cells::Bits { lost, .. } => (from / 64..lost.len()).find_map(|word| {
                let bits = if word == from / 64 {
                    lost[word] >> (from % 64) << (from % 64)
                } else {
                    lost[word]
                };
                (bits != 0).then(|| 64 * word + bits.trailing_zeros() as usize)
            }),
        }
    }
}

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

struct Filling {
    grid: Grid,
    grundy: bool,
    values: Cells,
    filled: usize,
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
    fn new(rules: &Rules, grid: Grid, grundy: bool, meter: &Meter) -> Result<Self> {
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
    fn fill(&mut self, rules: &Rules, end: usize, meter: &Meter) -> Result<(), Halt> {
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
