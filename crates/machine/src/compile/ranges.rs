//! Interval arithmetic on machine words, which shows where an operation needs no check.

use rules::operator::Binary;

/// The least and the greatest value.
pub(super) type Range = [i64; 2];
pub(super) const ANY: Range = [i64::MIN, i64::MAX];

pub(super) fn meet(a: Range, b: Range) -> Range {
    [a[0].max(b[0]), a[1].min(b[1])]
}

pub(super) fn join(a: Range, b: Range) -> Range {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// The bits of a number that is not negative.
pub(super) fn bit_length(number: i64) -> u32 {
    i64::BITS - number.leading_zeros()
}

/// What an operator gives where it does not fail, and whether it never does.
pub(super) fn result(op: Binary, a: Range, b: Range) -> (Range, bool) {
    use Binary::*;
    // For an operator that is monotone in each operand.
    let corners = |b: Range, apply: fn(i128, i128) -> i128| {
        let all = a.map(|a| b.map(|b| apply(a.into(), b.into())));
        let (least, most) = (all.as_flattened().iter().min(), all.as_flattened().iter().max());
        let ends = [least, most].map(|end| end.copied().unwrap_or(0));
        let clamped = ends.map(|end| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        (clamped, clamped.map(i128::from) == ends)
    };
    let is_natural = |range: Range| range[0] >= 0;
    match op {
        Add => corners(b, |a, b| a + b),
        Sub => corners(b, |a, b| a - b),
        Mul => corners(b, |a, b| a * b),
        Shl if b[0] >= 0 && b[1] <= 62 => corners(b, |a, b| a << b),
        Shr if b[0] >= 0 && b[1] <= 63 => corners(b, |a, b| a >> b),
        Div if b[0] > 0 => corners(b, i128::div_euclid),
        Mod if b[0] > 0 => ([0, b[1] - 1], true),
        Shl if is_natural(a) => ([0, i64::MAX], false),
        Shr if is_natural(a) => ([0, a[1]], false),
        And | BitAnd => {
            let most = [a, b].into_iter().filter(|it| is_natural(*it)).map(|it| it[1]).min();
            (most.map_or(ANY, |most| [0, most]), true)
        }
        Or | BitOr | BitXor if is_natural(a) && is_natural(b) => {
            ([0, i64::MAX >> (63 - bit_length(a[1] | b[1]))], true)
        }
        Or | BitOr | BitXor => (ANY, true),
        Eq | Ne | Lt | Le | Gt | Ge | Divides => ([0, 1], op != Divides),
        Shl | Shr | Div | Mod | Pow => (ANY, false),
    }
}

/// What is left of the first range where a comparison with a number of the second holds. It may be empty.
pub(super) fn narrowed(op: Binary, a: Range, b: Range) -> Range {
    const EMPTY: Range = [1, 0];
    match op {
        Binary::Eq => meet(a, b),
        Binary::Le => meet(a, [i64::MIN, b[1]]),
        Binary::Ge => meet(a, [b[0], i64::MAX]),
        Binary::Lt => b[1].checked_sub(1).map_or(EMPTY, |most| meet(a, [i64::MIN, most])),
        Binary::Gt => b[0].checked_add(1).map_or(EMPTY, |least| meet(a, [least, i64::MAX])),
        _ if b == [a[0]; 2] => narrowed(Binary::Gt, a, b),
        _ if b == [a[1]; 2] => narrowed(Binary::Lt, a, b),
        _ => a,
    }
}

/// A multiplier and a shift that divide every number from 0 to `most`, by Granlund and Montgomery's method.
pub(super) fn reciprocal(divisor: i64, most: i64) -> Option<[i64; 2]> {
    let shift = bit_length(most) + bit_length(divisor);
    let multiplier = i64::try_from((1i128 << shift) / i128::from(divisor) + 1).ok()?;
    (shift < 64 && multiplier.checked_mul(most).is_some()).then_some([multiplier, shift.into()])
}

#[cfg(test)]
mod tests {
    use super::*;

    const ENDS: [i64; 13] =
        [i64::MIN, -(1 << 32), -7, -1, 0, 1, 2, 6, 62, 63, 64, 1 << 32, i64::MAX];

    /// Each range, with each of the ends within it.
    fn samples() -> Vec<(Range, i64)> {
        let count = ENDS.len();
        let within = |low: usize, high: usize| {
            (low..=high).map(move |at| ([ENDS[low], ENDS[high]], ENDS[at]))
        };
        (0..count).flat_map(|low| (low..count).flat_map(move |high| within(low, high))).collect()
    }

    #[test]
    fn ranges_hold_every_result_and_every_operand_that_passes_a_test() {
        let has = |range: Range, number| (range[0]..=range[1]).contains(&number);
        let samples = samples();
        for &op in Binary::ALL {
            for (&(left, a), &(right, b)) in
                samples.iter().flat_map(|a| samples.iter().map(move |b| (a, b)))
            {
                let (range, is_sure) = result(op, left, right);
                let real = op.apply_small(a, b);
                assert!(real.map_or(!is_sure, |it| has(range, it)), "{left:?} {op:?} {right:?}");
                if op.opposite().is_some() && real == Some(1) {
                    assert!(has(narrowed(op, left, right), a), "{left:?} {op:?} {right:?}");
                }
            }
        }
    }

    #[test]
    fn a_reciprocal_divides() {
        for divisor in (3..200).chain([1_000_003, i32::MAX.into()]) {
            for most in [1, 255, 1000, 16_000_000, i32::MAX.into()] {
                let [multiplier, shift] = reciprocal(divisor, most).unwrap();
                let last = most / divisor * divisor;
                for number in (0..most.min(600)).chain([(last - 1).max(0), last, most]) {
                    assert_eq!((number * multiplier) >> shift, number / divisor);
                }
            }
        }
        assert_eq!(reciprocal(7, 1 << 40), None);
    }
}
