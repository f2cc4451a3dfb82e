//! The memory of a program's arrays: zeroed words, whose pages the system gives only as they are first used.

use std::ops::{Deref, DerefMut};

/// Faults on small pages take a fifth of the time of a large table, so Linux is asked for huge ones.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod system {
    pub(super) type Memory = memmap2::MmapMut;

    pub(super) fn zeroed(words: usize) -> Option<Memory> {
        let memory = Memory::map_anon(size_of::<i64>() * words).ok()?;
        drop(memory.advise(memmap2::Advice::HugePage));
        Some(memory)
    }
}

#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
mod system {
    pub(super) type Memory = Vec<i64>;

    pub(super) fn zeroed(words: usize) -> Option<Memory> {
        Some(vec![0; words])
    }
}

#[derive(Default)]
pub(crate) struct Arena(Option<system::Memory>);

impl Arena {
    pub(crate) fn new(words: usize) -> Option<Self> {
        system::zeroed(words).map(Some).map(Self)
    }
}

impl Deref for Arena {
    type Target = [i64];

    #[inline]
    fn deref(&self) -> &[i64] {
        self.0.as_deref().map_or(&[], bytemuck::cast_slice)
    }
}

impl DerefMut for Arena {
    #[inline]
    fn deref_mut(&mut self) -> &mut [i64] {
        self.0.as_deref_mut().map_or(&mut [], bytemuck::cast_slice_mut)
    }
}
