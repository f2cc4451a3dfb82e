//! Expressions, evaluated symbolically in the order and with the short cuts of the evaluator.

use super::{Encoder, Truth, Value};
use crate::automata::Track;
use crate::language::element_at;
use crate::language::model::{Array, Domain, Expr, Items, Loop};
use crate::language::operator::{Binary, Fold, Unary, binding};
use crate::{Error, Int, Result};

const LONGEST_LOOP: usize = 1024;

fn is_condition(expr: &Expr) -> bool {
    match expr {
        Expr::Unary(op, _) => op.gives_truth(),
        Expr::Binary(op, _) => op.binding() == binding::COMPARISON,
        Expr::Chain(..) | Expr::In(..) | Expr::Fold(Fold::All | Fold::Any, _) => true,
        _ => false,
    }
}

/// A domain whose expressions have been evaluated.
pub(super) enum Members {
    Range(Value, Value),
    Set(Vec<Value>),
}

impl Members {
    /// The members in ascending order, if they are constants and at most `most`.
    pub(super) fn constants(&self, most: usize) -> Option<Vec<Int>> {
        let mut all: Vec<Int> = match self {
            Members::Range(first, last) => {
                let (first, last) = (first.as_constant()?, last.as_constant()?);
                let from_first =
                    std::iter::successors(Some(first.clone()), |member| Some(member + &Int::ONE));
                (last - first < most.into())
                    .then(|| from_first.take_while(|member| member <= last).collect())?
            }
            Members::Set(members) => {
                members.iter().map(|member| member.as_constant().cloned()).collect::<Option<_>>()?
            }
        };
        all.sort();
        all.dedup();
        (all.len() <= most).then_some(all)
    }
}

