//! Problems whose usual solution is a table: over prefixes, intervals, heaps, cells, circles and boards.

use super::Generator;

pub struct TableProblem {
    /// With `limits`, `input` and perhaps `print`.
    pub rules: String,
    /// Some files.
    pub inputs: Vec<String>,
}

/// A state and what can be said of it. Each move has its choices, its guard and its result.
struct Shape {
    state: &'static str,
    moves: &'static [[&'static str; 3]],
    /// Numbers that cannot fail: in any state, and where the move with the choice `x` is legal.
    terms: &'static [&'static str],
    points: &'static [&'static str],
    /// Another start, for each `j` below `n`.
    start: &'static str,
    is_endless: bool,
}

const PLAIN: Shape =
    Shape { state: "", moves: &[], terms: &[], points: &["x", "1"], start: "", is_endless: false };

const SHAPES: [Shape; 11] = [
    Shape {
        state: "i = 0",
        moves: &[
            ["x in 1..=k", "i + x <= n", "{ i += x }"],
            ["x in 1..=n - i", "", "{ i += x }"],
            ["x in 2..=min(k + 1, n - i)", "", "{ i += x }"],
            ["x in {1, 3}", "i + x <= n", "{ i += x }"],
            ["x in 1..=n", "x * x <= n - i", "{ i += x * x }"],
        ],
        terms: &["i", "n - i", "sum(a[i..])", "k"],
        points: &[
            "sum(a[i..i + x])",
            "a[i + x - 1]",
            "a[i]",
            "x",
            "sum(a[..i + x])",
            "x * a[i]",
            "max(a[i..i + x])",
        ],
        start: "i = j",
        ..PLAIN
    },
    Shape {
        state: "i = 0, last = 1",
        moves: &[
            ["x in 1..=2 * last", "i + x <= n", "{ i += x, last = x }"],
            ["x in 1..=2 * last", "i + x <= n", "{ i += x, last = max(last, x) }"],
            ["x in last..=last + 1", "i + x <= n", "{ i += x, last = x }"],
            ["x in 1..=k", "x != last and i + x <= n", "{ i += x, last = x }"],
        ],
        terms: &["i", "last", "i + last"],
        points: &["sum(a[i..i + x])", "x", "last", "a[i]"],
        start: "i = j",
        ..PLAIN
    },
    Shape {
        state: "l = 0, r = n",
        moves: &[
            ["x in {1}", "l < r", "{ l += 1 }"],
            ["x in {1}", "l < r", "{ r -= 1 }"],
            ["x in 1..=r - l", "", "{ l += x }"],
            ["x in 1..=r - l", "", "{ r -= x }"],
            ["x in 1..=k", "l + 2 * x <= r", "{ l += x, r -= x }"],
        ],
        terms: &["l", "r - l", "sum(a[l..r])", "r"],
        points: &["a[l]", "a[r - 1]", "sum(a[l..l + x])", "sum(a[r - x..r])", "sum(a[l + x..r])"],
        start: "l = j",
        ..PLAIN
    },
    Shape {
        state: "p[] signed = a",
        moves: &[
            ["x in {1}", "len(p) > 0", "{ p = p[1..] }"],
            ["x in 1..=min(k, len(p))", "", "{ p = p[..len(p) - x] }"],
            ["x in 1..=len(p)", "", "{ p = p[x..] }"],
            ["x in 0..len(p)", "len(p) < 6", "{ p = p[..x] + p[x + 1..] }"],
            [
                "x in 0..len(p), y in x + 1..len(p)",
                "p[x] < p[y]",
                "{ p = p[..x] + p[x + 1..y] + p[y + 1..] }",
            ],
            [
                "x in 0..len(p), y in 0..x",
                "len(p) < 7",
                "{ p = p[1..y] + p[y + 1..x] + p[x + 2..] }",
            ],
        ],
        terms: &["len(p)", "sum(p)", "sum(p[..1])"],
        points: &["p[0]", "p[len(p) - 1]", "sum(p[..x])", "p[max(x - 1, 0)]"],
        start: "p = a[j..]",
        ..PLAIN
    },
    Shape {
        state: "m = n",
        moves: &[
            ["x in a", "x > 0", "{ m -= x }"],
            ["x in 1..=m", "m % x == 0", "{ m -= x }"],
            ["x in 1..=m", "x % k == 0", "{ m -= x }"],
            ["x in 1..=isqrt(m)", "", "{ m -= x * x }"],
            ["x in 1..=m / 2", "", "{ m -= x }"],
            ["x in 2..=k + 1", "m > 0", "{ m = m / x }"],
            ["x in 1..=m", "", "{ m -= x }"],
            ["x in k..=m / 2 + a[m % n] + 4", "", "{ m -= x }"],
            ["x in 1..m", "", "{ m = x } + { m = m - x - 1 }"],
        ],
        terms: &["m", "m / 2", "m % k"],
        start: "m = j",
        ..PLAIN
    },
    Shape {
        state: "u = n, v = k",
        moves: &[
            ["x in 1..=u", "", "{ u -= x }"],
            ["x in 1..=v", "", "{ v -= x }"],
            ["x in 1..=min(u, v)", "", "{ u -= x, v -= x }"],
            ["x in 1..=2", "", "{ u -= x, v += 1 }"],
            ["x in {1}", "v > 0", "{ u = v - 1, v = min(u, v - 1) }"],
            ["x in 1..=v / 2", "", "{ v = x } + { v = v - x }"],
        ],
        terms: &["u", "v", "u * v", "u + v"],
        start: "u = j",
        ..PLAIN
    },
    Shape {
        state: "i = 0, c = 0",
        moves: &[
            ["x in {1}", "i + 1 < n", "{ i += 1 }"],
            ["x in 1..=2", "c + x < n", "{ c += x }"],
            ["x in 1..n", "i + x < n and c + x < n", "{ i += x, c += x }"],
            ["x in 0..n", "i + 1 < n and a[x] > a[c]", "{ i += 1, c = x }"],
        ],
        terms: &["a[i]", "a[c]", "a[i] * a[c]", "i + c"],
        points: &["a[i] + a[c]", "x", "a[c] * x"],
        start: "c = j",
        ..PLAIN
    },
    Shape {
        state: "v = 0",
        moves: &[
            ["x in 0..n", "a[x] > a[v]", "{ v = x }"],
            ["x in 0..n", "a[x] > a[v] and abs(x - v) % k == 0", "{ v = x }"],
            ["x in 0..n", "a[x] > a[v] and (x - v) % (a[v] + 5) == 0", "{ v = x }"],
        ],
        terms: &["v", "a[v]"],
        points: &["a[x]", "abs(x - v)"],
        start: "v = j",
        ..PLAIN
    },
    Shape {
        state: "b[6] = 0",
        moves: &[
            ["x in 0..6", "b[x] == 0", "{ b[x] = 1 }"],
            ["x in 0..5", "b[x] == 0 and b[x + 1] == 0", "{ b[x] = 2, b[x + 1] = 1 }"],
            ["x in 0..4", "all(b[y] == 0 for y in [x, x + 2])", "{ b[y] = 1 for y in [x, x + 2] }"],
        ],
        terms: &["sum(b)", "b[0] + b[5]", "b[k]"],
        points: &["x", "a[x % n]", "sum(b)"],
        ..PLAIN
    },
    Shape {
        state: "v = n - 1",
        moves: &[
            ["x in a", "", "{ v = (v + x) % n }"],
            ["x in 1..=k", "", "{ v = (v + x) % n }"],
            ["x in {-1, 1}", "v + x < n", "{ v += x }"],
            ["x in 0..n", "a[x] == a[v] + 1", "{ v = x }"],
        ],
        terms: &["v", "a[v]", "n - v"],
        start: "v = j",
        is_endless: true,
        ..PLAIN
    },
    Shape {
        state: "u = 0, v = n - 1",
        moves: &[
            ["x in {-1, 1}", "u + x < n", "{ u += x }"],
            ["x in 1..=k", "", "{ v = (v + x) % n }"],
            ["x in {0}", "", "{ u = v, v = u }"],
            ["x in 0..n", "a[x] < a[v]", "{ v = x }"],
        ],
        terms: &["u", "v", "u - v", "a[u] + a[v]"],
        start: "u = j",
        is_endless: true,
        ..PLAIN
    },
];

