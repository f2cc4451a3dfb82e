//! Compiles statements.

use super::Compiler;
use super::expressions::{children, width};
use crate::code::{Instruction, Library, Operand, Register, Width};
use ir::{Change, Op, Primitive, Stmt, Type, Var};
use rules::operator::Binary;

/// A branch with more nodes pays for itself, since it may seldom be taken.
const LARGEST_UNPAID: usize = 16;

impl Compiler<'_> {
    pub(super) fn block(&mut self, block: &[Stmt]) -> Option<()> {
        let outer = (self.variables.len(), self.next_register);
        for stmt in block {
            let registers =
                self.next_register + u32::from(matches!(stmt, Stmt::Let(..) | Stmt::Declare(_)));
            self.stmt(stmt)?;
            self.next_register = registers;
        }
        self.variables.truncate(outer.0);
        self.next_register = outer.1;
        Some(())
    }

    fn branch(&mut self, block: &[Stmt]) -> Option<()> {
        let mut nodes = 0;
        block.iter().for_each(|stmt| stmt.walk(&mut |_| nodes += 1));
        let outer = if nodes > LARGEST_UNPAID { self.new_tick() } else { self.tick };
        self.block(block)?;
        self.tick = outer;
        Some(())
    }

    fn stmt(&mut self, stmt: &Stmt) -> Option<()> {
        match stmt {
            Stmt::Let(var, value) => {
                let to = self.new_register();
                self.own(value, to)?;
                self.variables.push((var.clone(), to.into()));
            }
            Stmt::Declare(var) => {
                let to = self.new_register();
                if !var.kind.is_scalar() {
                    self.library(Library::Make { children: 0 }, to, []);
                }
                self.variables.push((var.clone(), to.into()));
            }
            Stmt::Change(var, change, operands) => self.change(var, *change, operands)?,
            Stmt::Do(Op::Apply(Primitive::Call(name, _), it)) if &**name == "return_if_known" => {
                let (operands, zero, past) =
                    (self.operands(it)?, self.constant(0), self.new_label());
                let [is_known, value] = [self.new_register(), self.new_register()];
                self.library(
                    Library::Find { has_list: !it[1].kind().is_scalar() },
                    is_known,
                    operands,
                );
                self.add(Instruction::Branch(Binary::Eq, is_known.into(), zero, past));
                self.give(&Type::Number, value.into());
                self.place(past);
            }
            Stmt::Do(op) => drop(self.operand(op)?),
            Stmt::If(condition, then, otherwise) if otherwise.is_empty() => {
                let end = self.new_label();
                self.jump_if(condition, false, end)?;
                self.branch(then)?;
                self.place(end);
            }
            Stmt::If(condition, then, otherwise) => self.choose(condition, |this, holds| {
                this.branch(if holds { then } else { otherwise })
            })?,
            Stmt::For(var, members, body) => self.each(var, members, body)?,
            Stmt::While(condition, body) => {
                let [again, end] = [self.new_label(), self.new_label()];
                self.place(again);
                let outer = self.new_tick();
                self.jump_if(condition, false, end)?;
                self.exits.push(end);
                self.block(body)?;
                self.add(Instruction::Jump(again));
                self.leave_loop(outer)?;
            }
            Stmt::Scope(body) => self.block(body)?,
            Stmt::Break => self.add(Instruction::Jump(*self.exits.last()?)),
            Stmt::Return(value) | Stmt::Cutoff(value) => {
                let result = self.operand(value)?;
                self.give(&value.kind(), result);
            }
            Stmt::GiveUp => self.add(Instruction::Fail),
            Stmt::Yield(_) | Stmt::Offer(_) | Stmt::Assume(_) => return None,
        }
        Some(())
    }

    fn give(&mut self, kind: &Type, value: Operand) {
        let Some((result, end)) = self.inlined.last().map(|it| (it.result, it.end)) else {
            return self.add(Instruction::Return(value));
        };
        self.copy(kind, result, value);
        self.add(Instruction::Jump(end));
    }

    fn leave_loop(&mut self, outer_tick: usize) -> Option<()> {
        let end = self.exits.pop()?;
        self.place(end);
        self.tick = outer_tick;
        Some(())
    }

    fn change(&mut self, var: &Var, change: Change, operands: &[Op]) -> Option<()> {
        let (mut target, mut it) = (self.operand(&var.op())?, self.operands(operands)?);
        let (register, spare) = (target.0 as Register, self.new_register());
        let mut kind = var.kind.clone();
        if (change, it.len()) == (Change::Store, 3) || (change, it.len()) == (Change::Push, 2) {
            self.add(Instruction::Load(Width::Eight, spare, target, it.remove(0)));
            (target, kind) = (spare.into(), kind.element());
        }
        match (change, &kind) {
            (Change::Set, _) if kind.is_scalar() => self.add(Instruction::Move(register, it[0])),
            (Change::Set, _) => self.library(Library::Assign, spare, [target, it[0]]),
            (Change::Store, Type::Map(both)) => self.library(
                Library::Insert { has_list: !both[0].is_scalar() },
                spare,
                [target, it[0], it[1]],
            ),
            (Change::Store, _) => {
                self.add(Instruction::Store(width(&kind.element()), target, it[0], it[1]))
            }
            (Change::Push, _) => self.library(
                Library::Push { children: children(&kind.element()) },
                spare,
                [target, it[0]],
            ),
            (Change::Sort, _) => self.library(Library::Sort, spare, [target]),
            (Change::Accumulate(fold), _) => self.combine(fold, register, target, it[0])?,
        }
        Some(())
    }

    fn each(&mut self, var: &Var, members: &Op, body: &[Stmt]) -> Option<()> {
        use Primitive as P;
        let ([one, minus_one, zero], counter) =
            ([1, -1, 0].map(|it| self.constant(it)), self.new_register());
        let (mut list, mut bits) = (None, None);
        let (first, test, end, step) = match members {
            Op::Apply(
                kind @ (P::Range { .. } | P::Descending | P::Stride | P::Bits(_)),
                operands,
            ) => {
                let mut it = self.operands(operands)?;
                if let P::Bits(is_set) = kind {
                    bits = Some((it.remove(0), if *is_set { zero } else { one }));
                }
                match kind {
                    P::Range { is_inclusive: false } => (it[0], Binary::Lt, it[1], one),
                    P::Descending => (it[0], Binary::Ge, it[1], minus_one),
                    _ => (it[0], Binary::Le, it[1], it.get(2).copied().unwrap_or(one)),
                }
            }
            _ => {
                let (items, length) = (self.operand(members)?, self.new_register());
                self.add(Instruction::Length(length, items));
                list = Some(items);
                (zero, Binary::Lt, length.into(), one)
            }
        };
        let [again, next, exit] = [(); 3].map(|()| self.new_label());
        self.add(Instruction::Move(counter, first));
        self.add(Instruction::Branch(test.opposite()?, counter.into(), end, exit));
        self.place(again);
        let (outer, mut member) = (self.new_tick(), counter);
        if let Some(list) = list {
            member = self.new_register();
            self.add(Instruction::Load(Width::Eight, member, list, counter.into()));
        }
        if let Some((set, unwanted)) = bits {
            let bit = self.new_register();
            self.add(Instruction::Binary(Binary::Shr, bit, set, counter.into()));
            self.add(Instruction::Binary(Binary::BitAnd, bit, bit.into(), one));
            self.add(Instruction::Branch(Binary::Eq, bit.into(), unwanted, next));
        }
        self.exits.push(exit);
        self.variables.push((var.clone(), member.into()));
        self.block(body)?;
        self.variables.pop();
        self.place(next);
        self.add(Instruction::Binary(Binary::Add, counter, counter.into(), step));
        self.add(Instruction::Branch(test, counter.into(), end, again));
        self.leave_loop(outer)
    }
}
