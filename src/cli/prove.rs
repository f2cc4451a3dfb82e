//! The `prove`, `emit` and `verify` commands.

use super::advice;
use super::arguments::{Emit, Lang, Limits, Moves, Prove};
use super::failure::{Failure, Result};
use super::load;
use super::output::{self, say};
use super::roles::{self, Role};
use super::save::save;
use nimwit::{Basis, Language, PrintedMoves, Program};
use serde_json::json;
use std::path::Path;

const LONGEST_CERTIFICATE: usize = 1 << 26;

pub fn run(arguments: &Prove) -> Result {
    for (flag, path) in [("--certificate", &arguments.certificate), ("--mona", &arguments.mona)] {
        path.iter().try_for_each(|path| roles::claim(path, Role::Output(flag)))?;
    }
    let (_, solver) = arguments.rules.load_fixing()?;
    let proof = solver.prove(arguments.asked.question())?;
    let is_advice_due = proof.basis().is_some() && !arguments.asked.grundy;
    let advice = if is_advice_due { solver.winning_move()? } else { None };
    if arguments.rules.json {
        let lengths: Vec<_> = proof.proved_lengths().iter().map(usize::to_string).collect();
        let printed = json!({
            "basis": proof.basis().map(Basis::as_str),
            "formula": proof.formula(),
            "formula_basis": proof.formula_basis().map(Basis::as_str),
            "move": advice.as_ref().map(|advice| &advice.formula),
            "move_basis": advice.as_ref().map(|advice| advice.basis.as_str()),
            "period": proof.period().map(|period| period.to_string()),
            "preperiod": proof.preperiod().map(|preperiod| preperiod.to_string()),
            "proved_lengths": lengths,
            "proved_from_length": proof.proved_from_length().map(|length| length.to_string()),
            "proved_where": proof.proved_where(),
            "tested": proof.tested(),
            "report": proof.to_string(),
        });
        say!("{printed}")?;
    } else {
        say!("{proof}")?;
        advice.map_or(Ok(()), |advice| say!("{}", advice.report))?;
    }
    if proof.basis() != Some(Basis::Proved) {
        return Err(Failure::Unsettled(advice::hint(&proof.remedies()).unwrap_or_default()));
    }
    if let Some(path) = &arguments.certificate {
        save(path, proof.certificate()?.as_bytes())?;
    }
    if let Some(path) = &arguments.mona {
        save(path, proof.mona()?.as_bytes())?;
    }
    Ok(())
}

pub fn emit(arguments: &Emit) -> Result {
    let language = match arguments.lang {
        Lang::Cpp => Language::Cpp,
        Lang::Python => Language::Python,
        Lang::Rust => Language::Rust,
    };
    let printed = match arguments.moves {
        None => PrintedMoves::None,
        Some(Moves::One) => PrintedMoves::One,
        Some(Moves::All) => PrintedMoves::All,
    };
    let (_, solver) = arguments.rules.load_problem(&arguments.problem, false)?;
    let program = solver.emit_with_moves(language, arguments.asked.question(), printed)?;
    for warning in &program.warnings {
        output::warn(&format!("warning: {warning}"));
    }
    if program.basis == Basis::Conjectured {
        output::warn(
            "warning: this rule is conjectured, not proved; the program's first comment says how far it was tested",
        );
    }
    if arguments.rules.json {
        let Program { basis, source, warnings, .. } = program;
        say!("{}", json!({"basis": basis.as_str(), "source": source, "warnings": warnings}))
    } else {
        output::write(&program.source)
    }
}

pub fn verify(path: &Path, limits: &Limits, json: bool) -> Result {
    let checked = nimwit::verify(&load::read(path, LONGEST_CERTIFICATE)?, limits.budget());
    let checked = checked.map_err(|error| error.at(path.display()))?;
    if json {
        say!("{}", json!({"holds": checked.holds, "report": checked.report}))?;
    } else {
        say!("{}", checked.report)?;
    }
    if checked.holds { Ok(()) } else { Err(Failure::False) }
}
