//! Decides when search may stop at the first winning move.
//!
//! A win that is found is a win whatever the other moves do, so no value rests on this module. But
//! a game with a cycle must be reported whatever the order of its moves. So search stops early only
//! where the text of the rules shows that there is none: some measures of the state, in dictionary
//! order, change one way with every move.

mod bounds;
mod facts;
mod trends;

use crate::budget::Meter;
use crate::language::expr::{Array, Domain, Expr};
use crate::language::model::{Move, Part, Rules};
use crate::language::operator::Binary;
use crate::language::problem::{Quantity, Sizes};
use facts::Facts;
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

pub(super) struct Ending {
    rules: Arc<Rules>,
    /// Once it has been asked.
    has_no_cycle: Option<bool>,
}

impl Ending {
    pub(super) fn new(rules: Arc<Rules>) -> Self {
        Self { rules, has_no_cycle: None }
    }

    /// For a search that only measures work, and need not report a cycle.
    pub(super) fn assume(&mut self) {
        self.has_no_cycle = Some(true);
    }

    #[inline]
    pub(super) fn allows_early_exit(&mut self, known_states: usize, meter: &Meter) -> bool {
        known_states > EXHAUSTIVE_STATES
            && *self.has_no_cycle.get_or_insert_with(|| has_no_cycle(&self.rules, meter))
    }
}

/// Whether every move lowers a number, where the variables that never change are within these sizes.
/// False may only mean that it could not be shown.
pub(crate) fn always_lowers(rules: &Rules, variable: usize, sizes: &Sizes) -> bool {
    let lowers = |kind: &Move| {
        let mut facts = Facts::new(rules, &kind.choices);
        kind.guard.iter().for_each(|guard| facts.assume(&guard.expr, true));
        let least = |other: usize| Expr::Const(sizes.of(Quantity::Value(other)).least.clone());
        for (other, _) in rules
            .given_variables()
            .filter(|(other, declared)| *other != variable && !declared.is_array())
        {
            facts.assume(&Expr::binary(Binary::Ge, Expr::Variable(other), least(other)), true);
        }
        for choice in kind.choices.iter().filter(|choice| choice.elements.is_none()) {
            if let Domain::List(list) = &choice.domain
                && let Some(Array::State { variable: other, .. }) = list.as_whole()
            {
                facts.assume(
                    &Expr::binary(Binary::Ge, Expr::Local(choice.local), least(other)),
                    true,
                );
            }
        }
        let is_lower = |part: &Part| match &part.assignments[..] {
            [only] => facts
                .within(&part.loops)
                .is_at_least(&facts::minus(&Expr::Variable(variable), &only.value), 1),
            _ => false,
        };
        kind.parts.iter().all(is_lower)
    };
    is_small(rules) && rules.moves.iter().all(lowers)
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
    let steps: Vec<_> = rules.moves.iter().map(|kind| Step::new(rules, kind)).collect();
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
