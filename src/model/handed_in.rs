//! When work was handed in, as far as the download says.

use jiff::{Timestamp, civil};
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
