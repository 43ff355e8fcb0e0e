//! The ways in which a program is run again on one input.

use serde::Serialize;

use crate::build::Variant;
use crate::c::shim::{Conditions, Fill};
use crate::model::Limits;

const MOST_OUTPUT_BY_LINE: u64 = 1 << 20;

/// Tells runs on one input apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Repeat {
    First,
    /// A second run, under the same conditions.
    Again,
    /// With another clock and process id.
    Later,
    /// As [`Repeat::Later`], by so many more seconds, from 1 to 8.
    LaterBy(u8),
    /// With this in memory that is never set, for [`Variant::Refilled`].
    Filled(Fill),
    /// As near to a run outside labgrade as is safe: the real clock and process id, the usual
    /// buffers, and a `/tmp`.
    Unpinned,
    /// Unpinned, to see what the sandbox refuses. Only its trace counts.
    Observed,
}

impl Repeat {
    pub(super) fn conditions(self, variant: Variant, limits: Limits) -> Conditions {
        Conditions {
            epoch: match self {
                Self::Later => 1,
                Self::LaterBy(seconds) => 1 + seconds,
                _ => 0,
            },
            fill: match self {
                Self::Filled(fill) => fill,
                _ => variant.fill(),
            },
            unpinned: matches!(self, Self::Unpinned | Self::Observed),
            observed: self == Self::Observed,
            prints_much: limits.output > MOST_OUTPUT_BY_LINE,
            ..Conditions::default()
        }
    }
}
