//! Test files for someone's own solution to a problem.

use super::CaseRule;
use crate::budget::{Meter, Work};
use crate::error::{Limit, Recover};
use crate::language::expr::Type;
use crate::language::{Bounds, Env};
use crate::methods::{Drawer, Parts, Sampler, Scale};
use crate::outcome::{Tally, Value};
use crate::query::cases::LEAST_TESTED;
use crate::{Basis, Game, Int, Outcome, Question, Region, Result, Row, Solver, policy};
use rustc_hash::FxHashSet;

/// How many small cases are drawn, and how many large ones of each size. A format with one case a
/// file gets a part of those, since each needs a run.
const SMALL: usize = 1500;
const LARGE: usize = 120;
const SINGLE_CASE_SHARE: usize = 8;
/// The most cases in a file, and about the most numbers in all the cases of one size.
const CASES_PER_FILE: usize = 1000;
const NUMBERS_PER_SIZE: usize = 600_000;
/// How many changes are tried, to make a case lost.
const NUDGES: usize = 24;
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

/// Draws cases, and answers them by search or from a rule.
pub(in crate::query) struct Examiner<'a> {
    pub(super) solver: &'a Solver,
    pub(in crate::query) drawer: Drawer<'a>,
    question: Question,
    pub(in crate::query) rule: Option<CaseRule>,
    seen: FxHashSet<Parts>,
    /// How many draws have given a case that was seen before.
    repeats: usize,
}

impl<'a> Examiner<'a> {
    pub(in crate::query) fn new(
        solver: &'a Solver,
        bounds: &'a Bounds,
        question: Question,
        meter: &Meter,
    ) -> Result<Self> {
        let drawer = Drawer::new(solver.game(), bounds, meter)?;
        Ok(Self { solver, drawer, question, rule: None, seen: FxHashSet::default(), repeats: 0 })
    }

    fn case(&self, parts: Parts, value: Value, basis: Basis) -> Case {
        let grundy = value.nimber().filter(|_| self.question == Question::Grundy).cloned();
        Case { parts, outcome: value.outcome(), grundy, basis }
    }

    pub(super) fn searched(
        &self,
        parts: &Parts,
        states: &Parts,
        allowance: Work,
        meter: &Meter,
    ) -> Result<Option<Case>> {
        let value = self.solver.search_case(states, self.question, allowance, meter)?;
        Ok(value.map(|value| self.case(parts.clone(), value, Basis::Searched)))
    }

    pub(in crate::query) fn by_rule(
        &self,
        parts: &Parts,
        states: &Parts,
        meter: &Meter,
    ) -> Result<Option<Case>> {
        let Some(rule) = &self.rule else { return Ok(None) };
        Ok(rule.value(states, meter)?.map(|value| self.case(parts.clone(), value, rule.basis)))
    }

    /// Adds about `wanted` searched cases of growing size, for as long as search keeps up.
    pub(in crate::query) fn add_small(
        &mut self,
        wanted: usize,
        cases: &mut Vec<Case>,
        meter: &Meter,
    ) -> Result<()> {
        const ROUNDS: usize = 40;
        const MOST_FAILURES: usize = 12;
        let (shortest, _) = self.drawer.lengths();
        let (fewest, _) = self.drawer.part_counts();
        let mut failures = 0;
        for draw in 0..2 * wanted {
            let round = draw * ROUNDS / (2 * wanted);
            // Either the numbers or the lengths are the larger, since search cannot take both.
            let rng = &mut self.drawer.rng;
            let (span, extra) = match rng.u8(..3) {
                0 => (1 + round * round, 1),
                1 => (2, 1 + round / 2),
                _ => (2 + round / 3, 2 + round / 10),
            };
            let (length, parts) = (shortest + rng.usize(..=extra), fewest + rng.usize(..=extra));
            let scale = Scale { span: Some(span.into()), length, parts, is_extreme: false };
            let like = cases.first().map(|case| &case.parts[0][..]);
            let Some((parts, states)) = self.drawer.draw(&scale, like, meter)? else { continue };
            if !self.seen.insert(parts.clone()) {
                self.repeats += 1;
                continue;
            }
            match self.searched(&parts, &states, policy::SMALL_CASE, meter)? {
                Some(case) => cases.push(case),
                None if failures < MOST_FAILURES => failures += 1,
                None => break,
            }
        }
        Ok(())
    }

