//! That some move wins, by a scan of the array.
//!
//! Call an element *idle* if no move wins on it, alone or with one earlier element. Idle elements
//! must be unable to add up to a summary that needs a winning move.

use super::{EveryLength, slot};
use crate::{Closure, Obligation, Partner};
use automata::{Automaton, Linear, Sentence};
use base::{Int, Question, Result};
use logic::{Truth, slot_track};
use std::sync::Arc;

impl EveryLength<'_> {
    /// That some move on a window of this size passes a test, which is given the index of its template.
    fn some_move(&self, size: usize, test: impl Fn(usize) -> Truth) -> Truth {
        let templates = self.encoding.templates.iter().enumerate();
        let of_size = templates.filter(|(_, it)| self.window.cases[it.kind].size() == size);
        Truth::any(of_size.map(|(index, template)| test(index).for_some(&template.tracks())))
    }

    /// That a window of this size has no move of the sort that is needed. Under the misère ending,
    /// a lost position needs some move too, of any sort.
    fn lacks_move(&self, size: usize) -> Sentence {
        let is_needed = |template: usize| {
            let legal = &self.encoding.templates[template].legal;
            self.conditions.reaches[template].or(&self.needs_any_move().and(legal))
        };
        self.some_move(size, is_needed).not().may
    }

    fn needs_any_move(&self) -> Truth {
        self.conditions.lost_in_play.and(&self.encoding.rules.misere.into())
    }

    /// That the whole needs a move, and has none that touches no element.
    fn needs_element(&self, summaries: &Arc<Automaton>) -> Sentence {
        let needs = self.conditions.needs_move.or(&self.needs_any_move()).may;
        Sentence::all([
            self.is_array(summaries),
            needs,
            self.lacks_move(0),
            self.encoder.facts_of_divisions(),
        ])
    }

    /// For each whole that needs a move, the summaries of its prefixes of idle elements, with their
    /// partners. A prefix is on the tracks of the rest.
    pub fn idle_prefixes(
        &mut self,
        summaries: &Arc<Automaton>,
        partner: Partner,
    ) -> Result<Closure> {
        let places = self.window.places;
        let ([element, earlier], [index, earlier_index]) =
            (places.elements.map(slot), places.indices.map(slot));
        let mut step = vec![
            self.adds_up(1, &self.next_prefix.clone())?,
            Sentence::equal(&index, &slot(places.rest(0))),
        ];
        let is_idle = |size: usize| {
            let lacks = self.is_window(size, summaries).and(&self.lacks_move(size));
            self.encoder.for_some_state(&self.rests(), lacks)
        };
        step.extend([is_idle(1), self.encoder.facts_of_divisions()]);

        let mut whole = self.wholes();
        if self.rule.question() == Question::Grundy {
            whole.push(slot_track(self.window.rules.width));
        }
        let (mut tracks, mut next) =
            ([&whole[..], &self.rests()].concat(), [whole, self.next_prefix.clone()].concat());
        let mut start = self.needs_element(summaries).and(&self.is_empty());
        if self.window.cases.iter().any(|case| case.size() == 2) {
            let is_first = Sentence::equal(&index, &Linear::default());
            let (lies_so, takes_over) = match partner {
                Partner::Previous => {
                    (Sentence::equal(&earlier_index.offset(&Int::ONE), &index), true.into())
                }
                Partner::Greatest => {
                    (Sentence::below(&earlier_index, &index), Sentence::at_most(&earlier, &element))
                }
            };
            let is_idle_pair = self
                .encoder
                .for_some_state(&[slot_track(places.indices[1])], lies_so.and(&is_idle(2)));
            step.push(Sentence::any([is_first, is_idle_pair]));
            let becomes = |number: &Linear| Sentence::equal(&self.next_partner.into(), number);
            step.push(Sentence::any([
                takes_over.and(&becomes(&element)),
                takes_over.not().and(&becomes(&earlier)),
            ]));
            // The first element takes over from this 0, whichever partner is wanted.
            start = start.and(&Sentence::equal(&earlier, &Linear::default()));
            tracks.push(slot_track(places.elements[1]));
            next.push(self.next_partner);
        }
        if self.encoding.rules.misere {
            let [so_far, then] = self.has_move.map(Linear::from);
            let is_seen = self.may_move(summaries).and(&Sentence::equal(&then, &Int::ONE.into()));
            step.push(Sentence::any([Sentence::equal(&then, &so_far), is_seen]));
            start = start.and(&Sentence::equal(&so_far, &Linear::default()));
            tracks.push(self.has_move[0]);
            next.push(self.has_move[1]);
        }
        let (tracks, next) = (self.beside_numbers(&tracks), self.beside_numbers(&next));
        Ok(Closure { tracks, next, start, step: Sentence::all(step) })
    }

    fn is_legal(&self, size: usize) -> Sentence {
        self.some_move(size, |template| self.encoding.templates[template].legal.clone()).may
    }

    /// That some move may be legal on the first element, alone or with any other.
    fn may_move(&self, summaries: &Arc<Automaton>) -> Sentence {
        let places = self.window.places;
        let others =
            [self.rests(), [places.elements[1], places.indices[1]].map(slot_track).into()].concat();
        Sentence::any([1, 2].map(|size| {
            self.encoder
                .for_some_state(&others, self.is_window(size, summaries).and(&self.is_legal(size)))
        }))
    }

    /// That idle elements make up no whole that needs a move.
    pub(super) fn scan_obligation(&self, summaries: &Arc<Automaton>, idle: Sentence) -> Obligation {
        let pairs = self.rests().into_iter().zip(self.wholes());
        let is_complete =
            pairs.map(|(prefix, whole)| Sentence::equal(&prefix.into(), &whole.into()));
        let mut conditions: Vec<_> = [idle].into_iter().chain(is_complete).collect();
        conditions.push(self.needs_element(summaries));
        // Under the misère ending, a won position is excused if it has no move.
        if self.encoding.rules.misere {
            let is_seen = Sentence::below(&Linear::default(), &self.has_move[0].into());
            conditions.push(Sentence::any([is_seen, self.is_legal(0), self.needs_any_move().may]));
        }
        let fails = Sentence::all(conditions);
        let prefix = self.rests();
        Obligation::cautious(self.conditions.no_move.clone(), Sentence::exists(&prefix, fails))
    }
}
