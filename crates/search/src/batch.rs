//! Plays many moves of one kind at once, one in each lane of some columns.
//!
//! Every lane is evaluated in full, even where the rules would stop short. So `None` here proves
//! nothing: the caller must then play those moves one by one.

use super::cells::{ABSENT, Reader};
use super::column::{Column, Form, Lanes};
use super::grid::Grid;
use super::mex::Seen;
use base::Int;
use base::budget::Meter;
use rules::Expr;
use rules::expr::{Array, Items};
use rules::model::{Move, Part, Rules};
use rules::operator::{Binary, Fold, Unary};

/// The most lanes. Their columns stay in the fastest cache.
pub(super) const MOST_LANES: usize = 1024;
/// Stands for the cell of a move that is not legal.
pub(super) const NO_CELL: i64 = -1;
/// How many lanes of one operation take a step of work.
const LANES_PER_STEP: usize = 24;

pub(super) struct Batch<'a> {
    pub(super) rules: &'a Rules,
    pub(super) grid: &'a Grid,
    pub(super) lanes: Lanes,
    /// The state, and then the choices.
    pub(super) slots: &'a [Column],
    /// The cell of the state.
    pub(super) cell: Column,
    pub(super) meter: &'a Meter,
}

/// Whether batches can play a kind of move, as far as its text shows.
pub(super) fn suits(kind: &Move) -> bool {
    let is_plain = |part: &Part| {
        let has_no_loops = part.assignments.iter().all(|assignment| {
            assignment.loops.is_empty()
                && has_columns(&assignment.value)
                && assignment.index.iter().all(has_columns)
        });
        part.is_single() && has_no_loops
    };
    kind.choices.iter().all(|choice| choice.elements.is_none())
        && kind.guard.iter().all(|guard| has_columns(&guard.expr))
        && kind.parts.iter().all(is_plain)
}

pub(super) fn has_columns(expr: &Expr) -> bool {
    !expr.contains(&|part| match part {
        Expr::Fold(fold, items) => {
            *fold == Fold::Gcd || !matches!(items, Items::List(_) | Items::Array(_))
        }
        _ => matches!(part, Expr::In(..) | Expr::Index(_) | Expr::List(_) | Expr::Call(..)),
    })
}

