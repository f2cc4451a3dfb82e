//! The `judge` command.

use super::failure::{Failure, Result};
use super::load;
use super::output::{self, say};
use arguments::Judge;
use nimwit::contest::{five_pile, sand};
use std::io::{self, Read, Write};

type Input = Box<dyn Read + Send>;
type ClosedForm = fn(Input, &mut Printer) -> nimwit::Result<()>;

/// Standard output. It keeps its own failure, which would otherwise pass for one of the input.
struct Printer {
    failure: Option<io::Error>,
}

impl Write for Printer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
        written.map(|()| bytes.len()).map_err(|error| self.failure.insert(error).kind().into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn run(arguments: &Judge) -> Result {
    if let Some(judge) = closed_form(arguments) {
        if arguments.rules.json || arguments.rules.checkpoint.is_some() {
            return Err(Failure::Usage(
                "this problem is answered in closed form, with no --json or --checkpoint".into(),
            ));
        }
        let (name, input) = open(arguments)?;
        let mut printer = Printer { failure: None };
        let judged = judge(input, &mut printer);
        return match printer.failure {
            Some(error) => Err(output::failure(error)),
            None => Ok(judged.map_err(|error| error.at(name))?),
        };
    }
    // A bare line has no place for its basis.
    let exact = arguments.exact || !(arguments.rules.json || arguments.allow_conjectures);
    let (_, solver) = load::problem(&arguments.rules, &arguments.problem, exact)?;
    let (name, input) = open(arguments)?;
    let mut answers = solver.judge(input)?;
    while let Some(judged) = answers.next() {
        let judged = judged.map_err(|error| error.at(&name))?;
        for warning in &judged.warnings {
            output::warn(&format!("warning: {warning}"));
        }
        if arguments.rules.json {
            output::json(&judged)?;
        } else if !judged.is_silent {
            say!("{}", judged.line)?;
        }
        if answers.would_wait() {
            output::flush()?;
        }
    }
    Ok(())
}

/// The fast judge of one of the two original problems, unless an option changes the problem.
fn closed_form(arguments: &Judge) -> Option<ClosedForm> {
    let Judge { rules, problem, .. } = arguments;
    if problem.is_given() || !rules.set.is_empty() || rules.misere {
        return None;
    }
    match rules.game.to_str()? {
        "five-pile" => Some(|input, output| five_pile::judge(input, output)),
        "sand" => Some(|input, output| sand::judge(input, output)),
        _ => None,
    }
}

fn open(arguments: &Judge) -> Result<(String, Input)> {
    let (name, input) = match arguments.file.as_deref().filter(|path| path.as_os_str() != "-") {
        Some(path) => (path.display().to_string(), load::decoded(load::open(path)?)),
        None => ("standard input".to_owned(), load::decoded(io::stdin())),
    };
    let input = input.map_err(|error| error.at(&name))?;
    Ok((name, input))
}
