//! A rule as an automaton, and what it says about a game's moves.

use crate::automata::{Automaton, Form, Sentence};
use crate::budget::Meter;
use crate::error::Limit;
use crate::language::Rules;
use crate::language::operator::Binary;
use crate::logic::{Encoder, Encoding, Number, Template, Truth, slot_track};
use crate::{Int, Question, Result};
use std::sync::Arc;

/// For outcomes, the lost states. For Grundy values, each state with its value on one more track.
#[derive(Clone)]
pub(crate) struct Candidate {
    /// On the tracks of the slots.
    pub(crate) set: Arc<Automaton>,
    pub(crate) question: Question,
}

/// A game's moves, as a candidate sees them.
pub(crate) struct Transitions {
    pub(crate) encoding: Arc<Encoding>,
    /// For each template: the move is legal, and the candidate calls its result lost, or gives it
    /// the value on the track after the state's.
    pub(crate) reaches: Vec<Truth>,
}

impl Candidate {
    /// How many tracks one has, for states of `width` numbers.
    pub(crate) fn tracks(width: usize, question: Question) -> usize {
        width + usize::from(question == Question::Grundy)
    }

    pub(super) fn holds(&self) -> Sentence {
        Form::Member(self.set.clone(), self.set.tracks.clone()).into()
    }

    /// The Grundy value of a state that exists. It is one number wherever the candidate is right,
    /// and a proof only uses it at states that are lower in the ranking.
    pub(crate) fn value(&self, state: &[Number], encoder: &mut Encoder) -> Result<Number> {
        let track = encoder.fresh(Some(slot_track(state.len())))?;
        let when = self.gives(state, track.into(), encoder)?;
        Ok(Number::defined(track.into(), vec![track], &when))
    }

    /// Whether a state that exists is lost.
    pub(crate) fn loses(&self, state: &[Number], encoder: &mut Encoder) -> Result<Truth> {
        self.gives(state, Int::ZERO.into(), encoder)
    }

    /// Whether a state has this Grundy value, or for outcomes, whether it is lost.
    fn gives(&self, state: &[Number], value: Number, encoder: &mut Encoder) -> Result<Truth> {
        let mut numbers = state.to_vec();
        if self.question == Question::Grundy {
            numbers.push(value);
        }
        encoder.member(&self.set, &numbers)
    }

    fn result(&self, rules: &Rules, template: &Template, encoder: &mut Encoder) -> Result<Truth> {
        let target = Number::from(slot_track(rules.width));
        if let [(state, _)] = &template.parts[..]
            && !rules.moves[template.kind].splits()
        {
            return self.gives(state, target, encoder);
        }
        if self.question != Question::Grundy {
            return Err(Limit::SplitsNeedValues.into());
        }
        let mut sum: Option<Number> = None;
        for (state, copies) in &template.parts {
            let cancels = encoder.arithmetic(Binary::Mod, copies, &Int::of(2).into())?.is_zero();
            let value = self.value(state, encoder)?;
            let value =
                encoder.select(vec![(cancels.not(), value), (cancels, Int::ZERO.into())])?;
            sum = Some(match sum {
                Some(sum) => encoder.arithmetic(Binary::BitXor, &sum, &value)?,
                None => value,
            });
        }
        encoder.compare(Binary::Eq, &sum.unwrap_or(Int::ZERO.into()), &target)
    }
}

impl Transitions {
    pub(crate) fn new(
        candidate: &Candidate,
        encoding: Arc<Encoding>,
        meter: &Meter,
    ) -> Result<Self> {
        let reaches = Self::reaches(candidate, &encoding, &mut encoding.encoder(meter)?)?;
        Ok(Self { encoding, reaches })
    }

    /// The field of that name, made with an encoder of the encoding.
    pub(crate) fn reaches(
        candidate: &Candidate,
        encoding: &Encoding,
        encoder: &mut Encoder,
    ) -> Result<Vec<Truth>> {
        let reach = |template: &Template| {
            Ok(template.legal.and(&candidate.result(&encoding.rules, template, encoder)?))
        };
        encoding.templates.iter().map(reach).collect()
    }
}
