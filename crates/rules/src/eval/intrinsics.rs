//! Evaluates the operations on grids and graphs, and the questions of `print`.

use super::Env;
use super::lists::clamped;
use crate::expr::{Expr, Items};
use crate::grid::{Grid, GridBuilder};
use crate::intrinsic::{GridFunction, Intrinsic};
use crate::value::{Datum, Numbers};
use base::budget::Meter;
use base::{Int, Result};

impl Env {
    /// The value of an [`Expr::Apply`].
    #[inline(never)]
    pub(super) fn intrinsic(&mut self, expr: &Expr, meter: &Meter) -> Result<Datum> {
        let Expr::Apply(intrinsic, operands) = expr else { unreachable!("its callers match that") };
        match intrinsic {
            Intrinsic::AsGrid | Intrinsic::OverCases => self.datum(&operands[0], meter),
            Intrinsic::Grid(GridFunction::Join) => {
                let mut made = GridBuilder::default();
                for grid in operands {
                    let add = |list: &[Int]| {
                        Grid::of(list).rows().try_for_each(|it| made.push(it, meter))
                    };
                    self.with_list(grid, meter, add)?;
                }
                made.finish(meter).map(Datum::List)
            }
            Intrinsic::Grid(function) => {
                let numbers = self.pair(&operands[1..], meter)?;
                let apply = |list: &[Int]| of_grid(*function, Grid::of(list), numbers, meter);
                self.with_list(&operands[0], meter, apply)
            }
            Intrinsic::Graph(function, slot) => {
                let numbers = self.pair(operands, meter)?;
                self.data.graph(*slot)?.apply(*function, &numbers[..operands.len()], meter)
            }
            Intrinsic::Ask(query) => {
                let operands = operands.iter().map(|operand| self.datum(operand, meter));
                let operands = operands.collect::<Result<Vec<_>>>()?;
                self.oracle.as_ref().expect("only `print` asks").ask(query, &operands, meter)
            }
        }
    }

    /// The values of at most two numbers, with 0 for any that is missing.
    fn pair(&mut self, operands: &[Expr], meter: &Meter) -> Result<[Int; 2]> {
        let mut numbers = [Int::ZERO, Int::ZERO];
        for (number, operand) in numbers.iter_mut().zip(operands) {
            *number = self.value(operand, meter)?;
        }
        Ok(numbers)
    }

    /// The value of an [`Expr::Rows`].
    #[inline(never)]
    pub(super) fn grid(&mut self, rows: &Items, meter: &Meter) -> Result<Numbers> {
        let mut made = GridBuilder::default();
        let mut add =
            |env: &mut Env, row: &Expr| env.with_list(row, meter, |it| made.push(it, meter));
        match rows {
            Items::Each(row, loops) => {
                self.each(loops, meter, &mut |env| add(env, row).map(|()| true))?;
            }
            _ => rows.expressions().into_iter().try_for_each(|row| add(self, row))?,
        }
        made.finish(meter)
    }
}

fn of_grid(function: GridFunction, grid: Grid, [a, b]: [Int; 2], meter: &Meter) -> Result<Datum> {
    use GridFunction::*;
    Ok(match function {
        Height => Datum::Number(grid.height().into()),
        Cell => Datum::Number(grid.cells[grid.place(&a, &b)?].clone()),
        Place => Datum::Number(grid.place(&a, &b)?.into()),
        Row => Datum::List(Numbers::of(grid.row(&a)?, meter)?),
        Slice => {
            meter.tick(grid.height())?;
            Datum::List(GridBuilder::collect(
                grid.rows().take(clamped(&b)).skip(clamped(&a)),
                meter,
            )?)
        }
        Reversed => Datum::List(GridBuilder::collect(grid.rows().rev(), meter)?),
        Sorted | Distinct => Datum::List(grid.sorted(function == Sorted, meter)?),
        Join => unreachable!("it takes several grids"),
    })
}
