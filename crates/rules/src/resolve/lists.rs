//! Checks letters, words and the expressions that make or take apart a list.

use super::{Referent, Resolver, lists_or_numbers};
use crate::expr::{Domain, Expr, Items, List, Type};
use crate::graph::GraphFunction;
use crate::intrinsic::{GridFunction, Intrinsic};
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

    /// A list, or a grid if its items are lists.
    #[inline(never)]
    pub(super) fn list(&mut self, written: &syntax::Items) -> Result<Expr> {
        let items: Vec<_> = written.items.iter().collect();
        let (loops, mut items) =
            self.looped(&written.loops, |this| this.alike(&items, lists_or_numbers))?;
        let are_rows = items.first().is_some_and(|first| first.kind() == Type::List);
        let items = match loops[..] {
            [] => Items::List(items),
            _ => Items::Each(items.remove(0).into(), loops),
        };
        Ok(if are_rows { Expr::Rows(items) } else { Expr::list(List::Of(items)) })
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
        if !list.kind().is_compound() {
            let span = written.span;
            return Err(self.misused(span, self.source.slice(span), Misused::NotAnArray));
        }
        Ok(list)
    }

    #[inline(never)]
    pub(super) fn element(&mut self, [list, index]: &[syntax::Expr; 2]) -> Result<Expr> {
        if let Some((_, slot)) = self.as_graph(list) {
            let neighbours = Intrinsic::Graph(GraphFunction::Neighbours, slot);
            return Ok(Expr::Apply(neighbours, vec![self.number(index)?]));
        }
        let list = self.subscripted(list)?;
        let index = self.number(index)?;
        Ok(match (list.as_whole(), list) {
            (Some(array), _) => Expr::Element(array, index.into()),
            (_, grid) if grid.kind() == Type::Grid => GridFunction::Row.of([grid, index]),
            (_, Expr::Apply(Intrinsic::Grid(GridFunction::Row), grid_and_row)) => {
                GridFunction::Cell.of(grid_and_row.into_iter().chain([index]))
            }
            (_, list) => Expr::Index([list, index].into()),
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
        if list.kind() == Type::Grid {
            let (start, end) =
                (start.unwrap_or(Expr::number(0)), end.unwrap_or(Expr::number(i64::MAX)));
            return Ok(GridFunction::Slice.of([list, start, end]));
        }
        Ok(Expr::list(List::Slice { list, start, end }))
    }

    #[inline(never)]
    pub(super) fn join(&mut self, first: Expr, rest: &[(Binary, syntax::Expr)]) -> Result<Expr> {
        let (kind, mut lists) = (first.kind(), vec![first]);
        for (_, list) in rest {
            lists.push(self.typed(list, kind)?);
        }
        Ok(if kind == Type::Grid {
            GridFunction::Join.of(lists)
        } else {
            Expr::list(List::Join(lists))
        })
    }

    /// A domain that is written as one expression.
    #[inline(never)]
    pub(super) fn list_domain(&mut self, written: &syntax::Expr) -> Result<Domain> {
        let name = if let Shape::Name(name) = &written.shape { Some(name) } else { None };
        if let Some(Referent::Set(members)) = name.and_then(|name| self.find(name)) {
            return Ok(Domain::Constants(members.clone()));
        }
        match (self.any(written)?, name) {
            (list, _) if list.kind().is_compound() => Ok(Domain::List(list)),
            (_, Some(name)) => Err(self.misused(written.span, name, Misused::NotASet)),
            (_, None) => Err(self.source.error(written.span, Syntax::Domain)),
        }
    }
}
