//! Retrograde analysis, for a game whose play may never end.
//!
//! It lists every position that play reaches and that has no verdict yet. Then it works backwards
//! from the ends of play, nearest first: a position is won once one move wins, and lost once all lose.
//! What is left is endless play. Where that is a win for one player, a second pass finds the
//! positions from which the other can force at least a draw.

use super::graph::GameGraph;
use super::minimax::Memo;
use super::values::{ENDLESS, Verdict};
use base::budget::{Lease, Meter};
use base::error::Limit;
use base::{Outcome, Result};
use rules::model::Endless;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// About what each takes at the peak, in vectors that double.
const BYTES_PER_NODE: usize = 120;
const BYTES_PER_ARC: usize = 2 * size_of::<Arc>();
const STEPS_PER_NODE: usize = 8;
const NONE: u32 = u32::MAX;

struct Node {
    id: usize,
    /// Its verdict, if it has no move or was judged before.
    settled: Option<Verdict>,
    moves: u32,
    /// The latest move that leads here.
    last_arc: u32,
}

/// A move, in a linked list of those that lead to one position.
struct Arc {
    from: u32,
    earlier: u32,
    is_again: bool,
}

#[derive(Default)]
struct Region {
    nodes: Vec<Node>,
    arcs: Vec<Arc>,
    lease: Lease,
}

impl Memo<Verdict> {
    /// If the budget ends, nothing new is kept.
    pub(super) fn retrograde(
        &mut self,
        graph: &mut GameGraph,
        root: usize,
        endless: Endless,
        meter: &Meter,
    ) -> Result<Verdict> {
        if let Some(known) = self.get(root) {
            return Ok(*known);
        }
        let region = Region::reached(graph, root, self, meter)?;
        let is_decisive =
            |verdict: &Verdict| verdict.outcome != Outcome::Draw && verdict.moves != ENDLESS;
        let decided = region.work_backwards(|node| node.settled.filter(is_decisive), meter)?;
        let of_player = |player, node: &Node| Outcome::lost_if(graph.turn(node.id) != player);
        let drawn = match endless {
            Endless::Draw => Vec::new(),
            Endless::WonBy(favoured) => {
                let as_lost = |node: &Node| {
                    let verdict =
                        node.settled.filter(|it| it.outcome != of_player(favoured, node))?;
                    Some(Verdict { outcome: of_player(1 - favoured, node), ..verdict })
                };
                region.work_backwards(as_lost, meter)?
            }
        };
        let verdict_of = |index: usize| {
            let node = &region.nodes[index];
            node.settled.or(decided[index]).unwrap_or_else(|| match (endless, drawn.get(index)) {
                (_, Some(Some(saved))) => Verdict { outcome: Outcome::Draw, moves: saved.moves },
                (Endless::WonBy(favoured), _) => {
                    Verdict { outcome: of_player(favoured, node), moves: ENDLESS }
                }
                (Endless::Draw, _) => Verdict { outcome: Outcome::Draw, moves: ENDLESS },
            })
        };
        // The highest number goes first, so that memory cannot run out part of the way through.
        let highest = (0..region.nodes.len()).max_by_key(|&index| region.nodes[index].id);
        for index in highest.into_iter().chain(0..region.nodes.len()) {
            self.set(region.nodes[index].id, verdict_of(index), meter)?;
        }
        Ok(verdict_of(0))
    }
}

impl Region {
    /// By breadth-first search, which stops at the positions that have verdicts.
    fn reached(
        graph: &mut GameGraph,
        root: usize,
        known: &Memo<Verdict>,
        meter: &Meter,
    ) -> Result<Self> {
        let node = |id| Node { id, settled: known.get(id).copied(), moves: 0, last_arc: NONE };
        let mut region = Self { nodes: vec![node(root)], ..Self::default() };
        let mut indices = FxHashMap::from_iter([(root, 0)]);
        let mut from = 0;
        while let Some(&Node { id, settled, .. }) = region.nodes.get(from) {
            let Self { nodes, arcs, lease } = &mut region;
            let mut visit = |step: super::graph::Step, next: usize| {
                lease.cover(BYTES_PER_NODE * nodes.len() + BYTES_PER_ARC * arcs.len(), meter)?;
                let to = *indices.entry(next).or_insert_with(|| {
                    nodes.push(node(next));
                    nodes.len() - 1
                });
                let arc = u32::try_from(arcs.len() + 1).map_err(|_| Limit::TooManyPositions)? - 1;
                let earlier = std::mem::replace(&mut nodes[to].last_arc, arc);
                arcs.push(Arc { from: from as u32, earlier, is_again: step.is_again });
                nodes[from].moves += 1;
                meter.tick(2)
            };
            if settled.is_none() {
                let ending = graph.expand(id, &mut visit, meter)?;
                nodes[from].settled = ending.map(|outcome| Verdict { outcome, moves: 0 });
            }
            from += 1;
        }
        Ok(region)
    }

    /// The wins and losses that follow from those that `start` gives, by node.
    fn work_backwards(
        &self,
        start: impl Fn(&Node) -> Option<Verdict>,
        meter: &Meter,
    ) -> Result<Vec<Option<Verdict>>> {
        let mut verdicts: Vec<_> = self.nodes.iter().map(start).collect();
        let mut unrefuted: Vec<_> = self.nodes.iter().map(|node| node.moves).collect();
        let known = verdicts
            .iter()
            .zip(0u32..)
            .filter_map(|(it, index)| Some(Reverse((it.as_ref()?.moves, index))));
        let mut nearest: BinaryHeap<_> = known.collect();
        while let Some(Reverse((moves, index))) = nearest.pop() {
            meter.tick(STEPS_PER_NODE)?;
            let is_won = verdicts[index as usize].is_some_and(|it| it.outcome == Outcome::Win);
            let mut next = self.nodes[index as usize].last_arc;
            while let Some(&Arc { from, earlier, is_again }) = self.arcs.get(next as usize) {
                meter.tick(1)?;
                let (source, wins) = (from as usize, is_won == is_again);
                unrefuted[source] -= 1;
                if verdicts[source].is_none() && (wins || unrefuted[source] == 0) {
                    verdicts[source] =
                        Some(Verdict { outcome: Outcome::lost_if(!wins), moves: moves + 1 });
                    nearest.push(Reverse((moves + 1, from)));
                }
                next = earlier;
            }
        }
        Ok(verdicts)
    }
}
