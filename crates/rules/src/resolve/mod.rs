//! Gives the names in an expression their meaning, and checks its types.

mod defs;
mod functions;
mod lists;
mod moves;

use super::alphabet::Alphabet;
use super::expr::{Array, Def, Domain, Expr, Items, List, Loop, Type, ascending};
use super::operator::{Binary, Fold, Unary, binding};
use super::parser::DEEPEST;
use super::source::{Source, Span, unknown};
use super::syntax::{self, Name, Shape};
use base::error::{Meaning, Misused, Syntax};
use base::{Error, Int, Result};
use defs::{Instance, Template};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// What a name stands for.
#[derive(Clone, Debug)]
pub(super) enum Referent {
    Set(Arc<[Int]>),
    /// A parameter that is a list, as a `def` with no arguments.
    List(Arc<Def>),
    /// A constant, a variable, a local, or a short named value.
    Value(Expr),
    Array(Array),
    /// A name that exists but may not be used here, and why.
    Barred(Misused),
}

/// What every expression of a game may use.
#[derive(Clone, Default)]
pub(super) struct Globals {
    pub(super) names: FxHashMap<String, Referent>,
    pub(super) alphabet: Alphabet,
    /// The indices of the state variables that are words.
    pub(super) words: Vec<usize>,
    /// Each parameter with its numbers, in the order of declaration.
    pub(super) parameters: Vec<(String, Vec<Int>)>,
    defs: Vec<Arc<Template>>,
}

pub(super) struct Resolver<'a> {
    source: &'a Source,
    globals: &'a Globals,
    /// The `def`s that may be called, and the one whose body this is.
    defs: &'a [Arc<Template>],
    instance: Option<&'a Instance<'a>>,
    /// The names of choices, named values and loop variables, innermost last.
    scope: Vec<(String, Referent)>,
    /// How many locals are in use.
    locals: usize,
    depth: usize,
}

