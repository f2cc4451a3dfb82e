//! States and moves as people read them.

use super::layout::Layout;
use super::model::{Rules, Variable};
use super::{Game, Move, Part};
use base::budget::Meter;
use base::error::Place;
use base::{Int, Result};

/// How many numbers of a list, and letters of a word, a message shows.
const MOST_NUMBERS_SHOWN: usize = 20;
const MOST_LETTERS_SHOWN: usize = 60;
/// Room for most moves, so that their text seldom has to grow.
const USUAL_MOVE_LENGTH: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Brief,
    Whole,
}

pub(super) fn brief_list(numbers: &[Int]) -> String {
    let mut shown: Vec<_> = numbers.iter().take(MOST_NUMBERS_SHOWN).map(Int::brief).collect();
    if numbers.len() > MOST_NUMBERS_SHOWN {
        shown.push("...".into());
    }
    shown.join(", ")
}

/// A batch prints millions of numbers, so they are not sent through a formatter.
fn push_number(text: &mut String, number: &Int) {
    match number.small() {
        Some(small) => text.push_str(itoa::Buffer::new().format(small)),
        None => text.push_str(&number.to_string()),
    }
}

impl Rules {
    /// A state for a message, such as `n = 4, p = [1, 2]`.
    pub fn describe(&self, state: &[Int]) -> String {
        let mut text = String::new();
        self.push_state(&mut text, state, Detail::Brief);
        text
    }

    /// A state as the place of an error.
    pub fn place(&self, state: &[Int]) -> Place {
        Place::State(self.describe(state))
    }

    fn push_state(&self, text: &mut String, state: &[Int], detail: Detail) {
        let own = (!self.has_layout_for(state)).then(|| Layout::of_state(&self.variables, state));
        let layout = match &own {
            None => &self.layout,
            Some(Some(layout)) => layout,
            Some(None) => return text.push_str(&format!("{state:?}")),
        };
        for (index, variable) in self.variables.iter().enumerate() {
            text.extend([if index > 0 { ", " } else { "" }, &variable.name, " = "]);
            self.push_value(text, variable, &state[layout.slots(index)], detail);
        }
    }

    fn push_value(&self, text: &mut String, variable: &Variable, numbers: &[Int], detail: Detail) {
        let is_cut = detail == Detail::Brief && numbers.len() > MOST_LETTERS_SHOWN;
        let letters = if is_cut { &numbers[..MOST_LETTERS_SHOWN] } else { numbers };
        if variable.is_word
            && let Some(word) = self.alphabet.spell(letters)
        {
            return text.extend([word.as_str(), if is_cut { " ..." } else { "" }]);
        }
        if variable.is_array() {
            text.push('[');
        }
        if detail == Detail::Brief {
            text.push_str(&brief_list(numbers));
        } else {
            for (index, number) in numbers.iter().enumerate() {
                if index > 0 {
                    text.push_str(", ");
                }
                push_number(text, number);
            }
        }
        if variable.is_array() {
            text.push(']');
        }
    }

    /// The given numbers by name, such as `n = 4, p[0] = 2`, or the whole state if there are none.
    pub fn describe_given(&self, state: &[Int]) -> String {
        if self.given.is_empty() {
            return self.describe(state);
        }
        let values = self.fields(&self.given_of(state));
        let named = self.field_names().into_iter().zip(values);
        named.map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
    }

    /// What a position gives, as it is typed: a word is one field, and any other number is another.
    fn fields(&self, mut given: &[Int]) -> Vec<String> {
        let mut fields = Vec::new();
        for (index, variable) in self.given_variables() {
            let numbers;
            (numbers, given) = given.split_at(self.layout.slots(index).len().min(given.len()));
            if variable.is_word {
                let mut word = String::new();
                self.push_value(&mut word, variable, numbers, Detail::Whole);
                fields.push(word);
            } else {
                fields.extend(numbers.iter().map(Int::to_string));
            }
        }
        fields.extend(given.iter().map(Int::to_string));
        fields
    }

    fn field_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (index, variable) in self.given_variables() {
            if variable.is_word {
                names.push(variable.name.clone());
            } else {
                names.extend(self.layout.slots(index).map(|slot| self.slot_name(slot)));
            }
        }
        names
    }
}

impl Game {
    /// A state as a person reads it, such as `n = 4, p = [1, 2]` or `s = ABBA`.
    pub fn describe(&self, state: &[Int]) -> String {
        let mut text = String::new();
        self.any_rules().push_state(&mut text, state, Detail::Whole);
        text
    }

