//! Winning moves and counts, read off a rule.

mod automatic;
mod choices;
mod count;
mod glance;
mod heap;
mod listing;
mod local;
mod stretch;
mod summary;
mod tally;
mod walk;

use automatic::Automatic;
use base::budget::Meter;
use base::error::Limit;
use base::outcome::Value;
use base::{Int, Question, Result};
pub use choices::WinningChoices;
pub use count::{Counter, Totals};
pub use heap::HeapLines;
use kernel::{Form, HeapValues, Rule};
use kernel::{Predicate, Theorem};
use listing::Listing;
use local::{Local, Spots, Survey};
use rules::Move;
use rules::model::Clause;
use rules::operator::Binary;
use rules::{Expr, Rules, Successor, Type};
use std::sync::Arc;
pub use tally::Tally;
pub use walk::Walk;

/// A way to find the moves to a value without trying every one.
pub enum Strategy {
    Automatic(Automatic),
    /// The formula narrows the domains of the choices.
    Formula(Arc<Rule>),
    Heap(Arc<HeapLines>, HeapValues),
    /// Moves are found in a smaller game, at one place after another. The other way is for kinds
    /// of move that have too many places.
    Local(Arc<Rule>, Local, Option<Automatic>),
}

impl Strategy {
    /// An error if the rule does not speak of the positions after a move.
    pub fn new(rule: &Arc<Rule>, meter: &Meter) -> Result<Self> {
        Ok(match rule.form() {
            _ if !rule.covers_play() => return Err(Limit::MovesNeedRule.into()),
            Form::Automaton(set, question, _) => Self::Automatic(Automatic::new(
                rule.clone(),
                Predicate::Automaton(set.clone(), *question),
            )),
            Form::Formula(_) | Form::Sum(_) => Self::Formula(rule.clone()),
            Form::Period(values) => {
                Self::Heap(HeapLines::new(rule.rules().clone(), meter)?.into(), values.clone())
            }
        })
    }

    /// A proof shows a way to the moves too.
    pub fn of_theorem(theorem: &Theorem, meter: &Meter) -> Result<Self> {
        let rule = theorem.rule();
        if matches!(rule.form(), Form::Automaton(..) | Form::Period(_)) {
            return Self::new(rule, meter);
        }
        let predicate = rule.predicate(rule.question(), meter)?;
        let automatic = predicate.map(|predicate| Automatic::new(rule.clone(), predicate));
        Ok(match (Local::new(theorem, meter)?, automatic) {
            (Some(local), automatic) => Self::Local(rule.clone(), local, automatic),
            (None, Some(automatic)) => Self::Automatic(automatic),
            (None, None) => Self::new(rule, meter)?,
        })
    }

    fn automatic(&self) -> Option<&Automatic> {
        match self {
            Self::Automatic(automatic) | Self::Local(_, _, Some(automatic)) => Some(automatic),
            _ => None,
        }
    }

    fn rules(&self) -> &Arc<Rules> {
        match self {
            Self::Automatic(Automatic { rule, .. })
            | Self::Formula(rule)
            | Self::Local(rule, ..) => rule.rules(),
            Self::Heap(lines, _) => lines.rules(),
        }
    }

    fn value(&self, state: &[Int], question: Question, meter: &Meter) -> Result<Value> {
        match self {
            Self::Automatic(Automatic { rule, .. })
            | Self::Formula(rule)
            | Self::Local(rule, ..) => rule.value(state, question, meter),
            Self::Heap(_, values) => Ok(Value::of(values.value(&state[0])?, question)),
        }
    }

    /// The moves from a state to the value `target`.
    pub fn moves(
        self: &Arc<Self>,
        state: &[Int],
        target: &Value,
        meter: &Meter,
    ) -> Result<MovesTo> {
        let rules = match &**self {
            Self::Automatic(Automatic { rule, .. })
            | Self::Formula(rule)
            | Self::Local(rule, ..) => narrowed(rule, target),
            Self::Heap(..) => self.rules().clone(),
        };
        Ok(MovesTo {
            strategy: self.clone(),
            state: state.to_vec(),
            target: target.clone(),
            walk: Walk::new(rules, state, meter)?,
            source: None,
            survey: None,
        })
    }
}

/// The game in which only moves to `target` are legal, so that wide domains are narrowed to them.
fn narrowed(rule: &Rule, target: &Value) -> Arc<Rules> {
    let rules = rule.rules();
    let Some(formula) = rule.as_formula().filter(|_| !rules.splits()) else { return rules.clone() };
    let wanted = Expr::constant(target.number(), formula.kind());
    let has_target = match (formula.kind(), target) {
        (Type::Number, Value::Outcome(_)) if !target.is_lost() => return rules.clone(),
        _ => Expr::binary(Binary::Eq, formula.clone(), wanted),
    };
    let has_target = Clause { expr: has_target, span: Default::default() };
    let requires = rules.requires.iter().cloned().chain([has_target]).collect();
    Arc::new(Rules { requires, ..Rules::clone(rules) })
}

