//! Checks letters, words and the expressions that make or take apart a list.

use super::{Referent, Resolver};
use crate::expr::{Domain, Expr, Items, List, Type};
use crate::operator::Binary;
use crate::source::Span;
use crate::syntax::{self, Shape};
use base::error::{Meaning, Misused, Syntax};
use base::{Int, Result};

impl Resolver<'_> {
    fn index_of(&self, letter: char, span: Span) -> Result<Int> {
        if self.globals.alphabet.len() == 0 {
            return Err(self.source.error(span, Meaning::NoAlphabet));
        }
        self.globals.alphabet.index(letter).map_err(|error| self.source.error(span, error))
    }

    #[inline(never)]
    pub(super) fn letter(&self, letter: char, span: Span) -> Result<Expr> {
        self.index_of(letter, span).map(Expr::Const)
    }

    #[inline(never)]
    pub(super) fn word(&self, word: &str, span: Span) -> Result<Expr> {
        let letters = word.chars().map(|letter| self.letter(letter, span));
        Ok(Expr::list(List::Of(Items::List(letters.collect::<Result<_>>()?))))
    }

    #[inline(never)]
    pub(super) fn list(&mut self, written: &syntax::Items) -> Result<Expr> {
        Ok(Expr::list(List::Of(self.items(written, Type::Number)?)))
    }

    /// Items that are each of one type.
    pub(super) fn items(&mut self, written: &syntax::Items, kind: Type) -> Result<Items> {
        if let ([item], [_, ..]) = (&written.items[..], &written.loops[..]) {
            let (loops, item) = self.looped(&written.loops, |this| this.typed(item, kind))?;
            return Ok(Items::Each(item.into(), loops));
        }
        let items = written.items.iter().map(|item| self.typed(item, kind));
        Ok(Items::List(items.collect::<Result<_>>()?))
    }

    /// What stands before `[`.
    fn subscripted(&mut self, written: &syntax::Expr) -> Result<Expr> {
        let list = self.any(written)?;
        if list.kind() != Type::List {
            let span = written.span;
            return Err(self.misused(span, self.source.slice(span), Misused::NotAnArray));
        }
        Ok(list)
    }

    #[inline(never)]
    pub(super) fn element(&mut self, [list, index]: &[syntax::Expr; 2]) -> Result<Expr> {
        let list = self.subscripted(list)?;
        let index = self.number(index)?;
        Ok(match list.as_whole() {
            Some(array) => Expr::Element(array, index.into()),
            None => Expr::Index([list, index].into()),
        })
    }

    #[inline(never)]
    pub(super) fn slice(&mut self, written: &syntax::Slice) -> Result<Expr> {
        let list = self.subscripted(&written.list)?;
        let start = written.start.as_ref().map(|start| self.number(start)).transpose()?;
        let mut end = written.end.as_ref().map(|end| self.number(end)).transpose()?;
        if written.inclusive {
            end = end.map(|last| Expr::binary(Binary::Add, last, Expr::number(1)));
        }
        Ok(Expr::list(List::Slice { list, start, end }))
    }

    #[inline(never)]
    pub(super) fn join(&mut self, first: Expr, rest: &[(Binary, syntax::Expr)]) -> Result<Expr> {
        let mut lists = vec![first];
        for (_, list) in rest {
            lists.push(self.typed(list, Type::List)?);
        }
        Ok(Expr::list(List::Join(lists)))
    }

    /// A domain that is written as one expression.
    #[inline(never)]
    pub(super) fn list_domain(&mut self, written: &syntax::Expr) -> Result<Domain> {
        let name = if let Shape::Name(name) = &written.shape { Some(name) } else { None };
        if let Some(Referent::Set(members)) = name.and_then(|name| self.find(name)) {
            return Ok(Domain::Constants(members.clone()));
        }
        match (self.any(written)?, name) {
            (list, _) if list.kind() == Type::List => Ok(Domain::List(list)),
            (_, Some(name)) => Err(self.misused(written.span, name, Misused::NotASet)),
            (_, None) => Err(self.source.error(written.span, Syntax::Domain)),
        }
    }
}
