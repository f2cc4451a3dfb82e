//! Counting sums of several heaps, and testing a program on them.

use crate::support::{builtin, exact, nimwit, solver, with_rules};
use nimwit::{Basis, CountOptions, Game, Int, Outcome, Question, Region};

const DIVISOR_PAIRS: &str = "state n  require n >= 2
    move cut(a in 2..n, b in a..n) if a divides n and b divides n { n = a } + { n = b }";

#[test]
fn project_euler_550_counts_its_lists_of_heaps() {
    for (most, heaps, count) in [("10", "5", "40085"), ("4", "2", "4")] {
        let arguments = ["count", "GAME", "--max", most, "--length", heaps, "--winning"];
        let run = with_rules(DIVISOR_PAIRS, &arguments, "");
        assert_eq!(
            (run.out, run.err),
            (format!("{count} winning positions (searched)\n"), "".into())
        );
    }
}

#[test]
fn sums_are_counted_as_if_each_were_solved() {
    let misere = "state n  ending misere  move take(x in 1..=2) { n -= x }";
    let parsed = [misere, DIVISOR_PAIRS].map(|rules| Game::parse(rules).unwrap());
    for game in [builtin("kayles"), builtin("nim")].into_iter().chain(parsed) {
        let solver = exact(&game);
        let mut lists = vec![Vec::new()];
        for parts in 1..=3 {
            let longer =
                |list: &Vec<u32>| [2, 3, 5, 6, 8, 9].map(|heap| [&list[..], &[heap]].concat());
            lists = lists.iter().flat_map(longer).collect();
            for outcome in [Outcome::Win, Outcome::Lose] {
                let has_outcome = |list: &&Vec<u32>| {
                    let position = game.position_of(list.iter().map(|&heap| vec![heap.into()]));
                    solver.solve(&position.unwrap(), Question::Outcome).unwrap().outcome()
                        == outcome
                };
                let wanted: Vec<_> = lists.iter().filter(has_outcome).collect();
                let sum: i64 = wanted.iter().copied().flatten().map(|&n| 4 - i64::from(n)).sum();
                let region = Region::up_to(9).only("n >= 2 and n % 3 != 1");
                let found = solver
                    .count(&region, &CountOptions::new(outcome).sum("4 - n").parts(parts))
                    .unwrap();
                assert_eq!((found.count, found.sum), (wanted.len().into(), Some(sum.into())));
            }
        }
    }
}

#[test]
fn sums_of_huge_heaps_are_counted_from_a_rule() {
    // Each Grundy value is as common as any other, so one choice of the last heap's value loses.
    for (name, parts, lost) in [("one-to-three", 3, 1u128 << 118), ("nim", 3, 1 << 80)] {
        let region = Region::up_to((1u64 << 40) - 1);
        let found = solver(&builtin(name))
            .count(&region, &CountOptions::new(Outcome::Lose).parts(parts))
            .unwrap();
        assert_eq!((found.count, found.basis), (Int::from(lost), Basis::Proved), "{name}");
    }
}

#[test]
fn a_period_counts_what_search_does() {
    for name in ["kayles", "octal:0.07"] {
        let (proved, searched) = (solver(&builtin(name)), solver(&builtin(name)));
        proved.prove(Question::Grundy).unwrap();
        for most in [0, 5, 70, 71, 500] {
            let by_period = proved
                .count(&Region::up_to(most), &CountOptions::new(Outcome::Win).parts(4))
                .unwrap();
            let one_by_one = Region::up_to(most).only("n >= 0");
            let by_search =
                searched.count(&one_by_one, &CountOptions::new(Outcome::Win).parts(4)).unwrap();
            assert_eq!(by_period.count, by_search.count, "{name} {most}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_program_is_tried_on_as_many_heaps_as_asked() {
    let check = |value: &str| {
        let program = format!("while read a b c; do echo $(({value} != 0)); done");
        nimwit(
            &["check", "one-to-three", "--length", "3", "--time", "60", "--program", &program],
            "",
        )
    };
    let adding = check("(a % 4 + b % 4 + c % 4) % 4");
    assert_eq!((adding.code, adding.out.matches(" + ").count()), (1, 2), "{}", adding.out);
    let right = check("(a % 4 ^ b % 4 ^ c % 4)");
    assert_eq!((right.code, &*right.err), (0, ""), "{}", right.out);
}
