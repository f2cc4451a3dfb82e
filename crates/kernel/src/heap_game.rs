//! Recognises a take-and-break game, whatever way its rules are written.

use automata::{Compiler, Linear, Numeration, Sentence, Track};
use base::budget::{Meter, Work};
use base::error::Recover;
use base::{Int, Result};
use heaps::{HeapGame, Sequence};
use logic::{Encoding, Number, Template, Truth, slot_track};
use rules::expr::Domain;
use rules::model::Move;
use rules::operator::Binary;
use rules::{Cursor, Expr, Rules, Successor};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The largest take that is looked for by trying the moves of some heaps.
const LARGEST_PROBED_TAKE: usize = 70;
/// Enough work for all the options of those heaps. Rules that need more are no heap game in practice.
const PROBING: Work = 10_000_000;
/// The largest take that is read off the rules, and the longest range of them.
const LARGEST_TAKE: usize = 1 << 24;
const LONGEST_RANGE: i64 = 1000;

/// Rules, and a heap game that is shown to have exactly the same options from every heap.
pub struct TakeAndBreak {
    rules: Arc<Rules>,
    game: HeapGame,
}

impl TakeAndBreak {
    pub fn recognise(rules: &Arc<Rules>, meter: &Meter) -> Result<Option<Self>> {
        if rules.width != 1
            || !rules.fills_boxes()
            || rules.has_starting_values()
            || rules.misere
            || !rules.stops.is_empty()
        {
            return Ok(None);
        }
        let game = match subtraction_game(rules, meter)? {
            Some(game) => Some(game),
            None => match meter
                .attempt(PROBING, || probe(rules, meter))
                .unless_faulty()?
                .flatten()
                .flatten()
            {
                Some(guess) if has_same_options(rules, &guess, meter)? => Some(guess),
                _ => None,
            },
        };
        Ok(game.map(|game| Self { rules: rules.clone(), game }))
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn game(&self) -> &HeapGame {
        &self.game
    }

    /// Its values, of which none is computed yet.
    pub fn sequence(&self) -> Sequence {
        Sequence::new(self.game.clone())
    }
}

/// The game, if every move does nothing but take one of some positive constants.
fn subtraction_game(rules: &Rules, meter: &Meter) -> Result<Option<HeapGame>> {
    if !rules.requires.is_empty() {
        return Ok(None);
    }
    let mut takes = BTreeSet::new();
    for kind in rules.moves.iter() {
        let Some(amounts) = constant_takes(rules, kind) else { return Ok(None) };
        meter.tick(4 + 4 * amounts.len())?;
        for amount in amounts {
            match amount.index() {
                Some(amount @ 1..=LARGEST_TAKE) => takes.insert(amount),
                _ => return Ok(None),
            };
        }
    }
    let takes: Vec<_> = takes.into_iter().collect();
    Ok(Some(HeapGame { clearing: takes.clone(), shrinking: takes, ..HeapGame::default() }))
}

/// The amounts of a move that is written `{ n -= 3 }`, or `(x in CONSTANTS) { n -= x }`.
fn constant_takes(rules: &Rules, kind: &Move) -> Option<Vec<Int>> {
    let ([part], None) = (&kind.parts[..], &kind.guard) else { return None };
    let ([assignment], true) = (&part.assignments[..], part.is_single()) else { return None };
    let Expr::Binary(Binary::Sub, both) = &assignment.value else { return None };
    let [heap, taken] = &**both;
    let is_plain = assignment.index.is_none() && assignment.loops.is_empty();
    if !is_plain || rules.layout.slot_of(heap) != Some(0) {
        return None;
    }
    match (taken, &kind.choices[..]) {
        (Expr::Const(amount), []) => Some(vec![amount.clone()]),
        (Expr::Local(0), [choice]) => match &choice.domain {
            Domain::Constants(amounts) => Some(amounts.to_vec()),
            Domain::Range(Expr::Const(first), Expr::Const(last)) => {
                let (first, last) = (first.small()?, last.small()?);
                (first >= 1 && last <= LONGEST_RANGE).then(|| (first..=last).map(Int::of).collect())
            }
            _ => None,
        },
        _ => None,
    }
}

/// Reads a heap game off the options of a few heaps. Nothing rests on it.
fn probe(rules: &Rules, meter: &Meter) -> Result<Option<HeapGame>> {
    let mut cursor = Cursor::default();
    let mut to = Successor::default();
    // By how many heaps they leave.
    let mut takes = <[BTreeSet<usize>; 3]>::default();
    let mut makes_equal_heaps = false;
    let large = 3 * LARGEST_PROBED_TAKE;
    for heap in [large, large + 1].into_iter().chain(1..=LARGEST_PROBED_TAKE) {
        cursor.start(rules, &[heap.into()]);
        while cursor.advance(rules, &mut to, meter)? {
            let Some(left) = heaps_left(&to) else { return Ok(None) };
            match left.iter().try_fold(heap, |rest, &part| rest.checked_sub(part)) {
                Some(take) if take <= LARGEST_PROBED_TAKE => takes[left.len()].insert(take),
                _ => return Ok(None),
            };
            makes_equal_heaps |= matches!(left[..], [a, b] if a == b);
        }
    }
    let [clearing, shrinking, splitting] = takes.map(Vec::from_iter);
    if shrinking.first() == Some(&0) {
        return Ok(None);
    }
    let unequal = !splitting.is_empty() && !makes_equal_heaps;
    Ok(Some(HeapGame { clearing, shrinking, splitting, unequal }))
}

/// The heaps that are not empty, if there are at most two.
fn heaps_left(to: &Successor) -> Option<Vec<usize>> {
    let mut heaps = Vec::new();
    for (state, copies) in to.parts().filter(|(state, _)| !state[0].is_zero()) {
        let copies = copies.index().filter(|&copies| copies <= 2 - heaps.len())?;
        heaps.extend(std::iter::repeat_n(state[0].index()?, copies));
    }
    Some(heaps)
}

/// Proves that every heap but perhaps 0 exists, that no rule can fail, and that the pairs of heaps
/// (0 for none) that moves can leave are the same in both games.
fn has_same_options(rules: &Arc<Rules>, game: &HeapGame, meter: &Meter) -> Result<bool> {
    let encoding = Encoding::new(rules, Numeration::BINARY, meter)?;
    let mut encoder = encoding.encoder(meter)?;
    let heap = slot_track(0);
    let (a, b) = (encoder.fresh(Some(heap))?, encoder.fresh(Some(heap))?);
    let mut by_rules = Vec::new();
    for template in &encoding.templates {
        let Some([first, second]) = pair_left(template) else { return Ok(false) };
        for (one, other) in [(a, b), (b, a)] {
            let leaves = Truth::all([
                encoder.compare(Binary::Eq, &first, &one.into())?,
                encoder.compare(Binary::Eq, &second, &other.into())?,
            ]);
            by_rules.push(template.legal.and(&leaves).for_some(&template.tracks()));
        }
    }
    let differs = Truth::any(by_rules).agrees(&options(game, heap, a, b).into()).not();
    let is_missing =
        encoding.exists.not().may.and(&Sentence::below(&Linear::default(), &heap.into()));
    let mut faults =
        vec![encoding.exists.and(&differs).may, is_missing, encoding.faulty_requires.clone()];
    faults.extend(encoding.hazards.iter().map(|(reached, ..)| reached.clone()));
    Ok(Compiler::new(Numeration::BINARY).compile(&Sentence::any(faults), meter)?.is_empty())
}

/// The two heaps that a template leaves, with 0 for none, if it never leaves more.
fn pair_left(template: &Template) -> Option<[Number; 2]> {
    let mut heaps = Vec::new();
    for (state, copies) in &template.parts {
        let copies = copies.as_constant()?.index().filter(|&copies| copies <= 2 - heaps.len())?;
        heaps.extend(std::iter::repeat_n(state[0].clone(), copies));
    }
    heaps.resize(2, Int::ZERO.into());
    heaps.try_into().ok()
}

/// In the heap game, a move from `heap` can leave `a` and `b`.
fn options(game: &HeapGame, heap: Track, a: Track, b: Track) -> Sentence {
    let [heap, a, b] = [heap, a, b].map(Linear::from);
    let taken = heap.minus(&a).minus(&b);
    let takes = |amounts: &[usize]| {
        Sentence::any(
            amounts.iter().map(|&amount| Sentence::equal(&taken, &Int::from(amount).into())),
        )
    };
    let [no_a, no_b] = [&a, &b].map(|part| Sentence::equal(part, &Linear::default()));
    let leaves_one = Sentence::any([no_a.and(&no_b.not()), no_b.and(&no_a.not())]);
    let may_split = if game.unequal { Sentence::equal(&a, &b).not() } else { true.into() };
    Sentence::any([
        Sentence::all([no_a.clone(), no_b.clone(), takes(&game.clearing)]),
        Sentence::all([leaves_one, takes(&game.shrinking)]),
        Sentence::all([no_a.not(), no_b.not(), takes(&game.splitting), may_split]),
    ])
}
