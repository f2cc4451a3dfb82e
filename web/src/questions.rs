//! The library's answers as JSON. Numbers are strings, since JavaScript rounds above 2^53.

use crate::failure;
use crate::request::Rules;
use nimwit::{Basis, Game, Int, Move, Position, Question, Region, Result, Solver};
use serde_json::{Value, json};

/// A page can show no more rows than this.
const MOST_ROWS: usize = 4096;
/// A state can have a million numbers, and each move would repeat them.
const LONGEST_SHOWN: usize = 2000;

pub fn clipped(text: String) -> String {
    match text.char_indices().nth(LONGEST_SHOWN) {
        Some((end, _)) => format!("{} …", &text[..end]),
        None => text,
    }
}

/// A move as it is typed, and what it leaves.
pub fn shown_move(game: &Game, position: &Position, played: &Move) -> Value {
    json!({"typed": position.write_move(played), "leaves": clipped(game.describe_result(played))})
}

pub fn describe(rules: &Rules) -> Result<Value> {
    let game = rules.game(Some(1))?;
    let words = game.variables().into_iter().filter(|variable| variable.is_word);
    let shown = |(name, numbers): &(String, Vec<Int>)| {
        let numbers: Vec<_> = numbers.iter().take(LONGEST_SHOWN).map(Int::to_string).collect();
        json!({"name": name, "written": clipped(numbers.join(", "))})
    };
    Ok(json!({
        "parameters": game.parameters().iter().map(shown).collect::<Vec<_>>(),
        "hasLength": game.length().is_some(),
        "words": words.map(|variable| variable.name).collect::<Vec<_>>(),
        "moveForms": game.move_forms(),
    }))
}

pub fn prove(solver: &Solver, question: Question) -> Result<Value> {
    let proof = solver.prove(question)?;
    let mut reply = json!(proof);
    reply["hints"] = json!(failure::hints(&proof.remedies()));
    reply["certificate"] = json!(proof.certificate().ok());
    Ok(reply)
}

/// The rows that were found before a failure are kept beside it.
pub fn table(game: &Game, solver: &Solver, region: &Region, question: Question) -> Result<Value> {
    let mut found = solver.table(region, question)?;
    let (mut rows, mut failure, mut basis) = (Vec::new(), None, None);
    for row in found.by_ref().take(MOST_ROWS) {
        match row {
            Ok(row) => {
                basis = Some(row.basis.min(basis.unwrap_or(row.basis)));
                rows.push(row.spelt(game)?);
            }
            Err(error) => failure = Some(failure::describe(&error)),
        }
    }
    Ok(json!({"rows": rows, "basis": basis, "isCut": found.next().is_some(), "failure": failure}))
}

pub fn solve(
    game: &Game,
    solver: &Solver,
    typed: &str,
    question: Question,
    most_moves: usize,
) -> Result<Value> {
    let position = game.position(typed).map_err(|error| error.at("the position"))?;
    let answer = solver.solve(&position, question)?;
    let (mut moves, mut failure) = (Vec::new(), None);
    for found in answer.moves().take(most_moves) {
        match found {
            Ok(found) => moves.push(shown_move(game, &position, &found)),
            Err(error) => failure = Some(failure::describe(&error)),
        }
    }
    let are_all_listed = moves.len() < most_moves && failure.is_none();
    let count = if are_all_listed { Some(moves.len().into()) } else { answer.move_count()? };
    let mut reply = json!(answer);
    reply["move_count"] = json!(count);
    reply["moves"] = moves.into();
    reply["failure"] = failure.into();
    Ok(reply)
}

/// The answers that come before a failure are kept beside it.
pub fn judge(solver: &Solver, input: &str) -> Result<Value> {
    let (mut output, mut warnings) = (String::new(), Vec::new());
    let (mut basis, mut failure) = (None, None);
    for judged in solver.judge(input.as_bytes())? {
        match judged {
            Ok(judged) => {
                basis = Some(judged.basis.min(basis.unwrap_or(judged.basis)));
                output += &judged.line;
                output += if judged.is_silent { "" } else { "\n" };
                warnings.extend(judged.warnings);
            }
            Err(error) => failure = Some(failure::describe(&error)),
        }
    }
    Ok(json!({"output": output, "basis": basis, "warnings": warnings, "failure": failure}))
}

/// TopCoder's problem asks for every winning move, which no `output` declaration can say.
pub fn judge_five_pile(input: &str) -> Value {
    let mut output = Vec::new();
    let judged = nimwit::contest::five_pile::judge(input.as_bytes(), &mut output);
    json!({
        "output": String::from_utf8_lossy(&output),
        "basis": Basis::Proved,
        "warnings": [],
        "failure": judged.err().as_ref().map(failure::describe),
    })
}
