//! Numbers, outcomes and bases as `serde` writes them.

use crate::{Basis, Int, Outcome};
use serde_core::{Serialize, Serializer};

/// As a decimal string, since many readers of JSON round above 2^53.
impl Serialize for Int {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A batch prints millions of numbers, so small ones are not sent through a formatter.
        match self.small() {
            Some(small) => serializer.serialize_str(itoa::Buffer::new().format(small)),
            None => serializer.collect_str(self),
        }
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl Serialize for Basis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
