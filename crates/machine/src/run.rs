//! Follows instructions.

use crate::code::{Instruction, Library, LibraryCall, Operand, Program, Register, Width};
use crate::heap::{Handle, Heap};
use crate::library::{Call, Given};
use base::budget::{Lease, Meter};
use base::{Int, Result};
use bytemuck::{cast_slice, cast_slice_mut};
use rules::operator::{Binary, Unary};
use std::sync::Arc;

/// The meter is paid after so many steps, and counts one for each few of them.
const STEPS_PER_PAYMENT: i64 = 4096;
pub const STEPS_PER_TICK: u64 = 3;
/// A register owns no list.
const NO_LIST: Handle = Handle::MAX;

/// What passes between a program and its caller. A text is the list of its characters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Number(i64),
    List(Vec<i64>),
    Grid(Vec<Vec<i64>>),
}

#[derive(Debug, PartialEq)]
pub enum Stop {
    Done,
    /// The rules or the input are at fault, or a number is too long for a machine word.
    Failed,
    /// It has called a function that only its caller has. If that gives something, [`Machine::reply`] comes next.
    Request(Arc<str>, Vec<Value>),
}

pub struct Machine {
    program: Arc<Program>,
    /// The frames of the open calls, and for each register the list that it owns.
    registers: Vec<i64>,
    owned: Vec<Handle>,
    /// For each open call but the first, where its caller goes on, and the start of that one's frame.
    callers: Vec<(usize, usize)>,
    frame: usize,
    next: usize,
    heap: Heap,
    /// The steps that have been paid for, and those that may still be taken before the next payment.
    paid: u64,
    fuel: i64,
    /// Room for the arguments of the library, and for the list that it makes.
    arguments: Vec<i64>,
    made: Vec<i64>,
    /// Where a reply goes.
    asking: Register,
    lease: Lease,
}

impl Machine {
    pub fn new(program: Arc<Program>) -> Self {
        let mut heap = Heap::default();
        program.lists.iter().for_each(|list| _ = heap.holding(list));
        Self {
            registers: vec![0; program.frame],
            owned: vec![NO_LIST; program.frame],
            program,
            callers: Vec::new(),
            frame: 0,
            next: 0,
            heap,
            paid: 0,
            fuel: STEPS_PER_PAYMENT,
            arguments: Vec::new(),
            made: Vec::new(),
            asking: 0,
            lease: Lease::default(),
        }
    }

    /// How many steps a printed program would have taken so far.
    pub fn steps(&self) -> u64 {
        self.paid + (STEPS_PER_PAYMENT - self.fuel) as u64
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.heap.bytes
            + 2 * size_of::<i64>() * (self.registers.capacity() + self.callers.capacity())
    }

    pub fn reply(&mut self, value: Value) {
        let to = self.frame + self.asking as usize;
        let (mut words, children) = match value {
            Value::Number(number) => return self.registers[to] = number,
            Value::List(words) => (words, 0),
            Value::Grid(rows) => {
                (rows.iter().map(|row| self.heap.holding(row)).collect(), u64::MAX)
            }
        };
        let list = self.own(to);
        self.heap.fill(list, &mut words, 0);
        self.heap.objects[list].children = children;
    }

    /// The list that a register owns, which it is made to hold.
    fn own(&mut self, register: usize) -> Handle {
        if self.owned[register] == NO_LIST {
            self.owned[register] = self.heap.allocate();
        }
        self.registers[register] = self.owned[register] as i64;
        self.owned[register]
    }

    #[cold]
    fn pay(&mut self, meter: &Meter) -> Result<()> {
        let before = self.paid / STEPS_PER_TICK;
        (self.paid, self.fuel) = (self.steps(), STEPS_PER_PAYMENT);
        meter.tick((self.paid / STEPS_PER_TICK - before) as usize)?;
        self.lease.cover(self.bytes(), meter)
    }

