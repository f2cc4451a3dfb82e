//! Starting positions to test things on: all the small ones by search, and large ones from a rule.

use crate::automata::{Numeration, Query, Sentence};
use crate::budget::Meter;
use crate::language::model::{Expr, Rules};
use crate::language::{Env, Starts};
use crate::search::Search;
use crate::strategy::{Rule, Starting};
use crate::{ErrorKind, Int, Result};
use fastrand::Rng;
use std::sync::Arc;
use std::time::Duration;

/// A state and its value.
pub(super) type Case = (Vec<Int>, Int);

/// The starting states whose given numbers are at most `most`, the smallest first, with their values.
#[derive(Default)]
pub(super) struct Survey {
    pub(super) most: Int,
    pub(super) cases: Vec<Case>,
}

/// The order of counterexamples: by the sum of the given numbers, then as in a dictionary.
pub(super) fn size(rules: &Rules, state: &[Int]) -> (Int, Vec<Int>) {
    let given = rules.given_of(state);
    (given.iter().fold(Int::ZERO, |sum, number| &sum + number), given)
}

/// The next bound to try, for about twice as many positions.
pub(super) fn wider(most: &Int, rules: &Rules) -> Int {
    &(most + &Int::ONE) + &most.div_mod(&rules.given.len().into()).unwrap_or_default().0
}

impl Survey {
    /// Searches larger and larger boxes, until one has `wanted` positions or reaches `limit`, or `time` is up.
    pub(super) fn take(
        search: &mut Search,
        grundy: bool,
        filter: Option<&Expr>,
        limit: &Int,
        wanted: usize,
        time: Duration,
        meter: &Meter,
    ) -> Result<Self> {
        let (rules, mut survey) = (search.rules().clone(), Self::default());
        let grow = |meter: &Meter| {
            let mut most = Int::ZERO;
            loop {
                if filter.is_none() {
                    search.expect(&most, grundy, meter)?;
                }
                let (mut starts, mut cases) =
                    (Starts::new(rules.clone(), &most, filter.cloned()), Vec::new());
                while let Some(state) = starts.next(meter)? {
                    if cases.len() >= 4 * wanted {
                        return Ok(());
                    }
                    meter.afford(cases.len() * (64 + 16 * state.len()))?;
                    cases.push((state.to_vec(), search.value(state, grundy, meter)?.into()));
                }
                survey = Self { most: most.clone(), cases };
                if survey.cases.len() >= wanted || most >= *limit || most.bit_length() > 64 {
                    return Ok(());
                }
                most = wider(&most, &rules).min(limit.clone());
            }
        };
        meter.attempt(time, grow)?;
        survey.cases.sort_by_cached_key(|case| size(&rules, &case.0));
        Ok(survey)
    }
}

