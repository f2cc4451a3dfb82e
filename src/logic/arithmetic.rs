//! The operators, on symbolic values.

use super::{Encoder, Truth, Value};
use crate::automata::{Form, Linear, Numeration, Sentence, Track};
use crate::error::Settled;
use crate::language::operator::{Binary, Unary};
use crate::numbers::divisors;
use crate::{Int, Result};

/// The longest shift that is turned into a product or a quotient.
const LONGEST_SHIFT: usize = 256;

fn number(value: i64) -> Value {
    Int::of(value).into()
}

impl Encoder<'_> {
    fn is_binary(&self) -> bool {
        self.numeration == Numeration::BINARY
    }

    /// `a + factor * b`
    pub(crate) fn plus_times(&mut self, a: &Value, factor: i64, b: &Value) -> Result<Value> {
        let sum = self.each_case(a, |this, a| {
            this.each_case(b, |_, b| Ok(a.plus_times(&Int::of(factor), b).into()))
        })?;
        Ok(sum.natural_if(a.natural && b.natural && factor >= 0))
    }

    /// `a + gap <= b`
    fn at_most(&mut self, a: &Value, gap: i64, b: &Value) -> Result<Truth> {
        let (all, each): (bool, Result<Vec<_>>) = match (&a.extreme, &b.extreme) {
            (Some((is_max, items)), _) => {
                (*is_max, items.iter().map(|item| self.at_most(item, gap, b)).collect())
            }
            (_, Some((is_max, items))) => {
                (!is_max, items.iter().map(|item| self.at_most(a, gap, item)).collect())
            }
            _ => {
                return Ok(self
                    .plus_times(b, -1, a)?
                    .satisfies(|lead| Sentence::at_most(&Int::of(gap).into(), lead)));
            }
        };
        Ok(if all { Truth::all(each?) } else { Truth::any(each?) })
    }

    pub(crate) fn compare(&mut self, op: Binary, a: &Value, b: &Value) -> Result<Truth> {
        let compared = match op {
            Binary::Le => self.at_most(a, 0, b)?,
            Binary::Lt => self.at_most(a, 1, b)?,
            Binary::Ge => self.at_most(b, 0, a)?,
            Binary::Gt => self.at_most(b, 1, a)?,
            Binary::Ne => self.compare(Binary::Eq, a, b)?.not(),
            Binary::Divides => self.divides(a, b)?,
            _ if a.extreme.is_some() || b.extreme.is_some() => {
                self.at_most(a, 0, b)?.and(&self.at_most(b, 0, a)?)
            }
            _ => self.plus_times(a, -1, b)?.is_zero(),
        };
        self.admit(&compared.may)?;
        Ok(compared)
    }

    fn divides(&mut self, x: &Value, d: &Value) -> Result<Truth> {
        match (x.as_constant(), d.as_constant()) {
            (Some(x), _) if x.is_zero() => Ok(d.is_zero()),
            (Some(_), _) => Ok(self.arithmetic(Binary::Mod, d, x)?.is_zero()),
            (_, Some(d)) if (1..=20).contains(&d.bit_length()) => {
                let (size, all) = (self.abs(x)?, divisors(d, self.meter)?);
                Ok(size.satisfies(|x| {
                    Sentence::any(all.iter().map(|each| Sentence::equal(x, &each.clone().into())))
                }))
            }
            _ => self.bounded_predicate(Binary::Divides.text(), x, d),
        }
    }

    pub(super) fn extreme(&mut self, is_max: bool, items: Vec<Value>) -> Result<Value> {
        let mut so_far = items.first().cloned().unwrap_or(number(0));
        for next in items.iter().skip(1) {
            let natural = if is_max { so_far.natural || next.natural } else { false };
            let stays =
                self.compare(if is_max { Binary::Ge } else { Binary::Le }, &so_far, next)?;
            so_far = self
                .select(vec![(stays.clone(), so_far), (stays.not(), next.clone())])?
                .natural_if(natural);
        }
        let worth_keeping = items.len() > 1 && so_far.as_linear().is_none();
        Ok(if worth_keeping {
            Value { extreme: Some((is_max, items.into())), ..so_far }
        } else {
            so_far
        })
    }

    fn abs(&mut self, a: &Value) -> Result<Value> {
        self.by_sign(a, |_, negative, form| {
            Ok(Value::from(form.offset(&i64::from(negative).into())).natural_if(true))
        })
    }

    /// Applies `work` to each case of a value, as a natural number: itself, or if it is negative, `-1 - a`.
    fn by_sign(
        &mut self,
        a: &Value,
        mut work: impl FnMut(&mut Self, bool, &Linear) -> Result<Value>,
    ) -> Result<Value> {
        self.each_case(a, |this, form| {
            let negative = Value::from(form.clone()).natural_if(a.natural).is_negative();
            let mut options = Vec::new();
            if !negative.must.is(true) {
                options.push((negative.not(), work(this, false, form)?));
            }
            if !negative.may.is(false) {
                options.push((negative, work(this, true, &Linear::from(Int::of(-1)).minus(form))?));
            }
            this.select(options)
        })
    }

    /// Undoes [`Self::by_sign`].
    fn with_sign(negative: bool, track: Track) -> Linear {
        if negative { Linear::from(Int::of(-1)).minus(&track.into()) } else { track.into() }
    }

    /// A relation between natural forms and a new track, which is returned with the sentence.
    fn relate(
        &mut self,
        forms: &[&Linear],
        relation: impl Fn(&[Track]) -> Form,
    ) -> Result<(Track, Truth)> {
        let (mut tracks, mut fresh, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
        for form in forms {
            let track = form
                .as_track()
                .map_or_else(|| self.fresh(form.terms.keys().next_back().copied()), Ok)?;
            fresh.extend(form.as_track().is_none().then_some(track));
            conditions.push(Sentence::equal(form, &track.into()));
            tracks.push(track);
        }
        let result = self.fresh(tracks.iter().copied().max())?;
        tracks.push(result);
        conditions.push(relation(&tracks).into());
        Ok((result, Sentence::exists(&fresh, Sentence::all(conditions)).into()))
    }

    fn bitwise(&mut self, op: Binary, a: &Value, b: &Value) -> Result<Value> {
        let bit = |x: bool, y: bool| op.apply_small(x.into(), y.into()) == Some(1);
        self.by_sign(a, |this, a_negative, a| {
            this.by_sign(b, |this, b_negative, b| {
                // The bits of a negative number are those of `-1 - a`, flipped.
                let negative = bit(a_negative, b_negative);
                let entry = |at: u8| {
                    u8::from(bit((at & 1 == 1) != a_negative, (at >= 2) != b_negative) != negative)
                        << at
                };
                let table = (0..4).map(entry).sum();
                let (result, when) =
                    this.relate(&[a, b], |t| Form::Bitwise(table, [t[0], t[1], t[2]]))?;
                Ok(Value::defined(Self::with_sign(negative, result), vec![result], &when))
            })
        })
    }

    /// The quotient, or the remainder, by a positive constant.
    fn divided(&mut self, a: &Value, by: &Int, remainder: bool) -> Result<Value> {
        let result = self.by_sign(a, |this, negative, a| {
            let quotient = this.fresh(a.terms.keys().next_back().copied())?;
            let rest = a.plus_times(&-by, &quotient.into());
            let when = Sentence::at_most(&Linear::default(), &rest)
                .and(&Sentence::below(&rest, &by.clone().into()));
            let form = match (remainder, negative) {
                (false, _) => Self::with_sign(negative, quotient),
                (true, false) => rest,
                (true, true) => Linear::from(by - &Int::ONE).minus(&rest),
            };
            Ok(Value::defined(form, vec![quotient], &when.into()))
        })?;
        Ok(result.natural_if(remainder))
    }

    /// Any operator that gives a number.
    pub(crate) fn arithmetic(&mut self, op: Binary, a: &Value, b: &Value) -> Result<Value> {
        match op {
            Binary::Add => return self.plus_times(a, 1, b),
            Binary::Sub => return self.plus_times(a, -1, b),
            Binary::Div | Binary::Mod => self.hazard(&b.is_zero(), "divide by zero")?,
            Binary::Shl | Binary::Shr | Binary::Pow => {
                self.hazard(&b.is_negative(), "have a negative shift or exponent")?
            }
            _ => {}
        }
        let result = self.each_case(a, |this, left| {
            this.each_case(b, |this, right| {
                let [left, right] = [(left, a), (right, b)]
                    .map(|(form, of)| Value::from(form.clone()).natural_if(of.natural));
                this.apply(op, &left, &right)
            })
        })?;
        Ok(result.natural_if(a.natural && b.natural))
    }

    /// On linear operands. Where the operation would fail, the result does not matter.
    fn apply(&mut self, op: Binary, a: &Value, b: &Value) -> Result<Value> {
        use Binary::*;
        let scaled = |this: &mut Self, value: &Value, by: &Int| {
            this.each_case(value, |_, form| Ok(form.times(by).into()))
        };
        let shift = b.as_constant().and_then(Int::index).filter(|&bits| bits <= LONGEST_SHIFT);
        let mask = b.as_constant().map(|mask| mask + &Int::ONE).filter(Int::is_power_of_two);
        match (op, a.as_constant(), b.as_constant(), shift, mask) {
            (_, Some(a), Some(b), ..) => match op.apply(a, b, self.meter) {
                Err(error) if error.kind() == crate::ErrorKind::Input => Ok(number(0)),
                result => result.map(Value::from),
            },
            (Mul, Some(by), ..) => scaled(self, b, by),
            (Mul, _, Some(by), ..) => scaled(self, a, by),
            (Div | Mod, _, Some(by), ..) if by.is_negative() => {
                let flipped = scaled(self, a, &Int::of(-1))?;
                let result = self.divided(&flipped, &-by, op == Mod)?;
                scaled(self, &result, &Int::of(if op == Mod { -1 } else { 1 }))
            }
            (Div | Mod, _, Some(by), ..) if !by.is_zero() => self.divided(a, by, op == Mod),
            (Shl, _, _, Some(bits), _) => scaled(self, a, &Int::ONE.shifted_left(bits)),
            (Shr, _, _, Some(bits), _) => self.divided(a, &Int::ONE.shifted_left(bits), false),
            (Pow, _, _, Some(0), _) => Ok(number(1)),
            (Pow, _, _, Some(1), _) => Ok(a.clone()),
            (Pow, Some(base), ..) if *base == Int::of(2) => {
                self.bounded_result(Shl.text(), &number(1), Some(b))
            }
            (BitAnd | BitOr | BitXor, ..) if self.is_binary() => self.bitwise(op, a, b),
            (BitAnd, .., Some(modulus)) => self.divided(a, &modulus, true),
            _ => self.bounded_result(op.text(), a, Some(b)),
        }
    }

    /// A function of one number that gives a number.
    pub(super) fn function(&mut self, op: Unary, a: &Value) -> Result<Value> {
        if op.refuses_negatives() {
            self.hazard(&a.is_negative(), "take a root or count the bits of a negative number")?;
        }
        match (op, a.as_constant()) {
            (_, Some(a)) if !(op.refuses_negatives() && a.is_negative()) => {
                op.apply(a, self.meter).map(Value::from)
            }
            (Unary::Neg, _) => self.plus_times(&number(0), -1, a),
            (Unary::Abs, _) => self.abs(a),
            (Unary::Lowbit, _) if self.is_binary() => {
                let size = self.abs(a)?;
                self.each_case(&size, |this, form| {
                    let (result, when) = this.relate(&[form], |t| Form::Lowbit([t[0], t[1]]))?;
                    Ok(Value::defined(result.into(), vec![result], &when))
                })
            }
            _ => self.bounded_result(op.text(), a, None),
        }
    }

    /// A function of one number that gives a truth value.
    pub(super) fn predicate(&mut self, op: Unary, a: &Value) -> Result<Truth> {
        if let Some(Ok(known)) =
            a.as_constant().map(|a| op.apply(a, self.meter).settled()).transpose()?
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
