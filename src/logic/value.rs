//! What conditions and numbers become.

use super::Encoder;
use crate::automata::{Linear, Sentence, Track};
use crate::{Int, Result};
use std::sync::Arc;

/// More cases than this are put on a track.
const MOST_CASES: usize = 40;

/// A condition, bounded from both sides: `must` implies it, and it implies `may`.
#[derive(Clone)]
pub(crate) struct Truth {
    pub(crate) may: Sentence,
    pub(crate) must: Sentence,
}

impl From<Sentence> for Truth {
    fn from(exact: Sentence) -> Self {
        Self { may: exact.clone(), must: exact }
    }
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        Sentence::from(holds).into()
    }
}

impl Truth {
    pub(crate) fn is_exact(&self) -> bool {
        self.may.identity() == self.must.identity() || self.may.is(false) || self.must.is(true)
    }

    /// Applies something that preserves implication to both bounds.
    fn monotone(parts: Vec<Self>, join: impl Fn(Vec<Sentence>) -> Sentence) -> Self {
        let may = join(parts.iter().map(|part| part.may.clone()).collect());
        if parts.iter().all(Self::is_exact) {
            return may.into();
        }
        Self { may, must: join(parts.into_iter().map(|part| part.must).collect()) }
    }

    pub(crate) fn not(&self) -> Self {
        if self.is_exact() {
            self.may.not().into()
        } else {
            Self { may: self.must.not(), must: self.may.not() }
        }
    }

    pub(crate) fn and(&self, other: &Self) -> Self {
        Self::all([self.clone(), other.clone()])
    }

    pub(crate) fn or(&self, other: &Self) -> Self {
        Self::any([self.clone(), other.clone()])
    }

    pub(crate) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::monotone(parts.into_iter().collect(), Sentence::all)
    }

    pub(crate) fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::monotone(parts.into_iter().collect(), Sentence::any)
    }

    pub(crate) fn for_some(&self, tracks: &[Track]) -> Self {
        Self::monotone(vec![self.clone()], |body| Sentence::exists(tracks, Sentence::all(body)))
    }

    /// Whether both hold, or neither.
    pub(crate) fn agrees(&self, other: &Self) -> Self {
        self.and(other).or(&self.not().and(&other.not()))
    }
}

/// "It is `form`, for some numbers on the `hidden` tracks that satisfy `when`."
#[derive(Clone)]
pub(super) struct Case {
    pub(super) hidden: Vec<Track>,
    pub(super) when: Sentence,
    pub(super) form: Linear,
}

/// A number, as the values that it may have. The real one is among them, unless evaluating it fails.
#[derive(Clone)]
pub(crate) struct Value {
    pub(super) cases: Arc<[Case]>,
    /// Whether the real value is the only one.
    pub(super) exact: bool,
    /// Whether the real value is known not to be negative.
    pub(super) natural: bool,
    /// For a maximum (true) or minimum, its arguments: comparing with each is far cheaper.
    pub(super) extreme: Option<(bool, Arc<[Value]>)>,
}

impl From<Linear> for Value {
    fn from(form: Linear) -> Self {
        let natural = form.surely_at_least(0);
        let case = Case { hidden: Vec::new(), when: true.into(), form };
        Self { cases: [case].into(), exact: true, natural, extreme: None }
    }
}

impl From<Track> for Value {
    fn from(track: Track) -> Self {
        Linear::from(track).into()
    }
}

impl From<Int> for Value {
    fn from(constant: Int) -> Self {
        Linear::from(constant).into()
    }
}

impl Value {
    /// The value `form`, where `when` says what the new `hidden` tracks hold.
    pub(crate) fn defined(form: Linear, hidden: Vec<Track>, when: &Truth) -> Self {
        let (exact, natural) = (when.is_exact(), form.surely_at_least(0));
        Self {
            cases: [Case { hidden, when: when.may.clone(), form }].into(),
            exact,
            natural,
            extreme: None,
        }
    }

    pub(crate) fn is_exact(&self) -> bool {
        self.exact
    }

    pub(super) fn natural_if(mut self, known: bool) -> Self {
        self.natural |= known;
        self
    }

    pub(crate) fn as_linear(&self) -> Option<&Linear> {
        match &*self.cases {
            [only] if self.exact && only.hidden.is_empty() && only.when.is(true) => {
                Some(&only.form)
            }
            _ => None,
        }
    }

    pub(crate) fn as_constant(&self) -> Option<&Int> {
        self.as_linear()?.as_constant()
    }

