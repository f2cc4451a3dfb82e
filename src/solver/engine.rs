//! What is known about a game at one length of its array.

use super::Question;
use crate::budget::Meter;
use crate::rules::model::Rules;
use crate::search::Search;
use crate::{Int, Result};
use std::sync::Arc;

pub(super) struct Engine {
    pub(super) rules: Arc<Rules>,
    search: Search,
}

impl Engine {
    pub(super) fn new(rules: Arc<Rules>) -> Self {
        Self { search: Search::new(rules.clone()), rules }
    }

    pub(super) fn admit(&self, question: Question) -> Result<()> {
        if question == Question::Grundy { self.rules.need_values("Grundy values") } else { Ok(()) }
    }

    pub(super) fn value(&mut self, state: &[Int], meter: &Meter) -> Result<Int> {
        self.search.value(state, meter).map(Int::from)
    }
}
