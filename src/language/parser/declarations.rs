//! Parses declarations.

use super::Parser;
use crate::language::lexer::Kind;
use crate::language::operator::Binary;
use crate::language::source::suggestion;
use crate::language::syntax::*;
use crate::{Outcome, Result};

impl Parser<'_> {
    pub(super) fn declaration(&mut self) -> Result<Declaration> {
        if self.take("param") {
            let name = self.name("a name for the parameter")?;
            self.expect("=")?;
            let value = match self.take("{") {
                true => Param::Set(self.list("}", Self::expression)?),
                false => Param::Number(self.expression()?),
            };
            Ok(Declaration::Param(name, value))
        } else if self.take("state") {
            let mut variables = vec![self.variable()?];
            while self.take(",") {
                variables.push(self.variable()?);
            }
            Ok(Declaration::State(variables))
        } else if self.take("require") {
            self.expression().map(Declaration::Require)
        } else if self.take("ending") {
            let Name { text, span } = self.name("`normal` or `misere`")?;
            if !["normal", "misere", "misère"].contains(&&*text) {
                let hint = suggestion(&text, ["normal", "misere"]);
                return Err(self
                    .source
                    .error(span, format!("expected `normal` or `misere`{hint}")));
            }
            Ok(Declaration::Ending { misere: text != "normal", span })
        } else if self.sees("win") || self.sees("lose") {
            let outcome = Outcome::lost_if(self.sees("lose"));
            self.at += 1;
            self.expect("if")?;
            Ok(Declaration::Stop(outcome, self.expression()?))
        } else if self.take("move") {
            self.kind_of_move().map(Declaration::Move)
        } else {
            Err(self.unexpected("`param`, `state`, `require`, `ending`, `win`, `lose` or `move`"))
        }
    }

    fn variable(&mut self) -> Result<Variable> {
        let name = self.name("a name for a state variable")?;
        let extent = if self.sees("[") && self.tokens[self.at + 1].kind == Kind::Fixed("]") {
            self.at += 2;
            Extent::Free
        } else {
            self.index()?.map_or(Extent::Scalar, Extent::Fixed)
        };
        let start = self.take("=").then(|| self.expression()).transpose()?;
        Ok(Variable { name, extent, start })
    }

    fn kind_of_move(&mut self) -> Result<Move> {
        let name = self.name("a name for the move")?;
        let choices = if self.take("(") { self.list(")", Self::choice)? } else { Vec::new() };
        let guard = self.take("if").then(|| self.expression()).transpose()?;
        let mut parts = vec![self.part()?];
        while self.take("+") {
            parts.push(self.part()?);
        }
        Ok(Move { name, choices, guard, parts })
    }

    fn choice(&mut self) -> Result<Choice> {
        let name = self.name("a name for a choice, as in `x in 1..=3`")?;
        let index = self.index()?;
        self.expect("in")?;
        let (domain, loops) = (self.domain()?, self.loops()?);
        if index.is_some() == loops.is_empty() {
            let form = "an array is chosen as in `x[i] in 0..=3 for i in 0..len(p)`";
            return Err(self.source.error(self.since(name.span), form));
        }
        Ok(Choice { name, index, domain, loops })
    }

    fn part(&mut self) -> Result<Part> {
        if !self.take("{") {
            return Err(self.unexpected("the move's result, such as `{ n -= 1 }`"));
        }
        let assignments = self.list("}", Self::assignment)?;
        let copies = self.take("*").then(|| self.atom()).transpose()?;
        Ok(Part { assignments, copies })
    }

    fn assignment(&mut self) -> Result<Assignment> {
        let name = self.name("the name of a state variable")?;
        let first = name.span;
        let shape = match self.index()? {
            Some(index) => Shape::Element(name, Box::new(index)),
            None => Shape::Name(name.text),
        };
        let target = Expr { shape, span: self.since(first) };
        let change = match self.peek() {
            Kind::Fixed("=") => None,
            Kind::Fixed("+=") => Some(Binary::Add),
            Kind::Fixed("-=") => Some(Binary::Sub),
            _ => return Err(self.unexpected("`=`, `+=` or `-=`")),
        };
        self.at += 1;
        Ok(Assignment { target, change, value: self.expression()?, loops: self.loops()? })
    }
}
