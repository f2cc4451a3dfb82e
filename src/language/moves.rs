//! Lists the legal moves of a state, lazily and in order.

use super::eval::{Env, Values};
use super::model::{Choice, Move, Rules};
use super::narrow::next_possible;
use super::successor::Successor;
use crate::budget::{Lease, Meter};
use crate::numbers::divisors;
use crate::{Error, Int, Result};

/// Illegal values in a row, after which a range is searched by intervals instead of walked.
const PATIENCE: u32 = 12;

/// One number being chosen: a choice, or an element of an array choice.
#[derive(Debug)]
struct Level {
    choice: usize,
    element: usize,
    values: Values,
    /// Values tried since the last legal move, and how many to try before skipping ahead.
    misses: u32,
    patience: u32,
}

/// Walks the choices of one kind of move, like an odometer.
#[derive(Default)]
pub(crate) struct Odometer {
    pub(crate) env: Env,
    levels: Vec<Level>,
    /// For each array choice, a row for each element: its index, then its loop variables.
    plans: Vec<Vec<Int>>,
    started: bool,
    lease: Lease,
}

impl Odometer {
    pub(crate) fn bytes(&self) -> usize {
        16 * self.env.slots.capacity() + size_of::<Level>() * self.levels.capacity()
    }

    pub(crate) fn rewind(&mut self) {
        self.levels.clear();
        self.started = false;
    }

    /// Moves on to the next legal move, whose choices are then in `env`. False when there is none.
    pub(crate) fn advance(
        &mut self,
        rules: &Rules,
        kind: &Move,
        to: &mut Successor,
        meter: &Meter,
    ) -> Result<bool> {
        let mut deeper = !std::mem::replace(&mut self.started, true);
        loop {
            if deeper
                && !self.open_level(kind, true, meter)?
                && to.play(rules, kind, &mut self.env, meter)?.is_none()
            {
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

    /// Starts on the next number to choose. False if all are chosen.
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
                let values = self.env.values(&choice.domain, meter)?;
                let values =
                    if narrow { self.only_divisors(choice, values, meter)? } else { values };
                self.levels.push(Level {
                    choice: index,
                    element,
                    values,
                    misses: 0,
                    patience: PATIENCE,
                });
                return Ok(true);
            }
            (index, element) = (index + 1, 0);
        }
        Ok(false)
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
        self.plans.resize(self.plans.len().max(at + 1), Vec::new());
        let (plan, row) = (&mut self.plans[at], 1 + loops.len());
        if element == 0 {
            plan.clear();
            self.env.elements_mut(choice.slot).clear();
            let mut listed = rustc_hash::FxHashSet::default();
            self.env.each(loops, meter, &mut |env| {
                let index = env.value(index, meter)?;
                if index.is_negative() || !listed.insert(index.clone()) {
                    let cause = if index.is_negative() {
                        "has a negative index"
                    } else {
                        "is chosen twice"
                    };
                    return Err(Error::input(format!(
                        "`{}[{}]` {cause}",
                        choice.name,
                        index.brief()
                    )));
                }
                plan.push(index);
                plan.extend(loops.iter().map(|each| env.slots[each.slot].clone()));
                self.lease.cover((at + 1) * plan.len() * 200, meter).map(|()| true)
            })?;
        }
        let Some(values) = plan.get(element * row + 1..(element + 1) * row) else {
            return Ok(false);
        };
        for (each, value) in loops.iter().zip(values) {
            self.env.set(each.slot, value.clone());
        }
        Ok(true)
    }

    fn only_divisors(&mut self, choice: &Choice, values: Values, meter: &Meter) -> Result<Values> {
        if let (Some(multiple), Values::Range { next, last }) = (&choice.multiple, &values)
            && *next > Int::ZERO
            && last - next > Int::of(64)
            && let Ok(multiple) = self.env.value(multiple, meter)
            && !multiple.is_zero()
            // Factoring a long number may never end, where a short walk would.
            && (multiple.bit_length() <= 64 || (last - next).bit_length() > 20)
        {
            let all = divisors(&multiple, meter)?;
            self.lease.cover(16 * all.len(), meter)?;
            let within = all.partition_point(|d| d < next)..all.partition_point(|d| d <= last);
            return Ok(Values::List(all.into(), within));
        }
        Ok(values)
    }

