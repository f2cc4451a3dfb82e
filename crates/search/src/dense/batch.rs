//! Plays many moves of one template at once, one in each lane of some columns.
//!
//! Every lane is evaluated in full, even where the rules would stop short. So `None` here proves
//! nothing: the caller must then play those moves one by one.

use super::cells::{ABSENT, Reader};
use super::column::{Column, Form, Lanes};
use super::grid::Grid;
use base::Int;
use base::budget::Meter;
use ir::{Op, Options, Primitive, Template};
use rules::operator::{Binary, Fold, Unary};
use std::iter::repeat_n;

/// The most lanes. Their columns stay in the fastest cache.
pub(super) const MOST_LANES: usize = 1024;
/// Stands for the cell of a move that is not legal.
pub(super) const NO_CELL: i64 = -1;
/// How many lanes of one operation take a step of work.
const LANES_PER_STEP: usize = 24;

pub(super) struct Batch<'a> {
    pub(super) grid: &'a Grid,
    pub(super) lanes: Lanes,
    /// The state, and then the free choice.
    pub(super) slots: &'a [Column],
    /// The cell of the state.
    pub(super) cell: Column,
    pub(super) meter: &'a Meter,
}

impl Batch<'_> {
    pub(super) fn value(&self, op: &Op) -> Option<Column> {
        let lanes = self.lanes;
        let (primitive, operands) = match op {
            Op::Number(number) => return number.small().map(Column::same),
            Op::Truth(holds) => return Some(Column::same((*holds).into())),
            Op::Apply(Primitive::Slot(slot), _) => return Some(self.slots[*slot].clone()),
            Op::Apply(primitive, operands) => (primitive, operands),
            _ => return None,
        };
        let first = self.value(operands.first()?)?;
        let column = match (primitive, &operands[1..]) {
            (Primitive::Unary(op), _) => self.unary(*op, first)?,
            (Primitive::Binary(op), [right]) => lanes.apply(*op, first, self.value(right)?)?,
            (Primitive::Select, [if_so, if_not]) => {
                lanes.select(first, self.value(if_so)?, self.value(if_not)?)
            }
            (Primitive::Fold(fold), rest) => rest
                .iter()
                .try_fold(first, |total, item| self.combine(*fold, total, self.value(item)?))?,
            _ => return None,
        };
        self.pay_for(&column)?;
        Some(column)
    }

    /// A spent budget gives `None` too. It stays spent, so the caller's next tick reports it.
    fn pay_for(&self, column: &Column) -> Option<()> {
        let lanes = if let Form::Numbers(numbers) = &column.form { numbers.len() } else { 0 };
        self.meter.tick(1 + lanes / LANES_PER_STEP).ok()
    }

    fn unary(&self, op: Unary, operand: Column) -> Option<Column> {
        let apply = |number: i64| op.apply(&Int::of(number), self.meter).ok()?.small();
        match operand.as_same() {
            Some(number) => apply(number).map(Column::same),
            None if op == Unary::Not => self.lanes.apply(Binary::Eq, operand, Column::same(0)),
            None => {
                self.meter.tick(self.lanes.0).ok()?;
                self.lanes
                    .numbers(operand)
                    .into_iter()
                    .map(apply)
                    .collect::<Option<_>>()
                    .map(Column::of)
            }
        }
    }

    fn combine(&self, fold: Fold, total: Column, item: Column) -> Option<Column> {
        self.pay_for(&item)?;
        let (is_below, is_above) = (total.most <= item.least, item.most <= total.least);
        match fold {
            Fold::Min | Fold::Max if is_below || is_above => {
                Some(if is_below == (fold == Fold::Min) { total } else { item })
            }
            Fold::Min => Some(self.lanes.min(total, item)),
            Fold::Max => Some(self.lanes.max(total, item)),
            _ => self.lanes.apply(fold.infix()?, total, item),
        }
    }

    pub(super) fn and(&self, a: Column, b: Column) -> Option<Column> {
        self.lanes.apply(Binary::And, a, b)
    }

    /// For each part that a move leaves, its cells, with [`NO_CELL`] where the move is not legal.
    /// Only lanes in which `playing` holds count, and all their cells must come before the state's.
    pub(super) fn results(
        &self,
        template: &Template,
        playing: Column,
        cells: &mut Vec<Column>,
    ) -> Option<()> {
        let first = cells.len();
        let (mut legal, mut fits) = (playing, Column::same(1));
        // Whether a result is negative is asked below, where its numbers are at hand.
        for condition in &template.conditions {
            if !matches!(condition, Op::Apply(Primitive::IsNatural, _)) {
                legal = self.and(legal, self.value(condition)?)?;
            }
        }
        for part in &template.parts {
            cells.push(self.cell_of(part, &mut legal, &mut fits)?);
        }
        if fits.least == 0 {
            let misfits = self.lanes.apply(Binary::Gt, legal.clone(), fits)?;
            if misfits.most > 0 && self.lanes.numbers(misfits).contains(&1) {
                return None;
            }
        }
        if legal.least == 0 {
            for (cell, legal) in
                cells[first..].iter_mut().zip(repeat_n(legal, template.parts.len()))
            {
                *cell = self.lanes.select(legal, cell.clone(), Column::same(NO_CELL));
                self.pay_for(cell)?;
            }
        }
        Some(())
    }

    /// Narrows `legal` to where no number is negative, and `fits` to where the cell is an earlier one of the box.
    fn cell_of(&self, part: &[Op], legal: &mut Column, fits: &mut Column) -> Option<Column> {
        let Self { lanes, grid, .. } = *self;
        let narrow = |holds: &mut Column, op: Binary, column: &Column, bound: i64| {
            let at_both_ends = [column.least, column.most].map(|end| op.apply_small(end, bound));
            if at_both_ends != [Some(1); 2] {
                *holds =
                    self.and(holds.clone(), lanes.apply(op, column.clone(), Column::same(bound))?)?;
                self.pay_for(holds)?;
            }
            Some(())
        };
        // The cell is the sum of these: what the assigned numbers give, and what the others do.
        let mut moved = Column::same(0);
        let mut kept = self.cell.clone();
        for (slot, number) in part.iter().enumerate() {
            if matches!(number, Op::Apply(Primitive::Slot(same), _) if *same == slot) {
                continue;
            }
            let number = self.value(number)?;
            narrow(legal, Binary::Ge, &number, 0)?;
            if grid.low[slot] > 0 {
                narrow(fits, Binary::Ge, &number, grid.low[slot])?;
            }
            narrow(fits, Binary::Le, &number, grid.low[slot] + (grid.sides[slot] - 1))?;
            let in_cells =
                |number| lanes.apply(Binary::Mul, number, Column::same(grid.strides[slot]));
            kept = lanes.apply(Binary::Sub, kept, in_cells(self.slots[slot].clone())?)?;
            moved = lanes.apply(Binary::Add, moved, in_cells(number)?)?;
            self.pay_for(&moved)?;
        }
        let cell = lanes.apply(Binary::Add, moved, kept)?;
        if cell.most >= self.cell.least {
            narrow(
                fits,
                Binary::Lt,
                &lanes.apply(Binary::Sub, cell.clone(), self.cell.clone())?,
                0,
            )?;
        }
        Some(cell)
    }
}

