//! Finds the moves to a value by trying each legal move.

use crate::budget::Meter;
use crate::language::model::Rules;
use crate::language::{Cursor, Successor};
use crate::{Int, Move, Result};
use std::sync::Arc;

pub(crate) struct Walk {
    rules: Arc<Rules>,
    cursor: Cursor,
    to: Successor,
}

impl Walk {
    pub(crate) fn new(rules: Arc<Rules>, state: &[Int], meter: &Meter) -> Result<Self> {
        let mut cursor = Cursor::default();
        cursor.start(state);
        if rules.stop(&mut cursor.odometer.env, meter)?.is_some() {
            cursor.kind = rules.moves.len();
        }
        Ok(Self { rules, cursor, to: Successor::default() })
    }

    /// The index of the current kind of move, until all are done.
    pub(super) fn kind(&self) -> Option<usize> {
        Some(self.cursor.kind).filter(|&kind| kind < self.rules.moves.len())
    }

    pub(super) fn next_kind(&mut self) {
        self.cursor.next_kind();
    }

    pub(super) fn advance_within_kind(
        &mut self,
        mut wanted: impl FnMut(&Successor) -> Result<bool>,
        meter: &Meter,
    ) -> Result<bool> {
        while self.cursor.advance_within_kind(&self.rules, &mut self.to, meter)? {
            if wanted(&self.to)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Goes on to the next move whose result is wanted. False when there is none.
    pub(crate) fn advance(
        &mut self,
        mut wanted: impl FnMut(&Successor) -> Result<bool>,
        meter: &Meter,
    ) -> Result<bool> {
        while self.kind().is_some() {
            if self.advance_within_kind(&mut wanted, meter)? {
                return Ok(true);
            }
            self.next_kind();
        }
        Ok(false)
    }

    /// Up to `most` moves of each kind. Once it has one, it does not wait long for more.
    pub(crate) fn first_of_each_kind(mut self, most: usize, meter: &Meter) -> Result<Vec<Move>> {
        let mut found = Vec::new();
        while self.kind().is_some() {
            for _ in 0..most {
                let next = |meter: &Meter| self.advance_within_kind(|_| Ok(true), meter);
                let more = if found.is_empty() {
                    meter.within(meter.time_left(), next)?
                } else {
                    meter.attempt(meter.time_left() / 100, next)? == Some(true)
                };
                if !more {
                    break;
                }
                found.push(self.current());
            }
            self.next_kind();
        }
        Ok(found)
    }

    /// The move that [`Self::advance`] stopped at.
    pub(crate) fn current(&self) -> Move {
        let kind = &self.rules.moves[self.cursor.kind];
        Move::new(&kind.name, self.cursor.odometer.chosen(kind), &self.to)
    }
}
