//! Test cases for someone's own solution.

use super::{Row, Solver};
use crate::plan::Goal;
use crate::{Basis, Int, Question, Region, Result};
use base::budget::Meter;
use base::error::{Limit, Misuse, Recover};
use guess::{Examples, Finding, Sampler};
use rules::Bounds;

const SMALL: usize = 2000;
const LARGE: usize = 6000;
/// Passing fewer positions than this says too little, unless the region has no more.
pub(super) const LEAST_TESTED: usize = 100;

/// Positions with their exact answers, each list with the smallest first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestCases {
    /// Every position of the region up to some size, and perhaps some of the next size.
    pub small: Vec<Row>,
    /// Won and lost positions of every size alike, their neighbours, and the edges of the region.
    /// Empty unless a rule is proved.
    pub large: Vec<Row>,
    /// Whether `small` is the whole region.
    pub is_complete: bool,
}

impl TestCases {
    /// An error, of the kind [`crate::ErrorKind::Unsettled`], if passing them all would say too little.
    pub fn require_enough(&self) -> Result<()> {
        let checked = self.small.len() + self.large.len();
        if checked < LEAST_TESTED && !self.is_complete {
            return Err(Limit::TooFewChecked { checked }.into());
        }
        Ok(())
    }
}

impl Solver {
    /// Positions to test a solution on. Random ones will not do, since nearly all of those are won.
    /// In a region with no bound, the numbers go up to 10^18.
    pub fn test_cases(&self, region: &Region, question: Question) -> Result<TestCases> {
        let meter = &self.meter();
        let rules = self.game().rules()?;
        rules.admit(question)?;
        let bounds = region.read(self.game(), meter)?;
        let most = bounds.sampling_bound();
        self.with_engine(rules.length, meter, |engine| {
            let mut examples = Examples::none(rules.clone());
            let search = &mut engine.known.search;
            examples
                .search(search, question, &bounds, SMALL, policy::SMALL_TEST_CASES, meter)
                .unless_unsettled()?;
            let is_complete = examples.complete_to.as_ref() >= Some(&most);
            let small: Vec<_> = examples
                .list
                .iter()
                .map(|example| Row::new(rules, &example.state, &example.value, Basis::Searched))
                .collect();

            let mut large = Vec::new();
            if !is_complete {
                engine.seek(Goal::rule(question, policy::TEST_CASES), meter).unless_unsettled()?;
                if let Some(finding) = engine.known.theorem(question) {
                    let draw = |sampler: &mut Sampler| sampler.draw(&most, LARGE, meter);
                    large = sampled(finding, &bounds, question, draw, meter)
                        .unless_unsettled()?
                        .unwrap_or_default();
                    large.retain(|row| row.given.iter().max() > examples.complete_to.as_ref());
                }
            }
            if small.is_empty() && large.is_empty() {
                meter.ensure()?;
                return Err(Limit::NoPositionToCheck.into());
            }
            Ok(TestCases { small, large, is_complete })
        })
    }

    /// Positions of the region that are smaller than a failing one, for shrinking it, the smallest
    /// first. Empty unless a rule is proved.
    pub fn smaller_cases(
        &self,
        failing: &Row,
        region: &Region,
        question: Question,
    ) -> Result<Vec<Row>> {
        let meter = &self.meter();
        let rules = self.game().rules()?;
        let position = self.game().position_of([failing.given.clone()])?;
        let state = match position.parts() {
            [state] if rules.length_in(state) == rules.length => state,
            _ => return Err(Misuse::ForeignRow.into()),
        };
        let bounds = region.read(self.game(), meter)?;
        self.with_engine(rules.length, meter, |engine| match engine.known.theorem(question) {
            Some(finding) => {
                sampled(finding, &bounds, question, |sampler| sampler.below(state, meter), meter)
            }
            None => Ok(Vec::new()),
        })
    }
}

fn sampled(
    finding: &Finding,
    bounds: &Bounds,
    question: Question,
    draw: impl FnOnce(&mut Sampler) -> Result<Vec<Vec<Int>>>,
    meter: &Meter,
) -> Result<Vec<Row>> {
    let rule = finding.rule();
    let states = draw(&mut Sampler::new(rule, bounds, meter)?)?;
    let row = |state: &Vec<Int>| {
        Ok(Row::new(rule.rules(), state, &rule.value(state, question, meter)?, finding.basis()))
    };
    states.iter().map(row).collect()
}
