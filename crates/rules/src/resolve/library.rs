//! The functions that are written in the language itself, so that every back end has them.

use super::{Globals, Resolver};
use crate::expr::Type::{Grid, List, Number};
use crate::expr::{self, Def, Expr, Type};
use crate::operator::Binary;
use crate::parser::parse_expression;
use crate::source::Source;
use crate::syntax::{self, Name};
use base::Result;
use base::budget::Meter;
use base::error::Origin;
use std::sync::{Arc, OnceLock};

/// What each takes, and its text. The first has no name for users, who write `<`.
const LIBRARY: [(&[Type], &str); 6] = [
    (
        &[List, List],
        "dictionary_order(p, q) = sum(
            if i < len(p) and i < len(q) then p[i] - q[i] else len(p) - len(q)
            for i in {min(j for j in 0..=min(len(p), len(q)) if j in {len(p), len(q)} or p[j] != q[j])})",
    ),
    (&[List, Number], "without(p, i) = p[..i] + p[i + 1..]"),
    (
        &[List, Number, Number],
        "swapped(p, i, j) = [p[if k == i then j else if k == j then i else k] for k in 0..len(p)]",
    ),
    (&[List, Number], "index_of(p, x) = min([i for i in 0..len(p) if p[i] == x], default = -1)"),
    (&[Grid, Number], "row_of(b, x) = min([i for i in 0..len(b) if x in b[i]], default = -1)"),
    (
        &[Grid, Number],
        "column_of(b, x) = min(
            [j for i in 0..len(b) if x in b[i] and all(x not in b[k] for k in 0..i)
                for j in 0..len(b[i]) if b[i][j] == x], default = -1)",
    ),
];

/// Arguments of at most so many nodes are written twice, so that analyses see the slices of `without`.
const LARGEST_REPEATED: usize = 40;

fn name_of(text: &str) -> &str {
    text.split('(').next().unwrap_or(text)
}

pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
    LIBRARY[1..].iter().map(|(_, text)| name_of(text))
}

fn def(index: usize) -> Arc<Def> {
    static DEFS: [OnceLock<Arc<Def>>; LIBRARY.len()] = [const { OnceLock::new() }; _];
    let (takes, text) = LIBRARY[index];
    let check = || -> Result<Def> {
        let source = Arc::new(Source::new(Origin::Rules(String::new()), &format!("def {text}; 0")));
        let mut globals = Globals::default();
        globals
            .define(parse_expression(&source, &Meter::unlimited())?.0.remove(0).into(), &source)?;
        Resolver::new(&source, &globals).check_body(0, takes)
    };
    DEFS[index].get_or_init(|| check().expect("a test calls each").into()).clone()
}

/// A number that is negative if the first list comes first, and 0 if the two are equal.
pub(super) fn dictionary_order(first: Expr, second: Expr) -> Expr {
    Expr::Call(def(0), vec![first, second])
}

impl Resolver<'_> {
    /// `None` if the library has no function of this name.
    #[inline(never)]
    pub(super) fn of_library(
        &mut self,
        name: &Name,
        written: &syntax::Items,
    ) -> Result<Option<Expr>> {
        let index =
            names().position(|known| known == name.text).filter(|_| written.loops.is_empty());
        let Some(def) = index.map(|index| def(index + 1)) else { return Ok(None) };
        self.count_arguments(name, def.parameters.len(), written.items.len())?;
        let typed = written.items.iter().zip(&def.parameters);
        let arguments = typed.map(|(argument, (_, kind))| self.typed(argument, *kind));
        let arguments: Vec<_> = arguments.collect::<Result<_>>()?;
        self.deeper(def.height, name.span, |_| Ok(()))?;
        Ok(Some(match &arguments[..] {
            [list, index]
                if def.name == "without" && list.size() + index.size() <= LARGEST_REPEATED =>
            {
                let slice =
                    |start, end| Expr::list(expr::List::Slice { list: list.clone(), start, end });
                let next = Expr::binary(Binary::Add, index.clone(), Expr::number(1));
                Expr::list(expr::List::Join(vec![
                    slice(None, Some(index.clone())),
                    slice(Some(next), None),
                ]))
            }
            _ => Expr::Call(def, arguments),
        }))
    }
}
