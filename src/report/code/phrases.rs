//! The pieces of an emitted program, each in C++, Python and Rust. `$WORD` is filled in.

use super::Language;

#[derive(Clone, Copy)]
pub(super) struct Phrase([&'static str; 3]);

impl Phrase {
    pub(super) fn text(self, language: Language) -> &'static str {
        self.0[language as usize]
    }

    /// Fills the words in one pass, so that nothing inside a filling is taken for a word.
    pub(super) fn fill(self, language: Language, words: &[(&str, &str)]) -> String {
        let mut pieces = self.text(language).split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let end = piece.find(|c: char| !c.is_ascii_uppercase()).unwrap_or(piece.len());
            let (word, rest) = piece.split_at(end);
            let filling = words.iter().find(|(known, _)| *known == word);
            text += filling.map_or(word, |(_, filling)| filling);
            text += rest;
        }
        text
    }
}

pub(super) const COMMENT: Phrase = Phrase(["//", "#", "//"]);
pub(super) const GAP: Phrase = Phrase(["\n\n", "\n\n\n", "\n\n"]);
pub(super) const NARROW: Phrase = Phrase(["using Number = long long;", "", "i64"]);
pub(super) const WIDE: Phrase = Phrase([
    r#"__extension__ using Number = __int128;

std::ostream& operator<<(std::ostream& output, Number number) {
    if (number < 0) return output << '-' << -number;
    if (number >= 10) output << number / 10;
    return output << int(number % 10);
}"#,
    "",
    "i128",
]);
pub(super) const VALUE_TYPE: Phrase = Phrase(["Number", "int", "Number"]);
pub(super) const IMPORT: Phrase = Phrase(["", "from math import $NAME\n", ""]);

pub(super) const PROGRAM: Phrase = Phrase([
    r#"#include <algorithm>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

$NUMBER

$RULE

int main() {
    std::ios::sync_with_stdio(false);
    for (std::string line; std::getline(std::cin, line);) {
        std::replace_if(line.begin(), line.end(), [](char c) { return c < '0' || c > '9'; }, ' ');
        std::istringstream fields(line);
        std::vector<Number> numbers;
        for (long long number; fields >> number;) numbers.push_back(number);
        if (!fields.eof()) return std::cerr << "a number is too large\n", 1;
        if (numbers.empty()) continue;
$STATEMENTS
        std::cout << $PRINT << '\n';
    }
}
"#,
    r#"import re
import sys
$IMPORTS

$RULE


def main() -> None:
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    for line in sys.stdin:
        numbers = [int(field) for field in re.findall("[0-9]+", line)]
        if not numbers:
            continue
$STATEMENTS
        print($PRINT)


if __name__ == "__main__":
    main()
"#,
    r#"use std::io::{self, BufRead, Write};

type Number = $NUMBER;

$RULE

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut output = io::BufWriter::new(io::stdout());
    for line in io::stdin().lock().lines() {
        let line = line?;
        let fields = line.split(|c: char| !c.is_ascii_digit()).filter(|field| !field.is_empty());
        let numbers = fields.map(str::parse).collect::<Result<Vec<Number>, _>>()?;
        if numbers.is_empty() {
            continue;
        }
$STATEMENTS
        writeln!(output, "{}", $PRINT)?;
    }
    Ok(output.flush()?)
}
"#,
]);

pub(super) const CHECK_COUNT: Phrase = Phrase([
    r#"        if (numbers.size() $TEST) return std::cerr << "wrong count of numbers\n", 1;"#,
    "        if len(numbers) $TEST:\n            sys.exit(\"wrong count of numbers\")",
    "        if numbers.len() $TEST {\n            return Err(\"wrong count of numbers\".into());\n        }",
]);
pub(super) const ADD_HEAPS: Phrase = Phrase([
    "        Number total = 0;\n        for (Number heap : numbers) total ^= $CALL;",
    "        total = 0\n        for heap in numbers:\n            total ^= $CALL",
    "        let total = numbers.iter().fold(0, |total, &heap| total ^ $CALL);",
]);
pub(super) const PRINT_OUTCOME: Phrase = Phrase([
    r#"($VALUE ? "win" : "lose")"#,
    r#""win" if $VALUE else "lose""#,
    r#"if $VALUE { "win" } else { "lose" }"#,
]);

