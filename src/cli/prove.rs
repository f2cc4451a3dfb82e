//! The `prove` and `verify` commands.

use super::arguments::{Limits, Prove};
use super::failure::{Failure, Result};
use super::load;
use super::output::say;
use nimwit::Basis;
use serde_json::json;
use std::path::Path;

const LONGEST_CERTIFICATE: usize = 1 << 26;

pub fn run(arguments: &Prove) -> Result {
    let proof = arguments.rules.load()?.1.prove(arguments.asked.question())?;
    if arguments.rules.json {
        let (basis, report) = (proof.basis().map(Basis::as_str), proof.to_string());
        say!("{}", json!({"basis": basis, "tested": proof.tested(), "report": report}))?;
    } else {
        say!("{proof}")?;
    }
    if proof.basis() != Some(Basis::Proved) {
        let far = proof
            .tested()
            .map_or("no rule was found".to_owned(), |extent| format!("a rule {extent}"));
        return Err(Failure::Unsettled(format!(
            "not proved: {far}; more --time or --memory may help"
        )));
    }
    if let Some(path) = &arguments.certificate {
        load::save(path, proof.certificate()?.as_bytes())?;
    }
    arguments.mona.as_ref().map_or(Ok(()), |path| load::save(path, proof.mona()?.as_bytes()))
}

pub fn verify(path: &Path, limits: &Limits, json: bool) -> Result {
    let checked = nimwit::verify(&load::read(path, LONGEST_CERTIFICATE)?, limits.budget());
    let checked = checked.map_err(|error| error.at(path.display()))?;
    match json {
        true => say!("{}", json!({"holds": checked.holds, "report": checked.report}))?,
        false => say!("{}", checked.report)?,
    }
    if checked.holds { Ok(()) } else { Err(Failure::False) }
}
