//! Exact search for any game: with scores, draws, endless play, different players or data.
//!
//! A game with Grundy values goes to the reference search, a part at a time. Any other is searched
//! whole: by minimax, or by retrograde analysis if it is `endless`. Where that is slow, `tabulation`
//! runs a schedule in its place.

mod graph;
mod minimax;
mod retrograde;
mod tabulation;
#[cfg(test)]
mod tests;
mod values;

use crate::reference::Reference;
use base::budget::{Meter, Turn, Work};
use base::{Int, Outcome, Question, Result};
use graph::{GameGraph, Step};
use ir::{FAR, algebra_of};
use minimax::Memo;
use rules::{Rules, Successor};
use std::sync::Arc;
use tabulation::Tabulation;
use values::{ENDLESS, Score, Totals, Valuation, Verdict};

/// What perfect play makes of a position, or of a move.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// For the player to move.
    pub outcome: Outcome,
    pub score: Option<Int>,
    /// How many moves a won or lost game lasts, unless only endless play wins it or it has a score.
    pub remoteness: Option<u32>,
    /// Of two moves, that with the greater is at least as good, and brings a win nearer.
    pub merit: (Int, u32),
}

/// It keeps what it finds, for all the positions of one case's data.
pub struct WholeSearch {
    rules: Arc<Rules>,
    nimbers: Reference,
    /// For positions of one state in a game with no splits, and for sums.
    tables: [Tables; 2],
    /// For Grundy values, and for any other. `None` once it has failed.
    tabulations: [Option<Tabulation>; 2],
    /// What the reference search may still do before a schedule is planned.
    patience: Work,
}

/// A value, from one way to it or the other.
enum Found<T> {
    Searched(T),
    Tabulated(i64),
}

struct Tables {
    graph: GameGraph,
    verdicts: Memo<Verdict>,
    scores: Memo<Score>,
    totals: Memo<Totals>,
}

impl WholeSearch {
    pub fn new(rules: Arc<Rules>) -> Self {
        let tables = [false, true].map(|of_sums| {
            let (verdicts, scores, totals) = Default::default();
            Tables { graph: GameGraph::new(rules.clone(), of_sums), verdicts, scores, totals }
        });
        let tabulations = [Question::Grundy, Question::Outcome]
            .map(|it| Some(Tabulation::new(rules.clone(), algebra_of(&rules, it, true))));
        Self {
            nimbers: Reference::new(rules.clone()),
            rules,
            tables,
            tabulations,
            patience: policy::SEARCH_BEFORE_SCHEDULE,
        }
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// For a game that has Grundy values.
    pub fn grundy(&mut self, state: &[Int], meter: &Meter) -> Result<Int> {
        Ok(
            match self.find(
                state,
                Question::Grundy,
                |this| this.nimbers.value(state, meter),
                meter,
            )? {
                Found::Searched(value) => value.into(),
                Found::Tabulated(value) => Int::of(value),
            },
        )
    }

    fn find<T>(
        &mut self,
        state: &[Int],
        question: Question,
        search: impl Fn(&mut Self) -> Result<T>,
        meter: &Meter,
    ) -> Result<Found<T>> {
        let at = usize::from(question != Question::Grundy);
        let (mut turn, mut has_planned, mut has_room) =
            (policy::SEARCH_BEFORE_SCHEDULE, false, true);
        // The reference search keeps a small share, since it can skip more of a wide domain.
        while let Some(tabulation) = &mut self.tabulations[at] {
            let tabulated = meter
                .attempt(turn.saturating_mul(policy::SCHEDULED_PER_SEARCHED), || {
                    tabulation.value(state, meter)
                })?;
            match tabulated {
                Some(Some(value)) => return Ok(Found::Tabulated(value)),
                Some(None) if has_planned => {
                    self.tabulations[at] = None;
                    break;
                }
                _ => {}
            }
            let (before, allowance) =
                (meter.used(), if tabulated.is_some() { self.patience } else { turn });
            let searched =
                if has_room { meter.turn(allowance, || search(self))? } else { Turn::Paused };
            self.patience = self.patience.saturating_sub(meter.used() - before);
            has_room &= !matches!(searched, Turn::Blocked(_));
            if let Turn::Done(value) = searched {
                return Ok(Found::Searched(value));
            } else if let (Some(tabulation), Some(None)) = (&mut self.tabulations[at], tabulated) {
                tabulation.cover(state, meter)?;
                (self.patience, has_planned) = (policy::SEARCH_BEFORE_SCHEDULE, true);
            } else {
                turn = turn.saturating_mul(2);
            }
        }
        search(self).map(Found::Searched)
    }

    /// A position, which is one state if `lone` has that, or else the move that leads to it by `step`.
    fn weigh(
        &mut self,
        (id, lone): (usize, Option<&[Int]>),
        step: Option<Step>,
        turn: usize,
        meter: &Meter,
    ) -> Result<Evaluation> {
        let at = usize::from(lone.is_none());
        let search = |this: &mut Self| this.tables[at].evaluate(id, step.clone(), turn, meter);
        let is_known =
            self.tables[at].scores.get(id).is_some() || self.tables[at].verdicts.get(id).is_some();
        let Some(state) = lone.filter(|_| !is_known) else { return search(self) };
        match self.find(state, Question::Outcome, search, meter)? {
            Found::Searched(evaluation) => Ok(evaluation),
            Found::Tabulated(value) => {
                self.tables[at].note(id, value, meter).and_then(|()| search(self))
            }
        }
    }

    fn is_lone(&self, parts: &[Vec<Int>]) -> bool {
        parts.len() == 1 && !self.rules.splits()
    }

    /// The tables for a position, with its parts and its turn.
    fn locate<'a>(&mut self, parts: &'a [Vec<Int>]) -> (&mut Tables, Vec<&'a [Int]>, usize) {
        let (turn, is_lone) =
            (parts.first().map_or(0, |part| self.rules.turn(part)), self.is_lone(parts));
        let tables = &mut self.tables[usize::from(!is_lone)];
        (tables, parts.iter().map(Vec::as_slice).collect(), turn)
    }

