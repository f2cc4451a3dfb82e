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
use rules::operator::{Binary, Fold};
use std::ops::{Index, IndexMut, Range};

/// A register's index fits a byte, so that reading one needs no check.
pub(super) type Register = u8;
pub(super) const REGISTERS: usize = 1 << Register::BITS;
/// Registers for numbers are put aside so many at a time.
pub(super) const CHUNK: usize = 8;

/// How deeply blocks may nest on the machine's stack, over all the open states.
const MOST_NESTING: usize = 600;
/// So many numbers in lists are not counted against the budget.
const UNCOUNTED: usize = 1 << 13;
const NUMBERS_PER_STEP: usize = 8;
const STEPS_PER_STATE: usize = 5;
const STEPS_PER_LOOK_UP: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    Next,
    Break,
    /// Also after a halt.
    Return,
}

/// An instruction. The first register is the one that it sets, if it sets any.
pub(super) enum Step {
    Load(Register, i64),
    Move(Register, Register),
    Add(Register, Register, Register),
    Sub(Register, Register, Register),
    Min(Register, Register, Register),
    Max(Register, Register, Register),
    Binary(Binary, Register, Register, Register),
    /// Leaves the block, unless the register lies between these.
    Require(Register, i64, i64),
    Block(Vec<Step>),
    Leave(Flow),
    Cutoff(Register),
    Other(Box<dyn Fn(&mut Machine) -> Flow + Send + Sync>),
}

/// The code that gives a state's value from those of its options.
pub(super) struct Program {
    pub(super) body: Vec<Step>,
    /// The work of the body, apart from its loops.
    pub(super) work: usize,
    pub(super) result: Register,
    pub(super) variables: Vec<Parameter>,
    /// The constants of each sort, for the registers from the last one down.
    pub(super) numbers: Vec<i64>,
    pub(super) lists: Vec<Vec<i64>>,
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
    /// In chunks.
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
    saved_numbers: Vec<[i64; CHUNK]>,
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
    numbers: [i64; REGISTERS],
    pub(super) halt: Option<Halt>,
    pub(super) meter: &'a Meter,
    pub(super) progress: &'a mut Progress,
    program: &'a Program,
    /// What a cutoff has settled for the present state.
    settled: Option<i64>,
    /// How many values of states have been asked for, and paid for. They may wrap round.
    pub(super) look_ups: u32,
    paid_look_ups: u32,
    nesting: usize,
}

impl Step {
    pub(super) fn new(code: impl Fn(&mut Machine) -> Flow + Send + Sync + 'static) -> Self {
        Self::Other(Box::new(code))
    }

    pub(super) fn binary(op: Binary, to: Register, a: Register, b: Register) -> Self {
        match op {
            Binary::Add => Self::Add(to, a, b),
            Binary::Sub => Self::Sub(to, a, b),
            _ => Self::Binary(op, to, a, b),
        }
    }

    /// The next total of a fold.
    pub(super) fn combine(fold: Fold, to: Register, total: Register, item: Register) -> Self {
        match (fold, fold.infix()) {
            (Fold::Min, _) => Self::Min(to, total, item),
            (Fold::Max, _) => Self::Max(to, total, item),
            (Fold::Count, _) => Self::Add(to, total, item),
            (_, Some(op)) => Self::binary(op, to, total, item),
            (_, None) => Self::action(move |machine| {
                let total =
                    fold.combine(Int::of(machine[total]), Int::of(machine[item]), machine.meter);
                machine[to] = machine.word(total);
            }),
        }
    }

    /// One after which the next is always run.
    pub(super) fn action(code: impl Fn(&mut Machine) + Send + Sync + 'static) -> Self {
        Self::new(move |machine| {
            code(machine);
            Flow::Next
        })
    }
}

impl Index<Register> for Machine<'_> {
    type Output = i64;

    #[inline(always)]
    fn index(&self, register: Register) -> &i64 {
        &self.numbers[usize::from(register)]
    }
}

impl IndexMut<Register> for Machine<'_> {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut i64 {
        &mut self.numbers[usize::from(register)]
    }
}

impl<'a> Machine<'a> {
    pub(super) fn new(program: &'a Program, progress: &'a mut Progress, meter: &'a Meter) -> Self {
        let lists = &mut progress.storage.lists;
        if lists.is_empty() {
            lists.resize(REGISTERS - program.lists.len(), Vec::new());
            lists.extend(program.lists.iter().rev().cloned());
        }
        let mut numbers = [0; REGISTERS];
        numbers
            .iter_mut()
            .rev()
            .zip(&program.numbers)
            .for_each(|(register, number)| *register = *number);
        Self {
            numbers,
            halt: None,
            meter,
            progress,
            program,
            settled: None,
            look_ups: 0,
            paid_look_ups: 0,
            nesting: 0,
        }
    }

