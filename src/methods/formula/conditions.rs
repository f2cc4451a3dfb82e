//! Comparisons of terms, and short decisions made of them.

use super::terms::{Row, Terms};
use super::{Mask, SAMPLES, Sample};
use crate::Result;
use crate::budget::{Lease, Meter};
use rustc_hash::FxHashMap;

/// How many ways to begin a decision are followed, by how many tests it may still have.
const BREADTH: [usize; 4] = [0, 3, 4, 10];
/// How many of the plainest tests are tried as the condition of an `if`.
const PLAIN_TESTS: usize = 80;

/// A formula's size and text.
type Found = (usize, String);
/// Gives the left operand, from the result and the right one.
type Undo = fn(i32, i32) -> i32;

#[derive(Clone, Copy)]
enum Relation {
    Equal,
    AtMost,
    Below,
    /// `0 < a <= b`
    PositiveAtMost,
}

#[derive(Clone, Copy)]
struct Test {
    relation: Relation,
    terms: [usize; 2],
    size: usize,
}

pub(super) struct Conditions {
    values: Row,
    /// The samples on which each test holds, the smallest tests first.
    masks: Vec<Mask>,
    tests: Vec<Test>,
    /// By the mask or its complement, whichever leaves out the first sample.
    known: FxHashMap<Mask, usize>,
    lease: Lease,
}

#[inline(always)]
fn mask(a: &Row, b: &Row, holds: impl Fn(i32, i32) -> bool) -> Mask {
    let flags: [u8; SAMPLES] = std::array::from_fn(|at| holds(a[at], b[at]).into());
    let packed = |at: usize| {
        (u64::from_le_bytes(flags.as_chunks().0[at]).wrapping_mul(0x0102_0408_1020_4080) >> 56)
            as u8
    };
    Mask::from_le_bytes(std::array::from_fn(packed))
}

fn key(mask: Mask) -> Mask {
    if mask & 1 == 0 { mask } else { !mask }
}

fn smallest(options: impl IntoIterator<Item = Option<Found>>) -> Option<Found> {
    options.into_iter().flatten().min_by_key(|found| (found.0, found.1.len()))
}

impl Conditions {
    pub(super) fn new(samples: &[Sample]) -> Self {
        let (masks, tests, known, lease) = Default::default();
        Self { values: std::array::from_fn(|at| samples[at].value), masks, tests, known, lease }
    }

