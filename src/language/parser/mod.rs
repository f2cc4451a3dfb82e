//! Tokens to syntax.

mod declarations;
mod expressions;

use super::lexer::{Kind, RESERVED, Token, tokens};
use super::source::{Source, Span, suggestion};
use super::syntax::{Declaration, Expr, Name};
use crate::budget::Meter;
use crate::input::quoted;
use crate::{Error, Result};

pub(super) const DEEPEST: usize = 256;

pub(super) fn parse_rules(source: &Source, meter: &Meter) -> Result<Vec<Declaration>> {
    let mut parser = Parser::new(source, meter)?;
    let mut declarations = Vec::new();
    while parser.peek() != Kind::End {
        declarations.push(parser.declaration()?);
    }
    Ok(declarations)
}

pub(super) fn parse_expression(source: &Source, meter: &Meter) -> Result<Expr> {
    let mut parser = Parser::new(source, meter)?;
    let expression = parser.expression()?;
    match parser.peek() {
        Kind::End => Ok(expression),
        _ => Err(parser.unexpected("an operator or the end")),
    }
}

pub(super) fn too_deep(source: &Source, span: Span) -> Error {
    source.error(span, format!("expressions nest at most {DEEPEST} deep"))
}

struct Parser<'a> {
    source: &'a Source,
    meter: &'a Meter,
    tokens: Vec<Token>,
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn new(source: &'a Source, meter: &'a Meter) -> Result<Self> {
        Ok(Self { source, meter, tokens: tokens(source)?, at: 0, depth: 0 })
    }

    fn peek(&self) -> Kind {
        self.tokens[self.at].kind
    }

    fn here(&self) -> Span {
        self.tokens[self.at].span
    }

    /// From `first` to the last token taken.
    fn since(&self, first: Span) -> Span {
        first.to(self.tokens[self.at - 1].span)
    }

    fn sees(&self, text: &'static str) -> bool {
        self.peek() == Kind::Fixed(text)
    }

    fn take(&mut self, text: &'static str) -> bool {
        let seen = self.sees(text);
        self.at += usize::from(seen);
        seen
    }

    fn expect(&mut self, text: &'static str) -> Result<()> {
        if self.take(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    fn name(&mut self, what: &str) -> Result<Name> {
        if self.peek() != Kind::Name {
            return Err(self.unexpected(what));
        }
        let span = self.here();
        self.at += 1;
        Ok(Name { text: self.source.slice(span).to_owned(), span })
    }

    /// Items apart by commas, up to and with the closing bracket.
    fn list<T>(&mut self, close: &'static str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(item(self)?);
            if !self.take(",") && !self.sees(close) {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    #[inline(never)]
    fn unexpected(&self, expected: &str) -> Error {
        let text = self.source.slice(self.here());
        let after_number = self.at > 0 && self.tokens[self.at - 1].kind == Kind::Number;
        let hint = match self.peek() {
            Kind::Fixed("=") => "; to compare, write `==`".to_owned(),
            Kind::Fixed("if") if expected == "`)`" => {
                "; a loop has no filter, so write `if c then x else 0` for its item".to_owned()
            }
            Kind::Fixed("(") if after_number => "; to multiply, write `*`".to_owned(),
            Kind::Fixed(word) if RESERVED.contains(&word) && expected.contains("name") => {
                ", which is a reserved word".to_owned()
            }
            Kind::Name => match text {
                "mod" => "; write `%`".to_owned(),
                "xor" => "; write `^`".to_owned(),
                "to" => "; write `a..=b`".to_owned(),
                "where" | "when" => "; write `if`".to_owned(),
                _ if text.len() > 2 => suggestion(text, RESERVED),
                _ => String::new(),
            },
            _ => String::new(),
        };
        let found = if self.peek() == Kind::End { "the end".to_owned() } else { quoted(text) };
        self.source.error(self.here(), format!("expected {expected}, found {found}{hint}"))
    }
}
