//! The interval analysis of the IR, against the evaluator and against play.

use base::budget::Meter;
use base::{Argument, Int};
use generator::check;
use ir::{Bound, Magnitudes};
use rules::interval::End;
use rules::model::Rules;
use rules::problem::Sizes;
use rules::{Env, Game, Type};
use strategy::Walk;

fn magnitudes<'a>(game: &Game, rules: &'a Rules) -> Magnitudes<'a> {
    let sizes = Sizes::new(game.problem(), rules, &Meter::ample()).unwrap();
    Magnitudes::new(rules, &sizes, game.lacks_length(), 18)
}

fn covers(bound: &Bound, number: &Int) -> bool {
    (&bound.range.low..=&bound.range.high).contains(&&End::At(number.clone()))
}

#[test]
fn the_value_of_a_formula_is_within_its_bound() {
    let game = Game::parse("state p[]  limits len(p) <= 4 and all(x <= 12 for x in p)").unwrap();
    let (shortest, meter) = (game.rules_of_length(2).unwrap(), Meter::ample());
    let mut bounded = 0;
    check(0..1500, |_, mut random| {
        let text = random.number(2);
        let Ok(formula) = game.expression(Argument::Claim, &text, Type::Number, &meter) else {
            return;
        };
        let Ok(bound) = magnitudes(&game, &shortest).of(&formula) else { return };
        for _ in 0..20 {
            let length = 2 + random.below(3);
            let state: Vec<_> = (0..length).map(|_| random.below(13).into()).collect();
            let rules = game.rules_of_length(length).unwrap();
            if let Ok(value) = Env::at(&rules, &state).value(&formula, &meter) {
                assert!(covers(&bound, &value), "{text} is {value} at {state:?}, not in {bound:?}");
                bounded += usize::from(bound.high().is_finite());
            }
        }
    });
    assert!(bounded > 10_000, "{bounded}");
}

#[test]
fn play_stays_within_the_bounds_of_the_states() {
    let meter = Meter::ample();
    let mut bounded = 0;
    check(0..300, |seed, mut random| {
        let problem =
            if seed % 2 == 0 { random.problem_to_search() } else { random.problem_on_lists() };
        let Ok(game) = Game::parse(&problem.rules) else { return };
        let mut bounds = magnitudes(&game, game.any_rules());
        // A ceiling is no bound: the program checks it as it runs.
        let Ok(ceilings) = bounds.play() else { return };
        for (_, start) in &problem.cases {
            let Ok(position) = game.position(start) else { continue };
            let mut next = position.parts().first().cloned();
            for _ in 0..12 {
                let Some(state) = next.take() else { break };
                let values = bounds.variables.iter().zip(game.values(&state)).enumerate();
                for (variable, (bound, values)) in values {
                    let is_within = values.iter().all(|value| covers(bound, value))
                        && End::At(values.len().into())
                            <= bound.length.clone().max(End::At(Int::ONE));
                    let has_ceiling = ceilings.iter().any(|(open, _)| *open == variable);
                    assert!(is_within || has_ceiling, "{state:?}, {bound:?} in\n{}", problem.rules);
                    bounded += usize::from(!has_ceiling);
                }
                let mut walk = Walk::new(game.rules_for(&state).unwrap(), &state, &meter).unwrap();
                let mut parts = Vec::new();
                while parts.len() < 50 && walk.advance(|_| Ok(true), &meter).unwrap_or(false) {
                    parts.extend(walk.result().parts().map(|(part, _)| part.to_vec()));
                }
                next = (!parts.is_empty()).then(|| random.pick(&parts));
            }
        }
    });
    assert!(bounded > 10_000, "{bounded}");
}
