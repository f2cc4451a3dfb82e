//! Positions and moves.

use super::Game;
use crate::layout::Layout;
use crate::model::Rules;
use crate::successor::Successor;
use base::error::Misuse;
use base::{Int, Outcome, Result};
use std::sync::Arc;

/// Of many equal parts, this many are kept, or one more if their number is odd.
const EQUAL_PARTS_KEPT: usize = 8;
/// About what a part takes beside its numbers.
pub(super) const BYTES_PER_PART: usize = 48;

/// A position of a game: one part, or a sum of several.
#[derive(Clone, Debug)]
pub struct Position {
    #[doc(hidden)]
    pub game: Game,
    #[doc(hidden)]
    pub parts: Arc<[Vec<Int>]>,
}

impl Position {
    /// For each part of the sum, every state variable in the order of declaration, with a letter as
    /// its index. An array `q[] = …` comes after the others. Where there are several arrays of no
    /// fixed length, the lengths of all but the first follow at the end.
    ///
    /// If the game [has a turn](Game::has_turn), that comes first. A grid is an array of no fixed
    /// length: its cells, then where each row ends, then the number of rows.
    pub fn parts(&self) -> &[Vec<Int>] {
        &self.parts
    }

    /// 1 if the second player is to move, in a game that [has a turn](Game::has_turn), and otherwise 0.
    pub fn turn(&self) -> usize {
        self.parts.first().map_or(0, |state| self.game.any_rules().turn(state))
    }

    /// What a final score means for the player to move.
    pub fn outcome_of_score(&self, score: &Int) -> Outcome {
        self.game.any_rules().outcome_of_score(score, self.turn())
    }

    /// The position after one of its moves. In a game with Grundy values, pairs are left out of more
    /// than nine equal parts until eight or nine remain, which changes no value.
    pub fn after(&self, played: &Move) -> Result<Position> {
        let rules = self.game.any_rules();
        let width = self.parts.get(played.part).ok_or(Misuse::ForeignMove)?.len();
        let mut results = Vec::new();
        for Part { state, copies } in &played.to {
            let is_state = Layout::of_state(&rules.variables, state).is_some()
                && rules.negative_slot(state).is_none()
                && rules.is_well_formed(state);
            if !is_state || (state.len() != width && !rules.resizes) {
                return Err(Misuse::ForeignMove.into());
            }
            let kept = match copies.index().unwrap_or(usize::MAX) {
                all if all < EQUAL_PARTS_KEPT || rules.without_values().is_some() => all,
                _ => EQUAL_PARTS_KEPT + usize::from(copies.is_odd()),
            };
            let bytes = BYTES_PER_PART + size_of_val(&**state);
            self.game
                .reading_meter()
                .afford(kept.saturating_add(results.len()).saturating_mul(bytes))?;
            results.extend(std::iter::repeat_n(state.clone(), kept));
        }
        let mut parts = self.parts.to_vec();
        if rules.goal.has_turn && !played.again {
            parts.iter_mut().for_each(|part| part[0] = Int::from(1 - self.turn()));
        }
        parts.splice(played.part..=played.part, results);
        Ok(Position { game: self.game.clone(), parts: parts.into() })
    }
}

/// A move, and where it leads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The name of its kind in the rules.
    pub name: String,
    /// Each choice in order. The elements of an array choice are named `x[0]`, `x[1]` and so on.
    pub with: Vec<(String, Int)>,
    /// The index of the part it is made in.
    pub part: usize,
    /// What replaces that part.
    pub to: Vec<Part>,
    /// Whether the same player moves next.
    pub again: bool,
    /// What it adds to the score, in a game that has one. What the second player gains is negative.
    pub points: Option<Int>,
    /// The index of its kind, since several may share a name.
    pub(super) kind: usize,
}

/// Equal parts that a move leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// Every state variable, as in [`Position::parts`].
    pub state: Vec<Int>,
    /// How many there are.
    pub copies: Int,
}

impl Move {
    /// The same move, made in a part of a sum.
    #[doc(hidden)]
    pub fn in_part(self, part: usize) -> Self {
        Self { part, ..self }
    }

    #[doc(hidden)]
    pub fn new(rules: &Rules, kind: usize, with: Vec<(String, Int)>, to: &Successor) -> Self {
        let (again, points) = (to.is_again, to.points.clone());
        let to = to
            .parts()
            .map(|(state, copies)| Part { state: state.to_vec(), copies: copies.clone() });
        let name = rules.moves[kind].name.clone();
        Self { name, with, part: 0, to: to.collect(), again, points, kind }
    }
}
