//! Compiles expressions and conditions.

use super::Compiler;
use crate::code::{Instruction, Label, Library, Named, Operand, Register, Width};
use ir::{Op, Primitive, Type};
use rules::operator::{Binary, Fold, Unary};
use rules::view::View;

pub(super) fn width(element: &Type) -> Width {
    match element {
        Type::Int8 => Width::One,
        Type::Int32 => Width::Four,
        _ => Width::Eight,
    }
}

/// For a list with such elements.
pub(super) fn children(element: &Type) -> u64 {
    if element.is_scalar() { 0 } else { u64::MAX }
}

/// What a number is tested for being greater than. No word is greater than one that is too long.
fn as_ceiling(op: &Op) -> Op {
    match op {
        Op::Number(number) => Op::Number(number.clone().min(i64::MAX.into())),
        _ => op.clone(),
    }
}

impl Compiler<'_> {
    pub(super) fn operands(&mut self, ops: &[Op]) -> Option<Vec<Operand>> {
        ops.iter().map(|op| self.operand(op)).collect()
    }

    /// A list is only lent.
    pub(super) fn operand(&mut self, op: &Op) -> Option<Operand> {
        let mut list = |words: Vec<i64>| {
            self.program.lists.push(words);
            Some(self.constant(self.program.lists.len() as i64 - 1))
        };
        match op {
            Op::Text(text) => list(text.chars().map(|c| u32::from(c).into()).collect()),
            Op::Numbers(numbers) => {
                list(numbers.iter().map(base::Int::small).collect::<Option<_>>()?)
            }
            Op::Number(number) => Some(self.constant(number.small()?)),
            Op::Truth(holds) => Some(self.constant((*holds).into())),
            Op::Var(var) => self.variables.iter().rfind(|(its, _)| its == var).map(|it| it.1),
            Op::Apply(Primitive::Infinity, _) => Some(self.constant(i64::MAX)),
            Op::Apply(Primitive::Unary(Unary::Neg), only) if only[0] == Op::infinity() => {
                Some(self.constant(-i64::MAX))
            }
            Op::Apply(Primitive::Call(name, _), only)
                if ["narrow", "widen", "frozen"].contains(&&**name) =>
            {
                self.operand(&only[0])
            }
            _ => {
                let to = self.new_register();
                self.lend(op, to).map(|()| to.into())
            }
        }
    }

    /// Whether its value is a part of another.
    pub(super) fn is_lent(op: &Op) -> bool {
        match op {
            Op::Apply(Primitive::Call(name, _), _) => {
                ["narrow", "widen", "frozen"].contains(&&**name)
            }
            Op::Apply(primitive, _) => {
                matches!(primitive, Primitive::Element | Primitive::Field(_) | Primitive::Infinity)
            }
            _ => true,
        }
    }

    /// Gives a register a value of its own. The expression must not read that register.
    pub(super) fn own(&mut self, op: &Op, to: Register) -> Option<()> {
        let is_loaded = op.kind().is_scalar()
            && matches!(op, Op::Apply(Primitive::Element | Primitive::Field(_), _));
        if !Self::is_lent(op) || is_loaded {
            return self.lend(op, to);
        }
        let from = self.operand(op)?;
        self.copy(&op.kind(), to, from);
        Some(())
    }

    fn lend(&mut self, op: &Op, to: Register) -> Option<()> {
        use Primitive as P;
        let Op::Apply(primitive, operands) = op else { return None };
        let is_scalar = operands.first().is_none_or(|first| first.kind().is_scalar());
        match primitive {
            P::Select => self.choose(&operands[0], |this, holds| {
                this.own(&operands[if holds { 1 } else { 2 }], to)
            })?,
            P::Fold(Fold::All | Fold::Any) | P::Unary(Unary::Not) => {
                self.choose(op, |this, holds| this.own(&Op::Truth(holds), to))?
            }
            P::IsNatural | P::Exceeds if is_scalar => {
                self.choose(op, |this, holds| this.own(&Op::Truth(holds), to))?
            }
            P::Fold(fold) => {
                let mut total = self.operand(&operands[0])?;
                for item in &operands[1..] {
                    let item = self.operand(item)?;
                    self.combine(*fold, to, total, item)?;
                    total = to.into();
                }
            }
            _ if is_test_of_list(primitive) && as_ceiling(&operands[1]) != operands[1] => {
                self.lend(
                    &primitive.clone().of([operands[0].clone(), as_ceiling(&operands[1])]),
                    to,
                )?;
            }
            P::Call(name, gives) => match self.functions.iter().find(|it| it.name == *name) {
                Some(function) => self.call(function, operands, to)?,
                None => self.of_library(name, gives, operands, to)?,
            },
            _ => {
                let it = self.operands(operands)?;
                match primitive {
                    P::Unary(op) => self.add(Instruction::Unary(*op, to, it[0])),
                    P::Binary(op) | P::Native(op) if is_scalar => {
                        self.add(Instruction::Binary(*op, to, it[0], it[1]))
                    }
                    P::Binary(op) => {
                        let yes = self.constant(1);
                        self.library(Library::Equal, to, it);
                        self.add(Instruction::Binary(*op, to, to.into(), yes));
                    }
                    P::Element => self.add(Instruction::Load(width(&op.kind()), to, it[0], it[1])),
                    P::Field(at) => {
                        let at = self.constant(*at as i64);
                        self.add(Instruction::Load(Width::Eight, to, it[0], at));
                    }
                    P::Length if matches!(operands[0].kind(), Type::Map(_)) => {
                        self.library(Library::MapLength, to, it)
                    }
                    P::Length => self.add(Instruction::Length(to, it[0])),
                    _ => self.library(function_of(primitive, operands)?, to, it),
                }
            }
        }
        Some(())
    }

    fn of_library(
        &mut self,
        name: &str,
        gives: &Type,
        operands: &[Op],
        to: Register,
    ) -> Option<()> {
        let it = self.operands(operands)?;
        let function = match (name, gives) {
            ("empty", Type::Map(_)) => Library::NewMap,
            ("empty", _) => Library::Make { children: 0 },
            ("pop", _) => Library::Pop { children: children(gives) },
            ("has_any", _) => {
                let none = self.constant(0);
                self.add(Instruction::Length(to, it[0]));
                self.add(Instruction::Binary(Binary::Gt, to, to.into(), none));
                return Some(());
            }
            ("fail", _) => {
                self.add(Instruction::Fail);
                return Some(());
            }
            _ => Named::of(name).map_or_else(
                || {
                    Library::Request(
                        name.into(),
                        operands.iter().map(|it| !it.kind().is_scalar()).collect(),
                    )
                },
                Library::Named,
            ),
        };
        self.library(function, to, it);
        Some(())
    }

    /// The next total of a fold.
    pub(super) fn combine(
        &mut self,
        fold: Fold,
        to: Register,
        total: Operand,
        item: Operand,
    ) -> Option<()> {
        match fold {
            Fold::Min => self.add(Instruction::Min(to, total, item)),
            Fold::Max => self.add(Instruction::Max(to, total, item)),
            Fold::Gcd => self.library(Library::Gcd, to, [total, item]),
            Fold::All | Fold::Any => self.add(Instruction::Move(to, item)),
            Fold::Count => self.add(Instruction::Binary(Binary::Add, to, total, item)),
            _ => self.add(Instruction::Binary(fold.infix()?, to, total, item)),
        }
        Some(())
    }

    /// Writes some code for where a condition holds, and some for where it does not.
    pub(super) fn choose(
        &mut self,
        condition: &Op,
        mut write: impl FnMut(&mut Self, bool) -> Option<()>,
    ) -> Option<()> {
        let [otherwise, end] = [self.new_label(), self.new_label()];
        self.jump_if(condition, false, otherwise)?;
        write(self, true)?;
        self.add(Instruction::Jump(end));
        self.place(otherwise);
        write(self, false)?;
        self.place(end);
        Some(())
    }

    /// Jumps if a condition comes out as `wanted`.
    pub(super) fn jump_if(&mut self, condition: &Op, wanted: bool, target: Label) -> Option<()> {
        let (registers, zero) = (self.next_register, Op::number(0));
        let (op, left, right) = match condition {
            Op::Apply(Primitive::Unary(Unary::Not), only) => {
                return self.jump_if(&only[0], !wanted, target);
            }
            Op::Apply(Primitive::Fold(fold @ (Fold::All | Fold::Any)), parts) => {
                let (settling, (last, others)) = (*fold == Fold::Any, parts.split_last()?);
                let past = self.new_label();
                others.iter().try_for_each(|part| {
                    self.jump_if(part, settling, if settling == wanted { target } else { past })
                })?;
                self.jump_if(last, wanted, target)?;
                self.place(past);
                return Some(());
            }
            Op::Apply(primitive, it)
                if it.first().is_some_and(|first| first.kind().is_scalar()) =>
            {
                match primitive {
                    Primitive::Binary(op) if op.opposite().is_some() => (*op, &it[0], &it[1]),
                    Primitive::IsNatural => (Binary::Ge, &it[0], &zero),
                    Primitive::Exceeds => (Binary::Gt, &it[0], &it[1]),
                    _ => (Binary::Ne, condition, &zero),
                }
            }
            _ => (Binary::Ne, condition, &zero),
        };
        let right = if op == Binary::Gt { &as_ceiling(right) } else { right };
        let (left, right) = (self.operand(left)?, self.operand(right)?);
        self.add(Instruction::Branch(
            if wanted { op } else { op.opposite()? },
            left,
            right,
            target,
        ));
        self.next_register = registers;
        Some(())
    }
}

