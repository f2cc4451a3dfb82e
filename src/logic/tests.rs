//! Symbolic evaluation against the evaluator, on random expressions.

use super::*;
use crate::Game;
use crate::automata::Compiler;
use crate::language::{Env, Type};
use fastrand::Rng;

fn number(rng: &mut Rng, depth: u8) -> String {
    let mut pick = |options: &[&str]| options[rng.usize(..options.len())].to_owned();
    if depth == 0 {
        return pick(&[
            "p[0]",
            "p[1]",
            "p[0]",
            "p[1]",
            "(p[0] - p[1])",
            "0",
            "1",
            "2",
            "3",
            "(-2)",
        ]);
    }
    let mut form = pick(&[
        "(N + N)",
        "(N - N)",
        "(N * N)",
        "(N / N)",
        "(N % N)",
        "(N / 3)",
        "(N % -3)",
        "(N & N)",
        "(N | N)",
        "((N) ^ (N))",
        "(N >> 1)",
        "(N << (N % 3))",
        "(2 ** (N % 4))",
        "(N & 3)",
        "abs(N)",
        "lowbit(N)",
        "isqrt(N)",
        "min(N, N)",
        "max(N, N, N)",
        "gcd(N, N)",
        "p[N]",
        "(if C then N else N)",
        "count(C, C)",
        "sum(i * N for i in 0..3)",
        "popcount(N)",
    ]);
    fill(&mut form, rng, depth - 1);
    form
}

fn condition(rng: &mut Rng, depth: u8) -> String {
    let forms = [
        "N < N",
        "N == N",
        "N >= N",
        "N != N <= N",
        "N divides N",
        "N % N == 0",
        "N in {N, 2}",
        "N in N..N",
        "is_prime(N)",
        "is_square(N)",
        "is_power_of_two(N)",
        "any(j + j == N for j in N..=N)",
        "not (C)",
        "(C) and (C)",
        "(C) or (C)",
        "(C) == (C)",
    ];
    let mut form = forms[rng.usize(..if depth == 0 { 12 } else { 16 })].to_owned();
    let inner = depth - u8::from(form.contains('C'));
    fill(&mut form, rng, inner);
    form
}

fn fill(form: &mut String, rng: &mut Rng, depth: u8) {
    while let Some(at) = form.find(['N', 'C']) {
        let part =
            if form[at..].starts_with('N') { number(rng, depth) } else { condition(rng, depth) };
        form.replace_range(at..=at, &part);
    }
}

#[test]
fn the_real_truth_lies_between_the_bounds_and_every_error_is_a_hazard() {
    let (game, meter) = (Game::parse("state p[2]").unwrap(), Meter::ample());
    let (mut exact, mut failures, mut skipped) = (0, 0, 0);
    for seed in 0..600 {
        let numeration =
            [Numeration::BINARY, Numeration::BINARY, Numeration::Base(3), Numeration::Fibonacci]
                [seed % 4];
        let text = condition(&mut Rng::with_seed(seed as u64), 1 + u8::from(seed % 8 == 0));
        let expr =
            game.expression(game.rules().unwrap(), "test", &text, Type::Truth, &meter).unwrap();
        // Memory, unlike time, runs out at the same point on every machine.
        let limited =
            crate::budget::Account::new(crate::Budget::default().memory(4).time(meter.time_left()))
                .meter();
        let compiled = (|| {
            let mut encoder = Encoder::new(numeration, 2, &limited)?;
            let truth = encoder.truth(&expr)?;
            let hazard = Sentence::any(encoder.hazards.iter().map(|hazard| hazard.0.clone()));
            let choices: Vec<_> = hazard
                .free()
                .iter()
                .copied()
                .filter(|track| !slot_tracks(2).contains(track))
                .collect();
            let mut compiler = Compiler::new(numeration);
            let sentences =
                [truth.must.clone(), truth.may.clone(), Sentence::exists(&choices, hazard)];
            let sets = sentences.iter().map(|sentence| compiler.compile(sentence, &limited));
            Ok::<_, Error>((truth.is_exact(), sets.collect::<Result<Vec<_>>>()?))
        })();
        let Ok((is_exact, sets)) = compiled else {
            skipped += 1;
            continue;
        };
        exact += usize::from(is_exact);
        for state in (0..13).flat_map(|a| (0..13).map(move |b| [a, b].map(Int::of))) {
            let holds = |set: &Arc<Automaton>| {
                let numbers: Vec<_> = set
                    .tracks
                    .iter()
                    .map(|&track| state[usize::from(track != slot_track(0))].clone())
                    .collect();
                set.contains(&numbers, &meter).unwrap()
            };
            let mut env = Env::default();
            env.load(&state);
            match env.holds(&expr, &meter) {
                Ok(real) => assert!(
                    holds(&sets[0]) <= real && real <= holds(&sets[1]),
                    "{text} at {state:?} in {numeration}"
                ),
                Err(_) => {
                    assert!(holds(&sets[2]), "{text} fails at {state:?} in {numeration}");
                    failures += 1;
                }
            }
        }
    }
    assert!(exact > 100 && failures > 1000 && skipped < 100, "{exact} {failures} {skipped}");
}