    /// Adds the comparisons that the newest size of terms allows: of those terms with the very
    /// smallest, and of pairs of the same total size.
    fn compare(&mut self, terms: &Terms, meter: &Meter) -> Result<()> {
        let total = terms.size() + 1;
        for small in 1..=total / 2 {
            for a in terms.by_size[total - small].clone() {
                for b in terms.by_size[small]
                    .clone()
                    .filter(|&b| b < a && !(terms.is_constant(a) && terms.is_constant(b)))
                {
                    if self.tests.len() > 1000 + 4 * terms.len() {
                        return Ok(());
                    }
                    meter.tick(16)?;
                    let pair = if terms.is_constant(a) || (total == 2 && !terms.is_constant(b)) {
                        [b, a]
                    } else {
                        [a, b]
                    };
                    let [left, right] = pair.map(|term| &terms.rows[term]);
                    let (equal, below) =
                        (mask(left, right, |a, b| a == b), mask(left, right, |a, b| a < b));
                    let mut masks = vec![
                        (equal, Relation::Equal, 1),
                        (equal | below, Relation::AtMost, 1),
                        (below, Relation::Below, 1),
                    ];
                    masks.extend((total <= 5).then(|| {
                        (mask(left, right, |a, b| 0 < a && a <= b), Relation::PositiveAtMost, 3)
                    }));
                    for (mask, relation, extra) in masks {
                        // A long comparison with no constant side is short to write and slow to read.
                        let (next, size) = (
                            self.tests.len(),
                            total
                                + extra
                                + if total > 4 && !terms.is_constant(b) { 2 + small } else { 0 },
                        );
                        let at = *self.known.entry(key(mask)).or_insert(next);
                        if at == next {
                            self.lease.add(128, meter)?;
                            self.masks.push(mask);
                            self.tests.push(Test { relation, terms: pair, size });
                        } else if size < self.tests[at].size {
                            (self.masks[at], self.tests[at]) =
                                (mask, Test { relation, terms: pair, size });
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// A test, or its opposite.
    fn say(&self, terms: &Terms, test: usize, holds: bool) -> Found {
        let Test { relation, terms: pair, size } = self.tests[test];
        let [a, b] = pair.map(|term| terms.text(term));
        let text = match (relation, holds) {
            (Relation::Equal, _) => format!("{a} {} {b}", if holds { "==" } else { "!=" }),
            (Relation::AtMost, _) => format!("{a} {} {b}", if holds { "<=" } else { ">" }),
            (Relation::Below, _) => format!("{a} {} {b}", if holds { "<" } else { ">=" }),
            (Relation::PositiveAtMost, _) => {
                format!("{}0 < {a} <= {b}", if holds { "" } else { "not " })
            }
        };
        (size, text)
    }

    /// The tests that are plain enough to be one of several.
    fn plain(&self) -> &[Mask] {
        &self.masks[..self.masks.len().min(8000 + self.masks.len() / 8)]
    }

    /// One test that agrees with `wanted` on the samples in `care`.
    fn single(
        &self,
        terms: &Terms,
        wanted: Mask,
        care: Mask,
        meter: &Meter,
    ) -> Result<Option<Found>> {
        let masks = if care == !0 { &self.masks } else { self.plain() };
        meter.tick(masks.len() / 8)?;
        let found = masks.iter().position(|mask| [0, care].contains(&((mask ^ wanted) & care)));
        Ok(found.map(|test| self.say(terms, test, (self.masks[test] ^ wanted) & care == 0)))
    }

    /// The tests and opposites that hold somewhere in `care` and there only within `allowed`,
    /// best first: covering much, and small.
    fn pure(&self, allowed: Mask, care: Mask, count: usize) -> Vec<(usize, bool, Mask)> {
        let all = (allowed & care).count_ones().max(1) as usize;
        let mut best: Vec<(usize, (usize, bool, Mask))> = Vec::new();
        for (test, &mask) in self.plain().iter().enumerate() {
            for (holds, covered) in [(true, mask & care), (false, !mask & care)] {
                if covered != 0 && covered & !allowed == 0 {
                    let demerit =
                        100 + 8 * self.tests[test].size - 100 * covered.count_ones() as usize / all;
                    let place = best.partition_point(|other| other.0 <= demerit);
                    if place < count && best.iter().all(|other| other.1.2 != covered) {
                        best.insert(place, (demerit, (test, holds, covered)));
                        best.truncate(count);
                    }
                }
            }
        }
        best.into_iter().map(|found| found.1).collect()
    }

    /// Up to `more + 1` tests, joined by `and` and `or`, that agree with `wanted` on `care`.
    fn decide(
        &self,
        terms: &Terms,
        wanted: Mask,
        care: Mask,
        more: usize,
        meter: &Meter,
    ) -> Result<Option<Found>> {
        let mut best = self.single(terms, wanted, care, meter)?;
        if more == 0 || best.as_ref().is_some_and(|found| found.0 <= 7) {
            return Ok(best);
        }
        for (side, word) in [(wanted, "or"), (!wanted, "and")] {
            meter.tick(self.masks.len() / 4)?;
            for (test, holds, covered) in self.pure(side, care, BREADTH[more].div_ceil(2)) {
                let (size, first) = self.say(terms, test, holds == (word == "or"));
                if best.as_ref().is_none_or(|best| size + 4 < best.0) {
                    let rest = self.decide(terms, wanted, care & !covered, more - 1, meter)?;
                    let join =
                        |rest: Found| (size + 1 + rest.0, format!("({first}) {word} ({})", rest.1));
                    best = smallest([best, rest.map(join)]);
                }
            }
        }
        Ok(best)
    }

    /// Formulas that fit the samples, given one more size of terms.
    pub(super) fn formulas(
        &mut self,
        terms: &Terms,
        grundy: bool,
        meter: &Meter,
    ) -> Result<Vec<Found>> {
        self.compare(terms, meter)?;
        if grundy {
            return Ok([self.combined(terms, meter)?, self.by_cases(terms, meter)?]
                .into_iter()
                .flatten()
                .collect());
        }
        let wanted = mask(&self.values, &self.values, |value, _| value != 0);
        if key(wanted) == 0 {
            return Ok(vec![(1, format!("0 {} 0", if wanted == 0 { "!=" } else { "==" }))]);
        }
        let mut found =
            vec![self.decide(terms, wanted, !0, 3, meter)?, self.membership(terms, wanted, meter)?];
        if found.iter().flatten().all(|found| found.0 > 10) {
            for test in 0..self.tests.len().min(PLAIN_TESTS) {
                let Some(then) = self.single(terms, wanted, self.masks[test], meter)? else {
                    continue;
                };
                let (condition, otherwise) = (
                    self.say(terms, test, true),
                    self.single(terms, wanted, !self.masks[test], meter)?,
                );
                let text = |other: Found| {
                    (
                        condition.0 + then.0 + other.0,
                        format!("if {} then {} else {}", condition.1, then.1, other.1),
                    )
                };
                found.push(otherwise.map(text));
            }
            let agreeing = (0..self.tests.len().min(2000)).map(|test| {
                let other = *self.known.get(&key(self.masks[test] ^ wanted))?;
                let (first, second) = (
                    self.say(terms, test, true),
                    self.say(terms, other, self.masks[test] ^ self.masks[other] == wanted),
                );
                Some((first.0 + second.0 + 6, format!("({}) != ({})", first.1, second.1)))
            });
            found.push(smallest(agreeing));
        }
        Ok(found.into_iter().flatten().collect())
    }

    /// `t in {…}`, for a term whose few values each go with one outcome.
    fn membership(&self, terms: &Terms, wanted: Mask, meter: &Meter) -> Result<Option<Found>> {
        meter.tick(terms.len())?;
        let fits = |term: usize| {
            let mut sets = [0u64; 2];
            for (at, &value) in terms.rows[term].iter().enumerate() {
                sets[(wanted >> at & 1) as usize] |= 1u64.checked_shl(value as u32)?;
                (sets[0] & sets[1] == 0).then_some(())?;
            }
            let won = sets[1].count_ones() <= sets[0].count_ones() + 1;
            let members: Vec<_> = (0..64)
                .filter(|value| sets[usize::from(won)] >> value & 1 == 1)
                .map(|value| value.to_string())
                .collect();
            let text = format!(
                "{}{} in {{{}}}",
                if won { "" } else { "not " },
                terms.text(term),
                members.join(", ")
            );
            Some((terms.size_of(term) + 2 + members.len(), text))
        };
        Ok((0..terms.len()).find_map(fits))
    }

    /// The value as one term, or as two joined by an operation that can be undone.
    fn combined(&self, terms: &Terms, meter: &Meter) -> Result<Option<Found>> {
        let mut best = terms.find(&self.values).map(|term| (terms.size_of(term), terms.text(term)));
        let undo: [(&str, Undo); 3] =
            [("+", i32::wrapping_sub), ("-", i32::wrapping_add), ("^", |a, b| a ^ b)];
        for (b, (op, undo)) in (0..terms.len().min(20_000)).flat_map(|b| undo.map(|undo| (b, undo)))
        {
            meter.tick(8)?;
            if best.as_ref().is_some_and(|best| best.0 <= 2 * terms.size_of(b) + 1) {
                break;
            }
            let joined =
                terms.find(&std::array::from_fn(|at| undo(self.values[at], terms.rows[b][at])));
            best = smallest([
                best,
                joined.map(|a| {
                    (
                        terms.size_of(a) + terms.size_of(b) + 1,
                        format!("{} {op} {}", terms.text(a), terms.text(b)),
                    )
                }),
            ]);
        }
        Ok(best)
    }

    /// The value as `if … then … else if …`, taking at each step the case that settles the most.
    fn by_cases(&self, terms: &Terms, meter: &Meter) -> Result<Option<Found>> {
        meter.tick(4 * terms.len())?;
        let right: Vec<Mask> =
            terms.rows.iter().map(|row| mask(row, &self.values, |a, b| a == b)).collect();
        let (mut care, mut size, mut text): (Mask, _, _) = (!0, 0, String::new());
        for _ in 0..4 {
            if let Some(last) = right.iter().position(|right| care & !right == 0) {
                return Ok(Some((size + terms.size_of(last), text + &terms.text(last))));
            }
            let mut likely: Vec<usize> = (0..right.len()).collect();
            likely.sort_by_cached_key(|&term| {
                1000 + 4 * terms.size_of(term)
                    - 100 * (right[term] & care).count_ones() as usize / care.count_ones() as usize
            });
            meter.tick(self.masks.len())?;
            let mut seen = rustc_hash::FxHashSet::default();
            let likely = likely.into_iter().filter(|&term| seen.insert(right[term] & care)).take(6);
            let cases =
                likely.filter_map(|term| Some((term, self.pure(right[term], care, 1).pop()?)));
            let merit = |&(term, (test, _, covered)): &(usize, (usize, bool, Mask))| {
                1000 + 3 * (terms.size_of(term) + self.tests[test].size)
                    - covered.count_ones() as usize
            };
            let Some((term, (test, holds, covered))) = cases.min_by_key(merit) else { break };
            let condition = self.say(terms, test, holds);
            text += &format!("if {} then {} else ", condition.1, terms.text(term));
            (care, size) = (care & !covered, size + condition.0 + terms.size_of(term) + 1);
        }
        Ok(None)
    }
}
