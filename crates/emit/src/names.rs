//! Hygiene: the names that come from the rules never meet those that a program uses for itself.
//!
//! While a program is written, each such name starts with a mark that nothing else has. At the end
//! the marks come off, and a name that is also a word of the code around it gets an underscore.

use rules::model::Variable;
use rustc_hash::FxHashSet;

/// A letter, so that a marked name is one word. Users' texts have it only as an escape.
pub(super) const MARK: char = 'ǂ';

/// The keywords of the three languages, and the lower-case macros of C libraries and compilers.
const KEYWORDS: &str = "abstract alignas alignof and and_eq as asm assert async auto await become \
    bitand bitor bool box break case catch cdecl char char16_t char32_t char8_t class co_await \
    co_return co_yield compl concept const const_cast consteval constexpr constinit continue crate \
    daylight decltype def default del delete do double dyn dynamic_cast elif else enum environ errno \
    except explicit export extern false far final finally float fn for friend from gen global goto \
    i386 if impl import in inline int is lambda let linux long loop macro match math_errhandling \
    mod move mut mutable namespace near new noexcept nonlocal not not_eq nullptr operator or or_eq \
    override pascal pass priv private protected pub public raise ref register reinterpret_cast \
    requires return self short signed sizeof static static_assert static_cast stderr stdin stdout \
    struct super switch template this thread_local throw timezone trait true try type typedef \
    typeid typename typeof union unix unsafe unsigned unsized use using virtual void volatile \
    wchar_t where while with xor xor_eq yield";

/// Whether every language takes it, keywords aside. None ends as a renamed one does.
pub(super) fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'_')
        && !name.contains("__")
        && !name.ends_with('_')
}

pub(super) fn marked(name: &str) -> Option<String> {
    is_plain(name).then(|| format!("{MARK}{name}"))
}

/// It does not depend on the variable's index, which a game that is made from another may change.
pub(super) fn variable_name(variable: &Variable) -> String {
    marked(&variable.name).unwrap_or_else(|| format!("given{}_", variable.span.start))
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// Whether code has a name as a whole word.
pub(super) fn mentions(code: &str, name: &str) -> bool {
    words(code).any(|word| word == name)
}

/// Code without its comments, escapes and strings.
fn bare(code: &str) -> String {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with(['/', '#']));
    let mut chars = lines.flat_map(|line| line.chars().chain(['\n']));
    let (mut bare, mut is_in_string) = (String::new(), false);
    while let Some(c) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            '"' => is_in_string = !is_in_string,
            _ if !is_in_string => bare.push(c),
            _ => {}
        }
    }
    bare
}

/// Takes the marks off. A marked name is local, so only the functions that have one matter.
pub(super) fn resolve(definitions: &mut [String]) {
    let around: String =
        definitions.iter().filter(|code| code.contains(MARK)).map(|code| bare(code)).collect();
    let taken: FxHashSet<_> = words(&around).chain(KEYWORDS.split_whitespace()).collect();
    for code in definitions {
        let mut pieces = code.split(MARK);
        let mut resolved = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let name = words(piece).next().unwrap_or_default();
            let ending = if taken.contains(name) { "_" } else { "" };
            resolved.extend([name, ending, &piece[name.len()..]]);
        }
        *code = resolved;
    }
}
