//! The `[game]` table as it is written.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::game::{Bonus, GameSetting, Setup};
use crate::rubric::toml_file::{At, TomlNumber};

/// A game that programs play, in place of cases. `time` under [run] is then the time for each move.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GameKeys {
    /// The built-in game: "coins".
    pub name: At<String>,
    /// "triangle" or "square".
    pub board: At<String>,
    /// The coins in each row of the square. By default 6.
    pub columns: Option<At<usize>>,
    /// Whether a move may jump over places that are already empty. By default false.
    #[serde(default)]
    pub jump_gaps: bool,
    /// The points for taking one coin, two coins, and so on. By default none.
    pub points: Option<At<Vec<i32>>>,
    /// The points for each coin: one number for each, or one for all.
    pub values: Option<At<Vec<i32>>>,
    /// The value of each colour. Without `values`, the colours are dealt evenly, by `seed`.
    pub colours: Option<At<BTreeMap<String, i32>>>,
    /// What the end of a game adds to each side. By default 1 for the winner.
    pub bonus: Option<At<Bonus>>,
    /// In place of `bonus`, after a forfeit. By default the same.
    pub forfeit: Option<At<Bonus>>,
    /// Decides the colours, the endgames and the reference players' ties. By default 0.
    #[serde(default)]
    pub seed: u64,
    /// What students are marked on. By default "win".
    #[serde(default)]
    pub goal: Goal,
    /// The most coins from which a student is expected to play perfectly. By default 16.
    pub solvable: Option<At<usize>>,
    /// The reference players that each student meets on the full board, from both seats.
    #[serde(default)]
    pub opponents: Vec<At<String>>,
    /// The sizes of seeded positions that each student plays from both seats, and can win.
    #[serde(default)]
    pub endgames: Vec<At<usize>>,
    /// The reference player in the endgames. By default the last of `opponents`.
    pub defender: Option<At<String>>,
    /// How often each pair meets from each seat in a tournament. By default 1.
    pub rounds: Option<At<usize>>,
    /// Megabytes of files that a player keeps from game to game in a tournament. By default none.
    pub keep: TomlNumber,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Goal {
    /// To win every game that can be won.
    #[default]
    Win,
    /// To reach the lead, or else the points of one's own, that best play is sure of.
    Points,
}

impl GameKeys {
    pub fn setup(&self) -> Setup {
        let bonus = self.bonus.as_deref().copied().unwrap_or(Bonus {
            winner: 1,
            loser: 0,
        });
        Setup {
            board: self.board.to_string(),
            columns: self.columns.as_deref().copied(),
            jump_gaps: self.jump_gaps,
            points: self.points.as_deref().cloned().unwrap_or_default(),
            values: self.values.as_deref().cloned().unwrap_or_default(),
            colours: self.colours.as_deref().cloned().unwrap_or_default(),
            seed: self.seed,
            bonus,
            forfeit: self.forfeit.as_deref().copied().unwrap_or(bonus),
        }
    }

    pub fn span_of(&self, key: GameSetting) -> Option<std::ops::Range<usize>> {
        match key {
            GameSetting::Board => Some(self.board.span()),
            GameSetting::Columns => self.columns.as_ref().map(At::span),
            GameSetting::Points => self.points.as_ref().map(At::span),
            GameSetting::Values => self.values.as_ref().map(At::span),
            GameSetting::Colours => self.colours.as_ref().map(At::span),
            GameSetting::Bonus => self.bonus.as_ref().map(At::span),
            GameSetting::Forfeit => self.forfeit.as_ref().map(At::span),
        }
    }
}
