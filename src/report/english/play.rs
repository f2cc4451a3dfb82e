//! Lines of play, and what search has shown of a claim or a sample.

use crate::report::{Claimed, Coverage, Evidence, LineOfPlay};
use crate::{Game, Int, Outcome};
use base::outcome::Tally;

/// Nothing, if there was no budget left for even one move.
pub(super) fn line_of_play(game: &Game, line: &LineOfPlay, outcome: Outcome) -> String {
    if line.moves.is_empty() && !line.is_over {
        return String::new();
    }
    let mut text = String::from(match outcome {
        _ if game.has_score() => "\nBest play:",
        Outcome::Win => "\nA winning line:",
        Outcome::Draw => "\nA drawing line:",
        Outcome::Lose => "\nNo move wins. One line:",
    });
    let (players, mut turn) = (["first", "second"], line.first_turn);
    for played in &line.moves {
        text += &format!("\n  {} player: {}", players[turn], game.describe_move(played));
        turn ^= usize::from(!played.again);
    }
    if line.is_over {
        text + &format!("\n  the game is over, with the {} player to move", players[turn])
    } else {
        text + "\n  ..."
    }
}

pub(crate) fn searched_claim(tally: Tally, coverage: &Coverage) -> String {
    let extent = match coverage {
        Coverage::All => ", which are all that the region has".to_owned(),
        Coverage::UpTo(Some(most)) => {
            format!(", among them all whose numbers are at most {}", most.brief())
        }
        Coverage::UpTo(None) => String::new(),
        Coverage::Drawn => ", which are small and were drawn at random".to_owned(),
    };
    format!("tested, not proved: search agrees with the claim at {tally}{extent}.")
}

impl Evidence {
    /// Such as `the score is 3 (searched)`, and then the line of play.
    fn answer(&self, game: &Game, is_outcome: bool) -> String {
        let answer = match (self.score.as_ref().filter(|_| !is_outcome), &self.grundy, self.outcome)
        {
            (Some(score), ..) => format!("the score is {}", score.brief()),
            (_, Some(grundy), _) => format!("the Grundy value is {}", grundy.brief()),
            (.., Outcome::Win) => "the player to move wins".to_owned(),
            (.., Outcome::Lose) => "the player to move loses".to_owned(),
            (.., Outcome::Draw) => "the game is drawn".to_owned(),
        };
        format!("{answer} ({}).{}", self.basis, line_of_play(game, &self.line, self.outcome))
    }

    /// As the counterexample to a claim that has this value there.
    pub(crate) fn against_claim(&self, game: &Game, claimed: Claimed, value: &Int) -> String {
        let claim = match (claimed, value.is_zero()) {
            (Claimed::Wins, false) => "says that the player to move wins".to_owned(),
            (Claimed::Wins, true) => "says that the player to move does not win".to_owned(),
            (Claimed::Draws, false) => "says that it is a draw".to_owned(),
            (Claimed::Draws, true) => "says that it is no draw".to_owned(),
            _ => format!("gives {}", value.brief()),
        };
        let answer = self.answer(game, claimed != Claimed::Score);
        format!(
            "refuted: the smallest counterexample found is {}\nThe claim {claim}, but {answer}",
            self.shown
        )
    }

    /// As what the rules say, where a sample says otherwise.
    pub(crate) fn against_sample(&self, game: &Game) -> String {
        format!("\nAt {}, {}", self.shown, self.answer(game, false))
    }
}
