//! Compiles the IR's expressions to closures.
//!
//! `None` means that something cannot be compiled, as a constant too long for a machine word.

use super::machine::{Code, Machine, Operand, Parameter, REGISTERS, Register, Site, Step};
use base::Int;
use ir::{Op, Primitive, Type, Var};
use rules::expr::{self, Def};
use rules::operator::{Binary, Fold, Unary};
use rules::view::View;
use rules::{Env, Expr};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

const STEPS_PER_LOOK_UP: usize = 2;

/// Appends the value of an expression to a list.
pub(super) type Append = Box<dyn Fn(&mut Machine, &mut Vec<i64>) + Send + Sync>;

/// A list that is read where it lies: a register that may have to be filled first, or a slice of one.
pub(super) struct List {
    pub(super) register: Register,
    append: Option<Append>,
    ends: Option<[Operand; 2]>,
}

/// A function that has been compiled. No call of it can begin while it runs, so it has registers of its own.
pub(super) struct Callee {
    pub(super) parameters: Vec<Register>,
    pub(super) body: Vec<Step>,
    /// Where it leaves a list.
    pub(super) result: Register,
    pub(super) steps: usize,
}

#[derive(Default)]
pub(super) struct Compiler {
    pub(super) registers: FxHashMap<Var, Register>,
    /// How many registers for numbers and for lists are in use, and the most that ever were.
    pub(super) used: [usize; 2],
    pub(super) most_used: [usize; 2],
    /// The first of each sort that a state must put aside while another is expanded.
    pub(super) first_own: [usize; 2],
    /// They take the last registers for lists.
    pub(super) constants: Vec<(Register, Vec<i64>)>,
    pub(super) callees: FxHashMap<Arc<str>, Arc<Callee>>,
    pub(super) variables: Vec<Parameter>,
    /// Of the function and the block that are being compiled.
    pub(super) result: Register,
    pub(super) nesting: usize,
}

impl List {
    /// Where it lies in its register.
    #[inline(always)]
    pub(super) fn places(&self, machine: &mut Machine) -> Range<usize> {
        if let Some(append) = &self.append {
            machine.fill(self.register, append);
        }
        let length = machine.list(self.register).len();
        let Some([start, end]) = &self.ends else { return 0..length };
        let end = end.read(machine).clamp(0, length as i64);
        start.read(machine).clamp(0, end) as usize..end as usize
    }

    /// Its numbers, once they are paid for.
    #[inline(always)]
    fn read<'m>(&self, machine: &'m mut Machine) -> &'m [i64] {
        let places = self.places(machine);
        machine.pay_for(places.len());
        &machine.list(self.register)[places]
    }

    #[inline(always)]
    fn append_to(&self, machine: &mut Machine, list: &mut Vec<i64>) {
        let places = self.places(machine);
        if machine.make_room(list, places.len()) {
            list.extend(machine.list(self.register)[places].iter().copied());
        }
    }
}

