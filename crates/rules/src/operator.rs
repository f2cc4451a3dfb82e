//! The binary operators and the folds of the language: their spelling, binding and meaning.

pub use super::function::Unary;
use super::types::Type;
pub use super::types::truth;
use base::budget::Meter;
use base::error::{Fault, Quantity};
use base::{Error, Int, Result};

/// How tightly each kind of expression binds, from the loosest.
pub mod binding {
    pub const IF: u8 = 0;
    pub const OR: u8 = 1;
    pub const AND: u8 = 2;
    pub const NOT: u8 = 3;
    pub const COMPARISON: u8 = 4;
    pub const BIT_OR: u8 = 5;
    pub(crate) const BIT_XOR: u8 = 6;
    pub(crate) const BIT_AND: u8 = 7;
    pub const SHIFT: u8 = 8;
    pub const SUM: u8 = 9;
    pub(crate) const PRODUCT: u8 = 10;
    pub const MINUS: u8 = 11;
    pub const POWER: u8 = 12;
    pub const ATOM: u8 = 13;
}

macro_rules! spelled {
    ($(#[$doc:meta])* $Name:ident { $($Variant:ident $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $Name { $($Variant,)* }

        impl $Name {
            pub const ALL: &[Self] = &[$(Self::$Variant,)*];

            pub fn text(self) -> &'static str {
                match self { $(Self::$Variant => $text,)* }
            }

            pub fn named(text: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|known| known.text() == text)
            }
        }
    };
}

spelled!(Binary {
    Or "or", And "and",
    Eq "==", Ne "!=", Lt "<", Le "<=", Gt ">", Ge ">=", Divides "divides",
    BitOr "|", BitXor "^", BitAnd "&", Shl "<<", Shr ">>",
    Add "+", Sub "-", Mul "*", Div "/", Mod "%", Pow "**",
});

spelled!(
    /// The functions of many values.
    Fold {
        Sum "sum", Xor "xor", Min "min", Max "max", Gcd "gcd",
        All "all", Any "any", Count "count", Len "len",
    }
);

impl Binary {
    pub fn gives(self) -> Type {
        if self.binding() <= binding::COMPARISON { Type::Truth } else { Type::Number }
    }

    /// The comparison that holds exactly where this one does not.
    pub fn opposite(self) -> Option<Self> {
        use Binary::*;
        let pairs = [(Eq, Ne), (Lt, Ge), (Gt, Le)];
        pairs
            .into_iter()
            .flat_map(|(a, b)| [(a, b), (b, a)])
            .find(|(op, _)| *op == self)
            .map(|(_, other)| other)
    }

    /// The operator that says the same with its operands the other way round.
    pub fn mirrored(self) -> Option<Self> {
        use Binary::*;
        match self {
            Eq | Ne | BitOr | BitXor | BitAnd | Add | Mul => Some(self),
            Lt => Some(Gt),
            Le => Some(Ge),
            Gt => Some(Lt),
            Ge => Some(Le),
            _ => None,
        }
    }

    /// Whether a right side that is not positive can be an error.
    pub fn may_fail(self) -> bool {
        matches!(self, Self::Div | Self::Mod | Self::Shl | Self::Shr | Self::Pow)
    }

    /// Whether the result's absolute value is at most the sum of the operands'.
    pub fn is_within_sum(self) -> bool {
        matches!(self, Self::Add | Self::Sub | Self::BitOr | Self::BitXor | Self::BitAnd)
    }

    pub fn binding(self) -> u8 {
        use Binary::*;
        match self {
            Or => binding::OR,
            And => binding::AND,
            Eq | Ne | Lt | Le | Gt | Ge | Divides => binding::COMPARISON,
            BitOr => binding::BIT_OR,
            BitXor => binding::BIT_XOR,
            BitAnd => binding::BIT_AND,
            Shl | Shr => binding::SHIFT,
            Add | Sub => binding::SUM,
            Mul | Div | Mod => binding::PRODUCT,
            Pow => binding::POWER,
        }
    }

