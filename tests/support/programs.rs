//! Builds the programs that `emit` writes, and runs them as a strict judge would.

use super::{Run, finish, installed};
use nimwit::Language;
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub const LANGUAGES: [Language; 3] = [Language::Cpp, Language::Python, Language::Rust];

/// 8 MB of stack and 256 MB of address space, which the program cannot raise.
const SANDBOX: &str = "ulimit -s 8192 && ulimit -v 262144 && $0";

pub struct Compiled {
    folder: TempDir,
    /// The ways to run it.
    commands: Vec<&'static str>,
}

/// Every warning is an error, and so is an overflow. `None` if the language is not installed.
pub fn compiled(source: &str, language: Language) -> Option<Compiled> {
    build(source, language, ["-Werror", "-Dwarnings"])
}

/// For rules that compilers rightly warn of, as they do of `x != x`.
pub fn compiled_with_warnings(source: &str, language: Language) -> Option<Compiled> {
    build(source, language, ["-w", "-Awarnings"])
}

fn build(source: &str, language: Language, [cpp, rust]: [&str; 2]) -> Option<Compiled> {
    // No limit on threads binds the superuser, so this stands in for one.
    assert!(!source.contains("thread::") && !source.contains("threading"), "{source}");
    let (file, tool): (_, &[&str]) = match language {
        Language::Cpp => ("main.cpp", &["g++", "-std=c++17", "-Wall", cpp, "-pedantic", "-ftrapv"]),
        Language::Rust => ("main.rs", &["rustc", "--edition=2021", rust]),
        _ => ("main.py", &["python3"]),
    };
    if !installed(tool[0]) {
        return None;
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), source).unwrap();
    if language == Language::Python {
        let pypy = installed("pypy3").then_some("pypy3 main.py");
        let commands = ["python3 main.py"].into_iter().chain(pypy).collect();
        return Some(Compiled { folder, commands });
    }
    let mut command = Command::new(tool[0]);
    let built = command.args(&tool[1..]).args([file, "-o", "main"]).current_dir(&folder).output();
    let built = built.unwrap();
    assert!(built.status.success(), "{source}\n{}", String::from_utf8_lossy(&built.stderr));
    Some(Compiled { folder, commands: vec!["./main"] })
}

impl Compiled {
    fn runs(&self, input: &str) -> impl Iterator<Item = Run> {
        self.commands.iter().map(move |run| {
            let mut command = Command::new("sh");
            command.args(["-c", SANDBOX, run]).current_dir(&self.folder);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
            finish(command.spawn().unwrap(), input)
        })
    }

    /// What it prints, which is the same however it is run.
    pub fn run(&self, input: &str) -> String {
        let runs: Vec<_> = self.runs(input).collect();
        for run in &runs {
            assert!(run.code == 0 && run.out == runs[0].out, "exit code {}: {}", run.code, run.err);
        }
        runs[0].out.clone()
    }

    /// Whether it ends with a message and an exit code that is not 0.
    pub fn fails_on(&self, input: &str) -> bool {
        self.runs(input).all(|run| run.code != 0 && !run.err.is_empty())
    }
}
