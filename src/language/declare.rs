//! Checks the declarations, and builds the model from them.

use super::eval::Env;
use super::model::*;
use super::operator::Binary;
use super::resolve::{Meaning, Names, Resolver, Type, ascending};
use super::source::{Source, Span, suggestion};
use super::syntax::{self, Declaration, Extent, Name, Param, Shape};
use crate::budget::Meter;
use crate::input::{fields, plain, quoted};
use crate::numbers::read_integer;
use crate::{Error, Int, Result};
use std::sync::Arc;

/// The most numbers in one state.
pub(super) const WIDEST: usize = 1_000_000;

/// All that does not depend on the length of a `p[]` array.
#[derive(Debug)]
pub(super) struct Declared {
    pub(super) source: Arc<Source>,
    declarations: Vec<Declaration>,
    parameters: Names,
    /// Each state variable, with its fixed length.
    variables: Vec<(syntax::Variable, Option<usize>)>,
}

impl Declared {
    pub(super) fn new(
        source: Source,
        declarations: Vec<Declaration>,
        settings: &[(String, String)],
        meter: &Meter,
    ) -> Result<Self> {
        let mut parameters = Names::default();
        let mut variables: Vec<_> = (declarations.iter())
            .flat_map(|d| if let Declaration::State(variables) = d { &variables[..] } else { &[] })
            .map(|variable| (variable.clone(), None))
            .collect();
        let twice = |name: &Name| {
            source.error(name.span, format!("{} is declared twice", quoted(&name.text)))
        };
        for (variable, _) in &variables {
            let barred = Meaning::Barred("has no value yet at this point");
            if parameters.insert(variable.name.text.clone(), barred).is_some() {
                return Err(twice(&variable.name));
            }
        }
        let constant = |expr: &syntax::Expr, names: &Names| {
            let resolved = Resolver::new(&source, names, 0).number(expr)?;
            Env::default()
                .value(&resolved, meter)
                .map_err(|error| error.at(source.place(expr.span)))
        };
        let mut settable = Vec::new();
        for declaration in &declarations {
            let Declaration::Param(name, value) = declaration else { continue };
            let meaning = match (value, setting(settings, &name.text)) {
                (Param::Number(_), Some(text)) => Meaning::Constant(one_number(name, text, meter)?),
                (Param::Set(_), Some(text)) => Meaning::Set(ascending(numbers(name, text, meter)?)),
                (Param::Number(expr), None) => Meaning::Constant(constant(expr, &parameters)?),
                (Param::Set(members), None) => {
                    let members = members.iter().map(|member| constant(member, &parameters));
                    Meaning::Set(ascending(members.collect::<Result<_>>()?))
                }
            };
            if parameters.insert(name.text.clone(), meaning).is_some() {
                return Err(twice(name));
            }
            settable.push(name.text.clone());
        }
        for (variable, length) in &mut variables {
            *length = match &variable.extent {
                Extent::Scalar => Some(1),
                Extent::Free => None,
                Extent::Fixed(expr) => {
                    let length =
                        constant(expr, &parameters)?.index().filter(|&length| length <= WIDEST);
                    let cause = format!("an array's length is from 0 to {WIDEST}");
                    Some(length.ok_or_else(|| source.error(expr.span, cause))?)
                }
            };
            if let Some(start) = &mut variable.start {
                if let Some(text) = setting(settings, &variable.name.text) {
                    start.shape = Shape::Number(one_number(&variable.name, text, meter)?);
                }
                settable.push(variable.name.text.clone());
            }
        }
        if let Some((name, _)) = settings.iter().find(|(name, _)| !settable.contains(name)) {
            let hint = match parameters.contains_key(name) {
                true => "; it is given in the position".to_owned(),
                false => suggestion(name, settable.iter().map(|name| &**name)),
            };
            let cause =
                format!("the game has no parameter or starting value {}{hint}", quoted(name));
            return Err(Error::input(cause).at("--set"));
        }
        let declared = Self { source: Arc::new(source), declarations, parameters, variables };
        declared.check_state()?;
        Ok(declared)
    }

    fn check_state(&self) -> Result<()> {
        if self.variables.is_empty() {
            let cause = "there is no `state`: declare the variables of a position, as in `state n`";
            return Err(self.source.error(Span::default(), cause));
        }
        let mut free = false;
        for (variable, length) in &self.variables {
            let cause = match (length, &variable.start) {
                (None, Some(_)) => {
                    "a `p[]` array takes its length from the position, so it has no starting value"
                }
                (_, None) if free => "a `p[]` array must be the last of the given variables",
                _ => {
                    free |= length.is_none();
                    continue;
                }
            };
            return Err(self.source.error(variable.name.span, cause));
        }
        Ok(())
    }

