//! Source code, pictures and MONA files.

mod code;
mod mona;
mod picture;

pub use code::Language;
pub(crate) use code::{Body, Solution};
pub(crate) use mona::mona;
pub use picture::Plot;
pub(crate) use picture::{Axis, Chart, Marks};

/// A user's text as lines that are harmless after a comment mark in any target language.
fn comment_lines(mark: &str, text: &str) -> String {
    // A backslash could join the next line to the comment; bidirectional marks could disguise code.
    let harmless = |c: char| {
        c != '\\'
            && !c.is_control()
            && !matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}')
    };
    let line = |line: &str| {
        format!("{mark} {}", line.replace(|c| !harmless(c), " ").replace("??", "? ?"))
            .trim_end()
            .to_owned()
            + "\n"
    };
    text.lines().map(line).collect()
}
