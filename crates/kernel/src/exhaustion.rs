//! Proof by exhaustion: compares a formula with the exact value at each position of a region, in
//! larger and larger boxes.
//!
//! This is the one part of the kernel that trusts search. No certificate comes of it.

use super::SymbolicRegion;
use super::{Evidence, Rule, Scope, Theorem};
use automata::{Linear, Numeration, Sentence};
use base::budget::{Activity, Meter};
use base::error::Misuse;
use base::error::Recover;
use base::outcome::{Tally, Value};
use base::{Argument, Int, Result};
use rules::expr::Items;
use rules::operator::{Binary, Fold};
use rules::{Bounds, ExactValues, Expr, Rules, StartingStates};
use std::sync::Arc;

/// In a region with no bound, the boxes stop at numbers of this many bits.
const LARGEST_BOX_BITS: usize = 1024;

/// Where exact values come from.
pub enum Exact<'a> {
    Search(&'a mut dyn ExactValues),
    Theorem(&'a Arc<Theorem>),
}

#[derive(Clone)]
pub struct Counterexample {
    pub state: Vec<Int>,
    pub claimed: Value,
    pub real: Value,
    /// What gave the real value, unless search did.
    pub theorem: Option<Arc<Theorem>>,
}

/// After an error, it can be run again and goes on from there.
pub struct Exhaustion {
    claim: Arc<Rule>,
    formula: Expr,
    bounds: Bounds,
    /// Every position whose numbers are at most this has been compared, unless it is larger than `smallest`.
    cleared: Option<Int>,
    /// Whether it is known that no position beyond that box could change the result.
    has_no_more: bool,
    /// The box that is being compared, with its bound.
    current: Option<(Int, StartingStates)>,
    compared: Tally,
    smallest: Option<Counterexample>,
}

impl Exhaustion {
    pub fn new(rules: Arc<Rules>, formula: Expr, bounds: Bounds) -> Self {
        let claim = Rule::formula(rules, Scope::Starts(bounds.clone()), formula.clone()).into();
        Self {
            claim,
            formula,
            bounds,
            cleared: None,
            has_no_more: false,
            current: None,
            compared: Tally::default(),
            smallest: None,
        }
    }

    pub fn cleared(&self) -> Option<&Int> {
        self.cleared.as_ref()
    }

    pub fn compared(&self) -> Tally {
        self.compared
    }

    /// The smallest counterexample so far. Once [`Self::is_finished`], there is no smaller one.
    pub fn counterexample(&self) -> Option<&Counterexample> {
        self.smallest.as_ref()
    }

    /// Whether no position is left that could change the result.
    pub fn is_finished(&self) -> bool {
        self.has_no_more
            || matches!((&self.cleared, self.last_box()), (Some(cleared), Some(last)) if *cleared >= last)
    }

    /// The theorem, once every position of the region has agreed.
    pub fn theorem(&self) -> Option<Theorem> {
        let holds = self.is_finished() && self.smallest.is_none();
        holds.then(|| Theorem::new(self.claim.clone(), Evidence::Exhaustion))
    }

    /// Works until it is finished, or the boxes are too large to go on.
    pub fn run(&mut self, exact: &mut Exact, meter: &Meter) -> Result<()> {
        loop {
            let Some((most, mut states)) =
                self.current.take().map(Ok).or_else(|| self.next_box(meter)).transpose()?
            else {
                self.has_no_more = self.is_finished()
                    || self.has_nothing_beyond(meter).or_obstacle()?.unwrap_or(false);
                return Ok(());
            };
            if let Err(error) = self.compare_box(&mut states, exact, meter) {
                self.current = Some((most, states));
                return Err(error);
            }
            self.cleared = Some(most);
        }
    }

    /// Whether automata show that the region has no position outside the boxes that are cleared.
    fn has_nothing_beyond(&self, meter: &Meter) -> Result<bool> {
        let Some(cleared) = &self.cleared else { return Ok(false) };
        if self.claim.rules().given.is_empty() {
            return Ok(true);
        }
        let mut region =
            SymbolicRegion::new(self.claim.rules(), Numeration::BINARY, &self.bounds, meter)?;
        let cleared = Linear::from(cleared.clone());
        let beyond = Sentence::any(
            region.given.iter().map(|&track| Sentence::below(&cleared, &track.into())),
        );
        region.is_impossible(region.inside.may.and(&beyond))
    }

    /// Compares at one position of the region, and keeps it if it is the smallest counterexample so far.
    pub fn compare_at(
        &mut self,
        state: &[Int],
        exact: &mut Exact,
        meter: &Meter,
    ) -> Result<(Value, bool)> {
        let rules = self.claim.rules();
        let question = self.claim.question();
        let (source, theorem) = match exact {
            Exact::Search(search) => (search.rules(), None),
            Exact::Theorem(theorem) => (theorem.rule().rules(), Some(*theorem)),
        };
        if !source.is_same_game(rules) || source.length != rules.length_in(state) {
            return Err(Misuse::ForeignPosition.into());
        }
        let real = match exact {
            Exact::Search(search) => search.exact_value(state, question, meter)?,
            Exact::Theorem(theorem) => theorem.rule().value(state, question, meter)?,
        };
        let claimed =
            Value::of(rules.argument_at(Argument::Claim, &self.formula, state, meter)?, question);
        let agrees = claimed == real;
        if !agrees
            && self.smallest.as_ref().is_none_or(|old| rules.size(state) < rules.size(&old.state))
        {
            let theorem = theorem.cloned();
            self.smallest = Some(Counterexample {
                state: state.to_vec(),
                claimed,
                real: real.clone(),
                theorem,
            });
        }
        Ok((real, agrees))
    }

    /// The sum of the smallest counterexample's numbers. No smaller one has a larger sum.
    fn ceiling(&self) -> Option<Int> {
        self.smallest.as_ref().map(|found| self.claim.rules().size(&found.state).0)
    }

    fn last_box(&self) -> Option<Int> {
        self.ceiling().into_iter().chain(self.bounds.most.clone()).min()
    }

    fn next_box(&self, meter: &Meter) -> Option<Result<(Int, StartingStates)>> {
        let rules = self.claim.rules();
        let wider = self.cleared.as_ref().map_or(Int::ZERO, |cleared| rules.wider(cleared));
        let most = match self.last_box() {
            _ if self.is_finished() => return None,
            Some(last) => wider.min(last),
            None if wider.bit_length() > LARGEST_BOX_BITS => return None,
            None => wider,
        };
        let mut conditions = Vec::new();
        if let Some(ceiling) = self.ceiling() {
            let given = rules.given.iter().map(|&slot| rules.reading(slot)).collect();
            conditions.push(Expr::binary(
                Binary::Le,
                Expr::Fold(Fold::Sum, Items::List(given)),
                Expr::Const(ceiling),
            ));
        }
        conditions.extend(self.bounds.condition.clone());
        let condition = (!conditions.is_empty()).then(|| Expr::all(conditions));
        Some(
            StartingStates::new(rules.clone(), &most, condition, meter)
                .map(|states| (most, states)),
        )
    }

    fn compare_box(
        &mut self,
        states: &mut StartingStates,
        exact: &mut Exact,
        meter: &Meter,
    ) -> Result<()> {
        let rules = self.claim.rules().clone();
        while let Some(state) = states.current(meter)? {
            let is_new = |cleared: &Int| rules.given.iter().any(|&slot| state[slot] > *cleared);
            if self.cleared.as_ref().is_none_or(is_new) {
                let (real, _) = self.compare_at(state, exact, meter)?;
                self.compared.add(real.outcome());
                meter.note(self.compared.total(), Activity::CheckingPositions);
            }
            states.advance();
        }
        Ok(())
    }
}
