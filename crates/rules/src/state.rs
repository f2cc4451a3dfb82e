//! The variables of a state, as they are declared.

use super::expr::{Expr, Type};
use super::source::Span;

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub span: Span,
    pub extent: Extent,
    pub is_sorted: bool,
    pub is_word: bool,
    /// `None` for a given variable.
    pub start: Option<Clause>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Scalar,
    Fixed(usize),
    /// As long as the position, a starting value or a move makes it.
    Free,
}

/// An expression, and where it was written.
#[derive(Clone, Debug)]
pub struct Clause {
    pub expr: Expr,
    pub span: Span,
}

impl Extent {
    /// How many numbers it holds, unless that is up to the position.
    pub fn length(self) -> Option<usize> {
        match self {
            Extent::Scalar => Some(1),
            Extent::Fixed(length) => Some(length),
            Extent::Free => None,
        }
    }
}

impl Variable {
    /// One given number, which no text declares.
    pub fn number(name: String) -> Self {
        let (span, extent) = (Span::default(), Extent::Scalar);
        Self { name, span, extent, is_sorted: false, is_word: false, start: None }
    }
    pub fn is_array(&self) -> bool {
        self.extent != Extent::Scalar
    }

    pub fn kind(&self) -> Type {
        if self.is_array() { Type::List } else { Type::Number }
    }

    pub fn is_given(&self) -> bool {
        self.start.is_none()
    }
}
