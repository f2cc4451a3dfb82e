//! Lists the legal moves of a state, lazily and in order.

use super::eval::{Env, Members};
use super::expr::{Expr, Loop};
use super::model::{Choice, Move, Rules};
use super::narrow::{MISSES_BEFORE_SKIP, PartialMove, Pick};
use super::successor::Successor;
use base::budget::{Lease, Meter};
use base::error::{Fault, Place, Recover};
use base::numbers::divisors;
use base::{Error, Int, Result};
use rustc_hash::FxHashSet;

/// A shorter range is walked, even where only divisors in it are legal.
const LONGEST_WALK: i64 = 64;
/// Factoring a longer number may never end, so it is tried only where walking would not end either.
const MOST_BITS_FACTORED: usize = 64;
const MOST_BITS_WALKED: usize = 20;
/// The misses allowed to a level after intervals have skipped a long stretch of it.
const MISSES_AFTER_LONG_SKIP: u32 = 2;
/// How many choices an error shows.
const MOST_SHOWN: usize = 20;
/// About what an element of an array choice takes: its row of the plan, its level and its value.
const BYTES_PER_ELEMENT: usize = 200;

/// One number being chosen: a choice, or an element of an array choice.
#[derive(Debug)]
struct Level {
    choice: usize,
    element: usize,
    values: Members,
    /// Members tried since the last legal move.
    misses: u32,
    /// How many misses to allow before skipping ahead by intervals.
    misses_allowed: u32,
}

/// Walks the choices of one kind of move, like an odometer.
#[derive(Default)]
pub struct Odometer {
    pub env: Env,
    levels: Vec<Level>,
    /// For each array choice, a row for each element: its index, then its loop variables.
    plans: Vec<Vec<Int>>,
    started: bool,
    lease: Lease,
}

impl Odometer {
    /// About how much memory it owns.
    pub fn bytes(&self) -> usize {
        let members: usize = self.levels.iter().map(|level| level.values.bytes()).sum();
        self.env.bytes() + size_of::<Level>() * self.levels.capacity() + members
    }

    pub fn rewind(&mut self) {
        self.levels.clear();
        self.started = false;
    }

    /// Moves on to the next legal move, whose choices are then in `env`. False when there is none.
    pub fn advance(
        &mut self,
        rules: &Rules,
        kind: &Move,
        to: &mut Successor,
        meter: &Meter,
    ) -> Result<bool> {
        // The first call starts at the first choice, and a later one by changing the last.
        let mut deeper = !self.started;
        if !rules.is_mover(kind, &self.env.slots) {
            return Ok(false);
        }
        self.started = true;
        loop {
            let all_chosen = deeper && !self.open_level(kind, true, meter)?;
            if all_chosen && to.play(rules, kind, &mut self.env, meter)?.is_none() {
                for level in &mut self.levels {
                    level.misses = 0;
                }
                return Ok(true);
            }
            if self.levels.is_empty() {
                return Ok(false);
            }
            deeper = self.turn(rules, kind, meter)?;
        }
    }

    /// Starts on the next number to choose. False if all are chosen. With `narrow`, values that
    /// are plainly illegal may be left out.
    fn open_level(&mut self, kind: &Move, narrow: bool, meter: &Meter) -> Result<bool> {
        let (mut index, mut element) = match self.levels.last() {
            Some(last) if kind.choices[last.choice].elements.is_some() => {
                (last.choice, last.element + 1)
            }
            Some(last) => (last.choice + 1, 0),
            None => (0, 0),
        };
        while let Some(choice) = kind.choices.get(index) {
            if self.enter_element(choice, index, element, meter)? {
                let values = self.values_of(choice, meter)?;
                let values =
                    if narrow { self.only_divisors(choice, values, meter)? } else { values };
                self.levels.push(Level {
                    choice: index,
                    element,
                    values,
                    misses: 0,
                    misses_allowed: MISSES_BEFORE_SKIP,
                });
                return Ok(true);
            }
            index += 1;
            element = 0;
        }
        Ok(false)
    }

