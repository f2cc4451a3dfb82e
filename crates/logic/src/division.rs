//! Division by a variable, which no automaton can do, linearised with auxiliary variables.
//!
//! A number `n` of the state gets two more tracks, for its quotient `q` and remainder `r` by a
//! modulus `M` that is linear in other numbers of the state. Whatever lies within a few `M` of `n`
//! then has a quotient and a remainder that are linear in `q` and `r`, case by case.
//!
//! Every [`Truth`] is then a bound for the real `q` and `r`. What ties them to `n` is
//! not linear, so they stay free, and [`Division::facts`] says as much of them as automata can.

use super::{Encoder, Hazard, Number, Truth, is_slot_track, slot_track, track_slot};
use automata::{Compiler, Linear, Sentence, Track};
use base::{Int, Result};
use rules::operator::Binary;

/// How many multiples of the modulus are told apart, each way.
const REACH: i64 = 3;
const LARGEST_COMPARED: i64 = 16;
const MOST_DIVISIONS: usize = 6;

/// That one number is another times a modulus, plus a remainder. One of the two follows from the state.
#[derive(Clone)]
pub struct Division {
    known: Linear,
    modulus: Linear,
    unknown: Unknown,
    /// The largest quotient that its facts tell from larger ones.
    reach: i64,
}

#[derive(Clone, Copy)]
enum Unknown {
    Parts { quotient: Track, remainder: Track },
    Product(Track),
}

impl Division {
    /// The tracks that it adds.
    pub fn tracks(&self) -> Vec<Track> {
        match self.unknown {
            Unknown::Parts { quotient, remainder } => vec![quotient, remainder],
            Unknown::Product(product) => vec![product],
        }
    }

    /// The real numbers on those, given the ones on the tracks of the slots. Where the modulus is
    /// not positive, or the known number is negative, they are 0.
    pub fn numbers(&self, slots: &[Int]) -> Vec<Int> {
        let [known, modulus] = [&self.known, &self.modulus].map(|form| {
            let terms =
                form.terms.iter().map(|(&track, factor)| factor * &slots[track_slot(track)]);
            terms.fold(form.constant.clone(), |sum, term| &sum + &term).max(Int::ZERO)
        });
        match self.unknown {
            Unknown::Parts { .. } => {
                <[Int; 2]>::from(known.div_mod(&modulus).unwrap_or_default()).into()
            }
            Unknown::Product(_) => vec![&known * &modulus],
        }
    }

    /// What holds of the real numbers.
    fn facts(&self) -> Sentence {
        let zero = Linear::default();
        let (dividend, quotient, remainder) = match self.unknown {
            Unknown::Parts { quotient, remainder } => {
                (self.known.clone(), quotient.into(), remainder.into())
            }
            Unknown::Product(product) => (product.into(), self.known.clone(), zero.clone()),
        };
        let rebuilt = |times: i64| remainder.plus_times(&Int::of(times), &self.modulus);
        let exactly = |times: i64| {
            Sentence::equal(&quotient, &Int::of(times).into())
                .and(&Sentence::equal(&dividend, &rebuilt(times)))
        };
        let large = Sentence::below(&Int::of(self.reach).into(), &quotient)
            .and(&Sentence::at_most(&rebuilt(self.reach + 1), &dividend));
        Sentence::any([
            Sentence::at_most(&self.modulus, &zero),
            Sentence::below(&self.known, &zero),
            Sentence::below(&remainder, &self.modulus)
                .and(&Sentence::any((0..=self.reach).map(exactly).chain([large]))),
        ])
    }

    fn depends_on(&self, track: &Track) -> bool {
        self.known.terms.contains_key(track) || self.modulus.terms.contains_key(track)
    }
}