fn code(closure: impl Fn(&mut Machine) -> i64 + Send + Sync + 'static) -> Option<Operand> {
    Some(Operand::Code(Box::new(closure)))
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

/// Each common operator gets a closure of its own.
fn binary(op: Binary, left: Operand, right: Operand) -> Operand {
    macro_rules! closure {
        ($op:expr) => {
            Box::new(move |machine: &mut Machine| {
                let (a, b) = (left.read(machine), right.read(machine));
                apply($op, machine, a, b)
            }) as Code
        };
    }
    macro_rules! each_by_itself {
        ($($Op:ident)*) => {
            match op { $(Binary::$Op => closure!(Binary::$Op),)* _ => closure!(op) }
        };
    }
    Operand::Code(
        each_by_itself!(Eq Ne Lt Le Gt Ge BitOr BitXor BitAnd Shl Shr Add Sub Mul Div Mod),
    )
}

/// The next total of a fold.
#[inline(always)]
pub(super) fn combine(fold: Fold, machine: &mut Machine, total: i64, item: i64) -> i64 {
    match fold {
        Fold::Sum | Fold::Count => apply(Binary::Add, machine, total, item),
        Fold::Xor => total ^ item,
        Fold::Min | Fold::All => total.min(item),
        Fold::Max | Fold::Any => total.max(item),
        _ => machine.word(fold.combine(Int::of(total), Int::of(item), machine.meter)),
    }
}

pub(super) fn sort(machine: &mut Machine, numbers: &mut [i64]) {
    if !numbers.is_sorted() && machine.pay_for(numbers.len() * numbers.len().ilog2() as usize) {
        numbers.sort_unstable();
    }
}

/// Appends what the evaluator gave, as machine words.
pub(super) fn append_words(machine: &mut Machine, list: &mut Vec<i64>, numbers: &[Int]) {
    if machine.make_room(list, numbers.len()) {
        list.extend(
            numbers.iter().map(|number| number.small().unwrap_or_else(|| machine.give_up())),
        );
    }
}

/// An operand of either sort.
enum Argument {
    Number(Operand),
    List(List),
}

impl Argument {
    fn as_numbers(&self, machine: &mut Machine) -> Vec<Int> {
        match self {
            Argument::Number(number) => vec![Int::of(number.read(machine))],
            Argument::List(list) => list.read(machine).iter().copied().map(Int::of).collect(),
        }
    }
}

impl Compiler {
    /// A register that is free until the end of the block.
    pub(super) fn allocate(&mut self, kind: &Type) -> Option<Register> {
        let sort = usize::from(!kind.is_scalar());
        self.used[sort] += 1;
        self.most_used[sort] = self.most_used[sort].max(self.used[sort]);
        (self.used[sort] - 1).try_into().ok()
    }

    pub(super) fn operands<const N: usize>(&mut self, ops: &[Op]) -> Option<[Operand; N]> {
        self.all(ops)?.try_into().ok()
    }

    fn all(&mut self, ops: &[Op]) -> Option<Vec<Operand>> {
        ops.iter().map(|op| self.operand(op)).collect()
    }

    fn argument(&mut self, op: &Op) -> Option<Argument> {
        if op.kind().is_scalar() {
            self.operand(op).map(Argument::Number)
        } else {
            self.list(op).map(Argument::List)
        }
    }

    fn arguments(&mut self, ops: &[Op]) -> Option<Vec<Argument>> {
        ops.iter().map(|op| self.argument(op)).collect()
    }

    pub(super) fn operand(&mut self, op: &Op) -> Option<Operand> {
        use Primitive as P;
        let (primitive, operands) = match op {
            Op::Number(number) => return number.small().map(Operand::Constant),
            Op::Truth(holds) => return Some(Operand::Constant((*holds).into())),
            Op::Var(var) => return self.registers.get(var).copied().map(Operand::Register),
            Op::Apply(primitive, operands) => (primitive, &operands[..]),
            _ => return None,
        };
        match (primitive, operands) {
            (P::Infinity, _) => Some(Operand::Constant(i64::MAX)),
            (P::Unary(Unary::Not), [only]) => {
                Some(binary(Binary::Eq, self.operand(only)?, Operand::Constant(0)))
            }
            (P::Unary(Unary::Neg), [only]) => {
                Some(binary(Binary::Sub, Operand::Constant(0), self.operand(only)?))
            }
            (&P::Unary(op), [only]) => {
                let only = self.operand(only)?;
                code(move |machine| {
                    let only = Int::of(only.read(machine));
                    machine.word(op.apply(&only, machine.meter))
                })
            }
            (&(P::Binary(op) | P::Native(op)), [left, right]) if left.kind().is_scalar() => {
                Some(binary(op, self.operand(left)?, self.operand(right)?))
            }
            (P::IsNatural, [only]) if only.kind().is_scalar() => {
                Some(binary(Binary::Ge, self.operand(only)?, Operand::Constant(0)))
            }
            (&P::Fold(fold), _) => self.fold(fold, operands),
            (P::Select, _) => {
                let [condition, then, otherwise] = self.operands(operands)?;
                code(move |machine| {
                    if condition.read(machine) != 0 { &then } else { &otherwise }.read(machine)
                })
            }
            (P::ValueOf(_), _) => self.value_of(operands),
            (P::Call(name, _), _) => {
                let call = self.call(name, operands)?;
                code(move |machine| {
                    call(machine);
                    machine.returned
                })
            }
            (P::Evaluate(def), _) => {
                let call = self.with_constants(def, operands)?;
                code(move |machine| {
                    call(machine)
                        .map_or(0, |call| machine.word(Env::default().value(&call, machine.meter)))
                })
            }
            (_, [list, rest @ ..]) => self.of_list(primitive, list, rest.first()),
            _ => None,
        }
    }

    fn fold(&mut self, fold: Fold, operands: &[Op]) -> Option<Operand> {
        let mut rest = self.all(operands)?;
        let first = rest.remove(0);
        let settling = [0, 1].into_iter().find(|&value| fold.stops_at(&Int::of(value)));
        code(move |machine| {
            let mut total = first.read(machine);
            for operand in &rest {
                if Some(total) == settling {
                    break;
                }
                let item = operand.read(machine);
                total = combine(fold, machine, total, item);
            }
            total
        })
    }

    /// A number or a truth value that is read off a list.
    #[inline(never)]
    fn of_list(&mut self, primitive: &Primitive, list: &Op, other: Option<&Op>) -> Option<Operand> {
        let list = self.list(list)?;
        match (primitive, other.map(|other| self.argument(other))) {
            (Primitive::Length, _) => code(move |machine| list.places(machine).len() as i64),
            (Primitive::IsNatural, _) => code(move |machine| {
                (list.read(machine).iter().fold(0, |signs, it| signs | it) >= 0).into()
            }),
            (Primitive::Mex, _) => code(move |machine| {
                let mut options = std::mem::take(&mut machine.progress.storage.options);
                options.clear();
                list.read(machine).iter().for_each(|&value| options.insert(value as u32));
                let mex = options.mex();
                machine.progress.storage.options = options;
                mex.into()
            }),
            (Primitive::Element, Some(Some(Argument::Number(index)))) => code(move |machine| {
                let (mut places, index) = (list.places(machine), index.read(machine));
                match usize::try_from(index).ok().and_then(|index| places.nth(index)) {
                    Some(place) => machine.list(list.register)[place],
                    None => machine.give_up(),
                }
            }),
            (Primitive::Contains, Some(Some(Argument::Number(member)))) => code(move |machine| {
                let member = member.read(machine);
                list.read(machine).contains(&member).into()
            }),
            (Primitive::Exceeds, Some(Some(Argument::Number(most)))) => code(move |machine| {
                let most = most.read(machine);
                list.read(machine).iter().any(|&element| element > most).into()
            }),
            (&Primitive::Binary(op), Some(Some(Argument::List(other)))) => code(move |machine| {
                let (own, others) = (list.places(machine), other.places(machine));
                machine.pay_for(own.len());
                let are_equal = machine.list(list.register)[own]
                    .iter()
                    .eq(&machine.list(other.register)[others]);
                (are_equal == (op == Binary::Eq)).into()
            }),
            _ => None,
        }
    }

    pub(super) fn list(&mut self, op: &Op) -> Option<List> {
        let (register, append) = match op {
            Op::Var(var) => (*self.registers.get(var)?, None),
            Op::Numbers(numbers) => {
                let numbers = numbers.iter().map(Int::small).collect::<Option<Vec<_>>>()?;
                let known = self.constants.iter().position(|(_, known)| *known == numbers);
                let register =
                    REGISTERS.checked_sub(1 + known.unwrap_or(self.constants.len()))? as Register;
                self.constants.extend(known.is_none().then_some((register, numbers)));
                (register, None)
            }
            Op::Apply(Primitive::Slice, operands) => {
                let whole = match &operands[0] {
                    slice @ Op::Apply(Primitive::Slice, _) => self.in_register(slice)?,
                    whole => self.list(whole)?,
                };
                let end = operands
                    .get(2)
                    .map_or(Some(Operand::Constant(i64::MAX)), |end| self.operand(end))?;
                return Some(List { ends: Some([self.operand(&operands[1])?, end]), ..whole });
            }
            _ => return self.in_register(op),
        };
        Some(List { register, append, ends: None })
    }

    fn in_register(&mut self, op: &Op) -> Option<List> {
        Some(List {
            register: self.allocate(&op.kind())?,
            append: Some(self.append(op)?),
            ends: None,
        })
    }

    pub(super) fn append(&mut self, op: &Op) -> Option<Append> {
        let (primitive, operands) = match op {
            Op::Apply(primitive, operands) if *primitive != Primitive::Slice => {
                (primitive, operands)
            }
            _ => {
                let source = self.list(op)?;
                return Some(Box::new(move |machine, list| source.append_to(machine, list)));
            }
        };
        Some(match primitive {
            Primitive::ListOf => {
                let items = self.all(operands)?;
                Box::new(move |machine, list| {
                    if machine.make_room(list, items.len()) {
                        list.extend(items.iter().map(|item| item.read(machine)));
                    }
                })
            }
            Primitive::Join => {
                let parts =
                    operands.iter().map(|part| self.append(part)).collect::<Option<Vec<_>>>()?;
                Box::new(move |machine, list| parts.iter().for_each(|part| part(machine, list)))
            }
            Primitive::Select => {
                let condition = self.operand(&operands[0])?;
                let (then, otherwise) = (self.append(&operands[1])?, self.append(&operands[2])?);
                Box::new(move |machine, list| if condition.read(machine) != 0 { &then } else { &otherwise }(machine, list))
            }
            Primitive::Sorted | Primitive::Reversed | Primitive::View(View::Distinct) => {
                let (append, primitive) = (self.append(&operands[0])?, primitive.clone());
                Box::new(move |machine, list| {
                    let start = list.len();
                    append(machine, list);
                    match primitive {
                        Primitive::Reversed => list[start..].reverse(),
                        _ => sort(machine, &mut list[start..]),
                    }
                    if matches!(primitive, Primitive::View(_)) {
                        let (mut at, mut last) = (0, None);
                        list.retain(|&number| {
                            at += 1;
                            at <= start || last.replace(number) != Some(number)
                        });
                    }
                })
            }
            &Primitive::View(view) => {
                let arguments = self.arguments(operands)?;
                Box::new(move |machine, list| {
                    // A view takes a list, a number, or a list and then a number.
                    let arguments: Vec<_> =
                        arguments.iter().map(|it| it.as_numbers(machine)).collect();
                    let number =
                        arguments[arguments.len() - 1].first().cloned().unwrap_or_default();
                    let viewed = machine.check(view.apply(&arguments[0], &number, machine.meter));
                    append_words(machine, list, &viewed.unwrap_or_default());
                })
            }
            Primitive::Call(name, _) => {
                let (call, result) = (self.call(name, operands)?, self.callees.get(name)?.result);
                let result = List { register: result, append: None, ends: None };
                Box::new(move |machine, list| {
                    call(machine);
                    result.append_to(machine, list);
                })
            }
            Primitive::Evaluate(def) => {
                let call = self.with_constants(def, operands)?;
                Box::new(move |machine, list| {
                    let made = call(machine)
                        .and_then(|call| machine.check(Env::default().list(&call, machine.meter)));
                    append_words(machine, list, made.as_deref().unwrap_or_default());
                })
            }
            _ => return None,
        })
    }

    /// The step that gives a register the value of an expression.
    pub(super) fn set(&mut self, register: Register, op: &Op) -> Option<Step> {
        if op.kind().is_scalar() {
            return Some(Step::Set(register, self.operand(op)?));
        }
        let append = self.append(op)?;
        Some(Step::action(move |machine| machine.fill(register, &append)))
    }

    /// Every argument is evaluated before any is passed, since one may call the same function.
    #[inline(never)]
    fn call(
        &mut self,
        name: &str,
        arguments: &[Op],
    ) -> Option<impl Fn(&mut Machine) + Send + Sync + use<>> {
        let callee = self.callees.get(name)?.clone();
        let (mut steps, mut passes) = (Vec::new(), Vec::new());
        for (argument, &parameter) in arguments.iter().zip(&callee.parameters) {
            let register = self.allocate(&argument.kind())?;
            steps.push(self.set(register, argument)?);
            passes.push(match argument.kind().is_scalar() {
                true => Step::Set(parameter, Operand::Register(register)),
                false => Step::action(move |machine| {
                    machine.with_list(register, |machine, list| {
                        std::mem::swap(list, machine.list_mut(parameter))
                    });
                }),
            });
        }
        steps.extend(passes);
        Some(move |machine: &mut Machine| {
            machine.run_inner(&steps);
            if machine.tick(callee.steps) {
                machine.run_inner(&callee.body);
            }
        })
    }

    /// A call for the evaluator, which remembers the calls that a `def` makes of itself and bounds
    /// their depth. It is `None` after a halt.
    #[inline(never)]
    fn with_constants(
        &mut self,
        def: &Arc<Def>,
        arguments: &[Op],
    ) -> Option<impl Fn(&mut Machine) -> Option<Expr> + Send + Sync + use<>> {
        let (def, arguments) = (def.clone(), self.arguments(arguments)?);
        Some(move |machine: &mut Machine| {
            let constant =
                |(argument, (_, kind)): (&Argument, &(String, expr::Type))| match argument
                    .as_numbers(machine)
                {
                    numbers if *kind == expr::Type::List => Expr::constants(&numbers),
                    mut only => Expr::constant(only.remove(0), *kind),
                };
            let constants = arguments.iter().zip(&def.parameters).map(constant).collect();
            machine.is_running().then(|| Expr::Call(def.clone(), constants))
        })
    }

    #[inline(never)]
    fn value_of(&mut self, state: &[Op]) -> Option<Operand> {
        let changing =
            state.iter().zip(self.variables.clone()).filter(|(_, variable)| variable.changes);
        let state = changing.map(|(op, _)| self.argument(op)).collect::<Option<Vec<_>>>()?;
        let [numbers, lists] = [0, 1].map(|sort| self.first_own[sort]..self.used[sort]);
        let site = Site { numbers, lists, nesting: self.nesting };
        code(move |machine| {
            machine.tick(STEPS_PER_LOOK_UP);
            let start = machine.progress.open.len();
            for variable in &state {
                match variable {
                    Argument::Number(number) => {
                        let number = number.read(machine);
                        machine.progress.open.push(number);
                    }
                    Argument::List(list) => {
                        let mut open = std::mem::take(&mut machine.progress.open);
                        open.push(list.places(machine).len() as i64);
                        list.append_to(machine, &mut open);
                        machine.progress.open = open;
                    }
                }
            }
            machine.look_up(start, &site)
        })
    }
}