pub(super) const FUNCTION: Phrase = Phrase([
    "$TYPE $NAME($PARAMETERS) {\n$STATEMENTS    return $RESULT;\n}",
    "def $NAME($PARAMETERS) -> $TYPE:\n$STATEMENTS    return $RESULT",
    "fn $NAME($PARAMETERS) -> $TYPE {\n$STATEMENTS    $RESULT\n}",
]);
pub(super) const PARAMETER: Phrase = Phrase(["Number $NAME", "$NAME: int", "$NAME: Number"]);
pub(super) const ARRAY_PARAMETER: Phrase =
    Phrase(["const std::vector<Number>& $NAME", "$NAME: list", "$NAME: &[Number]"]);
pub(super) const ELEMENT: Phrase = Phrase(["numbers[$FROM]"; 3]);
pub(super) const ALL_NUMBERS: Phrase = Phrase(["numbers", "numbers", "&numbers"]);
pub(super) const HEAP: Phrase = Phrase(["heap"; 3]);
pub(super) const ONE_HEAP: Phrase = Phrase(["{heap}", "[heap]", "&[heap]"]);
pub(super) const SLICE: Phrase = Phrase([
    "{numbers.begin() + $FROM, numbers.begin() + $TO}",
    "numbers[$FROM:$TO]",
    "&numbers[$FROM..$TO]",
]);
pub(super) const REST: Phrase =
    Phrase(["{numbers.begin() + $FROM, numbers.end()}", "numbers[$FROM:]", "&numbers[$FROM..]"]);

pub(super) const TRUE: Phrase = Phrase(["true", "True", "true"]);
pub(super) const FALSE: Phrase = Phrase(["false", "False", "false"]);
pub(super) const LIST: Phrase = Phrase(["{$ITEMS}", "[$ITEMS]", "[$ITEMS]"]);
pub(super) const LONG_LITERAL: Phrase = Phrase(["Number($VALUE)", "$VALUE", "$VALUE as Number"]);
pub(super) const WIDEN: Phrase = Phrase(["Number($VALUE)", "$VALUE", "Number::from($VALUE)"]);
pub(super) const COUNTED: Phrase = Phrase(["$VALUE", "$VALUE", "Number::from($VALUE)"]);
pub(super) const LENGTH: Phrase =
    Phrase(["Number($ARRAY.size())", "len($ARRAY)", "$ARRAY.len() as Number"]);
pub(super) const EACH_ELEMENT: Phrase =
    Phrase(["for (Number element : $ARRAY)", "for element in $ARRAY:", "for &element in $ARRAY"]);
pub(super) const EACH_INDEX: Phrase = Phrase([
    "for (Number index = 0; index < $END; index++)",
    "for index in range($END):",
    "for index in 0..$END",
]);
pub(super) const TOTAL: Phrase = Phrase([
    "    Number $NAME = $START;\n    $HEADER $STEP;\n",
    "    $NAME = $START\n    $HEADER\n        $STEP\n",
    "    let mut $NAME: Number = $START;\n    $HEADER {\n        $STEP;\n    }\n",
]);

