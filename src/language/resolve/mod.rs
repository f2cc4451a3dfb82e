//! Gives the names in an expression their meaning, and checks its types.

mod moves;

use super::expr::{Array, Domain, Expr, Items, Loop, Type};
use super::operator::{Binary, Fold, Unary, binding};
use super::parser::DEEPEST;
use super::source::{Source, Span, unknown};
use super::syntax::{self, Name, Shape};
use crate::error::{Meaning, Misused, Syntax};
use crate::{Error, Int, Result};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// What a name stands for.
#[derive(Clone, Debug)]
pub(super) enum Referent {
    Constant(Int),
    Set(Arc<[Int]>),
    /// A variable or a local.
    Number(Expr),
    Array(Array),
    /// A name that exists but may not be used here, and why.
    Barred(Misused),
}

pub(super) type Names = FxHashMap<String, Referent>;

pub(super) struct Resolver<'a> {
    source: &'a Source,
    globals: &'a Names,
    /// Choices and loop variables, innermost last.
    locals: Vec<(String, Referent)>,
    depth: usize,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(source: &'a Source, globals: &'a Names) -> Self {
        Self { source, globals, locals: Vec::new(), depth: 0 }
    }

    fn bind(&mut self, name: &Name, referent: Referent) -> Result<()> {
        if self.locals.len() >= DEEPEST {
            return Err(self.source.error(name.span, Meaning::TooManyLocals { most: DEEPEST }));
        }
        self.locals.push((name.text.clone(), referent));
        Ok(())
    }

    fn find(&self, name: &str) -> Option<&Referent> {
        let local = self.locals.iter().rfind(|(declared, _)| declared == name);
        local.map(|(_, referent)| referent).or_else(|| self.globals.get(name))
    }

    fn referent(&self, name: &str, span: Span) -> Result<Referent> {
        match self.find(name) {
            Some(Referent::Barred(why)) => Err(self.misused(span, name, *why)),
            Some(referent) => Ok(referent.clone()),
            None => {
                let known = self.globals.keys().chain(self.locals.iter().map(|(name, _)| name));
                Err(self
                    .source
                    .error(span, Meaning::UnknownName(unknown(name, known.map(String::as_str)))))
            }
        }
    }

    #[inline(never)]
    pub(super) fn misused(&self, span: Span, name: &str, how: Misused) -> Error {
        self.source.error(span, Meaning::Misused(name.to_owned(), how))
    }

    pub(super) fn number(&mut self, expr: &syntax::Expr) -> Result<Expr> {
        self.typed(expr, Type::Number)
    }

    pub(super) fn typed(&mut self, expr: &syntax::Expr, wanted: Type) -> Result<Expr> {
        let resolved = self.any(expr)?;
        self.check(&resolved, wanted, expr.span).map(|()| resolved)
    }

    fn check(&self, found: &Expr, wanted: Type, span: Span) -> Result<()> {
        match wanted {
            _ if found.kind() == wanted => Ok(()),
            Type::Truth => Err(self.source.error(span, Meaning::ExpectedCondition)),
            Type::Number => Err(self.source.error(span, Meaning::ExpectedNumber)),
        }
    }

    fn any(&mut self, expr: &syntax::Expr) -> Result<Expr> {
        self.deeper(1, expr.span, |this| match &expr.shape {
            Shape::Number(number) => Ok(Expr::Const(number.clone())),
            Shape::Name(name) => this.scalar(name, expr.span),
            Shape::Element(name, index) => this.element(name, index),
            Shape::Prefix(op, operand) => this.unary(*op, operand),
            Shape::Series(first, rest) => this.series(first, rest),
            Shape::In(member, domain) => {
                Ok(Expr::In(this.number(member)?.into(), this.domain(domain)?.into()))
            }
            Shape::If(parts) => {
                let condition = this.typed(&parts[0], Type::Truth)?;
                let then = this.any(&parts[1])?;
                let otherwise = this.typed(&parts[2], then.kind())?;
                Ok(Expr::If([condition, then, otherwise].into()))
            }
            Shape::Call(name, arguments, loops) => this.call(name, arguments, loops),
        })
    }

    /// Bounds the height of the result, since everything that walks it recurses.
    fn deeper<T>(
        &mut self,
        by: usize,
        span: Span,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.depth + by > DEEPEST + 1 {
            return Err(self.source.error(span, Syntax::TooDeep { most: DEEPEST }));
        }
        self.depth += by;
        let result = work(self);
        self.depth -= by;
        result
    }

    fn scalar(&self, name: &str, span: Span) -> Result<Expr> {
        match self.referent(name, span)? {
            Referent::Constant(value) => Ok(Expr::Const(value)),
            Referent::Number(expr) => Ok(expr),
            Referent::Set(_) => Err(self.misused(span, name, Misused::SetAsNumber)),
            _ => Err(self.misused(span, name, Misused::ArrayAsNumber)),
        }
    }

    fn element(&mut self, name: &Name, index: &syntax::Expr) -> Result<Expr> {
        match self.referent(&name.text, name.span)? {
            Referent::Array(array) => Ok(Expr::Element(array, self.number(index)?.into())),
            _ => Err(self.misused(name.span, &name.text, Misused::NotAnArray)),
        }
    }

    fn unary(&mut self, op: Unary, operand: &syntax::Expr) -> Result<Expr> {
        Ok(Expr::unary(op, self.typed(operand, op.takes())?))
    }

    /// A long series of `and`, `or`, `+` or `^` becomes a fold, so that it is not deep.
    fn series(&mut self, first: &syntax::Expr, rest: &[(Binary, syntax::Expr)]) -> Result<Expr> {
        let op = rest.first().map_or(Binary::Add, |(op, _)| *op);
        let fold = match op {
            _ if op.binding() == binding::COMPARISON => return self.comparison(first, rest),
            Binary::Or => Fold::Any,
            Binary::And => Fold::All,
            Binary::Add | Binary::Sub if rest.len() > 2 => Fold::Sum,
            Binary::BitXor if rest.len() > 2 => Fold::Xor,
            _ => {
                return self.deeper(rest.len().saturating_sub(1), first.span, |this| {
                    let mut left = this.number(first)?;
                    for (op, right) in rest {
                        left = Expr::binary(*op, left, this.number(right)?);
                    }
                    Ok(left)
                });
            }
        };
        let mut items = vec![self.typed(first, fold.takes())?];
        for (op, item) in rest {
            items.push(match op {
                Binary::Sub => self.unary(Unary::Neg, item)?,
                _ => self.typed(item, fold.takes())?,
            });
        }
        Ok(Expr::Fold(fold, Items::List(items)))
    }

    fn comparison(
        &mut self,
        first: &syntax::Expr,
        rest: &[(Binary, syntax::Expr)],
    ) -> Result<Expr> {
        let left = self.any(first)?;
        if !rest.iter().all(|(op, _)| matches!(op, Binary::Eq | Binary::Ne)) {
            self.check(&left, Type::Number, first.span)?;
        }
        let links = rest.iter().map(|(op, right)| Ok((*op, self.typed(right, left.kind())?)));
        Ok(match <[_; 1]>::try_from(links.collect::<Result<Vec<_>>>()?) {
            Ok([(op, right)]) => Expr::binary(op, left, right),
            Err(links) => Expr::Chain(left.into(), links),
        })
    }

    fn call(
        &mut self,
        name: &Name,
        arguments: &[syntax::Expr],
        loops: &[syntax::Loop],
    ) -> Result<Expr> {
        if let Some(op) = Unary::named(&name.text) {
            return match (arguments, loops) {
                ([operand], []) => self.unary(op, operand),
                _ => Err(self.misused(name.span, &name.text, Misused::TakesOneNumber)),
            };
        }
        let fold = Fold::named(&name.text).ok_or_else(|| self.unknown_function(name))?;
        let items = self.items(fold.takes(), arguments, loops)?;
        match (fold, &items) {
            (Fold::Len, Items::List(_)) => {
                Err(self.misused(name.span, &name.text, Misused::TakesAnArray))
            }
            (Fold::Len, Items::Array(Array::State { length: Some(length), .. })) => {
                Ok(Expr::Const((*length).into()))
            }
            _ => Ok(Expr::Fold(fold, items)),
        }
    }

    fn items(
        &mut self,
        kind: Type,
        arguments: &[syntax::Expr],
        loops: &[syntax::Loop],
    ) -> Result<Items> {
        if let ([item], [_, ..]) = (arguments, loops) {
            let (loops, item) = self.looped(loops, |this| this.typed(item, kind))?;
            return Ok(Items::Each(item.into(), loops));
        }
        if let ([syntax::Expr { shape: Shape::Name(name), .. }], Type::Number) = (arguments, kind) {
            match self.find(name) {
                Some(Referent::Array(array)) => return Ok(Items::Array(*array)),
                Some(Referent::Set(members)) => {
                    let each = Loop {
                        local: self.locals.len(),
                        domain: Domain::Constants(members.clone()),
                    };
                    return Ok(Items::Each(Expr::Local(each.local).into(), vec![each]));
                }
                _ => {}
            }
        }
        Ok(Items::List(arguments.iter().map(|item| self.typed(item, kind)).collect::<Result<_>>()?))
    }

    #[inline(never)]
    fn unknown_function(&self, name: &Name) -> Error {
        let known =
            Unary::functions().map(Unary::text).chain(Fold::ALL.iter().map(|fold| fold.text()));
        self.source.error(name.span, Meaning::UnknownFunction(unknown(&name.text, known)))
    }

    /// Resolves `loops`, and `body` with their variables in scope.
    fn looped<T>(
        &mut self,
        loops: &[syntax::Loop],
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<Loop>, T)> {
        let outer = self.locals.len();
        let mut resolved = Vec::new();
        for each in loops {
            let local = self.locals.len();
            let domain =
                self.deeper(resolved.len(), each.name.span, |this| this.domain(&each.domain))?;
            resolved.push(Loop { local, domain });
            self.bind(&each.name, Referent::Number(Expr::Local(local)))?;
        }
        let span = loops.first().map_or(Span::default(), |each| each.name.span);
        let body = self.deeper(loops.len(), span, body)?;
        self.locals.truncate(outer);
        Ok((resolved, body))
    }

    fn domain(&mut self, domain: &syntax::Domain) -> Result<Domain> {
        Ok(match domain {
            syntax::Domain::Range { start, end, inclusive } => {
                let (first, end) = (self.number(start)?, self.number(end)?);
                if *inclusive { Domain::Range(first, end) } else { Domain::below(first, end) }
            }
            syntax::Domain::Set(members) => {
                let members =
                    members.iter().map(|member| self.number(member)).collect::<Result<Vec<_>>>()?;
                match members.iter().map(Expr::as_constant).collect() {
                    Some(constants) => Domain::Constants(ascending(constants)),
                    None => Domain::Set(members),
                }
            }
            syntax::Domain::Named(name) => match self.referent(&name.text, name.span)? {
                Referent::Set(members) => Domain::Constants(members),
                _ => return Err(self.misused(name.span, &name.text, Misused::NotASet)),
            },
        })
    }
}

pub(super) fn ascending(mut members: Vec<Int>) -> Arc<[Int]> {
    members.sort();
    members.dedup();
    members.into()
}
