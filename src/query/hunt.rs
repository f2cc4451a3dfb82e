//! Watches the values of a take-and-break game for a period, as they are computed.

use super::finding::{Finding, Support};
use crate::Result;
use crate::budget::Meter;
use crate::heaps::Sequence;
use crate::kernel::Period;
use crate::language::model::Rules;
use crate::strategy::{HeapRule, Rule};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Hunt {
    /// How many heaps there will be at the next look.
    next_look: usize,
    pub(super) finding: Option<Arc<Finding>>,
}

impl Finding {
    pub(super) fn periodic(rules: &Arc<Rules>, period: Period, meter: &Meter) -> Self {
        let rule = Arc::new(Rule::Heap(HeapRule::periodic(rules.clone(), &period, meter)));
        Self { rule, grundy: true, support: Support::Period(period) }
    }
}

impl Hunt {
    /// Works until `length` heaps are known, or a period is proved.
    pub(super) fn extend(
        &mut self,
        rules: &Arc<Rules>,
        heaps: &mut Sequence,
        length: usize,
        meter: &Meter,
    ) -> Result<()> {
        while self.finding.is_none() && heaps.values().len() < length {
            // A table asks for one heap after another, and the kernels want longer runs.
            let run = heaps.values().len() + (heaps.values().len() / 64).min(4096);
            heaps.extend(length.max(run).min(self.next_look), meter)?;
            if heaps.values().len() >= self.next_look {
                self.look(rules, heaps, meter);
            }
        }
        Ok(())
    }

    /// A proof with splits needs twice the heaps in which the period shows, so looking each time
    /// they grow by half sees it coming, and the work stops at the very heap that completes it.
    fn look(&mut self, rules: &Arc<Rules>, heaps: &Sequence, meter: &Meter) {
        let (game, values) = (heaps.game(), heaps.values());
        let (length, splits) = (values.len(), !game.splitting.is_empty());
        self.next_look = length + length / if splits { 2 } else { 8 } + 8;
        let Some(period) =
            values.recurrence(if splits { length / 8 } else { game.largest_take() }.max(1))
        else {
            return;
        };
        let preperiod = (0..length - period)
            .rfind(|&heap| values.get(heap) != values.get(heap + period))
            .map_or(0, |last| last + 1);
        match Period::prove(game, values, preperiod, period) {
            Some(period) => self.finding = Some(Arc::new(Finding::periodic(rules, period, meter))),
            None => {
                self.next_look = Period::heaps_needed(game, preperiod, period)
                    .map_or(self.next_look, |needed| needed.clamp(length + 1, self.next_look))
            }
        }
    }
}