fn is_test_of_list(primitive: &Primitive) -> bool {
    match primitive {
        Primitive::Call(name, _) => ["is_beyond", "has_row_beyond"].contains(&&**name),
        _ => *primitive == Primitive::Exceeds,
    }
}

fn function_of(primitive: &Primitive, operands: &[Op]) -> Option<Library> {
    use Primitive as P;
    Some(match primitive {
        P::ListOf => Library::Make { children: children(&operands[0].kind()) },
        P::Tuple if operands.len() < 64 => Library::Make {
            children: operands
                .iter()
                .rev()
                .fold(0, |bits, it| 2 * bits + u64::from(!it.kind().is_scalar())),
        },
        P::Repeated => Library::Repeated {
            children: children(&operands[0].kind()),
            width: width(&operands[0].kind()),
        },
        P::Slice => Library::Slice,
        P::Join => Library::Join,
        P::Sorted => Library::Sorted,
        P::Reversed => Library::Reversed,
        P::View(View::Distinct) => Library::Distinct,
        P::View(view) => Library::View(*view),
        P::Divisors => Library::Divisors,
        P::Product => Library::Product,
        P::Contains => Library::Contains,
        P::IsNatural => Library::IsNatural,
        P::Exceeds => Library::Exceeds,
        P::Mex => Library::Mex,
        _ => return None,
    })
}