    /// Gives the innermost level its next value, or closes it and returns false.
    fn turn(&mut self, rules: &Rules, kind: &Move, meter: &Meter) -> Result<bool> {
        let Some(level) = self.levels.last_mut() else { return Ok(false) };
        level.misses = level.misses.saturating_add(1);
        if level.misses > level.patience
            && let Values::Range { next, last } = &mut level.values
            && &*last - next > Int::of(PATIENCE.into())
        {
            let at = (level.choice, level.element);
            let possible = next_possible(rules, kind, &self.env, at, (next, last), meter)?;
            // Where intervals tell little, ask them less and less often.
            let helped = &possible - next > Int::of(PATIENCE.into());
            level.patience = if helped { 2 } else { level.patience.saturating_mul(2) };
            (*next, level.misses) = (possible, 0);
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
    pub(crate) fn force(
        &mut self,
        kind: &Move,
        mut pick: impl FnMut(&Choice, &Values, &mut Env) -> Result<Option<Int>>,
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
            None => self.env.set(choice.slot, value),
            Some((_, loops)) => {
                let index = self.plans[level.choice][level.element * (1 + loops.len())].clone();
                let elements = self.env.elements_mut(choice.slot);
                elements.truncate(level.element);
                elements.push((index, value));
            }
        }
    }

    /// The numbers chosen so far, in order.
    pub(crate) fn chosen(&self, kind: &Move) -> Vec<(String, Int)> {
        let named = self.levels.iter().filter_map(|level| {
            let choice = &kind.choices[level.choice];
            if choice.elements.is_none() {
                return Some((choice.name.clone(), self.env.slots.get(choice.slot)?.clone()));
            }
            let (index, value) = self.env.elements(choice.slot).get(level.element)?;
            Some((format!("{}[{index}]", choice.name), value.clone()))
        });
        named.collect()
    }

    /// Says in which move, with which choices and at which state an error arose.
    pub(crate) fn locate(&self, rules: &Rules, kind: &Move, error: Error) -> Error {
        error.if_input(|| {
            let chosen = self.chosen(kind);
            let chosen =
                chosen.iter().take(20).map(|(name, value)| format!("{name} = {}", value.brief()));
            let (chosen, state) =
                (chosen.collect::<Vec<_>>().join(", "), rules.describe(&self.env.slots));
            format!("{}: in move {}({chosen}) at {state}", rules.source.place(kind.span), kind.name)
        })
    }
}

/// Walks the legal moves of a state, in the order of the file and then of ascending choices.
/// It does not look at `win if` and `lose if`.
#[derive(Default)]
pub(crate) struct Cursor {
    pub(crate) odometer: Odometer,
    /// The index of the current kind of move.
    pub(crate) kind: usize,
}

impl Cursor {
    pub(crate) fn start(&mut self, state: &[Int]) {
        self.odometer.env.load(state);
        self.odometer.rewind();
        self.kind = 0;
    }

    /// Puts the result of the next legal move in `to`. False when there is none.
    pub(crate) fn advance(
        &mut self,
        rules: &Rules,
        to: &mut Successor,
        meter: &Meter,
    ) -> Result<bool> {
        while self.kind < rules.moves.len() {
            if self.advance_within_kind(rules, to, meter)? {
                return Ok(true);
            }
            self.next_kind();
        }
        Ok(false)
    }

    #[inline]
    pub(crate) fn advance_within_kind(
        &mut self,
        rules: &Rules,
        to: &mut Successor,
        meter: &Meter,
    ) -> Result<bool> {
        let kind = &rules.moves[self.kind];
        self.odometer
            .advance(rules, kind, to, meter)
            .map_err(|error| self.odometer.locate(rules, kind, error))
    }

    pub(crate) fn next_kind(&mut self) {
        self.odometer.rewind();
        self.kind += 1;
    }
}
