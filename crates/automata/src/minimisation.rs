//! DFA minimisation, by partition refinement.
//!
//! This is Moore's refinement with Hopcroft's rule. When a class splits, only the smaller side gets
//! a new number, and the next round looks only at what leads into that side. A state is so
//! renumbered at most log n times, which matters for a comparison with a long constant: it needs a
//! round for each digit.

use super::diagram::{Builder, Diagram, Edge, Target};
use super::numeration::LARGEST_BASE;
use super::partition::Partition;
use super::predecessors::Predecessors;
use base::Result;
use base::budget::{Lease, Meter};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// The states of an automaton and their transitions. State 0 is the start.
pub(super) struct States {
    pub(super) diagram: Diagram,
    pub(super) transitions: Vec<Edge>,
    pub(super) accepting: Vec<bool>,
}

impl States {
    /// Merges equivalent states. States and nodes keep the order of their first representatives,
    /// so a numbering that depends only on the words read stays so.
    pub(super) fn minimised(self, meter: &Meter) -> Result<Self> {
        // The partition and a round's list of states; the signatures and their rows.
        let bytes = 88 * self.accepting.len() + 28 * self.diagram.len() + 3 * self.diagram.bytes();
        let _lease = Lease::of(bytes, meter)?;
        meter.tick(100 + self.accepting.len())?;
        let partition = self.equivalence(meter)?;
        if partition.is_discrete() { Ok(self) } else { self.quotient(&partition, meter) }
    }

    fn equivalence(&self, meter: &Meter) -> Result<Partition> {
        let count = self.accepting.len();
        let predecessors = Predecessors::new(&self.diagram, &self.transitions, |_| true, meter)?;
        let mut signatures = Signatures::new(&self.diagram, count);
        let mut partition = Partition::whole(count);
        let accepting = (0..count).filter(|&state| self.accepting[state]);
        let mut renumbered = partition.split(0, accepting).to_vec();
        while !renumbered.is_empty() && !partition.is_discrete() {
            // Only these states lead into a new class, so they differ from all their classmates
            // that are not among them.
            let met = predecessors.walk(&renumbered, &mut signatures.stale, meter)?;
            meter.tick(20)?;
            signatures.begin_round(met.node_count);
            let mut signed = Vec::with_capacity(met.states.len());
            for state in met.states {
                meter.tick(3)?;
                let signature = signatures.of(self.transitions[state], &partition, meter)?;
                signed.push(((partition.class_of(state), signature), state));
            }
            signed.sort_unstable_by_key(|&(key, _)| key);

            renumbered.clear();
            for alike in signed.chunk_by(|(a, _), (b, _)| a == b) {
                let (_, first) = alike[0];
                let states = alike.iter().map(|&(_, state)| state);
                renumbered.extend(partition.split(partition.class_of(first), states));
            }
            // A state can be on the smaller side more than once in a round.
            renumbered.sort_unstable();
            renumbered.dedup();
        }
        Ok(partition)
    }

    /// One state for each class.
    fn quotient(&self, partition: &Partition, meter: &Meter) -> Result<Self> {
        meter.tick(self.accepting.len())?;
        let mut representatives = Vec::with_capacity(partition.class_count());
        let mut numbers = vec![None; partition.class_count()];
        let mut new_states = Vec::with_capacity(self.accepting.len());
        for state in 0..self.accepting.len() {
            let number = numbers[partition.class_of(state)].get_or_insert_with(|| {
                representatives.push(state);
                representatives.len() - 1
            });
            new_states.push(Edge::state(*number));
        }
        let renamed = |edge: Edge, new_nodes: &[Edge]| match edge.target() {
            Target::State(state) => new_states[state],
            Target::Node(node) => new_nodes[node],
        };

        let mut merged = Builder::new(self.diagram.arity(), meter);
        let mut new_nodes = Vec::with_capacity(self.diagram.len());
        for node in 0..self.diagram.len() {
            meter.tick(2)?;
            let (track, old) = self.diagram.node(node);
            let mut branches = [Edge::default(); LARGEST_BASE];
            for (branch, &old) in branches.iter_mut().zip(old) {
                *branch = renamed(old, &new_nodes);
            }
            new_nodes.push(merged.node(track, &branches[..old.len()])?);
        }
        let transition = |&state: &usize| renamed(self.transitions[state], &new_nodes);
        Ok(Self {
            diagram: merged.diagram,
            transitions: representatives.iter().map(transition).collect(),
            accepting: representatives.iter().map(|&state| self.accepting[state]).collect(),
        })
    }
}

/// Two edges have the same signature when every column takes them to the same class.
/// It is that class if there is only one, and else a number above every class.
type Signature = u64;

/// The signatures of a diagram's nodes, worked out again only where they have changed.
struct Signatures<'a> {
    diagram: &'a Diagram,
    /// By node: its signature, and whether that is out of date.
    by_node: Vec<Signature>,
    stale: Vec<bool>,
    /// A row for each distinct node signed in this round: its track, then the signatures of its
    /// branches. Each leads into a new class, so no row of an earlier round can come again.
    rows: Vec<u64>,
    /// Where each row begins. That place plus `first_fresh` is the row's signature.
    row_starts: HashTable<usize>,
    first_fresh: Signature,
}

impl<'a> Signatures<'a> {
    /// For a partition with one class.
    fn new(diagram: &'a Diagram, states: usize) -> Self {
        Self {
            diagram,
            by_node: vec![0; diagram.len()],
            stale: vec![false; diagram.len()],
            rows: Vec::new(),
            row_starts: HashTable::new(),
            first_fresh: states as Signature,
        }
    }

