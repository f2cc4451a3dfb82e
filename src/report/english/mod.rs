//! All that the library says in words. It names no option of any front end: see [`crate::Remedy`].

mod advice;
mod arguments;
mod digits;
mod errors;
mod mistakes;
mod results;
mod theorems;

pub(crate) use advice::advice;
pub(super) use arguments::failure;
pub(crate) use results::{verification, within_limits};

const NOT_UTF8: &str = "unexpected bytes that are not text (U+FFFD); save the file as UTF-8";

/// A user's text in backquotes, cut short and with control characters escaped.
fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut shown = String::from("`");
    for c in text.chars().take(LONGEST) {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown + if text.chars().nth(LONGEST).is_some() { "...`" } else { "`" }
}

/// `1 number`, `2 numbers`.
fn count_of(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
