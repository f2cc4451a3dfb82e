//! The training examples of a formula, and stratified sampling of them.

use super::Sample;
use super::grammar::{Grammar, Subject};
use crate::examples::{Example, Examples};
use base::budget::Meter;
use base::error::Recover;
use base::outcome::Value;
use base::{Int, OrderBy, Result};
use rules::{Env, Expr, Rules};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Samples have numbers below this, so that terms built from them fit a row.
const LARGEST_SAMPLED: u32 = 1 << 20;
/// How many of the smallest points of each length and outcome go into the pool of samples.
const SMALLEST: usize = 12;
/// About how many larger ones of each outcome join them.
const SPREAD: usize = 400;

/// An example, with numbers beside its state that a formula may read as its first locals.
#[derive(Clone)]
pub(super) struct Point {
    pub(super) state: Vec<Int>,
    pub(super) locals: Vec<Int>,
    pub(super) value: Value,
}

/// The points of a game, and what a formula for them may speak of.
#[derive(Clone, Copy)]
pub(super) struct Data<'a> {
    pub(super) rules: &'a Rules,
    pub(super) subject: Subject,
    pub(super) points: &'a [Point],
}

impl From<&Example> for Point {
    fn from(example: &Example) -> Self {
        Self { state: example.state.clone(), locals: Vec::new(), value: example.value.clone() }
    }
}

pub(super) fn points_of(groups: &[Examples]) -> Vec<Point> {
    groups.iter().flat_map(|group| &group.list).map(Point::from).collect()
}

impl Point {
    pub(super) fn env(&self, rules: &Rules, meter: &Meter) -> Result<Env> {
        meter.tick(8 + self.state.len())?;
        let mut env = Env::at(rules, &self.state);
        for (local, number) in self.locals.iter().enumerate() {
            env.set_local(local, number.clone());
        }
        Ok(env)
    }

    /// `None` if the expression is an error here.
    pub(super) fn number(&self, rules: &Rules, expr: &Expr, meter: &Meter) -> Result<Option<Int>> {
        self.env(rules, meter)?.value(expr, meter).unless_faulty()
    }

    pub(super) fn meets(&self, rules: &Rules, condition: &Expr, meter: &Meter) -> Result<bool> {
        Ok(self.number(rules, condition, meter)?.is_some_and(|truth| !truth.is_zero()))
    }

    pub(super) fn is_fitted_by(
        &self,
        rules: &Rules,
        formula: &Expr,
        meter: &Meter,
    ) -> Result<bool> {
        let value = self.env(rules, meter)?.answer(formula, self.value.question(), meter)?;
        Ok(value.as_ref() == Some(&self.value))
    }

    /// `None` if a terminal is an error here, or a number is too large.
    pub(super) fn sample(
        &self,
        rules: &Rules,
        grammar: &Grammar,
        meter: &Meter,
    ) -> Result<Option<Sample>> {
        let small = |number: &Int| {
            i32::try_from(number).ok().filter(|number| number.unsigned_abs() < LARGEST_SAMPLED)
        };
        let mut env = self.env(rules, meter)?;
        let (mut terminals, mut conditions, mut views) = (Vec::new(), Vec::new(), Vec::new());
        for terminal in &grammar.terminals {
            terminals
                .push(env.value(&terminal.expr, meter).unless_faulty()?.as_ref().and_then(small));
        }
        for condition in &grammar.conditions {
            conditions.push(env.holds(&condition.expr, meter).unless_faulty()?);
        }
        for view in &grammar.views {
            let list = env.list(&view.list.expr, meter).unless_faulty()?;
            views.push(list.and_then(|list| list.iter().map(small).collect()));
        }
        let complete = || {
            Some(Sample {
                terminals: terminals.into_iter().collect::<Option<_>>()?,
                conditions: conditions.into_iter().collect::<Option<_>>()?,
                views: views.into_iter().collect::<Option<_>>()?,
                value: small(&self.value.number())?,
            })
        };
        Ok(complete())
    }
}

/// The points at which a formula is wrong or is an error, up to `most` of them.
pub(super) fn counterexamples<'a>(
    rules: &Rules,
    formula: &Expr,
    points: &'a [Point],
    most: usize,
    meter: &Meter,
) -> Result<Vec<&'a Point>> {
    let mut found = Vec::new();
    for point in points {
        if found.len() < most && !point.is_fitted_by(rules, formula, meter)? {
            found.push(point);
        }
    }
    Ok(found)
}

/// The smallest points of each length and outcome first, then a spread of the rest.
pub(super) fn pool<'a>(
    rules: &Rules,
    points: &'a [Point],
    meter: &Meter,
) -> Result<Vec<&'a Point>> {
    meter.tick(4 * points.len())?;
    let mut sides: BTreeMap<_, Vec<&Point>> = BTreeMap::new();
    for point in points {
        let side = (rules.length_in(&point.state), point.value.is_lost());
        sides.entry(side).or_default().push(point);
    }
    let mut ranked = Vec::new();
    let (lengths, smallest) = (sides.len().div_ceil(2), SMALLEST.max(64 / sides.len().max(1)));
    for side in sides.values() {
        let step = 1 + side.len() * lengths / SPREAD;
        let spread = side.iter().enumerate().filter(|(at, _)| *at < smallest || at % step == 0);
        ranked.extend(spread.map(|(_, point)| *point).enumerate());
    }
    ranked.order_by(|(rank, _)| *rank);
    Ok(ranked.into_iter().map(|(_, point)| point).collect())
}

/// The points of a game on a few numbers, by those numbers. A value is 0 where the position is lost.
pub(super) struct Grid {
    /// The expressions that read the numbers.
    pub(super) axes: Vec<Expr>,
    pub(super) cells: Vec<(Vec<i64>, i64)>,
    values: FxHashMap<Vec<i64>, i64>,
}

impl Grid {
    pub(super) fn new(
        rules: &Rules,
        axes: Vec<Expr>,
        points: &[Point],
        meter: &Meter,
    ) -> Result<Self> {
        let mut grid = Self { axes, cells: Vec::new(), values: FxHashMap::default() };
        for point in points {
            let numbers = numbers_at(rules, &grid.axes, point, meter)?;
            if let Some((numbers, value)) = numbers.zip(point.value.number().small())
                && (numbers.len() == 1 || numbers.iter().all(|number| number.abs() < 1 << 40))
                && grid.values.insert(numbers.clone(), value).is_none()
            {
                grid.cells.push((numbers, value));
            }
        }
        grid.cells.sort();
        Ok(grid)
    }

    pub(super) fn value(&self, numbers: &[i64]) -> Option<i64> {
        self.values.get(numbers).copied()
    }

    /// On one axis: the numbers and values of the first cells, up to a gap.
    pub(super) fn consecutive(&self) -> impl Iterator<Item = (i64, i64)> {
        let cells = self.cells.iter().zip(self.least(0)..);
        cells.map_while(|((numbers, value), next)| (numbers[0] == next).then_some((next, *value)))
    }

    pub(super) fn least(&self, axis: usize) -> i64 {
        self.cells.iter().map(|(numbers, _)| numbers[axis]).min().unwrap_or(0)
    }
}

/// `None` if one of the expressions is an error there, or is no machine integer.
pub(super) fn numbers_at(
    rules: &Rules,
    exprs: &[Expr],
    point: &Point,
    meter: &Meter,
) -> Result<Option<Vec<i64>>> {
    let mut env = point.env(rules, meter)?;
    let number = |expr| Ok(env.value(expr, meter).unless_faulty()?.and_then(|it| it.small()));
    exprs.iter().map(number).collect()
}
