//! Checks the stops, endings and moves, and that they make one kind of game.

use super::Declarer;
use crate::expr::{Expr, Type};
use crate::layout::Layout;
use crate::model::{Clause, Endless, Goal, Rules, Variable};
use crate::operator::Binary;
use crate::source::Span;
use crate::syntax::{Declaration, Ending, Stop};
use base::error::{Construct, Meaning};
use base::{Outcome, Result};

/// A declaration that a game with a score may not have, or that only such a game may.
fn conflict(declaration: &Declaration, has_score: bool) -> Option<(Span, Meaning)> {
    use Declaration as D;
    let (span, what) = match (declaration, has_score) {
        (D::Stop(Stop::Score, condition), false) => (condition.span, "stop if"),
        (D::Minimises(span), false) => (*span, "first minimises"),
        (D::Stop(Stop::Score, _) | D::Ending(Ending::Normal, _), _) | (_, false) => return None,
        (D::Stop(_, condition), _) => (condition.span, "this stop"),
        (D::Ending(_, span), _) => (*span, "this ending"),
        (D::Endless(_, span), _) => (*span, "`endless`"),
        _ => return None,
    };
    Some((span, if has_score { Meaning::BesideScore(what) } else { Meaning::NeedsScore(what) }))
}

/// A stop as outcomes for the player to move.
fn outcomes(kind: Stop, clause: Clause) -> Vec<(Outcome, Clause)> {
    let outcome = match kind {
        Stop::Win => Outcome::Win,
        Stop::Lose => Outcome::Lose,
        Stop::Draw | Stop::Score => Outcome::Draw,
        Stop::PlayerWins(turn) => {
            let when = |test| {
                let turn = Expr::binary(test, Expr::Variable(0), Expr::Const(turn.into()));
                Clause { expr: Expr::all(vec![turn, clause.expr.clone()]), span: clause.span }
            };
            return vec![(Outcome::Win, when(Binary::Eq)), (Outcome::Lose, when(Binary::Ne))];
        }
    };
    vec![(outcome, clause)]
}

impl Declarer<'_> {
    /// The rules, not yet laid out. Each declaration is freed once it is checked.
    pub(super) fn rules(
        &self,
        variables: Vec<Variable>,
        data: Vec<Variable>,
        declarations: Vec<Declaration>,
    ) -> Result<Rules> {
        let has_score = declarations.iter().any(Declaration::has_score);
        let mut goal = Goal { has_turn: self.has_turn, has_score, ..Goal::default() };
        let (mut requires, mut stops, mut moves, mut ending) = (vec![], vec![], vec![], None);
        for declaration in declarations {
            if let Some((span, mistake)) = conflict(&declaration, has_score) {
                return Err(self.source.error(span, mistake));
            }
            match declaration {
                Declaration::Require(expr) => requires.push(self.clause(&expr, Type::Truth)?),
                Declaration::Stop(kind, expr) => {
                    stops.extend(outcomes(kind, self.clause(&expr, Type::Truth)?))
                }
                Declaration::Move(written) => moves.push(self.resolver().kind_of_move(&written)?),
                Declaration::Ending(_, span) if ending.is_some() => {
                    return Err(self.source.error(span, Meaning::EndingTwice));
                }
                Declaration::Ending(declared, _) => ending = Some(declared),
                Declaration::EndingAdds(expr) => {
                    goal.ending_adds.push(self.clause(&expr, Type::Number)?)
                }
                Declaration::Endless(_, span) if goal.endless.is_some() => {
                    return Err(self.source.error(span, Meaning::DeclaredTwice("endless")));
                }
                Declaration::Endless(winner, _) => {
                    goal.endless = Some(winner.map_or(Endless::Draw, Endless::WonBy))
                }
                Declaration::Minimises(_) => goal.minimises = true,
                _ => {}
            }
        }
        goal.draws_when_stuck = ending == Some(Ending::Draw);
        let mut rules = Rules {
            source: self.source.clone(),
            has_signed: variables.iter().any(|variable| variable.is_signed),
            variables: variables.into(),
            data: data.into(),
            values: self.blank.clone(),
            goal: Default::default(),
            extension: None,
            requires: requires.into(),
            stops: stops.into(),
            misere: ending == Some(Ending::Misere),
            moves: moves.into(),
            alphabet: self.globals.alphabet.clone(),
            resizes: false,
            restricts_arrays: false,
            length: None,
            layout: Layout::default(),
            width: 0,
            given: Vec::new(),
        };
        let mut read: Vec<_> = of_play(&rules, &goal).flat_map(Expr::slots).collect();
        read.sort_unstable();
        read.dedup();
        goal.data_of_play = rules.with_sources(read);
        rules.extension = extension(&rules, &goal);
        rules.goal = goal.into();
        match (rules.moves.iter().find(|kind| kind.splits()), rules.without_sums()) {
            (Some(split), Some(why)) => {
                Err(self.source.error(split.span, Meaning::SplitWithoutSums(why.to_string())))
            }
            _ => Ok(rules),
        }
    }
}

/// Every expression that the value of a state depends on.
fn of_play<'a>(rules: &'a Rules, goal: &'a Goal) -> impl Iterator<Item = &'a Expr> {
    let clauses = rules.requires.iter().chain(&goal.ending_adds);
    rules.expressions_of_play().chain(clauses.map(|clause| &clause.expr))
}

/// What keeps a game from being plain. Those that rule out Grundy values come first.
fn extension(rules: &Rules, goal: &Goal) -> Option<Construct> {
    let has_draw = goal.draws_when_stuck || rules.stops.iter().any(|stop| stop.0 == Outcome::Draw);
    let mut all =
        of_play(rules, goal).chain(rules.variables.iter().flat_map(Variable::expressions));
    let uses = [
        (goal.has_score, Construct::Score),
        (goal.endless.is_some(), Construct::Endless),
        (has_draw, Construct::Draw),
        (goal.has_turn, Construct::Players),
        (rules.moves.iter().any(|kind| kind.effects.again.is_some()), Construct::Again),
        (!rules.data.is_empty(), Construct::Data),
        (rules.has_signed, Construct::Signed),
        (
            rules.variables.iter().any(Variable::is_grid) || all.any(Expr::has_grids),
            Construct::Grid,
        ),
        (!rules.is_flat(), Construct::AfterArray),
    ];
    uses.into_iter().find(|(is_used, _)| *is_used).map(|(_, construct)| construct)
}