    /// The result where it is a machine word and nothing is wrong: the fast path of [`Self::apply`].
    #[inline(always)]
    pub fn apply_small(self, a: i64, b: i64) -> Option<i64> {
        use Binary::*;
        Some(match self {
            Eq => (a == b).into(),
            Ne => (a != b).into(),
            Lt => (a < b).into(),
            Le => (a <= b).into(),
            Gt => (a > b).into(),
            Ge => (a >= b).into(),
            Divides => (b.checked_rem(a)? == 0).into(),
            Or | BitOr => a | b,
            And | BitAnd => a & b,
            BitXor => a ^ b,
            Add => a.checked_add(b)?,
            Sub => a.checked_sub(b)?,
            Mul => a.checked_mul(b)?,
            Div if b > 0 => a.div_euclid(b),
            Mod if b > 0 => a.rem_euclid(b),
            Shl if (0..63).contains(&b) => a.checked_mul(1 << b)?,
            Shr if b >= 0 => a >> b.min(63),
            Pow => a.checked_pow(b.try_into().ok()?)?,
            _ => return None,
        })
    }

    #[inline]
    pub fn apply(self, a: &Int, b: &Int, meter: &Meter) -> Result<Int> {
        match a.small().zip(b.small()).and_then(|(a, b)| self.apply_small(a, b)) {
            Some(small) => Ok(Int::of(small)),
            None => self.apply_any(a, b, meter),
        }
    }

    #[inline(never)]
    fn apply_any(self, a: &Int, b: &Int, meter: &Meter) -> Result<Int> {
        use Binary::*;
        meter.tick(a.words() + b.words())?;
        let divide = || a.divided(b, meter)?.ok_or_else(|| Error::from(Fault::DivisionByZero));
        Ok(match self {
            Eq => truth(a == b),
            Ne => truth(a != b),
            Lt => truth(a < b),
            Le => truth(a <= b),
            Gt => truth(a > b),
            Ge => truth(a >= b),
            Divides => truth(b.divided(a, meter)?.map_or(b.is_zero(), |(_, rest)| rest.is_zero())),
            Or | BitOr => a | b,
            And | BitAnd => a & b,
            BitXor => a ^ b,
            Add => a + b,
            Sub => a - b,
            Mul => a.times(b, meter)?,
            Div => divide()?.0,
            Mod => divide()?.1,
            Shl | Shr if b.is_negative() => {
                return Err(Fault::Negative(Quantity::Shift, b.clone()).into());
            }
            Pow if b.is_negative() => {
                return Err(Fault::Negative(Quantity::Exponent, b.clone()).into());
            }
            Shl => a.times_power_of_two(b, meter)?,
            Shr => a.shifted_right(b.index().unwrap_or(usize::MAX)),
            Pow => a.power(b, meter)?,
        })
    }
}

impl Fold {
    pub fn takes(self) -> Type {
        if matches!(self, Self::All | Self::Any | Self::Count) { Type::Truth } else { Type::Number }
    }

    pub fn gives(self) -> Type {
        if matches!(self, Self::All | Self::Any) { Type::Truth } else { Type::Number }
    }

    /// The operator that says the same of two items.
    pub fn infix(self) -> Option<Binary> {
        match self {
            Self::All => Some(Binary::And),
            Self::Any => Some(Binary::Or),
            Self::Sum => Some(Binary::Add),
            Self::Xor => Some(Binary::BitXor),
            _ => None,
        }
    }

    /// The result for no values, where there is one.
    pub fn of_nothing(self) -> Option<Int> {
        match self {
            Self::Min | Self::Max => None,
            _ => Some(truth(self == Self::All)),
        }
    }

    #[inline]
    pub fn combine(self, so_far: Int, next: Int, meter: &Meter) -> Result<Int> {
        meter.tick(so_far.words())?;
        Ok(match self {
            Self::Sum | Self::Count => &so_far + &next,
            Self::Len => &so_far + &Int::ONE,
            Self::Xor => &so_far ^ &next,
            Self::Min | Self::All => so_far.min(next),
            Self::Max | Self::Any => so_far.max(next),
            Self::Gcd => so_far.gcd(&next, meter)?,
        })
    }

    /// Whether this value settles the result, so that the rest are not evaluated.
    #[inline]
    pub fn stops_at(self, value: &Int) -> bool {
        (self == Self::All && value.is_zero()) || (self == Self::Any && !value.is_zero())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_path_agrees_with_the_general_one() {
        let meter = Meter::ample();
        let edges = [i64::MIN, i64::MIN + 1, -64, 62, 63, 64, 1 << 32, i64::MAX];
        for (&op, a) in Binary::ALL.iter().flat_map(|op| (-4..5).chain(edges).map(move |a| (op, a)))
        {
            for b in (-4..5).chain(edges) {
                if let Some(fast) = op.apply_small(a, b) {
                    let general = op.apply_any(&Int::of(a), &Int::of(b), &meter).unwrap();
                    assert_eq!(general, Int::of(fast), "{a} {op:?} {b}");
                }
            }
        }
    }
}
