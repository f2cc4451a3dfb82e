//! Checks the declarations, and builds the rules from them.

use super::alphabet::Alphabet;
use super::eval::Env;
use super::expr::{Array, Def, Expr, Type, ascending};
use super::layout::Layout;
use super::model::{Clause, Extent, Rules, Variable, WIDEST};
use super::resolve::{Globals, Referent, Resolver};
use super::source::{Source, Span, unknown};
use super::syntax::{self, Declaration, Name, Param};
use base::budget::Meter;
use base::error::{Meaning, Misused, Place};
use base::input::{fields, plain};
use base::numbers::read_integer;
use base::{Argument, Error, Int, Result};
use std::sync::Arc;

/// Replacements for parameters and starting values, each a name and a text.
type Settings = [(String, String)];

/// The rules at some length, and the names that an expression about them may use.
pub(super) fn declare(
    source: Arc<Source>,
    declarations: Vec<Declaration>,
    settings: &Settings,
    length: usize,
    meter: &Meter,
) -> Result<(Rules, Globals)> {
    let mut declarer = Declarer { source: &source, settings, globals: Globals::default(), meter };
    let written: Vec<&syntax::Variable> =
        declarations.iter().flat_map(Declaration::variables).collect();
    for variable in &written {
        declarer.introduce(&variable.name, Referent::Barred(Misused::NoValueYet))?;
    }
    declarer.alphabet(&written)?;
    for declaration in &declarations {
        match declaration {
            Declaration::Param(name, value) => declarer.parameter(name, value)?,
            Declaration::Def(def) => declarer.globals.define(def.clone(), &source)?,
            _ => {}
        }
    }
    declarer.globals.check_defs()?;
    let variables = declarer.variables(&written)?;
    declarer.check_settings(&variables)?;
    let rules = declarer.rules(variables, declarations)?.at_length(length)?;
    Ok((rules, declarer.globals))
}

fn referent_of(index: usize, variable: &Variable) -> Referent {
    match variable.extent {
        Extent::Scalar => Referent::Value(Expr::Variable(index)),
        extent => Referent::Array(Array::State { variable: index, length: extent.length() }),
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
        let is_given_number = matches!(it.extent, syntax::Extent::Scalar) && it.start.is_none();
        is_given_number && names.contains(&it.name.text) && !assigned.contains(&it.name.text)
    };
    let mut fixed = Vec::new();
    for declaration in declarations.iter_mut() {
        if let Declaration::State(variables) = declaration {
            fixed.extend(variables.extract_if(.., is_fixed).map(|variable| variable.name));
        }
    }
    if !fixed.is_empty() {
        declarations.retain(|it| {
            !matches!(it, Declaration::Limits(_) | Declaration::Input(_) | Declaration::Output(_))
        });
    }
    declarations
        .splice(..0, fixed.iter().map(|name| Declaration::Param(name.clone(), Param::Fixed)));
    fixed.into_iter().map(|name| name.text).collect()
}

struct Declarer<'a> {
    source: &'a Arc<Source>,
    settings: &'a Settings,
    globals: Globals,
    meter: &'a Meter,
}