impl Batch<'_> {
    pub(super) fn value(&self, expr: &Expr) -> Option<Column> {
        let Self { lanes, slots, .. } = *self;
        let layout = &self.rules.layout;
        let column = match expr {
            Expr::Const(number) => return number.small().map(Column::same),
            Expr::Truth(holds) => return Some(Column::same((*holds).into())),
            Expr::Variable(variable) => return Some(slots[layout.first_slot(*variable)].clone()),
            Expr::Local(local) => return slots.get(layout.local_slot(*local)).cloned(),
            Expr::Element(Array::State { variable, .. }, index) => {
                slots[self.slot(*variable, Some(index))?].clone()
            }
            Expr::Unary(op, operand) => self.unary(*op, self.value(operand)?)?,
            Expr::Binary(op, both) => {
                lanes.apply(*op, self.value(&both[0])?, self.value(&both[1])?)?
            }
            Expr::Chain(first, links) => self.chain(first, links)?,
            Expr::If(parts) => {
                let [condition, if_so, if_not] = &**parts;
                lanes.select(self.value(condition)?, self.value(if_so)?, self.value(if_not)?)
            }
            Expr::Fold(fold, Items::List(items)) => {
                self.fold(*fold, items.iter().map(|item| self.value(item)))?
            }
            Expr::Fold(fold, Items::Array(Array::State { variable, .. })) => {
                self.fold(*fold, slots[layout.slots(*variable)].iter().cloned().map(Some))?
            }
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

    /// The slot of a variable or of one of its elements, if that is the same in every lane.
    fn slot(&self, variable: usize, index: Option<&Expr>) -> Option<usize> {
        let index = match index {
            Some(index) => self.value(index)?.as_same()?.try_into().ok()?,
            None => 0,
        };
        self.rules.layout.slots(variable).nth(index)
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

    fn chain(&self, first: &Expr, links: &[(Binary, Expr)]) -> Option<Column> {
        let mut holds = Column::same(1);
        let mut left = self.value(first)?;
        for (op, right) in links {
            let right = self.value(right)?;
            holds = self.and(holds, self.lanes.apply(*op, left, right.clone())?)?;
            left = right;
        }
        Some(holds)
    }

    fn fold(
        &self,
        fold: Fold,
        mut items: impl ExactSizeIterator<Item = Option<Column>>,
    ) -> Option<Column> {
        if fold == Fold::Len {
            let length = items.try_fold(0, |length, item| item.map(|_| length + 1))?;
            return Some(Column::same(length));
        }
        let lanes = self.lanes;
        let mut total = items.next()??;
        for item in items {
            let item = item?;
            self.pay_for(&item)?;
            total = match fold {
                Fold::All => lanes.apply(Binary::And, total, item)?,
                Fold::Any => lanes.apply(Binary::Or, total, item)?,
                Fold::Sum | Fold::Count => lanes.apply(Binary::Add, total, item)?,
                Fold::Xor => lanes.apply(Binary::BitXor, total, item)?,
                Fold::Min => {
                    lanes.select(lanes.apply(Binary::Le, total.clone(), item.clone())?, total, item)
                }
                Fold::Max => {
                    lanes.select(lanes.apply(Binary::Ge, total.clone(), item.clone())?, total, item)
                }
                _ => return None,
            };
        }
        Some(total)
    }

    pub(super) fn and(&self, a: Column, b: Column) -> Option<Column> {
        self.lanes.apply(Binary::And, a, b)
    }

    /// For each part that a move leaves, its cells, with [`NO_CELL`] where the move is not legal.
    /// Only lanes in which `playing` holds count, and all their cells must come before the state's.
    pub(super) fn results(
        &self,
        kind: &Move,
        playing: Column,
        cells: &mut Vec<Column>,
    ) -> Option<()> {
        let first = cells.len();
        let mut legal = match &kind.guard {
            Some(guard) => self.and(playing, self.value(&guard.expr)?)?,
            None => playing,
        };
        let mut fits = Column::same(1);
        for part in &kind.parts {
            cells.push(self.cell_of(part, &mut legal, &mut fits)?);
        }
        if fits.least == 0 {
            let misfits = self.lanes.apply(Binary::Gt, legal.clone(), fits)?;
            if misfits.most > 0 && self.lanes.numbers(misfits).contains(&1) {
                return None;
            }
        }
        if legal.least == 0 {
            for cell in &mut cells[first..] {
                *cell = self.lanes.select(legal.clone(), cell.clone(), Column::same(NO_CELL));
                self.pay_for(cell)?;
            }
        }
        Some(())
    }

    /// Narrows `legal` to where no number is negative, and `fits` to where the cell is an earlier one of the box.
    fn cell_of(&self, part: &Part, legal: &mut Column, fits: &mut Column) -> Option<Column> {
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
        let mut assigned = 0u64;
        // The cell is the sum of these: what the assigned numbers give, and what the others do.
        let mut moved = Column::same(0);
        let mut kept = self.cell.clone();
        for assignment in &part.assignments {
            let slot = self.slot(assignment.variable, assignment.index.as_ref())?;
            if assigned >> slot & 1 == 1 {
                return None;
            }
            assigned |= 1 << slot;
            let number = self.value(&assignment.value)?;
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
    pub(super) seen: &'a mut Seen,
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
                seen.insert_present(cells.iter().map(|&cell| at(cell)));
            }
            [
                Column { form: Form::Steps { first, step }, .. },
                Column { form: Form::Steps { first: other, step: other_step }, .. },
            ] => {
                let pairs = steps(first, step).zip(steps(other, other_step));
                seen.insert_present(pairs.map(|(a, b)| sum(at(a), at(b))));
            }
            _ => {
                let mut sums = vec![0; lanes.0];
                for part in parts.drain(..) {
                    for (total, cell) in sums.iter_mut().zip(lanes.numbers(part)) {
                        *total = sum(*total, at(cell));
                    }
                }
                seen.insert_present(sums.into_iter());
            }
        }
    }
}
