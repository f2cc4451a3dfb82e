//! Random games, with a solver that shares nothing with the library.

use fastrand::Rng;
use std::collections::HashMap;
use std::rc::Rc;

const NAMES: [&str; 4] = ["a", "b", "x", "y"];

type Meaning = dyn Fn(&[i128; 4]) -> Option<i128>;

/// An expression over a, b, x and y: its text, and its value or `None` for an error.
#[derive(Clone)]
pub struct Term(pub String, Rc<Meaning>);

impl Term {
    pub fn at(&self, slots: &[i128; 4]) -> Option<i128> {
        self.1(slots)
    }
}

fn constant(value: i128) -> Term {
    Term(value.to_string(), Rc::new(move |_| Some(value)))
}

fn slot(index: usize) -> Term {
    Term(NAMES[index].into(), Rc::new(move |slots| Some(slots[index])))
}

fn floor_mod(a: i128, b: i128) -> Option<i128> {
    Some((a.checked_rem(b)? + b) % b)
}

fn binary(op: &'static str, left: Term, right: Term) -> Term {
    let text = match op {
        "min" | "max" | "gcd" => format!("{op}({}, {})", left.0, right.0),
        _ => format!("(({}) {op} ({}))", left.0, right.0),
    };
    let value = move |slots: &[i128; 4]| {
        let a = left.at(slots)?;
        if (op == "and" && a == 0) || (op == "or" && a == 1) {
            return Some(a);
        }
        let b = right.at(slots)?;
        Some(match op {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "%" => floor_mod(a, b)?,
            "/" => (a - floor_mod(a, b)?) / b,
            "&" => a & b,
            "|" => a | b,
            "^" => a ^ b,
            ">>" => a >> b,
            "<<" => a << b,
            "min" => a.min(b),
            "max" => a.max(b),
            "gcd" => {
                let (mut a, mut b) = (a.abs(), b.abs());
                while b != 0 {
                    (a, b) = (b, a % b);
                }
                a
            }
            "==" => (a == b).into(),
            "!=" => (a != b).into(),
            "<" => (a < b).into(),
            "<=" => (a <= b).into(),
            ">" => (a > b).into(),
            ">=" => (a >= b).into(),
            "divides" => (b.checked_rem(a).unwrap_or(b) == 0).into(),
            _ => b,
        })
    };
    Term(text, Rc::new(value))
}

fn unary(op: &'static str, operand: Term) -> Term {
    let text = format!("({op}({}))", operand.0);
    let value = move |slots: &[i128; 4]| {
        let a = operand.at(slots)?;
        Some(match op {
            "not " => 1 - a,
            "abs" => a.abs(),
            "lowbit" => a & -a,
            "isqrt" => a.checked_isqrt()?,
            "popcount" => u128::try_from(a).ok()?.count_ones().into(),
            "is_square" => a.checked_isqrt().is_some_and(|root| root * root == a).into(),
            "is_prime" => (a > 1 && (2..=a.isqrt()).all(|d| a % d != 0)).into(),
            _ => (a > 0 && a & (a - 1) == 0).into(),
        })
    };
    Term(text, Rc::new(value))
}

/// Makes terms over the first `slots` names. Tame ones are linear or nearly so, and never fail.
pub struct Maker<'a> {
    pub rng: &'a mut Rng,
    pub slots: usize,
    pub tame: bool,
}

