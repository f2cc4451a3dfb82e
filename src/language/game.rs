//! A game, as users of the library hold it.

use super::builtin;
use super::declare::{declare, globals_of, make_parameters};
use super::expr::{Expr, Type};
use super::model::Rules;
use super::parser::{parse_condition, parse_expression, parse_rules};
use super::problem::{Format, Item, Problem, Written};
use super::region::Bounds;
use super::resolve::{Globals, Resolver};
use super::source::{Source, Span};
use super::syntax::{Declaration, Name};
use crate::budget::{Account, Meter};
use crate::error::{Meaning, Misuse, Origin, Reading};
use crate::{Argument, Budget, Error, Int, Result};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError};

/// How many lengths of a `p[]` array keep their layout.
const MOST_LENGTHS_KEPT: usize = 32;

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
#[derive(Clone)]
pub struct Game(Arc<Shared>);

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Game").field(&self.0.setup).finish()
    }
}
struct Shared {
    setup: Setup,
    /// For reading positions.
    account: Account,
    globals: Globals,
    problem: Problem,
    limits: Option<Bounds>,
    /// The rules at the set length, and at some others that positions have asked for.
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
    /// The names among those that may be given variables.
    fixable: Vec<String>,
    length: Option<usize>,
    limits: Option<String>,
    input: Option<String>,
    output: Option<[String; 2]>,
    budget: Budget,
}

impl Setup {
    /// The most bytes that a game's rules may have.
    pub const LONGEST_TEXT: usize = 1 << 20;

    /// Starts from the text of some rules. Messages call them by `name`.
    pub fn new(name: &str, text: &str) -> Self {
        let (name, text) = (name.to_owned(), text.to_owned());
        Self {
            name,
            text,
            settings: Vec::new(),
            fixable: Vec::new(),
            length: None,
            limits: None,
            input: None,
            output: None,
            budget: Budget::default(),
        }
    }

    /// Starts from a built-in game, an octal game such as `octal:0.77`, or a subtraction game such as `subtract:1,3,4`.
    pub fn builtin(name: &str) -> Result<Self> {
        Ok(Self::new(name, &builtin::text(name)?))
    }

    /// Replaces a parameter or a starting value. A set or a list is written `1,4,9`, and a word `ABBA`.
    #[must_use]
    pub fn set(mut self, name: &str, value: &str) -> Self {
        self.settings.retain(|setting| setting.0 != name);
        self.settings.push((name.to_owned(), value.to_owned()));
        self
    }

    /// As [`Self::set`], and it also takes a given number that no move changes. That becomes a
    /// parameter, so positions leave it out, and the game loses its `limits`, `input` and `output`.
    #[must_use]
    pub fn fix(mut self, name: &str, value: &str) -> Self {
        self.fixable.push(name.to_owned());
        self.set(name, value)
    }

    /// The length of the `p[]` array, for questions that give no position.
    #[must_use]
    pub fn length(self, length: usize) -> Self {
        Self { length: Some(length), ..self }
    }

    /// Gives the game these `limits`, in the place of any that it has.
    #[must_use]
    pub fn limits(self, condition: &str) -> Self {
        Self { limits: Some(condition.to_owned()), ..self }
    }

    /// Gives the game this `input`, such as `t: n / p[n]`, in the place of any that it has.
    #[must_use]
    pub fn input(self, format: &str) -> Self {
        Self { input: Some(format.to_owned()), ..self }
    }

    /// Gives the game this `output`, in the place of any that it has.
    #[must_use]
    pub fn output(self, win: &str, lose: &str) -> Self {
        Self { output: Some([win, lose].map(str::to_owned)), ..self }
    }

