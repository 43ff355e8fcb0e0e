//! What a validator made of a program, in Kattis's protocol.

use serde::{Deserialize, Serialize};

use super::points::Points;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Validation {
    pub is_accepted: bool,
    /// From `score.txt`, on a scale of the validator's own.
    pub score: Option<Points>,
    /// From `score_multiplier.txt`.
    pub share: Option<Points>,
    pub message: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conversation {
    /// Its first lines, each after the name of who sent it.
    pub transcript: Vec<u8>,
    pub validation: Validation,
}
