//! Translates each instruction by a template.
//!
//! A template that leaves for the interpreter has changed none of its operands. `RAX` and `RDX` are
//! free for any template.

use super::assembler::{Alu, Assembler, Condition, Gpr, Label, Place, RAX, RDI, RDX, RSI, RSP};
use crate::code::{Cell, Code, FAST_REGISTERS, Instruction, Operand, Pure, Register, Width};
use crate::heap::Object;
use crate::words::Words;
use rules::operator::{Binary, Unary};
use std::mem::offset_of;

/// What the code is given. It gives back `frame` and `fuel`, and the index of the instruction that it stopped before.
#[repr(C)]
pub(super) struct Context {
    pub(super) frame: *mut i64,
    pub(super) fuel: i64,
    pub(super) first_frame: *mut i64,
    pub(super) last_frame: *mut i64,
    pub(super) objects: *mut Object,
    pub(super) object_count: usize,
    pub(super) arena: *mut i64,
}

const FAST: [Gpr; FAST_REGISTERS as usize] = [1, 3, RSI, RDI, 8, 9, 10, 11, 12, 13];
const FRAME: Gpr = 5;
const ARENA: Gpr = 14;
const FUEL: Gpr = 15;
/// Those that the System V convention has a function keep.
const KEPT: [Gpr; 6] = [3, 5, 12, 13, 14, 15];

/// The stack, from its top. The address of the context comes next.
pub(super) const SPARE: Place = Place::Memory(RSP, 0);
const FIRST_FRAME: Place = Place::Memory(RSP, 8);
const LAST_FRAME: Place = Place::Memory(RSP, 16);
const OBJECTS: Place = Place::Memory(RSP, 24);
const OBJECT_COUNT: Place = Place::Memory(RSP, 32);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Place(Place),
    Constant(i64),
}

pub(super) struct Translator<'a> {
    pub(super) code: &'a Code,
    pub(super) asm: Assembler,
    /// Of each instruction, and of what follows the return from a call there.
    starts: Vec<Label>,
    returns: Vec<Label>,
    /// The instruction that is being translated, and the start of its function.
    pub(super) at: usize,
    function: usize,
    /// The ways out to the interpreter, each with its instruction.
    exits: Vec<(Label, usize)>,
}

/// The bytes, and the offset of each instruction among them.
pub(super) fn translate(code: &Code) -> (Vec<u8>, Vec<usize>) {
    let mut asm = Assembler::default();
    let [starts, returns] =
        [(); 2].map(|()| code.instructions.iter().map(|_| asm.new_label()).collect());
    let mut this = Translator { code, asm, starts, returns, at: 0, function: 0, exits: Vec::new() };
    this.enter();
    let (mut entries, called) = (Vec::new(), this.calls().map(|it| it.1).collect::<Vec<_>>());
    let goes_back = |(at, it): (usize, &Instruction)| match *it {
        Instruction::Branch(.., label) => Some(label as usize).filter(|&start| start <= at),
        _ => None,
    };
    let loops: Vec<_> = code.instructions.iter().enumerate().filter_map(goes_back).collect();
    for (at, &instruction) in code.instructions.iter().enumerate() {
        (this.at, this.function) = (at, if called.contains(&at) { at } else { this.function });
        if loops.contains(&at) {
            this.run_in_lanes();
        }
        entries.push(this.asm.place(this.starts[at]));
        this.instruction(instruction);
    }
    this.leave();
    (this.asm.finish(), entries)
}

pub(super) fn condition(op: Binary) -> Condition {
    match op {
        Binary::Eq => Condition::Equal,
        Binary::Lt => Condition::Less,
        Binary::Le => Condition::NotGreater,
        Binary::Gt => Condition::Greater,
        Binary::Ge => Condition::NotLess,
        _ => Condition::NotEqual,
    }
}

fn in_frame(register: Register) -> Place {
    Place::Memory(FRAME, 8 * register as i32)
}

fn field(offset: usize) -> Place {
    Place::Memory(RDI, offset as i32)
}

impl Source {
    fn short(self) -> Option<i32> {
        if let Self::Constant(number) = self { number.try_into().ok() } else { None }
    }
}

