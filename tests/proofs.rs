//! Proved rules: what they answer, and that nothing false is ever proved.

use crate::lists::{TwoPiles, played};
use crate::support::{builtin, json, nimwit, prove, solver, with_rules};
use nimwit::{Basis, Budget, CountOptions, Game, Int, Outcome, Question, Region, Solver};
use std::time::Duration;

#[test]
fn the_contest_games_agree_with_their_closed_forms_at_full_size() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut number = move || rng.u64(..=10u64.pow(18)) >> rng.u32(..3) << rng.u32(..2);
    crate::support::compare_five_pile((0..300).map(|_| [(); 5].map(|()| number())));
    crate::support::compare_sand(
        (0..600).map(|at| (number() << (at % 50) >> 2, number() >> (at % 59))),
    );
    let run =
        nimwit(&["solve", "sand", "1000000000000000001", "1000000000000000000", "--json"], "");
    assert_eq!(
        (&json(&run)["basis"], &json(&run)["move_count"]),
        (&"proved".into(), &"500000000000000000".into())
    );
}

#[test]
fn moves_that_no_automaton_lists_are_found_for_real() {
    let takes = |setup: nimwit::Setup, position: &str| {
        let game = setup.build().unwrap();
        let answer =
            solver(&game).solve(&game.position(position).unwrap(), Question::Outcome).unwrap();
        assert_eq!(answer.basis(), Basis::Proved);
        let first: Vec<_> =
            answer.moves().take(3).map(|found| found.unwrap().with[0].1.clone()).collect();
        format!("{first:?} of {:?}", answer.move_count().unwrap())
    };
    let game = |name| nimwit::Setup::builtin(name).unwrap();
    assert_eq!(takes(game("divisor-nim"), "10^18"), "[1, 5, 25] of Some(19)");
    assert_eq!(
        takes(game("sand").set("last", "3e17"), "1000000000000000002 1e18"),
        "[2, 6, 10] of Some(36)"
    );
    assert_eq!(takes(game("one-or-prime"), "1000000000000000003"), "[3, 7, 11] of None");
    assert_eq!(takes(game("nim"), "{10^30} + 5"), "[999999999999999999999999999995] of Some(1)");
}

/// Compares a proved rule with the naive solver on small positions, and with the rules on huge ones.
fn cross_examine(
    naive: &mut TwoPiles,
    game: &Game,
    solver: &Solver,
    question: Question,
    seed: u64,
) {
    let (text, mut rng) = (naive.text, fastrand::Rng::with_seed(seed));
    let solve = |state: [i128; 2]| {
        solver.solve(&game.position_of([state.map(Int::from).to_vec()]).unwrap(), question).unwrap()
    };
    let value = |state| {
        let answer = solve(state);
        answer.grundy().map_or((answer.outcome() == Outcome::Win).into(), |value| {
            i128::try_from(value).unwrap()
        })
    };
    for round in 0..150 {
        let most = if round < 100 { 14 } else { 1 << rng.u32(5..60) };
        let state = [rng.i128(0..most), rng.i128(0..most)];
        if naive.exists(state) != Some(true) {
            continue;
        }
        let (answer, context) = (solve(state), format!("{state:?} in\n{text}"));
        assert_eq!(answer.basis(), Basis::Proved);
        if round < 100 {
            let real = naive.value(state).expect(&context);
            assert_eq!(
                value(state),
                if question == Question::Grundy { real } else { real.min(1) }.into(),
                "{context}"
            );
            let expected = naive.moves_to(state, 0);
            assert_eq!(
                answer.moves().map(|found| played(&found.unwrap())).collect::<Vec<_>>(),
                expected,
                "{context}"
            );
            assert_eq!(answer.move_count().unwrap(), Some(expected.len().into()), "{context}");
        } else if naive.stopped(state) == Some(None) {
            let after = |parts: &[([i128; 2], i128)]| {
                parts.iter().fold(0, |sum, part| sum ^ (value(part.0) * (part.1 % 2)))
            };
            let moves = naive.moves(state, 4).expect(&context);
            let keeps = |to: i128| to == value(state) && (to == 0 || question == Question::Grundy);
            assert!(!moves.iter().any(|played| keeps(after(&played.2))), "{context}");
            if let Some(best) = answer.moves().next().map(|found| played(&found.unwrap())) {
                assert_eq!(
                    (naive.play(state, best.0, &best.1), after(&best.2)),
                    (Some(Some(best.clone())), 0),
                    "{context}"
                );
            } else {
                assert!(
                    value(state) == 0 || (text.contains("misere") && moves.is_empty()),
                    "{context}"
                );
            }
        }
    }
}

#[test]
#[ignore = "long"]
fn proved_rules_of_random_games_are_true() {
    let mut proved = 0;
    generator::check(0..90, |seed, mut random| {
        let text = random.two_piles(seed % 3 > 0);
        let (game, mut naive) = (Game::parse(&text).unwrap(), TwoPiles::new(&text));
        let question = if naive.splits() || (naive.has_values() && seed % 2 == 0) {
            Question::Grundy
        } else {
            Question::Outcome
        };
        // A quick look picks the games; a second solver, which cannot run out of time, is examined.
        let quick =
            Solver::new(&game, Budget::default().time(Duration::from_millis(400))).prove(question);
        if quick.is_ok_and(|proof| proof.basis() == Some(Basis::Proved)) {
            let solver = solver(&game);
            assert_eq!(solver.prove(question).unwrap().basis(), Some(Basis::Proved));
            cross_examine(&mut naive, &game, &solver, question, seed);
            proved += 1;
        }
    });
    assert!(proved >= 20, "{proved}");
}

