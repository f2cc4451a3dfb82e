//! The dense table against the reference search.

use super::*;
use crate::Game;
use fastrand::Rng;

/// Puts a random pile for each `P`, and a small constant for each `K`.
fn fill_in(pattern: &str, width: usize, rng: &mut Rng) -> String {
    let mut text = pattern.to_owned();
    while let Some(at) = text.find(['P', 'K']) {
        let filling = if text[at..].starts_with('P') {
            format!("p[{}]", rng.usize(..width))
        } else {
            rng.u8(1..4).to_string()
        };
        text.replace_range(at..=at, &filling);
    }
    text
}

fn random_rules(rng: &mut Rng, width: usize) -> String {
    let mut pick = |options: &[&str]| fill_in(options[rng.usize(..options.len())], width, rng);
    let mut text = format!(
        "state p[{width}]\n{}\n",
        pick(&["", "", "", "ending misere", "lose if P == K + 3", "win if P == 2 * K"])
    );
    text += &pick(&["", "", "require P != K\n", "require P <= P + K\n"]);
    for kind in 0..3 {
        let domain = pick(&[
            "1..=max(p)",
            "1..=99",
            "1..=99",
            "K..=2 * K",
            "1..=min(P, P)",
            "1..P",
            "{1, 3}",
            "max(1, P)..=P + K",
            "1..=P / 2",
        ]);
        let guard = pick(&[
            "",
            "",
            "",
            "",
            "if 2 * x < P",
            "if x != P",
            "if x % 2 == 1",
            "if P > K",
            "if K <= x + i <= P",
            "if x == P",
        ]);
        let result = pick(&[
            "{ p[i] -= x }",
            "{ p[i] -= x }",
            "{ p[j] -= x for j in i..len(p) }",
            "{ p[j] -= (j + 1) * x for j in 0..=i }",
            "{ p[i] -= 2 * x - 1 }",
            "{ p[i] = min(x, p[i] - 1) }",
            "{ p[0] -= x, p[j] = x for j in 1..=i }",
            "{ p[0] -= x, p[j] = 2 * x for j in 1..=i }",
            "{ p[i] -= x * x }",
            "{ p[0] -= 1, p[j] = 7 - x for j in 1..=i }",
            "{ p[i] = p[i] / 2 - x }",
        ]);
        text += &format!(
            "move m{kind}(i in 0..{}, x in {domain}) {guard} {result}\n",
            pick(&["1", "len(p)"])
        );
    }
    text
}

/// Rules that are not linear, and that either have few moves or may split.
fn random_batched_rules(rng: &mut Rng, width: usize) -> String {
    let has_few_moves = rng.bool();
    let mut pick = |options: &[&str]| fill_in(options[rng.usize(..options.len())], width, rng);
    let mut text = format!("state p[{width}]\n");
    text += &pick(&["", "", "require P % 5 != K\n", "require P != 1 or P * P < 9\n"]);
    if has_few_moves {
        text += &pick(&["", "ending misere\n", "lose if P == K + 3  win if P % 4 == 0\n"]);
    }
    for kind in 0..3 {
        let domain = match has_few_moves {
            true => pick(&["{1}", "{1, 3}", "K..=3"]),
            false => pick(&[
                "1..=p[i] / 2",
                "1..=isqrt(p[i])",
                "K..p[i]",
                "1..=min(P, p[i]) + K",
                "1..=1500",
            ]),
        };
        let guard = pick(&[
            "",
            "",
            "if P * x % 7 != 0",
            "if not (K < x * x <= P)",
            "if P == 0 or 9 / P > x",
            "if (P >> x) & 1 == 0 and popcount(x + P) != K",
            "if (P - x) % 3 == 1 or max(p) > 2 * x",
            "if x divides xor(p) + sum(p)",
        ]);
        let result = match !has_few_moves && kind > 0 {
            true => pick(&[
                "{ p[i] = p[i] - x } + { p[i] = x - 1 }",
                "{ p[i] -= x * x } + { p[i] = p[i] / (x + 1) - 1 }",
                "{ p[i] -= x } + { p[i] -= 2 * x } + { p[i] = min(p[i] - 1, K) }",
            ]),
            false => pick(&[
                "{ p[i] -= x * x }",
                "{ p[i] -= if P > x then x else K }",
                "{ p[i] = p[i] / 2 - x }",
                "{ p[i] = (p[i] - x) - (p[i] - x) % K }",
                "{ p[i] -= x * (P + 1) }",
            ]),
        };
        let piles = pick(&["1", "len(p)"]);
        text += &format!("move m{kind}(i in 0..{piles}, x in {domain}) {guard} {result}\n");
    }
    text
}

#[test]
fn a_dense_table_agrees_with_the_reference_search() {
    let answered = compare_with_reference(random_rules, 600, [60, 16, 7]);
    assert!(answered > 12_000, "{answered}");
}

#[test]
fn batches_agree_with_the_reference_search() {
    let answered = compare_with_reference(random_batched_rules, 450, [1300, 24, 10]);
    assert!(answered > 10_000, "{answered}");
}

/// Says how many positions the table answered. The numbers are below `sides[width - 1]`.
fn compare_with_reference(
    rules: fn(&mut Rng, usize) -> String,
    games: u64,
    sides: [i64; 3],
) -> usize {
    let meter = Meter::ample();
    let mut answered = 0;
    for seed in 0..games {
        let mut rng = Rng::with_seed(seed);
        let width = 1 + seed as usize % 3;
        let text = rules(&mut rng, width);
        let rules = Game::parse(&text).unwrap().rules().unwrap().clone();
        let has_values = (seed % 2 == 0 || rules.splits()) && rules.without_values().is_none();
        let question = if has_values { Question::Grundy } else { Question::Outcome };
        let mut dense = Dense::new(rules.clone(), question);
        let mut sparse = Sparse::new(rules.clone());
        for _ in 0..30 {
            let given = (0..width).map(|_| rng.i64(0..sides[width - 1]).into()).collect();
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
    }
    answered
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
