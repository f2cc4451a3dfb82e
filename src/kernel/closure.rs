//! A set that is built up step by step, as the summaries of arrays are, an element at a time.

use super::{Failure, Obligation};
use crate::automata::{Automaton, Form, Sentence, Track};
use std::sync::Arc;

/// The least set that holds `start` and is closed under a step. Any closed superset may stand for it.
pub(crate) struct Closure {
    /// Both ascending: the tracks of a member, and those of the member after a step.
    pub(crate) tracks: Vec<Track>,
    pub(crate) next: Vec<Track>,
    pub(crate) start: Sentence,
    /// It holds of a member and the next, for some numbers on the `hidden` tracks.
    pub(super) step: Sentence,
    pub(super) hidden: Vec<Track>,
}

pub(super) fn member(set: &Arc<Automaton>, tracks: &[Track]) -> Sentence {
    Form::Member(set.clone(), tracks.to_vec()).into()
}

impl Closure {
    /// On the `next` tracks, what one step makes of a set.
    pub(crate) fn image(&self, set: &Arc<Automaton>) -> Sentence {
        let changed = self.tracks.iter().filter(|track| !self.next.contains(track));
        let bound: Vec<_> = changed.chain(&self.hidden).copied().collect();
        Sentence::exists(&bound, member(set, &self.tracks).and(&self.step))
    }

    /// That a set is a closed superset.
    pub(super) fn obligations(&self, set: &Arc<Automaton>) -> [Obligation; 2] {
        [(self.start.clone(), &self.tracks), (self.image(set), &self.next)].map(|(held, tracks)| {
            Obligation::cautious(Failure::NotClosed, held.and(&member(set, tracks).not()))
        })
    }
}
