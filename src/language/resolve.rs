//! Gives the names in an expression their meaning, and checks its types.

use super::model::{Array, Domain, Expr, Items, Loop};
use super::operator::{Binary, Fold, Unary, binding};
use super::parser::{DEEPEST, too_deep};
use super::source::{Source, Span, suggestion};
use super::syntax::{self, Name, Shape};
use crate::input::quoted;
use crate::{Error, Int, Result};
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Number,
    Truth,
}

#[derive(Clone, Debug)]
pub(super) enum Meaning {
    Constant(Int),
    Set(Arc<[Int]>),
    Slot(usize),
    Array(Array),
    /// A name that exists but may not be used here, and why.
    Barred(&'static str),
}

pub(super) type Names = FxHashMap<String, Meaning>;

pub(super) struct Resolver<'a> {
    pub(super) source: &'a Source,
    pub(super) globals: &'a Names,
    /// Choices and loop variables, innermost last. Each has the next slot after the state's.
    pub(super) locals: Vec<(String, Meaning)>,
    width: usize,
    depth: usize,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(source: &'a Source, globals: &'a Names, width: usize) -> Self {
        Self { source, globals, locals: Vec::new(), width, depth: 0 }
    }

    pub(super) fn next_slot(&self) -> usize {
        self.width + self.locals.len()
    }

    pub(super) fn bind(&mut self, name: &Name, meaning: Meaning) -> Result<()> {
        if self.locals.len() >= DEEPEST {
            let cause =
                format!("at most {DEEPEST} choices and loop variables can be in use at once");
            return Err(self.source.error(name.span, cause));
        }
        self.locals.push((name.text.clone(), meaning));
        Ok(())
    }

    pub(super) fn find(&self, name: &str) -> Option<&Meaning> {
        let local = self.locals.iter().rev().find(|local| local.0 == name);
        local.map(|local| &local.1).or_else(|| self.globals.get(name))
    }

    pub(super) fn meaning(&self, name: &str, span: Span) -> Result<Meaning> {
        match self.find(name) {
            Some(Meaning::Barred(why)) => Err(self.fault(span, name, why)),
            Some(meaning) => Ok(meaning.clone()),
            None => {
                let locals = self.locals.iter().map(|local| &*local.0);
                let hint = match &*name.to_lowercase() {
                    "true" | "false" => "; write a comparison, such as `0 == 0`".to_owned(),
                    _ => suggestion(name, self.globals.keys().map(|name| &**name).chain(locals)),
                };
                Err(self.source.error(span, format!("unknown name {}{hint}", quoted(name))))
            }
        }
    }

    #[inline(never)]
    pub(super) fn fault(&self, span: Span, name: &str, cause: &str) -> Error {
        self.source.error(span, format!("{} {cause}", quoted(name)))
    }

    pub(super) fn number(&mut self, expr: &syntax::Expr) -> Result<Expr> {
        self.typed(expr, Type::Number)
    }

    pub(super) fn typed(&mut self, expr: &syntax::Expr, wanted: Type) -> Result<Expr> {
        let (resolved, found) = self.any(expr)?;
        self.check(found, wanted, expr.span).map(|()| resolved)
    }

    fn check(&self, found: Type, wanted: Type, span: Span) -> Result<()> {
        let cause = match wanted {
            _ if found == wanted => return Ok(()),
            Type::Truth => "expected a condition, found a number; compare it, as in `x != 0`",
            Type::Number => {
                "expected a number, found a condition; join conditions with `and` or `or`, \
                 or write `if c then 1 else 0`"
            }
        };
        Err(self.source.error(span, cause))
    }

