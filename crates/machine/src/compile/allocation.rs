//! Gives a function's registers their places in its frame, after removing the code that it does not need.
//!
//! This is priority-based colouring of live intervals: the registers that loops use most get the
//! first places, which are the fast ones.

use super::builder::{Line, Pin};
use crate::code::{FAST_REGISTERS, Instruction, Label, LibraryCall, Operand, Register};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// How often a loop is taken to go round.
const USUAL_TURNS: f64 = 8.0;

/// One function's code.
pub(super) struct Listing<'a> {
    pub(super) lines: Vec<Line>,
    pub(super) calls: &'a mut [LibraryCall],
    pub(super) registers: usize,
    pub(super) pins: &'a [(Register, Pin)],
}

/// Instruction `i` reads at the time `2 * i`, and writes just after.
#[derive(Clone, Copy, Default)]
struct Interval {
    first: usize,
    last: usize,
    weight: f64,
}

/// The register that an instruction sets, and the operands that it reads.
fn parts<'a>(
    line: &'a mut Line,
    calls: &'a mut [LibraryCall],
) -> (Option<&'a mut Register>, Vec<&'a mut Operand>) {
    use Instruction::*;
    let Line::Do(instruction) = line else { return (None, Vec::new()) };
    match instruction {
        Move(to, a) | Unary(_, to, a) | Length(to, a) => (Some(to), vec![a]),
        Pure(_, to, a, b) | Binary(_, to, a, b) | Load(_, to, a, b) => (Some(to), vec![a, b]),
        Branch(_, a, b, _) | Push(a, b) => (None, vec![a, b]),
        Store(_, a, b, c) | Check(a, b, c) => (None, vec![a, b, c]),
        CountMany(a) => (None, vec![a]),
        Read(to, cell) => (Some(to), vec![&mut cell.index]),
        Write(cell, value) => (None, vec![&mut cell.index, value]),
        Library(at) => {
            let call = &mut calls[*at as usize];
            (Some(&mut call.to), call.arguments.iter_mut().collect())
        }
        Jump(_) | Count(_) | Tick(_) | Call { .. } | Return | Fail => (None, Vec::new()),
    }
}

pub(super) fn target(line: &mut Line) -> Option<&mut Label> {
    match line {
        Line::Do(Instruction::Branch(.., label) | Instruction::Jump(label)) => Some(label),
        _ => None,
    }
}

