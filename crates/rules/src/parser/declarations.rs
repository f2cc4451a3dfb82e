//! Parses declarations.

use super::Parser;
use crate::lexer::Kind;
use crate::operator::Binary;
use crate::source::unknown;
use crate::syntax::*;
use base::error::{Expected, Named, Syntax};
use base::{Outcome, Result};

impl Parser<'_> {
    pub(super) fn declaration(&mut self) -> Result<Declaration> {
        if self.take("param") {
            self.parameter()
        } else if self.take("state") {
            let mut variables = vec![self.variable()?];
            while self.take(",") {
                variables.push(self.variable()?);
            }
            Ok(Declaration::State(variables))
        } else if self.take("require") {
            self.expression().map(Declaration::Require)
        } else if self.take("ending") {
            self.ending()
        } else if self.sees("win") || self.sees("lose") {
            let outcome = Outcome::lost_if(self.sees("lose"));
            self.at += 1;
            self.expect("if")?;
            Ok(Declaration::Stop(outcome, self.expression()?))
        } else if self.take("move") {
            self.kind_of_move().map(Declaration::Move)
        } else if self.take_word("def") {
            let def = self.def()?;
            self.take(";");
            Ok(Declaration::Def(def.into()))
        } else if self.take_word("limits") {
            self.expression().map(Declaration::Limits)
        } else if self.take_word("input") {
            self.text().map(Declaration::Input)
        } else if self.take_word("output") {
            let win = self.text()?;
            self.expect(",")?;
            Ok(Declaration::Output([win, self.text()?]))
        } else {
            Err(self.unexpected(Expected::Declaration))
        }
    }

    fn parameter(&mut self) -> Result<Declaration> {
        let name = self.name(Expected::Name(Named::Parameter))?;
        self.expect("=")?;
        let value = if self.take("{") {
            Param::Set(self.list("}", Self::expression)?)
        } else {
            Param::Value(self.expression()?)
        };
        Ok(Declaration::Param(name, value))
    }

    pub(super) fn def(&mut self) -> Result<Def> {
        let name = self.name(Expected::Name(Named::Function))?;
        self.expect("(")?;
        let parameters = self.list(")", |this| this.name(Expected::Name(Named::Argument)))?;
        self.expect("=")?;
        Ok(Def { name, parameters, body: self.expression()? })
    }

    fn ending(&mut self) -> Result<Declaration> {
        let Name { text, span } = self.name(Expected::Ending)?;
        if !["normal", "misere", "misère"].contains(&&*text) {
            let word = unknown(&text, ["normal", "misere"]);
            return Err(self.source.error(span, Syntax::UnknownEnding(word)));
        }
        Ok(Declaration::Ending { misere: text != "normal", span })
    }

    fn variable(&mut self) -> Result<Variable> {
        let name = self.name(Expected::Name(Named::Variable))?;
        let extent = if self.sees("[") && self.peek_second() == Kind::Fixed("]") {
            self.at += 2;
            Extent::Free
        } else {
            self.index()?.map_or(Extent::Scalar, Extent::Fixed)
        };
        let mut is_sorted = self.take_word("sorted");
        let alphabet = if self.take_word("of") { Some(self.text()?) } else { None };
        is_sorted = is_sorted || self.take_word("sorted");
        if matches!(extent, Extent::Scalar) && (is_sorted || alphabet.is_some()) {
            return Err(self.source.error(name.span, Syntax::NeedsBrackets(name.text)));
        }
        let start = self.after("=", Self::expression)?;
        Ok(Variable { name, extent, is_sorted, alphabet, start })
    }

    fn kind_of_move(&mut self) -> Result<Move> {
        let name = self.name(Expected::Name(Named::Move))?;
        let choices = if self.take("(") { self.list(")", Self::choice)? } else { Vec::new() };
        let guard = self.after("if", Self::expression)?;
        let mut parts = vec![self.part()?];
        while self.take("+") {
            parts.push(self.part()?);
        }
        Ok(Move { name, choices, guard, parts })
    }

    fn choice(&mut self) -> Result<Choice> {
        let name = self.name(Expected::Name(Named::Choice))?;
        if self.take("=") {
            return Ok(Choice::Named(name, self.expression()?));
        }
        let index = self.index()?;
        self.expect("in")?;
        let domain = self.domain()?;
        let loops = self.loops()?;
        // An array choice has both an index and loops, and any other choice has neither.
        if index.is_some() == loops.is_empty() {
            return Err(self.source.error(self.since(name.span), Syntax::ArrayChoice));
        }
        Ok(Choice::Among { name, index, domain: domain.into(), loops })
    }

    fn part(&mut self) -> Result<Part> {
        if !self.take("{") {
            return Err(self.unexpected(Expected::Result));
        }
        let assignments = self.list("}", Self::assignment)?;
        let copies = self.after("*", Self::atom)?;
        Ok(Part { assignments, copies, loops: self.loops()? })
    }

    fn assignment(&mut self) -> Result<Assignment> {
        let name = self.name(Expected::Name(Named::Target))?;
        let mut target = Expr { shape: Shape::Name(name.text), span: name.span };
        if self.sees("[") {
            target = Expr { shape: self.subscript(target)?, span: self.since(name.span) };
        }
        let change = match self.peek() {
            Kind::Fixed("=") => None,
            Kind::Fixed("+=") => Some(Binary::Add),
            Kind::Fixed("-=") => Some(Binary::Sub),
            _ => return Err(self.unexpected(Expected::Assignment)),
        };
        self.at += 1;
        Ok(Assignment { target, change, value: self.expression()?, loops: self.loops()? })
    }
}
