//! A region of starting positions, once it has been read.

use super::eval::Env;
use super::expr::{Expr, Items};
use super::model::{Rules, Variable};
use super::operator::{Binary, Fold};
use base::budget::Meter;
use base::error::{Misuse, Place, Recover};
use base::{Argument, Int, Result};

/// How large sampled numbers get in a region with no bound: the usual limit of a contest.
const LARGEST_SAMPLED: u64 = 10u64.pow(18);

/// A region whose condition has been read.
#[derive(Clone, Debug, Default)]
pub struct Bounds {
    pub most: Option<Int>,
    pub condition: Option<Expr>,
}

impl Bounds {
    /// A user's bound is on numbers, and leaves letters free.
    pub(crate) fn with_every_letter(mut self, rules: &Rules) -> Self {
        let (words, numbers): (Vec<_>, Vec<_>) =
            rules.given_variables().partition(|(_, variable)| variable.is_word);
        if words.is_empty() {
            return self;
        }
        let last_letter = Int::from(rules.alphabet.len() - 1);
        if numbers.is_empty() {
            self.most = Some(last_letter);
        } else if let Some(most) = self.most.take_if(|most| *most < last_letter) {
            let is_small = |(index, variable): (usize, &Variable)| {
                let largest = if variable.is_array() {
                    let items = (Items::Array(rules.array(index)), Expr::number(0));
                    Expr::Fold(Fold::Max, Items::OrElse(items.into()))
                } else {
                    Expr::Variable(index)
                };
                Expr::binary(Binary::Le, largest, Expr::Const(most.clone()))
            };
            let conditions = numbers.into_iter().map(is_small).chain(self.condition);
            self =
                Self { condition: Some(Expr::all(conditions.collect())), most: Some(last_letter) };
        }
        self
    }

    /// The conditions that `and` joins at the top, however they are bracketed.
    pub fn conditions(&self) -> Vec<&Expr> {
        let mut open: Vec<&Expr> = self.condition.iter().collect();
        let mut conditions = Vec::new();
        while let Some(condition) = open.pop() {
            match condition {
                Expr::Fold(Fold::All, Items::List(parts)) => open.extend(parts.iter().rev()),
                _ => conditions.push(condition),
            }
        }
        conditions
    }

    /// The variables that a condition such as `k == 2` gives one value, with that value.
    pub fn fixed_values(&self) -> Vec<(usize, Int)> {
        let fixed = |condition: &Expr| match condition {
            Expr::Binary(Binary::Eq, both) => match &**both {
                [Expr::Variable(variable), Expr::Const(value)] => Some((*variable, value.clone())),
                _ => None,
            },
            _ => None,
        };
        self.conditions().into_iter().filter_map(fixed).collect()
    }

    pub fn is_everywhere(&self) -> bool {
        self.most.is_none() && self.condition.is_none()
    }

    /// The bound, for a question that needs one.
    pub fn bound(&self) -> Result<&Int> {
        self.most.as_ref().ok_or_else(|| Misuse::UnboundedRegion.into())
    }

    /// The largest number that is worth sampling.
    pub fn sampling_bound(&self) -> Int {
        self.most.clone().unwrap_or(LARGEST_SAMPLED.into())
    }

    /// As [`Self::holds`]. A state at which the condition fails is outside.
    pub fn surely_holds(&self, rules: &Rules, state: &[Int], meter: &Meter) -> Result<bool> {
        let Some(condition) = &self.condition else { return self.holds(rules, state, meter) };
        let holds =
            rules.argument_at(Argument::Condition, condition, state, meter).unless_faulty()?;
        Ok(holds.is_some_and(|holds| !holds.is_zero()))
    }

    /// Whether the region holds a starting state.
    pub fn holds(&self, rules: &Rules, state: &[Int], meter: &Meter) -> Result<bool> {
        if let Some(most) = &self.most
            && rules.given.iter().any(|&slot| state[slot] > *most)
        {
            return Ok(false);
        }
        match &self.condition {
            Some(condition) => {
                Ok(!rules.argument_at(Argument::Condition, condition, state, meter)?.is_zero())
            }
            None => Ok(true),
        }
    }
}

impl Rules {
    /// The value of an expression that came with a question. An error names it, and the state.
    pub fn argument_at(
        &self,
        argument: Argument,
        expr: &Expr,
        state: &[Int],
        meter: &Meter,
    ) -> Result<Int> {
        meter.tick(4 + state.len())?;
        Env::at(self, state).value(expr, meter).map_err(|error| {
            error.if_input(|| self.place(state)).if_input(|| Place::Argument(argument))
        })
    }
}
