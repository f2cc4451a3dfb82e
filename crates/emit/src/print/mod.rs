//! Prints the IR as source code. It decides nothing: each language is a table of spellings.

mod cpp;
mod dialect;
mod expressions;
mod library;
mod names;
mod python;
mod rust;
mod statements;

use crate::Language;
use base::Result;
use dialect::Dialect;
use expressions::Printer;
use ir::{Function, Op, Primitive};

impl Language {
    fn dialect(self) -> &'static Dialect {
        match self {
            Self::Cpp => &cpp::CPP,
            Self::Python => &python::PYTHON,
            Self::Rust => &rust::RUST,
        }
    }

    /// What starts a comment.
    pub(crate) fn comment(self) -> &'static str {
        self.dialect().comment
    }
}

/// The last function is `main`. `constants` are the values of some of the library's.
pub(crate) fn source(
    language: Language,
    functions: &[Function],
    constants: &[(&str, Op)],
    is_wide: bool,
) -> Result<String> {
    let (dialect, functions) = (language.dialect(), reachable(functions));
    let mut printer = Printer::new(dialect, &functions, is_wide);
    for (name, value) in constants {
        let definition = printer.constant(name, value);
        printer.library.replace(name, &definition);
    }
    for at in 0..functions.len() {
        printer.function(at)?;
    }
    Ok(printer.library.into_source(dialect.gap) + dialect.ending)
}

/// Each function that is called comes before some function that calls it.
fn reachable(functions: &[Function]) -> Vec<&Function> {
    let (mut found, mut called) = (Vec::new(), vec!["main"]);
    for function in functions.iter().rev() {
        if called.contains(&&*function.name) {
            found.insert(0, function);
            for stmt in &function.body {
                stmt.walk(&mut |op| {
                    if let Op::Apply(Primitive::Call(name, _), _) = op {
                        called.push(name);
                    }
                });
            }
        }
    }
    found
}