impl Generator {
    fn test_of(&mut self, terms: &[&str]) -> String {
        let (a, b) = (self.pick(terms), self.pick(terms));
        self.pick(&[format!("({a}) % 3 != 1"), format!("{a} <= {b} + 1"), format!("{a} != k")])
    }

    pub fn table_problem(&mut self) -> TableProblem {
        let shape = &SHAPES[self.below(SHAPES.len())];
        let moves: Vec<_> = (0..1 + self.below(3)).map(|_| self.pick(shape.moves)).collect();
        let splits = moves.iter().any(|it| it[2].contains("} + {"));
        let has_score = !splits && !shape.is_endless && self.one_in(2);
        let has_players = !splits && self.one_in(3);
        let mut rules = format!("data n, k, a[]\nstate {}\n", shape.state);
        let (mut queries, mut has_values) = (vec!["wins", "len(best_moves)"], !has_players);
        if has_score {
            rules += self.pick(&["", "", "first minimises\n", "ending adds k\n"]);
            queries.extend(["score"; 4]);
        } else if shape.is_endless {
            rules += self.pick(&["endless draw\n", "endless draw\n", "endless first\n"]);
            queries.extend(["draws", "remoteness"]);
        } else if !splits && self.one_in(3) {
            rules += self.pick(&["ending misere\n", "ending draw\n"]);
            has_values = false;
        }
        if !splits && self.one_in(if shape.is_endless { 1 } else { 4 }) {
            let stop = if has_score { "stop" } else { self.pick(&["lose", "win", "lose", "draw"]) };
            rules += &format!("{stop} if not ({})\n", self.test_of(shape.terms));
            has_values = false;
        }
        for (kind, [choice, guard, result]) in moves.into_iter().enumerate() {
            let player = if has_players { self.pick(&["", " by first", " by second"]) } else { "" };
            let more = self.one_in(4).then(|| self.test_of(shape.terms));
            let guards: Vec<_> =
                [guard].into_iter().chain(more.as_deref()).filter(|it| !it.is_empty()).collect();
            let guard = if guards.is_empty() {
                String::new()
            } else {
                format!(" if {}", guards.join(" and "))
            };
            rules += &format!("move m{kind}({choice}){player}{guard} {result}");
            if has_score {
                rules += &format!(
                    " {} {}",
                    self.pick(&["gains", "gains", "adds"]),
                    self.pick(shape.points)
                );
            }
            if !splits && self.one_in(8) {
                rules += &format!(" again if {}", self.test_of(shape.terms));
                has_values = false;
            }
            rules += "\n";
        }
        if has_values && !has_score && !shape.is_endless {
            queries.extend(["grundy"; 2]);
        }
        // Large limits let rows roll, and leave the cases as small as they are.
        let most = self.pick(&[8, 8, 300]);
        rules += &format!(
            "limits 1 <= n <= {most} and 1 <= k <= 4 and all(-4 <= x <= 9 for x in a)\ninput \"t: n k / a[n]\"\n"
        );
        let query = self.pick(&queries);
        rules += &match self.below(3) {
            0 if !shape.start.is_empty() && query != "len(best_moves)" => {
                format!("print {query}({}) for j in 0..n\n", shape.start)
            }
            1 => format!("print {query}\n"),
            _ => String::new(),
        };
        TableProblem { rules, inputs: (0..2).map(|_| self.table_input()).collect() }
    }

    fn table_input(&mut self) -> String {
        let mut text = "3\n".to_owned();
        for _ in 0..3 {
            let n = 1 + self.below(8);
            let numbers: Vec<_> = (0..n).map(|_| (self.below(14) as i64 - 4).to_string()).collect();
            text += &format!("{n} {}\n{}\n", 1 + self.below(4), numbers.join(" "));
        }
        text
    }
}
