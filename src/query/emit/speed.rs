//! Whether a program is likely to be quick enough.

use super::Emission;
use crate::error::Limit;
use crate::language::expr::List;
use crate::language::problem::Quantity;
use crate::language::view::View;
use crate::language::{Bounds, Expr};
use crate::methods::Drawer;
use crate::query::contest::CaseRule;
use crate::report::{Language, Warning};
use crate::{Result, policy};

/// A program that takes longer than the first gets a warning, and than the second is not written.
const COMFORTABLE_SECONDS: f64 = 1.0;
const MOST_SECONDS: f64 = 60.0;
/// A search that takes no longer is written in the place of a conjecture.
const QUICK_SECONDS: f64 = 0.75;
const PYTHON_SLOWDOWN: f64 = 30.0;
/// How many positions a recursion is tried at.
const POSITIONS_TRIED: usize = 200;
/// For a trial division, taken over the numbers up to the square root, half of which are skipped.
const SECONDS_PER_ROOT: f64 = 0.3e-9;

impl Emission<'_> {
    /// From the seconds that a file takes in C++.
    pub(super) fn weigh(&self, seconds: f64, too_slow: Limit) -> Result<Option<Warning>> {
        if seconds > MOST_SECONDS {
            return Err(too_slow.into());
        }
        let seconds = self.in_language(seconds);
        Ok((seconds > COMFORTABLE_SECONDS).then_some(Warning::Slow { seconds }))
    }

    pub(super) fn is_quick(&self, seconds: f64) -> bool {
        self.in_language(seconds) <= QUICK_SECONDS
    }

    fn in_language(&self, seconds: f64) -> f64 {
        if self.language == Language::Python { PYTHON_SLOWDOWN * seconds } else { seconds }
    }

    /// A formula takes little longer than reading its input, unless it recurses or factors.
    pub(super) fn slowness(&self, rule: &CaseRule) -> Result<Option<Warning>> {
        let Some(formula) = rule.proof.report.formula().filter(|it| it.basis() == rule.basis)
        else {
            return Ok(None);
        };
        let (formula, game) = (formula.expr(), self.solver.game());
        let too_slow = || Limit::RuleTooSlow(rule.game.any_rules().notation(formula));
        let everywhere = Bounds::default();
        let mut drawer = Drawer::new(game, &everywhere, self.meter)?;
        if formula.contains(&|part| matches!(part, Expr::Call(def, _) if def.is_recursive)) {
            for _ in 0..POSITIONS_TRIED {
                let scale = crate::methods::Scale {
                    parts: drawer.part_counts().0,
                    ..drawer.largest(false)
                };
                let Some((_, states)) = drawer.draw(&scale, None, self.meter)? else { continue };
                if self
                    .meter
                    .attempt(policy::RECURSION_IN_PROGRAM, || rule.value(&states, self.meter))?
                    .is_none()
                {
                    return Err(too_slow().into());
                }
            }
        }
        if !formula
            .contains(&|part| matches!(part.as_list(), Some(List::View(View::PrimeFactors, _))))
        {
            return Ok(None);
        }
        let greatest = game
            .any_rules()
            .given_variables()
            .map(|(index, _)| drawer.range(&self.sizes, index).1)
            .max();
        let root =
            greatest.and_then(|it| it.small()).map_or(f64::INFINITY, |it| (it as f64).sqrt());
        // Where cases are long, a file seldom has many of the longest.
        let length = self.sizes.of(Quantity::Length).up_to(1).1.max(1) * drawer.part_counts().1;
        let numbers =
            length.saturating_mul(self.cases()).min(length.max(self.cases()).max(1_000_000));
        self.weigh(numbers as f64 * root * SECONDS_PER_ROOT, too_slow())
    }
}
