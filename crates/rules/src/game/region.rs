//! The starting positions that a question is about.

use super::Game;
use crate::bounds::Bounds;
use crate::expr::{Expr, Type};
use base::budget::Meter;
use base::error::Misuse;
use base::{Argument, Int, Result};

/// The starting positions whose numbers are at most some bound, and which meet a condition.
/// The bound does not apply to the letters of a word.
#[derive(Clone, Debug)]
pub struct Region {
    most: Option<Int>,
    condition: Option<String>,
}

impl Region {
    /// Every starting position whose numbers are at most `most`.
    pub fn up_to(most: impl Into<Int>) -> Self {
        Self { most: Some(most.into()), condition: None }
    }

    /// Every starting position. It will not do for a table or a count.
    pub fn everywhere() -> Self {
        Self { most: None, condition: None }
    }

    /// Only the positions that meet `condition`, which is written in the rules language.
    #[must_use]
    pub fn only(self, condition: &str) -> Self {
        Self { condition: Some(condition.to_owned()), ..self }
    }

    #[doc(hidden)]
    pub fn condition(&self) -> Option<&str> {
        self.condition.as_deref()
    }

    #[doc(hidden)]
    pub fn read(&self, game: &Game, meter: &Meter) -> Result<Bounds> {
        if self.most.as_ref().is_some_and(Int::is_negative) {
            return Err(Misuse::NegativeBound.into());
        }
        let read = |text| game.expression(Argument::Condition, text, Type::Truth, meter);
        let condition = self.condition().map(read).transpose()?;
        let bounds = Bounds {
            most: self.most.clone().or(game.has_one_start().then_some(Int::ZERO)),
            condition,
        };
        Ok(if game.has_data() { bounds } else { bounds.with_every_letter(game.any_rules()) })
    }
}

impl Bounds {
    /// Only as much of it as lies within the game's `limits`.
    pub fn within_limits(self, game: &Game) -> Self {
        let Some(Bounds { most, condition }) = game.limits().cloned() else { return self };
        let conditions = condition.into_iter().chain(self.condition).collect();
        Self {
            most: self.most.into_iter().chain(most).min(),
            condition: Some(Expr::all(conditions)),
        }
    }
}
