//! Intersection and union by the product construction, and complement.

use super::automaton::{Automaton, ascending};
use super::diagram::{Builder, Edge, Interner, Target};
use super::numeration::LARGEST_BASE;
use base::Result;
use base::budget::Meter;
use rustc_hash::FxHashMap;

impl Automaton {
    pub fn and(&self, other: &Self, meter: &Meter) -> Result<Self> {
        self.product(other, false, meter)
    }

    pub fn or(&self, other: &Self, meter: &Meter) -> Result<Self> {
        self.product(other, true, meter)?.canonical(meter)
    }

    pub fn not(&self, meter: &Meter) -> Result<Self> {
        meter.tick(10 + (self.states() + self.diagram.len()) / 8)?;
        let mut complement = self.clone();
        for accepts in &mut complement.accepting {
            *accepts = !*accepts;
        }
        complement.canonical(meter)
    }

    /// `decisive` is the answer of either side that settles the whole.
    fn product(&self, other: &Self, decisive: bool, meter: &Meter) -> Result<Self> {
        let mut product = Product {
            sides: [self, other],
            sinks: [self.sink(decisive), other.sink(decisive)],
            pairs: Interner::starting_with(Some([0, 0])),
            known: FxHashMap::default(),
            built: Builder::new(self.numeration.arity(), meter),
        };
        let mut transitions = Vec::new();
        let mut accepting = Vec::new();
        while let Some(&pair) = product.pairs.items.get(transitions.len()) {
            if let Some([a, b]) = pair {
                let decided = self.accepting[a] == decisive || other.accepting[b] == decisive;
                accepting.push(if decided { decisive } else { !decisive });
                transitions.push(product.join([self.transitions[a], other.transitions[b]])?);
            } else {
                accepting.push(decisive);
                transitions.push(Edge::state(transitions.len()));
            }
        }
        let tracks = ascending(self.tracks.iter().chain(&other.tracks).copied());
        Self::minimal(self.numeration, tracks, product.built, transitions, accepting)
    }
}

struct Product<'a> {
    sides: [&'a Automaton; 2],
    sinks: [Option<Edge>; 2],
    /// `None` stands for every pair in which one side has settled the answer for good.
    pairs: Interner<Option<[usize; 2]>>,
    known: FxHashMap<[Edge; 2], Edge>,
    built: Builder<'a>,
}

impl Product<'_> {
    /// The diagram that follows an edge of each side at once.
    fn join(&mut self, edges: [Edge; 2]) -> Result<Edge> {
        let [a, b] = edges;
        let [left, right] = self.sides.map(|side| &side.diagram);
        if Some(a) == self.sinks[0] || Some(b) == self.sinks[1] {
            return Ok(Edge::state(self.pairs.number(None)));
        }
        if let Some(&edge) = self.known.get(&edges) {
            return Ok(edge);
        }
        let edge = match (a.target(), b.target()) {
            (Target::State(a), Target::State(b)) => {
                self.built.hold(128)?;
                Edge::state(self.pairs.number(Some([a, b])))
            }
            _ => {
                let tops = left.top(a).into_iter().chain(right.top(b));
                let track = tops.min().expect("one side is a node");
                let mut branches = [Edge::default(); LARGEST_BASE];
                let branches = &mut branches[..left.arity()];
                for (digit, branch) in branches.iter_mut().enumerate() {
                    *branch =
                        self.join([left.given(a, track, digit), right.given(b, track, digit)])?;
                }
                self.built.node(track, branches)?
            }
        };
        self.built.meter.tick(8)?;
        self.built.hold(40)?;
        self.known.insert(edges, edge);
        Ok(edge)
    }
}
