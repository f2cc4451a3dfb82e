//! Encodes the few x86-64 instructions that are needed. All work on 64 bits unless they say otherwise.

use crate::code::Width;

/// A general-purpose register, by its number.
pub(super) type Gpr = u8;
pub(super) const RAX: Gpr = 0;
pub(super) const RDX: Gpr = 2;
pub(super) const RSP: Gpr = 4;
pub(super) const RSI: Gpr = 6;
pub(super) const RDI: Gpr = 7;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Register(Gpr),
    /// A base and a displacement.
    Memory(Gpr, i32),
    /// A base, an index into cells of some width, and a displacement.
    Cell(Gpr, Gpr, Width, i32),
}

/// Each has its opcode extension.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alu {
    Add = 0,
    Or = 1,
    And = 4,
    Sub = 5,
    Xor = 6,
    Cmp = 7,
}

/// Each has its condition code. `Below` and `Above` compare without sign.
#[derive(Clone, Copy)]
pub(super) enum Condition {
    Overflow = 0,
    Below = 2,
    NotBelow = 3,
    Equal = 4,
    NotEqual = 5,
    Above = 7,
    Less = 12,
    NotLess = 13,
    NotGreater = 14,
    Greater = 15,
}

/// A vector register of four words, by its number.
pub(super) type Ymm = u8;

/// Each has its opcode.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lanewise {
    Add = 0xD4,
    Sub = 0xFB,
    And = 0xDB,
    Or = 0xEB,
    Xor = 0xEF,
    /// It gives -1 or 0.
    Greater = 0x37,
}

/// Of an instruction with a VEX prefix: its opcode map, its bits `W`, `L` and `pp`, and its opcode.
type Vex = (u8, u8, u8);

#[derive(Clone, Copy)]
pub(super) struct Label(usize);

#[derive(Default)]
pub(super) struct Assembler {
    bytes: Vec<u8>,
    /// Where each label is, and where each jump to one ends.
    places: Vec<usize>,
    jumps: Vec<(usize, Label)>,
}

impl Place {
    /// The high bits of its index and of its base, as a prefix has them.
    fn extension(self) -> u8 {
        match self {
            Self::Register(base) | Self::Memory(base, _) => base >> 3,
            Self::Cell(base, index, ..) => (index >> 3) << 1 | base >> 3,
        }
    }
}

impl Assembler {
    pub(super) fn new_label(&mut self) -> Label {
        self.places.push(0);
        Label(self.places.len() - 1)
    }

    /// It gives the label's offset.
    pub(super) fn place(&mut self, label: Label) -> usize {
        self.places[label.0] = self.bytes.len();
        self.bytes.len()
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        for (end, label) in self.jumps {
            let distance = self.places[label.0] as i32 - end as i32;
            self.bytes[end - 4..end].copy_from_slice(&distance.to_le_bytes());
        }
        self.bytes
    }

    /// The ModRM byte, and what follows it.
    fn operands(&mut self, register: Gpr, place: Place) {
        let first = |mode: u8, low: u8| mode << 6 | (register & 7) << 3 | low & 7;
        let (base, index, width, offset) = match place {
            Place::Register(other) => return self.bytes.push(first(3, other)),
            // As an index, the stack pointer means that there is none.
            Place::Memory(base, offset) => (base, RSP, Width::One, offset),
            Place::Cell(base, index, width, offset) => (base, index, width, offset),
        };
        let (mode, bytes) = if i8::try_from(offset).is_ok() { (1, 1) } else { (2, 4) };
        if index == RSP && base & 7 != RSP {
            self.bytes.push(first(mode, base));
        } else {
            self.bytes.extend([
                first(mode, RSP),
                ((width as u8).ilog2() as u8) << 6 | (index & 7) << 3 | base & 7,
            ]);
        }
        self.bytes.extend(&offset.to_le_bytes()[..bytes]);
    }

    fn encode(&mut self, is_wide: bool, opcode: &[u8], register: Gpr, place: Place) {
        self.bytes.push(0x40 | u8::from(is_wide) << 3 | (register >> 3) << 2 | place.extension());
        self.bytes.extend(opcode);
        self.operands(register, place);
    }

