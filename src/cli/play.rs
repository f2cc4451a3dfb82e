//! The `play` command.

use super::arguments::Play;
use super::failure::Result;
use super::output::{self, say};
use nimwit::input::Lines;
use nimwit::{Answer, Game, Int, Move, Outcome, Position, Question, Solver};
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
    let (game, solver) = arguments.rules.load()?;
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
            let why_illegal = match self.read_move(&line) {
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

    /// A move as the person would type it.
    fn typed(&self, played: &Move) -> String {
        let part = if self.is_sum() { format!("{}: ", played.part + 1) } else { String::new() };
        let mut text = part + &played.name;
        for value in self.game.choices(played) {
            text += &format!(" {value}");
        }
        text
    }

    fn hint(&self, answer: &Answer, best: &Move) -> Result {
        match (answer.outcome(), answer.moves().next()) {
            (Outcome::Win, Some(Ok(_))) => {
                say!("Hint: `{}` wins ({}).", self.typed(best), answer.basis())
            }
            (Outcome::Win, _) => say!(
                "Hint: you can win ({}), but the move was not found within the budget.",
                answer.basis()
            ),
            (Outcome::Lose, _) => say!(
                "Hint: every move loses ({}). `{}` leaves the most to play.",
                answer.basis(),
                self.typed(best)
            ),
        }
    }

    fn computer_moves(&mut self) -> Result<Status> {
        let answer = self.answer()?;
        let Some(played) = answer.best_move()? else {
            return game_over(answer.outcome() == Outcome::Lose, "The computer has");
        };
        let to = self.game.describe_move(&played);
        say!(
            "The computer plays `{}`: {}",
            self.typed(&played),
            to.rsplit("-> ").next().unwrap_or_default()
        )?;
        self.position = self.position.after(&played)?;
        Ok(Status::Continues)
    }

    /// Reads `take 1`, `2: take 1` or `take(x = 1)`.
    fn read_move(&self, line: &str) -> std::result::Result<Move, String> {
        let mut words = line
            .split(|c: char| c.is_whitespace() || ":,()".contains(c))
            .filter(|word| !word.is_empty())
            .peekable();
        let part = words.peek().and_then(|word| word.parse::<usize>().ok());
        if part.is_some() {
            words.next();
        }
        let name = words.next().ok_or("a move begins with its name; `help` lists them")?;
        let rest = words.collect::<Vec<_>>().join(" ").replace(" =", "=").replace("= ", "=");
        let values =
            rest.split_whitespace().map(|word| word.split_once('=').map_or(word, |named| named.1));
        let numbers = values.map(|value| self.game.read_choice(value));
        let choices =
            numbers.collect::<nimwit::Result<Vec<Int>>>().map_err(|error| error.to_string())?;
        let play = |part: usize| {
            self.position.play(part, name, &choices).map_err(|error| error.to_string())
        };
        if let Some(part) = part {
            return play(part.wrapping_sub(1));
        }
        if !self.is_sum() {
            return play(0);
        }
        // The part may go unsaid if the move is legal in only one, or in several that are alike.
        let parts = self.position.parts();
        let mut legal = (0..parts.len()).filter_map(|part| play(part).ok());
        let Some(first) = legal.next() else {
            return play(0).map_err(|why| format!("it is legal in no part; in the first, {why}"));
        };
        if legal.any(|other| parts[other.part] != parts[first.part]) {
            return Err(format!("say in which part, as in `{}`", self.typed(&first)));
        }
        Ok(first)
    }
}
