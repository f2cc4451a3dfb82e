//! Checking someone's claim about a game.

use super::engine::Engine;
use super::finding::Finding;
use super::sample::{Sampler, size, wider};
use super::{Basis, Question, Region, Solver};
use crate::automata::Sentence;
use crate::budget::Meter;
use crate::error::Settled;
use crate::language::model::{Expr, Items, Rules};
use crate::language::operator::{Binary, Fold};
use crate::language::{Env, Starts};
use crate::strategy::{Formula, Starting};
use crate::{Int, Outcome, Position, Result};
use std::sync::Arc;
use std::time::Duration;

const FIRST_LOOK: Duration = Duration::from_millis(40);
const LARGE_SAMPLES: usize = 20_000;
/// The moves shown in a line of play.
const LINE: usize = 6;

/// What came of checking a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is true at every position asked about.
    Proved,
    /// It is false at some position.
    Refuted,
    /// Neither a proof nor a counterexample was found.
    Tested,
}

impl Verdict {
    /// `"proved"`, `"refuted"` or `"tested"`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Refuted => "refuted",
            Self::Tested => "tested",
        }
    }
}

/// The answer of [`Solver::check`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// Whether the claim stands.
    pub verdict: Verdict,
    /// The given numbers of a position where it is false. Unless the report says otherwise, it is
    /// the smallest: with the least sum, then first in dictionary order.
    pub counterexample: Option<Vec<Int>>,
    /// In plain words: the true answer there with play that shows it, or how far the claim holds.
    pub report: String,
}

enum Ending {
    Proved,
    /// A starting state, and whether it is known to be the smallest.
    Refuted(Vec<Int>, bool),
    Tested(String),
}

struct Trial<'a> {
    rules: &'a Arc<Rules>,
    claim: Formula,
    most: Option<&'a Int>,
    filter: Option<Expr>,
    /// Every position whose numbers are at most this agrees with the claim.
    cleared: Option<Int>,
    /// The smallest counterexample so far.
    worst: Option<Vec<Int>>,
}

impl Solver {
    /// Checks a claim about the starting positions of a region: for [`Question::Outcome`] a condition
    /// under which the player to move wins, and for [`Question::Grundy`] the value.
    ///
    /// ```
    /// use nimwit::{Budget, Game, Int, Question, Region, Solver};
    ///
    /// let solver = Solver::new(&Game::builtin("nim")?, Budget::default());
    /// let check = solver.check("n % 1e15", Question::Grundy, &Region::everywhere())?;
    /// assert_eq!(check.counterexample, Some(vec![Int::from(10u64.pow(15))]));
    /// # Ok::<(), nimwit::Error>(())
    /// ```
    pub fn check(&self, claim: &str, question: Question, region: &Region) -> Result<Check> {
        let (game, meter, grundy) =
            (&self.0.game, &self.0.account.meter(), question == Question::Grundy);
        let rules = game.rules()?;
        let claim = Formula::read(
            game,
            rules,
            if grundy { "--value" } else { "--wins" },
            claim,
            grundy,
            meter,
        )?;
        let mut trial = Trial {
            rules,
            claim,
            most: region.most.as_ref(),
            filter: region.filter(game, rules, meter)?,
            cleared: None,
            worst: None,
        };
        let result = self.with_engine(rules.width, |engine| {
            engine.admit(question).and_then(|()| trial.run(engine, question, meter))
        })?;
        let scope = if region.most.is_some() || region.condition.is_some() {
            "every position asked about"
        } else {
            "every position"
        };
        let (verdict, counterexample, report) = match result {
            Ending::Proved => {
                (Verdict::Proved, None, format!("proved: the claim is true at {scope}"))
            }
            Ending::Tested(extent) => {
                (Verdict::Tested, None, format!("tested, not proved: {extent}"))
            }
            Ending::Refuted(state, smallest) => {
                let (given, claimed) = (rules.given_of(&state), trial.claimed(&state, meter)?);
                let named = rules.describe_given(&state);
                let which = if smallest {
                    "the smallest counterexample is"
                } else {
                    "a counterexample, perhaps not the smallest, is"
                };
                let shown = self.demonstrate(
                    Position { game: game.clone(), parts: [state].into() },
                    question,
                    &claimed,
                )?;
                (
                    Verdict::Refuted,
                    Some(given.clone()),
                    format!("refuted: {which} {named}\n{shown}"),
                )
            }
        };
        Ok(Check { verdict, counterexample, report })
    }

