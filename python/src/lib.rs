//! The native half of the Python package: plain tuples in and out, with the interpreter lock
//! released during work. The classes that users see are in `nimwit/`.

mod convert;

use convert::{Number, integers, numbers, released};
use encoding_rs_io::DecodeReaderBytesBuilder;
use nimwit::contest::{five_pile, sand};
use nimwit::{
    Budget, Game, Judged, Language, Outcome, Position, PrintedMoves, Question, Region, Setup,
    Solver,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::io::Read;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

type MoveTuple = (String, Vec<(String, Number)>, usize, Vec<(Vec<Number>, Number)>);
/// The `limits`, `input` and `output` that replace the game's own.
type ProblemTuple = (Option<String>, Option<String>, Option<(String, String)>);
type JudgedTuple = (String, &'static str, &'static str, Vec<String>);
type CheckTuple = (&'static str, Option<Vec<Number>>, String);
type RowTuple = (Vec<Number>, &'static str, Option<Number>, &'static str);

fn budget(time: f64, memory: usize) -> PyResult<Budget> {
    let time = Duration::try_from_secs_f64(time.min(1e9)).ok().filter(|_| time > 0.0);
    let time =
        time.ok_or_else(|| PyValueError::new_err("time must be a positive number of seconds"))?;
    Ok(Budget::default().time(time).memory(memory).watch(|_| convert::no_signal()))
}

/// As UTF-8, whichever byte-order mark it has.
fn decoded(bytes: &[u8]) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

fn question(grundy: bool) -> Question {
    if grundy { Question::Grundy } else { Question::Outcome }
}

fn check_tuple(check: nimwit::Check) -> CheckTuple {
    (check.verdict.as_str(), check.counterexample.as_deref().map(numbers), check.report)
}

fn region(most: Option<Number>, condition: Option<String>) -> Region {
    Region::new(most.map(|most| most.0), condition.as_deref())
}

#[pyclass(frozen, name = "Solver")]
struct PySolver {
    game: Game,
    solver: Solver,
    /// How many parts the positions that `count` counts have.
    heaps: usize,
}

#[pymethods]
impl PySolver {
    #[new]
    fn new(
        py: Python,
        rules: (String, String, ProblemTuple),
        settings: Vec<(String, String)>,
        length: Option<usize>,
        limits: (f64, usize),
        exact: bool,
    ) -> PyResult<Self> {
        let budget = budget(limits.0, limits.1)?;
        let mut setup = Setup::new(&rules.0, &rules.1).budget(budget.clone());
        for (name, value) in &settings {
            setup = setup.set(name, value);
        }
        if let Some(length) = length {
            setup = setup.length(length);
        }
        let (condition, format, lines) = &rules.2;
        if let Some(condition) = condition {
            setup = setup.limits(condition);
        }
        if let Some(format) = format {
            setup = setup.input(format);
        }
        if let Some((win, lose)) = lines {
            setup = setup.output(win, lose);
        }
        let game = released(py, || setup.build())?;
        let solver = if exact { Solver::exact(&game, budget) } else { Solver::new(&game, budget) };
        let heaps = length.filter(|_| game.gives_one_number()).unwrap_or(1);
        Ok(Self { game, solver, heaps })
    }

    fn description(&self) -> String {
        self.game.description()
    }

    fn describe(&self, state: Vec<Number>) -> String {
        self.game.describe(&integers(state))
    }

    fn typed(&self, py: Python, given: Vec<Number>) -> PyResult<String> {
        released(py, || Ok(self.game.fields(&integers(given))?.join(" ")))
    }

    fn alphabet(&self) -> String {
        self.game.alphabet()
    }

    fn solve(&self, py: Python, position: Typed, grundy: bool) -> PyResult<PyAnswer> {
        released(py, || {
            let position = match position {
                Typed::Text(text) => self.game.position(&text),
                Typed::Parts(parts) => self.game.position_of(parts.into_iter().map(integers)),
            }?;
            Ok(PyAnswer(self.solver.solve(&position, question(grundy))?, position))
        })
    }

    fn prove(&self, py: Python, grundy: bool) -> PyResult<PyProof> {
        released(py, || self.solver.prove(question(grundy)).map(PyProof))
    }

    fn check(
        &self,
        py: Python,
        claim: &str,
        grundy: bool,
        most: Option<Number>,
        condition: Option<String>,
    ) -> PyResult<CheckTuple> {
        released(py, || {
            self.solver.check(claim, question(grundy), &region(most, condition)).map(check_tuple)
        })
    }

    fn check_move(
        &self,
        py: Python,
        advice: &str,
        most: Option<Number>,
        condition: Option<String>,
    ) -> PyResult<CheckTuple> {
        released(py, || self.solver.check_move(advice, &region(most, condition)).map(check_tuple))
    }

    fn check_period(
        &self,
        py: Python,
        period: usize,
        preperiod: usize,
        grundy: bool,
    ) -> PyResult<CheckTuple> {
        released(py, || {
            self.solver.check_period(period, preperiod, question(grundy)).map(check_tuple)
        })
    }

    fn winning_move(&self, py: Python) -> PyResult<Option<(String, &'static str)>> {
        released(py, || Ok(self.solver.winning_move()?.map(|it| (it.formula, it.basis.as_str()))))
    }

    fn count(
        &self,
        py: Python,
        most: Option<Number>,
        condition: Option<String>,
        winning: bool,
        sum: Option<&str>,
    ) -> PyResult<(Number, Option<Number>, &'static str, Option<String>)> {
        let outcome = if winning { Outcome::Win } else { Outcome::Lose };
        let region = region(most, condition);
        let count = released(py, || self.solver.count_sums(self.heaps, &region, outcome, sum))?;
        Ok((Number(count.count), count.sum.map(Number), count.basis.as_str(), count.tested))
    }

    fn table(
        &self,
        py: Python,
        most: Option<Number>,
        condition: Option<String>,
        grundy: bool,
    ) -> PyResult<PyRows> {
        released(py, || {
            Ok(PyRows(self.solver.table(&region(most, condition), question(grundy))?.into()))
        })
    }

    fn judge(&self, py: Python, file: &[u8]) -> PyResult<Vec<JudgedTuple>> {
        let fields =
            |case: Judged| (case.line, case.outcome.as_str(), case.basis.as_str(), case.warnings);
        released(py, || self.solver.judge(decoded(file))?.map(|case| case.map(fields)).collect())
    }

    fn emit(
        &self,
        py: Python,
        language: &str,
        grundy: bool,
        moves: Option<&str>,
    ) -> PyResult<(String, &'static str, Vec<String>)> {
        let printed = match moves {
            None => PrintedMoves::None,
            Some("one") => PrintedMoves::One,
            Some("all") => PrintedMoves::All,
            _ => return Err(convert::InputError::new_err("moves is None, 'one' or 'all'")),
        };
        let language = match language {
            "cpp" => Language::Cpp,
            "python" => Language::Python,
            "rust" => Language::Rust,
            _ => {
                return Err(convert::InputError::new_err(
                    "the language is 'cpp', 'python' or 'rust'",
                ));
            }
        };
        let program =
            released(py, || self.solver.emit_with_moves(language, question(grundy), printed))?;
        Ok((program.source, program.basis.as_str(), program.warnings))
    }

    fn plot(
        &self,
        py: Python,
        most: Option<Number>,
        condition: Option<String>,
        grundy: bool,
    ) -> PyResult<(String, Vec<u8>)> {
        released(py, || {
            self.solver
                .plot(&region(most, condition), question(grundy))
                .map(|plot| (plot.svg(), plot.png()))
        })
    }
}

#[derive(FromPyObject)]
enum Typed {
    Text(String),
    Parts(Vec<Vec<Number>>),
}

#[pyclass(frozen, name = "Answer")]
struct PyAnswer(nimwit::Answer, Position);

#[pymethods]
impl PyAnswer {
    fn position(&self) -> Vec<Vec<Number>> {
        self.1.parts().iter().map(|part| numbers(part)).collect()
    }

    fn fields(&self) -> (&'static str, Option<Number>, &'static str, Option<&str>) {
        (
            self.0.outcome().as_str(),
            self.0.grundy().cloned().map(Number),
            self.0.basis().as_str(),
            self.0.tested(),
        )
    }

    fn proved_where(&self) -> Option<String> {
        self.0.proved_where()
    }

    fn move_count(&self, py: Python) -> PyResult<Option<Number>> {
        released(py, || Ok(self.0.move_count()?.map(Number)))
    }

    fn moves(&self) -> PyMoves {
        PyMoves(self.0.moves().into())
    }
}

fn next_of<T: Send>(
    py: Python,
    items: &Mutex<impl Iterator<Item = nimwit::Result<T>> + Send>,
) -> PyResult<Option<T>> {
    released(py, || items.lock().unwrap_or_else(PoisonError::into_inner).next().transpose())
}

#[pyclass(frozen, name = "Moves")]
struct PyMoves(Mutex<nimwit::Moves>);

#[pymethods]
impl PyMoves {
    fn next(&self, py: Python) -> PyResult<Option<MoveTuple>> {
        Ok(next_of(py, &self.0)?.map(|found| {
            let with = found.with.into_iter().map(|(name, value)| (name, Number(value))).collect();
            (
                found.name,
                with,
                found.part,
                found
                    .to
                    .into_iter()
                    .map(|part| (numbers(&part.state), Number(part.copies)))
                    .collect(),
            )
        }))
    }
}

#[pyclass(frozen, name = "Rows")]
struct PyRows(Mutex<nimwit::Rows>);

#[pymethods]
impl PyRows {
    fn next(&self, py: Python) -> PyResult<Option<RowTuple>> {
        Ok(next_of(py, &self.0)?.map(|row| {
            (numbers(&row.given), row.outcome.as_str(), row.grundy.map(Number), row.basis.as_str())
        }))
    }
}

#[pyclass(frozen, name = "Proof")]
struct PyProof(nimwit::Proof);

#[pymethods]
impl PyProof {
    fn texts(&self) -> (Option<&str>, Option<&str>, Option<&str>, Option<&str>, String) {
        let [basis, formula_basis] =
            [self.0.basis(), self.0.formula_basis()].map(|basis| basis.map(nimwit::Basis::as_str));
        (basis, self.0.formula(), formula_basis, self.0.tested(), self.0.to_string())
    }

    fn numbers(&self) -> (Option<usize>, Option<usize>, Vec<usize>) {
        (self.0.period(), self.0.preperiod(), self.0.proved_lengths().to_vec())
    }

    fn scope(&self) -> (Option<usize>, Option<String>) {
        (self.0.proved_from_length(), self.0.proved_where())
    }

    fn certificate(&self) -> Option<String> {
        self.0.certificate().ok()
    }

    fn mona(&self, py: Python) -> PyResult<String> {
        released(py, || self.0.mona())
    }
}

#[pyfunction]
fn builtin_names() -> Vec<&'static str> {
    Game::builtin_names().collect()
}

#[pyfunction]
fn builtin_text(py: Python, name: &str) -> PyResult<String> {
    released(py, || Ok(Game::builtin(name)?.text().to_owned()))
}

#[pyfunction]
fn decode(py: Python, bytes: &[u8]) -> PyResult<String> {
    released(py, || nimwit::input::read_text(decoded(bytes), Setup::LONGEST_TEXT))
}

#[pyfunction]
fn decimal(number: Number) -> String {
    number.0.to_string()
}

#[pyfunction]
fn verify(py: Python, certificate: &str, time: f64, memory: usize) -> PyResult<(bool, String)> {
    let budget = budget(time, memory)?;
    released(py, || {
        nimwit::verify(certificate, budget).map(|checked| (checked.holds, checked.report))
    })
}

#[pyfunction]
fn five_pile_moves(piles: [u64; 5]) -> Vec<u64> {
    five_pile::find_winning_moves(piles)
}

#[pyfunction]
fn sand_winner(n: u64, k: u64) -> String {
    sand::winner(n, k).to_string()
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        PyAnswer, PyMoves, PyProof, PyRows, PySolver, builtin_names, builtin_text, decimal, decode,
        five_pile_moves, sand_winner, verify,
    };
}
