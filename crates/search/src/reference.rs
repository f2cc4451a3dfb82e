//! The reference search: depth first, with a hash table and a stack of its own.
//!
//! It follows every move, even after finding a winning one, so that a cycle or a faulty rule below
//! a position is reported whatever the order of the moves.

use super::store::Store;
use base::budget::{Activity, Lease, Meter};
use base::error::Fault;
use base::{Error, Int, Question, Result};
use ir::{Impartial, Options, algebra};
use rules::model::Rules;
use rules::{Cursor, Successor};
use std::sync::Arc;

const UNKNOWN: u32 = u32::MAX;
const ON_STACK: u32 = u32::MAX - 1;
/// Deeper than this, a state that has tried few moves forgets them, and tries them again later.
/// That makes a long chain cost a few bytes a move.
const SHALLOW: usize = 2000;
const FEW_MOVES: usize = 8;
const STEPS_PER_VISIT: usize = 8;
const STEPS_PER_LOOKUP: usize = 2;
/// About what an expansion takes, beside what its cursor, its result and its set report.
const BYTES_PER_EXPANSION: usize = 600;
/// The copies of a state that exist while it is expanded: the caller's, the store's key, one read
/// from the store, the cursor's and a move's result.
const WORKING_COPIES: usize = 5;
/// How many states of a cycle an error shows.
const MOST_SHOWN: usize = 12;

pub(super) struct Reference {
    rules: Arc<Rules>,
    /// The finest that the game has, so that one table serves every question.
    algebra: &'static dyn Impartial,
    store: Store,
    values: Vec<u32>,
    /// A search that is paused keeps its stack, and goes on if the same state is asked for again.
    stack: Vec<Frame>,
    stack_lease: Lease,
}

/// A state that is being expanded.
struct Frame {
    id: usize,
    /// `None` before it starts, or if its progress was dropped.
    expansion: Option<Box<Expansion>>,
}

/// A state part of the way through its moves.
#[derive(Default)]
struct Expansion {
    cursor: Cursor,
    to: Successor,
    /// Whether `to` holds a move whose value is awaited.
    waiting: bool,
    moves: usize,
    seen: Options,
    lease: Lease,
}

impl Expansion {
    fn start(&mut self, rules: &Rules, state: &[Int]) {
        self.cursor.start(rules, state);
        self.waiting = false;
        self.moves = 0;
        self.seen.clear();
    }

    fn bytes(&self) -> usize {
        BYTES_PER_EXPANSION + self.cursor.odometer.bytes() + self.to.bytes() + self.seen.bytes()
    }
}

enum Step {
    Solved(u32),
    Needs(usize),
}