    pub(super) fn has_free_array(&self) -> bool {
        self.variables.iter().any(|variable| variable.1.is_none())
    }

    /// How many numbers a position gives, and how many a state has, outside a `p[]` array.
    pub(super) fn fixed_counts(&self) -> (usize, usize) {
        let given = self.variables.iter().filter(|variable| variable.0.start.is_none());
        (given.filter_map(|v| v.1).sum(), self.variables.iter().filter_map(|v| v.1).sum())
    }

    /// The names in scope, and the variables without their starting values.
    pub(super) fn layout(&self, length: usize) -> Result<(Names, Vec<Variable>)> {
        let (mut names, mut variables, mut width) = (self.parameters.clone(), Vec::new(), 0);
        for (variable, fixed) in &self.variables {
            let slots = width..fixed.unwrap_or(length).saturating_add(width);
            width = slots.end;
            if width > WIDEST {
                let cause = format!("a position holds at most {WIDEST} numbers");
                return Err(self.source.error(variable.name.span, cause));
            }
            let (name, is_array) =
                (variable.name.text.clone(), !matches!(variable.extent, Extent::Scalar));
            let array = is_array.then(|| Meaning::Array(Array::State(slots.clone())));
            names.insert(name.clone(), array.unwrap_or(Meaning::Slot(slots.start)));
            variables.push(Variable { name, slots, is_array, start: None });
        }
        Ok((names, variables))
    }

    pub(super) fn rules(&self, length: usize) -> Result<Rules> {
        let (names, mut variables) = self.layout(length)?;
        let width = variables.last().map_or(0, |last| last.slots.end);
        let clause = |names: &Names, expr: &syntax::Expr, kind: Type| -> Result<Clause> {
            Ok(Clause {
                expr: Resolver::new(&self.source, names, width).typed(expr, kind)?,
                span: expr.span,
            })
        };
        // A starting value may use the given variables, and the starting values before it.
        let mut known = names.clone();
        for (variable, (written, _)) in variables.iter_mut().zip(&self.variables).rev() {
            if let Some(start) = &written.start {
                known.insert(variable.name.clone(), self.parameters[&variable.name].clone());
                variable.start = Some(clause(&known, start, Type::Number)?);
            }
        }
        let given =
            variables.iter().filter(|v| v.start.is_none()).flat_map(|v| v.slots.clone()).collect();
        let (mut requires, mut stops, mut moves, mut ending) = (vec![], vec![], vec![], None);
        for declaration in &self.declarations {
            match declaration {
                Declaration::Require(expr) => requires.push(clause(&names, expr, Type::Truth)?),
                Declaration::Stop(outcome, expr) => {
                    stops.push((*outcome, clause(&names, expr, Type::Truth)?))
                }
                Declaration::Move(written) => {
                    moves.push(
                        Resolver::new(&self.source, &names, width).kind_of_move(written, width)?,
                    );
                }
                Declaration::Ending { misere, span } => {
                    if ending.replace(*misere).is_some() {
                        return Err(self.source.error(*span, "the ending is declared twice"));
                    }
                }
                Declaration::Param(..) | Declaration::State(_) => {}
            }
        }
        let (source, misere) = (self.source.clone(), ending == Some(true));
        let rules = Rules { source, variables, width, given, requires, stops, misere, moves };
        if let (Some(why), Some(split)) =
            (rules.without_values(), rules.moves.iter().find(|m| m.splits()))
        {
            let cause = format!("a split is played as a sum, and a game with {why} has no sums");
            return Err(self.source.error(split.span, cause));
        }
        Ok(rules)
    }
}

fn setting<'a>(settings: &'a [(String, String)], name: &str) -> Option<&'a str> {
    settings.iter().rev().find(|setting| setting.0 == name).map(|setting| &*setting.1)
}

fn numbers(name: &Name, text: &str, meter: &Meter) -> Result<Vec<Int>> {
    let number = |field: &str| read_integer(field, meter);
    let read = fields(&plain(text)).and_then(|fields| fields.into_iter().map(number).collect());
    read.map_err(|error| error.at(format_args!("--set {}", name.text)))
}

fn one_number(name: &Name, text: &str, meter: &Meter) -> Result<Int> {
    let miscounted = |_| Error::input(format!("--set {}: expected one number", name.text));
    <[Int; 1]>::try_from(numbers(name, text, meter)?).map(|[number]| number).map_err(miscounted)
}

