//! Interprets instructions, with every index checked. This says what native code must do.

use crate::code::{Array, Cell, Code, Instruction};
use crate::heap::{Handle, Heap};
use base::Int;
use base::budget::Meter;
use rules::operator::{Binary, Unary};

/// A recursion that needs more fails, since it may well be going round a cycle.
const MOST_REGISTERS: usize = 1 << 23;

pub(crate) struct Processor {
    /// The frames of the open calls, and where the latest starts.
    pub(crate) registers: Vec<i64>,
    pub(crate) frame: usize,
    pub(crate) next: usize,
    /// The steps that may still be taken before the next payment.
    pub(crate) fuel: i64,
    pub(crate) heap: Heap,
    pub(crate) arena: Vec<i64>,
}

/// What the instruction that has just been passed needs of the machine.
pub(crate) enum Need {
    Nothing,
    Payment,
    Library(usize),
    End,
}

impl Processor {
    /// Runs one instruction, or else as many as need nothing. `None` is a fault.
    #[inline]
    pub(crate) fn follow<const ONLY_ONE: bool>(
        &mut self,
        code: &Code,
        meter: &Meter,
    ) -> Option<Need> {
        use Instruction as I;
        let (registers, heap) = (&mut self.registers[self.frame..], &mut self.heap);
        let (mut next, mut fuel) = (self.next, self.fuel);
        let last = loop {
            let (instruction, get) = (&code.instructions[next], |it| code.word(registers, it));
            next += 1;
            match *instruction {
                I::Move(to, from) => registers[to as usize] = get(from),
                I::Pure(op, to, a, b) => registers[to as usize] = op.apply(get(a), get(b)),
                I::Binary(op, to, a, b) => {
                    let (a, b) = (get(a), get(b));
                    registers[to as usize] =
                        op.apply_small(a, b).or_else(|| binary(op, a, b, meter))?;
                }
                I::Unary(op, to, a) => {
                    fuel -= steps_of(op, get(a));
                    registers[to as usize] = op.apply(&Int::of(get(a)), meter).ok()?.small()?;
                }
                I::Length(to, list) => registers[to as usize] = heap.words(get(list)).len() as i64,
                I::Check(value, least, most) => {
                    (get(least)..=get(most)).contains(&get(value)).then_some(())?
                }
                I::Read(to, cell) => {
                    let (array, index) = locate(code, cell, get(cell.index));
                    registers[to as usize] = array.width.get(&self.arena[array.start..], index)?;
                }
                I::Write(cell, value) => {
                    let (array, index) = locate(code, cell, get(cell.index));
                    array
                        .width
                        .set(&mut self.arena[array.start..], index, get(value))
                        .expect("the value has been checked");
                }
                I::Load(width, to, list, index) => {
                    registers[to as usize] =
                        width.get(heap.words(get(list)), get(index).try_into().ok()?)?;
                }
                I::Store(width, list, index, value) => {
                    let words = &mut heap.objects[get(list) as Handle].words;
                    width.set(words, get(index).try_into().ok()?, get(value))?;
                }
                I::Push(list, word) => {
                    if heap.objects[get(list) as Handle].words.push(get(word)) {
                        heap.count(get(list) as Handle);
                    }
                }
                I::Branch(op, a, b, label) => {
                    if op.apply_small(get(a), get(b)) == Some(1) {
                        next = label as usize;
                    }
                }
                I::Jump(label) => next = label as usize,
                I::Count(steps) => fuel -= i64::from(steps),
                I::CountMany(steps) => fuel -= get(steps),
                I::Tick(steps) => {
                    fuel -= i64::from(steps);
                    if fuel < 0 {
                        break Some(instruction);
                    }
                }
                I::Call { .. } | I::Return | I::Library(_) => break Some(instruction),
                I::Fail => return None,
            }
            if ONLY_ONE {
                break None;
            }
        };
        (self.next, self.fuel) = (next, fuel);
        match last.copied() {
            Some(I::Tick(_)) => return Some(Need::Payment),
            Some(I::Library(at)) => return Some(Need::Library(at as usize)),
            Some(I::Return) if self.frame == 0 => return Some(Need::End),
            Some(I::Return) => {
                let call = self.registers[self.frame - 1] as usize;
                let I::Call { frame, .. } = code.instructions[call] else { return None };
                (self.next, self.frame) = (call + 1, self.frame - frame as usize);
            }
            Some(I::Call { label, frame, .. }) => {
                (self.next, self.frame) = (label as usize, self.frame + frame as usize);
                self.registers[self.frame - 1] = next as i64 - 1;
                if self.registers.len() < self.frame + code.span {
                    (self.frame < MOST_REGISTERS).then_some(())?;
                    self.registers.resize(self.frame + self.frame / 4 + code.span, 0);
                }
            }
            _ => {}
        }
        Some(Need::Nothing)
    }
}

/// Native code takes it on trust that the index is within the array.
#[inline(always)]
fn locate(code: &Code, cell: Cell, index: i64) -> (&Array, usize) {
    let (array, index) =
        (&code.arrays[cell.array as usize], index.wrapping_add(cell.offset.into()));
    assert!((index as u64) < array.length as u64, "the index has been checked");
    (array, index as usize)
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
        Unary::Lowbit | Unary::IsPowerOfTwo => 1,
        // Native code has these, so they are paid for ahead.
        Unary::Popcount | Unary::TrailingZeros | Unary::BitLength | Unary::Isqrt => 0,
        _ => 3 * bits,
    }
}
