//! Search itself as the body of a program, and a trial of it at the limits.
//!
//! Compiled search follows the same moves in the same order as the program does, so its counted
//! work gives an estimate of the program's time.

use super::{Emission, Program};
use crate::budget::Work;
use crate::error::{Limit, Recover};
use crate::language::problem::{Item, Quantity};
use crate::language::{Bounds, Rules};
use crate::methods::{Drawer, Parts};
use crate::report::{
    Body, Digit, Magnitudes, Memo, MoveFinder, PrintedMoves, SearchPlan, Solution, Support,
};
use crate::search::{Rehearsal, always_lowers};
use crate::{Basis, Result, policy};
use std::sync::Arc;

/// The most cells of a memo that is an array, and the most that are cleared for one file.
const MOST_CELLS: f64 = 3e7;
const MOST_CLEARED: f64 = 1e9;
/// The most keys that are packed into one word.
const MOST_PACKED: f64 = 4e18;
/// How many cases are tried, and how many parts of each.
const CASES_TRIED: usize = 24;
const PARTS_TRIED: usize = 200;
/// The cases that a file is supposed to have, where the limits do not say.
const USUAL_CASES: usize = 1000;
/// Recursion beyond the first needs more than the usual stack, and beyond the second more than there is.
const USUAL_DEPTH: usize = 2000;
const MOST_DEPTH: usize = 1_000_000;
const MOST_BYTES_OF_MEMO: usize = 400 << 20;

/// What a trial has shown.
#[derive(Default)]
struct Trial {
    /// For each case, in C++.
    seconds: Vec<f64>,
    deepest: usize,
}

/// A search that may be written out.
pub(super) struct Candidate {
    rules: Arc<Rules>,
    plan: SearchPlan,
    /// Whether each case, or each part, starts with an empty memo.
    renews_for_case: bool,
    renews_for_part: bool,
    /// The greatest number whose divisors are sought.
    factored: f64,
}

