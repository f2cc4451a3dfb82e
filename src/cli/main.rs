//! The `nimwit` command.

use clap::{Parser, Subcommand, ValueEnum};
use nimwit::contest::{five_pile, sand};
use nimwit::{Error, ErrorKind, Result};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

/// Solves two-player impartial games.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Answer one of the two contest problems, in its own format
    Judge { problem: Problem, file: Option<PathBuf> },
}

#[derive(Clone, Copy, ValueEnum)]
enum Problem {
    FivePile,
    Sand,
}

fn judge(problem: Problem, input: impl Read + Send) -> Result<()> {
    match problem {
        Problem::FivePile => five_pile::judge(input, io::stdout()),
        Problem::Sand => sand::judge(input, io::stdout()),
    }
}

fn main() -> ExitCode {
    let Command::Judge { problem, file } = Arguments::parse().command;
    let result = match file {
        Some(path) => std::fs::File::open(&path)
            .map_err(Error::from)
            .and_then(|file| judge(problem, file))
            .map_err(|error| error.at(path.display())),
        None => judge(problem, io::stdin()).map_err(|error| error.at("standard input")),
    };
    match result {
        Err(error) if error.kind() != ErrorKind::Io(io::ErrorKind::BrokenPipe) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::from(2)
        }
        _ => ExitCode::SUCCESS,
    }
}
