//! The `count` command.

use super::arguments::Count;
use super::failure::Result;
use super::output::say;
use nimwit::{Int, Outcome, Setup};
use serde_json::json;

pub fn run(arguments: &Count) -> Result {
    let (outcome, kind) =
        if arguments.winning { (Outcome::Win, "winning") } else { (Outcome::Lose, "losing") };
    let game = arguments.rules.setup(Setup::set)?.build()?;
    let heaps = arguments.rules.heaps(&game);
    if heaps.is_none() {
        arguments.rules.note_idle_length(&game);
    }
    let solver = arguments.rules.solver(&game, arguments.exact)?;
    let parts = heaps.unwrap_or(1);
    let nimwit::Count { count, sum, basis, tested, .. } =
        solver.count_sums(parts, &arguments.area.region(), outcome, arguments.sum.as_deref())?;
    if arguments.rules.json {
        let sum = sum.as_ref().map(Int::to_string);
        return say!(
            "{}",
            json!({"count": count.to_string(), "sum": sum, "basis": basis.as_str(), "tested": tested})
        );
    }
    let tested = tested.map_or(String::new(), |extent| format!(", not proved: the rule {extent}"));
    say!(
        "{count} {kind} position{} ({basis}{tested})",
        if count == Int::from(1) { "" } else { "s" }
    )?;
    sum.map_or(Ok(()), |sum| say!("sum {sum}"))
}