/// A name for a local. A truth value is held there as 0 or 1.
fn referent_of_local(local: usize, kind: Type) -> Referent {
    match kind {
        Type::Number => Referent::Value(Expr::Local(local)),
        Type::Truth => {
            Referent::Value(Expr::binary(Binary::Ne, Expr::Local(local), Expr::number(0)))
        }
        Type::List => Referent::Array(Array::Named(local)),
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn new(source: &'a Source, globals: &'a Globals) -> Self {
        let defs = &globals.defs;
        Self { source, globals, defs, instance: None, scope: Vec::new(), locals: 0, depth: 0 }
    }

    fn introduce(&mut self, name: &Name, referent: Referent) -> Result<()> {
        if self.scope.len() >= DEEPEST {
            return Err(self.source.error(name.span, Meaning::TooManyLocals { most: DEEPEST }));
        }
        self.scope.push((name.text.clone(), referent));
        Ok(())
    }

    /// Gives a name to a new local, and returns that.
    fn bind(&mut self, name: &Name, kind: Type) -> Result<usize> {
        self.introduce(name, referent_of_local(self.locals, kind))?;
        self.locals += 1;
        Ok(self.locals - 1)
    }

    fn in_scope(&self, name: &str) -> Option<&Referent> {
        self.scope.iter().rfind(|(declared, _)| declared == name).map(|(_, referent)| referent)
    }

    fn find(&self, name: &str) -> Option<&Referent> {
        self.in_scope(name).or_else(|| self.globals.names.get(name))
    }

    fn referent(&self, name: &str, span: Span) -> Result<Referent> {
        match self.find(name) {
            Some(
                Referent::Value(Expr::Variable(_))
                | Referent::Array(Array::State { .. })
                | Referent::Barred(Misused::NoValueYet),
            ) if self.instance.is_some() => Err(self.misused(span, name, Misused::StateInDef)),
            Some(Referent::Barred(why)) => Err(self.misused(span, name, *why)),
            Some(referent) => Ok(referent.clone()),
            None => Err(self.unknown_name(name, span)),
        }
    }

    #[inline(never)]
    fn unknown_name(&self, name: &str, span: Span) -> Error {
        let known = self.globals.names.keys().chain(self.scope.iter().map(|(name, _)| name));
        let cause = match name.chars().collect::<Vec<_>>()[..] {
            [letter] if self.globals.alphabet.has(letter) => Meaning::BareLetter(letter),
            _ => Meaning::UnknownName(unknown(name, known.map(String::as_str))),
        };
        self.source.error(span, cause)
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
        self.as_type(resolved, expr, wanted)
    }

    /// A condition whose first locals are numbers with these names.
    pub(super) fn condition_with(&mut self, names: &[String], expr: &syntax::Expr) -> Result<Expr> {
        for name in names {
            self.bind(&Name { text: name.clone(), span: expr.span }, Type::Number)?;
        }
        self.typed(expr, Type::Truth)
    }

    /// Checks the type of what `written` was resolved to. `"A"` will do for `'A'`.
    #[inline(never)]
    fn as_type(&self, resolved: Expr, written: &syntax::Expr, wanted: Type) -> Result<Expr> {
        let span = written.span;
        if let (Some(letter), Type::Number) = (as_letter(written), wanted) {
            return self.letter(letter, span);
        }
        let cause = match (&written.shape, resolved.kind(), wanted) {
            (_, found, _) if found == wanted => return Ok(resolved),
            (Shape::Name(name), Type::List, Type::Number) => {
                let is_set = matches!(self.find(name), Some(Referent::Set(_)));
                let how = if is_set { Misused::SetAsNumber } else { Misused::ArrayAsNumber };
                Meaning::Misused(name.clone(), how)
            }
            (_, Type::List, Type::Number) => Meaning::ListAsNumber,
            (_, Type::List, Type::Truth) => Meaning::ListAsCondition,
            (_, _, Type::Number) => Meaning::ExpectedNumber,
            (_, _, Type::Truth) => Meaning::ExpectedCondition,
            (_, _, Type::List) => Meaning::ExpectedList,
        };
        Err(self.source.error(span, cause))
    }

    pub(super) fn any(&mut self, expr: &syntax::Expr) -> Result<Expr> {
        self.deeper(1, expr.span, |this| match &expr.shape {
            Shape::Number(number) => Ok(Expr::Const(number.clone())),
            Shape::Letter(letter) => this.letter(*letter, expr.span),
            Shape::Word(word) => this.word(word, expr.span),
            Shape::Name(name) => this.named(name, expr.span),
            Shape::List(items) => this.list(items),
            Shape::Element(both) => this.element(both),
            Shape::Slice(slice) => this.slice(slice),
            Shape::Prefix(op, operand) => this.unary(*op, operand),
            Shape::Series(first, rest) => this.series(first, rest),
            Shape::In(member, domain) => this.membership(member, domain),
            Shape::If(parts) => this.conditional(parts),
            Shape::Call(name, arguments, default) => this.call(name, arguments, default.as_deref()),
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

    #[inline(never)]
    fn named(&self, name: &str, span: Span) -> Result<Expr> {
        Ok(match self.referent(name, span)? {
            Referent::Value(expr) => expr,
            Referent::Array(array) => Expr::whole(array),
            Referent::Set(members) => {
                let each = Loop { local: self.locals, domain: Domain::Constants(members) };
                Expr::list(List::Of(Items::Each(Expr::Local(each.local).into(), vec![each])))
            }
            // Each use shares the one list, however long that is.
            Referent::List(constant) => Expr::Call(constant, Vec::new()),
            Referent::Barred(why) => return Err(self.misused(span, name, why)),
        })
    }

    fn unary(&mut self, op: Unary, operand: &syntax::Expr) -> Result<Expr> {
        Ok(Expr::unary(op, self.typed(operand, op.takes())?))
    }

    #[inline(never)]
    fn membership(&mut self, member: &syntax::Expr, domain: &syntax::Domain) -> Result<Expr> {
        Ok(Expr::In(self.number(member)?.into(), self.distinct_domain(domain)?.into()))
    }

    #[inline(never)]
    fn conditional(&mut self, [condition, then, otherwise]: &[syntax::Expr; 3]) -> Result<Expr> {
        let condition = self.typed(condition, Type::Truth)?;
        let mut branches = self.alike(&[then, otherwise], None)?;
        let otherwise = branches.remove(1);
        Ok(Expr::If([condition, branches.remove(0), otherwise].into()))
    }

    /// Expressions of one type: `wanted`, or else that of the first that cannot be a letter.
    fn alike(&mut self, written: &[&syntax::Expr], wanted: Option<Type>) -> Result<Vec<Expr>> {
        let mut resolved = Vec::with_capacity(written.len());
        for expr in written {
            resolved.push(self.any(expr)?);
        }
        let telling = written.iter().position(|expr| as_letter(expr).is_none());
        let kind = wanted.unwrap_or(telling.map_or(Type::Number, |at| resolved[at].kind()));
        resolved
            .into_iter()
            .zip(written)
            .map(|(expr, written)| self.as_type(expr, written, kind))
            .collect()
    }

    /// A long series of `and`, `or`, `+` or `^` becomes a fold, so that it is not deep.
    #[inline(never)]
    fn series(&mut self, first: &syntax::Expr, rest: &[(Binary, syntax::Expr)]) -> Result<Expr> {
        let op = rest.first().map_or(Binary::Add, |(op, _)| *op);
        let fold = match op {
            _ if op.binding() == binding::COMPARISON => return self.comparison(first, rest),
            Binary::Or => Some(Fold::Any),
            Binary::And => Some(Fold::All),
            Binary::Add | Binary::Sub if rest.len() > 2 => Some(Fold::Sum),
            Binary::BitXor if rest.len() > 2 => Some(Fold::Xor),
            _ => None,
        };
        let nesting = if fold.is_some() { 0 } else { rest.len().saturating_sub(1) };
        self.deeper(nesting, first.span, |this| {
            let left = this.any(first)?;
            if left.kind() == Type::List && rest.iter().all(|(op, _)| *op == Binary::Add) {
                return this.join(left, rest);
            }
            let takes = fold.map_or(Type::Number, Fold::takes);
            let mut left = this.as_type(left, first, takes)?;
            let Some(fold) = fold else {
                for (op, right) in rest {
                    left = Expr::binary(*op, left, this.number(right)?).canonical(None);
                }
                return Ok(left);
            };
            let mut items = vec![left];
            for (op, item) in rest {
                items.push(match op {
                    Binary::Sub => this.unary(Unary::Neg, item)?,
                    _ => this.typed(item, takes)?,
                });
            }
            Ok(Expr::Fold(fold, Items::List(items)))
        })
    }

    #[inline(never)]
    fn comparison(
        &mut self,
        first: &syntax::Expr,
        rest: &[(Binary, syntax::Expr)],
    ) -> Result<Expr> {
        let has_order = !rest.iter().all(|(op, _)| matches!(op, Binary::Eq | Binary::Ne));
        let sides: Vec<_> = [first].into_iter().chain(rest.iter().map(|(_, side)| side)).collect();
        let mut sides = self.alike(&sides, has_order.then_some(Type::Number))?;
        let left = sides.remove(0);
        let links: Vec<_> = rest.iter().map(|(op, _)| *op).zip(sides).collect();
        match <[_; 1]>::try_from(links) {
            Ok([(op, right)]) => Ok(Expr::binary(op, left, right).canonical(None)),
            Err(_) if left.kind() == Type::List => {
                Err(self.source.error(first.span, Meaning::ChainOfLists))
            }
            Err(links) => Ok(Expr::Chain(left.into(), links)),
        }
    }

    /// Resolves `loops`, and `body` with their variables in scope.
    fn looped<T>(
        &mut self,
        loops: &[syntax::Loop],
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<Loop>, T)> {
        let outer = (self.scope.len(), self.locals);
        let mut resolved = Vec::new();
        let mut span = Span::default();
        for each in loops {
            let (name, domain) = match each {
                syntax::Loop::For(name, domain) => {
                    span = name.span;
                    (name, self.deeper(resolved.len(), span, |this| this.domain(domain))?)
                }
                syntax::Loop::If(filter) => {
                    let filter =
                        self.deeper(resolved.len(), span, |this| this.typed(filter, Type::Truth));
                    (&Name { text: String::new(), span }, Domain::When(filter?))
                }
            };
            resolved.push(Loop { local: self.bind(name, Type::Number)?, domain });
        }
        let body = self.deeper(loops.len(), span, body)?;
        self.scope.truncate(outer.0);
        self.locals = outer.1;
        Ok((resolved, body))
    }

    /// A domain in which neither order nor repeats matter, so that a list is as good as a set.
    fn distinct_domain(&mut self, domain: &syntax::Domain) -> Result<Domain> {
        let domain = self.domain(domain)?;
        if let Domain::List(list) = &domain
            && let Some(List::Of(Items::List(members))) = list.as_list()
        {
            return Ok(set_of(members.clone()));
        }
        Ok(domain)
    }

    fn domain(&mut self, domain: &syntax::Domain) -> Result<Domain> {
        Ok(match domain {
            syntax::Domain::Range { start, end, inclusive } => {
                let (first, end) = (self.number(start)?, self.number(end)?);
                if *inclusive { Domain::Range(first, end) } else { Domain::below(first, end) }
            }
            syntax::Domain::Set(members) => {
                set_of(members.iter().map(|member| self.number(member)).collect::<Result<_>>()?)
            }
            syntax::Domain::List(written) => self.list_domain(written)?,
        })
    }
}

/// The letter of `"A"`.
fn as_letter(written: &syntax::Expr) -> Option<char> {
    let Shape::Word(word) = &written.shape else { return None };
    let mut letters = word.chars();
    letters.next().filter(|_| letters.next().is_none())
}

fn set_of(members: Vec<Expr>) -> Domain {
    match members.iter().map(Expr::as_constant).collect() {
        Some(constants) => Domain::Constants(ascending(constants)),
        None => Domain::Set(members),
    }
}