    /// A named list is put in place here, and then counts as a choice of one number.
    #[inline]
    fn values_of(&mut self, choice: &Choice, meter: &Meter) -> Result<Members> {
        match choice.named_value() {
            Some(list) if list.kind().is_compound() => {
                let list = self.env.list(list, meter)?;
                self.env.set_named(choice.local, list);
                Ok(Members::only(Int::ZERO))
            }
            Some(value) => self.env.value(value, meter).map(Members::only),
            None => self.env.members(&choice.domain, meter),
        }
    }

    /// Sets the loop variables for an element of an array choice. False past the last element.
    fn enter_element(
        &mut self,
        choice: &Choice,
        at: usize,
        element: usize,
        meter: &Meter,
    ) -> Result<bool> {
        let Some((index, loops)) = &choice.elements else { return Ok(true) };
        if element == 0 {
            self.plan(choice, at, index, loops, meter)?;
        }
        let row = 1 + loops.len();
        let Some(values) = self.plans[at].get(element * row + 1..(element + 1) * row) else {
            return Ok(false);
        };
        for (each, value) in loops.iter().zip(values) {
            self.env.set_local(each.local, value.clone());
        }
        Ok(true)
    }

    /// Lists the elements of the array choice that has the place `at` among the choices.
    fn plan(
        &mut self,
        choice: &Choice,
        at: usize,
        index: &Expr,
        loops: &[Loop],
        meter: &Meter,
    ) -> Result<()> {
        if self.plans.len() <= at {
            self.plans.resize(at + 1, Vec::new());
        }
        let plan = &mut self.plans[at];
        plan.clear();
        self.env.elements_mut(choice.local).clear();
        let mut listed = FxHashSet::default();
        self.env.each(loops, meter, &mut |env| {
            let index = env.value(index, meter)?;
            let name = || format!("{}[{}]", choice.name, index.brief());
            if index.is_negative() {
                return Err(Fault::NegativeIndex(name()).into());
            }
            if !listed.insert(index.clone()) {
                return Err(Fault::ChosenTwice(name()).into());
            }
            plan.push(index);
            plan.extend(loops.iter().filter_map(|each| env.local(each.local).cloned()));
            // Every earlier choice may be an array as long as this one.
            self.lease.cover((at + 1) * plan.len() * BYTES_PER_ELEMENT, meter)?;
            Ok(true)
        })?;
        Ok(())
    }

    /// Replaces a long range by the divisors in it, if every legal value divides a known number.
    fn only_divisors(
        &mut self,
        choice: &Choice,
        values: Members,
        meter: &Meter,
    ) -> Result<Members> {
        if let Some(multiple) = &choice.multiple
            && let Members::Range { next, last } = &values
            && *next > Int::ZERO
            && last - next > Int::of(LONGEST_WALK)
            && let Some(multiple) = self.env.value(multiple, meter).unless_faulty()?
            && !multiple.is_zero()
            && (multiple.bit_length() <= MOST_BITS_FACTORED
                || (last - next).bit_length() > MOST_BITS_WALKED)
        {
            let all = divisors(&multiple, meter)?;
            self.lease.cover(size_of_val(&*all), meter)?;
            let within = all.partition_point(|d| d < next)..all.partition_point(|d| d <= last);
            return Ok(Members::List(all.into(), within));
        }
        Ok(values)
    }

    /// Gives the innermost level its next value, or closes it and returns false.
    fn turn(&mut self, rules: &Rules, kind: &Move, meter: &Meter) -> Result<bool> {
        let Some(level) = self.levels.last_mut() else { return Ok(false) };
        level.misses = level.misses.saturating_add(1);
        if level.misses > level.misses_allowed
            && let Members::Range { next, last } = &mut level.values
            && &*last - next > Int::of(MISSES_BEFORE_SKIP.into())
        {
            let pick = Pick { choice: level.choice, element: level.element };
            let partial = PartialMove { rules, kind, env: &self.env, pick };
            let possible = partial.next_possible(next, last, meter)?;
            // Where intervals tell little, ask them less and less often.
            let helped = &possible - next > Int::of(MISSES_BEFORE_SKIP.into());
            level.misses_allowed = if helped {
                MISSES_AFTER_LONG_SKIP
            } else {
                level.misses_allowed.saturating_mul(2)
            };
            level.misses = 0;
            *next = possible;
        }
        let Some(value) = level.values.next() else {
            self.levels.pop();
            return Ok(false);
        };
        meter.tick(value.words())?;
        self.choose(kind, value);
        Ok(true)
    }

