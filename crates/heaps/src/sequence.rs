//! A game's values so far.

use super::checkpoint::Saver;
use super::kernels::Kernels;
use super::{HeapGame, Value};
use base::Result;
use base::budget::{Activity, Lease, Meter};
use fearless_simd::Level;
use std::sync::Arc;

#[derive(Clone)]
pub(super) enum Storage {
    Bytes(Vec<u8>),
    Pairs(Vec<u16>),
    Quads(Vec<u32>),
}

/// Evaluates an expression with `$values` bound to the vector inside.
macro_rules! with_values {
    ($stored:expr, $values:ident => $body:expr) => {
        match $stored {
            Storage::Bytes($values) => $body,
            Storage::Pairs($values) => $body,
            Storage::Quads($values) => $body,
        }
    };
}

impl Storage {
    pub(super) fn bytes(&self) -> &[u8] {
        with_values!(self, values => bytemuck::cast_slice(values))
    }

    pub(super) fn width(&self) -> usize {
        fn of<T>(_: &[T]) -> usize {
            size_of::<T>()
        }
        with_values!(self, values => of(values))
    }

    /// Adds a value, in a wider type if it needs one.
    fn push(&mut self, value: usize) {
        match self {
            Storage::Bytes(values) if value > u8::MAX.into() => {
                *self = Storage::Pairs(values.iter().map(|&v| v.into()).collect())
            }
            Storage::Pairs(values) if value > u16::MAX.into() => {
                *self = Storage::Quads(values.iter().map(|&v| v.into()).collect())
            }
            _ => {}
        }
        with_values!(self, values => values.push(Value::of(value)));
    }
}

/// The values of the heaps from 0 on.
pub struct Sequence {
    values: Values,
    /// How many of them were read from a checkpoint. All that follow rest on those.
    read: usize,
    kernels: Kernels,
    pub(super) saver: Option<Saver>,
    lease: Lease,
}

/// The values of the first heaps, as they stood when this was taken.
#[derive(Clone)]
pub struct Values(pub(super) Arc<Storage>);

impl Values {
    #[expect(clippy::len_without_is_empty, reason = "nothing asks whether there are none")]
    pub fn len(&self) -> usize {
        with_values!(&*self.0, values => values.len())
    }

    #[inline]
    pub fn get(&self, heap: usize) -> u32 {
        with_values!(&*self.0, values => values[heap].index() as u32)
    }

    /// The least shift at which the last `length` values stand earlier too.
    pub fn recurrence(&self, length: usize) -> Option<usize> {
        let (bytes, width) = (self.0.bytes(), self.0.width());
        let (last, mut end) =
            (bytes.len().checked_sub(length * width)?, bytes.len().checked_sub(width)?);
        // Searching forwards is far faster, and usually there is nothing to find.
        memchr::memmem::find(&bytes[..end], &bytes[last..])?;
        loop {
            let found = memchr::memmem::rfind(&bytes[..end], &bytes[last..])?;
            if found % width == 0 {
                return Some((last - found) / width);
            }
            end = found + length * width - 1;
        }
    }

    /// Visits each step below `count` at which the values of some heaps, each moving by its slope of
    /// -1, 0 or 1, have the exclusive or `target`, until `visit` returns false.
    pub fn each_match(
        &self,
        heaps: &[(usize, i64)],
        count: usize,
        target: u32,
        mut visit: impl FnMut(usize) -> bool,
    ) {
        with_values!(&*self.0, values => {
            let mut sums = vec![0; count];
            for &(heap, slope) in heaps {
                match slope {
                    0 => sums.iter_mut().for_each(|sum| *sum ^= values[heap]),
                    1 => sums.iter_mut().zip(&values[heap..heap + count]).for_each(|(sum, value)| *sum ^= value),
                    _ => sums.iter_mut().zip(values[heap + 1 - count..=heap].iter().rev()).for_each(|(sum, value)| *sum ^= value),
                }
            }
            for (first, sums) in (0..).step_by(64).zip(sums.chunks(64)) {
                let matches = |sum: &&_| Value::index(**sum) == target as usize;
                if sums.iter().filter(matches).count() > 0 && !(first..).zip(sums).filter(|(_, sum)| matches(sum)).all(|(step, _)| visit(step)) {
                    return;
                }
            }
        })
    }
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
            if let Some(value) =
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
}
