//! The automata of comparisons and of bit operations.

use super::automaton::{Automaton, Symbol};
use super::diagram::{Numbered, Track};
use super::linear::Linear;
use super::numeration::Numeration;
use crate::budget::{Lease, Meter};
use crate::{Error, Int, Result};
use std::cell::RefCell;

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
            owed.as_ref().is_some_and(|owed| owed.is_zero() || !(equal || owed.is_negative()))
        };
        Self::of_machine(numeration, tracks, Some(-&form.constant), read, accepts, meter)
    }

    fn comparing_fibonacci(form: &Linear, equal: bool, meter: &Meter) -> Result<Self> {
        const FIBONACCI: Numeration = Numeration::Fibonacci;
        let Some(constant) = form.constant.small().filter(|constant| constant.unsigned_abs() <= 16)
        else {
            // A large constant is cheaper on a track of its own.
            let spare = Track(u32::MAX);
            let sign = Int::of(if form.constant.is_negative() { -1 } else { 1 });
            let without = form.offset(&-&form.constant).plus_times(&sign, &spare.into());
            let digits = FIBONACCI.digits(&form.constant.abs(), meter)?;
            let next = |place: usize, digit: usize| match digits.get(place) {
                Some(&expected) if digit == usize::from(expected) => place + 1,
                None if digit == 0 => place,
                _ => digits.len() + 1,
            };
            let fixed =
                Self::of_table(FIBONACCI, &[spare], next, |place| place == digits.len(), meter)?;
            return Self::comparing_fibonacci(&without, equal, meter)?
                .and(&fixed, meter)?
                .project(&[spare], meter);
        };
        let small =
            |coefficient: &Int| coefficient.small().filter(|small| small.unsigned_abs() <= 64);
        let coefficients: Vec<i64> = (form.terms.values().map(small).collect::<Option<_>>())
            .ok_or_else(|| Error::unsettled("a coefficient is too large for Fibonacci digits"))?;
        let reach: i64 = coefficients.iter().map(|coefficient| coefficient.abs()).sum();

        // Read from the highest digit, the form is followed by a pair: its value, and its value with
        // every digit one place lower. Once both are far out on one side, they stay there.
        let far = 2 * reach + constant.abs() + 1;
        let step = |(value, lower): (i64, i64), weight: i64| match (
            value + lower + weight,
            value + weight,
        ) {
            (value, lower) if value >= far && lower >= reach => (2 * far, 2 * far),
            (value, lower) if value <= -far && lower <= -reach => (-2 * far, -2 * far),
            pair => pair,
        };
        let (mut pairs, mut next, mut lease) =
            (Numbered::starting_with((0, 0)), Vec::new(), Lease::default());
        while let Some(&pair) = pairs.items.get(next.len()) {
            meter.tick(2 * reach as usize)?;
            lease.add(128 + 16 * reach as usize, meter)?;
            next.push(
                (-reach..=reach).map(|weight| pairs.number(step(pair, weight))).collect::<Vec<_>>(),
            );
        }

        // Read from the lowest, the state is the set of pairs from which the digits so far would be accepted.
        let holds =
            |&(value, _): &(i64, i64)| value + constant == 0 || (!equal && value + constant < 0);
        let sets = RefCell::new(Numbered::starting_with(
            pairs.items.iter().map(holds).collect::<Vec<_>>(),
        ));
        let read = |&(set, weight): &(usize, i64), symbol| match symbol {
            Symbol::Digit(index, digit) => Ok((set, weight + coefficients[index] * digit as i64)),
            Symbol::EndOfColumn => {
                let mut sets = sets.borrow_mut();
                meter.tick(next.len() / 4)?;
                lease.cover((128 + 2 * next.len()) * (sets.items.len() + next.len() / 4), meter)?;
                let before = next
                    .iter()
                    .map(|row| sets.items[set][row[(weight + reach) as usize]])
                    .collect();
                Ok((sets.number(before), 0))
            }
        };
        let accepts = |&(set, _): &(usize, i64)| sets.borrow().items[set][0];
        Self::of_machine(
            FIBONACCI,
            form.terms.keys().copied().collect(),
            (0, 0),
            read,
            accepts,
            meter,
        )?
        .canonical(meter)
    }

    /// In base 2: each bit of the third number is bit `a + 2 b` of `table`, for the bits of the first two.
    /// Bit 0 of `table` is 0.
    pub(crate) fn bitwise(table: u8, tracks: [Track; 3], meter: &Meter) -> Result<Self> {
        let next = |wrong: usize, column: usize| {
            wrong | (usize::from(table) >> (column % 4) ^ column >> 2) & 1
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
        let (preperiod, top) =
            (values.len() - period, values.iter().max().map_or(0, |&top| top as usize + 1));
        // Each number is kept as its digits so far and the worth of the next, both capped; the index
        // is also kept modulo the period.
        let grow = |(number, worth): (usize, usize), digit: usize, cap: usize| {
            ((number + digit * worth).min(cap), (2 * worth).min(cap))
        };
        let read = |&[index, residue, value]: &[(usize, usize); 3], symbol| {
            Ok(match symbol {
                Symbol::Digit(0, digit) => {
                    let residue =
                        ((residue.0 + digit * residue.1) % period, 2 * residue.1 % period);
                    [grow(index, digit, preperiod), residue, value]
                }
                Symbol::Digit(_, digit) => [index, residue, grow(value, digit, top)],
                Symbol::EndOfColumn => [index, residue, value],
            })
        };
        let accepts = |&[(index, _), (residue, _), (value, _)]: &[(usize, usize); 3]| {
            let at = if index < preperiod {
                index
            } else {
                preperiod + (residue + period - preperiod % period) % period
            };
            values[at] as usize == value
        };
        Self::of_machine(Numeration::BINARY, tracks.to_vec(), [(0, 1); 3], read, accepts, meter)
    }
}
