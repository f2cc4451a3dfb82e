//! Counting the lost or won starting positions of a region, and adding something up over them.

use super::Solver;
use crate::kernel::Rule;
use crate::language::Type;
use crate::methods::Demand;
use crate::plan::{Goal, Sourced};
use crate::policy::{self, Task};
use crate::search::Search;
use crate::strategy::{Counter, Totals};
use crate::{Argument, Basis, Int, Outcome, Question, Region, Result};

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
        let (game, meter) = (self.game(), &self.meter());
        let rules = game.rules()?;
        let summed = sum
            .map(|text| game.expression(Argument::Sum, text, Type::Number, meter))
            .transpose()?;
        let bounds = region.read(game, meter)?;
        let goal = goal(bounds.bound()?, rules.given.len());
        let fixed = bounds.fixed_values();
        let counter = Counter::new(rules.clone(), bounds, outcome, summed)?;
        let printable = |totals: Totals| {
            totals.count.clone().max(totals.sum.abs()).afford_digits(meter).map(|()| totals)
        };
        let mut progress = None;
        let by_search =
            |search: &mut Search| printable(counter.by_search(search, &mut progress, meter)?);
        let by_rule = |rule: &Rule| printable(counter.by_rule(rule, meter)?);
        let Sourced { answer, finding } = self.with_engine(rules.length, meter, |engine| {
            engine.fixing(fixed, |it| it.settle(goal, self.shared.exact, by_search, by_rule, meter))
        })?;
        Ok(Count {
            count: answer.count,
            sum: sum.map(|_| answer.sum),
            basis: Basis::of(finding.as_ref()),
            tested: finding.and_then(|finding| Some(finding.tested()?.to_string())),
        })
    }
}

fn goal(most: &Int, numbers: usize) -> Goal {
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
