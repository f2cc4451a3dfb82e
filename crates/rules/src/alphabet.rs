//! The letters of a game's words. A letter is held as its index.

use base::error::Reading;
use base::{Int, Result};
use std::sync::Arc;

/// How an empty word is written.
pub(super) const EMPTY_WORD: &str = "\"\"";

/// The names that may stand after `of`, each with its letters.
pub(super) const NAMED_ALPHABETS: [(&str, &str); 4] = [
    ("lowercase", "abcdefghijklmnopqrstuvwxyz"),
    ("uppercase", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
    ("letters", "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"),
    ("digits", "0123456789"),
];

/// Empty for a game with no words.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Alphabet(Arc<[char]>);

impl Alphabet {
    pub(super) const MOST_LETTERS: usize = 256;

    /// `None` unless there are some letters, all different, and none is a space.
    pub(super) fn new(text: &str) -> Option<Self> {
        let letters: Vec<char> = text.chars().collect();
        let is_new = |at: usize| !letters[..at].contains(&letters[at]);
        let is_sound = (1..=Self::MOST_LETTERS).contains(&letters.len())
            && (0..letters.len()).all(is_new)
            && !letters.iter().any(|letter| letter.is_whitespace() || letter.is_control());
        is_sound.then(|| Self(letters.into()))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn text(&self) -> String {
        self.0.iter().collect()
    }

    pub fn has(&self, letter: char) -> bool {
        self.0.contains(&letter)
    }

    pub fn letter(&self, index: &Int) -> Option<char> {
        self.0.get(index.index()?).copied()
    }

    pub fn index(&self, letter: char) -> Result<Int> {
        match self.0.iter().position(|&known| known == letter) {
            Some(index) => Ok(index.into()),
            None => Err(Reading::NoSuchLetter { letter, alphabet: self.text() }.into()),
        }
    }

    /// Reads a word, which may stand in double quotes.
    pub fn read(&self, word: &str) -> Result<Vec<Int>> {
        let bare = word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        bare.unwrap_or(word).chars().map(|letter| self.index(letter)).collect()
    }

    /// `None` if some number is no letter.
    pub(crate) fn spell(&self, word: &[Int]) -> Option<String> {
        if word.is_empty() {
            return Some(EMPTY_WORD.to_owned());
        }
        word.iter().map(|index| self.letter(index)).collect()
    }
}
