//! Answers the cases of a test file.

use super::CaseRule;
use crate::report::Warning;
use crate::{Basis, ErrorKind, Int, Outcome, Position, Question, Result, Solver};
use base::budget::{Meter, Work};
use base::error::{Misuse, Recover, Shortfall};
use rules::{CaseReader, Given};
use std::io::Read;

/// So many cases outside the limits are named.
const MOST_OUTSIDE: usize = 3;

/// The answer to one case of a test file.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Judged {
    /// What a solution prints for it, without the last line break.
    pub line: String,
    /// Whether the player to move wins, if the case gives a starting position.
    pub outcome: Option<Outcome>,
    /// What the answer rests on.
    pub basis: Basis,
    /// In plain words: that it is outside the limits, or is the first to rest on a conjecture.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// The iterator of [`Solver::judge`].
pub struct Judging<R> {
    solver: Solver,
    /// `None` after an error.
    reader: Option<CaseReader<R>>,
    /// Once it has been sought.
    rule: Option<Option<CaseRule>>,
    /// Whether there is a conjecture that an exact solver may not use.
    is_rule_refused: bool,
    searched: Work,
    /// The least size of a case that search has not finished.
    out_of_reach: Option<usize>,
    outside_limits: usize,
    has_conjectured: bool,
}

impl Solver {
    /// Answers a test file that is laid out as the game's `input` says, a case at a time and each
    /// within the budget. If the file is malformed or a case is not settled, the last item is an error.
    ///
    /// ```
    /// use nimwit::{Budget, Setup, Solver};
    ///
    /// let game = Setup::builtin("nim")?.input("t: k / n[k]").output("first", "second").build()?;
    /// let answers = Solver::new(&game, Budget::default()).judge(&b"2  2 5 5  3 1 2 4"[..])?;
    /// let lines: Vec<_> = answers.map(|judged| judged.unwrap().line).collect();
    /// assert_eq!(lines, ["second", "first"]);
    /// # Ok::<(), nimwit::Error>(())
    /// ```
    pub fn judge<R: Read>(&self, input: R) -> Result<Judging<R>> {
        let game = self.game();
        let format = game.problem().format.as_ref();
        let format = format.ok_or_else(|| crate::Error::from(Misuse::NoInput).at(game.name()))?;
        Ok(Judging {
            solver: self.clone(),
            reader: Some(CaseReader::new(game, format, input)),
            rule: None,
            is_rule_refused: false,
            searched: 0,
            out_of_reach: None,
            outside_limits: 0,
            has_conjectured: false,
        })
    }
}

impl<R: Read> Judging<R> {
    /// Whether the next case has to be waited for. Flush answers first, since a person may be typing.
    pub fn would_wait(&self) -> bool {
        self.reader.as_ref().is_some_and(CaseReader::would_wait)
    }

    fn judge(&mut self, parts: Vec<Given>, number: u64) -> Result<Judged> {
        let (game, meter) = (self.solver.game().clone(), self.solver.meter());
        let mut warnings = Vec::new();
        let mut states = Vec::with_capacity(parts.len());
        for Given { numbers, counts } in parts {
            let state = game.start(numbers, &meter)?;
            if warnings.is_empty()
                && self.outside_limits < MOST_OUTSIDE
                && let Some(limit) =
                    game.problem().broken_limit(game.any_rules(), &state, &counts, &meter)?
            {
                self.outside_limits += 1;
                let is_last = self.outside_limits == MOST_OUTSIDE;
                warnings.push(Warning::OutsideLimits {
                    case: number,
                    limit: limit.text.clone(),
                    is_last,
                });
            }
            states.push(state);
        }
        let (outcome, basis, tested) = self.answer(states, &meter)?;
        if let Some(tested) = tested.filter(|_| !std::mem::replace(&mut self.has_conjectured, true))
        {
            warnings.push(Warning::Conjectured { case: number, tested });
        }
        let warnings = warnings.iter().map(Warning::to_string).collect();
        let line = game.problem().answer(outcome, number);
        Ok(Judged { line, outcome: Some(outcome), basis, warnings })
    }

    /// Search goes first, while it keeps up. With a conjecture comes how far it was tested.
    fn answer(
        &mut self,
        states: Vec<Vec<Int>>,
        meter: &Meter,
    ) -> Result<(Outcome, Basis, Option<String>)> {
        let size = states.iter().flatten().map(|number| 1 + number.bit_length()).sum();
        let is_rule_better = match &self.rule {
            Some(Some(rule)) => {
                rule.basis != Basis::Conjectured
                    || self.out_of_reach.is_some_and(|least| size >= least)
            }
            _ => false,
        };
        if !is_rule_better {
            let allowance = if self.searched < policy::SEARCH_PER_FILE {
                policy::SEARCH_PER_CASE
            } else {
                policy::ONE_PROBE
            };
            let found = self.solver.search_case(&states, Question::Outcome, allowance, meter)?;
            self.searched += meter.used();
            match found {
                Some(value) => return Ok((value.outcome(), Basis::Searched, None)),
                None => self.out_of_reach = Some(size),
            }
        }
        if self.rule.is_none() {
            // The rule serves every case, so no one case pays for it.
            let rule = self.solver.case_rule(
                Question::Outcome,
                policy::RULE_FOR_PROBLEM,
                &self.solver.meter(),
            );
            let rule = rule.unless_faulty()?.unwrap_or(Err(None));
            self.is_rule_refused = matches!(&rule, Err(Some(proof)) if proof.basis().is_some());
            self.rule = Some(rule.ok());
            return self.answer_without_search(states, &self.solver.meter());
        }
        self.answer_without_search(states, meter)
    }

    fn answer_without_search(
        &self,
        states: Vec<Vec<Int>>,
        meter: &Meter,
    ) -> Result<(Outcome, Basis, Option<String>)> {
        if let Some(Some(rule)) = &self.rule
            && let Some(value) = rule.value(&states, meter)?
        {
            return Ok((
                value.outcome(),
                rule.basis,
                rule.proof.tested().filter(|_| !self.has_conjectured).map(str::to_owned),
            ));
        }
        let position = Position { game: self.solver.game().clone(), parts: states.into() };
        let answer = self.solver.solve_within(&position, Question::Outcome, meter);
        let answer = answer.map_err(|error| match error.kind() {
            ErrorKind::Unsettled if self.is_rule_refused => {
                error.with_shortfall(Shortfall::OnlyConjecture)
            }
            _ => error,
        })?;
        Ok((answer.outcome(), answer.basis(), answer.tested().map(str::to_owned)))
    }
}

impl<R: Read> Iterator for Judging<R> {
    type Item = Result<Judged>;

    fn next(&mut self) -> Option<Result<Judged>> {
        let mut reader = self.reader.take()?;
        // Waiting for a person to type is no work, so reading is not timed.
        let parts = reader.next(&self.solver.shared.account.untimed()).transpose()?;
        let judged = parts.and_then(|parts| {
            self.judge(parts, reader.number()).map_err(|error| reader.locate(error))
        });
        if judged.is_ok() {
            self.reader = Some(reader);
        }
        Some(judged)
    }
}
