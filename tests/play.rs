//! `play` and `plot`.

use crate::support::{builtin, nimwit, solver};
use nimwit::{Game, Question, Region};

fn play(arguments: &[&str], typed: &str) -> String {
    let run = nimwit(&[&["play"], arguments].concat(), typed);
    assert_eq!(run.code, 0, "{}", run.err);
    run.out
}

#[test]
fn a_whole_game_with_a_hint_and_an_undo() {
    let played = play(&["one-to-three", "5"], "undo\ntake 2\n");
    assert!(
        played.contains("nothing to undo")
            && played.ends_with("You have no move, and the game is over. The computer wins.\n")
    );
    let played =
        play(&["one-to-three", "9"], "take 3\nundo\nhint\ntake(x = 1)\ntake 3\r\ntake x=3\n");
    assert!(played.contains("Hint: `take 1` wins") && played.ends_with("You win.\n"), "{played}");
    assert!(play(&["misere-nim", "1"], "take 0 1\n").ends_with("The computer wins.\n"));
    assert!(play(&["multiplication", "9"], "multiply 9\n").ends_with("You win.\n"));
}

#[test]
fn an_illegal_move_is_told_its_rule() {
    for (game, position, typed, rule) in [
        ("five-pile", "1 2 3 4 5", "triple 2 9", "x is 9, but it must be in 1..=3"),
        ("five-pile", "5 4 3 2 1", "triple 2 3", "it would make p[3] negative"),
        ("five-pile", "1 2 3 4 5", "tripel 2 3", "did you mean `triple`"),
        ("five-pile", "1 2 3 4 5", "triple 2", "write it as `triple i x`"),
        ("divisor-nim", "9", "take 2", "the condition `x divides n`"),
        ("unbalanced-nim", "1 2 3", "take 2 1", "`require p[0] != p[1] and"),
        ("subtraction", "9", "take 1", "it must be in {2, 3, 5, 7}"),
        ("nim", "3 4", "take 1", "say in which part"),
        ("nim", "3 4", "3: take 1", "no such part"),
    ] {
        assert!(play(&[game, position], typed).contains(rule), "{typed}");
    }
}

#[test]
fn the_computer_at_any_size() {
    assert!(
        play(&["nim", "1e18 5", "--computer-first"], "").contains("`1: take 999999999999999995`")
    );
    // From a lost position it takes little, to leave room for a mistake.
    assert!(play(&["nim", "1e18 1e18", "--computer-first"], "quit\n").contains(": take 1`"));
    assert!(
        play(&["kayles", "1e18"], "bowl 1 0\n2: bowl 1 0\n").matches("The computer plays").count()
            == 2
    );
    assert!(play(&["deleting-divisors", "1e18"], "quit\n").contains("conjectured, not proved"));
}

#[test]
fn the_legal_moves_are_those_that_can_be_typed() {
    let game = Game::builtin("five-pile").unwrap();
    let position = game.position("3 1 2 4 1 + 0 2 2 2 0").unwrap();
    let mut typeable = Vec::new();
    for part in 1..=2 {
        for name in ["single", "triple"] {
            typeable.extend((0..36).map(|i| format!("{part}: {name} {} {}", i / 6, i % 6)));
        }
        typeable.extend((0..6).map(|x| format!("{part}: every {x}")));
    }
    typeable.retain(|typed| position.read_move(typed).is_ok());
    let legal = solver(&game).legal_moves(&position, typeable.len()).unwrap();
    let listed: Vec<_> = legal.moves.iter().map(|found| position.write_move(found)).collect();
    assert_eq!((listed, legal.is_complete), (typeable, true));
}

#[test]
fn of_too_many_legal_moves_each_kind_gets_a_share() {
    let game = Game::builtin("wythoff").unwrap();
    let position = game.position("1e18 1e18").unwrap();
    let legal = solver(&game).legal_moves(&position, 6).unwrap();
    let listed: Vec<_> = legal.moves.iter().map(|found| position.write_move(found)).collect();
    assert_eq!(listed, ["first 1", "first 2", "second 1", "second 2", "both 1", "both 2"]);
    assert!(!legal.is_complete);
    assert!(solver(&builtin("nim")).legal_moves(&position, 6).is_err());
}

#[test]
fn a_map_shows_each_lost_position_in_its_place() {
    let png =
        solver(&builtin("wythoff")).plot(&Region::up_to(63), Question::Outcome).unwrap().png();
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    let is_black = |a: usize, b: usize| {
        pixels[3 * ((84 + 635 - 10 * b) * width + 95 + 10 * a)..][..3] == [0; 3]
    };
    for (a, b) in (0..64usize).flat_map(|a| (0..64).map(move |b| (a, b))) {
        let gap = a.abs_diff(b);
        assert_eq!(is_black(a, b), a.min(b) == (gap + (5 * gap * gap).isqrt()) / 2, "{a} {b}");
    }
}

#[test]
fn pictures_are_small_and_text_stays_text() {
    let million =
        solver(&builtin("octal:0.376")).plot(&Region::up_to(1_000_000), Question::Grundy).unwrap();
    assert!(million.svg().len() < 150_000 && million.png().len() < 150_000);
    let game = Game::parse("# <script>&\u{1}\nstate n").unwrap();
    assert!(
        solver(&game)
            .plot(&Region::up_to(0), Question::Outcome)
            .unwrap()
            .svg()
            .contains(">&lt;script&gt;&amp;</text>")
    );

    let folder = tempfile::tempdir().unwrap();
    let plot = |name: &str, more: &[&str]| {
        nimwit(
            &[
                &[
                    "plot",
                    "three-pile-nim",
                    "--max",
                    "9",
                    "--output",
                    folder.path().join(name).to_str().unwrap(),
                ],
                more,
            ]
            .concat(),
            "",
        )
    };
    assert!(plot("all.svg", &[]).err.contains("--where"));
    assert_eq!(plot("slice.jpg", &["--where", "p[1] == 3"]).code, 2);
    assert_eq!(plot("slice.SVG", &["--where", "p[1] == 3"]).code, 0);
    assert!(
        std::fs::read_to_string(folder.path().join("slice.SVG")).unwrap().contains(">p[2]</text>")
    );
}
