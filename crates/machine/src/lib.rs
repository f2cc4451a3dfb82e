//! A register machine that runs whole programs of the IR, the same ones that `emit` prints.
//!
//! `compile` turns them into the instructions of `code`, and `run` follows those, with the lists of
//! `heap` and the functions of `library`. Every index and every sum is checked. A program's input
//! and output are requests to its caller, and it can be paused and taken up again at any loop.

mod code;
mod compile;
mod heap;
mod library;
mod run;

pub use code::Program;
pub use compile::compile;
pub use run::{Machine, STEPS_PER_TICK, Stop, Value};
