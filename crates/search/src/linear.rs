//! Reads unrolled expressions as linear in a move's last choice `x`.
//!
//! `None` means that one is not linear. It also stands for a spent budget, so the caller must ask
//! the meter before it draws any conclusion.

use super::lines::{Affine, Line, Sloped};
use base::budget::Meter;
use rules::Layout;
use rules::expr::{Expr, Items};
use rules::operator::{Binary, Fold, Unary};

/// Coefficients stay below this, so that sums of them stay in a machine word.
const SMALL: u64 = 1 << 20;
const STEPS_PER_TERM: usize = 4;
/// How many terms or limits can be compared in one step.
const COMPARISONS_PER_STEP: usize = 4;

pub(super) struct Linearizer<'a> {
    pub(super) layout: &'a Layout,
    /// The local that is `x`, if there is one.
    pub(super) x: Option<usize>,
    pub(super) meter: &'a Meter,
}

impl Linearizer<'_> {
    fn reads_x(&self, expr: &Expr) -> bool {
        expr.reads_local(|local| Some(local) == self.x)
    }

    pub(super) fn sloped(&self, expr: &Expr) -> Option<Sloped> {
        let mut sum = Sloped::default();
        self.add(&mut sum, 1, expr)?;
        Some(sum)
    }

    /// `high - low - gap`
    fn slack(&self, low: &Expr, gap: i64, high: &Expr) -> Option<Sloped> {
        let mut sum = Sloped { base: Affine::constant(-gap), slope: 0 };
        self.add(&mut sum, 1, high)?;
        self.add(&mut sum, -1, low)?;
        Some(sum)
    }

    /// Adds `factor * expr` to `sum`.
    fn add(&self, sum: &mut Sloped, factor: i64, expr: &Expr) -> Option<()> {
        self.meter.tick(STEPS_PER_TERM + sum.base.slots.len() / COMPARISONS_PER_STEP).ok()?;
        match expr {
            Expr::Const(constant) => {
                let term = constant.small()?.checked_mul(factor)?;
                sum.base.constant = sum.base.constant.checked_add(term)?;
            }
            Expr::Local(local) if Some(*local) == self.x => sum.slope += factor,
            Expr::Variable(_) | Expr::Element(..) => {
                sum.base.add_slot(self.layout.slot_of(expr)?, factor);
            }
            Expr::Unary(Unary::Neg, operand) => self.add(sum, -factor, operand)?,
            Expr::Fold(Fold::Sum, Items::List(terms)) => {
                for term in terms {
                    self.add(sum, factor, term)?;
                }
            }
            Expr::Binary(op @ (Binary::Add | Binary::Sub), both) => {
                self.add(sum, factor, &both[0])?;
                self.add(sum, if *op == Binary::Add { factor } else { -factor }, &both[1])?;
            }
            Expr::Binary(Binary::Mul, both) => match &**both {
                [Expr::Const(by), other] | [other, Expr::Const(by)] => {
                    let factor = by.small()?.checked_mul(factor)?;
                    if factor.unsigned_abs() >= SMALL {
                        return None;
                    }
                    self.add(sum, factor, other)?;
                }
                _ => self.add_other(sum, factor, expr)?,
            },
            _ => self.add_other(sum, factor, expr)?,
        }
        Some(())
    }

    /// Adds a term that is not linear, which must not depend on `x`.
    fn add_other(&self, sum: &mut Sloped, factor: i64, expr: &Expr) -> Option<()> {
        if self.reads_x(expr) {
            return None;
        }
        sum.base.others.push((expr.clone(), factor));
        Some(())
    }

    /// Adds the condition `low + gap <= high` to a line.
    pub(super) fn add_limit(
        &self,
        line: &mut Line,
        low: &Expr,
        gap: i64,
        high: &Expr,
    ) -> Option<()> {
        if let Expr::Fold(Fold::Max, Items::List(lows)) = low {
            return lows.iter().try_for_each(|low| self.add_limit(line, low, gap, high));
        }
        if let Expr::Fold(Fold::Min, Items::List(highs)) = high {
            return highs.iter().try_for_each(|high| self.add_limit(line, low, gap, high));
        }
        // A limit by a maximum is idle if the line is already limited by one of its arguments.
        if let Expr::Fold(Fold::Max, Items::List(highs)) = high {
            for high in highs {
                if let Some(slack) = self.slack(low, gap, high)
                    && self.has_limit(line, &slack)?
                {
                    return Some(());
                }
            }
        }
        let slack = self.slack(low, gap, high)?;
        if !self.has_limit(line, &slack)? {
            line.limits.push(slack);
        }
        Some(())
    }

    fn has_limit(&self, line: &Line, limit: &Sloped) -> Option<bool> {
        self.meter.tick(line.limits.len() / COMPARISONS_PER_STEP).ok()?;
        Some(line.limits.contains(limit))
    }

    /// Adds one of the conditions of a guard to a line.
    pub(super) fn add_condition(&self, line: &mut Line, condition: &Expr) -> Option<()> {
        match condition {
            Expr::Truth(true) => {}
            _ if !self.reads_x(condition) => line.guards.push(condition.clone()),
            Expr::Binary(op, both) => self.add_comparison(line, *op, &both[0], &both[1])?,
            Expr::Chain(first, links) => {
                let mut left = &**first;
                for (op, right) in links {
                    self.add_comparison(line, *op, left, right)?;
                    left = right;
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn add_comparison(&self, line: &mut Line, op: Binary, a: &Expr, b: &Expr) -> Option<()> {
        match op {
            Binary::Le => self.add_limit(line, a, 0, b),
            Binary::Lt => self.add_limit(line, a, 1, b),
            Binary::Ge => self.add_limit(line, b, 0, a),
            Binary::Gt => self.add_limit(line, b, 1, a),
            Binary::Eq => {
                self.add_limit(line, a, 0, b)?;
                self.add_limit(line, b, 0, a)
            }
            Binary::Ne => {
                line.holes.push(self.slack(b, 0, a)?);
                Some(())
            }
            _ => None,
        }
    }
}
