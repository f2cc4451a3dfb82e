//! Proofs on request, and what is said about them.

use super::finding::{Finding, Support};
use super::formulas::{Fitted, LIGHT, THOROUGH};
use super::seek::Seeker;
use super::{Basis, Question, Solver};
use crate::automata::Numeration;
use crate::budget::Meter;
use crate::kernel::{Certificate, Evidence, Period, period};
use crate::language::model::Rules;
use crate::strategy::Rule;
use crate::{Error, ErrorKind, Result, report};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// How far a formula for every length of an array is proved, unless a length is asked for.
const LONGEST_PROVED: usize = 12;

/// What came of looking for a rule that decides every position. It displays as a report in plain words.
#[derive(Clone)]
pub struct Proof {
    solver: Solver,
    question: Question,
    pub(super) finding: Option<Arc<Finding>>,
    formula: Option<(String, Basis)>,
    /// For an array of any length, the lengths at which the formula is proved.
    lengths: Vec<usize>,
    report: String,
}

impl Solver {
    /// Finds the rule that decides every position, and proves it. Failing to is no error.
    ///
    /// ```
    /// use nimwit::{Basis, Budget, Game, Question, Solver, verify};
    ///
    /// let proof = Solver::new(&Game::builtin("wythoff")?, Budget::default()).prove(Question::Outcome)?;
    /// assert_eq!(proof.basis(), Some(Basis::Proved));
    /// assert!(verify(&proof.certificate()?, Budget::default())?.holds);
    /// # Ok::<(), nimwit::Error>(())
    /// ```
    pub fn prove(&self, question: Question) -> Result<Proof> {
        let meter = self.0.account.meter();
        if self.0.game.lacks_length() {
            return self.prove_for_any_length(question, &meter);
        }
        let rules = self.0.game.rules()?;
        self.with_engine(rules.width, |engine| {
            engine.admit(question)?;
            let obstacle = match engine.seek(question, 0.85, Duration::MAX, &meter) {
                // With starting values, the faulty state may be one that play never reaches.
                Err(error) if error.kind() == ErrorKind::Input && rules.has_starting_values() => {
                    format!("{error}\nA proof covers every state. If this one never arises, rule it out with `require`.")
                }
                Err(error) => return Err(error),
                Ok(()) if engine.search.heaps.is_some() => {
                    let heaps = engine.search.heaps.as_ref().map_or(0, |heaps| heaps.values().len());
                    format!("No period is proved by the first {heaps} heaps. Raise --time, and keep the work with --checkpoint.")
                }
                Ok(()) => {
                    let seeker = engine.seeker(question);
                    let reached = seeker.side().checked_sub(1).map(|most| format!("fits the positions whose numbers are at most {most} and holds beyond them"));
                    let reached = reached.unwrap_or("could be guessed, since even the smallest table was too large".to_owned());
                    let refuted = seeker.refutation.iter().map(|why| format!("The last guess was wrong: {why}.\n")).collect::<String>();
                    let more = if seeker.is_done() { "" } else { "; raise --time or --memory for larger tables" };
                    format!("No rule {reached}.\n{refuted}`nimwit table` shows the small positions{more}.")
                }
            };
            let finding = engine.finding(question).cloned();
            let report = finding.as_ref().map_or(format!("not proved\n{obstacle}"), |finding| report(finding, rules, question));
            let formula = finding.as_ref().map(|finding| self.formula(finding, rules, question, &meter)).transpose()?.flatten();
            let report = match &formula {
                Some(formula) => report.replacen('\n', &format!("\n{}\n", formula_line(formula, question)), 1),
                None => report,
            };
            let lengths = self.0.game.length().filter(|_| matches!(formula, Some((_, Basis::Proved)))).into_iter().collect();
            let report = self.0.game.length().iter().fold(report, |report, length| format!("{report}\nThis is for arrays of length {length}."));
            Ok(Proof { solver: self.clone(), question, finding, formula, lengths, report })
        })
    }

    fn formula(
        &self,
        finding: &Finding,
        rules: &Arc<Rules>,
        question: Question,
        meter: &Meter,
    ) -> Result<Option<(String, Basis)>> {
        let grundy = question == Question::Grundy;
        match &*finding.rule {
            Rule::Formula(formula) if formula.grundy == grundy => {
                Ok(Some((formula.text.clone(), Basis::Conjectured)))
            }
            rule => {
                let found = meter.attempt(meter.time_left(), |meter| {
                    self.0.formulas.for_rule(rules, rule, grundy, meter)
                });
                // Starting values that fail at some position are for `solve` to report there.
                let found = found.or_else(|error| {
                    if error.kind() == ErrorKind::Input { Ok(None) } else { Err(error) }
                })?;
                Ok(found.flatten().map(|(text, basis)| (text, basis.min(finding.basis()))))
            }
        }
    }

