//! Compiles the IR's statements to closures, with registers allocated by scope.

use super::expressions::{Callee, Compiler, append_words, combine, sort};
use super::machine::{Flow, Machine, Operand, Parameter, Program, REGISTERS, Register, Step};
use base::Int;
use base::numbers::divisors;
use ir::{Change, Function, Op, Primitive, Stmt, Type, Var};
use rules::operator::{Binary, Fold, Unary};
use std::ops::RangeInclusive;

/// The work of a loop is paid for once in so many turns.
const TURNS_PER_TICK: u32 = 4;
const NODES_PER_STEP: usize = 16;
/// After so many values of one range in a row with no legal move, the reference search does
/// better, since it can skip them.
const MOST_MISSES: u32 = 2000;
/// A shorter range is walked, even where only divisors in it are legal.
const LONGEST_WALK: i64 = 200;

/// The last function gives the value of a state. `changes` says which variables moves assign to.
pub(super) fn compile(functions: &[Function], changes: &[bool]) -> Option<Program> {
    let (search, callees) = functions.split_last()?;
    let mut compiler = Compiler::default();
    for Function { name, parameters, body, .. } in callees {
        compiler.result = compiler.allocate(&Type::numbers())?;
        let parameters = parameters.iter().map(|it| compiler.declare(it)).collect::<Option<_>>()?;
        let (result, steps) = (compiler.result, 1 + nodes(body) / NODES_PER_STEP);
        let callee = Callee { parameters, body: compiler.block(body)?, result, steps };
        compiler.callees.insert(name.clone(), callee.into());
        compiler.used = compiler.most_used;
    }
    // The variables that no move changes come first, and are never put aside.
    let variables = || search.parameters.iter().zip(changes.iter().copied());
    for are_changing in [false, true] {
        compiler.first_own = compiler.used;
        for (variable, _) in variables().filter(|(_, changes)| *changes == are_changing) {
            compiler.declare(variable)?;
        }
    }
    let parameter = |(variable, changes): (&Var, bool)| Parameter {
        register: compiler.registers[variable],
        is_array: !variable.kind.is_scalar(),
        changes,
    };
    compiler.variables = variables().map(parameter).collect();
    let (body, steps) = (compiler.block(&search.body)?, 1 + nodes(&search.body) / NODES_PER_STEP);
    let Compiler { variables, constants, most_used, .. } = compiler;
    (most_used[1] + constants.len() <= REGISTERS).then_some(Program {
        body,
        steps,
        variables,
        constants,
    })
}

/// About how many nodes one run of a block evaluates, apart from its loops. A branch is taken half the time.
fn nodes(block: &[Stmt]) -> usize {
    let of_one = |stmt: &Stmt| {
        let (ops, blocks) = stmt.parts();
        let inner = match stmt {
            Stmt::For(..) => 0,
            Stmt::If(..) => blocks.into_iter().map(nodes).sum::<usize>().div_ceil(2),
            _ => nodes(blocks[0]),
        };
        ops.iter().map(Op::size).sum::<usize>() + inner
    };
    block.iter().map(of_one).sum()
}

struct Loop {
    body: Vec<Step>,
    /// The work of [`TURNS_PER_TICK`] turns.
    steps: usize,
    /// Whether it is over a choice.
    follows_moves: bool,
}

impl Loop {
    /// `next` gives the loop's variable its next value, or says that there is none. `may_be_skipped`
    /// says whether the reference search could pass over the values that are no move.
    #[inline(always)]
    fn run(
        &self,
        machine: &mut Machine,
        may_be_skipped: bool,
        mut next: impl FnMut(&mut Machine) -> bool,
    ) -> Flow {
        let (mut turn, mut misses, mut look_ups) = (0u32, 0, machine.look_ups);
        while next(machine) {
            if turn % TURNS_PER_TICK == 0 {
                let is_miss = std::mem::replace(&mut look_ups, machine.look_ups) == look_ups;
                misses = if is_miss && may_be_skipped && self.follows_moves {
                    misses + TURNS_PER_TICK
                } else {
                    0
                };
                if misses > MOST_MISSES {
                    machine.give_up();
                }
                if !machine.tick(self.steps) {
                    return Flow::Return;
                }
            }
            turn = turn.wrapping_add(1);
            match machine.run(&self.body) {
                Flow::Next => {}
                Flow::Break => break,
                Flow::Return => return Flow::Return,
            }
        }
        Flow::Next
    }

    #[inline(always)]
    fn over(
        &self,
        machine: &mut Machine,
        register: Register,
        may_be_skipped: bool,
        mut members: impl FnMut(&Machine) -> Option<i64>,
    ) -> Flow {
        self.run(machine, may_be_skipped, |machine| {
            members(machine).map(|member| machine.numbers[usize::from(register)] = member).is_some()
        })
    }

