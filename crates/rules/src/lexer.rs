//! Cuts a text into tokens.

use super::operator::Binary;
use super::source::{Source, Span};
use base::Result;
use base::error::Syntax;

const KEYWORDS: [&str; 13] = [
    "param", "state", "require", "ending", "win", "lose", "move", "if", "then", "else", "for",
    "in", "not",
];

/// The words that cannot be names.
pub(crate) fn reserved() -> impl Iterator<Item = &'static str> {
    let operators = Binary::ALL.iter().map(|op| op.text());
    KEYWORDS.into_iter().chain(operators.filter(|text| text.starts_with(char::is_alphabetic)))
}

/// The symbols that are no operators.
const PUNCTUATION: [&str; 13] =
    ["..=", "..", "+=", "-=", "(", ")", "[", "]", "{", "}", ",", "=", ";"];

/// Symbols of other languages. Longer ones come before their prefixes.
const FOREIGN: [&str; 27] = [
    "&&", "||", "//", "/*", "===", "<>", "≠", "=<", "≤", "=>", "≥", "×", "...", "…", "..<", "*=",
    "/=", "%=", "^=", "|=", "&=", "<<=", ">>=", "!", ".", "?", ":",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Number,
    Name,
    /// `'A'`
    Letter,
    /// `"AB"`
    Text,
    /// A reserved word or a symbol.
    Fixed(&'static str),
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) span: Span,
}

/// The quotes round a text that may span lines, and hold quotes.
pub(super) const LONG_QUOTE: &str = "\"\"\"";

/// The tokens of a stretch, with [`Kind::End`] last. With `until_brace`, the first `}` that closes
/// nothing ends them.
pub(super) fn tokens(source: &Source, stretch: Span, until_brace: bool) -> Result<Vec<Token>> {
    let (mut tokens, mut start, mut braces) = (Vec::<Token>::new(), stretch.start, 0);
    while let Some(first) = source.text[start..stretch.end].chars().next() {
        let rest = &source.text[start..stretch.end];
        let until = |stop: fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
        let (kind, length) = match first {
            ' ' | '\n' => (None, 1),
            '#' => (None, until(|c| c == '\n')),
            '"' | '\'' => {
                let unclosed = |length| Span { start, end: start + length };
                let length = quoted_length(rest, first)
                    .map_err(|(length, cause)| source.error(unclosed(length), cause))?;
                (Some(if first == '"' { Kind::Text } else { Kind::Letter }), length)
            }
            _ if first.is_ascii_digit() || first.is_alphabetic() || first == '_' => {
                let length = until(|c| !c.is_ascii_digit() && !c.is_alphabetic() && c != '_');
                let reserved = reserved().find(|&word| word == &rest[..length]);
                let open = if first.is_ascii_digit() { Kind::Number } else { Kind::Name };
                (Some(reserved.map_or(open, Kind::Fixed)), length)
            }
            '.' if is_field(rest) => (Some(Kind::Fixed(".")), 1),
            _ => {
                let symbol = symbol(rest, first).map_err(|(length, cause)| {
                    let cause = as_python(rest, &tokens).unwrap_or(cause);
                    source.error(Span { start, end: start + length }, cause)
                })?;
                (Some(Kind::Fixed(symbol)), symbol.len())
            }
        };
        if let Some(kind) = kind {
            tokens.push(Token { kind, span: Span { start, end: start + length } });
        }
        start += length;
        braces += i32::from(first == '{') - i32::from(first == '}');
        if until_brace && braces < 0 {
            break;
        }
    }
    let end = tokens.last().map_or(stretch.start, |token| token.span.end);
    tokens.push(Token { kind: Kind::End, span: Span { start: end, end } });
    Ok(tokens)
}

/// The length of the letter or text that `rest` begins with, quotes included.
fn quoted_length(rest: &str, quote: char) -> Result<usize, (usize, Syntax)> {
    if let Some(inside) = rest.strip_prefix(LONG_QUOTE) {
        let end = inside.find(LONG_QUOTE).ok_or((3, Syntax::UnclosedLongQuote))?;
        // The last three of a run of quotes close it.
        return Ok(rest.len() - inside[end..].trim_start_matches('"').len());
    }
    let inside = &rest[1..];
    let mut chars = inside.chars();
    if let ('\'', Some(letter), Some('\'')) = (quote, chars.next(), chars.next()) {
        return Ok(2 + letter.len_utf8());
    }
    match inside.find([quote, '\n']).filter(|&end| inside[end..].starts_with(quote)) {
        Some(end) if quote == '"' => Ok(end + 2),
        Some(end) => Err((end + 2, Syntax::NotOneLetter)),
        None => Err((1, Syntax::UnclosedQuote(quote))),
    }
}

/// Whether `rest` begins with the point of `m.x`, and not of the method in `p.sort()`.
fn is_field(rest: &str) -> bool {
    let after = rest[1..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    rest[1..].starts_with(|c: char| c.is_alphabetic() || c == '_') && !after.starts_with('(')
}

/// The mistake, if `rest` begins with the colon of `p[1:3]` or the method of `p.sort()`.
fn as_python(rest: &str, before: &[Token]) -> Option<Syntax> {
    if let Some(method) = rest.strip_prefix('.') {
        let length = method.find(|c: char| !c.is_alphabetic() && c != '_').unwrap_or(method.len());
        return (length > 0).then(|| Syntax::Method(method[..length].to_owned()));
    }
    let count = |bracket| before.iter().filter(|token| token.kind == Kind::Fixed(bracket)).count();
    (rest.starts_with(':') && count("[") > count("]")).then_some(Syntax::ColonInSlice)
}

/// The symbol that the text begins with, or else the length of what is wrong, and what that is.
fn symbol(rest: &str, first: char) -> Result<&'static str, (usize, Syntax)> {
    let symbols = PUNCTUATION.into_iter().chain(Binary::ALL.iter().map(|op| op.text()));
    let ours = symbols.filter(|symbol| rest.starts_with(symbol)).max_by_key(|symbol| symbol.len());
    let is_longer = |form: &&str| form.len() > ours.map_or(0, str::len) && rest.starts_with(form);
    if let Some(form) = FOREIGN.into_iter().find(is_longer) {
        return Err((form.len(), Syntax::Foreign(form)));
    }
    ours.ok_or((first.len_utf8(), Syntax::Character(first)))
}
