//! Compiles functions of the IR to three-address code.
//!
//! `statements` and `expressions` walk the IR, `builder` optimises what they write, and `allocation`
//! lays out the frames. A function is inlined wherever it is called, unless it is the one that a
//! recursion goes through.

mod allocation;
mod builder;
mod expressions;
mod lists;
mod ranges;
mod statements;

use crate::code::{Code, Home, Instruction, Label, Library, LibraryCall, Operand, Register};
use allocation::{Listing, target};
use builder::{Builder, Line, Pin};
use ir::{Function, Op, Primitive, Type, Uses, Var};
use lists::Fixed;
use ranges::{ANY, Range};
use rustc_hash::{FxHashMap, FxHashSet};

/// Once there are so many instructions, nothing more is inlined.
const MOST_INLINED: usize = 20_000;
/// What a printed program takes for a call.
const STEPS_PER_CALL: u32 = 16;

struct Compiler<'a> {
    functions: &'a [Function],
    code: Code,
    /// The functions that are called. Until all are compiled, a call has an index here for its label.
    called: Vec<Instance<'a>>,
    /// The variables that some statement changes.
    changed: FxHashSet<Var>,
    /// By the operand that is its handle.
    fixed: FxHashMap<i32, Fixed>,
    /// Bounds on what tables hold: as an earlier pass found them, and for each table with its handle so far.
    contents: &'a [(Var, Range)],
    tables: Vec<(Operand, Var, Range)>,
    builder: Builder,
    /// The variables in scope, the latest last.
    scope: Vec<(Var, Binding)>,
    /// How many lists its frame has. `None` for `main`, whose lists are fixed.
    lists: Option<usize>,
    /// A function is specialised only for those, or else a recursion could make ever more.
    lists_of_main: usize,
    inlined: Vec<Inlined<'a>>,
}

/// A function, with the handle of each argument that is a fixed list.
type Instance<'a> = (&'a Function, Vec<Option<Operand>>);

#[derive(Clone, Copy)]
enum Binding {
    Value(Operand),
    Variable(Register),
}

struct Inlined<'a> {
    name: &'a str,
    result: Register,
    end: Label,
}

fn range_of(kind: &Type) -> Range {
    if *kind == Type::Truth { [0, 1] } else { ANY }
}

/// The last function is `main`. `None` if a number is too long for a machine word, or something has no instruction.
pub(crate) fn compile(functions: &[Function]) -> Option<Code> {
    let (code, stored) = compile_knowing(functions, &[])?;
    if stored.is_empty() { Some(code) } else { Some(compile_knowing(functions, &stored)?.0) }
}

/// `contents` has bounds on what some tables hold. It gives such bounds too, on all that is stored.
fn compile_knowing(
    functions: &[Function],
    contents: &[(Var, Range)],
) -> Option<(Code, Vec<(Var, Range)>)> {
    let mut compiler = Compiler {
        functions,
        code: Code::default(),
        called: vec![(functions.last()?, Vec::new())],
        changed: functions.iter().flat_map(|it| Uses::of(&it.body).changed).collect(),
        fixed: FxHashMap::default(),
        contents,
        tables: Vec::new(),
        builder: Builder::default(),
        scope: Vec::new(),
        lists: None,
        lists_of_main: usize::MAX,
        inlined: Vec::new(),
    };
    let mut starts = Vec::new();
    while let Some(instance) = compiler.called.get(starts.len()).cloned() {
        starts.push(compiler.code.instructions.len() as Label);
        compiler.function(instance)?;
        compiler.lists = Some(0);
        compiler.lists_of_main = compiler.lists_of_main.min(compiler.code.lists.len());
    }
    for instruction in &mut compiler.code.instructions {
        if let Instruction::Call { label, .. } = instruction {
            *label = starts[*label as usize];
        }
    }
    let stored = compiler.tables.into_iter().map(|(_, var, range)| (var, range)).collect();
    Some((Code { constants: compiler.builder.constants, ..compiler.code }, stored))
}

impl<'a> Compiler<'a> {
    fn function(&mut self, (function, fixed): Instance) -> Option<()> {
        self.builder = Builder::new(std::mem::take(&mut self.builder.constants));
        self.builder.new_tick(true);
        self.scope.clear();
        for (at, (var, fixed)) in (0..).zip(function.parameters.iter().zip(fixed)) {
            let value = fixed
                .unwrap_or_else(|| self.builder.received(Pin::Parameter(at), range_of(&var.kind)));
            self.bind(var, value);
        }
        self.block(&function.body)?;
        self.builder.add(Instruction::Return);
        let (lines, registers) = (self.builder.take_lines(), self.builder.registers());
        let mut listing =
            Listing { lines, calls: &mut self.code.calls, registers, pins: &self.builder.pins };
        let span = listing.allocate(self.lists.unwrap_or(0));
        let lines = listing.lines;
        self.code.span = self.code.span.max(span);
        self.append(lines);
        Some(())
    }

