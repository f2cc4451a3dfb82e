//! Text in UTF-8 as people type it, with any line ending.

mod fields;
mod line_ends;
mod lines;

use crate::Result;
use crate::error::Reading;
pub use crate::words::UNDECODED;
pub use fields::{fields, plain, plain_char};
pub use lines::Lines;

/// Reads a whole text of at most `longest` bytes. Every line of the result ends in `\n`.
pub fn read_text(source: impl std::io::Read, longest: usize) -> Result<String> {
    let mut lines = Lines::new(source, longest);
    let mut text = String::new();
    while let Some((_, line)) = lines.next_line()? {
        if text.len() + line.len() > longest {
            return Err(Reading::TextTooLong { most: longest }.into());
        }
        text.extend([&line, "\n"]);
    }
    Ok(text)
}