    /// The truth at a position against what was claimed, and play that shows it.
    fn demonstrate(
        &self,
        mut position: Position,
        question: Question,
        claimed: &Int,
    ) -> Result<String> {
        let answer = self.solve(&position, question)?;
        let mut text = match (answer.grundy(), answer.outcome()) {
            (Some(value), _) => format!(
                "The claim gives {}, but the Grundy value is {value} ({}).",
                claimed.brief(),
                answer.basis()
            ),
            (None, Outcome::Win) => format!(
                "The claim says that the player to move loses, but that player wins ({}).",
                answer.basis()
            ),
            (None, Outcome::Lose) => format!(
                "The claim says that the player to move wins, but that player loses ({}).",
                answer.basis()
            ),
        };
        text += if answer.outcome() == Outcome::Win {
            "\nA winning line:"
        } else {
            "\nNo move wins. One line:"
        };
        for player in ["first", "second"].into_iter().cycle().take(LINE) {
            let best =
                self.solve(&position, Question::Outcome).and_then(|answer| answer.best_move());
            let Ok(played) = best.settled()? else { break };
            let Some(played) = played else {
                return Ok(
                    text + &format!("\n  the game is over, with the {player} player to move")
                );
            };
            text += &format!("\n  {player} player: {}", self.0.game.describe_move(&played));
            position = position.after(&played)?;
        }
        Ok(text + "\n  ...")
    }
}