    /// The numbers that a position gives, as the fields that [`Self::position`] reads.
    ///
    /// ```
    /// use nimwit::{Game, Int};
    ///
    /// let game = Game::parse(r#"state k, s[] of "AB""#)?;
    /// assert_eq!(game.fields(&[3, 0, 1, 1].map(Int::from))?, ["3", "ABB"]);
    /// # Ok::<(), nimwit::Error>(())
    /// ```
    pub fn fields(&self, given: &[Int]) -> Result<Vec<String>> {
        Ok(self.rules_for_given(given.len())?.fields(given))
    }

    /// A case for a message.
    #[doc(hidden)]
    pub fn describe_case(&self, parts: &[Vec<Int>], meter: &Meter) -> Result<String> {
        const MOST_PARTS_SHOWN: usize = 3;
        let each = parts
            .iter()
            .take(MOST_PARTS_SHOWN)
            .map(|part| Ok(self.any_rules().describe(&self.start(part.clone(), meter)?)));
        let shown = each.collect::<Result<Vec<_>>>()?.join(" + ");
        Ok(if parts.len() > MOST_PARTS_SHOWN { shown + " + ..." } else { shown })
    }

    /// The letters of its words, in the order of their indices. It is empty if there are no words.
    pub fn alphabet(&self) -> String {
        self.any_rules().alphabet.text()
    }

    /// Whether a position gives a word.
    pub fn gives_words(&self) -> bool {
        self.any_rules().given_variables().any(|(_, variable)| variable.is_word)
    }

    /// Whether a position gives a single number, so that several in a row are a sum of heaps.
    pub fn gives_one_number(&self) -> bool {
        let given: Vec<_> = self.any_rules().given_variables().collect();
        matches!(given[..], [(_, only)] if !only.is_array())
    }

    /// The names of the fields that a position gives. They differ from [`Self::given`] only where there is a word.
    pub fn field_names(&self) -> Result<Vec<String>> {
        let rules = self.rules()?;
        self.reading_meter().afford(64 * rules.given.len())?;
        Ok(rules.field_names())
    }

    /// Each choice of a move as [`Self::read_choice`] reads it: a number, or a letter such as `'A'`.
    pub(super) fn choices(&self, found: &Move) -> Vec<String> {
        let shown = |choice| {
            let mut text = String::new();
            self.push_choice(&mut text, found, choice);
            text
        };
        found.with.iter().map(shown).collect()
    }

    fn push_choice(&self, text: &mut String, found: &Move, (name, value): &(String, Int)) {
        let rules = self.any_rules();
        // Most games have no letters, and some have thousands of kinds of move.
        let letter = rules.alphabet.letter(value).filter(|_| {
            let kinds = rules.moves.iter().filter(|kind| kind.name == found.name);
            let mut choices = kinds.flat_map(|kind| &kind.choices);
            choices.any(|choice| choice.is_letter && name.split('[').next() == Some(&choice.name))
        });
        match letter {
            Some(letter) => text.extend(['\'', letter, '\'']),
            None => push_number(text, value),
        }
    }

    /// Reads the value of a choice: a number, or a letter. A letter that is a digit needs its quotes.
    pub(super) fn read_choice(&self, text: &str) -> Result<Int> {
        let alphabet = &self.any_rules().alphabet;
        match text.chars().collect::<Vec<_>>()[..] {
            ['\'', letter, '\''] => alphabet.index(letter),
            [letter] if !letter.is_ascii_digit() && alphabet.len() > 0 => alphabet.index(letter),
            _ => text.parse(),
        }
    }

    /// A move as a person reads it, such as `take(x = 1) -> n = 3`.
    pub fn describe_move(&self, found: &Move) -> String {
        let mut text = String::with_capacity(USUAL_MOVE_LENGTH);
        text += &found.name;
        for (index, choice) in found.with.iter().enumerate() {
            text.extend([if index == 0 { "(" } else { ", " }, &choice.0, " = "]);
            self.push_choice(&mut text, found, choice);
        }
        text += if found.with.is_empty() { " -> " } else { ") -> " };
        self.push_result(&mut text, found);
        text
    }

    /// What a move leaves, as [`Self::describe_move`] shows it after the arrow.
    pub fn describe_result(&self, found: &Move) -> String {
        let mut text = String::new();
        self.push_result(&mut text, found);
        text
    }

    fn push_result(&self, text: &mut String, found: &Move) {
        if found.to.is_empty() {
            *text += "nothing";
        }
        for (index, Part { state, copies }) in found.to.iter().enumerate() {
            let is_braced = *copies != Int::ONE || found.to.len() > 1;
            if is_braced {
                *text += if index > 0 { " + {" } else { "{" };
            }
            self.any_rules().push_state(text, state, Detail::Whole);
            if is_braced {
                text.push('}');
            }
            if *copies != Int::ONE {
                *text += " * ";
                push_number(text, copies);
            }
        }
    }
}