impl Emission<'_> {
    /// A search that takes the place of a conjecture, since it is exact and has time to spare.
    pub(super) fn by_quick_search(&self) -> Result<Option<Program>> {
        if self.solver.game().any_rules().variables.iter().any(|variable| variable.is_array()) {
            return Ok(None);
        }
        let timed = self.meter.attempt(policy::SEARCH_DESPITE_CONJECTURE, || self.timed_search());
        let timed = timed.unless_faulty().unless_unsettled()?.flatten().flatten();
        Ok(timed.filter(|(_, seconds)| self.is_quick(*seconds)).map(|(program, _)| program))
    }

    pub(super) fn by_search(&self) -> Result<Program> {
        self.timed_search().map(|(program, _)| program)
    }

    /// With the seconds that a file takes in C++.
    fn timed_search(&self) -> Result<(Program, f64)> {
        let game = self.solver.game();
        let rules = game.any_rules();
        let is_bounded = |quantity| self.sizes.of(quantity).most.is_some();
        if !rules.given_variables().all(|(index, _)| is_bounded(Quantity::Value(index)))
            || (game.lacks_length() && !is_bounded(Quantity::Length))
        {
            return Err(Limit::NoLimits.into());
        }
        let mut candidate = self.candidate()?;
        let mut trial = self.try_out(&candidate)?;
        if trial.deepest > USUAL_DEPTH && self.suits_table(&candidate) {
            candidate.plan.memo = Memo::Table;
            trial.deepest = 0;
        }
        candidate.plan.is_deep = trial.deepest > USUAL_DEPTH;
        let seconds = self.seconds_for_file(&candidate, &trial);
        if trial.deepest > MOST_DEPTH {
            return Err(Limit::SearchTooSlow(None).into());
        }
        let warning = self.weigh(seconds, Limit::SearchTooSlow(None))?;
        Ok((self.write_search(candidate)?.with_warning(warning), seconds))
    }

    pub(super) fn write_search(&self, candidate: Candidate) -> Result<Program> {
        let finder = (self.printed != PrintedMoves::None).then_some(&MoveFinder::Trying);
        let (question, body) = (candidate.plan.question, Body::Search(candidate.plan));
        let solution = Solution {
            rules: &candidate.rules,
            question,
            finder,
            ..self.solution(&body, Support::Search)
        };
        self.write(solution, Basis::Searched)
    }

    fn magnitudes<'r>(&self, rules: &'r Rules) -> Magnitudes<'r> {
        let mut bounds = Magnitudes::new(rules, &self.sizes, self.solver.game().lacks_length(), 0);
        bounds.play();
        bounds
    }

    pub(super) fn cases(&self) -> usize {
        self.sizes.cases.up_to(USUAL_CASES).1
    }

    pub(super) fn candidate(&self) -> Result<Candidate> {
        let rules = self.solver.game().any_rules();
        if rules.has_misere_splits() || (rules.misere && self.solver.game().problem().has_sums()) {
            return Err(Limit::NoCodeFor("ending misere").into());
        }
        let has_room = |bits: &Arc<Rules>| self.magnitudes(bits).peak < i64::MAX as f64 / 2.0;
        let rules =
            rules.with_sets_as_bits()?.map(Arc::new).filter(has_room).unwrap_or(rules.clone());
        let mut bounds = self.magnitudes(&rules);
        let key = rules.telling_variables();
        let parts = self.solver.game().problem().format.as_ref().and_then(|format| format.parts());
        let of_each_part: Vec<_> =
            parts.iter().flat_map(|(items, _)| *items).filter_map(Item::variable).collect();
        let mut outside_key = (0..rules.variables.len()).filter(|variable| !key.contains(variable));
        let renews_for_case = key.len() < rules.variables.len();
        let renews_for_part = outside_key.any(|variable| {
            of_each_part.contains(&variable) || !rules.variables[variable].is_given()
        });
        let renewals = match (renews_for_case, renews_for_part) {
            (_, true) => self.cases() as f64 * self.sizes.parts.up_to(USUAL_CASES).1 as f64,
            (true, _) => self.cases() as f64,
            _ => 1.0,
        };
        // How many values each variable of the key has, and for a list the base that it is packed in.
        let digit = |&variable: &usize| {
            let (declared, bound) = (&rules.variables[variable], bounds.variables[variable]);
            let high = if declared.is_word {
                (rules.alphabet.len() - 1) as f64
            } else {
                bound.high.floor()
            };
            match declared.is_array() {
                true => (
                    (high + 2.0).powf(bound.length.floor()).round(),
                    Some((high as usize).saturating_add(2)),
                ),
                false => (high + 1.0, None),
            }
        };
        let digits: Vec<_> = key.iter().map(digit).collect();
        let cells: f64 = digits.iter().map(|(side, _)| side).product();
        // Rounding must not make a side too short.
        let digits = digits
            .iter()
            .map(|&(side, base)| Digit { side: (side * (1.0 + 1e-12)) as usize, base })
            .collect();
        let is_one_number = matches!(key[..], [only] if !rules.variables[only].is_array());
        let memo = match cells {
            ..=MOST_CELLS if cells * renewals <= MOST_CLEARED => Memo::Dense(digits),
            ..=MOST_PACKED if !is_one_number => Memo::Packed(digits),
            _ => Memo::Map,
        };

        let states = bounds.variables.clone();
        let mut factored = 0f64;
        for kind in rules.moves.iter() {
            bounds.choose(kind, &states);
            for multiple in kind.choices.iter().filter_map(|choice| choice.multiple.as_ref()) {
                factored = factored.max(bounds.of(multiple).high);
            }
        }
        let question = rules.inductive(self.solver.question_for_parts(self.asked));
        let plan = SearchPlan { question, key, memo, is_deep: false };
        Ok(Candidate { plan, rules, renews_for_case, renews_for_part, factored })
    }

    /// Whether the values can be found from 0 upwards. That takes in states that play never reaches.
    fn suits_table(&self, candidate: &Candidate) -> bool {
        let Candidate { rules, plan, .. } = candidate;
        let only_one_changes = |only: usize| {
            rules.moves.iter().flat_map(|kind| kind.assignments()).all(|each| each.variable == only)
        };
        matches!((&plan.key[..], &plan.memo), (&[only], Memo::Dense(_)) if !has_lists(candidate) && only_one_changes(only) && always_lowers(rules, only, &self.sizes))
            && !rules.expressions_of_play().any(|expr| expr.may_fail())
    }

    /// Runs search on large cases of many patterns.
    fn try_out(&self, candidate: &Candidate) -> Result<Trial> {
        let (game, meter) = (self.solver.game(), self.meter);
        let everywhere = Bounds::default();
        let mut drawer = Drawer::new(game, &everywhere, meter)?;
        let mut trial = Trial::default();
        let mut rehearsal = None;
        let started = meter.used();
        for case in 0..CASES_TRIED {
            let Some((parts, _)) = drawer.draw(&drawer.largest(case % 3 != 2), None, meter)? else {
                continue;
            };
            if candidate.renews_for_case {
                rehearsal = None;
            }
            let seconds = meter
                .attempt(policy::REHEARSED_CASE, || {
                    self.rehearse(candidate, &parts, &mut rehearsal)
                })?
                .flatten();
            let is_too_large = rehearsal.as_ref().is_some_and(|done| {
                done.states() * bytes_per_state(candidate, &parts) > MOST_BYTES_OF_MEMO
            });
            let Some(seconds) = seconds.filter(|_| !is_too_large) else {
                return Err(Limit::SearchTooSlow(Some(game.describe_case(&parts, meter)?)).into());
            };
            trial.seconds.push(seconds);
            trial.deepest = trial.deepest.max(rehearsal.as_ref().map_or(0, Rehearsal::deepest));
            if meter.used() - started > policy::REHEARSAL && case >= CASES_TRIED / 4 {
                break;
            }
        }
        if trial.seconds.is_empty() { Err(Limit::NoCase.into()) } else { Ok(trial) }
    }

    /// The program's time for one case. `None` if its numbers would overflow, or its loops not end.
    fn rehearse(
        &self,
        candidate: &Candidate,
        parts: &Parts,
        rehearsal: &mut Option<Rehearsal>,
    ) -> Result<Option<f64>> {
        let Candidate { rules, plan, .. } = candidate;
        let mut seconds = 0.0;
        for part in parts.iter().take(PARTS_TRIED) {
            let state = rules
                .at_length(part.len() - rules.given_outside_array())?
                .start(part.clone(), self.meter)?;
            let search = match rehearsal.take().filter(|_| !candidate.renews_for_part) {
                Some(search) => search,
                None => Rehearsal::new(rules.clone(), plan.question, self.meter)?,
            };
            let search = rehearsal.insert(search);
            let (work, states) = (self.meter.used(), search.states());
            if !search.run(&state, self.meter)? {
                return Ok(None);
            }
            seconds += seconds_for(candidate, self.meter.used() - work, search.states() - states);
        }
        Ok(Some(seconds * parts.len() as f64 / parts.len().min(PARTS_TRIED) as f64))
    }

    fn seconds_for_file(&self, candidate: &Candidate, trial: &Trial) -> f64 {
        let mean = |seconds: &[f64]| seconds.iter().sum::<f64>() / seconds.len().max(1) as f64;
        let slowest = trial.seconds.iter().copied().fold(0.0, f64::max);
        if candidate.renews_for_case {
            return slowest + mean(&trial.seconds) * (self.cases().max(1) - 1) as f64;
        }
        // Later cases find more and more in the memo.
        let tried = trial.seconds.len().min(self.cases());
        let later = &trial.seconds[trial.seconds.len() / 2..];
        slowest.max(mean(&trial.seconds) * tried as f64)
            + mean(later) * (self.cases() - tried) as f64
    }
}

