//! The values so far as bytes, from which a later run goes on. `docs/formats.md` describes them.

use super::HeapGame;
use super::sequence::{Sequence, Stored, Values};
use crate::{Error, Result};
use std::time::{Duration, Instant};

const MAGIC: &str = "nimwit checkpoint ";
const FORMAT: &str = "1";
const LEAST_INTERVAL: Duration = Duration::from_millis(500);

type Write = Box<dyn FnMut(&[u8]) -> std::io::Result<()> + Send>;

/// Writes checkpoints now and then.
pub(super) struct Saver {
    write: Write,
    saved: usize,
    due: Instant,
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
    pub(super) fn save(&mut self, game: &HeapGame, values: &Values, now: bool) -> Result<()> {
        let started = Instant::now();
        if values.len() == self.saved || !(now || started >= self.due) {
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
        (self.write)(&bytes).map_err(|error| Error::from(error).at("writing the checkpoint"))?;
        // Saving takes at most a twentieth of the time.
        (self.saved, self.due) =
            (values.len(), Instant::now() + LEAST_INTERVAL.max(20 * started.elapsed()));
        Ok(())
    }
}

fn read(game: &HeapGame, bytes: &[u8]) -> Result<Stored> {
    let rest = bytes
        .strip_prefix(MAGIC.as_bytes())
        .ok_or_else(|| Error::input("this is not a nimwit checkpoint"))?;
    if !rest.starts_with(format!("{FORMAT}\n").as_bytes()) {
        return Err(Error::input(format!(
            "the checkpoint is damaged, or of a later format than {FORMAT}"
        )));
    }
    let damaged = || Error::input("the checkpoint is damaged: its checksum or its length is wrong");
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
        return Err(Error::input("the checkpoint belongs to another game"));
    }
    let fits = |width: &usize| {
        data.len() % width == 0
            && sizes == format!("heaps={} bytes={width}", data.len() / width).as_bytes()
    };
    Ok(match [1, 2, 4].into_iter().find(fits).ok_or_else(damaged)? {
        1 => Stored::Bytes(data.to_vec()),
        2 => {
            Stored::Pairs(data.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect())
        }
        _ => {
            Stored::Quads(data.as_chunks().0.iter().map(|&quad| u32::from_le_bytes(quad)).collect())
        }
    })
}

impl Sequence {
    /// Goes on from a checkpoint, if there is one, and from now on hands new ones to `write`.
    pub(crate) fn keep_checkpoints(&mut self, saved: Option<&[u8]>, write: Write) -> Result<()> {
        if let Some(bytes) = saved {
            self.adopt(read(self.game(), bytes)?);
        }
        let saved = if saved.is_some() { self.values().len() } else { 0 };
        self.saver = Some(Saver { write, saved, due: Instant::now() + LEAST_INTERVAL });
        Ok(())
    }
}
