//! Test files for someone's own solution to a problem.

use super::Examiner;
use crate::error::{Limit, Recover};
use crate::outcome::Tally;
use crate::query::cases::LEAST_TESTED;
use crate::{Basis, Game, Int, Outcome, Question, Region, Result, Row, Solver, policy};

/// How many small cases are drawn, and how many large ones of each size. A format with one case a
/// file gets a part of those, since each needs a run.
const SMALL: usize = 1500;
const LARGE: usize = 120;
const SINGLE_CASE_SHARE: usize = 8;
/// Fewer cases of either outcome say too little.
const LEAST_OF_EACH: usize = 3;

/// A starting position of a problem, with its answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Case {
    /// For each part of the sum, the numbers that it gives.
    pub parts: Vec<Vec<Int>>,
    /// Whether the player to move wins.
    pub outcome: Outcome,
    /// The Grundy value, if it was asked for.
    pub grundy: Option<Int>,
    /// What the answer rests on.
    pub basis: Basis,
}

impl From<Row> for Case {
    fn from(row: Row) -> Self {
        Self { parts: vec![row.given], outcome: row.outcome, grundy: row.grundy, basis: row.basis }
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

impl Game {
    /// The text of a test file. A game with no `input` has one position a line.
    pub fn write_input(&self, cases: &[Case]) -> Result<String> {
        let parts: Vec<&[Vec<Int>]> = cases.iter().map(|case| &case.parts[..]).collect();
        if parts.iter().any(|parts| parts.is_empty()) {
            return Err(crate::error::Reading::NoParts.into());
        }
        for part in parts.iter().copied().flatten() {
            if self.rules_for_given(part.len())?.given.len() != part.len() {
                return Err(crate::error::Misuse::ForeignRow.into());
            }
        }
        if let Some(format) = &self.problem().format {
            return Ok(format.write(self.any_rules(), &parts));
        }
        let line = |parts: &&[Vec<Int>]| {
            let each = parts.iter().map(|part| Ok(self.fields(part)?.join(" ")));
            Ok(each.collect::<Result<Vec<_>>>()?.join(" + ") + "\n")
        };
        parts.iter().map(line).collect()
    }

    /// What a solution prints for a case, which has this number in its file, counted from 1.
    pub fn write_answer(&self, case: &Case, number: u64) -> String {
        case.grundy
            .as_ref()
            .map_or_else(|| self.problem().answer(case.outcome, number), Int::to_string)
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

impl Case {
    /// The order of cases: by how many numbers they have, and then by their sum.
    pub(super) fn size(&self) -> (usize, Int) {
        let numbers = || self.parts.iter().flatten();
        (numbers().count(), Int::total(numbers()))
    }
}
