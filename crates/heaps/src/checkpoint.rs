//! The values so far as bytes, from which a later run goes on. `docs/formats.md` describes them.

use super::HeapGame;
use super::values::{Storage, Values};
use base::budget::Meter;
use base::error::{Place, Stored as Unreadable};
use base::{Error, Result};
use std::time::Duration;

const MAGIC: &str = "nimwit checkpoint ";
const FORMAT: &str = "1";
const LEAST_INTERVAL: Duration = Duration::from_millis(500);

/// Saving waits this many times as long as it took, so that it has little of the time.
const REST_AFTER_SAVING: u32 = 20;

pub(super) type Write = Box<dyn FnMut(&[u8]) -> std::io::Result<()> + Send>;

/// Writes checkpoints now and then.
pub(super) struct Saver {
    write: Write,
    pub(super) saved: usize,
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
    pub(super) fn new(write: Write) -> Self {
        Self { write, saved: 0, due: None }
    }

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

pub(super) fn read(game: &HeapGame, bytes: &[u8]) -> Result<Storage> {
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
