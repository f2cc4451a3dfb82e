//! Splits a list of numbers, typed or pasted, into its fields.

use crate::{Error, Result};
use std::borrow::Cow;

/// The ASCII character that a pasted one stands for, or `None` for one that is invisible.
pub(crate) fn plain_char(c: char) -> Option<char> {
    match c {
        '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' | '\u{1A}' => None,
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(c as u32 - 0xFEE0),
        '、' => Some(','),
        '−' | '–' => Some('-'),
        c if c != '\n' && c.is_whitespace() => Some(' '),
        c => Some(c),
    }
}

/// The text with full-width forms, odd spaces and invisible marks made plain.
pub(crate) fn plain(text: &str) -> Cow<'_, str> {
    if text.bytes().fold(true, |plain, byte| plain & (0x20..0x7F).contains(&byte)) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.chars().filter_map(plain_char).collect())
}

/// A user's text, made short and safe for a message.
pub(crate) fn quoted(text: &str) -> String {
    let mut shown = String::from("`");
    for c in text.chars().take(40) {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown + if text.chars().nth(40).is_some() { "...`" } else { "`" }
}

/// The fields of a [`plain`] list: apart by spaces or commas, perhaps inside one pair of brackets.
pub(crate) fn fields(list: &str) -> Result<Vec<&str>> {
    let mut list = list.trim_ascii();
    if let Some((open, close)) =
        [('{', '}'), ('[', ']'), ('(', ')')].into_iter().find(|pair| list.starts_with(pair.0))
    {
        let inside = list[1..].strip_suffix(close);
        list = inside.ok_or_else(|| {
            Error::input(format!("the list opens with `{open}` but does not end with `{close}`"))
        })?;
    }
    let list = list.trim_ascii_end();
    let mut found: Vec<&str> = Vec::with_capacity(8);
    let (mut spaced, mut tight_comma) = (false, None);
    let mut rest = list.strip_suffix(',').unwrap_or(list);
    loop {
        let gap = rest.bytes().position(|byte| !matches!(byte, b' ' | b',' | b'\n'));
        let (gap, after) = rest.split_at(gap.unwrap_or(rest.len()));
        let commas = gap.bytes().filter(|&byte| byte == b',').count();
        if commas > usize::from(!found.is_empty() && !after.is_empty()) {
            return Err(Error::input("a number is missing beside a comma"));
        }
        if after.is_empty() {
            break;
        }
        let length = memchr::memchr3(b' ', b',', b'\n', after.as_bytes()).unwrap_or(after.len());
        let field = &after[..length];
        let group = found.last().filter(|last| last.len() <= 3 && field.len() == 3);
        match group {
            Some(last) if field.starts_with('0') && !(last.len() == 3 && last.starts_with('0')) => {
                return Err(grouped(last, gap, field));
            }
            Some(last) if gap == "," => tight_comma = tight_comma.or(Some((*last, field))),
            _ => spaced |= !found.is_empty() && gap != ",",
        }
        found.push(field);
        rest = &after[length..];
    }
    match tight_comma {
        Some((last, field)) if spaced => Err(grouped(last, ",", field)),
        _ => Ok(found),
    }
}

fn grouped(thousands: &str, gap: &str, units: &str) -> Error {
    let text = quoted(&format!("{thousands}{gap}{units}"));
    Error::input(format!("{text} may be one number or two: write numbers without grouping digits"))
}
