//! Interval arithmetic: what an operator can give, when its operands are only known to lie in ranges.
//!
//! `None` means that it may fail, or that nothing useful is known.

use super::operator::{Binary, Unary, truth};
use crate::Int;
use crate::budget::Meter;
use crate::numbers::divisors;

/// Powers and shifts past this many bits count as infinite.
const HUGE_BITS: usize = 1 << 12;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bound {
    Below,
    At(Int),
    Above,
}

use Bound::{Above, At, Below};

impl Bound {
    fn negated(&self) -> Self {
        match self {
            Below => Above,
            At(value) => At(-value),
            Above => Below,
        }
    }

    /// Never called on opposite infinities, since like ends are added.
    fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (At(a), At(b)) => At(a + b),
            (At(_), infinite) | (infinite, _) => infinite.clone(),
        }
    }

    fn times(&self, other: &Self) -> Option<Self> {
        let zero = At(Int::ZERO);
        Some(match (self, other) {
            (At(a), At(b)) => (a.words() + b.words() < HUGE_BITS).then(|| At(a * b))?,
            _ if *self == zero || *other == zero => zero,
            _ if (*self < zero) == (*other < zero) => Above,
            _ => Below,
        })
    }

    pub(super) fn finite(&self) -> Option<&Int> {
        if let At(value) = self { Some(value) } else { None }
    }
}

/// Both ends included. A condition is within 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Interval {
    pub(super) low: Bound,
    pub(super) high: Bound,
}

impl Interval {
    pub(super) fn new(low: Int, high: Int) -> Self {
        Self { low: At(low), high: At(high) }
    }

    pub(super) fn point(value: Int) -> Self {
        Self::new(value.clone(), value)
    }

    pub(super) fn condition(must: bool, may: bool) -> Self {
        Self::new(truth(must), truth(may))
    }

    pub(super) fn only(&self) -> Option<&Int> {
        self.low.finite().filter(|_| self.low == self.high)
    }

    pub(super) fn is_false(&self) -> bool {
        self.high == At(Int::ZERO)
    }

    pub(super) fn is_true(&self) -> bool {
        self.low == At(Int::ONE)
    }

    pub(super) fn is_negative(&self) -> bool {
        self.high < At(Int::ZERO)
    }

    /// The lower end, if it is at least `least`.
    pub(super) fn from(&self, least: i64) -> Option<&Int> {
        self.low.finite().filter(|low| **low >= Int::of(least))
    }

