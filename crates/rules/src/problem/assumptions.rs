//! What programs and test files take for granted: that no input is negative, and that a number
//! with no known bound has none. Limits that may say otherwise are refused.

use super::{Problem, Quantity, Sizes};
use crate::Rules;
use crate::expr::{Domain, Expr, Items};
use crate::operator::{Fold, Unary};
use base::error::Limit;
use base::{Int, Result};

/// Whether it has a negative constant, or a minus sign or `abs` before a lone name.
fn speaks_of_negatives(limit: &Expr) -> bool {
    limit.contains(&|part| match part {
        Expr::Const(constant) => constant.is_negative(),
        Expr::In(_, domain) => {
            matches!(&**domain, Domain::Constants(members) if members.iter().any(Int::is_negative))
        }
        Expr::Unary(Unary::Neg, _) => true,
        Expr::Unary(Unary::Abs, operand) => {
            matches!(**operand, Expr::Variable(_) | Expr::Local(_) | Expr::Element(..))
        }
        _ => false,
    })
}

/// Whether it only compares numbers, lengths and extremes, so that [`Sizes`] misses no bound in it.
fn is_plain(limit: &Expr) -> bool {
    let is_plain_itself = match limit {
        Expr::Const(_) | Expr::Variable(_) | Expr::Local(_) | Expr::Chain(..) => true,
        Expr::Binary(op, _) => op.opposite().is_some(),
        Expr::Fold(Fold::Min | Fold::Max | Fold::Len, Items::Array(_)) => true,
        Expr::Fold(Fold::All, Items::List(_)) => true,
        Expr::Fold(Fold::All, Items::Each(body, loops)) => loops.len() == 1 && !body.has_loops(),
        _ => limit.as_whole().is_some(),
    };
    is_plain_itself && limit.operands().into_iter().all(is_plain)
}

impl Problem {
    /// The first limit that passes a test and reads the value of a variable that passes another.
    fn limit_on(
        &self,
        rules: &Rules,
        variable_test: impl Fn(usize) -> bool,
        limit_test: impl Fn(&Expr) -> bool,
    ) -> Option<(String, String)> {
        let without_lengths = |part: &Expr| {
            matches!(part, Expr::Fold(Fold::Len, Items::Array(_))).then(|| Expr::number(0))
        };
        self.limits.iter().filter(|limit| limit_test(&limit.expr)).find_map(|limit| {
            let expr = limit.expr.replace(&without_lengths);
            let (_, variable) = rules.given_variables().find(|&(index, _)| {
                variable_test(index) && expr.reads_variable(|read| read == index)
            })?;
            Some((limit.text.clone(), variable.name.clone()))
        })
    }

    /// An error if the limits allow a negative number, which no position holds.
    pub fn require_natural(&self, rules: &Rules, sizes: &Sizes) -> Result<()> {
        let may_be_negative =
            |variable: usize| !rules.variables[variable].is_word && !sizes.has_floor(variable);
        match self.limit_on(rules, may_be_negative, speaks_of_negatives) {
            Some((limit, name)) => Err(Limit::AllowsNegatives { limit, name }.into()),
            None => Ok(()),
        }
    }

    /// An error if a number has no known bound, and a limit on it may hide one.
    pub fn require_understood(&self, rules: &Rules, sizes: &Sizes) -> Result<()> {
        let is_open = |variable| sizes.of(Quantity::Value(variable)).most.is_none();
        match self.limit_on(rules, is_open, |limit| !is_plain(limit)) {
            Some((limit, name)) => Err(Limit::UnclearBound { limit, name }.into()),
            None => Ok(()),
        }
    }
}
