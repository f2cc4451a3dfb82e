//! Compiles expressions to closures. This file has those that give a number or a truth value.
//!
//! `None` means that something cannot be compiled, as a constant too long for a machine word.

use super::loops::Domain;
use super::machine::{Code, Machine, REGISTERS, Register, places};
use base::Int;
use rules::BitTest;
use rules::expr::{Array, Def, Expr, Items, Type};
use rules::operator::{Binary, Fold, Unary};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Whose registers a name refers to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Scope {
    /// The state that is being expanded.
    Play,
    /// The state after a move, which `require` looks at.
    Result,
    Def(*const Def),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Name {
    Variable(usize),
    Local(usize),
}

pub(super) struct Compiler {
    pub(super) scope: Scope,
    registers: FxHashMap<(Scope, Name), Register>,
    pub(super) bodies: FxHashMap<*const Def, Arc<Code>>,
}

/// An expression that a closure reads. The commonest sorts need no call of their own.
pub(super) enum Operand {
    Register(Register),
    Constant(i64),
    Code(Code),
}

trait Read: Send + Sync + 'static {
    fn read(&self, machine: &mut Machine) -> i64;
}

impl Read for Register {
    #[inline(always)]
    fn read(&self, machine: &mut Machine) -> i64 {
        machine.get(*self)
    }
}

impl Read for i64 {
    #[inline(always)]
    fn read(&self, _: &mut Machine) -> i64 {
        *self
    }
}

impl Read for Code {
    #[inline(always)]
    fn read(&self, machine: &mut Machine) -> i64 {
        self(machine)
    }
}

impl Operand {
    #[inline(always)]
    pub(super) fn read(&self, machine: &mut Machine) -> i64 {
        match self {
            Operand::Register(register) => register.read(machine),
            Operand::Constant(constant) => *constant,
            Operand::Code(code) => code(machine),
        }
    }

    fn into_code(self) -> Code {
        match self {
            Operand::Code(code) => code,
            Operand::Register(register) => Box::new(move |machine| machine.get(register)),
            Operand::Constant(constant) => Box::new(move |_| constant),
        }
    }
}

/// Makes a closure of its own for each sort of operand on either side.
fn of_two(
    left: Operand,
    right: Operand,
    apply: impl Fn(&mut Machine, i64, i64) -> i64 + Send + Sync + 'static,
) -> Code {
    fn closure(
        left: impl Read,
        right: impl Read,
        apply: impl Fn(&mut Machine, i64, i64) -> i64 + Send + Sync + 'static,
    ) -> Code {
        Box::new(move |machine| {
            let (a, b) = (left.read(machine), right.read(machine));
            apply(machine, a, b)
        })
    }
    match (left, right) {
        (Operand::Register(a), Operand::Register(b)) => closure(a, b, apply),
        (Operand::Register(a), Operand::Constant(b)) => closure(a, b, apply),
        (Operand::Register(a), b) => closure(a, b.into_code(), apply),
        (Operand::Constant(a), Operand::Register(b)) => closure(a, b, apply),
        (a, Operand::Register(b)) => closure(a.into_code(), b, apply),
        (a, Operand::Constant(b)) => closure(a.into_code(), b, apply),
        (a, b) => closure(a.into_code(), b.into_code(), apply),
    }
}

#[inline(always)]
fn apply(op: Binary, machine: &mut Machine, a: i64, b: i64) -> i64 {
    #[cold]
    fn slowly(op: Binary, machine: &mut Machine, a: i64, b: i64) -> i64 {
        // A power or a shift that overflows could be too long to compute.
        if matches!(op, Binary::Pow | Binary::Shl) {
            return machine.give_up();
        }
        machine.word(op.apply(&Int::of(a), &Int::of(b), machine.meter))
    }
    op.apply_small(a, b).unwrap_or_else(|| slowly(op, machine, a, b))
}

fn binary(op: Binary, left: Operand, right: Operand) -> Code {
    macro_rules! each_by_itself {
        ($($Op:ident)*) => {
            match op {
                $(Binary::$Op => of_two(left, right, |machine, a, b| apply(Binary::$Op, machine, a, b)),)*
                _ => of_two(left, right, move |machine, a, b| apply(op, machine, a, b)),
            }
        };
    }
    each_by_itself!(Eq Ne Lt Le Gt Ge BitOr BitXor BitAnd Shl Shr Add Sub Mul Div Mod)
}

