//! The `judge` command.

use crate::support::{finish, nimwit, saved_forms, start};
use std::io::{BufRead, BufReader, Write};

const FIVE_PILE: [&str; 2] = ["judge", "five-pile"];
const SAND: [&str; 2] = ["judge", "sand"];

#[test]
fn the_contest_cases_however_they_are_saved() {
    let five_pile = "{}\n{}\n{3, 0, 0, 0, 0, 0, 0, 5, 0, 0, 0, 0, 0, 0, 11}\n\
        {0, 0, 0, 14, 0, 0, 6, 6, 6, 0}\n\
        {1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 3, 3, 3}\n{0, 1234567890121, 0, 0, 0}\n";
    for (command, expected) in [(FIVE_PILE, five_pile), (SAND, "Alice\nBob\nAlice\n")] {
        let path = format!("examples/input/{}.txt", command[1]);
        assert_eq!(nimwit(&[command[0], command[1], &path], "").out, expected);
        for form in saved_forms(&std::fs::read_to_string(path).unwrap()) {
            let run = nimwit(&command, form);
            assert_eq!((run.code, &*run.out, &*run.err), (0, expected, ""));
        }
    }
    let sevens = "{7, 0, 0, 0, 0, 0, 7, 0, 0, 0, 0, 0, 7, 0, 0, 0, 0, 0, 7, 0, 0, 0, 0, 0, 7, \
        7, 7, 7, 0, 0, 0, 7, 7, 7, 0, 0, 0, 7, 7, 7, 7, 7, 7, 7, 7}\n";
    assert_eq!(nimwit(&FIVE_PILE, "7 7 7 7 7").out, sevens);
}

#[test]
fn bad_input_names_its_line_after_the_answers_that_are_due() {
    for good in [1, 100_000] {
        let piles = "0 0 0 7 7\n".repeat(good);
        let sand = |total: usize, rest: &str| format!("{total}\n{}{rest}", "4 3\n".repeat(good));
        for (command, input, line, cause) in [
            (FIVE_PILE, piles.clone() + "1 2 -3 4 5\n" + &piles, 1, "`-3` is negative"),
            (FIVE_PILE, piles.clone() + "1 2 3.5 4 5\n", 1, "`3.5` is fractional"),
            (FIVE_PILE, piles.clone() + "\n1 2 3 4 18446744073709551616", 2, "too large"),
            (FIVE_PILE, piles.clone() + "1 2 3 4\n", 1, "expected 5 piles, found 4"),
            (FIVE_PILE, piles.clone() + "1 2 3 4 5 6\n", 1, "expected 5 piles, found 6"),
            (FIVE_PILE, piles.clone() + "1,234 5 6 7\n", 1, "one number or two"),
            (FIVE_PILE, piles.clone() + "1,,2,3,4,5\n", 1, "missing beside a comma"),
            (FIVE_PILE, piles.clone() + "{1 2 3 4 5\n", 1, "does not end with `}`"),
            (FIVE_PILE, piles.clone() + "1 2 3 4 \u{1B}x\n", 1, "`\\u{1b}x` is not a whole number"),
            (FIVE_PILE, piles.clone() + &"1".repeat(3 << 20), 1, "longer than"),
            (SAND, sand(good, "\n1 1\n"), 3, "more cases than T"),
            (SAND, sand(good + 1, ""), 1, "fewer cases than T"),
            (SAND, sand(good + 1, "1\n"), 2, "expected 2 numbers, n and k, found 1"),
        ] {
            let run = nimwit(&command, input);
            assert_eq!((run.code, run.out.lines().count()), (2, good), "{cause}");
            let place = format!("line {}:", good + line);
            assert!(run.err.contains(&place) && run.err.contains(cause), "{}", run.err);
        }
    }
    assert!(nimwit(&SAND, "").err.contains("count of cases T"));
    assert!(nimwit(&["judge", "sand", "no-such-file"], "").err.contains("no-such-file"));
}

#[test]
fn a_line_is_answered_before_the_next_is_typed() {
    for (command, typed, answer) in [(FIVE_PILE, "0 0 0 1 1\n", "{}"), (SAND, "2\n4 3\n", "Bob")] {
        let mut child = start(&command);
        child.stdin.as_mut().unwrap().write_all(typed.as_bytes()).unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(lines.next().unwrap().unwrap(), answer);
        child.wait().unwrap();
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = start(&FIVE_PILE);
    drop(child.stdout.take());
    let run = finish(child, "1 2 3 4 5\n".repeat(200_000));
    assert_eq!((run.code, &*run.err), (0, ""));
}
