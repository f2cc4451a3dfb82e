//! Inverts the moves: code that lists the states with a move to a given one.
//!
//! Each number of the earlier state is solved for, where a move adds to it turns it round a
//! circle, or takes it along an edge of a graph. The move's own conditions are then tested there, so what is listed is exact.

use crate::layout::Layout;
use crate::linear::{Facts, Tidy};
use crate::passes::narrowing::narrow;
use crate::passes::paths::{Clause, Path, paths};
use crate::passes::safety::is_safe;
use crate::passes::simplification::{simplify, unwrap_remainders};
use crate::space::Space;
use ir::{Block, Op, Primitive, Stmt, Type, Var};
use rules::operator::{Binary, Fold, Unary};

/// The state in scope is the later one. `visit` gets the earlier, and the offer with `after` for the later one's value.
/// A stopped state may be listed too.
pub(super) fn predecessors(
    space: &Space,
    layout: &Layout,
    after: &Op,
    visit: &dyn Fn(&[Op], Op) -> Block,
) -> Option<Block> {
    let each = paths(&space.recurrence.options)?
        .into_iter()
        .map(|path| inverted(space, layout, path, after, visit).map(Stmt::Scope));
    let mut code = each.collect::<Option<Block>>()?;
    simplify(&mut space.at_state(), &mut code);
    narrow(&mut space.at_state(), &mut code, false);
    simplify(&mut space.at_state(), &mut code);
    unwrap_remainders(&mut space.at_state(), &mut code);
    Some(code)
}

fn inverted(
    space: &Space,
    layout: &Layout,
    mut path: Path,
    after: &Op,
    visit: &dyn Fn(&[Op], Op) -> Block,
) -> Option<Block> {
    let (state, mut next) = (space.state(), Vec::new());
    path.offer.rewrite(&mut |op| {
        if let Op::Apply(Primitive::ValueOf(_), operands) = op {
            next.push(std::mem::take(operands));
            *op = after.clone();
        }
    });
    next.dedup();
    let [next] = &next[..] else { return None };
    let earlier: Vec<_> =
        state.iter().map(|var| Var::new(&format!("from_{}", var.name), Type::Number)).collect();
    let renaming: Vec<_> = state.iter().cloned().zip(earlier.iter().map(Var::op)).collect();
    let mut unsolved: Vec<_> = (0..state.len()).collect();
    let mut back_along_edge = |choice: &Var, members: &Op| {
        let [graph, vertex] = members.as_applied(&Primitive::Element)? else { return None };
        let [_, sources] = space.recurrence.transposed.iter().find(|it| it[0] == *graph)?;
        let at = unsolved
            .extract_if(.., |&mut at| state[at].op() == *vertex && next[at] == choice.op())
            .next()?;
        let each = Stmt::For(earlier[at].clone(), sources.clone().at(vertex.clone()), Vec::new());
        Some([Stmt::Let(choice.clone(), vertex.clone()), each])
    };
    let (mut outer, mut tests) = choices(space, &path, &mut back_along_edge)?;
    while !unsolved.is_empty() {
        let is_open = |var: &Var| unsolved.iter().any(|&at| state[at] == *var);
        let solve = |&at: &usize| {
            Some((at, solved(space, layout, at, (&next[at], &tests), &is_open, &renaming)?))
        };
        // One that the move overwrites may have been anything.
        let (at, clause) = unsolved
            .iter()
            .find_map(solve)
            .map(|(at, value)| (at, Stmt::Let(earlier[at].clone(), value)))
            .or_else(|| {
                let at = *unsolved.iter().find(|&&at| !next[at].reads(&state[at]))?;
                let [first, last] = layout
                    .axes
                    .iter()
                    .find(|axis| axis.at == at)?
                    .ends
                    .each_ref()
                    .map(|end| space.level.code(end));
                Some((at, Stmt::For(earlier[at].clone(), first?.through(last?), Vec::new())))
            })?;
        outer.push(clause);
        unsolved.retain(|&other| other != at);
    }
    let within = layout
        .constraints(space)
        .iter()
        .rev()
        .map(|form| space.inside.test(form))
        .collect::<Option<Vec<_>>>()?;
    let (before, exists) = space.recurrence.exists.clone();
    before.is_empty().then_some(())?;
    tests.splice(..0, within.into_iter().chain([exists]));
    let mut tests: Vec<_> = tests.iter().map(|test| test.substituted(&renaming)).collect();
    let is_met = |(next, var): (&Op, &Var)| {
        // One that reads its own earlier value has been solved for.
        (!next.reads(var)).then(|| next.substituted(&renaming).join(Binary::Eq, var.op()))
    };
    tests.extend(next.iter().zip(state).filter_map(is_met));
    // A number that is plainly known may settle a test before any loop is entered.
    let known: Vec<_> = outer
        .iter()
        .filter_map(|it| {
            if let Stmt::Let(var, value @ Op::Number(_)) = it {
                Some((var.clone(), value.clone()))
            } else {
                None
            }
        })
        .collect();
    let is_inner = |var: &Var| {
        outer.iter().any(|it| matches!(it, Stmt::Let(own, _) | Stmt::For(own, ..) if own == var))
    };
    tests.iter_mut().for_each(|test| *test = test.substituted(&known));
    let early: Vec<_> = tests
        .extract_if(.., |test| {
            !test.reads_any(is_inner) && is_safe(&space.at_state(), space.functions, test)
        })
        .collect();
    outer.insert(0, Op::fold(Fold::All, early).then([]));
    let mut nest = vec![Op::fold(Fold::All, tests).then(visit(
        &earlier.iter().map(Var::op).collect::<Vec<_>>(),
        path.offer.substituted(&renaming),
    ))];
    for clause in outer.into_iter().rev() {
        nest = match clause {
            Stmt::For(var, members, _) => vec![Stmt::For(var, members, nest)],
            Stmt::If(test, ..) => vec![test.then(nest)],
            definition => [vec![definition], nest].concat(),
        };
    }
    Some(nest)
}

