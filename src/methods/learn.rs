//! Guesses an automaton from a table.
//!
//! Prefixes of low digits are walked breadth first. One is merged into the first earlier one that
//! agrees with it on every continuation that the table holds.

use super::Round;
use crate::Result;
use crate::automata::{Automaton, Numeration};
use crate::budget::{Lease, Meter};
use crate::kernel::Candidate;
use crate::logic::slot_tracks;
use crate::search::Table;
use rustc_hash::FxHashMap;

const MOST_STATES: usize = 3000;
/// Matching with gaps is a scan, not a look-up.
const MOST_STATES_WITH_GAPS: usize = 300;
const MOST_COLUMNS: usize = 1 << 12;
/// In a signature: no digits of the value complete a member.
const REJECTED: u32 = Table::ABSENT - 1;

/// The low digits of each number of a state, and of a value.
#[derive(Clone, Copy, Default)]
struct Prefix {
    depth: usize,
    /// The cell that these digits name by themselves.
    cell: usize,
    value: u32,
    /// In Fibonacci digits, the tracks that end in a one.
    ones: usize,
    malformed: bool,
}

struct Learner<'a> {
    table: &'a Table,
    numeration: Numeration,
    places: Vec<usize>,
    grundy: bool,
    /// Whether a state that does not exist may be accepted or not, as suits.
    gaps: bool,
}

/// The guess, if the walk closes before the table runs out. It may be wrong anywhere, even about padding.
pub(crate) fn learn(
    table: &Table,
    round: Round,
    grundy: bool,
    gaps: bool,
    meter: &Meter,
) -> Result<Option<Candidate>> {
    let Round { numeration, digits, .. } = round;
    let tracks = table.width + usize::from(grundy);
    let Some(columns) =
        numeration.arity().checked_pow(tracks as u32).filter(|&columns| columns <= MOST_COLUMNS)
    else {
        return Ok(None);
    };
    let places = numeration.places().map_while(|place| place.index()).collect();
    let learner = Learner { table, numeration, places, grundy, gaps };
    let (mut states, mut next) = (vec![Prefix::default()], Vec::new());
    for depth in 1..=digits {
        let mut lease = Lease::of(
            16 * (depth + 1) * learner.places[digits - depth].pow(table.width as u32),
            meter,
        )?;
        let continuations: Vec<_> =
            (0..=depth).map(|shift| learner.continuations(digits - depth, shift)).collect();
        let sign = |prefix: &Prefix| {
            meter.tick(1 + continuations[0].len() / 4)?;
            Ok::<_, crate::Error>(learner.signature(prefix, &continuations[prefix.depth]))
        };
        let (mut known, mut signatures) = (FxHashMap::default(), Vec::new());
        let mut record =
            |signature: Vec<u32>, known: &mut FxHashMap<_, _>, signatures: &mut Vec<_>| {
                known.entry(signature.clone()).or_insert(signatures.len());
                signatures.push(signature);
                lease.add(8 * continuations[0].len() + 8 * columns, meter)
            };
        states.iter().try_for_each(|state| record(sign(state)?, &mut known, &mut signatures))?;
        for (state, column) in (next.len() / columns..states.len())
            .flat_map(|state| (0..columns).map(move |column| (state, column)))
        {
            let prefix = learner.extend(states[state], column);
            let signature = sign(&prefix)?;
            let fits = |other: &Vec<u32>| {
                other.iter().zip(&signature).all(|(a, b)| a == b || *a.max(b) == Table::ABSENT)
            };
            let merged = if gaps {
                signatures.iter().position(fits)
            } else {
                known.get(&signature).copied()
            };
            next.push(merged.unwrap_or(states.len()));
            if merged.is_none() {
                if depth == digits
                    || states.len() == if gaps { MOST_STATES_WITH_GAPS } else { MOST_STATES }
                {
                    return Ok(None);
                }
                states.push(prefix);
                record(signature, &mut known, &mut signatures)?;
            }
        }
        if next.len() == states.len() * columns {
            break;
        }
    }
    let accepts = |state: usize| learner.signature(&states[state], &[(0, 0)]) == [0];
    let set = Automaton::of_table(
        numeration,
        &slot_tracks(tracks),
        |state, column| next[state * columns + column],
        accepts,
        meter,
    )?;
    let set = set.canonical(meter)?;
    Ok(Some(Candidate { set: set.into(), grundy }))
}

impl Learner<'_> {
    fn stride(&self, slot: usize) -> usize {
        self.table.side.pow((self.table.width - 1 - slot) as u32)
    }

    fn extend(&self, mut prefix: Prefix, mut column: usize) -> Prefix {
        let (arity, worth, before) =
            (self.numeration.arity(), self.places[prefix.depth], prefix.ones);
        (prefix.depth, prefix.ones) =
            (prefix.depth + 1, if self.numeration == Numeration::Fibonacci { column } else { 0 });
        prefix.malformed |= prefix.ones & before != 0;
        for slot in 0..self.table.width {
            prefix.cell += column % arity * worth * self.stride(slot);
            column /= arity;
        }
        prefix.value += (column * worth) as u32;
        prefix
    }

    /// Each tuple of at most `length` digits, moved `shift` places up: what it adds to a cell, and
    /// in Fibonacci digits the tracks on which it begins with a one.
    fn continuations(&self, length: usize, shift: usize) -> Vec<(usize, usize)> {
        let moved = |number: usize| {
            let (mut rest, mut moved, mut digit) = (number, 0, 0);
            for place in (0..length).rev() {
                (digit, rest) = (rest / self.places[place], rest % self.places[place]);
                moved += digit * self.places[place + shift];
            }
            (moved, if self.numeration == Numeration::Fibonacci { digit } else { 0 })
        };
        let numbers: Vec<_> = (0..self.places[length]).map(moved).collect();
        (0..self.table.width).fold(vec![(0, 0)], |tuples, slot| {
            let (stride, numbers) = (self.stride(slot), &numbers);
            let longer = |(cell, ones): (usize, usize)| {
                numbers.iter().map(move |(moved, one)| (cell + moved * stride, ones | one << slot))
            };
            tuples.into_iter().flat_map(longer).collect()
        })
    }

    /// For each continuation, the high digits that the value needs for the whole to be a member.
    fn signature(&self, prefix: &Prefix, continuations: &[(usize, usize)]) -> Vec<u32> {
        let entry = |&(cell, ones): &(usize, usize)| match self.table.values.get(prefix.cell + cell)
        {
            _ if prefix.malformed || prefix.ones & ones != 0 => REJECTED,
            Some(&Table::ABSENT) | None => {
                if self.gaps {
                    Table::ABSENT
                } else {
                    REJECTED
                }
            }
            Some(&value) if self.grundy => self.high_digits(value, prefix).unwrap_or(REJECTED),
            Some(&value) => {
                if value == 0 {
                    0
                } else {
                    REJECTED
                }
            }
        };
        continuations.iter().map(entry).collect()
    }

    /// The value without its low digits, if those are the prefix's.
    fn high_digits(&self, value: u32, prefix: &Prefix) -> Option<u32> {
        let (mut rest, mut high) = (value as usize, 0);
        if self.numeration == Numeration::Fibonacci {
            for place in (prefix.depth..self.places.partition_point(|&worth| worth <= rest)).rev() {
                if self.places[place] <= rest {
                    (rest, high) =
                        (rest - self.places[place], high + self.places[place - prefix.depth]);
                }
            }
        } else {
            (rest, high) = (rest % self.places[prefix.depth], rest / self.places[prefix.depth]);
        }
        (rest == prefix.value as usize).then_some(high as u32)
    }
}