#[inline(always)]
fn element(machine: &mut Machine, list: i64, index: i64) -> i64 {
    match machine.list(list).get(index as usize).filter(|_| u32::try_from(index).is_ok()) {
        Some(&element) => element,
        None => machine.give_up(),
    }
}

/// The next total of a fold.
#[inline(always)]
fn combine(fold: Fold, machine: &mut Machine, total: i64, item: i64) -> i64 {
    match fold {
        Fold::Sum | Fold::Count => apply(Binary::Add, machine, total, item),
        Fold::Xor => total ^ item,
        Fold::Min | Fold::All => total.min(item),
        Fold::Max | Fold::Any => total.max(item),
        _ => machine.word(fold.combine(Int::of(total), Int::of(item), machine.meter)),
    }
}

impl Compiler {
    /// The variables get the first registers, in order.
    pub(super) fn new(variables: usize) -> Option<Self> {
        let mut compiler = Self {
            scope: Scope::Play,
            registers: FxHashMap::default(),
            bodies: FxHashMap::default(),
        };
        for variable in 0..variables {
            compiler.register(Name::Variable(variable))?;
        }
        Some(compiler)
    }

    pub(super) fn registers_used(&self) -> usize {
        self.registers.len()
    }

    pub(super) fn register(&mut self, name: Name) -> Option<Register> {
        let next = self.registers.len();
        let register = *self.registers.entry((self.scope, name)).or_insert(next as Register);
        (self.registers.len() <= REGISTERS).then_some(register)
    }

    pub(super) fn array(&mut self, array: Array) -> Option<Register> {
        self.register(match array {
            Array::State { variable, .. } => Name::Variable(variable),
            Array::Chosen(local) | Array::Named(local) => Name::Local(local),
        })
    }

    pub(super) fn code(&mut self, expr: &Expr) -> Option<Code> {
        self.operand(expr).map(Operand::into_code)
    }

    pub(super) fn operands(&mut self, exprs: &[Expr]) -> Option<Vec<Operand>> {
        exprs.iter().map(|expr| self.operand(expr)).collect()
    }

    pub(super) fn operand(&mut self, expr: &Expr) -> Option<Operand> {
        if let Some(array) = expr.as_whole() {
            return self.array(array).map(Operand::Register);
        }
        Some(Operand::Code(match expr {
            Expr::Const(_) | Expr::Truth(_) => {
                return expr.as_constant()?.small().map(Operand::Constant);
            }
            Expr::Variable(variable) => {
                return self.register(Name::Variable(*variable)).map(Operand::Register);
            }
            Expr::Local(local) => return self.register(Name::Local(*local)).map(Operand::Register),
            Expr::Element(array, index) => {
                of_two(Operand::Register(self.array(*array)?), self.operand(index)?, element)
            }
            Expr::Index(both) => self.index(both)?,
            Expr::Unary(op, operand) => self.unary(*op, operand)?,
            Expr::Binary(op, both) if both[0].kind() == Type::List => self.equality(*op, both)?,
            Expr::Binary(op, both) => match BitTest::of(expr) {
                Some(BitTest { set, bit, holds_if_clear }) => {
                    let flip = i64::from(holds_if_clear);
                    of_two(self.operand(set)?, self.operand(bit)?, move |machine, set, bit| {
                        apply(Binary::Shr, machine, set, bit) & 1 ^ flip
                    })
                }
                None => binary(*op, self.operand(&both[0])?, self.operand(&both[1])?),
            },
            Expr::Chain(first, links) => self.chain(first, links)?,
            Expr::In(member, domain) => {
                let (member, domain) = (self.operand(member)?, self.domain(domain)?);
                Box::new(move |machine| {
                    let member = member.read(machine);
                    Domain::holds(&domain, member, machine).into()
                })
            }
            Expr::If(parts) => {
                let [test, then, otherwise] = self.operands(&**parts)?.try_into().ok()?;
                Box::new(move |machine| {
                    if test.read(machine) != 0 { &then } else { &otherwise }.read(machine)
                })
            }
            Expr::Fold(fold, items) => self.fold(*fold, items)?,
            Expr::List(list) => self.list(list)?,
            Expr::Call(def, arguments) => self.call(def, arguments)?,
            Expr::Recur(..) => return None,
        }))
    }

