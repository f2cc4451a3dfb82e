//! Search itself as the body of a program, and a trial of it at the limits.
//!
//! Compiled search follows the same moves in the same order as the program does, so its counted
//! work gives an estimate of the program's time.

use super::speed::USUAL_CASES;
use super::{Emission, Program};
use crate::report::Support;
use crate::{Basis, Question, Result};
use base::budget::Work;
use base::error::{Limit, Recover};
use emit::{
    Body, Digit, Language, Memo, MoveFinder, PrintedMoves, Schedule, Solution, most_nested,
};
use guess::{Drawer, Parts};
use ir::{Bound, Magnitudes};
use rules::model::Variable;
use rules::problem::{Item, Quantity};
use rules::{Bounds, Rules};
use search::{Rehearsal, Span, always_lowers, longest_play};
use std::sync::Arc;

/// The most cells of a memo that is an array, and the most that are cleared for one file.
const MOST_CELLS: f64 = 3e7;
const MOST_CLEARED: f64 = 1e9;
/// The most keys that are packed into one word.
const MOST_PACKED: f64 = 4e18;
/// How many cases are tried, and how many parts of each.
const CASES_TRIED: usize = 24;
const PARTS_TRIED: usize = 200;
/// A table is filled from 0 up where a trial went deeper than this.
const DEPTH_FOR_TABLE: usize = 2000;

/// What a trial has shown, case by case.
#[derive(Default)]
struct Trial {
    /// In C++.
    seconds: Vec<f64>,
    new_states: Vec<f64>,
    deepest: usize,
}

