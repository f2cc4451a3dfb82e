//! Automata that read the most significant digit (MSD) first, and Brzozowski's double reversal.
//!
//! Read from the lowest digit, removing a track from some inequalities leads to very many sets of
//! states. Read from the highest it leads to few. So a question may be decided in that direction,
//! or the result reversed again, which gives a minimal automaton.

use super::diagram::Interner;
use super::{Automaton, Edge, Numeration, Track};
use base::budget::{Lease, Meter};
use base::{Int, Result};
use rustc_hash::FxHashMap;

/// Every transition is written out, so there must not be more than this.
const MOST_TRANSITIONS: usize = 1 << 23;

/// For each state, the steps into it: a column, and the state that they come from.
type Arrivals = Vec<Vec<(u32, u32)>>;

/// A deterministic automaton, with a row of `next` for each state.
struct Table {
    next: Vec<Vec<u32>>,
    accepting: Vec<bool>,
    _lease: Lease,
}

impl Table {
    fn automaton(
        &self,
        numeration: Numeration,
        tracks: &[Track],
        meter: &Meter,
    ) -> Result<Automaton> {
        let next = |state: usize, column: usize| self.next[state][column] as usize;
        Automaton::of_table(numeration, tracks, next, |state| self.accepting[state], meter)
    }
}

/// The automaton that reads words backwards. Its state is the set of those that accept what it has read.
fn reversed(
    arrivals: &Arrivals,
    accepting: &[bool],
    columns: usize,
    meter: &Meter,
) -> Result<Table> {
    let words = accepting.len().div_ceil(64);
    let mut start = vec![0u64; words];
    for state in (0..accepting.len()).filter(|&state| accepting[state]) {
        start[state / 64] |= 1 << (state % 64);
    }
    let mut numbers = FxHashMap::from_iter([(start.clone(), 0)]);
    let (mut sets, mut next, mut lease) = (vec![start], Vec::new(), Lease::default());
    let mut before = vec![0u64; words * columns];
    while let Some(set) = sets.get(next.len()) {
        before.fill(0);
        let mut steps = 0;
        for (word, mut bits) in set.iter().copied().enumerate() {
            while bits != 0 {
                let into = &arrivals[64 * word + bits.trailing_zeros() as usize];
                bits &= bits - 1;
                steps += into.len();
                for &(column, from) in into {
                    before[column as usize * words + from as usize / 64] |= 1 << (from % 64);
                }
            }
        }
        meter.tick(steps / 8 + columns * (2 + words / 8))?;
        lease.cover(sets.len() * (96 + 16 * words + 12 * columns), meter)?;
        let mut number = |set: &[u64]| match numbers.get(set) {
            Some(&known) => known,
            None => {
                sets.push(set.to_vec());
                *numbers.entry(set.to_vec()).or_insert(sets.len() as u32 - 1)
            }
        };
        next.push(before.chunks(words).map(&mut number).collect());
    }
    let accepting = sets.iter().map(|set| set[0] & 1 == 1).collect();
    Ok(Table { next, accepting, _lease: lease })
}

/// A set whose words are read from the highest digit.
pub(super) struct MsdFirst {
    numeration: Numeration,
    /// The first is the lowest digit of a column's number.
    tracks: Vec<Track>,
    table: Table,
}

