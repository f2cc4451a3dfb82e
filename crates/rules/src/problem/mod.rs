//! The problem around a game: `limits`, `input` and `output`. None of it changes who wins.

mod assumptions;
mod counts;
mod format;
mod intervals;
mod sizes;
mod writer;

use super::bounds::Bounds;
use super::eval::Env;
use super::expr::{Expr, Items};
use super::model::Rules;
use super::operator::{Binary, Fold, binding};
use super::resolve::{Globals, Resolver};
use super::source::{Source, Span};
use super::syntax::{self, Name, Shape};
use base::budget::Meter;
use base::error::{Meaning, Recover};
use base::{Int, Outcome, Result};
pub use format::{Format, Head, Item, Length};
pub use sizes::{Quantity, Size, Sizes};
use std::sync::Arc;

/// What stands for the number of a case in a line of output.
pub const CASE_NUMBER: &str = "{case}";

/// The three declarations as they were written, each with the text that it stands in.
#[derive(Default)]
pub(super) struct Written {
    pub(super) limits: Vec<(Arc<Source>, syntax::Expr)>,
    pub(super) input: Option<(Arc<Source>, Name)>,
    pub(super) output: Option<[String; 2]>,
}

#[derive(Clone, Default)]
pub struct Problem {
    pub limits: Vec<Limit>,
    pub format: Option<Format>,
    /// The lines for a win and for a loss.
    pub output: Option<[String; 2]>,
}

/// One condition on a starting position. The format's counts are its first locals.
#[derive(Clone)]
pub struct Limit {
    pub text: String,
    pub expr: Expr,
}

/// The conditions that `and` joins at the top.
fn conjuncts(written: &syntax::Expr) -> Vec<&syntax::Expr> {
    match &written.shape {
        Shape::Series(first, rest) if rest.iter().all(|(op, _)| *op == Binary::And) => {
            [&**first].into_iter().chain(rest.iter().map(|(_, condition)| condition)).collect()
        }
        _ => vec![written],
    }
}

impl Problem {
    pub(super) fn new(
        written: Written,
        rules: &Rules,
        globals: &Globals,
        meter: &Meter,
    ) -> Result<Self> {
        let format =
            written.input.map(|(source, text)| Format::parse(&text, &source, rules, globals));
        let format = format.transpose()?;
        let counts = format.as_ref().map_or(&[][..], |format| &format.counts);
        let mut limits = Vec::new();
        for (source, condition) in &written.limits {
            for part in conjuncts(condition) {
                let expr = Resolver::new(source, globals).condition_with(counts, part)?;
                if expr.reads_variable(|variable| !rules.variables[variable].is_given()) {
                    return Err(source.error(part.span, Meaning::LimitOnStartingValue));
                }
                limits.push(Limit { text: one_line(source, part.span), expr });
            }
        }
        let mut problem = Self { limits, format, output: written.output };
        let sizes = Sizes::new(&problem, rules, meter)?;
        if let Some(format) = &mut problem.format {
            format.explain_counts(&sizes, rules);
        }
        Ok(problem)
    }

    /// Whether any of the three is declared.
    pub(crate) fn is_stated(&self) -> bool {
        !self.limits.is_empty() || self.format.is_some() || self.output.is_some()
    }

    /// Whether a case may be a sum.
    pub fn has_sums(&self) -> bool {
        self.format.as_ref().is_some_and(|format| format.parts().is_some())
    }

    pub fn counts(&self) -> usize {
        self.format.as_ref().map_or(0, |format| format.counts.len())
    }

    /// The line that answers a case, whose number counts from 1.
    pub fn answer(&self, outcome: Outcome, number: u64) -> String {
        match &self.output {
            Some(lines) => lines[usize::from(outcome == Outcome::Lose)]
                .replace(CASE_NUMBER, &number.to_string()),
            None => outcome.to_string(),
        }
    }

    /// The first limit that a state breaks, or at which it fails to evaluate.
    pub fn broken_limit(
        &self,
        rules: &Rules,
        state: &[Int],
        counts: &[Int],
        meter: &Meter,
    ) -> Result<Option<&Limit>> {
        if self.limits.is_empty() {
            return Ok(None);
        }
        meter.tick(4 + state.len())?;
        let mut env = Env::at(rules, state);
        for (local, count) in counts.iter().enumerate() {
            env.set_local(local, count.clone());
        }
        for limit in &self.limits {
            if env.holds(&limit.expr, meter).unless_faulty()? != Some(true) {
                return Ok(Some(limit));
            }
        }
        Ok(None)
    }

    pub(super) fn bounds(&self, rules: &Rules, meter: &Meter) -> Result<Option<Bounds>> {
        let Some(condition) = self.condition(rules) else { return Ok(None) };
        let sizes = Sizes::new(self, rules, meter)?;
        let greatest =
            rules.given_variables().map(|(index, _)| sizes.of(Quantity::Value(index)).most.clone());
        let most = greatest.collect::<Option<Vec<_>>>().and_then(|each| each.into_iter().max());
        Ok(Some(Bounds { most, condition: Some(condition) }))
    }

    /// The limits as they were written, with what the format implies, if they leave out any position.
    pub fn narrowing(&self, rules: &Rules) -> Option<String> {
        let is_length = |count: usize| {
            self.format.as_ref().is_some_and(|it| it.array_counted_by(count).is_some())
        };
        let reads_state = |limit: &Limit| {
            limit.expr.reads_variable(|_| true)
                || limit.expr.reads_local(|local| local < self.counts() && is_length(local))
        };
        // A bound may follow through a count, as in `a <= t and t <= 9`, so all are named or none.
        let written = if self.limits.iter().any(reads_state) { &self.limits[..] } else { &[] };
        let ties = self.format.iter().flat_map(|format| format.ties(rules));
        let texts = written.iter().map(|Limit { text, expr }| {
            let is_bracketed = text.starts_with('(') && text.ends_with(')');
            if is_bracketed || expr.binding() >= binding::AND {
                text.clone()
            } else {
                format!("({text})")
            }
        });
        let texts: Vec<_> = texts.chain(ties.map(|tie| rules.notation(&tie))).collect();
        (!texts.is_empty()).then(|| texts.join(" and "))
    }

    /// What the limits say of one state, without the counts of cases and of parts.
    pub fn condition(&self, rules: &Rules) -> Option<Expr> {
        let length_of = |count: usize| {
            let variable = self.format.as_ref()?.array_counted_by(count)?;
            Some(Expr::Fold(Fold::Len, Items::Array(rules.array(variable))))
        };
        let is_other_count = |local: usize| local < self.counts() && length_of(local).is_none();
        let about_state =
            self.limits.iter().filter(|limit| !limit.expr.reads_local(is_other_count));
        let mut conditions: Vec<_> = about_state
            .map(|limit| {
                limit.expr.replace(&|expr| match *expr {
                    Expr::Local(local) if local < self.counts() => length_of(local),
                    _ => None,
                })
            })
            .collect();
        conditions.extend(self.format.iter().flat_map(|format| format.ties(rules)));
        (!conditions.is_empty()).then(|| Expr::all(conditions))
    }
}

fn one_line(source: &Source, span: Span) -> String {
    source.slice(span).split_whitespace().collect::<Vec<_>>().join(" ")
}
