//! Numeric terms, built by size.

use super::{SAMPLES, Sample, Vocabulary};
use crate::Result;
use crate::budget::{Lease, Meter};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::ops::Range;

pub(super) type Row = [i32; SAMPLES];
const LARGEST_SIZE: usize = 12;

/// An operation: its text around the operands `A` and `B`, the size it adds, and its values.
struct Operation {
    form: &'static str,
    size: usize,
    symmetric: bool,
    apply: fn(&Row, &Row) -> Option<Row>,
}

#[inline(always)]
fn each(a: &Row, b: &Row, apply: impl Fn(i32, i32) -> i32) -> Option<Row> {
    Some(std::array::from_fn(|at| apply(a[at], b[at])))
}

fn within(row: &Row, range: Range<i32>) -> Option<()> {
    row.iter().fold(true, |all, value| all & range.contains(value)).then_some(())
}

/// Exact for numbers of this size, and it vectorises where integer division does not.
#[inline(always)]
fn quotient(a: i32, b: i32) -> i32 {
    let truncated = (f64::from(a) / f64::from(b)) as i32;
    truncated - i32::from(truncated.wrapping_mul(b) > a)
}

/// Rows stay within this, so that no operation on two of them overflows.
const SAFE: Range<i32> = -(1 << 29)..1 << 29;
const POSITIVE: Range<i32> = 1..SAFE.end;
const NATURAL: Range<i32> = 0..SAFE.end;

const BINARY: [Operation; 13] = [
    Operation { form: "A + B", size: 1, symmetric: true, apply: |a, b| each(a, b, |a, b| a + b) },
    Operation { form: "A - B", size: 1, symmetric: false, apply: |a, b| each(a, b, |a, b| a - b) },
    Operation {
        form: "A % B",
        size: 1,
        symmetric: false,
        apply: |a, b| within(b, POSITIVE).and_then(|()| each(a, b, |a, b| a - b * quotient(a, b))),
    },
    Operation {
        form: "A / B",
        size: 2,
        symmetric: false,
        apply: |a, b| within(b, POSITIVE).and_then(|()| each(a, b, quotient)),
    },
    Operation {
        form: "B * A",
        size: 1,
        symmetric: true,
        apply: |a, b| each(a, b, i32::saturating_mul),
    },
    Operation {
        form: "A * B",
        size: 3,
        symmetric: true,
        apply: |a, b| each(a, b, i32::saturating_mul),
    },
    Operation {
        form: "A ^ B",
        size: 3,
        symmetric: true,
        apply: |a, b| {
            within(a, NATURAL).and(within(b, NATURAL)).and_then(|()| each(a, b, |a, b| a ^ b))
        },
    },
    Operation { form: "min(A, B)", size: 2, symmetric: true, apply: |a, b| each(a, b, i32::min) },
    Operation { form: "max(A, B)", size: 2, symmetric: true, apply: |a, b| each(a, b, i32::max) },
    Operation {
        form: "abs(A - B)",
        size: 2,
        symmetric: true,
        apply: |a, b| each(a, b, |a, b| (a - b).abs()),
    },
    Operation {
        form: "A & B",
        size: 3,
        symmetric: true,
        apply: |a, b| {
            within(a, NATURAL).and(within(b, NATURAL)).and_then(|()| each(a, b, |a, b| a & b))
        },
    },
    Operation {
        form: "A | B",
        size: 3,
        symmetric: true,
        apply: |a, b| {
            within(a, NATURAL).and(within(b, NATURAL)).and_then(|()| each(a, b, |a, b| a | b))
        },
    },
    Operation {
        form: "gcd(A, B)",
        size: 4,
        symmetric: true,
        apply: |a, b| within(a, NATURAL).and(within(b, NATURAL)).and_then(|()| each(a, b, gcd)),
    },
];