    /// Makes each choice as `pick` says, given its name and its domain. False if `pick` gives up.
    pub fn force(
        &mut self,
        kind: &Move,
        mut pick: impl FnMut(&Choice, &Members, &mut Env) -> Result<Option<Int>>,
        meter: &Meter,
    ) -> Result<bool> {
        self.rewind();
        while self.open_level(kind, false, meter)? {
            let level = &self.levels[self.levels.len() - 1];
            let Some(value) = pick(&kind.choices[level.choice], &level.values, &mut self.env)?
            else {
                return Ok(false);
            };
            self.choose(kind, value);
        }
        Ok(true)
    }

    /// Sets the number of the innermost level.
    #[inline]
    fn choose(&mut self, kind: &Move, value: Int) {
        let level = &self.levels[self.levels.len() - 1];
        let choice = &kind.choices[level.choice];
        match &choice.elements {
            None => self.env.set_local(choice.local, value),
            Some((_, loops)) => {
                let index = self.plans[level.choice][level.element * (1 + loops.len())].clone();
                let elements = self.env.elements_mut(choice.local);
                elements.truncate(level.element);
                elements.push((index, value));
            }
        }
    }

    /// The numbers chosen so far, in order.
    pub fn chosen(&self, kind: &Move) -> Vec<(String, Int)> {
        let named = self.levels.iter().filter_map(|level| {
            let choice = Some(&kind.choices[level.choice]).filter(|choice| !choice.is_named)?;
            if choice.elements.is_none() {
                return Some((choice.name.clone(), self.env.local(choice.local)?.clone()));
            }
            let (index, value) = self.env.elements(choice.local).get(level.element)?;
            Some((format!("{}[{index}]", choice.name), value.clone()))
        });
        named.collect()
    }

    /// Says in which move, with which choices and at which state an error arose.
    pub fn locate(&self, rules: &Rules, kind: &Move, error: Error) -> Error {
        let place = || {
            let chosen = self.chosen(kind);
            let chosen = chosen
                .iter()
                .take(MOST_SHOWN)
                .map(|(name, value)| format!("{name} = {}", value.brief()));
            let call = format!("{}({})", kind.name, chosen.collect::<Vec<_>>().join(", "));
            Place::Move { call, state: rules.describe(self.env.state()) }
        };
        error.if_input(place).if_input(|| rules.source.place(kind.span))
    }
}

/// Walks the legal moves of a state, in the order of the file and then of ascending choices.
/// It does not look at the stops.
#[derive(Default)]
pub struct Cursor {
    pub odometer: Odometer,
    /// The index of the current kind of move.
    pub kind: usize,
}

impl Cursor {
    pub fn start(&mut self, rules: &Rules, state: &[Int]) {
        self.odometer.env.load(rules, state);
        self.odometer.rewind();
        self.kind = 0;
    }

    /// Puts the result of the next legal move in `to`. False when there is none.
    pub fn advance(&mut self, rules: &Rules, to: &mut Successor, meter: &Meter) -> Result<bool> {
        while self.kind < rules.moves.len() {
            if self.advance_within_kind(rules, to, meter)? {
                return Ok(true);
            }
            self.next_kind();
        }
        Ok(false)
    }

    #[inline]
    pub fn advance_within_kind(
        &mut self,
        rules: &Rules,
        to: &mut Successor,
        meter: &Meter,
    ) -> Result<bool> {
        meter.tick(1)?;
        let kind = &rules.moves[self.kind];
        self.odometer
            .advance(rules, kind, to, meter)
            .map_err(|error| self.odometer.locate(rules, kind, error))
    }

    pub fn next_kind(&mut self) {
        self.odometer.rewind();
        self.kind += 1;
    }
}
