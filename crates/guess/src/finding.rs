//! A rule that answers may be given from, with what it rests on.

use base::budget::Meter;
use base::outcome::Tally;
use base::words::list;
use base::{Basis, Int, Result};
use kernel::{Rule, Theorem};
use std::fmt;
use std::sync::{Arc, OnceLock};
use strategy::Strategy;

/// How far a conjecture was tested.
#[derive(Clone, Debug)]
pub struct Tested {
    pub reach: Reach,
    /// The positions within that reach.
    pub searched: Tally,
    /// Those beyond it at which the conjecture was attacked, and their largest number.
    pub(crate) attacked: Tally,
    pub largest: Int,
}

/// Which positions were all searched.
#[derive(Clone, Debug)]
pub enum Reach {
    /// Those whose numbers are at most this.
    Box(Int),
    /// The smallest ones of each of these lengths. Attack went on to the `longest`.
    Lengths { searched: Vec<usize>, longest: usize },
    /// The first heaps, of which so many were read from a checkpoint.
    Heaps { read: usize },
}

/// It follows the word `It`, or `the rule`.
impl fmt::Display for Tested {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tested { reach, searched, attacked, largest } = self;
        match reach {
            Reach::Box(most) => {
                write!(f, "fits {searched}, including all whose numbers are at most {most}")?
            }
            Reach::Lengths { searched: lengths, .. } => {
                write!(f, "fits the smallest {searched} of lengths {}", list(lengths))?
            }
            Reach::Heaps { read } => {
                write!(f, "fits the first {searched}, of which {read} were read from a checkpoint")?
            }
        }
        if attacked.total() > 0 {
            let largest = match largest.bit_length() {
                bits @ 65.. => format!("2^{bits}"),
                _ => largest.to_string(),
            };
            write!(f, ", and withstood tests at {attacked} with numbers up to {largest}")?;
        }
        match reach {
            Reach::Lengths { longest, .. } if attacked.total() > 0 => {
                write!(f, " and lengths up to {longest}")
            }
            _ => Ok(()),
        }
    }
}

/// A theorem or a conjecture.
pub struct Finding {
    rule: Arc<Rule>,
    theorem: Option<Arc<Theorem>>,
    tested: Option<Tested>,
    /// It is built when moves are first asked for.
    strategy: OnceLock<Arc<Strategy>>,
}

impl Finding {
    pub fn proved(theorem: Theorem) -> Arc<Self> {
        let (rule, theorem) = (theorem.rule().clone(), Some(theorem.into()));
        Arc::new(Self { rule, theorem, tested: None, strategy: OnceLock::new() })
    }

    /// A formula that restates another finding has no tests of its own.
    pub(crate) fn conjectured(rule: Arc<Rule>, tested: Option<Tested>) -> Arc<Self> {
        Arc::new(Self { rule, theorem: None, tested, strategy: OnceLock::new() })
    }

    pub fn rule(&self) -> &Arc<Rule> {
        &self.rule
    }

    pub fn theorem(&self) -> Option<&Arc<Theorem>> {
        self.theorem.as_ref()
    }

    /// `None` for a theorem, and for a conjecture that only restates another.
    pub fn tested(&self) -> Option<&Tested> {
        self.tested.as_ref()
    }

    pub fn basis(&self) -> Basis {
        self.theorem().map_or(Basis::Conjectured, |theorem| Basis::from(&**theorem))
    }

    /// Of an answer that came from a rule, or else from search.
    pub fn basis_of(finding: Option<&Arc<Self>>) -> Basis {
        finding.map_or(Basis::Searched, |finding| finding.basis())
    }

    pub fn strategy(&self, meter: &Meter) -> Result<&Arc<Strategy>> {
        if let Some(strategy) = self.strategy.get() {
            return Ok(strategy);
        }
        let strategy = match &self.theorem {
            Some(theorem) => Strategy::of_theorem(theorem, meter)?,
            None => Strategy::new(&self.rule, meter)?,
        };
        Ok(self.strategy.get_or_init(|| strategy.into()))
    }
}