    fn over_range(
        &self,
        machine: &mut Machine,
        register: Register,
        mut range: RangeInclusive<i64>,
    ) -> Flow {
        self.over(machine, register, true, |_| range.next())
    }

    fn over_list(
        &self,
        machine: &mut Machine,
        register: Register,
        list: Register,
        mut places: std::ops::Range<usize>,
    ) -> Flow {
        self.over(machine, register, false, |machine| {
            machine.list(list).get(places.next()?).copied()
        })
    }
}

impl Compiler {
    fn declare(&mut self, var: &Var) -> Option<Register> {
        let register = self.allocate(&var.kind)?;
        self.registers.insert(var.clone(), register);
        Some(register)
    }

    fn block(&mut self, block: &[Stmt]) -> Option<Vec<Step>> {
        let (outer, mut steps) = (self.used, Vec::new());
        self.nesting += 1;
        for stmt in block {
            match stmt {
                Stmt::Scope(body) => steps.extend(self.block(body)?),
                Stmt::Declare(var) => drop(self.declare(var)?),
                Stmt::Let(var, op) => {
                    let register = self.declare(var)?;
                    steps.push(self.freeing(|this| this.set(register, op))?);
                }
                _ => steps.push(self.freeing(|this| this.step(stmt))?),
            }
        }
        self.nesting -= 1;
        self.used = outer;
        Some(steps)
    }

    /// Compiles a statement, and then frees the registers that it took.
    fn freeing(&mut self, compile: impl FnOnce(&mut Self) -> Option<Step>) -> Option<Step> {
        let outer = self.used;
        let step = compile(self);
        self.used = outer;
        step
    }

