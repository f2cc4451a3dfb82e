//! A rule that someone proposes, and what it says about a game's moves.

use crate::automata::{Automaton, Form, Sentence};
use crate::budget::Meter;
use crate::language::model::Rules;
use crate::language::operator::Binary;
use crate::logic::{Encoder, Encoding, Template, Truth, Value, slot_track};
use crate::{Error, Int, Result};
use std::sync::Arc;

/// The lost states; or, with one more track, each state with its Grundy value.
#[derive(Clone)]
pub(crate) struct Candidate {
    /// On the tracks of the slots.
    pub(crate) set: Arc<Automaton>,
    pub(crate) grundy: bool,
}

/// A candidate beside the rules that it is about.
pub(crate) struct Claim {
    pub(crate) candidate: Candidate,
    pub(crate) encoding: Arc<Encoding>,
    /// For each template: the move is legal, and the candidate calls its result lost, or gives it
    /// the value on the track after the state's.
    pub(crate) reaches: Vec<Truth>,
}

impl Candidate {
    pub(super) fn holds(&self) -> Sentence {
        Form::Member(self.set.clone(), self.set.tracks.clone()).into()
    }

    /// The Grundy value of a state that exists. This is a value, with one possibility, wherever the
    /// candidate is right, and a proof only uses it at states that are lower in the ranking.
    pub(crate) fn value(&self, state: &[Value], encoder: &mut Encoder) -> Result<Value> {
        let track = encoder.fresh(Some(slot_track(state.len())))?;
        let when = encoder.member(&self.set, &[state, &[track.into()]].concat())?;
        Ok(Value::defined(track.into(), vec![track], &when))
    }

    /// Whether a state that exists is lost.
    pub(crate) fn loses(&self, state: &[Value], encoder: &mut Encoder) -> Result<Truth> {
        let zero = self.grundy.then(|| Value::from(Int::ZERO));
        encoder.member(&self.set, &[state, zero.as_slice()].concat())
    }

    fn result(&self, rules: &Rules, template: &Template, encoder: &mut Encoder) -> Result<Truth> {
        let target = self.grundy.then(|| Value::from(slot_track(rules.width)));
        let target = match (&template.parts[..], target) {
            ([(state, _)], target) if !rules.moves[template.kind].splits() => {
                return encoder.member(&self.set, &[state, target.as_slice()].concat());
            }
            (_, target) => target.ok_or_else(|| {
                Error::unsettled("a game with splits needs a rule for its Grundy values")
            })?,
        };
        let mut sum: Option<Value> = None;
        for (state, copies) in &template.parts {
            let even = encoder.arithmetic(Binary::Mod, copies, &Int::of(2).into())?.is_zero();
            let value = self.value(state, encoder)?;
            let value = encoder.select(vec![(even.not(), value), (even, Int::ZERO.into())])?;
            sum = Some(sum.map_or(Ok(value.clone()), |sum| {
                encoder.arithmetic(Binary::BitXor, &sum, &value)
            })?);
        }
        encoder.compare(Binary::Eq, &sum.unwrap_or(Int::ZERO.into()), &target)
    }
}

impl Claim {
    pub(crate) fn new(
        candidate: Candidate,
        encoding: Arc<Encoding>,
        meter: &Meter,
    ) -> Result<Self> {
        let mut encoder = encoding.encoder(meter)?;
        let reach = |template: &Template| {
            Ok(template.legal.and(&candidate.result(&encoding.rules, template, &mut encoder)?))
        };
        let reaches = encoding.templates.iter().map(reach).collect::<Result<_>>()?;
        Ok(Self { candidate, encoding, reaches })
    }
}