    fn index(&mut self, [list, index]: &[Expr; 2]) -> Option<Code> {
        let index = self.operand(index)?;
        if let Some(table) = super::lists::constants(list) {
            return Some(Box::new(move |machine| {
                let at = usize::try_from(index.read(machine)).ok();
                at.and_then(|at| table.get(at).copied()).unwrap_or_else(|| machine.give_up())
            }));
        }
        let list = self.operand(list)?;
        Some(with_lists(move |machine| {
            let (list, index) = (list.read(machine), index.read(machine));
            element(machine, list, index)
        }))
    }

    fn unary(&mut self, op: Unary, operand: &Expr) -> Option<Code> {
        let operand = self.operand(operand)?;
        Some(match op {
            Unary::Not => binary(Binary::Eq, operand, Operand::Constant(0)),
            Unary::Neg => binary(Binary::Sub, Operand::Constant(0), operand),
            _ => Box::new(move |machine| {
                let operand = Int::of(operand.read(machine));
                machine.word(op.apply(&operand, machine.meter))
            }),
        })
    }

    fn equality(&mut self, op: Binary, [left, right]: &[Expr; 2]) -> Option<Code> {
        let (left, right) = (self.operand(left)?, self.operand(right)?);
        Some(with_lists(move |machine| {
            let (left, right) = (left.read(machine), right.read(machine));
            machine.pay_for(places(left).len());
            ((machine.list(left) == machine.list(right)) == (op == Binary::Eq)).into()
        }))
    }

    fn chain(&mut self, first: &Expr, links: &[(Binary, Expr)]) -> Option<Code> {
        let first = self.operand(first)?;
        let links = links.iter().map(|(op, right)| Some((*op, self.operand(right)?)));
        let links: Vec<_> = links.collect::<Option<_>>()?;
        Some(Box::new(move |machine| {
            let mut left = first.read(machine);
            let holds = links.iter().all(|(op, right)| {
                let right = right.read(machine);
                apply(*op, machine, std::mem::replace(&mut left, right), right) != 0
            });
            holds.into()
        }))
    }

    fn fold(&mut self, fold: Fold, items: &Items) -> Option<Code> {
        match (fold, items) {
            (Fold::Len, Items::Array(array)) => {
                let list = self.array(*array)?;
                Some(Box::new(move |machine| places(machine.get(list)).len() as i64))
            }
            (Fold::All | Fold::Any, Items::List(items)) => {
                let items = self.operands(items)?;
                let settling = i64::from(fold == Fold::Any);
                Some(Box::new(move |machine| {
                    if items.iter().any(|item| item.read(machine) == settling) {
                        settling
                    } else {
                        1 - settling
                    }
                }))
            }
            (Fold::Min | Fold::Max, Items::List(items)) if items.len() == 2 => {
                let (a, b) = (self.operand(&items[0])?, self.operand(&items[1])?);
                Some(match fold {
                    Fold::Min => of_two(a, b, |_, a, b| a.min(b)),
                    _ => of_two(a, b, |_, a, b| a.max(b)),
                })
            }
            (_, Items::OrElse(both)) => self.general_fold(fold, &both.0, Some(&both.1)),
            _ => self.general_fold(fold, items, None),
        }
    }

    fn general_fold(&mut self, fold: Fold, items: &Items, default: Option<&Expr>) -> Option<Code> {
        let items = self.items(items)?;
        let default = match default {
            Some(default) => self.code(default)?,
            None => Box::new(|machine: &mut Machine| machine.give_up()),
        };
        let start = fold.of_nothing().and_then(|start| start.small());
        let settling = [0, 1].into_iter().find(|&value| fold.stops_at(&Int::of(value)));
        Some(Box::new(move |machine| {
            let mut total = start;
            items.each(machine, |machine, item| {
                total = Some(match (total, fold) {
                    (Some(length), Fold::Len) => length + 1,
                    (Some(total), _) => combine(fold, machine, total, item),
                    (None, _) => item,
                });
                Some(item) != settling
            });
            total.unwrap_or_else(|| default(machine))
        }))
    }
}

/// Code that gives a number, and drops the lists that it made on the way.
pub(super) fn with_lists(work: impl Fn(&mut Machine) -> i64 + Send + Sync + 'static) -> Code {
    Box::new(move |machine| {
        let before = machine.lists.len();
        let number = work(machine);
        machine.lists.truncate(before);
        number
    })
}
