//! The starting positions of a game as a set of given numbers, about which questions can be put to automata.

use crate::automata::{Automaton, Compiler, Numeration, Sentence, Track};
use crate::budget::Meter;
use crate::proof::encode::{Encoder, Truth, Value, slot_track};
use crate::rules::model::{Expr, Rules};
use crate::rules::operator::Binary;
use crate::{Int, Result};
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
        if rules.given.len() < rules.width {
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

    pub(crate) fn state(&self, width: usize) -> Vec<Value> {
        self.encoder.slots()[..width].to_vec()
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
