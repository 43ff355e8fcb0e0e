//! A game between two players, as it is stored and as it is shown.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::model::Ending;

/// A set of a board's pieces: those still on it, or those that a move takes.
/// Code counts them from 0, and people from 1.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(into = "Vec<u8>", try_from = "Vec<u8>")]
pub struct Pieces(pub u64);

impl Pieces {
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has(self, piece: usize) -> bool {
        self.0 >> piece & 1 == 1
    }

    pub fn covers(self, other: Self) -> bool {
        other.without(self).is_empty()
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// In ascending order.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let piece = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(piece)
        })
    }
}

impl FromIterator<usize> for Pieces {
    fn from_iter<I: IntoIterator<Item = usize>>(pieces: I) -> Self {
        Self(pieces.into_iter().fold(0, |set, piece| set | 1 << piece))
    }
}

impl From<Pieces> for Vec<u8> {
    fn from(pieces: Pieces) -> Self {
        pieces.iter().map(|piece| piece as u8 + 1).collect()
    }
}

impl TryFrom<Vec<u8>> for Pieces {
    type Error = &'static str;

    fn try_from(numbers: Vec<u8>) -> Result<Self, Self::Error> {
        let piece = |number| (1..=64).contains(&number).then(|| usize::from(number) - 1);
        numbers
            .into_iter()
            .map(piece)
            .collect::<Option<_>>()
            .ok_or("a piece's number is from 1 to 64")
    }
}

impl fmt::Display for Pieces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.iter().map(|piece| (piece + 1).to_string()).join(" "))
    }
}

/// What happened in one game. Seat 0 moves first, so turn `n` is that of seat `n % 2`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transcript {
    pub start: Pieces,
    pub turns: Vec<Turn>,
    /// By the loser, in place of the next turn.
    pub forfeit: Option<Forfeit>,
    pub winner: usize,
    /// Each seat's points, with the bonus or penalty at the end.
    pub totals: [i32; 2],
}

impl Transcript {
    /// The position before each turn, and then the last one.
    pub fn positions(&self) -> Vec<Pieces> {
        let mut positions = vec![self.start];
        for turn in &self.turns {
            positions.push(positions[positions.len() - 1].without(turn.taken));
        }
        positions
    }

    /// What the end of the game added to a seat's points.
    pub fn bonus(&self, seat: usize) -> i32 {
        let own_turns = self.turns.iter().skip(seat).step_by(2);
        self.totals[seat] - own_turns.map(|turn| turn.points).sum::<i32>()
    }

    pub fn forfeit_by(&self, seat: usize) -> Option<&Forfeit> {
        self.forfeit.as_ref().filter(|_| seat != self.winner)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    pub taken: Pieces,
    pub points: i32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forfeit {
    pub foul: Foul,
    /// Such as "coins 4 and 6 are not adjacent". What it quotes of a player is escaped and short.
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Foul {
    /// The answer is not written as a move.
    Malformed,
    /// The answer is a move that the rules forbid.
    Illegal,
    /// The player's process ended, or was stopped at a limit.
    Ended(Ending),
}

/// How a board is drawn.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drawing {
    /// One for each piece.
    pub places: Vec<CoinPlace>,
    /// Whether moves score, so that points are worth showing.
    pub scored: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CoinPlace {
    pub row: u8,
    /// In half widths of a piece.
    pub column: u8,
    /// Letters only.
    pub colour: Option<String>,
}

/// A legal move that gave something away.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blunder {
    /// An index into the transcript's turns.
    pub turn: usize,
    pub cost: Cost,
    /// A move that would have kept it.
    pub better: Pieces,
    /// The player lost, and had no sure win after this.
    #[serde(default)]
    pub lost_the_game: bool,
}

/// The worse is the greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Cost {
    /// This many points of the lead that was sure.
    Lead(usize),
    /// A sure win.
    Win,
}

/// A game as a report shows it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Replay {
    pub board: Drawing,
    /// By seat.
    pub players: [String; 2],
    pub transcript: Transcript,
    pub slips: Vec<Blunder>,
    /// What the student's program wrote to standard error.
    pub stderr: Vec<u8>,
}
