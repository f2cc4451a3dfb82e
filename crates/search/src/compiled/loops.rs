//! Compiles domains, loops and the items of folds.

use super::lists::constants;
use super::machine::{Machine, Register, places, span};
use super::numbers::{Compiler, Name, Operand};
use base::Int;
use rules::expr::{self, Expr, List};

/// How many turns of a loop take a step of work, if its body has few nodes.
const TURNS_PER_STEP: usize = 4;
const NODES_PER_STEP: usize = 8;

pub(super) enum Domain {
    Range(Operand, Operand),
    Constants(Box<[i64]>),
    /// Each element, in order.
    List(Operand),
    /// Each value of a list once, ascending.
    Distinct(Operand),
    When(Operand),
}

pub(super) struct Loops {
    /// The outermost first, each with its variable.
    pub(super) each: Vec<(Register, Domain)>,
    /// The work of [`TURNS_PER_STEP`] turns.
    steps: usize,
}

pub(super) enum Items {
    Listed(Vec<Operand>),
    Elements(Domain),
    Each(Operand, Loops),
}

/// The work of running expressions so many times, at the least.
pub(super) fn steps_for<'a>(exprs: impl IntoIterator<Item = &'a Expr>, times: usize) -> usize {
    1 + times * exprs.into_iter().map(Expr::size).sum::<usize>() / NODES_PER_STEP
}

/// Calls `body` with each index below `count`, until it gives false or the machine halts.
#[inline(always)]
fn repeat(
    machine: &mut Machine,
    count: u64,
    steps: usize,
    mut body: impl FnMut(&mut Machine, u64) -> bool,
) -> bool {
    (0..count).all(|turn| {
        (turn % TURNS_PER_STEP as u64 != 0 || machine.tick(steps)) && body(machine, turn)
    })
}

impl Domain {
    /// Calls `body` with each member until it gives false. True if it never did, and nothing halted.
    #[inline(always)]
    pub(super) fn each(
        &self,
        machine: &mut Machine,
        steps: usize,
        mut body: impl FnMut(&mut Machine, i64) -> bool,
    ) -> bool {
        let before = machine.lists.len();
        // The members are numbers from `first` on, or else the elements at those places.
        let (first, count, is_list) = match self {
            Domain::When(condition) => (1, condition.read(machine) as u64, false),
            Domain::Range(first, last) => {
                let (first, last) = (first.read(machine), last.read(machine));
                (
                    first,
                    if first <= last { last.abs_diff(first).saturating_add(1) } else { 0 },
                    false,
                )
            }
            _ => {
                let places = places(self.as_list(machine));
                (places.start as i64, places.len() as u64, true)
            }
        };
        let finished = repeat(machine, count, steps, |machine, turn| {
            let at = first.wrapping_add_unsigned(turn);
            let member = if is_list { machine.lists[at as usize] } else { at };
            body(machine, member)
        });
        machine.lists.truncate(before);
        finished
    }

    /// A word with the bits that a range's members name, if it has them all.
    #[inline]
    pub(super) fn as_bits(&self, machine: &mut Machine) -> Option<u64> {
        let Domain::Range(first, last) = self else { return None };
        let (first, last) = (first.read(machine), last.read(machine));
        let has_bit = |bit: &i64| (0..i64::BITS.into()).contains(bit);
        (has_bit(&first) && has_bit(&last)).then(|| u64::MAX << first & u64::MAX >> (63 - last))
    }

    fn as_list(&self, machine: &mut Machine) -> i64 {
        match self {
            Domain::Constants(members) => machine.push_list(members),
            Domain::List(list) => list.read(machine),
            Domain::Distinct(list) => {
                let list = list.read(machine);
                let sorted = machine.sorted(list);
                let start = machine.lists.len();
                if machine.make_room(places(sorted).len()) {
                    for at in places(sorted) {
                        let member = machine.lists[at];
                        if machine.lists[start..].last() != Some(&member) {
                            machine.lists.push(member);
                        }
                    }
                }
                span(start..machine.lists.len())
            }
            Domain::Range(..) | Domain::When(_) => machine.give_up(),
        }
    }

    #[inline]
    pub(super) fn holds(&self, member: i64, machine: &mut Machine) -> bool {
        match self {
            Domain::Range(first, last) => {
                (first.read(machine)..=last.read(machine)).contains(&member)
            }
            Domain::Constants(members) => {
                machine.pay_for(members.len()) && members.contains(&member)
            }
            Domain::List(list) | Domain::Distinct(list) | Domain::When(list) => {
                let before = machine.lists.len();
                let list = list.read(machine);
                let holds =
                    machine.pay_for(places(list).len()) && machine.list(list).contains(&member);
                machine.lists.truncate(before);
                holds
            }
        }
    }
}

