//! The operations that automata cannot express, as uninterpreted functions with a few axioms.
//!
//! Each fact is written in the rules language, over the operands `x` and `d` and the result `r`.

use super::number::{Case, signed_forms};
use super::{Encoder, Number, Truth};
use base::Int;
use base::{Argument, Budget, Result};
use rules::Game;
use rules::operator::{Binary, Unary};
use rules::{Expr, Type};
use std::sync::OnceLock;

const TRUE: &str = "0 == 0";
const FALSE: &str = "0 == 1";

/// A predicate, a condition that it implies, and a condition that implies it.
const PREDICATES: [(&str, &str, &str); 4] = [
    (
        "divides",
        "d == 0 or (x != 0 and (abs(x) == abs(d) or 2 * abs(x) <= abs(d)) and lowbit(x) <= lowbit(d))",
        "d == 0 or abs(x) == abs(d) or abs(x) == 1 or (is_power_of_two(abs(x)) and abs(x) <= lowbit(d))",
    ),
    (
        "is_prime",
        "x == 2 or x == 3 or (x >= 5 and x % 2 != 0 and x % 3 != 0)",
        "x in {2, 3, 5, 7, 11, 13, 17, 19, 23}",
    ),
    ("is_square", "x in {0, 1, 4, 9} or (x >= 16 and x % 4 <= 1)", "x in {0, 1, 4, 9, 16}"),
    ("is_power_of_two", "x in {1, 2, 4} or (x >= 8 and x % 8 == 0)", "x in {1, 2, 4, 8}"),
];

/// An operation, and a condition that its result meets.
const RESULTS: [(&str, &str); 15] = [
    ("*", "(r == 0) == (x == 0 or d == 0) and (x < 1 or d < 1 or r >= x + d - 1)"),
    ("/", "x < 0 or d < 1 or (0 <= r <= x and (r == 0) == (x < d) and (d == 1 or 2 * r <= x))"),
    (
        "%",
        "(0 <= r < d or d < r <= 0) and (x < 0 or d < 0 or if x < d then r == x else r <= x - d)",
    ),
    ("**", "x < 1 or r >= 1"),
    (
        "<<",
        "x < 1 or (r >= x + d and (not is_power_of_two(x) or is_power_of_two(r)) \
         and (d != 0 or r == x) and (d != 1 or r == 2 * x) and (d < 2 or r >= 4 * x))",
    ),
    (">>", "x < 0 or if d == 0 then r == x else if d == 1 then r == x / 2 else 0 <= 4 * r <= x"),
    ("&", "x < 0 or d < 0 or 0 <= r <= min(x, d)"),
    ("|", "x < 0 or d < 0 or max(x, d) <= r <= x + d"),
    (
        "^",
        "x < 0 or d < 0 or (abs(x - d) <= r <= x + d and (r == 0) == (x == d) and (r + x + d) % 2 == 0)",
    ),
    (
        "gcd",
        "if x == 0 then r == abs(d) else if d == 0 then r == abs(x) else 1 <= r <= min(abs(x), abs(d))",
    ),
    ("lowbit", "if x == 0 then r == 0 else 1 <= r <= abs(x)"),
    ("isqrt", "if x == 0 then r == 0 else 1 <= r <= x"),
    ("popcount", "if x == 0 then r == 0 else 1 <= r <= x"),
    ("bit_length", "if x <= 2 then r == x else if x == 3 then r == 2 else 3 <= r < x"),
    (
        "trailing_zeros",
        "0 <= r <= x and (r == 0) == (x == 0 or x % 2 == 1) and (r == 1) == (x % 4 == 2)",
    ),
];

/// A power of a constant `x >= 3`.
const POWER: &str = "d < 0 or if d == 0 then r == 1 else if d == 1 then r == x else \
    r >= x * x and r > d and r % (x + 1) == (if d % 2 == 0 then 1 else x) and r % x == 0";

/// The work of parsing a fact.
const STEPS_PER_BYTE: usize = 16;

/// A game whose variables are the names that facts use.
fn operands() -> Result<&'static Game> {
    static GAME: OnceLock<Result<Game>> = OnceLock::new();
    GAME.get_or_init(|| Game::parse("state x, d, r")).as_ref().map_err(Clone::clone)
}

fn parse(fact: &str) -> Result<Expr> {
    operands()?.expression(Argument::Claim, fact, Type::Truth, &Budget::default().meter())
}

fn known_result(name: &str) -> Option<&'static str> {
    RESULTS.iter().find(|(listed, _)| *listed == name).map(|(_, fact)| *fact)
}

