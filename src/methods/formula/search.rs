//! The search for one formula: gather examples, fit a formula, try it, and fit again if it fails.

use super::Formula;
use super::fitting::{ExampleFit, Fitting, period_hint};
use super::trial::{Trial, TrialFlaw};
use super::vocabulary::{Subject, Vocabulary};
use crate::budget::Meter;
use crate::error::Recover;
use crate::kernel::{Rule, Scope};
use crate::language::{Bounds, Expr, Rules};
use crate::methods::examples::Examples;
use crate::methods::{Flaw, Reason, Rejection, Tested};
use crate::search::Search;
use crate::{Game, Int, Question, Result, policy};
use std::sync::Arc;

/// The longest array that a formula for every length is fitted to.
pub(super) const FITTED_LENGTHS: usize = 6;
/// The largest number in those arrays.
const FITTED_NUMBERS: i64 = 64;
const EXAMPLES_PER_LENGTH: usize = 700;
/// A formula for every length with more characters than this is more likely an accident than a rule.
const READABLE: usize = 64;
const MOST_REFITS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Effort {
    Quick,
    Thorough,
}

/// What a formula is sought for.
#[derive(Clone)]
pub(super) struct Target {
    pub(super) game: Game,
    /// `None` for every length of the `p[]` array.
    pub(super) rules: Option<Arc<Rules>>,
    /// Whether it must hold in the middle of a game too.
    pub(super) covers_play: bool,
    pub(super) question: Question,
    pub(super) effort: Effort,
}

/// A formula that nothing has refuted.
#[derive(Clone)]
pub(crate) struct FoundFormula {
    pub(crate) expr: Expr,
    /// The least length at which it speaks. Below that, the rules fail.
    pub(crate) least_length: usize,
    /// How far it was tested, or why it is held back.
    pub(crate) attack_result: Result<Tested, Flaw>,
}

enum Stage {
    /// Gathering examples. For a formula for every length, it holds the next length to gather.
    Gathering(usize),
    Fitting(Box<Fitting>),
    Trying(Formula),
    Found(FoundFormula),
    Exhausted,
}

pub(crate) struct FormulaSearch {
    pub(super) target: Target,
    stage: Stage,
    /// The examples to fit, by length.
    groups: Vec<Examples>,
    least_length: usize,
    refused: Vec<Expr>,
    rejection: Option<Rejection>,
}

impl Target {
    pub(super) fn rule(&self, rules: Arc<Rules>, formula: &Expr) -> Arc<Rule> {
        let scope =
            if self.covers_play { Scope::Reachable } else { Scope::Starts(Bounds::default()) };
        Arc::new(Rule::formula(rules, scope, formula.clone()))
    }

    /// The smallest positions of one length, with their values.
    pub(super) fn examples(
        &self,
        rules: Arc<Rules>,
        wanted: usize,
        held_out: bool,
        meter: &Meter,
    ) -> Result<Examples> {
        let (most, allowance) = match (&self.rules, self.effort) {
            (Some(_), Effort::Thorough) if held_out => (None, policy::HELD_OUT_EXAMPLES),
            (Some(_), _) => (None, policy::EXAMPLES),
            (None, Effort::Quick) => {
                (Some(Int::of(FITTED_NUMBERS)), policy::QUICK_EXAMPLES_PER_LENGTH)
            }
            (None, Effort::Thorough) => (Some(Int::of(FITTED_NUMBERS)), policy::EXAMPLES),
        };
        let bounds = Bounds { most, condition: None };
        let mut search = Search::new(rules.clone());
        let mut examples = Examples::none(rules);
        examples.search(&mut search, self.question, &bounds, wanted, allowance, meter)?;
        if self.covers_play {
            meter
                .attempt(allowance / 4, || examples.add_play(&mut search, self.question, meter))?;
        }
        Ok(examples)
    }
}

impl FormulaSearch {
    pub(super) fn new(target: Target) -> Self {
        Self {
            target,
            stage: Stage::Gathering(1),
            groups: Vec::new(),
            least_length: 0,
            refused: Vec::new(),
            rejection: None,
        }
    }

    pub(crate) fn found(&self) -> Option<&FoundFormula> {
        if let Stage::Found(found) = &self.stage { Some(found) } else { None }
    }

    /// A formula that fits the examples, whether or not it has been tried further.
    pub(super) fn fitted(&self) -> Option<&Expr> {
        match &self.stage {
            Stage::Trying(Formula { expr, .. }) | Stage::Found(FoundFormula { expr, .. }) => {
                Some(expr)
            }
            _ => None,
        }
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        matches!(self.stage, Stage::Exhausted)
    }

    /// The latest formula that failed.
    pub(crate) fn rejection(&self) -> Option<&Rejection> {
        self.rejection.as_ref()
    }