impl Encoder<'_> {
    pub(crate) fn value(&mut self, expr: &Expr) -> Result<Value> {
        self.meter.tick(4)?;
        match expr {
            Expr::Const(constant) => Ok(constant.clone().into()),
            Expr::Slot(slot) => Ok(self.scope.slots[*slot].clone()),
            Expr::Element(array, index) => self.element(array, index),
            Expr::Unary(op, operand) if !is_condition(expr) => {
                let operand = self.value(operand)?;
                self.function(*op, &operand)
            }
            Expr::Binary(op, both) if !is_condition(expr) => {
                let (a, b) = (self.value(&both[0])?, self.value(&both[1])?);
                self.arithmetic(*op, &a, &b)
            }
            Expr::If(parts) => self.conditional(parts),
            Expr::Fold(fold, items) if !is_condition(expr) => self.fold(*fold, items),
            _ => {
                let holds = self.truth(expr)?;
                self.select(vec![(holds.not(), Int::ZERO.into()), (holds, Int::ONE.into())])
            }
        }
    }

    pub(crate) fn truth(&mut self, expr: &Expr) -> Result<Truth> {
        match expr {
            _ if !is_condition(expr) => Ok(self.value(expr)?.is_zero().not()),
            Expr::Unary(Unary::Not, operand) => Ok(self.truth(operand)?.not()),
            Expr::Unary(op, operand) => {
                let operand = self.value(operand)?;
                self.predicate(*op, &operand)
            }
            Expr::Binary(op, both) => self.comparison(*op, both),
            Expr::Chain(first, links) => self.chain(first, links),
            Expr::In(member, domain) => {
                let (member, members) = (self.value(member)?, self.members(domain)?);
                self.is_among(&member, &members)
            }
            Expr::Fold(fold, items) => self.quantified(*fold == Fold::All, items),
            _ => unreachable!("every other expression is a number"),
        }
    }

    #[inline(never)]
    fn comparison(&mut self, op: Binary, both: &[Expr; 2]) -> Result<Truth> {
        // `d % x == 0` is known as well as `x divides d` is.
        if let (Binary::Eq | Binary::Ne, [Expr::Binary(Binary::Mod, divided), Expr::Const(zero)]) =
            (op, both)
            && zero.is_zero()
        {
            let (d, x) = (self.value(&divided[0])?, self.value(&divided[1])?);
            self.hazard(&x.is_zero(), "divide by zero")?;
            let divides = self.compare(Binary::Divides, &x, &d)?;
            return Ok(if op == Binary::Eq { divides } else { divides.not() });
        }
        let (a, b) = (self.value(&both[0])?, self.value(&both[1])?);
        self.compare(op, &a, &b)
    }

    #[inline(never)]
    fn chain(&mut self, first: &Expr, links: &[(Binary, Expr)]) -> Result<Truth> {
        let (mut left, mut so_far) = (self.value(first)?, Truth::from(true));
        for (op, right) in links {
            let right = self.assuming(&so_far, |this| this.value(right))?;
            so_far = so_far.and(&self.compare(*op, &left, &right)?);
            self.admit(&so_far.may)?;
            left = right;
        }
        Ok(so_far)
    }

    #[inline(never)]
    fn conditional(&mut self, [condition, then, otherwise]: &[Expr; 3]) -> Result<Value> {
        let (holds, mut options) = (self.truth(condition)?, Vec::new());
        for (taken, branch) in [(holds.not(), otherwise), (holds, then)] {
            if !taken.may.is(false) {
                options.push((taken.clone(), self.assuming(&taken, |this| this.value(branch))?));
            }
        }
        self.select(options)
    }

    fn elements(&self, array: &Array) -> Vec<(Int, Value)> {
        match array {
            Array::State(slots) => (0usize..)
                .map(Int::from)
                .zip(self.scope.slots[slots.clone()].iter().cloned())
                .collect(),
            Array::Chosen(slot) => self
                .scope
                .chosen
                .iter()
                .find(|array| array.0 == *slot)
                .map_or(Vec::new(), |array| array.1.clone()),
        }
    }

    /// For each of some indices, whether `index` is that one. Being none of them is a hazard.
    pub(super) fn which(
        &mut self,
        index: &Value,
        indices: impl Iterator<Item = Int>,
    ) -> Result<Vec<Truth>> {
        let each = indices
            .map(|own| self.compare(Binary::Eq, index, &own.into()))
            .collect::<Result<Vec<_>>>()?;
        self.hazard(&Truth::any(each.clone()).not(), "index out of range")?;
        Ok(each)
    }

    #[inline(never)]
    fn element(&mut self, array: &Array, index: &Expr) -> Result<Value> {
        let (index, elements) = (self.value(index)?, self.elements(array));
        if let Some(element) = index.as_constant().and_then(|index| element_at(&elements, index)) {
            return Ok(element.clone());
        }
        let which = self.which(&index, elements.iter().map(|element| element.0.clone()))?;
        self.select(which.into_iter().zip(elements.into_iter().map(|element| element.1)).collect())
    }

    pub(super) fn members(&mut self, domain: &Domain) -> Result<Members> {
        Ok(match domain {
            Domain::Range(first, last) => Members::Range(self.value(first)?, self.value(last)?),
            Domain::Set(members) => Members::Set(
                members.iter().map(|member| self.value(member)).collect::<Result<_>>()?,
            ),
            Domain::Constants(members) => {
                Members::Set(members.iter().cloned().map(Value::from).collect())
            }
        })
    }

    pub(super) fn is_among(&mut self, value: &Value, members: &Members) -> Result<Truth> {
        Ok(match members {
            Members::Range(first, last) => self
                .compare(Binary::Le, first, value)?
                .and(&self.compare(Binary::Le, value, last)?),
            Members::Set(all) => Truth::any(
                all.iter()
                    .map(|member| self.compare(Binary::Eq, value, member))
                    .collect::<Result<Vec<_>>>()?,
            ),
        })
    }

    /// A number on a new track that ranges over `first..=last`, and whether it is counted from `first`.
    pub(super) fn ranging(
        &mut self,
        first: &Value,
        last: &Value,
        near: Option<Track>,
    ) -> Result<(Track, bool, Value, Truth)> {
        let track = self.fresh(near)?;
        if first.natural {
            let within =
                self.is_among(&track.into(), &Members::Range(first.clone(), last.clone()))?;
            return Ok((track, false, track.into(), within));
        }
        let value = self.plus_times(first, 1, &track.into())?;
        Ok((track, true, value.clone(), self.compare(Binary::Le, &value, last)?))
    }

    /// Runs `body` for each turn of loops whose domains are constant.
    pub(super) fn each(
        &mut self,
        loops: &[Loop],
        body: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some((outer, inner)) = loops.split_first() else { return body(self) };
        let varying = || {
            Error::unsettled("automata cannot express a loop that is long or whose length varies")
        };
        for member in self.members(&outer.domain)?.constants(LONGEST_LOOP).ok_or_else(varying)? {
            self.meter.tick(4)?;
            self.set(outer.slot, member.into());
            self.each(inner, body)?;
        }
        Ok(())
    }

    /// `all` or `any`. Each item is evaluated only where those before it have not settled the whole.
    #[inline(never)]
    fn quantified(&mut self, all: bool, items: &Items) -> Result<Truth> {
        let before = self.scope.path.len();
        let mut going_on = Vec::new();
        match items {
            Items::List(items) => {
                items.iter().try_for_each(|item| self.go_on(all, item, &[], &mut going_on))?
            }
            Items::Each(item, loops) => self.go_on(all, item, loops, &mut going_on)?,
            Items::Array(_) => unreachable!("arrays hold no conditions"),
        }
        self.scope.path.truncate(before);
        let unsettled = Truth::all(going_on);
        Ok(if all { unsettled } else { unsettled.not() })
    }

    /// Adds the conditions under which `item` is `wanted` in every turn of the loops.
    fn go_on(
        &mut self,
        wanted: bool,
        item: &Expr,
        loops: &[Loop],
        so_far: &mut Vec<Truth>,
    ) -> Result<()> {
        if so_far.last().is_some_and(|last| last.may.is(false)) {
            return Ok(());
        }
        let condition = match loops.split_first() {
            None => self.truth(item).map(|holds| if wanted { holds } else { holds.not() })?,
            Some((outer, inner)) => match self.members(&outer.domain)? {
                Members::Range(first, last)
                    if Members::Range(first.clone(), last.clone())
                        .constants(LONGEST_LOOP)
                        .is_none() =>
                {
                    let (track, _, value, within) = self.ranging(&first, &last, last.near())?;
                    self.set(outer.slot, value);
                    let mut each = Vec::new();
                    self.assuming(&within, |this| this.go_on(wanted, item, inner, &mut each))?;
                    within.and(&Truth::all(each).not()).for_some(&[track]).not()
                }
                _ => {
                    return self.each(std::slice::from_ref(outer), &mut |this| {
                        this.go_on(wanted, item, inner, so_far)
                    });
                }
            },
        };
        self.admit(&condition.may)?;
        self.assume(&condition);
        so_far.push(condition);
        Ok(())
    }

    #[inline(never)]
    fn fold(&mut self, fold: Fold, items: &Items) -> Result<Value> {
        let mut values = Vec::new();
        let mut take = |this: &mut Self, item: &Expr| {
            values.push(this.value(item)?);
            this.admit(&true.into())
        };
        match items {
            Items::List(items) => items.iter().try_for_each(|item| take(self, item))?,
            Items::Each(item, loops) => self.each(loops, &mut |this| take(this, item))?,
            Items::Array(array) => {
                values.extend(self.elements(array).into_iter().map(|element| element.1))
            }
        }
        match fold {
            Fold::Len => return Ok(Int::from(values.len()).into()),
            Fold::Min | Fold::Max => {
                self.hazard(&values.is_empty().into(), "take `min` or `max` of nothing")?;
                return self.extreme(fold == Fold::Max, values);
            }
            Fold::Gcd if values.len() == 1 => return self.function(Unary::Abs, &values[0]),
            _ => {}
        }
        let mut values = values.into_iter();
        let first = values.next().unwrap_or(Int::ZERO.into());
        values.try_fold(first, |so_far, next| {
            match (fold, so_far.as_constant().zip(next.as_constant())) {
                (Fold::Gcd, Some((a, b))) => a.gcd(b, self.meter).map(Value::from),
                (Fold::Gcd, None) => self.bounded_result(fold.text(), &so_far, Some(&next)),
                (Fold::Xor, _) => self.arithmetic(Binary::BitXor, &so_far, &next),
                _ => self.plus_times(&so_far, 1, &next),
            }
        })
    }
}
