//! Finds the bound that a limit such as `bit_length(n) <= 100` implies, by bisection with interval arithmetic.

use crate::Rules;
use crate::expr::Expr;
use crate::interval::{End, Interval};
use crate::ranges::Ranges;
use base::Int;
use base::budget::Meter;

/// A longer bound is not sought.
const MOST_BITS: usize = 4096;

/// The greatest value in one slot at which a limit may hold. `slots` are the ranges of the numbers
/// of a state, and then of the format's counts. The limit must read no array.
pub(super) fn implied_bound(
    limit: &Expr,
    rules: &Rules,
    slots: Vec<Interval>,
    slot: usize,
    meter: &Meter,
) -> Option<Int> {
    let mut ranges = Ranges::new(&rules.layout, slots, meter);
    let mut fails_from = |least: &Int| {
        ranges.set(slot, Interval { low: End::At(least.clone()), high: End::Above });
        ranges.range(limit).is_some_and(|holds| holds.is_false())
    };
    let powers = (0..=MOST_BITS.ilog2()).map(|log| Int::ONE.shifted_left(1 << log));
    let (mut holding, mut failing) = (Int::ZERO, powers.into_iter().find(&mut fails_from)?);
    while &failing - &holding > Int::ONE {
        let middle = (&holding + &failing).shifted_right(1);
        if fails_from(&middle) {
            failing = middle;
        } else {
            holding = middle;
        }
    }
    Some(holding)
}