/// Adds the value after each lane's move, where that is legal. [`NO_CELL`] lies outside any box.
pub(super) struct AddValues<'a> {
    pub(super) parts: &'a mut Vec<Column>,
    pub(super) lanes: Lanes,
    pub(super) seen: &'a mut Options,
}

impl Reader for AddValues<'_> {
    #[inline(never)]
    fn read(self, at: impl Fn(i64) -> u32) {
        let Self { parts, lanes, seen } = self;
        let sum = |a: u32, b: u32| if a | b == ABSENT { ABSENT } else { a ^ b };
        let steps = |first: i64, step: i64| (0..lanes.0 as i64).map(move |at| first + at * step);
        // The commonest shapes have loops of their own.
        match parts[..] {
            [Column { form: Form::Numbers(ref cells), .. }] => {
                insert_present(seen, cells.iter().map(|&cell| at(cell)));
            }
            [
                Column { form: Form::Steps { first, step }, .. },
                Column { form: Form::Steps { first: other, step: other_step }, .. },
            ] => {
                let pairs = steps(first, step).zip(steps(other, other_step));
                insert_present(seen, pairs.map(|(a, b)| sum(at(a), at(b))));
            }
            _ => {
                let mut sums = vec![0; lanes.0];
                for part in parts.drain(..) {
                    for (total, cell) in sums.iter_mut().zip(lanes.numbers(part)) {
                        *total = sum(*total, at(cell));
                    }
                }
                insert_present(seen, sums.into_iter());
            }
        }
    }
}

/// Adds each value that is not [`ABSENT`].
#[inline(always)]
fn insert_present(options: &mut Options, values: impl Iterator<Item = u32>) {
    /// Most values are below this.
    const SMALL: usize = 256;
    // Stores to bytes do not wait for each other, as changes to the bits of one word do.
    let mut marks = [0u8; SMALL];
    for value in values {
        match marks.get_mut(value as usize) {
            Some(mark) => *mark = 1,
            None if value == ABSENT => {}
            None => options.insert(value),
        }
    }
    // The product gathers the low bits of eight bytes into its top byte.
    let bits = |at: usize| {
        (u64::from_le_bytes(marks.as_chunks().0[at]).wrapping_mul(0x0102_0408_1020_4080) >> 56)
            as u8
    };
    let word = |at: usize| u32::from_le_bytes(std::array::from_fn(|byte| bits(4 * at + byte)));
    options.unite(&std::array::from_fn::<_, { SMALL / 32 }, _>(word));
}
