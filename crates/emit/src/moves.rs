//! Writes the loops that try every legal move from the state in scope.

use super::Language::{Cpp, Python, Rust};
use super::expression::{Code, Holding};
use super::loops::{Turns, Write};
use super::names::{mentions, variable_name};
use super::phrases::{self, Phrase};
use super::writer::{Writer, refuse};
use base::{Int, Result};
use rules::expr::{Domain, Expr, Items, List, Type};
use rules::model::{Choice, Move, Part};
use rules::operator::{Binary, Fold};

/// Writes what is done with one legal move, given the value of what it leaves.
pub(super) type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Writer<'a>, &Move, Code) -> Result<()>;

/// How the moves are tried.
pub(super) struct Trying<'t, 'a> {
    /// Writes a call that gives the value of the state in scope.
    pub(super) value: &'t dyn Fn(&mut Writer<'a>) -> Result<Code>,
    /// Whether each move must come once and in order. A search has no need of that.
    pub(super) is_in_order: bool,
}

/// For a choice that runs over the divisors of a number: that number, and the ends of its range.
fn divisors_of(choice: &Choice) -> Option<(&Expr, &Expr, &Expr)> {
    let (Some(multiple), Domain::Range(first, last)) = (&choice.multiple, &choice.domain) else {
        return None;
    };
    (first.as_constant() > Some(Int::ZERO) && !multiple.may_fail())
        .then_some((multiple, first, last))
}

impl<'a> Writer<'a> {
    pub(super) fn each_move(
        &mut self,
        trying: &Trying<'_, 'a>,
        visit: Visit<'_, 'a>,
    ) -> Result<()> {
        for kind in self.rules.moves.iter() {
            let code = self.body(|this| this.choose(kind, 0, trying, visit))?;
            // The names of one kind of move must not meet those of the next.
            match self.language {
                Cpp if code.lines().any(|line| {
                    ["Number ", "List ", "bool "].iter().any(|kind| line.starts_with(kind))
                }) =>
                {
                    self.put(&format!("{{\n{}}}\n", super::writer::indented(&code)));
                }
                _ => self.put(&code),
            }
        }
        Ok(())
    }

    fn choose(
        &mut self,
        kind: &Move,
        level: usize,
        trying: &Trying<'_, 'a>,
        visit: Visit<'_, 'a>,
    ) -> Result<()> {
        let Some(choice) = kind.choices.get(level) else {
            let mut guard =
                kind.guard.as_ref().map_or(&[][..], |guard| guard.expr.conjuncts()).to_vec();
            for choice in &kind.choices {
                let divides = |(multiple, ..): (&Expr, _, _)| {
                    Expr::binary(Binary::Divides, Expr::Local(choice.local), multiple.clone())
                };
                guard.retain(|test| divisors_of(choice).map(divides).as_ref() != Some(test));
            }
            return self.when_all(&guard, &mut |this| this.play(kind, trying, visit));
        };
        let mut go_on = |this: &mut Self| this.choose(kind, level + 1, trying, visit);
        if let Some(value) = choice.named_value() {
            let is_read = |expr: &&Expr| expr.reads_local(|local| local == choice.local);
            if kind.expressions().iter().any(is_read) {
                let code = self.value(value)?;
                let code = self.named(&choice.name, code, value.kind());
                self.bind_named(choice.local, code, value.kind());
            }
            return go_on(self);
        }
        if choice.elements.is_some() {
            return self.choose_array(choice, &mut go_on);
        }
        let turns = match divisors_of(choice) {
            Some((multiple, first, last)) => {
                let arguments = [self.code(multiple)?, self.code(first)?, self.code(last)?];
                Turns::List(
                    self.call("divisors", &arguments)?.natural_if(true).held(Holding::Temporary),
                )
            }
            _ => self.turns(&choice.domain, trying.is_in_order)?,
        };
        self.each_turn(&[&choice.name], choice.local, &turns, &mut go_on)
    }

    /// For an array of the indices 0, 1, 2 and so on, whose ranges do not depend on each other.
    fn choose_array(&mut self, choice: &Choice, write: Write<'_, 'a>) -> Result<()> {
        let (Some((index, loops)), Domain::Range(first, last)) = (&choice.elements, &choice.domain)
        else {
            return refuse("x[i] in");
        };
        let is_in_order = matches!(&loops[..], [only] if *index == Expr::Local(only.local)
            && matches!(&only.domain, Domain::Range(start, _) if *start == Expr::number(0)));
        if !is_in_order
            || [first, last].iter().any(|end| end.reads_local(|local| local == choice.local))
        {
            return refuse("x[i] in");
        }
        let mut end = |end: &Expr| {
            self.code(&Expr::list(List::Of(Items::Each(end.clone().into(), loops.clone()))))
        };
        let ends = [end(first)?, end(last)?];
        let all = self.call("combinations", &ends)?;
        let (body, name) = self.apart(|this| {
            let name = this.fresh(&[&choice.name]);
            this.bind(
                choice.local,
                Code::atom(&name).natural_if(ends[0].is_natural).held(Holding::Variable),
            );
            write(this).map(|()| name)
        })?;
        self.under_each_list(&name, &all.text, &body);
        Ok(())
    }

