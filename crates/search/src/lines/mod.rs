//! Kinds of move whose results lie on lines.
//!
//! With its earlier choices fixed, such a move's results are linear in its last choice `x`, and the
//! legal values of `x` are a range with at most a few holes. Nothing in it can be an error.

mod linear;

use base::budget::Meter;
use base::{Int, Result};
use ir::Op;
pub use linear::lines_of;

/// A number that depends on the state alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Affine {
    pub(crate) constant: i64,
    /// Slots of the state, with coefficients that are not 0.
    pub(crate) slots: Vec<(usize, i64)>,
    /// The parts that are not linear, with their coefficients.
    pub(crate) others: Vec<(Op, i64)>,
}

/// `base + slope * x`
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sloped {
    pub base: Affine,
    pub slope: i64,
}

#[derive(Debug, Default)]
pub struct Line {
    /// The choices before `x`.
    pub picks: Vec<Int>,
    /// Without an `x`, it is taken to be 0.
    pub(crate) has_x: bool,
    /// The conditions that do not depend on `x`.
    pub(crate) guards: Vec<Op>,
    /// Each is at least 0 where the move is legal.
    pub(crate) limits: Vec<Sloped>,
    /// None is 0 where the move is legal.
    pub(crate) holes: Vec<Sloped>,
    /// Each part's state.
    pub parts: Vec<Vec<Sloped>>,
}

impl Affine {
    #[inline]
    pub fn at(&self, state: &[Int], meter: &Meter) -> Result<Int> {
        meter.tick(self.slots.len())?;
        let in_words = self.slots.iter().try_fold(self.constant, |sum, &(slot, coefficient)| {
            sum.checked_add(state[slot].small()?.checked_mul(coefficient)?)
        });
        let mut sum = in_words.map(Int::of).unwrap_or_else(|| {
            let terms = self.slots.iter().map(|&(slot, factor)| &state[slot] * &Int::of(factor));
            terms.fold(Int::of(self.constant), |sum, term| &sum + &term)
        });
        for (op, coefficient) in &self.others {
            sum = &sum + &(&op.evaluate(state, meter)? * &Int::of(*coefficient));
        }
        Ok(sum)
    }

    pub(crate) fn constant(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }

    pub(crate) fn slot(slot: usize) -> Self {
        Self { slots: vec![(slot, 1)], ..Self::default() }
    }

    pub(crate) fn add_slot(&mut self, slot: usize, factor: i64) {
        match self.slots.iter_mut().find(|(written, _)| *written == slot) {
            Some((_, coefficient)) => *coefficient += factor,
            None => self.slots.push((slot, factor)),
        }
        self.slots.retain(|&(_, coefficient)| coefficient != 0);
    }

    /// About how much memory it owns.
    fn bytes(&self) -> usize {
        let others: usize = self.others.iter().map(|(op, _)| bytes_of(op)).sum();
        self.slots.capacity() * size_of::<(usize, i64)>() + others
    }
}

fn bytes_of(op: &Op) -> usize {
    op.size() * size_of::<Op>()
}

impl Line {
    /// About how much memory it takes. Lists are counted twice over, for their spare room.
    pub(crate) fn bytes(&self) -> usize {
        let mut listed = size_of::<Self>() + size_of_val(&*self.picks) + size_of_val(&*self.parts);
        let mut owned = self.guards.iter().map(bytes_of).sum::<usize>();
        for number in self.limits.iter().chain(&self.holes).chain(self.parts.iter().flatten()) {
            listed += size_of::<Sloped>();
            owned += number.base.bytes();
        }
        2 * listed + owned
    }

    /// The least and the greatest legal `x` at a state, if there is one, and the holes.
    /// It does not look at `require`.
    #[inline]
    pub fn range(
        &self,
        state: &[Int],
        holes: &mut Vec<Int>,
        meter: &Meter,
    ) -> Result<Option<(Int, Int)>> {
        holes.clear();
        meter.tick(1 + self.limits.len() + self.holes.len())?;
        for guard in &self.guards {
            if guard.evaluate(state, meter)?.is_zero() {
                return Ok(None);
            }
        }
        let mut least = if self.has_x { None } else { Some(Int::ZERO) };
        let mut greatest = least.clone();
        for Sloped { base, slope } in &self.limits {
            // The limit says that `x` goes at most `reach` from 0, against the sign of the slope.
            let mut reach = base.at(state, meter)?;
            if slope.abs() > 1 {
                (reach, _) = reach.div_mod(&slope.abs().into()).unwrap_or_default();
            }
            match slope {
                0 if reach.is_negative() => return Ok(None),
                0 => {}
                1.. => least = least.max(Some(-&reach)),
                _ if greatest.as_ref().is_some_and(|greatest| *greatest < reach) => {}
                _ => greatest = Some(reach),
            }
        }
        for Sloped { base, slope } in &self.holes {
            meter.tick(holes.len())?;
            let base = base.at(state, meter)?;
            match base.div_mod(&(-slope).into()) {
                None if base.is_zero() => return Ok(None),
                Some((hole, rest)) if rest.is_zero() && !holes.contains(&hole) => holes.push(hole),
                _ => {}
            }
        }
        Ok(least.zip(greatest).filter(|(least, greatest)| least <= greatest))
    }
}
