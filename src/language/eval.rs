//! Evaluates expressions.

use super::model::{Array, Clause, Domain, Expr, Items, Loop, Rules};
use super::operator::{Fold, truth};
use super::resolve::ascending;
use crate::budget::Meter;
use crate::{Error, Int, Outcome, Result};
use std::ops::Range;
use std::sync::Arc;

/// The values of the slots.
#[derive(Clone, Debug, Default)]
pub(crate) struct Env {
    pub(crate) slots: Vec<Int>,
    /// By slot, the indices and values of each array choice so far.
    pub(super) chosen: Vec<(usize, Vec<(Int, Int)>)>,
}

/// The members of a domain that are still to come, in ascending order.
#[derive(Clone, Debug)]
pub(crate) enum Values {
    Range { next: Int, last: Int },
    List(Arc<[Int]>, Range<usize>),
}

impl Iterator for Values {
    type Item = Int;

    #[inline]
    fn next(&mut self) -> Option<Int> {
        match self {
            Values::Range { next, last } if *next > *last => None,
            Values::Range { next, .. } => Some(std::mem::replace(next, &*next + &Int::ONE)),
            Values::List(members, left) => left.next().map(|index| members[index].clone()),
        }
    }
}

impl Values {
    fn list(members: Arc<[Int]>) -> Self {
        let all = 0..members.len();
        Values::List(members, all)
    }

    pub(crate) fn holds(&self, value: &Int) -> bool {
        match self {
            Values::Range { next, last } => next <= value && value <= last,
            Values::List(members, left) => members[left.clone()].binary_search(value).is_ok(),
        }
    }
}

#[cold]
pub(super) fn out_of_range(index: &Int, length: usize) -> Error {
    Error::input(format!("index {} is out of range for an array of length {length}", index.brief()))
}

#[inline]
pub(super) fn slot_at(slots: &Range<usize>, index: &Int) -> Result<usize> {
    index
        .index()
        .and_then(|index| slots.clone().nth(index))
        .ok_or_else(|| out_of_range(index, slots.len()))
}

/// The value at `index` among the elements of an array choice.
pub(crate) fn element_at<'a, T>(elements: &'a [(Int, T)], index: &Int) -> Option<&'a T> {
    let usual = index.index().and_then(|at| elements.get(at)).filter(|element| element.0 == *index);
    usual.or_else(|| elements.iter().find(|element| element.0 == *index)).map(|element| &element.1)
}

impl Env {
    pub(crate) fn load(&mut self, state: &[Int]) {
        if self.slots.len() < state.len() {
            self.slots.resize(state.len(), Int::ZERO);
        }
        self.slots[..state.len()].clone_from_slice(state);
    }

    #[inline]
    pub(crate) fn set(&mut self, slot: usize, value: Int) {
        if self.slots.len() <= slot {
            self.slots.resize(slot + 1, Int::ZERO);
        }
        self.slots[slot] = value;
    }

    pub(super) fn elements(&self, slot: usize) -> &[(Int, Int)] {
        self.chosen.iter().find(|array| array.0 == slot).map_or(&[], |array| &array.1)
    }

    pub(super) fn elements_mut(&mut self, slot: usize) -> &mut Vec<(Int, Int)> {
        let at = self.chosen.iter().position(|array| array.0 == slot).unwrap_or_else(|| {
            self.chosen.push((slot, Vec::new()));
            self.chosen.len() - 1
        });
        &mut self.chosen[at].1
    }

    #[inline]
    pub(crate) fn holds(&mut self, condition: &Expr, meter: &Meter) -> Result<bool> {
        Ok(!self.value(condition, meter)?.is_zero())
    }

    #[inline(always)]
    pub(crate) fn value(&mut self, expr: &Expr, meter: &Meter) -> Result<Int> {
        match expr {
            Expr::Const(value) => Ok(value.clone()),
            Expr::Slot(slot) => Ok(self.slots[*slot].clone()),
            _ => self.compound(expr, meter),
        }
    }

