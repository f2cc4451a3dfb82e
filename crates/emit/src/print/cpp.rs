//! The printer for C++17.

use super::dialect::{Dialect, is_printable};
use ir::Type;

pub(super) const CPP: Dialect = Dialect {
    spellings: SPELLINGS,
    type_name,
    library: include_str!("../../library/library.cpp"),
    comment: "//",
    has_braces: true,
    is_strict: false,
    chains_comparisons: false,
    deepest_loop: usize::MAX,
    gap: "\n\n",
    ending: "",
    escape: |c| match c {
        // `??/` is a trigraph.
        '"' | '\\' | '?' => Some(format!("\\{c}")),
        _ if c.is_ascii_control() => Some(format!("\\{:03o}", u32::from(c))),
        _ => (!is_printable(c)).then(|| format!("\\U{:08X}", u32::from(c))),
    },
};

fn type_name(kind: &Type, is_wide: bool) -> String {
    let all = |kinds: &[Type]| {
        kinds.iter().map(|it| type_name(it, is_wide)).collect::<Vec<_>>().join(", ")
    };
    match kind {
        Type::Nothing => "void".into(),
        Type::Truth => "bool".into(),
        Type::Number => "Number".into(),
        Type::Int8 => "signed char".into(),
        Type::Int32 => "int".into(),
        Type::Text => "std::string".into(),
        Type::List(element) if **element == Type::Number => "List".into(),
        Type::List(element) if **element == Type::numbers() => "Grid".into(),
        Type::List(element) => format!("std::vector<{}>", type_name(element, is_wide)),
        Type::Tuple(fields) => format!("std::tuple<{}>", all(fields)),
        Type::Map(both) if both[0] == Type::Number && !is_wide => {
            format!("Memo<{}>", type_name(&both[1], is_wide))
        }
        Type::Map(both) => format!("std::unordered_map<{}, Hash>", all(&**both)),
        Type::Queue => "Queue".into(),
    }
}

const SPELLINGS: &[(&str, &str)] = &[
    ("function", "static $T $0($1)"),
    ("prototype", "static $T $0($1);"),
    ("main", "int main()"),
    ("parameter", "const $T& $0"),
    ("parameter scalar", "$T $0"),
    ("parameter shared", "$T& $0"),
    ("constant", "const $T $0 = $1;"),
    ("constant list", "const List $0 = {$1};"),
    ("let", "$T $0 = $1"),
    ("declare", "$T $0"),
    ("set", "$0 = $1"),
    ("store", "$0[$1] = $2"),
    ("store_cell", "$0[$1][$2] = $3"),
    ("push_at", "$0[$1].push_back($2)"),
    ("push", "$0.push_back($1)"),
    ("sort", "std::sort($0.begin(), $0.end())"),
    ("count", "$0 += $1"),
    ("if", "if ($0)"),
    ("one_line", "$0 $1"),
    ("scope", ""),
    ("while", "while ($0)"),
    ("for", "for (const $T& $0 : $1)"),
    ("for scalar", "for (Number $0 : $1)"),
    ("for unread", "for ([[maybe_unused]] const $T& $0 : $1)"),
    ("until", "for (Number $0 = $1; $0 < $<2; $0++)"),
    ("through", "for (Number $0 = $1; $0 <= $<2; $0++)"),
    ("down", "for (Number $0 = $1; $0 >= $<2; $0--)"),
    ("stride", "for (Number $0 = $1; $0 <= $<2; $0 += $3)"),
    ("return", "return $0"),
    ("true", "true"),
    ("false", "false"),
    ("widen", "Number($0)"),
    ("literal64", "Number($0)"),
    ("narrow", "$0"),
    ("infinity", "GREATEST"),
    ("not", "!$.0"),
    ("and", "&&"),
    ("or", "||"),
    ("min", "std::min<Number>($*)"),
    ("max", "std::max<Number>($*)"),
    ("select", "$.0 ? $<1 : $2"),
    ("list", "$T{$*}"),
    ("empty", "$T()"),
    ("repeated", "$T($1, $0)"),
    ("element", "$.0[$1]"),
    ("length", "Number($.0.size())"),
    ("has_any", "!$0.empty()"),
    ("copy text", "std::string($0)"),
    ("decimal", "std::to_string($0)"),
    ("tuple", "$T{$*}"),
    ("field", "std::get<$1>($0)"),
    ("frozen", "$0"),
    ("clear", "$0.clear()"),
    ("return_if_known", "if (auto known = $0.find($1); known != $0.end()) return known->second"),
    ("open_output", ""),
    ("open_fields", ""),
    ("open_lines", ""),
    ("new_queues", "$T($0)"),
    ("write", "put($0)"),
    ("print", "put_line($0)"),
];
