//! The members of a set with some numbers fixed, as the paths of a trellis: a graph with a layer
//! for each column. Dynamic programming counts them and adds them up.

use super::automaton::Automaton;
use super::diagram::{Edge, Target, Track};
use super::numeration::{Numeration, addition_ticks};
use base::budget::{Lease, Meter};
use base::error::Limit;
use base::{Int, Result};
use std::sync::Arc;

/// The digits of the free tracks in a column share a `u64`, four bits each.
const MOST_FREE: usize = 16;

/// Bytes rounded down to 64 KiB, so that a small question never touches the shared account.
pub(super) fn charged(bytes: usize) -> usize {
    bytes & !0xFFFF
}

/// A set whose tracks are divided into those that will be fixed and those that are asked for.
pub struct Query {
    pub(super) set: Arc<Automaton>,
    /// Every track in ascending order, with its role.
    roles: Vec<(Track, Role)>,
    pub(super) free: usize,
    /// By state, once the fixed numbers have ended: whether a member can still be completed,
    /// and whether that may take more digits than zeros.
    alive: Vec<bool>,
    pub(super) growing: Vec<bool>,
    dead: Option<Edge>,
}

#[derive(Clone, Copy)]
enum Role {
    Fixed(usize),
    Free(usize),
}

/// One column of one member: from a node of its layer to a node of the next.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) digits: u64,
}

impl Step {
    pub(super) fn digit(&self, free: usize) -> u8 {
        (self.digits >> (4 * free) & 15) as u8
    }
}

/// A graph with a layer for each column, whose paths from node 0 are the members.
pub struct Solutions {
    pub(super) numeration: Numeration,
    pub(super) free: usize,
    pub(super) nodes: usize,
    pub(super) steps: Vec<Step>,
    /// Where each layer's steps begin, and where the last one's end.
    pub(super) layers: Vec<usize>,
    /// The nodes of the last layer that accept.
    pub(super) ends: Vec<u32>,
    pub(super) _lease: Lease,
}

impl Query {
    /// Every track of the set is among `fixed` and `free`. Members are ordered as `free` is.
    pub fn new(set: &Automaton, fixed: &[Track], free: &[Track], meter: &Meter) -> Result<Self> {
        if free.len() > MOST_FREE {
            return Err(Limit::TooManyToList { most: MOST_FREE }.into());
        }
        let fixed_roles =
            fixed.iter().enumerate().map(|(index, &track)| (track, Role::Fixed(index)));
        let free_roles = free.iter().enumerate().map(|(index, &track)| (track, Role::Free(index)));
        let mut roles: Vec<_> = fixed_roles.chain(free_roles).collect();
        roles.sort_by_key(|&(track, _)| track);
        let tracks: Vec<_> = roles.iter().map(|&(track, _)| track).collect();
        assert!(set.tracks.iter().all(|track| tracks.contains(track)), "a track has no role");
        // A free track that the set ignores must still hold a well-formed number.
        let well_formed = Automaton::everything(set.numeration, tracks, meter)?;
        let set = Arc::new(set.and(&well_formed, meter)?);
        let mut query = Self {
            set: set.clone(),
            roles,
            free: free.len(),
            alive: set.coreachable(&set.accepting, free, meter)?,
            growing: Vec::new(),
            dead: set.sink(false),
        };
        let mut grows_now = vec![false; set.states()];
        for (state, grows) in grows_now.iter_mut().enumerate() {
            query.columns(set.transitions[state], 0, 0, &|_| 0, &mut |to, digits| {
                *grows |= digits != 0 && query.alive[to];
                meter.tick(1 + query.roles.len() / 2)
            })?;
        }
        query.growing = set.coreachable(&grows_now, free, meter)?;
        Ok(query)
    }

    /// Visits each state that a column with these fixed digits leads to, with its free digits.
    pub(super) fn columns(
        &self,
        mut edge: Edge,
        first_role: usize,
        digits: u64,
        fixed: &impl Fn(usize) -> usize,
        visit: &mut impl FnMut(usize, u64) -> Result<()>,
    ) -> Result<()> {
        for (at, &(track, role)) in self.roles.iter().enumerate().skip(first_role) {
            if Some(edge) == self.dead {
                return Ok(());
            }
            match role {
                Role::Fixed(index) => edge = self.set.diagram.given(edge, track, fixed(index)),
                Role::Free(index) => {
                    for digit in 0..self.set.numeration.arity() {
                        let next = self.set.diagram.given(edge, track, digit);
                        let digits = digits | (digit as u64) << (4 * index);
                        self.columns(next, at + 1, digits, fixed, visit)?;
                    }
                    return Ok(());
                }
            }
        }
        match edge.target() {
            Target::State(state) if Some(edge) != self.dead => visit(state, digits),
            _ => Ok(()),
        }
    }

