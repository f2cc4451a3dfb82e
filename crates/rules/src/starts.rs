//! Starting positions: from the given numbers to a whole state, and all of them in a box.

use super::data::Record;
use super::eval::Env;
use super::expr::Expr;
use super::interval::Interval;
use super::layout::assemble;
use super::model::{Clause, Rules};
use super::narrow::{MISSES_BEFORE_SKIP, first_possible};
use super::ranges::Ranges;
use super::value::{Datum, Numbers};
use base::budget::{Lease, Meter};
use base::error::{Fault, Place, Reading, Recover};
use base::{Argument, Error, Int, Result};
use std::sync::Arc;

impl Rules {
    pub fn given_of(&self, state: &[Int]) -> Vec<Int> {
        self.given.iter().map(|&slot| state[slot].clone()).collect()
    }

    /// One variable's share of the numbers that a position gives, whatever the length of its `p[]`.
    pub fn among_given<'a>(&self, variable: usize, given: &'a [Int]) -> &'a [Int] {
        &given[self.places_among_given(variable, given.len())]
    }

    pub fn places_among_given(&self, variable: usize, count: usize) -> std::ops::Range<usize> {
        let earlier = self.given_variables().take_while(|(index, _)| *index != variable);
        let start: usize = earlier.filter_map(|(_, earlier)| earlier.extent.length()).sum();
        start..self.variables[variable].extent.length().map_or(count, |length| start + length)
    }

    /// Given numbers that are near these and make sense: letters wrap round, and arrays are sorted.
    pub fn nearest_given(&self, mut given: Vec<Int>) -> Vec<Int> {
        let mut rest = &mut given[..];
        for (index, variable) in self.given_variables().filter(|_| self.restricts_arrays) {
            let numbers;
            (numbers, rest) = rest.split_at_mut(self.layout.slots(index).len());
            for number in numbers.iter_mut().filter(|_| variable.is_word) {
                *number = number.div_mod(&self.alphabet.len().into()).unwrap_or_default().1;
            }
            if variable.is_sorted {
                numbers.sort();
            }
        }
        given
    }

    /// The order of counterexamples: by the sum of the given numbers, then as in a dictionary.
    pub fn size(&self, state: &[Int]) -> (Int, Vec<Int>) {
        let given = self.given_of(state);
        (Int::total(&given), given)
    }

    /// The least number that a slot is given, in a box with this bound.
    #[inline]
    pub fn least_given(&self, slot: usize, most: &Int) -> Int {
        let variable = || &self.variables[self.layout.variable_at(slot)];
        if self.has_signed && variable().is_signed && !variable().is_word {
            -most
        } else {
            Int::ZERO
        }
    }

    /// The bound of a box that has about twice as many starting positions.
    pub fn wider(&self, most: &Int) -> Int {
        let (step, _) = most.div_mod(&self.given.len().into()).unwrap_or_default();
        &(most + &Int::ONE) + &step
    }

    fn reads_only_given(&self, expr: &Expr) -> bool {
        !expr.reads_variable(|variable| !self.variables[variable].is_given())
    }

    /// The conditions of `require` that need no starting value. They come first, so that
    /// `require n >= 1` protects `cap = n - 1`.
    pub fn early_requires(&self) -> impl Iterator<Item = (&Clause, &Expr)> {
        self.requires.iter().flat_map(|clause| {
            let early =
                clause.expr.conjuncts().iter().take_while(|expr| self.reads_only_given(expr));
            early.map(move |expr| (clause, expr))
        })
    }

    /// Fills in the starting values around the given numbers in `env`, or names the broken `require`.
    fn complete(&self, env: &mut Env, meter: &Meter) -> Result<Option<&Clause>> {
        self.complete_around(&Record::default(), env, meter)
    }

    /// The same, where `env` also has the starting values that `given` replaces.
    fn complete_around(
        &self,
        given: &Record,
        env: &mut Env,
        meter: &Meter,
    ) -> Result<Option<&Clause>> {
        if self.has_starting_values() {
            for (clause, expr) in self.early_requires() {
                if self.value_of(expr, clause.span, env, meter)?.is_zero() {
                    return Ok(Some(clause));
                }
            }
        }
        for (index, variable) in self.variables.iter().enumerate() {
            let (Some(start), None) = (&variable.start, given.get(index)) else { continue };
            self.give_start(index, &start.expr, env, meter)
                .map_err(|error| self.locate(error, start.span, env))?;
        }
        self.broken_require(env, meter)
    }

    /// Gives one variable its starting value. A number fills the whole of an array.
    fn give_start(
        &self,
        variable: usize,
        start: &Expr,
        env: &mut Env,
        meter: &Meter,
    ) -> Result<()> {
        let declared = &self.variables[variable];
        match env.datum(start, meter)? {
            Datum::Number(value) if declared.lengths.is_empty() => {
                env.slots[env.layout.slots(variable)].fill(value)
            }
            value => {
                let list = Self::shaped(declared, value, env, meter)?.into_list();
                self.check_length(variable, &list)?;
                meter.afford(2 * size_of_val(&*list))?;
                let mut state = Vec::new();
                let numbers_of =
                    |index| if index == variable { &*list } else { env.variable(index) };
                assemble(&self.variables, numbers_of, &mut state);
                env.load(self, &state);
            }
        }
        let numbers = &mut env.slots[env.layout.slots(variable)];
        meter.tick(numbers.len())?;
        if !declared.is_signed && numbers.iter().any(Int::is_negative) {
            return Err(Fault::NegativeStart(declared.name.clone()).into());
        }
        self.tidy_one(variable, numbers, meter)
    }

    /// The state that starts from the given numbers, or the `require` that it breaks.
    pub fn try_start(&self, given: Vec<Int>, meter: &Meter) -> Result<Result<Vec<Int>, &Clause>> {
        meter.tick(self.width)?;
        if !self.has_starting_values() && self.requires.is_empty() && !self.restricts_arrays {
            return Ok(Ok(given));
        }
        let mut env = Env::zeroed(self);
        for (&slot, number) in self.given.iter().zip(given) {
            env.slots[slot] = number;
        }
        if self.restricts_arrays {
            self.tidy(&mut env.slots, meter)?;
        }
        let broken = self.complete(&mut env, meter)?;
        env.slots.truncate(env.layout.width());
        Ok(broken.map_or(Ok(env.slots), Err))
    }

    pub fn start(&self, given: Vec<Int>, meter: &Meter) -> Result<Vec<Int>> {
        self.try_start(given, meter)?.map_err(|clause| self.no_such_position(clause))
    }

    fn no_such_position(&self, clause: &Clause) -> Error {
        let rule = self.source.slice(clause.span).to_owned();
        Reading::NoSuchPosition { rule, written: self.source.place(clause.span).into() }.into()
    }

    /// At the variables that a record has values for. Any other is 0, or empty.
    fn env_of(&self, given: &Record, meter: &Meter) -> Result<Env> {
        let missing = (0..self.variables.len()).filter(|&index| given.get(index).is_none());
        let longest = missing.filter_map(|index| self.variables[index].extent.length()).max();
        let zeros = vec![Int::ZERO; longest.unwrap_or(0)];
        let numbers_of = |index: usize| match given.get(index) {
            Some(value) => value.numbers(),
            None => &zeros[..self.variables[index].extent.length().unwrap_or(0)],
        };
        let width: usize = (0..self.variables.len()).map(|index| numbers_of(index).len()).sum();
        meter.tick(8 + width)?;
        meter.afford(2 * size_of::<Int>() * width)?;
        let mut state = Vec::with_capacity(width);
        assemble(&self.variables, numbers_of, &mut state);
        Ok(Env { layout: self.layout_of(&state), slots: state, ..Env::of(&self.values) })
    }

    /// The state that starts from the values of a record, which may replace starting values too.
    /// Each must be [`Self::conformed`].
    pub(crate) fn start_from(&self, given: &Record, meter: &Meter) -> Result<Vec<Int>> {
        let mut env = self.env_of(given, meter)?;
        for (index, variable) in self.variables.iter().enumerate() {
            match given.get(index) {
                Some(value) => drop(Self::shaped(variable, value.clone(), &mut env, meter)?),
                None if variable.is_given() => {
                    return Err(Reading::NotGiven(variable.name.clone()).into());
                }
                None => {}
            }
        }
        if let Some(clause) = self.complete_around(given, &mut env, meter)? {
            return Err(self.no_such_position(clause));
        }
        if self.goal.has_turn && env.slots[0] > Int::ONE {
            return Err(Fault::NoTurn(env.slots[0].clone()).into());
        }
        env.slots.truncate(env.layout.width());
        Ok(env.slots)
    }

    /// Adds to a record each starting value that follows from what it has.
    pub(crate) fn add_starting_values(&self, record: &mut Record, meter: &Meter) -> Result<()> {
        let mut env = self.env_of(record, meter)?;
        for (index, variable) in self.variables.iter().enumerate() {
            let (Some(start), None) = (&variable.start, record.get(index)) else { continue };
            if !start.expr.reads_variable(|read| record.get(read).is_none()) {
                self.give_start(index, &start.expr, &mut env, meter)
                    .map_err(|error| self.locate(error, start.span, &env))?;
                record.set(index, self.value_in(index, env.variable(index), meter)?);
            }
        }
        Ok(())
    }

    /// The value of a variable that has these numbers.
    pub(crate) fn value_in(
        &self,
        variable: usize,
        numbers: &[Int],
        meter: &Meter,
    ) -> Result<Datum> {
        Ok(match self.variables[variable].is_array() {
            true => Datum::List(Numbers::of(numbers, meter)?),
            false => Datum::Number(numbers[0].clone()),
        })
    }

    /// Whether a game of this length can start at this state.
    pub fn is_start(&self, state: &[Int], meter: &Meter) -> Result<bool> {
        if self.length_in(state) != self.length {
            return Ok(false);
        }
        let started = self.try_start(self.given_of(state), meter).unless_faulty()?;
        Ok(matches!(started, Some(Ok(start)) if start == state))
    }
}

