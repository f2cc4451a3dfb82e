//! Checks calls of the language's own functions.

use super::printing::OF_TEXT;
use super::{Context, Referent, Resolver, library};
use crate::expr::{Array, Expr, Items, List, Type};
use crate::graph::GraphFunction;
use crate::intrinsic::{Answer, Intrinsic};
use crate::operator::{Fold, Unary};
use crate::source::unknown;
use crate::syntax::{self, Name};
use crate::view::View;
use base::error::{Meaning, Misused};
use base::{Error, Result};

const SORTED: &str = "sorted";
const REVERSED: &str = "reversed";
const OVER_CASES: &str = "sum_over_cases";

impl Resolver<'_> {
    #[inline(never)]
    pub(super) fn call(
        &mut self,
        name: &Name,
        arguments: &syntax::Items,
        named: &[(Name, syntax::Expr)],
    ) -> Result<Expr> {
        let misused = |this: &Self, how| this.misused(name.span, &name.text, how);
        let is_def = self.is_def(&name.text);
        let fold = Fold::named(&name.text).filter(|_| !is_def);
        let default = match (named, fold) {
            ([], _) => None,
            ([(_, default)], Some(Fold::Min | Fold::Max)) => Some(default),
            _ => return Err(misused(self, Misused::TakesNoDefault)),
        };
        if is_def {
            return self.call_def(name, arguments);
        }
        if let Some(op) = Unary::named(&name.text) {
            return match (&arguments.items[..], &arguments.loops[..]) {
                ([operand], []) => self.unary(op, operand),
                _ => Err(misused(self, Misused::TakesOneNumber)),
            };
        }
        if View::ALL.iter().any(|view| view.text() == name.text) {
            return self.view(name, arguments);
        }
        if fold.is_none() && ![SORTED, REVERSED].contains(&&*name.text) {
            return self.other_function(name, arguments);
        }
        if let (Some(Fold::Len), [moves], []) = (fold, &arguments.items[..], &arguments.loops[..])
            && self.are_moves(moves)
        {
            return self.ask(moves, Answer::BestMoves, None);
        }
        let (items, is_list) = self.arguments(arguments, fold.map_or(Type::Number, Fold::takes))?;
        Ok(match (fold, items) {
            (_, Items::Elements(grid)) if grid.kind() == Type::Grid => self.of_grid(name, *grid)?,
            (None | Some(Fold::Len), Items::List(_)) if !is_list => {
                return Err(misused(self, Misused::TakesAList));
            }
            (None, items) if name.text == SORTED => Expr::list(List::Sorted(items.into_list())),
            (None, items) => Expr::list(List::Reversed(items.into_list())),
            (Some(Fold::Len), Items::Array(Array::State { length: Some(length), .. })) => {
                Expr::Const(length.into())
            }
            (Some(fold), items) => match default {
                Some(default) => {
                    Expr::Fold(fold, Items::OrElse((items, self.number(default)?).into()))
                }
                None => Expr::Fold(fold, items).canonical(None),
            },
        })
    }

    #[inline(never)]
    fn other_function(&mut self, name: &Name, written: &syntax::Items) -> Result<Expr> {
        let misused = |how| Err(self.misused(name.span, &name.text, how));
        match (&*name.text, &written.items[..], &written.loops[..], self.context) {
            _ if self.later_def(&name.text).is_some() => self.call_def(name, written),
            (OVER_CASES, [each], [], Context::Limits) => {
                self.context = Context::Rules;
                let each = self.number(each);
                self.context = Context::Limits;
                match each? {
                    // A total cannot depend on the variable of a loop around it.
                    each if self.of_case.is_some() && !each.free_locals().is_empty() => {
                        Err(self.misused(name.span, &name.text, Misused::TotalOutsideLimits))
                    }
                    each => Ok(Expr::Apply(Intrinsic::OverCases, vec![each])),
                }
            }
            (OVER_CASES, ..) => misused(Misused::TotalOutsideLimits),
            (text, ..) if OF_TEXT.contains(&text) => misused(Misused::TextAsValue),
            _ => match self.of_graph(name, written)? {
                Some(applied) => Ok(applied),
                None => self.of_library(name, written)?.ok_or_else(|| self.unknown_function(name)),
            },
        }
    }

    pub(super) fn count_arguments(&self, name: &Name, wanted: usize, found: usize) -> Result<()> {
        let cause = || Meaning::ArgumentCount { name: name.text.clone(), wanted, found };
        if found == wanted { Ok(()) } else { Err(self.source.error(name.span, cause())) }
    }

    #[inline(never)]
    fn view(&mut self, name: &Name, written: &syntax::Items) -> Result<Expr> {
        let fits =
            |view: &View| view.text() == name.text && view.takes().len() == written.items.len();
        let view = View::ALL.into_iter().find(fits);
        let takes_number = name.text == View::PrimeFactors.text();
        let arguments = match view {
            Some(View::Distinct) if written.loops.is_empty() => {
                match self.any(&written.items[0])? {
                    grid if grid.kind() == Type::Grid => vec![grid],
                    list => vec![self.as_type(list, &written.items[0], Type::List)?],
                }
            }
            Some(view) if written.loops.is_empty() => {
                let typed = written.items.iter().zip(view.takes());
                typed.map(|(argument, &kind)| self.typed(argument, kind)).collect::<Result<_>>()?
            }
            Some(_) if !takes_number => vec![self.list(written)?],
            _ => Vec::new(),
        };
        if arguments.first().is_some_and(|first| first.kind() == Type::Grid) {
            return self.of_grid(name, arguments[0].clone());
        }
        let misuse = if takes_number { Misused::TakesOneNumber } else { Misused::TakesAList };
        let view = view.filter(|_| !arguments.is_empty());
        Ok(Expr::list(List::View(
            view.ok_or_else(|| self.misused(name.span, &name.text, misuse))?,
            arguments,
        )))
    }

    /// The items that a function of many values is given, and whether they came as one list.
    fn arguments(&mut self, written: &syntax::Items, kind: Type) -> Result<(Items, bool)> {
        let ([only], [], Type::Number) = (&written.items[..], &written.loops[..], kind) else {
            return Ok((self.items(written, kind)?, false));
        };
        let resolved = self.any(only)?;
        if resolved.kind().is_compound() {
            return Ok((resolved.into_items(), true));
        }
        Ok((Items::List(vec![self.as_type(resolved, only, kind)?]), false))
    }

    #[inline(never)]
    fn unknown_function(&self, name: &Name) -> Error {
        if let Some(Referent::Array(_)) = self.find(&name.text) {
            return self.misused(name.span, &name.text, Misused::ArrayAsNumber);
        }
        let built_in =
            Unary::functions().map(Unary::text).chain(Fold::ALL.iter().map(|fold| fold.text()));
        let mut known: Vec<&str> =
            built_in.chain([SORTED, REVERSED]).chain(View::ALL.map(View::text)).collect();
        known.extend(library::names());
        known.extend(GraphFunction::NAMED.map(|(_, text, _)| text));
        known.extend(self.defs.iter().map(|def| def.name()));
        self.source.error(name.span, Meaning::UnknownFunction(unknown(&name.text, known)))
    }
}
