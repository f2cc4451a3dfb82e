//! Follows a game on one number whose value seldom changes, far beyond any table, by bisection.

use super::examples::{Example, Examples};
use base::budget::Meter;
use base::outcome::Value;
use base::{Int, Question, Result};
use rules::{Bounds, Rules};
use rustc_hash::FxHashSet;
use search::Search;
use std::sync::Arc;
use strategy::Walk;

const MOST_CHANGES: usize = 25;
const MOST_BITS: usize = 62;
/// Up to so many bits, each step ahead is an eighth of the number. Beyond, it is half.
const SHORT_STEPS: usize = 24;

struct Follower<'a> {
    rules: Arc<Rules>,
    bounds: &'a Bounds,
    question: Question,
    search: Search,
    /// The first number of each stretch so far, and its value.
    stretches: Vec<(Int, Value)>,
    /// The latest stretch is taken to reach this far.
    reached: Int,
}

/// To the first positions of such a game, adds the two sides of each further change, and the
/// greatest number of the region. A short stretch may be missed, so these are not exact.
pub(super) fn add_changes(examples: &mut Examples, bounds: &Bounds, meter: &Meter) -> Result<()> {
    let rules = examples.rules.clone();
    let Some(last) = examples.list.last().filter(|_| rules.given.len() == 1) else { return Ok(()) };
    let number = |example: &Example| example.state[rules.given[0]].clone();
    let firsts = examples.list.chunk_by(|a, b| a.value == b.value).map(|run| &run[0]);
    let mut follower = Follower {
        stretches: firsts.map(|first| (number(first), first.value.clone())).collect(),
        reached: number(last),
        question: last.value.question(),
        search: Search::new(rules.clone()),
        rules: rules.clone(),
        bounds,
    };
    while (2..=MOST_CHANGES).contains(&follower.stretches.len()) {
        let Some(found) = follower.step(meter)? else { break };
        found.into_iter().try_for_each(|example| examples.push(example, meter))?;
    }
    Ok(())
}

impl Follower<'_> {
    /// Goes on to the next change, or some way towards it. `None` at the end.
    fn step(&mut self, meter: &Meter) -> Result<Option<Vec<Example>>> {
        let value = self.stretches[self.stretches.len() - 1].1.clone();
        let share = if self.reached.bit_length() <= SHORT_STEPS { 3 } else { 1 };
        let ahead = &self.reached + &(&self.reached.shifted_right(share) + &Int::ONE);
        let mut after = self.bounds.most.iter().cloned().fold(ahead, Int::min);
        if after <= self.reached {
            return Ok(None);
        }
        let Some(mut far) = self.example(&after, meter)? else { return Ok(None) };
        if far.value == value {
            let is_last = Some(&after) == self.bounds.most.as_ref();
            self.reached = after;
            return Ok(Some(if is_last { vec![far] } else { Vec::new() }));
        }
        while &after - &self.reached > Int::ONE {
            let middle = (&self.reached + &after).shifted_right(1);
            match self.example(&middle, meter)? {
                Some(found) if found.value == value => self.reached = middle,
                Some(found) => (after, far) = (middle, found),
                None => return Ok(None),
            }
        }
        let near = self.example(&self.reached.clone(), meter)?;
        self.stretches.push((after.clone(), far.value.clone()));
        self.reached = after;
        Ok(Some(near.into_iter().chain([far]).collect()))
    }

    fn example(&mut self, number: &Int, meter: &Meter) -> Result<Option<Example>> {
        let Ok(state) = self.rules.try_start(vec![number.clone()], meter)? else { return Ok(None) };
        if number.bit_length() > MOST_BITS || !self.bounds.holds(&self.rules, &state, meter)? {
            return Ok(None);
        }
        let value = match self.by_stretches(&state, meter)? {
            Some(value) => value,
            None => self.search.value(&state, self.question, meter)?,
        };
        Ok(Some(Example { state, value }))
    }

    /// The value after one look at each move, if each leaves one number that the stretches cover.
    fn by_stretches(&self, state: &[Int], meter: &Meter) -> Result<Option<Value>> {
        if self.rules.width != 1 || self.rules.splits() || self.rules.resizes {
            return Ok(None);
        }
        let mut walk = Walk::new(self.rules.clone(), state, meter)?;
        let mut reached = FxHashSet::default();
        while walk.advance(|_| Ok(true), meter)? {
            for (after, _) in walk.result().parts() {
                let stretch = self.stretches.partition_point(|(first, _)| *first <= after[0]);
                if stretch == 0 || after[0] > self.reached {
                    return Ok(None);
                }
                reached.insert(stretch - 1);
            }
        }
        let is_reached =
            |value: &Value| reached.iter().any(|&stretch| self.stretches[stretch].1 == *value);
        let mut values = (0..=reached.len()).map(|number| Value::of(number, self.question));
        Ok((!reached.is_empty()).then(|| {
            values.find(|value| !is_reached(value)).unwrap_or(Value::of(1, self.question))
        }))
    }
}
