//! Hold-out validation: compares the guesses with each new table, and attacks those that predicted one.

use super::attack::{Attack, Flaw, Regressions};
use super::examples::Example;
use super::{Finding, Guess, Knowledge, Method, Reach, Reason, Tested};
use base::budget::Meter;
use base::error::Recover;
use base::outcome::{Tally, Value};
use base::{Int, Outcome, Question, Result};
use kernel::{Form, Scope};
use search::{ABSENT, Table};

/// An automaton is attacked once it fits a table this many times larger than its own, and this large.
const HELD_OUT_FACTOR: usize = 8;
const LEAST_CELLS: usize = 200;

pub struct Testing(pub Question);

fn is_due(guess: &Guess, table: &Table) -> bool {
    matches!(guess.rule.scope(), Scope::EveryState) && guess.fits < table.values.len()
}

impl Method for Testing {
    fn is_ready(&self, known: &Knowledge) -> bool {
        let rule_search = known.rule_search(self.0);
        rule_search
            .table
            .as_ref()
            .is_some_and(|table| rule_search.guesses.iter().any(|guess| is_due(guess, table)))
    }

    fn step(&mut self, known: &mut Knowledge, meter: &Meter) -> Result<()> {
        let rule_search = known.rule_search_mut(self.0);
        let Some(table) = &rule_search.table else { return Ok(()) };
        let Some(index) = rule_search.guesses.iter().position(|guess| is_due(guess, table)) else {
            return Ok(());
        };
        match test(&mut rule_search.guesses[index], table, meter)? {
            Some(flaw) => rule_search.reject(index, Reason::Flaw(flaw)),
            None => rule_search.guesses[index].fits = table.values.len(),
        }
        Ok(())
    }
}

/// Brings a guess's evidence up to date with a table, unless it is found to be wrong.
fn test(guess: &mut Guess, table: &Table, meter: &Meter) -> Result<Option<Flaw>> {
    let rule = guess.rule.clone();
    let fits = |state: &[Int], value: &Value| match (rule.form(), value) {
        // Running the automaton on a value is far quicker than finding the value that it gives.
        (Form::Automaton(set, ..), Value::Nimber(nimber)) => {
            set.contains(&[state, std::slice::from_ref(nimber)].concat(), meter)
        }
        _ => Ok(rule
            .value(state, table.question, meter)
            .or_obstacle()?
            .is_ok_and(|claimed| claimed == *value)),
    };
    if let Some((state, value)) = table.disagreement(fits, meter)? {
        return Ok(Some(Flaw::WrongAt(Example { state, value })));
    }
    let present = table.values.iter().filter(|&&value| value != ABSENT);
    let searched = Tally::of(present.map(|&value| Outcome::lost_if(value == 0)));
    let most = Int::from(table.side - 1);
    let has_foretold = |cells: usize| {
        table.values.len() >= cells.saturating_mul(HELD_OUT_FACTOR)
            && searched.total() >= LEAST_CELLS
    };
    let (attacked, largest) = match guess.conjecture().and_then(|finding| finding.tested()) {
        Some(tested) if tested.searched.total() < searched.total() => {
            (tested.attacked, tested.largest.clone())
        }
        None if guess.attack_result.is_none() && guess.learned_from.is_some_and(has_foretold) => {
            let mut attack = Attack::new(rule.rules(), None, Regressions::default(), meter)?;
            attack.note_box(&rule, &most, meter)?;
            let flaw = match attack.run(&rule, &most, policy::ATTACK, meter)? {
                Some(flaw) => Some(flaw),
                None => attack.gap_in_rules(&rule, meter)?,
            };
            match flaw {
                Some(flaw) if flaw.is_refutation() => return Ok(Some(flaw)),
                Some(flaw) => {
                    guess.attack_result = Some(Err(flaw));
                    return Ok(None);
                }
                None => (attack.tally, attack.largest.clone()),
            }
        }
        _ => return Ok(None),
    };
    let tested = Tested { reach: Reach::Box(most), searched, attacked, largest };
    guess.attack_result = Some(Ok(Finding::conjectured(rule, Some(tested))));
    Ok(None)
}