impl Encoder<'_> {
    /// From now on, it gives tracks to quotients and remainders. No track of the state may then be
    /// quantified other than by [`Self::for_some_state`].
    pub fn allow_divisions(&mut self) {
        self.divisions.get_or_insert_default();
    }

    pub fn divisions(&self) -> &[Division] {
        self.divisions.as_deref().unwrap_or_default()
    }

    /// What holds of every quotient and remainder so far.
    pub fn facts_of_divisions(&self) -> Sentence {
        Sentence::all(self.divisions().iter().map(Division::facts))
    }

    /// That a sentence may hold for some numbers on these tracks, with their own quotients and remainders.
    pub fn for_some_state(&self, tracks: &[Track], body: Sentence) -> Sentence {
        let is_affected = |division: &&Division| tracks.iter().any(|it| division.depends_on(it));
        let affected = || self.divisions().iter().filter(is_affected);
        let bound: Vec<_> =
            affected().flat_map(Division::tracks).chain(tracks.iter().copied()).collect();
        Sentence::exists(&bound, Sentence::all(affected().map(Division::facts).chain([body])))
    }

    /// The tracks for a number of the state over a modulus, or with `is_product`, times it.
    fn division(
        &mut self,
        known: &Linear,
        modulus: &Linear,
        is_product: bool,
    ) -> Result<Option<Unknown>> {
        let is_it = |it: &&Division| {
            it.known == *known
                && it.modulus == *modulus
                && matches!(it.unknown, Unknown::Product(_)) == is_product
        };
        if let Some(division) = self.divisions().iter().find(is_it) {
            return Ok(Some(division.unknown));
        }
        if self.divisions().len() == MOST_DIVISIONS {
            return Ok(None);
        }
        let near = known.last_track();
        let unknown = match is_product {
            true => Unknown::Product(self.fresh(near)?),
            false => Unknown::Parts { quotient: self.fresh(near)?, remainder: self.fresh(near)? },
        };
        let division =
            Division { known: known.clone(), modulus: modulus.clone(), unknown, reach: 1 };
        self.divisions.get_or_insert_default().push(division);
        Ok(Some(unknown))
    }

    /// Its form, if it is a variable that may be divided by.
    fn as_modulus<'n>(&self, number: &'n Number) -> Option<&'n Linear> {
        let form =
            number.as_linear().filter(|it| self.divisions.is_some() && !it.terms.is_empty())?;
        form.terms.keys().all(|&track| is_slot_track(track, self.width)).then_some(form)
    }

    /// Compares `dividend / by` with a constant, which takes no division.
    pub(super) fn compare_quotient(
        &mut self,
        op: Binary,
        dividend: &Number,
        by: &Number,
        constant: &Int,
    ) -> Result<Truth> {
        let is_small = constant.abs() <= Int::of(LARGEST_COMPARED);
        if !by.natural || !is_small {
            let quotient = self.arithmetic(Binary::Div, dividend, by)?;
            return self.compare(op, &quotient, &constant.clone().into());
        }
        self.hazard(&by.is_zero(), Hazard::DivisionByZero)?;
        let mut reaches = |quotient: Int| {
            let least = self.arithmetic(Binary::Mul, by, &quotient.into())?;
            self.compare(Binary::Le, &least, dividend)
        };
        let (at_least, above) = (reaches(constant.clone())?, reaches(constant + &Int::ONE)?);
        Ok(match op {
            Binary::Ge => at_least,
            Binary::Gt => above,
            Binary::Lt => at_least.not(),
            Binary::Le => above.not(),
            Binary::Eq => at_least.and(&above.not()),
            _ => at_least.not().or(&above),
        })
    }

    /// The Grundy value that is asked about times a modulus, if the one is on its track and the other is natural.
    pub fn value_times(&mut self, value: &Number, modulus: &Number) -> Result<Option<Number>> {
        let track = slot_track(self.width);
        let Some(by) =
            self.as_modulus(modulus).filter(|_| modulus.natural && value.as_track() == Some(track))
        else {
            return Ok(None);
        };
        Ok(match self.division(&track.into(), by, true)? {
            Some(Unknown::Product(product)) => Some(product.into()),
            _ => None,
        })
    }

    /// `a / modulus` or `a % modulus`, if both are linear and the modulus reads only the state.
    pub(super) fn by_variable(
        &mut self,
        op: Binary,
        a: &Number,
        modulus: &Number,
    ) -> Result<Option<Number>> {
        let (Some(form), Some(by)) = (a.as_linear(), self.as_modulus(modulus)) else {
            return Ok(None);
        };
        let mut compiler = Compiler::new(self.numeration);
        let mut known = self.scope.path.clone();
        let mut of_state = Linear { constant: Int::ZERO, ..form.clone() };
        of_state
            .terms
            .retain(|&track, _| is_slot_track(track, self.width) && !by.terms.contains_key(&track));
        // A difference that is never negative here is divided as a whole, and anything else term by term.
        let is_negative = Sentence::all(
            known.iter().cloned().chain([Sentence::below(&of_state, &Linear::default())]),
        );
        let is_difference = of_state.terms.len() > 1 && !of_state.surely_at_least(0);
        let divided: Vec<(Linear, Int)> =
            if is_difference && compiler.compile(&is_negative, self.meter)?.is_empty() {
                vec![(of_state, Int::ONE)]
            } else {
                of_state.terms.into_iter().map(|(track, factor)| (track.into(), factor)).collect()
            };

        // `a` is `whole * modulus + rest`.
        let (mut whole, mut rest) = (Linear::default(), form.clone());
        for (dividend, factor) in &divided {
            let Some(Unknown::Parts { quotient, remainder }) =
                self.division(dividend, by, false)?
            else {
                return Ok(None);
            };
            if modulus.natural && form == dividend {
                return Ok(Some(if op == Binary::Mod { remainder } else { quotient }.into()));
            }
            let has_no_remainder = Sentence::at_most(by, &Linear::default());
            known.push(Sentence::any([has_no_remainder, Sentence::below(&remainder.into(), by)]));
            whole = whole.plus_times(factor, &quotient.into());
            rest = rest.plus_times(factor, &Linear::from(remainder).minus(dividend));
        }
        // Cases that cannot arise here are left out, since each one multiplies the states of a proof.
        let known = compiler.compile(&Sentence::all(known), self.meter)?;
        let mut can_arise = |case: &Sentence| -> Result<bool> {
            Ok(!compiler.compile(case, self.meter)?.and(&known, self.meter)?.is_empty())
        };
        let lies_below = |times: i64| Sentence::below(&rest, &by.times(&Int::of(times)));
        let (mut least, mut greatest) = (0, 0);
        while least > -REACH && can_arise(&lies_below(least))? {
            least -= 1;
        }
        while greatest < REACH && can_arise(&lies_below(greatest + 1).not())? {
            greatest += 1;
        }
        let is_far = Sentence::any([lies_below(least), lies_below(greatest + 1).not()]);
        let mut options = Vec::new();
        if can_arise(&is_far)? {
            // More cases would not do away with the bound, so only the nearest are kept.
            (least, greatest) = (least.max(-1), greatest.min(1));
            let is_near = lies_below(least).not().and(&lies_below(greatest + 1));
            options.push((is_near.not().into(), self.bounded_operation(op.text(), a, modulus)?));
        }
        for times in least..=greatest {
            let result = match op {
                Binary::Mod => rest.plus_times(&Int::of(-times), by),
                _ => whole.offset(&Int::of(times)),
            };
            let fits = lies_below(times).not().and(&lies_below(times + 1));
            options.push((Truth::from(fits), Number::from(result)));
        }
        for division in self.divisions.iter_mut().flatten().filter(|it| it.modulus == *by) {
            division.reach = division.reach.max(-least);
        }
        self.select(options).map(Some)
    }
}