/// The definition of a function, which is empty where the language has it already.
/// `None` for a function that cannot be written out.
pub(super) fn helper(function: &str) -> Option<Phrase> {
    Some(Phrase(match function {
        "min" | "max" => [""; 3],
        "abs" => ["Number absolute(Number x) { return x < 0 ? -x : x; }", "", ""],
        "div_euclid" => {
            ["Number div_euclid(Number x, Number d) { return x / d - (x % d < 0); }", "", ""]
        }
        "rem_euclid" => [
            "Number rem_euclid(Number x, Number d) { return x % d < 0 ? x % d + d : x % d; }",
            "",
            "",
        ],
        "div_floor" => [
            "Number div_floor(Number x, Number d) { return x / d - (x % d != 0 && (x < 0) != (d < 0)); }",
            "",
            "fn div_floor(x: Number, d: Number) -> Number {\n    if d < 0 { (-x).div_euclid(-d) } else { x.div_euclid(d) }\n}",
        ],
        "mod_floor" => [
            "Number mod_floor(Number x, Number d) { return x % d != 0 && (x < 0) != (d < 0) ? x % d + d : x % d; }",
            "",
            "fn mod_floor(x: Number, d: Number) -> Number {\n    if d < 0 { -(-x).rem_euclid(d) } else { x.rem_euclid(d) }\n}",
        ],
        "is_among" => [
            "bool is_among(Number x, std::initializer_list<int> set) {\n    return std::count(set.begin(), set.end(), x) > 0;\n}",
            "",
            "",
        ],
        "gcd" => [
            "Number gcd(Number a, Number b) { return b != 0 ? gcd(b, a % b) : a < 0 ? -a : a; }",
            "",
            "fn gcd(a: Number, b: Number) -> Number {\n    if b == 0 { a.abs() } else { gcd(b, a % b) }\n}",
        ],
        "lowbit" => [
            "Number lowbit(Number x) { return x & -x; }",
            "def lowbit(x: int) -> int:\n    return x & -x",
            "fn lowbit(x: Number) -> Number {\n    x & -x\n}",
        ],
        "trailing_zeros" => [
            "Number trailing_zeros(Number x) { return x == 0 || x % 2 != 0 ? 0 : 1 + trailing_zeros(x / 2); }",
            "def trailing_zeros(x: int) -> int:\n    return max((x & -x).bit_length() - 1, 0)",
            "fn trailing_zeros(x: Number) -> Number {\n    if x == 0 { 0 } else { x.trailing_zeros().into() }\n}",
        ],
        "bit_length" => [
            "Number bit_length(Number x) { return x == 0 ? 0 : 1 + bit_length(x / 2); }",
            "def bit_length(x: int) -> int:\n    return x.bit_length()",
            "fn bit_length(x: Number) -> Number {\n    (Number::BITS - x.leading_zeros()).into()\n}",
        ],
        "popcount" => [
            "Number popcount(Number x) { return x == 0 ? 0 : x % 2 + popcount(x / 2); }",
            "def popcount(x: int) -> int:\n    return bin(x).count(\"1\")",
            "fn popcount(x: Number) -> Number {\n    x.count_ones().into()\n}",
        ],
        "isqrt" => [
            "Number isqrt(Number x) {\n    Number root = x < 2 ? x : 2 * isqrt(x / 4) + 1;\n    return root * root > x ? root - 1 : root;\n}",
            "",
            "fn isqrt(x: Number) -> Number {\n    let root = if x < 2 { x } else { 2 * isqrt(x / 4) + 1 };\n    root - Number::from(root * root > x)\n}",
        ],
        _ => return None,
    }))
}

pub(super) const PERIOD: Phrase = Phrase([
    "// The Grundy values repeat with period $PERIOD from heap $PREPERIOD on.
const unsigned VALUES[$COUNT] = {\n$VALUES\n};

Number grundy(Number heap) {
    return VALUES[heap < $COUNT ? heap : $PREPERIOD + (heap - $PREPERIOD) % $PERIOD];
}",
    "# The Grundy values repeat with period $PERIOD from heap $PREPERIOD on.
VALUES = [\n$VALUES\n]


def grundy(heap: int) -> int:
    return VALUES[heap if heap < $COUNT else $PREPERIOD + (heap - $PREPERIOD) % $PERIOD]",
    "/// The Grundy values repeat with period $PERIOD from heap $PREPERIOD on.
static VALUES: [u32; $COUNT] = [\n$VALUES\n];

fn grundy(heap: Number) -> Number {
    let (preperiod, period) = ($PREPERIOD, $PERIOD);
    let at = if heap < preperiod { heap } else { preperiod + (heap - preperiod) % period };
    VALUES[at as usize].into()
}",
]);

