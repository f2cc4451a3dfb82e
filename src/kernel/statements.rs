//! The two statements that only the true rule satisfies.
//!
//! Whatever says "there is no such move" uses the bound `may`; whatever says "there is a move" uses `must`.

use super::{Claim, Ledger, Objection};
use crate::automata::{Form, Sentence};
use crate::logic::{Truth, slot_track, slot_tracks};
use crate::{Outcome, Result};

macro_rules! rule_out {
    ($ledger:expr, $failure:expr, $bad:expr) => {
        let bad: Truth = $bad;
        if let Some(objection) = $ledger.rule_out($failure, bad.may.clone(), bad.is_exact())? {
            return Ok(Some(objection));
        }
    };
}

pub(super) fn check(claim: &Claim, ledger: &mut Ledger) -> Result<Option<Objection>> {
    let Claim { candidate, encoding, reaches } = claim;
    let (rules, set) = (&encoding.rules, &candidate.set);
    let fits = set.tracks == slot_tracks(rules.width + usize::from(candidate.grundy))
        && set.numeration == encoding.numeration
        && !(candidate.grundy && rules.without_values().is_some());
    if !fits || !set.ignores_padding() || !(**set).clone().canonical(ledger.meter)?.same_as(set) {
        let text = "the automaton is not a set of this game's positions".to_owned();
        return Ok(Some(Objection { text, certain: true, state: None }));
    }
    let lost = Truth::from(candidate.holds());
    let absent = Truth::from(encoding.exists.may.not());
    rule_out!(ledger, "the rule speaks of a position that does not exist", lost.and(&absent));

    // The Grundy value is g exactly when the game beside a Nim heap of g is lost. That heap's moves
    // are one more kind, and a stopped game is one with no other.
    let mut open = encoding.playing.and(&lost.not());
    if candidate.grundy {
        let (heap, less) = (
            slot_track(rules.width),
            encoding.encoder(ledger.meter)?.fresh(Some(slot_track(rules.width)))?,
        );
        let smaller = Form::Member(set.clone(), [&slot_tracks(rules.width)[..], &[less]].concat());
        let lower = Sentence::exists(
            &[less],
            Sentence::below(&less.into(), &heap.into()).and(&smaller.into()),
        );
        rule_out!(ledger, "the rule gives two values", lost.and(&lower.clone().into()));
        let unreached = Truth::all([encoding.exists.clone(), lost.not(), lower.not().into()]);
        rule_out!(
            ledger,
            "the rule does not give 0 where the game has stopped",
            unreached.and(&Truth::any(encoding.stops.iter().map(|stop| stop.1.clone())))
        );
        open = encoding.playing.and(&unreached);
    } else {
        for (outcome, stopped) in &encoding.stops {
            let otherwise = if *outcome == Outcome::Lose { lost.not() } else { lost.clone() };
            rule_out!(
                ledger,
                &format!("the rule disagrees with `{outcome} if`"),
                stopped.and(&otherwise)
            );
        }
    }

    let inside = encoding.playing.and(&lost);
    for (template, reach) in encoding.templates.iter().zip(reaches) {
        let kept = if candidate.grundy {
            "keeps the value"
        } else {
            "leads from a lost position to a lost one"
        };
        rule_out!(
            ledger,
            &format!("move `{}` {kept}", rules.moves[template.kind].name),
            inside.and(reach)
        );
    }

    // Cheap moves first, and no more of them than it takes to leave nothing uncovered.
    let mut by_cost: Vec<_> = encoding.templates.iter().zip(reaches).collect();
    by_cost.sort_by_key(|(template, _)| {
        let numbers = template.parts.iter().flat_map(|part| part.0.iter().enumerate());
        let changed =
            numbers.filter(|(slot, value)| value.as_linear() != Some(&slot_track(*slot).into()));
        template.tracks().len() * changed.count()
    });
    for (template, reach) in by_cost {
        if ledger.is_impossible(&open.may)? {
            break;
        }
        open = open.and(&reach.for_some(&template.tracks()).not());
    }
    if rules.misere {
        let can_move = Truth::any(
            encoding.templates.iter().map(|template| template.legal.for_some(&template.tracks())),
        );
        rule_out!(ledger, "a position with no move is called lost", inside.and(&can_move.not()));
        open = open.and(&can_move);
    }
    let missed = if candidate.grundy {
        "no move reaches some smaller value"
    } else {
        "no move wins a position that is called won"
    };
    rule_out!(ledger, missed, open);
    Ok(None)
}
