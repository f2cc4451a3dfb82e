//! Translates lists, and calls of a `def`.

use super::Language::{Cpp, Python, Rust};
use super::expression::{Code, Holding};
use super::phrases;
use super::tables::wrapped;
use super::writer::{Scope, Writer, refuse};
use crate::Result;
use crate::language::expr::{Def, Domain, Expr, Items, List, Type};
use crate::language::operator::{Binary, binding};
use crate::language::view::View;
use std::sync::Arc;

/// A longer list of constants gets a name, and is made once.
const MOST_IN_LINE: usize = 8;

impl Writer<'_> {
    /// As a function takes it.
    pub(super) fn lent(&self, code: &Code) -> String {
        if self.language == Rust && code.holding != Holding::Borrowed {
            return format!("&{}", code.operand(binding::ATOM));
        }
        code.text.clone()
    }

    /// A list that can be kept. Python's may still be shared.
    pub(super) fn owned(&self, list: Code) -> Code {
        if self.language != Rust || list.holding == Holding::Temporary {
            return list;
        }
        Code::atom(format!("{}.to_vec()", list.operand(binding::ATOM)))
            .natural_if(list.is_natural)
            .held(Holding::Temporary)
    }

    /// In Rust, a list as a slice itself and not a reference.
    pub(super) fn as_slice(&self, list: &Code) -> Code {
        Code::atom(format!("{}[..]", list.operand(binding::ATOM)))
    }

    pub(super) fn length(&mut self, list: &Expr) -> Result<Code> {
        let list = self.code(list)?;
        Ok(self.length_of(&list))
    }

    fn length_of(&self, list: &Code) -> Code {
        let list =
            if self.language == Python { list.text.clone() } else { list.operand(binding::ATOM) };
        self.cast(self.say(phrases::LENGTH, &[("LIST", &list)])).natural_if(true)
    }

    /// The members of a domain that is no range. A loop over a list keeps its order and its repeats.
    pub(super) fn members(&mut self, domain: &Domain, are_distinct: bool) -> Result<Code> {
        let (list, may_repeat) = match domain {
            Domain::Constants(members) => (self.code(&Expr::constants(members))?, false),
            Domain::Set(members) => {
                (self.list(&List::Of(Items::List(members.clone())))?, members.len() > 1)
            }
            Domain::List(list) => (self.code(list)?, true),
            Domain::Range(..) | Domain::When(_) => return refuse("in"),
        };
        if are_distinct && may_repeat { self.made_from("distinct", list) } else { Ok(list) }
    }

    fn made_from(&mut self, function: &'static str, list: Code) -> Result<Code> {
        let is_natural = list.is_natural;
        Ok(self.call(function, &[list])?.natural_if(is_natural).held(Holding::Temporary))
    }

    pub(super) fn list(&mut self, list: &List) -> Result<Code> {
        match list {
            List::Of(Items::Array(array)) => self.array(*array),
            List::Of(Items::Elements(list)) => self.code(list),
            List::Of(Items::List(items)) => self.written_out(items),
            List::Of(Items::Each(item, loops)) => self.collected(item, loops),
            List::Of(Items::OrElse(_)) => refuse("default"),
            List::Slice { list, start, end } => self.slice(list, start.as_ref(), end.as_ref()),
            List::Join(lists) => self.join(lists),
            List::Sorted(list) => self.code(list).and_then(|list| self.made_from("sorted", list)),
            List::View(view, arguments) => {
                let codes =
                    arguments.iter().map(|each| self.code(each)).collect::<Result<Vec<_>>>()?;
                let is_natural = match view {
                    View::Distinct => codes[0].is_natural,
                    _ => *view != View::Gaps,
                };
                if *view == View::Counts {
                    self.need("sorted")?;
                    self.need("runs")?;
                }
                let function = if *view == View::RunsOf { "runs_of" } else { view.text() };
                Ok(self.call(function, &codes)?.natural_if(is_natural).held(Holding::Temporary))
            }
            List::Reversed(list) => {
                self.code(list).and_then(|list| self.made_from("backwards", list))
            }
        }
    }

    fn written_out(&mut self, items: &[Expr]) -> Result<Code> {
        let mut codes = items.iter().map(|item| self.code(item)).collect::<Result<Vec<_>>>()?;
        let is_natural = codes.iter().all(|code| code.is_natural);
        if items.len() > MOST_IN_LINE && items.iter().all(|item| item.as_constant().is_some()) {
            let list = Expr::list(List::Of(Items::List(items.to_vec())));
            let at = self
                .tables
                .iter()
                .position(|(known, _)| *known == list)
                .unwrap_or(self.tables.len());
            if at == self.tables.len() {
                self.tables.push((
                    list,
                    if at == 0 { "TABLE".into() } else { format!("TABLE{}", at + 1) },
                ));
                let numbers =
                    items.iter().filter_map(Expr::as_constant).map(|number| number.to_string());
                self.define(self.say(
                    phrases::CONSTANTS,
                    &[("NAME", &self.tables[at].1), ("ITEMS", &wrapped(numbers))],
                ));
            }
            return Ok(Code::atom(&self.tables[at].1).natural_if(is_natural));
        }
        if self.language == Rust && !codes.is_empty() && codes.iter().all(|code| code.is_literal) {
            codes[0] = self.widened(codes[0].clone());
        }
        let items: Vec<_> = codes.into_iter().map(|code| code.text).collect();
        let phrase = if items.is_empty() { phrases::EMPTY_LIST } else { phrases::LIST };
        Ok(Code::natural(self.say(phrase, &[("ITEMS", &items.join(", "))]))
            .natural_if(is_natural)
            .held(Holding::Temporary))
    }

    fn slice(&mut self, list: &Expr, start: Option<&Expr>, end: Option<&Expr>) -> Result<Code> {
        let list = self.code(list)?;
        let is_natural = list.is_natural;
        let start = start.map(|start| self.code(start)).transpose()?;
        let end = end.map(|end| self.code(end)).transpose()?;
        if self.language != Python {
            let ends =
                [start.unwrap_or(Code::atom("0")), end.unwrap_or_else(|| self.length_of(&list))];
            return Ok(self
                .call("slice", &[[list].as_slice(), &ends].concat())?
                .natural_if(is_natural));
        }
        // Python would count a negative end from the right.
        let [start, end] = [start, end].map(|bound| match bound {
            Some(bound) if bound.is_natural => bound.text,
            Some(bound) => format!("max({}, 0)", bound.text),
            None => String::new(),
        });
        Ok(Code::atom(format!("{}[{start}:{end}]", list.operand(binding::ATOM)))
            .natural_if(is_natural))
    }

    pub(super) fn join(&mut self, lists: &[Expr]) -> Result<Code> {
        let lists = lists.iter().map(|list| self.code(list)).collect::<Result<Vec<_>>>()?;
        let is_natural = lists.iter().all(|list| list.is_natural);
        if self.language == Rust && lists.len() > 1 {
            let slices: Vec<_> =
                lists.iter().map(|list| format!("&{}", self.as_slice(list).text)).collect();
            return Ok(Code::atom(format!("[{}].concat()", slices.join(", ")))
                .natural_if(is_natural)
                .held(Holding::Temporary));
        }
        if self.language == Cpp && lists.len() > 1 {
            self.need("+")?;
        }
        let joined = lists.into_iter().reduce(|so_far, next| self.infix(Binary::Add, so_far, next));
        joined.map_or_else(|| self.written_out(&[]), Ok)
    }

    /// With no `def`, it is the one that is being written.
    pub(super) fn call_def(
        &mut self,
        def: Option<&Arc<Def>>,
        arguments: &[Expr],
        gives: Type,
    ) -> Result<Code> {
        let name = match def {
            Some(def)
                if def.parameters.is_empty() && !def.body.has_loops() && !def.is_recursive =>
            {
                return self.code(&def.body);
            }
            Some(def) => self.function_for(def)?,
            None => self.scope.function.clone(),
        };
        let arguments =
            arguments.iter().map(|argument| self.code(argument)).collect::<Result<Vec<_>>>()?;
        let arguments: Vec<_> = arguments.iter().map(|argument| self.lent(argument)).collect();
        let holding = if gives == Type::List { Holding::Temporary } else { Holding::Borrowed };
        Ok(Code::atom(format!("{name}({})", arguments.join(", "))).held(holding))
    }

    fn function_for(&mut self, def: &Arc<Def>) -> Result<String> {
        if let Some((_, name)) = self.defs.iter().find(|(written, _)| *written == Arc::as_ptr(def))
        {
            return Ok(name.clone());
        }
        // The rules remember a `def`'s own results. Code that did not could take exponential time.
        if most_own_calls(&def.body) > 1 {
            return refuse("def");
        }
        // No variable or helper has a name that ends so, and neither has the C library.
        let name = self.fresh(&[&format!("{}_at", def.name)]);
        self.defs.push((Arc::as_ptr(def), name.clone()));
        let (body, names) = self.apart(|this| {
            this.scope = Scope { function: name.clone(), ..Scope::default() };
            let names: Vec<_> =
                def.parameters.iter().map(|(parameter, _)| this.fresh(&[parameter])).collect();
            for (local, (name, (_, kind))) in names.iter().zip(&def.parameters).enumerate() {
                this.bind_named(local, Code::atom(name), *kind);
            }
            this.result(&def.body).map(|()| names)
        })?;
        let typed = names.iter().zip(&def.parameters);
        let parameters: Vec<_> =
            typed.map(|(name, (_, kind))| self.parameter(name, *kind, &body)).collect();
        self.define_function(&self.signature(&name, &parameters, self.type_name(def.gives)), &body);
        Ok(name)
    }

    /// The rules read a truth value that has a name as `local != 0`.
    pub(super) fn bind_named(&mut self, local: usize, code: Code, kind: Type) {
        self.bind(local, code.clone());
        if kind == Type::Truth {
            let holds = Expr::binary(Binary::Ne, Expr::Local(local), Expr::number(0));
            self.scope.known.push((
                Expr::unary(crate::language::operator::Unary::Not, holds.clone()),
                self.not(code.clone()),
            ));
            self.scope.known.push((holds, code));
        }
    }
}

/// How often one evaluation of a body may call its own `def`. A loop counts as twice.
fn most_own_calls(expr: &Expr) -> usize {
    let each: Vec<_> = expr.operands().into_iter().map(most_own_calls).collect();
    match (expr, expr.items()) {
        (Expr::If(_), _) => each[0] + each[1].max(each[2]),
        (_, Some(Items::Each(..))) => 2 * each.iter().sum::<usize>().min(1),
        _ => each.iter().sum::<usize>() + usize::from(matches!(expr, Expr::Recur(..))),
    }
}
