//! The predicates for decision learning: comparisons of two terms, up to observational equivalence.

use super::terms::Terms;
use super::{Formula, Mask, Sample};
use base::budget::{Lease, Meter};
use base::{OrderBy, Result};
use rules::Expr;
use rules::operator::Binary;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// A terminal of at least this size is compared with 0 and 1 alone, since there are so many.
const LARGE_TERMINAL: usize = 5;
/// About how many comparisons are plain by their size, and how many more for being about one terminal.
const SMALLEST_PLAIN: usize = 8000;
const TERMINALS_PLAIN: usize = 50_000;

#[derive(Clone, Copy)]
pub(super) enum Relation {
    Equal,
    AtMost,
    Below,
    /// `0 < a <= b`
    PositiveAtMost,
    /// Of the first term.
    Even,
    /// One of the grammar's conditions, whose index is in the place of the first term.
    Condition,
}

#[derive(Clone, Copy)]
pub(super) struct Comparison {
    pub(super) relation: Relation,
    pub(super) terms: [usize; 2],
    pub(super) size: usize,
}

/// A comparison by its index, or its opposite.
#[derive(Clone, Copy)]
pub(super) struct Test {
    pub(super) index: usize,
    pub(super) holds: bool,
}

#[derive(Default)]
pub(super) struct Comparisons {
    /// The samples on which each holds.
    pub(super) masks: Vec<Mask>,
    all: Vec<Comparison>,
    /// Those that are plain enough to be one of several, with their indices, the smallest first.
    pub(super) plain: Vec<(Mask, usize)>,
    /// The index of each, by the mask or its complement, whichever leaves out the first sample.
    by_mask: FxHashMap<Mask, usize>,
    lease: Lease,
}

fn key(mask: Mask) -> Mask {
    if mask.has(0) { !mask } else { mask }
}

impl Comparisons {
    pub(super) fn size(&self, index: usize) -> usize {
        self.all[index].size
    }

    pub(super) fn is_parity(&self, index: usize) -> bool {
        matches!(self.all[index].relation, Relation::Even)
    }

    /// Whether it says that a constant divides a term.
    pub(super) fn is_divisibility(&self, index: usize, terms: &Terms) -> bool {
        let Comparison { relation, terms: [a, b], .. } = self.all[index];
        let is_zero = || terms.is_constant(b) && terms.rows[b][0] == 0;
        self.is_parity(index)
            || (matches!(relation, Relation::Equal) && terms.is_remainder(a) && is_zero())
    }

    /// The test that holds on exactly these samples.
    pub(super) fn find(&self, mask: Mask) -> Option<Test> {
        self.by_mask.get(&key(mask)).map(|&index| Test { index, holds: self.masks[index] == mask })
    }

    /// Adds those that the newest size of terms allows. After an error it can be called again.
    pub(super) fn extend(
        &mut self,
        terms: &Terms,
        samples: &[Sample],
        meter: &Meter,
    ) -> Result<()> {
        let size = terms.size();
        for (index, condition) in terms.grammar.conditions.iter().enumerate().filter(|_| size == 1)
        {
            let (relation, size) = (Relation::Condition, condition.size);
            let comparison = Comparison { relation, terms: [index; 2], size };
            self.add(Mask::of(|at| samples[at].conditions[index]), comparison, meter)?;
        }
        let least_two = [0, 1].map(|constant| terms.find(&[constant; super::SAMPLES]));
        for terminal in terms.by_size[size].clone().filter(|&term| terms.is_terminal(term)) {
            self.add_parity(terms, terminal, meter)?;
            for constant in least_two.into_iter().flatten().filter(|_| size > 1) {
                self.compare(terms, terminal, constant, meter)?;
            }
        }
        self.add_pairs(terms, meter)?;
        self.choose_plain(terms, meter)
    }