pub(super) const TABLES: Phrase = Phrase([
    "// An automaton reads the digits of all the numbers side by side, the lowest first.
const int NEXT[$STATES][$COLUMNS] = {\n$ROWS\n};
const int ACCEPTS[$STATES] = {\n$FLAGS\n};",
    "# An automaton reads the digits of all the numbers side by side, the lowest first.
NEXT = [\n$ROWS\n]
ACCEPTS = [\n$FLAGS\n]",
    "/// An automaton reads the digits of all the numbers side by side, the lowest first.
static NEXT: [[usize; $COLUMNS]; $STATES] = [\n$ROWS\n];
static ACCEPTS: [u8; $STATES] = [\n$FLAGS\n];",
]);

pub(super) const BASE_DIGITS: Phrase = Phrase([
    "std::vector<int> digits(Number number) {
    std::vector<int> found;
    for (; number > 0; number /= $BASE) found.push_back(number % $BASE);
    return found;
}",
    "def digits(number: int) -> list:
    found = []
    while number > 0:
        number, digit = divmod(number, $BASE)
        found.append(digit)
    return found",
    "fn digits(mut number: Number) -> Vec<usize> {
    let mut found = Vec::new();
    while number > 0 {
        found.push((number % $BASE) as usize);
        number /= $BASE;
    }
    found
}",
]);

pub(super) const FIBONACCI_DIGITS: Phrase = Phrase([
    "// The places are worth 1, 2, 3, 5, 8 and so on, and the largest that fits is taken first.
std::vector<int> digits(Number number) {
    std::vector<Number> places = {1, 2};
    while (places.back() <= number) places.push_back(places.back() + places[places.size() - 2]);
    std::vector<int> found(places.size());
    for (int place = places.size() - 1; place >= 0; place--) {
        found[place] = places[place] <= number;
        number -= found[place] * places[place];
    }
    return found;
}",
    r#"def digits(number: int) -> list:
    """The places are worth 1, 2, 3, 5, 8 and so on, and the largest that fits is taken first."""
    places = [1, 2]
    while places[-1] <= number:
        places.append(places[-1] + places[-2])
    found = []
    for place in reversed(places):
        digit, number = divmod(number, place)
        found.append(digit)
    return found[::-1]"#,
    "/// The places are worth 1, 2, 3, 5, 8 and so on, and the largest that fits is taken first.
fn digits(mut number: Number) -> Vec<usize> {
    let mut places: Vec<Number> = vec![1, 2];
    while places[places.len() - 1] <= number {
        places.push(places[places.len() - 1] + places[places.len() - 2]);
    }
    let mut found = vec![0; places.len()];
    for (digit, place) in found.iter_mut().zip(places).rev() {
        *digit = (number / place) as usize;
        number %= place;
    }
    found
}",
]);

pub(super) const COLUMNS: Phrase = Phrase([
    "std::vector<int> columns(const std::vector<Number>& numbers) {
    std::vector<int> found;
    int weight = 1;
    for (Number number : numbers) {
        std::vector<int> own = digits(number);
        found.resize(std::max(found.size(), own.size()));
        for (size_t place = 0; place < own.size(); place++) found[place] += weight * own[place];
        weight *= $BASE;
    }
    return found;
}",
    "def columns(numbers: list) -> list:
    found = []
    for track, number in enumerate(numbers):
        own = digits(number)
        found += [0] * (len(own) - len(found))
        for place, digit in enumerate(own):
            found[place] += digit * $BASE**track
    return found",
    "fn columns(numbers: &[Number]) -> Vec<usize> {
    let mut found = Vec::new();
    for (track, &number) in numbers.iter().enumerate() {
        let own = digits(number);
        found.resize(found.len().max(own.len()), 0);
        for (column, digit) in found.iter_mut().zip(own) {
            *column += digit * usize::pow($BASE, track as u32);
        }
    }
    found
}",
]);

