//! Cuts a text into tokens, and tells newcomers what to write for the symbols of other languages.

use super::source::{Source, Span};
use crate::Result;

pub(crate) const RESERVED: [&str; 16] = [
    "param", "state", "require", "ending", "win", "lose", "move", "if", "then", "else", "for",
    "in", "and", "or", "not", "divides",
];

/// Longer symbols come before their prefixes.
const SYMBOLS: [&str; 29] = [
    "..=", "..", "**", "<<", ">>", "<=", ">=", "==", "!=", "+=", "-=", "(", ")", "[", "]", "{",
    "}", ",", "=", "<", ">", "+", "-", "*", "/", "%", "&", "|", "^",
];

const FOREIGN: [(&[&str], &str); 15] = [
    (&["&&"], "write `and`"),
    (&["||"], "write `or`"),
    (&["//"], "write `/` to divide, which rounds down, or `#` to start a comment"),
    (&["/*"], "write `#` to start a comment"),
    (&["==="], "write `==`"),
    (&["<>", "≠"], "write `!=`"),
    (&["=<", "≤"], "write `<=`"),
    (&["=>", "≥"], "write `>=`"),
    (&["×"], "write `*`"),
    (&["...", "…", "..<"], "write `a..b` for a range without `b`, or `a..=b` with it"),
    (&["*=", "/=", "%=", "^=", "|=", "&=", "<<=", ">>="], "write it out, as in `n = n / 2`"),
    (&["!"], "write `not`"),
    (&[";"], "a comma goes between assignments, and nothing after a declaration"),
    (&["."], "numbers are whole, and functions are called as in `len(p)`"),
    (&["?", ":"], "write `if c then a else b`, and put a move's result in `{ }`"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Number,
    Name,
    /// A reserved word or a symbol.
    Fixed(&'static str),
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) span: Span,
}

/// The tokens, with [`Kind::End`] last.
pub(super) fn tokens(source: &Source) -> Result<Vec<Token>> {
    let (mut tokens, mut start) = (Vec::<Token>::new(), 0);
    while let Some(first) = source.text[start..].chars().next() {
        let rest = &source.text[start..];
        let until = |stop: fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
        let (kind, length) = match first {
            ' ' | '\n' => (None, 1),
            '#' => (None, until(|c| c == '\n')),
            _ if first.is_ascii_digit() || first.is_alphabetic() || first == '_' => {
                let length = until(|c| !c.is_ascii_digit() && !c.is_alphabetic() && c != '_');
                let reserved = RESERVED.into_iter().find(|&word| word == &rest[..length]);
                let open = if first.is_ascii_digit() { Kind::Number } else { Kind::Name };
                (Some(reserved.map_or(open, Kind::Fixed)), length)
            }
            _ => {
                let symbol = symbol(rest, first).map_err(|(length, cause)| {
                    source.error(Span { start, end: start + length }, cause)
                })?;
                (Some(Kind::Fixed(symbol)), symbol.len())
            }
        };
        tokens.extend(kind.map(|kind| Token { kind, span: Span { start, end: start + length } }));
        start += length;
    }
    let end = tokens.last().map_or(0, |token| token.span.end);
    tokens.push(Token { kind: Kind::End, span: Span { start: end, end } });
    Ok(tokens)
}

fn symbol(rest: &str, first: char) -> Result<&'static str, (usize, String)> {
    let ours = SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol));
    let longer = |form: &str| form.len() > ours.map_or(0, str::len) && rest.starts_with(form);
    let foreign = FOREIGN.iter().find_map(|(forms, advice)| {
        forms.iter().find(|form| longer(form)).map(|form| (form, advice))
    });
    if let Some((form, advice)) = foreign {
        return Err((form.len(), format!("`{form}` is not in the language: {advice}")));
    }
    ours.ok_or_else(|| {
        let (shown, code) = (first.escape_debug(), first as u32);
        let hint = if first == '\u{FFFD}' { "; save the file as UTF-8" } else { "" };
        (first.len_utf8(), format!("unexpected character `{shown}` (U+{code:04X}){hint}"))
    })
}
