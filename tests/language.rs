//! What the rules language means, and what it says about mistakes.

mod support;

use nimwit::{ErrorKind, Game, Outcome, Question, Setup};
use support::solve;

/// The value of an expression, read off a starting value.
fn value(expression: &str) -> nimwit::Result<String> {
    let game = Game::parse(&format!("param s = {{4, 2, 4}} state p[], v = 1000 + ({expression})"))?;
    let value = game.position("3 5 6")?.parts()[0][3].to_string();
    Ok((value.parse::<i128>().unwrap() - 1000).to_string())
}

#[test]
fn expressions() {
    for (expression, expected) in [
        ("-7 / 2", "-4"),
        ("-7 % 2", "1"),
        ("7 % -2", "-1"),
        ("-2 ** 2", "-4"),
        ("2 ** 3 ** 2", "512"),
        ("1 + 2 << 3 & 28 ^ p[0] | 64", "91"),
        ("10 - 1 - 2 + 3 - 4", "6"),
        ("1e3 + 1_0", "1010"),
        ("2 ** 64 * 2 ** 64 / 2 ** 126", "4"),
        ("(-1) ** (10 ** 30 + 1)", "-1"),
        ("0 ** 0", "1"),
        ("-1 >> 10 ** 30", "-1"),
        ("0 << 10 ** 30", "0"),
        ("isqrt(10 ** 40) / 1e19", "10"),
        ("lowbit(12) + lowbit(0) + trailing_zeros(0) + bit_length(0)", "4"),
        ("popcount(2 ** 99 - 1)", "99"),
        ("sum(p) + xor(p) + min(p) + max(p) + len(p)", "26"),
        ("gcd(-12, 18, 0)", "6"),
        ("sum(s) + len(s)", "8"),
        ("sum(i * j for i in 0..3 for j in i..=2)", "7"),
        ("count(x divides 0 for x in {0, 3, 3})", "2"),
        ("if 1 <= p[0] < 4 != 5 then 1 else 0", "1"),
        ("if 0 divides 3 or 4 in s then 1 else 0", "1"),
        ("if 1 > 2 and 1 / 0 == 0 then 1 else 2", "2"),
        ("if not any(i > 0 for i in 5..1) then 1 else 0", "1"),
        ("p[2] % 4 ^ 1", "3"),
        ("count(is_square(-4), is_prime(2), is_power_of_two(0))", "1"),
    ] {
        assert_eq!(value(expression).unwrap(), expected, "{expression}");
    }
    assert_eq!(value(&["1"; 5000].join(" + ")).unwrap(), "5000");
    assert_eq!(value(&format!("{}1{}", "abs(".repeat(250), ")".repeat(250))).unwrap(), "1");
}

