//! Lowers a whole program to the IR: the function for a position's value, the one for its winning
//! moves, and `main`.

mod cases;
mod input;
mod memo;
mod rule;
mod winning;

use crate::room::Room;
use crate::solution::{Body, Language, Solution};
use base::Result;
use ir::{Function, Lowering, Op, Primitive, Stmt, Target, Type, Var, remove_dead_code, simplify};

/// The values of some constants of the target's library.
type Constants = Vec<(&'static str, Op)>;

/// What every part of a program is lowered for.
#[derive(Clone, Copy)]
struct Context<'a> {
    solution: &'a Solution<'a>,
    language: Language,
    room: &'a Room,
}

/// A function that is called on some variables of the state in scope.
#[derive(Clone)]
struct Callee {
    function: Primitive,
    variables: Vec<usize>,
}

impl Callee {
    /// `memo` is there if the program is a search.
    fn call(&self, code: &Lowering, memo: Option<&Var>, last: Option<Op>) -> Op {
        let state = self.variables.iter().map(|&variable| code.state[variable].clone());
        self.function.clone().of(memo
            .map(Var::op)
            .into_iter()
            .chain(state)
            .chain(last)
            .collect::<Vec<_>>())
    }
}

/// A call of the library that gives nothing.
fn command(name: &str, arguments: impl Into<Vec<Op>>) -> Stmt {
    Stmt::Do(Op::call(name, Type::Nothing, arguments))
}

/// Ends the program with a message and an exit code that is not 0, where a condition holds.
fn fail_if(code: &mut Lowering, condition: Op, why: &str) {
    code.add(condition.then([command("fail", [Op::text(why)])]));
}

impl Context<'_> {
    fn given(self) -> Vec<usize> {
        self.solution.rules.given_variables().map(|(index, _)| index).collect()
    }

    /// A number as a text. The library of C++ cannot write an `__int128`.
    fn decimal(self, number: Op) -> Op {
        Op::call(if self.room.is_wide { "wide_decimal" } else { "decimal" }, Type::Text, [number])
    }
}

/// Its functions, of which `main` is the last, and its constants.
pub(crate) fn lower(
    solution: &Solution,
    language: Language,
    room: &Room,
) -> Result<(Vec<Function>, Constants)> {
    let context = Context { solution, language, room };
    let target = Target::Program {
        has_generators: language == Language::Python,
        has_short_numbers: room.fits_words,
    };
    let (mut code, mut constants) = (Lowering::new(solution.rules, target), Vec::new());
    let (value, search) = match solution.body {
        Body::Search(schedule) => {
            let search = context.search(&mut code, schedule)?;
            (search.at_start.clone(), Some(search))
        }
        _ => (context.rule(&mut code, &mut constants)?, None),
    };
    let moves = solution.finder.map(|finder| {
        context.find_moves(&mut code, &mut constants, finder, &value, search.as_ref())
    });
    let cases = cases::Cases {
        context,
        value,
        moves: moves.transpose()?,
        search,
        number: Var::new("case_number", Type::Number),
    };
    code.function("main", Vec::new(), Type::Nothing, |code| input::read(code, &cases))?;
    if solution.game.gives_words() {
        constants.push(("ALPHABET", Op::text(&solution.rules.alphabet.text())));
    }
    for function in &mut code.functions {
        simplify(function, room.has_short_shifts);
        remove_dead_code(&mut function.body, &|name| name.starts_with("read_"));
    }
    Ok((code.functions, constants))
}