/// The starting states whose given numbers are at most some bound, in dictionary order. A `signed`
/// one goes as far below 0.
///
/// An error leaves it where it was, so work that is paused between two states can go on.
pub struct StartingStates {
    rules: Arc<Rules>,
    most: Int,
    /// The bound on the numbers of a word.
    last_letter: Int,
    /// Its given numbers are the next to be looked at.
    env: Env,
    stage: Stage,
    /// The conditions that need no starting value, and so can rule out whole stretches.
    early: Expr,
    /// The question's condition, and whether it is among those.
    condition: Option<(Expr, bool)>,
    /// Numbers looked at since the last state, and how many to look at before skipping ahead.
    misses: u32,
    misses_allowed: u32,
    _lease: Lease,
}

#[derive(PartialEq)]
enum Stage {
    Unexamined,
    Found,
    Finished,
}

impl StartingStates {
    pub fn new(
        rules: Arc<Rules>,
        most: &Int,
        condition: Option<Expr>,
        meter: &Meter,
    ) -> Result<Self> {
        let _lease = Lease::of(size_of::<Int>() * rules.width, meter)?;
        let mut early: Vec<Expr> = rules.early_requires().map(|(_, expr)| expr.clone()).collect();
        // The condition may rely on `require` to keep it from failing, so it comes after all of that.
        let all_early = rules.requires.iter().all(|clause| rules.reads_only_given(&clause.expr));
        let condition = condition.map(|condition| {
            let is_early = all_early && rules.reads_only_given(&condition);
            if is_early {
                early.push(condition.clone());
            }
            (condition, is_early)
        });
        let mut states = Self {
            env: Env::zeroed(&rules),
            last_letter: most.clone().min(rules.alphabet.len().saturating_sub(1).into()),
            rules,
            most: most.clone(),
            stage: Stage::Unexamined,
            early: Expr::all(early),
            condition,
            misses: 0,
            misses_allowed: MISSES_BEFORE_SKIP,
            _lease,
        };
        for &slot in &states.rules.given {
            states.env.slots[slot] = states.least_at(slot);
        }
        Ok(states)
    }

