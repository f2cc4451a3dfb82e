//! The functions that look at a list, or at a number, in another way. Each gives a list.

use super::types::Type;
use base::budget::Meter;
use base::numbers::prime_factors;
use base::{Int, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    /// Each value once, ascending.
    Distinct,
    /// How often each of those occurs.
    Counts,
    /// Each element less the one before it.
    Gaps,
    /// The lengths of the stretches of equal elements.
    Runs,
    /// Only those of one value.
    RunsOf,
    /// Of the absolute value, ascending and with repeats. 0 has none.
    PrimeFactors,
}

impl View {
    pub const ALL: [Self; 6] =
        [Self::Distinct, Self::Counts, Self::Gaps, Self::Runs, Self::RunsOf, Self::PrimeFactors];

    pub fn text(self) -> &'static str {
        match self {
            Self::Distinct => "distinct",
            Self::Counts => "counts",
            Self::Gaps => "gaps",
            Self::Runs | Self::RunsOf => "runs",
            Self::PrimeFactors => "prime_factors",
        }
    }

    pub fn takes(self) -> &'static [Type] {
        match self {
            Self::RunsOf => &[Type::List, Type::Number],
            Self::PrimeFactors => &[Type::Number],
            _ => &[Type::List],
        }
    }

    /// It ignores the argument that it does not take.
    pub fn apply(self, list: &[Int], number: &Int, meter: &Meter) -> Result<Vec<Int>> {
        meter.tick(list.len())?;
        meter.afford(2 * size_of_val(list))?;
        let lengths = |list: &[Int]| list.chunk_by(Int::eq).map(|run| run.len().into()).collect();
        let ascending = || {
            let mut copy = list.to_vec();
            sort(&mut copy, meter).map(|()| copy)
        };
        Ok(match self {
            Self::Distinct => ascending()?.chunk_by(Int::eq).map(|run| run[0].clone()).collect(),
            Self::Counts => lengths(&ascending()?),
            Self::Gaps => list.windows(2).map(|pair| &pair[1] - &pair[0]).collect(),
            Self::Runs => lengths(list),
            Self::RunsOf => {
                let runs = list.chunk_by(Int::eq).filter(|run| run[0] == *number);
                runs.map(|run| run.len().into()).collect()
            }
            Self::PrimeFactors => prime_factors(number, meter)?,
        })
    }
}

pub(crate) fn sort(numbers: &mut [Int], meter: &Meter) -> Result<()> {
    const COMPARISONS_PER_STEP: usize = 4;
    meter.tick(numbers.len() * numbers.len().max(1).ilog2() as usize / COMPARISONS_PER_STEP)?;
    numbers.sort();
    Ok(())
}
