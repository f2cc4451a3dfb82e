//! The automata of comparisons and of bit operations.

use super::automaton::Automaton;
use super::diagram::{Numbered, Track};
use super::linear::Linear;
use super::machine::Symbol;
use super::numeration::Numeration;
use crate::budget::{Lease, Meter};
use crate::error::Limit;
use crate::{Int, Result};
use std::cell::RefCell;

/// In Fibonacci digits, the largest constant that is built into a comparison's states.
const LARGEST_BUILT_IN: u64 = 16;

impl Automaton {
    /// `form == 0` if `equal`, and else `form <= 0`.
    pub(crate) fn comparing(
        numeration: Numeration,
        form: &Linear,
        equal: bool,
        meter: &Meter,
    ) -> Result<Self> {
        let Numeration::Base(base) = numeration else {
            return Self::comparing_fibonacci(form, equal, meter);
        };
        let (tracks, coefficients): (_, Vec<_>) =
            form.terms.iter().map(|(&track, c)| (track, c)).unzip();
        // The state is what the digits still to come must add up to, or to at most.
        let read = |owed: &Option<Int>, symbol| {
            let Some(owed) = owed else { return Ok(None) };
            meter.tick(owed.words())?;
            Ok(match symbol {
                Symbol::Digit(index, digit) => Some(owed - &(coefficients[index] * &digit.into())),
                Symbol::EndOfColumn => {
                    let divided = owed.div_mod(&Int::of(base.into()));
                    divided.filter(|(_, rest)| !equal || rest.is_zero()).map(|(higher, _)| higher)
                }
            })
        };
        let accepts = |owed: &Option<Int>| {
            owed.as_ref()
                .is_some_and(|owed| if equal { owed.is_zero() } else { !owed.is_negative() })
        };
        Self::of_machine(numeration, tracks, Some(-&form.constant), read, accepts, meter)
    }

    fn comparing_fibonacci(form: &Linear, equal: bool, meter: &Meter) -> Result<Self> {
        let constant = match form.constant.small() {
            Some(constant) if constant.unsigned_abs() <= LARGEST_BUILT_IN => constant,
            _ => return Self::comparing_fibonacci_by_spare_track(form, equal, meter),
        };
        let small =
            |coefficient: &Int| coefficient.small().filter(|small| small.unsigned_abs() <= 64);
        let coefficients: Vec<i64> = (form.terms.values().map(small).collect::<Option<_>>())
            .ok_or(Limit::FibonacciCoefficient)?;
        let reach: i64 = coefficients.iter().map(|coefficient| coefficient.abs()).sum();
        let backward = Backward::new(reach, constant, meter)?;

        // Read from the lowest digit, the state is the set of backward states from which the digits
        // so far would be accepted.
        let holds = |&(value, _): &(i64, i64)| {
            if equal { value + constant == 0 } else { value + constant <= 0 }
        };
        let start: Vec<bool> = backward.pairs.iter().map(holds).collect();
        let sets = RefCell::new(Numbered::starting_with(start));
        let size = backward.pairs.len();
        let mut lease = Lease::default();
        let read = |&(set, weight): &(usize, i64), symbol| match symbol {
            Symbol::Digit(index, digit) => Ok((set, weight + coefficients[index] * digit as i64)),
            Symbol::EndOfColumn => {
                let mut sets = sets.borrow_mut();
                meter.tick(size / 4)?;
                lease.cover((128 + 2 * size) * (sets.items.len() + size / 4), meter)?;
                let column = (weight + reach) as usize;
                let before = backward.next.iter().map(|row| sets.items[set][row[column]]).collect();
                Ok((sets.number(before), 0))
            }
        };
        let accepts = |&(set, _): &(usize, i64)| sets.borrow().items[set][0];
        let tracks = form.terms.keys().copied().collect();
        Self::of_machine(Numeration::Fibonacci, tracks, (0, 0), read, accepts, meter)?
            .canonical(meter)
    }

    /// A large constant is cheaper on a track of its own, which is then removed.
    fn comparing_fibonacci_by_spare_track(
        form: &Linear,
        equal: bool,
        meter: &Meter,
    ) -> Result<Self> {
        let spare = Track(u32::MAX);
        let sign = Int::of(if form.constant.is_negative() { -1 } else { 1 });
        let with_spare = form.offset(&-&form.constant).plus_times(&sign, &spare.into());

        // The state counts the digits of the constant that have been matched.
        let digits = Numeration::Fibonacci.digits(&form.constant.abs(), meter)?;
        let mismatched = digits.len() + 1;
        let next = |place: usize, digit: usize| match digits.get(place) {
            Some(&expected) if digit == usize::from(expected) => place + 1,
            None if digit == 0 => place,
            _ => mismatched,
        };
        let accepts = |place| place == digits.len();
        let holds_constant = Self::of_table(Numeration::Fibonacci, &[spare], next, accepts, meter)?;

        let comparison = Self::comparing_fibonacci(&with_spare, equal, meter)?;
        comparison.and(&holds_constant, meter)?.project(&[spare], meter)
    }

