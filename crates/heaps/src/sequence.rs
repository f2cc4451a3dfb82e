//! A game's nim-sequence so far, which can be extended, saved and resumed.

use super::checkpoint::{self, Saver, Write};
use super::kernels::Kernels;
use super::values::{Storage, Values, with_values};
use super::{HeapGame, Value};
use base::Result;
use base::budget::{Activity, Lease, Meter, Work};
use fearless_simd::Level;
use std::sync::Arc;

/// The work spent on computing a checkpoint's first values again.
const RECOMPUTING: Work = 5_000_000;
/// How many later ones are compared with the values before them.
const SPOT_CHECKS: usize = 8;

/// The values of the heaps from 0 on.
pub struct Sequence {
    values: Values,
    /// How many of them were read from a checkpoint. All that follow rest on those.
    read: usize,
    kernels: Kernels,
    saver: Option<Saver>,
    lease: Lease,
}

impl Sequence {
    pub fn new(game: HeapGame) -> Self {
        Self::with_level(game, Level::new())
    }

    pub(super) fn with_level(game: HeapGame, level: Level) -> Self {
        let kernels = Kernels::new(game, level, 1);
        Self {
            values: Values(Arc::new(Storage::Bytes(Vec::new()))),
            read: 0,
            kernels,
            saver: None,
            lease: Lease::default(),
        }
    }

    pub fn game(&self) -> &HeapGame {
        &self.kernels.game
    }

    pub fn values(&self) -> &Values {
        &self.values
    }

    /// How many values were taken on trust from a checkpoint.
    pub fn read(&self) -> usize {
        self.read
    }

    /// The values, unless they rest on some that were only read.
    pub fn computed(&self) -> Option<&Values> {
        (self.read == 0).then_some(&self.values)
    }

    /// Goes on from stored values, of which there are more than are known.
    pub(super) fn adopt(&mut self, values: Values) {
        let highest = with_values!(&*values.0, values => values.iter().max().map_or(0, |value| value.index()));
        self.kernels.set_ceiling((highest + 1).next_power_of_two());
        self.read = values.len();
        self.values = values;
    }

    /// Starts again from heap 0, if any value was only read.
    pub fn discard_read(&mut self) {
        if self.read > 0 {
            self.kernels.set_ceiling(1);
            self.values = Values(Arc::new(Storage::Bytes(Vec::new())));
            self.read = 0;
        }
    }

    /// Works until `length` heaps are known. What is found is kept, even when the budget ends.
    pub fn extend(&mut self, length: usize, meter: &Meter) -> Result<()> {
        while self.values.len() < length {
            let known = self.values.len();
            meter.note(known, Activity::ComputingHeaps);
            meter.tick(16)?;
            // Room for this round, and for a copy if the values widen or are shared.
            let bytes = self.values.0.bytes().len();
            self.lease.cover(bytes + bytes / 4 + self.kernels.ceiling * 600, meter)?;
            let shared = Arc::strong_count(&self.values.0) > 1;
            meter.afford(if shared { bytes } else { 0 })?;
            let stored = Arc::make_mut(&mut self.values.0);
            if let Err(value) =
                with_values!(&mut *stored, values => self.kernels.extend(values, length))
            {
                meter.afford(if value >> (8 * stored.width()) > 0 { 2 * bytes } else { 0 })?;
                stored.push(value);
                self.kernels.set_ceiling(2 * self.kernels.ceiling);
            }
            if let Some(saver) = &mut self.saver {
                saver.save_if_due(&self.kernels.game, &self.values, meter)?;
            }
            let added = self.values.len().saturating_sub(known);
            meter.tick(self.kernels.steps_per_heap(known).saturating_mul(added))?;
        }
        Ok(())
    }

    /// Writes the checkpoint, if one is kept and there is something new.
    pub fn save(&mut self) -> Result<()> {
        self.saver.as_mut().map_or(Ok(()), |saver| saver.save(&self.kernels.game, &self.values))
    }

    /// Goes on from a checkpoint, if there is one, and from now on hands new ones to `write`.
    /// False if its values are seen to be wrong, and so are left aside.
    pub fn keep_checkpoints(
        &mut self,
        saved: Option<&[u8]>,
        write: Write,
        meter: &Meter,
    ) -> Result<bool> {
        let mut saver = Saver::new(write);
        let mut is_sound = true;
        if let Some(bytes) = saved {
            let stored = Values(Arc::new(checkpoint::read(self.game(), bytes)?));
            is_sound = self.seems_right(&stored, meter)?;
            if is_sound {
                saver.saved = stored.len();
                if stored.len() > self.values().len() {
                    self.adopt(stored);
                }
            }
        }
        self.saver = Some(saver);
        Ok(is_sound)
    }

    /// Computes the first values again, and tests a few later ones. A forgery could still pass.
    fn seems_right(&mut self, stored: &Values, meter: &Meter) -> Result<bool> {
        meter.attempt(RECOMPUTING, || self.extend(stored.len(), meter))?;
        let computed = self.values().len().min(stored.len());
        if (0..computed).any(|heap| self.values().get(heap) != stored.get(heap)) {
            return Ok(false);
        }
        let spot_check = || {
            let step = (stored.len() - computed).div_ceil(SPOT_CHECKS).max(1);
            for heap in (computed..stored.len()).rev().step_by(step) {
                if !follows(self.game(), stored, heap, meter)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        Ok(meter.attempt(RECOMPUTING, spot_check)? != Some(false))
    }
}

/// Whether a heap's value is the least that no move from it reaches.
fn follows(game: &HeapGame, values: &Values, heap: usize, meter: &Meter) -> Result<bool> {
    let stored = values.get(heap);
    let mut reached = rustc_hash::FxHashSet::default();
    if game.clearing.contains(&heap) {
        reached.insert(0);
    }
    meter.tick(game.shrinking.len() + game.splitting.len() * heap / 4)?;
    for total in game.shrinking.iter().filter(|&&take| take < heap).map(|take| heap - take) {
        reached.insert(values.get(total));
    }
    for total in game.splitting.iter().filter_map(|&take| heap.checked_sub(take)) {
        reached.extend(
            (1..=game.largest_small_part(total))
                .map(|part| values.get(part) ^ values.get(total - part)),
        );
    }
    Ok((0..).find(|value| !reached.contains(value)) == Some(stored))
}
