//! The automata of the atomic formulas: linear comparisons, by the Boudet-Comon construction, bit
//! operations and periodic sequences.

use super::automaton::Automaton;
use super::diagram::Track;
use super::linear::Linear;
use super::machine::Symbol;
use super::numeration::Numeration;
use base::budget::Meter;
use base::{Int, Result};

impl Automaton {
    /// `form == 0` if `equal`, and else `form <= 0`.
    pub(crate) fn comparing(
        numeration: Numeration,
        form: &Linear,
        equal: bool,
        meter: &Meter,
    ) -> Result<Self> {
        let base = match numeration {
            Numeration::Base(base) => base,
            Numeration::Recurrence(a, b) => {
                return Self::comparing_in_recurrence([a, b], form, equal, meter);
            }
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

    /// In base 2: each bit of the third number is bit `a + 2 b` of `table`, for the bits of the first two.
    /// Bit 0 of `table` is 0.
    pub fn bitwise(table: u8, tracks: [Track; 3], meter: &Meter) -> Result<Self> {
        let next = |wrong: usize, column: usize| {
            let expected = (usize::from(table) >> (column % 4)) & 1;
            wrong | usize::from(column / 4 != expected)
        };
        Self::of_table(Numeration::BINARY, &tracks, next, |wrong| wrong == 0, meter)
    }

    /// In base 2: the second number is the lowest set bit of the first, or both are 0.
    pub fn lowbit(tracks: [Track; 2], meter: &Meter) -> Result<Self> {
        // The states: before that bit, after it, and wrong.
        let next =
            |state: usize, column: usize| [[0, 2, 2, 1], [1, 1, 2, 2], [2; 4]][state][column];
        Self::of_table(Numeration::BINARY, &tracks, next, |state| state < 2, meter)
    }

    /// In base 2, for a sequence that repeats its last `period` values for ever: each index with its
    /// value, or with one track, the indices of its zeros.
    pub fn periodic(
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
