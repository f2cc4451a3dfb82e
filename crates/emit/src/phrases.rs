//! The pieces of an emitted program, each in C++, Python and Rust. `$WORD` is filled in.

use super::Language;

#[derive(Clone, Copy)]
pub(super) struct Phrase(pub(super) [&'static str; 3]);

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
pub(super) const TRUE: Phrase = Phrase(["true", "True", "true"]);
pub(super) const FALSE: Phrase = Phrase(["false", "False", "false"]);
pub(super) const LONG_LITERAL: Phrase = Phrase(["Number($VALUE)", "$VALUE", "$VALUE as Number"]);
pub(super) const WIDEN: Phrase = Phrase(["Number($VALUE)", "$VALUE", "Number::from($VALUE)"]);
pub(super) const COUNTED: Phrase = Phrase(["$VALUE", "$VALUE", "Number::from($VALUE)"]);
pub(super) const ROW: Phrase = Phrase(["{$ITEMS}", "[$ITEMS]", "[$ITEMS]"]);
pub(super) const LIST: Phrase = Phrase(["List{$ITEMS}", "[$ITEMS]", "vec![$ITEMS]"]);
pub(super) const EMPTY_LIST: Phrase = Phrase(["List{}", "[]", "Vec::<Number>::new()"]);
pub(super) const LENGTH: Phrase =
    Phrase(["Number($LIST.size())", "len($LIST)", "$LIST.len() as Number"]);
pub(super) const PUSH: Phrase =
    Phrase(["$LIST.push_back($ITEM)", "$LIST.append($ITEM)", "$LIST.push($ITEM)"]);
pub(super) const SORT: Phrase =
    Phrase(["std::sort($LIST.begin(), $LIST.end())", "$LIST.sort()", "$LIST.sort()"]);
pub(super) const CONSTANTS: Phrase = Phrase([
    "const List $NAME = {\n$ITEMS\n};",
    "$NAME = [\n$ITEMS\n]",
    "static $NAME: &[Number] = &[\n$ITEMS\n];",
]);
