//! Every question ends with its budget, and the clock only cuts short a sequence that work decides.

use crate::support::{builtin, solver};
use generator::Generator;
use nimwit::{
    Budget, CountOptions, EmitOptions, ErrorKind, Game, Int, Language, Outcome, Question, Region,
    Solver,
};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// A hang, and not a slow machine.
const PATIENCE: Duration = Duration::from_secs(300);

const LOST_DEADLINE: &str =
    "state a, b  move m(x in -a..=a) if 2 * a % 2 != 1 and a - x < a { a -= x, b = x % 3 }";
const IGNORED_CHOICE: &str = "state n, k  move m(x in 1..=k) if x != n { n -= 1 }";

/// A budget that ends at the given reading of a clock that counts its readings, and that count.
fn with_counting_clock(readings: u64) -> (Budget, Arc<AtomicU64>) {
    let count = Arc::new(AtomicU64::new(0));
    let own = count.clone();
    let clock = move || Duration::from_micros(own.fetch_add(1, Relaxed));
    (Budget::default().time(Duration::from_micros(readings)).clock(clock), count)
}

/// Asks every sort of question, each under its own budget, and says how many that was.
fn ask_everything(game: &Game, solver: &Solver, numbers: [Int; 2]) -> u64 {
    let most = numbers[0].clone();
    let region = Region::up_to(most);
    let mut results = Vec::new();
    if let Ok(position) = game.position_of([numbers.to_vec()]) {
        results.push(solver.solve(&position, Question::Outcome).map(|answer| {
            answer.moves().take(3).for_each(drop);
            drop((answer.move_count(), answer.best_move()));
        }));
    }
    results.push(solver.count(&region, &CountOptions::new(Outcome::Lose)).map(drop));
    results.push(
        solver
            .table(&region, Question::Outcome)
            .and_then(|mut rows| rows.try_for_each(|row| row.map(drop))),
    );
    results.push(solver.check("0 == 0", Question::Outcome, &region).map(drop));
    results.push(solver.test_files(&region, Question::Outcome).map(drop));
    results.push(solver.plot(&region, Question::Outcome).map(drop));
    results.push(solver.prove(Question::Outcome).map(drop));
    results.push(solver.emit(&EmitOptions::new(Language::Cpp)).map(drop));
    for error in results.iter().filter_map(|result| result.as_ref().err()) {
        assert!(matches!(error.kind(), ErrorKind::Input | ErrorKind::Unsettled), "{error}");
        assert!(!error.to_string().contains("allowed for it"), "the end of a turn escaped");
    }
    results.len() as u64 + 1
}

#[test]
#[ignore = "long"]
fn random_games_at_huge_positions_end_with_tiny_budgets() {
    let (finished, progress) = mpsc::channel();
    let worker = std::thread::spawn(move || {
        let random = (0..150).map(|seed| Generator::new(seed).two_piles(seed % 3 == 0));
        let fixed = [LOST_DEADLINE, IGNORED_CHOICE].repeat(20).into_iter().map(str::to_owned);
        for (seed, text) in random.chain(fixed).enumerate() {
            let mut rng = fastrand::Rng::with_seed(seed as u64);
            let mut number =
                || Int::from(rng.u128(..) >> rng.choice([40, 66, 66, 88, 124]).unwrap());
            let numbers = [number(), number()];
            finished.send(format!("{numbers:?} in\n{text}")).unwrap();
            let readings = rng.u64(1..100);
            let (budget, count) = with_counting_clock(readings);
            let game = Game::parse(&text).unwrap();
            let solver = Solver::new(&game, budget.memory(rng.choice([2, 64]).unwrap()));
            let questions = ask_everything(&game, &solver, numbers);
            // A meter that started afresh would go on reading the clock.
            assert!(count.load(Relaxed) <= questions * (readings + 20), "{text}");
        }
    });
    let mut current = String::new();
    loop {
        match progress.recv_timeout(PATIENCE) {
            Ok(next) => current = next,
            Err(mpsc::RecvTimeoutError::Timeout) => panic!("no end at {current}"),
            Err(mpsc::RecvTimeoutError::Disconnected) => break,
        }
    }
    assert!(worker.join().is_ok(), "{current}");
}

