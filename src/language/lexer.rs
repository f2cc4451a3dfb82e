//! Cuts a text into tokens.

use super::source::{Source, Span};
use crate::Result;
use crate::error::Syntax;

pub(crate) const RESERVED: [&str; 16] = [
    "param", "state", "require", "ending", "win", "lose", "move", "if", "then", "else", "for",
    "in", "and", "or", "not", "divides",
];

/// Longer symbols come before their prefixes.
const SYMBOLS: [&str; 29] = [
    "..=", "..", "**", "<<", ">>", "<=", ">=", "==", "!=", "+=", "-=", "(", ")", "[", "]", "{",
    "}", ",", "=", "<", ">", "+", "-", "*", "/", "%", "&", "|", "^",
];

/// Symbols of other languages. Longer ones come before their prefixes here too.
const FOREIGN: [&str; 28] = [
    "&&", "||", "//", "/*", "===", "<>", "≠", "=<", "≤", "=>", "≥", "×", "...", "…", "..<", "*=",
    "/=", "%=", "^=", "|=", "&=", "<<=", ">>=", "!", ";", ".", "?", ":",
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
        if let Some(kind) = kind {
            tokens.push(Token { kind, span: Span { start, end: start + length } });
        }
        start += length;
    }
    let end = tokens.last().map_or(0, |token| token.span.end);
    tokens.push(Token { kind: Kind::End, span: Span { start: end, end } });
    Ok(tokens)
}

/// The symbol that the text begins with, or else the length of what is wrong, and what that is.
fn symbol(rest: &str, first: char) -> Result<&'static str, (usize, Syntax)> {
    let ours = SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol));
    let is_longer = |form: &&str| form.len() > ours.map_or(0, str::len) && rest.starts_with(form);
    if let Some(form) = FOREIGN.into_iter().find(is_longer) {
        return Err((form.len(), Syntax::Foreign(form)));
    }
    ours.ok_or((first.len_utf8(), Syntax::Character(first)))
}
