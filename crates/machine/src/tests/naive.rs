//! Walks the tree of a program. `None` is a fault, or a number that is too long.

use base::Int;
use base::budget::Meter;
use ir::{Change, Function, Op, Primitive, Stmt, Type, Var};
use rules::operator::{Binary, Fold};
use std::collections::HashMap;

/// Lists are all `main`'s, and are passed under their own names.
struct Walker<'a> {
    functions: &'a [Function],
    numbers: HashMap<Var, i64>,
    lists: HashMap<Var, Vec<i64>>,
    printed: Vec<i64>,
    meter: Meter,
}

enum Flow {
    Next,
    Break,
    Return(i64),
}

/// What it prints, and whether it ends well.
pub(super) fn run(functions: &[Function]) -> (Vec<i64>, bool) {
    let (numbers, lists, printed) = Default::default();
    let mut walker = Walker { functions, numbers, lists, printed, meter: Meter::ample() };
    let has_ended = walker.block(&functions[functions.len() - 1].body).is_some();
    (walker.printed, has_ended)
}

fn fits(list: &Var, number: i64) -> Option<i64> {
    match list.kind.element() {
        Type::Int8 => i8::try_from(number).ok().map(i64::from),
        Type::Int32 => i32::try_from(number).ok().map(i64::from),
        _ => Some(number),
    }
}

impl Walker<'_> {
    fn all(&mut self, ops: &[Op]) -> Option<Vec<i64>> {
        ops.iter().map(|op| if op.kind().is_scalar() { self.op(op) } else { Some(0) }).collect()
    }

    fn combine(&self, fold: Fold, a: i64, b: i64) -> Option<i64> {
        fold.combine(Int::of(a), Int::of(b), &self.meter).ok()?.small()
    }

    fn list(&self, op: &Op) -> &[i64] {
        let Op::Var(var) = op else { panic!("a list is a variable") };
        &self.lists[var]
    }

    fn op(&mut self, op: &Op) -> Option<i64> {
        let (primitive, operands) = match op {
            Op::Number(number) => return number.small(),
            Op::Truth(holds) => return Some((*holds).into()),
            Op::Var(var) => return Some(self.numbers[var]),
            Op::Apply(primitive, operands) => (primitive, operands),
            _ => panic!("{op:?}"),
        };
        match primitive {
            Primitive::Select => {
                let holds = self.op(&operands[0])? != 0;
                return self.op(&operands[if holds { 1 } else { 2 }]);
            }
            Primitive::Fold(fold @ (Fold::All | Fold::Any)) => {
                let settling = (*fold == Fold::Any).into();
                for operand in operands {
                    if self.op(operand)? == settling {
                        return Some(settling);
                    }
                }
                return Some(1 - settling);
            }
            _ => {}
        }
        let it = self.all(operands)?;
        match primitive {
            Primitive::Unary(op) => op.apply(&Int::of(it[0]), &self.meter).ok()?.small(),
            Primitive::Binary(Binary::Shl | Binary::Pow)
                if it[1] > 100 && it[0].unsigned_abs() > 1 =>
            {
                None
            }
            Primitive::Binary(Binary::Shl) if it[1] > 62 && it[0] != 0 => None,
            Primitive::Binary(op) => {
                op.apply(&Int::of(it[0]), &Int::of(it[1]), &self.meter).ok()?.small()
            }
            Primitive::Fold(fold) => {
                it[1..].iter().try_fold(it[0], |a, &b| self.combine(*fold, a, b))
            }
            Primitive::Element => self.list(&operands[0]).get(it[1] as usize).copied(),
            Primitive::Length => Some(self.list(&operands[0]).len() as i64),
            Primitive::Call(name, _) => {
                let Some(function) = self.functions.iter().find(|it| it.name == *name) else {
                    self.printed.extend((&**name == "print").then_some(it[0]));
                    return Some(it[0]);
                };
                let parameters = function.parameters.iter().cloned().zip(it).collect();
                let outer = std::mem::replace(&mut self.numbers, parameters);
                let Flow::Return(result) = self.block(&function.body)? else {
                    panic!("it returns")
                };
                self.numbers = outer;
                Some(result)
            }
            _ => panic!("{op:?}"),
        }
    }

    fn block(&mut self, block: &[Stmt]) -> Option<Flow> {
        for stmt in block {
            if let flow @ (Flow::Break | Flow::Return(_)) = self.stmt(stmt)? {
                return Some(flow);
            }
        }
        Some(Flow::Next)
    }

    fn members(&mut self, op: &Op) -> Option<Vec<i64>> {
        let Op::Apply(kind, operands) = op else { return Some(self.list(op).to_vec()) };
        let it = self.all(operands)?;
        Some(match kind {
            Primitive::Range { is_inclusive: false } => (it[0]..it[1]).collect(),
            Primitive::Descending => (it[1]..=it[0]).rev().collect(),
            _ => (it[0]..=it[1]).step_by(it.get(2).map_or(1, |&step| step as usize)).collect(),
        })
    }

    fn stmt(&mut self, stmt: &Stmt) -> Option<Flow> {
        match stmt {
            Stmt::Let(var, Op::Numbers(all)) => {
                self.lists.insert(var.clone(), all.iter().map(Int::small).collect::<Option<_>>()?);
            }
            Stmt::Let(var, Op::Apply(Primitive::Repeated, it)) => {
                let it = self.all(it)?;
                self.lists.insert(var.clone(), vec![it[0]; it[1] as usize]);
            }
            Stmt::Let(var, value) => {
                let value = self.op(value)?;
                self.numbers.insert(var.clone(), value);
            }
            Stmt::Change(var, change, it) => match (change, &self.all(it)?[..]) {
                (Change::Store, &[index, value]) => {
                    *self.lists.get_mut(var)?.get_mut(index as usize)? = fits(var, value)?
                }
                (Change::Push, &[value]) => self.lists.get_mut(var)?.push(value),
                (Change::Accumulate(fold), &[item]) => {
                    self.numbers.insert(var.clone(), self.combine(*fold, self.numbers[var], item)?);
                }
                (_, it) => _ = self.numbers.insert(var.clone(), it[0]),
            },
            Stmt::Do(op) => _ = self.op(op)?,
            Stmt::If(test, then, otherwise) => {
                let holds = self.op(test)? != 0;
                return self.block(if holds { then } else { otherwise });
            }
            Stmt::For(var, members, body) => {
                for member in self.members(members)? {
                    self.numbers.insert(var.clone(), member);
                    match self.block(body)? {
                        Flow::Next => {}
                        Flow::Break => break,
                        flow => return Some(flow),
                    }
                }
            }
            Stmt::While(test, body) => {
                while self.op(test)? != 0 {
                    match self.block(body)? {
                        Flow::Next => {}
                        Flow::Break => break,
                        flow => return Some(flow),
                    }
                }
            }
            Stmt::Break => return Some(Flow::Break),
            Stmt::Return(value) => return self.op(value).map(Flow::Return),
            _ => panic!("{stmt:?}"),
        }
        Some(Flow::Next)
    }
}
