//! Looks for a rule: search a table, guess, test the guess, prove it, and else try a larger table.

use super::finding::{Finding, Support};
use super::formulas::{Fitted, Formulas, LIGHT, THOROUGH};
use crate::automata::{Automaton, Compiler, Numeration};
use crate::budget::Meter;
use crate::error::Settled;
use crate::kernel::{Candidate, Claim, prove};
use crate::language::model::Rules;
use crate::logic::{Encoding, Truth, slot_tracks};
use crate::methods::{Round, guess_period, learn, obeys_rules, schedule, spot_check};
use crate::search::{Search, Table};
use crate::strategy::{Automatic, Formula, Rule};
use crate::{Int, Result};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::time::Duration;

/// A guess becomes a conjecture once it fits a table this many times larger than its own.
const FORESIGHT: usize = 8;
const LEAST_EVIDENCE: usize = 200;
/// With a conjecture in hand, tables stop at this size.
const AMPLE_EVIDENCE: usize = 1 << 18;
/// Past this many numbers, even the smallest positions are too many to search.
const WIDEST_SURVEY: usize = 10;
const ONLY_BOUNDED: &str = ". That may be a false alarm: the moves use something that automata can only \
    bound, such as a product of variables, `divides` or `is_prime`";
const GLANCE: Duration = Duration::from_millis(200);

/// A guess that is neither proved nor known to be wrong.
pub(super) struct Open {
    rule: Arc<Rule>,
    /// The cells of the table that it came from, and of the largest that it fits.
    learned_from: usize,
    fits: usize,
    /// How far it was tested, once that is far enough to offer it.
    extent: Option<String>,
    obstacle: String,
}

#[derive(Clone, Copy)]
enum Step {
    Learn(Round),
    /// With this much effort.
    Formula(usize),
}

pub(super) struct Seeker {
    rules: Arc<Rules>,
    formulas: Arc<Formulas>,
    grundy: bool,
    /// The steps to come, the next one last.
    steps: Vec<Step>,
    table: Option<Table>,
    encodings: FxHashMap<Numeration, Result<Arc<Encoding>>>,
    tried: Vec<Arc<Automaton>>,
    open: Vec<Open>,
    /// What the proof of the latest guess found wrong with it.
    pub(super) refutation: Option<String>,
    /// The proved rule, or the best conjecture so far.
    pub(super) finding: Option<Arc<Finding>>,
    pub(super) spent: Duration,
}

impl Seeker {
    pub(super) fn new(rules: Arc<Rules>, formulas: Arc<Formulas>, grundy: bool) -> Self {
        let mut steps: Vec<_> = schedule(rules.width).into_iter().map(Step::Learn).collect();
        let first_look = if formulas.game.has_free_array() && rules.width > 4 {
            0
        } else if rules.width == 1 {
            1 << 10
        } else {
            1 << 12
        };
        for (effort, after) in [(LIGHT, first_look), (THOROUGH, 1 << 16)] {
            let is_larger = |step: &Step| matches!(step, Step::Learn(round) if round.side.pow(rules.width as u32) > after);
            steps.insert(
                steps.iter().position(is_larger).unwrap_or(steps.len()),
                Step::Formula(effort),
            );
        }
        steps.reverse();
        let (table, encodings, tried, open, refutation, finding, spent) = Default::default();
        Self {
            rules,
            formulas,
            grundy,
            steps,
            table,
            encodings,
            tried,
            open,
            refutation,
            finding,
            spent,
        }
    }

    pub(super) fn is_done(&self) -> bool {
        self.steps.is_empty()
    }

    pub(super) fn give_up(&mut self) {
        (self.steps, self.open, self.finding) = Default::default();
    }

    /// The side of the largest table searched.
    pub(super) fn side(&self) -> usize {
        self.table.as_ref().map_or(0, |table| table.side)
    }

    /// Goes on until a rule is proved, nothing is left to try, or the budget ends. After `turn` it
    /// pauses at the first point from which it can be resumed.
    pub(super) fn run(&mut self, search: &mut Search, turn: Duration, meter: &Meter) -> Result<()> {
        let allowed = meter.time_left();
        let result = self.take_steps(search, allowed.saturating_sub(turn), meter);
        self.spent += allowed.saturating_sub(meter.time_left());
        result.settled().map(drop)
    }

