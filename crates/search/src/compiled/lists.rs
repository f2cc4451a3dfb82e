//! Compiles the expressions that make lists, and calls.
//!
//! Such code leaves its result, and whatever else it made, on the machine's stack of lists.

use super::loops::steps_for;
use super::machine::{Code, Machine, places, span};
use super::numbers::{Compiler, Name, Operand, Scope, with_lists};
use base::Int;
use rules::Env;
use rules::expr::{Array, Def, Expr, Items, List, Type};
use std::sync::Arc;

/// A longer list of constants is not copied into each closure that uses it.
const MOST_CONSTANTS: usize = 1 << 12;

/// The elements of a list of constants, which may be a parameter.
pub(super) fn constants(expr: &Expr) -> Option<Box<[i64]>> {
    match (expr, expr.as_list()) {
        (Expr::Call(def, arguments), _) if arguments.is_empty() => constants(&def.body),
        (_, Some(List::Of(Items::List(items)))) if items.len() <= MOST_CONSTANTS => {
            items.iter().map(|item| item.as_constant()?.small()).collect()
        }
        _ => None,
    }
}

impl Compiler {
    pub(super) fn list(&mut self, list: &List) -> Option<Code> {
        Some(match list {
            List::Of(items) => {
                let items = self.items(items)?;
                Box::new(move |machine| {
                    let start = machine.scratch.len();
                    items.each(machine, |machine, item| {
                        machine.scratch.push(item);
                        machine.make_room(1)
                    });
                    machine.finish_list(start)
                })
            }
            List::Slice { list, start, end } => {
                let mut bound = |written: &Option<Expr>, open: i64| match written {
                    Some(written) => self.operand(written),
                    None => Some(Operand::Constant(open)),
                };
                let (start, end) = (bound(start, 0)?, bound(end, i64::MAX)?);
                let list = self.operand(list)?;
                Box::new(move |machine| {
                    let whole = places(list.read(machine));
                    let end = end.read(machine).clamp(0, whole.len() as i64);
                    let start = start.read(machine).clamp(0, end);
                    span(whole.start + start as usize..whole.start + end as usize)
                })
            }
            List::Join(lists) => {
                let lists = self.operands(lists)?;
                Box::new(move |machine| join(&lists, machine))
            }
            List::Sorted(list) => {
                let list = self.operand(list)?;
                Box::new(move |machine| {
                    let list = list.read(machine);
                    machine.sorted(list)
                })
            }
            List::View(view, arguments) => {
                let parameters: Vec<_> =
                    view.takes().iter().map(|&kind| (String::new(), kind)).collect();
                let read = |(local, (_, kind)): (usize, &(String, Type))| match kind {
                    Type::List => Expr::whole(Array::Named(local)),
                    _ => Expr::Local(local),
                };
                let body = Expr::list(List::View(
                    *view,
                    parameters.iter().enumerate().map(read).collect(),
                ));
                by_evaluator(
                    Def::new(view.text(), parameters, body).into(),
                    self.operands(arguments)?,
                )
            }
            List::Reversed(list) => {
                let list = self.operand(list)?;
                Box::new(move |machine| {
                    let list = list.read(machine);
                    let copy = machine.copy(list);
                    machine.lists[places(copy)].reverse();
                    copy
                })
            }
        })
    }

    pub(super) fn call(&mut self, def: &Arc<Def>, arguments: &[Expr]) -> Option<Code> {
        let arguments = self.operands(arguments)?;
        if def.is_recursive {
            return Some(by_evaluator(def.clone(), arguments));
        }
        // No call of it can begin while its body runs, so one set of registers will do.
        let outer = std::mem::replace(&mut self.scope, Scope::Def(Arc::as_ptr(def)));
        let registers = (0..arguments.len()).map(|local| self.register(Name::Local(local)));
        let registers: Vec<_> = registers.collect::<Option<_>>()?;
        let body = match self.bodies.get(&Arc::as_ptr(def)) {
            Some(body) => body.clone(),
            None => Arc::new(self.code(&def.body)?),
        };
        self.bodies.insert(Arc::as_ptr(def), body.clone());
        self.scope = outer;
        let steps = steps_for([&def.body], 1);
        let call = move |machine: &mut Machine| {
            for argument in &arguments {
                let value = argument.read(machine);
                machine.scratch.push(value);
            }
            for &register in registers.iter().rev() {
                let value = machine.scratch.pop().unwrap_or(0);
                machine.set(register, value);
            }
            if machine.tick(steps) { body(machine) } else { 0 }
        };
        Some(if def.gives == Type::List { Box::new(call) } else { with_lists(call) })
    }
}

/// Each list is put right after those before it, over whatever else its code made.
fn join(lists: &[Operand], machine: &mut Machine) -> i64 {
    let start = machine.lists.len();
    for list in lists {
        let end = machine.lists.len();
        let next = places(list.read(machine));
        if next.start >= end {
            machine.lists.copy_within(next.clone(), end);
            machine.lists.truncate(end + next.len());
        } else {
            machine.lists.truncate(end);
            machine.copy(span(next));
        }
    }
    span(start..machine.lists.len())
}

/// The evaluator remembers the calls of a `def` that calls itself, and bounds their depth.
fn by_evaluator(def: Arc<Def>, arguments: Vec<Operand>) -> Code {
    Box::new(move |machine| {
        let before = machine.lists.len();
        let mut constants = Vec::new();
        for (argument, (_, kind)) in arguments.iter().zip(&def.parameters) {
            let value = argument.read(machine);
            constants.push(match kind {
                Type::List => {
                    let numbers: Vec<_> =
                        machine.list(value).iter().copied().map(Int::of).collect();
                    Expr::constants(&numbers)
                }
                _ => Expr::constant(Int::of(value), *kind),
            });
        }
        machine.lists.truncate(before);
        let call = Expr::Call(def.clone(), constants);
        if !machine.is_running() {
            return 0;
        }
        if def.gives != Type::List {
            return machine.word(Env::default().value(&call, machine.meter));
        }
        let list = machine.check(Env::default().list(&call, machine.meter));
        match list.and_then(|list| list.iter().map(Int::small).collect::<Option<Vec<_>>>()) {
            Some(numbers) => machine.push_list(&numbers),
            None => machine.give_up(),
        }
    })
}
