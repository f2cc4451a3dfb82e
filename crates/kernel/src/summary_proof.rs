//! What a proof for every length consists of: inductive invariants, and a ranking function.

use super::{Measure, Obligation, Window};
use automata::Automaton;
use std::sync::Arc;

/// All that has to be guessed. The sets are on the tracks of the first slots.
#[derive(Clone)]
pub struct Invariants {
    pub summaries: Arc<Automaton>,
    pub partner: Partner,
    /// Each is closed by itself, so small ones will do that say a little each.
    pub idle: Vec<Arc<Automaton>>,
    pub ranking: Vec<Measure>,
}

pub struct SummaryProof {
    pub window: Arc<Window>,
    pub least_length: usize,
    pub invariants: Invariants,
    pub order: Order,
    pub obligations: Vec<Obligation>,
}

/// The earlier element that the scan tries each one with.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Partner {
    Previous,
    Greatest,
}

/// How a move lowers the array, if it keeps every measure and the length.
#[derive(Clone, Copy)]
pub enum Order {
    Sum,
    FromFront,
    FromBack,
}
