//! Weighted grammars of expressions, and the expansion of their templates.

use super::Generator;

/// The names that an expression may use.
#[derive(Clone, Default)]
pub(crate) struct Names {
    pub(crate) numbers: Vec<String>,
    pub(crate) truths: Vec<String>,
    pub(crate) lists: Vec<String>,
    /// Whether what [`Generator::defs`] wrote may be called.
    has_defs: bool,
}

/// The productions for each type, the simplest first.
pub(crate) struct Grammar {
    numbers: &'static [Production],
    conditions: &'static [Production],
    lists: &'static [Production],
}

/// Some equally likely templates, for [`Generator::fill`].
#[derive(Clone, Copy)]
struct Production {
    weight: usize,
    templates: &'static [&'static str],
    /// The least depth at which it is used, and how much less deep its holes are.
    least_depth: u8,
    descent: u8,
    is_allowed: fn(&Names) -> bool,
}

const fn flat(weight: usize, templates: &'static [&'static str]) -> Production {
    Production { weight, templates, least_depth: 0, descent: 0, is_allowed: |_| true }
}

const fn nested(weight: usize, templates: &'static [&'static str]) -> Production {
    Production { least_depth: 1, descent: 1, ..flat(weight, templates) }
}

const fn calls(weight: usize, templates: &'static [&'static str]) -> Production {
    Production { is_allowed: |names| names.has_defs, ..nested(weight, templates) }
}

/// Every operator, over an array `p` of at least two numbers. These may fail.
#[rustfmt::skip]
pub(crate) const ARITHMETIC: Grammar = Grammar {
    numbers: &[
        flat(1, &["0", "1", "2", "3", "(-2)", "p[0]", "p[1]", "p[0]", "p[1]", "(p[0] - p[1])"]),
        nested(31, &[
            "($N + $N)", "($N - $N)", "($N * $N)", "($N / $N)", "($N % $N)", "($N / 3)", "($N % -3)",
            "($N & $N)", "($N | $N)", "(($N) ^ ($N))", "($N >> 1)", "($N << ($N % 3))",
            "(2 ** ($N % 4))", "($N & 3)", "abs($N)", "lowbit($N)", "isqrt($N)", "min($N, $N)",
            "max($N, $N, $N)", "gcd($N, $N)", "p[$N]", "(if $C then $N else $N)", "count($C, $C)",
            "sum(i * $N for i in 0..3)", "popcount($N)", "max(p)", "($N - $N + $N - $N)",
            "xor(p[k] + $N for k in 0..len(p))",
        ]),
    ],
    conditions: &[
        flat(3, &[
            "$N < $N", "$N == $N", "$N >= $N", "$N != $N <= $N", "$N divides $N", "$N % $N == 0",
            "$N in {$N, 2}", "$N in $N..$N", "is_prime($N)", "is_square($N)", "is_power_of_two($N)",
            "any(j + j == $N for j in $N..=$N)",
        ]),
        nested(1, &["not ($C)", "($C) and ($C)", "($C) or ($C)", "($C) == ($C)"]),
    ],
    lists: &[],
};

const ATOMS: Production = flat(3, &["$d", "$v", "$v"]);
const SUMS: Production = nested(3, &["($N + $N)", "($N - $N)", "min($N, $N)", "max($N, $N)"]);
const MULTIPLES: Production = nested(3, &["($N * $k)", "($N / $k)", "($N % $k)"]);
const COMPARISONS: Production =
    flat(4, &["$N == $N", "$N != $N", "$N < $N", "$N <= $N", "$N > $N", "$N >= $N"]);
const CONNECTIVES: Production = nested(2, &["(not $C)", "(not $C)", "($C and $C)", "($C or $C)"]);

/// What automata can express, over named numbers. These never fail.
pub(crate) const LINEAR: Grammar = Grammar {
    numbers: &[ATOMS, SUMS, MULTIPLES],
    conditions: &[COMPARISONS, CONNECTIVES],
    lists: &[],
};

/// The same, with some operators that are not linear or may fail.
#[rustfmt::skip]
pub(crate) const NONLINEAR: Grammar = Grammar {
    numbers: &[
        ATOMS,
        SUMS,
        MULTIPLES,
        nested(1, &["($N >> $j)", "($N << $j)"]),
        nested(1, &["abs($N)", "abs($N)", "lowbit($N)", "isqrt($N)", "popcount($N)"]),
        nested(1, &["(if $C then $N else $N)"]),
        nested(1, &[
            "($N * $N)", "($N / $N)", "($N % $N)", "($N & $N)", "($N | $N)", "(($N) ^ ($N))", "gcd($N, $N)",
        ]),
    ],
    conditions: &[
        COMPARISONS,
        flat(1, &["is_prime($N)", "is_square($N)", "is_power_of_two($N)"]),
        flat(2, &["$z divides $N"]),
        CONNECTIVES,
    ],
    lists: &[],
};

