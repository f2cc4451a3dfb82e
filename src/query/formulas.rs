//! Finding formulas for a game: gathering the evidence, and judging what the synthesiser proposes.

use super::Basis;
use super::sample::{Case, Sampler, Survey, size};
use crate::budget::Meter;
use crate::error::Settled;
use crate::language::Starts;
use crate::language::model::Rules;
use crate::methods::formula::{Ruling, Sample, Vocabulary, synthesise};
use crate::methods::{guess_period, spot_check};
use crate::search::Search;
use crate::strategy::{Formula, Rule, Starting};
use crate::{ErrorKind, Game, Int, Result};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// How many terms the synthesiser may build: in passing, and when a formula is the last hope.
pub(super) const LIGHT: usize = 25_000;
pub(super) const THOROUGH: usize = 300_000;
/// A formula for all lengths of a `p[]` array is learned from the lengths up to this.
const LEARNED_LENGTHS: usize = 6;
/// A longer formula for all lengths is more likely an accident than a rule.
const READABLE: usize = 64;
const SURVEY_TIME: Duration = Duration::from_millis(300);

/// A formula that fits, and how far it was tested.
#[derive(Clone)]
pub(super) struct Fitted {
    pub(super) text: String,
    pub(super) extent: String,
}

/// Positions of one length with their values.
struct Evidence {
    rules: Arc<Rules>,
    cases: Vec<Case>,
}

/// Looks for formulas for one game. Those for every length of its array are looked for once.
pub(super) struct Formulas {
    pub(super) game: Game,
    /// For outcomes and for Grundy values: the effort spent, and what came of it.
    any_length: Mutex<[(usize, Option<Fitted>); 2]>,
}

fn unbounded() -> Int {
    u64::MAX.into()
}

/// `None` where evaluating is an error.
fn value_at(formula: &Formula, state: &[Int], meter: &Meter) -> Result<Option<Int>> {
    formula
        .evaluate(state, meter)
        .map(Some)
        .or_else(|error| if error.kind() == ErrorKind::Input { Ok(None) } else { Err(error) })
}

impl Formulas {
    pub(super) fn new(game: &Game) -> Self {
        Self { game: game.clone(), any_length: Mutex::default() }
    }

    pub(super) fn read(
        &self,
        rules: &Rules,
        text: &str,
        grundy: bool,
        meter: &Meter,
    ) -> Result<Formula> {
        Formula::read(&self.game, rules, "formula", text, grundy, meter)
    }