impl Maker<'_> {
    fn pick<const N: usize>(&mut self, options: [&'static str; N]) -> &'static str {
        options[self.rng.usize(..N)]
    }

    pub fn number(&mut self, depth: u8) -> Term {
        match self.rng.u8(..if depth == 0 {
            3
        } else if self.tame {
            9
        } else {
            13
        }) {
            0 => constant(self.rng.i128(0..5)),
            1 | 2 => slot(self.rng.usize(..self.slots)),
            3..=5 => binary(
                self.pick(["+", "-", "min", "max"]),
                self.number(depth - 1),
                self.number(depth - 1),
            ),
            6..=8 => binary(
                self.pick(["*", "/", "%"]),
                self.number(depth - 1),
                constant(self.rng.i128(2..5)),
            ),
            9 => binary(
                self.pick([">>", "<<"]),
                self.number(depth - 1),
                constant(self.rng.i128(0..3)),
            ),
            10 => unary(
                self.pick(["abs", "abs", "lowbit", "isqrt", "popcount"]),
                self.number(depth - 1),
            ),
            11 => {
                let (test, then, other) =
                    (self.condition(depth - 1), self.number(depth - 1), self.number(depth - 1));
                let text = format!("(if {} then {} else {})", test.0, then.0, other.0);
                Term(
                    text,
                    Rc::new(move |s| if test.at(s)? == 1 { then.at(s) } else { other.at(s) }),
                )
            }
            _ => binary(
                self.pick(["*", "/", "%", "&", "|", "^", "gcd"]),
                self.number(depth - 1),
                self.number(depth - 1),
            ),
        }
    }

    pub fn condition(&mut self, depth: u8) -> Term {
        match self.rng.u8(..if self.tame { 6 } else { 9 }) {
            0 if depth > 0 => binary(
                self.pick(["and", "or"]),
                self.condition(depth - 1),
                self.condition(depth - 1),
            ),
            1 if depth > 0 => unary("not ", self.condition(depth - 1)),
            6 => unary(self.pick(["is_prime", "is_square", "is_power_of_two"]), self.number(depth)),
            7 | 8 => binary("divides", slot(self.slots - 1), self.number(depth)),
            _ => binary(
                self.pick(["==", "!=", "<", "<=", ">", ">="]),
                self.number(depth),
                self.number(depth),
            ),
        }
    }
}

struct Kind {
    /// The first and last value of x, then of y.
    choices: Vec<(Term, Term)>,
    guard: Option<Term>,
    /// The new a and b, and the number of copies.
    parts: Vec<(Term, Term, Option<Term>)>,
}

pub struct RandomGame {
    require: Option<Term>,
    stop: Option<(bool, Term)>,
    misere: bool,
    kinds: Vec<Kind>,
    memo: HashMap<[i128; 2], Option<u64>>,
}

/// A move's kind and choices, and each part with its copies.
pub type Played = (usize, Vec<i128>, Vec<([i128; 2], i128)>);

impl RandomGame {
    /// Two piles. Every move lowers `a`, or keeps it and lowers `b`.
    pub fn new(seed: u64, tame: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (misere, splits) = (rng.u8(..5) == 0, rng.u8(..5) == 0);
        let mut maker = Maker { rng: &mut rng, slots: 2, tame };
        let require = (maker.rng.u8(..5) == 0).then(|| maker.condition(1));
        let stop =
            (maker.rng.u8(..5) == 0).then(|| (!splits && maker.rng.bool(), maker.condition(1)));
        let kind = |_| {
            maker.slots = 2;
            let mut choices = Vec::new();
            for least in [1, 0].into_iter().take(maker.rng.choice([0, 1, 1, 1, 2]).unwrap()) {
                let wide = if least == 1 && !tame { 100 } else { 3 };
                let last = if maker.rng.bool() { constant(wide) } else { maker.number(1) };
                choices.push((constant(least + maker.rng.i128(0..2)), last));
                maker.slots += 1;
            }
            let guard = maker.rng.bool().then(|| maker.condition(1));
            let part = |_| {
                let step = constant(maker.rng.i128(1..4));
                let take = if choices.is_empty() {
                    step
                } else {
                    binary("*", slot(2), constant(maker.rng.i128(1..3)))
                };
                let less = |index| binary("-", slot(index), take.clone());
                let copies =
                    (splits && maker.rng.bool()).then(|| binary("%", maker.number(1), constant(3)));
                match maker.rng.u8(..6) {
                    0 | 1 => (slot(0), less(1), copies),
                    2 => (less(0), slot(1), copies),
                    3 => (less(0), less(1), copies),
                    4 => (less(0), binary("+", slot(1), constant(1)), copies),
                    _ => (less(0), binary("min", maker.number(1), constant(12)), copies),
                }
            };
            let parts = (0..1 + usize::from(splits && choices.len() == 1)).map(part).collect();
            Kind { choices, guard, parts }
        };
        let kinds = (0..3).map(kind).collect();
        Self { require, stop, misere: misere && !splits, kinds, memo: HashMap::new() }
    }

    pub fn has_values(&self) -> bool {
        !self.misere && !matches!(self.stop, Some((true, _)))
    }

    pub fn splits(&self) -> bool {
        self.kinds.iter().any(|kind| kind.parts.len() > 1 || kind.parts[0].2.is_some())
    }

    pub fn text(&self) -> String {
        let mut text =
            format!("state a, b\nending {}\n", if self.misere { "misere" } else { "normal" });
        text.extend(self.require.iter().map(|require| format!("require {}\n", require.0)));
        text.extend(
            self.stop.iter().map(|(win, test)| {
                format!("{} if {}\n", if *win { "win" } else { "lose" }, test.0)
            }),
        );
        for (index, kind) in self.kinds.iter().enumerate() {
            let choices = kind
                .choices
                .iter()
                .zip(["x", "y"])
                .map(|((from, to), name)| format!("{name} in {}..={}", from.0, to.0));
            let guard =
                kind.guard.as_ref().map_or(String::new(), |guard| format!("if {} ", guard.0));
            let parts = kind.parts.iter().map(|(a, b, copies)| {
                let copies =
                    copies.as_ref().map_or(String::new(), |copies| format!(" * ({})", copies.0));
                format!("{{ a = {}, b = {} }}{copies}", a.0, b.0)
            });
            let (choices, parts) =
                (choices.collect::<Vec<_>>().join(", "), parts.collect::<Vec<_>>().join(" + "));
            text += &format!("move m{index}({choices}) {guard}{parts}\n");
        }
        text
    }

    /// Here and below, `None` is an error in the rules.
    pub fn exists(&self, [a, b]: [i128; 2]) -> Option<bool> {
        self.require.as_ref().map_or(Some(true), |require| Some(require.at(&[a, b, 0, 0])? == 1))
    }

    /// Whether the game has stopped with a win.
    pub fn stopped(&self, [a, b]: [i128; 2]) -> Option<Option<bool>> {
        self.stop
            .as_ref()
            .map_or(Some(None), |(win, test)| Some((test.at(&[a, b, 0, 0])? == 1).then_some(*win)))
    }

    /// The parts that a move leaves, or `Some(None)` if it is illegal.
    pub fn play(&self, [a, b]: [i128; 2], index: usize, chosen: &[i128]) -> Option<Option<Played>> {
        let kind = &self.kinds[index];
        let slots = [a, b, *chosen.first().unwrap_or(&0), *chosen.get(1).unwrap_or(&0)];
        for ((from, to), value) in kind.choices.iter().zip(chosen) {
            if !(from.at(&slots)?..=to.at(&slots)?).contains(value) {
                return Some(None);
            }
        }
        if kind.guard.as_ref().map_or(Some(1), |guard| guard.at(&slots))? == 0 {
            return Some(None);
        }
        let mut parts = Vec::new();
        for (a, b, copies) in &kind.parts {
            let part = (
                [a.at(&slots)?, b.at(&slots)?],
                copies.as_ref().map_or(Some(1), |c| c.at(&slots))?,
            );
            parts.extend((part.1 > 0).then_some(part));
        }
        let mut legal = parts.iter().all(|part| part.0.iter().all(|&pile| pile >= 0));
        for part in &parts {
            legal = legal && self.exists(part.0)?;
        }
        Some(legal.then(|| (index, chosen.to_vec(), parts)))
    }

    /// The legal moves among the first `most` values of each choice.
    pub fn moves(&self, [a, b]: [i128; 2], most: usize) -> Option<Vec<Played>> {
        let mut moves = Vec::new();
        for (index, kind) in self.kinds.iter().enumerate() {
            let mut all = vec![vec![]];
            for (from, to) in &kind.choices {
                for earlier in std::mem::take(&mut all) {
                    let slots = [a, b, *earlier.first().unwrap_or(&0), 0];
                    let values = (from.at(&slots)?..=to.at(&slots)?).take(most);
                    all.extend(values.map(|value| [&earlier[..], &[value]].concat()));
                }
            }
            for chosen in all {
                moves.extend(self.play([a, b], index, &chosen)?);
            }
        }
        Some(moves)
    }

    fn result(&mut self, played: &Played) -> Option<u64> {
        played.2.iter().try_fold(0, |sum, &(state, copies)| {
            Some(sum ^ (self.value(state)? * (copies % 2) as u64))
        })
    }

    /// The Grundy value. In a game that has none, 0 still means lost.
    pub fn value(&mut self, state: [i128; 2]) -> Option<u64> {
        if !self.memo.contains_key(&state) {
            let value = self.compute(state);
            self.memo.insert(state, value);
        }
        self.memo[&state]
    }

    fn compute(&mut self, state: [i128; 2]) -> Option<u64> {
        if let Some(win) = self.stopped(state)? {
            return Some(win.into());
        }
        let results: Vec<_> =
            self.moves(state, usize::MAX)?.iter().map(|m| self.result(m)).collect::<Option<_>>()?;
        if self.misere && results.is_empty() {
            Some(1)
        } else {
            (0..).find(|value| !results.contains(value))
        }
    }

    /// The moves to a result of this value.
    pub fn moves_to(&mut self, state: [i128; 2], target: u64) -> Vec<Played> {
        let moves = if self.stopped(state) == Some(None) {
            self.moves(state, usize::MAX).unwrap()
        } else {
            vec![]
        };
        moves.into_iter().filter(|played| self.result(played) == Some(target)).collect()
    }
}

/// One of the library's moves, in the form used here.
pub fn played(found: &nimwit::Move) -> Played {
    let wide = |number: &nimwit::Int| i128::try_from(number).unwrap();
    let parts = found
        .to
        .iter()
        .map(|part| ([wide(&part.state[0]), wide(&part.state[1])], wide(&part.copies)));
    (
        found.name[1..].parse().unwrap(),
        found.with.iter().map(|choice| wide(&choice.1)).collect(),
        parts.collect(),
    )
}
