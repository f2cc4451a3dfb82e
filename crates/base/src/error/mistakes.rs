//! Mistakes in a text of the rules language, each with what to write instead.

use super::english::BASE_CASE;
use crate::error::{Expected, FormatMistake, Found, Meaning, Misused, Named, Syntax, Unknown};
use crate::input::UNDECODED;
use crate::words::{count_of, quoted};

pub(super) const NOT_UTF8: &str =
    "unexpected bytes that are not text (U+FFFD); save the file as UTF-8";

fn suggestion(unknown: &Unknown) -> String {
    unknown.nearest.as_ref().map_or(String::new(), |name| format!("; did you mean `{name}`?"))
}

pub(super) fn with_suggestion(unknown: &Unknown) -> String {
    quoted(&unknown.typed) + &suggestion(unknown)
}

pub(super) fn syntax(syntax: &Syntax) -> String {
    match syntax {
        Syntax::Character(UNDECODED) => NOT_UTF8.into(),
        Syntax::Character(found) => {
            format!("unexpected character `{}` (U+{:04X})", found.escape_debug(), *found as u32)
        }
        Syntax::Foreign(symbol) => {
            format!("`{symbol}` is not in the language: {}", instead_of(symbol))
        }
        Syntax::Method(name) => format!(
            "there are no methods such as {}: {}",
            quoted(&format!(".{name}")),
            instead_of_method(name)
        ),
        Syntax::ColonInSlice => {
            "a slice is written `p[a..b]`, `p[..b]` or `p[a..]`, and a list backwards `reversed(p)`"
                .into()
        }
        Syntax::UnclosedQuote(quote) => format!("this `{quote}` is not closed on its line"),
        Syntax::NotOneLetter => {
            "`'A'` is one letter; write a word in double quotes, as in `\"AB\"`".into()
        }
        Syntax::NeedsBrackets(name) => {
            format!("only an array is `sorted` or `of` letters; write `{name}[]`")
        }
        Syntax::Unexpected { expected, found } => unexpected(*expected, found),
        Syntax::UnknownEnding(word) => format!("expected `normal` or `misere`{}", suggestion(word)),
        Syntax::ArrayChoice => "an array is chosen as in `x[i] in 0..=3 for i in 0..len(p)`".into(),
        Syntax::Domain => {
            "a domain is `a..b` (without `b`), `a..=b`, `{a, b, c}`, a list or a set parameter"
                .into()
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

/// What to write for a method of Python's or C++'s lists.
fn instead_of_method(name: &str) -> &'static str {
    match name {
        "sort" | "sorted" => "write `sorted(p)`, or declare `state p[] sorted`",
        "reverse" | "rev" => "write `reversed(p)`",
        "append" | "push" | "push_back" | "add" | "extend" => "write `p = p + [x]`",
        "insert" => "write `p = p[..i] + [x] + p[i..]`",
        "pop" | "pop_back" | "remove" | "erase" => "write `p = p[..i] + p[i + 1..]`",
        "count" => "write `count(y == x for y in p)`",
        "index" | "find" => "write `min(i for i in 0..len(p) if p[i] == x)`",
        "contains" => "write `x in p`",
        "back" | "last" => "write `p[len(p) - 1]`",
        _ => "functions are called as in `len(p)`",
    }
}

fn unexpected(expected: Expected, found: &Found) -> String {
    let wanted = match expected {
        Expected::Symbol(symbol) => &format!("`{symbol}`"),
        Expected::CommaOr(close) => &format!("`,` or `{close}`"),
        Expected::Declaration => {
            "a declaration, such as `state`, `move`, `require`, `def` or `limits`"
        }
        Expected::Text => "a text in double quotes",
        Expected::Name(Named::Function) => "a name for the function",
        Expected::Name(Named::Argument) => "a name for an argument",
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
        Found::Name(Unknown { typed: text, .. }) | Found::Literal(text) => quoted(text),
    };
    let hint = match (found, expected) {
        (Found::Symbol { text: "=", .. }, _) => "; to compare, write `==`",
        (Found::Symbol { text: "(", after_number: true }, _) => "; to multiply, write `*`",
        (Found::Reserved("if"), Expected::Symbol(")") | Expected::CommaOr(")" | "]" | "}")) => {
            "; a choice between two values is written `if c then a else b`"
        }
        (Found::Symbol { text: "..." | ".." | "..=", .. }, Expected::CommaOr("]" | ")")) => {
            "; the list of a range is `[x for x in a..b]`"
        }
        (Found::Reserved("for"), Expected::CommaOr("]" | ")")) => "; a loop has one item",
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
        Meaning::UnknownMove(name) => format!("the game has no move {}", with_suggestion(name)),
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
        Meaning::Misused(name, how @ Misused::AlwaysCallsItself) => {
            format!("{} {}; {BASE_CASE}", quoted(name), misused(*how))
        }
        Meaning::Misused(name, how) => format!("{} {}", quoted(name), misused(*how)),
        Meaning::ExpectedCondition => {
            "expected a condition, found a number; compare it, as in `x != 0`".into()
        }
        Meaning::ExpectedNumber => {
            "expected a number, found a condition; join conditions with `and` or \
             `or`, or write `if c then 1 else 0`"
                .into()
        }
        Meaning::ExpectedList => "expected a list; for one of a single number or letter, write `[x]`".into(),
        Meaning::ListAsNumber => "expected a number, found a list; pick an element, as in `p[0]`, or fold it, as in `sum(p)`".into(),
        Meaning::ListAsCondition => "expected a condition, found a list; write `len(p) > 0`, or `any(x > 0 for x in p)`".into(),
        Meaning::ChainOfLists => "lists are compared two at a time; join the comparisons with `and`".into(),
        Meaning::BareLetter(letter) => format!("unknown name `{letter}`; for the letter, write `'{letter}'`"),
        Meaning::NoAlphabet => "the game has no letters: declare a word, as in `state s[] of \"AB\"`".into(),
        Meaning::SecondAlphabet => "a game has one alphabet; give every word the same letters".into(),
        Meaning::Alphabet { most } => {
            format!("an alphabet lists from 1 to {most} different letters with no spaces, as in `of \"AB\"`")
        }
        Meaning::ArgumentCount { name, wanted, found } => {
            format!("{} takes {}, not {found}", quoted(name), count_of(*wanted, "argument"))
        }
        Meaning::TooManyDefs { most } => format!("a game has at most {most} `def`s"),
        Meaning::NoState => {
            "there is no `state`: declare the variables of a position, as in `state n`".into()
        }
        Meaning::DeclaredTwice(word) => format!("`{word}` is declared twice"),
        Meaning::OutputLines => "`output` needs two different lines of text, as in `output \"Alice\", \"Bob\"`".into(),
        Meaning::LimitOnStartingValue => "`limits` speaks of the given variables, and not of one with a starting value".into(),
        Meaning::Format(mistake) => format_mistake(mistake),
        Meaning::EndingTwice => "the ending is declared twice".into(),

        Meaning::FreeArrayNotLast => "a `p[]` array must be the last of the given variables".into(),
        Meaning::ArrayLength { most } => format!("an array's length is from 0 to {most}"),
        Meaning::TooWide { most } => format!("a position holds at most {most} numbers"),
        Meaning::TooManyLocals { most } => {
            format!("at most {most} choices and loop variables can be in use at once")
        }
        Meaning::SplitWithWinIf => "a split is played as a sum, and a game with `win if` has no sums".into(),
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

fn format_mistake(mistake: &FormatMistake) -> String {
    match mistake {
        FormatMistake::Unexpected(found) => format!(
            "{} is out of place; a format has names, `p[n]`, `(a k /)[n]` and `/`, as in `t: n / p[n]`",
            found.as_deref().map_or("the end".into(), quoted)
        ),
        FormatMistake::Head => {
            "before `:` comes `eof`, `zeros`, or a name for the number of cases that no variable has, as in `t: n`".into()
        }
        FormatMistake::Group => "the parts of a sum are written `(a k /)[n]`, where `n` comes before them".into(),
        FormatMistake::SecondSum => {
            "a case has one sum; if each part gives several variables, write `(a k /)[n]`".into()
        }
        FormatMistake::EmptyCase => "a case must begin with a number or a word".into(),
        FormatMistake::NotGiven(name) => format!("{} is not a given variable of the game", quoted(name)),
        FormatMistake::Twice(name) => format!("{} is read twice", quoted(name)),
        FormatMistake::Missing(name) => format!("the format leaves out the variable {}", quoted(name)),
        FormatMistake::NeedsLength(name) => format!("{} needs a count before it, as in `n / {name}[n]`", quoted(name)),
        FormatMistake::UnknownLength(name) => format!("{} is not an earlier count or number", quoted(name)),
        FormatMistake::TooLong { most } => format!("a format has at most {most} names and symbols"),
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
        "sort" => "; did you mean `sorted`?",
        "reverse" => "; did you mean `reversed`?",
        "set" | "unique" => "; did you mean `distinct`?",
        "enumerate" | "zip" => "; write `for i in 0..len(p)`",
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
        Misused::NotASet => "is not a list or a set; write a range, such as `1..=n` or `0..len(p)`",
        Misused::NotAssignable => "is not a state variable, so it cannot be assigned",
        Misused::AssignedTwice => "is assigned twice in one block",
        Misused::TakesOneNumber => "takes one number",
        Misused::TakesAList => "takes an array or a list",
        Misused::TakesNoDefault => "takes no `default`; only `min` and `max` do",
        Misused::SliceAssigned => {
            "cannot be assigned; replace the whole array, as in `p = p[..a] + [x] + p[b..]`"
        }
        Misused::ArrayLowered => {
            "is an array; change an element, as in `p[i] -= 1`, or leave some out, as in `p = [y for y in p if y != x]`"
        }
        Misused::StateInDef => {
            "belongs to the position, which a `def` cannot see; pass it as an argument"
        }
        Misused::DefinedLater => {
            "is defined later, and a `def` may call only itself and earlier ones"
        }
        Misused::AlwaysCallsItself => "never ends, since it always calls itself",
        Misused::OtherTypes => "must call itself with arguments of the types that it was given",
        Misused::TooManyTypes => "is called with too many different types of argument",
    }
}
