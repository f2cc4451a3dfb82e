//! A match, as the page draws it. The page holds the start and the moves, and they are replayed
//! for each request, so that a worker that is stopped loses nothing.

use crate::questions::{clipped, shown_move};
use crate::request::{Player, Rules};
use nimwit::{Game, Int, Move, Outcome, Position, Question, Result, Solver, Variable};
use serde_json::{Value, json};
use std::collections::HashSet;

/// A larger position is shown as text, as is one that piles and letters cannot show.
const MOST_CELLS: usize = 200;
const MOST_MOVES_LISTED: usize = 1000;
/// With so many numbers in all, the moves of a long array take no longer to list than to read.
const MOST_NUMBERS_LISTED: usize = 1_000_000;

const EXAMPLE_TRIES: usize = 40;
const EXAMPLE_WORK: u64 = 1_000_000;

/// Where a match stands.
struct Standing {
    position: Position,
    /// The first player is the one who begins the match.
    mover: Player,
    /// What the moves so far have added.
    score: Int,
    played: Vec<Value>,
}

impl Standing {
    fn make(&mut self, game: &Game, legal: &Move) -> Result<()> {
        let mut shown = shown_move(game, &self.position, legal);
        shown["by"] = json!(self.mover);
        self.played.push(shown);
        self.position = self.position.after(legal)?;
        self.score = &self.score + &legal.points.clone().unwrap_or_default();
        if !legal.again {
            self.mover = if self.mover == Player::First { Player::Second } else { Player::First };
        }
        Ok(())
    }
}

/// Plays the moves, and then the computer's while it is its turn. An illegal move ends the replay.
pub fn play(
    game: &Game,
    solver: &Solver,
    start: &str,
    moves: &[String],
    computer: Option<Player>,
) -> Result<Value> {
    let position = game.position(start).map_err(|error| error.at("the position"))?;
    let mut now =
        Standing { position, mover: Player::First, score: Int::default(), played: Vec::new() };
    let mut refusal = None;
    for typed in moves {
        match now.position.read_move(typed) {
            Ok(legal) => now.make(game, &legal)?,
            Err(error) => {
                refusal = Some(error.to_string());
                break;
            }
        }
    }
    // With extra turns, the computer's best play may go round for ever.
    let mut seen = HashSet::new();
    while computer == Some(now.mover)
        && seen.insert(now.position.parts().to_vec())
        && let Some(reply) = solver.solve(&now.position, Question::Outcome)?.best_move()?
    {
        now.make(game, &reply)?;
    }

    let Standing { position, mover, score, played } = now;
    let answer = solver.solve(&position, Question::Outcome)?;
    let final_score = answer.score().map(|rest| &score + rest);
    let outcome = final_score.as_ref().map_or(answer.outcome(), |it| position.outcome_of_score(it));
    let best = answer.best_move()?;
    let cells: usize = position.parts().iter().map(Vec::len).sum();
    let variables = game.variables();
    let is_drawn = cells <= MOST_CELLS && !variables.iter().any(|it| it.is_grid || it.is_signed);
    let most_moves = MOST_MOVES_LISTED.min(MOST_NUMBERS_LISTED / cells.max(1));
    let legal = solver.legal_moves(&position, most_moves)?;
    let listed = |found: &Move| {
        let mut shown = shown_move(game, &position, found);
        let touched = if is_drawn { touched(game, &variables, &position, found) } else { vec![] };
        shown["touched"] = touched.into();
        shown
    };
    let described: Vec<_> = position.parts().iter().map(|part| game.describe(part)).collect();
    Ok(json!({
        "played": played,
        "refusal": refusal,
        "shown": clipped(described.join("  +  ")),
        "parts": is_drawn.then(|| parts(game, &variables, &position)),
        "mover": mover,
        "outcome": outcome,
        "score": final_score.is_some().then_some(score),
        "finalScore": final_score,
        "basis": answer.basis(),
        "tested": answer.tested(),
        "best": best.map(|best| shown_move(game, &position, &best)),
        "bestWins": matches!(answer.moves().next(), Some(Ok(_))),
        "legal": legal.moves.iter().map(listed).collect::<Vec<_>>(),
        "areAllListed": legal.is_complete,
    }))
}

