//! A state taken apart, for those who draw it.

use super::Game;
use crate::layout::Layout;
use base::Int;

/// A state variable of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// Its name in the rules.
    pub name: String,
    /// Whether it holds a list, as a word does too.
    pub is_array: bool,
    /// Whether its numbers are indices into [`Game::alphabet`].
    pub is_word: bool,
    /// Whether it is kept in order, as a multiset.
    pub is_sorted: bool,
    /// Whether it may hold negative numbers.
    pub is_signed: bool,
    /// Whether it is a grid. [`Game::boards`] draws those.
    pub is_grid: bool,
}

impl Game {
    /// The state variables, in the order of declaration.
    pub fn variables(&self) -> Vec<Variable> {
        let each = self.any_rules().variables.iter().map(|variable| Variable {
            name: variable.name.clone(),
            is_array: variable.is_array(),
            is_word: variable.is_word,
            is_sorted: variable.is_sorted,
            is_signed: variable.is_signed,
            is_grid: variable.is_grid(),
        });
        each.collect()
    }

    /// The numbers of each of [`Self::variables`] in a state. It is empty if that is not a state.
    ///
    /// ```
    /// use nimwit::{Game, Int};
    ///
    /// let game = Game::parse("state k, p[]")?;
    /// let position = game.position("2 5 7")?;
    /// assert_eq!(game.variables()[1].name, "p");
    /// assert_eq!(game.values(&position.parts()[0])[1], [5, 7].map(Int::from));
    /// assert!(game.values(&[]).is_empty());
    /// # Ok::<(), nimwit::Error>(())
    /// ```
    pub fn values<'a>(&self, state: &'a [Int]) -> Vec<&'a [Int]> {
        let variables = &self.any_rules().variables;
        let Some(layout) = Layout::of_state(variables, state) else { return Vec::new() };
        (0..variables.len()).map(|index| &state[layout.slots(index)]).collect()
    }
}
