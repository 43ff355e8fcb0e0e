//! Validating `[game]`: a lab whose programs play a built-in game.

use std::ops::RangeInclusive;

use super::game::MOST_ANALYSED;
use super::keys::GameKeys;
use super::rules::{GameRules, MakeGame};
use crate::error::Result;
use crate::model::Digest;
use crate::rubric::keys::RubricKeys;
use crate::rubric::toml_file::{At, choose_from};
use crate::rubric::validate::Validator;

const MOST_ENDGAMES: usize = 100;
const MOST_ROUNDS: usize = 20;

impl Validator {
    pub fn game(
        &self,
        table: &At<GameKeys>,
        rubric: &RubricKeys,
        games: &[(&str, MakeGame)],
    ) -> Result<GameRules> {
        self.refuse_batch_keys(rubric)?;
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
    fn refuse_batch_keys(&self, rubric: &RubricKeys) -> Result<()> {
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