    pub fn evaluate(&mut self, parts: &[Vec<Int>], meter: &Meter) -> Result<Evaluation> {
        let lone = self.is_lone(parts).then(|| &*parts[0]);
        let (tables, parts, turn) = self.locate(parts);
        let id = tables.graph.id(parts, turn, meter)?;
        self.weigh((id, lone), None, turn, meter)
    }

    /// What a move in one part is worth to the player who makes it.
    pub fn evaluate_move(
        &mut self,
        parts: &[Vec<Int>],
        part: usize,
        to: &Successor,
        meter: &Meter,
    ) -> Result<Evaluation> {
        let lone = to.parts().next().filter(|_| self.is_lone(parts)).map(|(state, _)| state);
        let (tables, parts, turn) = self.locate(parts);
        let id = tables.graph.after((&parts, turn), part, to, meter)?;
        self.weigh((id, lone), Some(Step::of(to)), turn, meter)
    }

    /// What each player gains in a game with a score. It is `None` where the best lines differ in that.
    pub fn totals(&mut self, parts: &[Vec<Int>], meter: &Meter) -> Result<[Option<Int>; 2]> {
        let (Tables { graph, totals, .. }, parts, turn) = self.locate(parts);
        let id = graph.id(parts, turn, meter)?;
        Ok(totals.minimax(graph, id, meter)?.gained)
    }
}

impl Tables {
    /// Keeps a value that a schedule has found, which is for the player to move.
    fn note(&mut self, id: usize, value: i64, meter: &Meter) -> Result<()> {
        let rules = &self.graph.rules;
        if rules.goal.has_score {
            let score = Score(Int::of(value)).merit(self.graph.turn(id), rules);
            return self.scores.set(id, Score(score), meter);
        }
        let outcome = if value == 0 { Outcome::Draw } else { Outcome::lost_if(value < 0) };
        let moves = if value.abs() <= 1 { ENDLESS } else { (FAR - value.abs()) as u32 };
        self.verdicts.set(id, Verdict { outcome, moves }, meter)
    }

    /// A position, or else the move that leads to it by `step`, for the player with this turn.
    fn evaluate(
        &mut self,
        id: usize,
        step: Option<Step>,
        turn: usize,
        meter: &Meter,
    ) -> Result<Evaluation> {
        let rules = self.graph.rules.clone();
        if rules.goal.has_score {
            let score = self.scores.minimax(&mut self.graph, id, meter)?;
            let score = step.map_or(score.clone(), |step| score.through(&step, turn));
            let (outcome, lead) =
                (rules.outcome_of_score(&score.0, turn), score.merit(turn, &rules));
            return Ok(Evaluation {
                outcome,
                score: Some(score.0),
                remoteness: None,
                merit: (lead, 0),
            });
        }
        let verdict = match rules.goal.endless {
            Some(endless) => self.verdicts.retrograde(&mut self.graph, id, endless, meter)?,
            None => self.verdicts.minimax(&mut self.graph, id, meter)?,
        };
        let verdict = step.map_or(verdict, |step| verdict.through(&step, turn));
        let (Verdict { outcome, moves }, (rank, haste)) = (verdict, verdict.merit());
        let remoteness = (outcome != Outcome::Draw && moves != ENDLESS).then_some(moves);
        Ok(Evaluation { outcome, score: None, remoteness, merit: (u32::from(rank).into(), haste) })
    }
}
