//! A rule, with what it rests on.

use super::Basis;
use crate::kernel::{Claim, Period, Proved};
use crate::strategy::Rule;
use std::sync::Arc;

pub(super) struct Finding {
    pub(super) rule: Arc<Rule>,
    /// Whether the rule gives Grundy values.
    pub(super) grundy: bool,
    pub(super) support: Support,
}

pub(super) enum Support {
    Proof(Arc<Claim>, Proved),
    Period(Period),
    /// How far it was tested, and what stood in the way of a proof.
    Tests {
        extent: String,
        obstacle: String,
    },
}

impl Finding {
    pub(super) fn basis(&self) -> Basis {
        if matches!(self.support, Support::Tests { .. }) {
            Basis::Conjectured
        } else {
            Basis::Proved
        }
    }

    pub(super) fn extent(&self) -> Option<&str> {
        if let Support::Tests { extent, .. } = &self.support { Some(extent) } else { None }
    }
}