    /// The declarations of the problem, with those that are replaced left out.
    fn problem(
        &self,
        declarations: &[Declaration],
        source: &Arc<Source>,
        meter: &Meter,
    ) -> Result<Written> {
        let mut written = Written::default();
        for declaration in declarations {
            let twice =
                |name: &Name, what| Err(source.error(name.span, Meaning::DeclaredTwice(what)));
            match declaration {
                Declaration::Limits(condition) => {
                    written.limits.push((source.clone(), condition.clone()))
                }
                Declaration::Input(text) if written.input.is_some() => return twice(text, "input"),
                Declaration::Input(text) => written.input = Some((source.clone(), text.clone())),
                Declaration::Output([win, _]) if written.output.is_some() => {
                    return twice(win, "output");
                }
                Declaration::Output(lines) => {
                    written.output = Some(lines.clone().map(|line| line.text))
                }
                _ => {}
            }
        }
        if let Some(text) = &self.limits {
            let source = Arc::new(checked_source(Origin::Argument(Argument::Limits), text)?);
            written.limits = vec![(source.clone(), parse_condition(&source, meter)?)];
        }
        if let Some(text) = &self.input {
            let source = checked_source(Origin::Argument(Argument::Input), text)?;
            let whole =
                Name { text: source.text.clone(), span: Span { start: 0, end: source.text.len() } };
            written.input = Some((source.into(), whole));
        }
        written.output = self.output.clone().or(written.output);
        match &written.output {
            Some([win, lose])
                if win.split_whitespace().eq(lose.split_whitespace())
                    || [win, lose]
                        .iter()
                        .any(|line| line.trim().is_empty() || line.contains(char::is_control)) =>
            {
                Err(Error::from(Meaning::OutputLines).within(source.whole()))
            }
            _ => Ok(written),
        }
    }

    /// What reading the rules, and each position, may spend on long numbers.
    #[must_use]
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Reads and checks the rules.
    pub fn build(mut self) -> Result<Game> {
        let account = Account::new(self.budget.clone());
        let meter = account.meter();
        let source = Arc::new(checked_source(Origin::Rules(self.name.clone()), &self.text)?);
        let mut declarations = parse_rules(&source, &meter)?;
        self.fixable = make_parameters(&mut declarations, &self.fixable);
        let written = self.problem(&declarations, &source, &meter)?;
        let (rules, globals) =
            declare(source, declarations, &self.settings, self.length.unwrap_or(1), &meter)?;
        self.length = self.length.filter(|_| rules.length.is_some());
        let problem = Problem::new(written, &rules, &globals, &meter)?;
        let limits = problem.bounds(&rules, &meter)?;
        let rules = Arc::new(rules);
        Ok(Game(Arc::new(Shared {
            limits,
            problem,
            setup: self,
            account,
            globals,
            rules,
            by_length: Mutex::default(),
        })))
    }
}

