//! The `solve` command.

use super::advice::explain;
use super::failure::{Failure, Result};
use super::lookalike::{self, Lookalike};
use super::{load, output};
use arguments::Solve;
use nimwit::input::Lines;
use nimwit::{Answer, Basis, ErrorKind, Game, Int, Move, Outcome, Position, Solver};
use std::fmt::Write;
use std::time::Instant;

const LONGEST_LINE: usize = 1 << 26;
/// So many moves are found before they are counted, since counting may take the rest of the budget.
const FOUND_FIRST: usize = 20;

pub fn run(arguments: &Solve) -> Result {
    let (game, solver) = load::problem(&arguments.rules, &Default::default(), arguments.exact)?;
    let batch = arguments.position.is_empty() && !game.has_one_start();
    let mut printer = Printer { arguments, game, solver, batch, text: String::new() };
    if !batch {
        return printer.answer(&arguments.position.join(" "), &|| "the position".to_owned());
    }
    let has_comments = !printer.game.alphabet().contains('#');
    let input = load::decoded(std::io::stdin()).map_err(|error| error.at("standard input"))?;
    let mut lines = Lines::new(input, LONGEST_LINE);
    let mut lookalike = Lookalike::default();
    while let Some((number, line)) =
        lines.next_line().map_err(|error| error.at("standard input"))?
    {
        let is_comment = line.trim_start().starts_with('#') && has_comments;
        if !line.trim_start().is_empty() && !is_comment {
            lookalike.see(&line);
            let answered = printer.answer(&line, &|| format!("standard input: line {number}"));
            if lookalike.starts_with_count() && answered.as_ref().is_err_and(Failure::is_bad_input)
            {
                output::warn(&format!("note: {}", lookalike::ADVICE));
            }
            answered?;
        }
        if lines.would_wait() {
            output::flush()?;
        }
    }
    if lookalike.has_counted() {
        output::warn(&format!("warning: {}", lookalike::ADVICE));
    }
    Ok(())
}

struct Printer<'a> {
    arguments: &'a Solve,
    game: Game,
    solver: Solver,
    batch: bool,
    text: String,
}

/// An answer in JSON. Its moves are streamed into the empty list at its end: there can be 10^17.
#[derive(serde::Serialize)]
struct Head<'a> {
    position: &'a [Vec<Int>],
    #[serde(flatten)]
    answer: &'a Answer,
    move_count: Option<&'a Int>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shown: Option<Vec<String>>,
    moves: [(); 0],
}

const JSON_END: &str = "]}";

