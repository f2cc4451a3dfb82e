//! The source against what the manual says of it: its crates, and what is trusted.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::Path;

fn crates() -> Vec<String> {
    let entries = fs::read_dir("crates").unwrap().map(Result::unwrap);
    entries.map(|entry| entry.file_name().into_string().unwrap()).collect()
}

/// Adds each source file of a folder, without its tests, by its path after a prefix.
fn add_sources(folder: &Path, prefix: &str, found: &mut BTreeMap<String, String>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}/{}", entry.file_name().to_str().unwrap());
        if name.trim_end_matches(".rs").ends_with("tests") {
            continue;
        }
        if entry.path().is_dir() {
            add_sources(&entry.path(), &name, found);
        } else {
            let text = fs::read_to_string(entry.path()).unwrap().replace('\r', "");
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            found.insert(name, code.to_owned());
        }
    }
}

/// Each source file, by its crate and its path below that one's `src`.
fn sources() -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    add_sources(Path::new("src"), "nimwit", &mut found);
    for name in crates() {
        add_sources(Path::new(&format!("crates/{name}/src")), &name, &mut found);
    }
    found
}

fn without_comments(text: &str) -> String {
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn library() -> impl Iterator<Item = (String, String)> {
    let is_command = |path: &str| path.starts_with("nimwit/cli/") || path.starts_with("arguments/");
    let files = sources().into_iter().filter(move |(path, _)| !is_command(path));
    files.map(|(path, text)| (path, without_comments(&text)))
}

/// The crates of the workspace that one can name.
fn dependencies(name: &str) -> Vec<String> {
    let manifest = fs::read_to_string(format!("crates/{name}/Cargo.toml")).unwrap();
    let lines = manifest.lines().skip_while(|line| *line != "[dependencies]").skip(1);
    let names = lines
        .take_while(|line| !line.starts_with('['))
        .filter_map(|it| it.split(['.', ' ']).next());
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

/// The segments of a path. That of a module starts with its crate.
type Segments = Vec<String>;

/// The paths in some code: `a::{b, c as d}` gives `a`, `a::b` and `a::c::d`.
fn paths(code: &str) -> Vec<Segments> {
    let code = code.replace(" as ", "::");
    let (mut found, mut path, mut groups) = (Vec::new(), Segments::new(), Vec::new());
    for piece in code.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
        let opens_group = !path.is_empty() && piece == "{";
        path.extend(words(piece).map(str::to_owned));
        if piece.ends_with(':') {
            continue;
        }
        if opens_group {
            groups.push(path.clone());
        } else if piece.ends_with('}') {
            groups.pop();
        }
        found.push(std::mem::replace(&mut path, groups.last().cloned().unwrap_or_default()));
    }
    found.retain(|path| path.len() > 1);
    found
}

/// The paths that a module's file names: all of them, and those in `use` declarations.
struct Module {
    paths: Vec<Segments>,
    imports: Vec<Segments>,
}

fn modules() -> BTreeMap<Segments, Module> {
    let mut files = sources();
    files.retain(|path, _| !path.starts_with("nimwit/cli/"));
    for (folder, name) in [("src/cli", "cli"), ("python/src", "python"), ("web/src", "web")] {
        add_sources(Path::new(folder), name, &mut files);
    }
    let module = |(file, text): (&String, &String)| {
        let names = file.strip_suffix(".rs")?.split('/');
        let names = names.filter(|name| !["lib", "main", "mod"].contains(name));
        let code = without_comments(text);
        let uses = code.split_inclusive(';').filter(|item| words(item).any(|word| word == "use"));
        let module = Module { paths: paths(&code), imports: uses.flat_map(paths).collect() };
        Some((names.map(str::to_owned).collect(), module))
    };
    files.iter().filter_map(module).collect()
}

/// The module that defines what a path names, through any re-exports. A path that leaves the
/// crate gives the module that it stands in.
fn definer(modules: &BTreeMap<Segments, Module>, from: &[String], path: &[String]) -> Segments {
    let mut at = from.to_vec();
    for (index, name) in path.iter().enumerate() {
        let child = [&at[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => at.truncate(1),
            "super" if at.len() > 1 => at.truncate(at.len() - 1),
            "self" => {}
            _ if modules.contains_key(&child) => at = child,
            _ if index == 0 => break,
            _ => {
                let import = modules[&at].imports.iter().find(|it| it.last() == Some(name));
                return import.map_or(at.clone(), |import| definer(modules, &at, import));
            }
        }
    }
    at
}

/// A shortest way from a node back to itself, by breadth-first search.
fn cycle_through<'a>(
    edges: &'a BTreeSet<(String, String)>,
    start: &'a str,
) -> Option<Vec<&'a str>> {
    let (mut waiting, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(way) = waiting.pop_front() {
        for (_, next) in edges.iter().filter(|(from, _)| from == way[way.len() - 1]) {
            if next == start {
                return Some(way);
            }
            if seen.insert(next) {
                waiting.push_back([&way[..], &[next]].concat());
            }
        }
    }
    None
}

/// Seen from outside, a folder is one node. A file may use what its parent defines. Only paths are
/// followed, so a method call or a name that comes by `*` is not seen.
#[test]
fn files_use_each_other_in_no_cycle() {
    let (modules, mut edges) = (modules(), BTreeSet::new());
    for (user, module) in &modules {
        for used in module.paths.iter().map(|path| definer(&modules, user, path)) {
            if let Some(fork) = user.iter().zip(&used).position(|(a, b)| a != b) {
                edges.insert((user[..=fork].join("/"), used[..=fork].join("/")));
            }
        }
    }
    let reexported = definer(&modules, &["automata".into()], &["crate".into(), "Track".into()]);
    assert!(reexported == ["automata", "diagram"] && edges.len() > 300, "uses are not found");

    let mut cycles = BTreeSet::new();
    for mut cycle in edges.iter().filter_map(|(node, _)| cycle_through(&edges, node)) {
        let least = (0..cycle.len()).min_by_key(|&at| cycle[at]).unwrap();
        cycle.rotate_left(least);
        cycles.insert(format!("{} -> {}\n", cycle.join(" -> "), cycle[0]));
    }
    assert!(cycles.is_empty(), "cycles of files:\n{}", String::from_iter(cycles));
}
