//! Testing people's programs, and the programs that `emit` writes.
#![cfg(unix)]

use crate::support::programs::compiled;
use crate::support::{corpus, installed, json, nimwit, solver};
use nimwit::{EmitOptions, Game, Language, Program, Question};

fn check(game: &str, program: &str, more: &[&str]) -> (i32, String) {
    let run = nimwit(&[&["check", game, "--program", program], more].concat(), "");
    (run.code, run.out + &run.err)
}

#[test]
#[ignore = "long"]
fn a_double_for_the_golden_ratio_is_caught() {
    if !installed("python3") {
        return;
    }
    let program = |lower: &str| {
        format!(
            "python3 -c 'import sys, math\nfor line in sys.stdin:\n a, b = sorted(map(int, line.split())); d = b - a\n print(\"No\" if a == {lower} else \"Yes\")'"
        )
    };
    assert_eq!(check("wythoff", &program("(d + math.isqrt(5 * d * d)) // 2"), &[]).0, 0);
    let run = nimwit(
        &["check", "wythoff", "--json", "--program", &program("int(d * (1 + math.sqrt(5)) / 2)")],
        "",
    );
    let found: Vec<u64> = json(&run)["counterexample"]
        .as_array()
        .unwrap()
        .iter()
        .map(|n| n.as_str().unwrap().parse().unwrap())
        .collect();
    assert_eq!((run.code, found), (1, vec![165_580_140, 267_914_295]));
}

#[test]
#[ignore = "long"]
fn misbehaving_programs_are_reported_and_ended() {
    let nim = r#"if [ $n = 0 ]; then echo lose; else echo win; fi"#;
    for (program, code, report) in [
        (format!("while read n; do {nim}; done"), 0, "large ones up to 1000000000000000000"),
        (
            format!("while read n; do [ $n -gt 54321 ] && n=0; {nim}; done"),
            1,
            "at `54322` the answer is win",
        ),
        (
            format!("while read n; do [ $n = 77 ] && echo oops >&2 && exit 9; {nim}; done"),
            1,
            "at `77` the answer is win (searched), but the program stops (exit status: 9) before it is done, saying \"oops\"",
        ),
        (
            format!("out=$(while read n; do [ $n = 77 ] && exit 9; {nim}; done) && echo \"$out\""),
            1,
            "at `77`",
        ),
        ("sleep 600 & sleep 600".to_owned(), 1, "no answer within 2 s"),
        ("yes ''".to_owned(), 1, "no answer within 2 s"),
        ("echo lose; yes win".to_owned(), 1, "floods"),
        ("yes | tr -d '\\n'".to_owned(), 1, "floods"),
        ("printf '\\033[2Jhello\\n'".to_owned(), 1, "prints \"\\u{1b}[2Jhello\""),
        ("./no-such-program".to_owned(), 2, "could not be run"),
    ] {
        let (real_code, output) =
            check("nim", &program, &["--time", if report.contains("2 s") { "2" } else { "60" }]);
        assert!(real_code == code && output.contains(report), "{program}: {output}");
    }
}

#[test]
#[ignore = "long"]
fn other_formats_and_saved_tests() {
    let words = "read n; [ $n = 0 ] && echo Aoki || echo Takahashi";
    assert_eq!(
        check("nim", words, &["--one-per-run", "--win-word", "takahashi", "--lose-word", "Aoki"]).0,
        0
    );
    assert_eq!(check("nim", "cat", &["--grundy"]).0, 0);

    let folder = tempfile::tempdir().unwrap();
    let judge = format!("'{}' judge sand", env!("CARGO_BIN_EXE_nimwit"));
    let options = [
        "--count-line",
        "--win-word",
        "Alice",
        "--lose-word",
        "Bob",
        "--max",
        "1e9",
        "--save-tests",
        folder.path().to_str().unwrap(),
    ];
    assert_eq!(check("sand", &judge, &options).0, 0);
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(nimwit(&["judge", "sand"], read("06.in")).out, read("06.ans"));
    assert!((200..800).contains(&read("06.ans").matches("Bob").count()));
    assert!(check("nim", "true", &options).1.contains("holds something else"));
}

/// Emits a game in each language, and runs it on its corpus rows and on test cases.
fn emitted_code_is_right(game: &Game, question: Question) {
    let solver = solver(game);
    let tests = solver.test_files(&nimwit::Region::everywhere(), question).unwrap();
    let row = |case: &nimwit::Case| (format!("{:?}", case.parts[0]), game.write_answer(case, 1));
    let mut rows: Vec<_> = tests.files.iter().flatten().map(row).collect();
    let fits = |position: &str| {
        position.split(' ').count() == game.given().unwrap().len()
            && position.split(' ').all(|n| n.len() < 19)
    };
    let own = corpus("cases.tsv")
        .into_iter()
        .filter(|row| question == Question::Outcome && row[0] == game.name() && fits(&row[1]));
    rows.extend(own.map(|row| (row[1].clone(), row[2].clone())));
    for language in [Language::Cpp, Language::Python, Language::Rust] {
        let Program { source, basis, .. } =
            solver.emit(&EmitOptions::new(language).question(question)).unwrap();
        assert!(source.contains(&format!("Basis: {basis}")) && source.contains("Range: "));
        let Some(program) = compiled(&source, language) else { continue };
        let printed = program.run(&rows.iter().map(|row| row.0.clone() + "\n").collect::<String>());
        assert!(printed.lines().eq(rows.iter().map(|row| &row.1)), "{source}");
    }
}

#[test]
#[ignore = "long"]
fn emitted_formulas() {
    for name in [
        "five-pile",
        "sand",
        "misere-nim",
        "range-take",
        "subtraction",
        "staircase",
        "two-row-chomp",
    ] {
        emitted_code_is_right(&crate::support::builtin(name), Question::Outcome);
    }
    emitted_code_is_right(&crate::support::builtin("lasker"), Question::Grundy);
}

#[test]
#[ignore = "long"]
fn emitted_tables() {
    for name in ["wythoff", "fibonacci-nim", "mark-three", "kayles"] {
        emitted_code_is_right(&crate::support::builtin(name), Question::Outcome);
    }
    emitted_code_is_right(&crate::support::builtin("mark-three"), Question::Grundy);
}

#[test]
fn names_and_comments_from_the_rules_stay_harmless() {
    let rules = "# */ \"\"\" ??/ \u{202E} coding: latin-9 $RULE \\\nstate class, Ü, fn  require class + Ü >= 0\n\
        move a(x in 1..=class) { class -= 2 * x, Ü += x }  move b(x in 1..=Ü) { Ü -= 2 * x, class += x }";
    emitted_code_is_right(&Game::parse(rules).unwrap(), Question::Outcome);
}

#[test]
fn a_conjecture_comes_with_a_warning_and_no_rule_with_exit_code_3() {
    let run = nimwit(&["emit", "deleting-divisors", "--lang", "python"], "");
    assert!(run.code == 0 && run.err.contains("not proved") && run.out.contains("NOT PROVED"));
    assert_eq!(
        nimwit(&["emit", "subtract-a-square", "--lang", "cpp", "--time", "0.5"], "").code,
        3
    );
}