impl<'a> Translator<'a> {
    /// Each call's index, with that of the function that it calls.
    fn calls(&self) -> impl Iterator<Item = (usize, usize)> + use<'a> {
        self.code.instructions.iter().enumerate().filter_map(|(at, it)| match it {
            Instruction::Call { label, .. } => Some((at, *label as usize)),
            _ => None,
        })
    }

    /// Between the processor's registers and the frame, for those that have a bit.
    fn transfer(&mut self, bits: u16, is_saving: bool) {
        for (at, fast) in (0..).zip(FAST).filter(|(at, _)| bits >> at & 1 == 1) {
            match is_saving {
                true => self.asm.store(Width::Eight, in_frame(at), fast),
                false => self.asm.load(Width::Eight, fast, in_frame(at)),
            }
        }
    }

    fn enter(&mut self) {
        KEPT.into_iter().chain([RDI]).for_each(|it| self.asm.push(Place::Register(it)));
        let stacked = [
            offset_of!(Context, object_count),
            offset_of!(Context, objects),
            offset_of!(Context, last_frame),
            offset_of!(Context, first_frame),
            0,
        ];
        stacked.into_iter().for_each(|offset| self.asm.push(field(offset)));
        self.asm.load(Width::Eight, FRAME, field(offset_of!(Context, frame)));
        self.asm.load(Width::Eight, FUEL, field(offset_of!(Context, fuel)));
        self.asm.load(Width::Eight, ARENA, field(offset_of!(Context, arena)));
        self.asm.load(Width::Eight, RAX, Place::Register(RSI));
        self.transfer(u16::MAX, false);
        self.asm.jump_to(RAX);
    }

    fn leave(&mut self) {
        let end = self.asm.new_label();
        for (label, at) in std::mem::take(&mut self.exits) {
            self.asm.place(label);
            if let Instruction::Tick(steps) = self.code.instructions[at] {
                self.asm.alu_constant(Alu::Add, Place::Register(FUEL), steps as i32);
            }
            self.asm.set(Place::Register(RAX), at as i32);
            self.asm.jump(end);
        }
        self.asm.place(end);
        self.transfer(u16::MAX, true);
        self.asm.alu_constant(Alu::Add, Place::Register(RSP), 40);
        self.asm.pop(RDI);
        self.asm.store(Width::Eight, field(offset_of!(Context, frame)), FRAME);
        self.asm.store(Width::Eight, field(offset_of!(Context, fuel)), FUEL);
        KEPT.into_iter().rev().for_each(|it| self.asm.pop(it));
        self.asm.ret();
    }

    fn exit(&mut self) -> Label {
        if self.exits.last().is_none_or(|last| last.1 != self.at) {
            self.exits.push((self.asm.new_label(), self.at));
        }
        self.exits[self.exits.len() - 1].0
    }

    fn exit_if(&mut self, condition: Condition) {
        let exit = self.exit();
        self.asm.jump_if(condition, exit);
    }

    /// The last instruction is one that fails.
    pub(super) fn failure(&self) -> Label {
        self.starts[self.starts.len() - 1]
    }

    fn always_exit(&mut self) {
        let exit = self.exit();
        self.asm.jump(exit);
    }

    pub(super) fn place(&self, register: Register) -> Place {
        assert!((register as usize) < self.code.span);
        FAST.get(register as usize).map_or(in_frame(register), |&it| Place::Register(it))
    }

    pub(super) fn source(&self, operand: Operand) -> Source {
        match operand.register() {
            Some(register) => Source::Place(self.place(register)),
            None => Source::Constant(self.code.word(&[], operand)),
        }
    }

    pub(super) fn copy(&mut self, to: Gpr, from: Source) {
        match (from, from.short()) {
            (Source::Place(place), _) => self.asm.load(Width::Eight, to, place),
            (_, Some(short)) => self.asm.set(Place::Register(to), short),
            (Source::Constant(long), _) => self.asm.set_long(to, long),
        }
    }

    fn in_register(&mut self, source: Source, spare: Gpr) -> Gpr {
        if let Source::Place(Place::Register(own)) = source {
            return own;
        }
        self.copy(spare, source);
        spare
    }

    pub(super) fn in_place(&mut self, source: Source, spare: Gpr) -> Place {
        match source {
            Source::Place(place) => place,
            Source::Constant(_) => Place::Register(self.in_register(source, spare)),
        }
    }

    /// It may use `RDX`.
    pub(super) fn alu(&mut self, op: Alu, to: Gpr, from: Source) {
        match from.short() {
            Some(short) => self.asm.alu_constant(op, Place::Register(to), short),
            None => {
                let from = self.in_place(from, RDX);
                self.asm.alu(op, to, from);
            }
        }
    }

    fn compare(&mut self, a: Source, b: Source) {
        let a = self.in_register(a, RAX);
        self.alu(Alu::Cmp, a, b);
    }

    /// `work` makes the result in a register, which is none of `kept`.
    fn compute(&mut self, to: Register, kept: &[Source], work: impl FnOnce(&mut Self, Gpr)) {
        let to = self.place(to);
        let target = match to {
            Place::Register(own) if !kept.contains(&Source::Place(to)) => own,
            _ => RAX,
        };
        work(self, target);
        self.asm.store(Width::Eight, to, target);
    }

    pub(super) fn instruction(&mut self, instruction: Instruction) {
        use Instruction as I;
        match instruction {
            I::Move(to, from) => match (self.place(to), self.source(from)) {
                (Place::Register(to), from) => self.copy(to, from),
                (to, from) => {
                    let from = self.in_register(from, RAX);
                    self.asm.store(Width::Eight, to, from);
                }
            },
            I::Pure(op, to, a, b) => self.pure(op, to, self.source(a), self.source(b)),
            I::Binary(op, to, a, b) => self.checked(op, to, self.source(a), self.source(b)),
            I::Unary(op, to, a) => self.unary(op, to, self.source(a)),
            I::Branch(op, a, b, label) => {
                self.compare(self.source(a), self.source(b));
                self.asm.jump_if(condition(op), self.starts[label as usize]);
            }
            I::Jump(label) => self.asm.jump(self.starts[label as usize]),
            I::Check(value, least, most) => {
                self.check(self.source(value), [least, most].map(|end| self.code.word(&[], end)))
            }
            I::Read(to, cell) => {
                let (width, cell) = self.in_arena(cell);
                self.compute(to, &[], |this, target| this.asm.load(width, target, cell));
            }
            I::Write(cell, value) => {
                let ((width, cell), value) =
                    (self.in_arena(cell), self.in_register(self.source(value), RDX));
                self.asm.store(width, cell, value);
            }
            I::Load(width, to, list, index) => {
                let cell = self.cell(width, list, index);
                self.compute(to, &[], |this, target| this.asm.load(width, target, cell));
            }
            I::Store(width, list, index, value) => {
                let cell = self.cell(width, list, index);
                self.store(width, cell, self.source(value));
            }
            I::Length(to, list) => {
                let length = self.fields(list)(Words::offset_of_length(Width::Eight));
                self.compute(to, &[], |this, target| this.asm.load(Width::Eight, target, length));
            }
            I::Push(list, word) => self.push(list, self.source(word)),
            I::Count(steps) => self.asm.alu_constant(Alu::Sub, Place::Register(FUEL), steps as i32),
            I::CountMany(steps) => self.alu(Alu::Sub, FUEL, self.source(steps)),
            I::Tick(steps) => {
                self.asm.alu_constant(Alu::Sub, Place::Register(FUEL), steps as i32);
                self.exit_if(Condition::Less);
            }
            I::Call { label, frame, live } => self.call(label as usize, 8 * frame as i32, live),
            I::Return => self.go_back(),
            I::Library(_) | I::Fail => self.always_exit(),
        }
    }

    fn pure(&mut self, op: Pure, to: Register, a: Source, b: Source) {
        let commutes = !matches!(op, Pure::Sub | Pure::Shl | Pure::Shr);
        let (a, b) = if commutes && b == Source::Place(self.place(to)) { (b, a) } else { (a, b) };
        let sum = match (op, a, b, b.short()) {
            (Pure::Add, Source::Place(Place::Register(a)), _, Some(b)) => Place::Memory(a, b),
            (
                Pure::Add,
                Source::Place(Place::Register(a)),
                Source::Place(Place::Register(b)),
                _,
            ) => Place::Cell(a, b, Width::One, 0),
            _ => return self.compute(to, &[b], |this, target| this.operate(op, target, a, b)),
        };
        self.compute(to, &[], |this, target| this.asm.address(target, sum));
    }

    /// The target is not `b`. The overflow flag is right for a sum, a difference and a product.
    fn operate(&mut self, op: Pure, target: Gpr, a: Source, b: Source) {
        let is_left = op == Pure::Shl;
        match (op, b.short()) {
            (Pure::Mul, Some(by)) => {
                let a = self.in_place(a, RAX);
                return self.asm.multiply_constant(target, a, by);
            }
            (Pure::Shl | Pure::Shr, None) => {
                let (a, by) = (self.in_place(a, RAX), self.in_register(b, RDX));
                return self.asm.shift(is_left, target, a, by);
            }
            _ => self.copy(target, a),
        }
        match op {
            Pure::Add => self.alu(Alu::Add, target, b),
            Pure::Sub => self.alu(Alu::Sub, target, b),
            Pure::And => self.alu(Alu::And, target, b),
            Pure::Or => self.alu(Alu::Or, target, b),
            Pure::Xor => self.alu(Alu::Xor, target, b),
            Pure::Shl | Pure::Shr => {
                self.asm.shift_constant(is_left, target, b.short().unwrap_or(0) as u8)
            }
            Pure::Mul => {
                let by = self.in_place(b, RDX);
                self.asm.multiply(target, by);
            }
            Pure::Min | Pure::Max => {
                let other = self.in_place(b, RDX);
                self.asm.alu(Alu::Cmp, target, other);
                self.asm.move_if(
                    if op == Pure::Min { Condition::Greater } else { Condition::Less },
                    target,
                    other,
                );
            }
        }
    }

    fn checked(&mut self, op: Binary, to: Register, a: Source, b: Source) {
        let unless_overflowing = |this: &mut Self, op, kept: [Source; 2], [a, b]: [Source; 2]| {
            this.compute(to, &kept, |this, target| {
                this.operate(op, target, a, b);
                this.exit_if(Condition::Overflow);
            })
        };
        match op {
            Binary::Add => unless_overflowing(self, Pure::Add, [a, b], [a, b]),
            Binary::Sub => unless_overflowing(self, Pure::Sub, [a, b], [a, b]),
            Binary::Mul => unless_overflowing(self, Pure::Mul, [a, b], [a, b]),
            Binary::Shl | Binary::Shr => {
                self.compare(b, Source::Constant(62));
                self.exit_if(Condition::Above);
                if op == Binary::Shr {
                    return self.pure(Pure::Shr, to, a, b);
                }
                self.operate(Pure::Shl, RAX, Source::Constant(1), b);
                unless_overflowing(
                    self,
                    Pure::Mul,
                    [a, b],
                    [Source::Place(Place::Register(RAX)), a],
                );
            }
            Binary::Div | Binary::Mod => {
                self.divide(a, b);
                self.asm.store(
                    Width::Eight,
                    self.place(to),
                    if op == Binary::Div { RAX } else { RDX },
                );
            }
            Binary::Divides => {
                self.divide(b, a);
                self.checked(
                    Binary::Eq,
                    to,
                    Source::Place(Place::Register(RDX)),
                    Source::Constant(0),
                );
            }
            _ if op.opposite().is_some() => {
                self.compare(a, b);
                self.compute(to, &[], |this, target| this.asm.test(condition(op), target));
            }
            _ => self.always_exit(),
        }
    }

    /// Leaves the quotient, rounded down, in `RAX`, and the remainder in `RDX`.
    fn divide(&mut self, dividend: Source, divisor: Source) {
        let divisor = match divisor {
            Source::Place(place) => place,
            Source::Constant(_) => {
                self.copy(RAX, divisor);
                self.asm.store(Width::Eight, SPARE, RAX);
                SPARE
            }
        };
        self.asm.alu_constant(Alu::Cmp, divisor, 0);
        self.exit_if(Condition::NotGreater);
        self.copy(RAX, dividend);
        self.asm.divide(divisor);
        let is_rounded = self.asm.new_label();
        self.asm.alu_constant(Alu::Cmp, Place::Register(RDX), 0);
        self.asm.jump_if(Condition::NotLess, is_rounded);
        self.asm.alu_constant(Alu::Sub, Place::Register(RAX), 1);
        self.asm.alu(Alu::Add, RDX, divisor);
        self.asm.place(is_rounded);
    }

    fn unary(&mut self, op: Unary, to: Register, a: Source) {
        let range = match op {
            Unary::Popcount => [0, i64::MAX],
            Unary::TrailingZeros | Unary::BitLength => [1, i64::MAX],
            // Below this, no rounding of a root comes to the next whole number.
            Unary::Isqrt => [0, 1 << 50],
            _ => return self.always_exit(),
        };
        self.check(a, range);
        let a = self.in_place(a, RAX);
        self.compute(to, &[], |this, target| match op {
            Unary::Popcount => this.asm.count_ones(target, a),
            Unary::Isqrt => this.asm.square_root(target, a),
            Unary::TrailingZeros => this.asm.lowest_bit(target, a),
            _ => {
                this.asm.highest_bit(target, a);
                this.asm.alu_constant(Alu::Add, Place::Register(target), 1);
            }
        });
    }

    /// The place of each field of a list's `Words`, by its offset. It may use `RAX`.
    fn fields(&mut self, list: Operand) -> impl Fn(usize) -> Place + use<> {
        const SIZE: usize = size_of::<Object>();
        let start = match self.source(list) {
            Source::Constant(handle) if (handle as usize) < self.code.lists.len() => {
                self.asm.load(Width::Eight, RAX, OBJECTS);
                SIZE * handle as usize
            }
            handle => {
                let handle = self.in_register(handle, RAX);
                self.asm.alu(Alu::Cmp, handle, OBJECT_COUNT);
                self.exit_if(Condition::NotBelow);
                self.asm.multiply_constant(RAX, Place::Register(handle), SIZE as i32);
                self.asm.alu(Alu::Add, RAX, OBJECTS);
                0
            }
        };
        move |offset| Place::Memory(RAX, (start + offset_of!(Object, words) + offset) as i32)
    }

    /// Its index may be `RAX`.
    pub(super) fn in_arena(&mut self, cell: Cell) -> (Width, Place) {
        let (array, index) = (
            &self.code.arrays[cell.array as usize],
            self.in_register(self.source(cell.index), RAX),
        );
        let offset = 8 * array.start as i32 + cell.offset * array.width as i32;
        (array.width, Place::Cell(ARENA, index, array.width, offset))
    }

    fn check(&mut self, value: Source, range: [i64; 2]) {
        let value = self.in_register(value, RAX);
        if let Some(width) = [Width::One, Width::Four].into_iter().find(|it| it.range() == range) {
            self.asm.load(width, RDX, Place::Register(value));
            self.asm.alu(Alu::Cmp, RDX, Place::Register(value));
            return self.exit_if(Condition::NotEqual);
        }
        // Without its sign, a negative number is above every natural one.
        if range[0] != 0 || range[1] == i64::MAX {
            self.alu(Alu::Cmp, value, Source::Constant(range[0]));
            self.exit_if(Condition::Less);
        }
        if range[1] != i64::MAX {
            self.alu(Alu::Cmp, value, Source::Constant(range[1]));
            self.exit_if(if range[0] == 0 { Condition::Above } else { Condition::Greater });
        }
    }

    /// Its base is `RAX`, and its index may be `RDX`.
    fn cell(&mut self, width: Width, list: Operand, index: Operand) -> Place {
        let (field, index) = (self.fields(list), self.in_register(self.source(index), RDX));
        self.asm.alu(Alu::Cmp, index, field(Words::offset_of_length(width)));
        self.exit_if(Condition::NotBelow);
        self.asm.load(Width::Eight, RAX, field(Words::START));
        Place::Cell(RAX, index, width, 0)
    }

    fn store(&mut self, width: Width, mut cell: Place, value: Source) {
        if matches!(cell, Place::Cell(_, RDX, ..)) {
            self.asm.address(RAX, cell);
            cell = Place::Memory(RAX, 0);
        }
        let value = self.in_register(value, RDX);
        self.asm.store(width, cell, value);
    }

    fn push(&mut self, list: Operand, word: Source) {
        let field = self.fields(list);
        let length = field(Words::offset_of_length(Width::Eight));
        self.asm.load(Width::Eight, RDX, length);
        self.asm.alu(Alu::Cmp, RDX, field(Words::ROOM));
        self.exit_if(Condition::NotBelow);
        self.asm.alu_constant(Alu::Add, length, 1);
        self.asm.load(Width::Eight, RAX, field(Words::START));
        self.store(Width::Eight, Place::Cell(RAX, RDX, Width::Eight, 0), word);
    }

    /// `size` is that of the caller's frame, in bytes.
    fn call(&mut self, function: usize, size: i32, live: u16) {
        self.asm.address(RAX, Place::Memory(FRAME, size));
        self.asm.alu(Alu::Cmp, RAX, LAST_FRAME);
        self.exit_if(Condition::Above);
        self.transfer(live, true);
        self.asm.set(Place::Memory(RAX, -8), self.at as i32);
        self.asm.load(Width::Eight, FRAME, Place::Register(RAX));
        self.asm.jump(self.starts[function]);
        self.asm.place(self.returns[self.at]);
        self.asm.load(Width::Eight, FRAME, Place::Register(RAX));
        self.transfer(live, false);
    }

    /// Tries each place that calls this function. `RAX` takes the caller's frame there.
    fn go_back(&mut self) {
        let function = self.function;
        for (call, _) in self.calls().filter(|it| it.1 == function) {
            let (Instruction::Call { frame, .. }, other) =
                (self.code.instructions[call], self.asm.new_label())
            else {
                continue;
            };
            self.asm.address(RAX, Place::Memory(FRAME, -8 * frame as i32));
            self.asm.alu(Alu::Cmp, RAX, FIRST_FRAME);
            self.asm.jump_if(Condition::Below, other);
            self.asm.alu_constant(Alu::Cmp, Place::Memory(FRAME, -8), call as i32);
            self.asm.jump_if(Condition::Equal, self.returns[call]);
            self.asm.place(other);
        }
        self.always_exit();
    }
}
