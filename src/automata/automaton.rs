//! The automaton type: building one, minimising it and running it.

use super::diagram::{Builder, Diagram, Edge, Numbered, Target, Track};
use super::minimisation::States;
use super::numeration::{LARGEST_BASE, Numeration};
use crate::budget::{Lease, Meter};
use crate::{Int, Result};
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::sync::Arc;

/// A minimal deterministic automaton. State 0 is the start.
#[derive(Clone)]
pub(crate) struct Automaton {
    pub(crate) numeration: Numeration,
    /// Ascending. The set says nothing about other tracks.
    pub(crate) tracks: Vec<Track>,
    pub(crate) diagram: Diagram,
    /// For each state, the diagram of its transitions.
    pub(crate) transitions: Vec<Edge>,
    pub(crate) accepting: Vec<bool>,
    _lease: Arc<Lease>,
}

/// What a machine is told next: the digit on the track with this index, or that the column is over.
#[derive(Clone, Copy)]
pub(super) enum Symbol {
    Digit(usize, usize),
    EndOfColumn,
}

impl Automaton {
    /// Merges the states that no word tells apart. All of them must be reachable.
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

    /// The automaton of a machine that reads each column a digit at a time.
    pub(super) fn of_machine<S: Clone + Eq + Hash>(
        numeration: Numeration,
        tracks: Vec<Track>,
        start: S,
        read: impl FnMut(&S, Symbol) -> Result<S>,
        accepts: impl Fn(&S) -> bool,
        meter: &Meter,
    ) -> Result<Self> {
        struct Explorer<'a, S, R> {
            arity: usize,
            tracks: &'a [Track],
            read: R,
            states: Numbered<S>,
            known: FxHashMap<(usize, S), Edge>,
            built: Builder<'a>,
        }
        impl<S: Clone + Eq + Hash, R: FnMut(&S, Symbol) -> Result<S>> Explorer<'_, S, R> {
            fn from(&mut self, key: (usize, S)) -> Result<Edge> {
                if let Some(&edge) = self.known.get(&key) {
                    return Ok(edge);
                }
                self.built.meter.tick(8)?;
                self.built.hold(64 + 4 * size_of::<S>())?;
                let edge = match self.tracks.get(key.0) {
                    None => {
                        Edge::state(self.states.number((self.read)(&key.1, Symbol::EndOfColumn)?))
                    }
                    Some(&track) => {
                        let mut branches = [Edge::default(); LARGEST_BASE];
                        for (digit, branch) in branches[..self.arity].iter_mut().enumerate() {
                            let next = (self.read)(&key.1, Symbol::Digit(key.0, digit))?;
                            *branch = self.from((key.0 + 1, next))?;
                        }
                        self.built.node(track, &branches[..self.arity])?
                    }
                };
                self.known.insert(key, edge);
                Ok(edge)
            }
        }
        let (arity, states) = (numeration.arity(), Numbered::starting_with(start));
        let built = Builder::new(arity, meter);
        let mut explorer =
            Explorer { arity, tracks: &tracks, read, states, known: FxHashMap::default(), built };
        let (mut transitions, mut accepting) = (Vec::new(), Vec::new());
        while let Some(state) = explorer.states.items.get(transitions.len()).cloned() {
            accepting.push(accepts(&state));
            transitions.push(explorer.from((0, state))?);
        }
        Self::minimal(numeration, tracks.clone(), explorer.built, transitions, accepting)
    }

    /// The automaton of a table of transitions from state 0. A column is a number whose digits are
    /// those of `arguments`, the first one's lowest. The caller sees to the invariants.
    pub(crate) fn of_table(
        numeration: Numeration,
        arguments: &[Track],
        next: impl Fn(usize, usize) -> usize,
        accepts: impl Fn(usize) -> bool,
        meter: &Meter,
    ) -> Result<Self> {
        let tracks = ascending(arguments.iter().copied());
        let weight = |track: &Track| {
            let places = (0..).zip(arguments).filter(|(_, argument)| *argument == track);
            places.map(|(place, _)| numeration.arity().pow(place)).sum()
        };
        let weights: Vec<usize> = tracks.iter().map(weight).collect();
        let read = |&(state, column): &(usize, usize), symbol| {
            Ok(match symbol {
                Symbol::Digit(index, digit) => (state, column + digit * weights[index]),
                Symbol::EndOfColumn => (next(state, column), 0),
            })
        };
        Self::of_machine(numeration, tracks, (0, 0), read, |state| accepts(state.0), meter)
    }

    /// The automaton of stored states and nodes, or `None` if they are not a diagram over `tracks`.
    /// The caller sees to the invariants.
    pub(crate) fn of_diagram(
        numeration: Numeration,
        tracks: Vec<Track>,
        states: &[(bool, Edge)],
        nodes: &[(Track, Vec<Edge>)],
        meter: &Meter,
    ) -> Result<Option<Self>> {
        let sound = |edge: &Edge, after: Option<Track>| match edge.target() {
            Target::State(state) => state < states.len(),
            Target::Node(node) => nodes.get(node).is_some_and(|node| Some(node.0) > after),
        };
        let sound_node = |(track, branches): &(Track, Vec<Edge>)| {
            tracks.contains(track)
                && branches.len() == numeration.arity()
                && branches.iter().all(|b| sound(b, Some(*track)))
        };
        if states.is_empty()
            || !states.iter().all(|state| sound(&state.1, None))
            || !nodes.iter().all(sound_node)
        {
            return Ok(None);
        }
        // Within a column the machine is at an edge; between columns it is at a state.
        let read = |&(edge, within): &(Edge, bool), symbol| {
            let edge = match edge.target() {
                Target::State(state) if !within => states[state].1,
                _ => edge,
            };
            Ok(match (symbol, edge.target()) {
                (Symbol::Digit(index, digit), Target::Node(node))
                    if nodes[node].0 == tracks[index] =>
                {
                    (nodes[node].1[digit], true)
                }
                _ => (edge, matches!(symbol, Symbol::Digit(..))),
            })
        };
        let accepts =
            |at: &(Edge, bool)| matches!(at.0.target(), Target::State(state) if states[state].0);
        Self::of_machine(numeration, tracks.clone(), (Edge::state(0), false), read, accepts, meter)
            .map(Some)
    }

    /// Every tuple, or none.
    pub(crate) fn constant(numeration: Numeration, holds: bool, meter: &Meter) -> Result<Self> {
        Self::of_table(numeration, &[], |_, _| 0, |_| holds, meter)
    }

    /// Every tuple on these ascending tracks.
    pub(crate) fn everything(
        numeration: Numeration,
        tracks: Vec<Track>,
        meter: &Meter,
    ) -> Result<Self> {
        Self { tracks, ..Self::constant(numeration, true, meter)? }.canonical(meter)
    }

    pub(crate) fn states(&self) -> usize {
        self.accepting.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.accepting.contains(&true)
    }

    /// Whether the two are the same set on the same tracks. Minimal automata are built in one order.
    pub(crate) fn same_as(&self, other: &Self) -> bool {
        (self.numeration, &self.tracks, &self.accepting)
            == (other.numeration, &other.tracks, &other.accepting)
            && (&self.transitions, &self.diagram) == (&other.transitions, &other.diagram)
    }

    #[inline]
    pub(crate) fn next(&self, state: usize, digit_on: impl Fn(Track) -> usize) -> usize {
        self.diagram.follow(self.transitions[state], digit_on)
    }

    /// The state that is never left, and that accepts or not.
    pub(super) fn sink(&self, accepts: bool) -> Option<Edge> {
        let mut states = (0..self.states()).filter(|&state| self.accepting[state] == accepts);
        states.find(|&state| self.transitions[state] == Edge::state(state)).map(Edge::state)
    }

    /// The first invariant.
    pub(crate) fn ignores_padding(&self) -> bool {
        (0..self.states())
            .all(|state| self.accepting[state] == self.accepting[self.next(state, |_| 0)])
    }

    /// The same set on other tracks, or `None` unless they are as many and ascending.
    pub(crate) fn moved_to(&self, tracks: &[Track]) -> Option<Self> {
        (tracks.len() == self.tracks.len() && tracks.is_sorted_by(|a, b| a < b)).then_some(())?;
        let mut moved = Self { tracks: tracks.to_vec(), ..self.clone() };
        for track in &mut moved.diagram.tracks {
            *track = tracks[self.tracks.binary_search(track).ok()?];
        }
        Some(moved)
    }

    /// Whether the set holds these numbers, one for each track in order.
    pub(crate) fn contains(&self, numbers: &[Int], meter: &Meter) -> Result<bool> {
        let digits = numbers
            .iter()
            .map(|number| self.numeration.digits(number, meter))
            .collect::<Result<Vec<_>>>()?;
        let length = digits.iter().map(Vec::len).max().unwrap_or(0);
        meter.tick(5 + length * (1 + numbers.len()) / 2)?;
        let last = (0..length).fold(0, |state, place| {
            let digit = |index: usize| digits[index].get(place).copied().unwrap_or(0).into();
            self.next(state, |track| self.tracks.binary_search(&track).map_or(0, digit))
        });
        Ok(self.accepting[last])
    }
}

pub(super) fn ascending(tracks: impl Iterator<Item = Track>) -> Vec<Track> {
    let mut tracks: Vec<_> = tracks.collect();
    tracks.sort_unstable();
    tracks.dedup();
    tracks
}
