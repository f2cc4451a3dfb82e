//! Where an error happened.

use crate::words::quoted;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::ops::Range;

/// A stretch of a text in the rules language. Lines and columns count from 1, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// The line on which it starts.
    pub line: usize,
    /// The column at which it starts.
    pub column: usize,
    /// How many characters it has. A line break counts as one.
    pub length: usize,
}

/// A text that comes with a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// The claim of `Solver::check`.
    Claim,
    /// The condition of `Region::only`.
    Condition,
    /// What `Solver::count` adds up.
    Sum,
    /// A name or a value given to `Setup::set`.
    Setting,
    /// The condition of `Setup::limits`.
    Limits,
    /// The format of `Setup::input`.
    Input,
}

/// Where a text in the rules language came from.
#[derive(Clone, Debug)]
pub enum Origin {
    /// Rules, by the name that they were given.
    Rules(String),
    Argument(Argument),
}

/// Part of a line, to be shown with a mark under it.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub text: String,
    /// In bytes.
    pub mark: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Place {
    /// As the caller names it, such as a file.
    Named(String),
    Line(u64),
    /// A case of a test file, from 1, and the variable or count that is being read in it.
    Case(u64),
    Item(String),
    /// A later case under an inner head, from 1.
    Query(u64),
    /// An edge of a graph: its place in the input, from 0, and its ends as they were written.
    Edge(usize, String),
    Argument(Argument),
    Setting(String),
    Text {
        origin: Origin,
        location: Location,
        has_lines: bool,
        excerpt: Option<Excerpt>,
    },
    /// A state, written as `n = 4, p = [1, 2]`.
    State(String),
    /// A move with its choices, written as `take(x = 1)`, from a state.
    Move {
        call: String,
        state: String,
    },
    /// A field of a certificate.
    Field(String),
    WritingCheckpoint,
}

impl Place {
    pub(super) fn location(&self) -> Option<Location> {
        if let Place::Text { location, .. } = self { Some(*location) } else { None }
    }

    pub(super) fn argument(&self) -> Option<Argument> {
        match self {
            Place::Argument(argument) | Place::Text { origin: Origin::Argument(argument), .. } => {
                Some(*argument)
            }
            Place::Setting(_) => Some(Argument::Setting),
            _ => None,
        }
    }
}

impl From<Origin> for Place {
    fn from(origin: Origin) -> Self {
        match origin {
            Origin::Rules(name) => Place::Named(name),
            Origin::Argument(argument) => Place::Argument(argument),
        }
    }
}

pub(super) fn with_excerpt(title: String, excerpt: &Excerpt, line: usize) -> String {
    let mark = AnnotationKind::Primary.span(excerpt.mark.clone());
    let snippet = Snippet::source(&excerpt.text).line_start(line).annotation(mark);
    let group = Group::with_title(Level::ERROR.no_name().primary_title(title));
    Renderer::plain().render(&[group.element(snippet)])
}

fn argument(argument: Argument) -> &'static str {
    match argument {
        Argument::Claim => "the claim",
        Argument::Condition => "the condition",
        Argument::Sum => "the sum",
        Argument::Setting => "the setting",
        Argument::Limits => "the limits",
        Argument::Input => "the input format",
    }
}

pub(super) fn place(place: &Place) -> String {
    match place {
        Place::Named(name) => name.clone(),
        Place::Line(line) => format!("line {line}"),
        Place::Case(number) => format!("case {number}"),
        Place::Query(number) => format!("query {number}"),
        Place::Edge(_, ends) => format!("the edge {}", quoted(ends)),
        Place::Item(name) => format!("reading {name}"),
        Place::Argument(which) => argument(*which).into(),
        Place::Setting(name) => format!("the setting of {}", quoted(name)),
        Place::Text { origin, location, has_lines, .. } => {
            let name = match origin {
                Origin::Rules(name) => name,
                Origin::Argument(which) => argument(*which),
            };
            if *has_lines { format!("{name}: line {}", location.line) } else { name.into() }
        }
        Place::State(state) => format!("at {state}"),
        Place::Move { call, state } => format!("in move {call} at {state}"),
        Place::Field(path) => format!("the certificate's {}", quoted(path)),
        Place::WritingCheckpoint => "writing the checkpoint".into(),
    }
}
