//! The fast searches against the reference search.

use super::*;
use generator::{Generator, check};
use rules::Game;

#[test]
fn a_dense_table_agrees_with_the_reference_search() {
    let answered = compare_with_reference(Generator::linear_piles, 600, [60, 16, 7]);
    assert!(answered > 12_000, "{answered}");
}

#[test]
fn batches_agree_with_the_reference_search() {
    let answered = compare_with_reference(Generator::nonlinear_piles, 450, [1300, 24, 10]);
    assert!(answered > 10_000, "{answered}");
}

/// Says how many positions the table answered. The numbers are below `sides[width - 1]`.
fn compare_with_reference(
    rules: fn(&mut Generator, usize) -> String,
    games: u64,
    sides: [usize; 3],
) -> usize {
    let meter = Meter::ample();
    let mut answered = 0;
    check(0..games, |seed, mut random| {
        let width = 1 + seed as usize % 3;
        let text = rules(&mut random, width);
        let rules = Game::parse(&text).unwrap().rules().unwrap().clone();
        let has_values = (seed % 2 == 0 || rules.splits()) && rules.without_values().is_none();
        let question = if has_values { Question::Grundy } else { Question::Outcome };
        let mut dense = Dense::new(rules.clone(), question);
        let mut sparse = Reference::new(rules.clone());
        for _ in 0..30 {
            let given = (0..width).map(|_| random.below(sides[width - 1]).into()).collect();
            let Ok(state) = rules.start(given, &meter) else { continue };
            if let Some(value) = dense.value(&state, &meter).unwrap() {
                let expected = sparse.value(&state, &meter).unwrap();
                assert_eq!(
                    value,
                    if has_values { expected } else { expected.min(1) },
                    "{state:?} in\n{text}"
                );
                answered += 1;
            }
        }
    });
    answered
}

/// Asks in short turns, so that search is paused and taken up again many times.
fn in_turns(compiled: &mut Compiled, state: &[Int], meter: &Meter) -> Option<u32> {
    let mut allowance = 50;
    loop {
        match meter.turn(allowance, || compiled.value(state, meter)).unwrap() {
            Turn::Done(value) => return value,
            _ => allowance += allowance / 4,
        }
    }
}

#[test]
fn compiled_search_agrees_with_the_reference_search() {
    let meter = Meter::ample();
    let mut answered = [0; 3];
    check(0..450, |seed, mut random| {
        let (sort, width) = (seed as usize % 3, 1 + seed as usize / 3 % 3);
        let text = match sort {
            0 => random.linear_piles(width),
            1 => random.nonlinear_piles(width),
            _ if seed < 150 => random.subset_game(),
            _ => return,
        };
        let rules = Game::parse(&text).unwrap().rules().unwrap().clone();
        let has_values = (seed % 2 == 0 || rules.splits()) && rules.without_values().is_none();
        let question = if has_values { Question::Grundy } else { Question::Outcome };
        let mut compiled = Compiled::new(rules.clone(), question, &meter).unwrap().unwrap();
        let mut sparse = Reference::new(rules.clone());
        for _ in 0..4 {
            let given = match sort {
                2 => {
                    vec![
                        random.below(70).into(),
                        (random.below(1 << 14) & random.below(1 << 14)).into(),
                    ]
                }
                _ => (0..width).map(|_| random.below([700, 24, 9][width - 1]).into()).collect(),
            };
            let Ok(state) = rules.start(given, &meter) else { continue };
            let Some(value) = in_turns(&mut compiled, &state, &meter) else { continue };
            let expected = sparse.value(&state, &meter).unwrap();
            assert_eq!(
                value,
                if has_values { expected } else { expected.min(1) },
                "{state:?} in\n{text}"
            );
            answered[sort] += 1;
        }
    });
    assert!(answered.iter().all(|&count| count > 150), "{answered:?}");
}

#[test]
fn a_schedule_agrees_with_the_reference_search() {
    let (meter, mut answered) = (Meter::ample(), [0; 5]);
    check(0..250, |seed, mut random| {
        let (sort, mut width) = (seed as usize % 5, 2);
        if sort > 2 {
            width = 1 + seed as usize % 3;
        }
        let text = match sort {
            0 | 1 => random.two_piles(sort == 0),
            2 => random.subset_game(),
            3 => random.linear_piles(width),
            _ => random.nonlinear_piles(width),
        };
        let rules = Game::parse(&text).unwrap().rules().unwrap().clone();
        let has_values = (seed % 2 == 0 || rules.splits()) && rules.without_values().is_none();
        let question = if has_values { Question::Grundy } else { Question::Outcome };
        let (mut race, mut sparse) =
            (Tables::new(&rules, question).race, Reference::new(rules.clone()));
        for _ in 0..3 {
            let given = match sort {
                2 => vec![
                    random.below(70).into(),
                    (random.below(1 << 14) & random.below(1 << 14)).into(),
                ],
                _ => (0..width).map(|_| random.below([300, 24, 9][width - 1]).into()).collect(),
            };
            let Ok(state) = rules.start(given, &meter) else { continue };
            let Ok(expected) = sparse.value(&state, &meter) else { continue };
            race.hurry();
            if let Found::Tabulated(value) =
                race.find(&state, &mut |_: &Meter| Ok(()), &meter).unwrap()
            {
                assert_eq!(
                    value as u32,
                    if has_values { expected } else { expected.min(1) },
                    "{state:?} in\n{text}"
                );
                answered[sort] += 1;
            }
        }
    });
    assert!(answered.iter().all(|&count| count > 60), "{answered:?}");
}

