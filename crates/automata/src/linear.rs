//! Linear forms over tracks.

use super::diagram::Track;
use base::Int;
use std::collections::BTreeMap;

/// A constant plus multiples of tracks. No coefficient is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    pub terms: BTreeMap<Track, Int>,
    pub constant: Int,
}

impl From<Int> for Linear {
    fn from(constant: Int) -> Self {
        Self { terms: BTreeMap::new(), constant }
    }
}

impl From<Track> for Linear {
    fn from(track: Track) -> Self {
        Self { terms: [(track, Int::ONE)].into(), constant: Int::ZERO }
    }
}

impl Linear {
    /// `self + factor * other`
    pub fn plus_times(&self, factor: &Int, other: &Self) -> Self {
        let mut sum = self.offset(&(factor * &other.constant));
        for (track, coefficient) in &other.terms {
            let total = sum.terms.entry(*track).or_default();
            *total = &*total + &(factor * coefficient);
        }
        sum.terms.retain(|_, coefficient| !coefficient.is_zero());
        sum
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus_times(&Int::of(-1), other)
    }

    pub fn times(&self, factor: &Int) -> Self {
        Self::default().plus_times(factor, self)
    }

    pub fn offset(&self, by: &Int) -> Self {
        Self { terms: self.terms.clone(), constant: &self.constant + by }
    }

    pub fn as_constant(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn as_track(&self) -> Option<Track> {
        self.terms.keys().next().copied().filter(|&track| *self == track.into())
    }

    pub fn last_track(&self) -> Option<Track> {
        self.terms.keys().next_back().copied()
    }

    /// Whether its signs show that it is at least `least`, whatever the tracks hold.
    pub fn surely_at_least(&self, least: i64) -> bool {
        self.constant >= Int::of(least) && !self.terms.values().any(Int::is_negative)
    }
}
