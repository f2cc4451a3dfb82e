//! Drops the tests and the clamps that the facts decide, and marks where a machine's own operator will do.

use super::safety::is_safe;
use crate::linear::{Affine, Event, Facts, Formula, Tidy};
use ir::{Block, Op, Primitive, Stmt, Type, Uses, expand};
use rules::operator::{Binary, Fold, Unary};

pub(crate) fn simplify(facts: &mut Facts, block: &mut Block) {
    facts.walk(block, &mut |facts, event| match event {
        Event::Op(op) => {
            if let Some(simpler) = simplified(facts, op) {
                *op = simpler;
            }
        }
        Event::Stmt(stmt) => {
            if let Stmt::If(Op::Truth(holds), then, otherwise) = stmt {
                *stmt = Stmt::Scope(std::mem::take(if *holds { then } else { otherwise }));
            }
        }
    });
    flatten(block);
}

pub(crate) fn simplified_op(facts: &Facts, op: Op) -> Op {
    let mut only = vec![Stmt::Do(op)];
    simplify(&mut facts.clone(), &mut only);
    only[0].parts().0[0].clone()
}

/// Removes each scope that hides nothing from what follows, and joins an `if` to one that is all its body.
pub(crate) fn flatten(block: &mut Block) {
    let declares =
        |body: &Block| body.iter().any(|it| matches!(it, Stmt::Let(..) | Stmt::Declare(_)));
    expand(block, &mut |mut stmt| {
        for body in stmt.parts_mut().1 {
            if let Some(Stmt::Scope(last)) = body.pop_if(|last| matches!(last, Stmt::Scope(_))) {
                body.extend(last);
            }
        }
        match stmt {
            Stmt::Scope(body) if !declares(&body) => body,
            Stmt::If(outer, body, none) if none.is_empty() => {
                vec![match <[_; 1]>::try_from(body) {
                    Ok([Stmt::If(inner, body, none)]) if none.is_empty() => {
                        Op::fold(Fold::All, vec![outer, inner]).then(body)
                    }
                    Ok(only) => outer.then(only),
                    Err(body) => outer.then(body),
                }]
            }
            other => vec![other],
        }
    });
}

/// Makes one `if` of neighbours that have the same condition.
pub(crate) fn join_tests(block: &mut Block) {
    block.dedup_by(|later, earlier| match (earlier, later) {
        (Stmt::If(test, first, none), Stmt::If(same, second, neither))
            if test == same && none.is_empty() && neither.is_empty() =>
        {
            let changed = Uses::of(first).changed;
            let may_differ = test.reads_any(|var| var.is_shared || changed.contains(var))
                || test.applies(|it| matches!(it, Primitive::Call(..)));
            if !may_differ {
                *first =
                    vec![Stmt::Scope(std::mem::take(first)), Stmt::Scope(std::mem::take(second))];
            }
            !may_differ
        }
        _ => false,
    });
    block.iter_mut().flat_map(|stmt| stmt.parts_mut().1).for_each(join_tests);
}

fn simplified(facts: &Facts, op: &Op) -> Option<Op> {
    let Op::Apply(primitive, operands) = op else { return None };
    let form = |at: usize| facts.affine(&operands[at]);
    let is_natural = |at: usize| facts.proves(&Formula::Natural(form(at)));
    let has_numbers = operands.first().is_some_and(|first| first.kind() == Type::Number);
    // What is dropped must not be a fault that our own search would report.
    let may_go =
        |op: &Op| !op.applies(|it| matches!(it, Primitive::ValueOf(_))) && is_safe(facts, &[], op);
    match primitive {
        Primitive::Unary(Unary::Not) => Some(operands[0].clone().negated()),
        Primitive::Select if matches!(operands[0], Op::Truth(_)) => {
            Some(operands[0].clone().choosing(operands[1].clone(), operands[2].clone()))
        }
        Primitive::Fold(fold @ (Fold::All | Fold::Any)) => {
            let (idle, settling) = (Op::Truth(*fold == Fold::All), Op::Truth(*fold != Fold::All));
            let mut open: Vec<_> = operands.iter().filter(|it| **it != idle).cloned().collect();
            match open.iter().position(|it| *it == settling) {
                Some(at) if open[..at].iter().all(may_go) => return Some(settling),
                Some(at) => open.truncate(at + 1),
                None => {}
            }
            Some(Op::fold(*fold, open))
        }
        Primitive::Length => facts.code(&facts.affine(op)).filter(|it| {
            !it.applies(|it| *it == Primitive::Length) && it.size() <= 3 && may_go(op)
        }),
        _ if !has_numbers || op.applies(|it| *it == Primitive::Infinity) => None,
        Primitive::Fold(fold @ (Fold::Min | Fold::Max)) => {
            let mut kept = operands.clone();
            for at in (0..kept.len()).rev() {
                let (own, mut others) = (facts.affine(&kept[at]), kept.clone());
                others.remove(at);
                let beats = |other: &Op| {
                    let other = facts.affine(other);
                    facts.proves(&if *fold == Fold::Min {
                        own.at_least(&other)
                    } else {
                        other.at_least(&own)
                    })
                };
                if others.iter().any(beats) && may_go(&kept[at]) {
                    kept = others;
                }
            }
            Some(Op::fold(*fold, kept))
        }
        Primitive::Binary(Binary::Add | Binary::Sub | Binary::Mul)
        | Primitive::Fold(Fold::Sum)
        | Primitive::Unary(Unary::Neg) => {
            Some(op.clone().tidied()).filter(|tidy| tidy != op && may_go(op))
        }
        Primitive::Binary(native @ (Binary::Div | Binary::Mod | Binary::Shl)) => {
            (is_natural(0) && is_natural(1)).then(|| Primitive::Native(*native).of(&**operands))
        }
        _ if op.kind() == Type::Truth && is_comparison(primitive) && may_go(op) => {
            let holds = facts.condition(op);
            [true, false]
                .into_iter()
                .find(|&it| facts.proves(&if it { holds.clone() } else { holds.negated() }))
                .map(Op::Truth)
        }
        _ => None,
    }
}

fn is_comparison(primitive: &Primitive) -> bool {
    match primitive {
        Primitive::Binary(op) => op.opposite().is_some(),
        _ => matches!(primitive, Primitive::IsNatural | Primitive::Exceeds),
    }
}

/// A number that has gone round a circle at most once needs no division. Inversion cannot see through this.
pub(crate) fn unwrap_remainders(facts: &mut Facts, block: &mut Block) {
    facts.walk(block, &mut |facts, event| {
        let Event::Op(op) = event else { return };
        let Op::Apply(Primitive::Binary(Binary::Mod) | Primitive::Native(Binary::Mod), both) = op
        else {
            return;
        };
        let (number, modulus) = (both[0].clone(), both[1].clone());
        let (a, m) = (facts.affine(&number), facts.affine(&modulus));
        let lies_in = |least: &Affine, end: &Affine| {
            m.as_constant().is_none() && facts.proves(&a.between(least, &end.plus(-1)))
        };
        if lies_in(&Affine::of(0), &(&m + &m)) {
            *op = number
                .clone()
                .join(Binary::Ge, modulus.clone())
                .choosing(number.clone().minus(modulus), number);
        } else if lies_in(&-&m, &m) {
            *op = number.clone().with(Binary::Lt, 0).choosing(number.clone().plus(modulus), number);
        }
    });
}
