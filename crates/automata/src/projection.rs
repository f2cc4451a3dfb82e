//! Existential quantification: projects tracks away, and determinises by the subset construction.

use super::automaton::Automaton;
use super::diagram::{Builder, Edge, Interner, Target, Track};
use super::numeration::LARGEST_BASE;
use base::Result;
use base::budget::{Meter, Work};
use rustc_hash::FxHashMap;

/// So much work is spent on sets of states before reading backwards is tried.
const LEAST_PATIENCE: Work = 2_000_000;
const PATIENCE_PER_STATE: Work = 2000;

impl Automaton {
    /// The tuples that some numbers on the `removed` tracks complete to a member.
    pub(crate) fn project(&self, removed: &[Track], meter: &Meter) -> Result<Self> {
        // A removed number may be longer than all that remain.
        let can_accept = self.coreachable(&self.accepting, removed, meter)?;
        // The two directions take turns, with more work each time.
        let started = meter.used();
        let mut patience = LEAST_PATIENCE + PATIENCE_PER_STATE * self.states() as Work;
        let mut subsets = Subsets {
            of: self,
            removed,
            rejecting_sink: self.sink(false),
            accepting_sink: self.sink(true),
            sets: Interner::starting_with(vec![Edge::state(0)]),
            known: FxHashMap::default(),
            built: Builder::new(self.numeration.arity(), meter),
        };
        let mut transitions = Vec::new();
        let mut accepting = Vec::new();
        while let Some(set) = subsets.sets.items.get(transitions.len()) {
            if meter.used() > started + patience {
                let other_way = || self.backwards(removed, meter)?.forwards(meter);
                if let Some(projected) = meter.attempt(patience, other_way)? {
                    return Ok(projected);
                }
                patience *= 4;
            }
            let states = set.iter().filter_map(|edge| match edge.target() {
                Target::State(state) => Some(state),
                Target::Node(_) => None,
            });
            accepting.push(states.clone().any(|state| can_accept[state]));
            meter.note(transitions.len(), base::budget::Activity::BuildingStates);
            transitions.push(subsets.unite(states.map(|state| self.transitions[state]).collect())?);
        }
        let tracks = self.tracks.iter().copied().filter(|track| !removed.contains(track)).collect();
        Self::minimal(self.numeration, tracks, subsets.built, transitions, accepting)
    }
}

struct Subsets<'a> {
    of: &'a Automaton,
    removed: &'a [Track],
    rejecting_sink: Option<Edge>,
    accepting_sink: Option<Edge>,
    sets: Interner<Vec<Edge>>,
    known: FxHashMap<Vec<Edge>, Edge>,
    built: Builder<'a>,
}

impl Subsets<'_> {
    /// The diagram that leads to the set of all states that these edges can lead to.
    fn unite(&mut self, mut edges: Vec<Edge>) -> Result<Edge> {
        let diagram = &self.of.diagram;
        let arity = self.of.numeration.arity();
        self.built.meter.tick(10 + 2 * edges.len())?;
        edges.retain(|&edge| Some(edge) != self.rejecting_sink);
        if let Some(everything) = self.accepting_sink.filter(|sink| edges.contains(sink)) {
            edges = vec![everything];
        }
        edges.sort_unstable();
        edges.dedup();
        if let Some(&edge) = self.known.get(&edges) {
            return Ok(edge);
        }
        let given = |track, digit| edges.iter().map(move |&edge| diagram.given(edge, track, digit));
        let united = match edges.iter().filter_map(|&edge| diagram.top(edge)).min() {
            None => {
                self.built.hold(192 + 8 * edges.len())?;
                Edge::state(self.sets.number(edges.clone()))
            }
            Some(track) if self.removed.contains(&track) => {
                self.unite((0..arity).flat_map(|digit| given(track, digit)).collect())?
            }
            Some(track) => {
                let mut branches = [Edge::default(); LARGEST_BASE];
                for (digit, branch) in branches[..arity].iter_mut().enumerate() {
                    *branch = self.unite(given(track, digit).collect())?;
                }
                self.built.node(track, &branches[..arity])?
            }
        };
        self.built.hold(112 + 4 * edges.capacity())?;
        self.known.insert(edges, united);
        Ok(united)
    }
}
