//! Turns the members of automata into real moves, in order.

use crate::automata::Ascending;
use crate::budget::Meter;
use crate::language::expr::Domain;
use crate::language::model::Choice;
use crate::language::{Env, Members, Odometer, Successor};
use crate::logic::{Encoding, Pick};
use crate::{Int, Move, Result};
use std::sync::Arc;

/// The moves of one kind, merged from a stream of choices for each of its templates.
pub(super) struct Listing {
    encoding: Arc<Encoding>,
    odometer: Odometer,
    to: Successor,
    streams: Vec<Stream>,
}

struct Stream {
    template: usize,
    /// Whether every member is known to reach the value.
    exact: bool,
    members: Ascending,
    head: Option<Move>,
}

impl Listing {
    pub(super) fn new(encoding: Arc<Encoding>, state: &[Int]) -> Self {
        let mut odometer = Odometer::default();
        odometer.env.load(&encoding.rules, state);
        Self { encoding, odometer, to: Successor::default(), streams: Vec::new() }
    }

    pub(super) fn add(&mut self, template: usize, members: Ascending, exact: bool) {
        self.streams.push(Stream { template, exact, members, head: None });
    }

    pub(super) fn next(
        &mut self,
        wanted: impl Fn(&Successor) -> Result<bool>,
        meter: &Meter,
    ) -> Result<Option<Move>> {
        for at in (0..self.streams.len()).rev() {
            while self.streams[at].head.is_none() {
                let Some(numbers) = self.streams[at].members.next(meter)? else {
                    self.streams.remove(at);
                    break;
                };
                let played = self.play(self.streams[at].template, numbers, meter)?;
                if played.is_some() && (self.streams[at].exact || wanted(&self.to)?) {
                    self.streams[at].head = played;
                }
            }
        }
        meter.tick(self.streams.len())?;
        let chosen = |stream: &&mut Stream| -> Vec<Int> {
            let choices = stream.head.iter().flat_map(|head| &head.with);
            choices.map(|(_, value)| value.clone()).collect()
        };
        Ok(self.streams.iter_mut().min_by_key(chosen).and_then(|stream| stream.head.take()))
    }

    /// The move that a template makes with these numbers on its tracks, if the real rules allow it.
    fn play(&mut self, template: usize, numbers: Vec<Int>, meter: &Meter) -> Result<Option<Move>> {
        meter.tick(16)?;
        let rules = &self.encoding.rules;
        let template = &self.encoding.templates[template];
        let kind = &rules.moves[template.kind];
        let mut picks = template.picks.iter();
        let mut numbers = numbers.into_iter();
        let pick = |choice: &Choice, values: &Members, env: &mut Env| {
            let value = match (picks.next(), &choice.domain, values) {
                (Some(Pick::Fixed(value)), ..) => Some(value.clone()),
                (Some(Pick::Member(index)), Domain::Set(members), _) => {
                    let so_far = members[..=*index].iter().map(|member| env.value(member, meter));
                    let mut so_far = so_far.collect::<Result<Vec<_>>>()?;
                    so_far.pop().filter(|member| !so_far.contains(member))
                }
                (Some(Pick::Offset(_)), _, Members::Range { next, .. }) => {
                    numbers.next().map(|offset| next + &offset)
                }
                (Some(Pick::Exponent(_)), ..) => {
                    numbers.next().map(|power| power.trailing_zeros().into())
                }
                _ => numbers.next(),
            };
            Ok(value.filter(|value| values.holds(value)))
        };
        let legal = self.odometer.force(kind, pick, meter)?
            && self.to.play(rules, kind, &mut self.odometer.env, meter)?.is_none();
        Ok(legal.then(|| Move::new(&kind.name, self.odometer.chosen(kind), &self.to)))
    }
}
