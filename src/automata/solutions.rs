//! The members of a set with some numbers fixed: counted, added up and sampled.

use super::automaton::Automaton;
use super::diagram::{Edge, Target, Track};
use super::numeration::{Numeration, addition_ticks};
use crate::budget::{Lease, Meter};
use crate::{Error, Int, Result};
use std::sync::Arc;

/// The digits of the free tracks in a column share a word, four bits each.
const MOST_FREE: usize = 16;

/// A set whose tracks are divided into those that will be fixed and those that are asked for.
pub(crate) struct Query {
    set: Arc<Automaton>,
    /// Every track in ascending order, with its role.
    roles: Vec<(Track, Role)>,
    free: usize,
    /// By state, once the fixed numbers have ended: whether a member can still be completed,
    /// and whether that may take more digits than zeros.
    alive: Vec<bool>,
    growing: Vec<bool>,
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
    digits: u64,
}

impl Step {
    pub(super) fn digit(&self, free: usize) -> u8 {
        (self.digits >> (4 * free) & 15) as u8
    }
}

/// A graph with a layer for each column, whose paths from node 0 are the members.
pub(crate) struct Solutions {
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
    pub(crate) fn new(
        set: &Automaton,
        fixed: &[Track],
        free: &[Track],
        meter: &Meter,
    ) -> Result<Self> {
        if free.len() > MOST_FREE {
            return Err(Error::unsettled(format!(
                "more than {MOST_FREE} numbers at once cannot be listed"
            )));
        }
        let fixed_roles =
            fixed.iter().enumerate().map(|(index, &track)| (track, Role::Fixed(index)));
        let free_roles = free.iter().enumerate().map(|(index, &track)| (track, Role::Free(index)));
        let mut roles: Vec<_> = fixed_roles.chain(free_roles).collect();
        roles.sort_by_key(|role| role.0);
        // A free track that the set ignores must still hold a well-formed number.
        assert!(
            set.tracks.iter().all(|track| roles.iter().any(|role| role.0 == *track)),
            "a track has no role"
        );
        let every_track = Automaton::everything(
            set.numeration,
            roles.iter().map(|role| role.0).collect(),
            meter,
        )?;
        let set = Arc::new(set.and(&every_track, meter)?);
        let reach = |goal: &[bool]| -> Result<Vec<bool>> {
            Ok(set
                .distances(goal, |track| free.contains(&track), meter)?
                .iter()
                .map(Option::is_some)
                .collect())
        };
        let (alive, dead) = (reach(&set.accepting)?, set.sink(false));
        let mut query =
            Self { set: set.clone(), roles, free: free.len(), alive, growing: Vec::new(), dead };
        let mut grows_now = vec![false; set.states()];
        for (state, grows) in grows_now.iter_mut().enumerate() {
            query.columns(set.transitions[state], 0, 0, &|_| 0, &mut |to, digits| {
                *grows |= digits != 0 && query.alive[to];
                meter.tick(1 + query.roles.len() / 2)
            })?;
        }
        query.growing = reach(&grows_now)?;
        Ok(query)
    }

    /// Visits each state that a column with these fixed digits leads to, with its free digits.
    fn columns(
        &self,
        mut edge: Edge,
        first_role: usize,
        digits: u64,
        fixed: &impl Fn(usize) -> usize,
        visit: &mut impl FnMut(usize, u64) -> Result<()>,
    ) -> Result<()> {
        for (at, &(track, role)) in self.roles.iter().enumerate().skip(first_role) {
            match role {
                _ if Some(edge) == self.dead => return Ok(()),
                Role::Fixed(index) => edge = self.set.diagram.given(edge, track, fixed(index)),
                Role::Free(index) => {
                    return (0..self.set.numeration.arity()).try_for_each(|digit| {
                        let next = self.set.diagram.given(edge, track, digit);
                        self.columns(
                            next,
                            at + 1,
                            digits | (digit as u64) << (4 * index),
                            fixed,
                            visit,
                        )
                    });
                }
            }
        }
        match edge.target() {
            Target::State(state) if Some(edge) != self.dead => visit(state, digits),
            _ => Ok(()),
        }
    }

    /// The members with these fixed numbers, or `None` if there are infinitely many.
    pub(crate) fn solve(&self, fixed: &[Int], meter: &Meter) -> Result<Option<Solutions>> {
        let numeration = self.set.numeration;
        let fixed = fixed
            .iter()
            .map(|number| numeration.digits(number, meter))
            .collect::<Result<Vec<_>>>()?;
        let length = fixed.iter().map(Vec::len).max().unwrap_or(0);
        let (mut steps, mut layers, mut lease) =
            (Vec::new(), Vec::with_capacity(length + 2), Lease::default());
        // The state of each node, and the latest node of each state.
        let (mut states, mut latest, mut first) = (vec![0], vec![0; self.set.states()], 0);
        steps.reserve(4 * length.min(1024));
        layers.push(0);
        meter.tick(20 + self.set.states() / 16)?;
        let whole = loop {
            let (place, next_first) = (layers.len() - 1, states.len());
            let whole =
                place >= length && !states[first..].iter().any(|&state| self.growing[state]);
            if whole || first == next_first || place == length + self.set.states() {
                break whole || first == next_first;
            }
            let digit = |index: usize| fixed[index].get(place).copied().unwrap_or(0).into();
            for from in first..next_first {
                meter.tick(2 + self.roles.len() / 2)?;
                self.columns(
                    self.set.transitions[states[from]],
                    0,
                    0,
                    &digit,
                    &mut |state, digits| {
                        if place + 1 < length || self.alive[state] {
                            if latest[state] < next_first {
                                latest[state] = states.len();
                                states.push(state);
                            }
                            steps.push(Step {
                                from: from as u32,
                                to: latest[state] as u32,
                                digits,
                            });
                        }
                        lease.cover((48 * steps.len()) & !0xFFFF, meter)?;
                        meter.tick(1 + self.free)
                    },
                )?;
            }
            layers.push(steps.len());
            first = next_first;
        };
        let ends = (first..states.len())
            .filter(|&node| self.set.accepting[states[node]])
            .map(|node| node as u32)
            .collect();
        Ok(whole.then_some(Solutions {
            numeration,
            free: self.free,
            nodes: states.len(),
            steps,
            layers,
            ends,
            _lease: lease,
        }))
    }
}