    #[inline(always)]
    pub(super) fn run(&mut self, block: &[Step]) -> Flow {
        for step in block {
            match *step {
                Step::Load(to, number) => self[to] = number,
                Step::Move(to, from) => self[to] = self[from],
                Step::Add(to, a, b) => self[to] = self.apply(Binary::Add, a, b),
                Step::Sub(to, a, b) => self[to] = self.apply(Binary::Sub, a, b),
                Step::Min(to, a, b) => self[to] = self[a].min(self[b]),
                Step::Max(to, a, b) => self[to] = self[a].max(self[b]),
                Step::Binary(op, to, a, b) => self[to] = self.apply(op, a, b),
                Step::Require(it, least, most) if self[it] < least || self[it] > most => break,
                Step::Require(..) => {}
                Step::Leave(flow) => return flow,
                Step::Cutoff(value) => {
                    self.settled = Some(self[value]);
                    if self.progress.termination.allows_cutoff(self.progress.memo.len(), self.meter)
                    {
                        return Flow::Return;
                    }
                }
                Step::Block(ref inner) => match self.run_inner(inner) {
                    Flow::Next => {}
                    flow => return flow,
                },
                Step::Other(ref code) => match code(self) {
                    Flow::Next => {}
                    flow => return flow,
                },
            }
        }
        Flow::Next
    }

    #[inline(never)]
    pub(super) fn run_inner(&mut self, block: &[Step]) -> Flow {
        self.run(block)
    }

    #[inline(always)]
    fn apply(&mut self, op: Binary, a: Register, b: Register) -> i64 {
        let (a, b) = (self[a], self[b]);
        op.apply_small(a, b).unwrap_or_else(|| self.apply_slowly(op, a, b))
    }

    #[cold]
    fn apply_slowly(&mut self, op: Binary, a: i64, b: i64) -> i64 {
        // A power or a shift that overflows could be too long to compute.
        if matches!(op, Binary::Pow | Binary::Shl) {
            return self.give_up();
        }
        self.word(op.apply(&Int::of(a), &Int::of(b), self.meter))
    }

    /// The value of a state that has no array.
    #[inline(always)]
    pub(super) fn look_up(&mut self, state: &[i64], site: &Site) -> i64 {
        let key = self.progress.memo.key(self.progress.context, state);
        self.recall(key).unwrap_or_else(|| {
            let start = self.progress.open.len();
            self.progress.open.extend_from_slice(state);
            self.descend(key, start, site)
        })
    }

    /// The value of the state that has just been written after the open ones, from `start` on.
    #[inline(always)]
    pub(super) fn look_up_written(&mut self, start: usize, site: &Site) -> i64 {
        let Progress { memo, context, open, .. } = &mut *self.progress;
        // After a halt, what was written may be no state.
        let key = self.halt.is_none().then(|| memo.key(*context, &open[start..]));
        match key.map_or(Ok(0), |key| self.recall(key).ok_or(key)) {
            Ok(value) => {
                self.progress.open.truncate(start);
                value
            }
            Err(key) => self.descend(key, start, site),
        }
    }

    /// `None` if the state must be searched.
    #[inline(always)]
    fn recall(&mut self, key: Key) -> Option<i64> {
        self.look_ups = self.look_ups.wrapping_add(1);
        match self.progress.memo.get(key) {
            Entry::Value(value) => Some(value.into()),
            Entry::Unknown if self.is_running() => None,
            // A state that waits is on a cycle.
            _ => Some(self.give_up()),
        }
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
        let lists = storage.lists_saved;
        for chunk in &self.numbers.as_chunks().0[site.numbers.clone()] {
            storage.saved_numbers.push(*chunk);
        }
        storage.lists_saved += site.lists.len();
        storage.swap_lists(lists, site);
        let outer = self.settled;
        self.nesting += site.nesting;
        let value = self.expand(Some(key));
        self.nesting -= site.nesting;
        self.settled = outer;
        let storage = &mut self.progress.storage;
        for chunk in self.numbers.as_chunks_mut().0[site.numbers.clone()].iter_mut().rev() {
            *chunk = storage.saved_numbers.pop().unwrap_or_default();
        }
        storage.swap_lists(lists, site);
        storage.lists_saved = lists;
        value
    }

    /// Finds and records the value of the latest open state, and closes that. `key` is its key, if known.
    #[inline(always)]
    pub(super) fn expand(&mut self, key: Option<Key>) -> i64 {
        let program = self.program;
        let state = self.progress.before(self.progress.open.len());
        self.load(|machine, at| machine.progress.open[state.start + at], true);
        self.settled = None;
        if self.tick(STEPS_PER_STATE + program.work) {
            self.run(&program.body);
        }
        let value = self.settled.unwrap_or(self[program.result]);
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
                self[variable.register] = first;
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

    #[inline]
    pub(super) fn push(&mut self, list: &mut Vec<i64>, item: i64) {
        if self.make_room(list, 1) {
            list.push(item);
        }
    }

    /// Appends what the evaluator gave, as machine words.
    pub(super) fn append_words(&mut self, list: &mut Vec<i64>, numbers: &[Int]) {
        if self.make_room(list, numbers.len()) {
            list.extend(
                numbers.iter().map(|number| number.small().unwrap_or_else(|| self.give_up())),
            );
        }
    }

    pub(super) fn sort(&mut self, numbers: &mut [i64]) {
        if !numbers.is_sorted() && self.pay_for(numbers.len() * numbers.len().ilog2() as usize) {
            numbers.sort_unstable();
        }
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
        let look_ups =
            self.look_ups.wrapping_sub(std::mem::replace(&mut self.paid_look_ups, self.look_ups));
        self.check(self.meter.tick(steps + STEPS_PER_LOOK_UP * look_ups as usize)).is_some()
            && self.is_running()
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
