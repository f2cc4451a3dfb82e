//! Mistakes in a text of the rules language, each with what to write instead.

use super::errors::declaration;
use super::quoted;
use crate::error::{Expected, Found, Meaning, Misused, Named, Syntax, Unknown};

fn suggestion(unknown: &Unknown) -> String {
    unknown.nearest.as_ref().map_or(String::new(), |name| format!("; did you mean `{name}`?"))
}

pub(super) fn with_suggestion(unknown: &Unknown) -> String {
    quoted(&unknown.typed) + &suggestion(unknown)
}

pub(super) fn syntax(syntax: &Syntax) -> String {
    match syntax {
        Syntax::Character(found) => {
            let hint = if *found == '\u{FFFD}' { "; save the file as UTF-8" } else { "" };
            format!(
                "unexpected character `{}` (U+{:04X}){hint}",
                found.escape_debug(),
                *found as u32
            )
        }
        Syntax::Foreign(symbol) => {
            format!("`{symbol}` is not in the language: {}", instead_of(symbol))
        }
        Syntax::Unexpected { expected, found } => unexpected(*expected, found),
        Syntax::UnknownEnding(word) => format!("expected `normal` or `misere`{}", suggestion(word)),
        Syntax::ArrayChoice => "an array is chosen as in `x[i] in 0..=3 for i in 0..len(p)`".into(),
        Syntax::Domain => {
            "a domain is `a..b` (without `b`), `a..=b`, `{a, b, c}` or a set parameter".into()
        }
        Syntax::CaretAsPower => {
            "`^` is exclusive or; for a power, write `**`, as in `10**6`".into()
        }
        Syntax::NotANumber(text) => {
            format!("{} is not a number; to multiply, write `2 * x`", quoted(text))
        }
        Syntax::TooDeep { most } => format!("expressions nest at most {most} deep"),
    }
}

/// What to write for a symbol of another language.
fn instead_of(symbol: &str) -> &'static str {
    match symbol {
        "&&" => "write `and`",
        "||" => "write `or`",
        "!" => "write `not`",
        "//" => "write `/` to divide, which rounds down, or `#` to start a comment",
        "/*" => "write `#` to start a comment",
        "===" => "write `==`",
        "<>" | "≠" => "write `!=`",
        "=<" | "≤" => "write `<=`",
        "=>" | "≥" => "write `>=`",
        "×" => "write `*`",
        "..." | "…" | "..<" => "write `a..b` for a range without `b`, or `a..=b` with it",
        ";" => "a comma goes between assignments, and nothing after a declaration",
        "." => "numbers are whole, and functions are called as in `len(p)`",
        "?" | ":" => "write `if c then a else b`, and put a move's result in `{ }`",
        _ => "write it out, as in `n = n / 2`",
    }
}

fn unexpected(expected: Expected, found: &Found) -> String {
    let wanted = match expected {
        Expected::Symbol(symbol) => &format!("`{symbol}`"),
        Expected::CommaOr(close) => &format!("`,` or `{close}`"),
        Expected::Declaration => "`param`, `state`, `require`, `ending`, `win`, `lose` or `move`",
        Expected::Expression => "an expression",
        Expected::OperatorOrEnd => "an operator or the end",
        Expected::Ending => "`normal` or `misere`",
        Expected::Result => "the move's result, such as `{ n -= 1 }`",
        Expected::Assignment => "`=`, `+=` or `-=`",
        Expected::Name(Named::Parameter) => "a name for the parameter",
        Expected::Name(Named::Variable) => "a name for a state variable",
        Expected::Name(Named::Move) => "a name for the move",
        Expected::Name(Named::Choice) => "a name for a choice, as in `x in 1..=3`",
        Expected::Name(Named::LoopVariable) => "a name for the loop's variable",
        Expected::Name(Named::Target) => "the name of a state variable",
    };
    let shown = match found {
        Found::End => "the end".into(),
        Found::Reserved(text) | Found::Symbol { text, .. } => quoted(text),
        Found::Name(Unknown { typed: text, .. }) | Found::Number(text) => quoted(text),
    };
    let hint = match (found, expected) {
        (Found::Symbol { text: "=", .. }, _) => "; to compare, write `==`",
        (Found::Symbol { text: "(", after_number: true }, _) => "; to multiply, write `*`",
        (Found::Reserved("if"), Expected::Symbol(")")) => {
            "; a loop has no filter, so write `if c then x else 0` for its item"
        }
        (Found::Reserved(_), Expected::Name(_)) => ", which is a reserved word",
        (Found::Name(name), _) => match &*name.typed {
            "mod" => "; write `%`",
            "xor" => "; write `^`",
            "to" => "; write `a..=b`",
            "where" | "when" => "; write `if`",
            typed if typed.len() > 2 => &suggestion(name),
            _ => "",
        },
        _ => "",
    };
    format!("expected {wanted}, found {shown}{hint}")
}

