//! Exact values by enumeration.
//!
//! The *value* of a state is its Grundy value where the game has them. Otherwise it is 0 for a
//! lost state and 1 for a won one.

mod mex;
mod sparse;
mod store;
mod table;

pub(crate) use sparse::Sparse as Search;
pub(crate) use table::Table;
