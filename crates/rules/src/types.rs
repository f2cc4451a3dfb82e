//! The types of the language.

use base::Int;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Number,
    Truth,
    /// Of integers.
    List,
    /// A list of lists, which may differ in length.
    Grid,
}

impl Type {
    /// Whether a value is held as a list of numbers, as a grid is too.
    pub fn is_compound(self) -> bool {
        matches!(self, Type::List | Type::Grid)
    }
}

/// Truth values are held as 0 and 1. The resolver keeps them from mixing with numbers.
#[inline]
pub fn truth(holds: bool) -> Int {
    Int::of(holds.into())
}
