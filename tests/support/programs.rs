//! Builds and runs the programs that `emit` writes.

use super::{finish, installed};
use nimwit::Language;
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub struct Compiled {
    folder: TempDir,
    is_python: bool,
}

/// Every warning is an error. `None` if the language is not installed.
pub fn compiled(source: &str, language: Language) -> Option<Compiled> {
    let (file, tool): (_, &[&str]) = match language {
        Language::Cpp => {
            ("main.cpp", &["g++", "-std=c++17", "-Wall", "-Werror", "-pedantic", "-ftrapv"])
        }
        Language::Rust => ("main.rs", &["rustc", "--edition=2021", "-Dwarnings"]),
        _ => ("main.py", &["python3"]),
    };
    if !installed(tool[0]) {
        return None;
    }
    let (folder, is_python) = (tempfile::tempdir().unwrap(), language == Language::Python);
    std::fs::write(folder.path().join(file), source).unwrap();
    if !is_python {
        let mut command = Command::new(tool[0]);
        command
            .args(&tool[1..])
            .arg(folder.path().join(file))
            .arg("-o")
            .arg(folder.path().join("main"));
        let built = command.output().unwrap();
        assert!(built.status.success(), "{source}\n{}", String::from_utf8_lossy(&built.stderr));
    }
    Some(Compiled { folder, is_python })
}

impl Compiled {
    pub fn run(&self, input: &str) -> String {
        let mut command = Command::new(self.folder.path().join("main"));
        if self.is_python {
            command = Command::new("python3");
            command.arg(self.folder.path().join("main.py"));
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let run = finish(command.spawn().unwrap(), input);
        assert_eq!(run.code, 0, "{}", run.err);
        run.out
    }
}
