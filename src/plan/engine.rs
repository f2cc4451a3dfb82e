//! Answers questions about a game at one length of its array, by search or from a rule.

use super::scheduler::{AllLengths, Run, Scheduler};
use crate::{Int, Question, Result};
use base::budget::Meter;
use base::error::{Recover, Shortfall};
use base::outcome::Value;
use guess::{Demand, Finding, Guess, Knowledge, Method, Searching};
use kernel::{HeapValues, Rule};
use policy::{Task, WorkLimits};
use rules::{Expr, Rules};
use search::Search;
use std::sync::Arc;
use strategy::{HeapLines, Strategy};

/// Only the first so many variables are fixed at the values asked about, and only up to a size
/// at which a table can still show a rule.
const MOST_FIXED: usize = 16;
const LARGEST_FIXED: i64 = 1 << 12;
/// Search has little hope where moves change an array of so many numbers.
const LONG_ARRAY: usize = 1000;

/// An answer, and the rule that it came from unless it came from search.
#[derive(Clone)]
pub(crate) struct Sourced<T> {
    pub(crate) answer: T,
    pub(crate) finding: Option<Arc<Finding>>,
}

/// What a question asks of the scheduler.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub(crate) question: Question,
    pub(crate) demand: Demand,
    pub(crate) search_task: Task,
    pub(crate) limits: WorkLimits,
}

impl Goal {
    /// A rule, with no search for any answer.
    pub(crate) fn rule(question: Question, limits: WorkLimits) -> Self {
        let demand = Demand { is_within_limits: true, ..Demand::default() };
        Self { question, demand, search_task: Task::SearchFar, limits }
    }
}

pub(crate) struct Engine {
    pub(crate) known: Knowledge,
    pub(super) common: Arc<dyn AllLengths>,
    /// The numbers that no move changes and that play depends on.
    steady: Vec<usize>,
    /// For outcomes and for Grundy values, once they are needed.
    schedulers: [Option<Scheduler>; 2],
    heap_lines: Option<Arc<HeapLines>>,
    /// Whether search has answered a question, and so may hold memory that another needs.
    has_searched: bool,
    /// Whether a rule for winning moves has been sought for as long as it deserves.
    has_sought_moves: bool,
    /// The smallest size (a position's largest number) at which search has failed while there was a conjecture.
    out_of_reach: Option<Int>,
}

impl Engine {
    pub(crate) fn new(
        rules: Arc<Rules>,
        common: Arc<dyn AllLengths>,
        meter: &Meter,
    ) -> Result<Self> {
        let is_steady = |&variable: &usize| {
            let is_read = |expr: &Expr| expr.reads_variable(|it| it == variable);
            rules.is_steady(&Expr::Variable(variable)) && rules.expressions_of_play().any(is_read)
        };
        let steady = (0..rules.variables.len().min(MOST_FIXED)).filter(is_steady).collect();
        let mut known = Knowledge::new(rules, meter)?;
        if let Some(theorem) = common.theorem_for(&known.rules) {
            known.rule_search_mut(theorem.rule().question()).settle(theorem);
        }
        Ok(Self {
            steady,
            known,
            common,
            schedulers: [None, None],
            heap_lines: None,
            has_searched: false,
            has_sought_moves: false,
            out_of_reach: None,
        })
    }

    fn scheduler(&mut self, question: Question) -> (&mut Scheduler, &mut Knowledge) {
        let question = self.known.rules.inductive(question);
        let slot = &mut self.schedulers[usize::from(question == Question::Grundy)];
        (
            slot.get_or_insert_with(|| Scheduler::new(&self.known, question, &self.common)),
            &mut self.known,
        )
    }

    /// Gives one turn. False once a rule is proved, or nothing is due one.
    pub(super) fn step(
        &mut self,
        goal: Goal,
        search: Option<&mut dyn Method>,
        run: &mut Run,
        meter: &Meter,
    ) -> Result<bool> {
        self.known.demand =
            Demand { only_outcomes: goal.question == Question::Outcome, ..goal.demand };
        if self.known.theorem(goal.question).is_some() {
            return Ok(false);
        }
        let (scheduler, known) = self.scheduler(goal.question);
        scheduler.step(known, search, run, meter)
    }

    /// Seeks a rule until one is proved, or the goal's limits are reached.
    pub(crate) fn seek(&mut self, goal: Goal, meter: &Meter) -> Result<()> {
        let mut run = Run::new(goal.search_task, goal.limits);
        while self.step(goal, None, &mut run, meter)? {}
        Ok(())
    }

    /// Seeks a rule while `job` searches. `None` if a rule is proved first, or the goal's limits are reached.
    pub(crate) fn race<T>(
        &mut self,
        goal: Goal,
        job: impl FnMut(&mut Search) -> Result<T>,
        meter: &Meter,
    ) -> Result<Option<T>> {
        let mut run = Run::new(goal.search_task, goal.limits);
        let mut searching = Searching::new(job, self.has_searched);
        while !matches!(searching.result, Some(Ok(_)))
            && self.step(goal, Some(&mut searching), &mut run, meter)?
        {}
        Ok(searching.result.and_then(Result::ok))
    }

