//! Test files for someone's own solution to a problem.

use super::Examiner;
use crate::query::cases::LEAST_TESTED;
use crate::{Case, Int, Question, Region, Result, Row, Solver};
use base::error::{Limit, Recover};
use base::outcome::Tally;

/// How many small cases are drawn, and how many large ones of each size. A format with one case a
/// file gets a part of those, since each needs a run.
const SMALL: usize = 1500;
const LARGE: usize = 120;
const SINGLE_CASE_SHARE: usize = 8;
/// Fewer cases of either outcome say too little.
const LEAST_OF_EACH: usize = 3;

impl From<Row> for Case {
    fn from(row: Row) -> Self {
        Self::new(vec![row.given], row.outcome, row.grundy, row.basis)
    }
}

/// The answer of [`Solver::test_files`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestFiles {
    /// The cases of each file, the small ones first.
    pub files: Vec<Vec<Case>>,
    /// Whether they are likely to be all the cases that there are.
    pub is_complete: bool,
}

impl TestFiles {
    /// An error, of the kind [`crate::ErrorKind::Unsettled`], if passing them all would say too little.
    pub fn require_enough(&self) -> Result<()> {
        let tally = Tally::of(self.files.iter().flatten().map(|case| case.outcome));
        let is_thin = tally.total() < LEAST_TESTED || tally.won.min(tally.lost) < LEAST_OF_EACH;
        if is_thin && !self.is_complete {
            return Err(Limit::TooFewCases { won: tally.won, lost: tally.lost }.into());
        }
        Ok(())
    }
}

impl Solver {
    /// Cases within the game's `limits` and the region, sorted into files for its `input`: small
    /// ones by search, and large ones of every length from a rule, which may be a conjecture.
    pub fn test_files(&self, region: &Region, question: Question) -> Result<TestFiles> {
        let meter = &self.meter();
        self.game().any_rules().admit(question)?;
        let bounds = region.read(self.game(), meter)?;
        let mut examiner = Examiner::new(self, &bounds, question, meter)?;
        let (problem, rules) = (self.game().problem(), self.game().any_rules());
        problem.require_natural(rules, &examiner.drawer.sizes)?;
        if bounds.most.is_none() {
            problem.require_understood(rules, &examiner.drawer.sizes)?;
        }
        let share =
            if examiner.drawer.sizes.cases.most == Some(Int::ONE) { SINGLE_CASE_SHARE } else { 1 };
        let mut cases = Vec::new();
        let small = || examiner.add_small(SMALL / share, &mut cases, meter);
        let has_all_small =
            meter.attempt(policy::SMALL_TEST_CASES, small).unless_unsettled()?.flatten().is_some();
        cases.sort_by_cached_key(Case::size);
        // The rule and the large cases each have a budget, so that neither can take the other's time.
        let rule =
            self.case_rule(question, policy::RULE_FOR_PROBLEM, &self.meter()).unless_faulty()?;
        examiner.rule = rule.and_then(Result::ok);
        let (meter, small) = (&self.meter(), cases.len());
        if examiner.first_misfit(&cases, meter)?.is_some() {
            examiner.rule = None;
        }
        examiner.add_sampled(20 * LARGE / share, &bounds, &mut cases, meter).unless_unsettled()?;
        let large = || examiner.add_large(LARGE / share, &mut cases, meter);
        meter.attempt(policy::LARGE_TEST_CASES, large).unless_unsettled()?;
        if cases.is_empty() {
            meter.ensure()?;
            return Err(Limit::NoPositionToCheck.into());
        }
        // So many draws would have found another case, if there were one.
        let is_complete = has_all_small
            && cases.len() == small
            && examiner.repeats > 10 * small
            && examiner.rule.is_some();
        Ok(TestFiles { files: examiner.into_files(cases), is_complete })
    }
}
