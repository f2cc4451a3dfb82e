//! Rules and a candidate to a verdict. The only code that can construct [`Proved`] or [`Period`].
//!
//! In a game that always ends, exactly one set of positions has no move into itself and a move
//! into it from everywhere else, and it is the set of lost positions. Each part of that argument is
//! an [`Obligation`]: a sentence that describes a counterexample, and whose automaton must be empty.

mod candidate;
mod certificate;
mod heap_game;
pub(crate) mod period;
mod statements;
mod termination;

use crate::automata::{Compiler, Sentence};
use crate::budget::Meter;
use crate::language::model::Rules;
use crate::logic::slot_track;
use crate::{Int, Result};
pub(crate) use candidate::{Candidate, Claim};
pub(crate) use certificate::{Certificate, Evidence};
pub(crate) use heap_game::heap_game;
pub(crate) use period::Period;
pub(crate) use termination::Measure;

/// A candidate that is right at every position.
pub(crate) struct Proved {
    ranking: Vec<Measure>,
    obligations: Vec<Obligation>,
}

impl Proved {
    /// Every move lowers these, taken in dictionary order.
    pub(crate) fn ranking(&self) -> &[Measure] {
        &self.ranking
    }

    pub(crate) fn obligations(&self) -> &[Obligation] {
        &self.obligations
    }
}

/// Something that must never happen.
pub(crate) struct Obligation {
    /// What it would mean if it did.
    pub(crate) failure: String,
    pub(crate) sentence: Sentence,
}

/// Why a candidate is not proved.
pub(crate) struct Objection {
    pub(crate) text: String,
    /// Whether it surely happens, rather than only being impossible to rule out.
    pub(crate) certain: bool,
    pub(crate) state: Option<Vec<Int>>,
}

/// Proves a claim. The ranking is the one given, or else one is looked for.
pub(crate) fn prove(
    claim: &Claim,
    ranking: Option<&[Measure]>,
    meter: &Meter,
) -> Result<Result<Proved, Objection>> {
    let (encoding, rules) = (&claim.encoding, &*claim.encoding.rules);
    let mut ledger =
        Ledger { rules, compiler: Compiler::new(encoding.numeration), met: Vec::new(), meter };
    if let Some(objection) = statements::check(claim, &mut ledger)? {
        return Ok(Err(objection));
    }
    for (reached, what) in &encoding.hazards {
        if let Some(objection) = ledger.rule_out(what, reached.clone(), false)? {
            return Ok(Err(objection));
        }
    }
    Ok(termination::check(encoding, ranking, &mut ledger)?
        .map(|ranking| Proved { ranking, obligations: ledger.met }))
}

/// The obligations that have been met.
struct Ledger<'a> {
    rules: &'a Rules,
    compiler: Compiler,
    met: Vec<Obligation>,
    meter: &'a Meter,
}

impl Ledger<'_> {
    fn is_impossible(&mut self, sentence: &Sentence) -> Result<bool> {
        Ok(self.compiler.compile(sentence, self.meter)?.is_empty())
    }

    /// Meets an obligation, or objects. `exact` says that the sentence has no slack.
    fn rule_out(
        &mut self,
        failure: &str,
        sentence: Sentence,
        exact: bool,
    ) -> Result<Option<Objection>> {
        let set = self.compiler.compile(&sentence, self.meter)?;
        let Some(numbers) = set.witness(self.meter)? else {
            self.met.push(Obligation { failure: failure.to_owned(), sentence });
            return Ok(None);
        };
        let number = |slot| {
            set.tracks.binary_search(&slot_track(slot)).map_or(Int::ZERO, |at| numbers[at].clone())
        };
        let state: Vec<_> = (0..self.rules.width).map(number).collect();
        let (doubt, place) =
            (if exact { "" } else { "it cannot be ruled out that " }, self.rules.describe(&state));
        let text = format!("{doubt}{failure}, at {place}");
        Ok(Some(Objection { text, certain: exact, state: Some(state) }))
    }
}