fn checked_source(origin: Origin, text: &str) -> Result<Source> {
    if text.len() > Setup::LONGEST_TEXT + 1 {
        return Err(
            Error::from(Reading::TextTooLong { most: Setup::LONGEST_TEXT }).within(origin.into())
        );
    }
    Ok(Source::new(origin, text))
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
        self.0.rules.source.description()
    }

    /// The names of the numbers that a position gives, such as `n` or `p[0]`.
    /// A game with a `p[]` array needs [`Setup::length`] for this.
    pub fn given(&self) -> Result<Vec<String>> {
        let rules = self.rules()?;
        self.reading_meter().afford(64 * rules.given.len())?;
        Ok(rules.given.iter().map(|&slot| rules.slot_name(slot)).collect())
    }

    /// Each parameter, with its one number or the members of its set or list.
    ///
    /// ```
    /// use nimwit::{Int, Setup};
    ///
    /// let game = Setup::builtin("moore")?.set("k", "3").build()?;
    /// assert_eq!(game.parameters(), [("k".to_owned(), vec![Int::from(3)])]);
    /// # Ok::<(), nimwit::Error>(())
    /// ```
    pub fn parameters(&self) -> &[(String, Vec<Int>)] {
        &self.0.globals.parameters
    }

    /// The parameters and starting values that were replaced.
    pub fn settings(&self) -> &[(String, String)] {
        &self.0.setup.settings
    }

    /// The given variables that were made parameters.
    pub(crate) fn fixed(&self) -> &[String] {
        &self.0.setup.fixable
    }

    /// The length that was set for the `p[]` array.
    pub fn length(&self) -> Option<usize> {
        self.0.setup.length
    }

    /// Whether it has `limits`, `input` or `output`, and so says how a contest asks about it.
    pub fn is_problem(&self) -> bool {
        self.0.problem.is_stated()
    }

    /// Whether it has an `input`.
    pub fn has_input(&self) -> bool {
        self.0.problem.format.is_some()
    }

    /// The lines of its `output`, for a win and for a loss.
    pub fn output(&self) -> Option<[&str; 2]> {
        self.0.problem.output.as_ref().map(|lines| lines.each_ref().map(String::as_str))
    }

    pub(crate) fn problem(&self) -> &Problem {
        &self.0.problem
    }

    /// The starting positions within its `limits`, if those leave any out.
    pub(crate) fn limits(&self) -> Option<&Bounds> {
        self.0.limits.as_ref()
    }

    /// A game of other rules, which no text states. It has no problem around it.
    pub(crate) fn with_rules(&self, rules: Rules) -> Game {
        self.with_rules_at(rules, self.length())
    }

    fn with_rules_at(&self, rules: Rules, length: Option<usize>) -> Game {
        Game(Arc::new(Shared {
            setup: Setup { length, ..self.0.setup.clone() },
            account: self.0.account.clone(),
            globals: globals_of(&rules),
            problem: Problem::default(),
            limits: None,
            rules: rules.into(),
            by_length: Mutex::default(),
        }))
    }

    /// For a problem whose cases are sums of one number each: that variable, and the game on all
    /// of them at once, if there is one.
    pub(crate) fn on_many_heaps(&self) -> Result<Option<(usize, Game)>> {
        let parts = self.0.problem.format.as_ref().and_then(Format::parts);
        let items =
            parts.into_iter().flat_map(|(items, _)| items).filter(|item| **item != Item::Break);
        let [&Item::Number(heap)] = items.collect::<Vec<_>>()[..] else { return Ok(None) };
        Ok(self.0.rules.on_many_heaps(heap)?.map(|rules| (heap, self.with_rules(rules))))
    }

    /// For a game on one number, the game on an array of so many, if there is one.
    pub(crate) fn as_array(&self, length: usize) -> Result<Option<Game>> {
        let rules = &self.0.rules;
        let Some(array) = rules.on_many_heaps(0)?.filter(|_| rules.variables.len() == 1) else {
            return Ok(None);
        };
        Ok(Some(self.with_rules_at(array.at_length(length)?, Some(length))))
    }

    pub(crate) fn reading_meter(&self) -> Meter {
        self.0.account.meter()
    }

    pub(crate) fn is(&self, other: &Game) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Whether the game has a `p[]` array and no length for it.
    pub(crate) fn lacks_length(&self) -> bool {
        self.0.rules.length.is_some() && self.0.setup.length.is_none()
    }

    /// The rules at some length, for what does not depend on it.
    pub(crate) fn any_rules(&self) -> &Arc<Rules> {
        &self.0.rules
    }

    /// The rules at the set length.
    pub(crate) fn rules(&self) -> Result<&Arc<Rules>> {
        if self.lacks_length() {
            return Err(Error::from(Misuse::NoLength).at(self.name()));
        }
        Ok(&self.0.rules)
    }

    /// A game with no `p[]` array ignores the length.
    pub(crate) fn rules_of_length(&self, length: usize) -> Result<Arc<Rules>> {
        if self.0.rules.length.is_none_or(|fixed| fixed == length) {
            return Ok(self.0.rules.clone());
        }
        let mut kept = self.0.by_length.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(rules) = kept.get(&length) {
            return Ok(rules.clone());
        }
        if kept.len() >= MOST_LENGTHS_KEPT {
            kept.clear();
        }
        let rules = Arc::new(self.0.rules.at_length(length)?);
        Ok(kept.entry(length).or_insert(rules).clone())
    }

    /// The rules at the length that a state's given array has.
    pub(crate) fn rules_for(&self, state: &[Int]) -> Result<Arc<Rules>> {
        self.rules_of_length(self.0.rules.length_in(state).unwrap_or(0))
    }

    /// The rules for positions that give this many numbers, or the nearest to that.
    pub(crate) fn rules_for_given(&self, count: usize) -> Result<Arc<Rules>> {
        self.rules_of_length(count.saturating_sub(self.0.rules.given_outside_array()))
    }

    /// Reads a condition over the state variables and the first locals, which have these names.
    pub(crate) fn condition_with(
        &self,
        names: &[String],
        text: &str,
        meter: &Meter,
    ) -> Result<Expr> {
        let source = Arc::new(checked_source(Origin::Argument(Argument::Claim), text)?);
        Resolver::new(&source, &self.0.globals)
            .condition_with(names, &parse_condition(&source, meter)?)
    }

    /// Reads an expression over the state variables, which may start with `def`s.
    pub(crate) fn expression(
        &self,
        argument: Argument,
        text: &str,
        kind: Type,
        meter: &Meter,
    ) -> Result<Expr> {
        let source = checked_source(Origin::Argument(argument), text)?;
        let source = Arc::new(source);
        let (defs, expr) = parse_expression(&source, meter)?;
        let mut globals = Cow::Borrowed(&self.0.globals);
        for def in defs {
            globals.to_mut().define(def.into(), &source)?;
        }
        Resolver::new(&source, &globals).typed(&expr, kind)
    }
}
