//! A text in the rules language, and errors that point into it.

use crate::Error;
use crate::input::plain_char;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// A stretch of a [`Source`], in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Span {
    pub(crate) fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    /// With pasted characters made plain, outside comments.
    pub(crate) text: String,
    line_starts: Vec<usize>,
}

impl Source {
    pub(crate) fn new(name: &str, typed: &str) -> Self {
        let (mut text, mut line_starts, mut comment) = (String::new(), vec![0], false);
        for c in typed.replace("\r\n", "\n").replace('\r', "\n").chars() {
            let kept = if comment && !c.is_control() { Some(c) } else { plain_char(c) };
            comment = (comment || kept == Some('#')) && c != '\n';
            text.extend(kept);
            if c == '\n' {
                line_starts.push(text.len());
            }
        }
        Self { name: name.to_owned(), text, line_starts }
    }

    pub(crate) fn slice(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    fn line(&self, span: Span) -> usize {
        self.line_starts.partition_point(|&start| start <= span.start)
    }

    /// The file and line, for a message of one line.
    pub(crate) fn place(&self, span: Span) -> String {
        match self.line_starts.len() {
            1 => self.name.clone(),
            _ => format!("{}: line {}", self.name, self.line(span)),
        }
    }

    /// The first comment, with those on the lines right after it.
    pub(crate) fn description(&self) -> String {
        let mut lines = self.text.lines().skip_while(|line| !line.contains('#'));
        let first = lines.next().and_then(|line| Some(line.split_once('#')?.1));
        let rest = lines.map_while(|line| line.trim_start().strip_prefix('#'));
        let lines: Vec<_> = first.into_iter().chain(rest).map(str::trim).collect();
        lines.join(" ").replace(char::is_control, " ").trim().to_owned()
    }

    /// An error that shows the line and marks the spot.
    pub(crate) fn error(&self, span: Span, cause: impl AsRef<str>) -> Error {
        // Only the neighbourhood of the spot, since a line may be a megabyte long.
        let line_start = self.line_starts[self.line(span) - 1];
        let line_end =
            self.text[span.start..].find('\n').map_or(self.text.len(), |n| span.start + n);
        let boundary =
            |at: usize| (0..=at).rfind(|&at| self.text.is_char_boundary(at)).unwrap_or(0);
        let from = boundary(line_start.max(span.start.saturating_sub(400)));
        let to = boundary(line_end.min(span.start + 400));
        let mark = AnnotationKind::Primary.span(span.start - from..span.end.min(to) - from);
        let snippet = Snippet::source(&self.text[from..to]).line_start(self.line(span));
        let title = format!("{}: {}", self.place(span), cause.as_ref());
        let group = Group::with_title(Level::ERROR.no_name().primary_title(title));
        Error::input(Renderer::plain().render(&[group.element(snippet.annotation(mark))]))
    }
}

/// "; did you mean `x`?" for the nearest of some names, if one is near.
pub(crate) fn suggestion<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let typed: String = typed.chars().take(60).flat_map(char::to_lowercase).collect();
    let distance = |name: &str| strsim::osa_distance(&typed, &name.to_lowercase());
    let short = names.into_iter().filter(|name| name.len() < 100);
    match short.map(|name| (distance(name), name)).min() {
        Some((distance, name)) if distance <= (typed.len() / 3).max(1) => {
            format!("; did you mean `{name}`?")
        }
        _ => String::new(),
    }
}