    fn wide(&mut self, opcode: &[u8], register: Gpr, place: Place) {
        self.encode(true, opcode, register, place);
    }

    fn vex(&mut self, (map, bits, opcode): Vex, register: u8, other: u8, place: Place) {
        let high_bits = (register >> 3) << 2 | place.extension();
        self.bytes.extend([0xC4, !high_bits << 5 | map, bits | (!other & 15) << 3, opcode]);
        self.operands(register, place);
    }

    /// A narrow number keeps its sign.
    pub(super) fn load(&mut self, width: Width, to: Gpr, from: Place) {
        match width {
            Width::One => self.wide(&[0x0F, 0xBE], to, from),
            Width::Four => self.wide(&[0x63], to, from),
            Width::Eight if from == Place::Register(to) => {}
            Width::Eight => self.wide(&[0x8B], to, from),
        }
    }

    pub(super) fn store(&mut self, width: Width, to: Place, from: Gpr) {
        if to != Place::Register(from) {
            self.encode(
                width == Width::Eight,
                &[if width == Width::One { 0x88 } else { 0x89 }],
                from,
                to,
            );
        }
    }

    pub(super) fn set(&mut self, to: Place, number: i32) {
        self.wide(&[0xC7], 0, to);
        self.bytes.extend(number.to_le_bytes());
    }

    pub(super) fn set_long(&mut self, to: Gpr, number: i64) {
        self.bytes.extend([0x48 | to >> 3, 0xB8 | to & 7]);
        self.bytes.extend(number.to_le_bytes());
    }

    pub(super) fn address(&mut self, to: Gpr, of: Place) {
        self.wide(&[0x8D], to, of);
    }

    pub(super) fn alu(&mut self, op: Alu, to: Gpr, from: Place) {
        self.wide(&[8 * op as u8 + 3], to, from);
    }

    pub(super) fn alu_constant(&mut self, op: Alu, to: Place, number: i32) {
        let is_short = i8::try_from(number).is_ok();
        self.wide(&[if is_short { 0x83 } else { 0x81 }], op as u8, to);
        self.bytes.extend(&number.to_le_bytes()[..if is_short { 1 } else { 4 }]);
    }

    pub(super) fn multiply(&mut self, to: Gpr, by: Place) {
        self.wide(&[0x0F, 0xAF], to, by);
    }

    pub(super) fn multiply_constant(&mut self, to: Gpr, from: Place, by: i32) {
        self.wide(&[0x69], to, from);
        self.bytes.extend(by.to_le_bytes());
    }

    /// Of `RAX`, which gets the quotient, rounded towards 0. `RDX` gets the remainder.
    pub(super) fn divide(&mut self, by: Place) {
        self.bytes.extend([0x48, 0x99]);
        self.wide(&[0xF7], 7, by);
    }

    /// A shift to the right keeps the sign.
    pub(super) fn shift(&mut self, is_left: bool, to: Gpr, from: Place, by: Gpr) {
        self.vex((2, if is_left { 0x81 } else { 0x82 }, 0xF7), to, by, from);
    }

    pub(super) fn shift_constant(&mut self, is_left: bool, to: Gpr, by: u8) {
        self.wide(&[0xC1], if is_left { 4 } else { 7 }, Place::Register(to));
        self.bytes.push(by);
    }

    pub(super) fn count_ones(&mut self, to: Gpr, of: Place) {
        self.bytes.push(0xF3);
        self.wide(&[0x0F, 0xB8], to, of);
    }

    /// Of a number that is not 0.
    pub(super) fn lowest_bit(&mut self, to: Gpr, of: Place) {
        self.bytes.push(0xF3);
        self.wide(&[0x0F, 0xBC], to, of);
    }

    /// Of a number that is not 0.
    pub(super) fn highest_bit(&mut self, to: Gpr, of: Place) {
        self.wide(&[0x0F, 0xBD], to, of);
    }

