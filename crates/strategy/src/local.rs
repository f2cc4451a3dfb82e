//! Finds the moves of a large state in a small game: in each piece of a sum, or in each window of an array.

use super::summary::Summary;
use super::{MovesTo, Strategy};
use base::budget::{Lease, Meter};
use base::outcome::Value;
use base::{Int, Question, Result};
use kernel::{Evidence, Form, Rule, Scope, Sum, Theorem, Window};
use rules::Move;
use rules::model::Choice;
use rules::{Env, Expr, Members, Odometer, Rules, Successor};
use std::ops::Range;
use std::sync::Arc;

/// With the strategy of each small game.
#[derive(Clone)]
pub enum Local {
    Pieces(Sum, Vec<Arc<Strategy>>),
    Window(Arc<Window>, Arc<Strategy>),
}

/// What is worked out once for a state and a value.
pub(super) struct Survey {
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
struct Spot<'a> {
    strategy: &'a Arc<Strategy>,
    kind: usize,
    state: Vec<Int>,
    target: Value,
}

/// The moves of one kind, spot by spot.
pub(super) struct Spots {
    survey: Arc<Survey>,
    kind: usize,
    /// The indices still to come. If the first choice is no index, there is just one.
    indices: Range<usize>,
    is_indexed: bool,
    current: Option<(usize, MovesTo)>,
}

impl Local {
    pub(super) fn new(theorem: &Theorem, meter: &Meter) -> Result<Option<Self>> {
        Ok(match (theorem.rule().form(), theorem.evidence()) {
            (Form::Sum(sum), Evidence::Pieces(theorems)) => {
                let each = theorems.iter().map(|it| Strategy::of_theorem(it, meter).map(Arc::new));
                Some(Self::Pieces(sum.clone(), each.collect::<Result<_>>()?))
            }
            (_, Evidence::Summaries(proof)) => {
                let Window { rules, formula, .. } = &*proof.window;
                let rule =
                    Arc::new(Rule::formula(rules.clone(), Scope::EveryState, formula.clone()));
                let automatic = rule
                    .predicate(rule.question(), meter)?
                    .map(|it| super::Automatic::new(rule, it));
                automatic
                    .map(|it| Self::Window(proof.window.clone(), Strategy::Automatic(it).into()))
            }
            _ => None,
        })
    }

