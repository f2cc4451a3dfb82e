//! Advice on how to win: for some kinds of move, a condition on its choices and on the state.

use crate::model::{Clause, Move};
use crate::operator::Fold;
use crate::source::unknown;
use crate::{Expr, Game, Rules};
use base::budget::Meter;
use base::error::{Meaning, Place};
use base::{Argument, Error, Result};

/// It claims that from each won start some legal move follows it, and that every such move wins.
#[derive(Clone)]
pub struct Advice {
    /// By kind of move. A kind that is never advised has `false`.
    pub conditions: Vec<Expr>,
}

/// The names of a kind's locals. Only the choices of one number can be read.
fn names(kind: &Move) -> Vec<String> {
    let is_number = |choice: &&crate::model::Choice| !choice.is_named && choice.elements.is_none();
    let name = |choice| Some(choice).filter(is_number).map_or(String::new(), |it| it.name.clone());
    kind.choices.iter().map(name).collect()
}

impl Advice {
    pub fn none(rules: &Rules) -> Self {
        Self { conditions: vec![Expr::Truth(false); rules.moves.len()] }
    }

    pub fn add(&mut self, kind: usize, condition: Expr) {
        let both = [self.conditions[kind].clone(), condition];
        self.conditions[kind] = Expr::joined(Fold::Any, both);
    }

    /// Reads `NAME: COND; NAME: COND`. A name by itself advises every move of its kind.
    pub fn read(game: &Game, text: &str, meter: &Meter) -> Result<Self> {
        let rules = game.any_rules();
        let mut advice = Self::none(rules);
        for piece in text.trim_end().trim_end_matches(';').split(';') {
            let (name, condition) = piece.split_once(':').unwrap_or((piece, "0 == 0"));
            let Some(kind) = rules.moves.iter().position(|kind| kind.name == name.trim()) else {
                let known = rules.moves.iter().map(|kind| &*kind.name);
                let mistake = Meaning::UnknownMove(unknown(name.trim(), known));
                return Err(Error::from(mistake).within(Place::Argument(Argument::Claim)));
            };
            advice.add(
                kind,
                game.condition_with(&names(&rules.moves[kind]), condition.trim(), meter)?,
            );
        }
        Ok(advice)
    }

    /// Text that [`Self::read`] reads.
    pub fn notation(&self, rules: &Rules) -> String {
        let advised =
            rules.moves.iter().zip(&self.conditions).filter(|(_, it)| **it != Expr::Truth(false));
        let piece = |(kind, condition): (&Move, &Expr)| {
            let names = names(kind);
            match condition {
                Expr::Truth(_) => kind.name.clone(),
                _ => format!(
                    "{}: {}",
                    kind.name,
                    rules.notation_with(
                        &names.iter().map(String::as_str).collect::<Vec<_>>(),
                        condition
                    )
                ),
            }
        };
        advised.map(piece).collect::<Vec<_>>().join("; ")
    }

    /// The game in which only the advised moves are legal.
    pub fn followed_in(&self, rules: &Rules) -> Rules {
        let narrowed = |(kind, condition): (&Move, &Expr)| {
            let guards =
                kind.guard.iter().map(|guard| guard.expr.clone()).chain([condition.clone()]);
            let span = kind.guard.as_ref().map_or(kind.span, |guard| guard.span);
            Move {
                guard: Some(Clause { expr: Expr::joined(Fold::All, guards), span }),
                ..kind.clone()
            }
        };
        Rules {
            moves: rules.moves.iter().zip(&self.conditions).map(narrowed).collect(),
            ..rules.clone()
        }
    }
}
