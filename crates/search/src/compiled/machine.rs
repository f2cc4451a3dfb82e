//! What compiled code runs on: registers that hold machine words or lists of them, and the
//! memoised recursion from one state to the next.
//!
//! Where code cannot go on it sets [`Machine::halt`] and gives any value of the right type, so a
//! result counts only if the machine has not halted.

use super::memo::{Entry, Key, Memo};
use crate::termination::Termination;
use base::budget::{Activity, Lease, Meter};
use base::{Error, Int, Result};
use ir::Options;
use std::ops::{Range, RangeInclusive};

/// A register's index fits a byte, so that reading one needs no check.
pub(super) type Register = u8;
pub(super) const REGISTERS: usize = 1 << Register::BITS;

/// How deeply blocks may nest on the machine's stack, over all the open states.
const MOST_NESTING: usize = 600;
/// So many numbers in lists are not counted against the budget.
const UNCOUNTED: usize = 1 << 13;
const NUMBERS_PER_STEP: usize = 8;
const STEPS_PER_STATE: usize = 4;

/// An expression that gives a number, or a truth value as 0 or 1.
pub(super) type Code = Box<dyn Fn(&mut Machine) -> i64 + Send + Sync>;

/// The commonest expressions need no call of their own.
pub(super) enum Operand {
    Register(Register),
    Constant(i64),
    Code(Code),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    Next,
    Break,
    /// Also after a halt.
    Return,
}

/// A statement.
pub(super) enum Step {
    Set(Register, Operand),
    /// The steps are run if each operand lies in its range.
    If(Vec<(Operand, RangeInclusive<i64>)>, Vec<Step>),
    Other(Box<dyn Fn(&mut Machine) -> Flow + Send + Sync>),
}

/// The code that gives a state's value from those of its options.
pub(super) struct Program {
    pub(super) body: Vec<Step>,
    /// The work of the body, apart from its loops.
    pub(super) steps: usize,
    pub(super) variables: Vec<Parameter>,
    /// The registers of lists that never change, and their numbers.
    pub(super) constants: Vec<(Register, Vec<i64>)>,
}

/// A variable of the state.
#[derive(Clone, Copy)]
pub(super) struct Parameter {
    pub(super) register: Register,
    pub(super) is_array: bool,
    /// Whether some move assigns to it.
    pub(super) changes: bool,
}

/// A place that asks for the value of a state: the registers in use there, and its depth in blocks.
pub(super) struct Site {
    pub(super) numbers: Range<usize>,
    pub(super) lists: Range<usize>,
    pub(super) nesting: usize,
}

pub(super) enum Halt {
    /// Only the reference search can go on: a number is too long, or the rules fail.
    Unfit,
    /// Search has used all the stack that it may.
    TooDeep,
    Spent(Error),
}

/// What lasts from one turn of a search to the next.
pub(super) struct Progress {
    pub(super) memo: Memo,
    pub(super) termination: Termination,
    /// It stands for the values of the variables that no move changes.
    pub(super) context: u64,
    /// The states whose values are being found, the latest last. Each is its changing variables,
    /// with an array after its length, and then how many numbers that is.
    pub(super) open: Vec<i64>,
    pub(super) depth: usize,
    pub(super) storage: Storage,
}

/// The lists of a machine. They keep their room, so that a search seldom allocates.
#[derive(Default)]
pub(super) struct Storage {
    lists: Vec<Vec<i64>>,
    /// The registers of the open states, and how many of the lists are in use.
    saved_numbers: Vec<i64>,
    saved_lists: Vec<Vec<i64>>,
    lists_saved: usize,
    pub(super) options: Options,
    /// How many numbers there is room for.
    room: usize,
    lease: Lease,
}

impl Storage {
    pub(super) fn is_large(&self) -> bool {
        self.room > UNCOUNTED
    }
}

pub(super) struct Machine<'a> {
    pub(super) numbers: [i64; REGISTERS],
    pub(super) halt: Option<Halt>,
    pub(super) meter: &'a Meter,
    pub(super) progress: &'a mut Progress,
    program: &'a Program,
    /// What the latest `return` gave, and what a cutoff has settled for the present state.
    pub(super) returned: i64,
    pub(super) settled: Option<i64>,
    /// How many values of states have been asked for. It may wrap round.
    pub(super) look_ups: u32,
    nesting: usize,
}

impl Step {
    pub(super) fn new(code: impl Fn(&mut Machine) -> Flow + Send + Sync + 'static) -> Self {
        Self::Other(Box::new(code))
    }

    /// One after which the next is always run.
    pub(super) fn action(code: impl Fn(&mut Machine) + Send + Sync + 'static) -> Self {
        Self::new(move |machine| {
            code(machine);
            Flow::Next
        })
    }
}

