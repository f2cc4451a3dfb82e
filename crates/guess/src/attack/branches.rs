//! Branch coverage of a formula.

use base::budget::Meter;
use base::error::Recover;
use base::{Int, Result};
use rules::expr::{Domain, Items};
use rules::operator::{Binary, Fold};
use rules::{Env, Expr, Rules, Type};
use std::collections::BTreeSet;

/// A switch, by its index, and the value that it has.
pub(super) type Branch = (usize, Int);

#[derive(Default)]
pub(super) struct BranchCoverage {
    /// The parts of the formula whose value decides what the rest does.
    switches: Vec<Expr>,
    /// Those that some position takes, and those that a tested one does.
    seen: BTreeSet<Branch>,
    tested: BTreeSet<Branch>,
}

impl BranchCoverage {
    pub(super) fn of(formula: &Expr) -> Self {
        let mut branches = Self::default();
        branches.collect(formula);
        branches
    }

    fn collect(&mut self, expr: &Expr) {
        match expr {
            // What is inside a loop has no one value at a position.
            _ if matches!(expr.items(), Some(Items::Each(..))) => {
                return self.switches.extend((expr.kind() == Type::Truth).then(|| expr.clone()));
            }
            // A list of values is often the start of a pattern, so each value up to well past it is a branch.
            Expr::In(member, domain) => {
                if let Domain::Constants(members) = &**domain {
                    let beyond =
                        &members.last().cloned().unwrap_or_default().shifted_left(1) + &Int::of(4);
                    self.switches.push(Expr::Fold(
                        Fold::Min,
                        Items::List(vec![(**member).clone(), Expr::Const(beyond)]),
                    ));
                }
            }
            Expr::Fold(Fold::Min | Fold::Max, Items::List(items)) if items.len() == 2 => {
                self.switches.push(Expr::binary(Binary::Lt, items[0].clone(), items[1].clone()));
            }
            _ if expr.kind() == Type::Truth => self.switches.push(expr.clone()),
            _ => {}
        }
        expr.operands().into_iter().for_each(|operand| self.collect(operand));
    }

    /// The branches that a position takes. They now count as seen.
    pub(super) fn taken_at(
        &mut self,
        rules: &Rules,
        state: &[Int],
        meter: &Meter,
    ) -> Result<Vec<Branch>> {
        meter.tick(8 + state.len())?;
        let mut env = Env::at(rules, state);
        let mut taken = Vec::new();
        for (index, switch) in self.switches.iter().enumerate() {
            taken.extend(env.value(switch, meter).unless_faulty()?.map(|value| (index, value)));
        }
        self.seen.extend(taken.iter().cloned());
        Ok(taken)
    }

    pub(super) fn has_untested(&self, taken: &[Branch]) -> bool {
        taken.iter().any(|branch| !self.tested.contains(branch))
    }

    pub(super) fn mark_tested(&mut self, taken: Vec<Branch>) {
        self.tested.extend(taken);
    }

    /// Whether some position takes a branch that no test has.
    pub(super) fn has_gap(&self) -> bool {
        !self.seen.is_subset(&self.tested)
    }
}
