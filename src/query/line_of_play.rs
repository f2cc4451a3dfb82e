//! The principal variation: play that shows who wins a position.

use super::{Answer, Solver};
use crate::report::{Evidence, LineOfPlay};
use crate::{Basis, Outcome, Position, Question, Result};
use base::budget::Meter;
use base::error::Recover;

impl Answer {
    /// With its position as `shown`, and at most so many moves of play.
    pub(super) fn evidence(&self, shown: String, most: usize, meter: &Meter) -> Result<Evidence> {
        let line = self.solved.solver.line_of_play(self.solved.position.clone(), most, meter)?;
        let (score, grundy) = (self.score().cloned(), self.grundy().cloned());
        Ok(Evidence { shown, outcome: self.outcome(), score, grundy, basis: self.basis(), line })
    }
}

impl Solver {
    /// Best play for both sides, up to so many moves and as far as the rest of the question's budget allows.
    pub(super) fn line_of_play(
        &self,
        mut position: Position,
        most: usize,
        meter: &Meter,
    ) -> Result<LineOfPlay> {
        let mut line =
            LineOfPlay { first_turn: position.turn(), moves: Vec::new(), is_over: false };
        let play = || {
            while line.moves.len() < most {
                let answer = self.solve_within(&position, Question::Outcome, meter)?;
                // The line is shown as fact.
                if answer.basis() == Basis::Conjectured {
                    break;
                }
                let best = match answer.solved.evaluation {
                    Some(_) => self.strongest_move(&position, meter)?,
                    None => answer.winning_move(meter)?,
                };
                let played = match best {
                    Some(best) => best,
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