/// Whether a move leaves the value `target`, where `value_of` gives those of its parts.
pub fn leaves(
    to: &Successor,
    target: &Value,
    mut value_of: impl FnMut(&[Int], Question) -> Result<Value>,
) -> Result<bool> {
    let needed = if to.parts().nth(1).is_some() { Question::Grundy } else { target.question() };
    let value = to.value(|state| value_of(state, needed))?;
    Ok(value.is_some_and(|value| value.answering(target.question()) == *target))
}

/// The moves from one state to one value, a kind of move at a time.
pub struct MovesTo {
    strategy: Arc<Strategy>,
    state: Vec<Int>,
    target: Value,
    /// Tries moves one by one, and records which kind of move is current.
    walk: Walk,
    /// For the current kind, once that is begun.
    source: Option<MoveSource>,
    /// For a local strategy, once it is needed.
    survey: Option<Arc<Survey>>,
}

/// How the moves of one kind are found.
enum MoveSource {
    Walk,
    Listing(Listing),
    Lines(heap::Place),
    Spots(Box<Spots>),
}

impl MovesTo {
    /// Leaves out every other kind of move.
    pub fn keep_only(&mut self, kind: usize) {
        self.walk.keep_only(kind);
    }

    fn next_kind(&mut self) {
        self.walk.next_kind();
        self.source = None;
    }

    /// The places at which a kind of move can be made, if the strategy is local and they are few.
    fn spots(&mut self, kind: usize, meter: &Meter) -> Result<Option<Spots>> {
        let Strategy::Local(rule, local, _) = &*self.strategy else { return Ok(None) };
        if self.survey.is_none() {
            self.survey =
                local.survey(rule.rules(), &self.state, &self.target, meter)?.map(Arc::new);
        }
        self.survey.clone().map_or(Ok(None), |survey| Spots::new(survey, kind, meter))
    }

    fn choose_source(&mut self, kind: usize, meter: &Meter) -> Result<MoveSource> {
        if let Some(spots) = self.spots(kind, meter)? {
            return Ok(MoveSource::Spots(spots.into()));
        }
        Ok(match (&*self.strategy, self.strategy.automatic()) {
            (_, Some(automatic)) => {
                match automatic.listing(kind, &self.state, &self.target, meter)? {
                    Some(listing) => MoveSource::Listing(listing),
                    None => MoveSource::Walk,
                }
            }
            (Strategy::Heap(lines, _), _) => {
                lines.first_place(kind).map_or(MoveSource::Walk, MoveSource::Lines)
            }
            _ => MoveSource::Walk,
        })
    }

    fn next_of_kind(&mut self, kind: usize, meter: &Meter) -> Result<Option<Move>> {
        if self.source.is_none() {
            self.source = Some(self.choose_source(kind, meter)?);
        }
        let Self { strategy, state, target, walk, source, .. } = self;
        let is_wanted = |to: &Successor| {
            leaves(to, target, |state, question| strategy.value(state, question, meter))
        };
        match (source, &**strategy) {
            (Some(MoveSource::Listing(listing)), _) => listing.next(walk, is_wanted, meter),
            (Some(MoveSource::Spots(spots)), _) => spots.next(meter),
            (Some(MoveSource::Lines(place)), Strategy::Heap(lines, values)) => {
                lines.next(values, place, walk, &state[0], &target.number(), meter)
            }
            _ => Ok(walk.advance_within_kind(is_wanted, meter)?.then(|| walk.current())),
        }
    }

    pub fn next(&mut self, meter: &Meter) -> Result<Option<Move>> {
        while let Some(kind) = self.walk.kind() {
            if let Some(found) = self.next_of_kind(kind, meter)? {
                return Ok(Some(found));
            }
            self.next_kind();
        }
        Ok(None)
    }

    /// How many there are. Where they would have to be tried one by one and are plainly too many, it gives up at once.
    pub fn count(mut self, meter: &Meter) -> Result<Int> {
        let mut total = Int::ZERO;
        while let Some(kind) = self.walk.kind() {
            let counted = match (self.spots(kind, meter)?, &*self.strategy) {
                (Some(spots), _) => Some(spots.count(meter)?),
                (_, Strategy::Heap(lines, values)) => {
                    lines.count(values, kind, &self.state[0], &self.target.number(), meter)?
                }
                (_, strategy) => match strategy.automatic() {
                    Some(automatic) => automatic.count(kind, &self.state, &self.target, meter)?,
                    None => None,
                },
            };
            match counted {
                Some(count) => total = &total + &count,
                None => {
                    while self.next_of_kind(kind, meter)?.is_some() {
                        total = &total + &Int::ONE;
                    }
                }
            }
            self.next_kind();
        }
        Ok(total)
    }
}
