//! Exact search against a naive solver and the closed forms.

use crate::lists::{TwoPiles, played};
use crate::support::{solve, solver};
use nimwit::{ErrorKind, Game, Int, Outcome, Question};

#[test]
fn random_games_agree_with_a_naive_solver() {
    let (mut answered, mut faulty) = (0, 0);
    generator::check(0..400, |seed, mut random| {
        let text = random.two_piles(seed % 3 == 0);
        let mut naive = TwoPiles::new(&text);
        let game = Game::parse(&text).unwrap();
        let question = if naive.has_values() { Question::Grundy } else { Question::Outcome };
        let solver = solver(&game);
        for _ in 0..4 {
            let states: Vec<_> = (0..1 + usize::from(naive.has_values()))
                .map(|_| [(); 2].map(|()| random.below(9) as i128))
                .collect();
            let context = format!("{states:?} in\n{text}");
            let position =
                game.position_of(states.iter().map(|state| state.map(Int::from).to_vec()));
            assert_eq!(
                position.is_ok(),
                states.iter().all(|&s| naive.exists(s) == Some(true)),
                "{context}"
            );
            let Ok(position) = position else { continue };
            let answer = solver.solve(&position, question);
            let Some(values) = states.iter().map(|&s| naive.value(s)).collect::<Option<Vec<_>>>()
            else {
                assert_eq!(answer.unwrap_err().kind(), ErrorKind::Input, "{context}");
                faulty += 1;
                continue;
            };
            let (answer, total) =
                (answer.unwrap(), values.iter().fold(0, |sum, value| sum ^ value));
            assert_eq!(answer.outcome() == Outcome::Lose, total == 0, "{context}");
            assert!(answer.grundy().is_none_or(|value| *value == total.into()), "{context}");
            let mut expected = Vec::new();
            for (part, (&state, value)) in states.iter().zip(values).enumerate() {
                let target = if naive.has_values() { value ^ total } else { 0 };
                expected
                    .extend(naive.moves_to(state, target).into_iter().map(|found| (part, found)));
            }
            let found: Vec<_> =
                answer.moves().map(Result::unwrap).map(|m| (m.part, played(&m))).collect();
            assert_eq!(found, expected, "{context}");
            assert_eq!(answer.move_count().unwrap(), Some(expected.len().into()), "{context}");
            answered += 1;
        }
    });
    assert!(answered > 1000 && faulty > 20, "{answered} {faulty}");
}

#[test]
fn the_contest_games_agree_with_their_closed_forms() {
    crate::support::compare_five_pile(
        (0..5u64.pow(5)).map(|n| [0, 1, 2, 3, 4].map(|place| n / 5u64.pow(place) % 5)),
    );
    crate::support::compare_sand((0..40).flat_map(|n| (0..40).map(move |k| (n, k))));
}

#[test]
fn deep_wide_and_sparse_games() {
    let outcome =
        |rules, position: &str| solve(rules, position, Question::Outcome).unwrap().outcome();
    let deep =
        "state n, m = 0  move down if popcount(m) < 99 and isqrt(n) > 0 { n -= 1, m = n * n }";
    assert_eq!(outcome(deep, "1000001"), Outcome::Win);
    assert_eq!(outcome("multiplication", "4e9"), Outcome::Win);
    assert_eq!(
        outcome("state n  move take(x in 1..=10**30) if x * x <= n { n -= x * x }", "95"),
        Outcome::Lose
    );
    assert_eq!(outcome("state n  move take(k in 0..10**18) { n -= 2**k }", "99"), Outcome::Lose);
    assert_eq!(
        outcome("state n  move cut(d in 2..=n) if n % d == 0 { n = n / d }", "10^30"),
        Outcome::Win
    );
    let arrays = "state p[2]  move take(x[i] in 0..=10**12 for i in 0..2) if sum(x) > 0 { p[i] -= x[i] for i in 0..2 }";
    assert_eq!(solve(arrays, "3 4", Question::Grundy).unwrap().grundy(), Some(&7.into()));
    let heaps: String = (0..200_001).map(|heap| format!("{} ", heap % 100)).collect();
    assert_eq!(outcome("subtract-a-square", &heaps), Outcome::Lose);
    assert_eq!(outcome("no-repeated-take", "1 + 1"), Outcome::Lose);
}