impl Listing<'_> {
    /// It gives how many registers its instructions may name. Its frame has room for `lists` lists too.
    pub(super) fn allocate(&mut self, lists: usize) -> usize {
        while self.remove_dead_code() {}
        self.shorten_jumps();
        self.coalesce();
        let most_pinned = |of_own: bool| {
            let place = |&(_, pin): &(Register, Pin)| match pin {
                Pin::Parameter(at) => of_own.then_some(at + 1),
                Pin::Argument(at) => (!of_own).then_some(at + 1),
            };
            FAST_REGISTERS + self.pins.iter().filter_map(place).max().unwrap_or(0)
        };
        let (reserved, beyond) = (FAST_REGISTERS..most_pinned(true), most_pinned(false));
        let mut intervals = self.intervals();
        self.pins.iter().for_each(|&(register, _)| intervals[register as usize] = None);
        let mut order: Vec<_> =
            (0..).zip(intervals).filter_map(|(at, it)| Some((at, it?))).collect();
        order.sort_by(|a: &(usize, _), b| b.1.weight.total_cmp(&a.1.weight));
        // For each place, the last time of each interval that it holds, by the first.
        let mut taken = vec![BTreeMap::new(); reserved.end as usize];
        let is_free = |times: &BTreeMap<usize, usize>, first, last| {
            times.range(..=last).next_back().is_none_or(|(_, &end)| end < first)
        };
        let mut places = vec![0; self.registers];
        for (register, Interval { first, last, .. }) in order {
            let fits =
                |&at: &usize| !reserved.contains(&(at as u32)) && is_free(&taken[at], first, last);
            let place = (0..taken.len()).find(fits).unwrap_or(taken.len());
            taken.resize(taken.len().max(place + 1), BTreeMap::new());
            taken[place].insert(first, last);
            places[register] = place as Register;
        }
        let size = taken.len().max(lists) as u32 + 1;
        for &(register, pin) in self.pins {
            places[register as usize] = FAST_REGISTERS
                + match pin {
                    Pin::Parameter(at) => at,
                    Pin::Argument(at) => size + at,
                };
        }
        for (at, line) in self.lines.iter_mut().enumerate() {
            if let Line::Do(Instruction::Call { frame, live, .. }) = line {
                let is_live = |place: &usize| !is_free(&taken[*place], 2 * at, 2 * at);
                (*frame, *live) =
                    (size, (0..FAST_REGISTERS as usize).filter(is_live).map(|it| 1 << it).sum());
            }
        }
        self.rename(&places);
        (size + beyond) as usize
    }

    fn rename(&mut self, names: &[Register]) {
        for line in &mut self.lines {
            let (to, operands) = parts(line, self.calls);
            to.into_iter().for_each(|to| *to = names[*to as usize]);
            for operand in operands {
                *operand = operand.register().map_or(*operand, |it| names[it as usize].into());
            }
        }
        self.lines.retain(
            |line| !matches!(*line, Line::Do(Instruction::Move(to, from)) if from == to.into()),
        );
    }

    /// Where one register is a copy of another for as long as it lives, they become the same.
    fn coalesce(&mut self) {
        let (intervals, mut written) = (self.intervals(), vec![Vec::new(); self.registers]);
        for (at, line) in self.lines.iter_mut().enumerate() {
            parts(line, self.calls)
                .0
                .into_iter()
                .for_each(|to| written[*to as usize].push(2 * at + 1));
        }
        // One that has taken in another keeps its own name.
        let (mut names, mut is_taken) =
            (Vec::from_iter(0..self.registers as Register), vec![false; self.registers]);
        self.pins.iter().for_each(|&(register, _)| is_taken[register as usize] = true);
        let is_pinned = is_taken.clone();
        for (at, line) in self.lines.iter().enumerate() {
            let Line::Do(Instruction::Move(to, from)) = *line else { continue };
            let Some(from) = from.register() else { continue };
            // The copy is set by this move, or else just before it.
            for (copy, kept, time) in [(to, from, 2 * at + 1), (from, to, (2 * at).wrapping_sub(1))]
            {
                let (copy, kept) = (copy as usize, names[kept as usize] as usize);
                let Some(Interval { last, .. }) = intervals[copy] else { continue };
                let is_meanwhile = |&it: &usize| it != 2 * at + 1 && (time..=last).contains(&it);
                if !is_taken[copy]
                    && !is_pinned[kept]
                    && written[copy] == [time]
                    && !written[kept].iter().any(is_meanwhile)
                {
                    (names[copy], is_taken[copy], is_taken[kept]) = (kept as Register, true, true);
                    written[kept].extend((time < 2 * at).then_some(time));
                    break;
                }
            }
        }
        self.rename(&names);
    }

    /// True if it removed something.
    fn remove_dead_code(&mut self) -> bool {
        let (mut is_read, before) = (vec![false; self.registers], self.lines.len());
        self.pins.iter().for_each(|&(register, _)| is_read[register as usize] = true);
        for line in &mut self.lines {
            // An induction variable is not needed for its own sake.
            let own =
                if let Line::Do(Instruction::Pure(_, to, ..)) = *line { Some(to) } else { None };
            let registers = parts(line, self.calls).1.into_iter().filter_map(|it| it.register());
            registers.filter(|&it| Some(it) != own).for_each(|it| is_read[it as usize] = true);
        }
        self.lines.retain(|line| match *line {
            Line::Do(
                Instruction::Move(to, _)
                | Instruction::Pure(_, to, ..)
                | Instruction::Read(to, _)
                | Instruction::Length(to, _),
            ) => is_read[to as usize],
            _ => true,
        });
        self.lines.len() < before
    }

    /// Drops a jump to the next instruction, and makes one instruction of a branch over a jump.
    fn shorten_jumps(&mut self) {
        let mut kept: Vec<Line> = Vec::new();
        for (at, &line) in self.lines.iter().enumerate() {
            let is_next = |label| {
                let labels = self.lines[at + 1..]
                    .iter()
                    .map_while(|it| if let Line::Label(it) = it { Some(*it) } else { None });
                { labels }.any(|it| it == label)
            };
            match (kept.last_mut(), line) {
                (_, Line::Do(Instruction::Jump(label))) if is_next(label) => {}
                (
                    Some(Line::Do(Instruction::Branch(op, _, _, over))),
                    Line::Do(Instruction::Jump(label)),
                ) if is_next(*over) => {
                    (*op, *over) = (op.opposite().unwrap_or(*op), label);
                }
                _ => kept.push(line),
            }
        }
        self.lines = kept;
    }

    /// The first and the last line of each loop, the inner ones first.
    fn loops(&mut self) -> Vec<[usize; 2]> {
        let (mut placed, mut loops) = (FxHashMap::default(), Vec::new());
        for (at, line) in self.lines.iter_mut().enumerate() {
            if let Line::Label(label) = *line {
                placed.insert(label, at);
            }
            loops
                .extend(target(line).and_then(|label| placed.get(label)).map(|&start| [start, at]));
        }
        loops
    }

    fn intervals(&mut self) -> Vec<Option<Interval>> {
        let (loops, mut weights) = (self.loops(), vec![1.0; self.lines.len()]);
        for &[start, end] in &loops {
            weights[start..=end].iter_mut().for_each(|weight| *weight *= USUAL_TURNS);
        }
        let mut intervals = vec![None; self.registers];
        for (at, line) in self.lines.iter_mut().enumerate() {
            let (to, operands) = parts(line, self.calls);
            let reads = operands.into_iter().filter_map(|it| Some((it.register()?, 2 * at)));
            for (register, time) in reads.chain(to.map(|to| (*to, 2 * at + 1))) {
                let interval = intervals[register as usize]
                    .get_or_insert(Interval { first: time, ..Interval::default() });
                (interval.last, interval.weight) = (time, interval.weight + weights[at]);
            }
        }
        // What a loop reads from before it is needed on every turn.
        for [start, end] in loops {
            for it in intervals
                .iter_mut()
                .flatten()
                .filter(|it| it.first < 2 * start && it.last > 2 * start)
            {
                it.last = it.last.max(2 * end + 1);
            }
        }
        intervals
    }
}