    /// The current state. It stays the same until [`Self::advance`].
    pub fn current(&mut self, meter: &Meter) -> Result<Option<&[Int]>> {
        while self.stage == Stage::Unexamined {
            meter.tick(if self.rules.restricts_arrays { 2 + self.rules.width / 4 } else { 2 })?;
            if self.misses > self.misses_allowed {
                self.skip_ahead(meter)?;
            } else if self.examine(meter)? {
                self.stage = Stage::Found;
                self.misses = 0;
            } else {
                self.misses += 1;
                self.count_up(self.rules.given.len());
            }
        }
        Ok((self.stage == Stage::Found).then(|| self.env.state()))
    }

    /// Leaves the current state behind.
    pub fn advance(&mut self) {
        if self.stage == Stage::Found {
            self.stage = Stage::Unexamined;
            self.count_up(self.rules.given.len());
        }
    }

    /// For a caller that is never paused.
    pub fn next(&mut self, meter: &Meter) -> Result<Option<&[Int]>> {
        self.advance();
        self.current(meter)
    }

    /// Whether the given numbers start a position of the region. If so, `env` holds its state.
    fn examine(&mut self, meter: &Meter) -> Result<bool> {
        let (rules, env) = (&*self.rules, &mut self.env);
        let meets_condition = |condition: &Expr, env: &mut Env| {
            env.holds(condition, meter).map_err(|error| {
                error
                    .if_input(|| rules.place(env.state()))
                    .if_input(|| Place::Argument(Argument::Condition))
            })
        };
        match &self.condition {
            None => Ok(rules.complete(env, meter)?.is_none()),
            Some((condition, false)) => {
                Ok(rules.complete(env, meter)?.is_none() && meets_condition(condition, env)?)
            }
            // A starting value may fail outside the region, so the condition goes before it.
            Some((condition, true)) => Ok(rules.broken_require(env, meter)?.is_none()
                && meets_condition(condition, env)?
                && (!rules.has_starting_values() || rules.complete(env, meter)?.is_none())),
        }
    }