impl Automaton {
    /// What [`Self::project`] gives, read backwards.
    pub(super) fn backwards(&self, removed: &[Track], meter: &Meter) -> Result<MsdFirst> {
        let (arity, dead) = (self.numeration.arity(), self.sink(false));
        let all_columns = arity.saturating_pow(self.tracks.len() as u32);
        if all_columns.saturating_mul(self.states()) > MOST_TRANSITIONS {
            return Err(base::error::Limit::AutomatonTooLarge.into());
        }
        let _lease = Lease::of(16 * all_columns * self.states(), meter)?;
        let (gone, tracks): (Vec<Track>, Vec<Track>) =
            self.tracks.iter().partition(|it| removed.contains(it));
        let (order, columns) = ([&tracks[..], &gone].concat(), arity.pow(tracks.len() as u32));
        let mut arrivals = vec![Vec::new(); self.states()];
        for column in 0..all_columns {
            meter.tick(self.states())?;
            let digits: Vec<_> =
                self.tracks.iter().map(|&track| digit(column, arity, &order, track)).collect();
            for state in 0..self.states() {
                let next =
                    self.next(state, |track| digits[self.tracks.partition_point(|&it| it < track)]);
                if Some(Edge::state(next)) != dead {
                    arrivals[next].push(((column % columns) as u32, state as u32));
                }
            }
        }
        let accepting = self.coreachable(&self.accepting, removed, meter)?;
        let table = reversed(&arrivals, &accepting, columns, meter)?;
        // Minimising does not mind which way words are read.
        let least = table.automaton(self.numeration, &tracks, meter)?;
        let rows = least.table(usize::MAX).unwrap_or_default().into_iter();
        let next = rows.map(|row| row.into_iter().map(|state| state as u32).collect()).collect();
        let table = Table { next, accepting: least.accepting.clone(), ..table };
        Ok(MsdFirst { numeration: self.numeration, tracks, table })
    }
}

/// The digit on a track, in a column whose number has one for each of `tracks`.
fn digit(column: usize, arity: usize, tracks: &[Track], track: Track) -> usize {
    tracks
        .iter()
        .position(|it| *it == track)
        .map_or(0, |place| column / arity.pow(place as u32) % arity)
}

impl MsdFirst {
    pub(super) fn forwards(&self, meter: &Meter) -> Result<Automaton> {
        let mut arrivals = vec![Vec::new(); self.table.next.len()];
        for (state, row) in (0..).zip(&self.table.next) {
            for (column, &next) in (0..).zip(row) {
                arrivals[next as usize].push((column, state));
            }
        }
        let table = reversed(&arrivals, &self.table.accepting, self.table.next[0].len(), meter)?;
        table.automaton(self.numeration, &self.tracks, meter)
    }

    /// The numbers on some tracks of a shortest member that none of some other sets holds. Those
    /// have no tracks but its own.
    pub(super) fn witness_outside(
        &self,
        others: &[&Self],
        tracks: &[Track],
        meter: &Meter,
    ) -> Result<Option<Vec<Int>>> {
        let (arity, columns) = (self.numeration.arity(), self.table.next[0].len());
        let sets = [&[self], others].concat();
        let own_column = |set: &Self, column: usize| {
            set.tracks
                .iter()
                .rev()
                .fold(0, |own, &track| own * arity + digit(column, arity, &self.tracks, track))
        };
        let own_columns: Vec<Vec<_>> = (0..columns)
            .map(|column| sets.iter().map(|set| own_column(set, column)).collect())
            .collect();
        let is_dead = |state: u32| {
            !self.table.accepting[state as usize]
                && self.table.next[state as usize].iter().all(|&next| next == state)
        };

        let mut seen = Interner::starting_with(vec![0u32; sets.len()]);
        // For each tuple of states but the first, the one before it and the column between.
        let (mut origins, mut lease) = (Vec::new(), Lease::default());
        let mut at = 0;
        while let Some(states) = seen.items.get(at).cloned() {
            let accepts = |set: usize| sets[set].table.accepting[states[set] as usize];
            if accepts(0) && !(1..sets.len()).any(accepts) {
                let mut word = Vec::new();
                while let Some(&(before, column)) = at.checked_sub(1).map(|it| &origins[it]) {
                    word.push(column);
                    at = before;
                }
                let number = |&track: &Track| {
                    let digits: Vec<_> = word
                        .iter()
                        .map(|&column| digit(column, arity, &self.tracks, track) as u8)
                        .collect();
                    self.numeration.value(&digits, meter)
                };
                return tracks.iter().map(number).collect::<Result<_>>().map(Some);
            }
            meter.tick(columns * (4 + sets.len()))?;
            lease.cover(seen.items.len() * (128 + 8 * sets.len()), meter)?;
            let live_columns = if is_dead(states[0]) { &[][..] } else { &own_columns };
            for (column, own) in live_columns.iter().enumerate() {
                let next =
                    (0..sets.len()).map(|set| sets[set].table.next[states[set] as usize][own[set]]);
                if seen.number(next.collect()) > origins.len() {
                    origins.push((at, column));
                }
            }
            at += 1;
        }
        Ok(None)
    }
}
