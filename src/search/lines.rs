//! Kinds of move whose results lie on lines.
//!
//! With its earlier choices fixed, such a move's results are linear in its last choice `x`, and the
//! legal values of `x` are a range with at most a few holes. Nothing in it can be an error.

use crate::budget::Meter;
use crate::language::Env;
use crate::language::model::{Expr, Items};
use crate::language::operator::{Binary, Fold, Unary};
use crate::{Int, Result};

/// Coefficients stay below this, so that sums of them stay in a machine word.
const SMALL: i64 = 1 << 20;

/// A number that depends on the state alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Term {
    pub(super) constant: i64,
    pub(super) slots: Vec<(usize, i64)>,
    /// The parts that are not linear, with their coefficients.
    pub(super) others: Vec<(Expr, i64)>,
}

/// `base + slope * x`
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sloped {
    pub(crate) base: Term,
    pub(crate) slope: i64,
}

#[derive(Debug, Default)]
pub(crate) struct Line {
    /// The choices before `x`.
    pub(crate) picks: Vec<Int>,
    /// Without an `x`, it is taken to be 0.
    pub(crate) has_x: bool,
    pub(super) guards: Vec<Expr>,
    /// Each is at least 0 where the move is legal, and `holes` are not 0.
    pub(super) limits: Vec<Sloped>,
    pub(super) holes: Vec<Sloped>,
    /// Each part's state.
    pub(crate) parts: Vec<Vec<Sloped>>,
}

impl Term {
    #[inline]
    pub(crate) fn at(&self, env: &mut Env, meter: &Meter) -> Result<Int> {
        let mut sum = Int::of(self.constant);
        for &(slot, coefficient) in &self.slots {
            sum = &sum + &(&env.slots[slot] * &Int::of(coefficient));
        }
        for (expr, coefficient) in &self.others {
            sum = &sum + &(&env.value(expr, meter)? * &Int::of(*coefficient));
        }
        Ok(sum)
    }

    pub(super) fn slot(slot: usize) -> Self {
        Self { slots: vec![(slot, 1)], ..Self::default() }
    }
}

impl Sloped {
    /// Adds `factor * expr`. `None` unless that is linear in the slot `x`.
    fn add(&mut self, factor: i64, expr: &Expr, x: usize) -> Option<()> {
        let scaled = |by: &Int| {
            by.small()?.checked_mul(factor).filter(|product| product.unsigned_abs() < SMALL as u64)
        };
        match expr {
            Expr::Const(constant) => {
                self.base.constant =
                    self.base.constant.checked_add(constant.small()?.checked_mul(factor)?)?
            }
            Expr::Slot(slot) if *slot == x => self.slope += factor,
            Expr::Slot(slot) => match self.base.slots.iter_mut().find(|own| own.0 == *slot) {
                Some(own) => own.1 += factor,
                None => self.base.slots.push((*slot, factor)),
            },
            Expr::Unary(Unary::Neg, operand) => self.add(-factor, operand, x)?,
            Expr::Fold(Fold::Sum, Items::List(items)) => {
                items.iter().try_for_each(|item| self.add(factor, item, x))?
            }
            Expr::Binary(op @ (Binary::Add | Binary::Sub), both) => {
                self.add(factor, &both[0], x)?;
                self.add(if *op == Binary::Add { factor } else { -factor }, &both[1], x)?;
            }
            Expr::Binary(Binary::Mul, both)
                if both.iter().any(|side| matches!(side, Expr::Const(_))) =>
            {
                match &**both {
                    [Expr::Const(by), other] | [other, Expr::Const(by)] => {
                        self.add(scaled(by)?, other, x)?
                    }
                    _ => return None,
                }
            }
            _ if expr.reads(&(x..x + 1)) => return None,
            _ => self.base.others.push((expr.clone(), factor)),
        }
        self.base.slots.retain(|own| own.1 != 0);
        Some(())
    }

