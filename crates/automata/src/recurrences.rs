//! The automata of comparisons, where the places follow a recurrence.
//!
//! A carry may then go down as well as up. So a machine follows the form from the highest digit,
//! and the subset construction reverses it.

use super::automaton::Automaton;
use super::diagram::{Interner, Track};
use super::linear::Linear;
use super::machine::Symbol;
use super::numeration::Numeration;
use base::budget::{Lease, Meter};
use base::error::Limit;
use base::{Int, Result};
use std::ops::RangeInclusive;

/// The largest constant that is built into a comparison's states.
const LARGEST_BUILT_IN: u64 = 16;
const LARGEST_COEFFICIENT: u64 = 64;

impl Automaton {
    /// As [`Self::comparing`].
    pub(super) fn comparing_in_recurrence(
        [a, b]: [u8; 2],
        form: &Linear,
        equal: bool,
        meter: &Meter,
    ) -> Result<Self> {
        let numeration = Numeration::Recurrence(a, b);
        let constant = match form.constant.small() {
            Some(constant) if constant.unsigned_abs() <= LARGEST_BUILT_IN => constant,
            _ => return Self::comparing_by_spare_track(numeration, form, equal, meter),
        };
        let small = |coefficient: &Int| {
            coefficient.small().filter(|small| small.unsigned_abs() <= LARGEST_COEFFICIENT)
        };
        let coefficients: Vec<i64> =
            form.terms.values().map(small).collect::<Option<_>>().ok_or(Limit::LargeCoefficient)?;
        let extreme = |pick: fn(i64, i64) -> i64| {
            i64::from(a) * coefficients.iter().map(|&each| pick(each, 0)).sum::<i64>()
        };
        let weights = extreme(i64::min)..=extreme(i64::max);
        let backward = MsdMachine::new([a.into(), b.into()], weights.clone(), constant, meter)?;
        let holds = |value: i64| if equal { value + constant == 0 } else { value + constant <= 0 };
        let (next, accepting) = backward.reversed(holds, meter)?;
        let read = |&(state, weight): &(usize, i64), symbol| {
            Ok(match symbol {
                Symbol::Digit(index, digit) => (state, weight + coefficients[index] * digit as i64),
                Symbol::EndOfColumn => (next[state][(weight - weights.start()) as usize], 0),
            })
        };
        let tracks = form.terms.keys().copied().collect();
        Self::of_machine(numeration, tracks, (0, 0), read, |&(state, _)| accepting[state], meter)?
            .canonical(meter)
    }

    /// A large constant is cheaper on a track of its own, which is then removed.
    fn comparing_by_spare_track(
        numeration: Numeration,
        form: &Linear,
        equal: bool,
        meter: &Meter,
    ) -> Result<Self> {
        let spare = Track(u32::MAX);
        let sign = Int::of(if form.constant.is_negative() { -1 } else { 1 });
        let with_spare = form.offset(&-&form.constant).plus_times(&sign, &spare.into());

        // The state counts the digits of the constant that have been matched.
        let digits = numeration.digits(&form.constant.abs(), meter)?;
        let mismatched = digits.len() + 1;
        let next = |place: usize, digit: usize| match digits.get(place) {
            Some(&expected) if digit == usize::from(expected) => place + 1,
            None if digit == 0 => place,
            _ => mismatched,
        };
        let holds_constant =
            Self::of_table(numeration, &[spare], next, |place| place == digits.len(), meter)?;
        Self::comparing(numeration, &with_spare, equal, meter)?
            .and(&holds_constant, meter)?
            .project(&[spare], meter)
    }

    /// Drops the words in which some digit may not stand above the one before it.
    pub fn canonical(mut self, meter: &Meter) -> Result<Self> {
        let numeration @ Numeration::Recurrence(..) = self.numeration else { return Ok(self) };
        // The state is the last digit, until the word is malformed.
        let malformed = numeration.arity();
        let next = |low: usize, high: usize| {
            if low < malformed && numeration.allows(high, low) { high } else { malformed }
        };
        for track in self.tracks.clone() {
            self = self.and(
                &Self::of_table(numeration, &[track], next, |last| last < malformed, meter)?,
                meter,
            )?;
        }
        Ok(self)
    }
}

/// A machine that follows a linear form from the highest digit down. All that it needs of a column
/// is its weight: the sum of each digit times its coefficient.
struct MsdMachine {
    /// By state: the form's value, and what it would gain if every digit stood one place higher.
    pairs: Vec<(i64, i64)>,
    /// By state, and by weight from the least.
    next: Vec<Vec<usize>>,
    _lease: Lease,
}

impl MsdMachine {
    fn new(
        [a, b]: [i64; 2],
        weights: RangeInclusive<i64>,
        constant: i64,
        meter: &Meter,
    ) -> Result<Self> {
        // With no weight below `-pull`, a value of `2 * pull` that gains `pull` never falls again.
        let is_settled = |value: i64, gain: i64, pull: i64| {
            value > (2 * pull).max(constant.abs()) && gain >= pull
        };
        let far = 2 * (weights.end() - weights.start()) + constant.abs() + 1;
        let step = |(value, gain): (i64, i64), weight: i64| {
            let raised = value + gain;
            let (value, gain) = (raised + weight, (a - 1) * raised + b * value + a * weight);
            if is_settled(value, gain, -weights.start()) {
                (far, far)
            } else if is_settled(-value, -gain, *weights.end()) {
                (-far, -far)
            } else {
                (value, gain)
            }
        };
        let mut pairs = Interner::starting_with((0, 0));
        let mut next = Vec::new();
        let mut lease = Lease::default();
        while let Some(&pair) = pairs.items.get(next.len()) {
            let row: Vec<_> =
                weights.clone().map(|weight| pairs.number(step(pair, weight))).collect();
            meter.tick(row.len())?;
            lease.add(128 + size_of_val(&*row), meter)?;
            next.push(row);
        }
        Ok(Self { pairs: pairs.items, next, _lease: lease })
    }

    /// The transitions by weight of a machine that reads from the lowest digit, and which of its
    /// states accept. Each is the set of states here from which the digits so far would be accepted.
    fn reversed(
        &self,
        holds: impl Fn(i64) -> bool,
        meter: &Meter,
    ) -> Result<(Vec<Vec<usize>>, Vec<bool>)> {
        let start: Vec<bool> = self.pairs.iter().map(|&(value, _)| holds(value)).collect();
        let mut sets = Interner::starting_with(start);
        let mut next = Vec::new();
        let mut lease = Lease::default();
        while let Some(set) = sets.items.get(next.len()).cloned() {
            let mut row = Vec::new();
            for weight in 0..self.next[0].len() {
                meter.tick(4 + set.len() / 6)?;
                lease.cover((512 + 2 * set.len()) * sets.items.len(), meter)?;
                row.push(sets.number(self.next.iter().map(|from| set[from[weight]]).collect()));
            }
            next.push(row);
        }
        Ok((next, sets.items.iter().map(|set| set[0]).collect()))
    }
}