    /// When the budget or the turn ends, the next call goes on from there.
    pub fn run(&mut self, meter: &Meter) -> Result<Stop> {
        let (program, arithmetic) = (self.program.clone(), Meter::unlimited());
        loop {
            let stop = match self.follow(&program, &arithmetic) {
                Some(Instruction::Tick(_)) => self.pay(meter).map(|()| None)?,
                Some(Instruction::Library(at)) => {
                    self.library(&program.calls[at as usize], meter, &arithmetic)?
                }
                Some(Instruction::Call(label, frame)) => {
                    self.callers.push((self.next, self.frame));
                    (self.next, self.frame) = (label as usize, self.frame + frame as usize);
                    if self.registers.len() < self.frame + program.frame {
                        self.registers.resize(self.frame + program.frame, 0);
                        self.owned.resize(self.frame + program.frame, NO_LIST);
                    }
                    None
                }
                Some(Instruction::Return(_)) => {
                    self.callers.pop().map_or(Some(Stop::Done), |caller| {
                        (self.next, self.frame) = caller;
                        None
                    })
                }
                _ => Some(Stop::Failed),
            };
            if let Some(stop) = stop {
                return Ok(stop);
            }
        }
    }

    /// Runs until it has passed an instruction that needs more than one frame, and gives that. `None` is a fault.
    #[inline]
    fn follow(&mut self, program: &Program, meter: &Meter) -> Option<Instruction> {
        let (registers, objects) = (&mut self.registers[self.frame..], &mut self.heap.objects);
        let (mut next, mut fuel) = (self.next, self.fuel);
        let get = |registers: &[i64], Operand(at): Operand| {
            if at >= 0 { registers[at as usize] } else { program.constants[!at as usize] }
        };
        let last = loop {
            let instruction = program.code[next];
            next += 1;
            let (to, value) = match instruction {
                Instruction::Move(to, from) => (to, get(registers, from)),
                Instruction::Binary(op, to, a, b) => {
                    let (a, b) = (get(registers, a), get(registers, b));
                    (to, op.apply_small(a, b).or_else(|| binary(op, a, b, meter))?)
                }
                Instruction::Unary(Unary::Neg, to, a) => (to, get(registers, a).checked_neg()?),
                Instruction::Unary(op, to, a) => {
                    let a = get(registers, a);
                    fuel -= steps_of(op, a);
                    (to, op.apply(&Int::of(a), meter).ok()?.small()?)
                }
                Instruction::Min(to, a, b) => (to, get(registers, a).min(get(registers, b))),
                Instruction::Max(to, a, b) => (to, get(registers, a).max(get(registers, b))),
                Instruction::Length(to, list) => {
                    (to, objects[get(registers, list) as Handle].words.len() as i64)
                }
                Instruction::Load(width, to, list, index) => {
                    let (words, index) = (
                        &objects[get(registers, list) as Handle].words,
                        get(registers, index) as usize,
                    );
                    (
                        to,
                        match width {
                            Width::One => (*cast_slice::<_, i8>(words).get(index)?).into(),
                            Width::Four => (*cast_slice::<_, i32>(words).get(index)?).into(),
                            Width::Eight => *words.get(index)?,
                        },
                    )
                }
                Instruction::Store(width, list, index, value) => {
                    let (words, index, value) = (
                        &mut objects[get(registers, list) as Handle].words,
                        get(registers, index) as usize,
                        get(registers, value),
                    );
                    match width {
                        Width::One => {
                            *cast_slice_mut::<_, i8>(words).get_mut(index)? =
                                value.try_into().ok()?
                        }
                        Width::Four => {
                            *cast_slice_mut::<_, i32>(words).get_mut(index)? =
                                value.try_into().ok()?
                        }
                        Width::Eight => *words.get_mut(index)? = value,
                    }
                    continue;
                }
                Instruction::Branch(op, a, b, label) => {
                    if op.apply_small(get(registers, a), get(registers, b)) == Some(1) {
                        next = label as usize;
                    }
                    continue;
                }
                Instruction::Jump(label) => {
                    next = label as usize;
                    continue;
                }
                Instruction::Tick(steps) => {
                    fuel -= i64::from(steps);
                    if fuel < 0 {
                        break instruction;
                    }
                    continue;
                }
                Instruction::Return(value) => {
                    registers[0] = get(registers, value);
                    break instruction;
                }
                Instruction::Call(..) | Instruction::Library(_) | Instruction::Fail => {
                    break instruction;
                }
            };
            registers[to as usize] = value;
        };
        (self.next, self.fuel) = (next, fuel);
        Some(last)
    }

