//! Runs four turns of a loop at once, in AVX2, where each fills the next cell of a row from other cells.
//!
//! The vector loop comes before the plain one, and leaves that at least one turn. It touches only
//! the cells that its four turns would. A check that fails in some lane ends the program, as it would have.

use super::assembler::{Alu, Condition, Lanewise, Place, RAX, Ymm};
use super::translation::{SPARE, Source, Translator, condition};
use crate::code::{Cell, Instruction, Operand, Pure, Register, Width};
use rules::operator::Binary;

const LANES: i32 = 4;
/// The sign of a lane of the first is set once a check has failed. The others are for any step.
const FAILED: Ymm = 15;
const SCRATCH: [Ymm; 2] = [14, 13];

/// What a register has in the four turns.
#[derive(Clone, Copy)]
enum Lanes {
    /// The register itself has the first value, and each turn adds this.
    Linear(i64),
    Vector(Ymm),
}

enum Step {
    /// It is run once, for the first turn.
    Scalar(Instruction),
    Read(Ymm, Cell),
    Pure(Pure, [Ymm; 3]),
    /// After a sum or a difference, with its result and its operands.
    CheckOverflow(Pure, [Ymm; 3]),
    Check([Ymm; 3]),
}

#[derive(Default)]
struct Plan {
    /// The registers that the loop sets, with what is known of each so far.
    changed: Vec<(Register, Option<Lanes>)>,
    /// The operands that the loop does not change, each in all the lanes of a vector.
    broadcasts: Vec<(Operand, Ymm)>,
    steps: Vec<Step>,
    vectors: Ymm,
}

impl Plan {
    fn lanes(&self, operand: Operand) -> Option<Lanes> {
        let known = self.changed.iter().rfind(|it| operand == it.0.into());
        known.map_or(Some(Lanes::Linear(0)), |it| it.1)
    }

    fn slope(&self, operand: Operand) -> Option<i64> {
        if let Lanes::Linear(slope) = self.lanes(operand)? { Some(slope) } else { None }
    }

    fn new_vector(&mut self) -> Option<Ymm> {
        self.vectors += 1;
        (self.vectors <= SCRATCH[1]).then_some(self.vectors - 1)
    }

    fn vector(&mut self, operand: Operand) -> Option<Ymm> {
        if self.changed.iter().any(|it| operand == it.0.into()) {
            return if let Lanes::Vector(own) = self.lanes(operand)? { Some(own) } else { None };
        }
        let new = self.new_vector()?;
        self.broadcasts.push((operand, new));
        Some(new)
    }

    /// `None` if the instruction cannot be run in lanes.
    fn add(&mut self, instruction: Instruction) -> Option<()> {
        let (to, op, a, b) = match instruction {
            Instruction::Read(to, cell) if self.slope(cell.index)? == 1 => {
                let vector = self.new_vector()?;
                self.steps.push(Step::Read(vector, cell));
                self.changed.push((to, Some(Lanes::Vector(vector))));
                return Some(());
            }
            // An index may rest on the check of any other number, so that cannot be put off.
            Instruction::Check(value, least, most)
                if matches!(self.lanes(value)?, Lanes::Vector(_)) =>
            {
                let step =
                    Step::Check([self.vector(value)?, self.vector(least)?, self.vector(most)?]);
                self.steps.push(step);
                return Some(());
            }
            Instruction::Pure(op, to, a, b) if !matches!(op, Pure::Mul | Pure::Shl | Pure::Shr) => {
                (to, op, a, b)
            }
            Instruction::Binary(Binary::Add, to, a, b) => (to, Pure::Add, a, b),
            Instruction::Binary(Binary::Sub, to, a, b) => (to, Pure::Sub, a, b),
            _ => return None,
        };
        let lanes = match (instruction, self.slope(a).zip(self.slope(b))) {
            (Instruction::Pure(Pure::Add | Pure::Sub, ..), Some((first, second))) => {
                self.steps.push(Step::Scalar(instruction));
                Lanes::Linear(op.apply(first, second))
            }
            _ => {
                let vectors = [self.new_vector()?, self.vector(a)?, self.vector(b)?];
                self.steps.push(Step::Pure(op, vectors));
                self.steps.extend(
                    matches!(instruction, Instruction::Binary(..))
                        .then_some(Step::CheckOverflow(op, vectors)),
                );
                Lanes::Vector(vectors[0])
            }
        };
        self.changed.push((to, Some(lanes)));
        Some(())
    }
}

