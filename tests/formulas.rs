//! Formulas, and claims that people bring.

use crate::support::{builtin, corpus, json, nimwit, prove, solve, solver};
use nimwit::{Basis, Game, Outcome, Question, Region, Verdict};

/// The formula, after checking it against search.
fn formula(game: &Game, question: Question, basis: Basis) -> String {
    let proof = prove(game, question);
    let formula = proof.formula().unwrap_or_else(|| panic!("{}: {proof}", game.text())).to_owned();
    assert_eq!(proof.formula_basis(), Some(basis), "{formula}");
    let check = solver(game).check(&formula, question, &Region::up_to(5)).unwrap();
    assert!(formula.len() <= 60 && check.verdict != Verdict::Refuted, "{formula}");
    formula
}

#[test]
#[ignore = "long"]
fn the_built_in_games() {
    for (name, expected) in [
        ("five-pile", "xor(p) != 0"),
        ("sand", "0 < lowbit(n) <= k"),
        ("nim", "n != 0"),
        ("one-to-three", "n % 4 != 0"),
    ] {
        assert_eq!(formula(&builtin(name), Question::Outcome, Basis::Proved), expected);
    }
    for name in ["two-row-chomp", "misere-nim", "staircase", "subtraction", "unbalanced-nim"] {
        formula(&builtin(name), Question::Outcome, Basis::Proved);
    }
    assert_eq!(formula(&builtin("bachet"), Question::Outcome, Basis::Proved), "n % (k + 1) != 0");
    assert_eq!(
        formula(&builtin("range-take"), Question::Outcome, Basis::Proved),
        "n % (l + r) >= l"
    );
    assert_eq!(
        formula(&builtin("divisor-nim"), Question::Grundy, Basis::Conjectured),
        "trailing_zeros(n)"
    );
}

#[test]
fn games_about_parity_distance_and_remainders() {
    for rules in [
        "state a, b  move l { a -= 1 }  move r { b -= 1 }  move both { a -= 1, b -= 1 }",
        "state a, b  move l(x in 1..=a) { a -= 2 * x, b += x }  move r(x in 1..=b) { b -= 2 * x, a += x }",
        "state a, b  move l { a -= 2, b -= 1 }  move r { a -= 1, b -= 2 }",
        "state n  move take(x in 1..=100) { n -= x }",
        "state n, a, b  require a >= 1  move take(x in a..=a + b) { n -= x }",
        "state n, k  ending misere  require k >= 1  move take(x in 1..=k) { n -= x }",
    ] {
        formula(&Game::parse(rules).unwrap(), Question::Outcome, Basis::Proved);
    }
}

#[test]
#[ignore = "long"]
fn one_formula_serves_every_length() {
    let piles = |count: usize| {
        (0..count).map(|pile| format!("{} ", 10u64.pow(17) + pile as u64 / 2)).collect::<String>()
    };
    for count in [12, 100_000] {
        let answer = solve("misere-nim", &piles(count), Question::Outcome).unwrap();
        assert_eq!((answer.outcome(), answer.basis()), (Outcome::Lose, Basis::Proved));
    }
    let proof = prove(&Game::builtin("misere-nim").unwrap(), Question::Outcome);
    assert_eq!(
        (proof.basis(), proof.proved_lengths()),
        (Some(Basis::Proved), &(1..=12).collect::<Vec<_>>()[..])
    );
}

#[test]
#[ignore = "long"]
fn no_formula_for_every_length_is_offered_from_short_arrays_alone() {
    let silver_dollar = "state p[]  require all(p[i] < p[i + 1] for i in 0..len(p) - 1)
        move slide(i in 0..len(p), x in 1..=p[i]) { p[i] -= x }";
    assert_eq!(prove(&Game::parse(silver_dollar).unwrap(), Question::Outcome).formula(), None);
}

#[test]
fn a_conjectured_formula_gives_winning_moves_too() {
    // The product, though it changes nothing, is in the way of a proof.
    let rules = "state n, k  move take(x in 1..=min(n, k)) if x * k >= x * x { n -= x }";
    let answer = solve(rules, "1000000000000000123 999999999", Question::Outcome).unwrap();
    assert_eq!(answer.basis(), Basis::Conjectured);
    assert_eq!(
        answer.moves().map(|found| found.unwrap().with[0].1.to_string()).collect::<Vec<_>>(),
        ["123"]
    );
}

#[test]
fn published_claims() {
    for row in corpus("claims.tsv") {
        let run = nimwit(&["check", &row[0], "--where", &row[1], "--wins", &row[2], "--json"], "");
        let (code, verdict, counterexample) = match &*row[3] {
            "none: proved" => (0, "proved", None),
            "none" => (0, "tested", None),
            numbers => (1, "refuted", Some(numbers.split(' ').collect::<Vec<_>>())),
        };
        assert_eq!((run.code, &json(&run)["verdict"]), (code, &verdict.into()), "{row:?}");
        assert_eq!(json(&run)["counterexample"], serde_json::json!(counterexample), "{row:?}");
    }
}

#[test]
#[ignore = "long"]
fn counterexamples_are_the_smallest_by_sum_then_dictionary_order() {
    let check = |game, claim: &str, question| {
        solver(&builtin(game)).check(claim, question, &Region::everywhere())
    };
    for far in [7u64, 1 << 50] {
        let wrong_at = format!(
            "(n == {far} + 2 and k == 0) or (n == {far} and k == 2) or (n == 0 and k == {far} + 3)"
        );
        let found =
            check("sand", &format!("(0 < lowbit(n) <= k) != ({wrong_at})"), Question::Outcome)
                .unwrap();
        assert_eq!(found.counterexample, Some(vec![far.into(), 2.into()]));
    }
    let inexpressible = check("nim", "if n * n < 10**20 then n else 0", Question::Grundy).unwrap();
    assert_eq!(inexpressible.counterexample, Some(vec![10u64.pow(10).into()]));
    let squares = solver(&builtin("subtract-a-square"));
    assert_eq!(
        squares.check("n != 0 and n != 2", Question::Outcome, &Region::up_to(4)).unwrap().verdict,
        Verdict::Proved
    );
    assert_eq!(check("five-pile", "xor(p)", Question::Grundy).unwrap().verdict, Verdict::Proved);
    assert!(
        check("nim", "n + 0 / (n - 10**12)", Question::Grundy)
            .unwrap_err()
            .to_string()
            .contains("division by zero")
    );
}
