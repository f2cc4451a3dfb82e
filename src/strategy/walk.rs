//! Finds the moves to a value by trying each legal move.

use crate::budget::Meter;
use crate::rules::model::Rules;
use crate::rules::{Cursor, Successor};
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

    /// Goes on to the next move whose result is wanted. False when there is none.
    pub(crate) fn advance(
        &mut self,
        mut wanted: impl FnMut(&Successor) -> Result<bool>,
        meter: &Meter,
    ) -> Result<bool> {
        while self.cursor.advance(&self.rules, &mut self.to, meter)? {
            if wanted(&self.to)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The move that [`Self::advance`] stopped at.
    pub(crate) fn current(&self) -> Move {
        let kind = &self.rules.moves[self.cursor.kind];
        Move::new(&kind.name, self.cursor.odometer.chosen(kind), &self.to)
    }
}
