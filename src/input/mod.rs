//! Text as people save it: UTF-8 or UTF-16, with or without a byte-order mark, and any line ending.

mod decode;
mod fields;
mod lines;

pub(crate) use fields::{fields, plain, quoted};
pub use lines::Lines;
