//! The text of random expressions. None of them can fail.

use fastrand::Rng;

/// The names that an expression may use.
#[derive(Clone, Default)]
pub struct Names {
    pub numbers: Vec<String>,
    pub truths: Vec<String>,
    pub lists: Vec<String>,
}

#[derive(Clone)]
pub struct Terms {
    pub rng: Rng,
    pub names: Names,
    /// Whether what [`Terms::defs`] wrote may be called.
    pub has_defs: bool,
    locals: usize,
}

impl Terms {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), names: Names::default(), has_defs: false, locals: 0 }
    }

    pub fn one_in(&mut self, n: u8) -> bool {
        self.rng.u8(..n) == 0
    }

    pub fn pick<const N: usize>(&mut self, options: [&'static str; N]) -> &'static str {
        options[self.rng.usize(..N)]
    }

    /// Replaces each `$N`, `$C` and `$L` by a new number, condition and list, and each `$k` by
    /// a small constant.
    pub fn fill(&mut self, template: &str, depth: u8) -> String {
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            text += &match &piece[..1] {
                "N" => self.number(depth),
                "C" => self.condition(depth),
                "L" => self.list(depth),
                _ => self.rng.u8(2..5).to_string(),
            };
            text += &piece[1..];
        }
        text
    }

    /// One `def` for each type of result. All but the first call themselves.
    pub fn defs(&mut self) -> String {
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
        self.names = outer;
        self.has_defs = true;
        text
    }

    fn number(&mut self, depth: u8) -> String {
        if depth == 0 || self.one_in(5) {
            let name = self.rng.choice(&self.names.numbers).cloned();
            return name.filter(|_| !self.one_in(4)).unwrap_or(self.rng.u8(..4).to_string());
        }
        let template = match self.rng.u8(..12) {
            0..=2 => self.pick(["($N + $N)", "($N - $N)", "($N * $k)", "($N / $k)", "($N % $k)"]),
            3..=5 => self.pick(["len($L)", "sum($L)", "xor($L)", "gcd($L)"]),
            6 => self.pick(["min($L, default = $N)", "max($L, default = $N)", "max($N, $N)"]),
            7 => self.pick(["($L + [$N])[0]", "sorted([$N, $N] + $L)[1]", "[$N, $N][$N % 2]"]),
            8 => "(if $C then $N else $N)",
            9 | 10 if self.has_defs => self.pick(["plain($L, $N)", "score($L, $N)"]),
            _ if self.rng.bool() => return format!("count({})", self.looped("$C", depth - 1)),
            _ => return format!("{}({})", self.pick(["sum", "xor"]), self.looped("$N", depth - 1)),
        };
        self.fill(template, depth - 1)
    }

    fn condition(&mut self, depth: u8) -> String {
        if let Some(name) = self.rng.choice(&self.names.truths).cloned()
            && self.rng.bool()
        {
            return name;
        }
        let inner = depth.saturating_sub(1);
        let (template, depth) = match self.rng.u8(..if depth == 0 { 6 } else { 10 }) {
            0..=2 => (self.pick(["$N != $N", "$N <= $N", "$N % $k != 1", "0 < $N <= $k"]), depth),
            3 | 4 => (self.pick(["$N in $L", "$N not in $L"]), inner),
            5 => (self.pick(["$L == $L", "$L != $L"]), depth),
            6 => (self.pick(["($C and $C)", "($C or $C)", "(not $C)"]), inner),
            7 | 8 if self.has_defs => ("fits($L, $N)", inner),
            _ => return format!("{}({})", self.pick(["all", "any"]), self.looped("$C", inner)),
        };
        self.fill(template, depth)
    }

    fn list(&mut self, depth: u8) -> String {
        if depth == 0 || self.one_in(5) {
            let name = self.rng.choice(&self.names.lists).cloned();
            let literal = self.pick(["[]", "[$N]", "[$N, $k]", "[$k, $N, $N]", "[1, $N, 1]"]);
            return name.filter(|_| !self.one_in(6)).unwrap_or_else(|| self.fill(literal, 0));
        }
        let template = match self.rng.u8(..10) {
            0..=2 => self.pick(["$L[$N..]", "$L[..$N]", "$L[$N..$N]", "$L[$N - 2..$N + 1]"]),
            3 => "($L + $L)",
            4 => self.pick(["sorted($L)", "reversed($L)"]),
            5 => "(if $C then $L else $L)",
            6 | 7 if self.has_defs => "keep($N, $L)",
            _ => return format!("[{}]", self.looped("$N", depth - 1)),
        };
        self.fill(template, depth - 1)
    }

    /// `BODY for y in DOMAIN`, perhaps with a second loop or a filter.
    fn looped(&mut self, body: &str, depth: u8) -> String {
        let outer = self.names.clone();
        let mut loops = String::new();
        for _ in 0..1 + u8::from(self.one_in(6)) {
            let domain = self.pick(["$L", "$L", "$L", "0..$N % 4", "1..=2", "{$N, $k}"]);
            self.locals += 1;
            let local = format!("y{}", self.locals);
            loops += &self.fill(&format!(" for {local} in {domain}"), depth);
            // Twice, so that the body is likely to use it.
            self.names.numbers.extend([local.clone(), local]);
        }
        let filter = self.pick(["", " if $C"]);
        let text = self.fill(&format!("{body}{loops}{filter}"), depth);
        self.names = outer;
        text
    }
}
