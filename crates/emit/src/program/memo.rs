//! Lowers search itself: the recurrence, and the memoisation that its schedule asks for.

use super::{Callee, Context, command, fail_if};
use crate::solution::{Digit, Memo, Schedule, most_nested};
use base::Result;
use ir::{Algebra, Change, Lowering, Op, Primitive, Stmt, Type, Var, algebra};
use rules::model::Extent;
use rules::operator::{Binary, Fold};

/// How the rest of a program uses a search.
pub(super) struct Search {
    pub(super) memo: Var,
    pub(super) empty: Op,
    /// The variables whose change calls for a new memo.
    pub(super) outside_key: Vec<usize>,
    /// The functions for a whole state, and for the given variables.
    pub(super) in_play: Callee,
    pub(super) at_start: Callee,
}

/// The functions of one search. `search` tries the moves, and `look_up` asks the memo first.
struct Memoisation<'a> {
    context: Context<'a>,
    schedule: &'a Schedule,
    algebra: &'static dyn Algebra,
    state: Vec<Var>,
    memo: Var,
    /// Where play is deep: the positions that are put off, and how many are open.
    deep: Option<[Var; 2]>,
}

impl<'a> Context<'a> {
    pub(super) fn search(self, code: &mut Lowering<'a>, schedule: &'a Schedule) -> Result<Search> {
        let algebra = algebra(code.rules.misere, schedule.question);
        let (state, gives, name) = (code.new_state(), algebra.kind(), algebra.name());
        let cell = if gives == Type::Truth { Type::Int8 } else { Type::Int32 };
        let empty = match &schedule.memo {
            Memo::Table => Op::empty(cell.list()),
            Memo::Dense(digits) => {
                let cells: usize = digits.iter().map(|digit| digit.side).product();
                Primitive::Repeated
                    .of([Op::call("narrow", cell, [Op::number(-1)]), Op::number(cells)])
            }
            _ => Op::empty(Type::Map([key(code, schedule).kind(), gives.clone()].into())),
        };
        let memo = Var::shared("memo", empty.kind());
        let deep =
            [Var::shared("put_off", changing(code).kind().list()), Var::new("depth", Type::Number)];
        let deep = Some(deep).filter(|_| schedule.is_deep);
        let plan =
            Memoisation { context: self, schedule, algebra, state, memo: memo.clone(), deep };
        let look_up = if schedule.is_deep { "look_up" } else { name };
        let value = |code: &mut Lowering| Ok(plan.call(look_up, code, None));
        code.function("search", plan.parameters(true), gives.clone(), |code| {
            code.recurrence(algebra, &value)
        })?;
        let mut function =
            code.function(look_up, plan.parameters(true), gives.clone(), |code| {
                plan.look_up(code)
            })?;
        if let Some([put_off, _]) = &plan.deep {
            function = code.function(name, plan.parameters(false), gives.clone(), |code| {
                plan.take_up(code, put_off)
            })?;
            let comment = "The stack is small, so deep positions are put off, and taken up again from the deepest.";
            code.functions
                .last_mut()
                .into_iter()
                .for_each(|function| function.comment = comment.into());
        }
        let every = 0..plan.state.len();
        let in_play = Callee { function, variables: every.clone().collect() };
        let mut at_start = Callee { variables: self.given(), ..in_play.clone() };
        if at_start.variables.len() < every.len() {
            let given = at_start.variables.iter().map(|&variable| plan.state[variable].clone());
            at_start.function = code.function(
                "answer",
                [memo.clone()].into_iter().chain(given).collect(),
                gives,
                |code| {
                    code.start()?;
                    code.add(Stmt::Return(in_play.call(code, Some(&memo), None)));
                    Ok(())
                },
            )?;
        }
        let outside_key = every.filter(|variable| !schedule.key.contains(variable)).collect();
        Ok(Search { memo, empty, outside_key, in_play, at_start })
    }
}

/// The variables that a position which is put off must keep.
fn changing_variables(code: &Lowering) -> Vec<usize> {
    (0..code.state.len()).filter(|&variable| code.rules.changes(variable)).collect()
}

fn changing(code: &Lowering) -> Op {
    Op::tuple(
        changing_variables(code).into_iter().map(|variable| code.state[variable].clone()).collect(),
    )
}

/// The key of the state in scope.
fn key(code: &Lowering, schedule: &Schedule) -> Op {
    let values = schedule.key.iter().map(|&variable| code.state[variable].clone());
    let (Memo::Dense(digits) | Memo::Packed(digits)) = &schedule.memo else {
        let frozen =
            |it: Op| if it.kind().is_scalar() { it } else { Op::call("frozen", it.kind(), [it]) };
        return Op::tuple(values.map(frozen).collect());
    };
    let append = |earlier: Option<Op>, (value, digit): (Op, &Digit)| {
        let own = digit.base.map_or(value.clone(), |base| {
            Op::call("packed", Type::Number, [value, Op::number(base)])
        });
        Some(earlier.map_or(own.clone(), |earlier| {
            earlier.with(Binary::Mul, digit.side).join(Binary::Add, own)
        }))
    };
    values.zip(digits).fold(None, append).unwrap_or(Op::number(0))
}