/// For each part, each variable with its numbers or letters.
fn parts(game: &Game, variables: &[Variable], position: &Position) -> Vec<Vec<Value>> {
    let letters: Vec<char> = game.alphabet().chars().collect();
    let row = |(variable, values): (&Variable, &[Int])| {
        let cell = |value: &Int| match usize::try_from(value).map(|index| letters.get(index)) {
            Ok(Some(letter)) if variable.is_word => letter.to_string(),
            _ => value.to_string(),
        };
        json!({
            "name": variable.name,
            "isArray": variable.is_array,
            "isWord": variable.is_word,
            "cells": values.iter().map(cell).collect::<Vec<_>>(),
        })
    };
    let part = |state: &Vec<Int>| variables.iter().zip(game.values(state)).map(row).collect();
    position.parts().iter().map(part).collect()
}

/// The cells that a move can be seen to change, each with what it becomes if that is plain.
fn touched(game: &Game, variables: &[Variable], position: &Position, found: &Move) -> Vec<Value> {
    let before = game.values(&position.parts()[found.part]);
    let after: Vec<_> = found.to.iter().map(|part| game.values(&part.state)).collect();
    let mut touched = Vec::new();
    for (row, (variable, old)) in variables.iter().zip(before).enumerate() {
        for index in 0..old.len() {
            let changes = |values: &Vec<&[Int]>| is_changed(variable, old, values[row], index);
            if !after.is_empty() && !after.iter().any(changes) {
                continue;
            }
            let becomes = match &after[..] {
                [only] if only[row].len() == old.len() && !variable.is_sorted => {
                    Some(only[row][index].to_string())
                }
                _ => None,
            };
            touched.push(json!({"cell": [found.part, row, index], "becomes": becomes}));
        }
    }
    touched
}

fn is_changed(variable: &Variable, old: &[Int], new: &[Int], index: usize) -> bool {
    if variable.is_sorted {
        let copies = |values: &[Int]| values.iter().filter(|value| **value == old[index]).count();
        return copies(new) < copies(old);
    }
    if old.len() == new.len() {
        return old[index] != new[index];
    }
    // Deleting any one of a run of equal elements looks the same, so all of the run counts.
    let prefix = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let suffix = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let shorter = old.len().min(new.len());
    (prefix.min(shorter - suffix)..old.len() - suffix.min(shorter - prefix)).contains(&index)
}

/// A small start for a first match: if one turns up, a won one where most moves lose.
pub fn example(rules: &Rules) -> Result<Value> {
    let length = if rules.game(None)?.gives_words() { 7 } else { 4 };
    let game = rules.game(Some(length))?;
    if game.has_data() {
        return Ok(Value::Null);
    }
    let solver = Solver::exact(&game, crate::budget(rules.seconds).work(EXAMPLE_WORK));
    let (names, variables) = (game.given()?, game.variables());
    let is_letter = |name: &str| {
        variables.iter().any(|it| it.is_word && name.split('[').next() == Some(&it.name))
    };
    let mut random = fastrand::Rng::with_seed(1);
    let mut draw = |name: &String| match names.len() {
        _ if is_letter(name) => Int::from(random.usize(..game.alphabet().chars().count())),
        1 => Int::from(random.usize(10..=24)),
        _ => Int::from(random.usize(1..=12)),
    };
    let interest = |position: &Position| -> Result<usize> {
        let answer = solver.solve(position, Question::Outcome)?;
        let winning = answer.moves().take(MOST_MOVES_LISTED).count();
        let legal = solver.legal_moves(position, MOST_MOVES_LISTED)?.moves.len();
        Ok(if answer.outcome() == Outcome::Win { legal / winning.max(1) } else { 0 })
    };
    let starts = (0..EXAMPLE_TRIES).filter_map(|_| {
        let given: Vec<Int> = names.iter().map(&mut draw).collect();
        let position = game.position_of([given.clone()]).ok()?;
        Some((interest(&position).unwrap_or(0), given))
    });
    let best = starts.max_by_key(|(interest, _)| *interest);
    Ok(json!(best.map(|(_, given)| game.fields(&given)).transpose()?.map(|it| it.join(" "))))
}
