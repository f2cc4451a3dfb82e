//! Counts sums of several parts by XOR convolution of the histogram of their Grundy values.

use super::Totals;
use base::budget::{Lease, Meter};
use base::error::Limit;
use base::{Int, Outcome, Result};
use kernel::{HeapValues, Repetition};

/// For each Grundy value, the parts that have it. Its length is a power of two.
pub struct Histogram {
    by_value: Vec<Totals>,
    lease: Lease,
}

impl Default for Histogram {
    fn default() -> Self {
        Self { by_value: vec![Totals::default()], lease: Lease::default() }
    }
}

impl Histogram {
    pub fn add(&mut self, value: &Int, parts: Totals, meter: &Meter) -> Result<()> {
        let value = u32::try_from(value).map_err(|_| Limit::TooManyPositions)? as usize;
        if value >= self.by_value.len() {
            let length = value.saturating_add(1).checked_next_power_of_two().unwrap_or(usize::MAX);
            self.lease.cover(length.saturating_mul(size_of::<Totals>()), meter)?;
            self.by_value.resize(length, Totals::default());
        }
        let totals = &mut self.by_value[value];
        totals.count = &totals.count + &parts.count;
        totals.sum = &totals.sum + &parts.sum;
        Ok(())
    }

    /// The heaps from `least` to `most` of a game with a period.
    pub fn of_period(
        table: &HeapValues,
        Repetition { preperiod, period }: Repetition,
        least: usize,
        most: &Int,
        meter: &Meter,
    ) -> Result<Self> {
        let mut histogram = Self::default();
        let start = preperiod.max(least);
        for heap in (least..start + period).map(Int::from).take_while(|heap| heap <= most) {
            meter.tick(4 + most.words())?;
            let mut count = Int::ONE;
            if heap >= start.into() {
                count = &count + &(most - &heap).div_mod(&period.into()).unwrap_or_default().0;
            }
            histogram.add(&table.value(&heap)?.into(), Totals { count, sum: Int::ZERO }, meter)?;
        }
        Ok(histogram)
    }

    /// The ordered sums of so many of these parts that have an outcome. Each part adds to the total.
    ///
    /// The Walsh–Hadamard transform turns the exclusive or of values into a product, and the mean
    /// of a transform is the entry for the value 0.
    pub fn sums(mut self, parts: usize, outcome: Outcome, meter: &Meter) -> Result<Totals> {
        self.transform(meter)?;
        let of_sums = |part: &Totals| -> Result<Totals> {
            let Some(others) = parts.checked_sub(1) else {
                return Ok(Totals { count: Int::ONE, sum: Int::ZERO });
            };
            meter.tick(8)?;
            let ways = part.count.power(&others.into(), meter)?;
            let sum = ways.times(&(&part.sum * &parts.into()), meter)?;
            Ok(Totals { count: ways.times(&part.count, meter)?, sum })
        };
        let mut added = Totals::default();
        for part in &self.by_value {
            added = added.combined(&of_sums(part)?, |a, b| a + b);
        }
        let bits = self.by_value.len().ilog2() as usize;
        let lost =
            Totals { count: added.count.shifted_right(bits), sum: added.sum.shifted_right(bits) };
        Ok(match outcome {
            Outcome::Lose => lost,
            Outcome::Draw => Totals::default(),
            Outcome::Win => of_sums(&self.by_value[0])?.combined(&lost, |all, lost| all - lost),
        })
    }

    fn transform(&mut self, meter: &Meter) -> Result<()> {
        for half in (0..self.by_value.len().ilog2()).map(|bit| 1 << bit) {
            for block in self.by_value.chunks_mut(2 * half) {
                let (low, high) = block.split_at_mut(half);
                for (low, high) in low.iter_mut().zip(high) {
                    meter.tick(2 + low.count.words())?;
                    (*low, *high) =
                        (low.combined(high, |a, b| a + b), low.combined(high, |a, b| a - b));
                }
            }
        }
        Ok(())
    }
}

impl Totals {
    fn combined(&self, other: &Self, by: fn(&Int, &Int) -> Int) -> Self {
        Self { count: by(&self.count, &other.count), sum: by(&self.sum, &other.sum) }
    }
}