    /// The first case at which a formula is wrong.
    fn refute<'a>(
        &self,
        text: &str,
        grundy: bool,
        evidence: &'a [Evidence],
        meter: &Meter,
    ) -> Result<Option<(usize, &'a Case)>> {
        for (group, Evidence { rules, cases }) in evidence.iter().enumerate() {
            let formula = self.read(rules, text, grundy, meter)?;
            for case in cases {
                if value_at(&formula, &case.0, meter)?
                    != Some(if grundy { case.1.clone() } else { case.1.clone().min(Int::ONE) })
                {
                    return Ok(Some((group, case)));
                }
            }
        }
        Ok(None)
    }

    /// A formula that fits all the evidence, and at which `further` finds no fault in the first group's game.
    fn fit(
        &self,
        evidence: &[Evidence],
        vocabulary: &Vocabulary,
        grundy: bool,
        effort: usize,
        mut further: impl FnMut(&str) -> Result<Option<Case>>,
        meter: &Meter,
    ) -> Result<Option<String>> {
        let read_words = |group: &Evidence| {
            vocabulary
                .words
                .iter()
                .map(|word| self.read(&group.rules, &word.0, true, meter))
                .collect()
        };
        let words: Vec<Vec<Formula>> = evidence.iter().map(read_words).collect::<Result<_>>()?;
        let sample = |group: usize, (state, value): &Case| {
            let small = |number: Int| {
                i32::try_from(&number).ok().filter(|number| number.unsigned_abs() < 1 << 20)
            };
            let words = words[group]
                .iter()
                .map(|word| small(word.evaluate(state, meter).ok()?))
                .collect::<Option<_>>()?;
            Some(Sample { words, value: small(value.clone())? })
        };
        // The smallest cases of each group, then a spread of the rest with no lost one left out early.
        let mut pool = Vec::new();
        for (group, Evidence { cases, .. }) in evidence.iter().enumerate() {
            for lost in [true, false] {
                let side: Vec<_> = cases.iter().filter(|case| case.1.is_zero() == lost).collect();
                let spread = side.iter().enumerate().filter(|(at, _)| {
                    *at < 30 || at % (1 + side.len() * evidence.len() / 150) == 0
                });
                pool.extend(
                    spread
                        .enumerate()
                        .filter_map(|(rank, (_, case))| Some((rank, sample(group, case)?))),
                );
            }
        }
        pool.sort_by_key(|ranked| ranked.0);
        let pool: Vec<_> = pool.into_iter().map(|ranked| ranked.1).collect();
        let judge = |text: &str| {
            Ok(match self.refute(text, grundy, evidence, meter)? {
                Some((group, case)) => Ruling::Fails(sample(group, case)),
                None => further(text)?.map_or(Ruling::Fits, |case| Ruling::Fails(sample(0, &case))),
            })
        };
        synthesise(vocabulary, &pool, grundy, effort, judge, meter)
    }

    fn vocabulary(evidence: &Evidence, grundy: bool) -> Vocabulary {
        let run = evidence
            .cases
            .windows(2)
            .take_while(|pair| pair[0].0.len() == 1 && &pair[1].0[0] - &pair[0].0[0] == Int::ONE);
        let values: Vec<_> = run
            .map(|pair| if grundy { pair[0].1.small() } else { Some(pair[0].1.is_zero().into()) })
            .collect();
        Vocabulary::new(&evidence.rules, false, guess_period(&values).map(|found| found.1))
    }

    /// One formula for every length of the game's `p[]` array.
    pub(super) fn for_any_length(
        &self,
        grundy: bool,
        effort: usize,
        meter: &Meter,
    ) -> Result<Option<Fitted>> {
        let mut known = self.any_length.lock().unwrap_or_else(PoisonError::into_inner);
        let (spent, found) = &mut known[usize::from(grundy)];
        if !self.game.has_free_array() || found.is_some() || *spent >= effort {
            return Ok(found.clone());
        }
        let mut evidence = Vec::new();
        for length in 1..=LEARNED_LENGTHS + 2 {
            let rules = self.game.rules_of_length(length)?;
            let time = if effort > LIGHT { SURVEY_TIME } else { SURVEY_TIME / 10 };
            let wanted = if length > LEARNED_LENGTHS { 100 } else { 700 };
            match Survey::take(
                &mut Search::new(rules.clone()),
                grundy,
                None,
                &Int::of(64),
                wanted,
                time,
                meter,
            ) {
                Ok(survey) if !survey.cases.is_empty() => {
                    evidence.push(Evidence { rules, cases: survey.cases })
                }
                Err(error) if error.kind() != ErrorKind::Input => return Err(error),
                // Rules that fail at some length, as `p[1]` does at 1, are no game of that length.
                _ => {}
            }
        }
        // The longest arrays are held back, to see whether the formula foretells them.
        if let [learned @ .., _] = &evidence[..]
            && learned.len() >= 2
        {
            let learned = &learned[..learned.len().min(LEARNED_LENGTHS)];
            let vocabulary = Vocabulary::new(&learned[0].rules, true, None);
            let fit = |vocabulary: &Vocabulary, effort| {
                self.fit(learned, vocabulary, grundy, effort, |_| Ok(None), meter)
            };
            let mut text =
                fit(&vocabulary.provable(), LIGHT / 2)?.filter(|text| text.len() <= READABLE);
            if text.is_none() {
                text =
                    fit(&vocabulary, effort - LIGHT * 4 / 5)?.filter(|text| text.len() <= READABLE);
            }
            if let Some(text) = text
                && self.refute(&text, grundy, &evidence, meter)?.is_none()
                && self.holds_for_larger_numbers(&text, grundy, learned, meter)?
            {
                let count: usize = evidence.iter().map(|group| group.cases.len()).sum();
                let lengths: Vec<_> = evidence
                    .iter()
                    .map(|group| self.game.length_of(group.rules.width).to_string())
                    .collect();
                let extent = format!(
                    "fits the {count} smallest positions of lengths {}",
                    lengths.join(", ")
                );
                *found = Some(Fitted { text, extent });
            }
        }
        *spent = effort;
        Ok(found.clone())
    }

    /// Long arrays are searched only with tiny numbers, which many a wrong formula fits.
    fn holds_for_larger_numbers(
        &self,
        text: &str,
        grundy: bool,
        evidence: &[Evidence],
        meter: &Meter,
    ) -> Result<bool> {
        for Evidence { rules, .. } in
            evidence.iter().filter(|group| !group.rules.has_starting_values())
        {
            let formula = self.read(rules, text, grundy, meter)?;
            let guess =
                |state: &[Int]| Ok(value_at(&formula, state, meter)?.unwrap_or(Int::of(-1)));
            if meter
                .attempt(SURVEY_TIME / 20, |meter| spot_check(rules, grundy, 2, guess, meter))?
                == Some(false)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A formula for the searched positions of one length, which then foretells many more.
    pub(super) fn for_searched(
        &self,
        search: &mut Search,
        grundy: bool,
        effort: usize,
        meter: &Meter,
    ) -> Result<Option<Fitted>> {
        let rules = search.rules().clone();
        let mut survey = |wanted: usize, time| {
            let Survey { most, cases } =
                Survey::take(search, grundy, None, &unbounded(), wanted, time, meter)?;
            Ok::<_, crate::Error>((most, [Evidence { rules: rules.clone(), cases }]))
        };
        let (_, evidence) = survey(if rules.given.len() == 1 { 300 } else { 3000 }, SURVEY_TIME)?;
        let Some(text) = self.fit(
            &evidence,
            &Self::vocabulary(&evidence[0], grundy),
            grundy,
            effort,
            |_| Ok(None),
            meter,
        )?
        else {
            return Ok(None);
        };
        let (most, more) = survey(10 * evidence[0].cases.len(), 4 * SURVEY_TIME)?;
        let foretells = more[0].cases.len() >= (2 * evidence[0].cases.len()).max(200)
            && self.refute(&text, grundy, &more, meter)?.is_none();
        Ok(foretells.then(|| Fitted {
            text,
            extent: format!("fits every position whose numbers are at most {most}"),
        }))
    }

    /// A formula for a proved rule, which is proved too if automata can express it.
    pub(super) fn for_rule(
        &self,
        rules: &Arc<Rules>,
        rule: &Rule,
        grundy: bool,
        meter: &Meter,
    ) -> Result<Option<(String, Basis)>> {
        let most = (if grundy { 200f64 } else { 600.0 }.powf(1.0 / rules.given.len().max(1) as f64)
            as u64)
            .max(2)
            - 1;
        let (mut starts, mut states) = (Starts::new(rules.clone(), &most.into(), None), Vec::new());
        while let Some(state) = starts.next(meter)?.filter(|_| states.len() < 1000) {
            states.push(state.to_vec());
        }
        states.sort_by_cached_key(|state| size(rules, state));
        let candidate = rule.candidate(grundy, meter)?;
        // Many exceptions, or a long period, have no short formula.
        if matches!(rule, Rule::Heap(heaps) if heaps.repeats.is_some_and(|(preperiod, period)| preperiod > 40 || period > 5000))
        {
            return Ok(None);
        }
        let value = |state: Vec<Int>| rule.value(&state, meter).map(|value| (state, value));
        let mut sampler = None;
        let mut draw = |most: Int, count: usize| -> Result<Vec<Case>> {
            let mut own =
                sampler.take().map_or_else(|| Sampler::new(rules, rule, None, meter), Ok)?;
            let drawn = own.draw(&most, count, meter)?;
            sampler = Some(own);
            drawn.into_iter().map(value).collect()
        };
        let mut cases = states.into_iter().map(value).collect::<Result<Vec<_>>>()?;
        if rules.given.len() <= 3 || !grundy {
            cases.extend(draw(Int::of(4000), 200)?);
        }
        let (evidence, mut proved) = ([Evidence { rules: rules.clone(), cases }], Vec::new());
        let mut further = |text: &str| {
            let formula = self.read(rules, text, grundy, meter)?;
            let compare = |meter: &Meter| {
                let Some(candidate) = &candidate else { return Ok(None) };
                let mut starting =
                    Starting::new(rules, candidate.set.numeration, None, None, meter)?;
                let differs = starting.disagreement(candidate, &formula.expr, grundy)?;
                if starting.is_impossible(&differs)? {
                    return Ok(Some(None));
                }
                let surely = if differs.is_exact() { starting.some(&differs.may)? } else { None };
                Ok(surely.map(Some))
            };
            match meter.attempt(meter.time_left() / 4, compare)?.flatten() {
                Some(None) => proved.push(text.to_owned()),
                Some(Some(given)) => return rules.start(given, meter).and_then(value).map(Some),
                None => {
                    let large =
                        [Evidence { rules: rules.clone(), cases: draw(Int::of(1 << 62), 2000)? }];
                    return Ok(self
                        .refute(text, grundy, &large, meter)?
                        .map(|(_, case)| case.clone()));
                }
            }
            Ok(None)
        };
        let mut found = self
            .for_any_length(grundy, LIGHT, meter)
            .settled()?
            .unwrap_or(None)
            .map(|fitted| fitted.text);
        if let Some(text) = &found
            && (self.refute(text, grundy, &evidence, meter)?.is_some() || further(text)?.is_some())
        {
            found = None;
        }
        let vocabulary = Self::vocabulary(&evidence[0], grundy);
        for (vocabulary, effort) in [(&vocabulary.provable(), LIGHT), (&vocabulary, LIGHT / 5)] {
            if found.is_none() {
                found = self.fit(&evidence, vocabulary, grundy, effort, &mut further, meter)?;
            }
        }
        Ok(found.map(|text| {
            (text.clone(), if proved.contains(&text) { Basis::Proved } else { Basis::Conjectured })
        }))
    }
}
