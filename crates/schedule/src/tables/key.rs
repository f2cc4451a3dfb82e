//! The key of a state in a hash map: one number where the bounds allow, and otherwise the state itself.

use super::Maker;
use crate::cost::Count;
use ir::{Bound, Op, Type};

/// The most keys that are packed into one word.
const MOST_PACKED: f64 = 4e18;

#[derive(Clone)]
pub(super) struct Key {
    /// The variables that tell states apart, each with its digit if the key is one number.
    parts: Vec<(usize, Option<Digit>)>,
    /// A bound on how many there are.
    pub(super) states: f64,
}

#[derive(Clone, Copy)]
struct Digit {
    least: i64,
    side: usize,
    /// For a list, the base whose digits from 1 up are its elements.
    base: Option<usize>,
}

/// How many values a variable has, and its digit if it can have one.
fn digit(kind: &Type, bound: &Bound) -> (f64, Option<Digit>) {
    let (least, most) = (bound.range.low.as_float(), bound.high());
    let (side, base) = match kind {
        Type::Number => (bound.range.high.plus(&bound.range.low.negated()).as_float() + 1.0, None),
        _ if *kind == Type::numbers() => (
            (most - least.min(0.0) + 2.0).powf(bound.length.as_float()).round(),
            Some((most as usize).saturating_add(2)),
        ),
        _ => return ((most - least + 2.0).powf(bound.length.as_float().powi(2)), None),
    };
    let least = bound
        .range
        .low
        .finite()
        .and_then(base::Int::small)
        .filter(|&least| base.is_none() || least >= 0);
    // Rounding must not make a side too short.
    (side, least.map(|least| Digit { least, side: (side * (1.0 + 1e-12)) as usize, base }))
}

impl Key {
    pub(super) fn new(maker: &Maker) -> Self {
        let (state, bounds) = (maker.space.state(), &maker.space.bounds);
        let telling = (0..state.len()).filter(|at| !maker.following.contains(at));
        let digits: Vec<_> = telling.map(|at| (at, digit(&state[at].kind, &bounds[at]))).collect();
        let states: f64 = digits.iter().map(|(_, (side, _))| side).product();
        let is_lone_number = matches!(digits[..], [(only, _)] if state[only].kind == Type::Number);
        let is_packed = states <= MOST_PACKED
            && !is_lone_number
            && digits.iter().all(|(_, (_, digit))| digit.is_some());
        Self {
            parts: digits
                .into_iter()
                .map(|(at, (_, digit))| (at, digit.filter(|_| is_packed)))
                .collect(),
            states,
        }
    }

    /// Whether each key is a number from 0 up, and less than [`Self::states`].
    pub(super) fn is_packed(&self) -> bool {
        self.parts.iter().all(|(_, digit)| digit.is_some())
    }

    pub(super) fn of(&self, state: &[Op]) -> Op {
        if !self.is_packed() {
            let frozen = |it: Op| {
                if it.kind().is_scalar() { it } else { Op::call("frozen", it.kind(), [it]) }
            };
            return Op::tuple(
                self.parts.iter().map(|(at, _)| frozen(state[*at].clone())).collect(),
            );
        }
        self.parts.iter().filter_map(|(at, digit)| Some((state[*at].clone(), (*digit)?))).fold(
            Op::number(0),
            |earlier, (value, digit)| {
                let own = match digit.base {
                    Some(base) => Op::call("packed", Type::Number, [value, Op::number(base)]),
                    None => value.minus(Op::number(digit.least)),
                };
                earlier.times(Op::number(digit.side)).plus(own)
            },
        )
    }

    /// What one entry of a map takes.
    pub(super) fn bytes(&self, maker: &Maker) -> f64 {
        let is_number = self.of(&maker.state()).kind() == Type::Number;
        maker.wishes.bytes_per_entry + if is_number { 0.0 } else { maker.bytes_of_state() }
    }

    pub(super) fn count(&self) -> Count {
        Count { size: 0.0, ..Count::named(self.states, "states") }
    }
}

impl Maker<'_> {
    /// A list whose length has no bound is taken to stay short.
    fn usual_length(&self, var: &ir::Var, bound: &Bound) -> f64 {
        let is_open = self.ceilings.iter().any(|(open, _)| open == var);
        bound.length.as_float().min(if is_open { 64.0 } else { f64::INFINITY })
    }

    /// About what a copy of the state takes.
    pub(super) fn bytes_of_state(&self) -> f64 {
        let of_variable = |(var, bound): (&ir::Var, &Bound)| match self.usual_length(var, bound) {
            _ if var.kind == Type::Number => 1.0,
            length if var.kind == Type::numbers() => 5.0 + length,
            side => (5.0 + side).powi(2),
        };
        self.wishes.bytes_per_number
            * self.space.state().iter().zip(&self.space.bounds).map(of_variable).sum::<f64>()
    }
}
