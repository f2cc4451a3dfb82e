//! A query that is asked again and again, as by a batch of positions.
//!
//! A column of the fixed numbers takes a set of states to another. The subset construction
//! tabulates those sets, with the steps between them, so that each layer of the members' graph is
//! one lookup.

use super::ascending::Ascending;
use super::automaton::Automaton;
use super::diagram::{Interner, Track};
use super::numeration::Numeration;
use super::runner::bit_columns;
use super::solutions::{Query, Solutions, Step, charged};
use base::budget::{Lease, Meter};
use base::error::Recover;
use base::{Int, Result};
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A table costs about as much as some hundreds of answers, and so is not built for a few.
const USES_BEFORE_TABLE: usize = 200;
const MOST_STEPS: usize = 1 << 17;
/// Few enough that the index of one has 16 bits, and the rows of many tables stay in cache.
const MOST_TRANSITIONS: usize = 1 << 16;
/// A column must fit a byte.
const MOST_COLUMNS: usize = 256;

/// The fixed numbers of a question, and their columns of digits if those fit a byte.
pub struct Fixed {
    numbers: Vec<Int>,
    columns: Option<Vec<u8>>,
}

fn column_count(numeration: Numeration, tracks: usize) -> Option<usize> {
    let count = numeration.arity().checked_pow(tracks.try_into().ok()?)?;
    (count <= MOST_COLUMNS).then_some(count)
}

impl Fixed {
    pub fn new(numbers: Vec<Int>, numeration: Numeration, meter: &Meter) -> Result<Self> {
        if column_count(numeration, numbers.len()).is_none() {
            return Ok(Self { numbers, columns: None });
        }
        if numeration == Numeration::BINARY
            && let Some((columns, length)) = bit_columns(&numbers)
        {
            return Ok(Self { numbers, columns: Some(columns[..length].to_vec()) });
        }
        let mut columns = Vec::new();
        for (track, number) in numbers.iter().enumerate() {
            let worth = numeration.arity().pow(track as u32) as u8;
            let digits = numeration.digits(number, meter)?;
            columns.resize(columns.len().max(digits.len()), 0);
            for (column, digit) in columns.iter_mut().zip(digits) {
                *column += digit * worth;
            }
        }
        Ok(Self { numbers, columns: Some(columns) })
    }
}

/// A [`Query`] that gets faster with use.
pub struct Lookup {
    query: Query,
    uses: AtomicUsize,
    /// `None` where it would be too large.
    table: OnceLock<Option<Table>>,
}

impl Lookup {
    pub fn new(set: &Automaton, fixed: &[Track], free: &[Track], meter: &Meter) -> Result<Self> {
        let query = Query::new(set, fixed, free, meter)?;
        Ok(Self { query, uses: AtomicUsize::new(0), table: OnceLock::new() })
    }

    /// `None` where the table cannot say: there is none, or the members are infinitely many.
    fn path(&self, fixed: &Fixed, meter: &Meter) -> Result<Option<Path<'_>>> {
        let Some(columns) = &fixed.columns else { return Ok(None) };
        if self.table.get().is_none()
            && self.uses.fetch_add(1, Ordering::Relaxed) >= USES_BEFORE_TABLE
        {
            let table = Table::new(&self.query, fixed.numbers.len(), meter).or_obstacle()?;
            self.table.get_or_init(|| table.ok().flatten());
        }
        let Some(Some(table)) = self.table.get() else { return Ok(None) };
        meter.tick(4 + columns.len() / 8)?;
        Ok(table.follow(columns, self.query.set.states()))
    }

    /// How many members have these fixed numbers, or `None` if there are infinitely many.
    pub fn count(&self, fixed: &Fixed, meter: &Meter) -> Result<Option<Int>> {
        if let Some(path) = self.path(fixed, meter)?
            && let Some(count) = path.count(meter)?
        {
            return Ok(Some(count.into()));
        }
        self.query.solve(&fixed.numbers, meter)?.map(|found| found.count(meter)).transpose()
    }

    /// The members with these fixed numbers, or `None` if there are infinitely many.
    pub fn members(&self, fixed: &Fixed, meter: &Meter) -> Result<Option<Ascending>> {
        let Some(path) = self.path(fixed, meter)? else {
            return Ok(self.query.solve(&fixed.numbers, meter)?.map(Solutions::ascending));
        };
        if path.end.accepting.is_empty() {
            return Ok(Some(Ascending::of(None)));
        }
        let mut member = Vec::with_capacity(self.query.free);
        for free in 0..self.query.free {
            let Some(digits) = path.only_digits(free) else {
                return Ok(Some(path.graph(&self.query, meter)?.ascending()));
            };
            member.push(self.query.set.numeration.value(&digits, meter)?);
        }
        Ok(Some(Ascending::of(Some(member))))
    }
}

