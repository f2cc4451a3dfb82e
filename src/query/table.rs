//! Every starting position in a region.

use super::{RestOfBudget, Solver};
use crate::{Basis, Int, Outcome, Question, Region, Result};
use base::budget::Meter;
use base::outcome::Value;
use guess::Finding;
use rules::{Rules, StartingStates};
use std::collections::VecDeque;

/// About how many numbers of rows are found at a time.
const BATCH: usize = 256;

/// One starting position of a table. Its answer is exact.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The numbers that the position gives, as [`crate::Game::given`] names them.
    pub given: Vec<Int>,
    /// Whether the player to move wins.
    pub outcome: Outcome,
    /// The Grundy value, if it was asked for.
    pub grundy: Option<Int>,
    /// What the answer rests on.
    pub basis: Basis,
}

impl Row {
    pub(super) fn new(rules: &Rules, state: &[Int], value: &Value, basis: Basis) -> Self {
        Self {
            given: rules.given_of(state),
            outcome: value.outcome(),
            grundy: value.nimber().cloned(),
            basis,
        }
    }
}

/// The iterator of [`Solver::table`].
pub struct Rows {
    solver: Solver,
    question: Question,
    /// `None` once there are no more.
    states: Option<StartingStates>,
    ready: VecDeque<Result<Row>>,
    rest_of_budget: RestOfBudget,
}

impl Solver {
    /// The positions of a region in dictionary order, lazily and within one budget.
    /// If that ends first, the last item is an error.
    ///
    /// ```
    /// use nimwit::{Budget, Game, Outcome, Question, Region, Solver};
    ///
    /// let solver = Solver::new(&Game::builtin("wythoff")?, Budget::default());
    /// let mut lost = Vec::new();
    /// for row in solver.table(&Region::up_to(7).only("a < b"), Question::Outcome)? {
    ///     let row = row?;
    ///     if row.outcome == Outcome::Lose {
    ///         lost.push(format!("{:?}", row.given));
    ///     }
    /// }
    /// assert_eq!(lost, ["[1, 2]", "[3, 5]", "[4, 7]"]);
    /// # Ok::<(), nimwit::Error>(())
    /// ```
    pub fn table(&self, region: &Region, question: Question) -> Result<Rows> {
        let meter = &self.meter();
        let rules = self.game().rules()?;
        rules.admit(question)?;
        let bounds = region.read(self.game(), meter)?;
        let most = bounds.bound()?;
        self.with_engine(rules.length, meter, |engine| {
            engine.known.search.expect(most, question, meter)
        })?;
        let states =
            Some(StartingStates::new(rules.clone(), most, bounds.condition.clone(), meter)?);
        Ok(Rows {
            solver: self.clone(),
            question,
            states,
            ready: VecDeque::new(),
            rest_of_budget: RestOfBudget::new(meter),
        })
    }

    /// Finds the next few rows. False when there are no more.
    fn fill(
        &self,
        states: &mut StartingStates,
        question: Question,
        rows: &mut VecDeque<Result<Row>>,
        meter: &Meter,
    ) -> Result<bool> {
        let rules = self.game().rules()?;
        self.with_engine(rules.length, meter, |engine| {
            for _ in 0..BATCH.div_ceil(rules.width.max(1)) {
                let Some(state) = states.next(meter)? else { return Ok(false) };
                meter.tick(8 + state.len())?;
                // A row is held while the next is found, and is then printed.
                meter.afford(4 * size_of_val(state))?;
                let value = engine.value(state, question, true, meter)?;
                rows.push_back(Ok(Row::new(
                    rules,
                    state,
                    &value.answer,
                    Finding::basis_of(value.finding.as_ref()),
                )));
            }
            Ok(true)
        })
    }
}

impl Iterator for Rows {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        if self.ready.is_empty() {
            let mut states = self.states.take()?;
            let fill = |meter: &Meter| {
                self.solver.fill(&mut states, self.question, &mut self.ready, meter)
            };
            match self.rest_of_budget.spend(&self.solver, fill) {
                Ok(true) => self.states = Some(states),
                Ok(false) => {}
                Err(error) => self.ready.push_back(Err(error)),
            }
        }
        self.ready.pop_front()
    }
}