pub(super) fn meaning(meaning: &Meaning) -> String {
    match meaning {
        Meaning::UnknownName(name) => match &*name.typed.to_lowercase() {
            "true" | "false" => {
                format!(
                    "unknown name {}; write a comparison, such as `0 == 0`",
                    quoted(&name.typed)
                )
            }
            _ => format!("unknown name {}", with_suggestion(name)),
        },
        Meaning::UnknownFunction(name) => unknown_function(name),
        Meaning::UnknownGame(name) => {
            format!("there is no built-in game {}", with_suggestion(name))
        }
        Meaning::UnknownSetting(name) => {
            format!("the game has no parameter or starting value {}", with_suggestion(name))
        }
        Meaning::SettingIsGiven(name) => format!(
            "the game has no parameter or starting value {}; it is given in the position",
            quoted(name)
        ),
        Meaning::Misused(name, how) => format!("{} {}", quoted(name), misused(*how)),
        Meaning::ExpectedCondition => {
            "expected a condition, found a number; compare it, as in `x != 0`".into()
        }
        Meaning::ExpectedNumber => {
            "expected a number, found a condition; join conditions with `and` or \
             `or`, or write `if c then 1 else 0`"
                .into()
        }
        Meaning::NoState => {
            "there is no `state`: declare the variables of a position, as in `state n`".into()
        }
        Meaning::EndingTwice => "the ending is declared twice".into(),
        Meaning::FreeArrayWithStart => {
            "a `p[]` array takes its length from the position, so it has no starting value".into()
        }
        Meaning::FreeArrayNotLast => "a `p[]` array must be the last of the given variables".into(),
        Meaning::ArrayLength { most } => format!("an array's length is from 0 to {most}"),
        Meaning::TooWide { most } => format!("a position holds at most {most} numbers"),
        Meaning::TooManyLocals { most } => {
            format!("at most {most} choices and loop variables can be in use at once")
        }
        Meaning::SplitWithout(why) => {
            format!("a split is played as a sum, and a game with {} has no sums", declaration(*why))
        }
        Meaning::ExpectedOneNumber => "expected one number".into(),
        Meaning::OctalCode(code) => format!(
            "{} is not an octal code, which is 0 or 4, a point, and up to 64 digits from 0 to 7, as in `octal:0.77`",
            quoted(code)
        ),
        Meaning::Amounts => {
            "`subtract:` takes positive amounts below 2^63, as in `subtract:1,3,4`".into()
        }
    }
}

fn unknown_function(name: &Unknown) -> String {
    let hint = match &*name.typed {
        "pow" => "; write `a ** b`",
        "floor" | "int" => "; `/` already rounds down",
        "range" => "; write `a..b`",
        "log2" => "; `bit_length(n) - 1` is the logarithm rounded down",
        "prime" => "; did you mean `is_prime`?",
        "square" => "; did you mean `is_square`?",
        "length" | "size" => "; did you mean `len`?",
        _ => &suggestion(name),
    };
    format!("unknown function {}{hint}", quoted(&name.typed))
}

fn misused(how: Misused) -> &'static str {
    match how {
        Misused::DeclaredTwice => "is declared twice",
        Misused::ChoiceNameTaken => "is already declared; give the choice a new name",
        Misused::NoValueYet => "has no value yet at this point",
        Misused::OwnIndex => "cannot decide its own indices",
        Misused::SetAsNumber => "is a set; use it after `in`",
        Misused::ArrayAsNumber => "is an array; pick an element, as in `p[0]`",
        Misused::NotAnArray => "is not an array",
        Misused::NotASet => "is not a set; write a range, such as `1..=n` or `0..len(p)`",
        Misused::NotAssignable => "is not a state variable, so it cannot be assigned",
        Misused::AssignedTwice => "is assigned twice in one block",
        Misused::TakesOneNumber => "takes one number",
        Misused::TakesAnArray => "takes an array",
    }
}
