//! The layout of a test file, as `input` gives it.

use crate::expr::{Expr, Items};
use crate::model::{Extent, Rules};
use crate::operator::{Binary, Fold};
use crate::resolve::{Globals, Referent};
use crate::source::{Source, Span};
use crate::syntax::Name;
use base::error::{FormatMistake as Mistake, Meaning};
use base::{Error, Int, Result};

const MOST_TOKENS: usize = 200;

#[derive(Clone, Debug)]
pub struct Format {
    /// What the file starts with: the number of cases, and the variables that they all share.
    pub opening: Vec<Item>,
    pub head: Head,
    pub case: Vec<Item>,
    /// The names that are no variables.
    pub counts: Vec<String>,
    /// What is written for each count that counts nothing: the length of a fixed array after it,
    /// or else the least that the limits allow.
    pub(super) idle_values: Vec<Int>,
    /// A count with no other use, and the array after it whose length it is.
    pub(super) implied_length: Option<(usize, usize)>,
}

/// How many cases a file has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Head {
    One,
    /// As many as this count says.
    Counted(usize),
    ToEnd,
    /// The same, or until a case whose first line is all zeros.
    ToZeros,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Break,
    Count(usize),
    Number(usize),
    /// A word with no length is as long as it is written.
    Word(usize, Option<Length>),
    Array(usize, Length),
    /// A sum, each of whose parts gives these items.
    Parts(Vec<Item>, Length),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Fixed(usize),
    Count(usize),
    Variable(usize),
}

impl Item {
    /// The variable that it gives by itself.
    pub fn variable(&self) -> Option<usize> {
        match *self {
            Item::Number(variable) | Item::Word(variable, _) | Item::Array(variable, _) => {
                Some(variable)
            }
            _ => None,
        }
    }

    /// Whether it takes a field of the file, whatever the counts are.
    fn reads_something(&self) -> bool {
        match self {
            Item::Array(_, Length::Fixed(1..)) => true,
            Item::Parts(items, Length::Fixed(1..)) => items.iter().any(Item::reads_something),
            _ => *self != Item::Break && self.length().is_none(),
        }
    }

    pub fn length(&self) -> Option<Length> {
        match *self {
            Item::Word(_, length) => length,
            Item::Array(_, length) | Item::Parts(_, length) => Some(length),
            _ => None,
        }
    }
}

impl Format {
    /// One position after another, for a game that has no `input`. With nothing to give, there is one.
    pub fn plain(rules: &Rules) -> Option<Self> {
        let item = |(index, variable): (usize, &crate::model::Variable)| match variable.extent {
            _ if variable.is_word => Some(Item::Word(index, None)),
            Extent::Scalar => Some(Item::Number(index)),
            Extent::Fixed(length) => Some(Item::Array(index, Length::Fixed(length))),
            Extent::Free => None,
        };
        let case: Vec<_> = rules.given_variables().map(item).collect::<Option<_>>()?;
        let head = if case.is_empty() { Head::One } else { Head::ToEnd };
        Some(Self::new(Vec::new(), head, case, Vec::new()))
    }

    fn new(opening: Vec<Item>, head: Head, case: Vec<Item>, counts: Vec<String>) -> Self {
        Self { opening, head, case, counts, idle_values: Vec::new(), implied_length: None }
    }

    /// What each part of a sum gives, and how many there are.
    pub fn parts(&self) -> Option<(&[Item], Length)> {
        self.case.iter().find_map(|item| match item {
            Item::Parts(items, count) => Some((&items[..], *count)),
            _ => None,
        })
    }