    /// Has the kernel try a rule that comes from outside, while `work` runs.
    pub(crate) fn with_guess<T>(
        &mut self,
        rule: Arc<Rule>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let question = self.known.rules.inductive(rule.question());
        self.known.rule_search_mut(question).guesses.push(Guess::new(rule.clone()));
        let result = work(self);
        let rule_search = self.known.rule_search_mut(question);
        rule_search.guesses.retain(|guess| !Arc::ptr_eq(&guess.rule, &rule));
        rule_search.rejection.take_if(|rejection| Arc::ptr_eq(&rejection.rule, &rule));
        result
    }

    /// An answer by search or from a theorem, whichever comes first, or else from a conjecture unless `exact`.
    pub(crate) fn settle<T>(
        &mut self,
        goal: Goal,
        exact: bool,
        by_search: impl FnMut(&mut Search) -> Result<T>,
        by_rule: impl Fn(&Rule) -> Result<T>,
        meter: &Meter,
    ) -> Result<Sourced<T>> {
        let mut run = Run::new(goal.search_task, if exact { policy::EXACT } else { goal.limits });
        let mut searching = Searching::new(by_search, self.has_searched);
        // The answer from the conjecture of the moment is kept, since no work is done after a deadline.
        let mut provisional: Option<(Arc<Rule>, Option<T>)> = None;
        self.known.demand = goal.demand;
        let mut advance = || -> Result<()> {
            loop {
                if let Some(guess) = self.known.conjecture(goal.question).filter(|_| !exact)
                    && provisional.as_ref().is_none_or(|(rule, _)| !Arc::ptr_eq(rule, &guess.rule))
                {
                    let answer =
                        meter.attempt(policy::PROVISIONAL_ANSWER, || by_rule(&guess.rule))?;
                    provisional = Some((guess.rule.clone(), answer));
                }
                if !self.step(goal, Some(&mut searching), &mut run, meter)?
                    || matches!(searching.result, Some(Ok(_)))
                {
                    return Ok(());
                }
            }
        };
        let deadline = match advance() {
            Err(error) if !error.is_deadline() => return Err(error),
            result => result.err(),
        };
        let obstacle = match searching.result {
            Some(Ok(answer)) => {
                self.has_searched = true;
                self.scheduler(goal.question).0.credit(&run);
                return Ok(Sourced { answer, finding: None });
            }
            result => result.and_then(Result::err),
        };
        let usable = self
            .known
            .finding(goal.question)
            .filter(|finding| !exact || finding.theorem().is_some());
        let Some(finding) = usable.cloned() else {
            let shortfall = self.shortfall(goal);
            let error = obstacle
                .or(deadline)
                .unwrap_or_else(|| base::error::Limit::TooManyPositions.into());
            return Err(error.with_shortfall(shortfall));
        };
        let kept = provisional
            .filter(|(rule, _)| Arc::ptr_eq(rule, finding.rule()))
            .and_then(|(_, answer)| answer);
        let answer = match kept {
            Some(answer) => answer,
            None => by_rule(finding.rule())?,
        };
        Ok(Sourced { answer, finding: Some(finding) })
    }

    /// Why no rule may answer.
    fn shortfall(&mut self, goal: Goal) -> Shortfall {
        if self.known.finding(goal.question).is_some() {
            return Shortfall::OnlyConjecture;
        }
        let is_far = matches!(goal.search_task, Task::SearchFar | Task::SearchLong);
        let (scheduler, known) = self.scheduler(goal.question);
        if is_far && scheduler.is_exhausted(known) {
            Shortfall::OutOfReach
        } else {
            Shortfall::NoRule
        }
    }

    /// The value of a state, if it takes no search and no seeking.
    #[inline]
    fn known_value(
        &mut self,
        state: &[Int],
        question: Question,
        meter: &Meter,
    ) -> Result<Option<Sourced<Value>>> {
        if let Some(finding) = self.known.general_theorem(question) {
            let answer = finding.rule().value(state, question, meter)?;
            return Ok(Some(Sourced { answer, finding: Some(finding.clone()) }));
        }
        Ok(self.known.search.known(state, question).map(|answer| Sourced { answer, finding: None }))
    }

    #[inline]
    pub(crate) fn value(
        &mut self,
        state: &[Int],
        question: Question,
        exact: bool,
        meter: &Meter,
    ) -> Result<Sourced<Value>> {
        if let Some(known) = self.known_value(state, question, meter)? {
            return Ok(known);
        }
        let Sourced { mut answer, finding } = self.values(&[state], question, exact, meter)?;
        Ok(Sourced { answer: answer.remove(0), finding })
    }