    /// `high - low - gap`
    pub(super) fn lead(high: &Expr, low: &Expr, gap: i64, x: usize) -> Option<Self> {
        let mut lead = Self { base: Term { constant: -gap, ..Term::default() }, slope: 0 };
        lead.add(1, high, x)?;
        lead.add(-1, low, x)?;
        Some(lead)
    }
}

impl Line {
    /// Adds the condition `low + gap <= high`.
    pub(super) fn limit(&mut self, low: &Expr, gap: i64, high: &Expr, x: usize) -> Option<()> {
        match (low, high) {
            (Expr::Fold(Fold::Max, Items::List(items)), _) => {
                items.iter().try_for_each(|low| self.limit(low, gap, high, x))
            }
            (_, Expr::Fold(Fold::Min, Items::List(items))) => {
                items.iter().try_for_each(|high| self.limit(low, gap, high, x))
            }
            // A result's own limit, that it is not negative, may be tighter already.
            (_, Expr::Fold(Fold::Max, Items::List(items)))
                if items.iter().any(|high| {
                    Sloped::lead(high, low, gap, x).is_some_and(|lead| self.limits.contains(&lead))
                }) =>
            {
                Some(())
            }
            _ => Sloped::lead(high, low, gap, x)
                .map(|lead| self.limits.extend((!self.limits.contains(&lead)).then_some(lead))),
        }
    }

    pub(super) fn condition(&mut self, condition: &Expr, x: usize) -> Option<()> {
        let mut compare = |op: Binary, a: &Expr, b: &Expr| match op {
            Binary::Le | Binary::Lt => self.limit(a, (op == Binary::Lt).into(), b, x),
            Binary::Ge | Binary::Gt => self.limit(b, (op == Binary::Gt).into(), a, x),
            Binary::Eq => self.limit(a, 0, b, x).and_then(|()| self.limit(b, 0, a, x)),
            Binary::Ne => Sloped::lead(a, b, 0, x).map(|hole| self.holes.push(hole)),
            _ => None,
        };
        match condition {
            Expr::Const(holds) if !holds.is_zero() => Some(()),
            _ if !condition.reads(&(x..x + 1)) => {
                self.guards.push(condition.clone());
                Some(())
            }
            Expr::Binary(op, both) => compare(*op, &both[0], &both[1]),
            Expr::Chain(first, links) => links
                .iter()
                .try_fold(&**first, |left, (op, right)| compare(*op, left, right).map(|()| right))
                .map(drop),
            _ => None,
        }
    }

    /// The least and the greatest legal `x` at the state in `env`, if there is one, and the holes.
    /// It does not look at `require`.
    #[inline]
    pub(crate) fn range(
        &self,
        env: &mut Env,
        holes: &mut Vec<Int>,
        meter: &Meter,
    ) -> Result<Option<(Int, Int)>> {
        holes.clear();
        for guard in &self.guards {
            if !env.holds(guard, meter)? {
                return Ok(None);
            }
        }
        let (mut least, mut greatest) =
            if self.has_x { (None, None) } else { (Some(Int::ZERO), Some(Int::ZERO)) };
        for Sloped { base, slope } in &self.limits {
            let base = base.at(env, meter)?;
            let reach = if slope.abs() <= 1 {
                base
            } else {
                base.div_mod(&slope.abs().into()).unwrap_or_default().0
            };
            match slope {
                0 if reach.is_negative() => return Ok(None),
                0 => {}
                1.. => least = least.max(Some(-&reach)),
                _ => {
                    greatest = Some(greatest.filter(|greatest| *greatest < reach).unwrap_or(reach))
                }
            }
        }
        for Sloped { base, slope } in &self.holes {
            let base = base.at(env, meter)?;
            match base.div_mod(&(-slope).into()) {
                None if base.is_zero() => return Ok(None),
                Some((hole, rest)) if rest.is_zero() && !holes.contains(&hole) => holes.push(hole),
                _ => {}
            }
        }
        Ok(least.zip(greatest).filter(|(least, greatest)| least <= greatest))
    }
}
