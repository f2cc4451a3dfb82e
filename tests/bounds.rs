//! The interval analysis of the IR, against the evaluator.

use base::budget::Meter;
use base::{Argument, Int};
use generator::check;
use ir::{Bound, Magnitudes};
use rules::interval::End;
use rules::model::Rules;
use rules::problem::Sizes;
use rules::{Env, Game, Type};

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
