//! Plays one move: what it leaves, or which rule it breaks.

use super::eval::{Env, slot_at};
use super::grid::Grid;
use super::layout::assemble;
use super::model::{Assignment, Clause, Move, Part, Rules};
use super::value::Numbers;
use super::view::sort;
use base::budget::Meter;
use base::error::{Fault, Quantity};
use base::outcome::Value;
use base::{Int, Result};

/// Up to this many numbers, a result is too small to be worth counting against the budget.
const UNCOUNTED: usize = 1 << 12;

/// What a move leaves: some parts, each a state with a number of copies.
#[derive(Default)]
pub struct Successor {
    numbers: Vec<Int>,
    /// For each part: where its numbers end, and how many copies there are.
    parts: Vec<(usize, Int)>,
    /// Whether the same player moves next.
    pub is_again: bool,
    /// What the move adds to the score, in a game that has one.
    pub points: Option<Int>,
    /// For the part that is being made: the slots that have been assigned, and the arrays that
    /// have been given whole lists.
    assigned: Vec<bool>,
    replaced: Vec<(usize, Numbers)>,
    scratch: Env,
}

/// The rule that makes a move illegal.
pub enum Breach<'a> {
    Guard(&'a Clause),
    /// With the index of the part.
    Negative(usize),
    Require(&'a Clause),
}

impl Successor {
    /// Each part's state and number of copies, which is never 0.
    pub fn parts(&self) -> impl Iterator<Item = (&[Int], &Int)> {
        (0..self.parts.len()).map(|part| (self.state(part), &self.parts[part].1))
    }

    #[inline]
    fn state(&self, part: usize) -> &[Int] {
        state_of(&self.numbers, &self.parts, part)
    }

    /// The name of the first negative number of a part.
    pub(super) fn negative_in(&self, rules: &Rules, part: usize) -> String {
        let state = self.state(part);
        rules.slot_name_at(state, rules.negative_slot(state).unwrap_or(0))
    }

    pub fn bytes(&self) -> usize {
        let numbers = self.numbers.capacity() + 2 * self.parts.capacity();
        size_of::<Int>() * numbers + self.scratch.bytes() + self.assigned.capacity()
    }

    /// The value of the sum of the parts. `None` where it takes Grundy values, and those are not given.
    pub fn value(
        &self,
        mut value_of: impl FnMut(&[Int]) -> Result<Value>,
    ) -> Result<Option<Value>> {
        let mut sum = Some(Value::Nimber(Int::ZERO));
        // Two equal parts cancel.
        for (state, _) in self.parts().filter(|(_, copies)| copies.is_odd()) {
            let value = value_of(state)?;
            sum = sum.and_then(|sum| sum.plus(value));
        }
        Ok(sum)
    }

    /// Plays a move whose choices are in `env`. If it is illegal, says why.
    pub fn play<'a>(
        &mut self,
        rules: &'a Rules,
        kind: &'a Move,
        env: &mut Env,
        meter: &Meter,
    ) -> Result<Option<Breach<'a>>> {
        if let Some(guard) = &kind.guard
            && !env.holds(&guard.expr, meter)?
        {
            return Ok(Some(Breach::Guard(guard)));
        }
        self.numbers.clear();
        self.parts.clear();
        for part in &kind.parts {
            if part.loops.is_empty() {
                self.add_part(rules, part, env, meter)?;
            } else {
                let mut add = |env: &mut Env| self.add_part(rules, part, env, meter).map(|()| true);
                env.each(&part.loops, meter, &mut add)?;
            }
        }
        if self.numbers.iter().any(Int::is_negative) {
            let is_negative = |&part: &usize| rules.negative_slot(self.state(part)).is_some();
            if let Some(part) = (0..self.parts.len()).find(is_negative) {
                return Ok(Some(Breach::Negative(part)));
            }
        }
        if !rules.is_plain() {
            self.pass_turn(rules, kind, env, meter)?;
        }
        if rules.restricts_arrays {
            let mut start = 0;
            for &(end, _) in &self.parts {
                rules.tidy(&mut self.numbers[start..end], meter)?;
                start = end;
            }
        }
        if !rules.requires.is_empty() {
            for part in 0..self.parts.len() {
                self.scratch.load(rules, state_of(&self.numbers, &self.parts, part));
                if let Some(clause) = rules.broken_require(&mut self.scratch, meter)? {
                    return Ok(Some(Breach::Require(clause)));
                }
            }
        }
        self.points = rules.goal.has_score.then(|| points(rules, kind, env, meter)).transpose()?;
        Ok(None)
    }

    fn pass_turn(
        &mut self,
        rules: &Rules,
        kind: &Move,
        env: &mut Env,
        meter: &Meter,
    ) -> Result<()> {
        let again = kind.effects.again.as_ref();
        self.is_again = again.map_or(Ok(false), |again| env.holds(again, meter))?;
        if rules.goal.has_turn && !self.is_again {
            let mut start = 0;
            for &(end, _) in &self.parts {
                self.numbers[start] = Int::from(1 - rules.turn(&env.slots));
                start = end;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add_part(&mut self, rules: &Rules, part: &Part, env: &mut Env, meter: &Meter) -> Result<()> {
        let start = self.numbers.len();
        let width = env.state().len();
        self.make_room(width, meter)?;
        self.numbers.extend_from_slice(env.state());
        self.assigned.clear();
        self.assigned.resize(width, false);
        self.replaced.clear();
        for assignment in &part.assignments {
            let mut assign =
                |env: &mut Env| self.assign(rules, assignment, start, env, meter).map(|()| true);
            if assignment.loops.is_empty() {
                assign(env)?;
            } else {
                env.each(&assignment.loops, meter, &mut assign)?;
            }
        }
        if !self.replaced.is_empty() {
            self.put_in_lists(rules, start, env, meter)?;
        }
        let copies = match &part.copies {
            Some(copies) => env.value(copies, meter)?,
            None => Int::ONE,
        };
        if copies.is_negative() {
            return Err(Fault::Negative(Quantity::Copies, copies).into());
        }
        if copies.is_zero() {
            self.numbers.truncate(start);
        } else {
            self.parts.push((self.numbers.len(), copies));
        }
        Ok(())
    }

    #[inline]
    fn make_room(&self, more: usize, meter: &Meter) -> Result<()> {
        let numbers = self.numbers.len() + 2 * self.parts.len() + more;
        if numbers > UNCOUNTED {
            meter.afford(2 * size_of::<Int>() * numbers)?;
        }
        meter.tick(1 + more)
    }

    /// Makes one assignment in the part whose numbers begin at `start`.
    #[inline(always)]
    fn assign(
        &mut self,
        rules: &Rules,
        assignment: &Assignment,
        start: usize,
        env: &mut Env,
        meter: &Meter,
    ) -> Result<()> {
        let slots = env.layout.slots(assignment.variable);
        let slot = match &assignment.index {
            Some(index) => slot_at(&slots, &env.value(index, meter)?)?,
            None if rules.variables[assignment.variable].is_array() => {
                return self.replace(rules, assignment, env, meter);
            }
            None => slots.start,
        };
        if std::mem::replace(&mut self.assigned[slot], true) {
            return Err(Fault::AssignedTwice(rules.slot_name_at(env.state(), slot)).into());
        }
        self.numbers[start + slot] = env.value(&assignment.value, meter)?;
        Ok(())
    }

    /// Notes the list that replaces an array.
    #[inline(never)]
    fn replace(
        &mut self,
        rules: &Rules,
        assignment: &Assignment,
        env: &mut Env,
        meter: &Meter,
    ) -> Result<()> {
        let variable = assignment.variable;
        let elements = &mut self.assigned[env.layout.slots(variable)];
        if elements.contains(&true) || self.replaced.iter().any(|(array, _)| *array == variable) {
            return Err(Fault::AssignedTwice(rules.variables[variable].name.clone()).into());
        }
        elements.fill(true);
        let list = env.list(&assignment.value, meter)?;
        rules.check_length(variable, &list)?;
        let (declared, old) = (&rules.variables[variable], env.variable(variable));
        let name = || declared.name.clone();
        if declared.is_grid() && !Grid::of(&list).has_shape_of(Grid::of(old)) {
            return Err(Fault::Reshaped(name()).into());
        }
        if !declared.lengths.is_empty() && list.len() != old.len() {
            let (length, found) = (old.len(), list.len());
            return Err(Fault::WrongLength { name: name(), length, found }.into());
        }
        self.replaced.push((variable, list));
        Ok(())
    }

    /// Lays out the last part again, with the arrays that were replaced.
    #[inline(never)]
    fn put_in_lists(
        &mut self,
        rules: &Rules,
        start: usize,
        env: &Env,
        meter: &Meter,
    ) -> Result<()> {
        self.make_room(self.replaced.iter().map(|(_, list)| list.len()).sum(), meter)?;
        let others = self.numbers.split_off(start);
        let numbers_of = |variable: usize| {
            let list = self.replaced.iter().find(|(array, _)| *array == variable);
            list.map_or(&others[env.layout.slots(variable)], |(_, list)| list)
        };
        assemble(&rules.variables, numbers_of, &mut self.numbers);
        self.replaced.clear();
        Ok(())
    }
}

/// What a legal move adds to the score.
fn points(rules: &Rules, kind: &Move, env: &mut Env, meter: &Meter) -> Result<Int> {
    let Some(points) = &kind.effects.points else { return Ok(Int::ZERO) };
    let points = env.value(points, meter)?;
    Ok(if kind.effects.is_gain && rules.turn(&env.slots) == 1 { -&points } else { points })
}

#[inline]
fn state_of<'a>(numbers: &'a [Int], parts: &[(usize, Int)], part: usize) -> &'a [Int] {
    let start = if part == 0 { 0 } else { parts[part - 1].0 };
    &numbers[start..parts[part].0]
}

