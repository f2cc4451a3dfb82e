//! Shared multi-terminal decision diagrams, which lead from a column of digits to a state.

use base::Result;
use base::budget::{Lease, Meter};
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::{BuildHasher, Hash};

/// A place for one number. Diagrams test tracks in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Track(pub u32);

/// A [`Target`] in 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge(u32);

pub enum Target {
    State(usize),
    Node(usize),
}

/// The bit that marks an edge to a state.
const STATE: u32 = 1 << 31;

impl Edge {
    pub fn state(state: usize) -> Self {
        Self(state as u32 | STATE)
    }

    pub fn node(node: usize) -> Self {
        Self(node as u32)
    }

    #[inline]
    pub fn target(self) -> Target {
        if self.0 & STATE == 0 {
            Target::Node(self.0 as usize)
        } else {
            Target::State((self.0 ^ STATE) as usize)
        }
    }
}

/// Nodes, each after all that it leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram {
    arity: usize,
    pub(super) tracks: Vec<Track>,
    branches: Vec<Edge>,
}

impl Diagram {
    pub fn len(&self) -> usize {
        self.tracks.len()
    }

    pub(super) fn arity(&self) -> usize {
        self.arity
    }

    pub(super) fn bytes(&self) -> usize {
        4 * (self.tracks.len() + self.branches.len())
    }

    /// The track that a node tests, and where each digit leads.
    #[inline]
    pub fn node(&self, node: usize) -> (Track, &[Edge]) {
        (self.tracks[node], &self.branches[node * self.arity..][..self.arity])
    }

    /// The first track that is tested past an edge.
    #[inline]
    pub(super) fn top(&self, edge: Edge) -> Option<Track> {
        if let Target::Node(node) = edge.target() { Some(self.tracks[node]) } else { None }
    }

    /// Where an edge leads once `track`, which nothing tested comes before, has this digit.
    #[inline]
    pub(super) fn given(&self, edge: Edge, track: Track, digit: usize) -> Edge {
        match edge.target() {
            Target::Node(node) if self.tracks[node] == track => {
                self.branches[node * self.arity + digit]
            }
            _ => edge,
        }
    }

    #[inline]
    pub(super) fn follow(&self, mut edge: Edge, digit_on: impl Fn(Track) -> usize) -> usize {
        loop {
            match edge.target() {
                Target::State(state) => return state,
                Target::Node(node) => {
                    edge = self.branches[node * self.arity + digit_on(self.tracks[node])]
                }
            }
        }
    }
}

/// Builds a reduced diagram by hash-consing: equal nodes are one, and no node has all its branches alike.
pub(super) struct Builder<'a> {
    pub(super) diagram: Diagram,
    known: HashTable<u32>,
    lease: Lease,
    held: usize,
    pub(super) meter: &'a Meter,
}

impl<'a> Builder<'a> {
    pub(super) fn new(arity: usize, meter: &'a Meter) -> Self {
        let diagram = Diagram { arity, tracks: Vec::new(), branches: Vec::new() };
        Self { diagram, known: HashTable::new(), lease: Lease::default(), held: 0, meter }
    }

    /// Pays for memory that is held while building.
    #[inline]
    pub(super) fn hold(&mut self, bytes: usize) -> Result<()> {
        self.held += bytes;
        // Edges have 31 bits.
        if self.held as u64 >> 35 != 0 {
            return Err(base::error::Limit::AutomatonTooLarge.into());
        }
        self.meter.tick(1 + bytes / 32)?;
        // Rounded up, so that the shared account is seldom touched.
        self.lease.cover(self.held | 0xFFFF, self.meter)
    }

    pub(super) fn node(&mut self, track: Track, branches: &[Edge]) -> Result<Edge> {
        if branches.iter().all(|&branch| branch == branches[0]) {
            return Ok(branches[0]);
        }
        let hash = FxBuildHasher.hash_one((track, branches));
        if let Some(&node) =
            self.known.find(hash, |&node| self.diagram.node(node as usize) == (track, branches))
        {
            return Ok(Edge(node));
        }
        self.hold(24 + 8 * branches.len())?;
        let node = self.diagram.len() as u32;
        self.diagram.tracks.push(track);
        self.diagram.branches.extend_from_slice(branches);
        self.known.insert_unique(hash, node, |&node| {
            FxBuildHasher.hash_one(self.diagram.node(node as usize))
        });
        Ok(Edge(node))
    }
}

/// Numbers things in the order in which they are met, so that `items` is a breadth-first worklist.
pub(super) struct Interner<T> {
    pub(super) items: Vec<T>,
    numbers: FxHashMap<T, usize>,
}

impl<T: Clone + Eq + Hash> Interner<T> {
    pub(super) fn starting_with(first: T) -> Self {
        Self { items: vec![first.clone()], numbers: [(first, 0)].into_iter().collect() }
    }

    pub(super) fn number(&mut self, item: T) -> usize {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}