/// Lists, loops and calls. These never fail.
pub(crate) const LISTS: Grammar = Grammar {
    numbers: &[
        flat(3, &["$d", "$v", "$v", "$v"]),
        nested(3, &["($N + $N)", "($N - $N)", "($N * $k)", "($N / $k)", "($N % $k)"]),
        nested(3, &["len($L)", "sum($L)", "xor($L)", "gcd($L)"]),
        nested(1, &["max($N, $N)", "min($L, default = $N)", "max($L, default = $N)"]),
        nested(1, &["($L + [$N])[0]", "sorted([$N, $N] + $L)[1]", "[$N, $N][$N % 2]"]),
        nested(1, &["(if $C then $N else $N)"]),
        nested(2, &["sum($F)", "xor($F)", "count($G)", "count($G)"]),
        calls(3, &["plain($L, $N)", "score($L, $N)"]),
    ],
    conditions: &[
        flat(3, &["$N != $N", "$N <= $N", "$N % $k != 1", "0 < $N <= $k"]),
        Production { is_allowed: |names| !names.truths.is_empty(), ..flat(10, &["$t"]) },
        Production { descent: 1, ..flat(2, &["$N in $L", "$N not in $L"]) },
        flat(1, &["$L == $L", "$L != $L"]),
        nested(1, &["(not $C)", "($C and $C)", "($C or $C)"]),
        nested(2, &["all($G)", "any($G)"]),
        calls(2, &["fits($L, $N)"]),
    ],
    lists: &[
        flat(2, &["[]", "[$n]", "[$n, $k]", "[$k, $n, $n]", "[1, $n, 1]"]),
        Production { is_allowed: |names| !names.lists.is_empty(), ..flat(10, &["$l"]) },
        nested(15, &["$L[$N..]", "$L[..$N]", "$L[$N..$N]", "$L[$N - 2..$N + 1]"]),
        nested(
            15,
            &[
                "sorted($L)",
                "reversed($L)",
                "($L + $L)",
                "($L + $L)",
                "(if $C then $L else $L)",
                "(if $C then $L else $L)",
            ],
        ),
        nested(12, &["[$F]"]),
        calls(20, &["keep($N, $L)"]),
    ],
};

impl Generator {
    /// Unless a game has been begun, it is over an array `p` of at least two numbers, and may fail.
    pub fn number(&mut self, depth: u8) -> String {
        self.expand(self.grammar.numbers, depth)
    }

    /// As [`Self::number`].
    pub fn condition(&mut self, depth: u8) -> String {
        self.expand(self.grammar.conditions, depth)
    }

    fn expand(&mut self, productions: &[Production], depth: u8) -> String {
        let allowed =
            productions.iter().filter(|it| it.least_depth <= depth && (it.is_allowed)(&self.names));
        let weighted: Vec<_> = allowed.flat_map(|it| std::iter::repeat_n(it, it.weight)).collect();
        let production = self.pick(&weighted);
        self.fill_one(production.templates, depth.saturating_sub(production.descent))
    }

    pub(crate) fn fill_one(&mut self, templates: &[&str], depth: u8) -> String {
        let template = self.pick(templates);
        self.fill(template, depth)
    }

    /// Fills each hole of a template.
    ///
    /// | Hole | Filling |
    /// |---|---|
    /// | `$N`, `$C`, `$L` | A number, a condition, a list |
    /// | `$F`, `$G` | A number or a condition, with loops after it |
    /// | `$v`, `$t`, `$l` | The name of a number, a truth value, a list |
    /// | `$n`, `$z` | A number of depth 0; the latest name of a number |
    /// | `$d`, `$j`, `$k` | A constant from 0 to 4, from 1 to 3, from 2 to 4 |
    pub(crate) fn fill(&mut self, template: &str, depth: u8) -> String {
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            text += &match &piece[..1] {
                "N" => self.number(depth),
                "C" => self.condition(depth),
                "L" => self.expand(self.grammar.lists, depth),
                "F" => self.looped("$N", depth),
                "G" => self.looped("$C", depth),
                "v" if !self.names.numbers.is_empty() => self.pick(&self.names.numbers.clone()),
                "t" => self.pick(&self.names.truths.clone()),
                "l" => self.pick(&self.names.lists.clone()),
                "n" => self.number(0),
                "z" => self.names.numbers.last().unwrap().clone(),
                "d" | "v" => self.between(0, 4).to_string(),
                "j" => self.between(1, 3).to_string(),
                "k" => self.between(2, 4).to_string(),
                other => panic!("${other} is no hole"),
            };
            text += &piece[1..];
        }
        text
    }

    /// One `def` for each type of result. All but the first call themselves.
    pub(crate) fn defs(&mut self) -> String {
        let outer = std::mem::take(&mut self.names);
        self.names.numbers.push("k".into());
        self.names.lists.push("u".into());
        let text = self.fill(
            "def plain(u, k) = $N\n\
             def score(u, k) = if len(u) == 0 then k else (score(u[2..], u[0]) + plain(u, $N)) % 7\n\
             def fits(u, k) = len(u) < 2 or (u[0] != k and fits(u[1..], $N))\n\
             def keep(k, u) = if u == [] then [] else keep(k + 1, u[1..]) + (if $C then u[..1] else [])\n",
            1,
        );
        self.names = Names { has_defs: true, ..outer };
        text
    }

    /// `BODY for y in DOMAIN`, perhaps with a second loop or a filter.
    fn looped(&mut self, body: &str, depth: u8) -> String {
        let outer = self.names.clone();
        let mut loops = String::new();
        for _ in 0..1 + u8::from(self.one_in(6)) {
            let domain =
                self.fill_one(&["1..=2", "$L", "$L", "$L", "0..$N % 4", "{$N, $k}"], depth);
            self.locals += 1;
            let local = format!("y{}", self.locals);
            loops += &format!(" for {local} in {domain}");
            // Twice, so that the body is likely to use it.
            self.names.numbers.extend([local.clone(), local]);
        }
        let text = self.fill(body, depth) + &loops + &self.fill_one(&["", " if $C"], depth);
        self.names = outer;
        text
    }
}
