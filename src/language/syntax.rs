//! The rules as they were written, before names have a meaning.

use super::operator::{Binary, Unary};
use super::source::Span;
use crate::{Int, Outcome};
use std::sync::Arc;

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
    /// `'A'`
    Letter(char),
    /// `"AB"`
    Word(String),
    List(Items),
    /// A list, and an index.
    Element(Box<[Expr; 2]>),
    Slice(Box<Slice>),
    /// `-` or `not`.
    Prefix(Unary, Box<Expr>),
    /// Operators that bind alike. Flat, so that a long sum is not deep.
    Series(Box<Expr>, Vec<(Binary, Expr)>),
    In(Box<Expr>, Box<Domain>),
    If(Box<[Expr; 3]>),
    /// With the value of `default =`, if there is one.
    Call(Name, Items, Option<Box<Expr>>),
}

/// Expressions apart by commas, or one with loops.
#[derive(Clone, Debug, Default)]
pub(crate) struct Items {
    pub(crate) items: Vec<Expr>,
    pub(crate) loops: Vec<Loop>,
}

#[derive(Clone, Debug)]
pub(crate) struct Slice {
    pub(crate) list: Expr,
    pub(crate) start: Option<Expr>,
    pub(crate) end: Option<Expr>,
    pub(crate) inclusive: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Domain {
    Range {
        start: Expr,
        end: Expr,
        inclusive: bool,
    },
    Set(Vec<Expr>),
    /// A list, or a set parameter.
    List(Expr),
}

#[derive(Clone, Debug)]
pub(crate) enum Loop {
    /// `for NAME in DOMAIN`
    For(Name, Domain),
    /// `if COND`, after a `for`.
    If(Expr),
}

/// `def NAME(PARAMETERS) = BODY`
#[derive(Clone, Debug)]
pub(crate) struct Def {
    pub(crate) name: Name,
    pub(crate) parameters: Vec<Name>,
    pub(crate) body: Expr,
}

#[derive(Clone, Debug)]
pub(crate) enum Declaration {
    Param(Name, Param),
    State(Vec<Variable>),
    Require(Expr),
    Ending { misere: bool, span: Span },
    Stop(Outcome, Expr),
    Move(Move),
    Def(Arc<Def>),
    Limits(Expr),
    Input(Name),
    Output([Name; 2]),
}

#[derive(Clone, Debug)]
pub(crate) enum Param {
    /// A variable that a setting has given one value.
    Fixed,
    /// A number or a list.
    Value(Expr),
    Set(Vec<Expr>),
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: Name,
    pub(crate) extent: Extent,
    pub(crate) is_sorted: bool,
    /// For a word, its letters.
    pub(crate) alphabet: Option<Name>,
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
pub(crate) enum Choice {
    Among {
        name: Name,
        index: Option<Expr>,
        domain: Box<Domain>,
        loops: Vec<Loop>,
    },
    /// `NAME = EXPR`
    Named(Name, Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) assignments: Vec<Assignment>,
    pub(crate) copies: Option<Expr>,
    pub(crate) loops: Vec<Loop>,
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
