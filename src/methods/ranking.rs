//! The measures that a game's moves are likely to lower. The kernel checks each that is tried.

use crate::budget::Meter;
use crate::kernel::Measure;
use crate::language::{Constants, Rules};
use crate::{Int, Result};

/// Weights for two of the first few numbers.
const PAIRS: [(i64, i64); 6] = [(1, -1), (2, 1), (3, 2), (3, 1), (5, 2), (4, 1)];
const PAIRED_SLOTS: usize = 4;

/// The likeliest first. The list comes round several times, since a measure may only be of use after another.
pub(super) fn likely_measures(rules: &Rules, meter: &Meter) -> Result<Vec<Measure>> {
    let width = rules.width;
    let weighted = |weight: &dyn Fn(usize) -> i64| (0..width).map(weight).collect::<Vec<_>>();
    let mut all = vec![weighted(&|slot| rules.given.contains(&slot).into()), weighted(&|_| 1)];
    for variable in 0..rules.variables.len() {
        all.push(weighted(&|slot| rules.layout.slots(variable).contains(&slot).into()));
    }
    all.push(weighted(&|slot| slot as i64));
    all.push(weighted(&|slot| (width - 1 - slot) as i64));
    all.push(weighted(&|_| -1));
    for chosen in 0..width {
        all.extend([1, -1].map(|sign| weighted(&|slot| if slot == chosen { sign } else { 0 })));
    }
    for first in 0..width.min(PAIRED_SLOTS) {
        for second in (0..width.min(PAIRED_SLOTS)).filter(|&second| second != first) {
            for (first_weight, second_weight) in PAIRS {
                let mut weights = vec![0; width];
                weights[first] = first_weight;
                weights[second] = second_weight;
                all.push(weights);
            }
        }
    }

    // A number that climbs towards a limit needs a constant above every limit in the rules.
    let largest = Constants::of_rules(rules, meter)?.0.pop_last().unwrap_or_default();
    let ceiling = &largest.max(width.max(1).into()) * &Int::of(4);
    let measure = |weights: &Vec<i64>| {
        let climbs = weights.iter().any(|&weight| weight < 0);
        Measure {
            weights: weights.clone(),
            constant: if climbs { ceiling.clone() } else { Int::ZERO },
        }
    };
    Ok(all.iter().cycle().take(all.len() * width.clamp(2, 8)).map(measure).collect())
}
