//! Narrows the range of a loop by the condition that all its work is under.
//!
//! A linear condition moves an end, a fixed remainder gives a stride, and a condition that can only
//! turn from true to false ends the loop.

use super::safety::is_safe;
use crate::linear::{Affine, Event, Facts, Formula, int};
use ir::{Block, Op, Primitive, Stmt, Uses, Var};
use rules::operator::{Binary, Fold, Unary};

/// What is moved into a range is left in the condition too, for simplification to drop. With
/// `keeps_faults`, no turn is skipped that might have met one.
pub(crate) fn narrow(facts: &mut Facts, block: &mut Block, keeps_faults: bool) {
    facts.walk(block, &mut |facts, event| {
        if let Event::Stmt(Stmt::For(var, members, body)) = event
            && let Some(range) = members.as_range()
            && !carries_a_value(facts, body)
        {
            let mut inside = facts.clone();
            inside.declare(var);
            inside.add(
                &inside
                    .affine(&var.op())
                    .between(&facts.affine(&range[0]), &facts.affine(&range[1])),
            );
            Narrowing { outside: facts, inside, var, range }.run(members, body, keeps_faults);
        }
    });
}

/// Whether a turn of a loop reads what an earlier one may have changed.
fn carries_a_value(facts: &Facts, body: &Block) -> bool {
    let uses = Uses::of(body);
    uses.changed.intersection(&uses.read).any(|var| facts.is_in_scope(var))
}

struct Narrowing<'a> {
    outside: &'a Facts,
    inside: Facts,
    var: &'a Var,
    range: [Op; 2],
}

/// The conditions under which a block does all that it does, each with the place of its `if` if
/// that is directly in the block. What the block defines on the way goes into `facts`.
fn guards(block: &Block, facts: &mut Facts, keeps_faults: bool) -> Vec<(Option<usize>, Op)> {
    let Some((last, before)) = block.split_last() else { return Vec::new() };
    let may_skip = |facts: &Facts, op: &Op| !keeps_faults || is_safe(facts, &[], op);
    for stmt in before {
        match stmt {
            Stmt::Let(var, value) if may_skip(facts, value) => facts.define(var, value),
            _ => return Vec::new(),
        }
    }
    let Stmt::If(condition, then, otherwise) = last else { return Vec::new() };
    if !otherwise.is_empty() {
        return Vec::new();
    }
    let (mut own, mut passed) = (Vec::new(), facts.clone());
    for conjunct in condition.conjuncts() {
        if !may_skip(&passed, conjunct) {
            return own;
        }
        passed.add(&passed.condition(conjunct));
        own.push((Some(before.len()), conjunct.clone()));
    }
    own.extend(guards(then, facts, keeps_faults).into_iter().map(|(_, inner)| (None, inner)));
    own
}

