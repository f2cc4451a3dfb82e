//! Compiles the IR's expressions to steps on registers, as three-address code.
//!
//! `None` means that something cannot be compiled, as a constant too long for a machine word.

use super::machine::{CHUNK, Machine, Parameter, REGISTERS, Register, Site, Step};
use base::Int;
use ir::{Op, Primitive, Type, Var};
use rules::expr::{self, Def};
use rules::operator::{Binary, Fold, Unary};
use rules::view::View;
use rules::{Env, Expr};
use rustc_hash::FxHashMap;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

/// So many numbers get registers of their own. Any more are loaded where they are used.
const MOST_CONSTANTS: usize = 64;

/// A register that holds a list, and perhaps two that hold the ends of a slice of it.
#[derive(Clone, Copy)]
pub(super) struct List(pub(super) Register, Option<[Register; 2]>);

/// A function that has been compiled. No call of it can begin while it runs, so it has registers of its own.
pub(super) struct Callee {
    pub(super) parameters: Vec<Register>,
    pub(super) result: Register,
    pub(super) body: Vec<Step>,
    pub(super) work: usize,
}

#[derive(Default)]
pub(super) struct Compiler {
    pub(super) registers: FxHashMap<Var, Register>,
    /// How many registers for numbers and for lists are in use, and the most that ever were.
    pub(super) used: [usize; 2],
    pub(super) most_used: [usize; 2],
    /// The first of each sort that a state must put aside while another is expanded.
    pub(super) first_own: [usize; 2],
    /// They take the registers of their sort from the last one down.
    pub(super) numbers: Vec<i64>,
    pub(super) lists: Vec<Vec<i64>>,
    pub(super) callees: FxHashMap<Arc<str>, Arc<Callee>>,
    pub(super) variables: Vec<Parameter>,
    /// Of the function and the block that are being compiled.
    pub(super) result: Register,
    pub(super) steps: Vec<Step>,
    nesting: usize,
}

impl List {
    /// Where it lies in its register.
    #[inline(always)]
    pub(super) fn places(self, machine: &Machine) -> Range<usize> {
        let length = machine.list(self.0).len();
        let Some([start, end]) = self.1 else { return 0..length };
        let end = machine[end].clamp(0, length as i64);
        machine[start].clamp(0, end) as usize..end as usize
    }

    /// Its numbers, once they are paid for.
    #[inline(always)]
    fn read<'m>(self, machine: &'m mut Machine) -> &'m [i64] {
        let places = self.places(machine);
        machine.pay_for(places.len());
        &machine.list(self.0)[places]
    }

    #[inline(always)]
    fn append_to(self, machine: &mut Machine, list: &mut Vec<i64>) {
        let places = self.places(machine);
        if machine.make_room(list, places.len()) {
            list.extend(machine.list(self.0)[places].iter().copied());
        }
    }
}

/// An operand of either sort.
#[derive(Clone, Copy)]
enum Argument {
    Number(Register),
    List(List),
}

impl Argument {
    fn as_numbers(self, machine: &mut Machine) -> Vec<Int> {
        match self {
            Argument::Number(number) => vec![Int::of(machine[number])],
            Argument::List(list) => list.read(machine).iter().copied().map(Int::of).collect(),
        }
    }
}

/// The register of a constant, which is added to the others if it is new.
fn pooled<T: PartialEq>(pool: &mut Vec<T>, constant: T) -> Option<Register> {
    let at = pool.iter().position(|known| *known == constant).unwrap_or(pool.len());
    pool.extend((at == pool.len()).then_some(constant));
    REGISTERS.checked_sub(1 + at)?.try_into().ok()
}

/// A call for the evaluator, which remembers the calls that a `def` makes of itself and bounds their
/// depth. It is `None` after a halt.
fn with_constants(def: &Arc<Def>, arguments: &[Argument], machine: &mut Machine) -> Option<Expr> {
    let constant = |(argument, (_, kind)): (&Argument, &(String, expr::Type))| match argument
        .as_numbers(machine)
    {
        numbers if *kind == expr::Type::List => Expr::constants(&numbers),
        mut only => Expr::constant(only.remove(0), *kind),
    };
    let constants = arguments.iter().zip(&def.parameters).map(constant).collect();
    machine.is_running().then(|| Expr::Call(def.clone(), constants))
}

impl Compiler {
    /// A register that is free until the end of the statement, or of the block if it is a variable's.
    pub(super) fn allocate(&mut self, kind: &Type) -> Option<Register> {
        let sort = usize::from(!kind.is_scalar());
        self.used[sort] += 1;
        self.most_used[sort] = self.most_used[sort].max(self.used[sort]);
        (self.used[sort] - 1).try_into().ok()
    }

