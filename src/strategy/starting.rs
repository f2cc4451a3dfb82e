//! The starting positions of a game as a set of given numbers, about which questions can be put to automata.

use crate::automata::{Automaton, Compiler, Linear, Numeration, Query, Sentence, Solutions, Track};
use crate::budget::Meter;
use crate::kernel::Candidate;
use crate::language::model::{Expr, Rules};
use crate::language::operator::Binary;
use crate::logic::{Encoder, Truth, Value, slot_track};
use crate::{Error, Int, Result};
use std::sync::Arc;

pub(crate) struct Starting<'a> {
    /// Its slots hold the starting state.
    pub(crate) encoder: Encoder<'a>,
    pub(crate) given: Vec<Track>,
    /// The given numbers are a position of the region.
    pub(crate) inside: Truth,
    /// The given numbers at which a starting value is negative.
    faults: Vec<Sentence>,
    compiler: Compiler,
    meter: &'a Meter,
}

impl<'a> Starting<'a> {
    pub(crate) fn new(
        rules: &Rules,
        numeration: Numeration,
        most: Option<&Int>,
        filter: Option<&Expr>,
        meter: &'a Meter,
    ) -> Result<Self> {
        let (encoder, compiler) =
            (Encoder::new(numeration, rules.width, meter)?, Compiler::new(numeration));
        let given = rules.given.iter().map(|&slot| slot_track(slot)).collect();
        let mut this =
            Self { encoder, given, inside: true.into(), faults: Vec::new(), compiler, meter };
        for (track, most) in this.given.clone().into_iter().zip(most.into_iter().cycle()) {
            let small = this.encoder.compare(Binary::Le, &track.into(), &most.clone().into())?;
            this.narrow(&small);
        }
        if rules.has_starting_values() {
            rules.early_requires().try_for_each(|clause| this.keep(&clause.expr))?;
        }
        for variable in &rules.variables {
            let Some(start) = &variable.start else { continue };
            let value = this.encoder.value(&start.expr)?;
            this.faults.push(this.inside.and(&value.is_negative()).may);
            variable.slots.clone().for_each(|slot| this.encoder.set(slot, value.clone()));
        }
        rules
            .requires
            .iter()
            .map(|clause| &clause.expr)
            .chain(filter)
            .try_for_each(|condition| this.keep(condition))?;
        Ok(this)
    }

    fn keep(&mut self, condition: &Expr) -> Result<()> {
        self.encoder.truth(condition).map(|holds| self.narrow(&holds))
    }

    /// Keeps only the positions where `condition` holds.
    pub(crate) fn narrow(&mut self, condition: &Truth) {
        self.inside = self.inside.and(condition);
        self.encoder.assume(condition);
    }

    /// The starting state, for a rule to be asked about.
    pub(crate) fn state(&self, candidate: &Candidate) -> Vec<Value> {
        self.encoder.slots()[..candidate.set.tracks.len() - usize::from(candidate.grundy)].to_vec()
    }

    pub(crate) fn compile(&mut self, sentence: &Sentence) -> Result<Arc<Automaton>> {
        self.compiler.compile(sentence, self.meter)
    }

    /// The given numbers at which something evaluated so far may be an error.
    pub(crate) fn faulty(&self) -> Sentence {
        let any = Sentence::any(
            self.encoder.hazards.iter().map(|hazard| &hazard.0).chain(&self.faults).cloned(),
        );
        let others: Vec<_> =
            any.free().iter().copied().filter(|track| !self.given.contains(track)).collect();
        Sentence::exists(&others, any)
    }

    /// Where a rule and an expression differ: on the Grundy value, or on whether the position is won.
    pub(crate) fn disagreement(
        &mut self,
        candidate: &Candidate,
        expr: &Expr,
        grundy: bool,
    ) -> Result<Truth> {
        let (state, encoder) = (self.state(candidate), &mut self.encoder);
        let differs = if grundy {
            let (real, claimed) = (candidate.value(&state, encoder)?, encoder.value(expr)?);
            encoder.compare(Binary::Ne, &real, &claimed)?
        } else {
            candidate.loses(&state, encoder)?.agrees(&encoder.truth(expr)?)
        };
        Ok(self.inside.and(&differs))
    }

    /// Whether a condition surely never holds, and nothing evaluated so far can be an error.
    pub(crate) fn is_impossible(&mut self, condition: &Truth) -> Result<bool> {
        Ok(self.compile(&Sentence::any([condition.may.clone(), self.faulty()]))?.is_empty())
    }

    /// Some short given numbers that satisfy a sentence.
    pub(crate) fn some(&mut self, sentence: &Sentence) -> Result<Option<Vec<Int>>> {
        let set = self.compile(sentence)?;
        let on = |numbers: &[Int], track| {
            set.tracks.binary_search(track).map_or(Int::ZERO, |at| numbers[at].clone())
        };
        Ok(set
            .witness(self.meter)?
            .map(|numbers| self.given.iter().map(|track| on(&numbers, track)).collect()))
    }

    /// The given numbers that satisfy a sentence, with the least sum and then first in dictionary order.
    pub(crate) fn smallest(&mut self, sentence: &Sentence) -> Result<Option<Vec<Int>>> {
        let Some(some) = self.some(sentence)? else { return Ok(None) };
        let (track, bound) =
            (self.encoder.fresh(None)?, some.iter().fold(Int::ZERO, |sum, number| &sum + number));
        let sum = self
            .given
            .iter()
            .fold(Linear::default(), |sum, &own| sum.plus_times(&Int::ONE, &own.into()));
        let summed = [
            sentence.clone(),
            Sentence::equal(&sum, &track.into()),
            Sentence::at_most(&track.into(), &bound.into()),
        ];
        let least =
            self.members(&Sentence::all(summed), Some(track))?.ascending().next(self.meter)?;
        Ok(least.map(|numbers| numbers[1..].to_vec()))
    }

    /// The finitely many given numbers that satisfy a sentence, each after the number on `first`.
    pub(crate) fn members(
        &mut self,
        sentence: &Sentence,
        first: Option<Track>,
    ) -> Result<Solutions> {
        let (set, free) = (self.compile(sentence)?, [first.as_slice(), &self.given].concat());
        Query::new(&set, &[], &free, self.meter)?
            .solve(&[], self.meter)?
            .ok_or_else(|| Error::unsettled("the region has no bound"))
    }

    /// Whether the bounds of a condition agree, and nothing evaluated so far can be an error.
    pub(crate) fn is_settled(&mut self, condition: &Truth) -> Result<bool> {
        let slack = if condition.is_exact() {
            false.into()
        } else {
            condition.may.and(&condition.must.not())
        };
        Ok(self.compile(&Sentence::any([slack, self.faulty()]))?.is_empty())
    }
}