/// Draws large starting states of a region.
pub(super) struct Sampler<'a> {
    rules: &'a Arc<Rules>,
    filter: Option<&'a Expr>,
    /// The lost positions and the won ones, each with a bound on their numbers as the one fixed track.
    queries: Vec<Query>,
    numeration: Numeration,
    rng: Rng,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(
        rules: &'a Arc<Rules>,
        rule: &Rule,
        filter: Option<&'a Expr>,
        meter: &Meter,
    ) -> Result<Self> {
        let mut numeration = Numeration::BINARY;
        let build = |meter: &Meter| {
            let Some(candidate) = rule.candidate(false, meter)? else { return Ok(Vec::new()) };
            numeration = candidate.set.numeration;
            let mut starting = Starting::new(rules, numeration, None, filter, meter)?;
            let (lost, bound) = (
                candidate.loses(&starting.state(&candidate), &mut starting.encoder)?,
                starting.encoder.fresh(None)?,
            );
            let within = Sentence::all(
                starting.given.iter().map(|&track| Sentence::at_most(&track.into(), &bound.into())),
            );
            let sides = [lost.not(), lost].map(|side| starting.inside.and(&side).may.and(&within));
            sides
                .iter()
                .map(|side| Query::new(&*starting.compile(side)?, &[bound], &starting.given, meter))
                .collect()
        };
        let queries = meter.attempt(meter.time_left() / 4, build)?.unwrap_or_default();
        Ok(Self { rules, filter, queries, numeration, rng: Rng::with_seed(1) })
    }

    /// The state that starts from these numbers, if that is in the region.
    pub(super) fn admit(
        &self,
        given: Vec<Int>,
        most: &Int,
        meter: &Meter,
    ) -> Result<Option<Vec<Int>>> {
        if given.iter().any(|number| number.is_negative() || number > most) {
            return Ok(None);
        }
        let admitted = self.rules.try_start(given, meter).and_then(|started| {
            let (Ok(state), mut env) = (started, Env::default()) else { return Ok(None) };
            env.load(&state);
            Ok(self.filter.map_or(Ok(true), |filter| env.holds(filter, meter))?.then_some(state))
        });
        admitted
            .or_else(|error| if error.kind() == ErrorKind::Input { Ok(None) } else { Err(error) })
    }

    /// A number of any length up to that of `most`, now and then at an edge.
    fn number(&mut self, most: &Int) -> Int {
        let bits = (0..most.words())
            .fold(Int::ZERO, |bits, _| &bits.shifted_left(64) | &self.rng.u64(..).into());
        let any = bits.div_mod(&(most + &Int::ONE)).unwrap_or_default().1;
        match self.rng.u8(..8) {
            0 => most - &self.rng.u32(..2).into(),
            1 => self.rng.u32(..3).into(),
            2..5 => any.shifted_right(self.rng.usize(..=most.bit_length())),
            _ => any,
        }
    }

    /// About `count` states whose given numbers are at most `most`, the smallest first: lost and won
    /// ones alike at every length, their neighbours, and the edges.
    pub(super) fn draw(
        &mut self,
        most: &Int,
        count: usize,
        meter: &Meter,
    ) -> Result<Vec<Vec<Int>>> {
        let places = self.numeration.places().take_while(|place| place < most).take(128);
        let bounds: Vec<_> = places.map(|place| &place - &Int::ONE).collect();
        let each = count / 16 / bounds.len().max(1);
        let mut drawn: Vec<Vec<Int>> = Vec::new();
        for (bound, count) in bounds.iter().map(|bound| (bound, each)).chain([(most, count / 12)]) {
            for query in &self.queries {
                let found = query.solve(std::slice::from_ref(bound), meter)?;
                drawn.extend(
                    found
                        .map_or(Ok(Vec::new()), |found| found.draw(count, &mut self.rng, meter))?,
                );
            }
        }
        for _ in 0..count / if self.queries.is_empty() { 2 } else { 6 } {
            meter.tick(self.rules.width)?;
            meter.afford(drawn.len() * self.rules.width * 64)?;
            drawn.push((0..self.rules.given.len()).map(|_| self.number(most)).collect());
        }
        for at in 0..drawn.len() {
            let mut neighbour = drawn[at].clone();
            if let Some(number) = self.rng.choice(&mut neighbour) {
                *number = &*number + &Int::of(if self.rng.bool() { 1 } else { -1 });
            }
            drawn.push(neighbour);
        }
        let admitted =
            drawn.into_iter().filter_map(|given| self.admit(given, most, meter).transpose());
        let mut states = admitted.collect::<Result<Vec<_>>>()?;
        states.sort_by_cached_key(|state| size(self.rules, state));
        states.dedup();
        Ok(states)
    }

    /// States of the region that are smaller than this one, the smallest first.
    pub(super) fn below(&mut self, state: &[Int], meter: &Meter) -> Result<Vec<Vec<Int>>> {
        let limit = size(self.rules, state);
        let (given, most) = (&limit.1, limit.1.iter().max().cloned().unwrap_or_default());
        let mut states = self.draw(&most, 400, meter)?;
        // Each number, and then all at once, loses a half, a quarter, and so on down to 1.
        for (changed, shift) in (0..=given.len().min(16))
            .flat_map(|changed| (0..most.bit_length().min(128)).map(move |shift| (changed, shift)))
        {
            let lower = |(at, number): (usize, &Int)| {
                number
                    - &if at == changed || changed == given.len() {
                        number.shifted_right(shift)
                    } else {
                        Int::ZERO
                    }
            };
            states.extend(self.admit(
                given.iter().enumerate().map(lower).collect(),
                &most,
                meter,
            )?);
        }
        states.retain(|state| size(self.rules, state) < limit);
        states.sort_by_cached_key(|state| size(self.rules, state));
        states.dedup();
        Ok(states)
    }
}