/// Each operation in [`RESULTS`] takes natural numbers to a natural number. Nothing is known of others.
pub(super) fn keeps_natural(name: &str, x: &Number, d: &Number) -> bool {
    x.natural && d.natural && known_result(name).is_some()
}

impl Encoder<'_> {
    fn fact(&mut self, text: &str, slots: Vec<Number>) -> Result<Truth> {
        self.meter.tick(STEPS_PER_BYTE * text.len())?;
        let fact = parse(text)?;
        let bounded = self.bounded.clone();
        let truth = self.at(&operands()?.any_rules().layout, slots, |this| this.truth(&fact));
        // What a fact uses is no part of the user's rules.
        self.bounded = bounded;
        truth
    }

    pub(super) fn bounded_predicate(
        &mut self,
        name: &'static str,
        x: &Number,
        d: &Number,
    ) -> Result<Truth> {
        self.bounded.insert(name);
        let known = PREDICATES.iter().find(|(listed, ..)| *listed == name);
        let (may, must) = known.map_or((TRUE, FALSE), |&(_, may, must)| (may, must));
        let slots = vec![x.clone(), d.clone()];
        Ok(Truth { may: self.fact(may, slots.clone())?.may, must: self.fact(must, slots)?.must })
    }

    pub(super) fn bounded_operation(
        &mut self,
        name: &'static str,
        x: &Number,
        d: &Number,
    ) -> Result<Number> {
        self.bounded.insert(name);
        self.constrained_by(known_result(name).unwrap_or(TRUE), x, d, keeps_natural(name, x, d))
    }

    pub(super) fn bounded_function(&mut self, op: Unary, x: &Number) -> Result<Number> {
        self.bounded.insert(op.text());
        let known = known_result(op.text()).unwrap_or(TRUE);
        self.constrained_by(known, x, &Int::ZERO.into(), op.is_never_negative())
    }

    pub(super) fn bounded_power(&mut self, base: &Number, exponent: &Number) -> Result<Number> {
        self.bounded.insert(Binary::Pow.text());
        self.constrained_by(POWER, base, exponent, true)
    }

    /// Any result that meets what is known of it. `natural` says that it is never negative.
    fn constrained_by(
        &mut self,
        known: &str,
        x: &Number,
        d: &Number,
        natural: bool,
    ) -> Result<Number> {
        let track = self.fresh(x.near())?;
        let mut cases = Vec::new();
        for form in signed_forms(track, natural) {
            let when = self.fact(known, vec![x.clone(), d.clone(), form.clone().into()])?.may;
            cases.push(Case { hidden: vec![track], when, form });
        }
        Ok(Number::of_cases(cases.into(), false, natural))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use base::Int;
    use base::budget::Meter;
    use rules::Env;
    use rules::operator::{Binary, Fold, Unary};

    /// Every pair of operands from a wide sample on which the operation is no error, with its result.
    fn samples(name: &str) -> Vec<[Int; 3]> {
        let meter = Meter::ample();
        let numbers = || (-20..70).chain([96, 121, 127, 128, 210, 1024]).map(Int::of);
        let pairs = numbers().flat_map(|x| numbers().map(move |d| (x.clone(), d)));
        let real = |(x, d): (Int, Int)| {
            let result = match (Binary::named(name), Unary::named(name)) {
                (Some(op), _) => op.apply(&x, &d, &meter),
                (_, Some(op)) => op.apply(&x, &meter),
                _ => Fold::named(name).unwrap().combine(x.clone(), d.clone(), &meter),
            };
            Some([x, d, result.ok()?])
        };
        pairs.filter_map(real).collect()
    }

    fn holds(fact: &Expr, slots: &[Int]) -> bool {
        Env::at(operands().unwrap().any_rules(), slots).holds(fact, &Meter::ample()).unwrap()
    }

    #[test]
    fn each_predicate_lies_between_its_bounds() {
        for (name, may, must) in PREDICATES {
            let (may, must) = (parse(may).unwrap(), parse(must).unwrap());
            for sample in samples(name) {
                let real = !sample[2].is_zero();
                assert!(
                    holds(&must, &sample) <= real && real <= holds(&may, &sample),
                    "{name} {sample:?}"
                );
            }
        }
    }

    #[test]
    fn each_result_meets_its_bound() {
        for (name, fact) in RESULTS {
            let fact = parse(fact).unwrap();
            for sample in samples(name) {
                assert!(holds(&fact, &sample), "{name} {sample:?}");
                let natural =
                    Unary::named(name).is_some() || !sample[..2].iter().any(Int::is_negative);
                assert!(!natural || !sample[2].is_negative(), "{name} {sample:?}");
            }
        }
    }
}
