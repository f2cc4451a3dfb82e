//! Outcomes, moves and counts from a rule.

mod automatic;
mod formula;
mod heap;
mod listing;
mod starting;
mod walk;

use crate::automata::Automaton;
use crate::budget::Meter;
use crate::kernel::Candidate;
use crate::language::Successor;
use crate::language::model::Rules;
use crate::logic::slot_tracks;
use crate::{Int, Move, Result};
pub(crate) use automatic::Automatic;
pub(crate) use formula::Formula;
pub(crate) use heap::HeapRule;
use listing::Listing;
pub(crate) use starting::Starting;
use std::sync::Arc;
pub(crate) use walk::Walk;

/// About the most states that the automaton of a period is allowed.
const LARGEST_PERIODIC: usize = 30_000;

/// Something that gives the value of any state at once, whether or not it is proved.
/// Values are as in `search`: a rule for outcomes gives 0 or 1.
pub(crate) enum Rule {
    Automatic(Automatic),
    Formula(Formula),
    Heap(HeapRule),
}

impl Rule {
    pub(crate) fn value(&self, state: &[Int], meter: &Meter) -> Result<Int> {
        match self {
            Rule::Automatic(rule) => rule.runner.value(state, meter),
            Rule::Formula(formula) => formula.value(state, meter),
            Rule::Heap(rule) => rule.value(&state[0]),
        }
    }

    /// Faster than [`Self::value`].
    pub(crate) fn is_lost(&self, state: &[Int], meter: &Meter) -> Result<bool> {
        match self {
            Rule::Automatic(rule) => rule.runner.holds(state, meter),
            _ => Ok(self.value(state, meter)?.is_zero()),
        }
    }

    /// The rule as an automaton, if it has one of a workable size. Unless `grundy`, it may be for outcomes only.
    pub(crate) fn candidate(&self, grundy: bool, meter: &Meter) -> Result<Option<Candidate>> {
        match self {
            Rule::Automatic(rule) => Ok(Some(rule.candidate.clone())),
            Rule::Formula(_) => Ok(None),
            Rule::Heap(rule) => {
                let small = rule.repeats.is_some_and(|(preperiod, period)| {
                    preperiod + period * period <= LARGEST_PERIODIC
                });
                let Some((values, period)) = small.then(|| rule.table()).flatten() else {
                    return Ok(None);
                };
                let set =
                    meter.attempt(meter.time_left().min(meter.whole_time() / 10), |meter| {
                        Automaton::periodic(
                            &values,
                            period,
                            &slot_tracks(1 + usize::from(grundy)),
                            meter,
                        )
                    })?;
                Ok(set.map(|set| Candidate { set: set.into(), grundy }))
            }
        }
    }

    /// The moves from a state to the value `target`.
    pub(crate) fn moves(
        self: &Arc<Self>,
        rules: &Arc<Rules>,
        state: &[Int],
        target: &Int,
        meter: &Meter,
    ) -> Result<MovesTo> {
        let rules = if let Rule::Formula(formula) = &**self {
            formula.only_moves_to(rules, target)?
        } else {
            rules.clone()
        };
        let walk = Walk::new(rules, state, meter)?;
        Ok(MovesTo {
            rule: self.clone(),
            state: state.to_vec(),
            target: target.clone(),
            walk,
            plan: Plan::Walk,
            planned: None,
        })
    }
}

/// The moves from one state to one value, a kind of move at a time.
pub(crate) struct MovesTo {
    rule: Arc<Rule>,
    state: Vec<Int>,
    target: Int,
    /// It is on the current kind.
    walk: Walk,
    plan: Plan,
    /// The kind for which that has been decided.
    planned: Option<usize>,
}

/// How the moves of one kind are found.
enum Plan {
    Walk,
    Listing(Box<Listing>),
    Lines(heap::Place),
}

impl MovesTo {
    fn next_of_kind(&mut self, kind: usize, meter: &Meter) -> Result<Option<Move>> {
        let Self { rule, state, target, walk, plan, planned } = self;
        if planned.replace(kind) != Some(kind) {
            *plan = match &**rule {
                Rule::Automatic(rule) => rule
                    .listing(kind, state, target, meter)?
                    .map_or(Plan::Walk, |listing| Plan::Listing(listing.into())),
                Rule::Heap(rule) => rule.place(kind).map_or(Plan::Walk, Plan::Lines),
                Rule::Formula(_) => Plan::Walk,
            };
        }
        let wanted = |to: &Successor| Ok(to.value(|state| rule.value(state, meter))? == *target);
        match (plan, &**rule) {
            (Plan::Listing(listing), _) => listing.next(wanted, meter),
            (Plan::Lines(place), Rule::Heap(rule)) => rule.next(place, &state[0], target, meter),
            _ => Ok(walk.advance_within_kind(wanted, meter)?.then(|| walk.current())),
        }
    }

    pub(crate) fn next(&mut self, meter: &Meter) -> Result<Option<Move>> {
        while let Some(kind) = self.walk.kind() {
            if let Some(found) = self.next_of_kind(kind, meter)? {
                return Ok(Some(found));
            }
            self.walk.next_kind();
        }
        Ok(None)
    }

    /// How many there are. Where they would have to be tried one by one and are plainly too many, it gives up at once.
    pub(crate) fn count(mut self, meter: &Meter) -> Result<Int> {
        let mut total = Int::ZERO;
        while let Some(kind) = self.walk.kind() {
            let counted = match &*self.rule {
                Rule::Automatic(rule) => rule.count(kind, &self.state, &self.target, meter)?,
                Rule::Heap(rule) => rule.count(kind, &self.state[0], &self.target, meter)?,
                Rule::Formula(_) => None,
            };
            match counted {
                Some(count) => total = &total + &count,
                None => {
                    while self.next_of_kind(kind, meter)?.is_some() {
                        total = &total + &Int::ONE;
                    }
                }
            }
            self.walk.next_kind();
        }
        Ok(total)
    }
}
