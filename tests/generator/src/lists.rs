//! Games with lists, words, splits and `def`s, and their positions.
//!
//! A game has a number `n`, an array `p` or both. Every move lowers `n`, or else the sum and
//! length of `p` together, or else uses up some of `q`. The other variables change freely.

use super::Generator;
use super::expressions::LISTS;

/// Numbers at which a packed state would need wider fields.
const THRESHOLDS: [u128; 6] = [1 << 7, 1 << 8, 1 << 16, 1 << 32, 1 << 63, 1 << 64];

/// Choices, a guard and a result, for [`Generator::fill`]. `@` is a bound on the elements of `p`,
/// and `~` is where the other variables are assigned.
type Template = [&'static str; 3];

const ON_NUMBER: &[Template] = &[
    ["x in 1..=$k", "", "{ n -= x~ }"],
    ["x in [1, $k] + $L", "x > 0", "{ n -= x~ }"],
    ["x in [z * z for z in 1..=3 if z != $N]", "", "{ n -= x~ }"],
    ["less = n - $k, x in [less, n / 2, less]", "x < n", "{ n = x~ }"],
];
const ON_ANY_ARRAY: &[Template] = &[
    ["i in 0..len(p)", "", "{ p[i] -= 1~ }"],
    ["i in 0..len(p), x in 1..=2", "", "{ p[i] -= x~ }"],
    ["i in 0..len(p), old = p[i], x in [0, old / 2]", "x < old", "{ p[i] = x~ }"],
    ["i in 1..len(p)", "p[i - 1] + 1 < @", "{ p[i] -= 2, p[i - 1] += 1~ }"],
    ["x in p", "", "{ p = [if z == x then z - 1 else z for z in p]~ }"],
    ["i in 0..len(p)", "", "{ p = p[i + 1..] + [p[i] - 1] + p[..i]~ }"],
    [
        "w[j] in 0..=1 for j in 0..min(len(p), 2)",
        "sum(w) > 0",
        "{ p[j] -= w[j] for j in 0..len(w)~ }",
    ],
];
const ON_FREE_ARRAY: &[Template] = &[
    ["i in 0..len(p)", "", "{ p = p[..i] + p[i + 1..]~ }"],
    ["i in 0..len(p), rest = p[..i] + p[i + 1..]", "", "{ p = rest~ }"],
    ["i in 0..len(p)", "", "{ p = reversed(p[..i]) + p[i + 2..]~ }"],
    ["x in p", "", "{ p = [z for z in p if z != x]~ }"],
    ["", "p != []", "{ p = if $C then p[1..] else p[..len(p) - 1]~ }"],
    ["i in 1..len(p)", "", "{ p = p[..i - 1] + [(p[i - 1] + p[i]) % @] + p[i + 1..]~ }"],
    ["i in 0..len(p), x in 0..=1", "", "{ p = p[..i] + [x, p[i] - x - 2] + p[i + 1..]~ }"],
    [
        "x in 0..=2, rest = [z % @ for z in $L]",
        "sum(rest) + len(rest) < sum(p) + len(p)",
        "{ p = rest~ }",
    ],
];
const ON_NUMBER_AND_ARRAY: &[Template] = &[
    ["x in p", "x > 0", "{ n -= x~ }"],
    ["", "", "{ n -= 1, p = reversed(p)~ }"],
    ["i in 0..len(p)", "", "{ n -= 1, p[i] = $N % @~ }"],
];
const SPLITTING_NUMBER: &[Template] = &[
    ["x in 0..n", "", "{ n = x~ } + { n = n - x - $k }"],
    ["x in 1..=3", "x <= n", "{ n = z~ } for z in [n - x, x - 1, x - 1] if z != $N"],
    ["x in 1..=2", "n > 2", "{ n = n / z } for z in 2..=x + 1 + { n -= 3~ }"],
    ["x in 2..=3", "n > 0", "{ n = n / x~ } * ($N % 4)"],
];
const SPLITTING_ANY_ARRAY: &[Template] = &[
    ["i in 0..len(p)", "p[i] > 0", "{ p[i] = z~ } for z in [0, p[i] / 2] if z != $N"],
    ["i in 0..len(p)", "p[i] > 0", "{ p[i] = 0~ } * ($N % 3)"],
];
const SPLITTING_FREE_ARRAY: &[Template] = &[
    ["i in 0..len(p)", "", "{ p = p[..i]~ } + { p = p[i + 1..] }"],
    ["x in p", "", "{ p = [z for z in p if z < x] } + { p = [z for z in p if z > x]~ }"],
    ["", "len(p) > 1", "{ p = [z]~ } for z in p if z != $N"],
    ["i in 1..len(p)", "", "{ p = p[i..] } + { p = p[z..z + 2]~ } for z in 0..i - 1"],
];
const ON_SIDE_ARRAY: Template = ["x in q", "", "{ q = [z for z in q if z != x] }"];

/// Moves that may lead back to an earlier state.
const RETURNS_BY_NUMBER: &[&str] =
    &["if n == $k and $C { n += 1 }", "if n < 2 and $C { n = $k }", "if n == $k and $C { }"];
const RETURNS_BY_ARRAY: &[&str] = &[
    "if sum(p) == $k and $C { p = reversed(p) }",
    "(i in 0..len(p)) if sum(p) < 2 and p[i] == 0 and $C { p[i] = 1 }",
    "if sum(p) < $k and $C { p = p[1..] + p[..1] }",
];

/// Moves that may break the rules of the language.
const FAULTS_BY_NUMBER: &[&str] =
    &["if [1, 2, 3][n - 1] > 0 { n -= 1 }", "if n > 0 { n = min([z for z in 0..n if $C]) }"];
const FAULTS_BY_ARRAY: &[&str] = &[
    "if p[$N] > 1 { p = [z / 2 for z in p] }",
    "if max(p[$k..]) > 1 { p = [z / 2 for z in p] }",
    "(i in 0..len(p)) if $C { p = [z - 1 for z in p[..i + 1]] }",
    "(i in 1..len(p)) { p[i] -= 2, p[i - 1] += 1 }",
    "(i in 1..len(p)) { p[i] = -1, p[i - 1] = 9 }",
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Array {
    Absent,
    Fixed(usize),
    Free,
    /// Free, with a starting value.
    Started,
}

#[derive(Clone)]
pub struct ListGame {
    pub(crate) random: Generator,
    pub(crate) has_number: bool,
    pub(crate) array: Array,
    /// Empty unless `p` is a word.
    pub(crate) alphabet: &'static str,
    /// For each of the other variables, its name and the values that a move may give it.
    others: Vec<(&'static str, &'static [&'static str])>,
    allows_sums: bool,
    declarations: String,
    pub moves: Vec<String>,
}

impl ListGame {
    pub fn new(mut random: Generator) -> Self {
        random.grammar = &LISTS;
        let array = match random.below(10) {
            0 => Array::Absent,
            1 | 2 => Array::Fixed(2 + random.below(5)),
            3 | 4 => Array::Started,
            _ => Array::Free,
        };
        let is_word = array != Array::Absent && random.one_in(3);
        let mut game = Self {
            has_number: matches!(array, Array::Absent | Array::Started) || random.one_in(4),
            array,
            alphabet: if is_word { random.pick(&["AB", "ABC", "01", "+-", "ebad"]) } else { "" },
            others: Vec::new(),
            allows_sums: true,
            declarations: String::new(),
            moves: Vec::new(),
            random,
        };
        let splits = game.random.one_in(3);
        game.declare_state();
        game.declare_ending(splits);
        game.add_moves(splits);
        game
    }

    pub fn text(&self) -> String {
        self.declarations.clone() + &self.moves.concat()
    }

    fn fill(&mut self, template: &str, depth: u8) -> String {
        let bound = if self.alphabet.is_empty() { 5 } else { self.alphabet.len() };
        self.random.fill(&template.replace('@', &bound.to_string()), depth)
    }

    fn declare(&mut self, template: &str, depth: u8) {
        let text = self.fill(template, depth);
        self.declarations += &text;
    }

    fn declare_state(&mut self) {
        if self.random.one_in(3) {
            self.declarations = self.random.defs();
        }
        let letters = self.alphabet.chars().map(|letter| format!("'{letter}'"));
        self.random.names.numbers.extend(letters.take(2));
        self.declarations += "state ";
        if self.has_number {
            self.declarations += if self.array == Array::Absent { "n" } else { "n, " };
            self.random.names.numbers.push("n".into());
        }
        let of = if self.alphabet.is_empty() { "" } else { &format!(" of \"{}\"", self.alphabet) };
        let sorted = self.random.pick(&["", "", " sorted"]);
        match self.array {
            Array::Absent => {}
            Array::Fixed(length) => self.declare(&format!("p[{length}]{sorted}{of}"), 0),
            Array::Free => self.declare(&format!("p[]{sorted}{of}"), 0),
            Array::Started => {
                self.declare(&format!("p[]{sorted}{of} = [(z * z + $N) % @ for z in 0..n]"), 1);
            }
        }
        if self.array != Array::Absent {
            self.random.names.lists.extend(["p".into(), "p".into()]);
        }
        if self.random.one_in(4) {
            let sorted = self.random.pick(&["", " sorted"]);
            self.declare(&format!(", q[]{sorted} = [z % 3 for z in $L[..3]]"), 1);
            self.others.push(("q", &["(q + [$N % 3])[..3]", "q[1..]", "[z % 2 for z in $L[..2]]"]));
            self.random.names.lists.push("q".into());
        }
        if self.random.one_in(3) {
            self.declare(", t = $N % 2", 1);
            self.others.push(("t", &["1 - t % 2", "$N % 3", "$N % 3", "t * 60000 % 2 ** 70 + 1"]));
            self.random.names.numbers.push("t".into());
        }
        if self.random.one_in(8) {
            self.declare(&format!(", r[]{of} = []"), 0);
            self.others.push(("r", &["[$N % 2]", "reversed(r + [$N % 2])[..2]", "[]"]));
            self.random.names.lists.push("r".into());
        }
        if self.random.one_in(10) {
            let sorted = self.random.pick(&["", " sorted"]);
            self.declare(&format!(", f[2]{sorted} = [$k, 0]"), 0);
            self.others.push(("f", &["[f[1], $N % 2]", "reversed(f)"]));
            self.random.names.lists.push("f".into());
        }
        self.declarations += "\n";
    }

    fn declare_ending(&mut self, splits: bool) {
        if self.random.one_in(3) {
            self.declarations += "ending misere\n";
        }
        if self.random.one_in(8) {
            self.declare("require $N % 5 != 3 or $C\n", 1);
        }
        if self.random.one_in(4) {
            self.declare("lose if $N % 5 == 2 and $C\n", 1);
        }
        if !splits && self.random.one_in(6) {
            self.declare("win if $N % 5 == 2 and $C\n", 1);
            self.allows_sums = false;
        }
    }

    fn add_moves(&mut self, splits: bool) {
        let (mut plain, mut splitting) = match self.array {
            Array::Absent => (ON_NUMBER.to_vec(), SPLITTING_NUMBER.to_vec()),
            Array::Fixed(_) => (ON_ANY_ARRAY.to_vec(), SPLITTING_ANY_ARRAY.to_vec()),
            _ => ([ON_ANY_ARRAY, ON_FREE_ARRAY].concat(), SPLITTING_FREE_ARRAY.to_vec()),
        };
        if self.has_number && self.array != Array::Absent {
            plain.extend([ON_NUMBER, ON_NUMBER_AND_ARRAY].concat());
            splitting.extend(SPLITTING_NUMBER);
        }
        for index in 0..2 + self.random.below(2) {
            let templates = if splits && index == 1 { &splitting } else { &plain };
            let template = self.random.pick(templates);
            self.add_move(template);
        }
        if self.others.iter().any(|other| other.0 == "q") && self.random.one_in(2) {
            self.add_move(ON_SIDE_ARRAY);
        }
    }

    fn add_move(&mut self, [choices, guard, result]: Template) {
        let outer = self.random.names.clone();
        let mut bindings = vec![self.fill(choices, 1)];
        for name in ["i", "x"] {
            if choices.contains(&format!("{name} in ")) {
                self.random.names.numbers.extend([name.into(), name.into()]);
            }
        }
        if self.random.one_in(3) {
            bindings.push(self.named_value());
        }
        let extra = self.random.pick(&["", "$C", "($C or $C)"]);
        let depth = self.random.pick(&[1, 2]);
        let guard = join([guard.to_owned(), extra.to_owned()], " and ");
        let guard = if guard.is_empty() { guard } else { format!("if {guard} ") };
        let mut others = String::new();
        for (name, values) in &self.others {
            if self.random.one_in(2) {
                others += &format!(", {name} = {}", self.random.pick(values));
            }
        }
        let (guard, result) =
            (self.fill(&guard, depth), self.fill(&result.replace('~', &others), 1));
        let (index, bindings) = (self.moves.len(), join(bindings, ", "));
        self.moves.push(format!("move m{index}({bindings}) {guard}{result}\n"));
        self.random.names = outer;
    }

    fn named_value(&mut self) -> String {
        let template = self.random.pick(&["number = $N", "truth = $C", "list = $L"]);
        let text = self.fill(template, 2);
        let name = template.split(' ').next().unwrap();
        let names = match name {
            "number" => &mut self.random.names.numbers,
            "truth" => &mut self.random.names.truths,
            _ => &mut self.random.names.lists,
        };
        names.extend([name.into(), name.into()]);
        text
    }

    /// Adds a last move that may close a cycle.
    pub fn add_return(&mut self) {
        self.add_last(if self.array == Array::Absent {
            RETURNS_BY_NUMBER
        } else {
            RETURNS_BY_ARRAY
        });
    }

    /// Adds a last move that may fail.
    pub fn add_fault(&mut self) {
        self.add_last(if self.array == Array::Absent { FAULTS_BY_NUMBER } else { FAULTS_BY_ARRAY });
    }

    fn add_last(&mut self, templates: &[&str]) {
        let template = self.random.pick(templates);
        let text = self.fill(&format!("move last {template}\n"), 1);
        self.moves.push(text);
    }

    /// A position of one part, or at times of several. More can be reached from a greater size.
    pub fn position(&mut self, size: usize) -> String {
        let is_sum = self.allows_sums && self.random.one_in(3);
        let count = if is_sum { 2 + self.random.below(2) } else { 1 };
        let parts =
            (0..count).map(|part| self.part(if part == 0 { size } else { size.min(4) - part }));
        join(parts, " + ")
    }

    fn part(&mut self, size: usize) -> String {
        let (random, wide) = (&mut self.random, size as u128);
        let number = match self.array {
            Array::Absent => random.between(wide, wide * wide),
            _ => random.between(wide / 2, wide),
        };
        let number = if self.has_number { number.to_string() } else { String::new() };
        let length = match self.array {
            Array::Absent | Array::Started => return number,
            Array::Fixed(length) => length,
            Array::Free if size < 4 => random.below(size + 1),
            Array::Free => size,
        };
        if self.alphabet.is_empty() {
            let most = if self.array == Array::Free { 4 } else { wide };
            let mut items: Vec<_> = (0..length).map(|_| random.between(0, most)).collect();
            if (1..5).contains(&length) && random.one_in(8) {
                items[0] = random.pick(&THRESHOLDS) - random.between(0, 1);
            }
            // The brackets go round the whole part, which may hold no numbers.
            let items = items.iter().map(u128::to_string);
            return format!("[{}]", join([number].into_iter().chain(items), ", "));
        }
        let letters = self.alphabet.as_bytes();
        let word: String = (0..length).map(|_| random.pick(letters) as char).collect();
        // A lone plus would join parts.
        let word = if word.is_empty() || word == "+" { "\"\"".to_owned() } else { word };
        join([number, word], " ")
    }
}

/// Leaves out the empty pieces.
fn join(pieces: impl IntoIterator<Item = String>, between: &str) -> String {
    pieces.into_iter().filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(between)
}
