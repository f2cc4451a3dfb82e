//! Loop skewing, for a table of intervals: it is filled by length, and not by one end.
//!
//! No cell of a row then waits for its neighbour, so a processor can work on several at once.

use super::{Maker, Table};
use crate::layout::Layout;
use crate::linear::{Formula, Tidy};
use crate::passes::ranking::loop_order;
use crate::passes::simplification::simplify;
use ir::{Op, Primitive, Type, Var, rewrite, substitute};

impl Maker<'_> {
    /// `layout` has two numbers that go opposite ways. `None` unless each move changes them by
    /// constants, and only a few lengths need be kept.
    pub(super) fn loops_by_length(mut self, layout: &Layout) -> Option<Table> {
        let [outer, inner] = &layout.axes[..] else { return None };
        let (rising, falling) =
            if inner.rises { (inner.at, outer.at) } else { (outer.at, inner.at) };
        let (old, space) = (self.state(), &mut self.space);
        let is_step = |site: &crate::survey::Site| {
            (0..2).all(|at| {
                (&site.facts.affine(&old[at]) - &site.facts.form(&site.state[at]))
                    .as_constant()
                    .is_some()
            })
        };
        // A grid is best read along its rows.
        let reads_grid = |op: &Op| op.kind() == Type::numbers().list();
        let is_suited = outer.rises != inner.rises
            && layout.rolled.is_some()
            && self.algebra.kind() == Type::Number
            && self.algebra.takes_best()
            && space.bounds.iter().all(|bound| bound.size().as_float() <= super::LONGEST_PLAY)
            && !space.recurrence.options.iter().any(|stmt| stmt.has(reads_grid))
            && space.moves().iter().all(is_step);
        is_suited.then_some(())?;

        let skewed = move |state: &[Op]| {
            let mut state = state.to_vec();
            state[rising] = state[rising].clone().minus(state[falling].clone()).tidied();
            state
        };
        let (length, constraints) = (Var::new("length", Type::Number), layout.constraints(space));
        let end = [(
            std::mem::replace(&mut space.recurrence.state[rising], length.clone()),
            old[falling].clone().plus(length.op()),
        )];
        space.rewrite(&mut |op| match op {
            Op::Apply(Primitive::ValueOf(_), state) => *state = skewed(state),
            _ => substitute(op, &end),
        });
        for start in &mut space.starts {
            start.state = skewed(&start.state)
                .iter()
                .map(|it| start.facts.op(&start.facts.form(it)))
                .collect();
        }
        space.inside.declare(&length);
        let in_length = |form| space.inside.affine(&space.inside.op(form).substituted(&end));
        space.invariants = constraints.iter().map(in_length).collect();
        space
            .invariants
            .iter()
            .all(|form| form.terms.iter().all(|term| term.1.abs() == 1))
            .then_some(())?;
        space.invariants.iter().for_each(|form| space.inside.add(&Formula::Natural(form.clone())));
        space.bounds[rising] = space.inside.bound(&length.op());
        // What compared the two ends now tests the length.
        rewrite(&mut space.recurrence.options, &mut |op| {
            if let Op::Apply(Primitive::Binary(test), both) = op
                && test.opposite().is_some()
                && both[0].kind() == Type::Number
            {
                let lead = both[1].clone().minus(both[0].clone()).tidied();
                if let (Some(mirrored), true) = (test.mirrored(), lead == length.op()) {
                    *op = lead.with(mirrored, 0);
                }
            }
        });
        simplify(&mut space.in_play(), &mut space.recurrence.options);

        let order = loop_order(space.state(), &space.moves(), Some(rising))?;
        let mut layout = Layout::new(space, &order).filter(|_| order[0].0 == rising)?;
        layout.roll(space);
        let table = layout.rolled.and_then(|_| self.loops_over(layout))?;
        Some(Table { look_up: Box::new(move |state| (table.look_up)(&skewed(state))), ..table })
    }
}
