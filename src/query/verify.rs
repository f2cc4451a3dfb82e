//! Checking certificates. The kernel decides; this only puts its verdict into words.

use crate::{Budget, Result, report};

/// What came of checking a certificate.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// Whether the certificate proves its rule for its game.
    pub holds: bool,
    /// What holds, or why it does not.
    pub report: String,
}

/// Checks a certificate from [`crate::Proof::certificate`], with no guessing. A malformed one is an error.
pub fn verify(certificate: &str, budget: Budget) -> Result<Verification> {
    let (game, verdict) = kernel::verify(certificate, budget)?;
    Ok(Verification { holds: verdict.is_ok(), report: report::verification(&game, &verdict) })
}
