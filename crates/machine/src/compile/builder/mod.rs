//! Writes one function's instructions, and optimises them as it goes.
//!
//! A register is assigned once, unless it is a *variable*, which is only copied to and from. What is
//! known at a place is the path to it in a tree of facts: the dominator tree, which structured code
//! gives in one pass. That serves constant folding, common subexpressions and the removal of checks.
//! An operation that cannot fail moves out of each loop that does not change its operands.

mod arithmetic;
mod loops;

use super::ranges::{self, ANY, Range};
use crate::code::{Instruction, Label, Operand, Pure, Register};
use loops::Loop;
pub(super) use loops::Turns;
use rules::operator::Binary;

/// Older facts are not looked at, so that a long function takes linear time.
const MOST_FACTS: usize = 300;
#[derive(Clone, Copy)]
pub(super) enum Line {
    Label(Label),
    Do(Instruction),
}

/// A place where the calling convention wants a register.
#[derive(Clone, Copy)]
pub(super) enum Pin {
    Parameter(u32),
    /// In the frame of the function that is called.
    Argument(u32),
}

#[derive(Clone, Copy)]
struct Known {
    range: Range,
    /// How many loops are round the code that gives it its value.
    depth: usize,
    /// It is another register plus a constant, perhaps after wrapping round.
    sum: Option<(Operand, i64)>,
    /// In the loop that gives it its value: what that is on the first turn, and what each turn adds.
    linear: Option<(Operand, i64)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Pure(Pure),
    Checked(Binary),
}

#[derive(Clone, Copy)]
enum Fact {
    Computed((Operation, Operand, Operand), Operand),
    Within(Operand, Range),
    Holds((Binary, Operand, Operand)),
    /// What a variable now has, if that is known.
    Equals(Register, Option<Operand>),
}

/// A node of the tree of facts. A later one has a greater number, and the root is 0.
type Node = usize;

#[derive(Default)]
pub(super) struct Builder {
    /// Those of the whole program.
    pub(super) constants: Vec<i64>,
    pub(super) pins: Vec<(Register, Pin)>,
    registers: Vec<Known>,
    /// The code of the function, and then that of each open loop, which is not yet in the one before.
    levels: Vec<Vec<Line>>,
    loops: Vec<Loop>,
    /// Each node but the root, with its parent.
    facts: Vec<(Fact, Node)>,
    /// `None` where no run comes.
    here: Option<Node>,
    /// For each label, what holds at all the jumps to it so far, but for some variables that have changed since.
    labels: Vec<(Option<Node>, Vec<Register>)>,
    /// The level and the index of the tick that pays for the code that is being written.
    tick: (usize, usize),
}

impl Builder {
    pub(super) fn new(constants: Vec<i64>) -> Self {
        Self { constants, levels: vec![Vec::new()], here: Some(0), ..Self::default() }
    }

    pub(super) fn take_lines(&mut self) -> Vec<Line> {
        self.levels.swap_remove(0)
    }

    pub(super) fn registers(&self) -> usize {
        self.registers.len()
    }

    pub(super) fn lines(&self) -> usize {
        self.levels.iter().map(Vec::len).sum()
    }

    fn depth(&self) -> usize {
        self.levels.len() - 1
    }

    pub(super) fn add(&mut self, instruction: Instruction) {
        self.add_at(self.depth(), instruction);
        if let Instruction::Jump(_) | Instruction::Return | Instruction::Fail = instruction {
            self.here = None;
        }
    }

    fn add_at(&mut self, depth: usize, instruction: Instruction) {
        self.levels[depth].extend(self.here.map(|_| Line::Do(instruction)));
    }

    /// Steps are those of the printed program, whatever is saved here.
    pub(super) fn charge(&mut self, steps: u32) {
        let tick = self.here.and(self.levels[self.tick.0].get_mut(self.tick.1));
        if let Some(Line::Do(Instruction::Tick(paid) | Instruction::Count(paid))) = tick {
            *paid += steps;
        }
    }

