//! Symbolic conditions, in three-valued logic: an over-approximation and an under-approximation.

use automata::{Sentence, Track};

/// A condition, bounded from both sides: `must` implies it, and it implies `may`.
#[derive(Clone)]
pub struct Truth {
    pub may: Sentence,
    pub must: Sentence,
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
    pub fn is_exact(&self) -> bool {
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

    pub fn not(&self) -> Self {
        if self.is_exact() {
            self.may.not().into()
        } else {
            Self { may: self.must.not(), must: self.may.not() }
        }
    }

    pub fn and(&self, other: &Self) -> Self {
        Self::all([self.clone(), other.clone()])
    }

    pub fn or(&self, other: &Self) -> Self {
        Self::any([self.clone(), other.clone()])
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::monotone(parts.into_iter().collect(), Sentence::all)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::monotone(parts.into_iter().collect(), Sentence::any)
    }

    pub fn for_some(&self, tracks: &[Track]) -> Self {
        Self::monotone(vec![self.clone()], |body| Sentence::exists(tracks, Sentence::all(body)))
    }

    /// The tighter of two bounds on one condition.
    pub(super) fn refined(&self, other: &Self) -> Self {
        let must = Sentence::any([self.must.clone(), other.must.clone()]);
        Self { may: self.may.and(&other.may), must }
    }

    /// Whether both hold, or neither.
    pub fn agrees(&self, other: &Self) -> Self {
        self.and(other).or(&self.not().and(&other.not()))
    }
}
