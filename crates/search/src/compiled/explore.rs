//! Finds the value of the state in the registers, by recursion over its moves.

use super::loops::{Domain, Loops};
use super::machine::{Halt, Machine, Register, places, span};
use super::memo::{Entry, Key, Memo};
use super::numbers::Operand;
use super::program::{Choice, MOST_IN_PLACE, Move, MoveResult, Part, Program, Values};
use super::results::Results;
use crate::ending::Ending;
use crate::mex::Seen;
use base::budget::Activity;
use base::numbers::divisors;
use base::{Int, Outcome, Question};

/// How many states and choices may be open at once on the machine's stack.
const MOST_NESTING: usize = 300;
/// After so many values of one range in a row with no legal move, the reference search does
/// better, since it can skip them.
const MOST_MISSES: u32 = 2000;
/// A shorter range is walked, even where only divisors in it are legal.
const LONGEST_WALK: i64 = 200;
const STEPS_PER_STATE: usize = 4;

pub(super) struct Explorer<'a> {
    pub(super) program: &'a Program,
    pub(super) question: Question,
    pub(super) memo: &'a mut Memo,
    pub(super) ending: &'a mut Ending,
    pub(super) context: u64,
    pub(super) results: Results,
    pub(super) nesting: usize,
    /// Sets that are not in use.
    pub(super) spare: Vec<Seen>,
    /// After a halt, the states below the first that were open, the deepest first.
    pub(super) left_open: Vec<Vec<i64>>,
}

/// What the moves from a state have led to so far.
struct Options {
    /// How many were legal. It may wrap round.
    moves: u32,
    has_move: bool,
    has_win: bool,
    /// For Grundy values.
    seen: Option<Seen>,
}

/// How far an array choice has got.
#[derive(Clone, Copy)]
struct ArrayChoice<'a> {
    loops: &'a Loops,
    among: &'a Domain,
    /// For each element, the values of the loops' variables.
    plan: i64,
    /// Room for all its elements.
    elements: i64,
    chosen: usize,
}

