//! A game, as users of the library hold it.

use super::builtin;
use super::declare::Declared;
use super::model::{Expr, Rules};
use super::parser::{parse_expression, parse_rules};
use super::resolve::{Resolver, Type};
use super::source::Source;
use crate::budget::{Account, Meter};
use crate::{Budget, Error, Result};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// Rules that have been read and checked. Cloning is cheap.
///
/// ```
/// use nimwit::Game;
///
/// let game = Game::parse("# Take 1 or 2.\nstate n  move take(x in 1..=2) { n -= x }")?;
/// assert_eq!(game.description(), "Take 1 or 2.");
/// assert!(Game::parse("state n  move take { m -= 1 }").is_err());
/// # Ok::<(), nimwit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    setup: Setup,
    declared: Declared,
    /// The rules at the set length, and at the others that positions have asked for.
    rules: Arc<Rules>,
    by_length: Mutex<FxHashMap<usize, Arc<Rules>>>,
}

/// Rules with their options, from which a [`Game`] is built.
///
/// ```
/// use nimwit::Setup;
///
/// let game = Setup::builtin("moore")?.set("k", "3").length(4).build()?;
/// assert_eq!(game.given()?, ["p[0]", "p[1]", "p[2]", "p[3]"]);
/// # Ok::<(), nimwit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setup {
    name: String,
    text: String,
    settings: Vec<(String, String)>,
    length: Option<usize>,
    budget: Budget,
}

impl Setup {
    /// The most bytes that a game's rules may have.
    pub const LONGEST_TEXT: usize = 1 << 20;

    /// Starts from the text of some rules. Messages call them by `name`.
    pub fn new(name: &str, text: &str) -> Self {
        let (name, text) = (name.to_owned(), text.to_owned());
        Self { name, text, settings: Vec::new(), length: None, budget: Budget::default() }
    }

    /// Starts from a built-in game, an octal game such as `octal:0.77`, or a subtraction game such as `subtract:1,3,4`.
    pub fn builtin(name: &str) -> Result<Self> {
        Ok(Self::new(name, &builtin::text(name)?))
    }

    /// Replaces a parameter or a starting value. A set is written `1,4,9`.
    #[must_use]
    pub fn set(mut self, name: &str, value: &str) -> Self {
        self.settings.retain(|setting| setting.0 != name);
        self.settings.push((name.to_owned(), value.to_owned()));
        self
    }

    /// The length of the `p[]` array, for questions that give no position.
    #[must_use]
    pub fn length(self, length: usize) -> Self {
        Self { length: Some(length), ..self }
    }

    /// What reading the rules, and each position, may spend on long numbers.
    #[must_use]
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Reads and checks the rules.
    pub fn build(mut self) -> Result<Game> {
        let meter = Account::new(self.budget.clone()).meter();
        let source = checked_source(&self.name, &self.text)?;
        let declarations = parse_rules(&source, &meter)?;
        let declared = Declared::new(source, declarations, &self.settings, &meter)?;
        self.length = self.length.filter(|_| declared.has_free_array());
        let rules = Arc::new(declared.rules(self.length.unwrap_or(1))?);
        Ok(Game(Arc::new(Shared { setup: self, declared, rules, by_length: Mutex::default() })))
    }
}

fn checked_source(name: &str, text: &str) -> Result<Source> {
    if text.len() > Setup::LONGEST_TEXT + 1 {
        let cause = format!("the text is longer than the limit of {} bytes", Setup::LONGEST_TEXT);
        return Err(Error::input(cause).at(name));
    }
    Ok(Source::new(name, text))
}

impl Game {
    /// Reads rules from their text. [`Setup`] has the options.
    pub fn parse(text: &str) -> Result<Self> {
        Setup::new("rules", text).build()
    }

    /// A built-in game, named as for [`Setup::builtin`].
    pub fn builtin(name: &str) -> Result<Self> {
        Setup::builtin(name)?.build()
    }

    /// The names of the built-in games.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        builtin::names()
    }

    /// The name that messages use.
    pub fn name(&self) -> &str {
        &self.0.setup.name
    }

    /// The rules as they were written.
    pub fn text(&self) -> &str {
        &self.0.setup.text
    }

    /// The first comment of the rules.
    pub fn description(&self) -> String {
        self.0.declared.source.description()
    }

    /// The names of the numbers that a position gives, such as `n` or `p[0]`.
    /// A game with a `p[]` array needs [`Setup::length`] for this.
    pub fn given(&self) -> Result<Vec<String>> {
        let rules = self.rules()?;
        Ok(rules.given.iter().map(|&slot| rules.slot_name(slot)).collect())
    }

    /// The parameters and starting values that were replaced.
    pub fn settings(&self) -> &[(String, String)] {
        &self.0.setup.settings
    }

    /// The length that was set for the `p[]` array.
    pub fn length(&self) -> Option<usize> {
        self.0.setup.length
    }

    pub(super) fn declared(&self) -> &Declared {
        &self.0.declared
    }

    pub(super) fn reading_meter(&self) -> Meter {
        Account::new(self.0.setup.budget.clone()).meter()
    }

    pub(crate) fn is(&self, other: &Game) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Whether the game has a `p[]` array and no length for it.
    pub(crate) fn lacks_length(&self) -> bool {
        self.0.declared.has_free_array() && self.0.setup.length.is_none()
    }

    pub(crate) fn has_free_array(&self) -> bool {
        self.0.declared.has_free_array()
    }

    pub(crate) fn rules_of_length(&self, length: usize) -> Result<Arc<Rules>> {
        self.rules_of_width(self.0.declared.fixed_counts().1 + length)
    }

    /// The rules at some length, for what does not depend on it.
    pub(super) fn any_rules(&self) -> &Rules {
        &self.0.rules
    }

    /// The rules at the set length.
    pub(crate) fn rules(&self) -> Result<&Arc<Rules>> {
        if self.lacks_length() {
            let cause = "the game has an array of any length: say which with --length";
            return Err(Error::input(cause).at(self.name()));
        }
        Ok(&self.0.rules)
    }

    /// The rules for states of this many numbers.
    pub(crate) fn rules_of_width(&self, width: usize) -> Result<Arc<Rules>> {
        if width == self.0.rules.width {
            return Ok(self.0.rules.clone());
        }
        let mut cache = self.0.by_length.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(rules) = cache.get(&width) {
            return Ok(rules.clone());
        }
        if cache.len() >= 32 {
            cache.clear();
        }
        let rules = Arc::new(self.0.declared.rules(self.length_of(width))?);
        Ok(cache.entry(width).or_insert(rules).clone())
    }

    /// The length of the `p[]` array in states of this many numbers.
    pub(crate) fn length_of(&self, width: usize) -> usize {
        width.saturating_sub(self.0.declared.fixed_counts().1)
    }

    /// Reads an expression over the state variables. Messages call it by `name`.
    pub(crate) fn expression(
        &self,
        rules: &Rules,
        name: &str,
        text: &str,
        kind: Type,
        meter: &Meter,
    ) -> Result<Expr> {
        let source = checked_source(name, text)?;
        let (names, _) = self.0.declared.layout(self.length_of(rules.width))?;
        Resolver::new(&source, &names, rules.width).typed(&parse_expression(&source, meter)?, kind)
    }
}
