//! Parses expressions and domains by precedence climbing.

use super::{DEEPEST, Parser};
use crate::Result;
use crate::error::{Expected, Named, Syntax};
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
            return Err(self.source.error(self.here(), Syntax::TooDeep { most: DEEPEST }));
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
            let level = match self.operator() {
                Some(op) => op.binding(),
                None if self.sees("in") => binding::COMPARISON,
                None => return Ok(left),
            };
            if !(least..below).contains(&level) {
                return Ok(left);
            }
            let shape = if self.take("in") {
                Shape::In(Box::new(left), Box::new(self.domain()?))
            } else {
                self.series(left, level)?
            };
            left = Expr { shape, span: self.since(first) };
            below = level;
        }
    }

    /// Operands joined by operators that all bind as tightly as `level`.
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
                let left = rest.last().map_or(&first, |(_, operand)| operand);
                self.refuse_power(at, left, &right)?;
            }
            rest.push((op, right));
        }
        rest.shrink_to_fit();
        Ok(Shape::Series(Box::new(first), rest))
    }

    /// Refuses `10 ^ 6`, and `2 * 10^6` too, but not `n % 2 ^ 1`.
    #[inline(never)]
    fn refuse_power(&self, caret: usize, left: &Expr, right: &Expr) -> Result<()> {
        let before = self.tokens[caret - 1];
        let after = self.tokens[caret + 1];
        let literals = matches!((&left.shape, &right.shape), (Shape::Number(_), Shape::Number(_)));
        let tight = before.span.end + 1 == after.span.start;
        if (before.kind, after.kind) == (Kind::Number, Kind::Number) && (literals || tight) {
            return Err(self.source.error(before.span.to(after.span), Syntax::CaretAsPower));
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
            return Err(self.unexpected(Expected::Expression));
        };
        Ok(Expr { shape, span: self.since(first) })
    }

    #[inline(never)]
    fn number(&mut self) -> Result<Shape> {
        let span = self.here();
        let text = self.source.slice(span);
        self.at += 1;
        let number = read_literal(text, self.meter)
            .map_err(|error| error.within(self.source.place(span)))?;
        number
            .map(Shape::Number)
            .ok_or_else(|| self.source.error(span, Syntax::NotANumber(text.to_owned())))
    }

    #[inline(never)]
    fn named(&mut self) -> Result<Shape> {
        let name = self.name(Expected::Expression)?;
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
            let name = self.name(Expected::Name(Named::LoopVariable))?;
            self.expect("in")?;
            loops.push(Loop { name, domain: self.domain()? });
        }
        Ok(loops)
    }

    #[inline(never)]
    pub(super) fn domain(&mut self) -> Result<Domain> {
        if self.take("{") {
            return self.list("}", Self::expression).map(Domain::Set);
        }
        if self.sees("[") {
            return Err(self.source.error(self.here(), Syntax::Domain));
        }
        let start = self.nested(binding::BIT_OR)?;
        let inclusive = self.take("..=");
        if inclusive || self.take("..") {
            return Ok(Domain::Range { start, end: self.nested(binding::BIT_OR)?, inclusive });
        }
        match start.shape {
            Shape::Name(text) => Ok(Domain::Named(Name { text, span: start.span })),
            _ => Err(self.source.error(start.span, Syntax::Domain)),
        }
    }
}