impl Memoisation<'_> {
    fn parameters(&self, is_nested: bool) -> Vec<Var> {
        let deep = self.deep.iter().flatten().filter(|_| is_nested);
        [&self.memo].into_iter().chain(deep).chain(&self.state).cloned().collect()
    }

    /// A call on the state in scope, perhaps with another depth.
    fn call(&self, function: &str, code: &Lowering, depth: Option<Op>) -> Op {
        let deep = self
            .deep
            .iter()
            .flat_map(|[put_off, own]| [put_off.op(), depth.clone().unwrap_or(own.op())]);
        let arguments = [self.memo.op()].into_iter().chain(deep).chain(code.state.iter().cloned());
        Op::call(function, self.algebra.kind(), arguments.collect::<Vec<_>>())
    }

    fn narrowed(&self, value: &Var) -> Op {
        Op::call("narrow", self.memo.kind.element(), [value.op()])
    }

    fn value_in(&self, cell: Op) -> Op {
        match self.algebra.kind() {
            Type::Truth => cell.with(Binary::Eq, 1),
            kind => Op::call("widen", kind, [cell]),
        }
    }

    fn look_up(&self, code: &mut Lowering) -> Result<()> {
        self.check_ceilings(code);
        let (memo, key) = (&self.memo, key(code, self.schedule));
        let key = code.named("key", key);
        let cell = memo.op().at(key.clone());
        match self.schedule.memo {
            Memo::Table => {
                let filling = code.block(|code| {
                    code.state[self.schedule.key[0]] = code.define("next", memo.op().length()).op();
                    let value = code.define("value", self.call("search", code, None));
                    code.add(memo.push(self.narrowed(&value)));
                    Ok(())
                })?;
                code.add(Stmt::While(memo.op().length().join(Binary::Le, key), filling));
                code.add(Stmt::Return(self.value_in(cell)));
                return Ok(());
            }
            Memo::Dense(_) => {
                code.add(cell.clone().with(Binary::Ge, 0).then([Stmt::Return(self.value_in(cell))]))
            }
            _ => code.add(command("return_if_known", [memo.op(), key.clone()])),
        }
        let value = match &self.deep {
            Some(deep) => self.search_or_put_off(code, deep),
            None => code.define("value", self.call("search", code, None)),
        };
        if let Some(most) = self.schedule.capacity {
            code.add(
                memo.op().length().with(Binary::Ge, most).then([command("clear", [memo.op()])]),
            );
        }
        let stored = if let Memo::Dense(_) = self.schedule.memo {
            self.narrowed(&value)
        } else {
            value.op()
        };
        code.add(Stmt::Change(memo.clone(), Change::Store, vec![key, stored]));
        code.add(Stmt::Return(value.op()));
        Ok(())
    }

    fn check_ceilings(&self, code: &mut Lowering) {
        for (index, ceiling) in &self.context.room.ceilings {
            let (variable, value) = (&code.rules.variables[*index], code.state[*index].clone());
            let why = format!("{} has grown too large for this program", variable.name);
            let length = (variable.extent == Extent::Free)
                .then(|| (value.clone().length(), &ceiling.length));
            for (checked, most) in [(value, &ceiling.range.high)].into_iter().chain(length) {
                let most = Op::Number(most.finite().cloned().unwrap_or_default());
                fail_if(code, Primitive::Exceeds.of([checked, most]), &why);
            }
        }
    }

    /// Once a position is put off, so is each open one, and what they return means nothing.
    fn search_or_put_off(&self, code: &mut Lowering, [put_off, depth]: &[Var; 2]) -> Var {
        let (nothing, most) = (Op::empty(self.algebra.kind()), most_nested(self.context.language));
        code.add(put_off.has_any().then([Stmt::Return(nothing.clone())]));
        let search = self.call("search", code, Some(depth.op().with(Binary::Add, 1)));
        let value =
            Primitive::Select.of([depth.op().with(Binary::Lt, most), search, nothing.clone()]);
        let value = code.define("value", value);
        let is_put_off =
            Op::fold(Fold::Any, vec![depth.op().with(Binary::Eq, most), put_off.has_any()]);
        code.add(is_put_off.then([put_off.push(changing(code)), Stmt::Return(nothing)]));
        value
    }

    fn take_up(&self, code: &mut Lowering, put_off: &Var) -> Result<()> {
        let waiting = code.define_shared("waiting", Primitive::ListOf.of([changing(code)]));
        let value = code.define("value", Op::empty(self.algebra.kind()));
        let each = code.block(|code| {
            let variables = changing_variables(code);
            let like: Vec<_> =
                variables.iter().map(|&variable| self.state[variable].clone()).collect();
            for (variable, field) in variables.into_iter().zip(code.unpack(&like, waiting.pop())) {
                code.state[variable] = field;
            }
            code.add(Stmt::Let(put_off.clone(), Op::empty(put_off.kind.clone())));
            code.add(value.set(self.call("look_up", code, Some(Op::number(0)))));
            code.add(Stmt::While(put_off.has_any(), vec![waiting.push(put_off.pop())]));
            Ok(())
        })?;
        code.add(Stmt::While(waiting.has_any(), each));
        code.add(Stmt::Return(value.op()));
        Ok(())
    }
}
