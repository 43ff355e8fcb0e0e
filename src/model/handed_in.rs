//! When work was handed in, as far as the download says, and which attempt counts.

use jiff::{Timestamp, civil};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Those without a time come first, and values of one variant order by time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum HandedIn {
    #[default]
    Unknown,
    /// The LMS says that it was late, and not by how much.
    MarkedLate,
    /// A time with no zone, to be read in the deadline's.
    Local(civil::DateTime),
    At(Timestamp),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AttemptRule {
    /// The last that holds code.
    #[default]
    Last,
    /// The one that earns most, after lateness.
    Best,
}
