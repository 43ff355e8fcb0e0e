//! The `[game]` table: a lab whose programs play a built-in game.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Rubric;
use super::keys::{Number, RubricKeys};
use super::toml_file::{At, choose_from};
use super::validate::Validator;
use crate::error::{Error, Result};
use crate::game::{Bonus, Game, MOST_ANALYSED, Setting, Setup, SetupFault};
use crate::model::Digest;

const MOST_ENDGAMES: usize = 100;
const MOST_ROUNDS: usize = 20;

pub type MakeGame = fn(&Setup) -> Result<Arc<dyn Game>, SetupFault>;

/// A game that programs play, in place of cases. `time` under [run] is then the time for each move.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GameKeys {
    /// The built-in game: "coins".
    name: At<String>,
    /// "triangle" or "square".
    board: At<String>,
    /// The coins in each row of the square. By default 6.
    columns: Option<At<usize>>,
    /// Whether a move may jump over places that are already empty. By default false.
    #[serde(default)]
    jump_gaps: bool,
    /// The points for taking one coin, two coins, and so on. By default none.
    points: Option<At<Vec<i32>>>,
    /// The points for each coin: one number for each, or one for all.
    values: Option<At<Vec<i32>>>,
    /// The value of each colour. Without `values`, the colours are dealt evenly, by `seed`.
    colours: Option<At<BTreeMap<String, i32>>>,
    /// What the end of a game adds to each side. By default 1 for the winner.
    bonus: Option<At<Bonus>>,
    /// In place of `bonus`, after a forfeit. By default the same.
    forfeit: Option<At<Bonus>>,
    /// Decides the colours, the endgames and the reference players' ties. By default 0.
    #[serde(default)]
    seed: u64,
    /// What students are marked on. By default "win".
    #[serde(default)]
    goal: Goal,
    /// The most coins from which a student is expected to play perfectly. By default 16.
    solvable: Option<At<usize>>,
    /// The reference players that each student meets on the full board, from both seats.
    #[serde(default)]
    opponents: Vec<At<String>>,
    /// The sizes of seeded positions that each student plays from both seats, and can win.
    #[serde(default)]
    endgames: Vec<At<usize>>,
    /// The reference player in the endgames. By default the last of `opponents`.
    defender: Option<At<String>>,
    /// How often each pair meets from each seat in a tournament. By default 1.
    rounds: Option<At<usize>>,
    /// Megabytes of files that a player keeps from game to game in a tournament. By default none.
    keep: Number,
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

#[derive(Clone)]
pub struct GameRules {
    pub game: Arc<dyn Game>,
    /// Of all that decides how a game goes, and of nothing that only marks it.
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

impl Rubric {
    /// For a command that is only for games.
    pub fn game_rules(&self) -> Result<&GameRules> {
        self.game.as_ref().ok_or_else(|| {
            Error::input(format!(
                "{} is not a game: its rubric has no [game] table",
                self.name
            ))
        })
    }

