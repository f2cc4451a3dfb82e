//! Recognises a take-and-break game, whatever way its rules are written.

use crate::automata::{Compiler, Linear, Numeration, Sentence};
use crate::budget::Meter;
use crate::heaps::HeapGame;
use crate::language::model::{Domain, Expr, Move, Rules};
use crate::language::operator::Binary;
use crate::language::{Cursor, Successor};
use crate::logic::{Encoding, Truth, Value, slot_track};
use crate::{ErrorKind, Int, Result};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The heaps that are looked at for a guess. It covers takes up to a third of this.
const PROBE: usize = 210;
const LARGEST_TAKE: usize = 1 << 24;

/// The heap game that has exactly the same options from every heap, if there is one.
pub(crate) fn heap_game(rules: &Arc<Rules>, meter: &Meter) -> Result<Option<HeapGame>> {
    if rules.width != 1 || rules.has_starting_values() || rules.misere || !rules.stops.is_empty() {
        return Ok(None);
    }
    if let Some(takes) = rules
        .moves
        .iter()
        .map(constant_takes)
        .collect::<Option<Vec<_>>>()
        .filter(|_| rules.requires.is_empty())
    {
        let takes: Vec<_> =
            takes.into_iter().flatten().collect::<BTreeSet<_>>().into_iter().collect();
        return Ok(Some(HeapGame {
            clearing: takes.clone(),
            shrinking: takes,
            ..HeapGame::default()
        }));
    }
    let recognise = |meter: &Meter| match probe(rules, meter) {
        Ok(Some(guess)) => Ok(has_same_options(rules, &guess, meter)?.then_some(guess)),
        Err(error) if error.kind() != ErrorKind::Input => Err(error),
        _ => Ok(None),
    };
    Ok(meter.attempt(meter.time_left() / 4, recognise)?.flatten())
}

/// The amounts of a move that does nothing but take one of some positive constants.
fn constant_takes(kind: &Move) -> Option<Vec<usize>> {
    let ([part], None) = (&kind.parts[..], &kind.guard) else { return None };
    let ([assignment], None) = (&part.assignments[..], &part.copies) else { return None };
    let (Expr::Binary(Binary::Sub, both), None, []) =
        (&assignment.value, &assignment.index, &assignment.loops[..])
    else {
        return None;
    };
    let amounts = match (&**both, &kind.choices[..]) {
        ([Expr::Slot(0), Expr::Const(amount)], []) => vec![amount.clone()],
        ([Expr::Slot(0), Expr::Slot(slot)], [choice]) if *slot == choice.slot => {
            match &choice.domain {
                Domain::Constants(amounts) => amounts.to_vec(),
                Domain::Range(Expr::Const(first), Expr::Const(last)) => (first.small()?
                    ..=last.small().filter(|&last| last <= 1000)?)
                    .take(2000)
                    .map(Int::of)
                    .collect(),
                _ => return None,
            }
        }
        _ => return None,
    };
    amounts
        .iter()
        .map(|amount| amount.index().filter(|amount| (1..=LARGEST_TAKE).contains(amount)))
        .collect()
}

/// A guess from the options of a few heaps. Nothing rests on it.
fn probe(rules: &Rules, meter: &Meter) -> Result<Option<HeapGame>> {
    let (mut cursor, mut to, mut takes, mut halves) =
        (Cursor::default(), Successor::default(), <[BTreeSet<usize>; 3]>::default(), false);
    for heap in [PROBE, PROBE + 1].into_iter().chain(1..=PROBE / 3) {
        cursor.start(&[heap.into()]);
        while cursor.advance(rules, &mut to, meter)? {
            let parts =
                to.parts().filter(|part| !part.0[0].is_zero()).flat_map(|(state, copies)| {
                    vec![state[0].index(); copies.index().map_or(3, |few| few.min(3))]
                });
            let Some(parts) = parts.collect::<Option<Vec<_>>>().filter(|parts| parts.len() <= 2)
            else {
                return Ok(None);
            };
            let Some(take) = parts
                .iter()
                .try_fold(heap, |left, &part| left.checked_sub(part))
                .filter(|&take| take <= PROBE / 3)
            else {
                return Ok(None);
            };
            takes[parts.len()].insert(take);
            halves |= parts.len() == 2 && parts[0] == parts[1];
        }
    }
    let [clearing, shrinking, splitting] = takes.map(|takes| takes.into_iter().collect::<Vec<_>>());
    let unequal = !splitting.is_empty() && !halves;
    Ok((shrinking.first() != Some(&0)).then_some(HeapGame {
        clearing,
        shrinking,
        splitting,
        unequal,
    }))
}

/// Proves that every heap but perhaps 0 exists, that no rule can fail, and that the pairs of heaps
/// (0 for none) that moves can leave are the same in both games.
fn has_same_options(rules: &Arc<Rules>, game: &HeapGame, meter: &Meter) -> Result<bool> {
    let encoding = Encoding::new(rules, Numeration::BINARY, meter)?;
    let mut encoder = encoding.encoder(meter)?;
    let (heap, zero) = (Linear::from(slot_track(0)), Linear::default());
    let (a, b) = (encoder.fresh(Some(slot_track(0)))?, encoder.fresh(Some(slot_track(0)))?);
    let mut real = Vec::new();
    for template in &encoding.templates {
        let parts = template.parts.iter().map(|(state, copies)| {
            Some(vec![state[0].clone(); copies.as_constant()?.index().filter(|&few| few <= 2)?])
        });
        let Some(mut parts) = parts
            .collect::<Option<Vec<_>>>()
            .map(|parts| parts.concat())
            .filter(|parts| parts.len() <= 2)
        else {
            return Ok(false);
        };
        parts.resize(2, Value::from(Int::ZERO));
        for (first, second) in [(a, b), (b, a)] {
            let left = [
                encoder.compare(Binary::Eq, &parts[0], &first.into())?,
                encoder.compare(Binary::Eq, &parts[1], &second.into())?,
            ];
            real.push(template.legal.and(&Truth::all(left)).for_some(&template.tracks()));
        }
    }
    let (a, b) = (Linear::from(a), Linear::from(b));
    let takes =
        |amounts: &[usize]| {
            Sentence::any(amounts.iter().map(|&amount| {
                Sentence::equal(&heap.minus(&a).minus(&b), &Int::from(amount).into())
            }))
        };
    let (no_a, no_b) = (Sentence::equal(&a, &zero), Sentence::equal(&b, &zero));
    let options = Sentence::any([
        Sentence::all([no_a.clone(), no_b.clone(), takes(&game.clearing)]),
        Sentence::all([
            Sentence::any([no_a.and(&no_b.not()), no_b.and(&no_a.not())]),
            takes(&game.shrinking),
        ]),
        Sentence::all([
            no_a.not(),
            no_b.not(),
            takes(&game.splitting),
            if game.unequal { Sentence::equal(&a, &b).not() } else { true.into() },
        ]),
    ]);
    let differs = encoding.exists.and(&Truth::any(real).agrees(&options.into()).not());
    let missing = encoding.exists.not().may.and(&Sentence::below(&zero, &heap));
    let faults = [differs.may, missing]
        .into_iter()
        .chain(encoding.hazards.iter().map(|hazard| hazard.0.clone()));
    Ok(Compiler::new(Numeration::BINARY).compile(&Sentence::any(faults), meter)?.is_empty())
}
