//! The `check` command.

use super::arguments::Check;
use super::dialect::Dialect;
use super::failure::{Failure, Result};
use super::output::{self, say};
use super::program::Program;
use super::suite::Suite;
use super::trial::Trial;
use nimwit::{Game, Question, Region, Setup, Verdict};
use serde_json::json;

/// What came of a claim or a program.
pub struct Conclusion {
    pub verdict: Verdict,
    /// The fields of a position, with `+` between the parts of a sum.
    pub counterexample: Option<Vec<String>>,
    /// A whole test file that a program fails on.
    pub input: Option<String>,
    /// Those of the game, if they narrowed a claim.
    pub limits: Option<String>,
    pub report: String,
}

pub fn run(arguments: &Check) -> Result {
    let (game, has_own_input) = load(arguments)?;
    let solver = arguments.rules.solver(&game, arguments.exact)?;
    let region = Region::new(arguments.max.clone(), arguments.condition.as_deref());
    note_unused(arguments);
    let checked = match arguments {
        Check { wins: Some(claim), .. } => Some(solver.check(claim, Question::Outcome, &region)?),
        Check { value: Some(claim), .. } => Some(solver.check(claim, Question::Grundy, &region)?),
        Check { advice: Some(claim), .. } => Some(solver.check_move(claim, &region)?),
        Check { period: Some(period), preperiod, asked, .. } => {
            Some(solver.check_period(*period, preperiod.unwrap_or(0), asked.question())?)
        }
        _ => None,
    };
    if let Some(nimwit::Check { verdict, counterexample, report, limits, .. }) = checked {
        let counterexample = counterexample.map(|given| game.fields(&given)).transpose()?;
        return conclude(
            arguments,
            Conclusion { verdict, counterexample, input: None, limits, report },
        );
    }
    let dialect = &Dialect::new(&game, has_own_input, &arguments.protocol)?;
    let question = arguments.asked.question();
    let suite = Suite::new(&game, &solver, &region, question, dialect)?;
    if let Some(folder) = &arguments.save_tests {
        suite.save(dialect, folder, arguments.allow_conjectures)?;
    }
    let Some(command) = &arguments.program else { return Ok(()) };
    let program = Program { command, dialect, time: arguments.rules.limits.time };
    let trial = Trial { game: &game, solver: &solver, region: &region, question, program };
    conclude(arguments, trial.run(&suite)?)
}

/// The game, and whether the user gave it an `input`. With `--length`, a program for a game on one
/// number is given that many heaps a line.
fn load(arguments: &Check) -> Result<(Game, bool)> {
    let setup = arguments.problem.apply(arguments.rules.setup(Setup::set)?);
    let game = setup.clone().build()?;
    let has_own_input = game.has_input();
    let writes_input = arguments.program.is_some() || arguments.save_tests.is_some();
    match arguments.rules.heaps(&game).filter(|_| writes_input && !has_own_input) {
        Some(1) => {}
        Some(count) => {
            let sums = setup.input(&format!("eof: {}[{count}]", game.given()?[0])).build();
            return Ok((
                sums.map_err(|error| Failure::Usage(format!("--length: {}", error.cause())))?,
                false,
            ));
        }
        None => arguments.rules.note_idle_length(&game),
    }
    Ok((game, has_own_input))
}

/// Says which options have no bearing on what is asked.
fn note_unused(arguments: &Check) {
    let Check { protocol, problem, .. } = arguments;
    let is_claim = arguments.program.is_none() && arguments.save_tests.is_none();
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

fn conclude(arguments: &Check, conclusion: Conclusion) -> Result {
    let Conclusion { verdict, counterexample, input, limits, report } = conclusion;
    if arguments.rules.json {
        let mut printed = json!({"verdict": verdict.as_str(), "counterexample": counterexample, "report": report});
        for (field, text) in [("input", input), ("limits", limits)] {
            if let Some(text) = text {
                printed[field] = text.into();
            }
        }
        say!("{printed}")?;
    } else {
        say!("{report}")?;
    }
    if verdict == Verdict::Refuted { Err(Failure::False) } else { Ok(()) }
}
