//! Lowers the answer to one case, whose variables have been read.

use super::memo::Search;
use super::{Callee, Context, command};
use crate::solution::PrintedMoves;
use base::{Question, Result};
use ir::{Lowering, Op, Primitive, Type, Var, Write};
use rules::operator::{Binary, Fold};
use rules::problem::CASE_NUMBER;

/// Runs some code for each part of a sum, with that part's variables in scope.
pub(super) type EachPart<'e, 'a> = &'e dyn Fn(&mut Lowering<'a>, Write<'_, 'a>) -> Result<()>;

pub(super) struct Cases<'a> {
    pub(super) context: Context<'a>,
    pub(super) value: Callee,
    pub(super) moves: Option<Callee>,
    pub(super) search: Option<Search>,
    /// Of the present case, from 1.
    pub(super) number: Var,
}

impl<'a> Cases<'a> {
    fn call(&self, callee: &Callee, code: &Lowering, last: Option<Op>) -> Op {
        callee.call(code, self.search.as_ref().map(|search| &search.memo), last)
    }

    /// Empties the memo, if it may hold the values of another game.
    fn renew_memo(&self, code: &mut Lowering, is_due: bool) {
        if let Some(search) = self.search.as_ref().filter(|it| is_due && !it.outside_key.is_empty())
        {
            code.add(search.memo.set(search.empty.clone()));
        }
    }

    /// For a case of one part.
    pub(super) fn answer(&self, code: &mut Lowering) -> Result<()> {
        self.renew_memo(code, true);
        self.print_answer(code, self.call(&self.value, code, None));
        let Some(moves) = &self.moves else { return Ok(()) };
        let moves = code.define("moves", self.call(moves, code, Some(Op::number(0))));
        self.print_moves(code, &moves)
    }

    /// For a sum whose parts each give these variables. Finding moves goes over the parts again.
    pub(super) fn answer_sum(
        &self,
        code: &mut Lowering<'a>,
        variables: &[usize],
        each_part: EachPart<'_, 'a>,
    ) -> Result<()> {
        let rules = code.rules;
        let is_own =
            |variable: &usize| variables.contains(variable) || !rules.is_constant(*variable);
        let do_parts_differ = self.search.iter().flat_map(|search| &search.outside_key).any(is_own);
        let value = |code: &mut Lowering| {
            self.renew_memo(code, do_parts_differ);
            self.call(&self.value, code, None)
        };
        self.renew_memo(code, !do_parts_differ);
        let total = code.define("nim_sum", Op::number(0));
        each_part(code, &mut |code| {
            let value = value(code);
            code.add(total.accumulate(Fold::Xor, value));
            Ok(())
        })?;
        self.print_answer(code, total.op());
        let Some(find_moves) = &self.moves else { return Ok(()) };
        let (moves, part) = (
            code.define("moves", Op::empty(Type::Text.list())),
            code.define("part", Op::number(0)),
        );
        let mut is_wanted = vec![total.op().with(Binary::Ne, 0)];
        if self.context.solution.printed == PrintedMoves::One {
            is_wanted.push(moves.op().length().with(Binary::Eq, 0));
        }
        each_part(code, &mut |code| {
            code.add(part.accumulate(Fold::Sum, Op::number(1)));
            code.when(Op::fold(Fold::All, is_wanted.clone()), &mut |code| {
                let target = total.op().join(Binary::BitXor, value(code));
                let target = code.define("target", target);
                code.for_each(
                    "found",
                    self.call(find_moves, code, Some(target.op())),
                    |code, found| {
                        code.add(moves.push(Primitive::Join.of([
                            self.context.decimal(part.op()),
                            Op::text(": "),
                            found,
                        ])));
                        Ok(())
                    },
                )
            })
        })?;
        self.print_moves(code, &moves)
    }

    fn print_answer(&self, code: &mut Lowering, value: Op) {
        let solution = self.context.solution;
        if solution.asked == Question::Grundy {
            return self.print_number(code, value);
        }
        let wins = if value.kind() == Type::Truth { value } else { value.with(Binary::Ne, 0) };
        let [win, lose] = solution.game.output().unwrap_or(["win", "lose"]).map(|line| {
            let numbered = |piece| [self.context.decimal(self.number.op()), Op::text(piece)];
            let mut pieces: Vec<_> = line.split(CASE_NUMBER).flat_map(numbered).skip(1).collect();
            if pieces.len() == 1 {
                return pieces.remove(0);
            }
            pieces.retain(|piece| *piece != Op::text(""));
            Primitive::Join.of(pieces)
        });
        code.add(command("print", [Primitive::Select.of([wins, win, lose])]));
    }

    fn print_number(&self, code: &mut Lowering, number: Op) {
        code.add(command(
            "print",
            [if self.context.room.is_wide { self.context.decimal(number) } else { number }],
        ));
    }

    fn print_moves(&self, code: &mut Lowering, moves: &Var) -> Result<()> {
        if self.context.solution.printed == PrintedMoves::All {
            self.print_number(code, moves.op().length());
        }
        code.for_each("found", moves.op(), |code, found| {
            code.add(command("print", [found]));
            Ok(())
        })
    }
}