    fn take_steps(&mut self, search: &mut Search, pause_at: Duration, meter: &Meter) -> Result<()> {
        // With a conjecture in hand, a proof is not sought for long.
        let (mut conjectured_at, afterthought) = (None, 3 * GLANCE + meter.whole_time() / 50);
        while let Some(&step) = self.steps.last() {
            let Some(turn) = meter.time_left().checked_sub(pause_at) else { break };
            if self.finding.is_some() {
                let since = *conjectured_at.get_or_insert(meter.time_left());
                if since.saturating_sub(meter.time_left()) > afterthought {
                    self.steps.clear();
                    break;
                }
            }
            match step {
                Step::Formula(effort) => self.try_formulas(search, effort, meter)?,
                Step::Learn(round) if round.side > self.side() => {
                    // Neither a conjecture nor the search for a formula is kept waiting for a slow table.
                    let formula =
                        self.steps.iter().rposition(|step| matches!(step, Step::Formula(_)));
                    let patience = match (&self.finding, formula) {
                        (Some(_), _) => afterthought,
                        (_, Some(_)) => meter.whole_time() / 10,
                        _ => Duration::MAX,
                    };
                    match (
                        meter
                            .within(patience.min(turn), |meter| {
                                Table::new(search, round.side, self.grundy, meter)
                            })
                            .settled()?,
                        formula,
                    ) {
                        (Ok(table), _) => {
                            self.table = Some(table);
                            self.retest(meter)?;
                        }
                        (Err(_), _) if turn < patience && !pause_at.is_zero() => break,
                        (Err(_), _) if self.finding.is_some() => self.steps.clear(),
                        (Err(_), Some(formula)) => self.steps[formula..].rotate_left(1),
                        (Err(error), None) => return Err(error),
                    }
                    continue;
                }
                Step::Learn(round) => {
                    for candidate in self.guesses(round, meter)? {
                        if let Some(open) = self.consider(candidate, round.side, meter)? {
                            self.open.push(open);
                            self.retest(meter)?;
                        }
                    }
                    if self.finding.is_some() && self.cells(round.side) >= AMPLE_EVIDENCE {
                        self.steps.clear();
                    }
                }
            }
            self.steps.pop();
        }
        Ok(())
    }

    fn is_proved(&self) -> bool {
        self.finding.as_ref().is_some_and(|finding| finding.extent().is_none())
    }

    fn try_formulas(&mut self, search: &mut Search, effort: usize, meter: &Meter) -> Result<()> {
        for any_length in [true, false] {
            if self.is_proved()
                || self.open.iter().any(|open| matches!(*open.rule, Rule::Formula(_)))
            {
                break;
            }
            let (formulas, grundy) = (&self.formulas, self.grundy);
            let find = |meter: &Meter| match any_length {
                true => formulas.for_any_length(grundy, effort, meter),
                false if self.rules.width > WIDEST_SURVEY => Ok(None),
                false => formulas.for_searched(search, grundy, effort, meter),
            };
            if let Some(Fitted { text, extent }) =
                meter.attempt(meter.time_left() / 2, find)?.flatten()
            {
                self.offer(formulas.read(&self.rules, &text, grundy, meter)?, Some(extent), meter)?;
            }
        }
        Ok(())
    }

    /// Tries to prove a formula. Failing that, it stays as a conjecture if it comes with an `extent`.
    pub(super) fn offer(
        &mut self,
        formula: Formula,
        extent: Option<String>,
        meter: &Meter,
    ) -> Result<()> {
        if formula.grundy != self.grundy {
            return Ok(());
        }
        let obstacle = match meter
            .within(meter.time_left() / 3, |meter| formula.candidate(&self.rules, meter))
            .settled()?
        {
            Ok(Some(candidate)) => {
                let earlier = |open: &&Open| matches!(&*open.rule, Rule::Automatic(rule) if rule.candidate.set.same_as(&candidate.set));
                match self.open.iter().find(earlier) {
                    Some(open) => Some(open.obstacle.clone()),
                    None => self.consider(candidate, 2, meter)?.map(|open| open.obstacle),
                }
            }
            Ok(None) if self.rules.has_starting_values() => {
                Some("the formula speaks only of starting positions".to_owned())
            }
            Ok(None) => Some("no automaton expresses the formula".to_owned()),
            Err(error) => Some(error.to_string()),
        };
        let rule = Arc::new(Rule::Formula(formula));
        if let (Some(obstacle), Some(_)) = (obstacle, &extent)
            && (self.rules.has_starting_values() || self.passes_spot_check(&rule, 32, meter)?)
        {
            // It goes first, since people can read it.
            self.open.insert(0, Open { rule, learned_from: 0, fits: 0, extent, obstacle });
            self.retest(meter)?;
        }
        Ok(())
    }

