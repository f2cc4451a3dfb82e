//! The `check` command.

use super::arguments::{Check, Protocol};
use super::failure::{Failure, Result};
use super::load;
use super::output::{self, say};
use super::program::{Program, ProgramFailure};
use nimwit::{Game, Outcome, Question, Region, Row, Solver, TestCases, Verdict};
use serde_json::json;
use std::path::Path;
use std::time::Instant;

const CASES_PER_FILE: usize = 1000;
/// The most runs of each size for a program that takes one case a run.
const SINGLE_RUNS: usize = 250;
const SHRINKING_ROUNDS: usize = 40;

pub fn run(arguments: &Check) -> Result {
    let (game, solver) = arguments.rules.load()?;
    let region = Region::new(arguments.max.clone(), arguments.condition.as_deref());
    let claim = match (&arguments.wins, &arguments.value) {
        (Some(condition), _) => Some((condition, Question::Outcome)),
        (_, Some(value)) => Some((value, Question::Grundy)),
        _ => None,
    };
    if let Some((claim, question)) = claim {
        let check = solver.check(claim, question, &region)?;
        let counterexample = check.counterexample.map(|given| game.fields(&given)).transpose()?;
        return conclude(arguments, check.verdict, counterexample, &check.report);
    }
    let cases = solver.test_cases(&region, arguments.asked.question())?;
    if let Some(folder) = &arguments.save_tests {
        save(&game, &cases, &arguments.protocol, folder)?;
    }
    let Some(command) = &arguments.program else { return Ok(()) };
    let program = Program {
        game: &game,
        command,
        protocol: &arguments.protocol,
        time: arguments.rules.limits.time,
    };
    let [small, large] =
        [&cases.small, &cases.large].map(|rows| cases_for(&arguments.protocol, rows));
    for rows in [&small, &large] {
        let Some((row, fault)) = program.first_fault(rows)? else { continue };
        let (row, fault) =
            shrink(&program, &solver, &region, arguments.asked.question(), row, fault)?;
        let fields = game.fields(&row.given)?;
        let position = fields.join(" ");
        let expected = arguments.protocol.answer(&row);
        let report = format!(
            "refuted: at `{position}` the answer is {expected} ({}), but the program {fault}",
            row.basis
        );
        return conclude(arguments, Verdict::Refuted, Some(fields), &report);
    }
    cases.require_enough()?;
    let beyond = match large.len() {
        0 if cases.is_complete => String::new(),
        0 => ". No rule is proved, so no large ones were tried".to_owned(),
        count => format!(", and at {count} large ones {}", extent(&large)),
    };
    let report = format!(
        "tested: the program is right at {} small positions {}{beyond}.",
        small.len(),
        extent(&small)
    );
    conclude(arguments, Verdict::Tested, None, &report)
}

/// Such as `up to 44 (1990 won, 35 lost)`.
fn extent(rows: &[Row]) -> String {
    let most = rows.iter().flat_map(|row| &row.given).max().cloned().unwrap_or_default();
    let won = rows.iter().filter(|row| row.outcome == Outcome::Win).count();
    format!("up to {most} ({won} won, {} lost)", rows.len() - won)
}

fn conclude(
    arguments: &Check,
    verdict: Verdict,
    counterexample: Option<Vec<String>>,
    report: &str,
) -> Result {
    if arguments.rules.json {
        say!(
            "{}",
            json!({"verdict": verdict.as_str(), "counterexample": counterexample, "report": report})
        )?;
    } else {
        say!("{report}")?;
    }
    if verdict == Verdict::Refuted { Err(Failure::False) } else { Ok(()) }
}

/// For a program that takes one case a run: the first few, and an even spread of the rest.
fn cases_for(protocol: &Protocol, rows: &[Row]) -> Vec<Row> {
    if !protocol.one_per_run {
        return rows.to_vec();
    }
    let step = (2 * rows.len()).div_ceil(SINGLE_RUNS).max(1);
    rows.iter()
        .enumerate()
        .filter(|(at, _)| *at < SINGLE_RUNS / 2 || at % step == 0)
        .map(|(_, row)| row.clone())
        .collect()
}

fn shrink(
    program: &Program,
    solver: &Solver,
    region: &Region,
    question: Question,
    mut row: Row,
    mut fault: ProgramFailure,
) -> Result<(Row, ProgramFailure)> {
    let started = Instant::now();
    for _ in 0..SHRINKING_ROUNDS {
        if row.basis != nimwit::Basis::Proved
            || matches!(fault, ProgramFailure::Hangs(_))
            || started.elapsed() > program.time / 2
        {
            break;
        }
        let smaller = solver.smaller_cases(&row, region, question)?;
        match program.first_fault(&cases_for(program.protocol, &smaller))? {
            Some(found) if !matches!(found.1, ProgramFailure::Hangs(_)) => (row, fault) = found,
            _ => break,
        }
    }
    Ok((row, fault))
}

/// Writes `01.in`, `01.ans` and so on. A different file of such a name is never replaced.
fn save(game: &Game, cases: &TestCases, protocol: &Protocol, folder: &Path) -> Result {
    let [small, large] = [&cases.small, &cases.large].map(|rows| cases_for(protocol, rows));
    let size = if protocol.one_per_run { 1 } else { CASES_PER_FILE };
    let tests: Vec<_> = small.chunks(size).chain(large.chunks(size)).collect();
    let mut files = Vec::new();
    for (number, rows) in (1..).zip(&tests) {
        let name = |ending| {
            folder.join(format!(
                "{number:0digits$}.{ending}",
                digits = tests.len().to_string().len().max(2)
            ))
        };
        files.push((name("in"), protocol.input(game, rows)?));
        files.push((name("ans"), rows.iter().map(|row| protocol.answer(row) + "\n").collect()));
    }
    if let Some((path, _)) = files
        .iter()
        .find(|(path, text)| std::fs::read(path).is_ok_and(|old| old != text.as_bytes()))
    {
        return Err(Failure::Usage(format!(
            "{} exists and holds something else: choose an empty folder",
            path.display()
        )));
    }
    std::fs::create_dir_all(folder)
        .map_err(|error| nimwit::Error::from(error).at(folder.display()))?;
    files.iter().try_for_each(|(path, text)| load::save(path, text.as_bytes()))?;
    output::warn(&format!(
        "saved {} positions as {} tests in {}",
        small.len() + large.len(),
        tests.len(),
        folder.display()
    ));
    Ok(())
}
