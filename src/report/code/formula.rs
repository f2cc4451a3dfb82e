//! Writes a formula as a function of the given variables that it reads.

use super::expression::{Translator, safe_name};
use super::magnitude::room;
use super::phrases::{self, Phrase};
use super::{Function, Language, Solution};
use crate::error::Limit;
use crate::language::Expr;
use crate::language::model::Extent;
use crate::{Question, Result};

impl Solution<'_> {
    pub(super) fn formula(&self, formula: &Expr, language: Language) -> Result<Function> {
        let mut translator = Translator::new(self.rules, language);
        let result = translator.code(formula)?.text;
        let room =
            room(formula, self.rules, self.game.lacks_length()).ok_or(Limit::FormulaOverflows)?;

        let mut parameters = Vec::new();
        let mut arguments = Vec::new();
        let mut fields = 0..0;
        for variable in self.given() {
            fields = fields.end..fields.end + self.rules.layout.slots(variable).len();
            if !self.adds_heaps() && !formula.reads_variable(|read| read == variable) {
                continue;
            }
            let is_array = self.rules.variables[variable].is_array();
            let parameter = if is_array { phrases::ARRAY_PARAMETER } else { phrases::PARAMETER };
            parameters
                .push(parameter.fill(language, &[("NAME", &safe_name(self.rules, variable))]));
            let ends = [("FROM", &*fields.start.to_string()), ("TO", &fields.end.to_string())];
            arguments.push(self.argument(variable).fill(language, &ends));
        }

        let result_type = match self.question {
            Question::Grundy => phrases::VALUE_TYPE.text(language),
            Question::Outcome => "bool",
        };
        let words = [
            ("NAME", self.function_name()),
            ("TYPE", result_type),
            ("PARAMETERS", &parameters.join(", ")),
            ("STATEMENTS", &translator.statements),
            ("RESULT", &result),
        ];
        let function = phrases::FUNCTION.fill(language, &words);
        let mut pieces = translator.helpers;
        pieces.push(&function);
        Ok(Function {
            definition: pieces.join(phrases::GAP.text(language)),
            call: format!("{}({})", self.function_name(), arguments.join(", ")),
            room,
        })
    }

    /// How `main` passes a variable.
    fn argument(&self, variable: usize) -> Phrase {
        match self.rules.variables[variable].extent {
            Extent::Scalar if self.adds_heaps() => phrases::HEAP,
            Extent::Scalar => phrases::ELEMENT,
            _ if self.given() == [variable] => phrases::ALL_NUMBERS,
            Extent::Free if self.game.lacks_length() => phrases::REST,
            _ => phrases::SLICE,
        }
    }
}
