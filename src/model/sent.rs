//! What `export` and `term` leave in the marking log.

use serde::{Deserialize, Serialize};

use super::points::Score;

/// One student's mark, as it went out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SentMark {
    /// `None` for one who is excused.
    pub score: Option<Score>,
    /// The lines of the mark, by their labels.
    pub items: Vec<(String, Score)>,
    pub source: Option<String>,
}

/// How a mark differs from the one that last went out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Moved {
    pub from: Option<Score>,
    pub why: String,
}

/// What the term's allowance did for one late hand-in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct SlipDays {
    /// How many days late it was then.
    pub late: u32,
    pub spent: u32,
}
