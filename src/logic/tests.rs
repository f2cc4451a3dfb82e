//! Symbolic evaluation against the evaluator, on random expressions.

use super::*;
use crate::automata::Compiler;
use crate::language::random::condition;
use crate::language::{Env, Expr, Type};
use crate::{Argument, Budget, Game};
use fastrand::Rng;

/// A condition, as the sets of states at which it must hold, may hold and may fail.
struct Compiled {
    must: Arc<Automaton>,
    may: Arc<Automaton>,
    may_fail: Arc<Automaton>,
    is_exact: bool,
}

fn compile(expr: &Expr, layout: &Layout, numeration: Numeration) -> Result<Compiled> {
    // Memory, unlike time, runs out at the same point on every machine.
    let meter = Budget::default().memory(4).time(std::time::Duration::MAX).meter();
    let mut encoder = Encoder::new(numeration, layout, &meter)?;
    let truth = encoder.truth(expr)?;
    let hazard = Sentence::any(encoder.hazards.iter().map(|(reached, _)| reached.clone()));
    let mut loop_tracks = hazard.free().to_vec();
    loop_tracks.retain(|track| !slot_tracks(layout.width()).contains(track));
    let mut compiler = Compiler::new(numeration);
    Ok(Compiled {
        must: compiler.compile(&truth.must, &meter)?,
        may: compiler.compile(&truth.may, &meter)?,
        may_fail: compiler.compile(&Sentence::exists(&loop_tracks, hazard), &meter)?,
        is_exact: truth.is_exact(),
    })
}

fn contains(set: &Automaton, state: &[Int; 2]) -> bool {
    let number_on = |&track: &Track| state[usize::from(track != slot_track(0))].clone();
    let numbers: Vec<_> = set.tracks.iter().map(number_on).collect();
    set.contains(&numbers, &Meter::ample()).unwrap()
}

#[test]
fn the_real_truth_lies_between_the_bounds_and_every_error_is_a_hazard() {
    let game = Game::parse("state p[2]").unwrap();
    let meter = Meter::ample();
    let mut exact = 0;
    let mut failures = 0;
    let mut skipped = 0;
    let numerations =
        [Numeration::BINARY, Numeration::BINARY, Numeration::Base(3), Numeration::FIBONACCI];
    for seed in 0..600 {
        let numeration = numerations[seed % 4];
        let text = condition(&mut Rng::with_seed(seed as u64), 1 + u8::from(seed % 8 == 0));
        let expr = game.expression(Argument::Claim, &text, Type::Truth, &meter).unwrap();
        let Ok(sets) = compile(&expr, &game.any_rules().layout, numeration) else {
            skipped += 1;
            continue;
        };
        exact += usize::from(sets.is_exact);
        for state in (0..13).flat_map(|a| (0..13).map(move |b| [a, b].map(Int::of))) {
            let holds = |set: &Automaton| contains(set, &state);
            match Env::at(game.any_rules(), &state).holds(&expr, &meter) {
                Ok(real) => assert!(
                    holds(&sets.must) <= real && real <= holds(&sets.may),
                    "{text} at {state:?} in {numeration}"
                ),
                Err(_) => {
                    assert!(holds(&sets.may_fail), "{text} fails at {state:?} in {numeration}");
                    failures += 1;
                }
            }
        }
    }
    assert!(exact > 100 && failures > 1000 && skipped < 100, "{exact} {failures} {skipped}");
}
