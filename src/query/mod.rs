//! The public face. Picks the cheapest sound method.

mod answer;
mod cases;
mod check;
mod count;
mod emit;
mod engine;
mod finding;
mod formulas;
mod hunt;
mod plot;
mod prove;
mod sample;
mod seek;
mod table;
mod verify;

use crate::budget::{Account, Meter};
use crate::{Budget, Error, Game, Int, Position, Result};
pub use answer::{Answer, Basis, Moves};
pub use cases::TestCases;
pub use check::{Check, Verdict};
pub use count::Count;
pub use emit::Program;
use engine::Engine;
use formulas::Formulas;
pub use prove::Proof;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};
pub use table::{Region, Row, Rows};
pub use verify::{Verification, verify};

/// What is asked about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// Who wins.
    Outcome,
    /// The Grundy value too. It needs the normal ending and no `win if`.
    Grundy,
}

/// Answers questions about one game, and keeps what it finds for the next. Clones share that.
///
/// ```
/// use nimwit::{Budget, Game, Int, Outcome, Question, Solver};
/// use std::time::Duration;
///
/// let game = Game::builtin("nim")?;
/// let solver = Solver::new(&game, Budget::default().time(Duration::from_secs(60)));
/// let answer = solver.solve(&game.position("3 4 5")?, Question::Grundy)?;
/// assert_eq!((answer.outcome(), answer.grundy()), (Outcome::Win, Some(&Int::from(2))));
/// let best = answer.moves().next().unwrap()?;
/// assert_eq!((best.part, best.with), (0, vec![("x".to_owned(), Int::from(2))]));
/// # Ok::<(), nimwit::Error>(())
/// ```
#[derive(Clone)]
pub struct Solver(Arc<Shared>);

struct Shared {
    game: Game,
    account: Account,
    exact: bool,
    formulas: Arc<Formulas>,
    /// By the width of the state, since each length of an array is a game of its own.
    engines: Mutex<FxHashMap<usize, Engine>>,
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Solver").field(&self.0.game.name()).finish()
    }
}

impl Solver {
    /// A solver that gives each question the whole of `budget`.
    pub fn new(game: &Game, budget: Budget) -> Self {
        Self::with(game, budget, false)
    }

    /// A solver that never answers from a conjecture, and searches instead for as long as it may.
    pub fn exact(game: &Game, budget: Budget) -> Self {
        Self::with(game, budget, true)
    }

    fn with(game: &Game, budget: Budget, exact: bool) -> Self {
        let (game, account) = (game.clone(), Account::new(budget));
        Self(Arc::new(Shared {
            formulas: Formulas::new(&game).into(),
            game,
            account,
            exact,
            engines: Mutex::default(),
        }))
    }

    /// For a take-and-break game: goes on from the checkpoint `saved`, if there is one, and hands a
    /// new one to `write` now and then during long work, and at [`Solver::save_checkpoint`].
    /// `write` should replace the old one atomically. A damaged or foreign checkpoint is an error.
    pub fn keep_checkpoints(
        &self,
        saved: Option<&[u8]>,
        write: impl FnMut(&[u8]) -> std::io::Result<()> + Send + 'static,
    ) -> Result<()> {
        let other = || {
            Error::input("only octal games, subtraction games and Grundy's game have checkpoints")
        };
        let width = self.0.game.rules().map_err(|_| other())?.width;
        self.with_engine(width, |engine| {
            engine.search.heaps.as_mut().ok_or_else(other)?.keep_checkpoints(saved, Box::new(write))
        })
    }

    /// Writes a checkpoint now, if they are kept and there is something new.
    pub fn save_checkpoint(&self) -> Result<()> {
        let mut engines = self.0.engines.lock().unwrap_or_else(PoisonError::into_inner);
        engines
            .values_mut()
            .filter_map(|engine| engine.search.heaps.as_mut())
            .try_for_each(|heaps| heaps.save(true))
    }

    /// Solves a position of this solver's game.
    pub fn solve(&self, position: &Position, question: Question) -> Result<Answer> {
        if !position.game.is(&self.0.game) {
            return Err(Error::input("the position belongs to another game"));
        }
        let meter = self.0.account.meter();
        let needed = if position.parts.len() > 1 { Question::Grundy } else { question };
        let value = |state: &Vec<Int>| {
            self.with_engine(state.len(), |engine| {
                engine.admit(question)?;
                engine.value(state, needed, self.0.exact, &meter)
            })
        };
        let values = position.parts.iter().map(value).collect::<Result<_>>()?;
        Answer::new(self.clone(), position.clone(), question, values, &meter)
    }

    fn with_engine<T>(
        &self,
        width: usize,
        work: impl FnOnce(&mut Engine) -> Result<T>,
    ) -> Result<T> {
        let mut engines = self.0.engines.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(engine) = engines.get_mut(&width) {
            return work(engine);
        }
        let engine = Engine::new(
            self.0.game.rules_of_width(width)?,
            self.0.formulas.clone(),
            &self.0.account.meter(),
        )?;
        work(engines.entry(width).or_insert(engine))
    }
}

/// The time that a question has left. It runs only while the library works on that question.
#[derive(Debug)]
struct Clock(Mutex<std::time::Duration>);

impl Clock {
    fn new(meter: &Meter) -> Self {
        Self(Mutex::new(meter.unspent()))
    }

    fn run<T>(&self, solver: &Solver, work: impl FnOnce(&Meter) -> Result<T>) -> Result<T> {
        let mut left = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let meter = solver.0.account.meter_for(*left);
        let result = if left.is_zero() { Err(meter.out_of_time()) } else { work(&meter) };
        *left = meter.unspent();
        result
    }
}
