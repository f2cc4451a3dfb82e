//! The operators, on symbolic numbers: exact in linear arithmetic where they can be, and else
//! approximated.

use super::bounds::keeps_natural;
use super::number::{Extreme, complement};
use super::powers::logarithm_of_sum;
use super::{Encoder, Hazard, Number, Truth, too_intricate};
use automata::{Form, Linear, Numeration, Sentence, Track};
use base::error::Recover;
use base::numbers::divisors;
use base::{Int, Result};
use rules::operator::{Binary, Unary};

/// The longest shift that is turned into a product or a quotient.
const LONGEST_SHIFT: usize = 256;
/// The largest constant whose powers are known by their remainders.
const LARGEST_BASE: i64 = 32;
/// The divisors of a constant are listed if it has at most so many bits.
const MOST_BITS_FACTORED: usize = 20;

fn number(value: i64) -> Number {
    Int::of(value).into()
}

/// Undoes [`Encoder::by_sign`].
fn with_sign(negative: bool, track: Track) -> Linear {
    if negative { complement(&track.into()) } else { track.into() }
}

impl Encoder<'_> {
    fn is_binary(&self) -> bool {
        self.numeration == Numeration::BINARY
    }

    /// `a + factor * b`
    pub fn plus_times(&mut self, a: &Number, factor: i64, b: &Number) -> Result<Number> {
        let sum = self.each_case(a, |this, a| {
            this.each_case(b, |_, b| Ok(a.plus_times(&Int::of(factor), b).into()))
        })?;
        let sum = Number { logarithm: logarithm_of_sum(a, factor, b), ..sum };
        Ok(sum.natural_if(a.natural && b.natural && factor >= 0))
    }

    /// `a + gap <= b`
    fn at_most(&mut self, a: &Number, gap: i64, b: &Number) -> Result<Truth> {
        if let Some(Extreme { is_max, arguments }) = &a.extreme {
            let each = arguments.iter().map(|argument| self.at_most(argument, gap, b));
            let each = each.collect::<Result<Vec<_>>>()?;
            return Ok(if *is_max { Truth::all(each) } else { Truth::any(each) });
        }
        if let Some(Extreme { is_max, arguments }) = &b.extreme {
            let each = arguments.iter().map(|argument| self.at_most(a, gap, argument));
            let each = each.collect::<Result<Vec<_>>>()?;
            return Ok(if *is_max { Truth::any(each) } else { Truth::all(each) });
        }
        if let Some(by_powers) = self.at_most_by_powers(a, gap, b)? {
            return Ok(by_powers);
        }
        let difference = self.plus_times(b, -1, a)?;
        Ok(difference.satisfies(|form| Sentence::at_most(&Int::of(gap).into(), form)))
    }

    pub fn compare(&mut self, op: Binary, a: &Number, b: &Number) -> Result<Truth> {
        let compared = match op {
            Binary::Le => self.at_most(a, 0, b)?,
            Binary::Lt => self.at_most(a, 1, b)?,
            Binary::Ge => self.at_most(b, 0, a)?,
            Binary::Gt => self.at_most(b, 1, a)?,
            Binary::Ne => self.compare(Binary::Eq, a, b)?.not(),
            Binary::Divides => self.divides(a, b)?,
            Binary::Eq
                if [a, b].iter().any(|it| it.extreme.is_some() || it.logarithm.is_some()) =>
            {
                self.at_most(a, 0, b)?.and(&self.at_most(b, 0, a)?)
            }
            Binary::Eq => self.plus_times(a, -1, b)?.is_zero(),
            _ if op.may_fail() => return Err(too_intricate()),
            _ => self.bounded_predicate(op.text(), a, b)?,
        };
        self.charge_for(&compared.may)?;
        Ok(compared)
    }

    fn divides(&mut self, x: &Number, d: &Number) -> Result<Truth> {
        match (x.as_constant(), d.as_constant()) {
            (Some(x), _) if x.is_zero() => Ok(d.is_zero()),
            (Some(_), _) => Ok(self.arithmetic(Binary::Mod, d, x)?.is_zero()),
            (_, Some(d)) if (1..=MOST_BITS_FACTORED).contains(&d.bit_length()) => {
                let size = self.abs(x)?;
                let all = divisors(d, self.meter)?;
                Ok(size.satisfies(|x| {
                    Sentence::any(all.iter().map(|each| Sentence::equal(x, &each.clone().into())))
                }))
            }
            _ => {
                let bounded = self.bounded_predicate(Binary::Divides.text(), x, d)?;
                let Some(left) = self.by_variable(Binary::Mod, d, x)? else { return Ok(bounded) };
                let by_zero = x.is_zero();
                let exact = by_zero.and(&d.is_zero()).or(&by_zero.not().and(&left.is_zero()));
                Ok(bounded.refined(&exact))
            }
        }
    }

    pub(super) fn extreme(&mut self, is_max: bool, arguments: Vec<Number>) -> Result<Number> {
        let beats = if is_max { Binary::Ge } else { Binary::Le };
        let mut so_far = arguments.first().cloned().unwrap_or(number(0));
        for next in arguments.iter().skip(1) {
            let natural = is_max && (so_far.natural || next.natural);
            let stays = self.compare(beats, &so_far, next)?;
            let options = vec![(stays.clone(), so_far), (stays.not(), next.clone())];
            so_far = self.select(options)?.natural_if(natural);
        }
        if arguments.len() > 1 && so_far.as_linear().is_none() {
            so_far.extreme = Some(Extreme { is_max, arguments: arguments.into() });
        }
        Ok(so_far)
    }

    fn abs(&mut self, a: &Number) -> Result<Number> {
        self.by_sign(a, |_, negative, form| {
            Ok(Number::from(form.offset(&i64::from(negative).into())).natural_if(true))
        })
    }

    /// Applies `work` to each case of a number, as a natural number: itself, or `-1 - a` if it is
    /// negative. `work` is told which.
    fn by_sign(
        &mut self,
        a: &Number,
        mut work: impl FnMut(&mut Self, bool, &Linear) -> Result<Number>,
    ) -> Result<Number> {
        self.each_case(a, |this, form| {
            let negative = Number::from(form.clone()).natural_if(a.natural).is_negative();
            let mut options = Vec::new();
            if !negative.must.is(true) {
                options.push((negative.not(), work(this, false, form)?));
            }
            if !negative.may.is(false) {
                options.push((negative, work(this, true, &complement(form))?));
            }
            this.select(options)
        })
    }

    /// A relation between natural forms and a new track, which is returned with the sentence.
    fn relate(
        &mut self,
        forms: &[&Linear],
        relation: impl Fn(&[Track]) -> Form,
    ) -> Result<(Track, Truth)> {
        let mut tracks = Vec::new();
        let mut fresh = Vec::new();
        let mut conditions = Vec::new();
        for form in forms {
            let track = match form.as_track() {
                Some(track) => track,
                None => {
                    let track = self.fresh(form.last_track())?;
                    fresh.push(track);
                    track
                }
            };
            conditions.push(Sentence::equal(form, &track.into()));
            tracks.push(track);
        }
        let result = self.fresh(tracks.iter().copied().max())?;
        tracks.push(result);
        conditions.push(relation(&tracks).into());
        Ok((result, Sentence::exists(&fresh, Sentence::all(conditions)).into()))
    }

    fn bitwise(&mut self, op: Binary, a: &Number, b: &Number) -> Result<Number> {
        let bit = |x: bool, y: bool| op.apply_small(x.into(), y.into()) == Some(1);
        self.by_sign(a, |this, a_negative, a| {
            this.by_sign(b, |this, b_negative, b| {
                // The bits of a negative number are those of `-1 - a`, flipped.
                let negative = bit(a_negative, b_negative);
                let mut table = 0;
                for row in 0..4 {
                    let a_bit = (row & 1 != 0) != a_negative;
                    let b_bit = (row & 2 != 0) != b_negative;
                    table |= u8::from(bit(a_bit, b_bit) != negative) << row;
                }
                let (result, when) =
                    this.relate(&[a, b], |t| Form::Bitwise(table, [t[0], t[1], t[2]]))?;
                Ok(Number::defined(with_sign(negative, result), vec![result], &when))
            })
        })
    }

    /// The quotient, or the remainder, by a positive constant.
    fn divided(&mut self, a: &Number, by: &Int, remainder: bool) -> Result<Number> {
        let result = self.by_sign(a, |this, negative, a| {
            let quotient = this.fresh(a.last_track())?;
            let rest = a.plus_times(&-by, &quotient.into());
            let when = Sentence::at_most(&Linear::default(), &rest)
                .and(&Sentence::below(&rest, &by.clone().into()));
            let form = match (remainder, negative) {
                (false, _) => with_sign(negative, quotient),
                (true, false) => rest,
                (true, true) => Linear::from(by - &Int::ONE).minus(&rest),
            };
            Ok(Number::defined(form, vec![quotient], &when.into()))
        })?;
        Ok(result.natural_if(remainder))
    }

    /// Any operator that gives a number.
    pub fn arithmetic(&mut self, op: Binary, a: &Number, b: &Number) -> Result<Number> {
        match op {
            Binary::Add => return self.plus_times(a, 1, b),
            Binary::Sub => return self.plus_times(a, -1, b),
            Binary::Div | Binary::Mod => self.hazard(&b.is_zero(), Hazard::DivisionByZero)?,
            Binary::Shl | Binary::Shr | Binary::Pow => {
                self.hazard(&b.is_negative(), Hazard::NegativeShift)?
            }
            // Its errors would go unseen.
            _ if op.may_fail() => return Err(too_intricate()),
            _ => {}
        }
        if let Some(by_power) = self.by_power(op, a, b)? {
            return Ok(by_power);
        }
        let result = self.each_case(a, |this, left| {
            this.each_case(b, |this, right| {
                let left = Number::from(left.clone()).natural_if(a.natural);
                let right = Number::from(right.clone()).natural_if(b.natural);
                this.apply(op, &left, &right)
            })
        })?;
        Ok(result.natural_if(keeps_natural(op.text(), a, b)))
    }

    fn scaled(&mut self, number: &Number, by: &Int) -> Result<Number> {
        self.each_case(number, |_, form| Ok(form.times(by).into()))
    }

    /// On linear operands. Where the operation would fail, the result does not matter.
    fn apply(&mut self, op: Binary, a: &Number, b: &Number) -> Result<Number> {
        use Binary::*;
        if let (Some(a), Some(b)) = (a.as_constant(), b.as_constant()) {
            return Ok(op.apply(a, b, self.meter).unless_faulty()?.unwrap_or(Int::ZERO).into());
        }
        if let Some(b) = b.as_constant()
            && let Some(result) = self.apply_constant(op, a, b)?
        {
            return Ok(result);
        }
        match (op, a.as_constant()) {
            (Mul, Some(by)) => self.scaled(b, by),
            (Pow, Some(base)) if *base == Int::of(2) => {
                self.bounded_operation(Shl.text(), &number(1), b)
            }
            (Pow, Some(base)) if (3..=LARGEST_BASE).contains(&base.small().unwrap_or(0)) => {
                self.bounded_power(a, b)
            }
            (Div | Mod, _) => match self.by_variable(op, a, b)? {
                Some(result) => Ok(result),
                None => self.bounded_operation(op.text(), a, b),
            },
            (BitAnd | BitOr | BitXor, _) if self.is_binary() => self.bitwise(op, a, b),
            _ => self.bounded_operation(op.text(), a, b),
        }
    }

    /// The result, where a constant right operand lets it be expressed exactly.
    fn apply_constant(&mut self, op: Binary, a: &Number, b: &Int) -> Result<Option<Number>> {
        use Binary::*;
        let shift = b.index().filter(|&bits| bits <= LONGEST_SHIFT);
        let modulus = b + &Int::ONE;
        Ok(Some(match (op, shift) {
            (Mul, _) => self.scaled(a, b)?,
            (Div | Mod, _) if b.is_negative() => {
                let flipped = self.scaled(a, &Int::of(-1))?;
                let result = self.divided(&flipped, &-b, op == Mod)?;
                self.scaled(&result, &Int::of(if op == Mod { -1 } else { 1 }))?
            }
            (Div | Mod, _) if !b.is_zero() => self.divided(a, b, op == Mod)?,
            (Shl, Some(bits)) => self.scaled(a, &Int::ONE.shifted_left(bits))?,
            (Shr, Some(bits)) => self.divided(a, &Int::ONE.shifted_left(bits), false)?,
            (Pow, Some(0)) => number(1),
            (Pow, Some(1)) => a.clone(),
            // A mask of low bits takes a remainder, which any numeration can express.
            (BitAnd, _) if !self.is_binary() && modulus.is_power_of_two() => {
                self.divided(a, &modulus, true)?
            }
            _ => return Ok(None),
        }))
    }

    /// A function of one number that gives a number.
    pub(super) fn function(&mut self, op: Unary, a: &Number) -> Result<Number> {
        if op.refuses_negatives() {
            self.hazard(&a.is_negative(), Hazard::NegativeArgument)?;
        }
        match (op, a.as_constant()) {
            (_, Some(a)) if !(op.refuses_negatives() && a.is_negative()) => {
                op.apply(a, self.meter).map(Number::from)
            }
            (Unary::Neg, _) => self.plus_times(&number(0), -1, a),
            (Unary::Abs, _) => self.abs(a),
            (Unary::Lowbit, _) if self.is_binary() => {
                let size = self.abs(a)?;
                self.each_case(&size, |this, form| {
                    let (result, when) = this.relate(&[form], |t| Form::Lowbit([t[0], t[1]]))?;
                    Ok(Number::defined(result.into(), vec![result], &when))
                })
            }
            (Unary::BitLength | Unary::TrailingZeros, _) => self.count_of_bits(op, a),
            _ => self.bounded_function(op, a),
        }
    }

    /// A function of one number that gives a truth value.
    pub(super) fn predicate(&mut self, op: Unary, a: &Number) -> Result<Truth> {
        if op.refuses_negatives() {
            self.hazard(&a.is_negative(), Hazard::NegativeArgument)?;
        }
        // A constant too hard to decide, such as a huge prime, is bounded like any other number.
        if let Some(a) = a.as_constant()
            && let Ok(Some(known)) = op.apply(a, self.meter).unless_faulty().or_obstacle()?
        {
            return Ok((!known.is_zero()).into());
        }
        if op == Unary::IsPowerOfTwo && self.is_binary() {
            let lowest = self.function(Unary::Lowbit, a)?;
            return Ok(self.compare(Binary::Eq, &lowest, a)?.and(&a.is_zero().not()));
        }
        self.bounded_predicate(op.text(), a, a)
    }
}
