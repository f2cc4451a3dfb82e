//! Something that gives values at once, whether or not it is proved.

use super::{Candidate, Claim, HeapValues, Sum};
use automata::Numeration;
use automata::{Automaton, Runner};
use base::budget::Meter;
use base::error::Limit;
use base::outcome::Value;
use base::{Int, Outcome, Question, Result};
use logic::slot_tracks;
use rules::{Bounds, Env, Expr, Rules, Type};
use std::sync::Arc;

/// About the most states that the automaton of a period is allowed.
const LARGEST_PERIODIC: usize = 30_000;

/// A statement about one game, at one length of its array. It gives no value outside its scope.
pub struct Rule {
    rules: Arc<Rules>,
    scope: Scope,
    form: Form,
}

/// The states that a rule speaks of.
#[derive(Clone, Debug)]
pub enum Scope {
    EveryState,
    /// Those that play can reach from a start. That cannot be told from a state, so no theorem has this scope.
    Reachable,
    Starts(Bounds),
    /// Those that meet a condition which no move can change.
    Where(Expr),
}

pub enum Form {
    Automaton(Candidate, Runner),
    Period(HeapValues),
    /// The Grundy value, or the condition under which the player to move wins.
    Formula(Expr),
    Sum(Sum),
}

impl Rule {
    pub fn automaton(rules: Arc<Rules>, candidate: Candidate, meter: &Meter) -> Result<Self> {
        let runner =
            Runner::new(candidate.set.clone(), candidate.question == Question::Grundy, meter)?;
        Ok(Self { rules, scope: Scope::EveryState, form: Form::Automaton(candidate, runner) })
    }

    pub fn period(rules: Arc<Rules>, values: HeapValues) -> Self {
        Self { rules, scope: Scope::EveryState, form: Form::Period(values) }
    }

    pub(super) fn sum(rules: Arc<Rules>, scope: Scope, sum: Sum) -> Self {
        Self { rules, scope, form: Form::Sum(sum) }
    }