    /// Every item, those of a part included.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.opening
            .iter()
            .chain(&self.case)
            .chain(self.parts().into_iter().flat_map(|(items, _)| items))
    }

    /// The items of a case before its first line break.
    pub fn first_line(&self) -> &[Item] {
        let ends = |item: &Item| matches!(item, Item::Break | Item::Parts(..));
        &self.case[..self.case.iter().position(ends).unwrap_or(self.case.len())]
    }

    /// Whether a count is neither the number of cases nor the stated length of anything.
    pub(super) fn is_unused(&self, count: usize) -> bool {
        self.head != Head::Counted(count)
            && self.items().all(|item| item.length() != Some(Length::Count(count)))
    }

    /// The array whose length a count is.
    pub(crate) fn array_counted_by(&self, count: usize) -> Option<usize> {
        match self.implied_length {
            Some((its, array)) if its == count => Some(array),
            _ => self.items().find(|item| item.length() == Some(Length::Count(count)))?.variable(),
        }
    }

    /// The length of a word, if the file gives it first.
    pub fn length_before(&self, word: &Item) -> Option<Length> {
        let implied = self.implied_length.filter(|(_, array)| Some(*array) == word.variable());
        word.length().or(implied.map(|(count, _)| Length::Count(count)))
    }

    /// That each array whose length is a variable has that length.
    pub fn ties(&self, rules: &Rules) -> Vec<Expr> {
        let tie = |item: &Item| {
            let (array, Length::Variable(length)) = (item.variable()?, item.length()?) else {
                return None;
            };
            let real = Expr::Fold(Fold::Len, Items::Array(rules.array(array)));
            Some(Expr::binary(Binary::Eq, real, Expr::Variable(length)))
        };
        self.items().filter_map(tie).collect()
    }

    pub(super) fn parse(
        text: &Name,
        source: &Source,
        rules: &Rules,
        globals: &Globals,
    ) -> Result<Self> {
        let tokens = tokens(text);
        let mut parser = Parser {
            tokens: &tokens,
            at: 0,
            source,
            whole: text.span,
            rules,
            globals,
            counts: Vec::new(),
            given: Vec::new(),
        };
        if tokens.len() > MOST_TOKENS {
            return Err(parser.mistake(text.span, Mistake::TooLong { most: MOST_TOKENS }));
        }
        let (opening, head) = match tokens.iter().position(|token| token.text == ":") {
            Some(colon) => parser.head(colon)?,
            None => (Vec::new(), Head::One),
        };
        let case = parser.items(tokens.len(), Within::Case)?;
        if let Some((_, missing)) =
            rules.given_variables().find(|(index, _)| !parser.given.contains(index))
        {
            return Err(parser.mistake(text.span, Mistake::Missing(missing.name.clone())));
        }
        let format = Self::new(opening, head, case, parser.counts.clone());
        let needed = if head == Head::ToZeros { format.first_line() } else { &format.case };
        if head != Head::One && !needed.iter().any(Item::reads_something) {
            return Err(parser.mistake(text.span, Mistake::EmptyCase));
        }
        Ok(format)
    }
}

/// Names and numbers, and each other character but a space by itself.
fn tokens(text: &Name) -> Vec<Name> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    let mut rest = text.text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = if is_in_name(first) {
            rest.find(|c| !is_in_name(c)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        let start = text.span.end - rest.len();
        tokens.push(Name {
            text: rest[..length].to_owned(),
            span: Span { start, end: start + length },
        });
        rest = rest[length..].trim_start();
    }
    tokens
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Opening,
    Case,
    Part,
}

struct Parser<'a> {
    tokens: &'a [Name],
    at: usize,
    source: &'a Source,
    whole: Span,
    rules: &'a Rules,
    globals: &'a Globals,
    counts: Vec<String>,
    /// The variables so far.
    given: Vec<usize>,
}

impl<'a> Parser<'a> {
    fn mistake(&self, span: Span, mistake: Mistake) -> Error {
        self.source.error(span, Meaning::Format(mistake))
    }

