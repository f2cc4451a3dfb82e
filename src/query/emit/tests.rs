#[path = "../../../crates/emit/src/tests/run.rs"]
mod run;

use super::*;
use crate::{Budget, Game, Outcome, Position};
use run::run as run_program;
use std::time::Duration;

const LANGUAGES: [Language; 3] = [Language::Cpp, Language::Python, Language::Rust];

/// What a program must print for a case, by the library's own search.
fn expected(solver: &Solver, case: &crate::Case, number: u64) -> String {
    let position: Position = solver.game().position_of(case.parts.clone()).unwrap();
    let answer = solver.solve(&position, Question::Outcome).unwrap();
    assert_eq!(answer.outcome() == Outcome::Win, case.outcome == Outcome::Win);
    let describe = |found: crate::Move| {
        let part = format!("{}: ", found.part + 1);
        let part = if solver.game().problem().has_sums() { &*part } else { "" };
        let choices: String = found.with.iter().map(|(_, value)| format!(" {value}")).collect();
        format!("{part}{}{choices}\n", found.name)
    };
    let moves: Vec<_> = answer.moves().map(|found| describe(found.unwrap())).collect();
    format!("{}\n{}\n{}", solver.game().write_answer(case, number), moves.len(), moves.concat())
}

/// Most of these games have a rule, so users seldom see their search. It covers the language well.
#[test]
fn the_written_search_of_each_problem_finds_the_same_moves() {
    let mut paths: Vec<_> =
        std::fs::read_dir("tests/problems").unwrap().map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "game"));
    paths.sort();
    let is_thorough = std::env::var_os("NIMWIT_SKIP_NOTHING").is_some();
    for (index, path) in paths.iter().enumerate() {
        let game = Game::parse(&std::fs::read_to_string(path).unwrap()).unwrap();
        let solver = Solver::exact(&game, Budget::default().time(Duration::from_secs(120)));
        let (meter, everywhere) = (&solver.meter(), Bounds::default());
        let mut cases = Vec::new();
        let mut examiner = Examiner::new(&solver, &everywhere, Question::Outcome, meter).unwrap();
        examiner.add_small(30, &mut cases, meter).unwrap();
        cases.retain(|case| case.parts.iter().flatten().all(|number| *number < 40.into()));
        let takes_one = examiner.drawer.sizes.cases.most == Some(1.into());
        cases.drain(..if takes_one { cases.len() - 1 } else { 0 });
        let input = game.write_input(&cases).unwrap();
        let output: String =
            cases.iter().zip(1..).map(|(case, number)| expected(&solver, case, number)).collect();
        for language in
            LANGUAGES.into_iter().cycle().skip(index).take(if is_thorough { 3 } else { 1 })
        {
            let emission =
                Emission::new(&solver, language, Question::Outcome, PrintedMoves::All, meter)
                    .unwrap();
            let program = emission.candidate().and_then(|search| emission.write_search(search));
            let name = path.file_stem().unwrap().to_str().unwrap();
            // The powers in the last can pass any machine word.
            let is_refused = ["half-the-piles", "misere-nim"].contains(&name)
                || (name == "wizards-numbers" && language != Language::Python);
            assert_eq!(program.is_err(), is_refused, "{name} in {language:?}");
            let Ok(program) = program else { continue };
            if let Some(printed) = run_program(&program.source, language, &input) {
                assert_eq!(printed, output, "{path:?} in {language:?} on {input}");
            }
        }
    }
}
