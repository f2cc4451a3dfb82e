//! Reads the settings, which replace parameters and starting values, and give values to data.

use super::{Declarer, TURN};
use crate::expr::{Expr, Type};
use crate::json::{Reader, of_setting};
use crate::model::{Extent, Rules, Variable};
use crate::source::unknown;
use crate::syntax::Name;
use base::error::{Meaning, Place};
use base::input::{fields, plain};
use base::numbers::read_integer;
use base::{Argument, Error, Int, Result};

impl Declarer<'_> {
    pub(super) fn setting_text(&self, name: &Name) -> Option<&str> {
        let setting = self.settings.iter().rfind(|(set_name, _)| *set_name == name.text);
        setting.map(|(_, text)| &**text)
    }

    /// The numbers that replace a declared value, if there is a setting for it.
    pub(super) fn setting(&self, name: &Name) -> Result<Option<Vec<Int>>> {
        let Some(text) = self.setting_text(name) else { return Ok(None) };
        let read = |fields: Vec<&str>| {
            fields.into_iter().map(|field| read_integer(field, self.meter)).collect()
        };
        let numbers: Result<Vec<Int>> = fields(&plain(text)).and_then(read);
        numbers.map(Some).map_err(|error| error.within(Place::Setting(name.text.clone())))
    }

    pub(super) fn number_setting(&self, name: &Name) -> Result<Option<Int>> {
        match self.setting(name)?.as_deref() {
            None => Ok(None),
            Some([number]) => Ok(Some(number.clone())),
            Some(_) => {
                Err(Error::from(Meaning::ExpectedOneNumber)
                    .within(Place::Setting(name.text.clone())))
            }
        }
    }

    /// The numbers that hold the grid of a setting.
    pub(super) fn grid_setting(&self, name: &Name, is_spelt: bool) -> Result<Option<Vec<Int>>> {
        let Some(text) = self.setting_text(name) else { return Ok(None) };
        let reader = Reader { alphabet: &self.globals.alphabet, meter: self.meter };
        let grid = of_setting(text, Type::Grid, is_spelt, reader.alphabet);
        let grid = grid.and_then(|grid| reader.grid(&grid, is_spelt));
        grid.map(|grid| Some(grid.to_vec()))
            .map_err(|error| error.within(Place::Setting(name.text.clone())))
    }

    pub(super) fn start_setting(&self, name: &Name, variable: &Variable) -> Result<Option<Expr>> {
        if variable.is_grid() {
            let grid = self.grid_setting(name, variable.is_spelt)?;
            return Ok(grid.map(|grid| Expr::of_constants(&grid, Type::Grid)));
        }
        if let Some(word) = self.setting_text(name).filter(|_| variable.is_spelt) {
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

    /// Refuses a setting for anything but a parameter, a starting value or data.
    pub(super) fn check_settings(&self, variables: &[Variable]) -> Result<()> {
        let is_given = |name: &str| {
            variables.iter().any(|variable| variable.name == name && variable.is_given())
        };
        for (name, _) in self.settings {
            let cause = if is_given(name) {
                Meaning::SettingIsGiven(name.clone())
            } else if !(self.globals.names.contains_key(name) || self.has_turn && name == TURN) {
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

    /// Gives the data its settings, and computes the rest if nothing more is to be given.
    pub(super) fn set_data(&self, rules: &mut Rules) -> Result<()> {
        let reader = Reader { alphabet: &self.globals.alphabet, meter: self.meter };
        let mut values = self.blank.clone();
        for (slot, variable) in rules.declarations().skip(rules.variables.len()) {
            let name = Name { text: variable.name.clone(), span: variable.span };
            let Some(text) = self.setting_text(&name) else { continue };
            let kind = if variable.graph.is_some() { Type::Grid } else { variable.kind() };
            let value = of_setting(text, kind, variable.is_word, reader.alphabet)
                .and_then(|value| reader.value(&value, variable))
                .and_then(|value| rules.conformed(slot, value, self.meter));
            values.set(slot, value.map_err(|error| error.within(Place::Setting(name.text)))?);
        }
        rules.values = values.clone();
        if rules.unset_data().is_none() {
            rules.complete_data(&mut values, None, self.meter)?;
            rules.values = values;
        }
        Ok(())
    }
}
