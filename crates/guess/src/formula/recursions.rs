//! Recursive sketches: finds a smaller position whose value predicts the value of each position.

use super::Formula;
use super::grammar::Grammar;
use super::patterns::symmetric_pair;
use super::points::{Grid, Point, numbers_at};
use base::budget::Meter;
use base::{Int, OrderBy, Question, Result};
use rules::expr::Def;
use rules::operator::{Binary, Fold};
use rules::{Expr, Rules, Type};
use std::sync::Arc;

/// A recursion stops at or below one of the first few values of a variable.
const BASE_CASES: i64 = 3;
const MOST_RECURSIONS: usize = 4;

/// What stands for the value after a step of a recursion, until it is written out.
const AFTER: Expr = Expr::Local(0);

pub(super) struct Recursion {
    pub(super) grid: Arc<Grid>,
    /// The numbers of a smaller position, whose value the formula may read.
    pub(super) step: Vec<Expr>,
    /// Where there is none, and what the formula for those places may read.
    pub(super) base: Expr,
    pub(super) plain: Arc<Grammar>,
}

/// Steps that shrink one number by a share of itself, each with the terms that come with it.
fn steps(axes: &[Expr], divisors: &[i64]) -> Vec<(Vec<Expr>, Vec<Expr>)> {
    let mut steps = Vec::new();
    for (index, number) in axes.iter().enumerate() {
        let mut add = |smaller: Expr, by: Expr| {
            let mut step = axes.to_vec();
            step[index] = smaller;
            steps.push((
                step,
                [Binary::Div, Binary::Mod].map(|op| number.clone().join(op, by.clone())).into(),
            ));
        };
        for other in axes.iter().filter(|other| *other != number) {
            let quotient = number.clone().join(Binary::Div, other.clone());
            add(number.clone().join(Binary::Mod, other.clone()), other.clone());
            add(quotient.clone(), other.clone());
            add(number.clone().join(Binary::Sub, quotient).with(Binary::Sub, 1), other.clone());
        }
        for &divisor in divisors {
            for offset in [0, -1, divisor - 1] {
                add(
                    number.clone().with(Binary::Add, offset).with(Binary::Div, divisor),
                    Expr::number(divisor),
                );
            }
        }
    }
    steps
}

/// The steps whose values tell the most, each with what its formula may read.
pub(super) fn recursions(
    rules: &Rules,
    grid: &Arc<Grid>,
    points: &[Point],
    meter: &Meter,
) -> Result<Vec<(Recursion, Grammar)>> {
    let mut plain = Grammar::of_constants(rules, meter)?;
    let mut divisors: Vec<i64> = plain
        .constants
        .iter()
        .filter(|(it, size)| *it > 1 && *size <= 2)
        .map(|(it, _)| (*it).into())
        .collect();
    divisors.sort_unstable();
    divisors.dedup();
    let axes = symmetric_pair(grid, meter)?.map_or(grid.axes.clone(), Vec::from);
    plain.terminals = axes.iter().map(|axis| Formula::new(axis.clone(), 1)).collect();
    let plain = Arc::new(plain);
    let mut ranked = Vec::new();
    for (step, companions) in steps(&axes, &divisors) {
        let Some((base, surprise)) =
            examine(rules, grid, (&axes, &step, &companions[1]), points, meter)?
        else {
            continue;
        };
        let mut grammar = (*plain).clone();
        grammar.terminals.extend(companions.into_iter().map(|it| Formula::new(it, 1)));
        match points[0].value.question() {
            Question::Outcome => {
                grammar.conditions.push(Formula::new(AFTER.with(Binary::Ne, 0), 2))
            }
            Question::Grundy => grammar.terminals.push(Formula::new(AFTER, 1)),
        }
        let recursion = Recursion { grid: grid.clone(), step, base, plain: plain.clone() };
        ranked.push((surprise, (recursion, grammar)));
    }
    ranked.order_by(|(surprise, _)| *surprise);
    Ok(ranked.into_iter().map(|(_, it)| it).take(MOST_RECURSIONS).collect())
}

/// Where a step must stop, and a score that is low if the value after it, with the remainder,
/// settles the value before it at many points. `None` if it settles none, or does not stop.
fn examine(
    rules: &Rules,
    grid: &Grid,
    (axes, step, remainder): (&[Expr], &[Expr], &Expr),
    points: &[Point],
    meter: &Meter,
) -> Result<Option<(Expr, usize)>> {
    const POINTS: usize = 1200;
    let mut stuck: Vec<Vec<i64>> = Vec::new();
    let mut classes: std::collections::BTreeMap<_, Vec<bool>> = Default::default();
    let mut changes = [0usize; 2];
    for point in points.iter().take(POINTS) {
        let Some(numbers) = numbers_at(rules, axes, point, meter)? else { continue };
        let smaller = numbers_at(rules, step, point, meter)?
            .filter(|after| after.iter().sum::<i64>() < numbers.iter().sum());
        let (Some(after), Some(value)) =
            (smaller.and_then(|after| grid.value(&after)), point.value.number().small())
        else {
            stuck.push(numbers);
            continue;
        };
        let class = point.number(rules, remainder, meter)?.map(|it| it.min(Int::of(2)));
        classes.entry((class, after.min(1))).or_default().push(value == after);
        changes[usize::from(value == 0)] += 1;
    }
    let is_settled = |keeps: &&Vec<bool>| keeps.iter().all(|&it| it == keeps[0]);
    let settled: usize = classes.values().filter(is_settled).map(Vec::len).sum();
    if settled < POINTS.min(points.len()) / 16 || changes.contains(&0) {
        return Ok(None);
    }
    let mut base = Vec::new();
    for (index, axis) in axes.iter().enumerate() {
        // The stuck points that no later number can account for.
        let is_left =
            |numbers: &&Vec<i64>| numbers[index + 1..].iter().all(|&later| later > BASE_CASES);
        let Some(last) = stuck.iter().filter(is_left).map(|numbers| numbers[index]).max() else {
            continue;
        };
        if last > 2 * BASE_CASES {
            return Ok(None);
        }
        stuck.retain(|numbers| numbers[index] > last);
        base.push(axis.clone().with(if last == 0 { Binary::Eq } else { Binary::Le }, last));
    }
    Ok(Some((Expr::joined(Fold::Any, base), POINTS - settled)))
}

impl Recursion {
    /// As a call of a `def` whose arguments are the game's numbers.
    pub(super) fn written_out(&self, rules: &Rules, whole: Formula) -> Formula {
        let (axes, kind) = (&self.grid.axes, whole.expr.kind());
        let argument = |part: &Expr| axes.iter().position(|axis| axis == part).map(Expr::Local);
        let again = Expr::Recur(kind, self.step.iter().map(|it| it.replace(&argument)).collect());
        let body = whole.expr.replace(&|part| match kind {
            Type::Truth if *part == AFTER.with(Binary::Ne, 0) => Some(again.clone()),
            Type::Truth if *part == AFTER.with(Binary::Eq, 0) => Some(again.clone().negated()),
            _ if *part == AFTER => Some(again.clone()),
            _ => argument(part),
        });
        let parameters = axes.iter().map(|axis| (rules.notation(axis), Type::Number)).collect();
        let def = Def::new(if kind == Type::Truth { "wins" } else { "value" }, parameters, body);
        Formula::new(Expr::Call(def.into(), axes.clone()), whole.size + 4)
    }
}