    /// Plays a move whose choices are made, if its result is legal.
    fn play(&mut self, kind: &Move, trying: &Trying<'_, 'a>, visit: Visit<'_, 'a>) -> Result<()> {
        if kind.parts.iter().all(Part::is_single) {
            return self.play_parts(kind, &[], trying, visit);
        }
        // No part is looked into until all are known to be legal, since an illegal move may lead anywhere.
        let (parts, legal) = (self.fresh(&["parts"]), self.fresh(&["legal_parts"]));
        self.declare(&parts, Type::Number, "0", true);
        self.declare(&legal, Type::Number, "0", true);
        self.each_part(kind, Binary::Gt, &mut |this, state| {
            this.statement(&format!("{parts} += 1"));
            this.when_legal(state, &mut |this| {
                this.statement(&format!("{legal} += 1"));
                Ok(())
            })
        })?;
        self.when(&format!("{legal} == {parts}"), |this| {
            let sum = this.fresh(&["nim_sum"]);
            this.declare(&sum, Type::Number, "0", true);
            this.each_part(kind, Binary::Mod, &mut |this, state| {
                let value = this.at(state, trying.value)?;
                this.statement(&format!("{sum} ^= {}", value.text));
                Ok(())
            })?;
            visit(this, kind, Code::natural(sum))
        })
    }

    /// For each part that exists, or with [`Binary::Mod`], each that has an odd number of copies.
    fn each_part(
        &mut self,
        kind: &Move,
        test: Binary,
        write: &mut dyn FnMut(&mut Self, &[Code]) -> Result<()>,
    ) -> Result<()> {
        for part in &kind.parts {
            let counts = |copies: &Expr| match test {
                Binary::Mod => Expr::binary(test, copies.clone(), Expr::number(2)),
                _ => copies.clone(),
            };
            let conditions: Vec<_> = part
                .copies
                .iter()
                .map(|copies| Expr::binary(Binary::Gt, counts(copies), Expr::number(0)))
                .collect();
            self.each(&part.loops, None, &mut |this| {
                this.when_all(&conditions, &mut |this| {
                    this.state_after(part).and_then(|state| write(this, &state))
                })
            })?;
        }
        Ok(())
    }

    /// `states` are those of the parts so far.
    fn play_parts(
        &mut self,
        kind: &Move,
        states: &[Vec<Code>],
        trying: &Trying<'_, 'a>,
        visit: Visit<'_, 'a>,
    ) -> Result<()> {
        if let Some(part) = kind.parts.get(states.len()) {
            let state = self.state_after(part)?;
            let states = [states, std::slice::from_ref(&state)].concat();
            return self
                .when_legal(&state, &mut |this| this.play_parts(kind, &states, trying, visit));
        }
        let values =
            states.iter().map(|state| self.at(state, trying.value)).collect::<Result<Vec<_>>>()?;
        let sum = values.into_iter().reduce(|sum, value| self.infix(Binary::BitXor, sum, value));
        visit(self, kind, sum.unwrap_or_default())
    }

    /// Writes something about another state.
    fn at<T>(&mut self, state: &[Code], write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let variables = std::mem::replace(&mut self.scope.variables, state.to_vec());
        let (known, locals) =
            (std::mem::take(&mut self.scope.known), std::mem::take(&mut self.scope.locals));
        let result = write(self);
        (self.scope.variables, self.scope.known, self.scope.locals) = (variables, known, locals);
        result
    }

    fn when_legal(&mut self, state: &[Code], write: Write<'_, 'a>) -> Result<()> {
        let mut conditions = Vec::new();
        for (index, variable) in
            self.rules.variables.iter().enumerate().filter(|(index, _)| !state[*index].is_natural)
        {
            let least = match variable.is_array() {
                true => Expr::Fold(
                    Fold::Min,
                    Items::OrElse((Items::Array(self.rules.array(index)), Expr::number(0)).into()),
                ),
                false => Expr::Variable(index),
            };
            conditions.push(Expr::binary(Binary::Ge, least, Expr::number(0)));
        }
        conditions
            .extend(self.rules.requires.iter().flat_map(|clause| clause.expr.conjuncts()).cloned());
        let before = self.scope.clone();
        self.at(state, |this| {
            this.when_all(&conditions, &mut |this| {
                let taken = std::mem::take(&mut this.scope.taken);
                this.scope = super::writer::Scope { taken, ..before.clone() };
                write(this)
            })
        })
    }

