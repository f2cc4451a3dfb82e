//! Interval arithmetic: what an operator can give, when its operands are only known to lie in ranges.
//!
//! `None` means that it may fail, or that nothing useful is known. It also stands for a spent
//! budget, which the caller's next tick reports.

use super::expr::Type;
use super::operator::{Binary, Unary, truth};
use base::Int;
use base::budget::Meter;
use base::numbers::divisors;

/// Powers and shifts past this many bits count as infinite.
const HUGE_BITS: usize = 1 << 12;
/// Numbers of so many words are not multiplied or divided.
const HUGE_WORDS: usize = 1 << 12;
/// Longer numbers are not factored.
const MOST_BITS_FACTORED: usize = 64;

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
            (At(a), At(b)) if a.words() + b.words() < HUGE_WORDS => At(a * b),
            (At(_), At(_)) => return None,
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

    /// Its value, if it has just one.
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

    fn abs(&self) -> Self {
        self.clone().max(self.negated()).max(Self::point(Int::ZERO))
    }

    /// Whether a member is one at which `function` steps up, as `isqrt` does at each square.
    fn has_step_of(&self, function: Unary, meter: &Meter) -> Self {
        let before = self.from(1).and_then(|low| function.apply(&(low - &Int::ONE), meter).ok());
        let last = self.high.finite().and_then(|high| function.apply(high, meter).ok());
        Self::condition(false, !self.is_negative() && (before.is_none() || before != last))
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
        let from_zero = |range: Self| range.hull(Self::point(Int::ZERO));
        match op {
            Unary::Neg => Some(self.negated()),
            Unary::Abs => Some(self.abs()),
            Unary::Isqrt | Unary::BitLength => self.rising(exact),
            Unary::Lowbit => Some(from_zero(self.abs())),
            Unary::TrailingZeros | Unary::Popcount => {
                self.unary(Unary::BitLength, meter).map(from_zero)
            }
            Unary::IsSquare => Some(self.has_step_of(Unary::Isqrt, meter)),
            Unary::IsPowerOfTwo => Some(self.has_step_of(Unary::BitLength, meter)),
            _ if op.refuses_negatives() && self.from(0).is_none() => None,
            _ if op.gives() == Type::Truth => Some(Self::condition(false, true)),
            _ => Some(Self::anything()),
        }
    }

    pub(super) fn binary(&self, op: Binary, other: &Self, meter: &Meter) -> Option<Self> {
        use Binary::*;
        let (a, b) = (self, other);
        // An exact power or shift could be too long to compute.
        if let (Some(a), Some(b)) = (a.only(), b.only())
            && !matches!(op, Pow | Shl)
        {
            return op.apply(a, b, meter).ok().map(Self::point);
        }
        let natural = a.from(0).is_some() && b.from(0).is_some();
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
            Mul => a.times(b)?,
            Div => a.divided(b)?,
            Mod => a.remainder(b, meter)?,
            Shl => a.binary(Mul, &Self::point(Int::of(2)).power(b, meter)?, meter)?,
            Shr => a.divided(&Self::point(Int::of(2)).power(b, meter)?)?,
            Pow => a.power(b, meter)?,
            And | BitAnd if natural => {
                Self { low: At(Int::ZERO), high: a.high.clone().min(b.high.clone()) }
            }
            Or | BitOr | BitXor if natural => {
                let gap = a.binary(Sub, b, meter)?.unary(Unary::Abs, meter)?;
                Self { low: gap.low, high: a.high.plus(&b.high) }
            }
            And | Or | BitAnd | BitOr | BitXor => Self::anything(),
        })
    }

    fn times(&self, other: &Self) -> Option<Self> {
        let corners = [
            self.low.times(&other.low)?,
            self.low.times(&other.high)?,
            self.high.times(&other.low)?,
            self.high.times(&other.high)?,
        ];
        Some(Self { low: corners.iter().min()?.clone(), high: corners.iter().max()?.clone() })
    }

    fn may_divide(&self, multiple: &Self, meter: &Meter) -> Option<bool> {
        let low = self.from(1)?;
        if multiple.from(1).is_some() && multiple.high < self.low {
            return Some(false);
        }
        if let Some(divisor) = self.only() {
            let (before, _) = (multiple.low.finite()? - &Int::ONE).div_mod(divisor)?;
            let (last, _) = multiple.high.finite()?.div_mod(divisor)?;
            return Some(before != last);
        }
        let multiple = multiple
            .only()
            .filter(|value| (1..=MOST_BITS_FACTORED).contains(&value.bit_length()))?;
        Some(divisors(multiple, meter).ok()?.iter().any(|d| d >= low && At(d.clone()) <= self.high))
    }

    fn divided(&self, divisor: &Self) -> Option<Self> {
        let least = At(divisor.from(1)?.clone());
        let quotient = |a: &Bound, b: &Bound| match (a, b) {
            (At(a), At(b)) if a.words() < HUGE_WORDS => {
                a.div_mod(b).map(|(quotient, _)| At(quotient))
            }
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
        let most_exponent = |base: &Int| Int::from(HUGE_BITS / base.bit_length().max(1) + 1);
        let low = if base.is_zero() {
            Int::ZERO
        } else {
            base.power(least.min(&most_exponent(base)), meter).ok()?
        };
        let high = match (&self.high, &exponent.high) {
            (At(base), At(exponent)) if *exponent <= most_exponent(base) => {
                base.max(&Int::ONE).power(exponent, meter).map_or(Above, At)
            }
            _ => Above,
        };
        Some(Self { low: At(low), high })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_real_result_lies_inside() {
        let meter = Meter::ample();
        let mut rng = fastrand::Rng::with_seed(1);
        let holds = |range: Option<Interval>, real: base::Result<Int>| {
            range.is_none_or(|range| {
                real.is_ok_and(|real| (range.low..=range.high).contains(&At(real)))
            })
        };
        for _ in 0..20_000 {
            let [(a, x), (b, y)] = [(); 2].map(|()| {
                let value = rng.i64(-6..40);
                let width = rng.choice([0, 2, 9]).unwrap();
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
