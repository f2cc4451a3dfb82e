//! The rules as they were written, before names have a meaning.

use super::operator::{Binary, Unary};
use super::source::Span;
use base::{Int, Outcome};
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub shape: Shape,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Shape {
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
pub struct Items {
    pub items: Vec<Expr>,
    pub loops: Vec<Loop>,
}

#[derive(Clone, Debug)]
pub struct Slice {
    pub list: Expr,
    pub start: Option<Expr>,
    pub end: Option<Expr>,
    pub(crate) inclusive: bool,
}

#[derive(Clone, Debug)]
pub enum Domain {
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
pub enum Loop {
    /// `for NAME in DOMAIN`
    For(Name, Domain),
    /// `if COND`, after a `for`.
    If(Expr),
}

/// `def NAME(PARAMETERS) = BODY`
#[derive(Clone, Debug)]
pub struct Def {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Expr,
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
pub struct Variable {
    pub name: Name,
    pub extent: Extent,
    pub is_sorted: bool,
    /// For a word, its letters.
    pub alphabet: Option<Name>,
    pub start: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Extent {
    Scalar,
    Fixed(Expr),
    Free,
}

#[derive(Clone, Debug)]
pub struct Move {
    pub name: Name,
    pub choices: Vec<Choice>,
    pub guard: Option<Expr>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub enum Choice {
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
pub struct Part {
    pub assignments: Vec<Assignment>,
    pub copies: Option<Expr>,
    pub loops: Vec<Loop>,
}

#[derive(Clone, Debug)]
pub struct Assignment {
    /// A name or an element.
    pub target: Expr,
    /// `Add` for `+=` and `Sub` for `-=`.
    pub change: Option<Binary>,
    pub value: Expr,
    pub loops: Vec<Loop>,
}

impl Declaration {
    /// The state variables that it declares.
    pub fn variables(&self) -> &[Variable] {
        if let Declaration::State(variables) = self { variables } else { &[] }
    }
}
