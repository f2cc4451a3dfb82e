//! The `judge` command.

use super::arguments::Judge;
use super::failure::{Failure, Result};
use super::load;
use super::output::{self, say};
use nimwit::contest::{five_pile, sand};
use serde_json::json;
use std::io::{self, Read};

type Input = Box<dyn Read + Send>;

pub fn run(arguments: &Judge) -> Result {
    if let Some(judge) = closed_form(arguments) {
        if arguments.rules.json || arguments.rules.checkpoint.is_some() {
            return Err(Failure::Usage(
                "this problem is answered in closed form, with no --json or --checkpoint".into(),
            ));
        }
        let (name, input) = open(arguments)?;
        return Ok(judge(input, io::stdout()).map_err(|error| error.at(name))?);
    }
    let (_, solver) = arguments.rules.load_problem(&arguments.problem, arguments.exact)?;
    let (name, input) = open(arguments)?;
    let mut answers = solver.judge(input)?;
    while let Some(judged) = answers.next() {
        let judged = judged.map_err(|error| error.at(&name))?;
        for warning in &judged.warnings {
            output::warn(&format!("warning: {warning}"));
        }
        if arguments.rules.json {
            let (outcome, basis) = (judged.outcome.as_str(), judged.basis.as_str());
            say!("{}", json!({"line": judged.line, "outcome": outcome, "basis": basis}))?;
        } else {
            say!("{}", judged.line)?;
        }
        if answers.would_wait() {
            output::flush()?;
        }
    }
    Ok(())
}

/// The fast judge of one of the two original problems, unless an option changes the problem.
fn closed_form(arguments: &Judge) -> Option<fn(Input, io::Stdout) -> nimwit::Result<()>> {
    let Judge { rules, problem, .. } = arguments;
    if problem.is_given() || !rules.set.is_empty() {
        return None;
    }
    match rules.game.to_str()? {
        "five-pile" => Some(five_pile::judge),
        "sand" => Some(sand::judge),
        _ => None,
    }
}

fn open(arguments: &Judge) -> Result<(String, Input)> {
    Ok(match arguments.file.as_deref().filter(|path| *path != "-") {
        Some(path) => (path.display().to_string(), Box::new(load::open(path)?)),
        None => ("standard input".to_owned(), Box::new(io::stdin())),
    })
}
