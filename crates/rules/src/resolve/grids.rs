//! Checks the functions of grids and graphs.

use super::{Referent, Resolver};
use crate::expr::Expr;
use crate::graph::{GraphFunction, GraphKind};
use crate::intrinsic::{GridFunction, Intrinsic};
use crate::syntax::{self, Name, Shape};
use base::Result;
use base::error::{Meaning, Misused};

impl GridFunction {
    pub(super) fn of(self, operands: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::Apply(Intrinsic::Grid(self), operands.into_iter().collect())
    }
}

impl Resolver<'_> {
    /// A function of a list, where it is given a grid.
    pub(super) fn of_grid(&self, name: &Name, grid: Expr) -> Result<Expr> {
        let function = match &*name.text {
            "len" => GridFunction::Height,
            "sorted" => GridFunction::Sorted,
            "reversed" => GridFunction::Reversed,
            "distinct" => GridFunction::Distinct,
            _ => return Err(self.source.error(name.span, Meaning::UnexpectedGrid)),
        };
        Ok(function.of([grid]))
    }

    /// The kind and the slot of the graph that an expression names, if it does.
    pub(super) fn as_graph(&self, written: &syntax::Expr) -> Option<(GraphKind, usize)> {
        let Shape::Name(name) = &written.shape else { return None };
        if let Referent::Graph(kind, slot) = self.find(name)? { Some((*kind, *slot)) } else { None }
    }

    /// `None` if no function of a graph has this name.
    #[inline(never)]
    pub(super) fn of_graph(
        &mut self,
        name: &Name,
        written: &syntax::Items,
    ) -> Result<Option<Expr>> {
        let named = GraphFunction::NAMED.into_iter().find(|(_, text, _)| *text == name.text);
        let Some((function, _, numbers)) = named else { return Ok(None) };
        let misused = |how| Err(self.misused(name.span, &name.text, how));
        let graph = written.items.first().filter(|_| written.loops.is_empty());
        let slot = match graph.and_then(|graph| self.as_graph(graph)) {
            Some((kind, slot)) if kind == GraphKind::Tree || !function.needs_tree() => slot,
            _ if function.needs_tree() => return misused(Misused::TakesATree),
            _ => return misused(Misused::TakesAGraph),
        };
        self.count_arguments(name, 1 + numbers, written.items.len())?;
        let operands = written.items[1..].iter().map(|operand| self.number(operand));
        Ok(Some(Expr::Apply(Intrinsic::Graph(function, slot), operands.collect::<Result<_>>()?)))
    }
}
