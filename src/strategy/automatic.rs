//! A rule that is an automaton.

use super::listing::Listing;
use crate::automata::{Compiler, Query, Runner};
use crate::budget::Meter;
use crate::kernel::{Candidate, Claim};
use crate::logic::slot_tracks;
use crate::{Error, Int, Result};
use std::sync::{Arc, OnceLock};

/// The most candidate moves that are tried one by one just to count them.
const MOST_TRIED: i64 = 3_000_000;

pub(crate) struct Automatic {
    pub(crate) candidate: Candidate,
    pub(super) runner: Runner,
    /// `None` where the moves cannot be put into automata.
    claim: Option<Arc<Claim>>,
    /// For each kind of move, once it is needed. `None` where its automata are too large.
    queries: Vec<OnceLock<Option<Vec<Choices>>>>,
}

/// The choices of one template that may reach a value, and those that must, if that differs.
struct Choices {
    template: usize,
    may: Query,
    must: Option<Query>,
}

impl Automatic {
    pub(crate) fn new(
        candidate: Candidate,
        claim: Option<Arc<Claim>>,
        meter: &Meter,
    ) -> Result<Self> {
        let runner = Runner::new(candidate.set.clone(), candidate.grundy, meter)?;
        let kinds = claim.as_ref().map_or(0, |claim| claim.encoding.rules.moves.len());
        Ok(Self {
            candidate,
            runner,
            claim,
            queries: (0..kinds).map(|_| OnceLock::new()).collect(),
        })
    }

    fn choices(&self, kind: usize, meter: &Meter) -> Result<Option<(&Arc<Claim>, &[Choices])>> {
        let Some(claim) = &self.claim else { return Ok(None) };
        let compile = |meter: &Meter| {
            let (mut compiler, mut all) = (Compiler::new(claim.encoding.numeration), Vec::new());
            let fixed = slot_tracks(self.candidate.set.tracks.len());
            for (index, template) in
                claim.encoding.templates.iter().enumerate().filter(|own| own.1.kind == kind)
            {
                let mut query = |sentence| {
                    Query::new(
                        &*compiler.compile(sentence, meter)?,
                        &fixed,
                        &template.tracks(),
                        meter,
                    )
                };
                let reach = &claim.reaches[index];
                let (may, must) = (
                    query(&reach.may)?,
                    (!reach.is_exact()).then(|| query(&reach.must)).transpose()?,
                );
                all.push(Choices { template: index, may, must });
            }
            Ok(all)
        };
        if self.queries[kind].get().is_none() {
            let _ = self.queries[kind].set(meter.attempt(meter.time_left() / 2, compile)?);
        }
        Ok(self.queries[kind].get().and_then(Option::as_deref).map(|choices| (claim, choices)))
    }

    fn fixed(&self, state: &[Int], target: &Int) -> Vec<Int> {
        state.iter().chain(self.candidate.grundy.then_some(target)).cloned().collect()
    }

    /// How many moves of a kind may reach the value, and whether all of those do. `None` if unbounded.
    fn bound(choices: &[Choices], fixed: &[Int], meter: &Meter) -> Result<Option<(Int, bool)>> {
        let count =
            |query: &Query| query.solve(fixed, meter)?.map(|found| found.count(meter)).transpose();
        let (mut total, mut exact) = (Int::ZERO, true);
        for Choices { may, must, .. } in choices {
            let Some(most) = count(may)? else { return Ok(None) };
            exact &= must
                .as_ref()
                .map_or(Ok(true), |must| count(must).map(|least| least == Some(most.clone())))?;
            total = &total + &most;
        }
        Ok(Some((total, exact)))
    }

    /// How many moves of a kind reach the value, or `None` if they have to be tried one by one.
    pub(super) fn count(
        &self,
        kind: usize,
        state: &[Int],
        target: &Int,
        meter: &Meter,
    ) -> Result<Option<Int>> {
        let Some((claim, choices)) = self.choices(kind, meter)? else { return Ok(None) };
        match Self::bound(choices, &self.fixed(state, target), meter)? {
            Some((count, true)) => Ok(Some(count)),
            Some((most, false))
                if most > Int::of(MOST_TRIED)
                    && !claim.encoding.rules.moves[kind].takes_divisors() =>
            {
                Err(Error::unsettled("there are too many moves to try"))
            }
            _ => Ok(None),
        }
    }

    /// The candidates among the moves of a kind, or `None` if it is better to try them all.
    pub(super) fn listing(
        &self,
        kind: usize,
        state: &[Int],
        target: &Int,
        meter: &Meter,
    ) -> Result<Option<Listing>> {
        let Some((claim, choices)) = self.choices(kind, meter)? else { return Ok(None) };
        let fixed = self.fixed(state, target);
        if claim.encoding.rules.moves[kind].takes_divisors()
            && Self::bound(choices, &fixed, meter)?
                .is_none_or(|(most, exact)| !exact && most > Int::of(1000))
        {
            return Ok(None);
        }
        let mut streams = Vec::new();
        for Choices { template, may, must } in choices {
            let Some(found) = may.solve(&fixed, meter)? else { return Ok(None) };
            streams.push((*template, must.is_none(), found.ascending()));
        }
        Ok(Some(Listing::new(claim.encoding.clone(), state, streams)))
    }
}
