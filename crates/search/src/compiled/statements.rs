//! Compiles the IR's statements to steps, with registers allocated by scope.

use super::expressions::{Callee, Compiler};
use super::machine::{Flow, Machine, Parameter, Program, REGISTERS, Register, Step};
use base::Int;
use base::numbers::divisors;
use ir::{Change, Function, Op, Primitive, Stmt, Type, Var};
use rules::operator::{Binary, Fold};
use std::ops::{Range, RangeInclusive};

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
    for function in callees {
        let parameters =
            function.parameters.iter().map(|it| compiler.declare(it)).collect::<Option<_>>()?;
        let (body, work) = compiler.body(function)?;
        compiler.callees.insert(
            function.name.clone(),
            Callee { parameters, result: compiler.result, body, work }.into(),
        );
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
    let (body, work) = compiler.body(search)?;
    let Compiler { variables, numbers, lists, most_used, result, .. } = compiler;
    let fits = most_used[0] + numbers.len() <= REGISTERS && most_used[1] + lists.len() <= REGISTERS;
    fits.then_some(Program { body, work, result, variables, numbers, lists })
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
    variable: Register,
    body: Vec<Step>,
    /// The work of [`TURNS_PER_TICK`] turns.
    work: usize,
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
                if may_be_skipped && self.follows_moves {
                    let is_miss = std::mem::replace(&mut look_ups, machine.look_ups) == look_ups;
                    misses = if is_miss { misses + TURNS_PER_TICK } else { 0 };
                    if misses > MOST_MISSES {
                        machine.give_up();
                    }
                }
                if !machine.tick(self.work) {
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
        may_be_skipped: bool,
        mut members: impl FnMut(&Machine) -> Option<i64>,
    ) -> Flow {
        self.run(machine, may_be_skipped, |machine| {
            members(machine).map(|member| machine[self.variable] = member).is_some()
        })
    }

    fn over_range(&self, machine: &mut Machine, mut range: RangeInclusive<i64>) -> Flow {
        self.over(machine, true, |_| range.next())
    }

    fn over_list(&self, machine: &mut Machine, list: Register, mut places: Range<usize>) -> Flow {
        self.over(machine, false, |machine| machine.list(list).get(places.next()?).copied())
    }

    fn over_divisors(
        &self,
        machine: &mut Machine,
        [multiple, first, last]: [i64; 3],
        list: Register,
    ) -> Flow {
        if multiple == 0 || first < 1 || last.saturating_sub(first) <= LONGEST_WALK {
            return self.over_range(machine, first..=last);
        }
        let mut all =
            machine.check(divisors(&Int::of(multiple), machine.meter)).unwrap_or_default();
        all.retain(|divisor| (Int::of(first)..=Int::of(last)).contains(divisor));
        machine.fill(list, |machine, list| machine.append_words(list, &all));
        self.over_list(machine, list, 0..all.len())
    }

    /// Over the places between two ends at which a number has a 1.
    fn over_bits(&self, machine: &mut Machine, [set, first, last]: [i64; 3]) -> Flow {
        let top = last.min(63);
        // Every bit beyond a word is as its sign is.
        if first <= last && (first < 0 || (last > top && set < 0)) {
            machine.give_up();
        }
        let within = (0..=top).contains(&first).then(|| u64::MAX << first & u64::MAX >> (63 - top));
        let mut bits = set as u64 & within.unwrap_or(0);
        self.over(machine, false, |_| {
            let place = (bits != 0).then(|| bits.trailing_zeros().into());
            bits &= bits.wrapping_sub(1);
            place
        })
    }

    /// From the list in the loop's variable on, in dictionary order, as an odometer goes.
    fn over_product(&self, machine: &mut Machine, [firsts, lasts]: [Register; 2]) -> Flow {
        if machine.list(firsts).iter().zip(machine.list(lasts)).any(|(first, last)| first > last) {
            return Flow::Next;
        }
        let mut is_first = true;
        self.run(machine, true, |machine| {
            std::mem::take(&mut is_first)
                || (0..machine.list(self.variable).len()).rev().any(|at| {
                    let (first, last) = (machine.list(firsts)[at], machine.list(lasts)[at]);
                    let element = &mut machine.list_mut(self.variable)[at];
                    let has_room = *element < last;
                    *element = if has_room { *element + 1 } else { first };
                    has_room
                })
        })
    }
}

impl Compiler {
    fn declare(&mut self, var: &Var) -> Option<Register> {
        let register = self.allocate(&var.kind)?;
        self.registers.insert(var.clone(), register);
        Some(register)
    }

    /// With the work of one run, apart from its loops.
    fn body(&mut self, function: &Function) -> Option<(Vec<Step>, usize)> {
        self.result = self.allocate(&function.gives)?;
        Some((
            self.apart(|this| this.statements(&function.body))?,
            1 + nodes(&function.body) / NODES_PER_STEP,
        ))
    }