    /// Goes on to the next value of the first `count` given numbers. Those after them must be least.
    fn count_up(&mut self, count: usize) {
        for &slot in self.rules.given[..count].iter().rev() {
            if self.env.slots[slot] < *self.most_at(slot) {
                self.env.slots[slot] = &self.env.slots[slot] + &Int::ONE;
                return self.raise_sorted();
            }
            self.env.slots[slot] = self.least_at(slot);
        }
        self.stage = Stage::Finished;
    }

    #[inline]
    fn least_at(&self, slot: usize) -> Int {
        self.rules.least_given(slot, &self.most)
    }

    #[inline]
    fn most_at(&self, slot: usize) -> &Int {
        let Rules { restricts_arrays, variables, layout, .. } = &*self.rules;
        let is_letter = *restricts_arrays && variables[layout.variable_at(slot)].is_word;
        if is_letter { &self.last_letter } else { &self.most }
    }

    /// Raises the numbers that were put back in a sorted array to the one before them.
    #[inline]
    fn raise_sorted(&mut self) {
        if !self.rules.restricts_arrays {
            return;
        }
        for (index, _) in self.rules.given_variables().filter(|(_, variable)| variable.is_sorted) {
            for slot in self.rules.layout.slots(index).skip(1) {
                if self.env.slots[slot] < self.env.slots[slot - 1] {
                    self.env.slots[slot] = self.env.slots[slot - 1].clone();
                }
            }
        }
    }

    /// Jumps over a stretch in which intervals show that there is no position, if one starts here.
    fn skip_ahead(&mut self, meter: &Meter) -> Result<()> {
        for (level, &slot) in self.rules.given.iter().enumerate() {
            let is_empty = |from: &Int, to: &Int| self.is_surely_empty(level, from, to, meter);
            let first = first_possible(&self.env.slots[slot], self.most_at(slot), is_empty, meter)?;
            if first == self.env.slots[slot] {
                continue;
            }
            for &later in &self.rules.given[level..] {
                self.env.slots[later] = self.least_at(later);
            }
            if first <= *self.most_at(slot) {
                self.env.slots[slot] = first;
                self.raise_sorted();
            } else {
                self.count_up(level);
            }
            self.misses = 0;
            self.misses_allowed = MISSES_BEFORE_SKIP;
            return Ok(());
        }
        // Where intervals tell little, they are asked less and less often.
        self.misses = 0;
        self.misses_allowed = self.misses_allowed.saturating_mul(2).min(u32::MAX - 1);
        Ok(())
    }

    /// Whether no position has the current numbers before `level`, and one in `from..=to` there.
    fn is_surely_empty(&self, level: usize, from: &Int, to: &Int, meter: &Meter) -> Result<bool> {
        let mut ranges = Ranges::of_points(&self.env, meter)?;
        ranges.set(self.rules.given[level], Interval::new(from.clone(), to.clone()));
        for &later in &self.rules.given[level + 1..] {
            ranges.set(later, Interval::new(self.least_at(later), self.most.clone()));
        }
        Ok(ranges.range(&self.early).is_some_and(|holds| holds.is_false()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;
    use crate::{Bounds, Type};
    use base::budget::Turn;

    #[test]
    fn skipping_and_pausing_lose_no_state() {
        const MOST: i64 = 40;
        let game = Game::parse("state p[2], twice = 2 * p[0]  require p[0] != 7").unwrap();
        let (rules, meter) = (game.rules().unwrap(), Meter::ample());
        let mut compared = 0;
        generator::check(0..200, |_, mut random| {
            let text = random.condition(1);
            let condition =
                game.expression(Argument::Condition, &text, Type::Truth, &meter).unwrap();
            let bounds = Bounds { most: None, condition: Some(condition.clone()) };
            let every = (0..=MOST).flat_map(|a| (0..=MOST).map(move |b| vec![a.into(), b.into()]));
            let states = every.filter_map(|given| rules.start(given, &meter).ok());
            let judged = states.map(|state| Ok((bounds.holds(rules, &state, &meter)?, state)));
            let Ok(judged) = judged.collect::<Result<Vec<_>>>() else { return };
            let expected: Vec<_> =
                judged.into_iter().filter(|each| each.0).map(|each| each.1).collect();

            let mut starts =
                StartingStates::new(rules.clone(), &MOST.into(), Some(condition), &meter).unwrap();
            let (mut found, mut allowance) = (Vec::new(), 1);
            let mut list = || {
                while let Some(state) = starts.current(&meter)? {
                    meter.tick(3)?;
                    found.push(state.to_vec());
                    starts.advance();
                }
                Ok(())
            };
            while matches!(meter.turn(allowance, &mut list).unwrap(), Turn::Paused) {
                allowance += 1 + allowance / 8;
            }
            assert_eq!(found, expected, "{text}");
            compared += 1;
        });
        assert!(compared > 80, "{compared}");
    }
}