/// The loops and tests that need no state, with no bodies yet, and the tests that do.
/// `inverse` may have what stands for a loop that does.
fn choices(
    space: &Space,
    path: &Path,
    inverse: &mut dyn FnMut(&Var, &Op) -> Option<[Stmt; 2]>,
) -> Option<(Block, Vec<Op>)> {
    let (mut outer, mut tests, mut facts) = (Vec::new(), Vec::new(), space.in_play());
    let reads_state = |op: &Op| op.reads_any(|var| space.state().contains(var));
    for clause in &path.clauses {
        match clause {
            Clause::Test(test) if reads_state(test) || !tests.is_empty() => {
                tests.push(test.clone())
            }
            Clause::Test(test) => outer.push(test.clone().then([])),
            Clause::Each(var, members) if !reads_state(members) => {
                outer.push(Stmt::For(var.clone(), members.clone(), Vec::new()))
            }
            Clause::Each(var, members) if members.as_range().is_none() => {
                outer.extend(inverse(var, members)?)
            }
            Clause::Each(var, members) => {
                let [first, last] = members.as_range()?;
                let widened = |end: &Op, sign| match reads_state(end) {
                    true => space.level.code(
                        &space
                            .tightest_bound(&facts, &facts.affine(end).scaled(sign)?)?
                            .scaled(sign)?,
                    ),
                    false => Some(end.clone()),
                };
                outer.push(Stmt::For(
                    var.clone(),
                    widened(&first, -1)?.through(widened(&last, 1)?),
                    Vec::new(),
                ));
                tests.push(var.op().join(Binary::Ge, first.clone()));
                tests.push(
                    match last
                        .as_applied(&Primitive::Unary(Unary::Isqrt))
                        .filter(|_| is_natural(&facts, &first))
                    {
                        Some(square) => {
                            var.op().times(var.op()).join(Binary::Le, square[0].clone())
                        }
                        None => var.op().join(Binary::Le, last),
                    },
                );
            }
        }
        match clause {
            Clause::Test(test) => facts.add(&facts.condition(test)),
            Clause::Each(var, members) => facts.enter_loop(var, members),
        }
    }
    Some((outer, tests))
}

fn is_natural(facts: &Facts, number: &Op) -> bool {
    facts.proves(&facts.condition(&number.clone().with(Binary::Ge, 0)))
}

/// The earlier value of one number, from its later one and from what is not open.
fn solved(
    space: &Space,
    layout: &Layout,
    at: usize,
    (next, tests): (&Op, &[Op]),
    is_open: &dyn Fn(&Var) -> bool,
    renaming: &[(Var, Op)],
) -> Option<Op> {
    let (var, blank) = (&space.state()[at], Facts::default());
    let stated = tests.iter().find_map(|test| {
        test.as_applied(&Primitive::Binary(Binary::Eq))
            .filter(|it| it[0] == var.op() && matches!(it[1], Op::Number(_)))
    });
    if let Some(sides) = stated.filter(|_| !next.reads(var)) {
        return Some(sides[1].clone());
    }
    // What is added to `sign * var`, in the earlier state.
    let added = |sum: &Op, sign: i64| {
        let rest = sum.clone().minus(var.op().times(Op::number(sign)));
        Some(blank.op(&blank.form(&rest)))
            .filter(|rest| !rest.reads_any(is_open))
            .map(|rest| rest.substituted(renaming))
    };
    if let Some(rest) = added(next, 1) {
        return Some(var.op().minus(rest).tidied());
    }
    if let Some(rest) = added(next, -1) {
        return Some(rest.minus(var.op()).tidied());
    }
    let (sum, modulus, offset) = on_circle(&blank, next)?;
    let [first, last] = &layout.axes.iter().find(|axis| axis.at == at)?.ends;
    let (facts, size) = (&space.level, space.level.affine(&modulus));
    let is_whole_circle = facts
        .proves(&size.equals(&(last - first).plus(1)).and(first.equals(&facts.affine(&offset))));
    (is_whole_circle && !modulus.reads_any(|var| !facts.is_in_scope(var))).then_some(())?;
    let back = var.op().minus(offset.clone()).minus(added(&sum, 1)?).minus(offset.clone());
    Some(back.tidied().join(Binary::Mod, modulus).plus(offset))
}

/// `sum % modulus + offset`
fn on_circle(blank: &Facts, next: &Op) -> Option<(Op, Op, Op)> {
    let form = blank.form(next);
    let [(atom, 1)] = form.terms[..] else { return None };
    let Op::Apply(Primitive::Binary(Binary::Mod) | Primitive::Native(Binary::Mod), it) =
        blank.op_of(atom)
    else {
        return None;
    };
    Some((it[0].clone(), it[1].clone(), Op::number(i64::try_from(form.constant).ok()?)))
}
