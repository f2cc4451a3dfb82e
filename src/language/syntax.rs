//! The rules as they were written, before names have a meaning.

use super::operator::{Binary, Unary};
use super::source::Span;
use crate::{Int, Outcome};

#[derive(Clone, Debug, Default)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) shape: Shape,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Number(Int),
    Name(String),
    Element(Name, Box<Expr>),
    /// `-` or `not`.
    Prefix(Unary, Box<Expr>),
    /// Operators that bind alike. Flat, so that a long sum is not deep.
    Series(Box<Expr>, Vec<(Binary, Expr)>),
    In(Box<Expr>, Box<Domain>),
    If(Box<[Expr; 3]>),
    Call(Name, Vec<Expr>, Vec<Loop>),
}

#[derive(Clone, Debug)]
pub(crate) enum Domain {
    Range { start: Expr, end: Expr, inclusive: bool },
    Set(Vec<Expr>),
    Named(Name),
}

/// `for NAME in DOMAIN`
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub(crate) name: Name,
    pub(crate) domain: Domain,
}

#[derive(Clone, Debug)]
pub(crate) enum Declaration {
    Param(Name, Param),
    State(Vec<Variable>),
    Require(Expr),
    Ending { misere: bool, span: Span },
    Stop(Outcome, Expr),
    Move(Move),
}

#[derive(Clone, Debug)]
pub(crate) enum Param {
    Number(Expr),
    Set(Vec<Expr>),
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: Name,
    pub(crate) extent: Extent,
    pub(crate) start: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) enum Extent {
    Scalar,
    Fixed(Expr),
    Free,
}

#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub(crate) name: Name,
    pub(crate) choices: Vec<Choice>,
    pub(crate) guard: Option<Expr>,
    pub(crate) parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub(crate) name: Name,
    pub(crate) index: Option<Expr>,
    pub(crate) domain: Domain,
    pub(crate) loops: Vec<Loop>,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) assignments: Vec<Assignment>,
    pub(crate) copies: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    /// A name or an element.
    pub(crate) target: Expr,
    /// `Add` for `+=` and `Sub` for `-=`.
    pub(crate) change: Option<Binary>,
    pub(crate) value: Expr,
    pub(crate) loops: Vec<Loop>,
}

impl Declaration {
    /// The state variables that it declares.
    pub(crate) fn variables(&self) -> &[Variable] {
        if let Declaration::State(variables) = self { variables } else { &[] }
    }
}