    /// A condition, as an operand and the range that it must lie in.
    fn test(&mut self, condition: &Op) -> Option<(Operand, RangeInclusive<i64>)> {
        let (operand, range) = match condition {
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
        Some((self.operand(operand)?, range))
    }

    fn step(&mut self, stmt: &Stmt) -> Option<Step> {
        Some(match stmt {
            Stmt::Change(var, change, operands) => {
                self.change(*self.registers.get(var)?, *change, operands)?
            }
            Stmt::If(condition, then, otherwise) if otherwise.is_empty() => {
                let tests =
                    condition.conjuncts().iter().map(|it| self.test(it)).collect::<Option<_>>()?;
                Step::If(tests, self.block(then)?)
            }
            Stmt::If(condition, then, otherwise) => {
                let (condition, then, otherwise) =
                    (self.operand(condition)?, self.block(then)?, self.block(otherwise)?);
                Step::new(move |machine| {
                    let branch = if condition.read(machine) != 0 { &then } else { &otherwise };
                    machine.run_inner(branch)
                })
            }
            Stmt::For(var, members, body) => self.each(var, members, body, stmt.follows_moves())?,
            Stmt::Break => Step::new(|_| Flow::Break),
            Stmt::Return(value) if value.kind().is_scalar() => {
                let value = self.operand(value)?;
                Step::new(move |machine| {
                    machine.returned = value.read(machine);
                    Flow::Return
                })
            }
            Stmt::Return(list) => Step::If(
                Vec::new(),
                vec![self.set(self.result, list)?, Step::new(|_| Flow::Return)],
            ),
            Stmt::Cutoff(value) => {
                let value = self.operand(value)?;
                Step::new(move |machine| {
                    machine.settled = Some(value.read(machine));
                    let progress = &mut *machine.progress;
                    let may_stop =
                        progress.termination.allows_cutoff(progress.memo.len(), machine.meter);
                    if may_stop { Flow::Return } else { Flow::Next }
                })
            }
            Stmt::GiveUp => Step::new(|machine| {
                machine.give_up();
                Flow::Return
            }),
            _ => return None,
        })
    }

    #[inline(never)]
    fn change(&mut self, register: Register, change: Change, operands: &[Op]) -> Option<Step> {
        Some(match change {
            Change::Set => self.set(register, &operands[0])?,
            Change::Sort => Step::action(move |machine| {
                machine.with_list(register, |machine, list| sort(machine, list))
            }),
            Change::Store => {
                let [index, value] = self.operands(operands)?;
                Step::action(move |machine| {
                    let (index, value) =
                        (usize::try_from(index.read(machine)), value.read(machine));
                    match index.ok().and_then(|index| machine.list_mut(register).get_mut(index)) {
                        Some(element) => *element = value,
                        None => drop(machine.give_up()),
                    }
                })
            }
            Change::Push => {
                let [item] = self.operands(operands)?;
                Step::action(move |machine| {
                    let item = item.read(machine);
                    machine.with_list(register, |machine, list| {
                        if machine.make_room(list, 1) {
                            list.push(item);
                        }
                    });
                })
            }
            Change::Accumulate(fold) => {
                let [item] = self.operands(operands)?;
                let starts_at_infinity = matches!(fold, Fold::Min | Fold::Max);
                Step::action(move |machine| {
                    let item = item.read(machine);
                    if starts_at_infinity && item.unsigned_abs() >= i64::MAX as u64 {
                        machine.give_up();
                    }
                    let total = machine.numbers[usize::from(register)];
                    machine.numbers[usize::from(register)] = combine(fold, machine, total, item);
                })
            }
        })
    }

    #[inline(never)]
    fn each(
        &mut self,
        var: &Var,
        members: &Op,
        body: &[Stmt],
        follows_moves: bool,
    ) -> Option<Step> {
        let register = self.declare(var)?;
        let steps = 1 + TURNS_PER_TICK as usize * nodes(body) / NODES_PER_STEP;
        // The body comes last, so that it leaves alone the registers that hold the members.
        let compiled =
            |this: &mut Self| Some(Loop { body: this.block(body)?, steps, follows_moves });
        Some(match members {
            Op::Apply(Primitive::Range { is_inclusive }, ends) => {
                let ([first, end], beyond, each) =
                    (self.operands(ends)?, i64::from(!is_inclusive), compiled(self)?);
                Step::new(move |machine| {
                    let (first, end) = (first.read(machine), end.read(machine));
                    end.checked_sub(beyond)
                        .map_or(Flow::Next, |last| each.over_range(machine, register, first..=last))
                })
            }
            Op::Apply(Primitive::Divisors, operands) => {
                let (operands, list) =
                    (self.operands::<3>(operands)?, self.allocate(&Type::numbers())?);
                let each = compiled(self)?;
                Step::new(move |machine| {
                    let [multiple, first, last] =
                        operands.each_ref().map(|operand| operand.read(machine));
                    if multiple == 0 || first < 1 || last.saturating_sub(first) <= LONGEST_WALK {
                        return each.over_range(machine, register, first..=last);
                    }
                    let mut all = machine
                        .check(divisors(&Int::of(multiple), machine.meter))
                        .unwrap_or_default();
                    all.retain(|divisor| (Int::of(first)..=Int::of(last)).contains(divisor));
                    machine.fill(list, |machine, list| append_words(machine, list, &all));
                    each.over_list(machine, register, list, 0..all.len())
                })
            }
            Op::Apply(Primitive::Bits(are_set), operands) => {
                let (operands, flip, each) =
                    (self.operands::<3>(operands)?, -i64::from(!are_set), compiled(self)?);
                Step::new(move |machine| {
                    let [set, first, last] =
                        operands.each_ref().map(|operand| operand.read(machine));
                    let (set, top) = (set ^ flip, last.min(63));
                    // Every bit beyond a word is as its sign is.
                    if first <= last && (first < 0 || (last > top && set < 0)) {
                        machine.give_up();
                    }
                    let within = (0..=top)
                        .contains(&first)
                        .then(|| u64::MAX << first & u64::MAX >> (63 - top));
                    let mut bits = set as u64 & within.unwrap_or(0);
                    each.over(machine, register, false, |_| {
                        let place = (bits != 0).then(|| bits.trailing_zeros().into());
                        bits &= bits.wrapping_sub(1);
                        place
                    })
                })
            }
            Op::Apply(Primitive::Product, ends) => {
                let (firsts, lasts) =
                    (self.list(&ends[0])?.register, self.list(&ends[1])?.register);
                let (start, each) = (self.append(&ends[0])?, compiled(self)?);
                Step::new(move |machine| {
                    if machine
                        .list(firsts)
                        .iter()
                        .zip(machine.list(lasts))
                        .any(|(first, last)| first > last)
                    {
                        return Flow::Next;
                    }
                    machine.fill(register, &start);
                    let mut is_first = true;
                    each.run(machine, true, |machine| {
                        std::mem::take(&mut is_first) || advance(machine, register, firsts, lasts)
                    })
                })
            }
            _ => {
                let (list, each) = (self.list(members)?, compiled(self)?);
                Step::new(move |machine| {
                    let places = list.places(machine);
                    each.over_list(machine, register, list.register, places)
                })
            }
        })
    }
}

/// Moves a list on to the next in dictionary order, as an odometer does. False after the last.
fn advance(machine: &mut Machine, list: Register, firsts: Register, lasts: Register) -> bool {
    for at in (0..machine.list(list).len()).rev() {
        let (first, last) = (machine.list(firsts)[at], machine.list(lasts)[at]);
        let element = &mut machine.list_mut(list)[at];
        if *element < last {
            *element += 1;
            return true;
        }
        *element = first;
    }
    false
}