    /// Adds a function's instructions to the program, with an index for each label.
    fn append(&mut self, lines: Vec<Line>) {
        let (mut places, mut next) = (FxHashMap::default(), self.code.instructions.len() as Label);
        for line in &lines {
            match *line {
                Line::Label(label) => _ = places.insert(label, next),
                Line::Do(_) => next += 1,
            }
        }
        for mut line in lines {
            target(&mut line).into_iter().for_each(|label| *label = places[label]);
            if let Line::Do(instruction) = line {
                self.code.instructions.push(instruction);
            }
        }
        // A label may stand last, though no run comes to it.
        self.code.instructions.push(Instruction::Fail);
    }

    /// A list is changed in its place, so its handle is a plain value.
    fn bind(&mut self, var: &Var, value: Operand) {
        let binding = if var.kind.is_scalar() && self.changed.contains(var) {
            let variable = self.builder.new_variable();
            self.builder.assign(variable, value);
            Binding::Variable(variable)
        } else {
            Binding::Value(value)
        };
        self.scope.push((var.clone(), binding));
    }

    fn binding(&self, var: &Var) -> Option<Binding> {
        self.scope.iter().rfind(|(its, _)| its == var).map(|it| it.1)
    }

    fn fixed_list(&mut self, words: Vec<i64>) -> Operand {
        self.code.lists.push(words);
        self.builder.constant(self.code.lists.len() as i64 - 1)
    }

    fn library(
        &mut self,
        function: Library,
        gives: &Type,
        arguments: impl Into<Vec<Operand>>,
    ) -> Operand {
        let to = self.builder.new_register(range_of(gives));
        let (home, result) = match &mut self.lists {
            _ if gives.is_scalar() => (Home::Local(0), to.into()),
            None => (Home::Fixed(self.code.lists.len()), self.fixed_list(Vec::new())),
            Some(count) => (Home::Local(std::mem::replace(count, *count + 1)), to.into()),
        };
        self.builder.charge(1);
        self.builder.add(Instruction::Library(self.code.calls.len() as u32));
        self.code.calls.push(LibraryCall { function, to, home, arguments: arguments.into() });
        result
    }

    fn call(&mut self, function: &'a Function, arguments: &[Op]) -> Option<Operand> {
        let arguments = self.operands(arguments)?;
        let is_own = |op: &Op| matches!(op, Op::Apply(Primitive::Call(name, _), _) if *name == function.name);
        let is_recursive = &*function.name == "search"
            || function.body.iter().any(|stmt| stmt.has(is_own))
            || self.inlined.iter().any(|it| it.name == &*function.name);
        if is_recursive || self.builder.lines() > MOST_INLINED {
            return Some(self.call_apart(function, arguments));
        }
        let (result, end, scope) =
            (self.builder.new_variable(), self.builder.new_label(), self.scope.len());
        function.parameters.iter().zip(arguments).for_each(|(var, value)| self.bind(var, value));
        self.inlined.push(Inlined { name: &function.name, result, end });
        self.block(&function.body)?;
        self.builder.place(end);
        self.inlined.pop();
        self.scope.truncate(scope);
        Some(self.builder.settled(result))
    }

    fn call_apart(&mut self, function: &'a Function, arguments: Vec<Operand>) -> Operand {
        let is_fixed = |var: &Var, value: &Operand| {
            let handle = value.register().is_none().then(|| self.builder.range(*value)[0] as usize);
            !var.kind.is_scalar() && handle.is_some_and(|handle| handle < self.lists_of_main)
        };
        let each = function.parameters.iter().zip(&arguments);
        let fixed: Vec<_> =
            each.map(|(var, value)| is_fixed(var, value).then_some(*value)).collect();
        for (at, (&value, _)) in
            (0..).zip(arguments.iter().zip(&fixed)).filter(|(_, (_, it))| it.is_none())
        {
            self.builder.pass(Pin::Argument(at), value);
        }
        let known = self.called.iter().position(|it| it.0.name == function.name && it.1 == fixed);
        self.called.extend(known.is_none().then_some((function, fixed)));
        let label = known.unwrap_or(self.called.len() - 1) as Label;
        self.builder.charge(STEPS_PER_CALL);
        self.builder.add(Instruction::Call { label, frame: 0, live: 0 });
        let result = self.builder.received(Pin::Argument(0), range_of(&function.gives));
        self.copy(&function.gives, result)
    }

    /// A value that nothing else can change.
    fn copy(&mut self, kind: &Type, value: Operand) -> Operand {
        if kind.is_scalar() { value } else { self.library(Library::Copy, kind, [value]) }
    }
}