impl Reference {
    pub(super) fn new(rules: Arc<Rules>) -> Self {
        let finest =
            if rules.without_values().is_some() { Question::Outcome } else { Question::Grundy };
        Self {
            algebra: algebra(rules.misere, finest),
            store: Store::new(rules.common_width()),
            rules,
            values: Vec::new(),
            stack: Vec::new(),
            stack_lease: Lease::default(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    #[inline]
    fn id(&mut self, state: &[Int], meter: &Meter) -> Result<usize> {
        let id = self.store.id(state, meter)?;
        if id == self.values.len() {
            self.values.push(UNKNOWN);
        }
        Ok(id)
    }

    pub(super) fn known(&mut self, state: &[Int]) -> Option<u32> {
        self.store.find(state).map(|id| self.values[id]).filter(|&value| value < ON_STACK)
    }

    /// What is found is kept, even when the budget ends.
    pub(super) fn value(&mut self, state: &[Int], meter: &Meter) -> Result<u32> {
        meter.afford(WORKING_COPIES * size_of_val(state))?;
        let root = self.id(state, meter)?;
        if self.values[root] < ON_STACK {
            return Ok(self.values[root]);
        }
        if self.stack.first().is_none_or(|bottom| bottom.id != root) {
            self.unwind();
            self.stack.push(Frame { id: root, expansion: None });
        }
        let mut stack = std::mem::take(&mut self.stack);
        let explored = self.explore(&mut stack, meter);
        self.stack = stack;
        let is_paused =
            explored.as_ref().is_err_and(|error| !error.is_input() && !error.is_obstacle());
        if !is_paused {
            self.unwind();
        }
        explored.map(|()| self.values[root])
    }

    /// Gives up a paused search, and frees its stack.
    pub(super) fn unwind(&mut self) {
        for frame in std::mem::take(&mut self.stack) {
            self.values[frame.id] = UNKNOWN;
        }
        self.stack_lease = Lease::default();
    }

    fn explore(&mut self, stack: &mut Vec<Frame>, meter: &Meter) -> Result<()> {
        let rules = self.rules.clone();
        let mut spare: Vec<Box<Expansion>> = Vec::new();
        while let Some(frame) = stack.last_mut() {
            let id = frame.id;
            self.values[id] = ON_STACK;
            meter.note(self.store.len(), Activity::ReachingPositions);
            meter.tick(STEPS_PER_VISIT + rules.width)?;
            let mut stop = None;
            let mut expansion = match frame.expansion.take() {
                Some(kept) => kept,
                None => {
                    let mut fresh = spare.pop().unwrap_or_default();
                    fresh.start(&rules, &self.store.state(id));
                    stop = rules.stop(&mut fresh.cursor.odometer.env, meter)?;
                    fresh
                }
            };
            let step = match stop {
                Some(outcome) => Step::Solved(self.algebra.stopped(outcome)),
                None => self.expand(&rules, &mut expansion, meter)?,
            };
            match step {
                Step::Solved(value) => {
                    self.values[id] = value;
                    stack.pop();
                    spare.push(expansion);
                }
                Step::Needs(next) if self.values[next] == ON_STACK => {
                    let path =
                        &stack[stack.iter().position(|frame| frame.id == next).unwrap_or(0)..];
                    let shown = |at: usize| rules.describe(&self.store.state(path[at].id));
                    return Err(cycle(&rules, path.len(), shown));
                }
                Step::Needs(next) => {
                    let depth = stack.len();
                    if depth > SHALLOW && expansion.moves < FEW_MOVES {
                        spare.push(expansion);
                    } else {
                        expansion.lease.cover(expansion.bytes(), meter)?;
                        stack[depth - 1].expansion = Some(expansion);
                    }
                    self.stack_lease.cover(2 * size_of::<Frame>() * depth, meter)?;
                    stack.push(Frame { id: next, expansion: None });
                }
            }
        }
        Ok(())
    }

    fn expand(&mut self, rules: &Rules, at: &mut Expansion, meter: &Meter) -> Result<Step> {
        while std::mem::take(&mut at.waiting) || at.cursor.advance(rules, &mut at.to, meter)? {
            let mut sum = 0;
            for (state, copies) in at.to.parts() {
                meter.tick(STEPS_PER_LOOKUP)?;
                let id = self.id(state, meter)?;
                if self.values[id] >= ON_STACK {
                    at.waiting = true;
                    return Ok(Step::Needs(id));
                }
                if copies.is_odd() {
                    sum ^= self.values[id];
                }
            }
            at.seen.insert(sum);
            at.moves += 1;
        }
        Ok(Step::Solved(self.algebra.value(&at.seen)))
    }
}

/// The error for a cycle of so many positions, given how each is shown.
pub(super) fn cycle(rules: &Rules, length: usize, shown: impl Fn(usize) -> String) -> Error {
    let first: Vec<_> = (0..length.min(MOST_SHOWN)).map(shown).collect();
    let (omitted, again, has_score) =
        (length - first.len(), first[0].clone(), rules.goal.has_score);
    Error::from(Fault::Cycle { omitted, again, first, has_score }).within(rules.source.whole())
}
