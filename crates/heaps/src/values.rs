//! Grundy values, stored in the narrowest integer type that holds them all.

use super::Value;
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

pub(super) use with_values;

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
    pub(super) fn push(&mut self, value: usize) {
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