    /// What the formula that was found says at one length.
    pub(crate) fn rule(&self, rules: Arc<Rules>, found: &FoundFormula) -> Arc<Rule> {
        self.target.rule(rules, &found.expr)
    }

    /// After an error it can be called again.
    pub(crate) fn step(&mut self, meter: &Meter) -> Result<()> {
        match &mut self.stage {
            &mut Stage::Gathering(length) => self.gather(length, meter)?,
            Stage::Fitting(fitting) => {
                let is_new = |formula: &Expr| {
                    Ok(if self.refused.contains(formula) {
                        ExampleFit::Fails(None)
                    } else {
                        ExampleFit::Fits
                    })
                };
                match fitting.step(&self.groups, is_new, meter)? {
                    Some(Some(formula)) => self.stage = Stage::Trying(formula),
                    Some(None) => self.give_up(),
                    None => {}
                }
            }
            Stage::Trying(formula) => {
                let trial = Trial {
                    target: &self.target,
                    formula,
                    fitted: &self.groups,
                    least_length: self.least_length,
                };
                let attack_result = match trial.run(meter)? {
                    Ok(tested) => Ok(tested),
                    Err(TrialFlaw { rule, flaw })
                        if flaw.is_refutation() || matches!(flaw, Flaw::BranchUntested) =>
                    {
                        return self.refuse(Rejection { rule, reason: Reason::Flaw(flaw) }, meter);
                    }
                    Err(TrialFlaw { flaw, .. }) => Err(flaw),
                };
                self.stage = Stage::Found(FoundFormula {
                    expr: formula.expr.clone(),
                    least_length: self.least_length,
                    attack_result,
                });
            }
            Stage::Found(_) | Stage::Exhausted => {}
        }
        Ok(())
    }

    /// Gives up a formula, learns from its counterexample if there is one, and looks for another.
    pub(crate) fn refuse(&mut self, rejection: Rejection, meter: &Meter) -> Result<()> {
        let Some(formula) =
            rejection.rule.as_formula().filter(|&formula| Some(formula) == self.fitted()).cloned()
        else {
            return Ok(());
        };
        let fitting = self.fitting(meter)?;
        if let Reason::Flaw(Flaw::WrongAt(example)) = &rejection.reason {
            let mut group = Examples::none(rejection.rule.rules().clone());
            group.push(example.clone(), meter)?;
            self.groups.push(group);
        }
        self.refused.push(formula);
        self.rejection = Some(rejection);
        self.stage = fitting;
        if self.refused.len() > MOST_REFITS {
            self.give_up();
        }
        Ok(())
    }

    fn give_up(&mut self) {
        self.stage = Stage::Exhausted;
        self.groups = Vec::new();
    }

    fn gather(&mut self, length: usize, meter: &Meter) -> Result<()> {
        if let Some(rules) = &self.target.rules {
            let wanted = if rules.given.len() == 1 { 300 } else { 3000 };
            self.groups = vec![self.target.examples(rules.clone(), wanted, false, meter)?];
            self.stage = self.fitting(meter)?;
        } else if length <= FITTED_LENGTHS {
            let rules = self.target.game.rules_of_length(length)?;
            match self.target.examples(rules, EXAMPLES_PER_LENGTH, false, meter).unless_faulty()? {
                Some(examples) if examples.list.is_empty() => {}
                Some(examples) => self.groups.push(examples),
                // Rules that fail at some length, as `p[1]` does at 1, are no game of that length.
                None if self.groups.is_empty() => self.least_length = length + 1,
                None => {}
            }
            self.stage = Stage::Gathering(length + 1);
        } else if self.groups.len() >= 2 {
            self.least_length = self.least_length.max(1);
            self.stage = self.fitting(meter)?;
        } else {
            self.give_up();
        }
        Ok(())
    }

    fn fitting(&self, meter: &Meter) -> Result<Stage> {
        let Target { rules, covers_play, question, effort, .. } = &self.target;
        let Some(first) = self.groups.first() else { return Ok(Stage::Exhausted) };
        let subject = Subject { any_length: rules.is_none(), whole_state: *covers_play };
        let hint = if subject.any_length { None } else { period_hint(first) };
        let vocabulary = Vocabulary::new(&first.rules, subject, hint, meter)?;
        let terms =
            if *effort == Effort::Quick { policy::QUICK_TERMS } else { policy::THOROUGH_TERMS };
        let fitting = if subject.any_length {
            // What automata can express goes first, since it can be proved length by length.
            let plans = vec![
                (vocabulary.provable(), policy::QUICK_TERMS / 2),
                (vocabulary, terms - policy::QUICK_TERMS * 4 / 5),
            ];
            Fitting::new(*question, plans, READABLE)
        } else {
            Fitting::new(*question, vec![(vocabulary, terms)], usize::MAX)
        };
        Ok(Stage::Fitting(fitting.into()))
    }
}