struct Table {
    columns: usize,
    subsets: Vec<Subset>,
    /// A subset has a row of `columns` transitions. This is where the next subset's row begins.
    next_row: Vec<u16>,
    transitions: Vec<Transition>,
    /// A step's ends are places in their subsets.
    steps: Vec<Step>,
    /// For each step, whether another of its transition has the same end.
    is_shared: Vec<bool>,
    _lease: Lease,
}

struct Subset {
    /// The places of its accepting states.
    accepting: Vec<u32>,
    /// Whether a member may have more digits after the fixed numbers have ended.
    is_growing: bool,
}

struct Transition {
    /// First come one to each state of the next subset, in order.
    steps: Range<u32>,
    next_size: u32,
}

impl Table {
    fn new(query: &Query, tracks: usize, meter: &Meter) -> Result<Option<Self>> {
        let arity = query.set.numeration.arity();
        let Some(columns) = column_count(query.set.numeration, tracks) else { return Ok(None) };
        let mut sets = Interner::starting_with(vec![0]);
        let mut next_row = Vec::new();
        let mut transitions = Vec::new();
        let mut steps = Vec::new();
        let mut is_shared = Vec::new();
        while let Some(states) = sets.items.get(transitions.len() / columns) {
            if sets.items.len() * columns > MOST_TRANSITIONS || steps.len() > MOST_STEPS {
                return Ok(None);
            }
            let column = transitions.len() % columns;
            let digit = |track: usize| column / arity.pow(track as u32) % arity;
            let mut found = Vec::new();
            for (from, &state) in states.iter().enumerate() {
                query.columns(query.set.transitions[state], 0, 0, &digit, &mut |to, digits| {
                    found.push(Step { from: from as u32, to: to as u32, digits });
                    meter.afford(size_of_val(&*found))?;
                    meter.tick(4 + tracks)
                })?;
            }
            meter.tick(16)?;
            found.sort_by_key(|step| step.to);
            let by_end: Vec<&[Step]> = found.chunk_by(|a, b| a.to == b.to).collect();
            let start = steps.len();
            for (place, alike) in by_end.iter().enumerate() {
                steps.push(Step { to: place as u32, ..alike[0] });
                is_shared.push(alike.len() > 1);
            }
            for (place, alike) in by_end.iter().enumerate() {
                steps.extend(alike[1..].iter().map(|step| Step { to: place as u32, ..*step }));
            }
            is_shared.resize(steps.len(), true);
            transitions.push(Transition {
                steps: start as u32..steps.len() as u32,
                next_size: by_end.len() as u32,
            });

            let next: Vec<usize> = by_end.iter().map(|alike| alike[0].to as usize).collect();
            next_row.push((sets.number(next) * columns) as u16);
        }
        let subset = |states: &Vec<usize>| Subset {
            accepting: (0..states.len() as u32)
                .filter(|&place| query.set.accepting[states[place as usize]])
                .collect(),
            is_growing: states.iter().any(|&state| query.growing[state]),
        };
        let subsets = sets.items.iter().map(subset).collect();
        let _lease = Lease::of(32 * (transitions.len() + steps.len()), meter)?;
        Ok(Some(Self { columns, subsets, next_row, transitions, steps, is_shared, _lease }))
    }

