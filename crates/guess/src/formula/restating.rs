//! Synthesis with a rule as the oracle: a formula for the starting positions that says what an
//! automaton or a period says.

use super::fitting::{ExampleFit, Fitting};
use super::grammar::Subject;
use super::points::{Data, counterexamples, points_of};
use super::sketches::Sketch;
use super::style::simplified;
use super::{Coverage, Effort, SharedFormulas};
use crate::examples::{Example, Examples};
use crate::periods::guess_repetition;
use crate::{Finding, Sampler};
use base::budget::Meter;
use base::error::Recover;
use base::{Int, OrderBy, Question, Result};
use kernel::{Comparison, Form, Rule, Scope, Theorem, restate};
use rules::operator::Binary;
use rules::{Bounds, Expr, StartingStates};
use std::sync::Arc;

/// A period with more exceptions or more values than these has no short formula.
const LONGEST_PREPERIOD: usize = 40;
const LONGEST_PERIOD: usize = 5000;
const MOST_SMALL_EXAMPLES: usize = 1000;
/// A formula with at most so many characters is hard to improve on.
const VERY_SHORT: usize = 20;

/// A formula over the given variables that answers the question as a finding does. It is proved too where automata can express it.
pub fn formula_for(
    finding: &Finding,
    question: Question,
    shared: &SharedFormulas,
    meter: &Meter,
) -> Result<Option<Arc<Finding>>> {
    let rule = finding.rule();
    if let Some(rewritten) = finding.theorem().and_then(|it| it.as_formula_for_starts(question)) {
        return Ok(Some(Finding::proved(rewritten)));
    }
    let scope =
        if rule.is_narrowed() { rule.scope().clone() } else { Scope::Starts(Bounds::default()) };
    let conjectured =
        |expr| Finding::conjectured(Rule::formula(rule.rules().clone(), scope, expr).into(), None);
    match rule.form() {
        Form::Formula(expr)
            if rule.question() == question
                && !expr
                    .reads_variable(|variable| !rule.rules().variables[variable].is_given()) =>
        {
            return Ok(Some(conjectured(expr.clone())));
        }
        // No other formula could be compared with it outside its scope.
        Form::Formula(value) if rule.is_narrowed() => {
            return Ok(Some(conjectured(simplified(&value.clone().with(Binary::Ne, 0)))));
        }
        Form::Period(values)
            if values.repetition().is_some_and(|cycle| {
                cycle.preperiod > LONGEST_PREPERIOD || cycle.period > LONGEST_PERIOD
            }) =>
        {
            return Ok(None);
        }
        _ => {}
    }
    let mut verifier = Verifier { finding, question, sampler: None, proved: Vec::new() };
    // Starting values that fail at some position are for `solve` to report there.
    let found = meter
        .attempt(policy::FORMULA_FOR_RULE, || find(&mut verifier, shared, meter))
        .unless_faulty()?;
    Ok(found.flatten().flatten().map(|expr| {
        let proved = verifier.proved.into_iter().find(|it| it.rule().as_formula() == Some(&expr));
        proved.map_or_else(|| conjectured(expr), Finding::proved)
    }))
}

/// A proved formula for the Grundy values of a piece: a short one if that is soon found, or else a period's list.
pub fn formula_for_piece(
    finding: &Finding,
    shared: &SharedFormulas,
    meter: &Meter,
) -> Result<Option<Arc<Theorem>>> {
    let short = meter.attempt(policy::FORMULA_FOR_PIECE, || {
        formula_for(finding, Question::Grundy, shared, meter)
    })?;
    if let Some(theorem) = short.flatten().and_then(|stated| stated.theorem().cloned()) {
        return Ok(Some(theorem));
    }
    let (Some(theorem), 1) = (finding.theorem(), finding.rule().rules().width) else {
        return Ok(None);
    };
    let listed = || {
        let value = |heap: usize| finding.rule().value(&[heap.into()], Question::Grundy, meter);
        let values = (0..4 * LONGEST_PERIOD).map(|heap| Ok(value(heap)?.number().small()));
        let repetition = guess_repetition(&values.collect::<Result<Vec<_>>>()?);
        repetition.map_or(Ok(None), |repetition| theorem.as_table(repetition, meter))
    };
    Ok(meter.attempt(policy::FORMULA_FOR_PIECE, listed)?.flatten().map(Arc::new))
}

fn find(verifier: &mut Verifier, shared: &SharedFormulas, meter: &Meter) -> Result<Option<Expr>> {
    let groups = [verifier.examples(meter)?];
    // One formula for every length is the more useful, and often the plainer. But the search for it
    // is slow to fail, so a very short one for this length is taken before it has ended.
    let at_once = || for_every_length(verifier, &groups, shared, meter);
    let finished = meter.attempt(policy::EVERY_LENGTH_AT_ONCE, at_once)?;
    if let Some(Some(formula)) = finished {
        return Ok(Some(formula));
    }
    let for_this_length = for_one_length(verifier, &groups, meter)?;
    let is_short = |formula: &Expr| groups[0].rules.notation(formula).len() <= VERY_SHORT;
    if finished.is_some() || for_this_length.as_ref().is_some_and(is_short) {
        return Ok(for_this_length);
    }
    Ok(for_every_length(verifier, &groups, shared, meter)?.or(for_this_length))
}

