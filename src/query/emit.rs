//! Writing a rule out as a program.

use super::{Basis, Question, Solver};
use crate::automata::{Automaton, Sentence};
use crate::budget::Meter;
use crate::kernel::Candidate;
use crate::language::model::Rules;
use crate::language::operator::Binary;
use crate::language::read_syntax;
use crate::logic::slot_track;
use crate::report::{Body, Language, Solution};
use crate::strategy::{Rule, Starting};
use crate::{Error, Int, Result};

/// The answer of [`Solver::emit`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Program {
    /// Its first comment gives the basis, and the range of inputs that it is right for.
    pub source: String,
    /// [`Basis::Proved`] or [`Basis::Conjectured`].
    pub basis: Basis,
}

impl Solver {
    /// A self-contained solution: it reads one position a line, and prints `win` or `lose`, or the
    /// Grundy value. With no rule, the error is [`crate::ErrorKind::Unsettled`].
    pub fn emit(&self, language: Language, question: Question) -> Result<Program> {
        let (game, proof, grundy) =
            (&self.0.game, self.prove(question)?, question == Question::Grundy);
        let finding = proof
            .finding
            .as_ref()
            .ok_or_else(|| Error::unsettled(format!("there is no rule to write out: {proof}")))?;
        let (meter, basis) = (&self.0.account.meter(), finding.basis());
        let rules = game.rules_of_length(game.length().unwrap_or(1))?;
        let table = if let Rule::Heap(heaps) = &*finding.rule { heaps.table() } else { None };
        // A proved table is better than a formula that only seems to say the same.
        let body = match (proof.formula().filter(|_| proof.formula_basis() == Some(basis)), table) {
            (Some(formula), _) => Body::Formula(read_syntax(formula, meter)?),
            (_, Some((values, period))) => Body::Period { values, period },
            _ => {
                let candidate = finding.rule.candidate(grundy, meter)?.ok_or_else(too_large)?;
                let (set, digits) = over_given(&rules, &candidate, grundy, meter)?;
                let next = set.table(200_000).ok_or_else(too_large)?;
                Body::Automaton {
                    numeration: set.numeration,
                    next,
                    accepting: set.accepting,
                    digits,
                }
            }
        };
        let lengths: Vec<_> = proof.proved_lengths().iter().map(usize::to_string).collect();
        let mut support = match finding.extent() {
            Some(extent) => format!("conjectured. WARNING: this is NOT PROVED. It {extent}."),
            None => "proved for every position.".to_owned(),
        };
        support.extend(
            (game.lacks_length() && !lengths.is_empty())
                .then(|| format!("\nIt is proved for arrays of lengths {}.", lengths.join(", "))),
        );
        let solution = Solution { game, rules: &rules, grundy, support, body };
        Ok(Program { source: solution.source(language)?, basis })
    }
}

fn too_large() -> Error {
    Error::unsettled("the rule is too large to write out as a table")
}

/// A rule over the given numbers alone, and up to what power of ten its values fit a machine word.
fn over_given(
    rules: &Rules,
    candidate: &Candidate,
    grundy: bool,
    meter: &Meter,
) -> Result<(Automaton, u32)> {
    let numeration = candidate.set.numeration;
    let mut starting = Starting::new(rules, numeration, None, None, meter)?;
    let (state, value_track) = (starting.state(candidate), slot_track(rules.width));
    let holds = match grundy {
        true => candidate
            .value(&state, &mut starting.encoder)
            .and_then(|value| starting.encoder.compare(Binary::Eq, &value, &value_track.into()))?,
        false => candidate.loses(&state, &mut starting.encoder)?,
    };
    if !holds.is_exact() {
        return Err(Error::unsettled(
            "no automaton expresses the starting values, so the rule cannot be written out",
        ));
    }
    let tracks = starting.given.iter().copied().chain(grundy.then_some(value_track)).collect();
    let set = starting
        .compile(&holds.may)?
        .and(&Automaton::everything(numeration, tracks, meter)?, meter)?;
    for digits in (0..=18).rev() {
        let small = starting
            .given
            .iter()
            .map(|&track| Sentence::at_most(&track.into(), &Int::from(10u64.pow(digits)).into()));
        let overflows = [
            Sentence::from(grundy),
            holds.may.clone(),
            Sentence::below(&Int::of(i64::MAX).into(), &value_track.into()),
        ];
        if starting.compile(&Sentence::all(overflows.into_iter().chain(small)))?.is_empty() {
            return Ok((set, digits));
        }
    }
    Err(too_large())
}