impl Rules {
    /// Refuses a list of the wrong length for an array of a fixed one.
    pub(super) fn check_length(&self, variable: usize, list: &[Int]) -> Result<()> {
        let variable = self.declared(variable);
        match variable.extent.length() {
            Some(length) if length != list.len() => {
                let name = variable.name.clone();
                Err(Fault::WrongLength { name, length, found: list.len() }.into())
            }
            _ => Ok(()),
        }
    }

    /// Sorts the sorted arrays of a state, and refuses a word with a number that is no letter.
    pub(super) fn tidy(&self, state: &mut [Int], meter: &Meter) -> Result<()> {
        let layout = self.layout_of(state);
        let mut variables = 0..self.variables.len();
        variables.try_for_each(|index| self.tidy_one(index, &mut state[layout.slots(index)], meter))
    }

    pub(super) fn tidy_one(
        &self,
        variable: usize,
        numbers: &mut [Int],
        meter: &Meter,
    ) -> Result<()> {
        self.check_letters(variable, numbers)?;
        match self.declared(variable) {
            declared if !declared.is_sorted => {}
            declared if declared.is_grid() => {
                let sorted = Grid::of(numbers).sorted(true, meter)?;
                numbers.clone_from_slice(&sorted);
            }
            _ => sort(numbers, meter)?,
        }
        Ok(())
    }

    pub(super) fn check_letters(&self, variable: usize, numbers: &[Int]) -> Result<()> {
        let Some(value) = self.non_letter(variable, numbers).cloned() else { return Ok(()) };
        let name = self.declared(variable).name.clone();
        Err(Fault::NotALetter { name, value, alphabet: self.alphabet.text() }.into())
    }
}
