//! Finds the options of a whole row of cells at a time, in a game with a few moves from each.

use super::batch::{self, Batch};
use super::cells::{ABSENT, Cells, Reader};
use super::column::{Column, Form, Lanes};
use super::enumerate::constant_choices;
use super::grid::Grid;
use base::budget::Meter;
use base::{Outcome, Result};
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
    /// Each move: its kind, and its choices.
    moves: Vec<(usize, Vec<i64>)>,
}

/// What the rules say of some cells in a row.
pub(super) struct Row {
    /// By cell: its value if `require` or a stop settles it, and else [`PLAYING`].
    settled: Column,
    /// By move, the cell that it leads to.
    options: Vec<Column>,
    first: i64,
    lanes: Lanes,
    misere: bool,
}

impl RowMoves {
    /// `None` unless every choice is among constants, and no move splits.
    pub(super) fn new(rules: &Rules, grid: &Grid, meter: &Meter) -> Result<Option<Self>> {
        let axis = grid.sides.iter().rposition(|&side| side > 1).unwrap_or(0);
        let mut conditions =
            rules.requires.iter().chain(rules.stops.iter().map(|(_, clause)| clause));
        if grid.sides[axis] < SHORTEST_ROW
            || rules.splits()
            || !conditions.all(|clause| batch::has_columns(&clause.expr))
        {
            return Ok(None);
        }
        let mut moves = Vec::new();
        for (index, kind) in rules.moves.iter().enumerate() {
            let most = MOST_MOVES - moves.len();
            let ways = if batch::suits(kind) {
                constant_choices(rules, kind, &kind.choices, most, meter)?
            } else {
                None
            };
            let Some(ways) = ways else { return Ok(None) };
            moves.extend(ways.into_iter().map(|chosen| (index, chosen)));
        }
        Ok(Some(Self { axis, moves }))
    }

    /// For `count` cells of one row, from `first` on. `None` if they must be filled one by one.
    pub(super) fn row(
        &self,
        rules: &Rules,
        grid: &Grid,
        first: usize,
        count: usize,
        meter: &Meter,
    ) -> Option<Row> {
        let lanes = Lanes(count);
        let state =
            grid.offsets(first).into_iter().zip(&grid.low).map(|(offset, low)| offset + low);
        let mut slots: Vec<_> = state.map(Column::same).collect();
        slots[self.axis] = lanes.steps(slots[self.axis].least, 1)?;
        let cell = lanes.steps(first as i64, 1)?;

        let batch = Batch { rules, grid, lanes, slots: &slots, cell: cell.clone(), meter };
        // The first clause that applies decides, so it is laid on last.
        let mut settled = Column::same(PLAYING);
        for (outcome, clause) in rules.stops.iter().rev() {
            let value = Column::same((*outcome == Outcome::Win).into());
            settled = lanes.select(batch.value(&clause.expr)?, value, settled);
        }
        for clause in rules.requires.iter() {
            settled =
                lanes.select(batch.value(&clause.expr)?, settled, Column::same(ABSENT.into()));
        }
        let playing = lanes.apply(Binary::Eq, settled.clone(), Column::same(PLAYING))?;

        let mut options = Vec::new();
        for (kind, chosen) in &self.moves {
            slots.truncate(rules.width);
            slots.extend(chosen.iter().copied().map(Column::same));
            let batch = Batch { rules, grid, lanes, slots: &slots, cell: cell.clone(), meter };
            batch.results(&rules.moves[*kind], playing.clone(), &mut options)?;
        }
        Some(Row { settled, options, first: first as i64, lanes, misere: rules.misere })
    }

    pub(super) fn len(&self) -> usize {
        self.moves.len()
    }
}

impl Row {
    /// The values of its cells, once all before it have theirs.
    pub(super) fn values(self, earlier: &Cells) -> Vec<u32> {
        let mut values = vec![0; self.lanes.0];
        earlier.read(FillRow { row: self, values: &mut values });
        values
    }
}

struct FillRow<'a> {
    row: Row,
    values: &'a mut [u32],
}

/// A value as a member of a set. [`ABSENT`] is too large a shift, and adds nothing.
#[inline(always)]
fn as_bit(value: u32) -> u32 {
    1u32.checked_shl(value).unwrap_or(0)
}

impl Reader for FillRow<'_> {
    fn read(self, at: impl Fn(i64) -> u32) {
        let Self { row: Row { settled, options, first, lanes, misere }, values } = self;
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
                _ if misere && seen == 0 => 1,
                _ => seen.trailing_ones(),
            };
        }
    }
}
