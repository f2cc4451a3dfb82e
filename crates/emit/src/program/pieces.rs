//! Small pieces of code that every kind of program has.

use base::Result;
use ir::{Lowering, Op, Primitive, Type, command};
use rules::Game;
use rules::problem::CASE_NUMBER;

/// Ends the program with a message and an exit code that is not 0, where a condition holds.
pub(super) fn fail_if(code: &mut Lowering, condition: Op, why: &str) {
    code.add(condition.then([command("fail", [Op::text(why)])]));
}

pub(super) fn decimal(number: Op) -> Op {
    Op::call("decimal", Type::Text, [number])
}

/// A line of `output`, with the number of the case where that is asked for.
pub(super) fn numbered(line: &str, code: &Lowering, game: &Game) -> Result<Op> {
    let number = code.slot(game.problem().slots.of_numbers()[0])?;
    let mut pieces: Vec<_> = line
        .split(CASE_NUMBER)
        .flat_map(|it| [decimal(number.clone()), Op::text(it)])
        .skip(1)
        .collect();
    if pieces.len() == 1 {
        return Ok(pieces.remove(0));
    }
    pieces.retain(|piece| *piece != Op::text(""));
    Ok(Primitive::Join.of(pieces))
}

/// A move as `play` reads it.
pub(super) fn text_of_move(name: &str, choices: Vec<Op>) -> Vec<Op> {
    [Op::text(name)]
        .into_iter()
        .chain(choices.into_iter().flat_map(|it| [Op::text(" "), decimal(it)]))
        .collect()
}