impl Resolver<'_> {
    fn kind_of_move(&mut self, written: &syntax::Move, width: usize) -> Result<Move> {
        let mut choices =
            written.choices.iter().map(|c| self.choice(c)).collect::<Result<Vec<_>>>()?;
        let guard = match &written.guard {
            Some(guard) => Some(Clause { expr: self.typed(guard, Type::Truth)?, span: guard.span }),
            None => None,
        };
        for index in 0..choices.len() {
            choices[index].multiple =
                guard.as_ref().and_then(|g| multiple(&choices[index..], &g.expr));
        }
        let parts =
            written.parts.iter().map(|part| self.part(part, width)).collect::<Result<_>>()?;
        Ok(Move { name: written.name.text.clone(), span: written.name.span, choices, guard, parts })
    }

    fn choice(&mut self, written: &syntax::Choice) -> Result<Choice> {
        let (name, slot) = (&written.name, self.next_slot());
        if self.find(&name.text).is_some() {
            return Err(self.fault(
                name.span,
                &name.text,
                "is already declared; give the choice a new name",
            ));
        }
        let (domain, elements) = match &written.index {
            None => {
                let domain = self.domain(&written.domain)?;
                self.bind(name, Meaning::Slot(slot))?;
                (domain, None)
            }
            Some(index) => {
                // The elements are listed before any is chosen, but a domain may use earlier ones.
                let own = self.locals.len();
                self.bind(name, Meaning::Barred("cannot decide its own indices"))?;
                let (loops, (index, domain)) = self.looped(&written.loops, |this| {
                    let index = this.number(index)?;
                    this.locals[own].1 = Meaning::Array(Array::Chosen(slot));
                    Ok((index, this.domain(&written.domain)?))
                })?;
                (domain, Some((index, loops)))
            }
        };
        Ok(Choice { name: name.text.clone(), slot, domain, elements, multiple: None })
    }

    fn part(&mut self, written: &syntax::Part, width: usize) -> Result<Part> {
        let mut assignments = Vec::<Assignment>::new();
        let mut assigned = rustc_hash::FxHashSet::default();
        for each in &written.assignments {
            let (loops, assignment) =
                self.looped(&each.loops, |this| this.assignment(each, width))?;
            if assignment.index.is_none()
                && loops.is_empty()
                && !assigned.insert(assignment.slots.start)
            {
                let target = self.source.slice(each.target.span);
                return Err(self.fault(each.target.span, target, "is assigned twice in one block"));
            }
            assignments.push(Assignment { loops, ..assignment });
        }
        let copies = written.copies.as_ref().map(|copies| self.number(copies)).transpose()?;
        Ok(Part { assignments, copies })
    }

    fn assignment(&mut self, written: &syntax::Assignment, width: usize) -> Result<Assignment> {
        let target = self.number(&written.target)?;
        let (slots, index) = match &target {
            Expr::Slot(slot) if *slot < width => (*slot..slot + 1, None),
            Expr::Element(Array::State(slots), index) => (slots.clone(), Some((**index).clone())),
            _ => {
                let (span, cause) =
                    (written.target.span, "is not a state variable, so it cannot be assigned");
                return Err(self.fault(span, self.source.slice(span), cause));
            }
        };
        let value = self.number(&written.value)?;
        let value = match written.change {
            Some(op) => Expr::binary(op, target, value),
            None => value,
        };
        Ok(Assignment { slots, index, value, loops: Vec::new() })
    }
}

/// The `E` of a condition `x divides E` or `E % x == 0` on the first of these choices,
/// where skipping the other values of `x` cannot hide an error.
fn multiple(choices: &[Choice], guard: &Expr) -> Option<Expr> {
    let (own, later) = choices.split_first()?;
    let risky =
        |c: &Choice| c.elements.is_some() || c.domain.expressions().iter().any(|e| e.may_fail());
    if own.elements.is_some() || later.iter().any(risky) {
        return None;
    }
    for condition in guard.conjuncts() {
        let pair = match condition {
            Expr::Binary(Binary::Divides, both) => Some((&both[0], &both[1])),
            Expr::Binary(Binary::Eq, both) => match &**both {
                [Expr::Binary(Binary::Mod, both), Expr::Const(zero)] if zero.is_zero() => {
                    Some((&both[1], &both[0]))
                }
                _ => None,
            },
            _ => None,
        };
        if let Some((divisor, multiple)) = pair
            && *divisor == Expr::Slot(own.slot)
            && !multiple.reads(&(own.slot..usize::MAX))
        {
            return Some(multiple.clone());
        }
        if condition.may_fail() {
            break;
        }
    }
    None
}
