//! Proves that code cannot fail, so that it may be run at states that play never reaches.

use crate::linear::{Affine, Event, Facts, Formula};
use ir::{Block, Change, Function, Op, Primitive, Stmt, remove_dead_code};
use rules::operator::Binary;

/// Afterwards `facts` are those at its end. It may call `functions`.
pub(crate) fn is_safe_block(facts: &mut Facts, functions: &[Function], block: &Block) -> bool {
    let mut is_safe = true;
    facts.walk(&mut block.clone(), &mut |facts, event| {
        is_safe = is_safe && is_safe_itself(facts, functions, event)
    });
    is_safe
}

pub(crate) fn is_safe(facts: &Facts, functions: &[Function], op: &Op) -> bool {
    let mut is_safe = true;
    facts.walk_op(&mut op.clone(), &mut |facts, event| {
        is_safe = is_safe && is_safe_itself(facts, functions, event)
    });
    is_safe
}

/// Removes dead code. With `keeps_faults`, what may be a fault of the rules stays unless it is safe.
pub(crate) fn remove_safe_dead_code(facts: &Facts, block: &mut Block, keeps_faults: bool) {
    let is_kept = |stmt: &Stmt| {
        let has_effect = |it: &Primitive| matches!(it, Primitive::Call(..) | Primitive::ValueOf(_));
        matches!(stmt, Stmt::Do(op) if op.may_fail() && !op.applies(has_effect))
    };
    loop {
        remove_dead_code(block, keeps_faults);
        if !block.iter().any(|stmt| stmt.contains(&is_kept)) {
            return;
        }
        let mut has_removed = false;
        facts.clone().walk(block, &mut |facts, event| match event {
            Event::Stmt(stmt) if is_kept(stmt) && is_safe(facts, &[], &stmt.parts().0[0]) => {
                (*stmt, has_removed) = (Stmt::Scope(Vec::new()), true)
            }
            _ => {}
        });
        if !has_removed {
            return;
        }
    }
}

fn is_index(facts: &Facts, list: &Op, index: &Op) -> bool {
    facts.proves(
        &facts
            .affine(index)
            .between(&Affine::of(0), &facts.affine(&list.clone().length()).plus(-1)),
    )
}

fn is_safe_itself(facts: &Facts, functions: &[Function], event: Event) -> bool {
    let (primitive, operands) = match event {
        Event::Op(Op::Apply(primitive, operands)) => (&*primitive, &*operands),
        Event::Stmt(Stmt::Change(list, Change::Store, operands)) => {
            return matches!(&operands[..], [index, _] if is_index(facts, &list.op(), index));
        }
        // Nothing shows that it ends.
        Event::Stmt(Stmt::While(..)) => return false,
        _ => return true,
    };
    let form = |at: usize| facts.affine(&operands[at]);
    match primitive {
        Primitive::Element => is_index(facts, &operands[0], &operands[1]),
        Primitive::Digit(packing) | Primitive::WithDigit(packing) => facts
            .proves(&form(1).between(&Affine::of(0), &Affine::of(packing.most_digits as i128 - 1))),
        Primitive::Binary(op) | Primitive::Native(op) if op.may_fail() => facts.proves(&match op {
            Binary::Div | Binary::Mod => form(1).equals(&Affine::of(0)).negated(),
            _ => Formula::Natural(form(1)),
        }),
        Primitive::Unary(op) if op.refuses_negatives() => facts.proves(&Formula::Natural(form(0))),
        Primitive::Evaluate(_) => false,
        Primitive::Call(name, _) => {
            match (functions.iter().position(|it| it.name == *name), &**name) {
                // A function comes after those that it calls, so one that calls itself is not found again.
                (Some(at), _) => is_safe_call(facts, &functions[..at], &functions[at], operands),
                (_, "across") => is_index(
                    facts,
                    &operands[0],
                    &operands[1].clone().with(Binary::Mul, 2).plus(Op::number(1)),
                ),
                (_, "subtree") => is_index(facts, &operands[0], &operands[1]),
                (_, "distance_between") => {
                    operands[2..].iter().all(|vertex| is_index(facts, &operands[0], vertex))
                }
                _ => ["empty", "one_move_later", "numbers_between"].contains(&&**name),
            }
        }
        _ => true,
    }
}

fn is_safe_call(
    facts: &Facts,
    earlier: &[Function],
    function: &Function,
    arguments: &[Op],
) -> bool {
    let mut inside = facts.clone();
    function
        .parameters
        .iter()
        .zip(arguments)
        .for_each(|(parameter, argument)| inside.define(parameter, argument));
    is_safe_block(&mut inside, earlier, &function.body)
}
