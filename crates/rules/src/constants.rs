//! The constants in some expressions: the places near which a game may change its ways.

use super::eval::Env;
use super::expr::{Def, Domain, Expr, Items, Type};
use super::model::{Move, Rules};
use base::budget::Meter;
use base::error::Recover;
use base::{Int, Result};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// Absolute values, and the `def`s that have been looked into. A closed expression such as
/// `10**30` counts as one constant.
#[derive(Default)]
pub struct Constants(pub BTreeSet<Int>, FxHashSet<*const Def>);

impl Constants {
    /// Those of `win if`, `lose if` and the moves.
    pub fn of_play(rules: &Rules, meter: &Meter) -> Result<Self> {
        let mut found = Self::default();
        for expr in rules.expressions_of_play() {
            found.add(expr, meter)?;
        }
        for domain in rules.moves.iter().flat_map(Move::domains) {
            found.add_members(domain, meter)?;
        }
        Ok(found)
    }

    /// Those of the whole game.
    pub fn of_rules(rules: &Rules, meter: &Meter) -> Result<Self> {
        let mut found = Self::of_play(rules, meter)?;
        let starts = rules.variables.iter().filter_map(|variable| variable.start.as_ref());
        for clause in rules.requires.iter().chain(starts) {
            found.add(&clause.expr, meter)?;
        }
        Ok(found)
    }

    pub fn add(&mut self, expr: &Expr, meter: &Meter) -> Result<()> {
        meter.tick(8)?;
        if expr.kind() == Type::Number && expr.is_closed() {
            let value = Env::default().value(expr, meter).unless_faulty()?;
            self.0.extend(value.map(|value| value.abs()));
            return Ok(());
        }
        match (expr, expr.items()) {
            (Expr::In(_, domain), _) => self.add_members(domain, meter)?,
            (Expr::Call(def, _), _) if self.1.insert(&**def) => self.add(&def.body, meter)?,
            (_, Some(Items::Each(_, loops))) => {
                loops.iter().try_for_each(|each| self.add_members(&each.domain, meter))?
            }
            _ => {}
        }
        expr.operands().into_iter().try_for_each(|operand| self.add(operand, meter))
    }

    fn add_members(&mut self, domain: &Domain, meter: &Meter) -> Result<()> {
        if let Domain::Constants(members) = domain {
            meter.tick(8 * members.len())?;
            self.0.extend(members.iter().map(Int::abs));
        }
        Ok(())
    }
}
