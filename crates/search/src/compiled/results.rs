//! Makes the result of a compiled move, once its choices are in their registers.

use super::machine::{Machine, places};
use super::program::{Assignment, Part, Program};

/// The results of the moves that are being followed, the latest last. Each part is a row: a word
/// for each variable, as a register would hold it, and then its number of copies.
#[derive(Default)]
pub(super) struct Results {
    pub(super) rows: Vec<i64>,
    /// The places of the elements that the latest part has assigned.
    assigned: Vec<usize>,
}

impl Results {
    /// Adds the rows of a move, and says whether it is legal.
    #[inline(always)]
    pub(super) fn add(&mut self, program: &Program, parts: &[Part], machine: &mut Machine) -> bool {
        let first = self.rows.len();
        let mut is_natural = true;
        for part in parts {
            if part.loops.each.is_empty() {
                is_natural &= self.add_part(program, part, machine);
            } else {
                is_natural &= self.add_parts(program, part, machine);
            }
        }
        is_natural && (program.requires.is_empty() || self.meet_requires(program, first, machine))
    }

    #[inline(never)]
    fn add_parts(&mut self, program: &Program, part: &Part, machine: &mut Machine) -> bool {
        // A running loop drops the lists that its body makes, so its turns are listed first.
        let plan = part.loops.plan(machine, |_| true);
        let mut is_natural = true;
        for turn in 0..part.loops.turns(plan) {
            machine.check(machine.meter.afford(2 * size_of_val(&*self.rows)));
            if !machine.tick(1) {
                break;
            }
            part.loops.enter(plan, turn, machine);
            is_natural &= self.add_part(program, part, machine);
        }
        is_natural
    }

    /// False if the part has a negative number.
    #[inline(always)]
    fn add_part(&mut self, program: &Program, part: &Part, machine: &mut Machine) -> bool {
        let row = self.rows.len();
        let width = program.variables.len();
        self.rows.extend(machine.registers[..width].iter().copied());
        for array in part.arrays.iter().filter(|array| array.is_edited) {
            self.rows[row + array.variable] = machine.copy(self.rows[row + array.variable]);
        }
        // The sign of this shows whether any number is negative.
        let mut signs = 0;
        for assignment in &part.assignments {
            match assignment {
                Assignment::Number { variable, value } => {
                    self.rows[row + variable] = value.read(machine);
                    signs |= self.rows[row + variable];
                }
                Assignment::List { variable, value } => {
                    self.rows[row + variable] = value.read(machine)
                }
                Assignment::Element { variable, index, value, loops } => {
                    let list = places(self.rows[row + variable]);
                    loops.run(machine, |machine| {
                        let (index, value) = (index.read(machine), value.read(machine));
                        match usize::try_from(index).ok().and_then(|index| list.clone().nth(index))
                        {
                            Some(place) if self.assigned.len() < machine.lists.len() => {
                                machine.lists[place] = value;
                                self.assigned.push(place);
                                true
                            }
                            _ => machine.stop(),
                        }
                    });
                }
            }
        }
        if !part.arrays.is_empty() {
            signs |= self.finish_arrays(program, part, row, machine);
        }
        match part.copies.read(machine) {
            0 => {
                self.rows.truncate(row);
                return true;
            }
            ..0 => drop(machine.give_up()),
            copies => self.rows.push(copies),
        }
        signs >= 0
    }

    /// Checks and sorts the arrays of a row. The result is negative if one of their numbers is.
    fn finish_arrays(
        &mut self,
        program: &Program,
        part: &Part,
        row: usize,
        machine: &mut Machine,
    ) -> i64 {
        self.assigned.sort_unstable();
        if self.assigned.windows(2).any(|pair| pair[0] == pair[1]) {
            machine.give_up();
        }
        self.assigned.clear();
        let mut signs = 0;
        for array in &part.arrays {
            let list = &mut self.rows[row + array.variable];
            let numbers = machine.list(*list);
            let bits = numbers.iter().fold(0, |bits, number| bits | number);
            signs |= bits;
            let has_non_letter = array.is_word
                && !(0..program.letters).contains(&bits)
                && numbers.iter().any(|&number| number >= program.letters);
            if has_non_letter || array.length.is_some_and(|length| length != numbers.len()) {
                machine.give_up();
            }
            if array.is_sorted {
                *list = machine.sorted(*list);
            }
        }
        signs
    }

    #[inline(never)]
    fn meet_requires(&self, program: &Program, first: usize, machine: &mut Machine) -> bool {
        machine.is_running()
            && self.rows[first..]
                .chunks(program.variables.len() + 1)
                .all(|row| program.admits(|_, variable| row[variable], machine))
    }
}
