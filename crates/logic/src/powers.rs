//! Shifts by a variable amount, by a change of variable. Automata cannot tie `k` to `1 << k`, but
//! in base 2 they know the powers of two. So an exponent is held as its power, and is itself only
//! approximated.

use super::number::Logarithm;
use super::{Encoder, Number, Truth};
use automata::{Numeration, Track};
use base::{Int, Result};
use rules::Expr;
use rules::operator::{Binary, Unary};

/// The most bits by which a variable power is shifted, and a constant one.
const LONGEST_SHIFT: i64 = 8;
const LONGEST_CONSTANT_SHIFT: u64 = 256;

impl Number {
    fn as_logarithm(&self) -> Option<Logarithm> {
        match self.as_constant() {
            Some(constant) => Some(Logarithm {
                power: Number::from(Int::ONE).into(),
                offset: constant
                    .small()
                    .filter(|it| it.unsigned_abs() <= LONGEST_CONSTANT_SHIFT)?,
            }),
            None => self.logarithm.clone(),
        }
    }

    fn with_power(self, power: Number) -> Self {
        Self { logarithm: Some(Logarithm { power: power.into(), offset: 0 }), ..self }
    }
}

/// What is known of `a + factor * b` as a logarithm.
pub(super) fn logarithm_of_sum(a: &Number, factor: i64, b: &Number) -> Option<Logarithm> {
    let (Logarithm { power, offset }, added) = match (&a.logarithm, &b.logarithm) {
        (Some(logarithm), _) => (logarithm, b.as_constant()?.small()?.checked_mul(factor)?),
        (_, Some(logarithm)) if factor == 1 => (logarithm, a.as_constant()?.small()?),
        _ => return None,
    };
    let offset =
        offset.checked_add(added).filter(|it| it.unsigned_abs() <= LONGEST_SHIFT as u64)?;
    Some(Logarithm { power: power.clone(), offset })
}

impl Encoder<'_> {
    /// The exponent of the number on a track, and that it has one.
    pub(super) fn exponent(&mut self, power: Track) -> Result<(Number, Truth)> {
        let is_power = self.predicate(Unary::IsPowerOfTwo, &power.into())?;
        let bounded = self.bounded_function(Unary::TrailingZeros, &power.into())?;
        Ok((bounded.with_power(power.into()), is_power))
    }

    /// `bit_length` or `trailing_zeros`, with its power of two in base 2.
    pub(super) fn count_of_bits(&mut self, op: Unary, a: &Number) -> Result<Number> {
        let bounded = self.bounded_function(op, a)?;
        if self.numeration != Numeration::BINARY {
            return Ok(bounded);
        }
        if op == Unary::TrailingZeros {
            let lowest = self.function(Unary::Lowbit, a)?;
            return Ok(bounded.with_power(self.extreme(true, vec![lowest, Int::ONE.into()])?));
        }
        let power = self.fresh(a.near())?;
        let beyond = self.plus_times(&Int::ONE.into(), 2, a)?;
        let is_next_power = Truth::all([
            self.predicate(Unary::IsPowerOfTwo, &power.into())?,
            self.compare(Binary::Lt, a, &power.into())?,
            self.compare(Binary::Le, &power.into(), &beyond)?,
        ]);
        Ok(bounded.with_power(Number::defined(power.into(), vec![power], &is_next_power)))
    }

    /// `a + gap <= b`, if that is a comparison of two powers.
    pub(super) fn at_most_by_powers(
        &mut self,
        a: &Number,
        gap: i64,
        b: &Number,
    ) -> Result<Option<Truth>> {
        let has_exponent = a.logarithm.is_some() || b.logarithm.is_some();
        let (true, Some(low), Some(high)) = (has_exponent, a.as_logarithm(), b.as_logarithm())
        else {
            return Ok(None);
        };
        let shift = low.offset + gap - high.offset;
        let (shifted, op, other) =
            if shift >= 0 { (low, Binary::Le, high) } else { (high, Binary::Ge, low) };
        if shift.abs() > LONGEST_SHIFT && shifted.power.as_constant().is_none() {
            return Ok(None);
        }
        let shifted = self.arithmetic(Binary::Shl, &shifted.power, &Int::of(shift.abs()).into())?;
        self.compare(op, &shifted, &other.power).map(Some)
    }

    /// `c << k`, `2 ** k`, `a >> k` or `k % 2`, if `k` is held as its power.
    pub(super) fn by_power(
        &mut self,
        op: Binary,
        a: &Number,
        b: &Number,
    ) -> Result<Option<Number>> {
        let two = Int::of(2);
        match (op, a.as_constant(), &a.logarithm) {
            (Binary::Pow, Some(base), _) if *base == two => self.power_of(b),
            (Binary::Shl, Some(_), _) => {
                self.power_of(b)?.map(|power| self.arithmetic(Binary::Mul, a, &power)).transpose()
            }
            (Binary::Shr, ..) if a.natural => {
                let Some(power) = self.power_of(b)? else { return Ok(None) };
                let is_gone = self.compare(Binary::Lt, a, &power)?;
                let left = self.bounded_operation(op.text(), a, b)?.positive();
                self.select(vec![(is_gone.not(), left), (is_gone, Int::ZERO.into())]).map(Some)
            }
            // The powers of two leave 1 and 2 in turn when they are divided by 3.
            (Binary::Mod, _, Some(Logarithm { power, offset }))
                if b.as_constant() == Some(&two) =>
            {
                let left = self.arithmetic(Binary::Mod, power, &Int::of(3).into())?;
                let parity = self.plus_times(&left, 1, &Int::of(offset - 1).into())?;
                self.arithmetic(Binary::Mod, &parity, b).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// `2 ** exponent`, where the exponent is not negative.
    fn power_of(&mut self, exponent: &Number) -> Result<Option<Number>> {
        let Some(Logarithm { power, offset }) = &exponent.logarithm else { return Ok(None) };
        let op = if *offset < 0 { Binary::Shr } else { Binary::Shl };
        self.arithmetic(op, power, &Int::of(offset.abs()).into()).map(Some)
    }

    /// `(a >> k) & 1` or `(a >> k) % 2`, if that is what the expression is.
    pub(super) fn bit(&mut self, op: Binary, [left, right]: &[Expr; 2]) -> Result<Option<Number>> {
        let takes_last_bit = (op == Binary::BitAnd && *right == Expr::number(1))
            || (op == Binary::Mod && *right == Expr::number(2));
        let (true, Expr::Binary(Binary::Shr, both)) = (takes_last_bit, left) else {
            return Ok(None);
        };
        let (a, place) = (self.value(&both[0])?, self.value(&both[1])?);
        let shifted = self.arithmetic(Binary::Shr, &a, &place)?;
        let Some(power) = self.power_of(&place)? else {
            let right = self.value(right)?;
            return self.arithmetic(op, &shifted, &right).map(Some);
        };
        let is_clear = self.arithmetic(Binary::BitAnd, &a, &power)?.is_zero();
        self.select(vec![(is_clear.not(), Int::ONE.into()), (is_clear, Int::ZERO.into())]).map(Some)
    }
}
