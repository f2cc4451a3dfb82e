//! Fits a formula to examples, with one vocabulary after another.

use super::synthesiser::{SampleFit, Synthesiser};
use super::vocabulary::Vocabulary;
use super::{Formula, Sample};
use crate::budget::Meter;
use crate::error::Recover;
use crate::language::{Env, Expr, Rules};
use crate::methods::examples::{Example, Examples};
use crate::methods::periods::guess_repetition;
use crate::outcome::Value;
use crate::{Int, Question, Result};
use std::sync::Arc;

/// Samples have numbers below this, so that terms built from them fit a row.
const LARGEST_SAMPLED: u32 = 1 << 20;
/// How many of the smallest examples of each length and outcome go into the pool of samples.
const SMALLEST: usize = 30;
/// About how many larger examples join them.
const SPREAD: usize = 150;

/// What a judge other than the examples says of a formula.
pub(super) enum ExampleFit {
    Fits,
    /// With an example of the first length that shows it, if there is one.
    Fails(Option<Example>),
}

pub(super) struct Fitting {
    question: Question,
    /// The vocabularies still to be tried, each with how many terms it may build. The current one is last.
    plans: Vec<(Arc<Vocabulary>, usize)>,
    synthesiser: Option<Synthesiser>,
    /// The longest formula that is accepted, in characters.
    longest: usize,
}

impl Fitting {
    pub(super) fn new(question: Question, plans: Vec<(Vocabulary, usize)>, longest: usize) -> Self {
        let plans = plans
            .into_iter()
            .rev()
            .map(|(vocabulary, terms)| (Arc::new(vocabulary), terms))
            .collect();
        Self { question, plans, synthesiser: None, longest }
    }

    /// Goes on by one size of terms. `Some` once it is finished, with the formula if there is one.
    pub(super) fn step(
        &mut self,
        groups: &[Examples],
        mut further: impl FnMut(&Expr) -> Result<ExampleFit>,
        meter: &Meter,
    ) -> Result<Option<Option<Formula>>> {
        let (Some((vocabulary, most_terms)), Some(first)) = (self.plans.last(), groups.first())
        else {
            return Ok(Some(None));
        };
        if self.synthesiser.is_none() {
            self.synthesiser = Synthesiser::new(
                vocabulary.clone(),
                &pool(vocabulary, groups, meter)?,
                self.question,
                *most_terms,
            );
        }
        if let Some(synthesiser) = &mut self.synthesiser {
            let judge = |formula: &Expr| {
                if let Some((rules, example)) = first_misfit(formula, self.question, groups, meter)?
                {
                    return Ok(SampleFit::Fails(sample(vocabulary, rules, example, meter)?));
                }
                Ok(match further(formula)? {
                    ExampleFit::Fits => SampleFit::Fits,
                    ExampleFit::Fails(Some(example)) => {
                        SampleFit::Fails(sample(vocabulary, &first.rules, &example, meter)?)
                    }
                    ExampleFit::Fails(None) => SampleFit::Fails(None),
                })
            };
            if !synthesiser.step(&first.rules, judge, meter)? {
                return Ok(None);
            }
            let is_readable =
                |formula: &&Formula| first.rules.notation(&formula.expr).len() <= self.longest;
            if let Some(formula) = synthesiser.best().filter(is_readable) {
                return Ok(Some(Some(formula.clone())));
            }
        }
        self.synthesiser = None;
        self.plans.pop();
        Ok(None)
    }
}

/// The first example at which a formula is wrong, or is an error.
pub(super) fn first_misfit<'a>(
    formula: &Expr,
    question: Question,
    groups: &'a [Examples],
    meter: &Meter,
) -> Result<Option<(&'a Arc<Rules>, &'a Example)>> {
    let mut env = Env::default();
    for Examples { rules, list, .. } in groups {
        for example in list {
            meter.tick(2 + example.state.len())?;
            env.load(rules, &example.state);
            let value = env
                .value(formula, meter)
                .unless_faulty()?
                .map(|number| Value::of(number, question));
            if value.as_ref() != Some(&example.value) {
                return Ok(Some((rules, example)));
            }
        }
    }
    Ok(None)
}

/// The period of the first examples, if they are one heap after another.
pub(super) fn period_hint(examples: &Examples) -> Option<usize> {
    let is_next = |pair: &&[Example]| matches!((&pair[0].state[..], &pair[1].state[..]), ([a], [b]) if b - a == Int::ONE);
    let values: Vec<_> =
        examples.list.windows(2).take_while(is_next).map(|pair| &pair[0].value).collect();
    guess_repetition(&values).map(|repetition| repetition.period)
}

/// `None` if a word is an error there, or a number is too large.
fn sample(
    vocabulary: &Vocabulary,
    rules: &Rules,
    example: &Example,
    meter: &Meter,
) -> Result<Option<Sample>> {
    let small = |number: Int| {
        i32::try_from(&number).ok().filter(|number| number.unsigned_abs() < LARGEST_SAMPLED)
    };
    let mut env = Env::at(rules, &example.state);
    let mut words = Vec::new();
    for word in &vocabulary.words {
        match env.value(&word.expr, meter).unless_faulty()?.and_then(small) {
            Some(value) => words.push(value),
            None => return Ok(None),
        }
    }
    Ok(small(example.value.number()).map(|value| Sample { words, value }))
}

/// The smallest examples of each length and outcome first, then a spread of the rest.
fn pool(vocabulary: &Vocabulary, groups: &[Examples], meter: &Meter) -> Result<Vec<Sample>> {
    let mut ranked = Vec::new();
    for Examples { rules, list, .. } in groups {
        for lost in [true, false] {
            meter.tick(list.len())?;
            let side: Vec<_> =
                list.iter().filter(|example| example.value.is_lost() == lost).collect();
            let step = 1 + side.len() * groups.len() / SPREAD;
            let spread =
                side.iter().enumerate().filter(|(index, _)| *index < SMALLEST || index % step == 0);
            for (rank, (_, example)) in spread.enumerate() {
                ranked.extend(
                    sample(vocabulary, rules, example, meter)?.map(|sample| (rank, sample)),
                );
            }
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    Ok(ranked.into_iter().map(|(_, sample)| sample).collect())
}
