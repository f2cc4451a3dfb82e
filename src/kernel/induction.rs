//! Proves an automaton by induction on a ranking.

use super::checker::Checker;
use super::termination::Descent;
use super::{
    Candidate, Evidence, Failure, Measure, Objection, Obligation, Rule, Theorem, Transitions,
    obligations,
};
use crate::Result;
use crate::budget::Meter;
use crate::logic::{Encoding, slot_tracks};
use std::collections::VecDeque;
use std::sync::Arc;

/// A proof under way. After an error, each method can be called again and goes on from there.
pub(crate) struct Induction {
    candidate: Candidate,
    encoding: Arc<Encoding>,
    checker: Checker,
    pending: VecDeque<Obligation>,
    met: Vec<Obligation>,
    descent: Descent,
}

impl Induction {
    /// Sets out to prove a candidate for the game that is encoded.
    pub(crate) fn new(
        candidate: Candidate,
        encoding: Arc<Encoding>,
        meter: &Meter,
    ) -> Result<Result<Self, Objection>> {
        if !is_well_formed(&candidate, &encoding, meter)? {
            return Ok(Err(Failure::Malformed.into()));
        }
        let transitions = Transitions::new(&candidate, encoding.clone(), meter)?;
        Ok(Ok(Self {
            pending: obligations::of_rule(&candidate, &transitions, meter)?.into(),
            met: Vec::new(),
            checker: Checker::new(&encoding),
            descent: Descent::new(&encoding),
            candidate,
            encoding,
        }))
    }

    /// Checks all but that the game ends.
    pub(crate) fn check_rule(&mut self, meter: &Meter) -> Result<Option<Objection>> {
        while let Some(obligation) = self.pending.front() {
            match self.checker.meet(obligation, meter)? {
                Ok(met) => self.met.push(met),
                Err(objection) => return Ok(Some(objection)),
            }
            self.pending.pop_front();
        }
        Ok(None)
    }

    /// Whether some move may still keep every measure so far.
    pub(crate) fn needs_measure(&self) -> bool {
        !self.descent.is_complete()
    }

    /// Puts a measure at the end of the ranking, if it is of use there.
    pub(crate) fn try_measure(&mut self, measure: &Measure, meter: &Meter) -> Result<()> {
        self.descent.extend(measure, &self.encoding, &mut self.checker, meter)
    }

    /// The theorem, if the rule holds and every move lowers the ranking.
    pub(crate) fn conclude(&mut self, meter: &Meter) -> Result<Result<Theorem, Objection>> {
        if let Some(objection) = self.check_rule(meter)? {
            return Ok(Err(objection));
        }
        let mut obligations = [&self.met[..], &self.descent.met].concat();
        for obligation in self.descent.remaining() {
            match self.checker.meet(&obligation, meter)? {
                Ok(met) => obligations.push(met),
                Err(objection) => return Ok(Err(objection)),
            }
        }
        let rule = Rule::automaton(self.encoding.rules.clone(), self.candidate.clone(), meter)?;
        let evidence = Evidence::Induction { ranking: self.descent.ranking.clone(), obligations };
        Ok(Ok(Theorem::new(rule.into(), evidence)))
    }
}

/// Whether it is a set of numbers, on the tracks of this game's states.
fn is_well_formed(candidate: &Candidate, encoding: &Encoding, meter: &Meter) -> Result<bool> {
    let Candidate { set, question } = candidate;
    let rules = &encoding.rules;
    Ok(rules.admit(*question).is_ok()
        && rules.inductive(*question) == *question
        && set.tracks == slot_tracks(Candidate::tracks(rules.width, *question))
        && set.numeration == encoding.numeration
        && set.ignores_padding()
        && (**set).clone().canonical(meter)?.same_as(set))
}
