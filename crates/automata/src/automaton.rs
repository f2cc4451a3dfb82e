//! Minimal deterministic finite automata (DFAs), and what can be asked of one without building
//! another.

use super::diagram::{Builder, Diagram, Edge, Track};
use super::minimisation::States;
use super::numeration::Numeration;
use base::budget::{Lease, Meter};
use base::{Int, Result};
use std::sync::Arc;

/// A minimal deterministic automaton. State 0 is the start.
#[derive(Clone)]
pub struct Automaton {
    pub numeration: Numeration,
    /// Ascending. The set says nothing about other tracks.
    pub tracks: Vec<Track>,
    pub diagram: Diagram,
    /// For each state, the diagram of its transitions.
    pub transitions: Vec<Edge>,
    pub accepting: Vec<bool>,
    _lease: Arc<Lease>,
}

impl Automaton {
    /// Minimises the states. All of them must be reachable.
    pub(super) fn minimal(
        numeration: Numeration,
        tracks: Vec<Track>,
        built: Builder,
        transitions: Vec<Edge>,
        accepting: Vec<bool>,
    ) -> Result<Self> {
        let states = States { diagram: built.diagram, transitions, accepting };
        let States { diagram, transitions, accepting } = states.minimised(built.meter)?;
        let _lease = Lease::of(diagram.bytes() + 5 * accepting.len(), built.meter)?.into();
        Ok(Self { numeration, tracks, diagram, transitions, accepting, _lease })
    }

    /// Every tuple, or none.
    pub fn constant(numeration: Numeration, holds: bool, meter: &Meter) -> Result<Self> {
        Self::of_table(numeration, &[], |_, _| 0, |_| holds, meter)
    }

    /// Every tuple on these ascending tracks.
    pub fn everything(numeration: Numeration, tracks: Vec<Track>, meter: &Meter) -> Result<Self> {
        Self { tracks, ..Self::constant(numeration, true, meter)? }.canonical(meter)
    }

    pub fn states(&self) -> usize {
        self.accepting.len()
    }

    pub fn is_empty(&self) -> bool {
        !self.accepting.contains(&true)
    }

    /// Whether the two are the same set on the same tracks. Minimal automata are built in one order.
    pub fn same_as(&self, other: &Self) -> bool {
        self.numeration == other.numeration
            && self.tracks == other.tracks
            && self.accepting == other.accepting
            && self.transitions == other.transitions
            && self.diagram == other.diagram
    }

    #[inline]
    pub fn next(&self, state: usize, digit_on: impl Fn(Track) -> usize) -> usize {
        self.diagram.follow(self.transitions[state], digit_on)
    }

    /// The state that is never left, and that accepts or not.
    pub(super) fn sink(&self, accepts: bool) -> Option<Edge> {
        let mut states = (0..self.states()).filter(|&state| self.accepting[state] == accepts);
        states.find(|&state| self.transitions[state] == Edge::state(state)).map(Edge::state)
    }

    /// Whether columns of zeros at the end change nothing.
    pub fn ignores_padding(&self) -> bool {
        (0..self.states())
            .all(|state| self.accepting[state] == self.accepting[self.next(state, |_| 0)])
    }

    /// The same set, without the tracks that make no difference to it.
    pub(super) fn trimmed(self: Arc<Self>) -> Arc<Self> {
        let mut tracks = self.tracks.clone();
        tracks.retain(|track| self.diagram.tracks.contains(track));
        if tracks == self.tracks {
            self
        } else {
            Arc::new(Self { tracks, ..Arc::unwrap_or_clone(self) })
        }
    }

    /// The same set on other tracks, or `None` unless they are as many and ascending.
    pub fn moved_to(&self, tracks: &[Track]) -> Option<Self> {
        if tracks.len() != self.tracks.len() || !tracks.is_sorted_by(|a, b| a < b) {
            return None;
        }
        let mut moved = Self { tracks: tracks.to_vec(), ..self.clone() };
        for track in &mut moved.diagram.tracks {
            *track = tracks[self.tracks.binary_search(track).ok()?];
        }
        Some(moved)
    }

    /// As [`Self::contains`], in base 2 for numbers that fit an `i64`.
    fn contains_small(&self, numbers: &[Int], meter: &Meter) -> Result<bool> {
        let small: Vec<_> = numbers.iter().filter_map(Int::small).collect();
        let length = numbers.iter().map(Int::bit_length).max().unwrap_or(0);
        meter.tick(5 + length * (1 + numbers.len()) / 4)?;
        let mut state = 0;
        for place in 0..length {
            if self.transitions[state] == Edge::state(state) {
                break;
            }
            // A diagram tests its tracks in order, so the search for each goes on from the last.
            let at = std::cell::Cell::new(0);
            state = self.next(state, |track| {
                while self.tracks[at.get()] < track {
                    at.set(at.get() + 1);
                }
                (small[at.get()] >> place & 1) as usize
            });
        }
        Ok(self.accepting[state])
    }

    /// Whether the set holds these numbers, one for each track in order.
    pub fn contains(&self, numbers: &[Int], meter: &Meter) -> Result<bool> {
        if self.numeration == Numeration::BINARY && numbers.iter().all(|it| it.small().is_some()) {
            return self.contains_small(numbers, meter);
        }
        let digits = numbers
            .iter()
            .map(|number| self.numeration.digits(number, meter))
            .collect::<Result<Vec<_>>>()?;
        let length = digits.iter().map(Vec::len).max().unwrap_or(0);
        meter.tick(5 + length * (1 + numbers.len()) / 2)?;
        let mut state = 0;
        for place in 0..length {
            let digit = |index: usize| digits[index].get(place).copied().unwrap_or(0).into();
            state = self.next(state, |track| self.tracks.binary_search(&track).map_or(0, digit));
        }
        Ok(self.accepting[state])
    }
}

pub(super) fn ascending(tracks: impl Iterator<Item = Track>) -> Vec<Track> {
    let mut tracks: Vec<_> = tracks.collect();
    tracks.sort_unstable();
    tracks.dedup();
    tracks
}
