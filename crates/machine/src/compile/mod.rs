//! Compiles functions of the IR to three-address code.
//!
//! Registers are given out as on a stack. A function is inlined wherever it is called, unless it is
//! the one that a recursion goes through.

mod expressions;
mod statements;

use crate::code::{Instruction, Label, Library, LibraryCall, Operand, Program, Register};
use ir::{Function, Op, Primitive, Var};
use rules::operator::Binary;

/// Once there are so many instructions, nothing more is inlined.
const MOST_INLINED: usize = 20_000;
/// What a printed program takes for a call.
const STEPS_PER_CALL: u32 = 16;

struct Compiler<'a> {
    functions: &'a [Function],
    program: Program,
    /// Where each label is, once it has been placed.
    labels: Vec<Label>,
    /// The functions that are called, each with its label.
    called: Vec<(&'a Function, Label)>,
    /// The variables in scope, the latest last.
    variables: Vec<(Var, Operand)>,
    next_register: Register,
    inlined: Vec<Inlined<'a>>,
    /// Where `break` goes, for each loop that is open.
    exits: Vec<Label>,
    /// The instruction that pays for the code that is being written.
    tick: usize,
}

struct Inlined<'a> {
    name: &'a str,
    result: Register,
    end: Label,
}

/// The last function is `main`. `None` if a number is too long for a machine word, or something has no instruction.
pub fn compile(functions: &[Function]) -> Option<Program> {
    let mut compiler = Compiler {
        functions,
        program: Program::default(),
        labels: Vec::new(),
        called: Vec::new(),
        variables: Vec::new(),
        next_register: 0,
        inlined: Vec::new(),
        exits: Vec::new(),
        tick: 0,
    };
    compiler.label_of(functions.last()?);
    for at in 0.. {
        let Some(&(function, label)) = compiler.called.get(at) else { break };
        compiler.function(function, label)?;
    }
    let Compiler { mut program, labels, .. } = compiler;
    for instruction in &mut program.code {
        if let Instruction::Branch(.., label)
        | Instruction::Jump(label)
        | Instruction::Call(label, _) = instruction
        {
            *label = labels[*label as usize];
        }
    }
    Some(program)
}

impl<'a> Compiler<'a> {
    fn add(&mut self, instruction: Instruction) {
        self.charge(match instruction {
            Instruction::Binary(Binary::Div | Binary::Mod, _, _, Operand(0..))
            | Instruction::Binary(Binary::Divides | Binary::Pow, ..) => 10,
            Instruction::Call(..) => STEPS_PER_CALL,
            Instruction::Move(..) | Instruction::Jump(_) => 0,
            _ => 1,
        });
        self.program.code.push(instruction);
    }

    fn charge(&mut self, steps: u32) {
        if let Some(Instruction::Tick(paid)) = self.program.code.get_mut(self.tick) {
            *paid += steps;
        }
    }

    /// What follows is paid for by a tick of its own. It gives the one that was in use.
    fn new_tick(&mut self) -> usize {
        self.program.code.push(Instruction::Tick(0));
        std::mem::replace(&mut self.tick, self.program.code.len() - 1)
    }

    fn new_label(&mut self) -> Label {
        self.labels.push(0);
        self.labels.len() as Label - 1
    }

    fn place(&mut self, label: Label) {
        self.labels[label as usize] = self.program.code.len() as Label;
    }

    fn new_register(&mut self) -> Register {
        self.next_register += 1;
        self.program.frame = self.program.frame.max(self.next_register as usize + 1);
        self.next_register - 1
    }

    fn constant(&mut self, word: i64) -> Operand {
        let constants = &mut self.program.constants;
        let at = constants.iter().position(|&known| known == word).unwrap_or(constants.len());
        constants.extend((at == constants.len()).then_some(word));
        Operand(!(at as i32))
    }

    fn library(&mut self, function: Library, to: Register, arguments: impl Into<Vec<Operand>>) {
        self.program.calls.push(LibraryCall { function, to, arguments: arguments.into() });
        self.add(Instruction::Library(self.program.calls.len() as u32 - 1));
    }

    fn label_of(&mut self, function: &'a Function) -> Label {
        let known = self.called.iter().find(|(its, _)| its.name == function.name).map(|it| it.1);
        known.unwrap_or_else(|| {
            let label = self.new_label();
            self.called.push((function, label));
            label
        })
    }

    fn function(&mut self, function: &Function, label: Label) -> Option<()> {
        self.place(label);
        self.new_tick();
        self.next_register = 0;
        self.variables = function
            .parameters
            .iter()
            .map(|var| (var.clone(), self.new_register().into()))
            .collect();
        self.block(&function.body)?;
        let nothing = self.constant(0);
        self.add(Instruction::Return(nothing));
        Some(())
    }

    fn call(&mut self, function: &'a Function, arguments: &[Op], to: Register) -> Option<()> {
        let arguments = self.operands(arguments)?;
        let is_own = |op: &Op| matches!(op, Op::Apply(Primitive::Call(name, _), _) if *name == function.name);
        let is_recursive = &*function.name == "search"
            || function.body.iter().any(|stmt| stmt.has(is_own))
            || self.inlined.iter().any(|it| it.name == &*function.name);
        if is_recursive || self.program.code.len() > MOST_INLINED {
            let (label, frame) = (self.label_of(function), self.next_register);
            for argument in arguments {
                let register = self.new_register();
                self.add(Instruction::Move(register, argument));
            }
            self.add(Instruction::Call(label, frame));
            self.copy(&function.gives, to, frame.into());
            return Some(());
        }
        let (end, scope) = (self.new_label(), self.variables.len());
        self.variables.extend(function.parameters.iter().cloned().zip(arguments));
        self.inlined.push(Inlined { name: &function.name, result: to, end });
        self.block(&function.body)?;
        self.place(end);
        self.inlined.pop();
        self.variables.truncate(scope);
        Some(())
    }

    /// Gives a register a value of its own.
    fn copy(&mut self, kind: &ir::Type, to: Register, from: Operand) {
        if !kind.is_scalar() {
            self.library(Library::Copy, to, [from]);
        } else if from != to.into() {
            self.add(Instruction::Move(to, from));
        }
    }
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Self(register as i32)
    }
}
