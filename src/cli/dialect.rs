//! What someone's own solution reads and prints.

use super::failure::{Failure, Result};
use arguments::Protocol;
use nimwit::{Case, Game, Int, Outcome};

const WINS: [&str; 6] = ["win", "yes", "first", "alice", "true", "1"];
const LOSSES: [&str; 6] = ["lose", "no", "second", "bob", "false", "0"];

/// The game's `input` and `output` where it has them, and otherwise the flags.
pub struct Dialect<'a> {
    game: &'a Game,
    protocol: &'a Protocol,
}

impl<'a> Dialect<'a> {
    pub fn new(game: &'a Game, has_own_input: bool, protocol: &'a Protocol) -> Result<Self> {
        if has_own_input && (protocol.count_line || protocol.one_per_run) {
            return Err(Failure::Usage(
                "the game has an `input`, so --count-line and --one-per-run do not apply; \
                 replace it with --input"
                    .into(),
            ));
        }
        Ok(Self { game, protocol })
    }

    pub fn takes_one_case(&self) -> bool {
        self.protocol.one_per_run
    }

    pub fn input(&self, cases: &[Case]) -> Result<String> {
        let head = if self.protocol.count_line { format!("{}\n", cases.len()) } else { "".into() };
        Ok(head + &self.game.write_input(cases)?)
    }

    /// The right line for the case at an index of its file.
    pub fn answer(&self, case: &Case, index: usize) -> String {
        match self.given_word(case.outcome) {
            Some(word) if case.grundy.is_none() => word.to_owned(),
            _ => self.game.write_answer(case, index as u64 + 1),
        }
    }

    /// Whether a line is the right answer to a case. `None` if it is no answer at all.
    pub fn is_right(&self, case: &Case, index: usize, line: &str) -> Option<bool> {
        if let Some(grundy) = &case.grundy {
            let is_number = line.bytes().all(|byte| byte.is_ascii_digit());
            return is_number.then(|| line.parse::<Int>().is_ok_and(|value| value == *grundy));
        }
        let line = normalised(line);
        let mut other = case.clone();
        other.outcome = if case.outcome == Outcome::Win { Outcome::Lose } else { Outcome::Win };
        let states = |case: &Case| {
            let has_line = self.game.has_output() || self.given_word(case.outcome).is_some();
            has_line && normalised(&self.answer(case, index)) == line
        };
        let is_usual = |case: &Case| {
            let words = if case.outcome == Outcome::Win { WINS } else { LOSSES };
            !self.game.has_output() && words.contains(&line.as_str())
        };
        // The user's own words come before the usual ones.
        match (states(case), states(&other)) {
            (false, false) => (is_usual(case) || is_usual(&other)).then(|| is_usual(case)),
            (is_right, _) => Some(is_right),
        }
    }

    fn given_word(&self, outcome: Outcome) -> Option<&str> {
        let Protocol { win_word, lose_word, .. } = self.protocol;
        if outcome == Outcome::Win { win_word } else { lose_word }.as_deref()
    }
}

/// Without regard to case, or to the spaces between words.
fn normalised(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}
