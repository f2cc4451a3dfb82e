//! Finds the value of the state in the registers, by recursion over its moves.

use super::loops::{Domain, Loops};
use super::machine::{Halt, Machine, places, span};
use super::memo::{Entry, Key, Memo};
use super::numbers::Operand;
use super::program::{Choice, Move, Program, Values};
use super::results::Results;
use crate::budget::Activity;
use crate::numbers::divisors;
use crate::search::ending::Ending;
use crate::search::mex::Seen;
use crate::{Int, Outcome, Question};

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
        let is_last = level + 1 == kind.choices.len();
        let mut misses = 0;
        domain.each(machine, choice.steps, |machine, value| {
            machine.set(choice.register, value);
            let moves = options.moves;
            let goes_on = match all_hold(&choice.conditions, machine) {
                false => true,
                true if is_last => self.follow(kind, options, machine),
                true => self.choose(kind, level + 1, options, machine),
            };
            misses = if options.moves == moves { misses + 1 } else { 0 };
            if misses > MOST_MISSES && matches!(domain, Domain::Range(..)) {
                return machine.give_up() != 0;
            }
            goes_on
        })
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
            Values::Among(_) => unreachable!("the commonest choice has code of its own"),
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
            || self.choose(kind, level + 1, options, machine)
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
            return machine.give_up() != 0;
        }
        array.loops.enter(array.plan, array.chosen, machine);
        self.nesting += 1;
        let mut misses = 0;
        let goes_on = array.among.each(machine, choice.steps, |machine, value| {
            machine.lists[first + array.chosen] = value;
            let (rest, moves) = (ArrayChoice { chosen: array.chosen + 1, ..array }, options.moves);
            let goes_on = self.choose_element(rest, kind, level, options, machine);
            misses = if options.moves == moves { misses + 1 } else { 0 };
            goes_on && (misses <= MOST_MISSES || machine.give_up() != 0)
        });
        self.nesting -= 1;
        goes_on
    }

    /// Plays the move that is chosen, if it is legal, and takes its value into account.
    fn follow(&mut self, kind: &Move, options: &mut Options, machine: &mut Machine) -> bool {
        let (lists, first) = (machine.lists.len(), self.results.rows.len());
        let is_legal = self.results.add(self.program, kind, machine);
        let mut goes_on = machine.tick(kind.steps);
        if goes_on && is_legal {
            let sum = self.sum_of_rows(first, machine);
            options.moves = options.moves.wrapping_add(1);
            options.has_move = true;
            options.has_win |= sum == 0;
            goes_on = machine.is_running();
            match &mut options.seen {
                Some(seen) => seen.insert(sum),
                None if options.has_win => {
                    goes_on &= !self.ending.allows_early_exit(self.memo.len(), machine.meter)
                }
                None => {}
            }
        }
        self.results.rows.truncate(first);
        machine.lists.truncate(lists);
        goes_on
    }

    #[inline(always)]
    fn sum_of_rows(&mut self, mut row: usize, machine: &mut Machine) -> u32 {
        let width = self.program.variables.len();
        let mut sum = 0;
        while row < self.results.rows.len() && machine.is_running() {
            let key = self.memo.key(self.context, &self.results.rows[row..], machine);
            let value = match self.memo.get(key) {
                Entry::Value(value) => value,
                Entry::Unknown => self.descend(row, key, machine),
                // The game has a cycle.
                Entry::Waiting => machine.give_up() as u32,
            };
            if self.results.rows[row + width] % 2 == 1 {
                sum ^= value;
            }
            row += width + 1;
        }
        sum
    }

    /// Finds and records the value of the state in a row.
    #[inline(never)]
    fn descend(&mut self, row: usize, key: Key, machine: &mut Machine) -> u32 {
        let (width, live) = (self.program.variables.len(), self.program.live_registers);
        let mut value = 0;
        if self.nesting > MOST_NESTING {
            machine.halt = Some(Halt::TooDeep);
        } else {
            let saved = machine.scratch.len();
            machine.scratch.extend_from_slice(&machine.registers[..live]);
            machine.registers[..width].copy_from_slice(&self.results.rows[row..row + width]);
            self.nesting += 1;
            value = self.value(machine);
            self.nesting -= 1;
            machine.registers[..live].copy_from_slice(&machine.scratch[saved..saved + live]);
            machine.scratch.truncate(saved);
        }
        let state = &self.results.rows[row..row + width];
        if machine.is_running() {
            let key =
                if let Key::Long = key { self.memo.key(self.context, state, machine) } else { key };
            machine.meter.note(self.memo.len(), Activity::ReachingPositions);
            machine.check(self.memo.set(key, Entry::Value(value), machine.meter));
        }
        if !machine.is_running() {
            self.left_open.push(super::flatten(self.program, state, machine, true));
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