pub(super) const RUN_FOR_OUTCOME: Phrase = Phrase([
    "// It accepts the lost positions.
bool wins(const std::vector<Number>& numbers) {
    int state = 0;
    for (int column : columns(numbers)) state = NEXT[state][column];
    return !ACCEPTS[state];
}",
    r#"def wins(numbers: list) -> bool:
    """The automaton accepts the lost positions."""
    state = 0
    for column in columns(numbers):
        state = NEXT[state][column]
    return not ACCEPTS[state]"#,
    "/// It accepts the lost positions.
fn wins(numbers: &[Number]) -> bool {
    ACCEPTS[columns(numbers).into_iter().fold(0, |state, column| NEXT[state][column])] == 0
}",
]);

pub(super) const BASE_GROWTH: Phrase =
    Phrase(["next_worth * $BASE", "next_worth * $BASE", "next_worth * Wrapping($BASE)"]);
pub(super) const FIBONACCI_GROWTH: Phrase = Phrase(["worth + next_worth"; 3]);

pub(super) const RUN_FOR_VALUE: Phrase = Phrase([
    "// It accepts the numbers beside their Grundy value, so every value is followed at once.
// Those that lead nowhere may wrap around, harmlessly.
Number grundy(const std::vector<Number>& numbers) {
    std::vector<int> input = columns(numbers);
    std::map<int, unsigned long long> values = {{0, 0}};
    unsigned long long worth = 1, next_worth = $BASE;
    for (size_t place = 0; place <= input.size() + $STATES; place++) {
        std::map<int, unsigned long long> longer;
        int column = place < input.size() ? input[place] : 0;
        for (auto [state, value] : values) {
            if (place >= input.size() && ACCEPTS[state]) return value;
            for (int digit = 0; digit < $BASE; digit++) {
                longer[NEXT[state][column + digit * $COLUMNS / $BASE]] = value + digit * worth;
            }
        }
        values = longer;
        worth = std::exchange(next_worth, $GROWTH);
    }
    return 0;
}",
    r#"def grundy(numbers: list) -> int:
    """The automaton accepts the numbers beside their value, so every value is followed at once."""
    given = columns(numbers)
    values, worth, next_worth = {0: 0}, 1, $BASE
    for place, column in enumerate(given + [0] * ($STATES + 1)):
        longer = {}
        for state, value in values.items():
            if place >= len(given) and ACCEPTS[state]:
                return value
            for digit in range($BASE):
                longer[NEXT[state][column + digit * $COLUMNS // $BASE]] = value + digit * worth
        values, worth, next_worth = longer, next_worth, $GROWTH
    return 0"#,
    "/// It accepts the numbers beside their Grundy value, so every value is followed at once.
/// Those that lead nowhere may wrap around, harmlessly.
fn grundy(numbers: &[Number]) -> Number {
    use std::{collections::BTreeMap, num::Wrapping};
    let input = columns(numbers);
    let mut values = BTreeMap::from([(0, Wrapping(0u64))]);
    let (mut worth, mut next_worth) = (Wrapping(1), Wrapping($BASE));
    for place in 0..=input.len() + $STATES {
        let column = input.get(place).unwrap_or(&0);
        for (state, value) in std::mem::take(&mut values) {
            if place >= input.len() && ACCEPTS[state] == 1 {
                return value.0 as Number;
            }
            for digit in 0..$BASE {
                let next = NEXT[state][column + digit * $COLUMNS / $BASE];
                values.insert(next, value + Wrapping(digit as u64) * worth);
            }
        }
        (worth, next_worth) = (next_worth, $GROWTH);
    }
    0
}",
]);
