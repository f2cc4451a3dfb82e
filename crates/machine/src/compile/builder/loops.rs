//! Loops: invariant code motion, strength reduction, and one payment for all the turns of a short one.
//!
//! An innermost loop may also be *versioned*. Its quick version supposes that each check of a linear
//! number passes, and that no invariant branch is taken. That is tested ahead, at the first and the
//! last turn, and where it is false a plain version is run.

use super::{Builder, Fact, Known, Line, Node};
use crate::code::{Instruction, Label, Operand, Pure, Register};
use crate::compile::ranges::{self, ANY, Range};
use rules::operator::Binary;

/// A loop that may have more turns can be paused at each.
const MOST_UNPAID: u64 = 1 << 16;

/// With no more turns than this, and no greater slope, a linear number cannot wrap round unseen.
const MOST_VERSIONED: u64 = 1 << 30;
/// Testing ahead does not pay for fewer turns.
const FEWEST_VERSIONED: u64 = 32;

#[derive(Clone, Copy)]
struct Quick {
    /// The start of the plain version, and whether anything jumps there.
    plain: Label,
    has_supposed: bool,
    /// One less than the number of turns.
    later_turns: Operand,
}

/// One that is being written.
pub(super) struct Loop {
    again: Label,
    exit: Label,
    before: Option<Node>,
    outer_tick: (usize, usize),
    first_register: usize,
    /// The induction variables, each with what a turn adds to it.
    inductions: Vec<(Register, i64)>,
    quick: Option<Quick>,
}

/// A counter goes from the first number by the step, for as long as it passes the test with the end.
#[derive(Clone, Copy)]
pub(crate) struct Turns {
    pub(crate) first: Operand,
    pub(crate) step: Operand,
    pub(crate) test: Binary,
    pub(crate) end: Operand,
}

impl Builder {
    /// Nothing is known any more of the variables that the loop changes. It gives the label of its start.
    pub(crate) fn open_loop(&mut self, changed: &[Register], may_pause: bool) -> Label {
        self.levels.push(Vec::new());
        for &variable in changed {
            self.registers[variable as usize] =
                Known { range: ANY, depth: self.depth(), sum: None, linear: None };
            self.learn(Fact::Equals(variable, None));
        }
        let (before, again, exit) = (self.here, self.new_label(), self.new_label());
        self.place(again);
        let outer_tick = self.new_tick(may_pause);
        self.loops.push(Loop {
            again,
            exit,
            before,
            outer_tick,
            first_register: self.registers(),
            inductions: Vec::new(),
            quick: None,
        });
        again
    }

    /// Where `break` goes, if a loop is open.
    pub(crate) fn exit(&self) -> Option<Label> {
        self.loops.last().map(|open| open.exit)
    }

    pub(crate) fn close_loop(&mut self) {
        let (Some(open), Some(body)) = (self.loops.pop(), self.levels.pop()) else { return };
        let depth = self.depth();
        for known in self.registers[open.first_register..].iter_mut().filter(|it| it.depth > depth)
        {
            (known.depth, known.linear) = (depth, None);
        }
        self.levels[depth].extend(body);
        (self.here, self.tick) = (open.before, open.outer_tick);
        self.place(open.exit);
    }

    /// Opens a loop that has at least one turn, and gives its counter.
    pub(crate) fn open_count(&mut self, changed: &[Register], turns: Turns) -> Register {
        self.open_loop(changed, true);
        let (counter, [step, greatest_step]) = (self.new_register(ANY), self.range(turns.step));
        self.add_at(self.depth() - 1, Instruction::Move(counter, turns.first));
        self.suppose(if step < 0 { Binary::Le } else { Binary::Ge }, counter.into(), turns.first);
        self.suppose(turns.test, counter.into(), turns.end);
        let (range, known) = (self.range(counter.into()), &mut self.registers[counter as usize]);
        (known.range, known.linear) =
            (range, (step == greatest_step).then_some((turns.first, step)));
        counter
    }

