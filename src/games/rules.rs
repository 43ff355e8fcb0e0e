//! A `[game]` table once it is validated.

use std::sync::Arc;

use super::game::{Game, Setup, SetupFault};
use super::keys::Goal;
use crate::model::Digest;

pub type MakeGame = fn(&Setup) -> Result<Arc<dyn Game>, SetupFault>;

#[derive(Clone)]
pub struct GameRules {
    pub game: Arc<dyn Game>,
    /// Changes with all that decides how a game goes, and with nothing that only marks it.
    pub digest: Digest,
    pub seed: u64,
    pub goal: Goal,
    pub solvable: usize,
    pub opponents: Vec<String>,
    pub endgames: Vec<usize>,
    pub defender: String,
    pub rounds: usize,
    /// In bytes.
    pub keep: Option<u64>,
}
