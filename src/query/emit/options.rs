//! What sort of program is asked for.

use crate::{Language, PrintedMoves, Question};

/// What [`crate::Solver::emit`] is to write.
///
/// ```
/// use nimwit::{EmitOptions, Language, PrintedMoves};
///
/// let options = EmitOptions::new(Language::Cpp).moves(PrintedMoves::All);
/// assert_eq!(EmitOptions::named("cpp", Some("all")), Some(options));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EmitOptions {
    pub(super) language: Language,
    pub(super) question: Question,
    pub(super) moves: PrintedMoves,
}

impl EmitOptions {
    /// A program that prints only who wins.
    pub fn new(language: Language) -> Self {
        Self { language, question: Question::Outcome, moves: PrintedMoves::None }
    }

    /// From the words of a user: `cpp`, `python` or `rust`, and for the moves, `one` or `all`.
    pub fn named(language: &str, moves: Option<&str>) -> Option<Self> {
        let language = match language {
            "cpp" => Language::Cpp,
            "python" => Language::Python,
            "rust" => Language::Rust,
            _ => return None,
        };
        Some(Self::new(language).moves(match moves {
            None => PrintedMoves::None,
            Some("one") => PrintedMoves::One,
            Some("all") => PrintedMoves::All,
            _ => return None,
        }))
    }

    /// Sets what the program answers.
    #[must_use]
    pub fn question(self, question: Question) -> Self {
        Self { question, ..self }
    }

    /// Sets the winning moves that it prints after each answer.
    #[must_use]
    pub fn moves(self, moves: PrintedMoves) -> Self {
        Self { moves, ..self }
    }
}