    /// The values of some states, all from one source.
    pub(crate) fn values(
        &mut self,
        states: &[&[Int]],
        question: Question,
        exact: bool,
        meter: &Meter,
    ) -> Result<Sourced<Vec<Value>>> {
        let largest = states.iter().copied().flatten().max().cloned().unwrap_or_default();
        let goal = self.goal_for(states, &largest, question, meter)?;
        let mut searched = Vec::new();
        let by_search = |search: &mut Search| {
            for state in &states[searched.len()..] {
                meter.tick(state.len())?;
                searched.push(search.value(state, question, meter)?);
            }
            Ok(std::mem::take(&mut searched))
        };
        let by_rule =
            |rule: &Rule| states.iter().map(|state| rule.value(state, question, meter)).collect();
        let values = self.fixing(self.steady_values(states), |this| {
            this.settle(goal, exact, by_search, by_rule, meter)
        })?;
        if values.finding.as_ref().is_some_and(|finding| finding.theorem().is_none()) {
            // Search failed here, so later positions at least this large skip it once there is a
            // conjecture. Every number from 2^NEAR_BITS on counts as that size.
            let failed = largest.min(Int::ONE.shifted_left(policy::NEAR_BITS));
            if self.out_of_reach.as_ref().is_none_or(|least| failed < *least) {
                self.out_of_reach = Some(failed);
            }
        }
        Ok(values)
    }

    /// While `work` runs, a theorem will do that holds only where some variables have these values.
    pub(crate) fn fixing<T>(
        &mut self,
        mut values: Vec<(usize, Int)>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let sizes = Int::ZERO..=Int::of(LARGEST_FIXED);
        values.retain(|(variable, value)| self.steady.contains(variable) && sizes.contains(value));
        self.known.fixed = values;
        let result = work(self);
        self.known.fixed.clear();
        result
    }

    /// The numbers that no move changes and that some states agree in.
    fn steady_values(&self, states: &[&[Int]]) -> Vec<(usize, Int)> {
        let rules = &self.known.rules;
        let value = |&variable: &usize| {
            let slot = rules.layout.first_slot(variable);
            let first = states.first().filter(|_| !rules.resizes)?;
            states
                .iter()
                .all(|state| state[slot] == first[slot])
                .then(|| (variable, first[slot].clone()))
        };
        self.steady.iter().filter_map(value).collect()
    }

    fn goal_for(
        &self,
        states: &[&[Int]],
        largest: &Int,
        question: Question,
        meter: &Meter,
    ) -> Result<Goal> {
        let rules = &self.known.rules;
        let mut demand = Demand::up_to(largest);
        if !rules.starts_cover_play() {
            for state in states {
                demand.play = demand.play || !rules.is_start(state, meter)?;
            }
        }
        if let Some(limits) = self.common.formulas().limits().filter(|_| !demand.play) {
            demand.is_within_limits = true;
            for state in states {
                demand.is_within_limits &= limits.surely_holds(rules, state, meter)?;
            }
        }
        let is_long = rules.length > Some(LONG_ARRAY)
            && rules.free_array().is_some_and(|it| rules.changes(it));
        let is_near = largest.bit_length() <= policy::NEAR_BITS;
        let (search_task, mut limits) = if is_long {
            (Task::SearchLong, policy::FAR)
        } else if is_near {
            (Task::SearchNear, policy::NEAR)
        } else {
            (Task::SearchFar, policy::FAR)
        };
        if self.out_of_reach.as_ref().is_some_and(|least| largest >= least) {
            limits.search_despite_conjecture = 0;
        }
        Ok(Goal { question, demand, search_task, limits })
    }

    /// A rule that gives the moves from a state, where the one that gave its value covers only starts.
    pub(crate) fn rule_for_moves(
        &mut self,
        state: &[Int],
        value: &Value,
        meter: &Meter,
    ) -> Result<Option<Arc<Finding>>> {
        let question = value.question();
        let goal = Goal {
            demand: Demand { play: true, ..Demand::default() },
            ..Goal::rule(question, policy::RULE_FOR_MOVES)
        };
        self.known.demand = goal.demand;
        if !self.has_sought_moves {
            self.seek(goal, meter)?;
            self.has_sought_moves = true;
        }
        let Some(finding) = self.known.finding(question) else { return Ok(None) };
        let by_rule = finding.rule().value(state, question, meter).or_obstacle()?;
        Ok(by_rule.is_ok_and(|by_rule| by_rule == *value).then(|| finding.clone()))
    }

    /// For a take-and-break game, the way to read moves off the heaps that have been searched.
    pub(crate) fn searched_heaps(
        &mut self,
        heap: &[Int],
        meter: &Meter,
    ) -> Result<Option<Arc<Strategy>>> {
        if self.known.search.heaps().is_none() {
            return Ok(None);
        }
        self.known.search.value(heap, Question::Grundy, meter)?;
        let lines = match &self.heap_lines {
            Some(lines) => lines,
            None => self.heap_lines.insert(HeapLines::new(self.known.rules.clone(), meter)?.into()),
        };
        let table =
            self.known.search.heaps().map(|heaps| HeapValues::new(heaps.values().clone(), None));
        Ok(table.map(|table| Strategy::of_heaps(lines.clone(), table).into()))
    }
}
