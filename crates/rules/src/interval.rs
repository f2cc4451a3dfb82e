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

/// An end of an interval, which may be infinite.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum End {
    Below,
    At(Int),
    Above,
}

use End::{Above, At, Below};

impl End {
    pub fn negated(&self) -> Self {
        match self {
            Below => Above,
            At(value) => At(-value),
            Above => Below,
        }
    }

    /// Never called on opposite infinities, since like ends are added.
    pub fn plus(&self, other: &Self) -> Self {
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

    pub fn finite(&self) -> Option<&Int> {
        if let At(value) = self { Some(value) } else { None }
    }

    /// For estimates. A number beyond 128 bits counts as infinite.
    pub fn as_float(&self) -> f64 {
        let beyond = if *self < At(Int::ZERO) { f64::NEG_INFINITY } else { f64::INFINITY };
        self.finite().and_then(|it| i128::try_from(it).ok()).map_or(beyond, |it| it as f64)
    }
}

/// Both ends included. A condition is within 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Interval {
    pub low: End,
    pub high: End,
}

impl Interval {
    pub fn new(low: Int, high: Int) -> Self {
        Self { low: At(low), high: At(high) }
    }

    pub fn point(value: Int) -> Self {
        Self::new(value.clone(), value)
    }

    pub fn condition(must: bool, may: bool) -> Self {
        Self::new(truth(must), truth(may))
    }

    /// Its value, if it has just one.
    pub fn only(&self) -> Option<&Int> {
        self.low.finite().filter(|_| self.low == self.high)
    }

    pub fn is_false(&self) -> bool {
        self.high == At(Int::ZERO)
    }

    pub fn is_true(&self) -> bool {
        self.low == At(Int::ONE)
    }

    pub fn is_negative(&self) -> bool {
        self.high < At(Int::ZERO)
    }

    /// The lower end, if it is at least `least`.
    pub fn from(&self, least: i64) -> Option<&Int> {
        self.low.finite().filter(|low| **low >= Int::of(least))
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn min(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.min(other.high) }
    }

    pub fn max(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.max(other.high) }
    }

    pub fn anything() -> Self {
        Self { low: Below, high: Above }
    }

    pub fn up_to(high: End) -> Self {
        Self { low: At(Int::ZERO), high }
    }

    pub fn negated(&self) -> Self {
        Self { low: self.high.negated(), high: self.low.negated() }
    }

    pub fn abs(&self) -> Self {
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

    pub fn unary(&self, op: Unary, meter: &Meter) -> Option<Self> {
        let exact = |value: &Int| op.apply(value, meter).ok();
        if let Some(value) = self.only() {
            return exact(value).map(Self::point);
        }
        let from_zero = |range: Self| range.hull(Self::point(Int::ZERO));
        match op {
            Unary::Neg => Some(self.negated()),
            Unary::Abs => Some(self.abs()),
            Unary::Isqrt | Unary::BitLength => self.rising(exact),
            Unary::TrailingZeros | Unary::Popcount => {
                self.unary(Unary::BitLength, meter).map(from_zero)
            }
            Unary::IsSquare => Some(self.has_step_of(Unary::Isqrt, meter)),
            Unary::IsPowerOfTwo => Some(self.has_step_of(Unary::BitLength, meter)),
            _ if op.refuses_negatives() && self.from(0).is_none() => None,
            _ if op.gives() == Type::Truth => Some(Self::condition(false, true)),
            _ if op.never_grows() => Some(from_zero(self.abs())),
            _ => Some(Self::anything()),
        }
    }

    /// What a function gives wherever it does not fail.
    pub fn unary_where_defined(&self, op: Unary, meter: &Meter) -> Self {
        let operand = if op.refuses_negatives() { self.at_least(0) } else { self.clone() };
        operand.unary(op, meter).unwrap_or_else(Self::anything)
    }

    /// What an operator gives wherever it does not fail.
    pub fn binary_where_defined(&self, op: Binary, other: &Self, meter: &Meter) -> Self {
        let result = |a: &Self, b: Self| a.binary(op, &b, meter).unwrap_or_else(Self::anything);
        match op {
            Binary::Div | Binary::Mod if other.from(0).is_none() => {
                let mirrored = result(&self.negated(), other.negated().at_least(1));
                let by_negative = if op == Binary::Mod { mirrored.negated() } else { mirrored };
                result(self, other.at_least(1)).hull(by_negative)
            }
            Binary::Div | Binary::Mod => result(self, other.at_least(1)),
            _ if op.may_fail() => result(self, other.at_least(0)),
            _ => result(self, other.clone()),
        }
    }

    pub fn at_least(&self, least: i64) -> Self {
        self.clone().max(Self::point(Int::of(least)))
    }

    /// The numbers that have no more bits than its members have.
    pub fn of_same_bits(&self) -> Self {
        let Some(bits) = self.abs().high.finite().map(Int::bit_length) else {
            return if self.from(0).is_some() { Self::up_to(Above) } else { Self::anything() };
        };
        let beyond = Int::ONE.shifted_left(bits);
        Self::new(if self.from(0).is_some() { Int::ZERO } else { -&beyond }, &beyond - &Int::ONE)
    }

    pub fn binary(&self, op: Binary, other: &Self, meter: &Meter) -> Option<Self> {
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
            And | BitAnd if natural => Self::up_to(a.high.clone().min(b.high.clone())),
            Or | BitOr | BitXor if natural => {
                let gap = a.binary(Sub, b, meter)?.unary(Unary::Abs, meter)?;
                let same_bits = a.clone().hull(b.clone()).of_same_bits();
                Self { low: gap.low, high: a.high.plus(&b.high).min(same_bits.high) }
            }
            _ if op.may_fail() => return None,
            _ if op.is_within_sum() => {
                let size = Self::up_to(a.abs().high.plus(&b.abs().high));
                size.negated().hull(size)
            }
            _ => Self::anything(),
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
        let quotient = |a: &End, b: &End| match (a, b) {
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
        if self.from(0).is_some() {
            range.high = range.high.min(self.high.clone());
        }
        if quotient.only().is_some() {
            let direct =
                self.binary(Binary::Sub, &quotient.binary(Binary::Mul, divisor, meter)?, meter)?;
            range = Self { low: range.low.max(direct.low), high: range.high.min(direct.high) };
        }
        Some(range)
    }

    fn power(&self, exponent: &Self, meter: &Meter) -> Option<Self> {
        let least = exponent.from(0)?;
        let Some(base) = self.from(0) else {
            let size = self.abs().power(exponent, meter)?;
            return Some(size.negated().hull(size));
        };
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
                let (defined, real) =
                    (a.binary_where_defined(op, &b, &meter), op.apply(&x, &y, &meter));
                assert!(real.is_err() || holds(Some(defined), real), "{a:?} {op:?} {b:?}");
            }
            for &op in Unary::ALL {
                assert!(holds(a.unary(op, &meter), op.apply(&x, &meter)), "{op:?} {a:?}");
                let (defined, real) = (a.unary_where_defined(op, &meter), op.apply(&x, &meter));
                assert!(real.is_err() || holds(Some(defined), real), "{op:?} {a:?}");
            }
        }
    }
}
