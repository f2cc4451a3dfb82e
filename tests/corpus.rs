//! The built-in games against their known answers.

use crate::support::{corpus, solver};
use nimwit::{Basis, Game, Question};

fn check_rows(needs: &str, weakest: Basis) {
    let rows: Vec<_> = corpus("cases.tsv").into_iter().filter(|row| row[3] == needs).collect();
    assert!(!rows.is_empty());
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let game = Game::builtin(&rows[0][0]).unwrap();
        let solver = solver(&game);
        for row in rows {
            let answer = solver.solve(&game.position(&row[1]).unwrap(), Question::Outcome);
            let answer = answer.unwrap_or_else(|error| panic!("{row:?}: {error}"));
            assert_eq!(answer.outcome().as_str(), row[2], "{row:?}");
            assert!(answer.basis() >= weakest, "{row:?}");
        }
    }
}

#[test]
fn exact_rows() {
    check_rows("exact", Basis::Searched);
}

#[test]
#[ignore = "long"]
fn proved_rows() {
    check_rows("proved", Basis::Proved);
}

#[test]
fn conjectured_rows() {
    check_rows("conjectured", Basis::Conjectured);
}

#[test]
fn every_file_in_games_is_built_in() {
    let files = std::fs::read_dir("games").unwrap().map(|file| file.unwrap().path());
    let mut names: Vec<_> =
        files.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()).collect();
    names.sort();
    assert_eq!(Game::builtin_names().collect::<Vec<_>>(), names);
}