    pub(super) fn as_track(&self) -> Option<Track> {
        self.as_linear()?.as_track()
    }

    /// A track that it depends on, beside which to put new ones.
    pub(super) fn near(&self) -> Option<Track> {
        self.cases.iter().filter_map(|case| case.form.terms.keys().next_back().copied()).max()
    }

    pub(super) fn possibly(&self, claim: impl Fn(&Linear) -> Sentence) -> Sentence {
        Sentence::any(
            self.cases
                .iter()
                .map(|case| Sentence::exists(&case.hidden, case.when.and(&claim(&case.form)))),
        )
    }

    pub(crate) fn satisfies(&self, claim: impl Fn(&Linear) -> Sentence) -> Truth {
        let may = self.possibly(&claim);
        if self.exact {
            may.into()
        } else {
            Truth { may, must: self.possibly(|form| claim(form).not()).not() }
        }
    }

    pub(crate) fn is_negative(&self) -> Truth {
        if self.natural {
            false.into()
        } else {
            self.satisfies(|form| Sentence::below(form, &Linear::default()))
        }
    }

    pub(crate) fn is_zero(&self) -> Truth {
        self.satisfies(|form| Sentence::equal(form, &Linear::default()))
    }
}

impl Encoder<'_> {
    /// The value of the option whose condition holds. Exactly one must hold.
    pub(crate) fn select(&mut self, options: Vec<(Truth, Value)>) -> Result<Value> {
        let (mut cases, mut exact, mut natural) = (Vec::new(), true, true);
        for (condition, value) in options.iter().filter(|option| !option.0.may.is(false)) {
            if condition.must.is(true) {
                return Ok(value.clone());
            }
            cases.extend(
                value
                    .cases
                    .iter()
                    .map(|case| Case { when: condition.may.and(&case.when), ..case.clone() }),
            );
            (exact, natural) =
                (exact && condition.is_exact() && value.exact, natural && value.natural);
        }
        self.gather(cases, exact, natural)
    }

    /// Applies `work` to each case of a value.
    pub(super) fn each_case(
        &mut self,
        value: &Value,
        mut work: impl FnMut(&mut Self, &Linear) -> Result<Value>,
    ) -> Result<Value> {
        let (mut cases, mut exact, mut natural) = (Vec::new(), value.exact, true);
        for outer in value.cases.iter() {
            let result = work(self, &outer.form)?;
            (exact, natural) = (exact && result.exact, natural && result.natural);
            cases.extend(result.cases.iter().map(|inner| {
                let new = inner.hidden.iter().filter(|track| !outer.hidden.contains(track));
                let hidden = outer.hidden.iter().chain(new).copied().collect();
                Case { hidden, when: outer.when.and(&inner.when), form: inner.form.clone() }
            }));
        }
        self.gather(cases, exact, natural)
    }

    /// Joins cases with the same form, and keeps their number small.
    fn gather(&mut self, cases: Vec<Case>, exact: bool, natural: bool) -> Result<Value> {
        let mut groups: Vec<(Case, Vec<Sentence>)> = Vec::new();
        for case in cases.into_iter().filter(|case| !case.when.is(false)) {
            self.admit(&case.when)?;
            self.meter.tick(groups.len())?;
            let (hidden, inner): (Vec<_>, Vec<_>) =
                case.hidden.iter().partition(|track| case.form.terms.contains_key(track));
            let when = Sentence::exists(&inner, case.when.clone());
            match groups
                .iter_mut()
                .find(|(group, _)| group.form == case.form && group.hidden == hidden)
            {
                Some((_, conditions)) => conditions.push(when),
                None => groups.push((Case { hidden, ..case }, vec![when])),
            }
        }
        let cases = groups
            .into_iter()
            .map(|(case, conditions)| Case { when: Sentence::any(conditions), ..case });
        let mut value = Value { cases: cases.collect(), exact, natural, extreme: None };
        if value.cases.len() > MOST_CASES {
            let track = self.fresh(value.near())?;
            let case = |form: Linear| Case {
                hidden: vec![track],
                when: value.possibly(|own| Sentence::equal(own, &form)),
                form,
            };
            value.cases = signed_forms(track, natural).into_iter().map(case).collect();
        }
        Ok(value)
    }
}

/// Forms that between them give each natural number, or each integer, once.
pub(super) fn signed_forms(track: Track, natural: bool) -> Vec<Linear> {
    let forms = [track.into(), Linear::from(Int::of(-1)).minus(&track.into())];
    forms.into_iter().take(if natural { 1 } else { 2 }).collect()
}