    pub(super) fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(super) fn min(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.min(other.high) }
    }

    pub(super) fn max(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.max(other.high) }
    }

    fn anything() -> Self {
        Self { low: Below, high: Above }
    }

    fn negated(&self) -> Self {
        Self { low: self.high.negated(), high: self.low.negated() }
    }

    /// Applies a function that never decreases, to an interval of natural numbers.
    fn rising(&self, function: impl Fn(&Int) -> Option<Int>) -> Option<Self> {
        let high = self.high.finite().and_then(&function).map_or(Above, At);
        Some(Self { low: At(function(self.from(0)?)?), high })
    }

    pub(super) fn unary(&self, op: Unary, meter: &Meter) -> Option<Self> {
        let exact = |value: &Int| op.apply(value, meter).ok();
        if let Some(value) = self.only() {
            return exact(value).map(Self::point);
        }
        let size = self.clone().max(self.negated()).max(Self::point(Int::ZERO));
        // Whether a function that steps up at each member of a set steps inside the interval.
        let steps = |function: Unary| {
            let before =
                self.from(1).and_then(|low| function.apply(&(low - &Int::ONE), meter).ok());
            let last = self.high.finite().and_then(|high| function.apply(high, meter).ok());
            Some(Self::condition(
                false,
                !self.is_negative() && (before.is_none() || before != last),
            ))
        };
        match op {
            Unary::Neg => Some(self.negated()),
            Unary::Not => Some(Self::condition(false, true)),
            Unary::Abs => Some(size),
            Unary::Isqrt | Unary::BitLength => self.rising(exact),
            Unary::Lowbit => Some(size.hull(Self::point(Int::ZERO))),
            Unary::TrailingZeros | Unary::Popcount => {
                Some(self.unary(Unary::BitLength, meter)?.hull(Self::point(Int::ZERO)))
            }
            Unary::IsSquare => steps(Unary::Isqrt),
            Unary::IsPowerOfTwo => steps(Unary::BitLength),
            Unary::IsPrime => Some(Self::condition(false, true)),
        }
    }

    pub(super) fn binary(&self, op: Binary, other: &Self, meter: &Meter) -> Option<Self> {
        use Binary::*;
        let (a, b) = (self, other);
        if let (Some(a), Some(b), false) = (a.only(), b.only(), matches!(op, Pow | Shl)) {
            return op.apply(a, b, meter).ok().map(Self::point);
        }
        let natural = a.from(0).and(b.from(0)).is_some();
        let up_to = |high: Bound| Self { low: At(Int::ZERO), high };
        Some(match op {
            Eq => Self::condition(false, a.low <= b.high && b.low <= a.high),
            Ne => Self::condition(a.high < b.low || b.high < a.low, true),
            Lt => Self::condition(a.high < b.low, a.low < b.high),
            Le => Self::condition(a.high <= b.low, a.low <= b.high),
            Gt => b.binary(Lt, a, meter)?,
            Ge => b.binary(Le, a, meter)?,
            Divides => Self::condition(false, a.may_divide(b, meter).unwrap_or(true)),
            Add => Self { low: a.low.plus(&b.low), high: a.high.plus(&b.high) },
            Sub => a.binary(Add, &b.negated(), meter)?,
            Mul => {
                let mut corners = Vec::new();
                for (a, b) in
                    [(&a.low, &b.low), (&a.low, &b.high), (&a.high, &b.low), (&a.high, &b.high)]
                {
                    corners.push(a.times(b)?);
                }
                Self { low: corners.iter().min()?.clone(), high: corners.iter().max()?.clone() }
            }
            Div => a.divided(b)?,
            Mod => a.remainder(b, meter)?,
            Shl => a.binary(Mul, &Self::point(Int::of(2)).power(b, meter)?, meter)?,
            Shr => a.divided(&Self::point(Int::of(2)).power(b, meter)?)?,
            Pow => a.power(b, meter)?,
            And | BitAnd if natural => up_to(a.high.clone().min(b.high.clone())),
            Or | BitOr | BitXor if natural => {
                let gap = a.binary(Sub, b, meter)?.unary(Unary::Abs, meter)?;
                Self { low: gap.low, high: a.high.plus(&b.high) }
            }
            And | Or | BitAnd | BitOr | BitXor => Self::anything(),
        })
    }

    fn may_divide(&self, multiple: &Self, meter: &Meter) -> Option<bool> {
        let low = self.from(1)?;
        if multiple.from(1).is_some() && multiple.high < self.low {
            return Some(false);
        }
        if let Some(divisor) = self.only() {
            let below = (multiple.low.finite()? - &Int::ONE).div_mod(divisor)?.0;
            return Some(below != multiple.high.finite()?.div_mod(divisor)?.0);
        }
        let multiple = multiple.only().filter(|value| (1..=64).contains(&value.bit_length()))?;
        Some(divisors(multiple, meter).ok()?.iter().any(|d| d >= low && At(d.clone()) <= self.high))
    }

    fn divided(&self, divisor: &Self) -> Option<Self> {
        let least = At(divisor.from(1)?.clone());
        let quotient = |a: &Bound, b: &Bound| match (a, b) {
            (At(a), At(b)) if a.words() < HUGE_BITS => Some(At(a.div_mod(b)?.0)),
            (At(_), At(_)) => None,
            (At(a), _) => Some(At(-&truth(a.is_negative()))),
            _ => Some(a.clone()),
        };
        Some(Self {
            low: quotient(&self.low, &least)?.min(quotient(&self.low, &divisor.high)?),
            high: quotient(&self.high, &least)?.max(quotient(&self.high, &divisor.high)?),
        })
    }

    fn remainder(&self, divisor: &Self, meter: &Meter) -> Option<Self> {
        let quotient = self.divided(divisor)?;
        let inexact = divisor.may_divide(self, meter) == Some(false);
        let mut range = Self { low: At(truth(inexact)), high: divisor.high.plus(&At(Int::of(-1))) };
        if quotient.only().is_some() {
            let direct =
                self.binary(Binary::Sub, &quotient.binary(Binary::Mul, divisor, meter)?, meter)?;
            range = Self { low: range.low.max(direct.low), high: range.high.min(direct.high) };
        }
        Some(range)
    }

    fn power(&self, exponent: &Self, meter: &Meter) -> Option<Self> {
        let least = exponent.from(0)?;
        let Some(base) = self.from(0) else { return Some(Self::anything()) };
        let capped = |base: &Int, exponent: &Int| {
            let most = Int::from(HUGE_BITS / base.bit_length().max(1) + 1);
            Some((base.power(exponent.min(&most), meter).ok()?, *exponent <= most))
        };
        let low = if base.is_zero() { Int::ZERO } else { capped(base, least)?.0 };
        let high = self.high.finite().zip(exponent.high.finite());
        let high = high.and_then(|(base, exponent)| capped(base.max(&Int::ONE), exponent));
        Some(Self {
            low: At(low),
            high: high.filter(|high| high.1).map_or(Above, |high| At(high.0)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_real_result_lies_inside() {
        let (meter, mut rng) = (Meter::ample(), fastrand::Rng::with_seed(1));
        let holds = |range: Option<Interval>, real: crate::Result<Int>| {
            range.is_none_or(|range| {
                real.is_ok_and(|real| (range.low..=range.high).contains(&At(real)))
            })
        };
        for _ in 0..20_000 {
            let [(a, x), (b, y)] = [(); 2].map(|()| {
                let (value, width) = (rng.i64(-6..40), rng.choice([0, 2, 9]).unwrap());
                let mut range = Interval::new(
                    (value - rng.i64(0..=width)).into(),
                    (value + rng.i64(0..=width)).into(),
                );
                if rng.u8(..9) == 0 {
                    range.high = Above;
                }
                (range, Int::of(value))
            });
            for &op in Binary::ALL {
                assert!(
                    holds(a.binary(op, &b, &meter), op.apply(&x, &y, &meter)),
                    "{a:?} {op:?} {b:?}"
                );
            }
            for &op in Unary::ALL {
                assert!(holds(a.unary(op, &meter), op.apply(&x, &meter)), "{op:?} {a:?}");
            }
        }
    }
}
