//! An answer, and its winning moves.

use super::engine::Valued;
use super::{Clock, Question, Solver};
use crate::budget::Meter;
use crate::error::Settled;
use crate::strategy::{MovesTo, Rule, Walk};
use crate::{Int, Move, Outcome, Position, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// About how many moves are compared when none wins.
const STALLING_OPTIONS: usize = 64;

/// What an answer rests on, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Basis {
    /// A rule that fits everything searched, and is not proved.
    Conjectured,
    /// Exhaustive search below the position: exact.
    Searched,
    /// A rule proved for every position of the game, with these parameters and this array length.
    Proved,
}

impl Basis {
    /// `"conjectured"`, `"searched"` or `"proved"`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Conjectured => "conjectured",
            Self::Searched => "searched",
            Self::Proved => "proved",
        }
    }
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// The answer for one position. Its moves are found on demand, in what is left of its budget.
#[derive(Clone)]
pub struct Answer(Arc<Solved>);

impl fmt::Debug for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Answer")
            .field(&self.outcome())
            .field(&self.grundy())
            .field(&self.basis())
            .finish()
    }
}

struct Solved {
    solver: Solver,
    position: Position,
    question: Question,
    values: Vec<Valued>,
    total: Int,
    clock: Clock,
}

impl Answer {
    pub(super) fn new(
        solver: Solver,
        position: Position,
        question: Question,
        values: Vec<Valued>,
        meter: &Meter,
    ) -> Result<Self> {
        let total = values.iter().fold(Int::ZERO, |sum, value| &sum ^ &value.0);
        position.parts.iter().flatten().try_for_each(|number| number.afford_digits(meter))?;
        Ok(Self(Arc::new(Solved {
            solver,
            position,
            question,
            values,
            total,
            clock: Clock::new(meter),
        })))
    }

    /// Whether the player to move wins.
    pub fn outcome(&self) -> Outcome {
        Outcome::lost_if(self.0.total.is_zero())
    }

    /// The Grundy value, if it was asked for.
    pub fn grundy(&self) -> Option<&Int> {
        (self.0.question == Question::Grundy).then_some(&self.0.total)
    }

    /// What the answer rests on.
    pub fn basis(&self) -> Basis {
        let each = self
            .0
            .values
            .iter()
            .map(|value| value.1.as_ref().map_or(Basis::Searched, |finding| finding.basis()));
        each.min().unwrap_or(Basis::Searched)
    }

    /// For a conjectured answer, how far its rule was tested.
    pub fn tested(&self) -> Option<&str> {
        self.0.values.iter().find_map(|value| value.1.as_ref()?.extent())
    }

    /// The winning moves, lazily: by part, then in the order of the rules, then by ascending choices.
    /// If the budget ends first, the last item is an error.
    pub fn moves(&self) -> Moves {
        let part = if self.0.total.is_zero() { self.0.values.len() } else { 0 };
        Moves { answer: self.clone(), part, stream: None, any: false, barren: FxHashSet::default() }
    }

    /// The move to play: the first winning one, or else one that leaves the most on the board, so
    /// that the opponent has room to go wrong. `None` when the game is over.
    pub fn best_move(&self) -> Result<Option<Move>> {
        if let Some(Ok(winning)) = self.moves().next().map(Settled::settled).transpose()? {
            return Ok(Some(winning));
        }
        let (meter, mut options) = (self.0.solver.0.account.meter(), Vec::new());
        for (part, state) in self.0.position.parts.iter().enumerate() {
            if options.len() < STALLING_OPTIONS {
                let rules = self.0.position.game.rules_of_width(state.len())?;
                options.extend(
                    Walk::new(rules, state, &meter)?
                        .first_of_each_kind(STALLING_OPTIONS / 4, &meter)?
                        .into_iter()
                        .map(|found| Move { part, ..found }),
                );
            }
        }
        let sum = |state: &[Int]| state.iter().fold(Int::ZERO, |sum, number| &sum + number);
        let taken = |found: &Move| {
            found.to.iter().fold(sum(&self.0.position.parts[found.part]), |left, part| {
                &left - &sum(&part.state)
            })
        };
        Ok(options.into_iter().min_by_key(|found| taken(found).abs()))
    }