    /// Compiles something, and then frees the registers that it took.
    pub(super) fn freeing(&mut self, compile: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let outer = self.used;
        compile(self).map(|()| self.used = outer)
    }

    /// The steps that `compile` adds, as a block of their own.
    pub(super) fn apart(
        &mut self,
        compile: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<Vec<Step>> {
        let outer = std::mem::take(&mut self.steps);
        self.nesting += 1;
        self.freeing(compile)?;
        self.nesting -= 1;
        Some(std::mem::replace(&mut self.steps, outer))
    }

    /// Adds a block that is run only if a truth value in a register is this.
    pub(super) fn branch(
        &mut self,
        condition: Register,
        holds: bool,
        compile: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let block = self.apart(|this| {
            this.steps.push(Step::Require(condition, holds.into(), holds.into()));
            compile(this)
        })?;
        self.add(Step::Block(block))
    }

    pub(super) fn add(&mut self, step: Step) -> Option<()> {
        self.steps.push(step);
        Some(())
    }

    /// Adds a step that leaves the block unless a condition holds.
    pub(super) fn require(&mut self, condition: &Op) -> Option<()> {
        let (operand, range): (_, RangeInclusive<i64>) = match condition {
            Op::Apply(Primitive::Unary(Unary::Not), only) => (&only[0], 0..=0),
            Op::Apply(Primitive::IsNatural, only) if only[0].kind().is_scalar() => {
                (&only[0], 0..=i64::MAX)
            }
            Op::Apply(Primitive::Binary(op), both) => match (op, &both[1]) {
                (Binary::Eq, Op::Number(it)) => (&both[0], it.small()?..=it.small()?),
                (Binary::Ge, Op::Number(it)) => (&both[0], it.small()?..=i64::MAX),
                (Binary::Gt, Op::Number(it)) => (&both[0], it.small()?.checked_add(1)?..=i64::MAX),
                _ => (condition, 1..=1),
            },
            _ => (condition, 1..=1),
        };
        self.freeing(|this| {
            let operand = this.register(operand)?;
            this.add(Step::Require(operand, *range.start(), *range.end()))
        })
    }

    /// A register that has the value of an expression, once the steps so far are run.
    pub(super) fn register(&mut self, op: &Op) -> Option<Register> {
        match op {
            Op::Var(var) => self.registers.get(var).copied(),
            Op::Truth(holds) => self.register(&Op::number(u32::from(*holds))),
            Op::Number(number) if self.numbers.len() < MOST_CONSTANTS => {
                pooled(&mut self.numbers, number.small()?)
            }
            Op::Numbers(numbers) => {
                pooled(&mut self.lists, numbers.iter().map(Int::small).collect::<Option<_>>()?)
            }
            _ => {
                let register = self.allocate(&op.kind())?;
                self.put(register, op).map(|()| register)
            }
        }
    }

    pub(super) fn operands<const N: usize>(&mut self, ops: &[Op]) -> Option<[Register; N]> {
        ops.iter().map(|op| self.register(op)).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// A slice is read where it lies.
    pub(super) fn list(&mut self, op: &Op) -> Option<List> {
        let Op::Apply(Primitive::Slice, operands) = op else {
            return Some(List(self.register(op)?, None));
        };
        let end = operands.get(2).cloned().unwrap_or(Op::number(i64::MAX));
        Some(List(
            self.register(&operands[0])?,
            Some([self.register(&operands[1])?, self.register(&end)?]),
        ))
    }

    fn arguments(&mut self, ops: &[Op]) -> Option<Vec<Argument>> {
        let argument = |op: &Op| match op.kind().is_scalar() {
            true => self.register(op).map(Argument::Number),
            false => self.list(op).map(Argument::List),
        };
        ops.iter().map(argument).collect()
    }

    /// Adds the steps that give a register the value of an expression, which does not read it.
    pub(super) fn put(&mut self, to: Register, op: &Op) -> Option<()> {
        self.freeing(|this| match op {
            Op::Apply(Primitive::Select, operands) => {
                let condition = this.register(&operands[0])?;
                this.branch(condition, true, |this| this.put(to, &operands[1]))?;
                this.branch(condition, false, |this| this.put(to, &operands[2]))
            }
            Op::Apply(Primitive::Call(name, _), arguments) => {
                this.call(to, name, arguments, op.kind().is_scalar())
            }
            _ if !op.kind().is_scalar() => this.put_list(to, op),
            Op::Apply(primitive, operands) => this.put_number(to, primitive, operands),
            Op::Number(number) => this.add(Step::Load(to, number.small()?)),
            _ => this.register(op).and_then(|from| this.add(Step::Move(to, from))),
        })
    }

    fn give(
        &mut self,
        to: Register,
        value: impl Fn(&mut Machine) -> i64 + Send + Sync + 'static,
    ) -> Option<()> {
        self.add(Step::action(move |machine| machine[to] = value(machine)))
    }

    fn put_number(&mut self, to: Register, primitive: &Primitive, operands: &[Op]) -> Option<()> {
        use Primitive as P;
        let zero = Op::number(0);
        let (op, both) = match (primitive, operands) {
            (P::Unary(Unary::Not), [only]) => (Binary::Eq, [only, &zero]),
            (P::Unary(Unary::Neg), [only]) => (Binary::Sub, [&zero, only]),
            (P::IsNatural, [only]) if only.kind().is_scalar() => (Binary::Ge, [only, &zero]),
            (P::Binary(op) | P::Native(op), [a, b]) if a.kind().is_scalar() => (*op, [a, b]),
            (P::Infinity, _) => return self.add(Step::Load(to, i64::MAX)),
            (&P::Fold(fold), _) => return self.put_fold(to, fold, operands),
            (P::ValueOf(_), _) => return self.put_value_of(to, operands),
            _ => return self.put_other(to, primitive, operands),
        };
        let (a, b) = (self.register(both[0])?, self.register(both[1])?);
        self.add(Step::binary(op, to, a, b))
    }

    fn put_fold(&mut self, to: Register, fold: Fold, operands: &[Op]) -> Option<()> {
        if let Fold::All | Fold::Any = fold {
            let goes_on = i64::from(fold == Fold::All);
            let mut block = self.apart(|this| {
                operands.iter().try_for_each(|it| {
                    this.put(to, it).and_then(|()| this.add(Step::Require(to, goes_on, goes_on)))
                })
            })?;
            block.pop();
            return self.add(Step::Block(block));
        }
        let mut total = self.register(&operands[0])?;
        operands[1..].iter().try_for_each(|operand| {
            self.freeing(|this| {
                let item = this.register(operand)?;
                this.add(Step::combine(fold, to, std::mem::replace(&mut total, to), item))
            })
        })
    }

    #[inline(never)]
    fn put_other(&mut self, to: Register, primitive: &Primitive, operands: &[Op]) -> Option<()> {
        use Argument::{List, Number};
        use Primitive as P;
        // What is compared with a list is read where it lies, even backwards.
        let (mut operands, mut is_backwards) = (operands.to_vec(), false);
        for operand in operands.iter_mut().filter(|_| matches!(primitive, P::Binary(_))) {
            if let Op::Apply(P::Reversed, only) = operand {
                (*operand, is_backwards) = (only.remove(0), !is_backwards);
            }
        }
        let arguments = self.arguments(&operands)?;
        match (primitive.clone(), &arguments[..]) {
            (P::Unary(op), &[Number(only)]) => self.give(to, move |machine| {
                machine.word(op.apply(&Int::of(machine[only]), machine.meter))
            }),
            (P::Evaluate(def), _) => self.give(to, move |machine| {
                let call = with_constants(&def, &arguments, machine);
                call.map_or(0, |call| machine.word(Env::default().value(&call, machine.meter)))
            }),
            (P::Length, &[List(list)]) => {
                self.give(to, move |machine| list.places(machine).len() as i64)
            }
            (P::IsNatural, &[List(list)]) => self.give(to, move |machine| {
                (list.read(machine).iter().fold(0, |signs, it| signs | it) >= 0).into()
            }),
            (P::Mex, &[List(list)]) => self.give(to, move |machine| {
                let mut options = std::mem::take(&mut machine.progress.storage.options);
                options.clear();
                list.read(machine).iter().for_each(|&value| options.insert(value as u32));
                let mex = options.mex();
                machine.progress.storage.options = options;
                mex.into()
            }),
            (P::Element, &[List(list), Number(index)]) => self.give(to, move |machine| {
                match usize::try_from(machine[index])
                    .ok()
                    .and_then(|index| list.places(machine).nth(index))
                {
                    Some(place) => machine.list(list.0)[place],
                    None => machine.give_up(),
                }
            }),
            (P::Contains, &[List(list), Number(member)]) => self.give(to, move |machine| {
                let member = machine[member];
                list.read(machine).contains(&member).into()
            }),
            (P::Exceeds, &[List(list), Number(most)]) => self.give(to, move |machine| {
                let most = machine[most];
                list.read(machine).iter().any(|&element| element > most).into()
            }),
            (P::Binary(op), &[List(a), List(b)]) => self.give(to, move |machine| {
                let (own, others) = (a.places(machine), b.places(machine));
                machine.pay_for(own.len());
                let (own, others) =
                    (machine.list(a.0)[own].iter(), machine.list(b.0)[others].iter());
                let are_equal = if is_backwards { own.eq(others.rev()) } else { own.eq(others) };
                (are_equal == (op == Binary::Eq)).into()
            }),
            _ => None,
        }
    }

    fn fill(
        &mut self,
        to: Register,
        append: impl Fn(&mut Machine, &mut Vec<i64>) + Send + Sync + 'static,
    ) -> Option<()> {
        self.add(Step::action(move |machine| machine.fill(to, &append)))
    }

    #[inline(never)]
    fn put_list(&mut self, to: Register, op: &Op) -> Option<()> {
        let (primitive, operands) = match op {
            Op::Apply(Primitive::Slice, _) | Op::Var(_) | Op::Numbers(_) => {
                (&Primitive::Join, std::slice::from_ref(op))
            }
            Op::Apply(primitive, operands) => (primitive, &operands[..]),
            _ => return None,
        };
        let arguments = self.arguments(operands)?;
        match primitive.clone() {
            Primitive::View(view) if view != View::Distinct => {
                self.fill(to, move |machine, list| {
                    // A view takes a list, a number, or a list and then a number.
                    let arguments: Vec<_> =
                        arguments.iter().map(|it| it.as_numbers(machine)).collect();
                    let number =
                        arguments[arguments.len() - 1].first().cloned().unwrap_or_default();
                    let viewed = machine.check(view.apply(&arguments[0], &number, machine.meter));
                    machine.append_words(list, &viewed.unwrap_or_default());
                })
            }
            Primitive::Evaluate(def) => self.fill(to, move |machine, list| {
                let call = with_constants(&def, &arguments, machine);
                let made =
                    call.and_then(|call| machine.check(Env::default().list(&call, machine.meter)));
                machine.append_words(list, made.as_deref().unwrap_or_default());
            }),
            primitive @ (Primitive::ListOf
            | Primitive::Join
            | Primitive::Sorted
            | Primitive::Reversed
            | Primitive::View(_)) => self.fill(to, move |machine, list| {
                for &argument in &arguments {
                    match argument {
                        Argument::Number(item) => machine.push(list, machine[item]),
                        Argument::List(part) => part.append_to(machine, list),
                    }
                }
                match primitive {
                    Primitive::Reversed => list.reverse(),
                    Primitive::Sorted => machine.sort(list),
                    Primitive::View(_) => {
                        machine.sort(list);
                        list.dedup();
                    }
                    _ => {}
                }
            }),
            _ => None,
        }
    }

    /// Every argument is evaluated before any is passed, since one may call the same function.
    #[inline(never)]
    fn call(
        &mut self,
        to: Register,
        name: &str,
        arguments: &[Op],
        gives_scalar: bool,
    ) -> Option<()> {
        let (callee, arguments) = (self.callees.get(name)?.clone(), self.arguments(arguments)?);
        self.add(Step::action(move |machine| {
            for (&argument, &parameter) in arguments.iter().zip(&callee.parameters) {
                match argument {
                    Argument::Number(number) => machine[parameter] = machine[number],
                    Argument::List(source) => {
                        machine.fill(parameter, |machine, list| source.append_to(machine, list))
                    }
                }
            }
            if machine.tick(callee.work) {
                machine.run_inner(&callee.body);
            }
            if gives_scalar {
                machine[to] = machine[callee.result];
            } else {
                machine
                    .fill(to, |machine, list| List(callee.result, None).append_to(machine, list));
            }
        }))
    }

    #[inline(never)]
    fn put_value_of(&mut self, to: Register, state: &[Op]) -> Option<()> {
        let changing = state.iter().zip(&self.variables).filter(|(_, variable)| variable.changes);
        let state = self.arguments(&changing.map(|(op, _)| op.clone()).collect::<Vec<_>>())?;
        let [numbers, lists] = [0, 1].map(|sort| self.first_own[sort]..self.used[sort]);
        let site = Site {
            numbers: numbers.start / CHUNK..numbers.end.div_ceil(CHUNK),
            lists,
            nesting: 1 + self.nesting,
        };
        // A state of one or two numbers is written down only if it is new.
        match state[..] {
            [Argument::Number(a)] => {
                self.give(to, move |machine| machine.look_up(&[machine[a]], &site))
            }
            [Argument::Number(a), Argument::Number(b)] => {
                self.give(to, move |machine| machine.look_up(&[machine[a], machine[b]], &site))
            }
            _ => self.give(to, move |machine| {
                let mut open = std::mem::take(&mut machine.progress.open);
                let start = open.len();
                for &variable in &state {
                    match variable {
                        Argument::Number(number) => open.push(machine[number]),
                        Argument::List(list) => {
                            open.push(list.places(machine).len() as i64);
                            list.append_to(machine, &mut open);
                        }
                    }
                }
                machine.progress.open = open;
                machine.look_up_written(start, &site)
            }),
        }
    }
}