    /// For a command or a flag, `what`, that is only for labs with cases.
    pub fn ensure_has_cases(&self, what: &str) -> Result<()> {
        let problem = format!(
            "{} is a game, and {what} is for labs with input files. Its games follow from `seed` in the rubric, \
             and `labgrade solve` gives the right moves in a position.",
            self.name
        );
        if self.game.is_some() {
            Err(Error::input(problem))
        } else {
            Ok(())
        }
    }
}

impl Validator {
    pub fn game(
        &self,
        table: &At<GameKeys>,
        rubric: &RubricKeys,
        games: &[(&str, MakeGame)],
    ) -> Result<GameRules> {
        self.refuse_batch_keys(table, rubric)?;
        let Some((_, make)) = games.iter().find(|(name, _)| *name == *table.name) else {
            let known: Vec<_> = games.iter().map(|(name, _)| *name).collect();
            return Err(self.file.fault(
                &table.name,
                "no such game is built in",
                &choose_from(&table.name, &known),
            ));
        };
        let setup = table.setup();
        let game = make(&setup).map_err(|fault| {
            self.file.fault_at(
                table.span_of(fault.key).unwrap_or(table.span()),
                &fault.problem,
                &fault.fix,
            )
        })?;

        let players = game.players();
        if let Some(name) = table
            .opponents
            .iter()
            .chain(&table.defender)
            .find(|name| !players.contains(&name.as_str()))
        {
            return Err(self.file.fault(
                name,
                "there is no such reference player",
                &choose_from(name, &players),
            ));
        }
        let mut opponents = Vec::new();
        for name in &table.opponents {
            if opponents.contains(&**name) {
                return Err(self
                    .file
                    .fault(name, "this opponent is named twice", "remove one"));
            }
            opponents.push(name.to_string());
        }
        let defender = table.defender.as_deref().or(opponents.last());
        let Some(defender) = defender
            .filter(|_| !opponents.is_empty() || !table.endgames.is_empty())
            .cloned()
        else {
            let fix = format!(
                "add `opponents = [...]`, with some of: {}",
                players.join(", ")
            );
            return Err(self
                .file
                .fault(&table.name, "students have nobody to play", &fix));
        };

        let most = MOST_ANALYSED.min(game.full_board().len());
        let solvable = table
            .solvable
            .as_ref()
            .map_or(Ok(16), |at| self.count(at, 1..=most))?;
        if let Some(extra) = table.endgames.get(MOST_ENDGAMES) {
            return Err(self.file.fault(
                extra,
                "too many endgames",
                &format!("use at most {MOST_ENDGAMES}"),
            ));
        }
        if let Some(size) = table.endgames.iter().find(|size| ***size > solvable) {
            let fix = format!(
                "students are not expected to solve more than `solvable`, which is {solvable}"
            );
            return Err(self.file.fault(size, "this endgame is too large", &fix));
        }
        let keep = self
            .file
            .number(&table.keep, 0.0, 16.0)?
            .map(|mb| (mb * f64::from(1 << 20)) as u64);
        Ok(GameRules {
            digest: Digest::of(&(&*table.name, &setup)),
            seed: table.seed,
            goal: table.goal,
            solvable,
            opponents,
            endgames: table
                .endgames
                .iter()
                .map(|at| self.count(at, 3..=most))
                .collect::<Result<_>>()?,
            defender,
            rounds: table
                .rounds
                .as_ref()
                .map_or(Ok(1), |at| self.count(at, 1..=MOST_ROUNDS))?,
            keep: keep.filter(|&bytes| bytes > 0),
            game,
        })
    }

    fn count(&self, at: &At<usize>, range: RangeInclusive<usize>) -> Result<usize> {
        let fix = format!("use one from {} to {}", range.start(), range.end());
        range
            .contains(at)
            .then_some(**at)
            .ok_or_else(|| self.file.fault(at, "this number is out of range", &fix))
    }

    /// A setting that would be ignored is a mistake.
    fn refuse_batch_keys(&self, table: &At<GameKeys>, rubric: &RubricKeys) -> Result<()> {
        let spans = [
            rubric.cases.as_ref().map(At::span),
            rubric.reference.as_ref().map(At::span),
            rubric.also_correct.first().map(At::span),
            rubric.run.input.as_ref().map(At::span),
            rubric.run.writes.as_ref().map(At::span),
            rubric.compare.spans().next(),
            rubric.marks.format_cost.as_ref().map(At::span),
            rubric.marks.crash_cost.as_ref().map(At::span),
            rubric
                .findings
                .values()
                .find_map(|finding| finding.program.as_ref())
                .map(At::span),
        ];
        if !rubric.run.checks.is_empty() {
            return Err(self.file.fault(
                table,
                "`checks` has no meaning in a lab with a [game]",
                "remove it",
            ));
        }
        match spans.into_iter().flatten().next() {
            Some(span) => Err(self.file.fault_at(
                span,
                "this has no meaning in a lab with a [game]",
                "remove it",
            )),
            None => Ok(()),
        }
    }
}

impl GameKeys {
    fn setup(&self) -> Setup {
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

    fn span_of(&self, key: Setting) -> Option<std::ops::Range<usize>> {
        match key {
            Setting::Board => Some(self.board.span()),
            Setting::Columns => self.columns.as_ref().map(At::span),
            Setting::Points => self.points.as_ref().map(At::span),
            Setting::Values => self.values.as_ref().map(At::span),
            Setting::Colours => self.colours.as_ref().map(At::span),
            Setting::Bonus => self.bonus.as_ref().map(At::span),
            Setting::Forfeit => self.forfeit.as_ref().map(At::span),
        }
    }
}
