//! Interval analysis of the IR, by abstract interpretation.
//!
//! The one analysis picks a program's type of number, sizes its memo, estimates its work, and shows
//! where a machine's own operators will do.

mod analysis;
mod magnitudes;
mod reach;

pub use analysis::{Peaks, simplify};
use base::Int;
use base::budget::Meter;
pub use magnitudes::{LONGEST_ARRAY, Magnitudes};
pub use reach::{Play, Reach};
use rules::interval::{End, Interval};
use rules::operator::Binary;

/// No machine word holds a number of more bits, so such a bound is as good as none.
const MOST_BITS: usize = 130;

/// On a number, or on each element of a list and on its length, and that of its rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub range: Interval,
    pub length: End,
}

fn end(number: impl Into<Int>) -> End {
    End::At(number.into())
}

fn apply(op: Binary, a: &Interval, b: &Interval) -> Interval {
    let Interval { low, high } = a.binary_where_defined(op, b, &Meter::unlimited());
    let far = end(Int::ONE.shifted_left(MOST_BITS));
    Interval {
        low: if low < far.negated() { End::Below } else { low.min(far.clone()) },
        high: if high > far { End::Above } else { high.max(far.negated()) },
    }
}

/// The most that an operator gives, on natural numbers up to two ends.
fn at_most(op: Binary, a: &End, b: &End) -> End {
    apply(op, &Interval::up_to(a.clone()), &Interval::up_to(b.clone())).high
}

impl Bound {
    pub fn number(range: Interval) -> Self {
        Self { range, length: end(0) }
    }

    fn up_to(high: End) -> Self {
        Self::number(Interval::up_to(high))
    }

    fn anything() -> Self {
        Self { range: Interval::anything(), length: End::Above }
    }

    pub fn hull(self, other: Self) -> Self {
        Self { range: self.range.hull(other.range), length: self.length.max(other.length) }
    }

    fn hull_length(self, length: End) -> Self {
        Self { length: self.length.max(length), ..self }
    }

    fn is_natural(&self) -> bool {
        self.range.from(0).is_some()
    }

    /// The greatest absolute value.
    pub fn size(&self) -> End {
        self.range.abs().high
    }

    pub fn high(&self) -> f64 {
        self.range.high.as_float()
    }
}
