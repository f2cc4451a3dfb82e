//! Checks the questions that `print` asks, such as `wins(n = 5)` and `best_moves[0].x`.

use super::{Context, Referent, Resolver};
use crate::expr::{Domain, Expr, Loop, Type};
use crate::intrinsic::{Answer, Intrinsic, Query};
use crate::model::Rules;
use crate::parser::DEEPEST;
use crate::syntax::{self, Name, Shape};
use base::error::{Misuse, Misused, Syntax};
use base::{Question, Result};

/// The `best_moves` of a loop are checked again at each field, and may themselves have fields.
const MOST_REPEATS: usize = 10_000;

impl<'a> Resolver<'a> {
    /// The answer that a name or a call asks for, unless a declaration hides it.
    pub(super) fn as_question(&self, written: &syntax::Expr) -> Option<Answer> {
        match &written.shape {
            Shape::Name(name) => Answer::named(name).filter(|_| self.find(name).is_none()),
            Shape::Call(name, ..) => Answer::named(&name.text).filter(|_| !self.is_def(&name.text)),
            _ => None,
        }
    }

    pub(super) fn are_moves(&self, written: &syntax::Expr) -> bool {
        self.as_question(written) == Some(Answer::BestMoves)
    }

    fn refusal<T>(&self, written: &syntax::Expr, how: Misused) -> Result<T> {
        let text = self.source.slice(written.span);
        Err(self.misused(written.span, text.split('(').next().unwrap_or(text), how))
    }

    fn rules_asked(&self, written: &syntax::Expr) -> Result<&'a Rules> {
        let Context::Print(rules) = self.context else {
            return self.refusal(written, Misused::AnswerOutsidePrint);
        };
        Ok(rules)
    }

    /// An answer that is a number or a truth value.
    #[inline(never)]
    pub(super) fn answer(&mut self, written: &syntax::Expr) -> Result<Expr> {
        let rules = self.rules_asked(written)?;
        let answer = self.as_question(written).filter(|answer| *answer != Answer::BestMoves);
        let Some(answer) = answer else { return self.refusal(written, Misused::MovesAsValue) };
        let is_asked_rightly = match answer {
            Answer::Score | Answer::Total(_) if !rules.goal.has_score => {
                Err(Misuse::NoScore.into())
            }
            Answer::Remoteness if rules.goal.has_score => Err(Misuse::NoRemoteness.into()),
            Answer::Grundy => rules.admit(Question::Grundy),
            _ => Ok(()),
        };
        is_asked_rightly.map_err(|error| self.source.error(written.span, error))?;
        self.ask(written, answer, None)
    }

    /// An answer about the start that a question names, and perhaps about one of its best moves.
    #[inline(never)]
    pub(super) fn ask(
        &mut self,
        written: &syntax::Expr,
        answer: Answer,
        index: Option<Expr>,
    ) -> Result<Expr> {
        let rules = self.rules_asked(written)?;
        let changes = match &written.shape {
            Shape::Call(_, others, changes) if others.items.is_empty() => &changes[..],
            Shape::Call(..) => return self.refusal(written, Misused::TakesVariables),
            _ => &[],
        };
        let (mut replaced, mut operands) = (Vec::new(), Vec::new());
        for (name, value) in changes {
            let misused = |how| Err(self.misused(name.span, &name.text, how));
            match rules.variables.iter().position(|variable| variable.name == name.text) {
                Some(variable) if replaced.contains(&variable) => {
                    return misused(Misused::AssignedTwice);
                }
                Some(variable) => {
                    operands.push(self.value_for(&rules.variables[variable], value)?);
                    replaced.push(variable);
                }
                // Where the players are not told apart, the answer is the same for both.
                None if name.text == "turn" && !self.globals.names.contains_key("turn") => {
                    self.number(value)?;
                }
                None => return misused(Misused::NotReplaceable),
            }
        }
        operands.extend(index);
        Ok(Expr::Apply(Intrinsic::Ask(Query { answer, replaced }.into()), operands))
    }

    /// `for m in best_moves`, as a loop over their indices.
    #[inline(never)]
    pub(super) fn each_move(&mut self, name: &Name, moves: &syntax::Expr) -> Result<Loop> {
        let count = self.ask(moves, Answer::BestMoves, None)?;
        self.introduce(name, Referent::Move(moves.clone().into(), self.scope.len(), self.locals))?;
        self.locals += 1;
        Ok(Loop { local: self.locals - 1, domain: Domain::below(Expr::number(0), count) })
    }

    /// `m.x` or `best_moves[0].x`.
    #[inline(never)]
    pub(super) fn field(&mut self, played: &syntax::Expr, name: &Name) -> Result<Expr> {
        let referent =
            if let Shape::Name(it) = &played.shape { self.find(it).cloned() } else { None };
        match (&played.shape, referent) {
            (Shape::Element(both), _) if self.are_moves(&both[0]) => {
                let index = self.number(&both[1])?;
                self.ask_field(&both[0], name, index)
            }
            (_, Some(Referent::Move(moves, names, local))) if self.repeats < MOST_REPEATS => {
                self.repeats += 1;
                let later = self.scope.split_off(names);
                let field = self.ask_field(&moves, name, Expr::Local(local));
                self.scope.extend(later);
                field
            }
            (_, Some(Referent::Move(..))) => {
                Err(self.source.error(name.span, Syntax::TooDeep { most: DEEPEST }))
            }
            _ if self.are_moves(played) => self.refusal(played, Misused::MovesAsValue),
            _ => Err(self.source.error(name.span, Syntax::Method(name.text.clone()))),
        }
    }

    fn ask_field(&mut self, moves: &syntax::Expr, name: &Name, index: Expr) -> Result<Expr> {
        let fields = self.rules_asked(moves)?.moves.iter().filter_map(|it| it.field(&name.text));
        let kind = match &fields.map(|field| field.kind()).collect::<Vec<_>>()[..] {
            [] if name.text == "part" => Type::Number,
            [] => return Err(self.misused(name.span, &name.text, Misused::NoField)),
            [first, others @ ..] if others.iter().all(|other| other == first) => *first,
            _ => return Err(self.misused(name.span, &name.text, Misused::FieldOfTwoTypes)),
        };
        self.ask(moves, Answer::Field(name.text.clone(), kind), Some(index))
    }
}