    /// How many moves win, or `None` if counting them does not fit the budget.
    pub fn move_count(&self) -> Result<Option<Int>> {
        if self.0.total.is_zero() {
            return Ok(Some(Int::ZERO));
        }
        let count_all = |meter: &Meter| {
            let (mut counts, mut total) = (FxHashMap::<&[Int], Int>::default(), Int::ZERO);
            for (part, state) in self.0.position.parts.iter().enumerate() {
                if !counts.contains_key(&state[..]) {
                    counts.insert(state, self.count_in(part, meter)?);
                }
                total = &total + &counts[&state[..]];
            }
            Ok(total)
        };
        // Half is kept back for listing the moves.
        self.0.clock.run(&self.0.solver, |meter| meter.attempt(self.patience(meter) / 2, count_all))
    }

    /// The time that one step of finding moves may take. A formula gives no way to find them but
    /// trying, which either works soon or never.
    fn patience(&self, meter: &Meter) -> Duration {
        let tried = self
            .0
            .values
            .iter()
            .flat_map(|value| &value.1)
            .take(1)
            .any(|finding| matches!(*finding.rule, Rule::Formula(_)));
        if tried { meter.whole_time() / 20 } else { meter.time_left() }
    }

    /// The value that a winning move in this part must leave.
    fn target(&self, part: usize) -> Int {
        &self.0.values[part].0 ^ &self.0.total
    }

    fn open(&self, part: usize, meter: &Meter) -> Result<Stream> {
        let state = &self.0.position.parts[part];
        let rules = self.0.position.game.rules_of_width(state.len())?;
        Ok(match &self.0.values[part].1 {
            Some(finding) => {
                Stream::Ruled(finding.rule.moves(&rules, state, &self.target(part), meter)?)
            }
            None => match self
                .0
                .solver
                .with_engine(state.len(), |engine| Ok(engine.searched_heaps(meter)))?
            {
                Some(rule) => {
                    Stream::Ruled(rule.moves(&rules, state, &self.target(part), meter)?)
                }
                None => Stream::Searched(Walk::new(rules, state, meter)?),
            },
        })
    }

    fn advance(&self, part: usize, walk: &mut Walk, meter: &Meter) -> Result<bool> {
        let (target, grundy) = (self.target(part), self.0.values.len() > 1);
        self.0.solver.with_engine(self.0.position.parts[part].len(), |engine| {
            walk.advance(
                |to| {
                    Ok(to
                        .value(|state| engine.search.value(state, grundy, meter).map(Int::from))?
                        == target)
                },
                meter,
            )
        })
    }

    fn count_in(&self, part: usize, meter: &Meter) -> Result<Int> {
        match self.open(part, meter)? {
            Stream::Ruled(moves) => moves.count(meter),
            Stream::Searched(mut walk) => {
                let mut count = 0u64;
                while self.advance(part, &mut walk, meter)? {
                    count += 1;
                }
                Ok(count.into())
            }
        }
    }
}

/// The winning moves in one part.
enum Stream {
    Searched(Walk),
    Ruled(MovesTo),
}

/// The iterator of [`Answer::moves`].
pub struct Moves {
    answer: Answer,
    part: usize,
    stream: Option<Stream>,
    /// Whether this part has had a winning move, and the states that had none.
    any: bool,
    barren: FxHashSet<Vec<Int>>,
}

impl Moves {
    fn find(&mut self, answer: &Answer, meter: &Meter) -> Result<Option<Move>> {
        while let Some(state) = answer.0.position.parts.get(self.part) {
            if self.stream.is_none() && !self.barren.contains(state) {
                (self.stream, self.any) = (Some(answer.open(self.part, meter)?), false);
            }
            if let Some(stream) = &mut self.stream {
                let found = match stream {
                    Stream::Ruled(moves) => moves.next(meter)?,
                    Stream::Searched(walk) => {
                        answer.advance(self.part, walk, meter)?.then(|| walk.current())
                    }
                };
                if let Some(found) = found {
                    self.any = true;
                    found
                        .to
                        .iter()
                        .flat_map(|part| &part.state)
                        .try_for_each(|number| number.afford_digits(meter))?;
                    return Ok(Some(Move { part: self.part, ..found }));
                }
                self.barren.extend((!self.any).then(|| state.clone()));
            }
            (self.stream, self.part) = (None, self.part + 1);
        }
        Ok(None)
    }
}

impl Iterator for Moves {
    type Item = Result<Move>;

    fn next(&mut self) -> Option<Result<Move>> {
        let answer = self.answer.clone();
        answer.0.values.get(self.part)?;
        let found = answer.0.clock.run(&answer.0.solver, |meter| {
            meter.within(answer.patience(meter), |meter| self.find(&answer, meter))
        });
        found.inspect_err(|_| self.part = usize::MAX).transpose()
    }
}
