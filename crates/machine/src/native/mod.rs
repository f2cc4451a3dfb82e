//! Runs instructions as x86-64 code. The interpreter takes 20 to 50 times as long as C++ on the
//! benchmark's tables, and the dense table's batches 3 to 5 times.
//!
//! The code stops before any instruction that it has no quick way with: a call of the library, a
//! payment, or whatever would fail. The interpreter then runs that one. So only the interpreter
//! reports a fault, and both take the same steps.

mod assembler;
mod translation;
mod vectors;

use crate::code::Code;
use crate::processor::Processor;
use memmap2::{Mmap, MmapMut};
use translation::{Context, translate};

pub(crate) struct Native {
    memory: Mmap,
    /// Where each instruction starts.
    entries: Vec<usize>,
    /// How many registers from a frame's start, and how many lists and words of the arena, the code uses with no check.
    span: usize,
    fixed_lists: usize,
    arena: usize,
}

impl Native {
    /// `None` if the processor is too old, or the system gives no memory that can be run.
    pub(crate) fn new(code: &Code) -> Option<Self> {
        (is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt"))
        .then_some(())?;
        let (bytes, entries) = translate(code);
        let mut memory = MmapMut::map_anon(bytes.len()).ok()?;
        memory.copy_from_slice(&bytes);
        let memory = memory.make_exec().ok()?;
        Some(Self {
            memory,
            entries,
            span: code.span,
            fixed_lists: code.lists.len(),
            arena: code.arena(),
        })
    }

    #[inline]
    #[expect(unsafe_code)]
    pub(crate) fn run(&self, processor: &mut Processor) {
        let Processor { registers, frame, next, fuel, heap, arena } = processor;
        let last_frame = registers.len().checked_sub(self.span).filter(|last| *frame <= *last);
        let last_frame = last_frame.expect("a frame has room for its registers");
        assert!(heap.objects.len() >= self.fixed_lists && arena.len() >= self.arena);
        let (first_frame, entry) =
            (registers.as_mut_ptr(), &raw const self.memory[self.entries[*next]]);
        let mut context = Context {
            frame: first_frame.wrapping_add(*frame),
            fuel: *fuel,
            first_frame,
            last_frame: first_frame.wrapping_add(last_frame),
            objects: heap.objects.as_mut_ptr(),
            object_count: heap.objects.len(),
            arena: arena.as_mut_ptr(),
        };
        // SAFETY: the memory starts with a function of this type, which goes on at `entry`, the start
        // of an instruction. It touches only the stack, the context, and these, which are borrowed:
        // - `span` registers from the frame's start. It moves the frame only between the first and the last.
        // - The objects. It checks each handle against their count, but for the fixed ones, asserted above.
        // - Their words. It checks each index against a length that `Words` keeps true.
        // - The arena. `Compiler::cell` checks each index, unless interval arithmetic has bounded it. The
        //   interpreter asserts that of every access, and the tests run each random program both ways.
        *next = unsafe {
            let run: extern "sysv64" fn(&mut Context, *const u8) -> usize =
                std::mem::transmute(self.memory.as_ptr());
            run(&mut context, entry)
        };
        (*frame, *fuel) =
            ((context.frame.addr() - first_frame.addr()) / size_of::<i64>(), context.fuel);
    }
}
