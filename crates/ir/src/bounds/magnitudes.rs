//! How large the numbers of a game can get, from a problem's limits: at the start, and by a fixed
//! point with widening and narrowing, throughout play.

use super::analysis::{Analysis, FUEL, Peaks, WIDEST_SHIFT};
use super::{Bound, at_most, end};
use crate::algebra::algebra;
use crate::lower::{Lowering, Target, Write};
use crate::tree::{Primitive, Stmt, Type};
use base::{Int, Question, Result};
use rules::Expr;
use rules::interval::{End, Interval};
use rules::model::{Extent, Rules, Variable};
use rules::operator::Binary;
use rules::problem::{Quantity, Sizes};

/// The longest `p[]` array that a program is right for, where the limits do not say.
pub const LONGEST_ARRAY: usize = 1_000_000;
/// Widening begins after so many iterations, and narrowing has as many.
const ROUNDS: usize = 5;

pub struct Magnitudes<'a> {
    rules: &'a Rules,
    /// Of each variable of the state.
    pub variables: Vec<Bound>,
    /// Over all that has been looked at.
    pub peaks: Peaks,
    /// Ten to this power bounds an input that the limits leave open.
    digits: u32,
    fuel: usize,
}

/// What some code gives, and the states whose values it asks for, in at most so many ways.
struct Effect {
    result: Bound,
    successors: Vec<Bound>,
    ways: f64,
}

/// Each end that has moved goes all the way. A state has no negative number.
fn widened(old: &Bound, new: &Bound) -> Bound {
    let pick = |old: &End, new: &End, farthest| if new == old { old.clone() } else { farthest };
    Bound {
        range: Interval {
            low: pick(&old.range.low, &new.range.low, end(0)),
            high: pick(&old.range.high, &new.range.high, End::Above),
        },
        length: pick(&old.length, &new.length, End::Above),
    }
}

fn power_of_ten(digits: u32) -> End {
    at_most(Binary::Pow, &end(10), &end(digits))
}

impl<'a> Magnitudes<'a> {
    /// For the given variables.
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
        Self { rules, variables, peaks: Peaks { size, ..Peaks::default() }, digits, fuel: FUEL }
    }

    /// Whether no shift so far is by a word's width or more.
    pub fn has_short_shifts(&self) -> bool {
        self.peaks.shift <= WIDEST_SHIFT as f64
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
        let value = |this: &mut Lowering| Ok(Primitive::ValueOf(algebra.kind()).of(&*this.state));
        self.run(state, &mut |this| this.recurrence(algebra, &value))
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

    /// `base`, widened to all that a move from `states` leaves.
    fn after(&mut self, states: &[Bound], base: &[Bound]) -> Result<Vec<Bound>> {
        let mut after = joined(base, &self.moves(states)?.successors);
        for (variable, bound) in after.iter_mut().enumerate() {
            if !self.rules.changes(variable) {
                *bound = base[variable].clone();
            }
        }
        Ok(after)
    }

    /// Widens the variables to every state that play reaches from the starts. Those with no bound
    /// get a ceiling, which holds only if the program checks it.
    pub fn play(&mut self) -> Result<Vec<(usize, Bound)>> {
        self.start()?;
        let (starts, before) = (self.variables.clone(), self.peaks.clone());
        let mut states = starts.clone();
        for round in 0.. {
            let next = self.after(&states, &states)?;
            if next == states {
                break;
            }
            let wider = states.iter().zip(&next).map(|(old, new)| widened(old, new));
            states = if round < ROUNDS { next.clone() } else { wider.collect() };
        }
        // A guard may bound what widening gave up on.
        for _ in 0..ROUNDS {
            states = self.after(&states, &starts)?;
        }
        let ceilings = self.ceilings(&states, &starts)?;
        for (variable, ceiling) in &ceilings {
            states[*variable] = ceiling.clone();
        }
        self.peaks = before;
        self.moves(&states)?;
        self.variables = states;
        Ok(ceilings)
    }

    /// A number that moves only add to gets room for the longest game, and any other all there is.
    fn ceilings(&mut self, states: &[Bound], starts: &[Bound]) -> Result<Vec<(usize, Bound)>> {
        let (far, longest_game) = (power_of_ten(15), power_of_ten(8));
        let capped = |bound: &Bound, high: &End| {
            let finite = |end: &End, other: &End| {
                if *end == End::Above { other.clone() } else { end.clone() }
            };
            let high = finite(&bound.range.high, high).max(bound.range.low.clone());
            Bound {
                range: Interval { high, ..bound.range.clone() },
                length: finite(&bound.length, &end(LONGEST_ARRAY)),
            }
        };
        let probes: Vec<_> = states.iter().map(|bound| capped(bound, &far)).collect();
        let beyond = self.after(&probes, &probes)?;
        let open = (0..states.len()).filter(|&variable| probes[variable] != states[variable]);
        let ceiling = |variable: usize| {
            let start = starts[variable].range.high.clone();
            let growth = beyond[variable].range.high.plus(&far.negated()).max(end(Int::ONE));
            let high = match growth < longest_game {
                true => start.plus(&at_most(Binary::Mul, &growth, &longest_game)),
                false => start.max(power_of_ten(2 * self.digits)),
            };
            (variable, capped(&states[variable], &high))
        };
        Ok(open.map(ceiling).collect())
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
