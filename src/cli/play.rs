//! The `play` command.

use super::failure::Result;
use super::load;
use super::output::{self, say};
use arguments::Play;
use nimwit::input::Lines;
use nimwit::{Answer, Game, Move, Outcome, Position, Question, Solver};
use std::io::{self, IsTerminal};

const LONGEST_LINE: usize = 1 << 24;

struct Match {
    game: Game,
    solver: Solver,
    position: Position,
    /// The positions from which the person has moved.
    history: Vec<Position>,
    warned: bool,
}

/// Whether the match goes on.
#[derive(PartialEq)]
enum Status {
    Continues,
    Over,
}

pub fn run(arguments: &Play) -> Result {
    let (game, solver) = load::game(&arguments.rules)?;
    let position =
        game.position(&arguments.position.join(" ")).map_err(|error| error.at("the position"))?;
    let mut play = Match { game, solver, position, history: Vec::new(), warned: false };
    play.answer()?;
    play.help()?;
    if arguments.computer_first {
        play.show()?;
        if play.computer_moves()? == Status::Over {
            return Ok(());
        }
    }
    let mut lines = Lines::new(io::stdin(), LONGEST_LINE);
    while play.take_turn(&mut lines)? == Status::Continues {}
    Ok(())
}

fn game_over(person_wins: bool, stuck: &str) -> Result<Status> {
    let winner = if person_wins { "You win." } else { "The computer wins." };
    say!("{stuck} no move, and the game is over. {winner}")?;
    Ok(Status::Over)
}

impl Match {
    /// Reads commands until one changes the position or ends the match.
    fn take_turn(&mut self, lines: &mut Lines<io::Stdin>) -> Result<Status> {
        self.show()?;
        let answer = self.answer()?;
        let Some(best) = answer.best_move()? else {
            return game_over(answer.outcome() == Outcome::Win, "You have");
        };
        loop {
            if io::stdin().is_terminal() {
                output::write("> ")?;
            }
            output::flush()?;
            let Some((_, line)) = lines.next_line()? else { return Ok(Status::Over) };
            // Moves are tried first, since a game's own move may be called `quit`.
            let why_illegal = match self.position.read_move(&line) {
                Ok(played) => return self.person_moves(&played),
                Err(why) => why,
            };
            match line.trim() {
                "" => {}
                "quit" | "exit" => return Ok(Status::Over),
                "help" | "?" => self.help()?,
                "hint" => self.hint(&answer, &best)?,
                "undo" => match self.history.pop() {
                    Some(earlier) => {
                        self.position = earlier;
                        return Ok(Status::Continues);
                    }
                    None => say!("There is nothing to undo.")?,
                },
                _ => say!("Illegal move: {why_illegal}")?,
            }
        }
    }

    /// Plays the person's move, and the computer's reply.
    fn person_moves(&mut self, played: &Move) -> Result<Status> {
        say!("You play {}", self.game.describe_move(played))?;
        let after = self.position.after(played)?;
        self.history.push(std::mem::replace(&mut self.position, after));
        self.computer_moves()
    }

    fn answer(&mut self) -> Result<Answer> {
        let answer = self.solver.solve(&self.position, Question::Outcome)?;
        if !self.warned
            && let Some(extent) = answer.tested()
        {
            self.warned = true;
            say!("The computer's strategy is conjectured, not proved: its rule {extent}.")?;
        }
        Ok(answer)
    }

    fn help(&self) -> Result {
        let forms: Vec<_> = self.game.move_forms().iter().map(|form| format!("`{form}`")).collect();
        say!(
            "Moves: {}. Type numbers in place of any choices. In a sum, put the part first, as in `2: ...`.",
            forms.join(", ")
        )?;
        say!("There are also `hint`, `undo` and `quit`.")
    }

    fn is_sum(&self) -> bool {
        self.position.parts().len() > 1
    }

    fn show(&self) -> Result {
        let mut parts = Vec::new();
        for (index, part) in self.position.parts().iter().enumerate() {
            let state = self.game.describe(part);
            parts.push(if self.is_sum() { format!("{}: {{{state}}}", index + 1) } else { state });
        }
        say!("Position: {}", parts.join(" + "))
    }

    fn hint(&self, answer: &Answer, best: &Move) -> Result {
        match (answer.outcome(), answer.moves().next()) {
            (Outcome::Win, Some(Ok(_))) => {
                say!("Hint: `{}` wins ({}).", self.position.write_move(best), answer.basis())
            }
            (Outcome::Win, _) => say!(
                "Hint: you can win ({}), but the move was not found within the budget.",
                answer.basis()
            ),
            _ => say!(
                "Hint: every move loses ({}). `{}` leaves the most to play.",
                answer.basis(),
                self.position.write_move(best)
            ),
        }
    }

    fn computer_moves(&mut self) -> Result<Status> {
        let answer = self.answer()?;
        let Some(played) = answer.best_move()? else {
            return game_over(answer.outcome() == Outcome::Lose, "The computer has");
        };
        say!(
            "The computer plays `{}`: {}",
            self.position.write_move(&played),
            self.game.describe_result(&played)
        )?;
        self.position = self.position.after(&played)?;
        Ok(Status::Continues)
    }
}
