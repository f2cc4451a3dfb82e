//! The `check` command.

use super::dialect::Dialect;
use super::failure::{Failure, Result};
use super::load::{self, region};
use super::output::{self, say};
use super::program::Program;
use super::suite::Suite;
use super::trial::Trial;
use arguments::Check;
use nimwit::{Game, Question, Setup, Verdict};
use serde::Serialize;

pub fn run(arguments: &Check) -> Result {
    let (game, has_own_input) = load(arguments)?;
    // A game of a few numbers has so many small positions that a conjecture would add little.
    let is_bare = arguments.writes_input() && !game.is_problem() && game.given().is_ok();
    let solver = load::solver(&arguments.rules, &game, arguments.exact || is_bare)?;
    let region = region(&arguments.max, &arguments.condition);
    note_unused(arguments);
    let checked = match arguments {
        Check { wins: Some(claim), .. } => Some(solver.check(claim, Question::Outcome, &region)?),
        Check { draws: Some(claim), .. } => Some(solver.check_draws(claim, &region)?),
        Check { score: Some(claim), .. } => Some(solver.check_score(claim, &region)?),
        Check { value: Some(claim), .. } => Some(solver.check(claim, Question::Grundy, &region)?),
        Check { advice: Some(claim), .. } => Some(solver.check_move(claim, &region)?),
        Check { period: Some(period), preperiod, asked, .. } => {
            Some(solver.check_period(*period, preperiod.unwrap_or(0), asked.question())?)
        }
        _ => None,
    };
    if let Some(check) = checked {
        return conclude(arguments, &check, check.verdict, &check.report);
    }
    let dialect = &Dialect::new(&game, has_own_input, &arguments.protocol)?;
    let suite = Suite::new(solver.test_files(&region, arguments.asked.question())?, dialect);
    if let Some(folder) = &arguments.save_tests {
        suite.save(dialect, folder, arguments.allow_conjectures)?;
    }
    let Some(command) = &arguments.program else { return Ok(()) };
    let program = Program { command, dialect, time: arguments.rules.limits.time };
    let trial = Trial { game: &game, solver: &solver, region: &region, program };
    let tried = trial.run(&suite)?;
    conclude(arguments, &tried, tried.verdict, &tried.report)
}

/// The game, and whether the user gave it an `input`. With `--length`, a program for a game on one
/// number is given that many heaps a line.
fn load(arguments: &Check) -> Result<(Game, bool)> {
    let setup = load::with_problem(load::setup(&arguments.rules, Setup::set)?, &arguments.problem);
    let game = setup.clone().build()?;
    let has_own_input = game.has_input();
    match load::heaps(&arguments.rules, &game)
        .filter(|_| arguments.writes_input() && !has_own_input)
    {
        Some(1) => {}
        Some(count) => {
            let sums = setup.input(&format!("eof: {}[{count}]", game.given()?[0])).build();
            return Ok((
                sums.map_err(|error| Failure::Usage(format!("--length: {}", error.cause())))?,
                false,
            ));
        }
        None => load::note_idle_length(&arguments.rules, &game),
    }
    Ok((game, has_own_input))
}

/// Says which options have no bearing on what is asked.
fn note_unused(arguments: &Check) {
    let Check { protocol, problem, .. } = arguments;
    let is_claim = !arguments.writes_input();
    let has_no_words = is_claim || arguments.asked.grundy;
    let unused = [
        ("--win-word", has_no_words && protocol.win_word.is_some()),
        ("--lose-word", has_no_words && protocol.lose_word.is_some()),
        ("--output", has_no_words && problem.output.is_some()),
        ("--exact", is_claim && arguments.exact),
        ("--count-line", is_claim && protocol.count_line),
        ("--one-per-run", is_claim && protocol.one_per_run),
    ];
    let what = if is_claim { "a claim" } else { "Grundy values" };
    for (flag, _) in unused.iter().filter(|(_, is_unused)| *is_unused) {
        output::warn(&format!("note: {flag} has no bearing on {what}"));
    }
}

fn conclude(arguments: &Check, whole: &impl Serialize, verdict: Verdict, report: &str) -> Result {
    if arguments.rules.json { output::json(whole) } else { say!("{report}") }?;
    if verdict == Verdict::Refuted { Err(Failure::False) } else { Ok(()) }
}