    /// Adds cases of each size up to the largest: from the rule if there is one, or else by search.
    fn add_large(&mut self, wanted: usize, cases: &mut Vec<Case>, meter: &Meter) -> Result<()> {
        let largest = self.drawer.largest(false);
        let longest = largest.length.max(largest.parts);
        let mut lengths: Vec<_> =
            [3, 12, 100, 1500, 20_000].into_iter().filter(|&length| length < longest).collect();
        lengths.extend([longest; 2]);
        for (index, &length) in lengths.iter().enumerate() {
            for draw in 0..wanted.min(NUMBERS_PER_SIZE / length.max(1)).max(2) {
                let is_extreme = index + 1 == lengths.len();
                let mut shorter =
                    || if is_extreme { length } else { self.drawer.rng.usize(length / 2..=length) };
                let scale = Scale { span: None, length: shorter(), parts: shorter(), is_extreme };
                let like = cases.first().map(|case| &case.parts[0][..]);
                let Some((parts, states)) = self.drawer.draw(&scale, like, meter)? else {
                    continue;
                };
                let case = match self.by_rule(&parts, &states, meter)? {
                    Some(won) if draw % 2 == 0 && won.outcome == Outcome::Win => {
                        Some(self.lost_near(won, &states, meter)?)
                    }
                    Some(case) => Some(case),
                    None => self.searched(&parts, &states, policy::SEARCH_PER_CASE, meter)?,
                };
                let Some(case) = case else { break };
                if length > 100 || self.seen.insert(case.parts.clone()) {
                    cases.push(case);
                }
            }
        }
        Ok(())
    }

    /// Adds the large positions that the rule's automaton points to, which are lost as often as won.
    fn add_sampled(
        &mut self,
        wanted: usize,
        region: &Bounds,
        cases: &mut Vec<Case>,
        meter: &Meter,
    ) -> Result<()> {
        let game = self.solver.game();
        let Some(finding) = self.rule.as_ref().and_then(|rule| rule.proof.finding()) else {
            return Ok(());
        };
        let has_opening = game
            .problem()
            .format
            .iter()
            .flat_map(|format| &format.opening)
            .any(|item| item.variable().is_some());
        if game.lacks_length() || game.problem().has_sums() || has_opening {
            return Ok(());
        }
        let rules = finding.rule().rules();
        let most = rules
            .given_variables()
            .map(|(variable, _)| self.drawer.range(&self.drawer.sizes, variable).1)
            .max();
        let bounds = region.clone().within_limits(game);
        let states = Sampler::new(finding.rule(), &bounds, meter)?.draw(
            &most.unwrap_or_default(),
            wanted,
            meter,
        )?;
        for state in states {
            let parts = vec![rules.given_of(&state)];
            if let Some(states) =
                self.drawer.states(&parts, meter)?.filter(|_| self.seen.insert(parts.clone()))
            {
                cases.extend(self.by_rule(&parts, &states, meter)?);
            }
        }
        Ok(())
    }

    /// A case that differs in one number and that the rule calls lost, or else the same case.
    fn lost_near(&mut self, won: Case, states: &Parts, meter: &Meter) -> Result<Case> {
        let hints = self.hints(states, meter)?;
        let changeable = self.changeable(&won.parts[0]);
        let size: usize = won.parts.iter().map(Vec::len).sum();
        for _ in 0..if changeable.is_empty() {
            0
        } else {
            NUDGES.min(2 + 4 * NUMBERS_PER_SIZE / size.max(1))
        } {
            let rng = &mut self.drawer.rng;
            let (part, place) =
                (rng.usize(..won.parts.len()), changeable[rng.usize(..changeable.len())]);
            let mut parts = won.parts.clone();
            let Some(number) = parts[part].get_mut(place) else { continue };
            let hint = &hints[rng.usize(..hints.len())];
            *number = match rng.u8(..6) {
                0..3 => &*number ^ hint,
                3 => &*number - hint,
                4 => &*number + hint,
                _ => &*number + &Int::of(rng.i64(-3..=3)),
            };
            if let Some(states) = self.drawer.states(&parts, meter)?
                && let Some(lost) = self
                    .by_rule(&parts, &states, meter)?
                    .filter(|case| case.outcome == Outcome::Lose)
            {
                return Ok(lost);
            }
        }
        Ok(won)
    }

