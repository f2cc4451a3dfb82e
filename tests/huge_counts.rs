//! Regions whose bounds have hundreds of digits, against closed forms.

use crate::support::{builtin, solver};
use dashu_int::UBig;
use dashu_int::ops::SquareRoot;
use nimwit::{CountOptions, Int, Outcome, Question, Region, Verdict};

fn power_of_ten(exponent: usize) -> UBig {
    UBig::from(10u8).pow(exponent)
}

fn int(number: &UBig) -> Int {
    number.to_string().parse().unwrap()
}

/// Wythoff's lost positions are (0, 0) and both orders of `(floor(k phi), floor(k phi^2))`.
/// This is how many `k` above 0 have `k phi < n`.
fn lower_piles_below(n: &UBig) -> UBig {
    // 1 / phi = (sqrt(5) - 1) / 2
    ((n.sqr() * 5u8).sqrt() - n) / 2u8
}

/// How many `k` above 0 have `k phi^2 < n`. The two sequences share out the numbers from 1.
fn upper_piles_below(n: &UBig) -> UBig {
    n - 1u8 - lower_piles_below(n)
}

#[test]
fn wythoff_is_counted_by_the_golden_ratio() {
    let solver = solver(&builtin("wythoff"));
    for exponent in [1, 2, 30, 500] {
        let most = power_of_ten(exponent);
        let expected = upper_piles_below(&(&most + 1u8)) * 2u8 + 1u8;
        let found =
            solver.count(&Region::up_to(int(&most)), &CountOptions::new(Outcome::Lose)).unwrap();
        assert_eq!(found.count, int(&expected), "up to 1e{exponent}");
    }
}

#[test]
fn a_filter_may_compare_with_a_huge_constant() {
    let region = Region::up_to(int(&power_of_ten(500))).only("a < 1e400 and a < b");
    let found =
        solver(&builtin("wythoff")).count(&region, &CountOptions::new(Outcome::Lose)).unwrap();
    assert_eq!(found.count, int(&lower_piles_below(&power_of_ten(400))));
}

#[test]
fn binary_bounds_may_be_huge() {
    let side = UBig::ONE << 1600;
    let region = Region::up_to(int(&(&side - 1u8)));
    let found = solver(&builtin("three-pile-nim"))
        .count(&region, &CountOptions::new(Outcome::Lose))
        .unwrap();
    assert_eq!(found.count, int(&side.sqr()));
}

#[test]
#[ignore = "long"]
fn the_smallest_counterexample_may_be_huge() {
    let least = power_of_ten(499);
    let region = Region::up_to(int(&power_of_ten(500))).only("a >= 1e499 and a <= b");
    let check = solver(&builtin("wythoff")).check("a <= b", Question::Outcome, &region).unwrap();
    assert_eq!(check.verdict, Verdict::Refuted);
    // The first lost position of the region is `(floor(k phi), floor(k phi) + k)`.
    let k = lower_piles_below(&least) + 1u8;
    let lower = ((k.sqr() * 5u8).sqrt() + &k) / 2u8;
    assert_eq!(check.counterexample, Some(vec![int(&lower), int(&(&lower + k))]));
}
