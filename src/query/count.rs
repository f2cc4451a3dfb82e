//! Counting the lost or won starting positions of a region, and adding something up over them.

use super::engine::Engine;
use super::finding::Finding;
use super::{Basis, Question, Region, Solver};
use crate::automata::Sentence;
use crate::budget::Meter;
use crate::error::Settled;
use crate::kernel::Candidate;
use crate::language::model::{Expr, Rules};
use crate::language::operator::Binary;
use crate::language::{Env, Starts, Type};
use crate::logic::Value;
use crate::search::Search;
use crate::strategy::{Rule, Starting};
use crate::{Int, Outcome, Result};
use std::sync::Arc;
use std::time::Duration;

const FIRST_SEARCH: Duration = Duration::from_millis(30);
/// A box of this size is often filled sooner than a rule could be ruled out, so search gets longer.
const SMALL_BOX_BITS: usize = 25;
const SMALL_BOX_SEARCH: Duration = Duration::from_secs(1);

/// The answer of [`Solver::count`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// How many positions there are.
    pub count: Int,
    /// The sum of the expression over them, if one was given.
    pub sum: Option<Int>,
    /// What the answer rests on.
    pub basis: Basis,
    /// For a conjectured answer, how far its rule was tested.
    pub tested: Option<String>,
}

struct Census<'a> {
    rules: &'a Arc<Rules>,
    most: &'a Int,
    filter: Option<Expr>,
    lost: bool,
    summed: Option<Expr>,
}

/// A count and a sum.
type Totals = (Int, Int);

impl Solver {
    /// Counts the starting positions of a region that have an outcome, and adds up an expression over them.
    ///
    /// ```
    /// use nimwit::{Budget, Game, Int, Outcome, Region, Solver};
    ///
    /// let solver = Solver::new(&Game::builtin("three-pile-nim")?, Budget::default());
    /// let lost = solver.count(&Region::up_to((1u64 << 40) - 1), Outcome::Lose, None)?;
    /// assert_eq!(lost.count, Int::from(1u128 << 80));
    /// # Ok::<(), nimwit::Error>(())
    /// ```
    pub fn count(&self, region: &Region, outcome: Outcome, sum: Option<&str>) -> Result<Count> {
        let (game, meter) = (&self.0.game, &self.0.account.meter());
        let rules = game.rules()?;
        let summed = sum
            .map(|text| game.expression(rules, "--sum", text, Type::Number, meter))
            .transpose()?;
        let census = Census {
            rules,
            most: region.bound()?,
            filter: region.filter(game, rules, meter)?,
            lost: outcome == Outcome::Lose,
            summed,
        };
        let ((count, total), finding) =
            self.with_engine(rules.width, |engine| census.take(engine, self.0.exact, meter))?;
        count.clone().max(total.abs()).afford_digits(meter)?;
        let (basis, tested) = finding.map_or((Basis::Searched, None), |finding| {
            (finding.basis(), finding.extent().map(str::to_owned))
        });
        Ok(Count { count, sum: sum.map(|_| total), basis, tested })
    }
}

