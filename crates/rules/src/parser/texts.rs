//! Parses a text that `print` prints, such as `"Case {case}: {score}\n"`.

use super::Parser;
use crate::lexer::tokens;
use crate::source::{Source, Span};
use crate::syntax::Piece;
use base::Result;
use base::budget::Meter;
use base::error::Syntax;

const ESCAPES: [(&str, char); 3] = [("{{", '{'), ("}}", '}'), ("\\n", '\n')];

/// The pieces of what stands between the quotes.
pub(crate) fn parse_text(source: &Source, mut rest: Span, meter: &Meter) -> Result<Vec<Piece>> {
    let (mut pieces, mut literal) = (Vec::new(), String::new());
    while let Some(first) = source.slice(rest).chars().next() {
        let here = Span { start: rest.start, end: rest.start + first.len_utf8() };
        let escape = ESCAPES.iter().find(|(escape, _)| source.slice(rest).starts_with(escape));
        rest.start = here.end;
        match (escape, first) {
            (Some((_, meant)), _) => {
                literal.push(*meant);
                rest.start += 1;
            }
            (None, '{') if source.slice(rest).contains('}') => {
                let mut parser = Parser::of(source, tokens(source, rest, true)?, meter)?;
                pieces.push(Piece::Literal(std::mem::take(&mut literal)));
                pieces.push(Piece::Value(parser.expression()?));
                parser.expect("}")?;
                rest.start = parser.here().end;
            }
            (None, '{' | '}') => return Err(source.error(here, Syntax::LoneBrace(first))),
            (None, _) => literal.push(first),
        }
    }
    pieces.push(Piece::Literal(literal));
    Ok(pieces)
}
