//! The `count` command.

use super::failure::Result;
use super::load::{self, region};
use super::output::{self, say};
use arguments::Count;
use nimwit::{CountOptions, Int, Outcome, Setup};

pub fn run(arguments: &Count) -> Result {
    let (wanted, kind, scored) = match &arguments.score {
        Some(score) => {
            (CountOptions::with_score(score.clone()), "", format!(" with the score {score}"))
        }
        None if arguments.all => (CountOptions::all(), "", String::new()),
        None if arguments.drawn => (CountOptions::new(Outcome::Draw), "drawn ", String::new()),
        None if arguments.winning => (CountOptions::new(Outcome::Win), "winning ", String::new()),
        None => (CountOptions::new(Outcome::Lose), "losing ", String::new()),
    };
    let game = load::setup(&arguments.rules, Setup::set)?.build()?;
    let heaps = load::heaps(&arguments.rules, &game);
    if heaps.is_none() {
        load::note_idle_length(&arguments.rules, &game);
    }
    let solver = load::solver(&arguments.rules, &game, arguments.exact)?;
    let options = wanted.sum(arguments.sum.as_deref()).parts(heaps.unwrap_or(1));
    let counted =
        solver.count(&region(&arguments.area.max, &arguments.area.condition), &options)?;
    if arguments.rules.json {
        return output::json(&counted);
    }
    let nimwit::Count { count, sum, basis, tested, .. } = counted;
    let tested = tested.map_or(String::new(), |extent| format!(", not proved: the rule {extent}"));
    say!(
        "{count} {kind}position{}{scored} ({basis}{tested})",
        if count == Int::from(1) { "" } else { "s" }
    )?;
    sum.map_or(Ok(()), |sum| say!("sum {sum}"))
}