impl Loops {
    /// Calls `body` for each turn until it gives false. True if it never did, and nothing halted.
    #[inline(always)]
    pub(super) fn run(
        &self,
        machine: &mut Machine,
        mut body: impl FnMut(&mut Machine) -> bool,
    ) -> bool {
        match &self.each[..] {
            [] => body(machine),
            [(register, domain), rest @ ..] if matches!(rest, [] | [(_, Domain::When(_))]) => {
                domain.each(machine, self.steps, |machine, member| {
                    machine.set(*register, member);
                    matches!(rest, [(_, Domain::When(filter))] if filter.read(machine) == 0)
                        || body(machine)
                })
            }
            _ => self.run_from(0, machine, &mut body),
        }
    }

    /// A list of the values of the loops' variables, turn by turn. `is_sound` is asked at each.
    pub(super) fn plan(
        &self,
        machine: &mut Machine,
        mut is_sound: impl FnMut(&mut Machine) -> bool,
    ) -> i64 {
        let start = machine.scratch.len();
        let mut note = |machine: &mut Machine| {
            for (register, _) in &self.each {
                machine.scratch.push(machine.get(*register));
            }
            machine.make_room(self.each.len()) && is_sound(machine)
        };
        if !self.run_from(0, machine, &mut note) {
            machine.give_up();
        }
        machine.finish_list(start)
    }

    pub(super) fn turns(&self, plan: i64) -> usize {
        places(plan).len() / self.each.len()
    }

    /// Gives the loops' variables their values for one turn of a plan.
    pub(super) fn enter(&self, plan: i64, turn: usize, machine: &mut Machine) {
        for (at, (register, _)) in self.each.iter().enumerate() {
            machine.set(*register, machine.list(plan)[turn * self.each.len() + at]);
        }
    }

    fn run_from(
        &self,
        level: usize,
        machine: &mut Machine,
        body: &mut dyn FnMut(&mut Machine) -> bool,
    ) -> bool {
        let Some((register, domain)) = self.each.get(level) else { return body(machine) };
        domain.each(machine, self.steps, |machine, member| {
            machine.set(*register, member);
            self.run_from(level + 1, machine, body)
        })
    }
}

impl Items {
    /// Passes each item to `take`, until that gives false.
    #[inline(always)]
    pub(super) fn each(
        &self,
        machine: &mut Machine,
        mut take: impl FnMut(&mut Machine, i64) -> bool,
    ) -> bool {
        match self {
            Items::Listed(items) => items.iter().all(|item| {
                let item = item.read(machine);
                take(machine, item)
            }),
            Items::Elements(list) => list.each(machine, 1, take),
            Items::Each(item, loops) => loops.run(machine, |machine| {
                let item = item.read(machine);
                take(machine, item)
            }),
        }
    }
}

impl Compiler {
    /// For a loop, or for `in`.
    pub(super) fn domain(&mut self, domain: &expr::Domain) -> Option<Domain> {
        Some(match domain {
            expr::Domain::Range(first, last) => {
                Domain::Range(self.operand(first)?, self.operand(last)?)
            }
            expr::Domain::Constants(members) => {
                Domain::Constants(members.iter().map(Int::small).collect::<Option<_>>()?)
            }
            expr::Domain::Set(members) => Domain::Distinct(Operand::Code(
                self.list(&List::Of(expr::Items::List(members.clone())))?,
            )),
            expr::Domain::List(list) => match constants(list) {
                Some(members) => Domain::Constants(members),
                None => Domain::List(self.operand(list)?),
            },
            expr::Domain::When(condition) => Domain::When(self.operand(condition)?),
        })
    }

    /// `body` is what each turn evaluates.
    pub(super) fn loops<'a>(
        &mut self,
        loops: &'a [expr::Loop],
        body: impl IntoIterator<Item = &'a Expr>,
    ) -> Option<Loops> {
        let mut each = Vec::new();
        for one in loops {
            each.push((self.register(Name::Local(one.local))?, self.domain(&one.domain)?));
        }
        let inner = loops.iter().skip(1).flat_map(|one| one.domain.expressions());
        Some(Loops { each, steps: steps_for(inner.chain(body), TURNS_PER_STEP) })
    }

    pub(super) fn items(&mut self, items: &expr::Items) -> Option<Items> {
        Some(match items {
            expr::Items::List(items) => Items::Listed(self.operands(items)?),
            expr::Items::Array(array) => {
                Items::Elements(Domain::List(Operand::Register(self.array(*array)?)))
            }
            expr::Items::Elements(list) => Items::Elements(Domain::List(self.operand(list)?)),
            expr::Items::Each(item, loops) => {
                Items::Each(self.operand(item)?, self.loops(loops, [&**item])?)
            }
            expr::Items::OrElse(_) => return None,
        })
    }
}