    /// Makes the loop that has just been opened a quick version, if it may be long enough.
    pub(crate) fn version(&mut self, counter: Register, turns: Turns, plain: Label) {
        let ([least, most], step) =
            (self.registers[counter as usize].range, self.range(turns.step));
        if !(FEWEST_VERSIONED..=MOST_VERSIONED).contains(&most.abs_diff(least))
            || ![[1, 1], [-1, -1]].contains(&step)
        {
            return;
        }
        let [low, high] =
            if step[0] > 0 { [turns.first, turns.end] } else { [turns.end, turns.first] };
        let (span, excluded) =
            (self.ahead(Pure::Sub, high, low), self.constant((turns.test == Binary::Lt).into()));
        let later_turns = self.ahead(Pure::Sub, span, excluded);
        if let Some(open) = self.loops.last_mut() {
            open.quick = Some(Quick { plain, has_supposed: false, later_turns });
        }
    }

    /// An operation before the innermost loop, on operands that are known there.
    fn ahead(&mut self, op: Pure, a: Operand, b: Operand) -> Operand {
        let depth = self.depth_of(a).max(self.depth_of(b)).min(self.depth() - 1);
        self.hoisted(depth, ANY, |to| Instruction::Pure(op, to, a, b)).into()
    }

    /// In a quick version, a branch on what the loop does not change goes to the plain one. True if so.
    pub(super) fn branch_ahead(&mut self, op: Binary, a: Operand, b: Operand) -> bool {
        let is_invariant =
            self.here.is_some() && self.depth_of(a).max(self.depth_of(b)) < self.depth();
        let quick = self.loops.last_mut().and_then(|open| open.quick.as_mut());
        let Some(quick) = quick.filter(|_| is_invariant) else { return false };
        quick.has_supposed = true;
        let branch = Instruction::Branch(op, a, b, quick.plain);
        self.add_at(self.depth() - 1, branch);
        true
    }

    /// The same for a check of a linear number.
    pub(super) fn check_ahead(&mut self, value: Operand, range: Range) -> Option<()> {
        let (quick, (first, slope)) = (self.loops.last()?.quick?, self.as_linear(value)?);
        let is_small = |number: i64| number.unsigned_abs() <= MOST_VERSIONED;
        (is_small(slope) && range.iter().all(|end| is_small(end >> 32))).then_some(())?;
        let ([least, most], slope) = (range.map(|end| self.constant(end)), self.constant(slope));
        let rise = self.ahead(Pure::Mul, quick.later_turns, slope);
        let last = self.ahead(Pure::Add, first, rise);
        let tests = [first, last].map(|it| [(Binary::Lt, it, least), (Binary::Gt, it, most)]);
        tests.as_flattened().iter().all(|&(op, a, b)| self.branch_ahead(op, a, b)).then_some(())
    }

    /// True if it is a quick version that needs its plain one.
    pub(crate) fn close_count(&mut self, counter: Register, turns: Turns) -> bool {
        let Some(open) = self.loops.last() else { return false };
        let has_supposed = open.quick.is_some_and(|quick| quick.has_supposed);
        let (again, Turns { first, step, test, end }) = (open.again, turns);
        for (induction, slope) in open.inductions.clone() {
            let slope = self.constant(slope);
            self.add(Instruction::Pure(Pure::Add, induction, induction.into(), slope));
        }
        self.charge(2);
        let [least, most] = self.registers[counter as usize].range;
        self.add(match ranges::result(Binary::Add, [least, most], self.range(step)) {
            (_, true) => Instruction::Pure(Pure::Add, counter, counter.into(), step),
            _ => Instruction::Binary(Binary::Add, counter, counter.into(), step),
        });
        self.add(Instruction::Branch(test, counter.into(), end, again));
        let unit = [1, -1].into_iter().find(|&unit| self.range(step) == [unit; 2]);
        let price = unit
            .filter(|_| most.abs_diff(least) <= MOST_UNPAID)
            .and_then(|unit| Some(unit * self.take_tick()?));
        self.close_loop();
        if let Some(price) = price {
            let (price, gone) = (
                self.constant(price),
                self.result(ANY, |to| Instruction::Pure(Pure::Sub, to, counter.into(), first)),
            );
            let steps = self.result(ANY, |to| Instruction::Pure(Pure::Mul, to, gone, price));
            self.add(Instruction::CountMany(steps));
        }
        has_supposed
    }

