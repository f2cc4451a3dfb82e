//! Counting the lost or won sums of several parts, such as the ways to set up five heaps.

use super::count::goal;
use super::{Count, Solver};
use crate::plan::{Goal, Sourced};
use crate::{Argument, Int, Outcome, Question, Region, Result};
use base::budget::{Lease, Meter};
use base::error::{Limit, Misuse};
use base::outcome::Value;
use kernel::{Form, Rule};
use rules::{Bounds, Expr, Rules, StartingStates, Type};
use search::Search;
use std::sync::Arc;
use strategy::{Tally, Totals};

/// The positions that may be parts, and what each adds to the total.
struct Parts {
    rules: Arc<Rules>,
    bounds: Bounds,
    summed: Option<Expr>,
}

impl Solver {
    /// As [`Self::count`], for the sums of so many `parts`, each of them from the region. Sums that
    /// differ in order count apart, and the expression is added up over every part of each.
    ///
    /// ```
    /// use nimwit::{Budget, Game, Int, Outcome, Region, Solver};
    ///
    /// let solver = Solver::new(&Game::builtin("nim")?, Budget::default());
    /// let lost = solver.count_sums(3, &Region::up_to(7), Outcome::Lose, None)?;
    /// assert_eq!(lost.count, Int::from(64));
    /// # Ok::<(), nimwit::Error>(())
    /// ```
    pub fn count_sums(
        &self,
        parts: usize,
        region: &Region,
        outcome: Outcome,
        sum: Option<&str>,
    ) -> Result<Count> {
        if parts == 1 {
            return self.count(region, outcome, sum);
        }
        let (game, meter) = (self.game(), &self.meter());
        let rules = game.rules()?.clone();
        if !rules.has_sums() {
            return Err(Misuse::SumWithWinIf.into());
        }
        let read = |text| game.expression(Argument::Sum, text, Type::Number, meter);
        let each =
            Parts { summed: sum.map(read).transpose()?, bounds: region.read(game, meter)?, rules };
        let counted = if each.rules.misere {
            self.try_every_sum(&each, parts, outcome, meter)
        } else {
            self.by_grundy_values(&each, parts, outcome, meter)
        };
        match counted {
            // Too many heaps to tally may still follow a rule for the array of them.
            Err(error) if error.is_obstacle() && each.is_plain() => match game.as_array(parts)? {
                Some(array) => Solver::with(&array, self.shared.account.clone(), self.shared.exact)
                    .count_within(region, outcome, None, meter),
                None => Err(error),
            },
            counted => Count::new(counted?, sum.is_some(), meter),
        }
    }

    fn by_grundy_values(
        &self,
        each: &Parts,
        parts: usize,
        outcome: Outcome,
        meter: &Meter,
    ) -> Result<Sourced<Totals>> {
        let (rules, most) = (&each.rules, each.bounds.bound()?);
        let goal = Goal { question: Question::Grundy, ..goal(most, rules.given.len()) };
        let mut states = each.states(meter)?;
        let mut so_far = Tally::default();
        let by_search = |search: &mut Search| {
            search.expect(most, Question::Grundy, meter)?;
            let value = |state: &[Int]| search.value(state, Question::Grundy, meter);
            each.tally(&mut states, &mut so_far, value, meter)?;
            Ok(std::mem::take(&mut so_far))
        };
        let by_rule = |rule: &Rule| {
            if let Form::Period(table) = rule.form()
                && let Some(repetition) = table.repetition().filter(|_| each.is_plain())
            {
                let least = usize::from(!rules.exists(&[Int::ZERO], meter)?);
                return Tally::of_period(table, repetition, least, most, meter);
            }
            each.require_few(1)?;
            let mut tally = Tally::default();
            let value = |state: &[Int]| rule.value(state, Question::Grundy, meter);
            each.tally(&mut each.states(meter)?, &mut tally, value, meter)?;
            Ok(tally)
        };
        let Sourced { answer, finding } = self.with_engine(rules.length, meter, |engine| {
            engine.settle(goal, self.shared.exact, by_search, by_rule, meter)
        })?;
        Ok(Sourced { answer: answer.sums(parts, outcome, meter)?, finding })
    }

    /// Under the misère ending, a part has no value of its own.
    fn try_every_sum(
        &self,
        each: &Parts,
        parts: usize,
        outcome: Outcome,
        meter: &Meter,
    ) -> Result<Sourced<Totals>> {
        each.require_few(parts)?;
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
            if found == outcome {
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

impl Parts {
    fn is_plain(&self) -> bool {
        self.bounds.condition.is_none() && self.summed.is_none()
    }

    /// Refuses a large box of so many parts, where only their number is asked for: an array may do better.
    fn require_few(&self, parts: usize) -> Result<()> {
        let bits = self.bounds.bound()?.bit_length().saturating_mul(self.rules.given.len());
        if self.is_plain() && bits.saturating_mul(parts) > policy::SMALL_BOX_BITS {
            return Err(Limit::TooManyPositions.into());
        }
        Ok(())
    }

    fn states(&self, meter: &Meter) -> Result<StartingStates> {
        let condition = self.bounds.condition.clone();
        StartingStates::new(self.rules.clone(), self.bounds.bound()?, condition, meter)
    }

    fn term(&self, state: &[Int], meter: &Meter) -> Result<Int> {
        let term = |summed| self.rules.argument_at(Argument::Sum, summed, state, meter);
        self.summed.as_ref().map_or(Ok(Int::ZERO), term)
    }

    /// After an error, a call with the same `states` and `tally` goes on from there.
    fn tally(
        &self,
        states: &mut StartingStates,
        tally: &mut Tally,
        mut value_of: impl FnMut(&[Int]) -> Result<Value>,
        meter: &Meter,
    ) -> Result<()> {
        while let Some(state) = states.current(meter)? {
            let part = Totals { count: Int::ONE, sum: self.term(state, meter)? };
            tally.add(&value_of(state)?.number(), part, meter)?;
            states.advance();
        }
        Ok(())
    }
}
