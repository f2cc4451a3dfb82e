//! The values of every position within the limits, as the body of a program.

use super::rule::formula_of;
use super::{Emission, MOST_BYTES, Program};
use crate::plan::Engine;
use crate::query::contest::CaseRule;
use crate::report::Support;
use crate::{Basis, Int, Result};
use base::budget::{Lease, Work};
use base::error::Limit;
use emit::{Body, BoxOfValues, PrintedMoves};
use rules::expr::Expr;
use rules::operator::Binary;
use rules::problem::Quantity;
use rules::{Env, StartingStates};

/// The most positions in the box round the limits.
const MOST_CELLS: usize = 1 << 24;

impl Emission<'_> {
    /// With a `conjecture` that agrees with the table, that is written out in its place.
    /// `None` where the limits are too wide for a table, or the program must print moves.
    pub(super) fn by_table(
        &self,
        conjecture: Option<&CaseRule>,
        allowance: Work,
    ) -> Result<Option<Program>> {
        let game = self.solver.game();
        let is_misere_sum = game.any_rules().misere && game.problem().has_sums();
        let Some(axes) =
            self.axes().filter(|_| self.printed == PrintedMoves::None && !is_misere_sum)
        else {
            return Ok(None);
        };

        let cells = axes.iter().map(|(_, _, side)| side).product();
        let _lease = Lease::of(size_of::<Option<u32>>() * cells, self.meter)?;
        let mut table = BoxOfValues { axes, values: vec![None; cells] };
        let mut agreeing = conjecture;
        let fill = |engine: &mut Engine| self.fill(&mut table, &mut agreeing, engine);
        let filled =
            self.meter.attempt(allowance, || self.solver.with_engine(None, self.meter, fill))?;
        let positions = filled.ok_or(Limit::LimitsTooWide)?;
        if let Some(rule) = agreeing {
            return self.by_rule(rule, Basis::Searched, Support::Compared { positions }).map(Some);
        }
        let body = match table.as_formula(self.solver.question_for_parts(self.asked)) {
            Some(formula) => Body::Formula(formula),
            None if table.bytes() > MOST_BYTES => {
                return Err(Limit::SourceTooLong { bytes: table.bytes(), most: MOST_BYTES }.into());
            }
            None => Body::Packed(table),
        };
        self.write(self.solution(&body, Support::Table { positions }), Basis::Searched).map(Some)
    }

    fn axes(&self) -> Option<Vec<(usize, i64, usize)>> {
        let mut axes = Vec::new();
        let mut cells = 1usize;
        for (index, variable) in self.solver.game().any_rules().given_variables() {
            let size = self.sizes.of(Quantity::Value(index));
            let side = (size.most.as_ref()? - &size.least).index()? + 1;
            cells = cells
                .checked_mul(side)
                .filter(|&cells| cells <= MOST_CELLS && !variable.is_array())?;
            axes.push((index, size.most.as_ref()?.small().and(size.least.small())?, side));
        }
        Some(axes)
    }

    /// Says how many positions there are. It lets go of a conjecture that is wrong at one.
    fn fill(
        &self,
        table: &mut BoxOfValues,
        conjecture: &mut Option<&CaseRule>,
        engine: &mut Engine,
    ) -> Result<usize> {
        let (game, meter) = (self.solver.game(), self.meter);
        let (rules, question) = (game.any_rules(), self.solver.question_for_parts(self.asked));
        let last = |&(_, least, side): &(usize, i64, usize)| least + (side as i64 - 1);
        let within = |axis: &(usize, i64, usize)| {
            let links =
                vec![(Binary::Le, Expr::Variable(axis.0)), (Binary::Le, Expr::number(last(axis)))];
            Expr::Chain(Expr::number(axis.1).into(), links)
        };
        let condition = Expr::all(
            table.axes.iter().map(within).chain(game.problem().condition(rules)).collect(),
        );
        let most = Int::of(table.axes.iter().map(last).max().unwrap_or(0));
        let search = &mut engine.known.search;
        // The far corner goes first, so that one box or one run of heaps serves them all.
        if let Ok(corner) =
            rules.try_start(table.axes.iter().map(|axis| Int::of(last(axis))).collect(), meter)?
            && rules
                .argument_at(crate::Argument::Limits, &condition, &corner, meter)
                .is_ok_and(|holds| !holds.is_zero())
        {
            search.value(&corner, question, meter)?;
        }
        let mut states = StartingStates::new(rules.clone(), &most, Some(condition), meter)?;
        let mut positions = 0;
        while let Some(state) = states.next(meter)? {
            let value = search.value(state, question, meter)?;
            if let Some(rule) = conjecture {
                // It is the formula that is written out, if there is one.
                let said = match formula_of(rule) {
                    Some(formula) => Env::at(rules, state).answer(formula, question, meter)?,
                    None => rule.value_of_part(state, meter)?,
                };
                conjecture.take_if(|_| said.as_ref() != Some(&value));
            }
            let offset = |&(variable, least, _): &(usize, i64, usize)| {
                state[rules.layout.first_slot(variable)]
                    .small()
                    .map_or(0, |number| (number - least) as usize)
            };
            let cell = table.axes.iter().fold(0, |cell, axis| cell * axis.2 + offset(axis));
            table.values[cell] = Some(u32::try_from(&value.number())?);
            positions += 1;
        }
        if positions == 0 { Err(Limit::NoCase.into()) } else { Ok(positions) }
    }
}
