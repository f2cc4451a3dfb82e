//! Emits programs for seeded random problems, with awkward names and limits, and compares each
//! with `solve` at the edges of its limits.
#![cfg(unix)]

use crate::lists::RandomGame;
use crate::support::by_work;
use crate::support::programs::{LANGUAGES, compiled_with_warnings};
use fastrand::Rng;
use nimwit::{Budget, EmitOptions, ErrorKind, Game, PrintedMoves, Question, Solver};
use std::collections::BTreeMap;
use std::time::Duration;

/// Keywords, macros and library names, and the words that programs use for themselves.
const NAMES: &str = "next reduce stack memo key known value depth put_off waiting look_up search \
    wins grundy answer result calls fields line numbers element case_number output main moves part \
    target options mex total count gcd isqrt lowbit fail read_number has_field sys array range int \
    list print std errno linux stdin class fn self lambda type is as i j x y next_n nim_sum chosen \
    N K Ü x_ a__b heap text number position List Number Memo f_at";

/// Bounds on either side of each width of word.
const HUGE: [u128; 9] = [
    (1 << 31) - 1,
    1 << 32,
    10u128.pow(12),
    10u128.pow(18),
    (1 << 63) - 1,
    1 << 64,
    10u128.pow(30),
    (1 << 126) - 1,
    u128::MAX / 2 + 1,
];

/// Games that have a rule at any size, on the numbers `A` and `B` with the choice `X`.
const WITH_RULES: &[&str] = &[
    "state A  move m(X in 1..=@) { A -= X }",
    "state A  ending misere  move m(X in {1, @ + 1}) { A -= X }",
    "state A  move m(X in {1, 3, @ + 3}) { A -= X }",
    "state A  move m(X in 1..=A) { A -= X }  move s(X in 1..A) { A = X } + { A = A - X }",
    "state A  move m(X in 1..=2, l in 0..=A - X) { A = l } + { A = A - X - l }",
    "state A, B  move m(X in 1..=A) { A -= X }  move n(X in 1..=@) { B -= X }",
    "state A, B  move m(X in 1..=A) { A -= X }  move n(X in 1..=B) { B -= X }  move o(X in 1..=min(A, B)) { A -= X, B -= X }",
    "state A, B  move m(X in 1..=B) { A -= X }",
    "state A, C = max(A - 1, 0)  move m(X in 1..=min(A, C)) { A -= X, C = 2 * X }",
    "state A, B  move m(X in {B * @, B + 1}) if A > 0 { A -= 1 }",
    "state A, B  win if A > B + @  move m(X in 1..=2) { B -= X }",
    "state A, B, C = 0  move m(X in 1..=min(A, B)) if X divides C { A -= X, C = X }",
];

/// Moves that lower `A` and have no pattern. `C` is a number that starts at 1, and `F` is a `def`.
const WITHOUT_RULES: &[&str] = &[
    "(X in 1..=3) if (A * A + B) % 7 != X { A -= X }",
    "(X in {1, F(A + B) % 9 + 1}) { A -= X }",
    "(X in 1..=2) if is_prime(A + X * B) or X == 1 { A -= X, C = X }",
    "(X in 1..=2) if (A + C) % 5 != 0 { A -= X, C = (C * 1e17 + B) % 3 }",
    "if A > 0 and (isqrt(A) + C) % 3 > 0 { A = A / 2 }",
    "(X in 2..=A) if X divides A and X < 9 { A = A / X, C = C % 2 }",
    "if A > @ and popcount(A ^ B) % 2 == 0 { A -= @, C += 1 }",
];
const DEFS: &[&str] = &[
    "def F(X) = if X == 0 then 0 else X % 10 + F(X / 10)",
    "def F(X) = if X < 3 then X else 2 * F(X / 2 - 1) % 11 + 1",
    "def F(X) = if X < 2 then 1 else if X % 2 == 0 then F(X / 2) + 1 else F((X - 1) / 3) * 2",
];

struct Problem {
    rules: String,
    /// Each case as the file gives it, and as `solve` takes it.
    cases: Vec<(String, String)>,
    head: &'static str,
    /// What `zeros:` ends with.
    zeros: String,
    is_sum: bool,
}

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

/// One of the ways to say that a number is at most `most`.
fn at_most(rng: &mut Rng, name: &str, most: u128) -> String {
    let forms = [
        format!("{name} <= {most}"),
        format!("{most} + 1 > {name}"),
        format!("{name} in 0..={most}"),
        format!("not ({name} > {most})"),
        format!("{name} * {name} <= {most} * {most}"),
        format!("({name} < 2 or 3 * {name} <= 3 * {most})"),
    ];
    forms[rng.usize(..forms.len())].clone()
}

