//! What compiled rules run on: registers and a stack of lists, all of machine words.
//!
//! Compiled code returns plain numbers. Where it cannot go on it sets [`Machine::halt`] and returns
//! any value of the right type, so a result counts only if the machine has not halted.

use base::budget::{Lease, Meter};
use base::{Error, Int, Result};
use std::ops::Range;

/// A register's index fits a byte, so that reading one needs no check.
pub(super) type Register = u8;
pub(super) const REGISTERS: usize = 1 << Register::BITS;

/// An expression. A truth value is 0 or 1, and a list is its [`span`].
pub(super) type Code = Box<dyn Fn(&mut Machine) -> i64 + Send + Sync>;

/// The most numbers in the lists, so that the two ends of one fit a register.
const MOST_NUMBERS: usize = 1 << 31;
/// So many numbers in the lists are not counted against the budget.
const UNCOUNTED: usize = 1 << 12;
const NUMBERS_PER_STEP: usize = 8;

pub(super) enum Halt {
    /// Only the reference search can go on: a number is too long, or the rules fail.
    Unfit,
    /// Search has used all the stack that it may.
    TooDeep,
    Spent(Error),
}

pub(super) struct Machine<'a> {
    pub(super) registers: [i64; REGISTERS],
    /// The lists that are in use. Whoever makes one takes it off again, by cutting this short.
    pub(super) lists: Vec<i64>,
    /// The elements of lists that are not finished, and registers that are put aside.
    pub(super) scratch: Vec<i64>,
    pub(super) halt: Option<Halt>,
    pub(super) meter: &'a Meter,
    lease: Lease,
}

/// The value of the list that lies at these places of [`Machine::lists`].
#[inline]
pub(super) fn span(places: Range<usize>) -> i64 {
    (places.start as i64) << 32 | places.len() as i64
}

#[inline]
pub(super) fn places(span: i64) -> Range<usize> {
    let start = (span >> 32) as usize;
    start..start + span as u32 as usize
}

impl<'a> Machine<'a> {
    pub(super) fn new(meter: &'a Meter) -> Self {
        Self {
            registers: [0; REGISTERS],
            lists: Vec::new(),
            scratch: Vec::new(),
            halt: None,
            meter,
            lease: Lease::default(),
        }
    }

    #[inline]
    pub(super) fn get(&self, register: Register) -> i64 {
        self.registers[usize::from(register)]
    }

    #[inline]
    pub(super) fn set(&mut self, register: Register, value: i64) {
        self.registers[usize::from(register)] = value;
    }

    #[inline]
    pub(super) fn list(&self, span: i64) -> &[i64] {
        &self.lists[places(span)]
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

    /// Halts, and gives the answer that ends a loop.
    pub(super) fn stop(&mut self) -> bool {
        self.give_up();
        false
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

    /// Pays for so many more numbers in the lists. If it gives false, they must not be added.
    #[inline]
    pub(super) fn make_room(&mut self, more: usize) -> bool {
        let numbers = self.lists.len() + self.scratch.len() + more;
        (numbers <= UNCOUNTED || self.count(numbers)) && self.pay_for(more)
    }

    #[inline(never)]
    fn count(&mut self, numbers: usize) -> bool {
        if numbers >= MOST_NUMBERS {
            self.give_up();
        }
        // Either vector may have doubled, and may have held all the numbers before.
        let covered = self.lease.cover(4 * size_of::<i64>() * numbers, self.meter);
        self.check(covered).is_some() && self.is_running()
    }

    pub(super) fn push_list(&mut self, numbers: &[i64]) -> i64 {
        let start = self.lists.len();
        if self.make_room(numbers.len()) {
            self.lists.extend_from_slice(numbers);
        }
        span(start..self.lists.len())
    }

    /// A copy of a list, which may be changed.
    #[inline]
    pub(super) fn copy(&mut self, list: i64) -> i64 {
        let start = self.lists.len();
        if self.make_room(places(list).len()) {
            self.lists.extend_from_within(places(list));
        }
        span(start..self.lists.len())
    }

    /// Makes a list of what `scratch` holds from `start` on.
    #[inline]
    pub(super) fn finish_list(&mut self, start: usize) -> i64 {
        let first = self.lists.len();
        if self.make_room(self.scratch.len() - start) {
            self.lists.extend_from_slice(&self.scratch[start..]);
        }
        self.scratch.truncate(start);
        span(first..self.lists.len())
    }

    /// The list in ascending order. It is copied unless it is so already.
    #[inline]
    pub(super) fn sorted(&mut self, list: i64) -> i64 {
        let length = places(list).len();
        if !self.pay_for(length) || self.list(list).is_sorted() {
            return list;
        }
        let copy = self.copy(list);
        self.pay_for(length * length.ilog2() as usize);
        self.lists[places(copy)].sort_unstable();
        copy
    }
}
