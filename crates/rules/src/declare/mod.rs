//! Checks the declarations, and builds the rules from them.

mod goal;
mod settings;
mod variables;

use super::alphabet::Alphabet;
use super::data::Record;
use super::eval::Env;
use super::expr::{Array, Def, Expr, Type, ascending};
use super::grid::Grid;
use super::model::{Clause, Extent, Rules, Variable};
use super::resolve::{Globals, Referent, Resolver};
use super::source::{Source, Span};
use super::syntax::{self, Declaration, Name, Param};
use base::budget::Meter;
use base::error::{Cause, Meaning, Misused, Place};
use base::{Error, Int, Result};
use std::sync::Arc;

/// Replacements for parameters and starting values, and values for data, each a name and a text.
type Settings = [(String, String)];

const TURN: &str = "turn";

/// The rules at some length, and the names that an expression about them may use.
pub(super) fn declare(
    source: Arc<Source>,
    declarations: Vec<Declaration>,
    settings: &Settings,
    length: usize,
    meter: &Meter,
) -> Result<(Rules, Globals)> {
    let declare = |declarations, has_turn| {
        let (globals, blank) = Default::default();
        Declarer { source: &source, settings, has_turn, globals, blank, meter }
            .all(declarations, length)
    };
    // Only the resolver can tell whether a rule reads the built-in `turn`, or some other.
    let has_turn = declarations.iter().any(Declaration::names_player);
    let spare = (!has_turn && source.text.contains(TURN)).then(|| declarations.clone());
    let is_turn = |error: &Error| matches!(error.reason(), Cause::Meaning(Meaning::UnknownName(name)) if name.typed == TURN);
    match (declare(declarations, has_turn), spare) {
        (Err(error), Some(spare)) if is_turn(&error) => declare(spare, true),
        (declared, _) => declared,
    }
}

fn referent_of(index: usize, variable: &Variable) -> Referent {
    let array = Array::State { variable: index, length: variable.extent.length() };
    match variable.extent {
        Extent::Scalar => Referent::Value(Expr::Variable(index)),
        _ if variable.is_grid() => Referent::Value(Expr::held(array, Type::Grid)),
        _ => Referent::Array(array),
    }
}

/// The names of the variables, for rules that no text states.
pub(super) fn globals_of(rules: &Rules) -> Globals {
    let mut globals = Globals::default();
    let variables = rules.variables.iter().enumerate();
    globals.names.extend(variables.map(|(index, it)| (it.name.clone(), referent_of(index, it))));
    globals
}

/// Makes a parameter of each of the named variables that is one given number and is never
/// assigned, and says which those are. The problem's declarations go, since they may speak of them.
pub(super) fn make_parameters(
    declarations: &mut Vec<Declaration>,
    names: &[String],
) -> Vec<String> {
    let moves = declarations
        .iter()
        .filter_map(|it| if let Declaration::Move(it) = it { Some(it) } else { None });
    let assignments = moves.flat_map(|kind| &kind.parts).flat_map(|part| &part.assignments);
    let name = |it: &syntax::Assignment| match &it.target.shape {
        syntax::Shape::Name(name) => Some(name.clone()),
        _ => None,
    };
    let assigned: Vec<_> = assignments.filter_map(name).collect();
    let is_fixed = |it: &mut syntax::Variable| {
        let is_given_number = it.lengths.is_empty() && !it.is_signed && it.start.is_none();
        is_given_number && names.contains(&it.name.text) && !assigned.contains(&it.name.text)
    };
    let mut fixed = Vec::new();
    for declaration in declarations.iter_mut() {
        if let Declaration::State(variables) = declaration {
            fixed.extend(variables.extract_if(.., is_fixed).map(|variable| variable.name));
        }
    }
    if !fixed.is_empty() {
        declarations.retain(|it| !it.is_of_problem());
    }
    declarations
        .splice(..0, fixed.iter().map(|name| Declaration::Param(name.clone(), Param::Fixed)));
    fixed.into_iter().map(|name| name.text).collect()
}

struct Declarer<'a> {
    source: &'a Arc<Source>,
    settings: &'a Settings,
    /// Whether the state has the built-in `turn`.
    has_turn: bool,
    globals: Globals,
    /// The name of each slot, with no value.
    blank: Record,
    meter: &'a Meter,
}

