//! The source against what the manual says of it: its layers, and what is trusted.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// Each source file without its tests, by its path below `src`.
fn sources() -> BTreeMap<String, String> {
    fn add(folder: &Path, prefix: &str, found: &mut BTreeMap<String, String>) {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let name = format!("{prefix}{}", entry.file_name().to_str().unwrap());
            if entry.path().is_dir() {
                add(&entry.path(), &format!("{name}/"), found);
            } else if !name.ends_with("tests.rs") && name != "language/random.rs" {
                let text = fs::read_to_string(entry.path()).unwrap().replace('\r', "");
                found.insert(
                    name,
                    text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned(),
                );
            }
        }
    }
    let mut found = BTreeMap::new();
    add(Path::new("src"), "", &mut found);
    found
}

fn library() -> impl Iterator<Item = (String, String)> {
    let without_comments = |text: &str| {
        text.lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect::<Vec<_>>()
            .join("\n")
    };
    let files =
        sources().into_iter().filter(|(path, _)| !path.starts_with("cli/") && path != "lib.rs");
    files.map(move |(path, text)| (path, without_comments(&text)))
}

fn module(path: &str) -> &str {
    path.split(['/', '.']).next().unwrap()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn in_backquotes(text: &str) -> Vec<String> {
    text.split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

/// The cells of the table in a page whose header begins so.
fn table(page: &str, header: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(page).unwrap();
    let rows = text
        .lines()
        .skip_while(|line| !line.starts_with(header))
        .skip(2)
        .take_while(|line| line.starts_with('|'));
    let rows: Vec<Vec<_>> = rows
        .map(|row| row.split('|').skip(1).map(|cell| cell.trim().to_owned()).collect())
        .collect();
    assert!(!rows.is_empty(), "{page} has no table {header}");
    rows
}

/// The modules that a file names, directly or through what `lib.rs` exports.
fn imports(text: &str, lib: &str) -> Vec<String> {
    let exporter = |name: &str| {
        let statements = lib.split("pub use ").skip(1).map(|rest| rest.split(';').next().unwrap());
        statements
            .into_iter()
            .find(|statement| words(statement).any(|word| word == name))
            .map(|statement| words(statement).next().unwrap())
    };
    let mut modules = Vec::new();
    for rest in text.split("crate::").skip(1) {
        let names: Vec<_> = match rest.strip_prefix('{') {
            Some(list) => words(list.split('}').next().unwrap()).collect(),
            None => words(rest).take(1).collect(),
        };
        modules.extend(names.into_iter().map(|name| exporter(name).unwrap_or(name).to_owned()));
    }
    modules
}

#[test]
fn imports_point_down_the_table_of_modules() {
    let layers: Vec<_> = table("docs/architecture.md", "| Module")
        .iter()
        .map(|row| in_backquotes(&row[0]))
        .collect();
    let layer = |name: &str| {
        layers
            .iter()
            .position(|own| own.iter().any(|own| own == name))
            .unwrap_or_else(|| panic!("`{name}` is not in the table"))
    };
    let lib = &sources()["lib.rs"];
    for (path, text) in library() {
        for used in imports(&text, lib) {
            assert!(layer(&used) >= layer(module(&path)), "{path} uses {used}");
            // `verify` trusts no search, and the kernel does not share out work.
            let is_barred =
                used == "policy" || (used == "search" && path != "kernel/exhaustion.rs");
            assert!(
                !(matches!(module(&path), "kernel" | "logic") && is_barred),
                "{path} uses {used}"
            );
        }
    }
}

#[test]
fn proved_is_derived_from_a_theorem_and_from_nothing_else() {
    let mut derivations = 0;
    for (path, text) in library() {
        assert!(!text.contains("Basis::Proved") && !text.contains("Verdict::Proved"), "{path}");
        for (at, _) in text.match_indices("Self::Proved\n") {
            assert!(text[..at].trim_end().ends_with("fn from(_: &Theorem) -> Self {"), "{path}");
            derivations += 1;
        }
    }
    assert_eq!(derivations, 2);
}

#[test]
fn only_the_meter_reads_the_clock_and_only_the_command_line_names_flags() {
    for (path, text) in library() {
        assert!(path == "budget/meter.rs" || words(&text).all(|word| word != "Instant"), "{path}");
        assert!(path == "heaps/checkpoint.rs" || !text.contains("meter.now()"), "{path}");
        let names_flag =
            text.split("--").skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase()));
        assert!(!names_flag, "{path}");
    }
}

#[test]
fn the_table_of_trusted_code_is_complete_and_current() {
    let rows = table("docs/proofs.md", "| What rests on it");
    let mut lines = vec![0; rows.len()];
    for (path, text) in sources() {
        let prefixes = rows.iter().enumerate().flat_map(|(row, cells)| {
            in_backquotes(&cells[1]).into_iter().map(move |prefix| (prefix, row))
        });
        let covering = prefixes.filter(|(prefix, _)| {
            path.starts_with(&format!("{prefix}/")) || path == format!("{prefix}.rs")
        });
        let (_, row) = covering
            .max_by_key(|(prefix, _)| prefix.len())
            .unwrap_or_else(|| panic!("{path} is in no row"));
        lines[row] += text.lines().count();
    }
    for (row, &real) in rows.iter().zip(&lines) {
        let stated: usize = row[2].replace(',', "").parse().unwrap();
        assert!(stated.abs_diff(real) <= 50 + real / 50, "the rows have {lines:?} lines");
    }
}