#[test]
#[ignore = "long"]
fn games_that_change_late_are_not_proved() {
    for (late, obstacle) in [
        ("move extra if n == 10**12 { n -= 4 }", "n = 1000000000000"),
        ("move extra if n > 10**6 and is_square(n) and is_prime(n / 3) { n -= 4 }", "ruled out"),
        ("move stay if n == 10**12 + 1 { n = n }", "for ever"),
        ("move back if n == 10**12 + 1 { n += 1 }", "for ever"),
        ("move slip if n == 10**12 + 1 { n -= 1 + 0 / (n - 10**12 - 1) }", "divide by zero"),
        ("win if n == 10**12", "`win if`"),
        ("require n != 10**12", "n = 100000000000"),
    ] {
        let rules = format!("state n  move take(x in 1..=3) {{ n -= x }}  {late}");
        let run = with_rules(&rules, &["prove", "GAME", "--time", "1.5", "--json"], "");
        assert!(
            run.code == 3 && json(&run)["basis"] != "proved" && run.out.contains(obstacle),
            "{late}: {}",
            run.out
        );
        let run = with_rules(&rules, &["solve", "GAME", "10^13", "--time", "0.5", "--exact"], "");
        assert_eq!(run.code, 3, "{late}");
    }
}

#[test]
#[ignore = "long"]
fn a_conjecture_says_so_and_exact_refuses_it() {
    let run = nimwit(&["solve", "deleting-divisors", "2^61", "--json"], "");
    assert_eq!(
        (&json(&run)["outcome"], &json(&run)["basis"]),
        (&"lose".into(), &"conjectured".into())
    );
    assert!(json(&run)["tested"].as_str().unwrap().contains("at most"));
    assert_eq!(
        nimwit(&["solve", "deleting-divisors", "2^61", "--exact", "--time", "1"], "").code,
        3
    );
    let nothing = nimwit(&["solve", "subtract-a-square", "10^18", "--time", "0.5"], "");
    assert!(nothing.code == 3 && nothing.err.contains("nimwit table"));
}

#[test]
fn games_that_end_in_other_ways_than_by_a_falling_sum() {
    for rules in [
        "state n  lose if n >= 50  move add(x in 1..=3) { n += x }",
        "state s, e  require s <= e  move add(x in {1, 2}) { s += x }",
        "state a, b  move left { a -= 1, b += 2 }  move right { b -= 3, a += 1 }",
        "state a, b  move trade(x in 0..=9) { a -= 1, b = x }  move take { b -= 1 }",
    ] {
        assert_eq!(
            prove(&Game::parse(rules).unwrap(), Question::Outcome).basis(),
            Some(Basis::Proved),
            "{rules}"
        );
    }
}

#[test]
fn project_euler_301_and_488() {
    let count = |game, most: u64, condition, sum| {
        solver(&builtin(game))
            .count(&Region::up_to(most).only(condition), &CountOptions::new(Outcome::Lose).sum(sum))
            .unwrap()
    };
    let x = count(
        "three-pile-nim",
        3 << 30,
        "1 <= p[0] <= 2**30 and p[1] == 2 * p[0] and p[2] == 3 * p[0]",
        None,
    );
    assert_eq!((x.count, x.basis), (2_178_309.into(), Basis::Proved));
    let sum = |most| {
        count("unbalanced-nim", most, "0 < p[0] < p[1] < p[2]", Some("sum(p)"))
            .sum
            .unwrap()
            .to_string()
    };
    assert_eq!(sum(127), "496062");
    assert!(sum(10u64.pow(18) - 1).ends_with("216737278"));
}

#[test]
fn counting_paths_agrees_with_counting_rows() {
    for (name, condition, sum) in [
        ("wythoff", "a % 3 != 1", "b - 2 * a"),
        ("wythoff", "is_prime(a + b)", "a * b"),
        ("sand", "k >= 1 and n % k != 1", "max(n - 9, k) + last"),
        ("two-row-chomp", "a + b > 3", "a ^ b"),
        ("mark-three", "n > 0", "n / 2"),
    ] {
        let (game, region) = (builtin(name), Region::up_to(37).only(condition));
        let ruled = solver(&game);
        ruled.prove(Question::Outcome).unwrap();
        for outcome in [Outcome::Win, Outcome::Lose] {
            let rows = solver(&game).table(&region, Question::Outcome).unwrap();
            let by_paths = ruled.count(&region, &CountOptions::new(outcome).sum(sum)).unwrap();
            assert_eq!(
                by_paths.count,
                rows.filter(|row| row.as_ref().unwrap().outcome == outcome).count().into()
            );
            assert_eq!(
                (by_paths.sum, by_paths.basis),
                (
                    solver(&game).count(&region, &CountOptions::new(outcome).sum(sum)).unwrap().sum,
                    Basis::Proved
                )
            );
        }
        assert!(ruled.count(&region, &CountOptions::new(Outcome::Lose).sum("1 / 0")).is_err());
    }
}