impl Narrowing<'_> {
    fn run(mut self, members: &mut Op, body: &mut Block, keeps_faults: bool) {
        let (guards, original) = (guards(body, &mut self.inside, keeps_faults), self.range.clone());
        let (mut stride, mut exit) = (None, None);
        for (place, guard) in guards {
            let (mut rows, mut conjuncts) = (Vec::new(), 0);
            self.inside.condition(&guard).each_conjunct(&mut |it| {
                conjuncts += 1;
                if let Formula::Natural(row) = it {
                    rows.push(row.clone())
                }
            });
            for row in &rows {
                let is_last =
                    self.move_end(row).is_none() && self.never_recovers(row) && conjuncts == 1;
                if is_last && is_safe(&self.inside, &[], &guard) {
                    exit = exit.or(place.map(|place| (place, guard.clone())));
                }
            }
            stride = stride.or_else(|| self.stride(&self.inside.canonical(&guard)));
        }
        if let Some((place, guard)) = exit {
            body.insert(place, guard.negated().then([Stmt::Break]));
        }
        let [first, last] = self.range.clone();
        if let Some((member, step)) = stride {
            let gap = member.minus(first.clone()).join(Binary::Mod, step.clone());
            *members = Primitive::Stride.of([first.plus(gap), last, step]);
        } else if self.range != original {
            *members = first.through(last);
        }
    }

    /// Code that can be run before the loop.
    fn code(&self, form: &Affine) -> Option<Op> {
        self.outside.code(form).filter(|code| is_safe(self.outside, &[], code))
    }

    /// A form as the coefficient of the loop's variable, and the rest.
    fn split(&self, form: &Affine) -> Option<(i128, Affine)> {
        let own = self.inside.affine(&self.var.op());
        let coefficient = form.coefficient(own.atoms().next()?);
        Some((coefficient, form - &own.scaled(coefficient)?)).filter(|_| coefficient != 0)
    }

    fn move_end(&mut self, row: &Affine) -> Option<()> {
        let (coefficient, rest) = self.split(row)?;
        let (end, fold, bound) = match coefficient {
            1.. => (0, Fold::Max, (-&rest).plus(coefficient - 1)),
            _ => (1, Fold::Min, rest),
        };
        let mut bound = self.code(&bound)?;
        if coefficient.abs() > 1 {
            bound = bound.join(Binary::Div, Op::Number(int(coefficient.abs())));
        }
        self.range[end] = Op::fold(fold, vec![self.range[end].clone(), bound]);
        Some(())
    }

    /// If a condition fixes the remainder of the variable plus another number: one member, and the step.
    fn stride(&self, guard: &Op) -> Option<(Op, Op)> {
        let (multiple, step, remainder) = match guard {
            Op::Apply(Primitive::Binary(Binary::Divides), both) => (&both[1], &both[0], 0),
            Op::Apply(Primitive::Binary(Binary::Eq), sides) => {
                let both = sides[0].as_applied(&Primitive::Binary(Binary::Mod))?;
                (&both[0], &both[1], self.inside.form(&sides[1]).as_constant()?)
            }
            _ => return None,
        };
        let multiple = multiple
            .as_applied(&Primitive::Unary(Unary::Abs))
            .filter(|_| remainder == 0)
            .map_or(multiple, |only| &only[0]);
        let (step, (sign @ (1 | -1), rest)) =
            (self.inside.form(step), self.split(&self.inside.form(multiple).plus(-remainder))?)
        else {
            return None;
        };
        let member = self.code(&rest.scaled(-sign)?)?;
        Some((
            member,
            self.code(&step).filter(|_| self.outside.proves(&step.at_least(&Affine::of(1))))?,
        ))
    }

    /// Whether a form that is once negative stays so, for the rest of the loop.
    fn never_recovers(&self, row: &Affine) -> bool {
        // `a / b >= c` says that `a - c * b >= 0`, if `b` is positive.
        if let [(atom, 1)] = row.terms[..]
            && let Some([a, b]) =
                self.inside.op_of(atom).as_applied(&Primitive::Binary(Binary::Div))
            && self.inside.proves(&self.inside.form(b).at_least(&Affine::of(1)))
            && let Some(product) = self.inside.form(b).scaled(row.constant)
        {
            return self.trend(&(&self.inside.form(a) + &product)) == Some(-1);
        }
        self.trend(row) == Some(-1)
    }

    /// 1 if a form never falls as the variable rises, -1 if it never rises, and 0 if it stays.
    fn trend(&self, form: &Affine) -> Option<i128> {
        form.terms.iter().try_fold(0, |all, &(atom, coefficient)| {
            joined(all, coefficient.signum() * self.trend_of(&self.inside.op_of(atom))?)
        })
    }

    fn trend_of(&self, atom: &Op) -> Option<i128> {
        let own = self.inside.canonical(&self.var.op());
        let of = |op: &Op| self.trend(&self.inside.form(op));
        let at_least =
            |op: &Op, least| self.inside.proves(&self.inside.form(op).at_least(&Affine::of(least)));
        match atom {
            _ if *atom == own => Some(1),
            _ if self.outside.expressed(atom).is_some() => Some(0),
            Op::Apply(Primitive::Binary(Binary::Mul), it)
                if it.iter().all(|it| at_least(it, 0)) =>
            {
                joined(of(&it[0])?, of(&it[1])?)
            }
            Op::Apply(Primitive::Binary(Binary::Pow | Binary::Shl), it)
                if at_least(&it[0], 1) && at_least(&it[1], 0) =>
            {
                joined(of(&it[0])?, of(&it[1])?)
            }
            Op::Apply(Primitive::Binary(Binary::Div), it)
                if at_least(&it[1], 1) && of(&it[1])? == 0 =>
            {
                of(&it[0])
            }
            Op::Apply(Primitive::Fold(Fold::Min | Fold::Max), all) => {
                all.iter().try_fold(0, |so_far, it| joined(so_far, of(it)?))
            }
            _ => None,
        }
    }
}

fn joined(a: i128, b: i128) -> Option<i128> {
    (a * b >= 0).then_some((a + b).signum())
}
