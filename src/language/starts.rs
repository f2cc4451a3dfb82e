//! Starting positions: from the given numbers to a whole state, and all of them in a box.

use super::eval::Env;
use super::model::{Choice, Clause, Domain, Expr, Items, Move, Rules};
use super::moves::Odometer;
use super::operator::Fold;
use super::successor::Successor;
use crate::budget::Meter;
use crate::input::quoted;
use crate::{Error, Int, Result};
use std::sync::Arc;

impl Rules {
    pub(crate) fn given_of(&self, state: &[Int]) -> Vec<Int> {
        self.given.iter().map(|&slot| state[slot].clone()).collect()
    }

    /// The given numbers by name, such as `n = 4, p[0] = 2`, or the whole state if there are none.
    pub(crate) fn describe_given(&self, state: &[Int]) -> String {
        let named =
            self.given.iter().map(|&slot| format!("{} = {}", self.slot_name(slot), state[slot]));
        named.reduce(|text, next| text + ", " + &next).unwrap_or_else(|| self.describe(state))
    }

    fn reads_only_given(&self, expr: &Expr) -> bool {
        self.variables
            .iter()
            .all(|variable| variable.start.is_none() || !expr.reads(&variable.slots))
    }

    /// The conditions of `require` that need no starting value. They come first, so that
    /// `require n >= 1` protects `cap = n - 1`.
    pub(crate) fn early_requires(&self) -> impl Iterator<Item = Clause> {
        self.requires.iter().flat_map(|clause| {
            let early =
                clause.expr.conjuncts().iter().take_while(|expr| self.reads_only_given(expr));
            early.map(|expr| Clause { expr: expr.clone(), span: clause.span })
        })
    }

    /// Fills in the starting values around the given numbers in `env`, or names the broken `require`.
    fn complete(&self, env: &mut Env, meter: &Meter) -> Result<Option<Clause>> {
        if self.has_starting_values() {
            for clause in self.early_requires() {
                if self.value_of(&clause, env, meter)?.is_zero() {
                    return Ok(Some(clause));
                }
            }
        }
        for variable in &self.variables {
            let Some(start) = &variable.start else { continue };
            let value = self.value_of(start, env, meter)?;
            env.slots[variable.slots.clone()].fill(value.clone());
            if value.is_negative() {
                let (name, state) = (&variable.name, self.describe(&env.slots));
                let cause = format!("the starting value of `{name}` is negative at {state}");
                return Err(Error::input(cause).at(self.source.place(start.span)));
            }
        }
        Ok(self.broken_require(env, meter)?.cloned())
    }

    /// The state that starts from the given numbers, or the `require` that it breaks.
    pub(crate) fn try_start(
        &self,
        given: Vec<Int>,
        meter: &Meter,
    ) -> Result<Result<Vec<Int>, Clause>> {
        let mut env = Env::default();
        if given.len() == self.width {
            env.slots = given;
        } else {
            env.slots = vec![Int::ZERO; self.width];
            self.given.iter().zip(given).for_each(|(&slot, number)| env.slots[slot] = number);
        }
        let broken = self.complete(&mut env, meter)?;
        env.slots.truncate(self.width);
        Ok(broken.map_or(Ok(env.slots), Err))
    }

    pub(crate) fn start(&self, given: Vec<Int>, meter: &Meter) -> Result<Vec<Int>> {
        self.try_start(given, meter)?.map_err(|clause| {
            let (rule, place) =
                (quoted(self.source.slice(clause.span)), self.source.place(clause.span));
            Error::input(format!("no such position: the rules require {rule} ({place})"))
        })
    }
}

/// The starting states whose given numbers are at most some bound, in dictionary order.
pub(crate) struct Starts {
    rules: Arc<Rules>,
    /// Choosing a position is like choosing a move, and skips empty stretches in the same way.
    choosing: Move,
    odometer: Odometer,
    unused: Successor,
    /// What of the filter is left until the starting values are known.
    late_filter: Option<Expr>,
}

impl Starts {
    pub(crate) fn new(rules: Arc<Rules>, most: &Int, filter: Option<Expr>) -> Self {
        let domain = Domain::Range(Expr::Const(Int::ZERO), Expr::Const(most.clone()));
        let choose = |&slot: &usize| Choice {
            name: String::new(),
            slot,
            domain: domain.clone(),
            elements: None,
            multiple: None,
        };
        let mut conditions: Vec<Expr> = rules.early_requires().map(|clause| clause.expr).collect();
        let all_early = rules.requires.iter().all(|clause| rules.reads_only_given(&clause.expr));
        let mut late_filter = filter;
        conditions
            .extend(late_filter.take_if(|filter| all_early && rules.reads_only_given(filter)));
        let guard = Clause {
            expr: Expr::Fold(Fold::All, Items::List(conditions)),
            span: Default::default(),
        };
        let choices = rules.given.iter().map(choose).collect();
        let choosing = Move {
            name: String::new(),
            span: guard.span,
            choices,
            guard: Some(guard),
            parts: Vec::new(),
        };
        let mut odometer = Odometer::default();
        odometer.env.load(&vec![Int::ZERO; rules.width]);
        Self { rules, choosing, odometer, unused: Successor::default(), late_filter }
    }

    pub(crate) fn next(&mut self, meter: &Meter) -> Result<Option<&[Int]>> {
        let rules = &*self.rules;
        let locate = |env: &Env, error: Error| {
            error.if_input(|| format!("at {}", rules.describe(&env.slots)))
        };
        loop {
            let advanced = self.odometer.advance(rules, &self.choosing, &mut self.unused, meter);
            let env = &mut self.odometer.env;
            if !advanced.map_err(|error| locate(env, error))? {
                return Ok(None);
            }
            if rules.has_starting_values() && rules.complete(env, meter)?.is_some() {
                continue;
            }
            let wanted =
                self.late_filter.as_ref().map_or(Ok(true), |filter| env.holds(filter, meter));
            if wanted.map_err(|error| locate(env, error))? {
                return Ok(Some(&self.odometer.env.slots[..rules.width]));
            }
        }
    }
}
