//! Looks for a rule: search a table, guess, test the guess, prove it, and else try a larger table.

use super::finding::{Finding, Support};
use crate::automata::{Automaton, Compiler, Numeration};
use crate::budget::Meter;
use crate::error::Settled;
use crate::guess::{Round, guess_period, learn, obeys_rules, schedule, spot_check};
use crate::proof::encode::{Encoding, slot_tracks};
use crate::proof::{Candidate, Claim, prove};
use crate::rules::model::Rules;
use crate::search::{Search, Table};
use crate::strategy::{Automatic, Rule};
use crate::{Int, Result};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::time::Duration;

/// A guess becomes a conjecture once it fits a table this many times larger than its own.
const FORESIGHT: usize = 8;
const LEAST_EVIDENCE: usize = 200;
/// With a conjecture in hand, tables stop at this size.
const AMPLE_EVIDENCE: usize = 1 << 18;
const GLANCE: Duration = Duration::from_millis(200);

/// A guess that is neither proved nor known to be wrong.
struct Open {
    rule: Arc<Rule>,
    /// The cells of the table that it came from, and of the largest that it fits, with that one's side.
    learned_from: usize,
    fits: (usize, usize),
    obstacle: String,
}

pub(super) struct Seeker {
    rules: Arc<Rules>,
    grundy: bool,
    /// The rounds to come, the next one last.
    rounds: Vec<Round>,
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
    pub(super) fn new(rules: Arc<Rules>, grundy: bool) -> Self {
        let rounds = schedule(rules.width).into_iter().rev().collect();
        let (encodings, tried, open) = Default::default();
        Self {
            rules,
            grundy,
            rounds,
            table: None,
            encodings,
            tried,
            open,
            refutation: None,
            finding: None,
            spent: Duration::ZERO,
        }
    }

    pub(super) fn is_done(&self) -> bool {
        self.rounds.is_empty()
    }

    pub(super) fn give_up(&mut self) {
        (self.rounds, self.open, self.finding) = Default::default();
    }

    /// The side of the largest table searched.
    pub(super) fn side(&self) -> usize {
        self.table.as_ref().map_or(0, |table| table.side)
    }

    /// Goes on until a rule is proved, nothing is left to try, or the budget ends. It can be resumed.
    pub(super) fn run(&mut self, search: &mut Search, meter: &Meter) -> Result<()> {
        let allowed = meter.time_left();
        let result = self.rounds_within(search, meter, allowed);
        self.spent += allowed.saturating_sub(meter.time_left());
        result.settled().map(drop)
    }

    fn rounds_within(
        &mut self,
        search: &mut Search,
        meter: &Meter,
        allowed: Duration,
    ) -> Result<()> {
        while let Some(&round) = self.rounds.last() {
            if round.side > self.side() {
                // A conjecture is not kept waiting for a slow table.
                let patience = if self.finding.is_some() { allowed / 8 } else { allowed };
                let grown = meter.within(patience, |meter| Table::new(search, round.side, meter));
                self.table =
                    Some(grown.inspect_err(|_| self.rounds.retain(|_| self.finding.is_none()))?);
                self.retest(meter)?;
            }
            for candidate in self.guesses(round, meter)? {
                if self.consider(candidate, round, meter)? {
                    self.rounds.clear();
                    return Ok(());
                }
            }
            self.rounds.pop();
            if self.finding.is_some() && self.cells(round.side) >= AMPLE_EVIDENCE {
                self.rounds.clear();
            }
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

    /// Tests a guess and tries to prove it. True if it is proved.
    fn consider(&mut self, mut candidate: Candidate, round: Round, meter: &Meter) -> Result<bool> {
        let encoding = self.encoding(candidate.set.numeration, meter)?;
        if let Ok(encoding) = &encoding {
            let trim = |meter: &Meter| {
                candidate.set.and(
                    &*Compiler::new(encoding.numeration).compile(&encoding.exists.may, meter)?,
                    meter,
                )
            };
            let Some(trimmed) = meter.attempt(meter.time_left() / 4, trim)? else {
                return Ok(false);
            };
            candidate.set = trimmed.into();
        }
        if !candidate.set.ignores_padding()
            || self.tried.iter().any(|old| old.same_as(&candidate.set))
        {
            return Ok(false);
        }
        self.tried.push(candidate.set.clone());
        let rule = Rule::Automatic(Automatic::new(candidate.clone(), None, meter)?);
        if !self.passes_spot_check(&rule, round.side, meter)? {
            return Ok(false);
        }
        let claim = encoding
            .and_then(|encoding| Claim::new(candidate.clone(), encoding, meter))
            .settled()?
            .map(Arc::new);
        let verdict = claim.clone().and_then(|claim| {
            meter.within(meter.time_left() / 2, |meter| prove(&claim, None, meter))
        });
        let rule = Arc::new(Rule::Automatic(Automatic::new(candidate, claim.clone().ok(), meter)?));
        let obstacle = match (verdict.settled()?, claim) {
            (Ok(Ok(proved)), Ok(claim)) => {
                self.finding = Some(Arc::new(Finding {
                    rule,
                    grundy: self.grundy,
                    support: Support::Proof(claim, proved),
                }));
                return Ok(true);
            }
            (Ok(Err(objection)), _) => {
                if objection.certain
                    || self.is_wrong_at(&rule, objection.state.as_deref(), meter)?
                {
                    self.refutation = Some(objection.text);
                    return Ok(false);
                }
                objection.text
            }
            (Err(error), _) | (_, Err(error)) => error.to_string(),
        };
        self.open.push(Open { rule, learned_from: self.cells(round.side), fits: (0, 0), obstacle });
        self.retest(meter).map(|()| false)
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
        let Some(table) = &self.table else { return Ok(()) };
        let (cells, mut result) = (table.values.len(), Ok(()));
        self.open.retain_mut(|open| {
            if open.fits.0 == cells {
                return true;
            }
            match table.agrees(self.grundy, Self::reading(&open.rule, meter), meter) {
                Ok(true) => open.fits = (cells, table.side),
                Ok(false) => return false,
                Err(error) => result = Err(error),
            }
            true
        });
        let best = self
            .open
            .iter()
            .find(|open| open.fits.0 >= LEAST_EVIDENCE.max(FORESIGHT * open.learned_from));
        self.finding = best.map(|open| {
            let extent =
                format!("fits every position whose numbers are at most {}", open.fits.1 - 1);
            let support = Support::Tests { extent, obstacle: open.obstacle.clone() };
            Arc::new(Finding { rule: open.rule.clone(), grundy: self.grundy, support })
        });
        result
    }
}