impl Explorer<'_> {
    /// The result means nothing if the machine halts.
    pub(super) fn value(&mut self, machine: &mut Machine) -> u32 {
        let program = self.program;
        machine.tick(STEPS_PER_STATE + program.steps);
        if let Some((outcome, _)) = program.stops.iter().find(|(_, holds)| holds.read(machine) != 0)
        {
            return (*outcome == Outcome::Win).into();
        }
        let seen =
            (self.question == Question::Grundy).then(|| self.spare.pop().unwrap_or_default());
        let mut options = Options { moves: 0, has_move: false, has_win: false, seen };
        for kind in &program.moves {
            if all_hold(&kind.conditions, machine) && !self.choose(kind, 0, &mut options, machine) {
                break;
            }
        }
        let Some(mut seen) = options.seen else {
            return (options.has_win || (program.misere && !options.has_move)).into();
        };
        let mex = seen.mex();
        seen.clear();
        self.spare.push(seen);
        if !self.memo.can_hold(mex) {
            machine.give_up();
        }
        mex
    }

    /// Makes the choices from one on, in every way. False once no more moves need be followed.
    fn choose(
        &mut self,
        kind: &Move,
        level: usize,
        options: &mut Options,
        machine: &mut Machine,
    ) -> bool {
        let Some(choice) = kind.choices.get(level) else {
            return self.follow(kind, options, machine);
        };
        self.nesting += 1;
        let goes_on = match &choice.values {
            Values::Among(domain) => self.choose_among(domain, kind, level, options, machine),
            &Values::Bits { set, are_clear, ref range } => match range.as_bits(machine) {
                Some(bits) => {
                    let set = machine.get(set) as u64;
                    self.choose_bit(
                        bits & if are_clear { !set } else { set },
                        kind,
                        level,
                        options,
                        machine,
                    )
                }
                None => self.choose_otherwise(choice, kind, level, options, machine),
            },
            _ => self.choose_otherwise(choice, kind, level, options, machine),
        };
        self.nesting -= 1;
        goes_on
    }

    #[inline(always)]
    fn choose_among(
        &mut self,
        domain: &Domain,
        kind: &Move,
        level: usize,
        options: &mut Options,
        machine: &mut Machine,
    ) -> bool {
        let choice = &kind.choices[level];

        let mut misses = 0;
        domain.each(machine, choice.steps, |machine, value| {
            machine.set(choice.register, value);
            let moves = options.moves;
            let goes_on =
                !all_hold(&choice.conditions, machine) || self.after(kind, level, options, machine);
            misses = if options.moves == moves { misses + 1 } else { 0 };
            if misses > MOST_MISSES && matches!(domain, Domain::Range(..)) {
                return machine.stop();
            }
            goes_on
        })
    }

    #[inline(always)]
    fn choose_bit(
        &mut self,
        mut bits: u64,
        kind: &Move,
        level: usize,
        options: &mut Options,
        machine: &mut Machine,
    ) -> bool {
        let choice = &kind.choices[level];
        let mut goes_on = machine.tick(choice.steps);
        while goes_on && bits != 0 {
            machine.set(choice.register, bits.trailing_zeros().into());
            bits &= bits - 1;
            // The first condition is the test of that bit.
            goes_on = !all_hold(&choice.conditions[1..], machine)
                || self.after(kind, level, options, machine);
        }
        goes_on
    }

    /// Goes on after a choice that has passed its conditions.
    #[inline(always)]
    fn after(
        &mut self,
        kind: &Move,
        level: usize,
        options: &mut Options,
        machine: &mut Machine,
    ) -> bool {
        if level + 1 == kind.choices.len() {
            self.follow(kind, options, machine)
        } else {
            self.choose(kind, level + 1, options, machine)
        }
    }

    #[inline(never)]
    fn choose_otherwise(
        &mut self,
        choice: &Choice,
        kind: &Move,
        level: usize,
        options: &mut Options,
        machine: &mut Machine,
    ) -> bool {
        let lists = machine.lists.len();
        let goes_on = match &choice.values {
            Values::Named(value) => {
                let value = value.read(machine);
                machine.set(choice.register, value);
                machine.tick(choice.steps) && self.go_on(kind, level, options, machine)
            }
            Values::Array { index, loops, among } => {
                // The reference search takes arrays whose indices are not 0, 1, 2 and so on.
                let mut indices = 0..MOST_NESTING as i64;
                let plan =
                    loops.plan(machine, |machine| Some(index.read(machine)) == indices.next());
                let elements = machine.push_list(&vec![0; loops.turns(plan)]);
                let array = ArrayChoice { loops, among, plan, elements, chosen: 0 };
                machine.is_running() && self.choose_element(array, kind, level, options, machine)
            }
            Values::Dividing { multiple, range } => {
                let narrowed = divisors_in(range, multiple, machine);
                self.choose_among(narrowed.as_ref().unwrap_or(range), kind, level, options, machine)
            }
            Values::Among(range) | Values::Bits { range, .. } => {
                self.choose_among(range, kind, level, options, machine)
            }
        };
        machine.lists.truncate(lists);
        goes_on
    }

    /// Tests what waited for a choice, and makes the rest.
    fn go_on(
        &mut self,
        kind: &Move,
        level: usize,
        options: &mut Options,
        machine: &mut Machine,
    ) -> bool {
        !all_hold(&kind.choices[level].conditions, machine)
            || self.after(kind, level, options, machine)
    }

    fn choose_element(
        &mut self,
        array: ArrayChoice,
        kind: &Move,
        level: usize,
        options: &mut Options,
        machine: &mut Machine,
    ) -> bool {
        let choice = &kind.choices[level];
        let first = places(array.elements).start;
        machine.set(choice.register, span(first..first + array.chosen));
        if array.chosen == places(array.elements).len() {
            return self.go_on(kind, level, options, machine);
        }
        if self.nesting > 2 * MOST_NESTING {
            return machine.stop();
        }
        array.loops.enter(array.plan, array.chosen, machine);
        self.nesting += 1;
        let mut misses = 0;
        let goes_on = array.among.each(machine, choice.steps, |machine, value| {
            machine.lists[first + array.chosen] = value;
            let (rest, moves) = (ArrayChoice { chosen: array.chosen + 1, ..array }, options.moves);
            let goes_on = self.choose_element(rest, kind, level, options, machine);
            misses = if options.moves == moves { misses + 1 } else { 0 };
            goes_on && (misses <= MOST_MISSES || machine.stop())
        });
        self.nesting -= 1;
        goes_on
    }

    /// Plays the move that is chosen, if it is legal, and takes its value into account.
    #[inline(always)]
    fn follow(&mut self, kind: &Move, options: &mut Options, machine: &mut Machine) -> bool {
        if !machine.tick(kind.steps) {
            return false;
        }
        let value = match &kind.result {
            MoveResult::InPlace(assignments) => self.value_in_place(assignments, machine),
            MoveResult::Parts(parts) => self.value_of_parts(parts, machine),
        };
        let Some(value) = value else { return true };
        options.moves = options.moves.wrapping_add(1);
        options.has_move = true;
        match &mut options.seen {
            Some(seen) => seen.insert(value),
            None if value == 0 => {
                options.has_win = true;
                return !self.ending.allows_early_exit(self.memo.len(), machine.meter);
            }
            None => {}
        }
        true
    }

    /// `None` if the move is not legal.
    #[inline(always)]
    fn value_in_place(
        &mut self,
        assignments: &[(Register, Operand)],
        machine: &mut Machine,
    ) -> Option<u32> {
        let mut numbers = [0; MOST_IN_PLACE];
        let mut signs = 0;
        for (number, (_, value)) in numbers.iter_mut().zip(assignments) {
            *number = value.read(machine);
            signs |= *number;
        }
        if signs < 0 {
            return None;
        }
        let mut swap = |machine: &mut Machine| {
            for (number, (register, _)) in numbers.iter_mut().zip(assignments) {
                std::mem::swap(number, &mut machine.registers[usize::from(*register)]);
            }
        };
        swap(machine);
        let exists = self.program.requires.is_empty()
            || self.program.admits(|machine, variable| machine.registers[variable], machine);
        let value = exists.then(|| self.look_up(machine));
        swap(machine);
        value
    }

    #[inline(never)]
    fn value_of_parts(&mut self, parts: &[Part], machine: &mut Machine) -> Option<u32> {
        let (lists, first) = (machine.lists.len(), self.results.rows.len());
        let width = self.program.variables.len();
        let mut sum = self.results.add(self.program, parts, machine).then_some(0);
        let mut row = first;
        while let Some(sum) = &mut sum
            && row < self.results.rows.len()
            && machine.is_running()
        {
            machine.registers[..width].swap_with_slice(&mut self.results.rows[row..row + width]);
            let value = self.look_up(machine);
            machine.registers[..width].swap_with_slice(&mut self.results.rows[row..row + width]);
            if self.results.rows[row + width] % 2 == 1 {
                *sum ^= value;
            }
            row += width + 1;
        }
        self.results.rows.truncate(first);
        machine.lists.truncate(lists);
        sum
    }

    /// The value of the state in the registers, which a move has just put there.
    #[inline(always)]
    fn look_up(&mut self, machine: &mut Machine) -> u32 {
        let key = self.memo.key(self.context, machine);
        match self.memo.get(key) {
            Entry::Value(value) => value,
            Entry::Unknown => self.descend(key, machine),
            // The game has a cycle.
            Entry::Waiting => machine.give_up() as u32,
        }
    }

    /// Finds and records the value of the state in the registers, and leaves them as they were.
    #[inline(never)]
    fn descend(&mut self, key: Key, machine: &mut Machine) -> u32 {
        if !machine.is_running() {
            return 0;
        }
        let locals = self.program.variables.len()..self.program.live_registers;
        let mut value = 0;
        if self.nesting > MOST_NESTING {
            machine.halt = Some(Halt::TooDeep);
        } else {
            for local in locals.clone() {
                machine.scratch.push(machine.registers[local]);
            }
            self.nesting += 1;
            value = self.value(machine);
            self.nesting -= 1;
            for local in locals.rev() {
                machine.registers[local] = machine.scratch.pop().unwrap_or(0);
            }
        }
        if machine.is_running() {
            let key = if let Key::Long = key { self.memo.key(self.context, machine) } else { key };
            machine.meter.note(self.memo.len(), Activity::ReachingPositions);
            machine.check(self.memo.set(key, Entry::Value(value), machine.meter));
        }
        if !machine.is_running() {
            self.left_open.push(super::flatten(self.program, machine, super::Variables::Changing));
        }
        value
    }
}

#[inline(always)]
fn all_hold(conditions: &[Operand], machine: &mut Machine) -> bool {
    conditions.iter().all(|condition| condition.read(machine) != 0)
}

/// The divisors of a number that lie in a range, if that is long and they are quicker to find.
fn divisors_in(range: &Domain, multiple: &Operand, machine: &mut Machine) -> Option<Domain> {
    let Domain::Range(first, last) = range else { return None };
    let (first, last) = (first.read(machine), last.read(machine));
    if first < 1 || last.saturating_sub(first) <= LONGEST_WALK {
        return None;
    }
    let multiple = Some(multiple.read(machine)).filter(|&multiple| multiple != 0)?;
    let all = machine.check(divisors(&Int::of(multiple), machine.meter))?;
    let within: Vec<_> = all
        .iter()
        .filter_map(Int::small)
        .filter(|divisor| (first..=last).contains(divisor))
        .collect();
    Some(Domain::List(Operand::Constant(machine.push_list(&within))))
}
