//! Every starting position in a region.

use super::{Basis, Clock, Question, Solver};
use crate::budget::Meter;
use crate::language::model::{Expr, Rules};
use crate::language::{Starts, Type};
use crate::{Error, Game, Int, Outcome, Result};
use std::collections::VecDeque;

/// Rows found for each look at the clock.
const BATCH: usize = 256;

/// The starting positions whose numbers are at most some bound, and which meet a condition.
#[derive(Clone, Debug)]
pub struct Region {
    pub(super) most: Option<Int>,
    pub(super) condition: Option<String>,
}

impl Region {
    /// Every starting position whose numbers are at most `most`.
    pub fn up_to(most: impl Into<Int>) -> Self {
        Self { most: Some(most.into()), condition: None }
    }

    /// Every starting position. It will not do for a table or a count.
    pub fn everywhere() -> Self {
        Self { most: None, condition: None }
    }

    pub(super) fn bound(&self) -> Result<&Int> {
        self.most.as_ref().ok_or_else(|| Error::input("the region needs a largest number"))
    }

    /// Only the positions that meet `condition`, which is written in the rules language.
    #[must_use]
    pub fn only(self, condition: &str) -> Self {
        Self { condition: Some(condition.to_owned()), ..self }
    }

    pub(super) fn filter(&self, game: &Game, rules: &Rules, meter: &Meter) -> Result<Option<Expr>> {
        if self.most.as_ref().is_some_and(Int::is_negative) {
            return Err(Error::input("the largest number of the region is negative"));
        }
        let read = |text: &String| game.expression(rules, "--where", text, Type::Truth, meter);
        self.condition.as_ref().map(read).transpose()
    }
}

/// One starting position of a table. Its answer is exact.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The numbers that the position gives, as [`Game::given`] names them.
    pub given: Vec<Int>,
    /// Whether the player to move wins.
    pub outcome: Outcome,
    /// The Grundy value, if it was asked for.
    pub grundy: Option<Int>,
    /// What the answer rests on.
    pub basis: Basis,
}

/// The iterator of [`Solver::table`].
pub struct Rows {
    solver: Solver,
    question: Question,
    starts: Option<Starts>,
    ready: VecDeque<Result<Row>>,
    clock: std::sync::Arc<Clock>,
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
    ///     lost.extend((row.outcome == Outcome::Lose).then(|| format!("{:?}", row.given)));
    /// }
    /// assert_eq!(lost, ["[1, 2]", "[3, 5]", "[4, 7]"]);
    /// # Ok::<(), nimwit::Error>(())
    /// ```
    pub fn table(&self, region: &Region, question: Question) -> Result<Rows> {
        let (game, meter) = (&self.0.game, self.0.account.meter());
        let rules = game.rules()?;
        self.with_engine(rules.width, |engine| {
            engine.admit(question)?;
            engine.search.expect(region.bound()?, question == Question::Grundy, &meter)
        })?;
        let starts =
            Some(Starts::new(rules.clone(), region.bound()?, region.filter(game, rules, &meter)?));
        let clock = Clock::new(&meter).into();
        Ok(Rows { solver: self.clone(), question, starts, ready: VecDeque::new(), clock })
    }
}

impl Rows {
    /// False when there are no more.
    fn fill(&mut self, starts: &mut Starts, meter: &Meter) -> Result<bool> {
        let rules = self.solver.0.game.rules()?;
        self.solver.with_engine(rules.width, |engine| {
            for _ in 0..BATCH.div_ceil(rules.width.max(1)) {
                let Some(state) = starts.next(meter)? else { return Ok(false) };
                let (value, finding) = engine.value(state, self.question, true, meter)?;
                let basis = finding.map_or(Basis::Searched, |finding| finding.basis());
                self.ready.push_back(Ok(Row::new(rules, state, value, self.question, basis)));
            }
            Ok(true)
        })
    }
}

impl Iterator for Rows {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        if self.ready.is_empty() {
            let (mut starts, clock, solver) =
                (self.starts.take()?, self.clock.clone(), self.solver.clone());
            match clock.run(&solver, |meter| self.fill(&mut starts, meter)) {
                Ok(more) => self.starts = more.then_some(starts),
                Err(error) => self.ready.push_back(Err(error)),
            }
        }
        self.ready.pop_front()
    }
}
