//! The reverse of the transition graph, in compressed sparse row form.

use super::diagram::{Diagram, Edge, Target, Track};
use base::Result;
use base::budget::{Lease, Meter};

/// For each state and each node, the states and nodes with an edge straight to it.
pub(super) struct Predecessors {
    states: usize,
    /// Where each one's list begins in `sources`, states before nodes, and where the last ends.
    starts: Vec<usize>,
    sources: Vec<Edge>,
    _lease: Lease,
}

/// What a walk backwards over one column has met.
pub(super) struct Visited {
    pub(super) states: Vec<usize>,
    pub(super) node_count: usize,
}

impl Predecessors {
    /// On tracks that are not `free`, only the edges of the digit 0 count.
    pub(super) fn new(
        diagram: &Diagram,
        transitions: &[Edge],
        free: impl Fn(Track) -> bool,
        meter: &Meter,
    ) -> Result<Self> {
        let states = transitions.len();
        let lease = Lease::of(12 * states + 8 * diagram.len() + diagram.bytes(), meter)?;
        let branches = |node: usize| {
            let (track, branches) = diagram.node(node);
            if free(track) { branches } else { &branches[..1] }
        };

        // A counting sort: each list is filled from its end, which leaves `starts` at its start.
        let mut starts = vec![0; states + diagram.len() + 1];
        for &target in transitions.iter().chain((0..diagram.len()).flat_map(branches)) {
            starts[list_of(target, states)] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        meter.tick(10 + total / 2)?;
        let mut sources = vec![Edge::default(); total];
        let mut add = |source: Edge, target: Edge| {
            let start = &mut starts[list_of(target, states)];
            *start -= 1;
            sources[*start] = source;
        };
        for (state, &target) in transitions.iter().enumerate() {
            add(Edge::state(state), target);
        }
        for node in 0..diagram.len() {
            for &target in branches(node) {
                add(Edge::node(node), target);
            }
        }
        Ok(Self { states, starts, sources, _lease: lease })
    }

    /// Walks back one column from distinct `targets`. It marks the nodes on the way as `visited`,
    /// and stops at those that already were.
    pub(super) fn walk(
        &self,
        targets: &[usize],
        visited: &mut [bool],
        meter: &Meter,
    ) -> Result<Visited> {
        let mut met = Visited { states: Vec::new(), node_count: 0 };
        let mut open: Vec<_> = targets.iter().map(|&state| Edge::state(state)).collect();
        while let Some(target) = open.pop() {
            let list = list_of(target, self.states);
            let sources = &self.sources[self.starts[list]..self.starts[list + 1]];
            meter.tick(1 + sources.len() / 2)?;
            for &source in sources {
                match source.target() {
                    Target::State(state) => met.states.push(state),
                    Target::Node(node) if visited[node] => {}
                    Target::Node(node) => {
                        visited[node] = true;
                        met.node_count += 1;
                        open.push(source);
                    }
                }
            }
        }
        Ok(met)
    }
}

fn list_of(target: Edge, states: usize) -> usize {
    match target.target() {
        Target::State(state) => state,
        Target::Node(node) => states + node,
    }
}
