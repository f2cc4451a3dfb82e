//! The values so far as bytes, from which a later run goes on. `docs/formats.md` describes them.

use super::HeapGame;
use super::sequence::{Sequence, Storage, Values};
use base::budget::{Meter, Work};
use base::error::{Place, Stored as Unreadable};
use base::{Error, Result};
use std::sync::Arc;
use std::time::Duration;

const MAGIC: &str = "nimwit checkpoint ";
const FORMAT: &str = "1";
const LEAST_INTERVAL: Duration = Duration::from_millis(500);

/// Saving waits this many times as long as it took, so that it has little of the time.
const REST_AFTER_SAVING: u32 = 20;
/// The work spent on computing a checkpoint's first values again.
const RECOMPUTING: Work = 5_000_000;
/// How many later ones are compared with the values before them.
const SPOT_CHECKS: usize = 8;

type Write = Box<dyn FnMut(&[u8]) -> std::io::Result<()> + Send>;

/// Writes checkpoints now and then.
pub(super) struct Saver {
    write: Write,
    saved: usize,
    /// On the meter's clock. It is set when work begins.
    due: Option<Duration>,
}

fn game_line(game: &HeapGame) -> String {
    let list = |takes: &[usize]| takes.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
    let HeapGame { clearing, shrinking, splitting, unequal } = game;
    format!(
        "clear={} shrink={} split={} unequal={unequal}",
        list(clearing),
        list(shrinking),
        list(splitting)
    )
}

impl Saver {
    pub(super) fn save_if_due(
        &mut self,
        game: &HeapGame,
        values: &Values,
        meter: &Meter,
    ) -> Result<()> {
        let started = meter.now();
        if started >= *self.due.get_or_insert(started + LEAST_INTERVAL) {
            self.save(game, values)?;
            let took = meter.now().saturating_sub(started);
            self.due = Some(started + took + LEAST_INTERVAL.max(REST_AFTER_SAVING * took));
        }
        Ok(())
    }

    /// A checkpoint is never replaced by a shorter one.
    pub(super) fn save(&mut self, game: &HeapGame, values: &Values) -> Result<()> {
        if values.len() <= self.saved {
            return Ok(());
        }
        let width = values.0.width();
        let mut bytes =
            format!("{MAGIC}{FORMAT}\n{}\nheaps={} bytes={width}\n", game_line(game), values.len())
                .into_bytes();
        let start = bytes.len();
        bytes.reserve_exact(values.0.bytes().len() + 4);
        bytes.extend_from_slice(values.0.bytes());
        if cfg!(target_endian = "big") {
            bytes[start..].chunks_mut(width).for_each(<[u8]>::reverse);
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        (self.write)(&bytes)
            .map_err(|error| Error::from(error).within(Place::WritingCheckpoint))?;
        self.saved = values.len();
        Ok(())
    }
}

fn read(game: &HeapGame, bytes: &[u8]) -> Result<Storage> {
    let rest = bytes.strip_prefix(MAGIC.as_bytes()).ok_or(Unreadable::NotACheckpoint)?;
    if !rest.starts_with(format!("{FORMAT}\n").as_bytes()) {
        return Err(Unreadable::CheckpointFormat { known: FORMAT }.into());
    }
    let damaged = || Error::from(Unreadable::DamagedCheckpoint);
    let (content, _) = bytes
        .split_last_chunk()
        .filter(|(content, sum)| crc32fast::hash(content).to_le_bytes() == **sum)
        .ok_or_else(damaged)?;
    let [_, own_game, sizes, data] =
        content.splitn(4, |&byte| byte == b'\n').collect::<Vec<_>>()[..]
    else {
        return Err(damaged());
    };
    if own_game != game_line(game).as_bytes() {
        return Err(Unreadable::ForeignCheckpoint.into());
    }
    let fits = |width: &usize| {
        data.len() % width == 0
            && sizes == format!("heaps={} bytes={width}", data.len() / width).as_bytes()
    };
    Ok(match [1, 2, 4].into_iter().find(fits).ok_or_else(damaged)? {
        1 => Storage::Bytes(data.to_vec()),
        2 => Storage::Pairs(
            data.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect(),
        ),
        _ => Storage::Quads(
            data.as_chunks().0.iter().map(|&quad| u32::from_le_bytes(quad)).collect(),
        ),
    })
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

impl Sequence {
    /// Goes on from a checkpoint, if there is one, and from now on hands new ones to `write`.
    /// False if its values are seen to be wrong, and so are left aside.
    pub fn keep_checkpoints(
        &mut self,
        saved: Option<&[u8]>,
        write: Write,
        meter: &Meter,
    ) -> Result<bool> {
        let mut saver = Saver { write, saved: 0, due: None };
        let mut is_sound = true;
        if let Some(bytes) = saved {
            let stored = Values(Arc::new(read(self.game(), bytes)?));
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