    /// What follows is charged to a tick or a count of its own. It gives the one that was in use.
    pub(super) fn new_tick(&mut self, may_pause: bool) -> (usize, usize) {
        let new = (self.depth(), self.levels[self.depth()].len());
        self.add(if may_pause { Instruction::Tick(0) } else { Instruction::Count(0) });
        std::mem::replace(&mut self.tick, new)
    }

    pub(super) fn resume_tick(&mut self, tick: (usize, usize)) {
        self.tick = tick;
    }

    pub(super) fn constant(&mut self, word: i64) -> Operand {
        let at = self.constants.iter().position(|&known| known == word);
        self.constants.extend(at.is_none().then_some(word));
        Operand(!(at.unwrap_or(self.constants.len() - 1) as i32))
    }

    pub(super) fn new_register(&mut self, range: Range) -> Register {
        self.registers.push(Known { range, depth: self.depth(), sum: None, linear: None });
        self.registers.len() as Register - 1
    }

    pub(super) fn pinned(&mut self, pin: Pin) -> Register {
        let register = self.new_register(ANY);
        self.pins.push((register, pin));
        register
    }

    /// A register with the present value of a pinned one.
    pub(super) fn received(&mut self, pin: Pin, range: Range) -> Operand {
        let (from, to) = (self.pinned(pin), self.new_register(range));
        self.add(Instruction::Move(to, from.into()));
        to.into()
    }

    pub(super) fn pass(&mut self, pin: Pin, value: Operand) {
        let to = self.pinned(pin);
        self.add(Instruction::Move(to, value));
    }

    fn learn(&mut self, fact: Fact) {
        if let Some(parent) = self.here {
            self.facts.push((fact, parent));
            self.here = Some(self.facts.len());
        }
    }

    /// What `find` makes of the latest fact that suits it.
    fn recall<T>(&self, find: impl FnMut(Fact) -> Option<T>) -> Option<T> {
        let entry = |node: Node| node.checked_sub(1).map(|at| self.facts[at]);
        let path = std::iter::successors(entry(self.here?), |&(_, parent)| entry(parent));
        path.take(MOST_FACTS).map(|(fact, _)| fact).find_map(find)
    }

    pub(super) fn range(&self, operand: Operand) -> Range {
        let Some(register) = operand.register() else {
            return [self.constants[!operand.0 as usize]; 2];
        };
        let narrowed = self.recall(|fact| match fact {
            Fact::Within(it, range) if it == operand => Some(range),
            _ => None,
        });
        // Code that is never run may have a register with no value.
        let own =
            Some(self.registers[register as usize].range).filter(|[least, most]| least <= most);
        narrowed.or(own).unwrap_or(ANY)
    }

    /// From here on, an operand is known to lie in a range.
    pub(super) fn narrow(&mut self, operand: Operand, range: Range) {
        let (old, new) = (self.range(operand), ranges::meet(self.range(operand), range));
        if new != old && new[0] <= new[1] {
            self.learn(Fact::Within(operand, new));
        }
    }

    pub(super) fn new_variable(&mut self) -> Register {
        self.new_register([i64::MAX, i64::MIN])
    }

    pub(super) fn assign(&mut self, variable: Register, value: Operand) {
        if self.here.is_some() {
            let (range, known) = (self.range(value), &mut self.registers[variable as usize]);
            known.range = ranges::join(known.range, range);
            self.add(Instruction::Move(variable, value));
            self.learn(Fact::Equals(variable, Some(value)));
        }
    }

    fn latest(&mut self, variable: Register) -> Option<Operand> {
        let [least, most] = self.registers[variable as usize].range;
        // Only code that is never run reads a variable that has had no value.
        if least > most {
            return Some(self.constant(0));
        }
        self.recall(|fact| match fact {
            Fact::Equals(it, value) if it == variable => Some(value),
            _ => None,
        })?
    }

    pub(super) fn read(&mut self, variable: Register) -> Operand {
        self.latest(variable).unwrap_or_else(|| {
            let Known { range, depth, .. } = self.registers[variable as usize];
            let copy = self.hoisted(depth, range, |to| Instruction::Move(to, variable.into()));
            self.learn(Fact::Equals(variable, Some(copy.into())));
            copy.into()
        })
    }

