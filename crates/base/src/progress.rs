//! How far long work has got.

use std::fmt;

/// How far long work has got. It displays as a phrase such as `1200 positions searched`.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    #[doc(hidden)]
    pub count: usize,
    pub(crate) activity: Activity,
}

/// What a [`Progress`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    NothingYet,
    SearchingPositions,
    ReachingPositions,
    CountingPositions,
    CheckingPositions,
    ComputingHeaps,
    BuildingStates,
    BuildingTerms,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.activity {
            Activity::NothingYet => "results",
            Activity::SearchingPositions => "positions searched",
            Activity::ReachingPositions => "positions reached by search",
            Activity::CountingPositions => "positions counted",
            Activity::CheckingPositions => "positions checked",
            Activity::ComputingHeaps => "heaps computed",
            Activity::BuildingStates => "states in an automaton",
            Activity::BuildingTerms => "terms tried for a formula",
        };
        write!(f, "{} {what}", self.count)
    }
}
