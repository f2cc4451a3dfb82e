//! Emits programs for seeded random problems, with awkward names and limits, and compares each
//! with `solve` at the edges of its limits.
#![cfg(unix)]

use crate::support::by_work;
use crate::support::programs::{LANGUAGES, compiled_with_warnings};
use generator::{Generator, Problem, check};
use nimwit::{Budget, EmitOptions, ErrorKind, Game, PrintedMoves, Question, Solver};
use std::collections::BTreeMap;
use std::time::Duration;

/// The lines that answer a case, or `None` if `solve` has no exact answer.
fn answer(
    (game, solver): (&Game, &Solver),
    problem: &Problem,
    position: &str,
    printed: PrintedMoves,
) -> Option<Vec<String>> {
    let answer = solver.solve(&game.position(position).ok()?, Question::Outcome).ok()?;
    let mut lines =
        vec![if answer.outcome() == nimwit::Outcome::Win { "W" } else { "L" }.to_owned()];
    if printed == PrintedMoves::All {
        for found in answer.moves().take(200) {
            let found = found.ok()?;
            let part = if problem.is_sum { format!("{}: ", found.part + 1) } else { String::new() };
            let choices: String = found.with.iter().map(|(_, it)| format!(" {it}")).collect();
            lines.push(format!("{part}{}{choices}", found.name));
        }
        lines.insert(1, (lines.len() - 1).to_string());
    }
    (lines.len() < 200).then_some(lines)
}

/// Tallies the kinds of program that were compared.
fn compare(seed: u64, mut random: Generator, tally: &mut BTreeMap<&'static str, usize>) {
    let printed = random.pick(&[PrintedMoves::None, PrintedMoves::All]);
    let turn = seed as usize / 3;
    // Where there is no rule, seeking one takes most of the time, so the languages take turns.
    let (problem, languages) = match seed % 3 {
        0 => (random.problem_with_rule(turn), &LANGUAGES[..]),
        1 => (random.problem_to_search(), &LANGUAGES[turn % 3..][..1]),
        _ => (random.problem_on_lists(), &LANGUAGES[..]),
    };

    let context = format!("{printed:?}:\n{}", problem.rules);
    let game = Game::parse(&problem.rules).unwrap_or_else(|error| panic!("{context}\n{error}"));
    let exact = Solver::exact(&game, Budget::default().time(Duration::MAX).work(30_000_000));
    let (mut input, mut expected, mut cases) = (String::new(), String::new(), 0);
    for (written, position) in &problem.cases {
        let Some(mut lines) = answer((&game, &exact), &problem, position, printed) else {
            continue;
        };
        cases += 1;
        lines[0] += &format!(" {cases}");
        input += &format!("{written}\n");
        expected += &(lines.join("\n") + "\n");
    }
    match problem.head {
        _ if cases == 0 => return,
        "T:" => input.insert_str(0, &format!("{cases}\n")),
        "zeros:" => input += &problem.zeros,
        _ => {}
    }
    let solver = by_work(&game, 500);
    for &language in languages {
        let source = match solver.emit(&EmitOptions::new(language).moves(printed)) {
            Ok(program) => program.source,
            // The rules may fail somewhere within the limits.
            Err(error) if error.kind() == ErrorKind::Unsettled || seed % 3 == 2 => continue,
            Err(error) => panic!("{context}\n{error}"),
        };
        let Some(program) = compiled_with_warnings(&source, language) else { continue };
        let printed = std::panic::catch_unwind(|| program.run(&input));
        assert!(printed.is_ok_and(|it| it == expected), "{context}\n{source}\n{input}\n{expected}");
        for kind in KINDS.iter().filter(|kind| source.contains(*kind)) {
            *tally.entry(kind).or_default() += 1;
        }
    }
}

/// Words by which each kind of program is known.
const KINDS: [&str; 7] =
    ["Basis: proved", "itself searches", "put_off", "__int128", "i128", "NEXT[", "solutions("];

fn tally_of(seeds: impl IntoIterator<Item = u64>) -> BTreeMap<&'static str, usize> {
    let mut tally = BTreeMap::new();
    check(seeds, |seed, random| compare(seed, random, &mut tally));
    tally
}

#[test]
fn a_few_random_programs_agree_with_solve() {
    let tally = tally_of(0..3);
    assert!(KINDS[..2].iter().all(|kind| tally.contains_key(kind)), "{tally:?}");
}

#[test]
#[ignore = "long"]
fn random_programs_of_every_kind_agree_with_solve() {
    // `emit` refuses about half of the problems with no rule, which takes long and compares nothing.
    // It writes programs for these.
    let to_search = [10, 16, 31, 34, 37, 199, 202, 205, 211, 217, 223];
    let on_lists = [5, 14, 32, 38, 194, 203, 221, 227, 230];
    let tally = tally_of((3..39).step_by(3).chain(to_search).chain(on_lists));
    assert!(KINDS.iter().all(|kind| tally.contains_key(kind)), "{tally:?}");
    assert!(KINDS[..2].iter().all(|kind| tally[kind] >= 20), "{tally:?}");
}