#[test]
fn a_guard_narrows_a_plain_search_too() {
    let text = "state n  move take(x in 1..=n) if x % 1000 == 1 and x * x <= 9 * n { n -= x }";
    let rules = Game::parse(text).unwrap().rules().unwrap().clone();
    let meter = base::Budget::default().work(20_000_000).meter();
    let value = Search::new(rules).value(&[3_000_001.into()], Question::Grundy, &meter);
    // Every move takes an odd number.
    assert_eq!(value.unwrap(), Value::Nimber(Int::ONE));
}

#[test]
fn compiled_search_follows_a_long_chain_and_steps_aside_for_a_long_cycle() {
    let value = |text: &str| {
        let (rules, meter) = (Game::parse(text).unwrap().rules().unwrap().clone(), Meter::ample());
        let mut compiled = Compiled::new(rules, Question::Outcome, &meter).unwrap().unwrap();
        in_turns(&mut compiled, &[100_001.into()], &meter)
    };
    assert_eq!(value("state n  move take { n -= 1 }"), Some(1));
    assert_eq!(value("state n  move take { n -= 1 }  move back if n == 7 { n = 90000 }"), None);
}

#[test]
fn the_text_of_usual_games_shows_that_they_have_no_cycle() {
    let has_no_cycle = |text: &str| {
        termination::has_no_cycle(Game::parse(text).unwrap().any_rules(), &Meter::ample())
    };
    for text in [
        "state n  move a(d in 2..=n) if d divides n { n = n / d }  move b { n -= 1 }",
        "state a, b  lose if b == 0  move m(k in 1..=a / b) { a -= k * b }",
        "state used  move m(x in 0..20) if (used >> x) & 1 == 0 { used = used | (1 << x) }",
        "state p[]  move m(i in 1..len(p), x in 1..=p[i]) { p[i] -= x, p[i - 1] += x }",
        "state p[]  move m(i in 0..len(p), j in 0..i) if p[j] > p[i] { p[i] = p[j], p[j] = p[i] }",
        "state p[]  move m(x in p) { p = [y for y in p if y != x] }",
        "state p[]  move m(i in 0..len(p)) { p = [p[j] for j in 0..len(p) if j != i and p[j] > 2] }",
        "state p[] sorted  move m(x in p, y in p) if x - y not in p { p += [abs(x - y)] }",
        "state p[] sorted  move cut(i in 0..len(p), x in 1..p[i]) { p = p[..i] + [x, p[i] - x] + p[i + 1..] }
         move take(i in 0..len(p)) if p[i] != 0 { p[i] -= 1 }",
        r#"state s[] of "AB"  move m(i in 0..len(s)) if s[i..i + 2] == "AB" { s = s[..i] + "BA" + s[i + 2..] }"#,
        r#"state s[] of "AB"  move a if len(s) > 0 { s = s[1..] }  move b if len(s) > 1 { s = reversed(s[2..]) }"#,
    ] {
        assert!(has_no_cycle(text), "{text}");
    }
    for text in [
        "state n  move a(x in 0..=2) { n -= x }",
        "state n  move a { n = n / 2 }",
        "state n  move a { n -= 1 }  move b if n == 5 { n += 2 }",
        "state used  move m(x in 0..20) { used = used ^ (1 << x) }",
        "state p[]  move m(i in 0..len(p), j in 0..len(p)) if i != j { p[i] -= 1, p[j] += 1 }",
        "state p[]  move m(x in 0..9) { p = [y for y in p if y != x] }",
        "state p[]  move m(i in 0..=len(p)) { p = p[..i] + p[i + 1..] }",
        "state p[]  move m { p = p[1..] + [p[0]] }",
    ] {
        assert!(!has_no_cycle(text), "{text}");
    }
}

#[test]
fn a_dense_table_steps_aside_where_no_box_holds_the_results() {
    let game =
        Game::parse("state a, b  move pour(x in 1..=a) { a -= x, b += x }  move take { b -= 1 }")
            .unwrap();
    let mut dense = Dense::new(game.rules().unwrap().clone(), Question::Outcome);
    assert_eq!(dense.value(&[7.into(), 7.into()], &Meter::ample()).unwrap(), None);
    assert!(!dense.is_near(&[0.into(), 0.into()]));
}

#[test]
fn a_dense_table_steps_aside_for_a_cycle() {
    let game = Game::parse(
        "state n  move take(x in 1..=n) { n -= x }  move stay(x in 0..=0) if n == 5 { n -= x }",
    )
    .unwrap();
    let mut dense = Dense::new(game.rules().unwrap().clone(), Question::Outcome);
    assert_eq!(dense.value(&[9.into()], &Meter::ample()).unwrap(), None);
}