fn has_lists(candidate: &Candidate) -> bool {
    candidate.plan.key.iter().any(|&variable| candidate.rules.variables[variable].is_array())
}

fn bytes_per_state(candidate: &Candidate, parts: &Parts) -> usize {
    match candidate.plan.memo {
        Memo::Map if has_lists(candidate) => 128 + 8 * parts[0].len(),
        Memo::Map | Memo::Packed(_) => 80,
        Memo::Table | Memo::Dense(_) => 0,
    }
}

/// The program's time for what took compiled search so much work and so many new states.
fn seconds_for(candidate: &Candidate, work: Work, states: usize) -> f64 {
    const NANOSECONDS_PER_DIVISION: f64 = 4.0;
    let nanoseconds_per_step = match &candidate.plan.memo {
        Memo::Map if has_lists(candidate) => 50.0,
        _ if has_lists(candidate) => 10.0,
        Memo::Map if candidate.plan.key.len() > 1 => 25.0,
        Memo::Map | Memo::Packed(_) => 8.0,
        Memo::Table | Memo::Dense(_) => 2.0,
    };
    // Most of the numbers whose divisors are sought are far below the greatest.
    let divisions = states as f64 * candidate.factored.sqrt() / 2.0;
    (work as f64 * nanoseconds_per_step + divisions * NANOSECONDS_PER_DIVISION) / 1e9
}
