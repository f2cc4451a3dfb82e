//! Writes statements and functions, and keeps track of names.

use super::Language::{self, Cpp, Python, Rust};
use super::expression::Code;
use super::magnitude::Room;
use super::names::{MARK, marked, mentions, variable_name};
use super::phrases::Phrase;
use base::Result;
use base::error::Limit;
use rules::expr::{Def, Expr, Type};
use rules::model::{Rules, Variable};

pub(super) fn refuse<T>(text: &'static str) -> Result<T> {
    Err(Limit::NoCodeFor(text).into())
}

pub(super) fn indented(code: &str) -> String {
    code.lines()
        .map(|line| if line.is_empty() { "\n".to_owned() } else { format!("    {line}\n") })
        .collect()
}

/// A user's text in double quotes.
pub(super) fn quoted(text: &str, language: Language) -> String {
    let escaped = |c: char| match (c, language) {
        ('"' | '\\', _) | ('?', Cpp) => format!("\\{c}"),
        _ if c.is_ascii() || (c.is_alphanumeric() && c != MARK) => c.to_string(),
        (_, Rust) => c.escape_unicode().to_string(),
        _ => format!("\\U{:08X}", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// What the names of the rules stand for at some place in the code.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub(super) variables: Vec<Code>,
    pub(super) locals: Vec<Option<Code>>,
    /// Costly expressions that have been worked out already.
    pub(super) known: Vec<(Expr, Code)>,
    pub(super) taken: Vec<String>,
    /// The function that a `def` calls again. Without one, `result` holds the value of that call.
    pub(super) function: Option<String>,
    /// Whether the code being written may not be run although the statements before it are.
    pub(super) is_guarded: bool,
}

pub(super) struct Writer<'a> {
    pub(super) rules: &'a Rules,
    pub(super) language: Language,
    pub(super) room: Room,
    /// What may stand between the numbers of a line, beside spaces.
    pub(super) separators: &'static str,
    /// Tables and functions, each after those that it uses.
    pub(super) definitions: Vec<String>,
    pub(super) defs: Vec<(*const Def, String)>,
    pub(super) tables: Vec<(Expr, String)>,
    pub(super) scope: Scope,
    /// The statements of the block that is being written.
    block: String,
}

impl<'a> Writer<'a> {
    pub(super) fn new(rules: &'a Rules, language: Language, room: Room) -> Self {
        let named = |variable: &Variable| Code::natural(variable_name(variable));
        let scope = Scope {
            variables: rules.variables.iter().map(named).collect(),
            taken: rules.variables.iter().map(variable_name).collect(),
            ..Scope::default()
        };
        Self {
            rules,
            language,
            room,
            separators: ",()[]{}",
            definitions: Vec::new(),
            defs: Vec::new(),
            tables: Vec::new(),
            scope,
            block: String::new(),
        }
    }

    pub(super) fn say(&self, phrase: Phrase, words: &[(&str, &str)]) -> String {
        phrase.fill(self.language, words)
    }

    pub(super) fn define(&mut self, definition: String) {
        if !definition.is_empty() && !self.definitions.contains(&definition) {
            self.definitions.push(definition);
        }
    }

    /// A name that nothing in scope has: the first of these that is free, or else one with a number.
    pub(super) fn fresh(&mut self, wishes: &[&str]) -> String {
        let wishes: Vec<_> =
            wishes.iter().map(|wish| marked(wish).unwrap_or(format!("{MARK}chosen"))).collect();
        let numbered = (2..).map(|number| format!("{}{number}", wishes[0]));
        let is_free = |name: &String| !self.scope.taken.contains(name);
        let name = wishes.iter().cloned().chain(numbered).find(is_free).unwrap_or_default();
        self.scope.taken.push(name.clone());
        name
    }

    pub(super) fn bind(&mut self, local: usize, code: Code) {
        self.scope.known.retain(|(expr, _)| !expr.free_locals().contains(&local));
        self.scope.locals.resize(self.scope.locals.len().max(local + 1), None);
        self.scope.locals[local] = Some(code);
    }

    /// The statements that `write` makes, and what it gives. Its names end with it.
    pub(super) fn apart<T>(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(String, T)> {
        let (scope, block) = (self.scope.clone(), std::mem::take(&mut self.block));
        self.scope.is_guarded = false;
        let result = write(self)?;
        self.scope = scope;
        Ok((std::mem::replace(&mut self.block, block), result))
    }

    pub(super) fn body(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<String> {
        Ok(self.apart(write)?.0)
    }

    /// Adds whole lines.
    pub(super) fn put(&mut self, lines: &str) {
        self.block += lines;
    }

    pub(super) fn statement(&mut self, text: &str) {
        self.block.extend([text, if self.language == Python { "\n" } else { ";\n" }]);
    }

    pub(super) fn give(&mut self, value: &str) {
        self.statement(&format!("return {value}"));
    }

    pub(super) fn type_name(&self, kind: Type) -> &'static str {
        match (kind, self.language) {
            (Type::Truth, _) => "bool",
            (Type::Number, Python) => "int",
            (Type::Number, _) => "Number",
            (Type::List, language) => Phrase(["List", "list", "Vec<Number>"]).text(language),
        }
    }

    pub(super) fn declare(&mut self, name: &str, kind: Type, value: &str, changes: bool) {
        let declared = match self.language {
            Cpp => format!("{} {name}", self.type_name(kind)),
            Python => name.to_owned(),
            Rust => {
                format!("let {}{name}: {}", if changes { "mut " } else { "" }, self.type_name(kind))
            }
        };
        self.statement(&format!("{declared} = {value}"));
    }

    pub(super) fn under(&mut self, header: &str, body: &str) {
        let is_short =
            body.lines().count() == 1 && header.len() + body.len() < 90 && !body.starts_with("if ");
        self.block += &match self.language {
            Python if body.is_empty() => format!("{header}:\n    pass\n"),
            Python => format!("{header}:\n{}", indented(body)),
            Cpp if is_short => format!("{header} {body}"),
            _ => format!("{header} {{\n{}}}\n", indented(body)),
        };
    }

    pub(super) fn when(
        &mut self,
        condition: &str,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let body = self.body(write)?;
        self.under(
            &self.say(Phrase(["if ($IT)", "if $IT", "if $IT"]), &[("IT", condition)]),
            &body,
        );
        Ok(())
    }

    /// Ends the program with a message and an exit code that is not 0, where a condition holds.
    pub(super) fn fail_if(&mut self, condition: &str, why: &str) -> Result<()> {
        self.need("fail")?;
        let fail = Phrase(["fail($WHY)", "sys.exit($WHY)", "panic!($WHY)"]);
        self.when(condition, |this| {
            this.statement(&this.say(fail, &[("WHY", &quoted(why, this.language))]));
            Ok(())
        })
    }

    /// A name as it is introduced, marked if the code that follows makes no use of it.
    pub(super) fn introduced(&self, name: &str, code: &str) -> String {
        match self.language {
            _ if mentions(code, name) => name.to_owned(),
            Cpp => format!("{name} [[maybe_unused]]"),
            Python => name.to_owned(),
            Rust => format!("_{name}"),
        }
    }

    pub(super) fn parameter(&self, name: &str, kind: Type, body: &str) -> String {
        let name =
            if self.language == Rust { self.introduced(name, body) } else { name.to_owned() };
        match (self.language, kind) {
            (Cpp, Type::List) => format!("const List& {name}"),
            (Cpp, _) => format!("{} {name}", self.type_name(kind)),
            (Rust, Type::List) => format!("{name}: &[Number]"),
            _ => format!("{name}: {}", self.type_name(kind)),
        }
    }

    pub(super) fn signature(&self, name: &str, parameters: &[String], gives: &str) -> String {
        let words = [("NAME", name), ("PARAMETERS", &parameters.join(", ")), ("TYPE", gives)];
        self.say(
            Phrase([
                "$TYPE $NAME($PARAMETERS)",
                "def $NAME($PARAMETERS) -> $TYPE",
                "fn $NAME($PARAMETERS) -> $TYPE",
            ]),
            &words,
        )
    }

    pub(super) fn define_function(&mut self, signature: &str, body: &str) {
        let mut body = body.to_owned();
        // Rust leaves out the last `return`.
        if let (Rust, Some(at)) = (self.language, format!("\n{body}").rfind("\nreturn "))
            && body[at..].lines().skip(1).all(|line| line.starts_with([' ', '}']))
        {
            body = format!(
                "{}{}\n",
                &body[..at],
                &body[at + "return ".len()..body.len() - ";\n".len()]
            );
        }
        let body = indented(&body);
        self.define(match self.language {
            Python => format!("{signature}:\n{}", body.trim_end()),
            _ => format!("{signature} {{\n{body}}}"),
        });
    }

    /// The parameters for some variables of the state.
    pub(super) fn parameters(&self, variables: &[usize], body: &str) -> Vec<String> {
        let parameter = |&index: &usize| {
            let variable = &self.rules.variables[index];
            self.parameter(&variable_name(variable), variable.kind(), body)
        };
        variables.iter().map(parameter).collect()
    }

    /// The present values of some variables, to be passed to a function.
    pub(super) fn arguments(&self, variables: &[usize]) -> Vec<String> {
        variables.iter().map(|&variable| self.lent(&self.scope.variables[variable])).collect()
    }
}