impl Translator<'_> {
    /// If a loop that suits starts at the present instruction.
    pub(super) fn run_in_lanes(&mut self) -> Option<()> {
        let (code, start) = (self.code, self.at);
        let is_jump = |it: &Instruction| {
            matches!(it, Instruction::Branch(..) | Instruction::Jump(_) | Instruction::Fail)
        };
        let whole = code.instructions[start..].split_inclusive(is_jump).next()?;
        let (&Instruction::Branch(test @ (Binary::Lt | Binary::Le), counter, end, again), body) =
            whole.split_last()?
        else {
            return None;
        };
        let at = body
            .iter()
            .position(|it| matches!(it, Instruction::Write(..)))
            .filter(|_| again as usize == start)?;
        let Instruction::Write(written, value) = body[at] else { return None };
        // Only the induction variables are stepped after that.
        let induction = |it: &Instruction| match *it {
            Instruction::Pure(Pure::Add, to, own, step)
                if own == to.into() && step.register().is_none() =>
            {
                Some((to, i16::try_from(code.word(&[], step)).ok()?))
            }
            _ => None,
        };
        let inductions: Vec<_> = body[at + 1..].iter().map(induction).collect::<Option<_>>()?;
        let mut plan = Plan::default();
        for instruction in &body[..at] {
            if let Instruction::Read(to, _)
            | Instruction::Pure(_, to, ..)
            | Instruction::Binary(_, to, ..) = *instruction
            {
                plan.changed.push((to, None));
            }
        }
        for &(register, step) in &inductions {
            plan.changed.iter().all(|it| it.0 != register).then_some(())?;
            plan.changed.push((register, Some(Lanes::Linear(step.into()))));
        }
        (plan.slope(counter)? == 1 && plan.slope(end)? == 0).then_some(())?;
        body[..at].iter().try_for_each(|&it| plan.add(it))?;
        let (value, width) = (plan.vector(value)?, code.arrays[written.array as usize].width);
        (plan.slope(written.index)? == 1 && width != Width::One).then_some(())?;

        let [again, done, past] = [(); 3].map(|()| self.asm.new_label());
        self.unless_independent(&plan, written, past);
        for &(operand, vector) in &plan.broadcasts {
            let operand = self.in_place(self.source(operand), RAX);
            self.asm.broadcast(vector, operand);
        }
        self.asm.lanewise(Lanewise::Xor, [FAILED; 3]);
        self.asm.place(again);
        self.copy(RAX, self.source(counter));
        self.alu(Alu::Add, RAX, Source::Constant(LANES.into()));
        self.asm.jump_if(Condition::Overflow, done);
        self.alu(Alu::Cmp, RAX, self.source(end));
        self.asm.jump_if(condition(test.opposite()?), done);
        plan.steps.iter().for_each(|step| self.step(step));
        let (_, cell) = self.in_arena(written);
        self.asm.store_lanes(width, cell, value, SCRATCH[0]);
        for (register, step) in inductions {
            self.asm.alu_constant(Alu::Add, self.place(register), LANES * i32::from(step));
        }
        self.asm.jump(again);
        self.asm.place(done);
        self.asm.end_lanes(FAILED);
        self.asm.jump_if(Condition::NotEqual, self.failure());
        self.asm.place(past);
        Some(())
    }

    /// Jumps if a turn reads what one of the three before it writes.
    fn unless_independent(&mut self, plan: &Plan, written: Cell, label: super::assembler::Label) {
        let scalars = plan.steps.iter().filter(|it| matches!(it, Step::Scalar(_)));
        scalars.for_each(|step| self.step(step));
        let (width, cell) = self.in_arena(written);
        self.asm.address(RAX, cell);
        self.asm.store(Width::Eight, SPARE, RAX);
        for step in &plan.steps {
            match *step {
                Step::Read(_, cell) if cell.array == written.array => {
                    let ((_, cell), behind) = (self.in_arena(cell), (LANES - 1) * width as i32);
                    self.asm.address(RAX, cell);
                    self.asm.alu(Alu::Sub, RAX, SPARE);
                    self.asm.alu_constant(Alu::Cmp, Place::Register(RAX), -behind);
                    self.asm.jump_if(Condition::NotBelow, label);
                }
                Step::Scalar(_) => self.step(step),
                _ => {}
            }
        }
    }

    fn step(&mut self, step: &Step) {
        let [first, second] = SCRATCH;
        match *step {
            Step::Scalar(instruction) => self.instruction(instruction),
            Step::Read(to, cell) => {
                let (width, cell) = self.in_arena(cell);
                self.asm.load_lanes(width, to, cell);
            }
            Step::Pure(op @ (Pure::Min | Pure::Max), [to, a, b]) => {
                self.asm.lanewise(
                    Lanewise::Greater,
                    if op == Pure::Min { [first, a, b] } else { [first, b, a] },
                );
                self.asm.blend([to, a, b], first);
            }
            Step::Pure(Pure::Add, vectors) => self.asm.lanewise(Lanewise::Add, vectors),
            Step::Pure(Pure::Sub, vectors) => self.asm.lanewise(Lanewise::Sub, vectors),
            Step::Pure(Pure::And, vectors) => self.asm.lanewise(Lanewise::And, vectors),
            Step::Pure(Pure::Or, vectors) => self.asm.lanewise(Lanewise::Or, vectors),
            Step::Pure(_, vectors) => self.asm.lanewise(Lanewise::Xor, vectors),
            Step::CheckOverflow(op, [result, a, b]) => {
                // A sum has overflowed if its sign is that of neither term.
                let (sum, term) = if op == Pure::Add { (result, a) } else { (a, result) };
                self.asm.lanewise(Lanewise::Xor, [first, sum, term]);
                self.asm.lanewise(Lanewise::Xor, [second, sum, b]);
                self.asm.lanewise(Lanewise::And, [first, first, second]);
                self.asm.lanewise(Lanewise::Or, [FAILED, FAILED, first]);
            }
            Step::Check([value, least, most]) => {
                for [greater, less] in [[least, value], [value, most]] {
                    self.asm.lanewise(Lanewise::Greater, [first, greater, less]);
                    self.asm.lanewise(Lanewise::Or, [FAILED, FAILED, first]);
                }
            }
        }
    }
}
