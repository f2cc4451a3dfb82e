//! Counting the lost or won starting positions of a region, and adding something up over them.

use super::Solver;
use crate::plan::{Goal, Sourced};
use crate::{Argument, Basis, Int, Outcome, Question, Region, Result};
use base::budget::Meter;
use guess::Demand;
use guess::Finding;
use kernel::Rule;
use policy::Task;
use rules::Type;
use search::Search;
use strategy::{Counter, Totals};

/// A number of so many words is printed in no time.
const LONGEST_UNPAID: usize = 1000;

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
        self.count_within(region, outcome, sum, &self.meter())
    }

    pub(super) fn count_within(
        &self,
        region: &Region,
        outcome: Outcome,
        sum: Option<&str>,
        meter: &Meter,
    ) -> Result<Count> {
        let game = self.game();
        let rules = game.rules()?;
        let summed = sum
            .map(|text| game.expression(Argument::Sum, text, Type::Number, meter))
            .transpose()?;
        let bounds = region.read(game, meter)?;
        let goal = goal(bounds.bound()?, rules.given.len());
        let fixed = bounds.fixed_values();
        let counter = Counter::new(rules.clone(), bounds, outcome, summed)?;
        let mut progress = None;
        let by_search = |search: &mut Search| counter.by_search(search, &mut progress, meter);
        let by_rule = |rule: &Rule| counter.by_rule(rule, meter);
        let counted = self.with_engine(rules.length, meter, |engine| {
            engine.fixing(fixed, |it| it.settle(goal, self.shared.exact, by_search, by_rule, meter))
        })?;
        Count::new(counted, sum.is_some(), meter)
    }
}

impl Count {
    pub(super) fn new(counted: Sourced<Totals>, has_sum: bool, meter: &Meter) -> Result<Self> {
        let Sourced { answer: Totals { count, sum }, finding } = counted;
        // A small answer from a conjecture may be in hand when the time has run out.
        let largest = count.clone().max(sum.abs());
        if largest.words() > LONGEST_UNPAID {
            largest.afford_digits(meter)?;
        }
        Ok(Self {
            count,
            sum: has_sum.then_some(sum),
            basis: Finding::basis_of(finding.as_ref()),
            tested: finding.and_then(|finding| Some(finding.tested()?.to_string())),
        })
    }
}

pub(super) fn goal(most: &Int, numbers: usize) -> Goal {
    let search_task = match most.bit_length().saturating_mul(numbers) {
        bits if bits <= policy::SMALL_BOX_BITS => Task::SearchSmallBox,
        bits if bits <= policy::NEAR_BOX_BITS => Task::SearchNear,
        _ => Task::SearchFar,
    };
    // A condition may leave few positions in a large box.
    let limits =
        if most.bit_length() <= policy::NEAR_BOX_BITS { policy::NEAR } else { policy::FAR };
    Goal { question: Question::Outcome, demand: Demand::up_to(most), search_task, limits }
}