    /// No proof covers every length, so this finds one formula for all, and proves it length by length.
    fn prove_for_any_length(&self, question: Question, meter: &Meter) -> Result<Proof> {
        let (game, formulas, grundy) =
            (&self.0.game, &self.0.formulas, question == Question::Grundy);
        let mut proof = Proof {
            solver: self.clone(),
            question,
            finding: None,
            formula: None,
            lengths: Vec::new(),
            report: String::new(),
        };
        let shortest = game.rules_of_length(1)?;
        self.with_engine(shortest.width, |engine| engine.admit(question))?;
        let find = |meter: &Meter| {
            formulas.for_any_length(grundy, LIGHT, meter)?.map_or_else(
                || formulas.for_any_length(grundy, THOROUGH, meter),
                |found| Ok(Some(found)),
            )
        };
        let Some(Fitted { text, extent }) = meter.attempt(meter.time_left() / 2, find)?.flatten()
        else {
            proof.report = "not proved\nNo formula for every length of the array was found within the budget. Ask about one with --length.".to_owned();
            return Ok(proof);
        };
        for length in 1..=LONGEST_PROVED {
            let rules = game.rules_of_length(length)?;
            let mut seeker = Seeker::new(rules.clone(), formulas.clone(), grundy);
            let offer = |meter: &Meter| {
                seeker.offer(formulas.read(&rules, &text, grundy, meter)?, None, meter)
            };
            meter.attempt(meter.whole_time() / 8, offer)?;
            proof.lengths.extend(seeker.finding.is_some().then_some(length));
            if let Some(why) = seeker.refutation.filter(|_| seeker.finding.is_none()) {
                proof.report = format!(
                    "not proved\nA formula fits short arrays, but fails at length {length}: {why}. Ask about one length with --length."
                );
                return Ok(Proof { lengths: Vec::new(), ..proof });
            }
        }
        let lengths: Vec<_> = proof.lengths.iter().map(usize::to_string).collect();
        let proved = if lengths.is_empty() {
            "no length".to_owned()
        } else {
            format!("lengths {}", lengths.join(", "))
        };
        let formula = (text, Basis::Conjectured);
        proof.report = format!(
            "conjectured for arrays of any length, and proved for {proved}\n{}\nIt {extent}.\nA proof covers one length at a time: --length asks for another.",
            formula_line(&formula, question)
        );
        let rule = Arc::new(Rule::Formula(formulas.read(&shortest, &formula.0, grundy, meter)?));
        let support = Support::Tests { extent, obstacle: String::new() };
        Ok(Proof {
            finding: Some(Arc::new(Finding { rule, grundy, support })),
            formula: Some(formula),
            ..proof
        })
    }
}

fn formula_line((text, basis): &(String, Basis), question: Question) -> String {
    let lead = if question == Question::Grundy {
        "The Grundy value is"
    } else {
        "The player to move wins exactly when"
    };
    format!("{lead} ({basis}):\n    {text}")
}

/// The least preperiod and period of the Grundy values, or of the outcomes.
fn repetition(proved: &Period, question: Question) -> (usize, usize) {
    let cap = if question == Question::Grundy { u32::MAX } else { 1 };
    period::least(proved.preperiod() + proved.period(), proved.period(), |heap| {
        proved.values().get(heap).min(cap)
    })
}

pub(super) fn report(finding: &Finding, rules: &Rules, question: Question) -> String {
    let subject = if question == Question::Grundy { "the Grundy value of" } else { "who wins" };
    let rule = match &*finding.rule {
        Rule::Automatic(rule) => {
            let (states, digits) = (rule.candidate.set.states(), rule.candidate.set.numeration);
            format!(
                "an automaton with {states} state{} over {digits} digits",
                if states == 1 { "" } else { "s" }
            )
        }
        Rule::Formula(_) => "a formula".to_owned(),
        Rule::Heap(_) => "a period".to_owned(),
    };
    match &finding.support {
        Support::Proof(_, proved) => {
            let argument = match finding.grundy {
                true => "No move keeps the value, and some move reaches each smaller one.",
                false => {
                    "No move leads from a lost position to a lost one, and from every other position one does."
                }
            };
            let ranking: Vec<_> =
                proved.ranking().iter().map(|measure| measure.describe(rules)).collect();
            let ends = match ranking.is_empty() {
                true => "there is never a move".to_owned(),
                false => {
                    format!("every move lowers {}", ranking.join(", or keeps that and lowers "))
                }
            };
            format!(
                "proved: {subject} every position is given by {rule}.\n{argument}\nThe game ends: {ends}."
            )
        }
        Support::Period(proved) => {
            let (preperiod, period) = repetition(proved, question);
            let what = if question == Question::Grundy { "Grundy values" } else { "outcomes" };
            let theorem = if rules.splits() {
                "by the theorem of Guy and Smith"
            } else {
                "since they repeat for as long as the largest take"
            };
            format!(
                "proved: the {what} repeat with period {period} from heap {preperiod} on.\nThey do so for ever, {theorem}."
            )
        }
        Support::Tests { extent, obstacle } => {
            format!(
                "conjectured, not proved: {subject} each position seems to be given by {rule}.\nIt {extent}.\nIn the way of a proof: {obstacle}."
            )
        }
    }
}

