//! Picks the words that a program computes with, and the inputs for which they do not overflow.

use super::solution::{Body, Language, Memo, MoveFinder, Solution};
use automata::Numeration;
use base::error::Limit;
use base::{Question, Result};
use ir::{Bound, Magnitudes};
use rules::interval::End;

/// Inputs that no limit bounds go up to this power of ten, which words of 64 bits hold.
const MOST_DIGITS: u32 = 18;
/// The share of a word's range that may be used. The rest lets a loop pass its end.
const MARGIN: f64 = 0.99;

pub(crate) struct Room {
    /// 128 bits, in place of 64.
    pub(crate) is_wide: bool,
    /// False if even those are too few.
    pub(crate) fits_words: bool,
    /// Inputs that the limits do not bound go up to ten to this power.
    pub(crate) digits: u32,
    pub(crate) has_short_shifts: bool,
    /// How many digits the automata of winning moves read.
    pub(crate) places: usize,
    /// The variables with no known bound in play, each with the one that the program checks.
    pub(crate) ceilings: Vec<(usize, Bound)>,
}

/// How many digits a number has, and the greatest number that reading them takes.
fn places_for(number: f64, numeration: Numeration) -> (usize, f64) {
    let places = numeration.places().map(|place| End::At(place).as_float());
    let (count, next) = places
        .enumerate()
        .find(|(_, place)| *place > number || place.is_infinite())
        .unwrap_or_default();
    (count, if numeration == Numeration::BINARY { next } else { 3.0 * next })
}

impl Solution<'_> {
    /// The narrowest word that gives the widest range of input.
    pub(crate) fn room(&self, language: Language) -> Result<Room> {
        let mut room = self.room_for(MOST_DIGITS)?;
        if language == Language::Python {
            // Its numbers need no ceiling, unless they are packed into a key.
            room.is_wide = false;
            room.fits_words &= room.ceilings.is_empty() && !self.has_open_numbers();
            if !matches!(self.body, Body::Search(schedule) if schedule.memo != Memo::Map) {
                room.ceilings.clear();
            }
            return Ok(room);
        }
        while !room.fits_words {
            let may_help = self.has_open_numbers() || !room.ceilings.is_empty();
            let fewer = room.digits.checked_sub(1).filter(|_| may_help);
            room = self.room_for(fewer.ok_or(Limit::FormulaOverflows)?)?;
        }
        Ok(room)
    }

    /// Where the numbers that the limits do not bound go up to ten to this power.
    fn room_for(&self, digits: u32) -> Result<Room> {
        let any_length = self.rules.length.is_some() && self.game.length().is_none();
        let mut bounds = Magnitudes::new(self.rules, self.sizes, any_length, digits);
        let mut ceilings = Vec::new();
        if let Body::Search(_) = self.body {
            ceilings = bounds.play()?;
        } else if self.finder.is_some() {
            bounds.first_moves()?;
        }
        let greatest = bounds.variables.iter().map(Bound::high).fold(0.0, f64::max);
        let value = match *self.body {
            Body::Formula(ref formula) => bounds.of(formula)?.high(),
            Body::Automaton { digits, .. } if self.question == Question::Grundy => {
                if greatest > 10f64.powi(digits as i32) { f64::INFINITY } else { 2f64.powi(62) }
            }
            _ => u32::MAX.into(),
        };
        let mut peak = bounds.peaks.size.max(value);
        if let Body::Automaton { numeration, .. } = self.body {
            peak = peak.max(places_for(greatest, *numeration).1);
        }
        let mut places = 0;
        if let Some(MoveFinder::Automata(choices)) = self.finder {
            // A move must leave an exclusive or of values, which may be nearly twice any of them.
            let target = if choices.question == Question::Grundy { 2.0 * value } else { 0.0 };
            (places, peak) = places_for(peak.max(target), choices.numeration);
        }
        Ok(Room {
            is_wide: peak >= MARGIN * i64::MAX as f64,
            fits_words: peak < MARGIN * i128::MAX as f64,
            digits,
            has_short_shifts: bounds.has_short_shifts(),
            places,
            ceilings,
        })
    }
}