/// A function's text, the size it adds, and its values.
type Function = (&'static str, usize, fn(i32) -> i32);

/// These are applied to natural numbers only. Automata express the first.
const UNARY: [Function; 5] = [
    ("lowbit(A)", 3, |a| a & -a),
    ("trailing_zeros(A)", 4, |a| a.trailing_zeros() as i32 % 32),
    ("bit_length(A)", 3, |a| 32 - a.leading_zeros() as i32),
    ("popcount(A)", 4, |a| a.count_ones() as i32),
    ("isqrt(A)", 4, i32::isqrt),
];

fn gcd(a: i32, b: i32) -> i32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[derive(Clone, Copy)]
enum Recipe {
    Word(usize),
    Constant,
    Applied(&'static str, usize, usize),
}

pub(super) struct Terms<'a> {
    vocabulary: &'a Vocabulary,
    samples: &'a [Sample],
    pub(super) rows: Vec<Row>,
    recipes: Vec<Recipe>,
    /// The terms of each size.
    pub(super) by_size: Vec<Range<usize>>,
    known: HashTable<usize>,
    lease: Lease,
}

impl<'a> Terms<'a> {
    pub(super) fn new(vocabulary: &'a Vocabulary, samples: &'a [Sample]) -> Self {
        let (rows, recipes, known, lease) = Default::default();
        Self { vocabulary, samples, rows, recipes, by_size: vec![Range::default()], known, lease }
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    /// The largest size built so far.
    pub(super) fn size(&self) -> usize {
        self.by_size.len() - 1
    }

    pub(super) fn size_of(&self, term: usize) -> usize {
        self.by_size.partition_point(|terms| terms.end <= term)
    }

    pub(super) fn is_constant(&self, term: usize) -> bool {
        matches!(self.recipes[term], Recipe::Constant)
    }

    pub(super) fn find(&self, row: &Row) -> Option<usize> {
        self.known.find(FxBuildHasher.hash_one(row), |&term| self.rows[term] == *row).copied()
    }

    fn add(&mut self, row: Row, recipe: Recipe, meter: &Meter) -> Result<()> {
        meter.tick(16)?;
        let steady = row.iter().all(|&value| value == row[0]);
        if (steady && matches!(recipe, Recipe::Applied(..)))
            || within(&row, SAFE).is_none()
            || self.find(&row).is_some()
        {
            return Ok(());
        }
        self.lease.add(size_of::<Row>() + 64, meter)?;
        self.known.insert_unique(FxBuildHasher.hash_one(row), self.rows.len(), |&term| {
            FxBuildHasher.hash_one(self.rows[term])
        });
        self.rows.push(row);
        self.recipes.push(recipe);
        Ok(())
    }

    /// Whether a person would write this, and automata can express it if they must.
    fn suits(&self, op: &Operation, a: usize, b: usize) -> bool {
        let allowed = match (op.form, self.is_constant(a), self.is_constant(b)) {
            ("A - B", true, false) => return self.rows[a][0] != 0,
            (_, true, _) | ("min(A, B)" | "max(A, B)", _, true) => false,
            ("gcd(A, B)", ..) | ("A % B" | "A / B" | "A * B", _, false) => {
                !self.vocabulary.provable
            }
            (form, _, constant) => a != b && (form != "B * A" || constant),
        };
        allowed && !(op.symmetric && !self.is_constant(b) && a > b)
    }

    /// Builds the terms of the next size, the plainest first, until there are `most`. False if there already are.
    pub(super) fn grow(&mut self, most: usize, meter: &Meter) -> Result<bool> {
        let (size, first) = (self.size() + 1, self.len());
        if first >= most || size > LARGEST_SIZE {
            return Ok(false);
        }
        for &(constant, _) in self.vocabulary.constants.iter().filter(|constant| constant.1 == size)
        {
            self.add([constant; SAMPLES], Recipe::Constant, meter)?;
        }
        for (word, _) in self.vocabulary.words.iter().enumerate().filter(|(_, word)| word.1 == size)
        {
            self.add(
                std::array::from_fn(|at| self.samples[at].words[word]),
                Recipe::Word(word),
                meter,
            )?;
        }
        for op in &BINARY {
            for left in (1..size.saturating_sub(op.size)).rev() {
                let (lefts, rights) =
                    (self.by_size[left].clone(), self.by_size[size - op.size - left].clone());
                for (a, b) in lefts.flat_map(|a| rights.clone().map(move |b| (a, b))) {
                    if self.len() >= most {
                        break;
                    }
                    let skipped = !self.suits(op, a, b);
                    meter.tick(1)?;
                    if let Some(row) =
                        (!skipped).then(|| (op.apply)(&self.rows[a], &self.rows[b])).flatten()
                    {
                        self.add(row, Recipe::Applied(op.form, a, b), meter)?;
                    }
                }
            }
        }
        for (form, extra, apply) in
            UNARY.into_iter().take(if self.vocabulary.provable { 1 } else { UNARY.len() })
        {
            for a in size.checked_sub(extra).map_or(0..0, |inner| self.by_size[inner].clone()) {
                if self.len() < most && within(&self.rows[a], NATURAL).is_some() {
                    self.add(self.rows[a].map(apply), Recipe::Applied(form, a, a), meter)?;
                }
            }
        }
        self.by_size.push(first..self.len());
        Ok(true)
    }

    /// The term in brackets.
    pub(super) fn text(&self, term: usize) -> String {
        match self.recipes[term] {
            Recipe::Word(word) => format!("({})", self.vocabulary.words[word].0),
            Recipe::Constant => format!("({})", self.rows[term][0]),
            Recipe::Applied(form, a, b) => {
                let piece = |c: char| {
                    if c == 'A' {
                        self.text(a)
                    } else if c == 'B' {
                        self.text(b)
                    } else {
                        c.to_string()
                    }
                };
                format!("({})", form.chars().map(piece).collect::<String>())
            }
        }
    }
}