    /// Works out each variable of one part.
    fn state_after(&mut self, part: &Part) -> Result<Vec<Code>> {
        let mut state = self.scope.variables.clone();
        for (index, variable) in self.rules.variables.iter().enumerate() {
            let assignments: Vec<_> =
                part.assignments.iter().filter(|assignment| assignment.variable == index).collect();
            let wish = format!("next_{}", variable.name);
            state[index] = match assignments[..] {
                [] => continue,
                [only] if only.index.is_none() && only.loops.is_empty() => {
                    let mut value = only.value.clone();
                    if variable.is_sorted {
                        value = Expr::list(List::Sorted(value));
                    }
                    let code = self.value(&value)?;
                    if code.is_literal && code.is_natural {
                        self.widened(code)
                    } else {
                        self.named(&wish, code, value.kind())
                    }
                }
                _ if assignments.iter().any(|assignment| assignment.index.is_none()) => {
                    return refuse("for");
                }
                _ => {
                    let name = self.fresh(&[&wish]);
                    let copy = self.say(
                        Phrase(["$LIST", "list($LIST)", "$LIST.to_vec()"]),
                        &[("LIST", &state[index].text)],
                    );
                    self.declare(&name, Type::List, &copy, true);
                    let mut is_natural = true;
                    for assignment in assignments {
                        self.each(&assignment.loops, None, &mut |this| {
                            let value = this.value(&assignment.value)?;
                            let place = assignment
                                .index
                                .as_ref()
                                .map_or(refuse("[]"), |index| this.subscript(index))?;
                            is_natural &= value.is_natural;
                            this.statement(&format!("{name}[{place}] = {}", value.text));
                            Ok(())
                        })?;
                    }
                    if variable.is_sorted {
                        self.statement(&self.say(phrases::SORT, &[("LIST", &name)]));
                    }
                    Code::atom(name).natural_if(is_natural).held(Holding::Variable)
                }
            };
        }
        Ok(state)
    }

    /// Gives the variables that have starting values those, and then writes the rest of a function.
    pub(super) fn at_start(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let mut starts = Vec::new();
        for (index, variable) in self.rules.variables.iter().enumerate() {
            let Some(start) = &variable.start else { continue };
            let mut value = start.expr.clone();
            if let (Type::Number, true) = (value.kind(), variable.is_array()) {
                value = Expr::list(List::Of(Items::List(vec![
                    value;
                    self.rules.layout.slots(index).len()
                ])));
            }
            if variable.is_sorted {
                value = Expr::list(List::Sorted(value));
            }
            let name = variable_name(variable);
            let (code, taken) = self.apart(|this| {
                let code = this.value(&value)?;
                let code = if variable.is_array() { this.owned(code) } else { code };
                this.declare(&name, value.kind(), &code.text, false);
                Ok(this.scope.taken.clone())
            })?;
            self.scope.taken = taken;
            if variable.is_array() && self.language != Python {
                self.scope.variables[index].holding = Holding::Variable;
            }
            starts.push((name, code));
        }
        let mut code = self.body(write)?;
        for (name, start) in starts.into_iter().rev() {
            if mentions(&code, &name) {
                code = start + &code;
            }
        }
        self.put(&code);
        Ok(())
    }

    /// A number as a string. The library of C++ cannot write an `__int128`.
    pub(super) fn decimal(&mut self, number: &str) -> Result<String> {
        Ok(match self.language {
            Cpp if self.room.is_wide => self.call("decimal", &[Code::atom(number)])?.text,
            Cpp => format!("std::to_string({number})"),
            Python => format!("str({number})"),
            Rust => format!("&{number}.to_string()"),
        })
    }

    /// The text of a move as `play` reads it, from code for each of its choices.
    pub(super) fn move_text(&mut self, name: &str, choices: &[String]) -> Result<String> {
        let name = super::writer::quoted(name, self.language);
        let mut text = self.say(
            Phrase(["std::string($NAME)", "$NAME", "String::from($NAME)"]),
            &[("NAME", &name)],
        );
        for choice in choices {
            text += &format!(" + \" \" + {}", self.decimal(choice)?);
        }
        Ok(text)
    }
}
