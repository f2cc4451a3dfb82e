//! Test cases for someone's own solution.

use super::sample::{Sampler, Survey};
use super::{Basis, Question, Region, Row, Solver};
use crate::budget::Meter;
use crate::language::model::Rules;
use crate::{Error, Int, Outcome, Result};
use std::time::Duration;

const SMALL: usize = 2000;
const LARGE: usize = 6000;

/// Positions with their exact answers, each list with the smallest first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestCases {
    /// Every position of the region up to some size.
    pub small: Vec<Row>,
    /// Won and lost positions of every size alike, their neighbours, and the edges of the region.
    /// Empty unless a rule is proved.
    pub large: Vec<Row>,
}

impl Row {
    pub(super) fn new(
        rules: &Rules,
        state: &[Int],
        value: Int,
        question: Question,
        basis: Basis,
    ) -> Self {
        let (given, outcome) = (rules.given_of(state), Outcome::lost_if(value.is_zero()));
        Self { given, outcome, grundy: (question == Question::Grundy).then_some(value), basis }
    }
}

impl Solver {
    /// Positions to test a solution on. Random ones will not do, since nearly all of those are won.
    /// In a region with no bound, the numbers go up to 10^18.
    pub fn test_cases(&self, region: &Region, question: Question) -> Result<TestCases> {
        let (game, meter) = (&self.0.game, &self.0.account.meter());
        let (rules, most) = (game.rules()?, region.most.clone().unwrap_or(10u64.pow(18).into()));
        let filter = region.filter(game, rules, meter)?;
        let survey = self.with_engine(rules.width, |engine| {
            engine.admit(question)?;
            let survey = Survey::take(
                &mut engine.search,
                question == Question::Grundy,
                filter.as_ref(),
                &most,
                SMALL,
                meter.time_left() / 5,
                meter,
            )?;
            engine
                .seek_quietly(
                    question,
                    0.5,
                    if survey.most < most { Duration::MAX } else { Duration::ZERO },
                    meter,
                )
                .map(|()| survey)
        })?;
        let small = survey
            .cases
            .into_iter()
            .map(|(state, value)| Row::new(rules, &state, value, question, Basis::Searched));
        let large =
            self.sampled(region, question, |sampler| sampler.draw(&most, LARGE, meter), meter)?;
        let large =
            large.into_iter().filter(|row| row.given.iter().any(|number| *number > survey.most));
        let cases = TestCases { small: small.collect(), large: large.collect() };
        if cases.small.is_empty() && cases.large.is_empty() {
            return Err(Error::unsettled(
                "no position of the region could be solved; raise --time, or widen the region",
            ));
        }
        Ok(cases)
    }

    /// Positions of the region that are smaller than a failing one, for shrinking it, the smallest
    /// first. Empty unless a rule is proved.
    pub fn smaller_cases(
        &self,
        failing: &Row,
        region: &Region,
        question: Question,
    ) -> Result<Vec<Row>> {
        let meter = &self.0.account.meter();
        let position = self.0.game.position_of([failing.given.clone()])?;
        if position.parts.len() != 1 || position.parts[0].len() != self.0.game.rules()?.width {
            return Err(Error::input("the row belongs to another game"));
        }
        self.sampled(region, question, |sampler| sampler.below(&position.parts[0], meter), meter)
    }

    fn sampled(
        &self,
        region: &Region,
        question: Question,
        draw: impl FnOnce(&mut Sampler) -> Result<Vec<Vec<Int>>>,
        meter: &Meter,
    ) -> Result<Vec<Row>> {
        let rules = self.0.game.rules()?;
        let Some(finding) =
            self.with_engine(rules.width, |engine| Ok(engine.proved(question).cloned()))?
        else {
            return Ok(Vec::new());
        };
        let filter = region.filter(&self.0.game, rules, meter)?;
        let states = draw(&mut Sampler::new(rules, &finding.rule, filter.as_ref(), meter)?)?;
        states
            .iter()
            .map(|state| {
                Ok(Row::new(
                    rules,
                    state,
                    finding.rule.value(state, meter)?,
                    question,
                    Basis::Proved,
                ))
            })
            .collect()
    }
}
