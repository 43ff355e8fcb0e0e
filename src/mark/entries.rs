//! All that the TA has said about students. The output folder reads it, and `mark` applies it.

use serde::{Deserialize, Serialize};

use crate::model::Digest;
use crate::rubric::Overrides;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Entries {
    pub overrides: Overrides,
}

impl Entries {
    /// Changes whenever a mark or a report could. `None` without any entries.
    pub fn digest(&self) -> Option<Digest> {
        self.overrides.digest
    }
}
