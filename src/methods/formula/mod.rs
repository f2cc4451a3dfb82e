//! Looks for a short formula that fits some values.
//!
//! Terms are built by size, keeping one for each distinct row of values on a few samples. Their
//! comparisons are then joined into short decisions. A formula that fails elsewhere puts the
//! position where it failed among the samples, and the search starts again.

mod conditions;
mod terms;
mod vocabulary;

use crate::Result;
use crate::budget::Meter;
use conditions::Conditions;
use terms::Terms;
pub(crate) use vocabulary::Vocabulary;

/// The samples that terms are compared on: one for each bit of a mask.
const SAMPLES: usize = 128;
type Mask = u128;
const LONGEST: usize = 100;
const MOST_RESTARTS: usize = 24;

/// A position, as the value of each of the vocabulary's words, and the value that the formula must have.
#[derive(Clone, PartialEq)]
pub(crate) struct Sample {
    pub(crate) words: Vec<i32>,
    pub(crate) value: i32,
}

pub(crate) enum Ruling {
    Fits,
    /// With the position where it fails, if that is small enough to be a sample.
    Fails(Option<Sample>),
}

/// The shortest formula found that `judge` accepts: for the value, or for its not being 0.
/// `pool` has the smallest positions first. `effort` is about how many terms may be built.
pub(crate) fn synthesise(
    vocabulary: &Vocabulary,
    pool: &[Sample],
    grundy: bool,
    effort: usize,
    mut judge: impl FnMut(&str) -> Result<Ruling>,
    meter: &Meter,
) -> Result<Option<String>> {
    let Some(mut samples) = first_samples(pool) else { return Ok(None) };
    let (mut best, mut refused, mut work): (Option<(usize, String)>, Vec<String>, usize) =
        (None, Vec::new(), 0);
    'restart: for restart in 0..MOST_RESTARTS {
        let mut terms = Terms::new(vocabulary, &samples);
        let mut conditions = Conditions::new(&samples);
        while terms.grow(effort, meter)? {
            meter.note(terms.len(), "terms tried for a formula");
            let found = conditions.formulas(&terms, grundy, meter)?;
            let mut found = found
                .into_iter()
                .map(|(size, text)| Ok((size, crate::language::tidy(&text, meter)?)))
                .collect::<Result<Vec<_>>>()?;
            found.sort_by_key(|(size, text)| text.len() + 2 * size);
            let to_beat = best.as_ref().map_or(usize::MAX, |(size, text)| text.len() + 2 * size);
            for (size, text) in found
                .into_iter()
                .filter(|(size, text)| text.len() <= LONGEST && text.len() + 2 * size < to_beat)
                .take(4)
            {
                match if refused.contains(&text) { Ruling::Fails(None) } else { judge(&text)? } {
                    Ruling::Fits => {
                        best = Some((size, text));
                        break;
                    }
                    Ruling::Fails(None) => refused.push(text),
                    Ruling::Fails(Some(sample)) => {
                        work += terms.len();
                        samples[SAMPLES - 1 - restart] = sample;
                        if work > 2 * effort { break 'restart } else { continue 'restart }
                    }
                }
            }
            // Larger terms can only give a shorter formula while the one in hand is larger still.
            if best
                .as_ref()
                .is_some_and(|(size, _)| *size <= terms.size() + 3 || terms.len() > effort / 8)
            {
                break;
            }
        }
        break;
    }
    Ok(best.map(|best| best.1))
}

/// As many zeros as other values, since lost positions are rare; the smallest of each, then some of any size.
fn first_samples(pool: &[Sample]) -> Option<Vec<Sample>> {
    let mut rng = fastrand::Rng::with_seed(1);
    let (lost, won): (Vec<_>, Vec<_>) = pool.iter().partition(|sample| sample.value == 0);
    let pick = |index: usize| {
        let (own, other) = if index.is_multiple_of(2) { (&lost, &won) } else { (&won, &lost) };
        let from = if index / 2 < own.len() || other.is_empty() { own } else { other };
        let within = if index % 8 < 2 { from.len().min(200) } else { from.len() };
        let at = if index < 16 || from.len() <= SAMPLES / 2 {
            index / 2 % from.len().max(1)
        } else {
            rng.usize(..within)
        };
        from.get(at).map(|&sample| sample.clone())
    };
    (0..SAMPLES).map(pick).collect()
}
