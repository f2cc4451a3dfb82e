//! Counting the lost or won sums of several parts, such as the ways to set up five heaps.

use super::Solver;
use crate::plan::{Goal, Sourced};
use crate::{Int, Outcome, Question, Result};
use base::budget::{Lease, Meter};
use base::error::Limit;
use base::outcome::Value;
use kernel::{Form, Rule};
use rules::StartingStates;
use search::Search;
use strategy::{Counter, Histogram, Totals};

impl Solver {
    /// From how many parts have each Grundy value.
    pub(super) fn by_grundy_values(
        &self,
        each: &Counter,
        parts: usize,
        goal: Goal,
        meter: &Meter,
    ) -> Result<Sourced<Totals>> {
        let (rules, most) = (&each.rules, &each.most);
        let goal = Goal { question: Question::Grundy, ..goal };
        let mut states = each.states(meter)?;
        let mut so_far = Histogram::default();
        let by_search = |search: &mut Search| {
            search.expect(most, Question::Grundy, meter)?;
            let value = |state: &[Int]| search.value(state, Question::Grundy, meter);
            add_parts(each, &mut states, &mut so_far, value, meter)?;
            Ok(std::mem::take(&mut so_far))
        };
        let by_rule = |rule: &Rule| {
            if let Form::Period(table) = rule.form()
                && let Some(repetition) = table.repetition().filter(|_| each.is_plain())
            {
                let least = usize::from(!rules.exists(&[Int::ZERO], meter)?);
                return Histogram::of_period(table, repetition, least, most, meter);
            }
            require_few(each, 1)?;
            let mut histogram = Histogram::default();
            let value = |state: &[Int]| rule.value(state, Question::Grundy, meter);
            add_parts(each, &mut each.states(meter)?, &mut histogram, value, meter)?;
            Ok(histogram)
        };
        let Sourced { answer, finding } = self.with_engine(rules.length, meter, |engine| {
            engine.settle(goal, self.shared.exact, by_search, by_rule, meter)
        })?;
        Ok(Sourced { answer: answer.sums(parts, each.outcome, meter)?, finding })
    }

    /// Under the misère ending, a part has no value of its own.
    pub(super) fn try_every_sum(
        &self,
        each: &Counter,
        parts: usize,
        meter: &Meter,
    ) -> Result<Sourced<Totals>> {
        require_few(each, parts)?;
        let bytes_each = size_of::<Int>() * (each.rules.width + 4);
        let mut lease = Lease::of(parts.saturating_mul(bytes_each), meter)?;
        let mut options: Vec<(Vec<Int>, Int)> = Vec::new();
        let mut states = each.states(meter)?;
        while let Some(state) = states.next(meter)? {
            lease.cover((parts + options.len()) * bytes_each, meter)?;
            options.push((state.to_vec(), each.term(state, meter)?));
        }
        let mut totals = Totals::default();
        let mut picks = vec![0; parts];
        while picks.iter().all(|&pick| pick < options.len()) {
            meter.tick(8 + 4 * parts)?;
            let states: Vec<_> = picks.iter().map(|&pick| options[pick].0.clone()).collect();
            let found = if parts == 0 {
                Outcome::Win
            } else {
                self.misere_sum(&states, meter)?.answer.outcome()
            };
            if found == each.outcome {
                totals.count = &totals.count + &Int::ONE;
                totals.sum = picks.iter().fold(totals.sum, |sum, &pick| &sum + &options[pick].1);
            }
            let Some(last) = picks.iter().rposition(|&pick| pick + 1 < options.len()) else {
                break;
            };
            picks[last] += 1;
            picks[last + 1..].fill(0);
        }
        Ok(Sourced { answer: totals, finding: None })
    }
}

/// Refuses a large box of so many parts, where only their number is asked for: an array may do better.
fn require_few(each: &Counter, parts: usize) -> Result<()> {
    let bits = each.most.bit_length().saturating_mul(each.rules.given.len());
    if each.is_plain() && bits.saturating_mul(parts) > policy::SMALL_BOX_BITS {
        return Err(Limit::TooManyPositions.into());
    }
    Ok(())
}

/// After an error, a call with the same `states` and `histogram` goes on from there.
fn add_parts(
    each: &Counter,
    states: &mut StartingStates,
    histogram: &mut Histogram,
    mut value_of: impl FnMut(&[Int]) -> Result<Value>,
    meter: &Meter,
) -> Result<()> {
    while let Some(state) = states.current(meter)? {
        let part = Totals { count: Int::ONE, sum: each.term(state, meter)? };
        histogram.add(&value_of(state)?.number(), part, meter)?;
        states.advance();
    }
    Ok(())
}
