//! Table-driven execution of one automaton on many tuples.

use super::{Automaton, Numeration, Query};
use base::budget::Meter;
use base::error::Limit;
use base::{Int, Result};
use std::sync::Arc;

/// The most transitions that are laid out in a table.
const MOST_TRANSITIONS: usize = 1 << 16;
/// The most tracks of a set with a table. A column must fit a byte.
const MOST_TRACKS: usize = 7;

/// A set, or a function whose value is on the last track.
pub struct Runner {
    set: Arc<Automaton>,
    /// In base 2: for each state and pair of columns, where the row of the state after them begins.
    /// Each step waits for the last, so two columns at a time is nearly twice as fast.
    table: Option<Vec<u32>>,
    function: Option<Query>,
}

impl Automaton {
    /// Every transition, with columns numbered as in [`Automaton::of_table`], unless there are more than `most`.
    pub fn table(&self, most: usize) -> Option<Vec<Vec<usize>>> {
        let arity = self.numeration.arity();
        let columns = arity
            .checked_pow(self.tracks.len() as u32)
            .filter(|&columns| columns <= most / self.states())?;
        let digit = |column: usize, track| {
            column / arity.pow(self.tracks.partition_point(|&earlier| earlier < track) as u32)
                % arity
        };
        let row = |state| {
            (0..columns).map(|column| self.next(state, |track| digit(column, track))).collect()
        };
        Some((0..self.states()).map(row).collect())
    }
}

impl Runner {
    pub fn new(set: Arc<Automaton>, is_function: bool, meter: &Meter) -> Result<Self> {
        let table = two_column_table(&set);
        meter.tick(table.as_ref().map_or(0, Vec::len) / 4)?;
        let (arguments, value) = set.tracks.split_at(set.tracks.len().saturating_sub(1));
        let function =
            if is_function { Some(Query::new(&set, arguments, value, meter)?) } else { None };
        Ok(Self { set, table, function })
    }

    /// Whether the set holds these numbers, or the function is 0 at them.
    pub fn holds(&self, numbers: &[Int], meter: &Meter) -> Result<bool> {
        if let Some(table) = &self.table
            && let Some((columns, length)) = bit_columns(numbers)
        {
            let tracks = self.set.tracks.len();
            meter.tick(1 + tracks + length / 16)?;
            let mut row = 0;
            for &[first, second] in &columns.as_chunks().0[..length.div_ceil(2)] {
                row = table[row + (usize::from(first) << tracks | usize::from(second))] as usize;
            }
            return Ok(self.set.accepting[row >> (2 * tracks)]);
        }
        meter.tick(4)?;
        if self.function.is_some() {
            self.set.contains(&[numbers, &[Int::ZERO]].concat(), meter)
        } else {
            self.set.contains(numbers, meter)
        }
    }

    /// The function's value. For a set, 0 inside it and 1 outside.
    pub fn value(&self, numbers: &[Int], meter: &Meter) -> Result<Int> {
        let Some(function) = &self.function else {
            return Ok(Int::of((!self.holds(numbers, meter)?).into()));
        };
        let first = function
            .solve(numbers, meter)?
            .map(|values| values.ascending().next(meter))
            .transpose()?;
        first
            .flatten()
            .and_then(|mut value| value.pop())
            .ok_or_else(|| Limit::RuleHasNoValue.into())
    }
}

/// The table of [`Runner`], for a small enough set in base 2.
fn two_column_table(set: &Automaton) -> Option<Vec<u32>> {
    let tracks = set.tracks.len();
    if set.numeration != Numeration::BINARY || tracks > MOST_TRACKS {
        return None;
    }
    let rows = set.table(MOST_TRANSITIONS >> tracks)?;
    let after_two = rows.iter().flatten().flat_map(|&between| &rows[between]);
    Some(after_two.map(|&state| (state << (2 * tracks)) as u32).collect())
}

/// Up to eight numbers that fit an `i64`, as columns of bits, and how many columns matter.
pub(super) fn bit_columns(numbers: &[Int]) -> Option<([u8; 64], usize)> {
    let mut columns = [0; 64];
    let mut any = 0;
    for (track, number) in numbers.iter().enumerate() {
        let number = number.small()? as u64;
        any |= number;
        for (eight, byte) in columns.as_chunks_mut::<8>().0.iter_mut().zip(number.to_le_bytes()) {
            *eight = (u64::from_le_bytes(*eight) | spread(byte) << track).to_le_bytes();
        }
    }
    Some((columns, 64 - any.leading_zeros() as usize))
}

/// Each bit of a byte as the lowest bit of a byte of its own.
fn spread(byte: u8) -> u64 {
    const LOW_BITS: u64 = 0x0101_0101_0101_0101;
    // Byte `i` keeps bit `i` of a copy, and adding 0x7F carries that bit to the top of the byte.
    let picked = (u64::from(byte) * LOW_BITS) & 0x8040_2010_0804_0201;
    ((picked + 0x7F * LOW_BITS) >> 7) & LOW_BITS
}
