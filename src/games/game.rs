//! The seam between the pipeline and a built-in game.
//!
//! In a game two players take turns to remove numbered pieces until none is left. It supplies the
//! rules, the words of the protocol, reference players and what best play is sure of. It never
//! starts a process, gives marks or renders.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::replay::{Drawing, Forfeit, Pieces, Transcript};
use crate::model::Digest;

/// The most pieces in a position that [`Game::analyse`] takes.
pub const MOST_ANALYSED: usize = 24;

/// The settings of a rubric that decide how a game is played and scored.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Setup {
    pub board: String,
    pub columns: Option<usize>,
    pub jump_gaps: bool,
    /// For taking one piece, two pieces, and so on. Empty if moves score nothing.
    pub points: Vec<i32>,
    /// One for each piece, or one for all. If empty, `colours` are dealt by `seed`.
    pub values: Vec<i32>,
    pub colours: BTreeMap<String, i32>,
    pub seed: u64,
    pub bonus: Bonus,
    /// In place of `bonus`, when the loser forfeits.
    pub forfeit: Bonus,
}

/// What the end of a game adds to the points already won.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bonus {
    pub winner: i32,
    pub loser: i32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GameSetting {
    Board,
    Columns,
    Points,
    Values,
    Colours,
    Bonus,
    Forfeit,
}

/// Something wrong with a [`Setup`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SetupFault {
    pub key: GameSetting,
    pub problem: String,
    pub fix: String,
}

/// One of `choices`, which is not empty: the same for one `seed` on any machine.
pub fn pick<T: Copy>(choices: &[T], seed: &impl Serialize) -> T {
    choices[(Digest::of(seed).as_seed() % choices.len() as u64) as usize]
}

/// What a player may be playing for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GameAim {
    /// Worth 1 for a win, and 0 for a loss.
    Win,
    /// Its points less the opponent's.
    Lead,
    /// Its own points, against an opponent who plays only to keep them down.
    OwnPoints,
}

/// Every legal move in one position, with the most that the mover is sure of from there on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MoveAnalysis {
    pub moves: Vec<(Pieces, i32)>,
}

impl MoveAnalysis {
    /// What best play is sure of.
    pub fn worth(&self) -> i32 {
        self.moves
            .iter()
            .map(|&(_, worth)| worth)
            .max()
            .unwrap_or(0)
    }

    pub fn best_moves(&self) -> Vec<Pieces> {
        let best = self.worth();
        self.moves
            .iter()
            .filter(|&&(_, worth)| worth == best)
            .map(|&(taken, _)| taken)
            .collect()
    }
}

/// Asked now and then whether to give up.
pub type Cancel<'a> = &'a (dyn Fn() -> bool + Sync);

/// Why a position has no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unsolved {
    TooLarge,
    Stopped,
}

/// A reference player, for one game. Its moves depend on its seed and its memory alone.
pub trait Player {
    fn choose(&mut self, position: Pieces) -> Pieces;

    /// What it remembers for its next game.
    fn finish(&mut self, _won: bool) -> Vec<u8> {
        Vec::new()
    }
}

pub trait Game: Send + Sync {
    fn drawing(&self) -> Drawing;

    fn full_board(&self) -> Pieces;

    /// The lines that a program reads before its first turn.
    fn greeting(&self) -> String;

    /// The line that asks a program for a move.
    fn prompt(&self, position: Pieces) -> String;

    /// The line that tells a program the result: its points come first.
    fn farewell(&self, won: bool, points: [i32; 2]) -> String;

    /// Pieces by their numbers, as people and programs write them.
    fn read_pieces(&self, line: &[u8]) -> Result<Pieces, Forfeit>;

    /// A program's answer as a legal move, or exactly why it is none.
    fn read_move(&self, position: Pieces, line: &[u8]) -> Result<Pieces, Forfeit>;

    fn legal_moves(&self, position: Pieces) -> Vec<Pieces>;

    /// The points for one move.
    fn score(&self, taken: Pieces) -> i32;

    /// Scores a game of legal moves, which ends with the board empty or else with a forfeit.
    fn transcript(&self, start: Pieces, moves: &[Pieces], forfeit: Option<Forfeit>) -> Transcript;

    /// The names of the reference players, the weakest first.
    fn players(&self) -> Vec<&'static str>;

    /// `memory` is empty, or what the player of this name returned from its last game.
    fn player(&self, name: &str, seed: u64, memory: &[u8]) -> Option<Box<dyn Player + '_>>;

    /// Solves a position of up to [`MOST_ANALYSED`] pieces on this thread, and keeps the work for
    /// those that follow from it.
    fn analyse(&self, position: Pieces, aim: GameAim) -> Option<MoveAnalysis>;

    /// Solves a position of any size on all cores, unless `stop` says to give up first.
    fn solve(&self, position: Pieces, aim: GameAim, stop: Cancel)
    -> Result<MoveAnalysis, Unsolved>;
}
