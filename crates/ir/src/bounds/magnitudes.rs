//! How large the numbers of a rule can get, from a problem's limits: at the start, and after one move.

use super::analysis::{Analysis, FUEL, Peaks};
use super::{Bound, at_most, end};
use crate::algebra::algebra;
use crate::lower::{Lowering, Target, Trying, Write};
use crate::tree::{Op, Primitive, Stmt, Type};
use base::{Question, Result};
use rules::Expr;
use rules::interval::{End, Interval};
use rules::model::{Extent, Rules, Variable};
use rules::operator::Binary;
use rules::problem::{Quantity, Sizes};

/// The longest `p[]` array that a program is right for, where the limits do not say.
pub const LONGEST_ARRAY: usize = 1_000_000;

pub struct Magnitudes<'a> {
    rules: &'a Rules,
    /// Of each variable of the state.
    pub variables: Vec<Bound>,
    /// Over all that has been looked at.
    pub peaks: Peaks,
    fuel: usize,
}

/// What some code gives, and the states whose values it asks for, in at most so many ways.
struct Effect {
    result: Bound,
    successors: Vec<Bound>,
    ways: f64,
}

pub(super) fn power_of_ten(digits: u32) -> End {
    at_most(Binary::Pow, &end(10), &end(digits))
}

impl<'a> Magnitudes<'a> {
    /// For the given variables. Ten to the power `digits` bounds one that the limits leave open.
    pub fn new(rules: &'a Rules, sizes: &Sizes, any_length: bool, digits: u32) -> Self {
        let bound = |(index, variable): (usize, &Variable)| {
            let size = sizes.of(Quantity::Value(index));
            let length = match variable.extent {
                _ if !variable.is_given() => return Bound::up_to(end(0)),
                Extent::Scalar => 0,
                Extent::Free if any_length => sizes.of(Quantity::Length).up_to(LONGEST_ARRAY).1,
                _ => rules.layout.slots(index).len(),
            };
            let Interval { low, high } = size.interval();
            let high =
                if high == End::Above { power_of_ten(digits) } else { high }.max(low.clone());
            Bound { range: Interval { low, high }, length: end(length) }
        };
        let variables: Vec<_> = rules.variables.iter().enumerate().map(bound).collect();
        let counts = sizes.greatest_count().map(|count| end(count.clone()).as_float());
        let size = variables.iter().map(Bound::high).chain(counts).fold(0.0, f64::max);
        Self { rules, variables, peaks: Peaks { size, ..Peaks::default() }, fuel: FUEL }
    }

    /// Looks at some code about a state within these bounds.
    fn run(&mut self, state: &[Bound], write: Write<'_, 'a>) -> Result<Effect> {
        let mut lowering = Lowering::new(self.rules, Target::Analysis);
        let parameters = lowering.new_state();
        lowering.function("", parameters, Type::Nothing, write)?;
        let mut analysis = Analysis::new(&lowering.functions);
        (analysis.peaks, analysis.fuel) = (self.peaks.clone(), self.fuel);
        let result = analysis.call(&lowering.functions[lowering.functions.len() - 1], state);
        (self.peaks, self.fuel) = (analysis.peaks, analysis.fuel);
        Ok(Effect { result, successors: analysis.successors, ways: analysis.ways })
    }

    fn moves(&mut self, state: &[Bound]) -> Result<Effect> {
        let algebra = algebra(self.rules.misere, self.rules.inductive(Question::Outcome));
        self.run(state, &mut |this| {
            let value =
                |this: &mut Lowering| Ok(Primitive::ValueOf(algebra.kind()).of(&*this.state));
            for (_, stop) in this.rules.stops.iter() {
                this.value(&stop.expr)
                    .map(|holds| this.add(holds.then([Stmt::Return(Op::number(0))])))?;
            }
            let visit = |this: &mut Lowering, _: &_, after| {
                this.add(Stmt::Do(after));
                Ok(())
            };
            this.each_move(Trying { value: &value, visit: &visit, is_in_order: false })
        })
    }

    pub fn of(&mut self, formula: &Expr) -> Result<Bound> {
        Ok(self.run(&self.variables.clone(), &mut |this| this.give(formula))?.result)
    }

    /// Gives the other variables their starting values.
    pub fn start(&mut self) -> Result<()> {
        let started = self.run(&self.variables.clone(), &mut |this| {
            this.start()?;
            this.add(Stmt::Do(Primitive::ValueOf(Type::Nothing).of(&*this.state)));
            Ok(())
        })?;
        self.variables = started.successors.iter().map(natural).collect();
        Ok(())
    }

    /// Widens the variables by one move from the starts, and says in how many ways that can be tried.
    pub fn first_moves(&mut self) -> Result<f64> {
        self.start()?;
        let Effect { successors, ways, .. } = self.moves(&self.variables.clone())?;
        self.variables = joined(&self.variables, &successors);
        Ok(ways)
    }
}

fn natural(bound: &Bound) -> Bound {
    Bound { range: bound.range.at_least(0), ..bound.clone() }
}

/// There may be no successors at all.
fn joined(states: &[Bound], successors: &[Bound]) -> Vec<Bound> {
    let wider = |(at, bound): (usize, &Bound)| {
        successors.get(at).map(natural).into_iter().fold(bound.clone(), Bound::hull)
    };
    states.iter().enumerate().map(wider).collect()
}
