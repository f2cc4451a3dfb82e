//! What surrounds the functions of a program: its imports, its types, and the start of `main`.

use super::Language::{self, Cpp, Python, Rust};
use super::magnitude::Room;
use super::names::{self, mentions};
use super::phrases::{self, Phrase};
use super::writer::indented;

/// Each header or import, with the names that call for it.
const HEADERS: [(&str, &[&str]); 13] = [
    ("algorithm", &["sort", "min", "max", "find", "clamp", "replace", "any_of"]),
    ("climits", &["LLONG_MAX"]),
    ("cstdio", &["EOF"]),
    ("cstdlib", &["exit"]),
    ("iostream", &["cout"]),
    ("map", &["map"]),
    ("set", &["set"]),
    ("sstream", &["istringstream"]),
    ("string", &["string", "to_string"]),
    ("tuple", &["tuple"]),
    ("unordered_map", &["unordered_map"]),
    ("utility", &["exchange", "pair"]),
    ("vector", &["vector"]),
];
const IMPORTS: [(&str, &str); 7] = [
    ("import sys", "sys"),
    ("from array import array", "array"),
    ("from functools import reduce", "reduce"),
    ("from itertools import groupby", "groupby"),
    ("from itertools import product", "product"),
    ("from math import gcd", "gcd"),
    ("from math import isqrt", "isqrt"),
];

const WIDE_OUTPUT: &str = "std::ostream& operator<<(std::ostream& output, Number number) {
    if (number < 0) return output << '-' << -number;
    if (number >= 10) output << number / 10;
    return output << int(number % 10);
}";

const MAIN: Phrase = Phrase([
    "int main() {\n    std::ios::sync_with_stdio(false);\n    std::cin.tie(nullptr);\n$BODY}\n",
    "def main() -> None:\n$BODY\n\nif __name__ == \"__main__\":\n    main()\n",
    "fn main() {\n    let mut output = std::io::BufWriter::new(std::io::stdout());\n$BODY}\n",
]);

/// A whole program but for its first comment.
pub(super) fn program(
    language: Language,
    room: &Room,
    mut definitions: Vec<String>,
    main: &str,
) -> String {
    definitions.push(MAIN.fill(language, &[("BODY", &indented(main))]));
    if language == Cpp && room.is_wide {
        definitions.insert(0, WIDE_OUTPUT.into());
    }
    let gap = phrases::GAP.text(language);
    let code = definitions.join(gap);
    let opening = match language {
        Cpp => cpp_opening(&code, room),
        Python => IMPORTS
            .iter()
            .filter(|(_, name)| mentions(&code, name))
            .map(|(import, _)| *import)
            .collect::<Vec<_>>()
            .join("\n"),
        Rust if !mentions(&code, "Number") => "use std::io::Write;".into(),
        Rust => format!(
            "use std::io::Write;\n\ntype Number = {};",
            if room.is_wide { "i128" } else { "i64" }
        ),
    };
    names::resolve(&mut definitions);
    opening + gap + &definitions.join(gap)
}

fn cpp_opening(code: &str, room: &Room) -> String {
    let mut types = String::from(if room.is_wide {
        "__extension__ using Number = __int128;"
    } else {
        "using Number = long long;"
    });
    if mentions(code, "List") {
        types += "\nusing List = std::vector<Number>;";
    }
    let is_needed = |(_, names): &&(&str, &[&str])| {
        names.iter().any(|name| mentions(code, name) || mentions(&types, name))
    };
    let includes: String = HEADERS
        .iter()
        .filter(is_needed)
        .map(|(header, _)| format!("#include <{header}>\n"))
        .collect();
    format!("{includes}\n{types}")
}
