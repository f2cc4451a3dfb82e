//! Games that use the whole language: players, draws, scores, endless play, data, grids and graphs.

use super::Generator;

/// What a game is played for.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Goal {
    Outcome,
    Score,
    /// With the word after `endless`.
    Endless(&'static str),
}

pub struct GeneralGame {
    /// With an `input` for one case, and with no `print`.
    pub rules: String,
    pub goal: Goal,
    pub minimises: bool,
    /// Some cases.
    pub cases: Vec<String>,
}

/// Numbers that cannot fail. `v` is a vertex, `k` is what is left to play, and `s` may be negative.
const TERMS: [&str; 22] = [
    "k",
    "v",
    "s",
    "turn",
    "a[v - 1]",
    "c[k % 2][v - 1]",
    "sum(a[..v])",
    "total",
    "len(g[v])",
    "sum(w[e] for e in edges(g, v))",
    "depth(t, v)",
    "parent(t, v)",
    "len(subtree(t, v))",
    "distance(t, v, n)",
    "sum(children(t, v))",
    "b[0][k % 2]",
    "sum(b[1])",
    "marks(b)",
    "len(p)",
    "sum(p)",
    "len(c[1..])",
    "count(x == 'x' for x in word)",
];

impl Generator {
    fn term(&mut self, has_turn: bool) -> String {
        let term = self.pick(&TERMS);
        if term == "turn" && !has_turn { "k" } else { term }.to_owned()
    }

    fn test(&mut self, has_turn: bool) -> String {
        let (a, b) = (self.term(has_turn), self.term(has_turn));
        let forms =
            [format!("({a}) % 2 == 0"), format!("{a} < {b}"), format!("({a} + {b}) % 3 == 1")];
        self.pick(&forms)
    }

    fn maybe(&mut self, chances: usize, text: String) -> String {
        if self.one_in(chances) { text } else { String::new() }
    }

    pub fn general_game(&mut self) -> GeneralGame {
        use Goal::*;
        let goals =
            [Outcome, Outcome, Score, Score, Endless("draw"), Endless("first"), Endless("second")];
        let goal = self.pick(&goals);
        let (has_sums, has_turn) = (goal != Score && self.one_in(3), !self.one_in(3));
        let minimises = goal == Score && self.one_in(2);
        let mut rules = format!(
            "data n, a[], c[][], word[] of \"xy\", g {}(1..=n), w[], r, t tree(1..=n, root = r), total = sum(a)\n\
             state k, v, s signed = 0, b[2][2] = 0, p[] sorted signed = a[..2]\n\
             def marks(b) = count(b[i][j] == 1 for i in 0..2 for j in 0..2)\n\
             input \"n r / a[n] / c[2][n] / word / (g w /)[n] / parents(t) / {}\"\n",
            self.pick(&["graph", "digraph"]),
            if has_sums { "m / (k v /)[m]" } else { "k v" },
        );
        rules += &match goal {
            Score => {
                let ending = format!("ending adds {}\n", self.term(has_turn));
                self.maybe(2, ending) + if minimises { "first minimises\n" } else { "" }
            }
            _ => self.pick(&["", "", "ending misere\n", "ending draw\n"]).to_owned(),
        };
        if let Endless(winner) = goal {
            rules += &format!("endless {winner}\n");
        }
        for _ in 0..self.below(3) {
            let stop = match goal {
                Score => "stop",
                _ if has_sums => "lose",
                _ if has_turn => self.pick(&["first wins", "second wins", "draw", "win", "lose"]),
                _ => self.pick(&["draw", "win", "lose"]),
            };
            rules += &format!("{stop} if {} and {}\n", self.test(has_turn), self.test(has_turn));
        }
        let require = format!("require s != 1 or {}\n", self.test(has_turn));
        rules += &self.maybe(5, require);
        for kind in 0..2 + self.below(2) {
            rules += &self.general_move(kind, goal, has_sums, has_turn);
        }
        let cases = (0..3).map(|_| self.general_case(has_sums)).collect();
        GeneralGame { rules, goal, minimises, cases }
    }

    fn general_move(&mut self, kind: usize, goal: Goal, has_sums: bool, has_turn: bool) -> String {
        // A sum has few positions only if its parts change in few ways.
        let all = [
            ("x in g[v]", "v = x"),
            ("x in 1..=2", "v = (v + x - 1) % n + 1"),
            ("x in edges(g, v)", "v = across(g, x, v)"),
            ("x in children(t, v) + [parent(t, v)]", "v = x"),
            ("x in {-1, 1}", "s = max(-2, min(s + x, 2))"),
            ("x in 0..2", "b[x][v % 2] = 1 - b[x][v % 2]"),
            ("x in 0..2", "b[x] = reversed(b[1 - x])"),
            ("x in 0..1", "b = [b[1], b[0]]"),
            ("x in 0..len(p)", "p = p[..x] + p[x + 1..]"),
        ];
        let (choice, change) = self.pick(&all[..if has_sums { 4 } else { all.len() }]);
        let may_return = matches!(goal, Goal::Endless(_)) && !self.one_in(3);
        let mut result = format!("{{ {change}{} }}", if may_return { "" } else { ", k -= 1" });
        if has_sums && !may_return {
            result += self.pick(&["", "", " + { k = k / 2 - 1 }", " * (k % 3)"]);
        }
        let player = if has_turn { self.pick(&["", "", " by first", " by second"]) } else { "" };
        let guard = format!(" if {}", self.test(has_turn));
        if goal == Goal::Score && (kind == 0 || self.one_in(2)) {
            result += &format!(" {} {} + x", self.pick(&["gains", "adds"]), self.term(has_turn));
        }
        let again = format!(" again if {}", self.test(has_turn));
        result += &self.maybe(4, again);
        format!("move m{kind}({choice}){player}{} {result}\n", self.maybe(2, guard))
    }

    fn general_case(&mut self, has_sums: bool) -> String {
        let n = 2 + self.below(3);
        let mut fields = vec![n as i64, 1 + self.below(n) as i64];
        fields.extend((0..3 * n).map(|_| self.below(9) as i64 - 4));
        let mut text: Vec<_> = fields.iter().map(i64::to_string).collect();
        text.push(self.pick(&["x", "xy", "yyx"]).to_owned());
        for _ in 0..n {
            text.push(format!(
                "{} {} {}",
                1 + self.below(n),
                1 + self.below(n),
                self.below(5) as i64 - 2
            ));
        }
        text.extend((1..n).map(|vertex| (1 + self.below(vertex)).to_string()));
        let parts = if has_sums { 1 + self.below(2) } else { 1 };
        text.extend(has_sums.then(|| parts.to_string()));
        let most = if has_sums { 3 } else { 6 };
        text.extend((0..parts).map(|_| format!("{} {}", 1 + self.below(most), 1 + self.below(n))));
        text.join(" ")
    }
}
