//! Gives each request its solver.

use crate::request::{Ask, Request, Rules};
use crate::{board, budget, questions};
use nimwit::{CountOptions, EmitOptions, Game, Outcome, Question, Result, Solver};
use serde_json::{Value, json};

/// Positions share a solver, as a batch or a match does on the command line, so that a rule is
/// sought once. Advice goes on from the proof before it. Any other question starts afresh, and so
/// gets the command line's answer whatever was asked before.
#[derive(Default)]
pub struct Session {
    kept: Option<(Rules, Solver, Game)>,
}

impl Session {
    pub fn answer(&mut self, request: Request) -> Result<Value> {
        let Request { game: rules, length, grundy, ask } = request;
        let question = if grundy { Question::Grundy } else { Question::Outcome };
        let goes_on = matches!(ask, Ask::Advise | Ask::Solve { .. } | Ask::Play { .. });
        let is_kept = goes_on || matches!(ask, Ask::Prove);
        let (solver, game) = match self.kept.take_if(|_| is_kept) {
            Some((kept, solver, game)) if goes_on && kept == rules && game.length() == length => {
                (solver, game)
            }
            _ => {
                let game = rules.game(length)?;
                (Solver::new(&game, budget(rules.seconds)), game)
            }
        };
        if is_kept {
            self.kept = Some((rules.clone(), solver.clone(), game.clone()));
        }
        match ask {
            Ask::Describe => questions::describe(&rules),
            Ask::Fields => Ok(json!(game.field_names()?)),
            Ask::Prove => questions::prove(&solver, question),
            Ask::Advise => Ok(json!(solver.winning_move()?)),
            Ask::Table { region } => questions::table(&game, &solver, &region.read()?, question),
            Ask::Plot { region } => Ok(json!(solver.plot(&region.read()?, question)?.svg())),
            Ask::Solve { position, most_moves } => {
                questions::solve(&game, &solver, &position, question, most_moves)
            }
            Ask::Check { claim, is_move: true, region } => {
                Ok(json!(solver.check_move(&claim, &region.read()?)?))
            }
            Ask::Check { claim, region, .. } => {
                Ok(json!(solver.check(&claim, question, &region.read()?)?))
            }
            Ask::Count { region, winning, sum } => {
                let outcome = if winning { Outcome::Win } else { Outcome::Lose };
                let options = CountOptions::new(outcome).sum(sum.as_deref());
                Ok(json!(solver.count(&region.read()?, &options)?))
            }
            Ask::Judge { input } => questions::judge(&solver, &input),
            Ask::JudgeFivePile { input } => Ok(questions::judge_five_pile(&input)),
            Ask::Emit { language, moves } => {
                let options =
                    EmitOptions::named(&language, Some(&*moves).filter(|it| *it != "none"));
                let options = options.ok_or_else(|| {
                    std::io::Error::other("no such language, or no such choice of moves")
                })?;
                Ok(json!(solver.emit(&options.question(question))?))
            }
            Ask::Example => board::example(&rules),
            Ask::Play { start, moves, computer } => {
                board::play(&game, &solver, &start, &moves, computer)
            }
        }
    }
}