    /// The places, among the numbers that a part gives, that no other part or case must share.
    pub(super) fn changeable(&self, part: &[Int]) -> Vec<usize> {
        let game = self.solver.game();
        let Some(format) = &game.problem().format else { return (0..part.len()).collect() };
        let items = format.parts().map_or(&format.case[..], |(items, _)| items);
        let variables = items.iter().filter_map(|item| item.variable());
        variables
            .flat_map(|variable| game.any_rules().places_among_given(variable, part.len()))
            .collect()
    }

    /// Numbers by which a change may well make a case lost: its value, and the sides of the formula's comparisons.
    fn hints(&self, states: &Parts, meter: &Meter) -> Result<Vec<Int>> {
        let Some(rule) = &self.rule else { return Ok(vec![Int::ONE]) };
        let mut hints: Vec<_> = rule.value(states, meter)?.iter().map(Value::number).collect();
        let mut sides = Vec::new();
        if let Some(formula) = rule.proof.report.formula() {
            formula.expr().walk(&mut |expr| {
                if expr.kind() == Type::Truth && expr.free_locals().is_empty() {
                    sides.extend(
                        expr.operands()
                            .into_iter()
                            .filter(|side| side.kind() == Type::Number && !side.is_closed()),
                    );
                }
            });
        }
        let mut env = Env::at(
            rule.game.any_rules(),
            &rule.states(states).unwrap_or_else(|| states[0].clone()),
        );
        for side in sides.into_iter() {
            hints.extend(env.value(side, meter).unless_faulty()?);
        }
        Ok(if hints.is_empty() { vec![Int::ONE] } else { hints })
    }

    /// Puts cases into files that keep to the limits, each with about as many numbers as the largest case.
    fn into_files(self, cases: Vec<Case>) -> Vec<Vec<Case>> {
        let (fewest, most) = self.drawer.sizes.cases.up_to(CASES_PER_FILE);
        let most = most.min(CASES_PER_FILE.max(fewest));
        let largest = self.drawer.largest(true);
        let room = (largest.length.max(1) * largest.parts).max(CASES_PER_FILE * 20);
        let mut files: Vec<Vec<Case>> = Vec::new();
        let mut numbers = 0;
        for case in cases {
            let size = case.parts.iter().map(Vec::len).sum::<usize>();
            match files.last_mut() {
                Some(file)
                    if file.len() < fewest || (file.len() < most && numbers + size <= room) =>
                {
                    file.push(case)
                }
                _ => {
                    files.push(vec![case]);
                    numbers = 0;
                }
            }
            numbers += size;
        }
        if let Some(last) = files.last_mut().filter(|last| last.len() < fewest) {
            last.resize(fewest, last[0].clone());
        }
        files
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

impl Examiner<'_> {
    /// A searched case at which the rule is wrong, or does not speak.
    pub(in crate::query) fn first_misfit<'c>(
        &self,
        cases: &'c [Case],
        meter: &Meter,
    ) -> Result<Option<&'c Case>> {
        for case in cases.iter().filter(|_| self.rule.is_some()) {
            let Some(states) = self.drawer.states(&case.parts, meter)? else { continue };
            let by_rule = self.by_rule(&case.parts, &states, meter)?;
            if by_rule.is_none_or(|by_rule| {
                (by_rule.outcome, &by_rule.grundy) != (case.outcome, &case.grundy)
            }) {
                return Ok(Some(case));
            }
        }
        Ok(None)
    }
}

impl Case {
    /// The order of cases: by how many numbers they have, and then by their sum.
    pub(super) fn size(&self) -> (usize, Int) {
        let numbers = || self.parts.iter().flatten();
        (numbers().count(), numbers().fold(Int::ZERO, |sum, number| &sum + number))
    }
}
