//! Games with scores, draws, different players, data, grids, graphs and queries.

mod commands;
mod language;
mod mistakes;
mod naive;

use crate::support::{corpus, exact};
use nimwit::{Budget, ErrorKind, Game, Outcome, Question, Solver};

/// What `judge` prints for a file, or else the error.
fn judged(rules: &str, input: &str) -> Result<String, String> {
    let judge = || -> nimwit::Result<String> {
        let cases = exact(&Game::parse(rules)?).judge(input.as_bytes())?;
        let cases = cases.collect::<nimwit::Result<Vec<_>>>()?;
        Ok(cases.iter().filter(|it| !it.is_silent).map(|it| format!("{}\n", it.line)).collect())
    };
    judge().map_err(|error| error.to_string())
}

#[test]
fn contest_problems_agree_with_their_known_solutions() {
    let rows = corpus("general.tsv");
    let problems: Vec<_> = rows.chunk_by(|a, b| a[0] == b[0]).collect();
    assert_eq!(problems.len(), 46);
    for tests in problems {
        let name = &tests[0][0];
        let rules = std::fs::read_to_string(format!("tests/corpus/general/{name}.game")).unwrap();
        let solver = exact(&Game::parse(&rules).unwrap_or_else(|error| panic!("{name}: {error}")));
        for test in tests {
            let input = test[1].replace(" / ", "\n");
            let cases = solver.judge(input.as_bytes()).and_then(Iterator::collect);
            let cases: Vec<_> = cases.unwrap_or_else(|error| panic!("{name}: {error}"));
            assert!(cases.iter().all(|case| case.warnings.is_empty()), "{name}: {cases:?}");
            let words: Vec<_> = cases.iter().flat_map(|it| it.line.split_whitespace()).collect();
            assert_eq!(words.join(" "), test[2], "{name} on {}", test[1]);
        }
        assert_eq!(solver.caveats(), [""; 0], "{name}");
    }
}

#[test]
fn the_built_in_games_have_their_known_values() {
    let outcome = |setup: nimwit::Setup, position: &str| {
        let game = setup.build().unwrap();
        exact(&game).solve(&game.position(position).unwrap(), Question::Outcome).unwrap().outcome()
    };
    let builtin = |name| nimwit::Setup::builtin(name).unwrap();
    assert_eq!(outcome(builtin("tic-tac-toe"), ""), Outcome::Draw);
    assert_eq!(outcome(builtin("tic-tac-toe").set("b", "XO./.../..."), ""), Outcome::Win);
    // In misère tic-tac-toe only the centre draws.
    assert_eq!(outcome(builtin("tic-tac-toe").misere(), ""), Outcome::Draw);
    assert_eq!(outcome(builtin("tic-tac-toe").misere().set("b", "X../.../..."), ""), Outcome::Win);
    // Breuker, Uiterwijk and van den Herik's table of Domineering, for Vertical and then Horizontal moving first.
    for (board, expected) in [
        ("2 2", "ww"),
        ("2 3", "ww"),
        ("2 4", "lw"),
        ("2 5", "wl"),
        ("3 3", "ww"),
        ("3 4", "lw"),
        ("4 4", "ww"),
    ] {
        let first = ["0", "1"]
            .map(|turn| &outcome(builtin("domineering").set("turn", turn), board).as_str()[..1]);
        assert_eq!(first.concat(), expected, "{board}");
    }
    assert_eq!(outcome(builtin("chomp"), "1 1"), Outcome::Lose);
    assert_eq!(outcome(builtin("chomp"), "4 5"), Outcome::Win);
    assert_eq!(outcome(builtin("row-ends"), "5 1 2"), Outcome::Win);
    assert_eq!(outcome(builtin("row-ends").misere(), "5 1 2"), Outcome::Lose);
    assert_eq!(
        outcome(builtin("cat-and-mouse"), "6 7  0 2  0 5  1 3  2 4  2 5  3 4  3 5"),
        Outcome::Draw
    );
    assert_eq!(outcome(builtin("cat-and-mouse"), "4 3  0 1  0 3  2 3"), Outcome::Win);
    // Misère Kayles is lost at 1, 4 and 9.
    let lost =
        |heap: &u32| outcome(builtin("octal:0.77").misere(), &heap.to_string()) == Outcome::Lose;
    assert_eq!((0..=10).filter(lost).collect::<Vec<_>>(), [1, 4, 9]);
}

#[test]
fn a_game_with_endlessly_many_positions_is_not_settled() {
    for rules in [
        "state n  endless draw  move up { n += 1 }",
        "state n signed  move down { n -= 1 } gains 1",
        "state n  ending draw  move up(x in 1..=1e18) { n += x }",
        "state n  endless first  move split { n += 1 } * 2",
    ] {
        let game = Game::parse(rules).unwrap();
        for budget in [Budget::default().work(300_000), Budget::default().memory(4)] {
            let error =
                Solver::new(&game, budget).solve(&game.position("1").unwrap(), Question::Outcome);
            assert_eq!(error.unwrap_err().kind(), ErrorKind::Unsettled, "{rules}");
        }
    }
}

/// With work and memory that allow a few passes over the file, and no more.
fn judged_within(
    rules: &str,
    input: &str,
    work_per_byte: u64,
    bytes_per_byte: usize,
) -> Vec<String> {
    let budget = Budget::default().work(work_per_byte * input.len() as u64);
    let budget = budget.memory((bytes_per_byte * input.len()) >> 20);
    let cases =
        Solver::exact(&Game::parse(rules).unwrap(), budget).judge(input.as_bytes()).unwrap();
    cases.map(|case| case.unwrap().line).collect()
}

#[test]
fn large_data_is_read_in_proportion_to_its_file_and_is_held_once() {
    const VERTICES: usize = 200_000;
    let path: String = (1..VERTICES).map(|vertex| format!("{vertex} {}\n", vertex + 1)).collect();
    let rules = "data n, g tree(1..=n)  state v  move down(to in children(g, v)) { v = to }
        input \"n / (g /)[n - 1] / q: v\"  print \"{depth(g, v)} {wins}\"";
    let input = format!("{VERTICES}\n{path}2\n1\n2\n");
    assert_eq!(judged_within(rules, &input, 12, 30), ["0 true", "1 false"]);

    let rules = "data h, w, b[][] of \".#\"  state i = 0  input \"h w / b[h][w]\"
        move down if i + 1 < h { i += 1 } adds b[i][i]";
    let input = format!("2000 2000\n{}", format!("{}\n", ".#".repeat(1000)).repeat(2000));
    assert_eq!(judged_within(rules, &input, 4, 64), ["999"]);
}

#[test]
fn queries_share_their_work() {
    // Each query alone would take more than its budget, but for the one before it.
    let rules = "data n, a[], k  state i = k  input \"n / a[n] / q: k\"
        limits all(0 <= x <= 9 for x in a)  move next if i > 0 { i -= 1 } adds a[i - 1]";
    let queries: Vec<_> = (1..=50).map(|step| (100 * step).to_string()).collect();
    let input = format!("5000\n{}\n50\n{}", "1 ".repeat(5000), queries.join("\n"));
    let solver = Solver::exact(&Game::parse(rules).unwrap(), Budget::default().work(30_000));
    let lines =
        |input: &str| solver.judge(input.as_bytes()).unwrap().map(|it| Ok(it?.line)).collect();
    let alone: nimwit::Result<Vec<_>> = lines(&format!("5000\n{}\n1\n5000", "2 ".repeat(5000)));
    assert_eq!(alone.unwrap_err().kind(), ErrorKind::Unsettled);
    assert_eq!(lines(&input).unwrap(), queries);
}
