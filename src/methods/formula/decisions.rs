//! Joins terms and comparisons into formulas that fit the samples.

use super::comparisons::{Comparisons, Test, mask};
use super::operations::Operation;
use super::terms::Terms;
use super::{Formula, Mask, Row};
use crate::budget::Meter;
use crate::language::expr::{Domain, Items};
use crate::language::operator::{Binary, Fold, Unary};
use crate::language::{Expr, Rules};
use crate::{Int, Result};
use rustc_hash::FxHashSet;

const EVERY_SAMPLE: Mask = !0;
/// How many ways to begin a decision are followed, by how many more tests it may have.
const BREADTH: [usize; 4] = [0, 2, 2, 5];
/// A single test of this size is not improved on by joining several.
const SHORT: usize = 7;
/// Past this size, other forms than `and` and `or` are tried too.
const LONG: usize = 10;
/// How many of the plainest tests are tried as the condition of an `if`, and as one side of `!=`.
const IF_CONDITIONS: usize = 80;
const COMPARED_TESTS: usize = 2000;
/// How many of the smallest terms are tried as the right side of the value.
const UNDONE_TERMS: usize = 20_000;
const MOST_CASES: usize = 4;
const TERMS_PER_CASE: usize = 6;

pub(super) struct Decisions<'a> {
    pub(super) rules: &'a Rules,
    pub(super) terms: &'a Terms,
    pub(super) comparisons: &'a Comparisons,
    pub(super) meter: &'a Meter,
}

/// A test, and the samples of interest on which it holds.
#[derive(Clone, Copy)]
struct Cover {
    test: Test,
    covered: Mask,
}

fn percent(part: Mask, whole: Mask) -> usize {
    100 * part.count_ones() as usize / whole.count_ones().max(1) as usize
}

/// The remainders of a set's members. Both sets are bit masks.
fn remainders(set: u64, modulus: u32) -> u64 {
    (0..u64::BITS)
        .filter(|value| set >> value & 1 == 1)
        .fold(0, |found, value| found | 1 << (value % modulus))
}

/// The condition that a term has one of the won values, by listing those or the lost ones.
fn listing(term: Formula, lost: u64, won: u64) -> Formula {
    let lists_won = won.count_ones() <= lost.count_ones() + 1;
    let listed = if lists_won { won } else { lost };
    let members: Vec<_> = (0..64).filter(|value| listed >> value & 1 == 1).map(Int::of).collect();
    let size = term.size + 2 + members.len();
    let expr = match (&members[..], lists_won) {
        ([only], true) => Expr::binary(Binary::Eq, term.expr, Expr::Const(only.clone())),
        ([only], false) => Expr::binary(Binary::Ne, term.expr, Expr::Const(only.clone())),
        (_, true) => Expr::In(term.expr.into(), Domain::Constants(members.into()).into()),
        (_, false) => Expr::unary(
            Unary::Not,
            Expr::In(term.expr.into(), Domain::Constants(members.into()).into()),
        ),
    };
    Formula { size, expr }
}

