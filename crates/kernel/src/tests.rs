//! What the kernel refuses. Spoiled certificates are in `tests/certificates.rs`.

use super::*;
use base::budget::Meter;
use base::{Argument, Int, Question};
use rules::Game;
use rules::{Bounds, Type};
use search::Search;

fn numbers(numbers: &[i64]) -> Vec<Int> {
    numbers.iter().map(|&number| Int::of(number)).collect()
}

fn exhaustion(game: &Game, claim: &str, most: i64) -> Exhaustion {
    let formula = game.expression(Argument::Claim, claim, Type::Truth, &Meter::ample()).unwrap();
    Exhaustion::new(
        game.any_rules().clone(),
        formula,
        Bounds { most: Some(most.into()), condition: None },
    )
}

#[test]
fn a_theorem_gives_no_value_outside_its_scope() {
    let game =
        Game::parse("state n, spent = 0  move take(x in 1..=2) if x <= n - spent { spent += x }")
            .unwrap();
    let meter = Meter::ample();
    let mut claim = exhaustion(&game, "n % 3 != 0", 20);
    assert!(claim.theorem().is_none());
    claim.run(&mut Exact::Search(&mut Search::new(game.any_rules().clone())), &meter).unwrap();
    let theorem = claim.theorem().unwrap();
    let value = |state, question| theorem.rule().value(&numbers(state), question, &meter);
    assert!(value(&[18, 0], Question::Outcome).unwrap().is_lost());
    for outside in [&[18, 1][..], &[21, 0], &[18]] {
        assert!(value(outside, Question::Outcome).is_err(), "{outside:?}");
    }
    assert!(value(&[18, 0], Question::Grundy).is_err());
}

#[test]
fn the_values_of_another_game_prove_nothing() {
    let [nim, other] = ["nim", "one-to-three"].map(|name| Game::builtin(name).unwrap());
    let meter = Meter::ample();
    let mut claim = exhaustion(&nim, "n % 4 != 0", 20);
    assert!(
        claim.run(&mut Exact::Search(&mut Search::new(other.any_rules().clone())), &meter).is_err()
    );
    assert!(claim.theorem().is_none());

    let recognise =
        |name| TakeAndBreak::recognise(Game::builtin(name).unwrap().any_rules(), &meter);
    let [kayles, subtraction] =
        ["kayles", "one-to-three"].map(|name| recognise(name).unwrap().unwrap());
    let mut heaps = subtraction.sequence();
    heaps.extend(100, &meter).unwrap();
    let four = Repetition { preperiod: 0, period: 4 };
    assert!(subtraction.prove_period(&heaps, four, &meter).unwrap().is_some());
    assert!(kayles.prove_period(&heaps, four, &meter).unwrap().is_none());
}

#[test]
fn lengths_are_joined_only_without_a_gap_and_for_one_claim() {
    let game = Game::parse("state p[]  move take(i in 0..len(p)) { p[i] -= 1 }").unwrap();
    let meter = Meter::ample();
    let theorem = |length, claim, most: i64| {
        let rules = game.rules_of_length(length).unwrap();
        let formula = game.expression(Argument::Claim, claim, Type::Truth, &meter).unwrap();
        let bounds = Bounds { most: Some(most.into()), condition: None };
        let mut exhaustion = Exhaustion::new(rules.clone(), formula, bounds);
        exhaustion.run(&mut Exact::Search(&mut Search::new(rules)), &meter).unwrap();
        exhaustion.theorem().unwrap()
    };
    let (odd, same) = ("sum(p) % 2 == 1", "sum(p) % 2 != 0");
    let joined = theorem(1, odd, 3).by_cases(theorem(2, odd, 3)).unwrap();
    assert!(joined.covers(1..=2) && !joined.covers(1..=3) && joined.least_length().is_none());
    for other in [theorem(3, odd, 3), theorem(2, same, 3), theorem(2, odd, 2)] {
        assert!(theorem(1, odd, 3).by_cases(other).is_none());
    }
}
