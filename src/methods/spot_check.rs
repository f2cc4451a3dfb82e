//! Tries a guess on states larger than its table, against the rules themselves.
//!
//! Wrong guesses are what make proofs explode, and nearly all of them fail here at once.

use crate::budget::Meter;
use crate::language::model::Rules;
use crate::language::{Cursor, Successor};
use crate::{ErrorKind, Int, Outcome, Result};
use rustc_hash::FxHashSet;

const SAMPLES: usize = 120;
/// The moves tried in all.
const MOST_MOVES: usize = 40_000;

/// Whether the guess's value at a state follows from its values after each move, or `None` if there
/// are more moves than `allowance`, which is spent. Also gives a successor that the guess calls lost.
pub(crate) fn obeys_rules(
    rules: &Rules,
    grundy: bool,
    state: &[Int],
    guess: &impl Fn(&[Int]) -> Result<Int>,
    allowance: &mut usize,
    meter: &Meter,
) -> Result<(Option<bool>, Option<Vec<Int>>)> {
    let (mut cursor, mut to, mut seen, mut lost) =
        (Cursor::default(), Successor::default(), FxHashSet::default(), None);
    cursor.start(state);
    if rules.broken_require(&mut cursor.odometer.env, meter)?.is_some() {
        return Ok((None, None));
    }
    if let Some(outcome) = rules.stop(&mut cursor.odometer.env, meter)? {
        return Ok((Some(guess(state)?.is_zero() == (outcome == Outcome::Lose)), None));
    }
    while cursor.advance(rules, &mut to, meter)? {
        let Some(left) = allowance.checked_sub(1) else { return Ok((None, lost)) };
        *allowance = left;
        let value = to.value(guess)?;
        if value.is_zero() {
            lost = to.parts().next().map(|part| part.0.to_vec());
            if !grundy {
                return Ok((Some(!guess(state)?.is_zero()), lost));
            }
        }
        seen.insert(value);
    }
    let least = (0..).map(Int::of).find(|value| !seen.contains(value));
    let expected = if rules.misere && seen.is_empty() { Some(Int::ONE) } else { least };
    Ok((Some(Some(guess(state)?) == expected), lost))
}

/// Now and then with a run of equal low bits, which a small table cannot have shown.
fn number(most: usize, rng: &mut fastrand::Rng) -> usize {
    let (any, run) = (rng.usize(..=most) >> rng.u32(..3), (1 << rng.u32(..=most.ilog2())) - 1);
    match rng.u8(..4) {
        0 => any & !run,
        1 => any | run,
        _ => any,
    }
}

/// False if the guess is seen to break the rules among numbers a few times `side`, and then larger ones.
pub(crate) fn spot_check(
    rules: &Rules,
    grundy: bool,
    side: usize,
    guess: impl Fn(&[Int]) -> Result<Int>,
    meter: &Meter,
) -> Result<bool> {
    let (mut rng, mut allowance) =
        (fastrand::Rng::with_seed(side as u64), if grundy { MOST_MOVES / 8 } else { MOST_MOVES });
    for sample in 0..SAMPLES {
        let most = side << (1 + sample / 24);
        // Random states are nearly all won, so the lost one that such a state leads to is tried too.
        let mut next =
            Some((0..rules.width).map(|_| Int::from(number(most, &mut rng))).collect::<Vec<Int>>());
        if sample % 4 == 3 {
            // Many a `require` keeps the numbers in order.
            next.iter_mut().for_each(|state| state.sort());
        }
        while let Some(state) = next.take().filter(|_| allowance > 0) {
            match obeys_rules(rules, grundy, &state, &guess, &mut allowance, meter) {
                Ok((Some(false), _)) => return Ok(false),
                Ok((_, lost)) => next = lost,
                // A fault in the rules is for the proof to report.
                Err(error) if error.kind() == ErrorKind::Input => {}
                Err(error) => return Err(error),
            }
        }
    }
    Ok(true)
}
