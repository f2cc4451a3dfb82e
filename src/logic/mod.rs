//! The rules of a game as sentences that automata decide.
//!
//! What automata cannot express is bounded from both sides, never guessed: see [`Truth`] and [`Value`].

mod arithmetic;
mod bounds;
mod expressions;
mod moves;
#[cfg(test)]
mod tests;
mod value;

use crate::automata::{Automaton, Form, Numeration, Sentence, Track};
use crate::budget::{Lease, Meter};
use crate::{Error, Int, Result};
pub(crate) use moves::{Encoding, Pick, Template};
use std::sync::Arc;
pub(crate) use value::{Truth, Value};

/// The most numbers in a state that is encoded.
const WIDEST: usize = 100;
/// Compiling a sentence recurses through it.
const DEEPEST: usize = 400;
const SERIAL_BITS: u32 = 24;

/// The track of a slot of the state. The slot after the last holds a Grundy value.
///
/// Tracks are ordered by *band*, one for each slot, so that related numbers are tested together.
pub(crate) fn slot_track(slot: usize) -> Track {
    Track((slot as u32 + 1) << SERIAL_BITS)
}

pub(crate) fn slot_tracks(count: usize) -> Vec<Track> {
    (0..count).map(slot_track).collect()
}

pub(crate) fn need_narrow(width: usize) -> Result<()> {
    if width > WIDEST {
        return Err(Error::unsettled(format!(
            "a proof covers at most {WIDEST} numbers in a position"
        )));
    }
    Ok(())
}

/// The symbolic twin of the evaluator's environment.
#[derive(Clone, Default)]
struct Scope {
    slots: Vec<Value>,
    chosen: Vec<(usize, Vec<(Int, Value)>)>,
    /// Conditions that hold whenever evaluation gets here.
    path: Vec<Sentence>,
}

pub(crate) struct Encoder<'a> {
    numeration: Numeration,
    meter: &'a Meter,
    /// How many tracks have been made.
    serial: u32,
    scope: Scope,
    /// Each way in which evaluating may be an error, with what the error is.
    pub(crate) hazards: Vec<(Sentence, &'static str)>,
    lease: Lease,
}

impl<'a> Encoder<'a> {
    /// An encoder for a state whose numbers are on their slots' tracks.
    pub(crate) fn new(numeration: Numeration, width: usize, meter: &'a Meter) -> Result<Self> {
        need_narrow(width)?;
        let scope = Scope {
            slots: slot_tracks(width).into_iter().map(Value::from).collect(),
            ..Scope::default()
        };
        Ok(Self {
            numeration,
            meter,
            serial: 0,
            scope,
            hazards: Vec::new(),
            lease: Lease::default(),
        })
    }

    pub(crate) fn slots(&self) -> &[Value] {
        &self.scope.slots
    }

    pub(crate) fn set(&mut self, slot: usize, value: Value) {
        self.scope.slots.resize(self.scope.slots.len().max(slot + 1), Value::from(Int::ZERO));
        self.scope.slots[slot] = value;
    }

    /// A new track in the band of `near`, or before all bands.
    pub(crate) fn fresh(&mut self, near: Option<Track>) -> Result<Track> {
        self.serial += 1;
        if self.serial >> SERIAL_BITS != 0 {
            return Err(too_intricate());
        }
        Ok(Track(near.map_or(0, |near| near.0 >> SERIAL_BITS << SERIAL_BITS) | self.serial))
    }

    /// Pays for a new sentence.
    fn admit(&mut self, sentence: &Sentence) -> Result<()> {
        self.meter.tick(16 + sentence.free().len())?;
        self.lease.add(400 + 8 * sentence.free().len(), self.meter)?;
        if sentence.depth() > DEEPEST { Err(too_intricate()) } else { Ok(()) }
    }

    /// From now on, evaluation only goes on where `condition` holds.
    pub(crate) fn assume(&mut self, condition: &Truth) {
        self.scope.path.push(condition.may.clone());
    }

    fn assuming<T>(
        &mut self,
        condition: &Truth,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let before = self.scope.path.len();
        self.assume(condition);
        let result = work(self);
        self.scope.path.truncate(before);
        result
    }

    fn hazard(&mut self, condition: &Truth, what: &'static str) -> Result<()> {
        if !condition.may.is(false) {
            let reached = Sentence::all(self.scope.path.iter().chain([&condition.may]).cloned());
            self.admit(&reached)?;
            self.hazards.push((reached, what));
        }
        Ok(())
    }

    /// Works with other values in the slots.
    fn at<T>(&mut self, slots: Vec<Value>, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let own = std::mem::replace(&mut self.scope.slots, slots);
        let result = work(self);
        self.scope.slots = own;
        result
    }

    /// Whether these values, one for each track of `set` and none negative, are in it.
    pub(crate) fn member(&mut self, set: &Arc<Automaton>, values: &[Value]) -> Result<Truth> {
        let (mut tracks, mut fresh, mut ties) = (Vec::new(), Vec::new(), Vec::new());
        for (slot, value) in values.iter().enumerate() {
            let own = value.as_track().filter(|track| track.0 >> SERIAL_BITS == slot as u32 + 1);
            let track = own.map_or_else(|| self.fresh(Some(slot_track(slot))), Ok)?;
            if own.is_none() {
                ties.push(value.possibly(|form| Sentence::equal(form, &track.into())));
                fresh.push(track);
            }
            tracks.push(track);
        }
        let inside = Sentence::from(Form::Member(set.clone(), tracks));
        let possibly = |claim: Sentence| {
            Sentence::exists(&fresh, Sentence::all(ties.iter().cloned().chain([claim])))
        };
        let may = possibly(inside.clone());
        self.admit(&may)?;
        let exact = values.iter().all(Value::is_exact);
        Ok(if exact { may.into() } else { Truth { may, must: possibly(inside.not()).not() } })
    }
}

fn too_intricate() -> Error {
    Error::unsettled("the rules are too intricate to put into automata")
}