    fn cells(&self, side: usize) -> usize {
        side.saturating_pow(self.rules.width as u32)
    }

    fn encoding(&mut self, numeration: Numeration, meter: &Meter) -> Result<Result<Arc<Encoding>>> {
        if !self.encodings.contains_key(&numeration) {
            let encoded = meter.within(meter.time_left() / 2, |meter| {
                Encoding::new(&self.rules, numeration, meter)
            });
            self.encodings.insert(numeration, encoded.settled()?.map(Arc::new));
        }
        Ok(self.encodings[&numeration].clone())
    }

    fn guesses(&self, round: Round, meter: &Meter) -> Result<Vec<Candidate>> {
        let (Some(table), mut guesses) = (&self.table, Vec::new()) else { return Ok(Vec::new()) };
        for gaps in [false, true].into_iter().take(1 + usize::from(!self.rules.requires.is_empty()))
        {
            guesses.extend(learn(table, round, self.grundy, gaps, meter)?);
        }
        // A sequence shows its period long before it shows the automaton of that period.
        if table.width == 1 && round.numeration == Numeration::BINARY {
            let cap = if self.grundy { u32::MAX } else { 1 };
            let values: Vec<_> = table.values[..round.side]
                .iter()
                .map(|&v| if v == Table::ABSENT { 1 } else { v.min(cap) })
                .collect();
            if let Some((preperiod, period)) = guess_period(&values) {
                let tracks = slot_tracks(1 + usize::from(self.grundy));
                let build = |meter: &Meter| {
                    Automaton::periodic(&values[..preperiod + period], period, &tracks, meter)
                };
                guesses.extend(
                    meter
                        .attempt(GLANCE, build)?
                        .map(|set| Candidate { set: set.into(), grundy: self.grundy }),
                );
            }
        }
        Ok(guesses)
    }

    /// Tests a guess and tries to prove it. It is returned if it is neither proved nor wrong.
    pub(super) fn consider(
        &mut self,
        mut candidate: Candidate,
        side: usize,
        meter: &Meter,
    ) -> Result<Option<Open>> {
        if self.is_proved() {
            return Ok(None);
        }
        let encoding = self.encoding(candidate.set.numeration, meter)?;
        if let Ok(encoding) = &encoding {
            let trim = |meter: &Meter| {
                candidate.set.and(
                    &*Compiler::new(encoding.numeration).compile(&encoding.exists.may, meter)?,
                    meter,
                )
            };
            let Some(trimmed) = meter.attempt(meter.time_left() / 4, trim)? else {
                return Ok(None);
            };
            candidate.set = trimmed.into();
        }
        if !candidate.set.ignores_padding()
            || self.tried.iter().any(|old| old.same_as(&candidate.set))
        {
            return Ok(None);
        }
        // A guess counts as tried only if that was not cancelled.
        let (set, judged) = (candidate.set.clone(), self.judge(candidate, encoding, side, meter)?);
        self.tried.push(set);
        Ok(judged)
    }