    fn library(
        &mut self,
        call: &LibraryCall,
        meter: &Meter,
        arithmetic: &Meter,
    ) -> Result<Option<Stop>> {
        let get = |&Operand(at): &Operand| {
            if at >= 0 {
                self.registers[self.frame + at as usize]
            } else {
                self.program.constants[!at as usize]
            }
        };
        self.arguments.clear();
        self.arguments.extend(call.arguments.iter().map(get));
        if let Library::Request(name, are_lists) = &call.function {
            let value = |(&word, &is_list): (&i64, &bool)| {
                if is_list {
                    Value::List(self.heap.words(word).to_vec())
                } else {
                    Value::Number(word)
                }
            };
            self.asking = call.to;
            return Ok(Some(Stop::Request(
                name.clone(),
                self.arguments.iter().zip(&**are_lists).map(value).collect(),
            )));
        }
        self.made.clear();
        let (heap, room) = (&mut self.heap, meter.memory_left());
        let mut work = Call {
            heap,
            arguments: &self.arguments,
            made: &mut self.made,
            children: 0,
            steps: 0,
            room,
            meter: arithmetic,
        };
        let (given, to) = (work.run(&call.function), self.frame + call.to as usize);
        let Call { children, steps, .. } = work;
        self.fuel -= steps as i64;
        match given {
            None => return Ok(Some(Stop::Failed)),
            Some(Given::Number(number)) => self.registers[to] = number,
            Some(Given::Found(value)) => self.registers[to..to + 2]
                .copy_from_slice(&[value.is_some().into(), value.unwrap_or(0)]),
            Some(Given::Changed) => self.heap.count(self.arguments[0] as Handle),
            Some(Given::List) => {
                let list = self.own(to);
                self.heap.fill(list, &mut self.made, children);
            }
            Some(Given::Taken(taken)) => {
                let list = self.own(to);
                self.heap.objects.swap(list, taken as Handle);
                self.heap.free(taken);
                self.heap.count(list);
            }
            Some(Given::TooLarge(bytes)) => {
                return meter.afford(bytes).map(|()| Some(Stop::Failed));
            }
        }
        if self.fuel < 0 { self.pay(meter).map(|()| None) } else { Ok(None) }
    }
}

/// Where a machine's own operators will not do. A power or a shift that overflows could be too long to compute.
#[cold]
fn binary(op: Binary, a: i64, b: i64, meter: &Meter) -> Option<i64> {
    let may_be_long =
        matches!(op, Binary::Pow | Binary::Shl) && a.unsigned_abs() > u64::from(op == Binary::Pow);
    if may_be_long { None } else { op.apply(&Int::of(a), &Int::of(b), meter).ok()?.small() }
}

/// What the printers' libraries take for a function of one number.
fn steps_of(op: Unary, number: i64) -> i64 {
    let bits = i64::from(i64::BITS - number.leading_zeros());
    match op {
        Unary::IsPrime => number.max(0).isqrt().min(1 << 20),
        Unary::Abs | Unary::Lowbit | Unary::IsPowerOfTwo => 1,
        Unary::Popcount | Unary::TrailingZeros => bits / 2,
        _ => 3 * bits,
    }
}
