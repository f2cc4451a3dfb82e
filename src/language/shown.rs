//! States and moves as people read them.

use super::layout::Layout;
use super::model::Rules;
use super::{Game, Move, Part};
use crate::budget::Meter;
use crate::error::Place;
use crate::{Int, Result};

/// How many numbers of a list, and letters of a word, a message shows.
const MOST_NUMBERS_SHOWN: usize = 20;
const MOST_LETTERS_SHOWN: usize = 60;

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

/// Each move of a long array shows all of it, so this is written for speed.
fn whole_list(numbers: &[Int]) -> String {
    let (mut text, mut digits) = (String::new(), itoa::Buffer::new());
    for (index, number) in numbers.iter().enumerate() {
        text += if index > 0 { ", " } else { "" };
        match number.small() {
            Some(small) => text += digits.format(small),
            None => text += &number.to_string(),
        }
    }
    text
}

impl Rules {
    /// A state for a message, such as `n = 4, p = [1, 2]`.
    pub(crate) fn describe(&self, state: &[Int]) -> String {
        self.describe_in(&self.layout_of(state), state, Detail::Brief)
    }

    /// A state as the place of an error.
    pub(crate) fn place(&self, state: &[Int]) -> Place {
        Place::State(self.describe(state))
    }

    fn describe_in(&self, layout: &Layout, state: &[Int], detail: Detail) -> String {
        let each = self.variables.iter().enumerate().map(|(index, variable)| {
            format!(
                "{} = {}",
                variable.name,
                self.shown(index, &state[layout.slots(index)], detail)
            )
        });
        each.collect::<Vec<_>>().join(", ")
    }

    /// The value of one variable.
    fn shown(&self, variable: usize, numbers: &[Int], detail: Detail) -> String {
        let variable = &self.variables[variable];
        let is_cut = detail == Detail::Brief && numbers.len() > MOST_LETTERS_SHOWN;
        let letters = if is_cut { &numbers[..MOST_LETTERS_SHOWN] } else { numbers };
        if variable.is_word
            && let Some(word) = self.alphabet.spell(letters)
        {
            return if is_cut { word + " ..." } else { word };
        }
        let list = match detail {
            Detail::Brief => brief_list(numbers),
            Detail::Whole => whole_list(numbers),
        };
        if variable.is_array() { format!("[{list}]") } else { list }
    }

    /// The given numbers by name, such as `n = 4, p[0] = 2`, or the whole state if there are none.
    pub(crate) fn describe_given(&self, state: &[Int]) -> String {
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
                fields.push(self.shown(index, numbers, Detail::Whole));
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
        let rules = self.any_rules();
        match Layout::of_state(&rules.variables, state) {
            Some(layout) => rules.describe_in(&layout, state, Detail::Whole),
            None => format!("{state:?}"),
        }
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
    pub(crate) fn describe_case(&self, parts: &[Vec<Int>], meter: &Meter) -> Result<String> {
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

    /// The names of those fields. They differ from [`Self::given`] only where there is a word.
    pub fn field_names(&self) -> Result<Vec<String>> {
        let rules = self.rules()?;
        self.reading_meter().afford(64 * rules.given.len())?;
        Ok(rules.field_names())
    }

    /// Each choice of a move as [`Self::read_choice`] reads it: a number, or a letter such as `'A'`.
    pub fn choices(&self, found: &Move) -> Vec<String> {
        let rules = self.any_rules();
        // Most games have no letters, and some have thousands of kinds of move.
        let kinds = if rules.alphabet.len() == 0 { &[] } else { &rules.moves[..] };
        let of_name = kinds.iter().filter(|kind| kind.name == found.name);
        let shown = |(name, value): &(String, Int)| {
            let name = name.split('[').next();
            let mut choices = of_name.clone().flat_map(|kind| &kind.choices);
            let is_letter = choices.any(|choice| Some(&*choice.name) == name && choice.is_letter);
            match rules.alphabet.letter(value).filter(|_| is_letter) {
                Some(letter) => format!("'{letter}'"),
                None => value.to_string(),
            }
        };
        found.with.iter().map(shown).collect()
    }

    /// Reads the value of a choice: a number, or a letter. A letter that is a digit needs its quotes.
    pub fn read_choice(&self, text: &str) -> Result<Int> {
        let alphabet = &self.any_rules().alphabet;
        match text.chars().collect::<Vec<_>>()[..] {
            ['\'', letter, '\''] => alphabet.index(letter),
            [letter] if !letter.is_ascii_digit() && alphabet.len() > 0 => alphabet.index(letter),
            _ => text.parse(),
        }
    }

    /// A move as a person reads it, such as `take(x = 1) -> n = 3`.
    pub fn describe_move(&self, found: &Move) -> String {
        let named = found.with.iter().zip(self.choices(found));
        let with: Vec<_> = named.map(|((name, _), value)| format!("{name} = {value}")).collect();
        let with = if with.is_empty() { String::new() } else { format!("({})", with.join(", ")) };
        let mut parts = Vec::new();
        for Part { state, copies } in &found.to {
            let state = self.describe(state);
            parts.push(if *copies != Int::ONE {
                format!("{{{state}}} * {copies}")
            } else if found.to.len() > 1 {
                format!("{{{state}}}")
            } else {
                state
            });
        }
        let to = if parts.is_empty() { "nothing".to_owned() } else { parts.join(" + ") };
        format!("{}{with} -> {to}", found.name)
    }
}
