//! Distances to a set of states, by backward breadth-first search, and a shortest member.

use super::automaton::Automaton;
use super::diagram::{Edge, Target, Track};
use super::predecessors::Predecessors;
use base::budget::Meter;
use base::{Int, Result};

impl Automaton {
    /// For each state, the fewest columns that lead from it into `goal`.
    /// Tracks that are not `free` read 0.
    pub(super) fn distances(
        &self,
        goal: &[bool],
        free: impl Fn(Track) -> bool,
        meter: &Meter,
    ) -> Result<Vec<Option<usize>>> {
        let predecessors = Predecessors::new(&self.diagram, &self.transitions, free, meter)?;
        let mut distances = vec![None; self.states()];
        let mut visited = vec![false; self.diagram.len()];
        let mut frontier: Vec<_> = (0..self.states()).filter(|&state| goal[state]).collect();
        let mut distance = 0;
        while !frontier.is_empty() {
            for &state in &frontier {
                distances[state] = Some(distance);
            }
            frontier = predecessors.walk(&frontier, &mut visited, meter)?.states;
            frontier.retain(|&state| distances[state].is_none());
            distance += 1;
        }
        Ok(distances)
    }

    /// By state, whether `goal` can be reached with digits other than 0 on the `free` tracks alone.
    pub(super) fn coreachable(
        &self,
        goal: &[bool],
        free: &[Track],
        meter: &Meter,
    ) -> Result<Vec<bool>> {
        let distances = self.distances(goal, |track| free.contains(&track), meter)?;
        Ok(distances.iter().map(Option::is_some).collect())
    }

    /// The numbers on some tracks of a member with the fewest digits. A track that the set ignores has 0.
    pub fn witness_on(&self, tracks: &[Track], meter: &Meter) -> Result<Option<Vec<Int>>> {
        if self.is_empty() {
            return Ok(None);
        }
        let Some(numbers) = self.witness(meter)? else { return Ok(None) };
        let on =
            |track| self.tracks.binary_search(track).map_or(Int::ZERO, |at| numbers[at].clone());
        Ok(Some(tracks.iter().map(on).collect()))
    }

    /// Some member with the fewest digits, as a number for each track in order.
    pub(crate) fn witness(&self, meter: &Meter) -> Result<Option<Vec<Int>>> {
        let distances = self.distances(&self.accepting, |_| true, meter)?;
        let Some(length) = distances[0] else { return Ok(None) };
        meter.tick(self.diagram.len() + length * self.tracks.len())?;
        // By node: the least distance of a state that it leads to.
        let mut nearest: Vec<usize> = Vec::with_capacity(self.diagram.len());
        let distance = |edge: Edge, nearest: &[usize]| match edge.target() {
            Target::State(state) => distances[state].unwrap_or(usize::MAX),
            Target::Node(node) => nearest[node],
        };
        for node in 0..self.diagram.len() {
            let (_, branches) = self.diagram.node(node);
            let least = branches.iter().map(|&edge| distance(edge, &nearest)).min();
            nearest.push(least.unwrap_or(usize::MAX));
        }
        let mut digits = vec![Vec::new(); self.tracks.len()];
        let mut state = 0;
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
