//! The reference search: depth first, with a hash table and a stack of its own.
//!
//! It follows every move, even after finding a winning one, so that a cycle or a faulty rule below
//! a position is reported whatever the order of the moves.

use super::mex::Seen;
use super::store::Store;
use crate::budget::{Lease, Meter};
use crate::language::model::Rules;
use crate::language::{Cursor, Successor};
use crate::{Error, Int, Outcome, Result};
use std::sync::Arc;

const UNKNOWN: u32 = u32::MAX;
const ON_STACK: u32 = u32::MAX - 1;
/// Below this depth, a state that has tried few moves forgets them, and tries them again later.
/// That makes a long chain cost a few bytes a move.
const SHALLOW: usize = 2000;
const FEW_MOVES: usize = 8;

pub(super) struct Sparse {
    rules: Arc<Rules>,
    store: Store,
    values: Vec<u32>,
}

/// A state part of the way through its moves.
#[derive(Default)]
struct Expansion {
    cursor: Cursor,
    to: Successor,
    /// Whether `to` holds a move whose value is awaited.
    waiting: bool,
    moves: usize,
    seen: Seen,
    lease: Lease,
}

enum Step {
    Solved(u32),
    Needs(usize),
}

impl Sparse {
    pub(super) fn new(rules: Arc<Rules>) -> Self {
        Self { store: Store::new(rules.width), rules, values: Vec::new() }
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
        let root = self.id(state, meter)?;
        if self.values[root] == UNKNOWN {
            let mut stack = vec![(root, None)];
            let explored = self.explore(&mut stack, meter);
            stack.into_iter().for_each(|(id, _)| self.values[id] = UNKNOWN);
            explored?;
        }
        Ok(self.values[root])
    }

    fn explore(
        &mut self,
        stack: &mut Vec<(usize, Option<Box<Expansion>>)>,
        meter: &Meter,
    ) -> Result<()> {
        let (rules, mut spare, mut lease) = (self.rules.clone(), Vec::new(), Lease::default());
        let two_valued = rules.without_values().is_some();
        while let Some((id, kept)) = stack.last_mut() {
            let id = *id;
            self.values[id] = ON_STACK;
            meter.note(self.store.len(), "positions reached by search");
            let fresh = kept.is_none();
            let mut expansion: Box<Expansion> =
                kept.take().or_else(|| spare.pop()).unwrap_or_default();
            let mut stop = None;
            if fresh {
                expansion.cursor.start(&self.store.state(id));
                expansion.seen.clear();
                (expansion.waiting, expansion.moves) = (false, 0);
                stop = rules.stop(&mut expansion.cursor.odometer.env, meter)?;
            }
            let step = match stop {
                Some(outcome) => Step::Solved(u32::from(outcome == Outcome::Win)),
                None => self.expand(&rules, &mut expansion, meter)?,
            };
            match step {
                Step::Solved(value) => {
                    self.values[id] = if two_valued { value.min(1) } else { value };
                    stack.pop();
                    spare.push(expansion);
                }
                Step::Needs(next) if self.values[next] == ON_STACK => {
                    return Err(self.cycle(stack, next));
                }
                Step::Needs(next) => {
                    let depth = stack.len();
                    if depth > SHALLOW && expansion.moves < FEW_MOVES {
                        spare.push(expansion);
                    } else {
                        let bytes = 600 + expansion.cursor.odometer.bytes() + expansion.to.bytes();
                        expansion.lease.cover(bytes + expansion.seen.bytes(), meter)?;
                        stack[depth - 1].1 = Some(expansion);
                    }
                    lease.cover(16 * depth, meter)?;
                    stack.push((next, None));
                }
            }
        }
        Ok(())
    }

    fn expand(&mut self, rules: &Rules, at: &mut Expansion, meter: &Meter) -> Result<Step> {
        while std::mem::take(&mut at.waiting) || at.cursor.advance(rules, &mut at.to, meter)? {
            let mut sum = 0;
            for (state, copies) in at.to.parts() {
                let id = self.id(state, meter)?;
                if self.values[id] >= ON_STACK {
                    at.waiting = true;
                    return Ok(Step::Needs(id));
                }
                sum ^= if copies.is_odd() { self.values[id] } else { 0 };
            }
            at.seen.insert(sum);
            at.moves += 1;
        }
        Ok(Step::Solved(if rules.misere && at.moves == 0 { 1 } else { at.seen.mex() }))
    }

    fn cycle<T>(&self, stack: &[(usize, T)], again: usize) -> Error {
        let ids: Vec<_> = stack.iter().map(|frame| frame.0).skip_while(|&id| id != again).collect();
        let show = |&id: &usize| format!("({})", self.rules.describe(&self.store.state(id)));
        let mut path: Vec<_> = ids.iter().take(12).map(show).collect();
        path.extend((ids.len() > 12).then(|| format!("... {} more ...", ids.len() - 12)));
        path.push(show(&again));
        let cause = format!("the game has a cycle, so it may never end: {}", path.join(" -> "));
        Error::input(cause).at(&self.rules.source.name)
    }
}