impl Operand {
    #[inline(always)]
    pub(super) fn read(&self, machine: &mut Machine) -> i64 {
        match self {
            Operand::Register(register) => machine.numbers[usize::from(*register)],
            Operand::Constant(constant) => *constant,
            Operand::Code(code) => code(machine),
        }
    }
}

impl<'a> Machine<'a> {
    pub(super) fn new(program: &'a Program, progress: &'a mut Progress, meter: &'a Meter) -> Self {
        let lists = &mut progress.storage.lists;
        if lists.is_empty() {
            lists.resize(REGISTERS, Vec::new());
            for (register, numbers) in &program.constants {
                lists[usize::from(*register)].clone_from(numbers);
            }
        }
        let (numbers, halt, settled) = ([0; REGISTERS], None, None);
        Self {
            numbers,
            halt,
            meter,
            progress,
            program,
            returned: 0,
            settled,
            look_ups: 0,
            nesting: 0,
        }
    }

    #[inline(always)]
    pub(super) fn run(&mut self, mut block: &[Step]) -> Flow {
        while let Some((step, rest)) = block.split_first() {
            block = rest;
            let flow = match step {
                Step::Set(register, value) => {
                    self.numbers[usize::from(*register)] = value.read(self);
                    continue;
                }
                Step::If(tests, _) if !self.passes(tests) => continue,
                Step::If(_, then) if rest.is_empty() => {
                    block = then;
                    continue;
                }
                Step::If(_, then) => self.run_inner(then),
                Step::Other(code) => code(self),
            };
            if flow != Flow::Next {
                return flow;
            }
        }
        Flow::Next
    }

    #[inline(never)]
    pub(super) fn run_inner(&mut self, block: &[Step]) -> Flow {
        self.run(block)
    }

    #[inline(always)]
    fn passes(&mut self, tests: &[(Operand, RangeInclusive<i64>)]) -> bool {
        tests.iter().all(|(operand, range)| {
            let number = operand.read(self);
            *range.start() <= number && number <= *range.end()
        })
    }

    /// The value of the state that has just been written to the open ones, from `start` on.
    #[inline(always)]
    pub(super) fn look_up(&mut self, start: usize, site: &Site) -> i64 {
        self.look_ups = self.look_ups.wrapping_add(1);
        let Progress { memo, context, open, .. } = &mut *self.progress;
        let value = match self.halt.is_none().then(|| memo.key(*context, &open[start..])) {
            Some(key) => match memo.get(key) {
                Entry::Value(value) => value.into(),
                Entry::Unknown => return self.descend(key, start, site),
                // The game has a cycle.
                Entry::Waiting => self.give_up(),
            },
            None => 0,
        };
        self.progress.open.truncate(start);
        value
    }

    /// Finds the value of a new state, and leaves the registers as they were. After a halt the
    /// state stays open.
    #[inline(never)]
    fn descend(&mut self, key: Key, start: usize, site: &Site) -> i64 {
        let Progress { open, depth, storage, .. } = &mut *self.progress;
        open.push((open.len() - start) as i64);
        *depth += 1;
        if self.nesting > MOST_NESTING {
            self.halt = Some(Halt::TooDeep);
            return 0;
        }
        let (numbers, lists) = (storage.saved_numbers.len(), storage.lists_saved);
        storage.saved_numbers.extend_from_slice(&self.numbers[site.numbers.clone()]);
        storage.lists_saved += site.lists.len();
        storage.swap_lists(lists, site);
        let outer = self.settled;
        self.nesting += site.nesting;
        let value = self.expand(Some(key));
        self.nesting -= site.nesting;
        self.settled = outer;
        let storage = &mut self.progress.storage;
        self.numbers[site.numbers.clone()].copy_from_slice(&storage.saved_numbers[numbers..]);
        storage.saved_numbers.truncate(numbers);
        storage.swap_lists(lists, site);
        storage.lists_saved = lists;
        value
    }

    /// Finds and records the value of the latest open state, and closes that. `key` is its key, if known.
    pub(super) fn expand(&mut self, key: Option<Key>) -> i64 {
        let program = self.program;
        let state = self.progress.before(self.progress.open.len());
        self.load(|machine, at| machine.progress.open[state.start + at], true);
        self.settled = None;
        if self.tick(STEPS_PER_STATE + program.steps) {
            self.run(&program.body);
        }
        let value = self.settled.unwrap_or(self.returned);
        if self.is_running() {
            let Progress { memo, context, open, .. } = &mut *self.progress;
            if !memo.can_hold(value as u32) {
                return self.give_up();
            }
            let key = key.filter(|key| !matches!(key, Key::Long));
            let key = key.unwrap_or_else(|| memo.key(*context, &open[state]));
            self.meter.note(memo.len(), Activity::ReachingPositions);
            let recorded = memo.set(key, Entry::Value(value as u32), self.meter);
            if self.check(recorded).is_some() {
                self.progress.close_latest();
            }
        }
        value
    }

