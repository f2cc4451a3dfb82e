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

pub fn run(arguments: &Play) -> Result {
    let (game, solver) = arguments.rules.load()?;
    let position =
        game.position(&arguments.position.join(" ")).map_err(|error| error.at("the position"))?;
    let mut play = Match { game, solver, position, history: Vec::new(), warned: false };
    play.answer()?;
    play.help()?;
    if arguments.computer_first && !(play.show().and_then(|()| play.computer_moves())?) {
        return Ok(());
    }
    let mut lines = Lines::new(io::stdin(), LONGEST_LINE);
    loop {
        play.show()?;
        let answer = play.answer()?;
        let Some(best) = answer.best_move()? else {
            return game_over(answer.outcome() == Outcome::Win, "You have");
        };
        let mut changed = false;
        while !changed {
            output::write(if io::stdin().is_terminal() { "> " } else { "" })?;
            output::flush()?;
            let Some((_, line)) = lines.next_line()? else { return Ok(()) };
            match (line.trim(), play.read_move(&line)) {
                // A game's own move may be called `quit`.
                (_, Ok(played)) => {
                    say!("You play {}", play.game.describe_move(&played))?;
                    let after = play.position.after(&played)?;
                    play.history.push(std::mem::replace(&mut play.position, after));
                    if !play.computer_moves()? {
                        return Ok(());
                    }
                    changed = true;
                }
                ("", _) => {}
                ("quit" | "exit", _) => return Ok(()),
                ("help" | "?", _) => play.help()?,
                ("hint", _) => play.hint(&answer, &best)?,
                ("undo", _) => match play.history.pop() {
                    Some(earlier) => (play.position, changed) = (earlier, true),
                    None => say!("There is nothing to undo.")?,
                },
                (_, Err(why)) => say!("Illegal move: {why}")?,
            }
        }
    }
}

fn game_over(person_wins: bool, stuck: &str) -> Result {
    say!(
        "{stuck} no move, and the game is over. {}",
        if person_wins { "You win." } else { "The computer wins." }
    )
}

impl Match {
    fn answer(&mut self) -> Result<Answer> {
        let answer = self.solver.solve(&self.position, Question::Outcome)?;
        if let Some(extent) = answer.tested().filter(|_| !self.warned) {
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
        let describe = |(index, part): (usize, &Vec<Int>)| match self.is_sum() {
            true => format!("{}: {{{}}}", index + 1, self.game.describe(part)),
            false => self.game.describe(part),
        };
        say!(
            "Position: {}",
            self.position.parts().iter().enumerate().map(describe).collect::<Vec<_>>().join(" + ")
        )
    }

    /// A move as the person would type it.
    fn typed(&self, played: &Move) -> String {
        let part = if self.is_sum() { format!("{}: ", played.part + 1) } else { String::new() };
        played.with.iter().fold(part + &played.name, |text, (_, value)| format!("{text} {value}"))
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

    /// False if the game is over instead.
    fn computer_moves(&mut self) -> Result<bool> {
        let answer = self.answer()?;
        let Some(played) = answer.best_move()? else {
            return game_over(answer.outcome() == Outcome::Lose, "The computer has")
                .map(|()| false);
        };
        let to = self.game.describe_move(&played);
        say!(
            "The computer plays `{}`: {}",
            self.typed(&played),
            to.rsplit("-> ").next().unwrap_or_default()
        )?;
        self.position = self.position.after(&played)?;
        Ok(true)
    }

    /// Reads `take 1`, `2: take 1` or `take(x = 1)`.
    fn read_move(&self, line: &str) -> std::result::Result<Move, String> {
        let mut words = line
            .split(|c: char| c.is_whitespace() || ":,()".contains(c))
            .filter(|word| !word.is_empty())
            .peekable();
        let part = words
            .next_if(|word| word.parse::<usize>().is_ok())
            .and_then(|word| word.parse::<usize>().ok());
        let name = words.next().ok_or("a move begins with its name; `help` lists them")?;
        let rest = words.collect::<Vec<_>>().join(" ").replace(" =", "=").replace("= ", "=");
        let numbers =
            rest.split_whitespace().map(|word| word.rsplit('=').next().unwrap_or(word).parse());
        let choices =
            numbers.collect::<nimwit::Result<Vec<Int>>>().map_err(|error| error.to_string())?;
        let play = |part: usize| {
            self.position.play(part, name, &choices).map_err(|error| error.to_string())
        };
        if let Some(part) = part.or((!self.is_sum()).then_some(1)) {
            return play(part.wrapping_sub(1));
        }
        let mut legal = (0..self.position.parts().len()).filter_map(|part| play(part).ok());
        let first = legal.next().map_or_else(
            || play(0).map_err(|why| format!("it is legal in no part; in the first, {why}")),
            Ok,
        )?;
        match legal
            .any(|other| self.position.parts()[other.part] != self.position.parts()[first.part])
        {
            true => Err(format!("say in which part, as in `{}`", self.typed(&first))),
            false => Ok(first),
        }
    }
}