impl Census<'_> {
    fn take(
        &self,
        engine: &mut Engine,
        exact: bool,
        meter: &Meter,
    ) -> Result<(Totals, Option<Arc<Finding>>)> {
        if engine.search.heaps.is_some() {
            engine.extend_heaps(self.most.index().map_or(usize::MAX, |most| most + 1), meter)?;
            let finding = engine.proved(Question::Outcome).cloned();
            if let Some(rule) = finding
                .as_ref()
                .map(|finding| finding.rule.clone())
                .or_else(|| engine.searched_heaps(meter))
            {
                return Ok((self.by_rule(&rule, meter)?, finding));
            }
        }
        if engine.proved(Question::Outcome).is_none() {
            let bits = self.most.bit_length() * self.rules.given.len();
            let first = if bits <= SMALL_BOX_BITS { SMALL_BOX_SEARCH } else { FIRST_SEARCH };
            if let Some(totals) = meter.attempt(first.min(meter.whole_time() / 5), |meter| {
                self.by_search(&mut engine.search, meter)
            })? {
                return Ok((totals, None));
            }
            if bits > 32 {
                engine.seek_quietly(Question::Outcome, 0.7, Duration::MAX, meter)?;
            } else if let Some(totals) = engine.race(
                Question::Outcome,
                |search, meter| self.by_search(search, meter),
                meter,
            )? {
                return Ok((totals, None));
            }
        }
        let finding = engine
            .finding(Question::Outcome)
            .cloned()
            .filter(|finding| !exact || finding.basis() == Basis::Proved);
        let Some(finding) = finding else {
            return Ok((self.by_search(&mut engine.search, meter)?, None));
        };
        if finding.basis() == Basis::Conjectured
            && self.most.bit_length() <= 32
            && let Some(totals) = meter
                .attempt(meter.time_left() / 2, |meter| self.by_search(&mut engine.search, meter))?
        {
            return Ok((totals, None));
        }
        Ok((self.by_rule(&finding.rule, meter)?, Some(finding)))
    }

    fn by_search(&self, search: &mut Search, meter: &Meter) -> Result<Totals> {
        let (mut totals, mut env) = Default::default();
        let mut add = |state: &[Int]| {
            self.add_if_wanted(state.to_vec(), |_| Ok(true), &mut totals, &mut env, meter)
        };
        if self.lost
            && !self.rules.has_starting_values()
            && search.each_lost(self.most, &mut add, meter)?
        {
            return Ok(totals);
        }
        search.expect(self.most, false, meter)?;
        self.one_by_one(|state| Ok(search.value(state, false, meter)? == 0), meter)
    }

    fn by_rule(&self, rule: &Rule, meter: &Meter) -> Result<Totals> {
        if let (Rule::Heap(heaps), None, None) = (rule, &self.filter, &self.summed) {
            let (lost, absent) = (
                heaps.lost_up_to(self.most, meter)?,
                self.rules.try_start(vec![Int::ZERO], meter)?.is_err(),
            );
            return Ok((
                if self.lost {
                    &lost - &Int::of(absent.into())
                } else {
                    &(self.most + &Int::ONE) - &lost
                },
                Int::ZERO,
            ));
        }
        if let Some(candidate) = rule.candidate(false, meter)?
            && let Ok(totals) = self.by_paths(&candidate, rule, meter).settled()?
        {
            return Ok(totals);
        }
        meter.check()?;
        self.one_by_one(|state| rule.is_lost(state, meter), meter)
    }

    fn one_by_one(
        &self,
        mut is_lost: impl FnMut(&[Int]) -> Result<bool>,
        meter: &Meter,
    ) -> Result<Totals> {
        let (mut starts, mut totals, mut env) = (
            Starts::new(self.rules.clone(), self.most, self.filter.clone()),
            Totals::default(),
            Env::default(),
        );
        let mut seen = 0;
        while let Some(state) = starts.next(meter)? {
            seen += 1;
            meter.note(seen, "positions counted");
            if is_lost(state)? == self.lost {
                self.add(state, &mut totals, &mut env, meter)?;
            }
        }
        Ok(totals)
    }

    fn evaluate(
        &self,
        name: &str,
        expr: &Expr,
        state: &[Int],
        env: &mut Env,
        meter: &Meter,
    ) -> Result<Int> {
        env.load(state);
        env.value(expr, meter).map_err(|error| {
            error.if_input(|| format!("{name}: at {}", self.rules.describe(state)))
        })
    }

    fn add(&self, state: &[Int], totals: &mut Totals, env: &mut Env, meter: &Meter) -> Result<()> {
        totals.0 = &totals.0 + &Int::ONE;
        if let Some(summed) = &self.summed {
            totals.1 = &totals.1 + &self.evaluate("--sum", summed, state, env, meter)?;
        }
        Ok(())
    }

    /// Adds a position that may or may not be wanted.
    fn add_if_wanted(
        &self,
        given: Vec<Int>,
        is_lost: impl Fn(&[Int]) -> Result<bool>,
        totals: &mut Totals,
        env: &mut Env,
        meter: &Meter,
    ) -> Result<()> {
        let Ok(state) = self.rules.try_start(given, meter)? else { return Ok(()) };
        let wanted = self
            .filter
            .as_ref()
            .map_or(Ok(Int::ONE), |filter| self.evaluate("--where", filter, &state, env, meter))?;
        if wanted.is_zero() || is_lost(&state)? != self.lost {
            Ok(())
        } else {
            self.add(&state, totals, env, meter)
        }
    }

    fn by_paths(&self, candidate: &Candidate, rule: &Rule, meter: &Meter) -> Result<Totals> {
        let mut starting = Starting::new(
            self.rules,
            candidate.set.numeration,
            Some(self.most),
            self.filter.as_ref(),
            meter,
        )?;
        let lost = candidate.loses(&starting.state(candidate), &mut starting.encoder)?;
        starting.narrow(&if self.lost { lost } else { lost.not() });
        let summed =
            self.summed.as_ref().map(|summed| starting.encoder.value(summed)).transpose()?;
        let inside = starting.inside.clone();
        let mut totals = Totals::default();
        if !summed.as_ref().is_none_or(Value::is_exact) || !starting.is_settled(&inside)? {
            // The automaton still narrows the field, and each position left is tried for real.
            let field = Sentence::any([inside.may, starting.faulty()]);
            let (mut field, mut env) =
                (starting.members(&field, None)?.ascending(), Env::default());
            while let Some(given) = field.next(meter)? {
                self.add_if_wanted(
                    given,
                    |state| rule.is_lost(state, meter),
                    &mut totals,
                    &mut env,
                    meter,
                )?;
            }
            return Ok(totals);
        }
        totals.0 = starting.members(&inside.may, None)?.count(meter)?;
        // The terms go on a track, which holds no sign.
        for (summed, sign) in summed.iter().flat_map(|summed| [(summed, 1), (summed, -1)]) {
            let track = starting.encoder.fresh(None)?;
            let signed = starting.encoder.plus_times(&Int::ZERO.into(), sign, &track.into())?;
            let term = starting.encoder.compare(Binary::Eq, summed, &signed)?;
            let terms = starting.members(&inside.may.and(&term.may), Some(track))?;
            totals.1 = &totals.1 + &(&terms.count_and_sum(Some(0), meter)?.1 * &Int::of(sign));
        }
        Ok(totals)
    }
}
