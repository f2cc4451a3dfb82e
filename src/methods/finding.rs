//! A rule that answers may be given from, with what it rests on.

use crate::budget::Meter;
use crate::kernel::{Rule, Theorem};
use crate::outcome::Tally;
use crate::strategy::Strategy;
use crate::{Int, Result};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// What an answer rests on, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Basis {
    /// A rule that fits everything searched, and is not proved.
    Conjectured,
    /// Exhaustive search below the position: exact.
    Searched,
    /// A rule proved for every position of the game, with these parameters and this array length,
    /// or for those that [`crate::Answer::proved_where`] names.
    Proved,
}

impl Basis {
    /// `"conjectured"`, `"searched"` or `"proved"`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Conjectured => "conjectured",
            Self::Searched => "searched",
            Self::Proved => "proved",
        }
    }

    /// Of an answer that came from a rule, or else from search.
    pub(crate) fn of(finding: Option<&Arc<Finding>>) -> Self {
        finding.map_or(Self::Searched, |finding| finding.basis())
    }
}

/// The only way in which the library comes to call something proved.
impl From<&Theorem> for Basis {
    fn from(_: &Theorem) -> Self {
        Self::Proved
    }
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// How far a conjecture was tested.
#[derive(Clone, Debug)]
pub(crate) struct Tested {
    pub(crate) reach: Reach,
    /// The positions within that reach.
    pub(crate) searched: Tally,
    /// Those beyond it at which the conjecture was attacked, and their largest number.
    pub(crate) attacked: Tally,
    pub(crate) largest: Int,
}

/// Which positions were all searched.
#[derive(Clone, Debug)]
pub(crate) enum Reach {
    /// Those whose numbers are at most this.
    Box(Int),
    /// The smallest ones of each of these lengths. Attack went on to the `longest`.
    Lengths { searched: Vec<usize>, longest: usize },
    /// The first heaps, of which so many were read from a checkpoint.
    Heaps { read: usize },
}

pub(crate) struct Finding {
    support: Support,
    /// It is built when moves are first asked for.
    strategy: OnceLock<Arc<Strategy>>,
}

enum Support {
    Proof(Arc<Theorem>),
    Tests(Arc<Rule>, Tested),
}

impl Finding {
    pub(crate) fn proved(theorem: Theorem) -> Arc<Self> {
        Arc::new(Self { support: Support::Proof(theorem.into()), strategy: OnceLock::new() })
    }

    pub(crate) fn conjectured(rule: Arc<Rule>, tested: Tested) -> Arc<Self> {
        Arc::new(Self { support: Support::Tests(rule, tested), strategy: OnceLock::new() })
    }

    pub(crate) fn rule(&self) -> &Arc<Rule> {
        match &self.support {
            Support::Proof(theorem) => theorem.rule(),
            Support::Tests(rule, _) => rule,
        }
    }

    pub(crate) fn theorem(&self) -> Option<&Arc<Theorem>> {
        if let Support::Proof(theorem) = &self.support { Some(theorem) } else { None }
    }

    pub(crate) fn tested(&self) -> Option<&Tested> {
        if let Support::Tests(_, tested) = &self.support { Some(tested) } else { None }
    }

    pub(crate) fn basis(&self) -> Basis {
        self.theorem().map_or(Basis::Conjectured, |theorem| Basis::from(&**theorem))
    }

    pub(crate) fn strategy(&self, meter: &Meter) -> Result<&Arc<Strategy>> {
        if let Some(strategy) = self.strategy.get() {
            return Ok(strategy);
        }
        let strategy = match &self.support {
            Support::Proof(theorem) => Strategy::of_theorem(theorem, meter)?,
            Support::Tests(rule, _) => Strategy::new(rule, meter)?,
        };
        Ok(self.strategy.get_or_init(|| strategy.into()))
    }
}
