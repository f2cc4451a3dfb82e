//! Fits a formula to some points, by one plan after another.

use super::Formula;
use super::plans::Plan;
use super::points::{Point, misfits, pool};
use super::synthesiser::{SampleFit, Synthesiser};
use crate::examples::Example;
use base::Result;
use base::budget::Meter;
use rules::{Expr, Rules};
use std::sync::Arc;

/// How many of the points at which a formula is wrong become samples, and among how many they are spread.
const COUNTEREXAMPLES: usize = 4;
const MISFITS_SOUGHT: usize = 24;

/// What a judge other than the points says of a formula.
pub(super) enum ExampleFit {
    Fits,
    /// With an example that shows it, if there is one.
    Fails(Option<Example>),
}

pub(super) struct Fitting {
    rules: Arc<Rules>,
    points: Vec<Point>,
    /// Those still to be tried. The current one is last.
    plans: Vec<Plan>,
    /// For the current plan, with the points that it fits.
    current: Option<(Synthesiser, Vec<Point>)>,
    /// The formula that came nearest, by the last plan for one expression that failed.
    pub(super) nearest: Option<Expr>,
}

impl Fitting {
    pub(super) fn new(rules: Arc<Rules>, points: Vec<Point>, mut plans: Vec<Plan>) -> Self {
        plans.reverse();
        Self { rules, points, plans, current: None, nearest: None }
    }

    /// All its steps at once, with no other judge.
    pub(super) fn finish(mut self, meter: &Meter) -> Result<Option<Formula>> {
        loop {
            if let Some(found) = self.step(|_| Ok(ExampleFit::Fits), meter)? {
                return Ok(found);
            }
        }
    }

    /// Goes on by one size of terms. `Some` once it is finished, with the formula if there is one.
    pub(super) fn step(
        &mut self,
        mut further: impl FnMut(&Expr) -> Result<ExampleFit>,
        meter: &Meter,
    ) -> Result<Option<Option<Formula>>> {
        let Some(plan) = self.plans.last() else { return Ok(Some(None)) };
        let rules = &self.rules;
        if self.current.is_none() {
            self.current = begin(rules, plan, &self.points, meter)?;
        }
        if let Some((synthesiser, points)) = &mut self.current {
            let judge = |formula: &Expr| {
                let wrong = misfits(rules, formula, points, MISFITS_SOUGHT, meter)?;
                let step = wrong.len().div_ceil(COUNTEREXAMPLES).max(1);
                let mut wrong: Vec<Point> = wrong.into_iter().step_by(step).cloned().collect();
                if wrong.is_empty() {
                    match if plan.is_whole() { further(formula)? } else { ExampleFit::Fits } {
                        ExampleFit::Fits => return Ok(SampleFit::Fits),
                        ExampleFit::Fails(example) => {
                            wrong.extend(example.as_ref().map(Point::from))
                        }
                    }
                }
                let samples =
                    wrong.iter().map(|point| point.sample(rules, &plan.vocabulary, meter));
                Ok(SampleFit::Fails(samples.filter_map(Result::transpose).collect::<Result<_>>()?))
            };
            if !synthesiser.step(rules, judge, meter)? {
                return Ok(None);
            }
            match synthesiser.best().cloned() {
                Some(formula) if plan.is_whole() => return Ok(Some(Some(formula))),
                Some(main) => {
                    if let Some(whole) = plan.complete(rules, main, &self.points, meter)?
                        && misfits(rules, &whole.expr, &self.points, 1, meter)?.is_empty()
                        && matches!(further(&whole.expr)?, ExampleFit::Fits)
                    {
                        return Ok(Some(Some(whole)));
                    }
                }
                None if plan.is_whole() => {
                    self.nearest = synthesiser.nearest(rules, meter)?;
                }
                None => {}
            }
        }
        self.current = None;
        self.plans.pop();
        Ok(None)
    }
}

fn begin(
    rules: &Rules,
    plan: &Plan,
    all: &[Point],
    meter: &Meter,
) -> Result<Option<(Synthesiser, Vec<Point>)>> {
    let points = plan.main_points(rules, all, meter)?;
    let Some(question) = points.first().map(|point| point.value.question()) else {
        return Ok(None);
    };
    let mut samples = Vec::new();
    for point in pool(rules, &points, meter)? {
        samples.extend(point.sample(rules, &plan.vocabulary, meter)?);
    }
    Ok(Synthesiser::new(plan.vocabulary.clone(), &samples, question, plan.reach)
        .map(|it| (it, points)))
}
