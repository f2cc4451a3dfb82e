//! Checks the declaration of a move.

use super::{Referent, Resolver};
use crate::Result;
use crate::error::Misused;
use crate::language::expr::{Array, Expr, Type};
use crate::language::model::{Assignment, Choice, Clause, Move, Part};
use crate::language::operator::Binary;
use crate::language::syntax;
use rustc_hash::FxHashSet;

impl Resolver<'_> {
    pub(in crate::language) fn kind_of_move(&mut self, written: &syntax::Move) -> Result<Move> {
        let choices = written.choices.iter().map(|choice| self.choice(choice));
        let mut choices = choices.collect::<Result<Vec<_>>>()?;
        let mut guard = None;
        if let Some(condition) = &written.guard {
            let expr = self.typed(condition, Type::Truth)?;
            for index in 0..choices.len() {
                choices[index].multiple = multiple(&choices[index], &choices[index + 1..], &expr);
            }
            guard = Some(Clause { expr, span: condition.span });
        }
        let mut parts = Vec::with_capacity(written.parts.len());
        for part in &written.parts {
            parts.push(self.part(part)?);
        }
        choices.shrink_to_fit();
        Ok(Move { name: written.name.text.clone(), span: written.name.span, choices, guard, parts })
    }

    fn choice(&mut self, written: &syntax::Choice) -> Result<Choice> {
        let name = &written.name;
        let local = self.locals.len();
        if self.find(&name.text).is_some() {
            return Err(self.misused(name.span, &name.text, Misused::ChoiceNameTaken));
        }
        let (domain, elements) = match &written.index {
            None => {
                let domain = self.domain(&written.domain)?;
                self.bind(name, Referent::Number(Expr::Local(local)))?;
                (domain, None)
            }
            Some(index) => {
                // The elements are listed before any is chosen, but a domain may use earlier ones.
                self.bind(name, Referent::Barred(Misused::OwnIndex))?;
                let (loops, (index, domain)) = self.looped(&written.loops, |this| {
                    let index = this.number(index)?;
                    this.locals[local].1 = Referent::Array(Array::Chosen(local));
                    Ok((index, this.domain(&written.domain)?))
                })?;
                (domain, Some((index, loops)))
            }
        };
        Ok(Choice { name: name.text.clone(), local, domain, elements, multiple: None })
    }

    fn part(&mut self, written: &syntax::Part) -> Result<Part> {
        let mut assignments = Vec::with_capacity(written.assignments.len());
        let mut surely_assigned = FxHashSet::default();
        for each in &written.assignments {
            let (loops, assignment) = self.looped(&each.loops, |this| this.assignment(each))?;
            let fixed_index = assignment.index.as_ref().map_or(Some(0.into()), Expr::as_constant);
            if let Some(index) = fixed_index
                && loops.is_empty()
                && !self.number(&each.target)?.may_fail()
                && !surely_assigned.insert((assignment.variable, index))
            {
                let span = each.target.span;
                return Err(self.misused(span, self.source.slice(span), Misused::AssignedTwice));
            }
            assignments.push(Assignment { loops, ..assignment });
        }
        let copies = written.copies.as_ref().map(|copies| self.number(copies)).transpose()?;
        Ok(Part { assignments, copies })
    }

    fn assignment(&mut self, written: &syntax::Assignment) -> Result<Assignment> {
        let target = self.number(&written.target)?;
        let (variable, index) = match &target {
            Expr::Variable(variable) => (*variable, None),
            Expr::Element(Array::State { variable, .. }, index) => {
                (*variable, Some((**index).clone()))
            }
            _ => {
                let span = written.target.span;
                return Err(self.misused(span, self.source.slice(span), Misused::NotAssignable));
            }
        };
        let value = self.number(&written.value)?;
        let value = match written.change {
            Some(op) => Expr::binary(op, target, value),
            None => value,
        };
        Ok(Assignment { variable, index, value, loops: Vec::new() })
    }
}

/// The `E` of a condition `x divides E` or `E % x == 0` on a choice, where skipping the other
/// values of `x` cannot hide an error.
fn multiple(current: &Choice, later: &[Choice], guard: &Expr) -> Option<Expr> {
    let may_fail = |choice: &Choice| {
        choice.elements.is_some() || choice.domain.expressions().into_iter().any(Expr::may_fail)
    };
    if current.elements.is_some() || later.iter().any(may_fail) {
        return None;
    }
    for condition in guard.conjuncts() {
        if let Some((divisor, multiple)) = as_divisibility(condition)
            && *divisor == Expr::Local(current.local)
            && !multiple.reads_local(|local| local >= current.local)
        {
            return Some(multiple.clone());
        }
        if condition.may_fail() {
            break;
        }
    }
    None
}

/// The divisor and the multiple.
fn as_divisibility(condition: &Expr) -> Option<(&Expr, &Expr)> {
    match condition {
        Expr::Binary(Binary::Divides, both) => Some((&both[0], &both[1])),
        Expr::Binary(Binary::Eq, both) => match &**both {
            [Expr::Binary(Binary::Mod, both), Expr::Const(zero)] if zero.is_zero() => {
                Some((&both[1], &both[0]))
            }
            _ => None,
        },
        _ => None,
    }
}