    /// Takes the tick out of the open loop, if that has no loop inside, and ends only at its exit.
    fn take_tick(&mut self) -> Option<i64> {
        let (exit, body) = (self.exit()?, self.levels.last_mut()?);
        let is_inside = |label| {
            label == exit || body.iter().any(|it| matches!(*it, Line::Label(own) if own == label))
        };
        let is_plain = |line: &Line| match *line {
            Line::Do(Instruction::Branch(.., label) | Instruction::Jump(label)) => is_inside(label),
            Line::Do(Instruction::Tick(_) | Instruction::CountMany(_) | Instruction::Return) => {
                false
            }
            _ => true,
        };
        let [_, Line::Do(Instruction::Tick(steps)), ref rest @ ..] = body[..] else { return None };
        rest.iter().all(is_plain).then_some(())?;
        body.remove(1);
        // With no branch but the last, whatever is counted is counted on every turn.
        let is_straight =
            body.iter().filter(|it| matches!(it, Line::Do(Instruction::Branch(..)))).count() == 1;
        let count = |line: &Line| {
            if let Line::Do(Instruction::Count(steps)) = *line { Some(steps) } else { None }
        };
        let counts = body.extract_if(.., |line| is_straight && count(line).is_some());
        Some((steps + counts.filter_map(|it| count(&it)).sum::<u32>()).into())
    }

    fn depth_of(&self, operand: Operand) -> usize {
        operand.register().map_or(0, |it| self.registers[it as usize].depth)
    }

    /// In the innermost loop: its value on the first turn, and what each turn adds.
    fn as_linear(&self, operand: Operand) -> Option<(Operand, i64)> {
        match operand.register() {
            Some(it) if self.depth_of(operand) >= self.depth() => {
                self.registers[it as usize].linear
            }
            _ => Some((operand, 0)),
        }
    }

    /// The same for the result of an operation, with the operands of the first turn.
    fn linear_result(&self, op: Pure, [a, b]: [Operand; 2]) -> Option<([Operand; 2], i64)> {
        let ((x, first), (y, second)) = (self.as_linear(a)?, self.as_linear(b)?);
        match op {
            _ if first == 0 && second == 0 => None,
            Pure::Add | Pure::Sub => Some(([x, y], op.apply(first, second))),
            Pure::Mul if b.register().is_none() => {
                Some(([x, y], op.apply(first, self.range(b)[0])))
            }
            _ => None,
        }
    }

    /// Writes an operation in the outermost loop that changes its operands. Where it is linear in a
    /// counter, and more than one sum, it becomes an induction variable.
    pub(super) fn placed(&mut self, op: Pure, [a, b]: [Operand; 2], range: Range) -> Operand {
        let depth = self.depth_of(a).max(self.depth_of(b));
        let Some(([x, y], slope)) = self.linear_result(op, [a, b]) else {
            return self.hoisted(depth, range, |to| Instruction::Pure(op, to, a, b)).into();
        };
        let first = self.ahead(op, x, y);
        if slope == 0 {
            self.narrow(first, range);
            return first;
        }
        let result = self.new_register(range);
        self.registers[result as usize].linear = Some((first, slope));
        if op == Pure::Add && (b.register().is_none() || slope == 1) {
            self.add(Instruction::Pure(op, result, a, b));
        } else {
            self.add_at(self.depth() - 1, Instruction::Move(result, first));
            self.loops
                .last_mut()
                .into_iter()
                .for_each(|open| open.inductions.push((result, slope)));
        }
        result.into()
    }
}
