//! The words that formulas are built from: a game's variables, summaries of its arrays, and constants.

use crate::language::model::Rules;

/// What may be said of an array `P`, where `@` loops over each element `E` at index `I`, with the size that it counts for.
const SUMMARIES: [(&str, usize); 21] = [
    ("xor(P)", 1),
    ("sum(P)", 1),
    ("max(P)", 1),
    ("min(P)", 1),
    ("gcd(P)", 3),
    ("count(E > 0 @)", 3),
    ("count(E == 1 @)", 3),
    ("count(E > 1 @)", 3),
    ("count(E == min(P) @)", 3),
    ("count(E == max(P) @)", 4),
    ("sum(E % 2 @)", 3),
    ("sum(E / 2 @)", 4),
    ("sum(I * E @)", 4),
    ("xor(E + 1 @)", 4),
    ("xor(E / 2 @)", 4),
    ("xor(E % 3 @)", 4),
    ("xor(E % 4 @)", 4),
    ("xor(lowbit(E) @)", 4),
    ("xor(trailing_zeros(E) @)", 4),
    ("xor(I % 2 * E @)", 4),
    ("xor((I + 1) % 2 * E @)", 5),
];

pub(crate) struct Vocabulary {
    /// Expressions of the rules language, each with its size.
    pub(crate) words: Vec<(String, usize)>,
    pub(super) constants: Vec<(i32, usize)>,
    /// Whether to keep to what automata can express.
    pub(super) provable: bool,
}

impl Vocabulary {
    /// With `any_length`, only words that mean something for every length of the last array.
    /// `hint` is a number that the values suggest, such as their period.
    pub(crate) fn new(rules: &Rules, any_length: bool, hint: Option<usize>) -> Self {
        let given: Vec<_> =
            rules.variables.iter().filter(|variable| variable.start.is_none()).collect();
        let scalars: Vec<_> = given
            .iter()
            .filter(|variable| !variable.is_array)
            .map(|variable| &*variable.name)
            .collect();
        let unused = |name: &String| rules.variables.iter().all(|variable| variable.name != *name);
        let index = ["i", "j"]
            .map(String::from)
            .into_iter()
            .chain((1..).map(|n| format!("i{n}")))
            .find(unused)
            .unwrap_or_default();
        let mut words: Vec<(String, usize)> =
            scalars.iter().map(|&name| (name.to_owned(), 1)).collect();
        if scalars.len() > 2 {
            let all = scalars.join(", ");
            words.extend(
                [
                    scalars.join(" ^ "),
                    scalars.join(" + "),
                    format!("min({all})"),
                    format!("max({all})"),
                ]
                .map(|word| (word, 3)),
            );
        }
        for (at, array) in given.iter().enumerate().filter(|(_, variable)| variable.is_array) {
            let (name, length) = (&array.name, array.slots.len());
            // Pieces are swapped in one pass, since a name may itself look like a placeholder.
            let fill = |piece: char| match piece {
                'P' => name.clone(),
                'E' => format!("{name}[{index}]"),
                'I' => index.clone(),
                '@' => format!("for {index} in 0..len({name})"),
                other => other.to_string(),
            };
            let fixed = !any_length || at + 1 < given.len();
            if fixed {
                words.extend((0..length.min(8)).map(|element| {
                    (format!("{name}[{element}]"), if length <= 3 { 1 } else { 2 })
                }));
            }
            if length > 0 || !fixed {
                words
                    .extend(SUMMARIES.map(|(form, size)| (form.chars().map(fill).collect(), size)));
            }
            if !fixed {
                words.extend([
                    (format!("len({name})"), 1),
                    (format!("{name}[0]"), 2),
                    (format!("{name}[len({name}) - 1]"), 3),
                ]);
            }
            for scalar in scalars.iter().take(2) {
                words.push((format!("xor({} % ({scalar} + 1) {})", fill('E'), fill('@')), 4));
            }
        }
        Self { words, constants: constants(rules, hint), provable: false }
    }

    /// The same without what automata cannot express.
    pub(crate) fn provable(&self) -> Self {
        let opaque =
            |word: &str| ["gcd(", "trailing_zeros(", "% ("].iter().any(|part| word.contains(part));
        let words = self.words.iter().filter(|word| !opaque(&word.0)).cloned().collect();
        Self { words, constants: self.constants.clone(), provable: true }
    }
}

/// Small numbers, and those that the rules suggest: their own, each plus one, and the least plus the greatest.
fn constants(rules: &Rules, hint: Option<usize>) -> Vec<(i32, usize)> {
    let found: Vec<i32> = rules
        .constants()
        .iter()
        .filter_map(|own| own.try_into().ok())
        .filter(|own| (1..1 << 20).contains(own))
        .collect();
    let span = found.first().zip(found.last()).map(|(least, greatest)| least + greatest);
    let suggested = found.iter().rev().take(4).flat_map(|&own| [own, own + 1]).chain(span);
    let mut all: Vec<(i32, usize)> = hint
        .and_then(|hint| hint.try_into().ok())
        .filter(|&hint| hint > 3)
        .map(|hint| (hint, 1))
        .into_iter()
        .collect();
    all.extend([(0, 1), (1, 1), (2, 1), (3, 1), (4, 2)]);
    all.extend(
        suggested.map(|constant| (constant, 2)).chain((5..=12).map(|constant| (constant, 3))),
    );
    all
}