impl Automaton {
    /// Some member with the fewest digits, as a number for each track in order.
    pub(crate) fn witness(&self, meter: &Meter) -> Result<Option<Vec<Int>>> {
        let distances = self.distances(&self.accepting, |_| true, meter)?;
        let Some(length) = distances[0] else { return Ok(None) };
        meter.tick(self.diagram.len() + length * self.tracks.len())?;
        let mut nearest: Vec<usize> = Vec::with_capacity(self.diagram.len());
        let distance = |edge: Edge, nearest: &[usize]| match edge.target() {
            Target::State(state) => distances[state].unwrap_or(usize::MAX),
            Target::Node(node) => nearest[node],
        };
        for node in 0..self.diagram.len() {
            nearest.push(
                self.diagram
                    .node(node)
                    .1
                    .iter()
                    .map(|&edge| distance(edge, &nearest))
                    .fold(usize::MAX, usize::min),
            );
        }
        let (mut digits, mut state) = (vec![Vec::new(); self.tracks.len()], 0);
        for _ in 0..length {
            let mut edge = self.transitions[state];
            for (&track, digits) in self.tracks.iter().zip(&mut digits) {
                let after = |digit: usize| self.diagram.given(edge, track, digit);
                let best = (0..self.numeration.arity())
                    .min_by_key(|&digit| distance(after(digit), &nearest))
                    .unwrap_or(0);
                digits.push(best as u8);
                edge = after(best);
            }
            state = self.diagram.follow(edge, |_| 0);
        }
        digits
            .iter()
            .map(|digits| self.numeration.value(digits, meter))
            .collect::<Result<_>>()
            .map(Some)
    }
}

impl Solutions {
    pub(super) fn layer(&self, place: usize) -> &[Step] {
        &self.steps[self.layers[place]..self.layers[place + 1]]
    }

    pub(super) fn length(&self) -> usize {
        self.layers.len() - 1
    }

    pub(crate) fn count(&self, meter: &Meter) -> Result<Int> {
        Ok(self.count_and_sum(None, meter)?.0)
    }

    /// How many members there are, and the sum of one free number over them.
    pub(crate) fn count_and_sum(&self, summed: Option<usize>, meter: &Meter) -> Result<(Int, Int)> {
        let _lease = Lease::of((32 * self.nodes) & !0xFFFF, meter)?;
        let mut totals = vec![(Int::ZERO, Int::ZERO); self.nodes];
        totals[0].0 = Int::ONE;
        let mut places = self.numeration.places();
        for layer in (0..self.length()).map(|place| self.layer(place)) {
            let worth = summed.and_then(|_| places.next()).unwrap_or_default();
            for step in layer {
                let ((count, sum), to) =
                    (totals[step.from as usize].clone(), &mut totals[step.to as usize]);
                meter.tick(addition_ticks(&count))?;
                to.0 = &to.0 + &count;
                if let Some(summed) = summed {
                    let added =
                        count.times(&(&worth * &Int::of(step.digit(summed).into())), meter)?;
                    to.1 = &(&to.1 + &sum) + &added;
                }
            }
            // Long counts for every node would take quadratic memory.
            layer.iter().for_each(|step| totals[step.from as usize] = Default::default());
        }
        let ends = self.ends.iter().map(|&end| &totals[end as usize]);
        Ok(ends.fold(Default::default(), |(count, sum), end| (&count + &end.0, &sum + &end.1)))
    }

    /// Members drawn evenly at random, after the one with the greatest high digits.
    pub(crate) fn draw(
        &self,
        count: usize,
        rng: &mut fastrand::Rng,
        meter: &Meter,
    ) -> Result<Vec<Vec<Int>>> {
        meter.tick(self.steps.len())?;
        // The paths to each node, as a share of those to its layer.
        let mut shares = vec![0.0; self.nodes];
        shares[0] = 1.0;
        for layer in (0..self.length()).map(|place| self.layer(place)) {
            let total: f64 = layer.iter().map(|step| shares[step.from as usize]).sum();
            layer
                .iter()
                .for_each(|step| shares[step.to as usize] += shares[step.from as usize] / total);
        }
        let member = |drawn: usize| {
            meter.tick(10 + self.steps.len() + self.length() * (2 + self.free))?;
            let (mut digits, mut goal) =
                (vec![vec![0; self.length()]; self.free], self.ends.clone());
            for place in (0..self.length()).rev() {
                // The largest of these keys falls on each step in proportion to its share.
                let keyed =
                    self.layer(place).iter().filter(|step| goal.contains(&step.to)).map(|step| {
                        match drawn {
                            0 => {
                                ((0..self.free).map(|free| f64::from(step.digit(free))).sum(), step)
                            }
                            _ => (rng.f64().ln() / shares[step.from as usize], step),
                        }
                    });
                let Some((_, step)) = keyed.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
                digits
                    .iter_mut()
                    .enumerate()
                    .for_each(|(free, digits)| digits[place] = step.digit(free));
                goal = vec![step.from];
            }
            digits.iter().map(|digits| self.numeration.value(digits, meter)).collect()
        };
        (0..if self.ends.is_empty() { 0 } else { 1 + count }).map(member).collect()
    }
}
