//! Types and variables.

use rules::expr;
use rules::interval::Interval;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Nothing,
    Truth,
    Number,
    /// Numbers of 8 and of 32 bits, which only the cells of a memo are.
    Int8,
    Int32,
    Text,
    List(Arc<Type>),
    Tuple(Arc<[Type]>),
    /// From keys to values.
    Map(Arc<[Type; 2]>),
    /// A monotone queue, which gives the greatest number in a window that slides.
    Queue,
}

impl Type {
    pub fn list(self) -> Self {
        Self::List(self.into())
    }

    pub fn numbers() -> Self {
        Self::Number.list()
    }

    pub fn is_scalar(&self) -> bool {
        !matches!(self, Self::Text | Self::List(_) | Self::Tuple(_) | Self::Map(_) | Self::Queue)
    }

    /// Of a list.
    pub fn element(&self) -> Self {
        if let Self::List(element) = self { (**element).clone() } else { Self::Nothing }
    }
}

impl From<expr::Type> for Type {
    fn from(kind: expr::Type) -> Self {
        match kind {
            expr::Type::Number => Self::Number,
            expr::Type::Truth => Self::Truth,
            expr::Type::List => Self::numbers(),
            expr::Type::Grid => Self::numbers().list(),
        }
    }
}

/// A variable. Each is different from every other, whatever their names.
#[derive(Clone, Debug)]
pub struct Var(Arc<Declaration>);

#[derive(Debug)]
pub struct Declaration {
    /// The name that it would like.
    pub name: String,
    pub kind: Type,
    pub is_shared: bool,
    /// For a parameter: what its numbers are known to be.
    pub range: Interval,
}

impl Var {
    pub fn new(name: &str, kind: Type) -> Self {
        Self::within(name, kind, Interval::anything())
    }

    pub fn within(name: &str, kind: Type, range: Interval) -> Self {
        Self(Declaration { name: name.to_owned(), kind, is_shared: false, range }.into())
    }

    pub fn shared(name: &str, kind: Type) -> Self {
        let range = Interval::anything();
        Self(Declaration { name: name.to_owned(), kind, is_shared: true, range }.into())
    }
}

impl std::ops::Deref for Var {
    type Target = Declaration;

    fn deref(&self) -> &Declaration {
        &self.0
    }
}

impl PartialEq for Var {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Var {}

impl Hash for Var {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Arc::as_ptr(&self.0).hash(hasher);
    }
}
