//! Termination analysis by lexicographic ranking functions. It decides when search may stop at the
//! first winning move.
//!
//! A win that is found is a win whatever the other moves do, so no value rests on this module. But
//! a game with a cycle must be reported whatever the order of its moves. So search stops early only
//! where the text of the rules shows that there is none: some measures of the state, in dictionary
//! order, change one way with every move.

mod bounds;
mod facts;
mod longest;
mod trends;

use base::budget::Meter;
pub use longest::longest_play;
use rules::expr::Expr;
use rules::model::{Move, Rules};
use std::sync::Arc;
use trends::{Measure, Step, Trend};

/// Every move is followed until so many states are known, so that a fault in the rules is likely to
/// be met even if a winning move comes before it.
const EXHAUSTIVE_STATES: usize = 2000;
/// Rules with more kinds of move or variables, or a move with more nodes, are not looked into.
const MOST_KINDS: usize = 64;
const MOST_VARIABLES: usize = 32;
const MOST_NODES: usize = 400;
const STEPS_PER_TREND: usize = 200;

pub(crate) struct Termination {
    rules: Arc<Rules>,
    /// Once it has been asked.
    has_no_cycle: Option<bool>,
}

impl Termination {
    pub(super) fn new(rules: Arc<Rules>) -> Self {
        Self { rules, has_no_cycle: None }
    }

    #[inline]
    pub(super) fn allows_cutoff(&mut self, known_states: usize, meter: &Meter) -> bool {
        known_states > EXHAUSTIVE_STATES
            && *self.has_no_cycle.get_or_insert_with(|| has_no_cycle(&self.rules, meter))
    }
}

fn is_small(rules: &Rules) -> bool {
    let nodes = |kind: &Move| kind.expressions().into_iter().map(Expr::size).sum::<usize>();
    rules.moves.len() <= MOST_KINDS
        && rules.variables.len() <= MOST_VARIABLES
        && rules.moves.iter().all(|kind| nodes(kind) <= MOST_NODES)
}

/// False may only mean that it could not be shown.
pub(super) fn has_no_cycle(rules: &Rules, meter: &Meter) -> bool {
    if rules.splits() || !is_small(rules) {
        return false;
    }
    let steps = Step::all(rules, &|_| 0);
    let mut trends: Vec<Vec<Trend>> = Vec::new();
    for measure in Measure::all(rules) {
        for sign in [1, -1] {
            trends.push(steps.iter().map(|step| step.trend(measure, sign)).collect());
        }
    }
    // The work is bounded, and a spent budget stays spent, so the search's next tick reports it.
    drop(meter.tick(STEPS_PER_TREND * trends.len() * steps.len()));
    let mut level: Vec<usize> = (0..steps.len()).collect();
    while let Some(next) = trends.iter().find(|by_step| {
        level.iter().all(|&step| by_step[step] != Trend::Unknown)
            && level.iter().any(|&step| by_step[step] == Trend::Falls)
    }) {
        level.retain(|&step| next[step] != Trend::Falls);
    }
    level.is_empty()
}
