//! Conversions that can fail: from numbers as people write them, and to machine integers.

use super::costly::afford_product;
use crate::Int;
use crate::budget::Meter;
use crate::error::Reading;
use crate::input::plain;
use crate::{Budget, Error, Result};

const DIGITS_PER_WORD: usize = 19;

fn read_digits(text: &str, meter: &Meter) -> Result<Option<Int>> {
    let mut groups = text.split('_');
    if !groups.all(|group| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit())) {
        return Ok(None);
    }
    let words = text.len() / DIGITS_PER_WORD;
    afford_product(words, words, 1.0, meter)?;
    Ok(text.parse::<dashu_int::UBig>().ok().map(Int::from_big))
}

/// Reads `12`, `1_000` or `1e6`. `None` for anything else.
pub fn read_literal(text: &str, meter: &Meter) -> Result<Option<Int>> {
    let Some((digits, exponent)) = text.split_once(['e', 'E']) else {
        return read_digits(text, meter);
    };
    match (read_digits(digits, meter)?, read_digits(exponent, meter)?) {
        (Some(digits), Some(exponent)) => {
            Int::of(10).power(&exponent, meter)?.times(&digits, meter).map(Some)
        }
        _ => Ok(None),
    }
}

/// Reads a number of a position: a literal, or a power such as `10^6`.
pub fn read_natural(text: &str, meter: &Meter) -> Result<Int> {
    if let Ok(small) = atoi_simd::parse_pos::<i64, false>(text.as_bytes()) {
        return Ok(Int::of(small));
    }
    let number = match text.split_once('^').or_else(|| text.split_once("**")) {
        None => read_literal(text, meter)?,
        Some((base, exponent)) => {
            match (read_digits(base, meter)?, read_digits(exponent, meter)?) {
                (Some(base), Some(exponent)) => Some(base.power(&exponent, meter)?),
                _ => None,
            }
        }
    };
    number.ok_or_else(|| Reading::NotNatural(text.to_owned()).into())
}

impl std::str::FromStr for Int {
    type Err = Error;

    /// Reads `1000000`, `1_000_000`, `1e6` or `10^6`, perhaps after a minus sign, within the default budget.
    fn from_str(text: &str) -> Result<Self> {
        read_integer(plain(text).trim(), &Budget::default().meter())
    }
}

pub fn read_integer(text: &str, meter: &Meter) -> Result<Int> {
    match text.strip_prefix('-') {
        Some(magnitude) => read_natural(magnitude, meter).map(|magnitude| -&magnitude),
        None => read_natural(text, meter),
    }
}

macro_rules! narrowings {
    ($($Primitive:ty)*) => {$(
        impl TryFrom<&Int> for $Primitive {
            type Error = Error;

            fn try_from(value: &Int) -> Result<Self> {
                let too_large = |_| Reading::DoesNotFit(stringify!($Primitive)).into();
                Self::try_from(&*value.big()).map_err(too_large)
            }
        }
    )*};
}

narrowings!(i32 u32 i64 u64 i128 u128 usize);
