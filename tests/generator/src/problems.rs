//! Problems with awkward names and limits, and test cases at the edges of those limits.

use super::Generator;
use super::lists::{Array, ListGame};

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

pub struct Problem {
    pub rules: String,
    /// Each case as the file gives it, and as `solve` takes it.
    pub cases: Vec<(String, String)>,
    pub head: &'static str,
    /// What `zeros:` ends with.
    pub zeros: String,
    pub is_sum: bool,
}

impl Generator {
    /// With one of the games that have a rule. Consecutive turns go through them all.
    pub fn problem_with_rule(&mut self, turn: usize) -> Problem {
        self.on_numbers(Some(WITH_RULES[turn % WITH_RULES.len()]))
    }

    pub fn problem_to_search(&mut self) -> Problem {
        self.on_numbers(None)
    }

    /// One of the ways to say that a number is at most `most`.
    fn at_most(&mut self, name: &str, most: u128) -> String {
        let forms = [
            format!("{name} <= {most}"),
            format!("{most} + 1 > {name}"),
            format!("{name} in 0..={most}"),
            format!("not ({name} > {most})"),
            format!("{name} * {name} <= {most} * {most}"),
            format!("({name} < 2 or 3 * {name} <= 3 * {most})"),
        ];
        self.pick(&forms)
    }

    /// With a game that has a rule, or else with one that must be searched.
    fn on_numbers(&mut self, game: Option<&str>) -> Problem {
        let mut rules = game.unwrap_or_default().to_owned();
        let mut bounds = [self.pick(&HUGE), self.pick(&HUGE)];
        if game.is_none() {
            let ending = self.pick(&["", "", "ending misere"]);
            rules = format!("{}  state A, B, C = 1  {ending}", self.pick(DEFS));
            for name in ["m", "n"] {
                rules += &format!("\nmove {name} {}", self.pick(WITHOUT_RULES));
            }
            bounds = [self.pick(&[40, 250, 3000, 20_000]), self.pick(&[3, 1000, 1 << 32])];
        }
        let given = &["A", "B"][..if rules.contains('B') { 2 } else { 1 }];
        let is_sum = !rules.contains("win if") && !rules.contains("misere") && self.one_in(3);
        let (head, least) = (self.pick(&["T:", "eof:", "zeros:"]), self.between(1, 2));
        for (name, &most) in given.iter().zip(&bounds) {
            rules += &format!("\nlimits {least} <= {name} and {}", self.at_most(name, most));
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
        self.shuffle(&mut names);
        let constant = self.between(2, 5).to_string();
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
                let near = [
                    least + self.between(0, 2),
                    most,
                    most,
                    most - self.between(0, 1),
                    self.between(least, most),
                ];
                self.pick(&near).clamp(least, most).to_string()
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
    pub fn problem_on_lists(&mut self) -> Problem {
        let game = ListGame::new(self.clone());
        let (text, has_number) = (game.text(), game.has_number);
        let has_array = matches!(game.array, Array::Fixed(_) | Array::Free);
        let fixed = if let Array::Fixed(length) = game.array { Some(length) } else { None };
        *self = game.random;
        let (mut format, mut limits) = (String::from("T:"), String::from("T <= 20"));
        if has_number {
            (format, limits) = (format + " n", limits + " and n <= 4");
        }
        if has_array {
            format += if fixed.is_some() { " p" } else { " L / p[L]" };
            limits += " and len(p) <= 6 and all(e <= 3 for e in p) and sum(p) <= 6";
        }
        let letters: Vec<char> = game.alphabet.chars().collect();
        let is_word = !letters.is_empty();
        let case = |_| {
            let number =
                if has_number { self.pick(&[0, 1, 3, 4, 4]).to_string() } else { String::new() };
            if !has_array {
                return (number.clone(), number);
            }
            let length = fixed.unwrap_or(self.pick(&[0, 1, 2, 4, 6]));
            let (mut left, most) = (6, if is_word { letters.len().min(4) - 1 } else { 3 });
            let mut elements = vec![0; length];
            for element in &mut elements {
                *element = self.below(most.min(left) + 1);
                left -= *element;
            }
            self.shuffle(&mut elements);
            let count = if fixed.is_some() { String::new() } else { length.to_string() };
            if is_word {
                let word: String = elements.iter().map(|&at| letters[at]).collect();
                return (format!("{number} {count}\n{word}"), format!("{number} \"{word}\""));
            }
            let elements = elements.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
            (format!("{number} {count}\n{elements}"), format!("[{number} {elements}]"))
        };
        let cases = (0..16).map(case).collect();
        let rules = format!(
            "{text}limits {limits}\ninput \"{format}\"\noutput \"W {{case}}\", \"L {{case}}\""
        );
        Problem { rules, cases, head: "T:", zeros: String::new(), is_sum: false }
    }
}
