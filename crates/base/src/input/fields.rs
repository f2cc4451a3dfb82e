//! Splits a list of numbers, typed or pasted, into its fields.

use crate::error::Reading;
use crate::{Error, Result};
use std::borrow::Cow;

/// How far a full-width form is from its ASCII character.
const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;

/// The ASCII character that a pasted one stands for, or `None` for one that is invisible.
pub fn plain_char(c: char) -> Option<char> {
    match c {
        '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' | '\u{1A}' => None,
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(c as u32 - FULL_WIDTH_OFFSET),
        '、' => Some(','),
        '−' | '–' => Some('-'),
        c if c != '\n' && c.is_whitespace() => Some(' '),
        c => Some(c),
    }
}

/// The text with full-width forms, odd spaces and invisible marks made plain.
pub fn plain(text: &str) -> Cow<'_, str> {
    // Unlike `all`, a fold has no early exit, so it is vectorised.
    if text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte)) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.chars().filter_map(plain_char).collect())
}

/// The fields of a [`plain`] list: apart by spaces or commas, perhaps inside one pair of brackets.
/// A row that a spreadsheet has saved will also do.
pub fn fields(list: &str) -> Result<Vec<&str>> {
    let mut list = list.trim_ascii();
    if memchr::memchr2(b';', b'"', list.as_bytes()).is_some() {
        return cells(list);
    }
    if let Some((open, close)) =
        [('{', '}'), ('[', ']'), ('(', ')')].into_iter().find(|pair| list.starts_with(pair.0))
    {
        let inside = list[1..].strip_suffix(close);
        list = inside.ok_or(Reading::Unclosed { open, close })?;
    }
    let list = list.trim_ascii_end();
    let mut found: Vec<&str> = Vec::with_capacity(8);
    // `1,234` is two numbers in `1,234,5`, but may be one where other gaps are wider: `1,234 5`.
    let mut spaced = false;
    let mut tight_comma = None;
    let mut rest = list.strip_suffix(',').unwrap_or(list);
    loop {
        let gap = rest.bytes().position(|byte| !matches!(byte, b' ' | b',' | b'\n'));
        let (gap, after) = rest.split_at(gap.unwrap_or(rest.len()));
        let commas = gap.bytes().filter(|&byte| byte == b',').count();
        if commas > usize::from(!found.is_empty() && !after.is_empty()) {
            return Err(Reading::MissingBesideComma.into());
        }
        if after.is_empty() {
            break;
        }
        let length = memchr::memchr3(b' ', b',', b'\n', after.as_bytes()).unwrap_or(after.len());
        let field = &after[..length];
        // A field of three after a short one may be a group of digits, and with a leading zero it is.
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

/// Cells that may be in quotes, or apart by semicolons. A cell such as `"1,234"` stays one field,
/// and so is never read as two numbers. Only a cell that stands alone may hold a whole list.
fn cells(row: &str) -> Result<Vec<&str>> {
    let gap = [';', ','].into_iter().find(|&gap| split_outside_quotes(row, gap).nth(1).is_some());
    let mut cells: Vec<_> = split_outside_quotes(row, gap.unwrap_or(' ')).map(unquoted).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    match cells[..] {
        [only] if only.contains([' ', '{', '[', '(']) && !only.contains([';', '"']) => fields(only),
        _ if gap.is_some() && cells.contains(&"") => Err(Reading::MissingBesideComma.into()),
        _ => Ok(cells.into_iter().filter(|cell| !cell.is_empty()).collect()),
    }
}

fn split_outside_quotes(row: &str, gap: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    row.split(move |c| {
        is_quoted ^= c == '"';
        c == gap && !is_quoted
    })
}

fn unquoted(cell: &str) -> &str {
    let cell = cell.trim_ascii();
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(cell, str::trim_ascii)
}

fn grouped(thousands: &str, gap: &str, units: &str) -> Error {
    Reading::GroupedDigits(format!("{thousands}{gap}{units}")).into()
}
