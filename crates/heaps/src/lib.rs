//! The Grundy values of take-and-break games, such as octal games, heap by heap, with SIMD kernels.
//!
//! `dense` works for any such game, and `totals` takes its place where many takes split. Most games
//! have a far faster way, the sparse-space method, in `sparse`. Their values fall into a *common*
//! class and a *rare* one, and a common value can only come from a split with a rare part.

mod checkpoint;
mod classes;
mod dense;
mod kernels;
mod sequence;
mod sparse;
#[cfg(test)]
mod tests;
mod totals;
mod values;
mod witnesses;

pub use sequence::Sequence;
use std::ops::BitXor;
pub use values::Values;

/// Which takes may leave no heap, one heap, or two. Each list is ascending.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HeapGame {
    pub clearing: Vec<usize>,
    pub shrinking: Vec<usize>,
    pub splitting: Vec<usize>,
    /// Whether the two heaps must differ, as in Grundy's game.
    pub unequal: bool,
}

impl HeapGame {
    pub fn largest_take(&self) -> usize {
        let takes = self.clearing.iter().chain(&self.shrinking).chain(&self.splitting);
        takes.copied().max().unwrap_or(0)
    }

    /// The most that the smaller part can be, when `total` is split in two.
    #[inline(always)]
    fn largest_small_part(&self, total: usize) -> usize {
        total.saturating_sub(self.unequal.into()) / 2
    }

    /// Visits the value after each move that does not split the heap after `values`.
    #[inline(always)]
    fn each_unsplit<T: Value>(&self, values: &[T], mut visit: impl FnMut(usize)) {
        let heap = values.len();
        if self.clearing.last().is_some_and(|&last| heap <= last)
            && self.clearing.binary_search(&heap).is_ok()
        {
            visit(0);
        }
        for &take in self.shrinking.iter().take_while(|&&take| take < heap) {
            visit(values[heap - take].index());
        }
    }
}

/// A stored Grundy value. The narrowest type that holds them all is used.
trait Value: Copy + Default + Ord + BitXor<Output = Self> + Send + Sync + bytemuck::Pod {
    const MAX: usize;

    fn of(value: usize) -> Self;

    fn index(self) -> usize;
}

macro_rules! value {
    ($($Type:ty)*) => {$(
        impl Value for $Type {
            const MAX: usize = <$Type>::MAX as usize;

            #[inline(always)]
            fn of(value: usize) -> Self {
                value as Self
            }

            #[inline(always)]
            fn index(self) -> usize {
                self as usize
            }
        }
    )*};
}

value!(u8 u16 u32);

/// Appends a value, unless it is not below the ceiling. Then it is the error, and the caller widens its tables.
#[inline(always)]
fn push_below<T: Value>(values: &mut Vec<T>, value: usize, ceiling: usize) -> Result<(), usize> {
    (value < ceiling).then(|| values.push(T::of(value))).ok_or(value)
}

/// Runs two jobs, on two cores if that is `worthwhile`.
fn both<A, B: Send>(
    worthwhile: bool,
    here: impl FnOnce() -> A,
    there: impl Fn() -> B + Sync,
) -> (A, B) {
    if !(cfg!(feature = "threads") && worthwhile) {
        return (here(), there());
    }
    std::thread::scope(|scope| {
        let helper = std::thread::Builder::new().spawn_scoped(scope, &there);
        let done_here = here();
        // If the helper could not start or finish, its job is done on this thread.
        let helped = helper.ok().and_then(|helper| helper.join().ok());
        (done_here, helped.unwrap_or_else(&there))
    })
}