#[test]
fn a_choice_that_the_result_ignores_costs_nothing() {
    let game = Game::parse(IGNORED_CHOICE).unwrap();
    let answer = crate::support::by_work(&game, 100)
        .solve(&game.position("3 1e12").unwrap(), Question::Outcome);
    assert_eq!(answer.unwrap().outcome(), Outcome::Win);
}

#[test]
fn a_line_of_play_comes_out_of_the_claims_own_budget() {
    let rules = "state n
        move b(x in 1..=n) if x % 4 != 0 and popcount(x) == 40 { n -= x }
        move a(x in 1..=3) { n -= x }";
    let game = Game::parse(rules).unwrap();
    let (budget, count) = with_counting_clock(20_000);
    let check = Solver::new(&game, budget).check(
        "n % 4 != 0 and n < 1e15",
        Question::Outcome,
        &Region::everywhere(),
    );
    assert!(check.unwrap().report.contains("first player: a(x = 1) -> n = 1000000000000000"));
    assert!(count.load(Relaxed) <= 20_020);
}

/// However fast the clock runs, and whatever was cut short before, the answer is the same or none.
#[test]
#[ignore = "long"]
fn the_clock_only_cuts_the_sequence_short() {
    for (name, position) in
        [("bachet", "1e18 1e9"), ("wythoff", "1e18 5"), ("wythoff", "900 5"), ("sand", "3000 70")]
    {
        let game = builtin(name);
        let position = game.position(position).unwrap();
        let summary = |solver: &Solver| {
            let answer = solver.solve(&position, Question::Outcome).ok()?;
            Some((answer.outcome(), answer.basis()))
        };
        let unhurried = summary(&solver(&game));
        let mut answered = 0;
        for readings in [1, 30, 1000, 30_000, 1_000_000] {
            let hurried = summary(&Solver::new(&game, with_counting_clock(readings).0));
            assert!(hurried.is_none() || hurried == unhurried, "{name} within {readings}");
            answered += usize::from(hurried.is_some());
        }
        assert!((1..5).contains(&answered), "{name}: {answered}");
    }
}

#[test]
fn a_question_that_was_cut_short_goes_on_when_asked_again() {
    let game = builtin("wythoff");
    let solver = Solver::new(&game, with_counting_clock(2500).0);
    let position = game.position("1e18 5").unwrap();
    let tries = (1..200).find(|_| solver.solve(&position, Question::Outcome).is_ok());
    assert!(tries.is_some_and(|tries| tries > 1), "{tries:?}");
}

/// The system ends a process that takes more than the budget and the program's own few MiB.
#[cfg(target_os = "linux")]
#[test]
fn large_rules_stay_within_the_memory_budget() {
    let moves = (0..28_000).map(|i| format!("move m{i}(x in 1..=a){{a-=x,b-={}}}\n", i % 9));
    let many_moves = format!("state a, b\n{}", moves.collect::<String>());
    let many_parts = format!("state a, b  move s {}", vec!["{a-=1}"; 100_000].join("+"));
    let wide = "state p[1000000]  move m(i in 0..len(p)) { p[i] -= 1 }".to_owned();
    for (rules, command) in
        [(many_moves, "solve $1 1e18 5"), (many_parts, "solve $1 3 5"), (wide, "table $1 --max 1")]
    {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, rules).unwrap();
        let script = format!("ulimit -d 81920; exec $0 {command} --memory 64 --time 0.5");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_nimwit")]).arg(file.path());
        let status = shell.stdout(std::process::Stdio::null()).output().unwrap().status;
        assert!(matches!(status.code(), Some(0 | 3)), "{command}: {status}");
    }
}

#[test]
fn looking_for_a_heap_game_does_not_starve_a_small_search() {
    let game = Game::parse("state n  move t(mask in 1..2**n) { n -= popcount(mask) }").unwrap();
    let answer =
        crate::support::by_work(&game, 30).solve(&game.position("3").unwrap(), Question::Outcome);
    assert_eq!(answer.unwrap().outcome(), Outcome::Win);
}
