//! Reads the templates of a kind of move as linear in its last choice `x`.
//!
//! `None` from a method means that something is not linear, or that the budget is spent.

use super::{Affine, Line, Sloped};
use base::Result;
use base::budget::{Lease, Meter};
use ir::{Op, Primitive, Template, templates};
use rules::model::{Move, Rules};
use rules::operator::{Binary, Fold, Unary};

const MOST_LINES: usize = 512;
/// Coefficients stay below this, so that sums of them stay in a machine word.
const SMALL: u64 = 1 << 20;
const STEPS_PER_TERM: usize = 4;
/// How many terms or limits can be compared in one step.
const COMPARISONS_PER_STEP: usize = 4;

/// A kind of move as lines, in the order of its choices, if it is of that sort.
pub fn lines_of(
    rules: &Rules,
    kind: &Move,
    lease: &mut Lease,
    meter: &Meter,
) -> Result<Option<Vec<Line>>> {
    let linearizer = Linearizer { x: rules.width, meter };
    // A short constant range is taken value by value only if the move is not linear in it.
    for is_last_free in [true, false] {
        let templates = templates(rules, kind, is_last_free, MOST_LINES, meter)?;
        let lines: Option<Vec<_>> =
            templates.and_then(|all| all.into_iter().map(|it| linearizer.line(it)).collect());
        // A spent budget must not pass for a finding.
        meter.ensure()?;
        if let Some(lines) = lines {
            lease.add(lines.iter().map(Line::bytes).sum(), meter)?;
            return Ok(Some(lines));
        }
    }
    Ok(None)
}

struct Linearizer<'a> {
    /// The slot that is `x`.
    x: usize,
    meter: &'a Meter,
}

impl Linearizer<'_> {
    fn line(&self, Template { picks, free, conditions, parts }: Template) -> Option<Line> {
        if free.iter().flatten().chain(&conditions).chain(parts.iter().flatten()).any(Op::may_fail)
        {
            return None;
        }
        let mut line = Line { picks, has_x: free.is_some(), ..Line::default() };
        for part in &parts {
            let state = part.iter().map(|number| self.slack(&Op::number(0), 0, number));
            line.parts.push(state.collect::<Option<_>>()?);
        }
        // What is not negative comes first, since that can make another limit idle.
        let is_natural = |it: &&Op| matches!(it, Op::Apply(Primitive::IsNatural, _));
        let (natural, others): (Vec<_>, Vec<_>) = conditions.iter().partition(is_natural);
        natural.into_iter().chain(others).try_for_each(|it| self.add_condition(&mut line, it))?;
        if let Some([first, last]) = &free {
            let x = &Primitive::Slot(self.x).of([]);
            self.add_limit(&mut line, first, 0, x)?;
            self.add_limit(&mut line, x, 0, last)?;
        }
        Some(line)
    }

    fn reads_x(&self, op: &Op) -> bool {
        op.applies(|primitive| *primitive == Primitive::Slot(self.x))
    }

    /// `high - low - gap`
    fn slack(&self, low: &Op, gap: i64, high: &Op) -> Option<Sloped> {
        let mut sum = Sloped { base: Affine::constant(-gap), slope: 0 };
        self.add(&mut sum, 1, high)?;
        self.add(&mut sum, -1, low)?;
        Some(sum)
    }

    /// Adds `factor * op` to `sum`.
    fn add(&self, sum: &mut Sloped, factor: i64, op: &Op) -> Option<()> {
        self.meter.tick(STEPS_PER_TERM + sum.base.slots.len() / COMPARISONS_PER_STEP).ok()?;
        let (primitive, operands) = match op {
            Op::Number(constant) => {
                let term = constant.small()?.checked_mul(factor)?;
                return sum.base.constant.checked_add(term).map(|it| sum.base.constant = it);
            }
            Op::Apply(primitive, operands) => (primitive, &operands[..]),
            _ => return None,
        };
        match (primitive, operands) {
            (&Primitive::Slot(slot), _) if slot == self.x => sum.slope += factor,
            (&Primitive::Slot(slot), _) => sum.base.add_slot(slot, factor),
            (Primitive::Unary(Unary::Neg), [operand]) => self.add(sum, -factor, operand)?,
            (Primitive::Fold(Fold::Sum) | Primitive::Binary(Binary::Add), terms) => {
                terms.iter().try_for_each(|term| self.add(sum, factor, term))?;
            }
            (Primitive::Binary(Binary::Sub), [a, b]) => {
                self.add(sum, factor, a)?;
                self.add(sum, -factor, b)?;
            }
            (Primitive::Binary(Binary::Mul), [Op::Number(by), other] | [other, Op::Number(by)]) => {
                let factor = by.small()?.checked_mul(factor)?;
                self.add(sum, Some(factor).filter(|it| it.unsigned_abs() < SMALL)?, other)?;
            }
            _ if self.reads_x(op) => return None,
            _ => sum.base.others.push((op.clone(), factor)),
        }
        Some(())
    }

    /// Adds the condition `low + gap <= high` to a line.
    fn add_limit(&self, line: &mut Line, low: &Op, gap: i64, high: &Op) -> Option<()> {
        if let Op::Apply(Primitive::Fold(Fold::Max), lows) = low {
            return lows.iter().try_for_each(|low| self.add_limit(line, low, gap, high));
        }
        if let Op::Apply(Primitive::Fold(Fold::Min), highs) = high {
            return highs.iter().try_for_each(|high| self.add_limit(line, low, gap, high));
        }
        // A limit by a maximum is idle if the line is already limited by one of its arguments.
        if let Op::Apply(Primitive::Fold(Fold::Max), highs) = high {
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

    /// Every line has the limit that a number of the state is not negative.
    fn has_limit(&self, line: &Line, limit: &Sloped) -> Option<bool> {
        self.meter.tick(line.limits.len() / COMPARISONS_PER_STEP).ok()?;
        let is_slot =
            |&(slot, _): &(usize, i64)| *limit == Sloped { base: Affine::slot(slot), slope: 0 };
        Some(line.limits.contains(limit) || limit.base.slots.first().is_some_and(is_slot))
    }

    fn add_condition(&self, line: &mut Line, condition: &Op) -> Option<()> {
        let Op::Apply(primitive, operands) = condition else { return None };
        match (primitive, &operands[..]) {
            (Primitive::IsNatural, [number]) => self.add_limit(line, &Op::number(0), 0, number)?,
            _ if !self.reads_x(condition) => line.guards.push(condition.clone()),
            (Primitive::Binary(Binary::Le), [a, b]) | (Primitive::Binary(Binary::Ge), [b, a]) => {
                self.add_limit(line, a, 0, b)?;
            }
            (Primitive::Binary(Binary::Lt), [a, b]) | (Primitive::Binary(Binary::Gt), [b, a]) => {
                self.add_limit(line, a, 1, b)?;
            }
            (Primitive::Binary(Binary::Eq), [a, b]) => {
                self.add_limit(line, a, 0, b)?;
                self.add_limit(line, b, 0, a)?;
            }
            (Primitive::Binary(Binary::Ne), [a, b]) => line.holes.push(self.slack(b, 0, a)?),
            _ => return None,
        }
        Some(())
    }
}