    /// The pairs whose sizes add up to one more than the newest, until there are too many.
    fn add_pairs(&mut self, terms: &Terms, meter: &Meter) -> Result<()> {
        let (total, most) = (
            terms.size() + 1,
            self.all.len().min(3 * terms.terminals()) + 1000 + 4 * terms.built(),
        );
        for small in 1..=total / 2 {
            for a in terms.by_size[total - small].clone() {
                if terms.is_terminal(a) && total - small >= LARGE_TERMINAL {
                    continue;
                }
                if self.all.len() > most {
                    return Ok(());
                }
                if small == 1 {
                    self.add_parity(terms, a, meter)?;
                }
                for b in terms.by_size[small].clone().take_while(|&b| b < a) {
                    if !terms.is_constant(a) || !terms.is_constant(b) {
                        self.compare(terms, a, b, meter)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn choose_plain(&mut self, terms: &Terms, meter: &Meter) -> Result<()> {
        meter.tick(3 * self.all.len())?;
        let mut order: Vec<usize> = (0..self.all.len()).collect();
        order.order_by(|&index| self.all[index].size);
        let rest = order.split_off(order.len().min(SMALLEST_PLAIN + terms.built() / 2));
        let is_of_terminal = |index: &usize| {
            let Comparison { relation, terms: [a, b], .. } = self.all[*index];
            matches!(relation, Relation::Condition)
                || (terms.is_terminal(a) && (a == b || terms.is_constant(b)))
        };
        order.extend(rest.into_iter().filter(is_of_terminal).take(TERMINALS_PLAIN));
        self.plain = order.into_iter().map(|index| (self.masks[index], index)).collect();
        Ok(())
    }

    fn add_parity(&mut self, terms: &Terms, term: usize, meter: &Meter) -> Result<()> {
        meter.tick(24)?;
        let row = &terms.rows[term];
        // Of a term that is only ever 0 or 1, a person would not ask that.
        let size =
            terms.size() + if row.iter().all(|value| (0..=1).contains(value)) { 4 } else { 3 };
        let comparison = Comparison { relation: Relation::Even, terms: [term; 2], size };
        self.add(Mask::of(|at| row[at] & 1 == 0), comparison, meter)
    }

    /// `b` is no larger than `a`.
    fn compare(&mut self, terms: &Terms, a: usize, b: usize, meter: &Meter) -> Result<()> {
        meter.tick(56)?;
        let total = terms.size() + 1;
        // A constant is written on the right, and two plain variables in the order of declaration.
        let swaps = terms.is_constant(a) || (total == 2 && !terms.is_constant(b));
        let pair = if swaps { [b, a] } else { [a, b] };
        // A long comparison with no constant side is short to write and slow to read.
        let size =
            if total > 4 && !terms.is_constant(b) { total + 1 + terms.size_of(b) } else { total };
        let [left, right] = pair.map(|term| &terms.rows[term]);
        let equal = Mask::relating(left, right, |a, b| a == b);
        let below = Mask::relating(left, right, |a, b| a < b);
        let mut add = |mask, relation, added: usize| {
            self.add(mask, Comparison { relation, terms: pair, size: size + added }, meter)
        };
        add(equal, Relation::Equal, 1)?;
        add(equal | below, Relation::AtMost, 1)?;
        if !equal.is_empty() {
            add(below, Relation::Below, 1)?;
        }
        if total <= 5 && !terms.is_constant(pair[1]) {
            add(Mask::relating(left, right, |a, b| 0 < a && a <= b), Relation::PositiveAtMost, 3)?;
        }
        Ok(())
    }

    fn add(&mut self, mask: Mask, comparison: Comparison, meter: &Meter) -> Result<()> {
        match self.by_mask.entry(key(mask)) {
            Entry::Occupied(entry) if comparison.size < self.all[*entry.get()].size => {
                self.masks[*entry.get()] = mask;
                self.all[*entry.get()] = comparison;
            }
            Entry::Occupied(_) => {}
            Entry::Vacant(entry) => {
                self.lease.add(256, meter)?;
                entry.insert(self.all.len());
                self.masks.push(mask);
                self.all.push(comparison);
            }
        }
        Ok(())
    }

    pub(super) fn formula(&self, terms: &Terms, test: Test) -> Formula {
        self.all[test.index].formula(terms, test.holds)
    }
}

impl Comparison {
    /// The comparison itself, or else its opposite.
    pub(super) fn formula(self, terms: &Terms, holds: bool) -> Formula {
        let [a, b] = self.terms.map(|term| move || terms.expr(term));
        let expr = match self.relation {
            Relation::Equal => a().join(Binary::Eq, b()),
            Relation::AtMost => a().join(Binary::Le, b()),
            Relation::Below => a().join(Binary::Lt, b()),
            Relation::Even => a().with(Binary::Mod, 2).with(Binary::Eq, 0),
            Relation::Condition => terms.grammar.conditions[self.terms[0]].expr.clone(),
            Relation::PositiveAtMost => {
                Expr::Chain(Expr::number(0).into(), vec![(Binary::Lt, a()), (Binary::Le, b())])
            }
        };
        Formula::new(if holds { expr } else { expr.negated() }, self.size)
    }
}
