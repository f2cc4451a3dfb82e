//! Random games against a naive solver, which lists the whole game graph and iterates to a fixed point.

use crate::support::exact;
use generator::{GeneralGame, Goal};
use nimwit::{Game, Int, Move, Outcome, Position, Question, Solver};
use std::collections::HashMap;

const MOST_POSITIONS: usize = 1500;

struct Node {
    position: Position,
    turn: usize,
    moves: Vec<(Move, usize)>,
}

/// The start is the first. `None` if there are too many.
fn graph(solver: &Solver, start: Position) -> Option<Vec<Node>> {
    let mut indices = HashMap::from([((start.parts().to_vec(), 0), 0)]);
    let mut nodes = vec![Node { position: start, turn: 0, moves: Vec::new() }];
    for index in 0.. {
        let Some(Node { position, turn, .. }) = nodes.get(index) else { return Some(nodes) };
        let (position, turn) = (position.clone(), *turn);
        let legal = solver.legal_moves(&position, usize::MAX).unwrap();
        assert!(legal.is_complete);
        for played in legal.moves {
            let (position, turn) =
                (position.after(&played).unwrap(), turn ^ usize::from(!played.again));
            let next = *indices.entry((position.parts().to_vec(), turn)).or_insert(nodes.len());
            if next == nodes.len() {
                nodes.push(Node { position, turn, moves: Vec::new() });
            }
            nodes[index].moves.push((played, next));
        }
        if nodes.len() > MOST_POSITIONS {
            break;
        }
    }
    None
}

/// In how many moves a player can force play to end at one of some nodes.
fn forced(nodes: &[Node], player: usize, is_goal: impl Fn(usize) -> bool) -> Vec<Option<u32>> {
    let mut rounds: Vec<_> = (0..nodes.len())
        .map(|at| (nodes[at].moves.is_empty() && is_goal(at)).then_some(0))
        .collect();
    for round in 1.. {
        let is_forced = |node: &Node| {
            let mut options = node.moves.iter().map(|(_, next)| rounds[*next].is_some());
            !node.moves.is_empty()
                && if node.turn == player { options.any(|it| it) } else { options.all(|it| it) }
        };
        let next: Vec<_> = nodes
            .iter()
            .zip(&rounds)
            .map(|(node, old)| old.or(is_forced(node).then_some(round)))
            .collect();
        if next == rounds {
            break;
        }
        rounds = next;
    }
    rounds
}

/// For each node, its outcome with its remoteness.
fn outcomes(
    nodes: &[Node],
    goal: Goal,
    ending: impl Fn(usize) -> Outcome,
) -> Vec<(Outcome, Option<u32>)> {
    let seen_by = |player, at: usize| {
        if nodes[at].turn == player { ending(at) } else { ending(at).opposite() }
    };
    let won = [0, 1].map(|player| forced(nodes, player, |at| seen_by(player, at) == Outcome::Win));
    let saved =
        [0, 1].map(|player| forced(nodes, player, |at| seen_by(player, at) != Outcome::Lose));
    let favoured =
        [Goal::Endless("first"), Goal::Endless("second")].iter().position(|it| *it == goal);
    let wins = |player: usize, at: usize| {
        won[player][at].is_some() || (favoured == Some(player) && saved[1 - player][at].is_none())
    };
    let verdict = |(at, node): (usize, &Node)| match node.turn {
        turn if wins(turn, at) => (Outcome::Win, won[turn][at]),
        turn if wins(1 - turn, at) => (Outcome::Lose, won[1 - turn][at]),
        _ => (Outcome::Draw, None),
    };
    nodes.iter().enumerate().map(verdict).collect()
}