    fn next(&mut self) -> Result<&'a Name> {
        self.at += 1;
        self.tokens
            .get(self.at - 1)
            .ok_or_else(|| self.mistake(self.whole, Mistake::Unexpected(None)))
    }

    fn take(&mut self, text: &str) -> bool {
        let seen = self.tokens.get(self.at).is_some_and(|token| token.text == text);
        self.at += usize::from(seen);
        seen
    }

    fn unexpected(&self, token: &Name) -> Error {
        self.mistake(token.span, Mistake::Unexpected(Some(token.text.clone())))
    }

    /// What comes before the colon. It has `eof` or `zeros` last, or else one count with no other use.
    fn head(&mut self, colon: usize) -> Result<(Vec<Item>, Head)> {
        let keyword = match colon.checked_sub(1).map(|last| &*self.tokens[last].text) {
            Some("eof") => Some(Head::ToEnd),
            Some("zeros") => Some(Head::ToZeros),
            _ => None,
        };
        let opening = self.items(colon - usize::from(keyword.is_some()), Within::Opening)?;
        self.at = colon + 1;
        let is_free =
            |count: &usize| opening.iter().all(|item| item.length() != Some(Length::Count(*count)));
        match (keyword, &(0..self.counts.len()).filter(is_free).collect::<Vec<_>>()[..]) {
            (Some(head), _) => Ok((opening, head)),
            (None, &[count]) => Ok((opening, Head::Counted(count))),
            _ => Err(self.mistake(self.tokens[colon].span, Mistake::Head)),
        }
    }

    fn items(&mut self, end: usize, within: Within) -> Result<Vec<Item>> {
        let mut items: Vec<Item> = Vec::new();
        while self.at < end {
            let token = self.next()?;
            let item = match &*token.text {
                "/" => Item::Break,
                "(" if within == Within::Case => self.group(token)?,
                _ if token.text.starts_with(|c: char| c.is_alphabetic() || c == '_') => {
                    self.named(token)?
                }
                _ => return Err(self.unexpected(token)),
            };
            let is_sum = |item: &Item| matches!(item, Item::Parts(..));
            if is_sum(&item) && (within != Within::Case || items.iter().any(is_sum)) {
                return Err(self.mistake(token.span, Mistake::SecondSum));
            }
            if is_sum(&item) && !self.rules.has_sums() {
                return Err(self.source.error(token.span, base::error::Misuse::SumWithWinIf));
            }
            items.push(item);
        }
        Ok(items)
    }

    /// `(a k /)[n]`, after its `(`.
    fn group(&mut self, open: &Name) -> Result<Item> {
        let close = self.tokens[self.at..].iter().position(|token| token.text == ")");
        let close = self.at + close.ok_or_else(|| self.mistake(open.span, Mistake::Group))?;
        let (counts, given) = (self.counts.len(), self.given.len());
        let items = self.items(close, Within::Part)?;
        self.at = close + 1;
        match self.length()? {
            Some(Length::Count(count)) if count >= counts => {
                Err(self.mistake(open.span, Mistake::Group))
            }
            Some(Length::Variable(variable)) if self.given[given..].contains(&variable) => {
                Err(self.mistake(open.span, Mistake::Group))
            }
            Some(length) if self.given.len() > given => Ok(Item::Parts(items, length)),
            _ => Err(self.mistake(open.span, Mistake::Group)),
        }
    }

    fn variable(&self, name: &Name) -> Option<usize> {
        self.rules.variables.iter().position(|variable| variable.name == name.text)
    }

    fn named(&mut self, name: &Name) -> Result<Item> {
        let refusal = |this: &Self, mistake: fn(String) -> Mistake| {
            Err(this.mistake(name.span, mistake(name.text.clone())))
        };
        let length = self.length()?;
        let Some(index) = self.variable(name) else {
            if length.is_some() || self.globals.names.contains_key(&name.text) {
                return refusal(self, Mistake::NotGiven);
            }
            if self.counts.contains(&name.text) {
                return refusal(self, Mistake::Twice);
            }
            self.counts.push(name.text.clone());
            return Ok(Item::Count(self.counts.len() - 1));
        };
        let variable = &self.rules.variables[index];
        if !variable.is_given() {
            return refusal(self, Mistake::NotGiven);
        }
        if self.given.contains(&index) {
            return refusal(self, Mistake::Twice);
        }
        self.given.push(index);
        Ok(match (variable.extent, length) {
            _ if variable.is_word => Item::Word(index, length),
            (Extent::Scalar, None) => Item::Number(index),
            (Extent::Scalar, Some(parts)) => Item::Parts(vec![Item::Number(index)], parts),
            (_, Some(length)) => Item::Array(index, length),
            (Extent::Fixed(length), None) => Item::Array(index, Length::Fixed(length)),
            (Extent::Free, None) => return refusal(self, Mistake::NeedsLength),
        })
    }

    /// `[n]`, if that comes next.
    fn length(&mut self) -> Result<Option<Length>> {
        if !self.take("[") {
            return Ok(None);
        }
        let name = self.next()?;
        let is_earlier_number =
            |index: &usize| self.given.contains(index) && !self.rules.variables[*index].is_array();
        let constant = match self.globals.names.get(&name.text) {
            Some(Referent::Value(Expr::Const(parameter))) => parameter.index(),
            _ => name.text.parse().ok(),
        };
        let length = (self.counts.iter().position(|count| *count == name.text).map(Length::Count))
            .or(self.variable(name).filter(is_earlier_number).map(Length::Variable))
            .or(constant.map(Length::Fixed))
            .ok_or_else(|| self.mistake(name.span, Mistake::UnknownLength(name.text.clone())))?;
        match self.next()? {
            close if close.text == "]" => Ok(Some(length)),
            other => Err(self.unexpected(other)),
        }
    }
}