    fn compound(&mut self, expr: &Expr, meter: &Meter) -> Result<Int> {
        meter.tick(1)?;
        match expr {
            Expr::Const(_) | Expr::Slot(_) => self.value(expr, meter),
            Expr::Binary(op, both) => {
                op.apply(&self.value(&both[0], meter)?, &self.value(&both[1], meter)?, meter)
            }
            Expr::Unary(op, operand) => op.apply(&self.value(operand, meter)?, meter),
            Expr::Element(array, index) => {
                let index = self.value(index, meter)?;
                match array {
                    Array::State(slots) => Ok(self.slots[slot_at(slots, &index)?].clone()),
                    Array::Chosen(slot) => {
                        let elements = self.elements(*slot);
                        element_at(elements, &index)
                            .cloned()
                            .ok_or_else(|| out_of_range(&index, elements.len()))
                    }
                }
            }
            Expr::Chain(first, links) => {
                let mut left = self.value(first, meter)?;
                for (op, right) in links {
                    let right = self.value(right, meter)?;
                    if op.apply(&left, &right, meter)?.is_zero() {
                        return Ok(truth(false));
                    }
                    left = right;
                }
                Ok(truth(true))
            }
            Expr::In(member, domain) => {
                let member = self.value(member, meter)?;
                Ok(truth(self.values(domain, meter)?.holds(&member)))
            }
            Expr::If(parts) => {
                let branch = if self.holds(&parts[0], meter)? { 1 } else { 2 };
                self.value(&parts[branch], meter)
            }
            Expr::Fold(fold, items) => self.fold(*fold, items, meter),
        }
    }

    #[inline(never)]
    fn fold(&mut self, fold: Fold, items: &Items, meter: &Meter) -> Result<Int> {
        let mut result = fold.of_nothing();
        let mut take = |value: Int| -> Result<bool> {
            let go_on = !fold.stops_at(&value);
            result = Some(match result.take() {
                Some(so_far) => fold.combine(so_far, value, meter)?,
                None => value,
            });
            Ok(go_on)
        };
        match items {
            Items::List(items) => {
                for item in items {
                    if !take(self.value(item, meter)?)? {
                        break;
                    }
                }
            }
            Items::Array(Array::State(slots)) => {
                self.slots[slots.clone()]
                    .iter()
                    .try_for_each(|value| take(value.clone()).map(drop))?;
            }
            Items::Array(Array::Chosen(slot)) => {
                self.elements(*slot)
                    .iter()
                    .try_for_each(|element| take(element.1.clone()).map(drop))?;
            }
            Items::Each(item, loops) => {
                self.each(loops, meter, &mut |env| take(env.value(item, meter)?))?;
            }
        }
        result.ok_or_else(|| Error::input(format!("`{}` of nothing", fold.text())))
    }

    /// Runs `body` for each turn of the loops, until it returns false.
    pub(crate) fn each(
        &mut self,
        loops: &[Loop],
        meter: &Meter,
        body: &mut dyn FnMut(&mut Env) -> Result<bool>,
    ) -> Result<bool> {
        let Some((outer, inner)) = loops.split_first() else { return body(self) };
        for value in self.values(&outer.domain, meter)? {
            meter.tick(value.words())?;
            self.set(outer.slot, value);
            if !self.each(inner, meter, body)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(crate) fn values(&mut self, domain: &Domain, meter: &Meter) -> Result<Values> {
        Ok(match domain {
            Domain::Range(first, last) => {
                Values::Range { next: self.value(first, meter)?, last: self.value(last, meter)? }
            }
            Domain::Constants(members) => Values::list(members.clone()),
            Domain::Set(members) => {
                meter.tick(members.len())?;
                let members = members.iter().map(|member| self.value(member, meter));
                Values::list(ascending(members.collect::<Result<_>>()?))
            }
        })
    }
}

impl Rules {
    /// The value of a declaration at the state in `env`. An error says where, and at what state.
    pub(super) fn value_of(&self, clause: &Clause, env: &mut Env, meter: &Meter) -> Result<Int> {
        env.value(&clause.expr, meter).map_err(|error| {
            error.if_input(|| {
                format!("{}: at {}", self.source.place(clause.span), self.describe(&env.slots))
            })
        })
    }

    /// The first `require` that the state in `env` breaks.
    pub(crate) fn broken_require(&self, env: &mut Env, meter: &Meter) -> Result<Option<&Clause>> {
        for clause in &self.requires {
            if self.value_of(clause, env, meter)?.is_zero() {
                return Ok(Some(clause));
            }
        }
        Ok(None)
    }

    /// The result that `win if` or `lose if` fixes for the state in `env`.
    pub(crate) fn stop(&self, env: &mut Env, meter: &Meter) -> Result<Option<Outcome>> {
        for (outcome, clause) in &self.stops {
            if !self.value_of(clause, env, meter)?.is_zero() {
                return Ok(Some(*outcome));
            }
        }
        Ok(None)
    }
}
