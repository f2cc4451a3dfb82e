//! Translates lists.

use super::Language::{Cpp, Python, Rust};
use super::expression::{Code, Holding};
use super::phrases::{self, Phrase};
use super::tables::wrapped;
use super::writer::{Writer, refuse};
use base::{Int, Result};
use rules::expr::{Domain, Expr, Items, List, Type};
use rules::operator::{Binary, binding};
use rules::view::View;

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

    /// A value of any type, as it is put into a tuple.
    pub(super) fn kept(&self, value: Code, kind: Type) -> String {
        match kind {
            Type::List => self.owned(value).text,
            Type::Number => self.widened(value).text,
            Type::Truth => value.text,
        }
    }

    /// What stands between the brackets of a tuple.
    pub(super) fn tuple(&self, items: impl IntoIterator<Item = impl ToString>) -> String {
        let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
        items.join(", ") + if items.len() == 1 && self.language != Cpp { "," } else { "" }
    }

    /// In Rust, a list as a slice itself and not a reference.
    pub(super) fn as_slice(&self, list: &Code) -> Code {
        Code::atom(format!("{}[..]", list.operand(binding::ATOM)))
    }

    pub(super) fn length(&mut self, list: &Expr) -> Result<Code> {
        let list = self.code(list)?;
        Ok(self.length_of(&list))
    }

    pub(super) fn length_of(&self, list: &Code) -> Code {
        let list =
            if self.language == Python { list.text.clone() } else { list.operand(binding::ATOM) };
        self.cast(self.say(phrases::LENGTH, &[("LIST", &list)])).natural_if(true)
    }

    /// Ends the program if a number, or an element of a list, is greater than `most`.
    pub(super) fn fail_above(
        &mut self,
        it: &Code,
        kind: Type,
        most: &Int,
        why: &str,
    ) -> Result<()> {
        let above = |this: &Self, number| this.infix(Binary::Gt, number, this.constant(most)).text;
        if kind != Type::List {
            return self.fail_if(&above(self, it.clone()), why);
        }
        let any = Phrase([
            "std::any_of($LIST.begin(), $LIST.end(), [](Number element) { return $TEST; })",
            "any($TEST for element in $LIST)",
            "$LIST.iter().any(|&element| $TEST)",
        ]);
        let test = above(self, Code::atom("element"));
        self.fail_if(&self.say(any, &[("LIST", &it.text), ("TEST", &test)]), why)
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
        let is_word = |item: &Expr| item.as_constant().is_some_and(|it| it.small().is_some());
        if items.len() > MOST_IN_LINE && items.iter().all(is_word) {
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

    /// The rules read a truth value that has a name as `local != 0`.
    pub(super) fn bind_named(&mut self, local: usize, code: Code, kind: Type) {
        self.bind(local, code.clone());
        if kind == Type::Truth {
            let holds = Expr::binary(Binary::Ne, Expr::Local(local), Expr::number(0));
            self.scope.known.push((
                Expr::unary(rules::operator::Unary::Not, holds.clone()),
                self.not(code.clone()),
            ));
            self.scope.known.push((holds, code));
        }
    }
}