impl Trial<'_> {
    fn claimed(&self, state: &[Int], meter: &Meter) -> Result<Int> {
        self.claim.evaluate(state, meter).map_err(|error| {
            error.if_input(|| format!("the claim: at {}", self.rules.describe(state)))
        })
    }

    fn is_wrong(&self, state: &[Int], value: Int, meter: &Meter) -> Result<bool> {
        Ok(self.claimed(state, meter)?
            != if self.claim.grundy { value } else { value.min(Int::ONE) })
    }

    fn run(&mut self, engine: &mut Engine, question: Question, meter: &Meter) -> Result<Ending> {
        let searched = |this: &mut Self, engine: &mut Engine, time| {
            meter.attempt(time, |meter| {
                this.sweep(
                    |state| {
                        engine
                            .search
                            .value(state, question == Question::Grundy, meter)
                            .map(Int::from)
                    },
                    meter,
                )
            })
        };
        if searched(self, engine, FIRST_LOOK)?.is_some()
            && let Some(ending) = self.ending(true)
        {
            return Ok(ending);
        }
        engine.seek_quietly(question, 0.4, FIRST_LOOK * 10, meter)?;
        if engine.proved(question).is_none() {
            // The claim itself may be the rule that no table shows.
            meter.attempt(meter.time_left() / 4, |meter| {
                engine.seeker(question).offer(self.claim.clone(), None, meter)
            })?;
            engine.seek_quietly(question, 0.4, Duration::MAX, meter)?;
        }
        let (finished, sampled) = match engine.proved(question).cloned() {
            None => (searched(self, engine, meter.time_left() / 3)?, String::new()),
            Some(finding) => {
                if let Some(result) = meter
                    .attempt(meter.time_left() / 2, |meter| self.decide(&finding, meter))?
                    .flatten()
                {
                    return Ok(result);
                }
                let sampled =
                    meter.attempt(meter.time_left() / 3, |meter| self.sample(&finding, meter))?;
                let sweep =
                    |meter: &Meter| self.sweep(|state| finding.rule.value(state, meter), meter);
                (meter.attempt(meter.time_left() / 3, sweep)?, sampled.unwrap_or_default())
            }
        };
        if let Some(ending) = self.ending(finished.is_some()) {
            return Ok(ending);
        }
        let cleared = self.cleared.as_ref().ok_or_else(|| meter.out_of_time())?;
        let doubt = match engine
            .finding(question)
            .filter(|finding| finding.basis() == Basis::Conjectured)
        {
            Some(conjecture) => meter.attempt(meter.time_left() / 3, |meter| {
                self.compare_with_conjecture(conjecture, meter)
            })?,
            None => None,
        };
        Ok(Ending::Tested(format!(
            "the claim is true wherever the numbers are at most {cleared}{sampled}{}",
            doubt.unwrap_or_default()
        )))
    }

    /// What the boxes and samples have settled. `swept` says that the boxes came to their end.
    fn ending(&self, swept: bool) -> Option<Ending> {
        match &self.worst {
            Some(state) => Some(Ending::Refuted(state.clone(), swept)),
            None => (self.most.is_some() && self.cleared.as_ref() >= self.most)
                .then_some(Ending::Proved),
        }
    }

    /// Tries larger and larger boxes. It ends once the region is exhausted, or `worst` is the smallest of all.
    fn sweep(&mut self, mut value: impl FnMut(&[Int]) -> Result<Int>, meter: &Meter) -> Result<()> {
        loop {
            let ceiling = self.worst.as_ref().map(|state| size(self.rules, state).0);
            let limit = ceiling.iter().chain(self.most).min().cloned();
            if self.cleared.is_some() && limit.is_some() && self.cleared >= limit
                || (self.worst.is_none()
                    && self.cleared.as_ref().is_some_and(|most| most.bit_length() > 256))
            {
                return Ok(());
            }
            let most =
                self.cleared.as_ref().map_or(Int::ZERO, |cleared| wider(cleared, self.rules));
            let most = limit.map_or(most.clone(), |limit| most.min(limit));
            let sum = Expr::Fold(
                Fold::Sum,
                Items::List(self.rules.given.iter().map(|&slot| Expr::Slot(slot)).collect()),
            );
            let no_larger =
                ceiling.map(|ceiling| Expr::binary(Binary::Le, sum, Expr::Const(ceiling)));
            let filter = Expr::Fold(
                Fold::All,
                Items::List(no_larger.into_iter().chain(self.filter.clone()).collect()),
            );
            let mut starts = Starts::new(self.rules.clone(), &most, Some(filter));
            while let Some(state) = starts.next(meter)? {
                if self.is_wrong(state, value(state)?, meter)? {
                    self.keep_if_smaller(state);
                }
            }
            self.cleared = Some(most);
        }
    }

    fn keep_if_smaller(&mut self, state: &[Int]) {
        if self.worst.as_ref().is_none_or(|worst| size(self.rules, state) < size(self.rules, worst))
        {
            self.worst = Some(state.to_vec());
        }
    }

    /// Settles the claim at every size, if automata can express it.
    fn decide(&self, finding: &Finding, meter: &Meter) -> Result<Option<Ending>> {
        let Some(candidate) = finding.rule.candidate(self.claim.grundy, meter)? else {
            return Ok(None);
        };
        let mut starting = Starting::new(
            self.rules,
            candidate.set.numeration,
            self.most,
            self.filter.as_ref(),
            meter,
        )?;
        let differs = starting.disagreement(&candidate, &self.claim.expr, self.claim.grundy)?;
        if let Some(given) = starting.smallest(&starting.faulty())? {
            // If the fault is real, this reports it.
            self.try_at(given, finding, meter)?;
        }
        let suspects = Sentence::any([differs.may, starting.faulty()]);
        let Some(given) = starting.smallest(&suspects)? else { return Ok(Some(Ending::Proved)) };
        // Every real counterexample is a suspect, so the smallest suspect, if it is real, is the smallest.
        self.try_at(given, finding, meter)
    }

    fn try_at(&self, given: Vec<Int>, finding: &Finding, meter: &Meter) -> Result<Option<Ending>> {
        let (Ok(state), mut env) = (self.rules.try_start(given, meter)?, Env::default()) else {
            return Ok(None);
        };
        env.load(&state);
        let inside = self.filter.as_ref().map_or(Ok(true), |filter| {
            env.holds(filter, meter).map_err(|error| {
                error.if_input(|| format!("--where: at {}", self.rules.describe(&state)))
            })
        })?;
        Ok((inside && self.is_wrong(&state, finding.rule.value(&state, meter)?, meter)?)
            .then_some(Ending::Refuted(state, true)))
    }

    fn largest(&self) -> Int {
        self.most.cloned().unwrap_or(10u64.pow(18).into())
    }

    /// Tries large positions against a proved rule, and shrinks a counterexample.
    fn sample(&mut self, finding: &Finding, meter: &Meter) -> Result<String> {
        let filter = self.filter.clone();
        let mut sampler = Sampler::new(self.rules, &finding.rule, filter.as_ref(), meter)?;
        let mut states = sampler.draw(&self.largest(), LARGE_SAMPLES, meter)?;
        let extent =
            format!(", and at {} sampled positions up to {}", states.len(), self.largest());
        while let Some(state) = self.first_wrong(&states, finding, meter)? {
            self.keep_if_smaller(state);
            states = sampler.below(state, meter)?;
        }
        Ok(extent)
    }

    fn first_wrong<'s>(
        &self,
        states: &'s [Vec<Int>],
        finding: &Finding,
        meter: &Meter,
    ) -> Result<Option<&'s Vec<Int>>> {
        for state in states {
            if self.is_wrong(state, finding.rule.value(state, meter)?, meter)? {
                return Ok(Some(state));
            }
        }
        Ok(None)
    }

    /// A conjecture refutes nothing, but where it differs is worth knowing.
    fn compare_with_conjecture(&self, conjecture: &Finding, meter: &Meter) -> Result<String> {
        let states = Sampler::new(self.rules, &conjecture.rule, self.filter.as_ref(), meter)?
            .draw(&self.largest(), LARGE_SAMPLES, meter)?;
        Ok(match self.first_wrong(&states, conjecture, meter)? {
            Some(state) => {
                format!("\nA conjectured rule differs from it at {}.", self.rules.describe(state))
            }
            None => format!(
                "\nA conjectured rule agrees with it at {} sampled positions up to {}.",
                states.len(),
                self.largest()
            ),
        })
    }
}
