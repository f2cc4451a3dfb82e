//! States, and the moves between them.

use super::eval::{Failure, Result, Scope, Value, distinct, place};
use super::syntax::{Binding, Expr, Kind, Name, Part, Rules, Shape};

/// The value of each variable, in the order of declaration.
pub type State = Vec<Value>;

pub struct Move {
    /// An index into [`Rules::kinds`].
    pub kind: usize,
    /// The value of each choice. That of an array choice is a list.
    pub chosen: Vec<(Name, Value)>,
    /// Each part that is left, and its number of copies.
    pub parts: Vec<(State, usize)>,
}

impl Rules<'_> {
    pub fn describe(&self, state: &State) -> String {
        let each = self.variables.iter().zip(state).map(|(variable, value)| {
            let letter = |&index: &i128| self.alphabet.as_bytes()[index as usize] as char;
            let shown = match value {
                Value::Number(number) => number.to_string(),
                _ if !variable.is_word => format!("{:?}", value.numbers()),
                _ if value.numbers().is_empty() => "\"\"".to_owned(),
                _ => value.numbers().iter().map(letter).collect(),
            };
            format!("{} = {shown}", self.names[variable.name])
        });
        each.collect::<Vec<_>>().join(", ")
    }
}

impl Scope<'_> {
    /// The parts of a position, which are joined by ` + `. `None` if one breaks a `require`.
    pub fn position(&mut self, text: &str) -> Result<Option<Vec<State>>> {
        let mut parts = Vec::new();
        for part in text.split(" + ") {
            let state = self.start(part)?;
            if !self.exists(&state)? {
                return Ok(None);
            }
            parts.push(state);
        }
        Ok(Some(parts))
    }

    fn start(&mut self, text: &str) -> Result<State> {
        let rules = self.rules;
        let mut fields = text.split([' ', ',', '[', ']']).filter(|field| !field.is_empty());
        let number = |field: &str| field.parse::<i128>().unwrap();
        let mut state = State::new();
        for variable in &rules.variables {
            let value = match (&variable.start, &variable.shape) {
                (Some(start), _) => self.value(start)?,
                _ if variable.is_word => {
                    rules.letters(fields.next().unwrap().trim_matches('"')).into()
                }
                (_, Shape::Number) => Value::Number(number(fields.next().unwrap())),
                (_, Shape::Fixed(length)) => {
                    let length = self.number(length)? as usize;
                    fields.by_ref().take(length).map(number).collect::<Vec<_>>().into()
                }
                (_, Shape::Free) => fields.by_ref().map(number).collect::<Vec<_>>().into(),
            };
            let value = if variable.is_sorted { sorted(&value) } else { value };
            self.values[variable.name] = value.clone();
            state.push(value);
        }
        assert_eq!(fields.next(), None);
        Ok(state)
    }

    pub fn load(&mut self, state: &State) {
        for (variable, value) in self.rules.variables.iter().zip(state) {
            self.values[variable.name] = value.clone();
        }
    }

    pub fn exists(&mut self, state: &State) -> Result<bool> {
        for condition in &self.rules.requires {
            self.load(state);
            if !self.holds(condition)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// If the game stops here, whether the player to move wins.
    pub fn stop(&mut self, state: &State) -> Result<Option<bool>> {
        self.load(state);
        for (wins, condition) in &self.rules.stops {
            if self.holds(condition)? {
                return Ok(Some(*wins));
            }
        }
        Ok(None)
    }

    /// In the order of the rules, and then of ascending choices.
    pub fn moves(&mut self, state: &State) -> Result<Vec<Move>> {
        self.load(state);
        let mut tried = Vec::new();
        for kind in 0..self.rules.kinds.len() {
            self.choose(state, kind, 0, &mut tried)?;
        }
        let mut legal = Vec::new();
        for played in tried {
            if self.is_offered(&played)? {
                legal.push(played);
            }
        }
        Ok(legal)
    }

    /// Tries every value of a kind's bindings from the `next` on.
    pub fn choose(
        &mut self,
        state: &State,
        kind: usize,
        next: usize,
        all: &mut Vec<Move>,
    ) -> Result<()> {
        let Kind { bindings, guard, parts, .. } = &self.rules.kinds[kind];
        if let Some((name, binding)) = bindings.get(next) {
            for value in self.options(binding)? {
                self.values[*name] = value;
                self.choose(state, kind, next + 1, all)?;
            }
            return Ok(());
        }
        if let Some(guard) = guard
            && !self.holds(guard)?
        {
            return Ok(());
        }
        let mut left = Vec::new();
        for part in parts {
            self.each(part, |scope, part| {
                left.push((scope.result(state, part)?, scope.copies(part)?));
                Ok(())
            })?;
        }
        left.retain(|(_, copies)| *copies > 0);
        let choices = bindings.iter().filter(|(_, binding)| !matches!(binding, Binding::Named(_)));
        let chosen = choices.map(|(name, _)| (*name, self.values[*name].clone())).collect();
        all.push(Move { kind, chosen, parts: left });
        Ok(())
    }

    fn options(&mut self, binding: &Binding) -> Result<Vec<Value>> {
        Ok(match binding {
            Binding::Named(value) => vec![self.value(value)?],
            Binding::Choice(domain) => {
                self.members(domain)?.into_iter().map(Value::Number).collect()
            }
            Binding::ArrayChoice(domains) => {
                let mut arrays = vec![Vec::new()];
                self.each(domains, |scope, domain| {
                    let members = scope.members(domain)?;
                    scope.spend((arrays.len() * members.len()) as u64)?;
                    for array in std::mem::take(&mut arrays) {
                        arrays.extend(members.iter().map(|&last| [&array[..], &[last]].concat()));
                    }
                    Ok(())
                })?;
                arrays.into_iter().map(Value::from).collect()
            }
        })
    }

    fn members(&mut self, domain: &Expr) -> Result<Vec<i128>> {
        Ok(distinct(self.value(domain)?.numbers().to_vec()))
    }

    fn copies(&mut self, part: &Part) -> Result<usize> {
        let copies = part.copies.as_ref().map_or(Ok(1), |copies| self.number(copies))?;
        copies.try_into().map_err(|_| Failure::Fault)
    }

    fn result(&mut self, before: &State, part: &Part) -> Result<State> {
        let variables = &self.rules.variables;
        let mut after = before.clone();
        for assignment in &part.assignments {
            self.each(assignment, |scope, assignment| {
                let at = variables.iter().position(|each| each.name == assignment.name).unwrap();
                after[at] = match &assignment.index {
                    None => scope.value(&assignment.value)?,
                    Some(index) => {
                        let mut items = after[at].numbers().to_vec();
                        let index = place(scope.number(index)?, &items)?;
                        items[index] = scope.number(&assignment.value)?;
                        items.into()
                    }
                };
                Ok(())
            })?;
        }
        for (variable, value) in variables.iter().zip(&mut after) {
            if let Shape::Fixed(length) = &variable.shape
                && self.number(length)? != value.numbers().len() as i128
            {
                return Err(Failure::Fault);
            }
            if variable.is_sorted {
                *value = sorted(value);
            }
        }
        Ok(after)
    }

    /// A negative number is looked for first, since it excuses a number that is no letter.
    pub fn is_offered(&mut self, played: &Move) -> Result<bool> {
        let rules = self.rules;
        let states = || played.parts.iter().map(|(state, _)| state);
        if states().flatten().flat_map(Value::numbers).any(|&number| number < 0) {
            return Ok(false);
        }
        for (variable, value) in states().flat_map(|state| rules.variables.iter().zip(state)) {
            let items = value.numbers();
            if variable.is_word && items.iter().any(|&item| item >= rules.alphabet.len() as i128) {
                return Err(Failure::Fault);
            }
        }
        for state in states() {
            if !self.exists(state)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn sorted(list: &Value) -> Value {
    let mut items = list.numbers().to_vec();
    items.sort();
    items.into()
}