    fn begin_round(&mut self, stale_nodes: usize) {
        self.first_fresh += self.rows.len() as Signature;
        self.rows.clear();
        // Clearing would take as long as the table's largest round did.
        self.row_starts = HashTable::with_capacity(stale_nodes);
    }

    #[inline]
    fn of(&mut self, edge: Edge, partition: &Partition, meter: &Meter) -> Result<Signature> {
        match edge.target() {
            Target::State(state) => Ok(partition.class_of(state) as Signature),
            Target::Node(node) => {
                if self.stale[node] {
                    self.by_node[node] = self.sign(node, partition, meter)?;
                    self.stale[node] = false;
                }
                Ok(self.by_node[node])
            }
        }
    }

    fn sign(&mut self, node: usize, partition: &Partition, meter: &Meter) -> Result<Signature> {
        let (track, branches) = self.diagram.node(node);
        meter.tick(1 + branches.len())?;
        let mut row = [u64::from(track.0); 1 + LARGEST_BASE];
        let row = &mut row[..=branches.len()];
        for (signature, &branch) in row[1..].iter_mut().zip(branches) {
            *signature = self.of(branch, partition, meter)?;
        }
        if row[2..].iter().all(|&signature| signature == row[1]) {
            return Ok(row[1]);
        }
        let row_at = |start: usize| &self.rows[start..][..row.len()];
        let entry = self.row_starts.entry(
            FxBuildHasher.hash_one(&*row),
            |&start| row_at(start).iter().eq(&*row),
            |&start| FxBuildHasher.hash_one(row_at(start)),
        );
        let start = *entry.or_insert(self.rows.len()).get();
        if start == self.rows.len() {
            self.rows.extend_from_slice(row);
        }
        Ok(self.first_fresh + start as Signature)
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Automaton, Numeration, Track};
    use base::budget::Meter;
    use fastrand::Rng;

    const TRACKS: [Track; 2] = [Track(2), Track(5)];

    /// For each state, whether it accepts and where each column leads.
    type Table = Vec<(bool, Vec<usize>)>;

    /// Mostly a chain, so that states are told apart late, and with few targets, so that many never are.
    fn random_table(columns: usize, rng: &mut Rng) -> Table {
        let count = rng.usize(1..40);
        let jumps = rng.u8(..4);
        let mut table = Table::new();
        for state in 0..count {
            let target = |_| match rng.u8(..12) {
                roll if roll < jumps => rng.usize(..count),
                3 => count - 1,
                _ => (state + 1) % count,
            };
            let row = (0..columns).map(target).collect();
            table.push((rng.u8(..8) == 0, row));
        }
        table
    }

    /// Tells pairs apart until nothing changes, and numbers the classes breadth first.
    fn naive_minimal(table: &Table, column_order: &[usize]) -> Table {
        let mut apart: Vec<Vec<_>> =
            table.iter().map(|a| table.iter().map(|b| a.0 != b.0).collect()).collect();
        for _ in 0..table.len() {
            for (a, (_, from_a)) in table.iter().enumerate() {
                for (b, (_, from_b)) in table.iter().enumerate() {
                    apart[a][b] |= from_a.iter().zip(from_b).any(|(&a, &b)| apart[a][b]);
                }
            }
        }
        let mut representatives = vec![0];
        let mut minimal = Table::new();
        while let Some(&state) = representatives.get(minimal.len()) {
            let (accepts, mut row) = table[state].clone();
            for &column in column_order {
                let known = representatives.iter().position(|&other| !apart[row[column]][other]);
                if known.is_none() {
                    representatives.push(row[column]);
                }
                row[column] = known.unwrap_or(representatives.len() - 1);
            }
            minimal.push((accepts, row));
        }
        minimal
    }

    fn automaton(table: &Table, base: u8) -> Automaton {
        let next = |state: usize, column: usize| table[state].1[column];
        let accepts = |state: usize| table[state].0;
        Automaton::of_table(Numeration::Base(base), &TRACKS, next, accepts, &Meter::ample())
            .unwrap()
    }

    #[test]
    fn agrees_with_comparing_every_pair_of_states() {
        let mut rng = Rng::with_seed(1);
        for base in [2, 3].repeat(400) {
            let arity = usize::from(base);
            let table = random_table(arity * arity, &mut rng);
            // The first track is tested first, and is the lowest digit of a column.
            let order: Vec<_> =
                (0..arity * arity).map(|at| at / arity + at % arity * arity).collect();
            let expected = naive_minimal(&table, &order);
            let found = automaton(&table, base);
            let rows = found.table(usize::MAX).unwrap();
            assert_eq!(found.accepting.iter().copied().zip(rows).collect::<Table>(), expected);
            assert!(found.same_as(&automaton(&expected, base)));
        }
    }

    #[test]
    fn distances_agree_with_relaxing_every_transition() {
        let mut rng = Rng::with_seed(2);
        for _ in 0..300 {
            let set = automaton(&random_table(4, &mut rng), 2);
            let rows = set.table(usize::MAX).unwrap();
            // With only the first track free, the columns are 0 and 1.
            for (free, columns) in [(&TRACKS[..1], 2), (&TRACKS[..], 4)] {
                let mut expected: Vec<_> = set.accepting.iter().map(|a| a.then_some(0)).collect();
                for _ in 0..set.states() {
                    for state in (0..set.states()).filter(|&state| !set.accepting[state]) {
                        let onward = rows[state][..columns].iter().filter_map(|&to| expected[to]);
                        expected[state] = onward.min().map(|distance| distance + 1);
                    }
                }
                let is_free = |track| free.contains(&track);
                let found = set.distances(&set.accepting, is_free, &Meter::ample()).unwrap();
                assert_eq!(found, expected);
            }
        }
    }
}