/// A search that may be written out.
pub(super) struct Candidate {
    rules: Arc<Rules>,
    schedule: Schedule,
    /// Whether each case, or each part, starts with an empty memo.
    renews_for_case: bool,
    renews_for_part: bool,
    /// The greatest number whose divisors are sought.
    factored: f64,
    /// Upper bounds on the states that the key tells apart, and on the moves of one game.
    cells: f64,
    longest_play: f64,
    /// How many numbers moves change.
    width: f64,
    nested_calls: f64,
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
        let trial = self.try_out(&candidate)?;
        if trial.deepest > DEPTH_FOR_TABLE && self.suits_table(&candidate) {
            (candidate.schedule.memo, candidate.schedule.is_deep) = (Memo::Table, false);
        }
        candidate.schedule.capacity = self.plan_memory(&candidate, &trial)?;
        let seconds = self.for_file(&candidate, &trial.seconds);
        let warning = self.weigh(seconds, Limit::SearchTooSlow(None))?;
        Ok((self.write_search(candidate)?.with_warning(warning), seconds))
    }

    pub(super) fn write_search(&self, candidate: Candidate) -> Result<Program> {
        let finder = (self.printed != PrintedMoves::None).then_some(&MoveFinder::Trying);
        let (question, body) = (candidate.schedule.question, Body::Search(candidate.schedule));
        let solution = Solution {
            rules: &candidate.rules,
            question,
            finder,
            ..self.solution(&body, Support::Search)
        };
        self.write(solution, Basis::Searched)
    }

    fn magnitudes<'r>(&self, rules: &'r Rules) -> Magnitudes<'r> {
        Magnitudes::new(rules, &self.sizes, self.solver.game().lacks_length(), 18)
    }

    /// Of a judge's 256 MB, what is left beside the input and the language's own needs.
    fn most_bytes(&self) -> f64 {
        if self.language == Language::Python { 150e6 } else { 200e6 }
    }

    /// No trial is sure to find the longest play, so that is taken from the rules. Nor is it sure to
    /// reach the most states, so a hash map that may outgrow the memory gets a capacity.
    fn plan_memory(&self, candidate: &Candidate, trial: &Trial) -> Result<Option<usize>> {
        let Candidate { schedule, cells, longest_play, .. } = candidate;
        let is_python = self.language == Language::Python;
        let (overhead, per_number) = if is_python { (150.0, 16.0) } else { (64.0, 8.0) };
        let state = overhead + per_number * candidate.width;
        let (fixed, per_state) = match schedule.memo {
            Memo::Table if is_python || schedule.question == Question::Grundy => {
                (16.0 * cells, 0.0)
            }
            Memo::Table => (3.0 * cells, 0.0),
            Memo::Dense(_) => {
                (dense_bytes(*cells, schedule.question, candidate.renews_for_case), 0.0)
            }
            Memo::Packed(_) => (0.0, overhead),
            Memo::Map => (0.0, state),
        };
        let fixed = fixed + candidate.nested_calls * overhead;
        let depth = *longest_play;
        let open = match schedule.is_deep {
            true if is_python || has_lists(candidate) => depth * (state + per_state),
            // A vector takes three times its size while it grows.
            true => depth * (3.0 * per_number * candidate.width + per_state),
            false => 0.0,
        };
        if fixed + open > self.most_bytes() && open > fixed {
            return Err(Limit::PlayTooLong(depth).into());
        }
        let states = match candidate.renews_for_case {
            // Long play can reach nearly every state, from starts that no trial hits on.
            _ if schedule.is_deep => *cells,
            true => trial.new_states.iter().copied().fold(0.0, f64::max),
            false => self.for_file(candidate, &trial.new_states).min(*cells),
        };
        if fixed + open.max(states * per_state) > self.most_bytes() {
            return Err(Limit::SearchTooLarge.into());
        }
        // A fifth is left for the allocator.
        let capacity = 0.8 * (self.most_bytes() - fixed) / per_state;
        Ok((!schedule.is_deep && per_state > 0.0 && *cells > capacity).then_some(capacity as usize))
    }

    pub(super) fn candidate(&self) -> Result<Candidate> {
        let rules = self.solver.game().any_rules();
        if rules.has_misere_splits() || (rules.misere && self.solver.game().problem().has_sums()) {
            return Err(Limit::NoCodeFor("ending misere").into());
        }
        let has_room = |bits: &Arc<Rules>| {
            let mut bounds = self.magnitudes(bits);
            bounds.play().is_ok() && bounds.peaks.size < i64::MAX as f64 / 2.0
        };
        let rules =
            rules.with_sets_as_bits()?.map(Arc::new).filter(has_room).unwrap_or(rules.clone());
        let (mut starts, mut bounds) = (self.magnitudes(&rules), self.magnitudes(&rules));
        starts.start()?;
        let ceilings = bounds.play()?;
        let key = rules.memo_key();
        let parts = self.solver.game().problem().format().and_then(|format| format.parts());
        let of_each_part: Vec<_> =
            parts.iter().flat_map(|(items, _)| *items).filter_map(Item::variable).collect();
        let mut outside_key = (0..rules.variables.len()).filter(|variable| !key.contains(variable));
        let renews_for_case = key.len() < rules.variables.len();
        let renews_for_part = outside_key
            .any(|variable| of_each_part.contains(&variable) || !rules.is_constant(variable));
        let renewals = match (renews_for_case, renews_for_part) {
            (_, true) => self.cases() as f64 * self.sizes.parts.up_to(USUAL_CASES).1 as f64,
            (true, _) => self.cases() as f64,
            _ => 1.0,
        };
        // How many values each variable of the key has, and for a list the base that it is packed in.
        let digit = |&variable: &usize| {
            let (declared, bound) = (&rules.variables[variable], &bounds.variables[variable]);
            let high =
                if declared.is_word { (rules.alphabet.len() - 1) as f64 } else { bound.high() };
            match declared.is_array() {
                true => (
                    (high + 2.0).powf(bound.length.as_float()).round(),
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
        let question = rules.inductive(self.solver.question_for_parts(self.asked));
        let is_small = dense_bytes(cells, question, renews_for_case) <= self.most_bytes();
        let memo = match cells {
            ..=MOST_CELLS if cells * renewals <= MOST_CLEARED && is_small => Memo::Dense(digits),
            ..=MOST_PACKED if !is_one_number => Memo::Packed(digits),
            _ => Memo::Map,
        };

        let spans = |bounds: &Magnitudes| -> Vec<Span> {
            let span = |(bound, variable): (&Bound, &Variable)| {
                let length = if variable.is_array() { bound.length.as_float() } else { 1.0 };
                Span { low: bound.range.low.as_float(), high: bound.high(), length }
            };
            bounds.variables.iter().zip(rules.variables.iter()).map(span).collect()
        };
        let (at_start, mut in_play) = (spans(&starts), spans(&bounds));
        let longest_play = longest_play(&rules, &key, &at_start, &in_play).min(cells);
        for (variable, _) in ceilings {
            in_play[variable] = at_start[variable];
        }
        let changing = || (0..in_play.len()).filter(|&it| rules.changes(it)).map(|it| in_play[it]);
        let is_deep = longest_play > most_nested(self.language) as f64;
        Ok(Candidate {
            schedule: Schedule { question, key, memo, is_deep, capacity: None },
            renews_for_case,
            renews_for_part,
            factored: bounds.peaks.factored,
            cells,
            longest_play,
            width: changing().map(|span| span.length).sum(),
            nested_calls: bounds.peaks.nested_calls,
            rules: rules.clone(),
        })
    }

    /// Whether the values can be found from 0 upwards. That takes in states that play never reaches.
    fn suits_table(&self, candidate: &Candidate) -> bool {
        let Candidate { rules, schedule, .. } = candidate;
        let only_one_changes = |only: usize| {
            rules.moves.iter().flat_map(|kind| kind.assignments()).all(|each| each.variable == only)
        };
        matches!((&schedule.key[..], &schedule.memo), (&[only], Memo::Dense(_)) if !has_lists(candidate) && only_one_changes(only) && always_lowers(rules, only, &self.sizes))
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
            let known = rehearsal.as_ref().map_or(0, Rehearsal::states);
            let rehearse = || self.rehearse(candidate, &parts, &mut rehearsal);
            let Some(seconds) = meter.attempt(policy::REHEARSED_CASE, rehearse)?.flatten() else {
                return Err(Limit::SearchTooSlow(Some(game.describe_case(&parts, meter)?)).into());
            };
            trial.seconds.push(seconds);
            trial.new_states.push((rehearsal.as_ref().map_or(0, Rehearsal::states) - known) as f64);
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
        let Candidate { rules, schedule, .. } = candidate;
        let mut seconds = 0.0;
        for part in parts.iter().take(PARTS_TRIED) {
            let state = rules
                .at_length(part.len() - rules.given_outside_array())?
                .start(part.clone(), self.meter)?;
            let search = match rehearsal.take().filter(|_| !candidate.renews_for_part) {
                Some(search) => search,
                None => Rehearsal::new(rules.clone(), schedule.question, self.meter)?,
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

    /// The total for a whole file, of something that was measured for each case of the trial.
    fn for_file(&self, candidate: &Candidate, measured: &[f64]) -> f64 {
        let mean = |some: &[f64]| some.iter().sum::<f64>() / some.len().max(1) as f64;
        let greatest = measured.iter().copied().fold(0.0, f64::max);
        if candidate.renews_for_case {
            return greatest + mean(measured) * (self.cases().max(1) - 1) as f64;
        }
        // Later cases find more and more in the memo.
        let tried = measured.len().min(self.cases());
        let later = &measured[measured.len() / 2..];
        greatest.max(mean(measured) * tried as f64) + mean(later) * (self.cases() - tried) as f64
    }
}

fn has_lists(candidate: &Candidate) -> bool {
    candidate.schedule.key.iter().any(|&variable| candidate.rules.variables[variable].is_array())
}

/// An old memo is still there while a new one is made, and PyPy may keep one more.
fn dense_bytes(cells: f64, question: Question, is_renewed: bool) -> f64 {
    cells
        * if question == Question::Grundy { 4.0 } else { 1.0 }
        * if is_renewed { 3.0 } else { 1.0 }
}

/// The program's time for what took compiled search so much work and so many new states.
fn seconds_for(candidate: &Candidate, work: Work, states: usize) -> f64 {
    const NANOSECONDS_PER_DIVISION: f64 = 4.0;
    let nanoseconds_per_step = match &candidate.schedule.memo {
        Memo::Map if has_lists(candidate) => 50.0,
        _ if has_lists(candidate) => 10.0,
        Memo::Map if candidate.schedule.key.len() > 1 => 25.0,
        Memo::Map | Memo::Packed(_) => 8.0,
        Memo::Table | Memo::Dense(_) => 2.0,
    };
    // Most of the numbers whose divisors are sought are far below the greatest.
    let divisions = states as f64 * candidate.factored.sqrt() / 2.0;
    (work as f64 * nanoseconds_per_step + divisions * NANOSECONDS_PER_DIVISION) / 1e9
}