impl Decisions<'_> {
    /// Conditions that hold on the samples where the value is not 0.
    pub(super) fn conditions(&self, values: &Row) -> Result<Vec<Formula>> {
        let wanted = mask(values, values, |value, _| value != 0);
        if wanted == 0 || wanted == EVERY_SAMPLE {
            return Ok(vec![Formula { size: 1, expr: Expr::Truth(wanted != 0) }]);
        }
        let mut found = Vec::new();
        found.extend(self.joined(wanted, EVERY_SAMPLE, BREADTH.len() - 1)?);
        found.extend(self.membership(wanted)?);
        if found.iter().all(|formula| formula.size > LONG) {
            found.extend(self.conditionals(wanted)?);
            found.extend(self.disagreement(wanted)?);
        }
        Ok(found)
    }

    /// Numbers that have these values.
    pub(super) fn numbers(&self, values: &Row) -> Result<Vec<Formula>> {
        Ok(self.combined(values)?.into_iter().chain(self.by_cases(values)?).collect())
    }

    fn test(&self, test: Test) -> Formula {
        self.comparisons.formula(self.terms, test)
    }

    /// The smaller by size, and then as written.
    fn smaller(&self, a: Option<Formula>, b: Option<Formula>) -> Option<Formula> {
        match (a, b) {
            (Some(a), Some(b)) => {
                let written = |formula: &Formula| self.rules.notation(&formula.expr).len();
                let order = b.size.cmp(&a.size).then_with(|| written(&b).cmp(&written(&a)));
                Some(if order.is_lt() { b } else { a })
            }
            (a, b) => a.or(b),
        }
    }

    /// The comparisons that are plain enough to be one of several.
    fn plain(&self) -> &[Mask] {
        let masks = &self.comparisons.masks;
        &masks[..masks.len().min(8000 + masks.len() / 8)]
    }

    /// One test that agrees with `wanted` on the samples in `care`.
    fn single(&self, wanted: Mask, care: Mask) -> Result<Option<Formula>> {
        if care == EVERY_SAMPLE {
            return Ok(self.comparisons.find(wanted).map(|test| self.test(test)));
        }
        let masks = self.plain();
        self.meter.tick(masks.len() / 8)?;
        let differs = |mask: &Mask| (mask ^ wanted) & care;
        let index = masks.iter().position(|mask| differs(mask) == 0 || differs(mask) == care);
        Ok(index.map(|index| self.test(Test { index, holds: differs(&masks[index]) == 0 })))
    }

    /// Up to `count` tests that hold somewhere in `care`, and there only within `allowed`.
    /// The best are first: they cover much, and are small.
    fn covers(&self, allowed: Mask, care: Mask, count: usize) -> Result<Vec<Cover>> {
        self.meter.tick(self.plain().len() / 2)?;
        let mut best: Vec<(usize, Cover)> = Vec::new();
        for (index, &mask) in self.plain().iter().enumerate() {
            for (holds, covered) in [(true, mask & care), (false, !mask & care)] {
                if covered == 0 || covered & !allowed != 0 {
                    continue;
                }
                let demerit =
                    100 + 8 * self.comparisons.size(index) - percent(covered, allowed & care);
                let place = best.partition_point(|(other, _)| *other <= demerit);
                if place < count && best.iter().all(|(_, other)| other.covered != covered) {
                    best.insert(place, (demerit, Cover { test: Test { index, holds }, covered }));
                    best.truncate(count);
                }
            }
        }
        Ok(best.into_iter().map(|(_, cover)| cover).collect())
    }

    /// Up to `more + 1` tests, joined by `and` and `or`, that agree with `wanted` on `care`.
    fn joined(&self, wanted: Mask, care: Mask, more: usize) -> Result<Option<Formula>> {
        let mut best = self.single(wanted, care)?;
        if more == 0 || best.as_ref().is_some_and(|best| best.size <= SHORT) {
            return Ok(best);
        }
        // A test that holds only where the whole does can begin an `or`. Its mirror image begins an `and`.
        for (side, fold) in [(wanted, Fold::Any), (!wanted, Fold::All)] {
            for Cover { test, covered } in self.covers(side, care, BREADTH[more])? {
                let first = self.test(Test { holds: test.holds == (fold == Fold::Any), ..test });
                if best.as_ref().is_some_and(|best| best.size <= first.size + 4) {
                    continue;
                }
                let Some(rest) = self.joined(wanted, care & !covered, more - 1)? else { continue };
                let mut items = vec![first.expr];
                match rest.expr {
                    Expr::Fold(inner, Items::List(more)) if inner == fold => items.extend(more),
                    other => items.push(other),
                }
                let whole = Formula {
                    size: first.size + 1 + rest.size,
                    expr: Expr::Fold(fold, Items::List(items)),
                };
                best = self.smaller(best, Some(whole));
            }
        }
        Ok(best)
    }

    /// `if a then b else c`, of three tests.
    fn conditionals(&self, wanted: Mask) -> Result<Vec<Formula>> {
        let mut found = Vec::new();
        for (index, &mask) in self.comparisons.masks.iter().enumerate().take(IF_CONDITIONS) {
            let Some(then) = self.single(wanted, mask)? else { continue };
            let Some(otherwise) = self.single(wanted, !mask)? else { continue };
            let condition = self.test(Test { index, holds: true });
            let size = condition.size + then.size + otherwise.size;
            found.push(Formula {
                size,
                expr: Expr::If([condition.expr, then.expr, otherwise.expr].into()),
            });
        }
        Ok(found)
    }

    /// `a != b`, of two tests.
    fn disagreement(&self, wanted: Mask) -> Result<Option<Formula>> {
        let mut best = None;
        for (index, &mask) in self.comparisons.masks.iter().enumerate().take(COMPARED_TESTS) {
            self.meter.tick(2)?;
            let Some(other) = self.comparisons.find(mask ^ wanted) else { continue };
            let [first, second] = [Test { index, holds: true }, other].map(|test| self.test(test));
            let expr = Expr::binary(Binary::Ne, first.expr, second.expr);
            best = self.smaller(best, Some(Formula { size: first.size + second.size + 6, expr }));
        }
        Ok(best)
    }

    /// `t in {…}`, for a term whose few values each go with one outcome.
    fn membership(&self, wanted: Mask) -> Result<Option<Formula>> {
        self.meter.tick(2 * self.terms.len())?;
        // The term's values at the lost samples and at the won ones, as sets of bits.
        let values_by_outcome = |row: &Row| {
            let mut sets = [0u64; 2];
            for (at, &value) in row.iter().enumerate() {
                sets[(wanted >> at & 1) as usize] |= 1u64.checked_shl(value as u32)?;
                if sets[0] & sets[1] != 0 {
                    return None;
                }
            }
            Some(sets)
        };
        let found = self
            .terms
            .rows
            .iter()
            .enumerate()
            .find_map(|(term, row)| Some((term, values_by_outcome(row)?)));
        let Some((term, [lost, won])) = found else { return Ok(None) };
        // Values that alternate over at least two rounds are a remainder, and not a list.
        let largest = (lost | won).checked_ilog2().unwrap_or(0);
        let term = self.terms.formula(term);
        for modulus in 2..=largest.div_ceil(2) {
            let [lost, won] = [lost, won].map(|set| remainders(set, modulus));
            if lost & won == 0 {
                let expr = Expr::binary(Binary::Mod, term.expr, Expr::number(modulus.into()));
                return Ok(Some(listing(Formula { size: term.size + 1, expr }, lost, won)));
            }
        }
        Ok(Some(listing(term, lost, won)))
    }

    /// The value as one term, or as two joined by an operation that can be undone.
    fn combined(&self, values: &Row) -> Result<Option<Formula>> {
        let terms = self.terms;
        let mut best = terms.find(values).map(|term| terms.formula(term));
        for right in 0..terms.len().min(UNDONE_TERMS) {
            if best.as_ref().is_some_and(|best| best.size <= 2 * terms.size_of(right) + 1) {
                break;
            }
            self.meter.tick(40)?;
            let undone = |undo: fn(i32, i32) -> i32| {
                std::array::from_fn(|at| undo(values[at], terms.rows[right][at]))
            };
            let lefts = [
                (Operation::Add, undone(i32::wrapping_sub)),
                (Operation::Subtract, undone(i32::wrapping_add)),
                (Operation::Xor, undone(|a, b| a ^ b)),
            ];
            for (operation, row) in lefts {
                let Some(left) = terms.find(&row) else { continue };
                let size = terms.size_of(left) + terms.size_of(right) + 1;
                best = self.smaller(
                    best,
                    Some(Formula {
                        size,
                        expr: operation.expr(terms.expr(left), terms.expr(right)),
                    }),
                );
            }
        }
        Ok(best)
    }

    /// The value as `if … then … else if …`, taking at each step the case that settles the most.
    fn by_cases(&self, values: &Row) -> Result<Option<Formula>> {
        self.meter.tick(6 * self.terms.len())?;
        let right: Vec<Mask> =
            self.terms.rows.iter().map(|row| mask(row, values, |a, b| a == b)).collect();
        let mut care = EVERY_SAMPLE;
        let mut cases: Vec<(Formula, Formula)> = Vec::new();
        while cases.len() < MOST_CASES {
            if let Some(last) = right.iter().position(|right| care & !right == 0) {
                let mut whole = self.terms.formula(last);
                for (condition, then) in cases.into_iter().rev() {
                    let size = condition.size + then.size + 1 + whole.size;
                    whole = Formula {
                        size,
                        expr: Expr::If([condition.expr, then.expr, whole.expr].into()),
                    };
                }
                return Ok(Some(whole));
            }
            let Some((term, cover)) = self.best_case(&right, care)? else { break };
            cases.push((self.test(cover.test), self.terms.formula(term)));
            care &= !cover.covered;
        }
        Ok(None)
    }

    /// A term, and a test under which it is right. `right` has the samples at which each term is.
    fn best_case(&self, right: &[Mask], care: Mask) -> Result<Option<(usize, Cover)>> {
        self.meter.tick(6 * right.len())?;
        let mut likely: Vec<usize> = (0..right.len()).collect();
        likely.sort_by_cached_key(|&term| {
            100 + 4 * self.terms.size_of(term) - percent(right[term] & care, care)
        });
        let mut seen = FxHashSet::default();
        let mut cases = Vec::new();
        for term in
            likely.into_iter().filter(|&term| seen.insert(right[term] & care)).take(TERMS_PER_CASE)
        {
            cases.extend(self.covers(right[term], care, 1)?.pop().map(|cover| (term, cover)));
        }
        Ok(cases.into_iter().min_by_key(|(term, cover)| {
            let size = self.terms.size_of(*term) + self.comparisons.size(cover.test.index);
            3 * size as i64 - i64::from(cover.covered.count_ones())
        }))
    }
}
