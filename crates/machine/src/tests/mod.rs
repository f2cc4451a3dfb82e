//! Random programs, run by walking their trees, by the interpreter and as native code.

mod naive;
mod programs;

use crate::{Machine, Program, Stop, Value};
use base::budget::{Meter, Turn};
use ir::Function;

/// What it prints, whether it ends well, and its steps. It is paused as often as can be.
fn run(program: Program) -> (Vec<i64>, bool, u64) {
    let (mut machine, mut printed, meter) =
        (Machine::new(program.into()), Vec::new(), Meter::ample());
    loop {
        match meter.turn(1, || machine.run(&meter)).unwrap() {
            Turn::Done(Stop::Request(name, arguments)) => {
                let Value::Number(number) = arguments[0] else { panic!("only numbers are passed") };
                printed.extend((&*name == "print").then_some(number));
                machine.reply(Value::Number(number));
            }
            Turn::Done(Stop::Done) => return (printed, true, machine.steps()),
            Turn::Done(Stop::Failed) => return (printed, false, 0),
            Turn::Paused => {}
            Turn::Blocked(error) => panic!("{error}"),
        }
    }
}

/// True if it ends well.
fn compare(functions: &[Function], seed: u64) -> bool {
    let (expected, compile) = (naive::run(functions), || Program::new(functions).unwrap());
    let interpreted = run(compile().interpreted());
    assert_eq!((&interpreted.0, interpreted.1), (&expected.0, expected.1), "seed {seed}");
    assert_eq!(run(compile()), interpreted, "seed {seed}");
    expected.1
}

#[test]
fn compiled_programs_do_what_their_trees_say() {
    let ended = (0..1000).filter(|&seed| compare(&programs::any(seed), seed)).count();
    assert!((333..900).contains(&ended), "{ended}");
}

#[test]
fn rows_that_are_filled_in_vectors_are_the_same() {
    let ended = (0..1000).filter(|&seed| compare(&programs::rows(seed), seed)).count();
    assert!((333..950).contains(&ended), "{ended}");
}
