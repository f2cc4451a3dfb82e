//! The moves that a player can choose from.

use super::Solver;
use crate::{Move, Position, Result};
use base::OrderBy;
use base::error::Misuse;
use std::collections::VecDeque;
use strategy::Walk;

/// Some or all of a position's moves, winning or not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LegalMoves {
    /// By part, then by kind, then by their choices.
    pub moves: Vec<Move>,
    /// Whether there are no others.
    pub is_complete: bool,
}

impl Solver {
    /// At most `most` legal moves. If there are more, each part and kind of move gets an equal
    /// share. A kind is passed over once its next move is hard to find.
    ///
    /// ```
    /// use nimwit::{Budget, Game, Solver};
    ///
    /// let game = Game::builtin("wythoff")?;
    /// let solver = Solver::new(&game, Budget::default());
    /// let legal = solver.legal_moves(&game.position("2 3")?, 100)?;
    /// assert_eq!((legal.moves.len(), legal.is_complete), (7, true));
    /// # Ok::<(), nimwit::Error>(())
    /// ```
    pub fn legal_moves(&self, position: &Position, most: usize) -> Result<LegalMoves> {
        if !position.game.is(self.game()) {
            return Err(Misuse::ForeignPosition.into());
        }
        let meter = self.meter();
        let kinds = self.game().any_rules().moves.len();
        let mut unopened =
            (0..position.parts.len()).flat_map(|part| (0..kinds).map(move |kind| (part, kind)));
        let mut waiting = VecDeque::new();
        let mut found = Vec::new();
        let mut is_complete = true;
        loop {
            let (part, kind, mut walk) = if let Some((part, kind)) = unopened.next() {
                let state = &position.parts[part];
                (part, kind, Walk::of_kind(position.game.rules_for(state)?, state, kind, &meter)?)
            } else if let Some(next) = waiting.pop_front() {
                next
            } else {
                break;
            };
            match meter.attempt(policy::ANY_MOVE, || walk.advance(|_| Ok(true), &meter))? {
                None => is_complete = false,
                Some(false) => {}
                Some(true) if found.len() == most => {
                    is_complete = false;
                    break;
                }
                Some(true) => {
                    found.push((kind, walk.current().in_part(part)));
                    waiting.push_back((part, kind, walk));
                }
            }
        }
        found.order_by(|(kind, found)| (found.part, *kind));
        Ok(LegalMoves { moves: found.into_iter().map(|(_, found)| found).collect(), is_complete })
    }
}
