//! Building an automaton by breadth-first exploration of a state machine, a table or a stored
//! diagram.

use super::automaton::{Automaton, ascending};
use super::diagram::{Builder, Edge, Interner, Target, Track};
use super::numeration::{LARGEST_BASE, Numeration};
use base::Result;
use base::budget::Meter;
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// What a machine is told next: the digit on the track with this index, or that the column is over.
#[derive(Clone, Copy)]
pub(super) enum Symbol {
    Digit(usize, usize),
    EndOfColumn,
}

impl Automaton {
    /// The automaton of a machine that reads each column a digit at a time.
    pub(super) fn of_machine<S: Clone + Eq + Hash>(
        numeration: Numeration,
        tracks: Vec<Track>,
        start: S,
        read: impl FnMut(&S, Symbol) -> Result<S>,
        accepts: impl Fn(&S) -> bool,
        meter: &Meter,
    ) -> Result<Self> {
        let mut explorer = Explorer {
            tracks: &tracks,
            read,
            states: Interner::starting_with(start),
            known: FxHashMap::default(),
            built: Builder::new(numeration.arity(), meter),
        };
        let mut transitions = Vec::new();
        let mut accepting = Vec::new();
        while let Some(state) = explorer.states.items.get(transitions.len()).cloned() {
            accepting.push(accepts(&state));
            transitions.push(explorer.rest_of_column(0, state)?);
        }
        Self::minimal(numeration, tracks.clone(), explorer.built, transitions, accepting)
    }

    /// The automaton of a table of transitions from state 0. A column is a number whose digits are
    /// those of `arguments`, the first one's lowest. The caller sees to the invariants.
    pub fn of_table(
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
        Self::of_machine(numeration, tracks, (0, 0), read, |&(state, _)| accepts(state), meter)
    }

    /// The automaton of stored states and nodes, or `None` if they are not a diagram over `tracks`.
    /// The caller sees to the invariants.
    pub fn of_diagram(
        numeration: Numeration,
        tracks: Vec<Track>,
        states: &[(bool, Edge)],
        nodes: &[(Track, Vec<Edge>)],
        meter: &Meter,
    ) -> Result<Option<Self>> {
        if !is_diagram(numeration, &tracks, states, nodes) {
            return Ok(None);
        }
        let (accepting, transitions): (Vec<bool>, Vec<Edge>) = states.iter().copied().unzip();
        // Within a column the machine is at an edge; between columns it is at a state.
        let read = |&(edge, within_column): &(Edge, bool), symbol| {
            let mut edge = match edge.target() {
                Target::State(state) if !within_column => transitions[state],
                _ => edge,
            };
            let Symbol::Digit(index, digit) = symbol else { return Ok((edge, false)) };
            if let Target::Node(node) = edge.target() {
                let (track, branches) = &nodes[node];
                if *track == tracks[index] {
                    edge = branches[digit];
                }
            }
            Ok((edge, true))
        };
        let accepts = |(edge, _): &(Edge, bool)| match edge.target() {
            Target::State(state) => accepting[state],
            Target::Node(_) => false,
        };
        let start = (Edge::state(0), false);
        Self::of_machine(numeration, tracks.clone(), start, read, accepts, meter).map(Some)
    }
}

/// Whether every edge leads somewhere, and every path tests some of `tracks` in ascending order.
fn is_diagram(
    numeration: Numeration,
    tracks: &[Track],
    states: &[(bool, Edge)],
    nodes: &[(Track, Vec<Edge>)],
) -> bool {
    let sound_edge = |edge: &Edge, after: Option<Track>| match edge.target() {
        Target::State(state) => state < states.len(),
        Target::Node(node) => nodes.get(node).is_some_and(|&(track, _)| Some(track) > after),
    };
    let sound_node = |(track, branches): &(Track, Vec<Edge>)| {
        tracks.contains(track)
            && branches.len() == numeration.arity()
            && branches.iter().all(|branch| sound_edge(branch, Some(*track)))
    };
    !states.is_empty()
        && states.iter().all(|(_, edge)| sound_edge(edge, None))
        && nodes.iter().all(sound_node)
}

struct Explorer<'a, S, R> {
    tracks: &'a [Track],
    read: R,
    /// The machine's states between columns.
    states: Interner<S>,
    known: FxHashMap<(usize, S), Edge>,
    built: Builder<'a>,
}

impl<S: Clone + Eq + Hash, R: FnMut(&S, Symbol) -> Result<S>> Explorer<'_, S, R> {
    /// The diagram of the tracks from `index` on, for a machine that has read those before.
    fn rest_of_column(&mut self, index: usize, state: S) -> Result<Edge> {
        let key = (index, state);
        if let Some(&edge) = self.known.get(&key) {
            return Ok(edge);
        }
        let (_, state) = &key;
        self.built.meter.tick(8)?;
        self.built.hold(64 + 4 * size_of::<S>())?;
        let edge = if let Some(&track) = self.tracks.get(index) {
            let mut branches = [Edge::default(); LARGEST_BASE];
            let branches = &mut branches[..self.built.diagram.arity()];
            for (digit, branch) in branches.iter_mut().enumerate() {
                let next = (self.read)(state, Symbol::Digit(index, digit))?;
                *branch = self.rest_of_column(index + 1, next)?;
            }
            self.built.node(track, branches)?
        } else {
            let next = (self.read)(state, Symbol::EndOfColumn)?;
            Edge::state(self.states.number(next))
        };
        self.known.insert(key, edge);
        Ok(edge)
    }
}
