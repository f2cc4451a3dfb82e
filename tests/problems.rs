//! Games from contests and the literature against their known answers.

use crate::support::{exact, problems};
use nimwit::{Game, Outcome, Question};

#[test]
fn every_contest_problem_agrees_with_its_known_solution() {
    let problems = problems::all();
    assert_eq!(problems.len(), 32);
    for problems::Problem { name, rules, cases } in problems {
        let game = Game::parse(&rules).unwrap_or_else(|error| panic!("{name}: {error}"));
        let solver = exact(&game);
        let won = cases.iter().filter(|(_, wins)| *wins).count();
        assert!(cases.len() > 25 && 0 < won && won < cases.len(), "{name} has too few cases");
        for (text, wins) in cases {
            let answer = game.position(&text).and_then(|at| solver.solve(&at, Question::Outcome));
            let answer = answer.unwrap_or_else(|error| panic!("{name} at {text}: {error}"));
            assert_eq!(answer.outcome() == Outcome::Win, wins, "{name} at {text}");
        }
    }
}

#[test]
fn the_lost_rows_of_misere_kayles() {
    let rules = "state n
        ending misere
        move bowl(pins in 1..=2, left in 0..=n - pins) { n = left } + { n = n - pins - left }";
    let game = Game::parse(rules).unwrap();
    let solver = exact(&game);
    let is_lost = |n: &u32| {
        let position = game.position(&n.to_string()).unwrap();
        solver.solve(&position, Question::Outcome).unwrap().outcome() == Outcome::Lose
    };
    assert_eq!((0..=20).filter(is_lost).collect::<Vec<_>>(), [1, 4, 9, 12, 20]);
}
