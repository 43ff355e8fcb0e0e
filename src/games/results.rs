//! `tournament.json`: every game of a round robin, or of one shard of it.

use serde::{Deserialize, Serialize};

use super::replay::{Blunder, Drawing, Pieces, Transcript};
use crate::model::{Provenance, Shard};

pub const TOURNAMENT_FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tournament {
    pub format: u32,
    pub lab: String,
    pub title: String,
    pub provenance: Provenance,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    pub board: Drawing,
    pub rounds: usize,
    /// Sorted by `id`.
    pub players: Vec<Entrant>,
    /// The ids of students who could not play because the TA has to choose their files.
    pub undecided: Vec<String>,
    /// What the TA should know, such as who had no program to enter.
    pub warnings: Vec<String>,
    /// Sorted by fixture.
    pub games: Vec<PlayedGame>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    pub id: String,
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fixture {
    /// Counted from 0.
    pub round: usize,
    /// Indices into the players, the first mover's first.
    pub seats: [usize; 2],
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayedGame {
    pub fixture: Fixture,
    pub transcript: Transcript,
    /// The loser's, where the solver can tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub losing_move: Option<Blunder>,
}

impl Tournament {
    /// Whether it has each game once, and they name only players and pieces that there are.
    pub fn is_whole(&self) -> bool {
        let board: Pieces = (0..self.board.places.len().min(64)).collect();
        let pairs = self.players.len() * self.players.len().saturating_sub(1);
        pairs > 0
            && pairs.checked_mul(self.rounds) == Some(self.games.len())
            && self.games.is_sorted_by(|a, b| a.fixture < b.fixture)
            && self.board.places.len() == board.len()
            && self.games.iter().all(|bout| self.admits(bout, board))
    }

    fn admits(&self, bout: &PlayedGame, board: Pieces) -> bool {
        let mut players = bout.fixture.seats.iter();
        let transcript = &bout.transcript;
        bout.fixture.round < self.rounds
            && players.all(|&player| player < self.players.len())
            && transcript.winner < 2
            && board.covers(transcript.start)
            && transcript.turns.iter().all(|turn| board.covers(turn.taken))
            && bout
                .losing_move
                .is_none_or(|slip| board.covers(slip.better))
    }
}