    /// `None` if a member still grows after as many more columns as the set has states.
    fn follow(&self, columns: &[u8], states: usize) -> Option<Path<'_>> {
        let mut row = 0;
        let next_row = &self.next_row[..];
        let mut transitions = vec![0; columns.len()];
        for (transition, &column) in transitions.iter_mut().zip(columns) {
            *transition = row + u16::from(column);
            row = next_row[usize::from(*transition)];
        }
        for _ in 0..=states {
            let end = &self.subsets[row as usize / self.columns];
            if !end.is_growing {
                return Some(Path { table: self, transitions, end });
            }
            transitions.push(row);
            row = next_row[usize::from(row)];
        }
        None
    }
}

/// The way that some fixed numbers take through a table.
struct Path<'a> {
    table: &'a Table,
    transitions: Vec<u16>,
    end: &'a Subset,
}

impl Path<'_> {
    fn layers(&self) -> impl Iterator<Item = (&[Step], usize)> {
        self.transitions.iter().map(|&index| {
            let Transition { steps, next_size } = &self.table.transitions[index as usize];
            (&self.table.steps[steps.start as usize..steps.end as usize], *next_size as usize)
        })
    }

    /// The digits of one free number, if there is just one member.
    fn only_digits(&self, free: usize) -> Option<Vec<u8>> {
        let [mut place] = self.end.accepting[..] else { return None };
        let mut digits = vec![0; self.transitions.len()];
        for (digit, &index) in digits.iter_mut().zip(&self.transitions).rev() {
            let at = (self.table.transitions[index as usize].steps.start + place) as usize;
            if self.table.is_shared[at] {
                return None;
            }
            let step = &self.table.steps[at];
            (*digit, place) = (step.digit(free), step.from);
        }
        Some(digits)
    }

    /// `None` if it may not fit a `u64`.
    fn count(&self, meter: &Meter) -> Result<Option<u64>> {
        let mut counts = vec![1u64];
        let mut next = Vec::new();
        for (steps, size) in self.layers() {
            meter.tick(1 + steps.len() / 4)?;
            next.clear();
            next.resize(size, 0u64);
            for step in steps {
                let count = &mut next[step.to as usize];
                *count = count.saturating_add(counts[step.from as usize]);
            }
            std::mem::swap(&mut counts, &mut next);
        }
        let ends = self.end.accepting.iter().map(|&place| counts[place as usize]);
        Ok(Some(ends.fold(0, u64::saturating_add)).filter(|&total| total < u64::MAX))
    }

    fn graph(&self, query: &Query, meter: &Meter) -> Result<Solutions> {
        let total: usize = self.layers().map(|(steps, _)| steps.len()).sum();
        meter.tick(total / 4)?;
        let _lease = Lease::of(charged(48 * total), meter)?;
        let mut steps = Vec::with_capacity(total);
        let mut layers = Vec::with_capacity(self.transitions.len() + 1);
        layers.push(0);
        // The nodes of the last layer so far.
        let mut nodes = 0..1;
        for (layer, size) in self.layers() {
            steps.extend(layer.iter().map(|step| Step {
                from: nodes.start + step.from,
                to: nodes.end + step.to,
                ..*step
            }));
            layers.push(steps.len());
            nodes = nodes.end..nodes.end + size as u32;
        }
        Ok(Solutions {
            numeration: query.set.numeration,
            free: query.free,
            nodes: nodes.end as usize,
            steps,
            layers,
            ends: self.end.accepting.iter().map(|place| nodes.start + place).collect(),
            _lease,
        })
    }
}
