//! What only the true rule of a game satisfies, provided that the game ends.
//!
//! Exactly one set of positions has no move into itself and a move into it from everywhere else,
//! and it is the set of lost positions. The Grundy value is `g` exactly when the game beside a Nim
//! heap of `g` is lost, so the same holds for values.
//!
//! Whatever says "there is no such move" uses the bound `may`; whatever says "there is a move" uses `must`.

use super::{Candidate, Failure, Obligation, Transitions};
use crate::automata::{Form, Sentence};
use crate::budget::Meter;
use crate::logic::{Encoding, Template, Truth, slot_track, slot_tracks};
use crate::{Outcome, Question, Result};

/// In the order in which they are best decided.
pub(super) fn of_rule(
    candidate: &Candidate,
    transitions: &Transitions,
    meter: &Meter,
) -> Result<Vec<Obligation>> {
    let Transitions { encoding, reaches } = transitions;
    let lost = Truth::from(candidate.holds());
    let absent = Truth::from(encoding.exists.may.not());
    let mut all = vec![Obligation::never(Failure::SpeaksOfNoPosition, &lost.and(&absent))];

    // The positions from which some move of the game must reach a lost one.
    let needs_move = match candidate.question {
        Question::Outcome => {
            for (outcome, stopped) in &encoding.stops {
                let otherwise = if *outcome == Outcome::Lose { lost.not() } else { lost.clone() };
                all.push(Obligation::never(
                    Failure::DisagreesWithStop(*outcome),
                    &stopped.and(&otherwise),
                ));
            }
            encoding.playing.and(&lost.not())
        }
        // The Nim heap's moves are one more kind, and a stopped game is one with no other.
        Question::Grundy => {
            let heap_wins = has_smaller_value(candidate, encoding, meter)?;
            all.push(Obligation::never(Failure::TwoValues, &lost.and(&heap_wins)));
            let too_small = Truth::all([encoding.exists.clone(), lost.not(), heap_wins.not()]);
            let stopped = Truth::any(encoding.stops.iter().map(|(_, stopped)| stopped.clone()));
            all.push(Obligation::never(Failure::NotZeroWhenStopped, &too_small.and(&stopped)));
            encoding.playing.and(&too_small)
        }
    };
    let (stays, misses): (fn(usize) -> Failure, _) = match candidate.question {
        Question::Outcome => (Failure::LostToLost, Failure::NoWinningMove),
        Question::Grundy => (Failure::KeepsValue, Failure::MissesSmallerValue),
    };

    let lost_in_play = encoding.playing.and(&lost);
    for (template, reach) in encoding.templates.iter().zip(reaches) {
        meter.tick(64)?;
        all.push(Obligation::never(stays(template.kind), &lost_in_play.and(reach)));
    }

    let mut by_cost: Vec<_> = encoding.templates.iter().zip(reaches).collect();
    by_cost.sort_by_cached_key(|(template, _)| cost(template));
    let mut no_move_wins: Vec<_> = by_cost
        .into_iter()
        .map(|(template, reach)| reach.for_some(&template.tracks()).not())
        .collect();
    if encoding.rules.misere {
        let legal =
            encoding.templates.iter().map(|template| template.legal.for_some(&template.tracks()));
        let can_move = Truth::any(legal);
        all.push(Obligation::never(Failure::LostWithNoMove, &lost_in_play.and(&can_move.not())));
        no_move_wins.push(can_move);
    }
    all.push(Obligation::never_all(misses, needs_move, no_move_wins));

    for (reached, site, hazard) in &encoding.hazards {
        all.push(Obligation::cautious(Failure::Hazard(*site, *hazard), reached.clone()));
    }
    Ok(all)
}

/// The candidate gives the state a value below the one on the last track.
fn has_smaller_value(candidate: &Candidate, encoding: &Encoding, meter: &Meter) -> Result<Truth> {
    let width = encoding.rules.width;
    let value = slot_track(width);
    let smaller = encoding.encoder(meter)?.fresh(Some(value))?;
    let has_it =
        Form::Member(candidate.set.clone(), [&slot_tracks(width)[..], &[smaller]].concat());
    let is_below = Sentence::below(&smaller.into(), &value.into());
    Ok(Sentence::exists(&[smaller], is_below.and(&has_it.into())).into())
}

/// Roughly how large a template's automaton is: its choices, times the numbers that it changes.
fn cost(template: &Template) -> usize {
    let numbers = template.parts.iter().flat_map(|(state, _)| state.iter().enumerate());
    let changed =
        numbers.filter(|(slot, number)| number.as_linear() != Some(&slot_track(*slot).into()));
    template.tracks().len() * changed.count()
}
