//! Finds the shortest formula that a judge accepts, one size of terms at a time.
//!
//! Terms are compared on a few samples only. When a formula fails elsewhere, the position where it
//! failed takes the place of a sample, and the terms are built again.

use super::comparisons::Comparisons;
use super::decisions::Decisions;
use super::terms::Terms;
use super::vocabulary::Vocabulary;
use super::{Formula, Row, SAMPLES, Sample};
use crate::budget::{Activity, Meter};
use crate::language::{Expr, Rules};
use crate::{Question, Result};
use std::sync::Arc;

/// The longest formula that is accepted, in characters.
const LONGEST: usize = 100;
const MOST_RESTARTS: usize = 24;
/// How many formulas of each size are put to the judge.
const JUDGED: usize = 4;

pub(super) enum SampleFit {
    Fits,
    /// With the position where it fails, if that is small enough to be a sample.
    Fails(Option<Sample>),
}

pub(super) struct Synthesiser {
    vocabulary: Arc<Vocabulary>,
    question: Question,
    /// About how many terms may be built.
    most_terms: usize,
    samples: Vec<Sample>,
    terms: Terms,
    comparisons: Comparisons,
    /// Whether the newest size of terms is still to be made into formulas.
    has_new_terms: bool,
    /// The best formula so far, after its score for how hard it is to read.
    best: Option<(usize, Formula)>,
    refused: Vec<Expr>,
    restarts: usize,
    terms_discarded: usize,
}

impl Synthesiser {
    /// `pool` has the smallest positions first. `None` if it is empty.
    pub(super) fn new(
        vocabulary: Arc<Vocabulary>,
        pool: &[Sample],
        question: Question,
        most_terms: usize,
    ) -> Option<Self> {
        Some(Self {
            terms: Terms::new(vocabulary.clone()),
            vocabulary,
            question,
            most_terms,
            samples: first_samples(pool)?,
            comparisons: Comparisons::default(),
            has_new_terms: false,
            best: None,
            refused: Vec::new(),
            restarts: 0,
            terms_discarded: 0,
        })
    }

    pub(super) fn best(&self) -> Option<&Formula> {
        self.best.as_ref().map(|(_, formula)| formula)
    }

    /// Goes on by one size. True once it is finished. After an error it can be called again.
    pub(super) fn step(
        &mut self,
        rules: &Rules,
        mut judge: impl FnMut(&Expr) -> Result<SampleFit>,
        meter: &Meter,
    ) -> Result<bool> {
        if !self.has_new_terms && !self.terms.grow(&self.samples, self.most_terms, meter)? {
            return Ok(true);
        }
        self.has_new_terms = true;
        meter.note(self.terms.len(), Activity::BuildingTerms);
        for (difficulty, formula) in self.proposals(rules, meter)? {
            if self.refused.contains(&formula.expr) {
                continue;
            }
            match judge(&formula.expr)? {
                SampleFit::Fits => {
                    self.best = Some((difficulty, formula));
                    break;
                }
                SampleFit::Fails(None) => self.refused.push(formula.expr),
                SampleFit::Fails(Some(sample)) => return Ok(!self.restart_with(sample)),
            }
        }
        self.has_new_terms = false;
        // Larger terms can only give a shorter formula while the one in hand is larger still.
        let is_good_enough = |best: &Formula| {
            best.size <= self.terms.size() + 3 || self.terms.len() > self.most_terms / 8
        };
        Ok(self.best().is_some_and(is_good_enough))
    }

    /// The formulas that fit the samples and are easier to read than the best so far, the easiest first.
    fn proposals(&mut self, rules: &Rules, meter: &Meter) -> Result<Vec<(usize, Formula)>> {
        self.comparisons.extend(&self.terms, meter)?;
        let values: Row = std::array::from_fn(|at| self.samples[at].value);
        let decisions =
            Decisions { rules, terms: &self.terms, comparisons: &self.comparisons, meter };
        let found = match self.question {
            Question::Outcome => decisions.conditions(&values)?,
            Question::Grundy => decisions.numbers(&values)?,
        };
        let to_beat = self.best.as_ref().map_or(usize::MAX, |(difficulty, _)| *difficulty);
        let mut proposals = Vec::new();
        for formula in found {
            let length = rules.notation(&formula.expr).len();
            let difficulty = length + 2 * formula.size;
            if length <= LONGEST && difficulty < to_beat {
                proposals.push((difficulty, formula));
            }
        }
        proposals.sort_by_key(|(difficulty, _)| *difficulty);
        proposals.truncate(JUDGED);
        Ok(proposals)
    }

    /// False if it has started again too often.
    fn restart_with(&mut self, sample: Sample) -> bool {
        self.restarts += 1;
        self.terms_discarded += self.terms.len();
        self.samples[SAMPLES - self.restarts] = sample;
        self.terms = Terms::new(self.vocabulary.clone());
        self.comparisons = Comparisons::default();
        self.has_new_terms = false;
        self.restarts < MOST_RESTARTS && self.terms_discarded <= 2 * self.most_terms
    }
}

/// As many lost positions as won ones, though those are rarer: the smallest of each, then some of any size.
fn first_samples(pool: &[Sample]) -> Option<Vec<Sample>> {
    const SMALLEST: usize = 16;
    const SMALL: usize = 200;
    let mut rng = fastrand::Rng::with_seed(1);
    let (lost, won): (Vec<_>, Vec<_>) = pool.iter().partition(|sample| sample.value == 0);
    let pick = |index: usize| {
        let (preferred, other) =
            if index.is_multiple_of(2) { (&lost, &won) } else { (&won, &lost) };
        let side = if index / 2 < preferred.len() || other.is_empty() { preferred } else { other };
        let at = if index < SMALLEST || side.len() <= SAMPLES / 2 {
            index / 2 % side.len().max(1)
        } else if index % 8 < 2 {
            rng.usize(..side.len().min(SMALL))
        } else {
            rng.usize(..side.len())
        };
        side.get(at).map(|&sample| sample.clone())
    };
    (0..SAMPLES).map(pick).collect()
}
