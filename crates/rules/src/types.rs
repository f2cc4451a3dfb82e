//! The types of the language.

use base::Int;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Number,
    Truth,
    /// Of integers.
    List,
}

/// Truth values are held as 0 and 1. The resolver keeps them from mixing with numbers.
#[inline]
pub fn truth(holds: bool) -> Int {
    Int::of(holds.into())
}
