//! The files that one run reads and writes, so that no output overwrites another of them.

use super::failure::{Failure, Result};
use super::save;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

#[derive(Clone, Copy)]
pub enum Role {
    Input,
    /// With the flag that names it.
    Output(&'static str),
}

struct Claim {
    role: Role,
    typed: PathBuf,
    real: PathBuf,
    /// It tells hard links, if the file exists.
    id: Option<save::FileId>,
    is_added_to: bool,
}

static CLAIMS: Mutex<Vec<Claim>> = Mutex::new(Vec::new());

/// Refuses a file that has another role in this run, under any name. Call it before any writing.
pub fn claim(path: &Path, role: Role) -> Result {
    let found = fs::metadata(path).ok();
    // A terminal or a pipe holds nothing to lose.
    if found.as_ref().is_some_and(|found| !found.is_file()) {
        return Ok(());
    }
    let new = Claim {
        role,
        typed: path.to_owned(),
        real: save::resolved(path),
        id: found.as_ref().and_then(save::id),
        is_added_to: save::is_stream(path),
    };
    let mut claims = CLAIMS.lock().unwrap_or_else(PoisonError::into_inner);
    let is_same = |old: &&Claim| old.real == new.real || (old.id.is_some() && old.id == new.id);
    for old in claims.iter().filter(is_same) {
        let (flag, output, other) = match (old.role, new.role) {
            (Role::Input, Role::Input) => continue,
            (Role::Output(_), Role::Output(_)) if old.is_added_to && new.is_added_to => continue,
            (_, Role::Output(flag)) => (flag, &new, old),
            (Role::Output(flag), Role::Input) => (flag, old, &new),
        };
        let purpose = match other.role {
            Role::Input => "reads".to_owned(),
            Role::Output(flag) => format!("writes for {flag}"),
        };
        return Err(Failure::Usage(format!(
            "{flag} {} would overwrite {}, which this run {purpose}: choose another file",
            output.typed.display(),
            other.typed.display()
        )));
    }
    claims.push(new);
    Ok(())
}