    /// `None` where the moves to any won position are wanted.
    pub(super) fn survey(
        &self,
        rules: &Arc<Rules>,
        state: &[Int],
        target: &Value,
        meter: &Meter,
    ) -> Result<Option<Survey>> {
        if target.question() == Question::Outcome && !target.is_lost() {
            return Ok(None);
        }
        let _lease = Lease::of(8 * size_of_val(state), meter)?;
        let (mut values, mut summary) = (Vec::new(), None);
        match self {
            Self::Pieces(sum, _) if sum.is_single() => {}
            Self::Pieces(sum, _) => values = sum.values(rules, state, meter)?,
            Self::Window(window, _) => {
                summary = Some(Summary::new(window, &rules.layout_of(state), state, meter)?)
            }
        }
        Ok(Some(Survey {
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

impl Survey {
    /// Whether the first choice of a kind of move is an index, if nothing else decides its spot.
    fn is_indexed(&self, kind: usize) -> Option<bool> {
        match &self.local {
            Local::Pieces(sum, _) => match piece_of(sum, kind)?.2 {
                Some(choice) => (choice == 0).then_some(true),
                None => Some(false),
            },
            Local::Window(window, _) => {
                let indices = &window.indices[kind];
                let is_indexed = indices.contains(&Expr::Local(0));
                let is_chosen = |it: &Expr| it.reads_local(|local| local > 0 || !is_indexed);
                (!indices.iter().any(is_chosen)).then_some(is_indexed)
            }
        }
    }

    fn spot(&self, kind: usize, index: usize, meter: &Meter) -> Result<Option<Spot<'_>>> {
        meter.tick(24)?;
        Ok(match (&self.local, &self.summary) {
            (Local::Pieces(sum, strategies), _) => piece_of(sum, kind).map(|(piece, kind, _)| {
                let state =
                    sum.decomposition.pieces()[piece].state(&self.rules.layout, &self.state, index);
                let target = match sum.is_single() {
                    true => self.target.clone(),
                    false => Value::Nimber(&self.values[piece][index] ^ &self.change),
                };
                Spot { strategy: &strategies[piece], kind, state, target }
            }),
            (Local::Window(window, strategy), Some(summary)) => {
                let found = summary.window_at(window, kind, index, meter)?;
                found.map(|(kind, state)| Spot {
                    strategy,
                    kind,
                    state,
                    target: self.target.clone(),
                })
            }
            (Local::Window(..), None) => None,
        })
    }

    /// The move of the whole that makes the same choices as one of a small game.
    fn play(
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
        let (kind, mut odometer, mut to) =
            (&self.rules.moves[kind], Odometer::default(), Successor::default());
        odometer.env.load(&self.rules, &self.state);
        let is_legal = odometer.force(kind, pick, meter)?
            && to.play(&self.rules, kind, &mut odometer.env, meter)?.is_none();
        Ok(is_legal.then(|| Move::new(&kind.name, odometer.chosen(kind), &to)))
    }
}

impl Spot<'_> {
    fn glance(&self, meter: &Meter) -> Result<Option<usize>> {
        let Strategy::Automatic(automatic) = &**self.strategy else { return Ok(None) };
        automatic.glance(self.kind, &self.state, &self.target, meter)
    }

    fn moves(&self, meter: &Meter) -> Result<MovesTo> {
        let mut moves = self.strategy.moves(&self.state, &self.target, meter)?;
        moves.keep_only(self.kind);
        Ok(moves)
    }
}

impl Spots {
    /// `None` unless each move of the kind lies at the spot that its first choice gives, or all at one.
    pub(super) fn new(survey: Arc<Survey>, kind: usize, meter: &Meter) -> Result<Option<Self>> {
        let Some(is_indexed) = survey.is_indexed(kind) else { return Ok(None) };
        let mut indices = 0..1;
        if is_indexed {
            let first = &survey.rules.moves[kind].choices[0];
            let members = Env::at(&survey.rules, &survey.state).members(&first.domain, meter)?;
            let Members::Range { next, last } = members else { return Ok(None) };
            let end = (&last + &Int::ONE).max(next.clone());
            let (Some(start), Some(end), false) = (next.index(), end.index(), first.is_named)
            else {
                return Ok(None);
            };
            if survey.summary.as_ref().is_some_and(|summary| end > summary.length().max(start)) {
                return Ok(None);
            }
            indices = start..end;
        }
        Ok(Some(Self { survey, kind, indices, is_indexed, current: None }))
    }

    /// Whether there are so many spots that automata for a glance are worth building.
    fn are_many(&self) -> bool {
        const MANY: usize = 64;
        self.indices.end > MANY
    }

    pub(super) fn next(&mut self, meter: &Meter) -> Result<Option<Move>> {
        loop {
            while let Some((index, moves)) = &mut self.current
                && let Some(small) = moves.next(meter)?
            {
                let index = self.is_indexed.then_some(*index);
                if let Some(found) = self.survey.play(self.kind, small, index, meter)? {
                    return Ok(Some(found));
                }
            }
            let Some(index) = self.indices.next() else { return Ok(None) };
            self.current = match self.survey.spot(self.kind, index, meter)? {
                Some(spot) if self.are_many() && spot.glance(meter)? == Some(0) => None,
                Some(spot) => Some((index, spot.moves(meter)?)),
                None => None,
            };
        }
    }

    pub(super) fn count(self, meter: &Meter) -> Result<Int> {
        let mut total = Int::ZERO;
        for index in self.indices.clone() {
            let Some(spot) = self.survey.spot(self.kind, index, meter)? else { continue };
            let count = match if self.are_many() { spot.glance(meter)? } else { None } {
                Some(count) => count.into(),
                None => spot.moves(meter)?.count(meter)?,
            };
            total = &total + &count;
        }
        Ok(total)
    }
}
