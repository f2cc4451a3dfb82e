//! A least fixed point, such as the summaries of arrays, and the check of an inductive invariant for it.

use super::{Failure, Obligation};
use automata::{Automaton, Form, Sentence, Track};
use std::sync::Arc;

/// The least set that holds `start` and is closed under a step. Any closed superset may stand for it.
pub struct Closure {
    /// Both ascending: the tracks of a member, and those of the member after a step.
    pub tracks: Vec<Track>,
    pub next: Vec<Track>,
    /// They hold of the first members, and of a member and the next, for some numbers on any other tracks.
    pub(super) start: Sentence,
    pub(super) step: Sentence,
}

pub(super) fn member(set: &Arc<Automaton>, tracks: &[Track]) -> Sentence {
    Form::Member(set.clone(), tracks.to_vec()).into()
}

/// That a sentence holds for some numbers on all its tracks but these.
fn on(tracks: &[Track], sentence: Sentence) -> Sentence {
    let others: Vec<_> =
        sentence.free().iter().copied().filter(|it| !tracks.contains(it)).collect();
    Sentence::exists(&others, sentence)
}

impl Closure {
    /// On some of its tracks, the first members.
    pub fn first_members(&self, tracks: &[Track]) -> Sentence {
        on(tracks, self.start.clone())
    }

    /// On some of the `next` tracks, what one step makes of a set.
    pub fn image(&self, set: &Arc<Automaton>, tracks: &[Track]) -> Sentence {
        on(tracks, member(set, &self.tracks).and(&self.step))
    }

    /// That a set is a closed superset.
    pub(super) fn obligations(&self, set: &Arc<Automaton>) -> [Obligation; 2] {
        let lacks_first = self.start.and(&member(set, &self.tracks).not());
        let lacks_next = Sentence::all([
            member(set, &self.tracks),
            self.step.clone(),
            member(set, &self.next).not(),
        ]);
        [lacks_first, lacks_next]
            .map(|lacks| Obligation::cautious(Failure::NotClosed, on(&[], lacks)))
    }
}
