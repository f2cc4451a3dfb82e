//! The functions that emitted code may call, each in C++, Python and Rust.

use super::phrases::Phrase;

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
        "is_square" => [
            "bool is_square(Number x) { return x >= 0 && isqrt(x) * isqrt(x) == x; }",
            "def is_square(x: int) -> bool:\n    return x >= 0 and isqrt(x) ** 2 == x",
            "fn is_square(x: Number) -> bool {\n    x >= 0 && isqrt(x) * isqrt(x) == x\n}",
        ],
        "is_power_of_two" => [
            "bool is_power_of_two(Number x) { return x > 0 && (x & (x - 1)) == 0; }",
            "def is_power_of_two(x: int) -> bool:\n    return x > 0 and x & (x - 1) == 0",
            "fn is_power_of_two(x: Number) -> bool {\n    x > 0 && x & (x - 1) == 0\n}",
        ],
        "is_prime" => [
            "bool is_prime(Number x) {\n    for (Number d = 2; d * d <= x; d++) if (x % d == 0) return false;\n    return x > 1;\n}",
            "def is_prime(x: int) -> bool:\n    return x > 1 and all(x % d for d in range(2, isqrt(x) + 1))",
            "fn is_prime(x: Number) -> bool {\n    x > 1 && (2..).take_while(|d: &Number| d * d <= x).all(|d| x % d != 0)\n}",
        ],
        "divides" => [
            "bool divides(Number d, Number x) { return d == 0 ? x == 0 : x % d == 0; }",
            "def divides(d: int, x: int) -> bool:\n    return x == 0 if d == 0 else x % d == 0",
            "fn divides(d: Number, x: Number) -> bool {\n    if d == 0 { x == 0 } else { x % d == 0 }\n}",
        ],
        "power" => [
            "Number power(Number x, Number e) { return e == 0 ? 1 : e == 1 ? x : power(x * x, e / 2) * (e % 2 ? x : 1); }",
            "",
            "fn power(x: Number, e: Number) -> Number {\n    if e <= 1 { if e == 0 { 1 } else { x } } else { power(x * x, e / 2) * power(x, e % 2) }\n}",
        ],
        "shifted_down" => [
            "Number shifted_down(Number x, Number by) { return x >> std::min<Number>(by, 8 * sizeof x - 1); }",
            "",
            "fn shifted_down(x: Number, by: Number) -> Number {\n    x >> by.min((Number::BITS - 1).into())\n}",
        ],
        "decimal" => [
            "std::string decimal(Number x) {\n    if (x < 0) return \"-\" + decimal(-x);\n    return (x < 10 ? \"\" : decimal(x / 10)) + char('0' + x % 10);\n}",
            "",
            "",
        ],
        "contains" => [
            "bool contains(const List& list, Number x) { return std::find(list.begin(), list.end(), x) != list.end(); }",
            "",
            "",
        ],
        "slice" => [
            "List slice(const List& list, Number start, Number end) {\n    end = std::clamp<Number>(end, 0, list.size());\n    return {list.begin() + std::clamp<Number>(start, 0, end), list.begin() + end};\n}",
            "",
            "fn slice(list: &[Number], start: Number, end: Number) -> &[Number] {\n    let end = end.clamp(0, list.len() as Number);\n    &list[start.clamp(0, end) as usize..end as usize]\n}",
        ],
        "+" => [
            "List operator+(List a, const List& b) {\n    a.insert(a.end(), b.begin(), b.end());\n    return a;\n}",
            "",
            "",
        ],
        "sorted" => [
            "List sorted(List list) {\n    std::sort(list.begin(), list.end());\n    return list;\n}",
            "",
            "fn sorted(list: &[Number]) -> Vec<Number> {\n    let mut list = list.to_vec();\n    list.sort();\n    list\n}",
        ],
        "backwards" => [
            "List backwards(const List& list) { return {list.rbegin(), list.rend()}; }",
            "def backwards(list: list) -> list:\n    return list[::-1]",
            "fn backwards(list: &[Number]) -> Vec<Number> {\n    list.iter().rev().copied().collect()\n}",
        ],
        "distinct" => [
            "List distinct(List list) {\n    std::sort(list.begin(), list.end());\n    list.erase(std::unique(list.begin(), list.end()), list.end());\n    return list;\n}",
            "def distinct(list: list) -> list:\n    return sorted(set(list))",
            "fn distinct(list: &[Number]) -> Vec<Number> {\n    let mut list = list.to_vec();\n    list.sort();\n    list.dedup();\n    list\n}",
        ],
        "gaps" => [
            "List gaps(const List& list) {\n    List found;\n    for (size_t i = 1; i < list.size(); i++) found.push_back(list[i] - list[i - 1]);\n    return found;\n}",
            "def gaps(list: list) -> list:\n    return [b - a for a, b in zip(list, list[1:])]",
            "fn gaps(list: &[Number]) -> Vec<Number> {\n    list.windows(2).map(|pair| pair[1] - pair[0]).collect()\n}",
        ],
        "runs" => [
            "List runs(const List& list) {\n    List lengths;\n    for (size_t i = 0; i < list.size(); i++) {\n        if (i == 0 || list[i] != list[i - 1]) lengths.push_back(0);\n        lengths.back()++;\n    }\n    return lengths;\n}",
            "def runs(list: list) -> list:\n    return [sum(1 for _ in run) for _, run in groupby(list)]",
            "fn runs(list: &[Number]) -> Vec<Number> {\n    let mut lengths = Vec::new();\n    for i in 0..list.len() {\n        if i == 0 || list[i] != list[i - 1] {\n            lengths.push(0);\n        }\n        *lengths.last_mut().unwrap() += 1;\n    }\n    lengths\n}",
        ],
        "runs_of" => [
            "List runs_of(const List& list, Number x) {\n    List lengths;\n    for (size_t i = 0; i < list.size(); i++) {\n        if (list[i] != x) continue;\n        if (i == 0 || list[i - 1] != x) lengths.push_back(0);\n        lengths.back()++;\n    }\n    return lengths;\n}",
            "def runs_of(list: list, x: int) -> list:\n    return [sum(1 for _ in run) for value, run in groupby(list) if value == x]",
            "fn runs_of(list: &[Number], x: Number) -> Vec<Number> {\n    list.split(|&y| y != x).map(|run| run.len() as Number).filter(|&length| length > 0).collect()\n}",
        ],
        "counts" => [
            "List counts(const List& list) { return runs(sorted(list)); }",
            "def counts(list: list) -> list:\n    return runs(sorted(list))",
            "fn counts(list: &[Number]) -> Vec<Number> {\n    runs(&sorted(list))\n}",
        ],
        "prime_factors" => [
            "List prime_factors(Number x) {\n    List found;\n    if (x < 0) x = -x;\n    for (Number d = 2; d * d <= x; d += 1 + d % 2) {\n        for (; x % d == 0; x /= d) found.push_back(d);\n    }\n    if (x > 1) found.push_back(x);\n    return found;\n}",
            "def prime_factors(x: int) -> list:\n    found, x, d = [], abs(x), 2\n    while d * d <= x:\n        while x % d == 0:\n            found.append(d)\n            x //= d\n        d += 1 + d % 2\n    return found + [x] if x > 1 else found",
            "fn prime_factors(x: Number) -> Vec<Number> {\n    let (mut found, mut x, mut d) = (Vec::new(), x.abs(), 2);\n    while d * d <= x {\n        while x % d == 0 {\n            found.push(d);\n            x /= d;\n        }\n        d += 1 + d % 2;\n    }\n    found.extend(Some(x).filter(|&x| x > 1));\n    found\n}",
        ],
        "packed" => [
            "// A number that tells a list from every other.\nNumber packed(const List& list, Number base) {\n    Number number = 0;\n    for (Number x : list) number = number * base + x + 1;\n    return number;\n}",
            "def packed(list: list, base: int) -> int:\n    \"\"\"A number that tells a list from every other.\"\"\"\n    number = 0\n    for x in list:\n        number = number * base + x + 1\n    return number",
            "/// A number that tells a list from every other.\nfn packed(list: &[Number], base: Number) -> Number {\n    list.iter().fold(0, |number, x| number * base + x + 1)\n}",
        ],
        "xor" => [
            "",
            "def xor(items) -> int:\n    total = 0\n    for item in items:\n        total ^= item\n    return total",
            "",
        ],
        "mex" => [
            "Number mex(const List& values) {\n    std::vector<char> seen(values.size() + 1);\n    for (Number value : values) seen[std::min<Number>(value, values.size())] |= value < Number(values.size());\n    return std::find(seen.begin(), seen.end(), 0) - seen.begin();\n}",
            "def mex(values: list) -> int:\n    return min(set(range(len(values) + 1)) - set(values))",
            "fn mex(values: &[Number]) -> Number {\n    let mut seen = vec![false; values.len() + 1];\n    for &value in values.iter().filter(|&&value| (value as usize) < values.len()) {\n        seen[value as usize] = true;\n    }\n    seen.iter().take_while(|&&seen| seen).count() as Number\n}",
        ],
        "divisors" => [
            "// The divisors of x from `first` to `last`, ascending. Each up to the square root gives two.\nList divisors(Number x, Number first, Number last) {\n    List found;\n    for (Number d = first; x == 0 && d <= last; d++) found.push_back(d);\n    for (Number d = 1, size = x < 0 ? -x : x; d * d <= size; d++) {\n        if (size % d != 0) continue;\n        if (first <= d && d <= last) found.push_back(d);\n        if (d * d != size && first <= size / d && size / d <= last) found.push_back(size / d);\n    }\n    std::sort(found.begin(), found.end());\n    return found;\n}",
            "def divisors(x: int, first: int, last: int) -> list:\n    \"\"\"Those from `first` to `last`, ascending. Each up to the square root gives two.\"\"\"\n    if x == 0:\n        return list(range(first, last + 1))\n    small = [d for d in range(1, isqrt(abs(x)) + 1) if x % d == 0]\n    return sorted(d for d in {*small, *(abs(x) // d for d in small)} if first <= d <= last)",
            "/// The divisors of x from `first` to `last`, ascending. Each up to the square root gives two.\nfn divisors(x: Number, first: Number, last: Number) -> Vec<Number> {\n    if x == 0 {\n        return (first..=last).collect();\n    }\n    let small = (1..).take_while(|d: &Number| d * d <= x.abs()).filter(|d| x % d == 0);\n    let mut found: Vec<Number> = small.flat_map(|d| [d, x.abs() / d]).filter(|d| (first..=last).contains(d)).collect();\n    found.sort();\n    found.dedup();\n    found\n}",
        ],
        "combinations" => [
            "// Every list whose elements lie between those of these two.\nstd::vector<List> combinations(const List& firsts, const List& lasts) {\n    std::vector<List> found(1);\n    for (size_t i = 0; i < firsts.size(); i++) {\n        for (List list : std::exchange(found, {})) {\n            for (list.push_back(firsts[i]); list[i] <= lasts[i]; list[i]++) found.push_back(list);\n        }\n    }\n    return found;\n}",
            "def combinations(firsts: list, lasts: list):\n    \"\"\"Every list whose elements lie between those of these two.\"\"\"\n    return map(list, product(*(range(first, last + 1) for first, last in zip(firsts, lasts))))",
            "/// Every list whose elements lie between those of these two.\nfn combinations(firsts: &[Number], lasts: &[Number]) -> Vec<Vec<Number>> {\n    let mut found = vec![Vec::new()];\n    for (&first, &last) in firsts.iter().zip(lasts) {\n        found = found.iter().flat_map(|list| (first..=last).map(move |x| [&list[..], &[x]].concat())).collect();\n    }\n    found\n}",
        ],
        _ => return None,
    }))
}
