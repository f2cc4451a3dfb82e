//! The contest problems in `tests/problems`, with their known outcomes.

use std::fs::{read_dir, read_to_string};

pub struct Problem {
    pub name: String,
    pub rules: String,
    /// Each position, and whether the player to move wins.
    pub cases: Vec<(String, bool)>,
}

pub fn all() -> Vec<Problem> {
    let table = read_to_string("tests/problems/outcomes.tsv").unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    let mut problems = Vec::new();
    for file in read_dir("tests/problems").unwrap().map(Result::unwrap) {
        let file_name = file.file_name();
        let Some(name) = file_name.to_str().unwrap().strip_suffix(".game") else { continue };
        let mut cases = Vec::new();
        for row in rows.iter().filter(|row| row[0] == name) {
            cases.extend(row[2].split("; ").map(|position| (position.to_owned(), row[1] == "win")));
        }
        let rules = read_to_string(file.path()).unwrap();
        problems.push(Problem { name: name.to_owned(), rules, cases });
    }
    problems.sort_by(|a, b| a.name.cmp(&b.name));
    problems
}