#[test]
fn faults_in_evaluation_name_the_move_its_choices_and_the_position() {
    for (result, cause) in [
        ("{ p[0] = 1 / (x - 2) + 1 }", "division by zero"),
        ("{ p[0] = p[0 - x / 2] }", "index -1 is out of range"),
        ("{ p[x] = 0 }", "index 2 is out of range"),
        ("{ p[0] = 2 ** (1 - x) }", "exponent is negative"),
        ("{ p[0] = 1 << (1 - x) }", "shift is negative"),
        ("{ p[0] = isqrt(1 - x) }", "`isqrt` is negative"),
        ("{ p[0] = 0 } * (1 - x)", "copies is negative"),
        ("{ p[0] = min(i for i in x..2) }", "`min` of nothing"),
        ("{ p[0] = 0, p[2 - x] = 0 }", "`p[0]` is assigned twice"),
    ] {
        let rules = format!("state p[2]\nmove bad(x in 2..=2) {result}");
        let error = solve(&rules, "3 4", Question::Outcome).unwrap_err().to_string();
        assert!(
            error.contains("line 2: in move bad(x = 2) at p = [3, 4]") && error.contains(cause),
            "{error}"
        );
    }
    let cycle =
        solve("state n  move down { n -= 1 }  move up if n == 1 { n = 3 }", "5", Question::Outcome);
    assert!(cycle.unwrap_err().to_string().ends_with("(n = 3) -> (n = 2) -> (n = 1) -> (n = 3)"));
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (line, advice) in [
        ("move a if n > 1 && n < 5 { n -= 1 }", "write `and`"),
        ("move a if n > 1 || n < 5 { n -= 1 }", "write `or`"),
        ("move a if !(n > 1) { n -= 1 }", "write `not`"),
        ("move a if n = 1 { n -= 1 }", "write `==`"),
        ("move a if n ≤ 1 { n -= 1 }", "write `<=`"),
        ("move a { n = n // 2 }", "write `/`"),
        ("move a { n /= 2 }", "n = n / 2"),
        ("move a { n -= 2 * 10^6 }", "write `**`"),
        ("move a { n -= 10 ^ 6 }", "write `**`"),
        ("move a { n -= 1; }", "comma"),
        ("move a { n -= 2n }", "2 * x"),
        ("move a { N -= 1 }", "did you mean `n`"),
        ("move a { n -= isqt(n) }", "did you mean `isqrt`"),
        ("mvoe a { n -= 1 }", "did you mean `move`"),
        ("move win { n -= 1 }", "reserved word"),
        ("move a(x in [1, 2]) { n -= x }", "a..=b"),
        ("move a(n in 1..3) { n -= 1 }", "already declared"),
        ("move a(x in 1..3) { x -= 1 }", "not a state variable"),
        ("move a { n -= 1, n -= 2 }", "assigned twice"),
        ("move a if n % 2 { n -= 1 }", "expected a condition"),
        ("move a { n -= n > 1 }", "expected a number"),
        ("move a { n -= 1", "found the end"),
        ("ending misere  move a { n = 0 } * 2", "no sums"),
        ("state p[], q", "must be the last"),
        ("state m = m + 1", "no value yet"),
        ("state p[10 ** 9]", "from 0 to 1000000"),
        ("param n = 3", "declared twice"),
        ("require n > 0 $", "U+0024"),
        (&format!("require {}", "(".repeat(100_000)), "at most 256 deep"),
        (&format!("require {}n", "-".repeat(100_000)), "at most 256 deep"),
        (&format!("require 0 < {}", ["n"; 100_000].join(" * ")), "at most 256 deep"),
    ] {
        let error = Game::parse(&format!("state n\n{line}\n")).unwrap_err().to_string();
        assert!(
            error.contains("line 2") && error.contains(advice) && error.contains('^'),
            "{error}"
        );
        assert!(error.len() < 2000);
    }
    assert!(Game::parse("move a { n -= 1 }").unwrap_err().to_string().contains("no `state`"));
    assert!(Game::parse(&" ".repeat(2 << 20)).unwrap_err().to_string().contains("limit"));
    assert_eq!(
        Game::parse("param t = 9 ** 9 ** 9 ** 9  state n").unwrap_err().kind(),
        ErrorKind::Unsettled
    );
}

#[test]
fn positions() {
    let read = |game, text| {
        Game::builtin(game).unwrap().position(text).map(|p| format!("{:?}", p.parts()))
    };
    for (game, text, expected) in [
        ("nim", "3, 4 + 5", "[[3], [4], [5]]"),
        ("nim", "{10^3} + 1_000 1e3 # 三", "[[1000], [1000], [1000]]"),
        ("sand", "[3，\u{A0}5] + 4 7", "[[3, 5, 0], [4, 7, 0]]"),
        ("not-the-same-pile", "1 2 + {}", "[[1, 2, 2], [0]]"),
    ] {
        assert_eq!(read(game, text).unwrap(), expected);
    }
    for (game, text, cause) in [
        ("nim", "10^18 + 1", "ambiguous"),
        ("nim", "1e18+1", "ambiguous"),
        ("nim", "1,000", "one number or two"),
        ("nim", "-1", "negative"),
        ("nim", "1.5", "fractional"),
        ("nim", "3 +", "missing"),
        ("nim", "", "found 0"),
        ("sand", "1 2 3", "expected 2 numbers (n, k), found 3"),
        ("divisor-nim", "0", "require `n >= 1`"),
        ("misere-nim", "1 + 2", "normal ending"),
        ("nim", "9^99999999999", "not settled within"),
    ] {
        assert!(read(game, text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn settings_stops_and_copies() {
    let game = Setup::builtin("sand").unwrap().set("last", "6").build().unwrap();
    assert_eq!(format!("{:?}", game.position("4 9").unwrap().parts()), "[[4, 9, 6]]");
    let misspelt = Setup::builtin("subtraction").unwrap().set("amount", "1,4").build();
    assert!(misspelt.unwrap_err().to_string().contains("did you mean `amounts`"));

    let stops = "state n  win if n == 2  lose if n <= 3  move take { n -= 1 }";
    let outcomes = ["2", "3", "4"].map(|n| solve(stops, n, Question::Outcome).unwrap().outcome());
    assert_eq!(outcomes, [Outcome::Win, Outcome::Lose, Outcome::Win]);
    assert!(solve(stops, "2", Question::Grundy).is_err());

    let towers = "state n  move cut(k in 2..=n) if k divides n { n = n / k } * k";
    let values = ["1", "2", "9", "12"]
        .map(|n| solve(towers, n, Question::Grundy).unwrap().grundy().unwrap().to_string());
    assert_eq!(values, ["0", "1", "2", "2"]);
}
