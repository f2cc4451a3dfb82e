//! The principal variation: play that shows who wins a position.

use super::Solver;
use crate::report::LineOfPlay;
use crate::{Basis, Outcome, Position, Question, Result};
use base::budget::Meter;
use base::error::Recover;

const MOST_MOVES: usize = 6;

impl Solver {
    /// Best play for both sides, as far as the rest of the question's budget allows.
    pub(super) fn line_of_play(&self, mut position: Position, meter: &Meter) -> Result<LineOfPlay> {
        let mut line = LineOfPlay { moves: Vec::new(), is_over: false };
        let play = || {
            while line.moves.len() < MOST_MOVES {
                let answer = self.solve_within(&position, Question::Outcome, meter)?;
                // The line is shown as fact.
                if answer.basis() == Basis::Conjectured {
                    break;
                }
                let played = match answer.winning_move(meter)? {
                    Some(winning) => winning,
                    None => match answer.stalling_move(meter)? {
                        Some(stalling) if answer.outcome() == Outcome::Lose => stalling,
                        // A winning move exists and was not found, and any other would mislead.
                        Some(_) => break,
                        None => {
                            line.is_over = true;
                            break;
                        }
                    },
                };
                position = position.after(&played)?;
                line.moves.push(played);
            }
            Ok(())
        };
        meter.attempt(policy::LINE_OF_PLAY, play).unless_unsettled()?;
        Ok(line)
    }
}
