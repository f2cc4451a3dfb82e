//! The variables of a state and of the data, as they are declared.

use super::expr::{Expr, Type};
use super::graph::GraphKind;
use super::grid::Grid;
use super::source::Span;
use base::Int;

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub span: Span,
    pub extent: Extent,
    /// For a grid, or an array that is sized by the data: what stands in each `[]`. Its extent is
    /// then free, and no move changes its shape.
    pub lengths: Vec<Option<Expr>>,
    pub is_sorted: bool,
    pub is_signed: bool,
    pub is_word: bool,
    /// Whether it is shown in letters, as a word is, and as what starts from one is too.
    pub is_spelt: bool,
    pub graph: Option<Box<GraphType>>,
    /// `None` for a given variable.
    pub start: Option<Clause>,
}

#[derive(Clone, Debug)]
pub struct GraphType {
    pub kind: GraphKind,
    /// The first and the last.
    pub vertices: [Expr; 2],
    pub root: Option<Expr>,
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
        Self {
            name,
            span: Span::default(),
            extent: Extent::Scalar,
            lengths: Vec::new(),
            is_sorted: false,
            is_signed: false,
            is_word: false,
            is_spelt: false,
            graph: None,
            start: None,
        }
    }

    pub fn is_array(&self) -> bool {
        self.extent != Extent::Scalar
    }

    pub fn is_grid(&self) -> bool {
        self.lengths.len() == 2
    }

    pub fn kind(&self) -> Type {
        match self.extent {
            Extent::Scalar => Type::Number,
            _ if self.is_grid() => Type::Grid,
            _ => Type::List,
        }
    }

    /// The numbers of its value, without what a grid holds about its shape.
    pub fn cells<'a>(&self, value: &'a [Int]) -> &'a [Int] {
        if self.is_grid() { Grid::of(value).cells } else { value }
    }

    /// Every expression of its declaration.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let of_graph = self.graph.iter().flat_map(|it| it.vertices.iter().chain(&it.root));
        let start = self.start.iter().map(|start| &start.expr);
        self.lengths.iter().flatten().chain(of_graph).chain(start)
    }

    pub fn is_given(&self) -> bool {
        self.start.is_none()
    }
}
