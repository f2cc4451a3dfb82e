//! Who wins a position.

use std::fmt;

/// The result of perfect play, for the player about to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player to move wins.
    Win,
    /// The player to move loses.
    Lose,
}

impl Outcome {
    pub(crate) fn lost_if(lost: bool) -> Self {
        if lost { Self::Lose } else { Self::Win }
    }

    /// `"win"` or `"lose"`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Lose => "lose",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