    /// These end the block that is being compiled.
    fn statements(&mut self, block: &[Stmt]) -> Option<()> {
        for (at, stmt) in block.iter().enumerate() {
            match stmt {
                Stmt::Declare(var) => drop(self.declare(var)?),
                Stmt::Let(var, op) => {
                    self.declare(var).and_then(|register| self.put(register, op))?
                }
                Stmt::If(condition, then, otherwise) if !otherwise.is_empty() => {
                    self.freeing(|this| {
                        let condition = this.register(condition)?;
                        this.branch(condition, true, |this| this.statements(then))?;
                        this.branch(condition, false, |this| this.statements(otherwise))
                    })?
                }
                Stmt::If(..) | Stmt::Scope(_) if at + 1 == block.len() => self.guarded(stmt)?,
                Stmt::If(..) | Stmt::Scope(_) => {
                    self.apart(|this| this.guarded(stmt))
                        .and_then(|block| self.add(Step::Block(block)))?;
                }
                _ => self.freeing(|this| this.statement(stmt))?,
            }
        }
        Some(())
    }

    /// A statement's block, after its conditions if it has any.
    fn guarded(&mut self, stmt: &Stmt) -> Option<()> {
        let (condition, [block, _]) = stmt.parts();
        condition
            .iter()
            .flat_map(Op::conjuncts)
            .try_for_each(|condition| self.require(condition))?;
        self.statements(block)
    }

    fn statement(&mut self, stmt: &Stmt) -> Option<()> {
        let step = match stmt {
            Stmt::Change(var, change, operands) => {
                return self.change(*self.registers.get(var)?, *change, operands);
            }
            Stmt::For(var, members, body) => self.each(var, members, body, stmt.follows_moves())?,
            Stmt::Break => Step::Leave(Flow::Break),
            Stmt::Return(value) => {
                self.put(self.result, value).map(|()| Step::Leave(Flow::Return))?
            }
            Stmt::Cutoff(value) => Step::Cutoff(self.register(value)?),
            Stmt::GiveUp => Step::new(|machine| {
                machine.give_up();
                Flow::Return
            }),
            _ => return None,
        };
        self.add(step)
    }

    #[inline(never)]
    fn change(&mut self, to: Register, change: Change, operands: &[Op]) -> Option<()> {
        let step = match change {
            Change::Set => return self.put(to, &operands[0]),
            Change::Sort => Step::action(move |machine| {
                machine.with_list(to, |machine, list| machine.sort(list))
            }),
            Change::Store => {
                let [index, value] = self.operands(operands)?;
                Step::action(move |machine| {
                    let (index, value) = (usize::try_from(machine[index]), machine[value]);
                    match index.ok().and_then(|index| machine.list_mut(to).get_mut(index)) {
                        Some(element) => *element = value,
                        None => drop(machine.give_up()),
                    }
                })
            }
            Change::Push => {
                let [item] = self.operands(operands)?;
                Step::action(move |machine| {
                    machine.with_list(to, |machine, list| machine.push(list, machine[item]))
                })
            }
            Change::Accumulate(fold @ (Fold::Min | Fold::Max)) => {
                let [item] = self.operands(operands)?;
                Step::action(move |machine| {
                    // Such a total starts from a number that no item may be.
                    if machine[item].unsigned_abs() >= i64::MAX as u64 {
                        machine.give_up();
                    }
                    machine[to] = if fold == Fold::Min {
                        machine[to].min(machine[item])
                    } else {
                        machine[to].max(machine[item])
                    };
                })
            }
            Change::Accumulate(fold) => Step::combine(fold, to, to, self.register(&operands[0])?),
        };
        self.add(step)
    }

    #[inline(never)]
    fn each(
        &mut self,
        var: &Var,
        members: &Op,
        body: &[Stmt],
        follows_moves: bool,
    ) -> Option<Step> {
        let (variable, work) =
            (self.declare(var)?, 1 + TURNS_PER_TICK as usize * nodes(body) / NODES_PER_STEP);
        // The body comes last, so that it leaves alone the registers that hold the members.
        let compiled = |this: &mut Self| {
            Some(Loop {
                variable,
                body: this.apart(|this| this.statements(body))?,
                work,
                follows_moves,
            })
        };
        Some(match members {
            Op::Apply(Primitive::Range { is_inclusive }, ends) => {
                let last = if *is_inclusive {
                    ends[1].clone()
                } else {
                    ends[1].clone().with(Binary::Sub, 1)
                };
                let (first, last, each) =
                    (self.register(&ends[0])?, self.register(&last)?, compiled(self)?);
                Step::new(move |machine| each.over_range(machine, machine[first]..=machine[last]))
            }
            Op::Apply(Primitive::Divisors, operands) => {
                let (operands, list) = (self.operands(operands)?, self.allocate(&Type::numbers())?);
                let each = compiled(self)?;
                Step::new(move |machine| {
                    each.over_divisors(machine, operands.map(|it| machine[it]), list)
                })
            }
            Op::Apply(Primitive::Bits(are_set), operands) => {
                let ([set, first, last], flip, each) =
                    (self.operands(operands)?, -i64::from(!are_set), compiled(self)?);
                Step::new(move |machine| {
                    each.over_bits(machine, [machine[set] ^ flip, machine[first], machine[last]])
                })
            }
            Op::Apply(Primitive::Product, ends) => {
                self.put(variable, &ends[0])?;
                let (ends, each) = (self.operands(ends)?, compiled(self)?);
                Step::new(move |machine| each.over_product(machine, ends))
            }
            _ => {
                let (list, each) = (self.list(members)?, compiled(self)?);
                Step::new(move |machine| each.over_list(machine, list.0, list.places(machine)))
            }
        })
    }
}