    fn any(&mut self, expr: &syntax::Expr) -> Result<(Expr, Type)> {
        self.deeper(1, expr.span, |this| match &expr.shape {
            Shape::Number(number) => Ok((Expr::Const(number.clone()), Type::Number)),
            Shape::Name(name) => Ok((this.scalar(name, expr.span)?, Type::Number)),
            Shape::Element(name, index) => Ok((this.element(name, index)?, Type::Number)),
            Shape::Prefix(op, operand) => this.unary(*op, operand),
            Shape::Series(first, rest) => this.series(first, rest),
            Shape::In(member, domain) => Ok((
                Expr::In(this.number(member)?.into(), this.domain(domain)?.into()),
                Type::Truth,
            )),
            Shape::If(parts) => {
                let condition = this.typed(&parts[0], Type::Truth)?;
                let (then, kind) = this.any(&parts[1])?;
                Ok((Expr::If([condition, then, this.typed(&parts[2], kind)?].into()), kind))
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
            return Err(too_deep(self.source, span));
        }
        self.depth += by;
        let result = work(self);
        self.depth -= by;
        result
    }

    fn scalar(&self, name: &str, span: Span) -> Result<Expr> {
        match self.meaning(name, span)? {
            Meaning::Constant(value) => Ok(Expr::Const(value)),
            Meaning::Slot(slot) => Ok(Expr::Slot(slot)),
            Meaning::Set(_) => Err(self.fault(span, name, "is a set; use it after `in`")),
            _ => Err(self.fault(span, name, "is an array; pick an element, as in `p[0]`")),
        }
    }

    fn element(&mut self, name: &Name, index: &syntax::Expr) -> Result<Expr> {
        let Meaning::Array(array) = self.meaning(&name.text, name.span)? else {
            return Err(self.fault(name.span, &name.text, "is not an array"));
        };
        let index = self.number(index)?;
        if let (Array::State(slots), Expr::Const(index)) = (&array, &index)
            && let Some(slot) = index.index().and_then(|index| slots.clone().nth(index))
        {
            return Ok(Expr::Slot(slot));
        }
        Ok(Expr::Element(array, index.into()))
    }

    fn unary(&mut self, op: Unary, operand: &syntax::Expr) -> Result<(Expr, Type)> {
        let operand =
            self.typed(operand, if op == Unary::Not { Type::Truth } else { Type::Number })?;
        let applied = match (op, operand) {
            (Unary::Neg, Expr::Const(value)) => Expr::Const(-&value),
            (_, operand) => Expr::Unary(op, operand.into()),
        };
        Ok((applied, if op.gives_truth() { Type::Truth } else { Type::Number }))
    }

    fn series(
        &mut self,
        first: &syntax::Expr,
        rest: &[(Binary, syntax::Expr)],
    ) -> Result<(Expr, Type)> {
        let op = rest.first().map_or(Binary::Add, |link| link.0);
        if op.binding() == binding::COMPARISON {
            return self.comparison(first, rest);
        }
        let (fold, kind) = match op {
            Binary::Or => (Fold::Any, Type::Truth),
            Binary::And => (Fold::All, Type::Truth),
            Binary::Add | Binary::Sub if rest.len() > 2 => (Fold::Sum, Type::Number),
            Binary::BitXor if rest.len() > 2 => (Fold::Xor, Type::Number),
            _ => {
                return self.deeper(rest.len().saturating_sub(1), first.span, |this| {
                    let mut left = this.number(first)?;
                    for (op, right) in rest {
                        left = Expr::binary(*op, left, this.number(right)?);
                    }
                    Ok((left, Type::Number))
                });
            }
        };
        let mut items = vec![self.typed(first, kind)?];
        for (op, item) in rest {
            items.push(match op {
                Binary::Sub => self.unary(Unary::Neg, item)?.0,
                _ => self.typed(item, kind)?,
            });
        }
        Ok((Expr::Fold(fold, Items::List(items)), kind))
    }

    fn comparison(
        &mut self,
        first: &syntax::Expr,
        rest: &[(Binary, syntax::Expr)],
    ) -> Result<(Expr, Type)> {
        let (left, kind) = self.any(first)?;
        if !rest.iter().all(|link| matches!(link.0, Binary::Eq | Binary::Ne)) {
            self.check(kind, Type::Number, first.span)?;
        }
        let links = rest.iter().map(|(op, right)| Ok((*op, self.typed(right, kind)?)));
        let compared = match <[_; 1]>::try_from(links.collect::<Result<Vec<_>>>()?) {
            Ok([(op, right)]) => Expr::binary(op, left, right),
            Err(links) => Expr::Chain(left.into(), links),
        };
        Ok((compared, Type::Truth))
    }

    fn call(
        &mut self,
        name: &Name,
        arguments: &[syntax::Expr],
        loops: &[syntax::Loop],
    ) -> Result<(Expr, Type)> {
        if let Some(op) = Unary::named(&name.text) {
            return match (arguments, loops) {
                ([operand], []) => self.unary(op, operand),
                _ => Err(self.fault(name.span, &name.text, "takes one number")),
            };
        }
        let fold = Fold::named(&name.text).ok_or_else(|| self.unknown_function(name))?;
        let of_truths = matches!(fold, Fold::All | Fold::Any | Fold::Count);
        let kind = if of_truths { Type::Truth } else { Type::Number };
        let whole = match arguments {
            [syntax::Expr { shape: Shape::Name(name), .. }] if !of_truths => {
                self.find(name).cloned()
            }
            _ => None,
        };
        let items = match (arguments, whole) {
            ([item], _) if !loops.is_empty() => {
                let (loops, item) = self.looped(loops, |this| this.typed(item, kind))?;
                Items::Each(item.into(), loops)
            }
            (_, Some(Meaning::Array(Array::State(slots)))) if fold == Fold::Len => {
                return Ok((Expr::Const(slots.len().into()), Type::Number));
            }
            (_, Some(Meaning::Array(array))) => Items::Array(array),
            (_, Some(Meaning::Set(members))) => {
                let slot = self.next_slot();
                Items::Each(
                    Expr::Slot(slot).into(),
                    vec![Loop { slot, domain: Domain::Constants(members) }],
                )
            }
            _ => {
                let items =
                    arguments.iter().map(|item| self.typed(item, kind)).collect::<Result<_>>()?;
                if fold == Fold::Len {
                    return Err(self.fault(name.span, "len", "takes an array"));
                }
                Items::List(items)
            }
        };
        let gives_truth = matches!(fold, Fold::All | Fold::Any);
        Ok((Expr::Fold(fold, items), if gives_truth { Type::Truth } else { Type::Number }))
    }

    #[inline(never)]
    fn unknown_function(&self, name: &Name) -> Error {
        let known =
            Unary::ALL.iter().map(|op| op.text()).chain(Fold::ALL.iter().map(|op| op.text()));
        let hint = match &*name.text {
            "pow" => "; write `a ** b`".to_owned(),
            "floor" | "int" => "; `/` already rounds down".to_owned(),
            "range" => "; write `a..b`".to_owned(),
            "log2" => "; `bit_length(n) - 1` is the logarithm rounded down".to_owned(),
            "prime" | "square" => format!("; did you mean `is_{}`?", name.text),
            "length" | "size" => "; did you mean `len`?".to_owned(),
            typed => suggestion(typed, known),
        };
        self.source.error(name.span, format!("unknown function {}{hint}", quoted(&name.text)))
    }

    /// Resolves `loops`, and `body` with their variables in scope.
    pub(super) fn looped<T>(
        &mut self,
        loops: &[syntax::Loop],
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<Loop>, T)> {
        let outer = self.locals.len();
        let mut resolved = Vec::new();
        for each in loops {
            let slot = self.next_slot();
            let domain =
                self.deeper(resolved.len(), each.name.span, |this| this.domain(&each.domain))?;
            resolved.push(Loop { slot, domain });
            self.bind(&each.name, Meaning::Slot(slot))?;
        }
        let span = loops.first().map_or(Span::default(), |each| each.name.span);
        let body = self.deeper(loops.len(), span, body)?;
        self.locals.truncate(outer);
        Ok((resolved, body))
    }

    pub(super) fn domain(&mut self, domain: &syntax::Domain) -> Result<Domain> {
        Ok(match domain {
            syntax::Domain::Range { start, end, inclusive } => {
                let (first, end) = (self.number(start)?, self.number(end)?);
                let last = if *inclusive {
                    end
                } else {
                    Expr::binary(Binary::Sub, end, Expr::Const(Int::ONE))
                };
                Domain::Range(first, last)
            }
            syntax::Domain::Set(members) => {
                let members =
                    members.iter().map(|member| self.number(member)).collect::<Result<Vec<_>>>()?;
                let constant = |member: &Expr| {
                    if let Expr::Const(c) = member { Some(c.clone()) } else { None }
                };
                match members.iter().map(constant).collect() {
                    Some(constants) => Domain::Constants(ascending(constants)),
                    None => Domain::Set(members),
                }
            }
            syntax::Domain::Named(name) => match self.meaning(&name.text, name.span)? {
                Meaning::Set(members) => Domain::Constants(members),
                _ => {
                    let cause = "is not a set; write a range, such as `1..=n` or `0..len(p)`";
                    return Err(self.fault(name.span, &name.text, cause));
                }
            },
        })
    }
}

pub(super) fn ascending(mut members: Vec<Int>) -> Arc<[Int]> {
    members.sort();
    members.dedup();
    members.into()
}