impl Declarer<'_> {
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
        let value = Env::default().value(&self.resolver().number(expr)?, self.meter);
        value.map_err(|error| error.within(self.source.place(expr.span)))
    }

    /// Takes the game's alphabet from its words.
    fn alphabet(&mut self, written: &[&syntax::Variable]) -> Result<()> {
        for (index, variable) in written.iter().enumerate() {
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

    fn setting_text(&self, name: &Name) -> Option<&str> {
        let setting = self.settings.iter().rfind(|(set_name, _)| *set_name == name.text);
        setting.map(|(_, text)| &**text)
    }

    /// The numbers that replace a declared value, if there is a setting for it.
    fn setting(&self, name: &Name) -> Result<Option<Vec<Int>>> {
        let Some(text) = self.setting_text(name) else { return Ok(None) };
        let read = |fields: Vec<&str>| {
            fields.into_iter().map(|field| read_integer(field, self.meter)).collect()
        };
        let numbers: Result<Vec<Int>> = fields(&plain(text)).and_then(read);
        numbers.map(Some).map_err(|error| error.within(Place::Setting(name.text.clone())))
    }

    fn number_setting(&self, name: &Name) -> Result<Option<Int>> {
        match self.setting(name)?.as_deref() {
            None => Ok(None),
            Some([number]) => Ok(Some(number.clone())),
            Some(_) => {
                Err(Error::from(Meaning::ExpectedOneNumber)
                    .within(Place::Setting(name.text.clone())))
            }
        }
    }

    fn parameter(&mut self, name: &Name, value: &Param) -> Result<()> {
        let one = |number: Int| (Referent::Value(Expr::Const(number.clone())), vec![number]);
        let (referent, numbers) = match value {
            Param::Value(expr) => match self.resolver().any(expr) {
                Ok(list) if list.kind() == Type::List => {
                    let numbers = self.list_parameter(name, &list, expr.span)?;
                    let def = Def::new(&name.text, Vec::new(), Expr::constants(&numbers));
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
        let numbers = match self.setting(name)? {
            Some(numbers) => numbers,
            None => {
                let list = Env::default().list(list, self.meter);
                list.map_err(|error| error.within(self.source.place(span)))?.to_vec()
            }
        };
        self.meter.afford(size_of::<Expr>() * numbers.len())?;
        Ok(numbers)
    }

    fn extent(&self, written: &syntax::Extent) -> Result<Extent> {
        Ok(match written {
            syntax::Extent::Scalar => Extent::Scalar,
            syntax::Extent::Free => Extent::Free,
            syntax::Extent::Fixed(expr) => match self.constant(expr)?.index() {
                Some(length) if length <= WIDEST => Extent::Fixed(length),
                _ => {
                    return Err(self
                        .source
                        .error(expr.span, Meaning::ArrayLength { most: WIDEST }));
                }
            },
        })
    }

    /// Brings the state variables into scope.
    fn variables(&mut self, written: &[&syntax::Variable]) -> Result<Vec<Variable>> {
        if written.is_empty() {
            return Err(self.source.error(Span::default(), Meaning::NoState));
        }
        let mut variables = Vec::new();
        let mut after_free_array = false;
        for each in written {
            let extent = self.extent(&each.extent)?;
            let Name { text: name, span } = each.name.clone();

            if after_free_array && each.start.is_none() {
                return Err(self.source.error(span, Meaning::FreeArrayNotLast));
            }
            after_free_array |= extent == Extent::Free && each.start.is_none();
            let (is_sorted, is_word) = (each.is_sorted, each.alphabet.is_some());
            variables.push(Variable { name, span, extent, is_sorted, is_word, start: None });
        }
        // A starting value may use the given variables, and the starting values before it.
        for (index, _) in written.iter().enumerate().filter(|(_, each)| each.start.is_none()) {
            self.reveal(index, &variables[index]);
        }
        for (index, each) in written.iter().enumerate() {
            let Some(start) = &each.start else { continue };
            let expr = match self.start_setting(&each.name, &variables[index])? {
                Some(setting) => setting,
                None => self.start(start, variables[index].extent)?,
            };
            variables[index].start = Some(Clause { expr, span: start.span });
            self.reveal(index, &variables[index]);
        }
        Ok(variables)
    }

    /// An array of a fixed length starts from a list, or from one number for all its elements.
    fn start(&self, written: &syntax::Expr, extent: Extent) -> Result<Expr> {
        let kind = match extent {
            Extent::Fixed(_) if self.resolver().any(written)?.kind() == Type::List => Type::List,
            Extent::Scalar | Extent::Fixed(_) => Type::Number,
            Extent::Free => Type::List,
        };
        self.resolver().typed(written, kind)
    }

    fn start_setting(&self, name: &Name, variable: &Variable) -> Result<Option<Expr>> {
        if let Some(word) = self.setting_text(name).filter(|_| variable.is_word) {
            let word = self.globals.alphabet.read(word.trim());
            let word = word.map_err(|error| error.within(Place::Setting(name.text.clone())))?;
            return Ok(Some(Expr::constants(&word)));
        }
        if variable.extent == Extent::Scalar {
            return Ok(self.number_setting(name)?.map(Expr::Const));
        }
        Ok(self.setting(name)?.map(|numbers| match (&numbers[..], variable.extent) {
            ([each], Extent::Fixed(_)) => Expr::Const(each.clone()),
            _ => Expr::constants(&numbers),
        }))
    }

    fn reveal(&mut self, index: usize, variable: &Variable) {
        self.globals.names.insert(variable.name.clone(), referent_of(index, variable));
    }

    /// Refuses a setting for anything but a parameter or a starting value.
    fn check_settings(&self, variables: &[Variable]) -> Result<()> {
        let is_given = |name: &str| {
            variables.iter().any(|variable| variable.name == name && variable.is_given())
        };
        for (name, _) in self.settings {
            let cause = if is_given(name) {
                Meaning::SettingIsGiven(name.clone())
            } else if !self.globals.names.contains_key(name) {
                let settable =
                    self.globals.names.keys().map(String::as_str).filter(|name| !is_given(name));
                Meaning::UnknownSetting(unknown(name, settable))
            } else {
                continue;
            };
            return Err(Error::from(cause).within(Place::Argument(Argument::Setting)));
        }
        Ok(())
    }

    /// The rules, not yet laid out. Each declaration is freed once it is checked.
    fn rules(&self, variables: Vec<Variable>, declarations: Vec<Declaration>) -> Result<Rules> {
        let mut requires = Vec::new();
        let mut stops = Vec::new();
        let mut moves = Vec::new();
        let mut misere = None;
        for declaration in declarations {
            match declaration {
                Declaration::Require(expr) => requires.push(self.clause(&expr, Type::Truth)?),
                Declaration::Stop(outcome, expr) => {
                    stops.push((outcome, self.clause(&expr, Type::Truth)?))
                }
                Declaration::Move(written) => moves.push(self.resolver().kind_of_move(&written)?),
                Declaration::Ending { span, .. } if misere.is_some() => {
                    return Err(self.source.error(span, Meaning::EndingTwice));
                }
                Declaration::Ending { misere: declared, .. } => misere = Some(declared),
                _ => {}
            }
        }
        let rules = Rules {
            alphabet: self.globals.alphabet.clone(),
            resizes: false,
            restricts_arrays: false,
            source: self.source.clone(),
            variables: variables.into(),
            requires: requires.into(),
            stops: stops.into(),
            misere: misere == Some(true),
            moves: moves.into(),
            length: None,
            layout: Layout::default(),
            width: 0,
            given: Vec::new(),
        };
        match rules.moves.iter().find(|kind| kind.splits()) {
            Some(split) if !rules.has_sums() => {
                Err(self.source.error(split.span, Meaning::SplitWithWinIf))
            }
            _ => Ok(rules),
        }
    }
}