fn for_every_length(
    verifier: &mut Verifier,
    groups: &[Examples],
    shared: &SharedFormulas,
    meter: &Meter,
) -> Result<Option<Expr>> {
    let Some(search) = shared.get(verifier.question, Effort::Quick, Coverage::Starts) else {
        return Ok(None);
    };
    let mut search = search.lock();
    while search.fitted().is_none() && !search.is_exhausted() {
        search.step(meter)?;
    }
    let Some(formula) = search.fitted() else { return Ok(None) };
    let fits = counterexamples(&groups[0].rules, formula, &points_of(groups), 1, meter)?.is_empty()
        && matches!(verifier.verify(formula, meter)?, ExampleFit::Fits);
    Ok(fits.then(|| formula.clone()))
}

fn for_one_length(
    verifier: &mut Verifier,
    groups: &[Examples],
    meter: &Meter,
) -> Result<Option<Expr>> {
    let (rules, points) = (&groups[0].rules, points_of(groups));
    let data = Data { rules, subject: Subject::STARTS, points: &points };
    let provable = Sketch::provable(data, policy::QUICK_TERMS, meter)?;
    let others = Sketch::all(data, policy::QUICK_TERMS / 4, meter)?;
    let mut fitting =
        Fitting::new(rules.clone(), points, provable.into_iter().chain(others).collect());
    loop {
        if let Some(found) = fitting.step(|formula| verifier.verify(formula, meter), meter)? {
            return Ok(found.map(|formula| formula.expr));
        }
    }
}

/// Compares formulas with a finding.
struct Verifier<'a> {
    finding: &'a Finding,
    question: Question,
    /// Draws large positions. It is built on first use.
    sampler: Option<Sampler>,
    proved: Vec<Theorem>,
}

impl Verifier<'_> {
    fn rule(&self) -> &Rule {
        self.finding.rule()
    }

    fn example(&self, state: Vec<Int>, meter: &Meter) -> Result<Example> {
        Ok(Example { value: self.rule().value(&state, self.question, meter)?, state })
    }

    /// The smallest starting positions, and some larger ones.
    fn examples(&mut self, meter: &Meter) -> Result<Examples> {
        let rules = self.rule().rules().clone();
        let wanted: usize = if self.question == Question::Grundy { 200 } else { 600 };
        let fits = |side: &usize| side.saturating_pow(rules.given.len().max(1) as u32) <= wanted;
        let side = (2..=wanted).take_while(fits).last().unwrap_or(2);
        let mut starts = StartingStates::new(rules.clone(), &(side - 1).into(), None, meter)?;
        let mut states = Vec::new();
        while let Some(state) = starts.next(meter)?.filter(|_| states.len() < MOST_SMALL_EXAMPLES) {
            states.push(state.to_vec());
        }
        states.order_by(|state| rules.size(state));
        let mut examples = Examples::none(rules.clone());
        self.add(states, &mut examples, meter)?;
        // Grundy values of many large numbers are slow to read off an automaton.
        if rules.given.len() <= 3 || self.question == Question::Outcome {
            self.add_drawn(Int::of(4000), 200, &mut examples, meter)?;
        }
        Ok(examples)
    }

    fn add(&self, states: Vec<Vec<Int>>, examples: &mut Examples, meter: &Meter) -> Result<()> {
        states.into_iter().try_for_each(|state| examples.push(self.example(state, meter)?, meter))
    }

    fn add_drawn(
        &mut self,
        most: Int,
        count: usize,
        examples: &mut Examples,
        meter: &Meter,
    ) -> Result<()> {
        let sampler = match &mut self.sampler {
            Some(sampler) => sampler,
            None => {
                self.sampler.insert(Sampler::new(self.finding.rule(), &Bounds::default(), meter)?)
            }
        };
        let states = sampler.draw(&most, count, meter)?;
        self.add(states, examples, meter)
    }

    /// By automata where they can tell, and else on large samples.
    fn verify(&mut self, formula: &Expr, meter: &Meter) -> Result<ExampleFit> {
        if let Some(Some(verdict)) =
            meter.attempt(policy::COMPARING_FORMULA, || self.by_automata(formula, meter))?
        {
            return Ok(verdict);
        }
        let mut large = [Examples::none(self.rule().rules().clone())];
        let count =
            if formula.contains(&|part| matches!(part, Expr::Call(..))) { 200 } else { 2000 };
        self.add_drawn(Int::of(1 << 62), count, &mut large[0], meter)?;
        Ok(match counterexamples(&large[0].rules, formula, &points_of(&large), 1, meter)?.first() {
            Some(point) => ExampleFit::Fails(Some(Example {
                state: point.state.clone(),
                value: point.value.clone(),
            })),
            None => ExampleFit::Fits,
        })
    }

    fn by_automata(&mut self, formula: &Expr, meter: &Meter) -> Result<Option<ExampleFit>> {
        let Some(theorem) = self.finding.theorem() else { return Ok(None) };
        match restate(theorem, formula, &Bounds::default(), meter)? {
            Comparison::Agrees(restated, _) => {
                self.proved.push(restated);
                Ok(Some(ExampleFit::Fits))
            }
            Comparison::MayDiffer(differs, mut region) => {
                let Some(given) = region.some(&differs.must)? else { return Ok(None) };
                let state = self.rule().rules().start(given, meter)?;
                Ok(Some(ExampleFit::Fails(Some(self.example(state, meter)?))))
            }
            Comparison::Impossible => Ok(None),
        }
    }
}
