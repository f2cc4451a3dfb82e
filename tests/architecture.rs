//! The source against what the manual says of it: its crates, and what is trusted.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

fn crates() -> Vec<String> {
    let entries = fs::read_dir("crates").unwrap().map(Result::unwrap);
    entries.map(|entry| entry.file_name().into_string().unwrap()).collect()
}

/// Each source file without its tests, by its crate and its path below that one's `src`.
fn sources() -> BTreeMap<String, String> {
    fn add(folder: &Path, prefix: &str, found: &mut BTreeMap<String, String>) {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let name = format!("{prefix}/{}", entry.file_name().to_str().unwrap());
            if name.trim_end_matches(".rs").ends_with("tests") || name == "rules/random.rs" {
                continue;
            }
            if entry.path().is_dir() {
                add(&entry.path(), &name, found);
            } else {
                let text = fs::read_to_string(entry.path()).unwrap().replace('\r', "");
                let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
                found.insert(name, code.to_owned());
            }
        }
    }
    let mut found = BTreeMap::new();
    add(Path::new("src"), "nimwit", &mut found);
    for name in crates() {
        add(Path::new(&format!("crates/{name}/src")), &name, &mut found);
    }
    found
}

fn library() -> impl Iterator<Item = (String, String)> {
    let without_comments = |text: &str| {
        text.lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect::<Vec<_>>()
            .join("\n")
    };
    let files = sources().into_iter().filter(|(path, _)| !path.starts_with("nimwit/cli/"));
    files.map(move |(path, text)| (path, without_comments(&text)))
}

/// The crates of the workspace that one can name.
fn dependencies(name: &str) -> Vec<String> {
    let manifest = fs::read_to_string(format!("crates/{name}/Cargo.toml")).unwrap();
    let lines = manifest.lines().skip_while(|line| *line != "[dependencies]").skip(1);
    let names = lines.take_while(|line| !line.starts_with('[')).filter_map(|it| words(it).next());
    names.map(str::to_owned).filter(|name| crates().contains(name)).collect()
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

#[test]
fn the_map_has_every_crate_after_those_that_it_uses() {
    let mut seen = BTreeSet::new();
    for row in table("docs/architecture.md", "| Crate") {
        for name in in_backquotes(&row[0]).into_iter().filter(|name| crates().contains(name)) {
            assert!(dependencies(&name).iter().all(|used| seen.contains(used)), "{name}");
            seen.insert(name);
        }
    }
    assert_eq!(seen, crates().into_iter().collect());
}

#[test]
fn the_kernel_can_name_only_what_verify_is_said_to_trust() {
    let (mut reached, mut waiting) = (BTreeSet::new(), vec!["kernel".to_owned()]);
    while let Some(name) = waiting.pop() {
        waiting.extend(dependencies(&name));
        reached.insert(name);
    }
    let rows = table("docs/proofs.md", "| What rests on it");
    assert_eq!(reached, rows[..2].iter().flat_map(|row| in_backquotes(&row[1])).collect());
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
        assert!(
            path == "base/budget/meter.rs" || words(&text).all(|word| word != "Instant"),
            "{path}"
        );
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
