//! The prefix operators, and the functions of one number.
//!
//! A row of the table here is all that a new function needs, beside its code in the library of each
//! language that `emit` writes. Intervals know what the row says of its result, automata know
//! nothing of it, and synthesis does not try it.

use super::types::{Type, truth};
use base::budget::Meter;
use base::error::{Fault, Quantity};
use base::numbers::is_prime;
use base::{Int, Result};

/// The values that a function takes or gives. Truth values are held as 0 and 1.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Integer,
    Natural,
    /// A natural number that is no greater than the argument's absolute value.
    NoGreater,
    Truth,
}

macro_rules! functions {
    (|$x:ident, $meter:ident| $($Variant:ident $text:literal: $takes:ident -> $gives:ident = $body:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Unary { $($Variant,)* }

        impl Unary {
            pub const ALL: &[Self] = &[$(Self::$Variant,)*];

            pub fn text(self) -> &'static str {
                match self { $(Self::$Variant => $text,)* }
            }

            fn signature(self) -> (Sort, Sort) {
                match self { $(Self::$Variant => (Sort::$takes, Sort::$gives),)* }
            }

            fn evaluate(self, $x: &Int, $meter: &Meter) -> Result<Int> {
                Ok(match self { $(Self::$Variant => $body,)* })
            }
        }
    };
}

functions! { |x, meter|
    Neg "-": Integer -> Integer = -x;
    Not "not": Truth -> Truth = truth(x.is_zero());
    Abs "abs": Integer -> NoGreater = x.abs();
    Isqrt "isqrt": Natural -> NoGreater = x.isqrt(meter)?;
    Lowbit "lowbit": Integer -> NoGreater = x.lowbit();
    TrailingZeros "trailing_zeros": Natural -> NoGreater = x.trailing_zeros().into();
    BitLength "bit_length": Natural -> NoGreater = x.bit_length().into();
    Popcount "popcount": Natural -> NoGreater = x.popcount().into();
    IsPrime "is_prime": Integer -> Truth = truth(is_prime(x, meter)?);
    IsSquare "is_square": Integer -> Truth = truth(x.isqrt(meter).map(|root| &root * &root)? == *x);
    IsPowerOfTwo "is_power_of_two": Integer -> Truth = truth(x.is_power_of_two());
}

impl Sort {
    fn kind(self) -> Type {
        if self == Sort::Truth { Type::Truth } else { Type::Number }
    }
}

impl Unary {
    /// Those that are called by name.
    pub fn functions() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|op| !matches!(op, Self::Neg | Self::Not))
    }

    pub fn named(text: &str) -> Option<Self> {
        Self::functions().find(|known| known.text() == text)
    }

    pub fn takes(self) -> Type {
        self.signature().0.kind()
    }

    pub fn gives(self) -> Type {
        self.signature().1.kind()
    }

    pub fn refuses_negatives(self) -> bool {
        self.signature().0 == Sort::Natural
    }

    pub fn never_grows(self) -> bool {
        self.signature().1 == Sort::NoGreater
    }

    pub fn is_never_negative(self) -> bool {
        self.signature().1 != Sort::Integer
    }

    pub fn apply(self, x: &Int, meter: &Meter) -> Result<Int> {
        meter.tick(x.words())?;
        if self.refuses_negatives() && x.is_negative() {
            return Err(Fault::Negative(Quantity::ArgumentOf(self.text()), x.clone()).into());
        }
        self.evaluate(x, meter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_result_is_of_the_sort_declared() {
        for &op in Unary::ALL {
            for x in (-40..40).chain([i64::MIN, i64::MAX]) {
                let Ok(result) = op.apply(&Int::of(x), &Meter::ample()) else {
                    assert!(op.refuses_negatives() && x < 0);
                    continue;
                };
                assert!(!op.is_never_negative() || !result.is_negative(), "{op:?} {x}");
                assert!(!op.never_grows() || result <= Int::of(x).abs(), "{op:?} {x}");
                assert!(op.gives() == Type::Number || result <= Int::ONE, "{op:?} {x}");
            }
        }
    }
}