impl Declarer<'_> {
    fn all(mut self, declarations: Vec<Declaration>, length: usize) -> Result<(Rules, Globals)> {
        let state: Vec<_> = declarations.iter().flat_map(Declaration::variables).collect();
        let data: Vec<_> = declarations.iter().flat_map(Declaration::data).collect();
        self.introduce_variables(&state, &data)?;
        for declaration in &declarations {
            match declaration {
                Declaration::Param(name, value) => self.parameter(name, value)?,
                Declaration::Def(def) => self.globals.define(def.clone(), self.source)?,
                _ => {}
            }
        }
        self.globals.check_defs()?;
        let data = data.iter().map(|written| self.datum(written)).collect::<Result<Vec<_>>>()?;
        let variables = self.variables(&state)?;
        self.check_settings(&variables)?;
        let mut rules = self.rules(variables, data, declarations)?.at_length(length)?;
        self.set_data(&mut rules)?;
        Ok((rules, self.globals))
    }

    fn resolver(&self) -> Resolver<'_> {
        Resolver::new(self.source, &self.globals)
    }

    fn introduce(&mut self, name: &Name, referent: Referent) -> Result<()> {
        match self.globals.names.insert(name.text.clone(), referent) {
            Some(_) => Err(self.resolver().misused(name.span, &name.text, Misused::DeclaredTwice)),
            None => Ok(()),
        }
    }

    fn clause(&self, expr: &syntax::Expr, kind: Type) -> Result<Clause> {
        Ok(Clause { expr: self.resolver().typed(expr, kind)?, span: expr.span })
    }

    fn constant(&self, expr: &syntax::Expr) -> Result<Int> {
        let value = Env::of(&self.blank).value(&self.resolver().number(expr)?, self.meter);
        value.map_err(|error| error.within(self.source.place(expr.span)))
    }

    /// Takes the game's alphabet from its words.
    fn alphabet<'v>(
        &mut self,
        written: impl Iterator<Item = (usize, &'v syntax::Variable)>,
    ) -> Result<()> {
        for (index, variable) in written {
            let Some(letters) = &variable.alphabet else { continue };
            let refusal = |cause| self.source.error(letters.span, cause);
            let most = Alphabet::MOST_LETTERS;
            let alphabet =
                Alphabet::new(&letters.text).ok_or_else(|| refusal(Meaning::Alphabet { most }))?;
            if !self.globals.words.is_empty() && alphabet != self.globals.alphabet {
                return Err(refusal(Meaning::SecondAlphabet));
            }
            self.globals.alphabet = alphabet;
            self.globals.words.push(index);
        }
        Ok(())
    }

    fn parameter(&mut self, name: &Name, value: &Param) -> Result<()> {
        let one = |number: Int| (Referent::Value(Expr::Const(number.clone())), vec![number]);
        let (referent, numbers) = match value {
            Param::Value(expr) => match self.resolver().any(expr) {
                Ok(list) if list.kind().is_compound() => {
                    let mut numbers = self.list_parameter(name, &list, expr.span)?;
                    let def =
                        Def::new(&name.text, Vec::new(), Expr::of_constants(&numbers, list.kind()));
                    if list.kind() == Type::Grid {
                        numbers.truncate(Grid::of(&numbers).cells.len());
                    }
                    (Referent::List(def.into()), numbers)
                }
                _ => one(match self.number_setting(name)? {
                    Some(number) => number,
                    None => self.constant(expr)?,
                }),
            },
            Param::Fixed => match self.number_setting(name)?.unwrap_or_default() {
                number if number.is_negative() => {
                    let fault = base::error::Fault::NegativeStart(name.text.clone());
                    return Err(Error::from(fault).within(Place::Setting(name.text.clone())));
                }
                number => one(number),
            },
            Param::Set(members) => {
                let members = ascending(match self.setting(name)? {
                    Some(numbers) => numbers,
                    None => members.iter().map(|it| self.constant(it)).collect::<Result<_>>()?,
                });
                (Referent::Set(members.clone()), members.to_vec())
            }
        };
        self.globals.parameters.push((name.text.clone(), numbers));
        self.introduce(name, referent)
    }

    fn list_parameter(&self, name: &Name, list: &Expr, span: Span) -> Result<Vec<Int>> {
        let setting = match list.kind() {
            Type::Grid => self.grid_setting(name, false)?,
            _ => self.setting(name)?,
        };
        let numbers = match setting {
            Some(numbers) => numbers,
            None => {
                let list = Env::of(&self.blank).list(list, self.meter);
                list.map_err(|error| error.within(self.source.place(span)))?.to_vec()
            }
        };
        self.meter.afford(size_of::<Expr>() * numbers.len())?;
        Ok(numbers)
    }
}