impl Printer<'_> {
    fn answer(&mut self, typed: &str, place: &dyn Fn() -> String) -> Result {
        let Solve { rules, asked, moves: most, .. } = self.arguments;
        let position = self.game.position(typed).map_err(|error| error.at(place()))?;
        let solved = self.solver.solve(&position, asked.question());
        let answer = solved.map_err(|error| if self.batch { error.at(place()) } else { error })?;
        let mut moves = answer.moves().take(*most);
        let first: Vec<_> = moves.by_ref().take(FOUND_FIRST).collect();
        let count = if *most == 0 {
            None
        } else if first.len() < FOUND_FIRST.min(*most) && first.iter().all(|found| found.is_ok()) {
            Some(Int::from(first.len()))
        } else {
            answer.move_count()?
        };
        self.text.clear();
        if rules.json {
            let (position, move_count) = (position.parts(), count.as_ref());
            let shown = position.iter().map(|part| self.game.describe(part));
            let shown = self.game.shows_states().then(|| shown.collect());
            let head = Head { position, answer: &answer, move_count, shown, moves: [] };
            output::push_json(&mut self.text, &head)?;
            self.text.truncate(self.text.len() - JSON_END.len());
        } else {
            self.text_head(&answer, count.as_ref());
        }
        let shortfall = if *most > 0 {
            self.list(&position, &answer, first.into_iter().chain(moves), count.as_ref())?
        } else {
            None
        };
        self.text.extend([if rules.json { JSON_END } else { "" }, "\n"]);
        output::write(&self.text)?;
        match shortfall {
            Some(why) if *most == usize::MAX => {
                Err(Failure::Unsettled(format!("not every move was listed: {why}")))
            }
            Some(why) => {
                output::warn(&format!(
                    "note: the answer stands, but not every move was listed: {why}"
                ));
                Ok(())
            }
            None => Ok(()),
        }
    }

    /// Lists the moves. If it cannot list all that were asked for, it says why.
    fn list(
        &mut self,
        position: &Position,
        answer: &Answer,
        moves: impl Iterator<Item = nimwit::Result<Move>>,
        count: Option<&Int>,
    ) -> Result<Option<String>> {
        let rules = &self.arguments.rules;
        let started = Instant::now();
        let most = count.and_then(|count| usize::try_from(count).ok()).unwrap_or(usize::MAX);
        for (index, found) in moves.take(most).enumerate() {
            let found = match found {
                Err(error) if error.kind() == ErrorKind::Unsettled => {
                    return Ok(Some(explain(&error)));
                }
                found => found?,
            };
            if rules.json {
                self.text += if index > 0 { "," } else { "" };
                output::push_json(&mut self.text, &answer.spelt(&found))?;
            } else {
                self.text += if !self.batch {
                    "\n  "
                } else if index > 0 {
                    "; "
                } else {
                    " "
                };
                if let parts @ [_, _, ..] = position.parts() {
                    let state = self.game.describe(&parts[found.part]);
                    let _ = write!(self.text, "in part {} ({state}): ", found.part + 1);
                }
                self.text += &self.game.describe_move(&found);
            }
            if self.text.len() > 1 << 12 {
                output::write(&std::mem::take(&mut self.text))?;
                if started.elapsed() > rules.limits.time && index + 1 < most {
                    return Ok(Some(format!("the time ran out after {}; raise --time", index + 1)));
                }
            }
        }
        Ok(None)
    }

    fn text_head(&mut self, answer: &Answer, count: Option<&Int>) {
        let (text, gap) = (&mut self.text, if self.batch { "; " } else { "\n" });
        *text += answer.outcome().as_str();
        *text += match (self.batch, answer.outcome()) {
            (true, _) => " (",
            (false, Outcome::Win) => ": the player to move wins (",
            (false, Outcome::Lose) => ": the player to move loses (",
            (false, Outcome::Draw) => ": neither player can force a win (",
        };
        *text += answer.basis().as_str();
        if let Some(extent) = answer.tested() {
            text.extend([", not proved: the rule ", extent]);
        }
        *text += match answer.basis() {
            Basis::Proved if !self.batch => " for every position",
            Basis::Searched if !self.batch => " exhaustively",
            _ => "",
        };
        if let Some(condition) = answer.proved_where().filter(|_| answer.basis() == Basis::Proved) {
            text.extend([" where ", &condition]);
        }
        *text += ")";
        if let Some(value) = answer.grundy() {
            let _ = write!(text, "{gap}Grundy value {value}");
        }
        if let Some(score) = answer.score() {
            let _ = write!(text, "{gap}score {score}");
        }
        if let Some(moves) = answer.remoteness().filter(|&moves| moves > 0) {
            let _ = write!(
                text,
                "{gap}the game lasts {moves} move{}",
                if moves == 1 { "" } else { "s" }
            );
        }
        let most = self.arguments.moves;
        let kind = match answer.outcome() {
            _ if answer.score().is_some() => "best",
            Outcome::Win => "winning",
            Outcome::Draw => "drawing",
            Outcome::Lose => return,
        };
        let _ = match count {
            _ if most == 0 => Ok(()),
            None => write!(text, "{gap}{kind} moves, as far as the budget allows, not counted:"),
            Some(count) if *count == Int::from(0) => write!(text, "{gap}the game is already over"),
            Some(count) if *count == Int::from(1) => write!(text, "{gap}1 {kind} move:"),
            Some(count) if *count > Int::from(most) => {
                write!(text, "{gap}{count} {kind} moves, the first {most}:")
            }
            Some(count) => write!(text, "{gap}{count} {kind} moves:"),
        };
    }
}
