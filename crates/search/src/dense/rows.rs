//! Finds the options of a whole row of cells at a time, in a game with a few moves from each.

use super::batch::Batch;
use super::cells::{ABSENT, Cells, Reader};
use super::column::{Column, Form, Lanes};
use super::grid::Grid;
use base::Result;
use base::budget::Meter;
use ir::{Impartial, Op, Options, Template, templates, unrolled};
use rules::model::Rules;
use rules::operator::Binary;

/// The most moves. With more, summaries of lines are quicker. Values then fit the bits of a word.
const MOST_MOVES: usize = 16;
/// Shorter rows do not repay the work on their columns.
const SHORTEST_ROW: i64 = 8;
/// Stands for the value of a cell at which play goes on.
const PLAYING: i64 = -1;

pub(super) struct RowMoves {
    /// The last axis that has more than one cell.
    pub(super) axis: usize,
    moves: Vec<Template>,
    /// The first of these conditions that holds gives a cell its value.
    settling: Vec<(Op, u32)>,
    algebra: &'static dyn Impartial,
    /// The value of a cell, for each set of small values that its options can have.
    by_options: [u32; 64],
}

/// What the rules say of some cells in a row.
pub(super) struct Row<'a> {
    /// By cell: its value if `require` or a stop settles it, and else [`PLAYING`].
    settled: Column,
    /// By move, the cell that it leads to.
    options: Vec<Column>,
    first: i64,
    lanes: Lanes,
    moves: &'a RowMoves,
}

fn value(algebra: &dyn Impartial, bits: u32) -> u32 {
    let mut options = Options::default();
    options.unite(&[bits]);
    algebra.value(&options)
}

impl RowMoves {
    /// `None` unless every choice is among constants, and no move splits.
    pub(super) fn new(
        rules: &Rules,
        grid: &Grid,
        algebra: &'static dyn Impartial,
        meter: &Meter,
    ) -> Result<Option<Self>> {
        let axis = grid.sides.iter().rposition(|&side| side > 1).unwrap_or(0);
        if grid.sides[axis] < SHORTEST_ROW || rules.splits() {
            return Ok(None);
        }
        let (mut moves, mut settling) = (Vec::new(), Vec::new());
        for kind in rules.moves.iter() {
            let Some(ways) = templates(rules, kind, false, MOST_MOVES - moves.len(), meter)? else {
                return Ok(None);
            };
            moves.extend(ways);
        }
        let absent = rules.requires.iter().map(|clause| (clause.expr.clone().negated(), ABSENT));
        let stops =
            rules.stops.iter().map(|(outcome, it)| (it.expr.clone(), algebra.stopped(*outcome)));
        for (condition, value) in absent.chain(stops) {
            let Some(condition) = unrolled(rules, &condition, meter)? else { return Ok(None) };
            settling.push((condition, value));
        }
        let by_options = std::array::from_fn(|bits| value(algebra, bits as u32));
        Ok(Some(Self { axis, moves, settling, algebra, by_options }))
    }

    /// For `count` cells of one row, from `first` on. `None` if they must be filled one by one.
    pub(super) fn row(
        &self,
        grid: &Grid,
        first: usize,
        count: usize,
        meter: &Meter,
    ) -> Option<Row<'_>> {
        let lanes = Lanes(count);
        let state =
            grid.offsets(first).into_iter().zip(&grid.low).map(|(offset, low)| offset + low);
        let mut slots: Vec<_> = state.map(Column::same).collect();
        slots[self.axis] = lanes.steps(slots[self.axis].least, 1)?;
        let cell = lanes.steps(first as i64, 1)?;

        let batch = Batch { grid, lanes, slots: &slots, cell, meter };
        let mut settled = Column::same(PLAYING);
        for (condition, value) in self.settling.iter().rev() {
            settled = lanes.select(batch.value(condition)?, Column::same((*value).into()), settled);
        }
        let playing = lanes.apply(Binary::Eq, settled.clone(), Column::same(PLAYING))?;
        let mut options = Vec::new();
        for template in &self.moves {
            batch.results(template, playing.clone(), &mut options)?;
        }
        Some(Row { settled, options, first: first as i64, lanes, moves: self })
    }

    pub(super) fn len(&self) -> usize {
        self.moves.len()
    }
}

impl Row<'_> {
    /// The values of its cells, once all before it have theirs.
    pub(super) fn values(self, earlier: &Cells) -> Vec<u32> {
        let mut values = vec![0; self.lanes.0];
        earlier.read(FillRow { row: self, values: &mut values });
        values
    }
}

struct FillRow<'a> {
    row: Row<'a>,
    values: &'a mut [u32],
}

/// A value as a member of a set. [`ABSENT`] is too large a shift, and adds nothing.
#[inline(always)]
fn as_bit(value: u32) -> u32 {
    1u32.checked_shl(value).unwrap_or(0)
}

impl Reader for FillRow<'_> {
    fn read(self, at: impl Fn(i64) -> u32) {
        let Self { row: Row { settled, options, first, lanes, moves }, values } = self;
        // Until a cell has its value, it has the set of those of its options before the row.
        let mut within_row = Vec::new();
        for cells in options {
            match cells.form {
                _ if cells.most >= first => within_row.push(lanes.numbers(cells)),
                Form::Steps { first, step } => {
                    values
                        .iter_mut()
                        .zip(0..)
                        .for_each(|(seen, lane)| *seen |= as_bit(at(first + lane * step)));
                }
                Form::Numbers(cells) => {
                    values.iter_mut().zip(cells).for_each(|(seen, cell)| *seen |= as_bit(at(cell)));
                }
            }
        }
        let settled =
            if settled.as_same() == Some(PLAYING) { Vec::new() } else { lanes.numbers(settled) };
        for lane in 0..values.len() {
            let mut seen = values[lane];
            for cells in &within_row {
                let in_row = values.get((cells[lane] - first) as usize).copied();
                seen |= as_bit(in_row.unwrap_or_else(|| at(cells[lane])));
            }
            values[lane] = match settled.get(lane) {
                Some(&value) if value != PLAYING => value as u32,
                _ => moves
                    .by_options
                    .get(seen as usize)
                    .copied()
                    .unwrap_or_else(|| value(moves.algebra, seen)),
            };
        }
    }
}
