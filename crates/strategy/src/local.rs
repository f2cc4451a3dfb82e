//! Finds the moves of a large state in a small game: in each piece of a sum, or in each window of an array.

use super::Walk;
use super::summary::Summary;
use base::budget::{Lease, Meter};
use base::outcome::Value;
use base::{Int, Question, Result};
use kernel::{Sum, Window};
use rules::Move;
use rules::model::Choice;
use rules::{Env, Expr, Members, Rules};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub(super) enum Local {
    Pieces(Sum),
    Window(Arc<Window>),
}

/// What is worked out once for a state and a value.
pub(super) struct Subgames {
    rules: Arc<Rules>,
    state: Vec<Int>,
    target: Value,
    local: Local,
    /// For a sum: the value of each copy of each piece, and what a move must change in it.
    values: Vec<Vec<Int>>,
    change: Int,
    summary: Option<Summary>,
    _lease: Lease,
}

/// A state of a small game, and the kind of move there that stands for one of the whole.
pub(super) struct Subgame {
    /// The index of its piece. A window is the only one.
    pub(super) game: usize,
    pub(super) kind: usize,
    pub(super) state: Vec<Int>,
    pub(super) target: Value,
}

impl Local {
    /// `None` where the moves to any won position are wanted.
    pub(super) fn locate(
        &self,
        rules: &Arc<Rules>,
        state: &[Int],
        target: &Value,
        meter: &Meter,
    ) -> Result<Option<Subgames>> {
        if target.question() == Question::Outcome && !target.is_lost() {
            return Ok(None);
        }
        let _lease = Lease::of(8 * size_of_val(state), meter)?;
        let (mut values, mut summary) = (Vec::new(), None);
        match self {
            Self::Pieces(sum) if sum.is_single() => {}
            Self::Pieces(sum) => values = sum.values(rules, state, meter)?,
            Self::Window(window) => {
                summary = Some(Summary::new(window, &rules.layout_of(state), state, meter)?)
            }
        }
        Ok(Some(Subgames {
            change: values.iter().flatten().fold(target.number(), |sum, value| &sum ^ value),
            rules: rules.clone(),
            state: state.to_vec(),
            target: target.clone(),
            local: self.clone(),
            values,
            summary,
            _lease,
        }))
    }
}

/// The piece that a kind of move belongs to, its kind there, and which choice is the index.
fn piece_of(sum: &Sum, kind: usize) -> Option<(usize, usize, Option<usize>)> {
    sum.decomposition.pieces().iter().enumerate().find_map(|(at, piece)| {
        let own = piece.kinds().iter().position(|(whole, _)| *whole == kind)?;
        Some((at, own, piece.kinds()[own].1))
    })
}

impl Subgames {
    /// Whether the first choice of a kind of move is an index, if nothing else decides its subgame.
    fn is_indexed(&self, kind: usize) -> Option<bool> {
        match &self.local {
            Local::Pieces(sum) => match piece_of(sum, kind)?.2 {
                Some(choice) => (choice == 0).then_some(true),
                None => Some(false),
            },
            Local::Window(window) => {
                let indices = &window.indices[kind];
                let is_indexed = indices.contains(&Expr::Local(0));
                let is_chosen = |it: &Expr| it.reads_local(|local| local > 0 || !is_indexed);
                (!indices.iter().any(is_chosen)).then_some(is_indexed)
            }
        }
    }

    /// The subgames of a kind of move, and whether its first choice picks one.
    /// `None` unless it does, or there is just one.
    pub(super) fn indices(
        &self,
        kind: usize,
        meter: &Meter,
    ) -> Result<Option<(Range<usize>, bool)>> {
        let Some(is_indexed) = self.is_indexed(kind) else { return Ok(None) };
        let mut indices = 0..1;
        if is_indexed {
            let first = &self.rules.moves[kind].choices[0];
            let members = Env::at(&self.rules, &self.state).members(&first.domain, meter)?;
            let Members::Range { next, last } = members else { return Ok(None) };
            let end = (&last + &Int::ONE).max(next.clone());
            let (Some(start), Some(end), false) = (next.index(), end.index(), first.is_named)
            else {
                return Ok(None);
            };
            if self.summary.as_ref().is_some_and(|summary| end > summary.length().max(start)) {
                return Ok(None);
            }
            indices = start..end;
        }
        Ok(Some((indices, is_indexed)))
    }

    pub(super) fn subgame(
        &self,
        kind: usize,
        index: usize,
        meter: &Meter,
    ) -> Result<Option<Subgame>> {
        meter.tick(24)?;
        Ok(match (&self.local, &self.summary) {
            (Local::Pieces(sum), _) => piece_of(sum, kind).map(|(piece, kind, _)| {
                let state =
                    sum.decomposition.pieces()[piece].state(&self.rules.layout, &self.state, index);
                let target = match sum.is_single() {
                    true => self.target.clone(),
                    false => Value::Nimber(&self.values[piece][index] ^ &self.change),
                };
                Subgame { game: piece, kind, state, target }
            }),
            (Local::Window(window), Some(summary)) => {
                let found = summary.window_at(window, kind, index, meter)?;
                found.map(|(kind, state)| Subgame {
                    game: 0,
                    kind,
                    state,
                    target: self.target.clone(),
                })
            }
            (Local::Window(..), None) => None,
        })
    }

    /// The move of the whole that makes the same choices as one of a small game.
    pub(super) fn play(
        &self,
        kind: usize,
        mut small: Move,
        index: Option<usize>,
        meter: &Meter,
    ) -> Result<Option<Move>> {
        if let (Some(index), Some((_, first))) = (index, small.with.first_mut()) {
            *first = index.into();
        }
        let mut chosen = small.with.into_iter().map(|(_, value)| value);
        let pick = |choice: &Choice, values: &Members, _: &mut Env| {
            let value = if choice.is_named { values.clone().next() } else { chosen.next() };
            Ok(value.filter(|value| values.holds(value)))
        };
        let mut walk = Walk::of_kind(self.rules.clone(), &self.state, kind, meter)?;
        Ok(walk.force(pick, meter)?.then(|| walk.current()))
    }
}
