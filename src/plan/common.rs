//! What the engines of every length of a game's array share.

use super::pieces::PieceSearch;
use crate::{Game, Question, Result};
use base::budget::Meter;
use guess::SharedFormulas;
use kernel::{Decomposition, Theorem};
use rules::Rules;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) struct Common {
    pub(crate) formulas: Arc<SharedFormulas>,
    /// `None` unless the game is a sum.
    pieces: Mutex<Option<PieceSearch>>,
}

impl Common {
    pub(crate) fn new(game: &Game) -> Self {
        let decomposition = Decomposition::of_sum(game.any_rules()).ok().flatten();
        let pieces = decomposition.map(|it| PieceSearch::new(game, it, Question::Grundy));
        Self { formulas: SharedFormulas::new(game).into(), pieces: pieces.into() }
    }

    fn pieces(&self) -> MutexGuard<'_, Option<PieceSearch>> {
        self.pieces.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the game is a sum, and a rule for each piece may yet be proved.
    pub(crate) fn may_be_sum(&self) -> bool {
        self.pieces().as_ref().is_some_and(|search| !search.has_failed())
    }

    /// What is already proved for every length, at one of them.
    pub(super) fn theorem_for(&self, rules: &Arc<Rules>) -> Option<Theorem> {
        match self.pieces().as_ref().and_then(PieceSearch::theorem) {
            Some(sum) => sum.at_length(rules),
            None => self.formulas.proofs.theorem(Question::Outcome)?.at_length(rules),
        }
    }

    /// Gives the pieces one turn, and then the theorem about their sum if there is one.
    pub(crate) fn add_pieces(&self, meter: &Meter) -> Result<Option<Theorem>> {
        self.pieces().as_mut().map_or(Ok(None), |search| search.step(meter))
    }
}