    /// By way of a double, and rounded down.
    pub(super) fn square_root(&mut self, to: Gpr, of: Place) {
        const XMM0: Place = Place::Register(0);
        // It is cleared first, so that it need not wait for the last root.
        self.encode(false, &[0x0F, 0x57], 0, XMM0);
        for (opcode, to, from) in [(0x2A, 0, of), (0x51, 0, XMM0), (0x2C, to, XMM0)] {
            self.bytes.push(0xF2);
            self.wide(&[0x0F, opcode], to, from);
        }
    }

    pub(super) fn move_if(&mut self, condition: Condition, to: Gpr, from: Place) {
        self.wide(&[0x0F, 0x40 | condition as u8], to, from);
    }

    /// Gives 1 or 0.
    pub(super) fn test(&mut self, condition: Condition, to: Gpr) {
        self.encode(false, &[0x0F, 0x90 | condition as u8], 0, Place::Register(to));
        self.load(Width::One, to, Place::Register(to));
    }

    pub(super) fn jump_if(&mut self, condition: Condition, label: Label) {
        self.bytes.extend([0x0F, 0x80 | condition as u8, 0, 0, 0, 0]);
        self.jumps.push((self.bytes.len(), label));
    }

    pub(super) fn jump(&mut self, label: Label) {
        self.bytes.extend([0xE9, 0, 0, 0, 0]);
        self.jumps.push((self.bytes.len(), label));
    }

    pub(super) fn jump_to(&mut self, address: Gpr) {
        self.encode(false, &[0xFF], 4, Place::Register(address));
    }

    pub(super) fn push(&mut self, from: Place) {
        self.encode(false, &[0xFF], 6, from);
    }

    pub(super) fn pop(&mut self, to: Gpr) {
        self.bytes.extend([0x40 | to >> 3, 0x58 | to & 7]);
    }

    pub(super) fn broadcast(&mut self, to: Ymm, from: Place) {
        self.vex((1, 0x81, 0x6E), to, 0, from);
        self.vex((2, 0x05, 0x59), to, 0, Place::Register(to));
    }

    pub(super) fn load_lanes(&mut self, width: Width, to: Ymm, from: Place) {
        let vex = match width {
            Width::One => (2, 0x05, 0x22),
            Width::Four => (2, 0x05, 0x25),
            Width::Eight => (1, 0x06, 0x6F),
        };
        self.vex(vex, to, 0, from);
    }

    /// In cells of four bytes or eight.
    pub(super) fn store_lanes(&mut self, width: Width, to: Place, from: Ymm, spare: Ymm) {
        if width == Width::Eight {
            return self.vex((1, 0x06, 0x7F), from, 0, to);
        }
        // The low halves come together, first within each half of the vector.
        for (vex, from) in [((1, 0x05, 0x70), from), ((3, 0x85, 0x00), spare)] {
            self.vex(vex, spare, 0, Place::Register(from));
            self.bytes.push(0b1000);
        }
        self.vex((1, 0x02, 0x7F), spare, 0, to);
    }

    pub(super) fn lanewise(&mut self, op: Lanewise, [to, a, b]: [Ymm; 3]) {
        self.vex(
            (if op == Lanewise::Greater { 2 } else { 1 }, 0x05, op as u8),
            to,
            a,
            Place::Register(b),
        );
    }

    /// Each lane is that of `b` where the mask's is negative, and otherwise that of `a`.
    pub(super) fn blend(&mut self, [to, a, b]: [Ymm; 3], mask: Ymm) {
        self.vex((3, 0x05, 0x4B), to, a, Place::Register(b));
        self.bytes.push(mask << 4);
    }

    /// It leaves the flags as `NotEqual` if some lane is negative, and clears the vectors' high halves.
    pub(super) fn end_lanes(&mut self, tested: Ymm) {
        self.vex((2, 0x05, 0x0F), tested, 0, Place::Register(tested));
        self.bytes.extend([0xC5, 0xF8, 0x77]);
    }

    pub(super) fn ret(&mut self) {
        self.bytes.push(0xC3);
    }
}
