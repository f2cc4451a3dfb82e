//! Keeping the work on a take-and-break game between runs.

use super::Solver;
use crate::Result;
use crate::report::{WRONG_CHECKPOINT, rests_on_checkpoint};
use base::error::Misuse;
use std::sync::atomic::Ordering::Relaxed;

impl Solver {
    /// For a take-and-break game: goes on from the checkpoint `saved`, if there is one, and hands a
    /// new one to `write` now and then during long work, and at [`Solver::save_checkpoint`].
    /// `write` should replace the old one atomically. A damaged or foreign checkpoint is an error.
    ///
    /// Nothing is proved from values that were only read. Searched answers may rest on them, and
    /// [`Solver::caveats`] then says so.
    pub fn keep_checkpoints(
        &self,
        saved: Option<&[u8]>,
        write: impl FnMut(&[u8]) -> std::io::Result<()> + Send + 'static,
    ) -> Result<()> {
        let length = self.game().rules().map_err(|_| Misuse::NotAHeapGame)?.length;
        let meter = &self.meter();
        let is_sound = self.with_engine(length, meter, |engine| {
            let heaps = engine.known.search.heaps_mut().ok_or(Misuse::NotAHeapGame)?;
            heaps.keep_checkpoints(saved, Box::new(write), meter)
        })?;
        self.shared.has_wrong_checkpoint.store(!is_sound, Relaxed);
        Ok(())
    }

    /// Writes a checkpoint now, if they are kept and there is something new.
    pub fn save_checkpoint(&self) -> Result<()> {
        let mut engines = self.engines();
        engines
            .values_mut()
            .filter_map(|engine| engine.known.search.heaps_mut())
            .try_for_each(|heaps| heaps.save())
    }

    /// What a person should know about the answers so far, beside their basis: a sentence for each thing.
    pub fn caveats(&self) -> Vec<String> {
        let is_wrong = self.shared.has_wrong_checkpoint.load(Relaxed);
        let mut caveats = Vec::from_iter(is_wrong.then(|| WRONG_CHECKPOINT.to_owned()));
        caveats.extend(self.shared.samples.get().into_iter().flatten().cloned());
        for engine in self.engines().values() {
            let heaps = engine.known.search.trusted_heaps();
            caveats.extend((heaps > 0).then(|| rests_on_checkpoint(heaps)));
        }
        caveats
    }
}