    pub fn formula(rules: Arc<Rules>, scope: Scope, formula: Expr) -> Self {
        let scope = match scope {
            Scope::Starts(bounds) if !bounds.is_everywhere() => Scope::Starts(bounds),
            Scope::Starts(_) | Scope::Reachable if rules.starts_cover_play() => Scope::EveryState,
            scope => scope,
        };
        Self { rules, scope, form: Form::Formula(formula) }
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// The condition of [`Scope::Where`], in the rules language.
    pub fn condition(&self) -> Option<String> {
        if let Scope::Where(it) = &self.scope { Some(self.rules.notation(it)) } else { None }
    }

    pub fn form(&self) -> &Form {
        &self.form
    }

    pub fn as_formula(&self) -> Option<&Expr> {
        if let Form::Formula(formula) = &self.form { Some(formula) } else { None }
    }

    pub fn question(&self) -> Question {
        match &self.form {
            Form::Automaton(candidate, _) => candidate.question,
            Form::Formula(formula) if formula.kind() == Type::Truth => Question::Outcome,
            Form::Formula(_) | Form::Period(_) => Question::Grundy,
            Form::Sum(sum) => sum.question(),
        }
    }

    /// Whether it also speaks of the positions after a move.
    pub fn covers_play(&self) -> bool {
        !matches!(self.scope, Scope::Starts(_))
    }

    /// Whether it leaves out some starting positions.
    pub fn is_narrowed(&self) -> bool {
        match &self.scope {
            Scope::Starts(bounds) => !bounds.is_everywhere(),
            Scope::Where(_) => true,
            Scope::EveryState | Scope::Reachable => false,
        }
    }

    /// Whether it speaks of a position of its game.
    #[inline]
    pub fn covers(&self, state: &[Int], meter: &Meter) -> Result<bool> {
        Ok((state.len() == self.rules.width || self.rules.resizes)
            && match &self.scope {
                Scope::EveryState | Scope::Reachable => true,
                Scope::Where(condition) => Env::at(&self.rules, state).holds(condition, meter)?,
                Scope::Starts(bounds) => {
                    self.rules.is_start(state, meter)? && bounds.holds(&self.rules, state, meter)?
                }
            })
    }

    /// Its answer to a question about a position of its game.
    #[inline]
    pub fn value(&self, state: &[Int], question: Question, meter: &Meter) -> Result<Value> {
        if !self.question().answers(question) || !self.covers(state, meter)? {
            return Err(Limit::OutOfScope.into());
        }
        meter.tick(4 + state.len())?;
        let number = match (&self.form, question) {
            (Form::Automaton(_, runner), Question::Outcome) => {
                return Ok(Value::Outcome(Outcome::lost_if(runner.holds(state, meter)?)));
            }
            (Form::Automaton(_, runner), Question::Grundy) => runner.value(state, meter)?,
            (Form::Period(values), _) => values.value(&state[0])?.into(),
            (Form::Sum(sum), _) => return sum.value(&self.rules, state, question, meter),
            (Form::Formula(formula), _) => {
                let value = Env::at(&self.rules, state).answer(formula, question, meter)?;
                return value.ok_or_else(|| Limit::RuleHasNoValue.into());
            }
        };
        Ok(Value::of(number, question))
    }

    /// As automata can ask about it, if it covers play. It means nothing outside the scope.
    pub fn claim(&self, question: Question, meter: &Meter) -> Result<Option<Claim>> {
        if !self.question().answers(question) || !self.covers_play() {
            return Ok(None);
        }
        let layout = self.rules.layout.clone();
        Ok(match &self.form {
            Form::Formula(formula) => Some(Claim::Formula(formula.clone(), layout)),
            Form::Sum(sum) => {
                let mut claims = Vec::new();
                for piece in 0..sum.rules.len() {
                    let rule = &sum.rules[piece];
                    // Exclusive or needs base 2.
                    let suits =
                        |it: &Claim| sum.is_single() || it.numeration() == Numeration::BINARY;
                    let claim = match rule.claim(rule.question(), meter)?.filter(suits) {
                        None => sum.quickest(piece).claim(rule.question(), meter)?.filter(suits),
                        claim => claim,
                    };
                    claims.push(claim);
                }
                let claims = claims.into_iter().collect::<Option<_>>();
                claims.map(|claims| Claim::Sum(sum.decomposition.clone(), layout, claims))
            }
            _ => self.candidate(question, meter)?.map(Claim::Automaton),
        })
    }

    /// The same rule for an array of another length, if it is of a form that has one.
    pub(super) fn at_length(&self, rules: Arc<Rules>) -> Option<Self> {
        let form = match &self.form {
            Form::Formula(formula) => Form::Formula(formula.clone()),
            Form::Sum(sum) => Form::Sum(sum.clone()),
            Form::Automaton(..) | Form::Period(_) => return None,
        };
        Some(Self { rules, scope: self.scope.clone(), form })
    }

    /// As an automaton that answers the question, if it is one or is a short period.
    pub fn candidate(&self, question: Question, meter: &Meter) -> Result<Option<Candidate>> {
        match &self.form {
            Form::Automaton(candidate, _) if candidate.question.answers(question) => {
                Ok(Some(candidate.clone()))
            }
            Form::Period(values) => {
                let Some(repetition) = values.repetition() else { return Ok(None) };
                let states =
                    repetition.period.saturating_pow(2).saturating_add(repetition.preperiod);
                if states > LARGEST_PERIODIC {
                    return Ok(None);
                }
                let tracks = slot_tracks(Candidate::tracks(1, question));
                let set =
                    Automaton::periodic(&values.first_round(), repetition.period, &tracks, meter)?;
                Ok(Some(Candidate { set: set.into(), question }))
            }
            _ => Ok(None),
        }
    }
}
