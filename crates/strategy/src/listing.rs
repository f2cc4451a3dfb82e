//! Turns the members of automata into real moves, in order, by a k-way merge.

use super::walk::Walk;
use automata::Ascending;
use base::budget::Meter;
use base::{Int, Result};
use logic::{Encoding, Pick, Template};
use rules::Move;
use rules::expr::Domain;
use rules::model::Choice;
use rules::{Env, Members, Successor};
use std::sync::Arc;

/// The moves of one kind, merged from a stream of choices for each of its templates.
pub(super) struct Listing {
    encoding: Arc<Encoding>,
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
    pub(super) fn new(encoding: Arc<Encoding>) -> Self {
        Self { encoding, streams: Vec::new() }
    }

    pub(super) fn add(&mut self, template: usize, members: Ascending, exact: bool) {
        if !members.is_empty() {
            self.streams.push(Stream { template, exact, members, head: None });
        }
    }

    /// The walk is at the state that the moves are from.
    pub(super) fn next(
        &mut self,
        walk: &mut Walk,
        wanted: impl Fn(&Successor) -> Result<bool>,
        meter: &Meter,
    ) -> Result<Option<Move>> {
        for at in (0..self.streams.len()).rev() {
            while self.streams[at].head.is_none() {
                let stream = &mut self.streams[at];
                let Some(numbers) = stream.members.next(meter)? else {
                    self.streams.remove(at);
                    break;
                };
                let template = &self.encoding.templates[stream.template];
                if play(walk, template, numbers, meter)? && (stream.exact || wanted(walk.result())?)
                {
                    stream.head = Some(walk.current());
                }
            }
        }
        meter.tick(self.streams.len())?;
        let first = self.streams.iter_mut().min_by(|a, b| a.chosen().cmp(b.chosen()));
        Ok(first.and_then(|stream| stream.head.take()))
    }
}

impl Stream {
    fn chosen(&self) -> impl Iterator<Item = &Int> {
        self.head.iter().flat_map(|head| &head.with).map(|(_, value)| value)
    }
}

/// Makes a template's move with these numbers on its tracks, if the real rules allow it.
fn play(walk: &mut Walk, template: &Template, numbers: Vec<Int>, meter: &Meter) -> Result<bool> {
    meter.tick(16)?;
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
    walk.force(pick, meter)
}
