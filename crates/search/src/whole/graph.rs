//! The game graph: numbers the positions that play reaches, and lists the moves from each.

use crate::store::Store;
use base::budget::{Activity, Meter};
use base::{Int, Outcome, Result};
use rules::{Cursor, Rules, Successor};
use std::sync::Arc;

const STEPS_PER_VISIT: usize = 8;
const STEPS_PER_MOVE: usize = 3;

/// What a move does beside leading somewhere.
#[derive(Clone, Default)]
pub(super) struct Step {
    pub(super) is_again: bool,
    /// What it adds to the score, and whether its player gains that.
    pub(super) points: Int,
    pub(super) is_gain: bool,
}

pub(super) struct GameGraph {
    pub(super) rules: Arc<Rules>,
    /// Whether its positions are sums. One is then held as the turn, and its parts in order, each
    /// after its width. Otherwise it is one state, for which the stops decide.
    of_sums: bool,
    store: Store,
    cursor: Cursor,
    to: Successor,
    /// For asking whether a part has a move.
    probe: (Cursor, Successor),
}

impl Step {
    pub(super) fn of(to: &Successor) -> Self {
        Self {
            is_again: to.is_again,
            points: to.points.clone().unwrap_or_default(),
            is_gain: false,
        }
    }
}

impl GameGraph {
    pub(super) fn new(rules: Arc<Rules>, of_sums: bool) -> Self {
        let store = Store::new(rules.common_width().filter(|_| !of_sums && rules.length.is_none()));
        let (cursor, to, probe) = Default::default();
        Self { rules, of_sums, store, cursor, to, probe }
    }

    /// How many positions have been met.
    pub(super) fn len(&self) -> usize {
        self.store.len()
    }

    /// The number of the position that has these parts, with this player to move.
    pub(super) fn id(
        &mut self,
        mut parts: Vec<&[Int]>,
        turn: usize,
        meter: &Meter,
    ) -> Result<usize> {
        if !self.of_sums {
            return self.store.id(parts[0], meter);
        }
        // The turn that a part holds is out of date.
        let first = usize::from(self.rules.goal.has_turn);
        parts.sort_by(|a, b| a[first..].cmp(&b[first..]));
        meter.afford(
            2 * size_of::<Int>() * parts.iter().map(|part| 1 + part.len()).sum::<usize>(),
        )?;
        let mut key = vec![Int::from(turn)];
        for part in parts {
            meter.tick(2 + part.len())?;
            // A part where nobody can move makes no difference, unless it keeps a stopped one company.
            let may_matter = self.rules.misere && !self.rules.stops.is_empty();
            if self.rules.goal.has_turn || may_matter || self.has_move(part, meter)? {
                key.push(part.len().into());
                key.extend(self.rules.goal.has_turn.then(|| turn.into()));
                key.extend_from_slice(&part[first..]);
            }
        }
        self.store.id(&key, meter)
    }

    fn has_move(&mut self, part: &[Int], meter: &Meter) -> Result<bool> {
        let (cursor, to) = &mut self.probe;
        cursor.start(&self.rules, part);
        let has_stopped = self.rules.stop(&mut cursor.odometer.env, meter)?.is_some();
        Ok(!has_stopped && cursor.advance(&self.rules, to, meter)?)
    }

    /// The number of the position after a move in one part.
    pub(super) fn after(
        &mut self,
        (parts, turn): (&[&[Int]], usize),
        part: usize,
        to: &Successor,
        meter: &Meter,
    ) -> Result<usize> {
        if let (false, Some((state, _))) = (self.of_sums, to.parts().next()) {
            return self.store.id(state, meter);
        }
        let mut after = [&parts[..part], &parts[part + 1..]].concat();
        for (state, copies) in to.parts() {
            let copies = copies.index().unwrap_or(usize::MAX);
            meter.afford(
                copies.saturating_add(after.len()).saturating_mul(2 * size_of::<&[Int]>()),
            )?;
            after.extend(std::iter::repeat_n(state, copies));
        }
        self.id(
            after,
            if self.rules.goal.has_turn && !to.is_again { 1 - turn } else { turn },
            meter,
        )
    }

    fn parts<'a>(&self, key: &'a [Int]) -> Vec<&'a [Int]> {
        if !self.of_sums {
            return vec![key];
        }
        let (mut parts, mut rest) = (Vec::new(), &key[1..]);
        while let Some((width, after)) = rest.split_first() {
            let part;
            (part, rest) = after.split_at(width.index().unwrap_or(0));
            parts.push(part);
        }
        parts
    }

    /// 1 if the second player is to move, where the players are told apart.
    pub(super) fn turn(&self, id: usize) -> usize {
        usize::from(self.rules.goal.has_turn && self.store.first_word(id) == 1)
    }

    pub(super) fn describe(&self, id: usize) -> String {
        let key = self.store.state(id);
        let parts = self.parts(&key).into_iter().map(|part| self.rules.describe(part));
        parts.collect::<Vec<_>>().join(" + ")
    }

    /// What `ending adds` at a position.
    pub(super) fn final_points(&mut self, id: usize, meter: &Meter) -> Result<Int> {
        self.cursor.start(&self.rules, &self.store.state(id));
        self.rules.final_points(&mut self.cursor.odometer.env, meter)
    }

    /// Visits each move with the position that it leads to. If there is none, it gives the outcome.
    pub(super) fn expand(
        &mut self,
        id: usize,
        visit: &mut dyn FnMut(Step, usize) -> Result<()>,
        meter: &Meter,
    ) -> Result<Option<Outcome>> {
        let (rules, key, turn) = (self.rules.clone(), self.store.state(id), self.turn(id));
        meter.note(self.len(), Activity::ReachingPositions);
        meter.tick(STEPS_PER_VISIT + key.len())?;
        let (parts, mut to) = (self.parts(&key), std::mem::take(&mut self.to));
        let mut ending = Some(rules.when_stuck());
        for (index, part) in parts.iter().enumerate() {
            if index > 0 && parts[index - 1] == *part {
                continue;
            }
            self.cursor.start(&rules, part);
            if let Some(stop) = rules.stop(&mut self.cursor.odometer.env, meter)? {
                let is_decided = !self.of_sums || (rules.misere && parts.len() == 1);
                ending = if is_decided { Some(stop) } else { ending };
                continue;
            }
            while self.cursor.advance(&rules, &mut to, meter)? {
                meter.tick(STEPS_PER_MOVE)?;
                let step = Step {
                    is_gain: rules.moves[self.cursor.kind].effects.is_gain,
                    ..Step::of(&to)
                };
                visit(step, self.after((&parts, turn), index, &to, meter)?)?;
                ending = None;
            }
        }
        self.to = to;
        Ok(ending)
    }
}