impl Proof {
    /// [`Basis::Proved`], [`Basis::Conjectured`], or `None` where no rule was found.
    pub fn basis(&self) -> Option<Basis> {
        self.finding.as_ref().map(|finding| finding.basis())
    }

    /// For a conjecture, how far it was tested.
    pub fn tested(&self) -> Option<&str> {
        self.finding.as_ref()?.extent()
    }

    /// An expression of the rules language over the given variables: true where the player to
    /// move wins, or the Grundy value if that was asked for.
    pub fn formula(&self) -> Option<&str> {
        self.formula.as_ref().map(|formula| &*formula.0)
    }

    /// What the formula rests on. It can be conjectured beside a proved rule.
    pub fn formula_basis(&self) -> Option<Basis> {
        self.formula.as_ref().map(|formula| formula.1)
    }

    /// For a take-and-break game, the least period of the Grundy values, or of the outcomes if those were asked for.
    pub fn period(&self) -> Option<usize> {
        self.repetition().map(|repetition| repetition.1)
    }

    /// The first heap, counted from 0, from which [`Proof::period`] holds.
    pub fn preperiod(&self) -> Option<usize> {
        self.repetition().map(|repetition| repetition.0)
    }

    fn repetition(&self) -> Option<(usize, usize)> {
        if let Support::Period(proved) = self.support()? {
            Some(repetition(proved, self.question))
        } else {
            None
        }
    }

    /// For a game with a `p[]` array, the lengths at which the formula is proved.
    pub fn proved_lengths(&self) -> &[usize] {
        &self.lengths
    }

    fn support(&self) -> Option<&Support> {
        self.finding.as_ref().map(|finding| &finding.support)
    }

    /// The proof as JSON that [`crate::verify`] checks. An error if nothing was proved.
    pub fn certificate(&self) -> Result<String> {
        let evidence = match self.support() {
            Some(Support::Proof(claim, proved)) => {
                Evidence::Automaton(claim.candidate.clone(), proved.ranking().to_vec())
            }
            Some(Support::Period(proved)) => {
                Evidence::Period { period: proved.period(), preperiod: proved.preperiod() }
            }
            _ => return Err(Error::unsettled("nothing was proved, so there is no certificate")),
        };
        let game = &self.solver.0.game;
        Ok(Certificate {
            rules: game.text().to_owned(),
            settings: game.settings().to_vec(),
            length: game.length(),
            evidence,
        }
        .to_json())
    }

    /// The proof in WS1S, for the MONA prover to confirm. An error unless there is one in base 2.
    pub fn mona(&self) -> Result<String> {
        let meter = self.solver.0.account.meter();
        let (game, mut finding) = (&self.solver.0.game, self.finding.clone());
        // A period rests on a theorem that MONA does not know, so it is proved again by automata.
        if let Some(periodic) =
            finding.take_if(|finding| matches!(finding.support, Support::Period(_)))
        {
            let mut seeker =
                Seeker::new(game.rules()?.clone(), self.solver.0.formulas.clone(), true);
            periodic
                .rule
                .candidate(true, &meter)?
                .map(|candidate| seeker.consider(candidate, 2, &meter))
                .transpose()?;
            finding = seeker.finding;
        }
        match finding.as_ref().map(|finding| &finding.support) {
            Some(Support::Proof(claim, proved))
                if claim.encoding.numeration == Numeration::BINARY =>
            {
                report::mona(game, claim, proved, &meter)
            }
            _ => Err(Error::unsettled(
                "MONA can only confirm a proof by automata in base 2, and none was found",
            )),
        }
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.report)
    }
}

impl fmt::Debug for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Proof").field(&self.report).finish()
    }
}