    fn judge(
        &mut self,
        candidate: Candidate,
        encoding: Result<Arc<Encoding>>,
        side: usize,
        meter: &Meter,
    ) -> Result<Option<Open>> {
        let rule = Rule::Automatic(Automatic::new(candidate.clone(), None, meter)?);
        // The proof of a tiny guess cannot explode, and is quicker than the check.
        let tiny = candidate.set.states() <= 3;
        if !tiny && !self.passes_spot_check(&rule, side, meter)? {
            return Ok(None);
        }
        let claim = encoding
            .and_then(|encoding| Claim::new(candidate.clone(), encoding, meter))
            .settled()?
            .map(Arc::new);
        let patience = meter.time_left() / if self.finding.is_some() { 8 } else { 2 };
        let verdict = claim
            .clone()
            .and_then(|claim| meter.within(patience, |meter| prove(&claim, None, meter)));
        let rule = Arc::new(Rule::Automatic(Automatic::new(candidate, claim.clone().ok(), meter)?));
        let obstacle = match (verdict.settled()?, claim) {
            (Ok(Ok(proved)), Ok(claim)) => {
                self.finding = Some(Arc::new(Finding {
                    rule,
                    grundy: self.grundy,
                    support: Support::Proof(claim, proved),
                }));
                self.steps.clear();
                return Ok(None);
            }
            (Ok(Err(objection)), claim) => {
                if objection.certain
                    || self.is_wrong_at(&rule, objection.state.as_deref(), meter)?
                {
                    let place = objection
                        .state
                        .filter(|_| !objection.certain)
                        .map(|state| self.rules.describe(&state));
                    self.refutation =
                        Some(place.map_or(objection.text, |place| {
                            format!("it breaks the rules at {place}")
                        }));
                    return Ok(None);
                }
                let bounded = claim.is_ok_and(|claim| !claim.reaches.iter().all(Truth::is_exact));
                objection.text + if bounded { ONLY_BOUNDED } else { "" }
            }
            (Err(error), _) | (_, Err(error)) => error.to_string(),
        };
        if tiny && !self.passes_spot_check(&rule, side, meter)? {
            return Ok(None);
        }
        Ok(Some(Open { rule, learned_from: self.cells(side), fits: 0, extent: None, obstacle }))
    }

    /// Where a guess has no value, it is given one that nothing else has.
    fn reading<'a>(rule: &'a Rule, meter: &'a Meter) -> impl Fn(&[Int]) -> Result<Int> + 'a {
        |state| rule.value(state, meter).settled()?.or_else(|_| meter.check().map(|()| Int::of(-1)))
    }

    fn passes_spot_check(&self, rule: &Rule, side: usize, meter: &Meter) -> Result<bool> {
        let check = |meter: &Meter| {
            spot_check(&self.rules, self.grundy, side, Self::reading(rule, meter), meter)
        };
        Ok(meter.attempt(GLANCE, check)? != Some(false))
    }

    /// Whether the real rules refute a guess at the state where its proof stuck.
    fn is_wrong_at(&self, rule: &Rule, state: Option<&[Int]>, meter: &Meter) -> Result<bool> {
        let Some(state) = state else { return Ok(false) };
        let check = |meter: &Meter| {
            obeys_rules(
                &self.rules,
                self.grundy,
                state,
                &Self::reading(rule, meter),
                &mut 100_000,
                meter,
            )
        };
        Ok(meter.attempt(GLANCE, check)?.is_some_and(|(obeys, _)| obeys == Some(false)))
    }

    /// Drops the open guesses that the largest table refutes, and picks the conjecture.
    fn retest(&mut self, meter: &Meter) -> Result<()> {
        let mut result = Ok(());
        self.open.retain_mut(|open| {
            let of_starts =
                self.rules.has_starting_values() && matches!(*open.rule, Rule::Formula(_));
            let Some(table) =
                self.table.as_ref().filter(|table| table.values.len() > open.fits && !of_starts)
            else {
                return true;
            };
            match table.agrees(self.grundy, Self::reading(&open.rule, meter), meter) {
                Ok(true) => open.fits = table.values.len(),
                Ok(false) => return false,
                Err(error) => result = Err(error),
            }
            let enough = if open.learned_from == 0 {
                AMPLE_EVIDENCE / 4
            } else {
                open.learned_from.saturating_mul(FORESIGHT)
            };
            if open.fits >= enough.max(LEAST_EVIDENCE) {
                open.extent = Some(format!(
                    "fits every position whose numbers are at most {}",
                    table.side - 1
                ));
            }
            true
        });
        self.finding = self.open.iter().find_map(|open| {
            let support =
                Support::Tests { extent: open.extent.clone()?, obstacle: open.obstacle.clone() };
            Some(Arc::new(Finding { rule: open.rule.clone(), grundy: self.grundy, support }))
        });
        result
    }
}
