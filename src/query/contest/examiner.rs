//! The test oracle: draws a problem's cases, and answers them.

use super::{Case, CaseRule};
use crate::plan::Engine;
use crate::{Basis, Int, Outcome, Question, Result, Solver};
use base::budget::{Meter, Work};
use base::error::Recover;
use base::outcome::Value;
use guess::{Drawer, Examples, Parts, Sampler, Scale};
use rules::expr::Type;
use rules::problem::{Condition, Totals};
use rules::{Bounds, CaseReader, Env};
use rustc_hash::FxHashSet;

/// The most cases in a file, and about the most numbers in all the cases of one size.
const CASES_PER_FILE: usize = 1000;
const NUMBERS_PER_SIZE: usize = 600_000;
/// How many changes are tried, to make a case lost.
const NUDGES: usize = 24;

/// Draws cases, and answers them by search or from a rule.
pub(in crate::query) struct Examiner<'a> {
    pub(super) solver: &'a Solver,
    pub(in crate::query) drawer: Drawer<'a>,
    bounds: &'a Bounds,
    question: Question,
    pub(in crate::query) rule: Option<CaseRule>,
    seen: FxHashSet<Parts>,
    /// How many draws have given a case that was seen before.
    pub(super) repeats: usize,
}

impl<'a> Examiner<'a> {
    pub(in crate::query) fn new(
        solver: &'a Solver,
        bounds: &'a Bounds,
        question: Question,
        meter: &Meter,
    ) -> Result<Self> {
        let drawer = Drawer::new(solver.game(), bounds, meter)?;
        let seen = FxHashSet::default();
        Ok(Self { solver, drawer, bounds, question, rule: None, seen, repeats: 0 })
    }

    fn case(&self, parts: Parts, value: Value, basis: Basis) -> Case {
        let value = value.answering(self.question);
        Case::new(parts, value.outcome(), value.nimber().cloned(), basis)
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

    /// Adds about `wanted` of the smallest positions. True if those are the whole region.
    pub(super) fn add_smallest(
        &mut self,
        wanted: usize,
        cases: &mut Vec<Case>,
        meter: &Meter,
    ) -> Result<bool> {
        let (rules, allowance) = (self.solver.game().rules()?, policy::SMALL_TEST_CASES);
        let mut examples = Examples::none(rules.clone());
        let search = |engine: &mut Engine| {
            let search = &mut engine.known.search;
            examples.search(search, self.question, self.bounds, wanted, allowance, meter)
        };
        self.solver.with_engine(rules.length, meter, search).unless_unsettled()?;
        for example in examples.list {
            let parts = vec![rules.given_of(&example.state)];
            self.seen.insert(parts.clone());
            cases.push(self.case(parts, example.value, Basis::Searched));
        }
        Ok(examples.complete_to >= Some(self.bounds.sampling_bound()))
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
    pub(super) fn add_large(
        &mut self,
        wanted: usize,
        cases: &mut Vec<Case>,
        meter: &Meter,
    ) -> Result<()> {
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

    /// Draws from the rule, where a case is one position of a fixed length.
    pub(super) fn sampler(&self, meter: &Meter) -> Result<Option<Sampler>> {
        let game = self.solver.game();
        let mut opening = game.problem().format().into_iter().flat_map(|format| &format.opening);
        let shares_variable = opening.any(|item| item.variable().is_some());
        if game.lacks_length() || game.problem().has_sums() || shares_variable {
            return Ok(None);
        }
        let bounds = self.bounds.clone().within_limits(game);
        let finding = self.rule.as_ref().and_then(|rule| rule.proof.finding());
        finding.map(|finding| Sampler::new(finding.rule(), &bounds, meter)).transpose()
    }

    /// The greatest number of any case, where the limits give none too.
    fn greatest(&self) -> Int {
        let variables = self.solver.game().any_rules().given_variables();
        variables
            .map(|(it, _)| self.drawer.range(&self.drawer.sizes, it).1)
            .max()
            .unwrap_or_default()
    }

    /// Adds the large positions that the rule's automaton points to, which are lost as often as won.
    pub(super) fn add_sampled(
        &mut self,
        wanted: usize,
        cases: &mut Vec<Case>,
        meter: &Meter,
    ) -> Result<()> {
        let Some(mut sampler) = self.sampler(meter)? else { return Ok(()) };
        let rules = self.solver.game().any_rules();
        for state in sampler.draw(&self.greatest(), wanted, meter)? {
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
        let (changeable, greatest) = (self.changeable(&won.parts[0]), self.greatest());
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
            if *number <= greatest
                && let Some(states) = self.drawer.states(&parts, meter)?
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
        let Some(format) = game.problem().format() else { return (0..part.len()).collect() };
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
            formula.walk(&mut |expr| {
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
    pub(super) fn into_files(self, cases: Vec<Case>) -> Result<Vec<Vec<Case>>> {
        let (fewest, most) = self.drawer.sizes.cases.up_to(CASES_PER_FILE);
        let most = most.min(CASES_PER_FILE.max(fewest));
        let largest = self.drawer.largest(true);
        let room = (largest.length.max(1) * largest.parts).max(CASES_PER_FILE * 20);
        let mut files: Vec<Vec<Case>> = Vec::new();
        let (mut numbers, mut totals) = (0, Totals::default());
        for case in cases {
            let fits = self.keeps_totals(&case, &mut totals)?;
            let size = case.parts.iter().map(Vec::len).sum::<usize>();
            match files.last_mut() {
                Some(file)
                    if file.len() < fewest
                        || (fits && file.len() < most && numbers + size <= room) =>
                {
                    file.push(case)
                }
                _ => {
                    (numbers, totals) = Default::default();
                    self.keeps_totals(&case, &mut totals)?;
                    files.push(vec![case]);
                }
            }
            numbers += size;
        }
        if let Some(last) = files.last_mut().filter(|last| last.len() < fewest) {
            last.resize(fewest, last[0].clone());
        }
        Ok(files)
    }

    /// Adds a case to the totals of its file. False if they then break a limit.
    fn keeps_totals(&self, case: &Case, totals: &mut Totals) -> Result<bool> {
        let (game, meter) = (self.solver.game(), &self.solver.shared.account.untimed());
        let has_totals = game.problem().conditions.iter().any(Condition::has_total);
        let Some(format) = game.problem().input.clone().filter(|_| has_totals) else {
            return Ok(true);
        };
        let file = game.write_input(std::slice::from_ref(case))?;
        let Some(read) = CaseReader::new(game, format, file.as_bytes()).next(meter)? else {
            return Ok(true);
        };
        Ok(read.broken_limit(totals, meter)?.is_none_or(|broken| !broken.has_total()))
    }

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
