//! Comparisons of two terms, with one kept for each way of dividing the samples.

use super::terms::Terms;
use super::{Formula, Mask, Row, SAMPLES};
use crate::Result;
use crate::budget::{Lease, Meter};
use crate::language::Expr;
use crate::language::operator::{Binary, Unary};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

#[derive(Clone, Copy)]
enum Relation {
    Equal,
    AtMost,
    Below,
    /// `0 < a <= b`
    PositiveAtMost,
}

#[derive(Clone, Copy)]
struct Comparison {
    relation: Relation,
    terms: [usize; 2],
    size: usize,
}

/// A comparison by its index, or its opposite.
#[derive(Clone, Copy)]
pub(super) struct Test {
    pub(super) index: usize,
    pub(super) holds: bool,
}

#[derive(Default)]
pub(super) struct Comparisons {
    /// The samples on which each holds, the smallest comparisons first.
    pub(super) masks: Vec<Mask>,
    all: Vec<Comparison>,
    /// The index and size of each, by the mask or its complement, whichever leaves out the first
    /// sample. The size is kept here too, since most lookups need nothing else.
    by_mask: FxHashMap<Mask, (usize, usize)>,
    lease: Lease,
}

/// The samples at which two rows are so related.
#[inline(always)]
pub(super) fn mask(a: &Row, b: &Row, holds: impl Fn(i32, i32) -> bool) -> Mask {
    let flags: [u8; SAMPLES] = std::array::from_fn(|at| holds(a[at], b[at]).into());
    // The product gathers the low bits of eight bytes into its top byte.
    let packed = |at: usize| {
        (u64::from_le_bytes(flags.as_chunks().0[at]).wrapping_mul(0x0102_0408_1020_4080) >> 56)
            as u8
    };
    Mask::from_le_bytes(std::array::from_fn(packed))
}

fn key(mask: Mask) -> Mask {
    if mask & 1 == 0 { mask } else { !mask }
}

impl Comparisons {
    pub(super) fn size(&self, index: usize) -> usize {
        self.all[index].size
    }

    /// The test that holds on exactly these samples.
    pub(super) fn find(&self, mask: Mask) -> Option<Test> {
        self.by_mask
            .get(&key(mask))
            .map(|&(index, _)| Test { index, holds: self.masks[index] == mask })
    }

    /// Adds those that the newest size of terms allows: the pairs whose sizes add up to one more than it.
    pub(super) fn extend(&mut self, terms: &Terms, meter: &Meter) -> Result<()> {
        let total = terms.size() + 1;
        for small in 1..=total / 2 {
            for a in terms.by_size[total - small].clone() {
                for b in terms.by_size[small].clone().take_while(|&b| b < a) {
                    if self.all.len() > 1000 + 4 * terms.len() {
                        return Ok(());
                    }
                    if !terms.is_constant(a) || !terms.is_constant(b) {
                        self.compare(terms, a, b, meter)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// `b` is no larger than `a`.
    fn compare(&mut self, terms: &Terms, a: usize, b: usize, meter: &Meter) -> Result<()> {
        meter.tick(48)?;
        let total = terms.size() + 1;
        // A constant is written on the right, and two plain variables in the order of declaration.
        let swaps = terms.is_constant(a) || (total == 2 && !terms.is_constant(b));
        let pair = if swaps { [b, a] } else { [a, b] };
        // A long comparison with no constant side is short to write and slow to read.
        let size =
            if total > 4 && !terms.is_constant(b) { total + 2 + terms.size_of(b) } else { total };
        let [left, right] = pair.map(|term| &terms.rows[term]);
        let equal = mask(left, right, |a, b| a == b);
        let below = mask(left, right, |a, b| a < b);
        let mut add = |mask, relation, added: usize| {
            self.add(mask, Comparison { relation, terms: pair, size: size + added }, meter)
        };
        add(equal, Relation::Equal, 1)?;
        add(equal | below, Relation::AtMost, 1)?;
        if equal != 0 {
            add(below, Relation::Below, 1)?;
        }
        if total <= 5 {
            add(mask(left, right, |a, b| 0 < a && a <= b), Relation::PositiveAtMost, 3)?;
        }
        Ok(())
    }

    fn add(&mut self, mask: Mask, comparison: Comparison, meter: &Meter) -> Result<()> {
        match self.by_mask.entry(key(mask)) {
            Entry::Occupied(mut entry) => {
                let (index, size) = entry.get_mut();
                if comparison.size < *size {
                    *size = comparison.size;
                    self.masks[*index] = mask;
                    self.all[*index] = comparison;
                }
            }
            Entry::Vacant(entry) => {
                self.lease.add(128, meter)?;
                entry.insert((self.all.len(), comparison.size));
                self.masks.push(mask);
                self.all.push(comparison);
            }
        }
        Ok(())
    }

    pub(super) fn formula(&self, terms: &Terms, test: Test) -> Formula {
        let Comparison { relation, terms: pair, size } = self.all[test.index];
        let [a, b] = pair.map(|term| terms.expr(term));
        let (if_so, if_not) = match relation {
            Relation::Equal => (Binary::Eq, Binary::Ne),
            Relation::AtMost => (Binary::Le, Binary::Gt),
            Relation::Below => (Binary::Lt, Binary::Ge),
            Relation::PositiveAtMost => {
                let chain =
                    Expr::Chain(Expr::number(0).into(), vec![(Binary::Lt, a), (Binary::Le, b)]);
                return Formula {
                    size,
                    expr: if test.holds { chain } else { Expr::unary(Unary::Not, chain) },
                };
            }
        };
        Formula { size, expr: Expr::binary(if test.holds { if_so } else { if_not }, a, b) }
    }
}