    /// The members with these fixed numbers, or `None` if there are infinitely many.
    pub fn solve(&self, fixed: &[Int], meter: &Meter) -> Result<Option<Solutions>> {
        let numeration = self.set.numeration;
        let fixed = fixed
            .iter()
            .map(|number| numeration.digits(number, meter))
            .collect::<Result<Vec<_>>>()?;
        let length = fixed.iter().map(Vec::len).max().unwrap_or(0);
        meter.tick(20 + self.set.states() / 16)?;
        let mut steps = Vec::with_capacity(4 * length.min(1024));
        let mut layers = Vec::with_capacity(length + 2);
        layers.push(0);
        let mut lease = Lease::default();
        // The state of each node, and the latest node of each state.
        let mut states = vec![0];
        let mut latest = vec![0; self.set.states()];
        // The nodes of the last layer so far.
        let mut layer = 0..1;
        for place in 0.. {
            let is_growing = |&state: &usize| self.growing[state];
            if layer.is_empty()
                || (place >= length && !states[layer.clone()].iter().any(is_growing))
            {
                break;
            }
            // A path that still grows after this many columns has a loop, which can be repeated.
            if place == length + self.set.states() {
                return Ok(None);
            }
            let digit = |index: usize| fixed[index].get(place).copied().unwrap_or(0).into();
            for from in layer.clone() {
                meter.tick(2 + self.roles.len() / 2)?;
                let transition = self.set.transitions[states[from]];
                let mut add_step = |state: usize, digits| {
                    if place + 1 < length || self.alive[state] {
                        if latest[state] < layer.end {
                            latest[state] = states.len();
                            states.push(state);
                        }
                        steps.push(Step { from: from as u32, to: latest[state] as u32, digits });
                    }
                    lease.cover(charged(48 * steps.len()), meter)?;
                    meter.tick(1 + self.free)
                };
                self.columns(transition, 0, 0, &digit, &mut add_step)?;
            }
            layers.push(steps.len());
            layer = layer.end..states.len();
        }
        let ends = layer.filter(|&node| self.set.accepting[states[node]]);
        Ok(Some(Solutions {
            numeration,
            free: self.free,
            nodes: states.len(),
            steps,
            layers,
            ends: ends.map(|node| node as u32).collect(),
            _lease: lease,
        }))
    }
}

impl Solutions {
    pub(super) fn layer(&self, place: usize) -> &[Step] {
        &self.steps[self.layers[place]..self.layers[place + 1]]
    }

    pub(super) fn length(&self) -> usize {
        self.layers.len() - 1
    }

    pub fn count(&self, meter: &Meter) -> Result<Int> {
        Ok(self.count_and_sum(None, meter)?.0)
    }

    /// How many members there are, and the sum of one free number over them.
    pub fn count_and_sum(&self, summed: Option<usize>, meter: &Meter) -> Result<(Int, Int)> {
        let _lease = Lease::of(charged(32 * self.nodes), meter)?;
        let mut totals = vec![Totals::default(); self.nodes];
        totals[0].count = Int::ONE;
        let mut places = self.numeration.places();
        for layer in (0..self.length()).map(|place| self.layer(place)) {
            let worth =
                if summed.is_some() { places.next().unwrap_or_default() } else { Int::ZERO };
            for step in layer {
                let Totals { count, sum } = totals[step.from as usize].clone();
                meter.tick(addition_ticks(&count))?;
                let to = &mut totals[step.to as usize];
                to.count = &to.count + &count;
                if let Some(summed) = summed {
                    let each = &worth * &Int::of(step.digit(summed).into());
                    to.sum = &(&to.sum + &sum) + &count.times(&each, meter)?;
                }
            }
            // Long counts for every node would take quadratic memory.
            for step in layer {
                totals[step.from as usize] = Totals::default();
            }
        }
        let mut all = Totals::default();
        for &end in &self.ends {
            all.count = &all.count + &totals[end as usize].count;
            all.sum = &all.sum + &totals[end as usize].sum;
        }
        Ok((all.count, all.sum))
    }
}

/// The paths from node 0 to a node, and the sum over them of one number's digits so far.
#[derive(Clone, Default)]
struct Totals {
    count: Int,
    sum: Int,
}