    /// The value of a variable that is assigned no more.
    pub(super) fn settled(&mut self, variable: Register) -> Operand {
        self.latest(variable).unwrap_or(variable.into())
    }

    fn hoisted(
        &mut self,
        depth: usize,
        range: Range,
        code: impl FnOnce(Register) -> Instruction,
    ) -> Register {
        let (depth, to) = (depth.min(self.depth()), self.new_register(range));
        self.registers[to as usize].depth = depth;
        self.add_at(depth, code(to));
        to
    }

    /// The program fails unless an operand lies in a range.
    pub(super) fn check(&mut self, value: Operand, range: Range) {
        let own = self.range(value);
        let [least, most] = ranges::meet(own, range);
        if least > most {
            self.add(Instruction::Fail);
        } else if [least, most] != own {
            if self.check_ahead(value, range).is_none() {
                let [least, most] = range.map(|end| self.constant(end));
                self.add(Instruction::Check(value, least, most));
            }
            self.narrow(value, range);
        }
    }

    /// A new register, which an instruction that stays in its place gives a value in this range.
    pub(super) fn result(
        &mut self,
        range: Range,
        code: impl FnOnce(Register) -> Instruction,
    ) -> Operand {
        self.hoisted(usize::MAX, range, code).into()
    }

    /// Whether a comparison holds, if that is known.
    fn decide(&self, op: Binary, a: Operand, b: Operand) -> Option<bool> {
        let (opposite, left, right) = (op.opposite()?, self.range(a), self.range(b));
        let is_ruled_out = |op, by| {
            let [least, most] = ranges::narrowed(op, left, right);
            let is_it = |fact| matches!(fact, Fact::Holds(it) if it == (by, a, b)).then_some(());
            least > most || self.recall(is_it).is_some()
        };
        is_ruled_out(op, opposite).then_some(false).or(is_ruled_out(opposite, op).then_some(true))
    }

    fn suppose(&mut self, op: Binary, a: Operand, b: Operand) {
        for (op, a, b) in [(op, a, b), (op.mirrored().unwrap_or(op), b, a)] {
            self.narrow(a, ranges::narrowed(op, self.range(a), self.range(b)));
            self.learn(Fact::Holds((op, a, b)));
        }
    }

    pub(super) fn new_label(&mut self) -> Label {
        self.labels.push(Default::default());
        self.labels.len() as Label - 1
    }

    /// What holds at a label is what holds here too: the lowest common ancestor.
    pub(super) fn arrive(&mut self, label: Label) {
        let Some(mut here) = self.here else { return };
        let (there, changed) = &mut self.labels[label as usize];
        let there = there.get_or_insert(here);
        while here != *there {
            let later = if here > *there { &mut here } else { &mut *there };
            let fact;
            (fact, *later) = self.facts[*later - 1];
            if let Fact::Equals(variable, _) = fact
                && !changed.contains(&variable)
            {
                changed.push(variable);
            }
        }
    }

    pub(super) fn place(&mut self, label: Label) {
        self.arrive(label);
        let (depth, changed);
        ((self.here, changed), depth) =
            (std::mem::take(&mut self.labels[label as usize]), self.depth());
        changed.into_iter().for_each(|variable| self.learn(Fact::Equals(variable, None)));
        self.levels[depth].push(Line::Label(label));
    }

    pub(super) fn jump(&mut self, label: Label) {
        self.arrive(label);
        self.add(Instruction::Jump(label));
    }

    /// Jumps forwards if a comparison holds.
    pub(super) fn branch(&mut self, op: Binary, a: Operand, b: Operand, label: Label) {
        self.charge(1);
        match self.decide(op, a, b) {
            Some(true) => self.jump(label),
            Some(false) => {}
            None if self.branch_ahead(op, a, b) => self.suppose(op.opposite().unwrap_or(op), a, b),
            None => {
                let before = self.here;
                self.add(Instruction::Branch(op, a, b, label));
                self.suppose(op, a, b);
                self.arrive(label);
                self.here = before;
                self.suppose(op.opposite().unwrap_or(op), a, b);
            }
        }
    }
}