fn scores(nodes: &[Node], minimises: bool, ending: impl Fn(usize) -> Int) -> Vec<Int> {
    let mut scores: Vec<_> = (0..nodes.len())
        .map(|at| if nodes[at].moves.is_empty() { ending(at) } else { Int::from(0) })
        .collect();
    loop {
        let best = |(node, old): (&Node, &Int)| {
            let options = node
                .moves
                .iter()
                .map(|(played, next)| played.points.as_ref().unwrap() + &scores[*next]);
            if (node.turn == 1) == minimises { options.max() } else { options.min() }
                .unwrap_or(old.clone())
        };
        let next: Vec<_> = nodes.iter().zip(&scores).map(best).collect();
        if next == scores {
            return scores;
        }
        scores = next;
    }
}

/// Compares positions of one case, and counts what it has seen.
fn compare(
    written: &GeneralGame,
    solver: &Solver,
    start: Position,
    seen: &mut HashMap<String, usize>,
) {
    let Some(nodes) = graph(solver, start) else { return };
    // Endings are taken from a solver of their own, so that the one under test has to search.
    let ends = exact(&nodes[0].position.game);
    let ending = |at: usize| ends.solve(&nodes[at].position, Question::Outcome).unwrap();
    let scores = (written.goal == Goal::Score)
        .then(|| scores(&nodes, written.minimises, |at| ending(at).score().unwrap().clone()));
    let verdicts = outcomes(&nodes, written.goal, |at| ending(at).outcome());
    // A later position goes first, so that the start's search meets what is already known.
    for at in [nodes.len() / 2, nodes.len() / 5, 0].into_iter().chain((1..nodes.len()).step_by(7)) {
        let (node, place) =
            (&nodes[at], format!("{}at {:?}", written.rules, nodes[at].position.parts()));
        let answer = solver.solve(&node.position, Question::Outcome).unwrap();
        let worth = |(played, next): &(Move, usize)| match verdicts[*next] {
            (outcome, moves) if played.again => (outcome, moves),
            (outcome, moves) => (outcome.opposite(), moves),
        };
        let is_best = |option: &&(Move, usize)| match &scores {
            Some(scores) => option.0.points.as_ref().unwrap() + &scores[option.1] == scores[at],
            None => worth(option).0 == verdicts[at].0 && verdicts[at].0 != Outcome::Lose,
        };
        let best: Vec<_> =
            node.moves.iter().filter(is_best).map(|(played, _)| played.clone()).collect();
        assert_eq!(answer.moves().map(Result::unwrap).collect::<Vec<_>>(), best, "{place}");
        assert_eq!(answer.score(), scores.as_ref().map(|scores| &scores[at]), "{place}");
        *seen.entry(format!("{:?} {}", written.goal, answer.outcome())).or_default() += 1;
        if scores.is_some() {
            continue;
        }
        assert_eq!(answer.outcome(), verdicts[at].0, "{place}");
        if solver.solve(&node.position, Question::Grundy).is_err() {
            assert_eq!(answer.remoteness(), verdicts[at].1, "{place}");
            let played = answer.best_move().unwrap();
            let after =
                node.moves.iter().find(|option| Some(&option.0) == played.as_ref()).map(worth);
            let left = verdicts[at].1.map(|moves| moves.saturating_sub(1));
            assert_eq!(after, node.moves.first().map(|_| (verdicts[at].0, left)), "{place}");
        }
    }
}

fn compare_games(seeds: std::ops::Range<u64>) {
    let mut seen = HashMap::new();
    generator::check(seeds, |_, mut random| {
        let written = random.general_game();
        let game =
            Game::parse(&written.rules).unwrap_or_else(|error| panic!("{}{error}", written.rules));
        let solver = exact(&game);
        for case in &written.cases {
            compare(&written, &solver, game.position(case).unwrap(), &mut seen);
        }
    });
    // Each of five goals has had each of three outcomes.
    assert!(seen.len() == 15 && seen.values().all(|&count| count >= 10), "{seen:?}");
}

#[test]
fn random_games_agree_with_a_naive_solver() {
    compare_games(0..250);
}

#[test]
#[ignore = "long"]
fn more_random_games_agree_with_a_naive_solver() {
    compare_games(250..4000);
}