    /// Puts in their registers the variables that moves change, or else the others. `word` gives
    /// their numbers in turn, with an array after its length.
    #[inline(always)]
    pub(super) fn load(&mut self, word: impl Fn(&Self, usize) -> i64, are_changing: bool) {
        let mut at = 0;
        for variable in self.program.variables.iter().filter(|it| it.changes == are_changing) {
            let first = word(self, at);
            at += 1;
            if variable.is_array {
                let elements = at..at + first as usize;
                at = elements.end;
                self.fill(variable.register, |machine, list| {
                    if machine.make_room(list, elements.len()) {
                        list.extend(elements.map(|at| word(machine, at)));
                    }
                });
            } else {
                self.numbers[usize::from(variable.register)] = first;
            }
        }
    }

    #[inline]
    pub(super) fn list(&self, register: Register) -> &[i64] {
        &self.progress.storage.lists[usize::from(register)]
    }

    #[inline]
    pub(super) fn list_mut(&mut self, register: Register) -> &mut Vec<i64> {
        &mut self.progress.storage.lists[usize::from(register)]
    }

    /// Lets `change` work on a list beside the rest of the machine.
    #[inline(always)]
    pub(super) fn with_list(
        &mut self,
        register: Register,
        change: impl FnOnce(&mut Self, &mut Vec<i64>),
    ) {
        let mut list = std::mem::take(self.list_mut(register));
        change(self, &mut list);
        *self.list_mut(register) = list;
    }

    /// Gives a register the list that `append` makes.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        register: Register,
        append: impl FnOnce(&mut Self, &mut Vec<i64>),
    ) {
        self.with_list(register, |machine, list| {
            list.clear();
            append(machine, list);
        });
    }

    /// Pays for so many more numbers in a list. If it gives false, they must not be added.
    #[inline]
    pub(super) fn make_room(&mut self, list: &mut Vec<i64>, more: usize) -> bool {
        (more <= list.capacity() - list.len() || self.grow(list, more)) && self.pay_for(more)
    }

    #[cold]
    fn grow(&mut self, list: &mut Vec<i64>, more: usize) -> bool {
        let (wanted, storage) = (2 * (list.len() + more), &mut self.progress.storage);
        storage.room += wanted - list.capacity();
        if storage.is_large() {
            let covered = storage.lease.cover(size_of::<i64>() * storage.room, self.meter);
            if self.check(covered).is_none() {
                return false;
            }
        }
        list.reserve_exact(wanted - list.len());
        true
    }

    #[inline]
    pub(super) fn is_running(&self) -> bool {
        self.halt.is_none()
    }

    /// Halts, and gives 0, which is a value of every type.
    #[cold]
    pub(super) fn give_up(&mut self) -> i64 {
        self.halt.get_or_insert(Halt::Unfit);
        0
    }

    /// The value, unless it is an error. Then the machine halts.
    #[inline]
    pub(super) fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.fail(error)).ok()
    }

    #[cold]
    fn fail(&mut self, error: Error) {
        self.halt.get_or_insert(if error.is_input() { Halt::Unfit } else { Halt::Spent(error) });
    }

    /// What the evaluator gave, as a machine word.
    pub(super) fn word(&mut self, result: Result<Int>) -> i64 {
        self.check(result).and_then(|number| number.small()).unwrap_or_else(|| self.give_up())
    }

    /// False once the machine has halted.
    #[inline]
    pub(super) fn tick(&mut self, steps: usize) -> bool {
        self.check(self.meter.tick(steps)).is_some() && self.is_running()
    }

    /// Pays for reading so many numbers of a list.
    #[inline]
    pub(super) fn pay_for(&mut self, numbers: usize) -> bool {
        numbers < NUMBERS_PER_STEP || self.tick(numbers / NUMBERS_PER_STEP)
    }
}

impl Storage {
    /// Exchanges the lists in use at a site with the saved ones from `first` on.
    #[inline]
    fn swap_lists(&mut self, first: usize, site: &Site) {
        if !site.lists.is_empty() {
            self.saved_lists.resize(self.saved_lists.len().max(self.lists_saved), Vec::new());
            self.saved_lists[first..self.lists_saved]
                .swap_with_slice(&mut self.lists[site.lists.clone()]);
        }
    }
}

impl Progress {
    /// Where the open state lies that ends at this place.
    #[inline]
    fn before(&self, end: usize) -> Range<usize> {
        end - 1 - self.open[end - 1] as usize..end - 1
    }

    #[inline]
    pub(super) fn close_latest(&mut self) {
        self.open.truncate(self.before(self.open.len()).start);
        self.depth -= 1;
    }

    pub(super) fn key_before(&mut self, end: usize) -> Key {
        let state = self.before(end);
        self.memo.key(self.context, &self.open[state])
    }
}
