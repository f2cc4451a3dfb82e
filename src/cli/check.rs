//! The `check` command.

use super::arguments::{Check, Protocol};
use super::failure::{Failure, Result};
use super::load;
use super::output::{self, say};
use super::program::{Fault, Program};
use super::table::strings;
use nimwit::{Int, Question, Region, Row, Solver, TestCases, Verdict};
use serde_json::json;
use std::path::Path;
use std::time::Instant;

const CASES_TO_A_FILE: usize = 1000;
/// The most runs of each size for a program that takes one case a run.
const SINGLE_RUNS: usize = 250;
const SHRINKING_ROUNDS: usize = 40;

pub fn run(arguments: &Check) -> Result {
    let solver = arguments.rules.load()?.1;
    let region = arguments.max.clone().map_or(Region::everywhere(), Region::up_to);
    let region =
        arguments.condition.iter().fold(region, |region, condition| region.only(condition));
    let claim = [(&arguments.wins, Question::Outcome), (&arguments.value, Question::Grundy)];
    if let Some((claim, question)) =
        claim.into_iter().find_map(|(claim, question)| Some((claim.as_ref()?, question)))
    {
        let check = solver.check(claim, question, &region)?;
        return conclude(arguments, check.verdict, check.counterexample.as_deref(), &check.report);
    }
    let cases = solver.test_cases(&region, arguments.asked.question())?;
    if let Some(folder) = &arguments.save_tests {
        save(&cases, &arguments.protocol, folder)?;
    }
    let Some(command) = &arguments.program else { return Ok(()) };
    let program =
        Program { command, protocol: &arguments.protocol, time: arguments.rules.limits.time };
    let mut tried = Vec::new();
    for rows in [&cases.small, &cases.large] {
        let rows = if arguments.protocol.one_per_run { thinned(rows) } else { rows.clone() };
        if let Some((row, fault)) = program.first_fault(&rows)? {
            let (row, fault) =
                shrink(&program, &solver, &region, arguments.asked.question(), row, fault)?;
            let (position, expected) =
                (strings(&row.given).join(" "), arguments.protocol.answer(&row));
            let report = format!(
                "refuted: at `{position}` the answer is {expected} ({}), but the program {fault}",
                row.basis
            );
            return conclude(arguments, Verdict::Refuted, Some(&row.given), &report);
        }
        tried.push(rows);
    }
    let most =
        |rows: &[Row]| rows.iter().flat_map(|row| row.given.clone()).max().unwrap_or_default();
    let large = match tried[1].len() {
        0 if arguments.max.as_ref().is_some_and(|max| *max <= most(&tried[0])) => String::new(),
        0 => ". No rule is proved, so no large ones were tried".to_owned(),
        count => format!(", and at {count} large ones up to {}", most(&tried[1])),
    };
    let report = format!(
        "tested: the program is right at {} small positions up to {}{large}.",
        tried[0].len(),
        most(&tried[0])
    );
    conclude(arguments, Verdict::Tested, None, &report)
}

fn conclude(
    arguments: &Check,
    verdict: Verdict,
    counterexample: Option<&[Int]>,
    report: &str,
) -> Result {
    match arguments.rules.json {
        true => say!(
            "{}",
            json!({"verdict": verdict.as_str(), "counterexample": counterexample.map(strings), "report": report})
        )?,
        false => say!("{report}")?,
    }
    if verdict == Verdict::Refuted { Err(Failure::False) } else { Ok(()) }
}

/// The first few, and an even spread of the rest.
fn thinned(rows: &[Row]) -> Vec<Row> {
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
    mut fault: Fault,
) -> Result<(Row, Fault)> {
    let started = Instant::now();
    for _ in 0..SHRINKING_ROUNDS {
        if row.basis != nimwit::Basis::Proved
            || matches!(fault, Fault::Hangs(_))
            || started.elapsed() > program.time / 2
        {
            break;
        }
        let smaller = solver.smaller_cases(&row, region, question)?;
        match program.first_fault(&if program.protocol.one_per_run {
            thinned(&smaller)
        } else {
            smaller
        })? {
            Some(found) if !matches!(found.1, Fault::Hangs(_)) => (row, fault) = found,
            _ => break,
        }
    }
    Ok((row, fault))
}

/// Writes `01.in`, `01.ans` and so on. A different file of such a name is never replaced.
fn save(cases: &TestCases, protocol: &Protocol, folder: &Path) -> Result {
    let [small, large] = [&cases.small, &cases.large]
        .map(|rows| if protocol.one_per_run { thinned(rows) } else { rows.clone() });
    let size = if protocol.one_per_run { 1 } else { CASES_TO_A_FILE };
    let tests: Vec<_> = small.chunks(size).chain(large.chunks(size)).collect();
    let mut files = Vec::new();
    for (number, rows) in (1..).zip(&tests) {
        let name = |ending| {
            folder.join(format!(
                "{number:0digits$}.{ending}",
                digits = tests.len().to_string().len().max(2)
            ))
        };
        files.push((name("in"), protocol.input(rows)));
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