/// With a game that has a rule, or else with one that must be searched.
fn on_numbers(rng: &mut Rng, game: Option<&str>) -> Problem {
    let mut rules = game.unwrap_or_default().to_owned();
    let mut bounds = [pick(rng, &HUGE), pick(rng, &HUGE)];
    if game.is_none() {
        let ending = pick(rng, &["", "", "ending misere"]);
        rules = format!("{}  state A, B, C = 1  {ending}", pick(rng, DEFS));
        for name in ["m", "n"] {
            rules += &format!("\nmove {name} {}", pick(rng, WITHOUT_RULES));
        }
        bounds = [pick(rng, &[40, 250, 3000, 20_000]), pick(rng, &[3, 1000, 1 << 32])];
    }
    let given = &["A", "B"][..if rules.contains('B') { 2 } else { 1 }];
    let is_sum = !rules.contains("win if") && !rules.contains("misere") && rng.u8(..3) == 0;
    let (head, least) = (pick(rng, &["T:", "eof:", "zeros:"]), rng.u128(1..3));
    for (name, &most) in given.iter().zip(&bounds) {
        rules += &format!("\nlimits {least} <= {name} and {}", at_most(rng, name, most));
    }
    let items = given.join(" ");
    let (case, zeros) = match is_sum {
        true => (format!("P / ({items} /)[P]"), "0".to_owned()),
        false => (items, "0 ".repeat(given.len())),
    };
    rules += &format!("\ninput \"{head} {case}\"  output \"W {{case}}\", \"L {{case}}\"");
    rules += if is_sum { "\nlimits 1 <= P <= 2" } else { "" };
    rules += if head == "T:" { "\nlimits T <= 20" } else { "" };

    let mut names: Vec<_> = NAMES.split_whitespace().collect();
    rng.shuffle(&mut names);
    let constant = rng.u8(2..6).to_string();
    let (rules, lines) = rules.split_once("output").unwrap();
    let (output, limits) = lines.split_once('\n').unwrap_or((lines, ""));
    let named = |c: char| match "ABCXFTP".find(c) {
        Some(at) => names[at].to_owned(),
        None if c == '@' => constant.clone(),
        None => c.to_string(),
    };
    let rules = format!("{rules}{limits}").chars().map(named).collect::<String>();

    let mut part = || {
        let edge = |&most: &u128| {
            let near =
                [least + rng.u128(..3), most, most, most - rng.u128(..2), rng.u128(least..=most)];
            pick(rng, &near).clamp(least, most).to_string()
        };
        bounds[..given.len()].iter().map(edge).collect::<Vec<_>>().join(" ")
    };
    let case = |_| match (part(), part(), is_sum) {
        (a, b, true) => (format!("2\n{a}\n{b}"), format!("{{{a}}} + {{{b}}}")),
        (only, ..) => (only.clone(), only),
    };
    let cases = (0..16).map(case).collect();
    Problem { rules: format!("{rules}\noutput{output}"), cases, head, zeros, is_sum }
}

/// A game with lists, words, splits and `def`s, within small limits.
fn on_lists(rng: &mut Rng) -> Problem {
    let text = RandomGame::new(rng.u64(..)).text();
    let game = Game::parse(&text).unwrap();
    let state = text.lines().find(|line| line.contains("state ")).unwrap();
    let has_number = state.contains("state n");
    let array = game.variables().into_iter().find(|it| it.name == "p");
    let array = array.filter(|_| !state.contains("for z in 0..n]"));
    let fixed = (2..7).find(|length| state.contains(&format!("p[{length}]")));
    let (mut format, mut limits) = (String::from("T:"), String::from("T <= 20"));
    if has_number {
        (format, limits) = (format + " n", limits + " and n <= 4");
    }
    if array.is_some() {
        format += if fixed.is_some() { " p" } else { " L / p[L]" };
        limits += " and len(p) <= 6 and all(e <= 3 for e in p) and sum(p) <= 6";
    }
    let letters: Vec<char> = game.alphabet().chars().collect();
    let is_word = array.as_ref().is_some_and(|array| array.is_word);
    let case = |_| {
        let number =
            if has_number { pick(rng, &[0, 1, 3, 4, 4]).to_string() } else { String::new() };
        if array.is_none() {
            return (number.clone(), number);
        }
        let length = fixed.unwrap_or(pick(rng, &[0, 1, 2, 4, 6]));
        let (mut left, most) = (6, if is_word { letters.len().min(4) - 1 } else { 3 });
        let mut elements = vec![0; length];
        for element in &mut elements {
            *element = rng.usize(..=most.min(left));
            left -= *element;
        }
        rng.shuffle(&mut elements);
        let count = if fixed.is_some() { String::new() } else { length.to_string() };
        if is_word {
            let word: String = elements.iter().map(|&at| letters[at]).collect();
            return (format!("{number} {count}\n{word}"), format!("{number} \"{word}\""));
        }
        let elements = elements.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
        (format!("{number} {count}\n{elements}"), format!("[{number} {elements}]"))
    };
    let cases = (0..16).map(case).collect();
    let rules =
        format!("{text}limits {limits}\ninput \"{format}\"\noutput \"W {{case}}\", \"L {{case}}\"");
    Problem { rules, cases, head: "T:", zeros: String::new(), is_sum: false }
}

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
fn compare(seed: u64, tally: &mut BTreeMap<&'static str, usize>) {
    let rng = &mut Rng::with_seed(seed);
    let turn = seed as usize / 3;
    // Where there is no rule, seeking one takes most of the time, so the languages take turns.
    let (problem, languages) = match seed % 3 {
        0 => (on_numbers(rng, Some(WITH_RULES[turn % WITH_RULES.len()])), &LANGUAGES[..]),
        1 => (on_numbers(rng, None), &LANGUAGES[turn % 3..][..1]),
        _ => (on_lists(rng), &LANGUAGES[..]),
    };
    let printed = pick(rng, &[PrintedMoves::None, PrintedMoves::All]);
    let context = format!("seed {seed}, {printed:?}:\n{}", problem.rules);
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
const KINDS: [&str; 8] = [
    "Basis: proved",
    "itself searches",
    "put_off",
    "_step(",
    "__int128",
    "i128",
    "NEXT[",
    "solutions(",
];

fn tally_of(seeds: std::ops::Range<u64>) -> BTreeMap<&'static str, usize> {
    let mut tally = BTreeMap::new();
    seeds.for_each(|seed| compare(seed, &mut tally));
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
    let tally = tally_of(3..39);
    assert!(KINDS.iter().all(|kind| tally.contains_key(kind)), "{tally:?}");
    assert!(KINDS[..2].iter().all(|kind| tally[kind] >= 20), "{tally:?}");
}
