//! Parses expressions and domains by precedence climbing.

use super::{DEEPEST, Parser, too_deep};
use crate::Result;
use crate::input::quoted;
use crate::language::lexer::Kind;
use crate::language::operator::{Binary, Unary, binding};
use crate::language::syntax::{Domain, Expr, Loop, Name, Shape};
use crate::numbers::read_literal;

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.nested(binding::IF)
    }

    /// An expression inside another, whose operators bind at least as tightly as `least`.
    fn nested(&mut self, least: u8) -> Result<Expr> {
        if self.depth > DEEPEST {
            return Err(too_deep(self.source, self.here()));
        }
        self.depth += 1;
        let parsed = self.operators(least);
        self.depth -= 1;
        parsed
    }

    fn operator(&self) -> Option<Binary> {
        if let Kind::Fixed(text) = self.peek() { Binary::named(text) } else { None }
    }

    fn operators(&mut self, least: u8) -> Result<Expr> {
        let first = self.here();
        let mut left = self.prefixed(least)?;
        // Whatever follows a series binds more loosely than it does.
        let mut below = binding::ATOM;
        loop {
            let level = self.operator().map(Binary::binding);
            let level = level.or(self.sees("in").then_some(binding::COMPARISON));
            let Some(level) = level.filter(|level| (least..below).contains(level)) else {
                return Ok(left);
            };
            let shape = match self.take("in") {
                true => Shape::In(Box::new(left), Box::new(self.domain()?)),
                false => self.series(left, level)?,
            };
            (left, below) = (Expr { shape, span: self.since(first) }, level);
        }
    }

    fn series(&mut self, first: Expr, level: u8) -> Result<Shape> {
        let mut rest: Vec<(Binary, Expr)> = Vec::new();
        while let Some(op) = self.operator().filter(|op| op.binding() == level) {
            let at = self.at;
            self.at += 1;
            let right = match op {
                Binary::Pow => self.nested(binding::MINUS)?,
                _ => self.operators(level + 1)?,
            };
            if op == Binary::BitXor {
                self.refuse_power(at, rest.last().map_or(&first, |last| &last.1), &right)?;
            }
            rest.push((op, right));
        }
        Ok(Shape::Series(Box::new(first), rest))
    }

    /// Refuses `10 ^ 6`, and `2 * 10^6` too, but not `n % 2 ^ 1`.
    #[inline(never)]
    fn refuse_power(&self, caret: usize, left: &Expr, right: &Expr) -> Result<()> {
        let (before, after) = (self.tokens[caret - 1], self.tokens[caret + 1]);
        let literals = matches!((&left.shape, &right.shape), (Shape::Number(_), Shape::Number(_)));
        let tight = before.span.end + 1 == after.span.start;
        if (before.kind, after.kind) == (Kind::Number, Kind::Number) && (literals || tight) {
            let cause = "`^` is exclusive or; for a power, write `**`, as in `10**6`";
            return Err(self.source.error(before.span.to(after.span), cause));
        }
        Ok(())
    }

    fn prefixed(&mut self, least: u8) -> Result<Expr> {
        let first = self.here();
        let shape = if self.take("-") {
            Shape::Prefix(Unary::Neg, Box::new(self.nested(binding::MINUS)?))
        } else if least <= binding::NOT && self.take("not") {
            Shape::Prefix(Unary::Not, Box::new(self.nested(binding::NOT)?))
        } else if self.take("if") {
            self.conditional()?
        } else {
            return self.atom();
        };
        Ok(Expr { shape, span: self.since(first) })
    }

    #[inline(never)]
    fn conditional(&mut self) -> Result<Shape> {
        let condition = self.expression()?;
        self.expect("then")?;
        let then = self.expression()?;
        self.expect("else")?;
        Ok(Shape::If(Box::new([condition, then, self.expression()?])))
    }

    pub(super) fn atom(&mut self) -> Result<Expr> {
        let first = self.here();
        let shape = if self.take("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            inner.shape
        } else if self.peek() == Kind::Number {
            self.number()?
        } else if self.peek() == Kind::Name {
            self.named()?
        } else {
            return Err(self.unexpected("an expression"));
        };
        Ok(Expr { shape, span: self.since(first) })
    }

    #[inline(never)]
    fn number(&mut self) -> Result<Shape> {
        let (span, text) = (self.here(), self.source.slice(self.here()));
        self.at += 1;
        let number = read_literal(text, self.meter).map_err(|e| e.at(self.source.place(span)))?;
        number.map(Shape::Number).ok_or_else(|| {
            let cause = format!("{} is not a number; to multiply, write `2 * x`", quoted(text));
            self.source.error(span, cause)
        })
    }

    #[inline(never)]
    fn named(&mut self) -> Result<Shape> {
        let name = self.name("a name")?;
        if let Some(index) = self.index()? {
            return Ok(Shape::Element(name, Box::new(index)));
        }
        if !self.take("(") {
            return Ok(Shape::Name(name.text));
        }
        let mut arguments = Vec::new();
        if !self.sees(")") {
            arguments.push(self.expression()?);
        }
        let loops = self.loops()?;
        if loops.is_empty() && self.take(",") {
            arguments.extend(self.list(")", Self::expression)?);
        } else {
            self.expect(")")?;
        }
        Ok(Shape::Call(name, arguments, loops))
    }

    pub(super) fn index(&mut self) -> Result<Option<Expr>> {
        if !self.take("[") {
            return Ok(None);
        }
        let index = self.expression()?;
        self.expect("]")?;
        Ok(Some(index))
    }

    pub(super) fn loops(&mut self) -> Result<Vec<Loop>> {
        let mut loops = Vec::new();
        while self.take("for") {
            let name = self.name("a name for the loop's variable")?;
            self.expect("in")?;
            loops.push(Loop { name, domain: self.domain()? });
        }
        Ok(loops)
    }

    #[inline(never)]
    pub(super) fn domain(&mut self) -> Result<Domain> {
        const FORMS: &str =
            "a domain is `a..b` (without `b`), `a..=b`, `{a, b, c}` or a set parameter";
        if self.take("{") {
            return self.list("}", Self::expression).map(Domain::Set);
        }
        if self.sees("[") {
            return Err(self.source.error(self.here(), FORMS));
        }
        let start = self.nested(binding::BIT_OR)?;
        let inclusive = self.take("..=");
        if inclusive || self.take("..") {
            return Ok(Domain::Range { start, end: self.nested(binding::BIT_OR)?, inclusive });
        }
        match start.shape {
            Shape::Name(text) => Ok(Domain::Named(Name { text, span: start.span })),
            _ => Err(self.source.error(start.span, FORMS)),
        }
    }
}
