//! The theorem of Sprague and Grundy: the value of a sum is the exclusive or of its pieces' values.

use super::{Decomposition, Evidence, Rule, Scope, Theorem};
use base::budget::Meter;
use base::outcome::Value;
use base::{Int, Question, Result};
use rules::operator::{Binary, Fold};
use rules::{Expr, Rules};
use std::sync::Arc;

/// A rule for each piece of a game.
#[derive(Clone)]
pub struct Sum {
    pub decomposition: Arc<Decomposition>,
    pub rules: Vec<Arc<Rule>>,
    /// The same as Grundy values in the rules language, where that is proved too.
    formulas: Vec<Option<Arc<Rule>>>,
}

/// What is proved of one piece.
#[derive(Clone)]
pub struct ProvedPiece {
    pub theorem: Arc<Theorem>,
    /// It is for reading, and is quicker to work out.
    pub formula: Option<Arc<Theorem>>,
}

impl Sum {
    /// Whether it is one game, whose rule need only give outcomes.
    pub fn is_single(&self) -> bool {
        !self.decomposition.fixed().is_empty()
    }

    pub(super) fn question(&self) -> Question {
        if self.is_single() { self.rules[0].question() } else { Question::Grundy }
    }

    /// The quickest rule for the values of a piece.
    pub(crate) fn quickest(&self, piece: usize) -> &Arc<Rule> {
        self.formulas[piece].as_ref().unwrap_or(&self.rules[piece])
    }

    pub(super) fn value(
        &self,
        whole: &Rules,
        state: &[Int],
        question: Question,
        meter: &Meter,
    ) -> Result<Value> {
        let pieces = self.decomposition.pieces();
        if self.is_single() {
            return self.rules[0].value(&pieces[0].state(&whole.layout, state, 0), question, meter);
        }
        let values = self.values(whole, state, meter)?;
        Ok(Value::of(values.iter().flatten().fold(Int::ZERO, |sum, value| &sum ^ value), question))
    }

    /// The Grundy value of each copy of each piece.
    pub fn values(&self, whole: &Rules, state: &[Int], meter: &Meter) -> Result<Vec<Vec<Int>>> {
        let of_piece = |(index, piece): (usize, &super::Piece)| {
            let value = |copy| {
                let own = piece.state(&whole.layout, state, copy);
                Ok(self.quickest(index).value(&own, Question::Grundy, meter)?.number())
            };
            (0..piece.copies(&whole.layout)).map(value).collect()
        };
        self.decomposition.pieces().iter().enumerate().map(of_piece).collect()
    }

    /// The Grundy value of the whole, given that of each piece.
    pub(crate) fn lifted(&self, each: &[&Expr]) -> Option<Expr> {
        let (whole, pieces) = (self.decomposition.whole(), self.decomposition.pieces());
        let lifted = pieces.iter().zip(each).map(|(piece, expr)| piece.lifted(whole, expr));
        let lifted: Vec<_> = lifted.collect::<Option<_>>()?;
        lifted.into_iter().reduce(|so_far, next| so_far.join(Binary::BitXor, next))
    }

    pub(super) fn formula(&self) -> Option<Expr> {
        let each = (0..self.rules.len()).map(|piece| self.quickest(piece).as_formula());
        self.lifted(&each.collect::<Option<Vec<_>>>()?)
    }
}

impl Theorem {
    /// The theorem about the whole, if there is one about every state of each piece.
    pub fn of_pieces(decomposition: Arc<Decomposition>, proved: &[ProvedPiece]) -> Option<Self> {
        let is_sum = decomposition.fixed().is_empty();
        let covers = |theorem: &Arc<Theorem>, piece: &Rules| {
            let rule = theorem.rule();
            rule.rules().is_same_game(piece)
                && rule.rules().length == piece.length
                && matches!(rule.scope(), Scope::EveryState)
                && (rule.question() == Question::Grundy || !is_sum)
        };
        let pieces = decomposition.pieces();
        let is_complete = pieces.len() == proved.len()
            && pieces.iter().zip(proved).all(|(piece, it)| covers(&it.theorem, piece.rules()));
        if !is_complete {
            return None;
        }
        let formula = |(piece, proved): (&super::Piece, &ProvedPiece)| {
            let formula = proved.formula.as_ref().filter(|it| is_sum && covers(it, piece.rules()));
            formula.map(|theorem| theorem.rule().clone())
        };
        let formulas = pieces.iter().zip(proved).map(formula).collect();
        let rules = proved.iter().map(|piece| piece.theorem.rule().clone()).collect();

        let has_value = |(variable, value): &(usize, Int)| {
            Expr::Variable(*variable).join(Binary::Eq, Expr::Const(value.clone()))
        };
        let scope = match is_sum {
            true => Scope::EveryState,
            false => {
                Scope::Where(Expr::joined(Fold::All, decomposition.fixed().iter().map(has_value)))
            }
        };
        let whole = decomposition.whole().clone();
        let rule = Rule::sum(whole, scope, Sum { decomposition, rules, formulas });
        let theorems = proved.iter().map(|piece| piece.theorem.clone()).collect();
        let theorem = Theorem::new(rule.into(), Evidence::Pieces(theorems));
        Some(theorem.at_lengths_from(is_sum.then_some(0)))
    }
}
