//! Symbolic evaluation against the evaluator, on random expressions.

use super::*;
use automata::Compiler;
use base::{Argument, Budget};
use generator::check;
use rules::Game;
use rules::{Env, Expr, Type};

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
    check(0..600, |seed, mut random| {
        let numeration = numerations[seed as usize % 4];
        let text = random.condition(1 + u8::from(seed % 8 == 0));
        let expr = game.expression(Argument::Claim, &text, Type::Truth, &meter).unwrap();
        let Ok(sets) = compile(&expr, &game.any_rules().layout, numeration) else {
            skipped += 1;
            return;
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
    });
    assert!(exact > 100 && failures > 1000 && skipped < 100, "{exact} {failures} {skipped}");
}

/// Checks a condition on `a`, `b` and `k` at small states, with their real quotients and remainders.
/// It says at how many the bounds meet.
fn check_with_divisions(text: &str, assumed: &str) -> usize {
    let (game, meter) = (Game::parse("state a, b, k").unwrap(), Meter::ample());
    let read = |text| game.expression(Argument::Claim, text, Type::Truth, &meter).unwrap();
    let (rules, expr, assumed) = (game.any_rules(), read(text), read(assumed));
    let mut encoder = Encoder::new(Numeration::BINARY, &rules.layout, &meter).unwrap();
    encoder.allow_divisions();
    let premise = encoder.truth(&assumed).unwrap();
    encoder.assume(&premise);
    let truth = encoder.truth(&expr).unwrap();
    let mut compiler = Compiler::new(Numeration::BINARY);
    let [must, may, facts] = [truth.must, truth.may, encoder.facts_of_divisions()]
        .map(|it| compiler.compile(&it, &meter).unwrap());
    let divisions = encoder.divisions();
    let tracks: Vec<_> =
        slot_tracks(3).into_iter().chain(divisions.iter().flat_map(Division::tracks)).collect();
    let mut met = 0;
    for state in (0..1800).map(|cell| [cell % 30, cell / 30 % 12, cell / 360].map(Int::of)) {
        let numbers: Vec<_> = state
            .iter()
            .cloned()
            .chain(divisions.iter().flat_map(|it| it.numbers(&state)))
            .collect();
        let holds = |set: &Automaton| {
            let on = |track| numbers[tracks.iter().position(|it| it == track).unwrap()].clone();
            set.contains(&set.tracks.iter().map(on).collect::<Vec<_>>(), &meter).unwrap()
        };
        assert!(holds(&facts), "the facts of {text} at {state:?}");
        let mut env = Env::at(rules, &state);
        if let (Ok(true), Ok(real)) = (env.holds(&assumed, &meter), env.holds(&expr, &meter)) {
            assert!(holds(&must) <= real && real <= holds(&may), "{text} at {state:?}");
            met += usize::from(holds(&must) == holds(&may));
        }
    }
    met
}

#[test]
fn quotients_and_remainders_by_a_variable_bound_the_real_ones() {
    let mut met = 0;
    check(0..40, |_, mut random| {
        let dividend =
            random.pick(&["a", "(a - 1)", "(a - k)", "(a + 2 * k)", "(a - b)", "(3 - a)"]);
        let modulus = random.pick(&["k", "(k + 1)", "(k - 2)"]);
        let text = random.pick(&[
            "A % M == 1",
            "A / M % 2 == 0",
            "M divides A",
            "A / M >= 2",
            "A / M != 1",
            "A % M < b",
        ]);
        let text = text.replace('A', dividend).replace('M', modulus);
        met += check_with_divisions(&text, random.pick(&["k >= 0", "k >= 3", "b <= a"]));
    });
    assert!(met > 20_000, "{met}");
}

#[test]
fn powers_and_counts_of_bits_bound_the_real_ones() {
    let exact = [
        "1 << bit_length(a) > 2 * b",
        "3 << trailing_zeros(a) + 1 == b",
        "2 ** (bit_length(a) - 1) <= b",
        "bit_length(a) <= trailing_zeros(b) + 1",
        "bit_length(a) == 4",
        "(bit_length(a) + 1) % 2 == 0",
        "(a >> trailing_zeros(b)) & 1 == 1",
        "a >> bit_length(b) == 0",
        "bit_length(a) <= -9223372036854775808 or a / (k + 1) == 1",
    ];
    for text in exact {
        assert_eq!(check_with_divisions(text, "a >= 1"), 1740, "{text}");
    }
    for text in
        ["3 ** b % 4 == a", "4 ** k > a", "a << k == 2 * b", "a >> k == b", "bit_length(a) == k"]
    {
        assert!(check_with_divisions(text, "a >= 0") > 0, "{text}");
    }
}
