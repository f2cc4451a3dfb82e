//! Memoised minimax, depth first and with a stack of its own.
//!
//! As the reference search does, it follows every move, so that a cycle is always reported.

use super::graph::{GameGraph, Step};
use super::values::Valuation;
use crate::reference::cycle;
use base::Result;
use base::budget::{Lease, Meter};

/// The values that have been found, by position.
pub(super) struct Memo<V> {
    entries: Vec<Entry<V>>,
    lease: Lease,
}

#[derive(Clone)]
enum Entry<V> {
    Unknown,
    OnStack,
    Known(V),
}

/// A position whose moves have been listed.
struct Frame<V> {
    id: usize,
    /// The best of its moves so far.
    best: Option<V>,
    /// Where its other moves start, among all that wait.
    first_waiting: usize,
}

struct Descent<V> {
    stack: Vec<Frame<V>>,
    /// The moves whose positions had no value when they were listed.
    waiting: Vec<(Step, usize)>,
    lease: Lease,
}

impl<V> Default for Memo<V> {
    fn default() -> Self {
        Self { entries: Vec::new(), lease: Lease::default() }
    }
}

impl<V: Valuation> Memo<V> {
    pub(super) fn get(&self, id: usize) -> Option<&V> {
        if let Entry::Known(value) = self.entries.get(id)? { Some(value) } else { None }
    }

    pub(super) fn set(&mut self, id: usize, value: V, meter: &Meter) -> Result<()> {
        self.lease.add(size_of::<u64>() * value.words(), meter)?;
        self.put(id, Entry::Known(value), meter)
    }

    fn put(&mut self, id: usize, entry: Entry<V>, meter: &Meter) -> Result<()> {
        if id >= self.entries.len() {
            // A vector that doubles may hold twice what it needs.
            self.lease.add(2 * size_of::<Entry<V>>() * (id + 1 - self.entries.len()), meter)?;
            self.entries.resize(id + 1, Entry::Unknown);
        }
        self.entries[id] = entry;
        Ok(())
    }

    /// What is found is kept, even when the budget ends.
    pub(super) fn minimax(
        &mut self,
        graph: &mut GameGraph,
        root: usize,
        meter: &Meter,
    ) -> Result<V> {
        let mut descent =
            Descent { stack: Vec::new(), waiting: Vec::new(), lease: Lease::default() };
        let found = self.descend(graph, root, &mut descent, meter);
        for frame in descent.stack {
            self.entries[frame.id] = Entry::Unknown;
        }
        found
    }

    fn descend(
        &mut self,
        graph: &mut GameGraph,
        root: usize,
        descent: &mut Descent<V>,
        meter: &Meter,
    ) -> Result<V> {
        let rules = graph.rules.clone();
        loop {
            let Some(frame) = descent.stack.last_mut() else {
                match self.get(root) {
                    Some(value) => return Ok(value.clone()),
                    None => self.open(graph, root, descent, meter)?,
                }
                continue;
            };
            meter.tick(1)?;
            let Some((step, next)) = descent.waiting[frame.first_waiting..].last() else {
                let best = frame.best.take().expect("a position has a move or an ending");
                self.set(frame.id, best, meter)?;
                descent.stack.pop();
                continue;
            };
            match self.entries.get(*next).unwrap_or(&Entry::Unknown) {
                Entry::Unknown => self.open(graph, *next, descent, meter)?,
                Entry::Known(after) => {
                    frame.consider(
                        after.through(step, graph.turn(frame.id)),
                        graph.turn(frame.id),
                        &rules,
                    );
                    descent.waiting.pop();
                }
                Entry::OnStack => {
                    let first = descent.stack.iter().position(|frame| frame.id == *next);
                    let path = &descent.stack[first.unwrap_or(0)..];
                    return Err(cycle(&rules, path.len(), |at| graph.describe(path[at].id)));
                }
            }
        }
    }

    /// Lists the moves of a position, and puts it on the stack.
    fn open(
        &mut self,
        graph: &mut GameGraph,
        id: usize,
        descent: &mut Descent<V>,
        meter: &Meter,
    ) -> Result<()> {
        let Descent { stack, waiting, lease } = descent;
        let (rules, turn) = (graph.rules.clone(), graph.turn(id));
        let mut frame = Frame { id, best: None, first_waiting: waiting.len() };
        let mut cover = |waiting: usize| {
            lease.cover(2 * (size_of_val(&**stack) + waiting * size_of::<(Step, usize)>()), meter)
        };
        let mut visit = |step: Step, next: usize| {
            match self.get(next) {
                Some(after) => frame.consider(after.through(&step, turn), turn, &rules),
                None => waiting.push((step, next)),
            }
            cover(waiting.len())
        };
        if let Some(outcome) = graph.expand(id, &mut visit, meter)? {
            frame.best = Some(V::ended(outcome, graph, id, meter)?);
        }
        self.put(id, Entry::OnStack, meter)?;
        stack.push(frame);
        Ok(())
    }
}

impl<V: Valuation> Frame<V> {
    fn consider(&mut self, option: V, turn: usize, rules: &rules::Rules) {
        self.best = Some(match self.best.take() {
            Some(best) => best.or(option, turn, rules),
            None => option,
        });
    }
}
