//! A rule, a table or a search as a program in C++, Python or Rust.
//!
//! `room` picks its type of number, `program` lowers the whole of it to the IR, and `print` writes that out.

mod comment;
mod header;
mod print;
mod program;
mod room;
mod solution;
mod tables;
#[cfg(test)]
mod tests;

use base::Result;
use base::error::Misuse;
pub use comment::comment_lines;
pub use program::Searching;
pub use room::fits_words;
pub use solution::{Body, Language, MoveFinder, PrintedMoves, Solution};
pub use tables::BoxOfValues;

impl Solution<'_> {
    pub fn source(&self, language: Language) -> Result<String> {
        if language == Language::Cpp
            && !self.game.alphabet().is_ascii()
            && program::has_words(self.game)
        {
            return ir::refuse("of");
        }
        if self.game.gives_words() && self.format().is_none() {
            return Err(Misuse::NoInput.into());
        }
        let room = self.room(language)?;
        let (functions, constants) = program::lower(self, language, &room)?;
        Ok(self.header(&room, language)
            + &print::source(language, &functions, &constants, room.is_wide)?)
    }
}