    /// In base 2: each bit of the third number is bit `a + 2 b` of `table`, for the bits of the first two.
    /// Bit 0 of `table` is 0.
    pub(crate) fn bitwise(table: u8, tracks: [Track; 3], meter: &Meter) -> Result<Self> {
        let next = |wrong: usize, column: usize| {
            let expected = (usize::from(table) >> (column % 4)) & 1;
            wrong | usize::from(column / 4 != expected)
        };
        Self::of_table(Numeration::BINARY, &tracks, next, |wrong| wrong == 0, meter)
    }

    /// In base 2: the second number is the lowest set bit of the first, or both are 0.
    pub(crate) fn lowbit(tracks: [Track; 2], meter: &Meter) -> Result<Self> {
        // The states: before that bit, after it, and wrong.
        let next =
            |state: usize, column: usize| [[0, 2, 2, 1], [1, 1, 2, 2], [2; 4]][state][column];
        Self::of_table(Numeration::BINARY, &tracks, next, |state| state < 2, meter)
    }

    /// In base 2, for a sequence that repeats its last `period` values for ever: each index with its
    /// value, or with one track, the indices of its zeros.
    pub(crate) fn periodic(
        values: &[u32],
        period: usize,
        tracks: &[Track],
        meter: &Meter,
    ) -> Result<Self> {
        let preperiod = values.len() - period;
        let above_values = values.iter().max().map_or(0, |&top| top as usize + 1);
        // The index is kept twice: as far as the preperiod, and modulo the period.
        let read = |&[index, residue, value]: &[Prefix; 3], symbol| {
            Ok(match symbol {
                Symbol::Digit(0, digit) => {
                    [index.capped(digit, preperiod), residue.modulo(digit, period), value]
                }
                Symbol::Digit(_, digit) => [index, residue, value.capped(digit, above_values)],
                Symbol::EndOfColumn => [index, residue, value],
            })
        };
        let accepts = |[index, residue, value]: &[Prefix; 3]| {
            let at = if index.number < preperiod {
                index.number
            } else {
                preperiod + (residue.number + period - preperiod % period) % period
            };
            values[at] as usize == value.number
        };
        let start = [Prefix { number: 0, worth: 1 }; 3];
        Self::of_machine(Numeration::BINARY, tracks.to_vec(), start, read, accepts, meter)
    }
}

/// The bits of a number that have been read, and the worth of the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Prefix {
    number: usize,
    worth: usize,
}

impl Prefix {
    fn capped(self, bit: usize, cap: usize) -> Self {
        Self { number: (self.number + bit * self.worth).min(cap), worth: (2 * self.worth).min(cap) }
    }

    fn modulo(self, bit: usize, modulus: usize) -> Self {
        Self { number: (self.number + bit * self.worth) % modulus, worth: 2 * self.worth % modulus }
    }
}

/// A machine that follows a linear form in Fibonacci digits from the highest digit down.
/// All that it needs of a column is its weight: the sum of each digit times its coefficient.
struct Backward {
    /// By state: the form's value, and its value with every digit one place lower.
    pairs: Vec<(i64, i64)>,
    /// By state, and by weight from `-reach` to `reach`.
    next: Vec<Vec<usize>>,
    _lease: Lease,
}

impl Backward {
    fn new(reach: i64, constant: i64, meter: &Meter) -> Result<Self> {
        // Once both values are far out on one side they stay there, so such pairs are one state.
        let far = 2 * reach + constant.abs() + 1;
        let step = |(value, lower): (i64, i64), weight: i64| {
            let new_value = value + lower + weight;
            let new_lower = value + weight;
            if new_value >= far && new_lower >= reach {
                (2 * far, 2 * far)
            } else if new_value <= -far && new_lower <= -reach {
                (-2 * far, -2 * far)
            } else {
                (new_value, new_lower)
            }
        };
        let mut pairs = Numbered::starting_with((0, 0));
        let mut next = Vec::new();
        let mut lease = Lease::default();
        while let Some(&pair) = pairs.items.get(next.len()) {
            meter.tick(2 * reach as usize)?;
            lease.add(128 + 16 * reach as usize, meter)?;
            next.push((-reach..=reach).map(|weight| pairs.number(step(pair, weight))).collect());
        }
        Ok(Self { pairs: pairs.items, next, _lease: lease })
    }
}
