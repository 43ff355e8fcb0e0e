//! A round robin among a class's programs. Each game is stored as it ends, so a run that was
//! stopped goes on where it was.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;

use super::arbiter::{Contestant, PlayerSide, arbitrate};
use super::results::{Entrant, Fixture, PlayedGame, TOURNAMENT_FORMAT, Tournament};
use super::review::losing_move;
use super::rules::GameRules;
use super::standings::Standings;
use crate::error::{Error, IoContext, Result, bail};
use crate::grade::containment;
use crate::grade::inputs::class_digest;
use crate::grade::shards::ensure_alike;
use crate::intake::{Class, HandedInWork, Submission};
use crate::model::*;
use crate::rubric::Rubric;
use crate::run::{Program, Runner};
use crate::store::{OutputFolder, read_versioned};

const GAMES_FILE: &str = "tournament.json";
/// Before a reference player's name, in its id.
const REFERENCE: &str = "builtin:";

pub struct RoundRobin<'a> {
    pub rubric: &'a Rubric,
    pub rules: &'a GameRules,
    pub runner: &'a Runner,
    pub class: &'a Class,
    /// The reference players that take part.
    pub references: &'a BTreeSet<String>,
    pub shard: Option<Shard>,
}

/// Told how many steps a stage has, and returns what to call after each.
pub type Progress<'a> = &'a dyn Fn(usize, &'static str) -> Box<dyn Fn() + Sync>;

struct Competitor<'a> {
    entrant: Entrant,
    contestant: Contestant<'a>,
    files: Vec<NamedFile>,
    has_lost_files: bool,
}

impl RoundRobin<'_> {
    pub fn run(&self, progress: Progress) -> Result<Tournament> {
        let students = self.entrants();
        let load = |student: &&Submission| {
            if let HandedInWork::Found(sources) = &student.works[0] {
                sources.load()
            } else {
                Ok(Vec::new())
            }
        };
        let sources = students.iter().map(load).collect::<Result<Vec<_>>>()?;
        let programs = self.build(&sources, &*progress(sources.len(), "Compiling"))?;
        let level = self.runner.sandbox.containment().to_string();
        let mut warnings: Vec<_> = containment::warning(&level).into_iter().collect();
        warnings.extend_from_slice(&self.class.warnings);
        let mut field = self.field(&programs, &mut warnings)?;
        let games = self.play(&mut field, progress)?;
        for competitor in field.iter().filter(|competitor| competitor.has_lost_files) {
            warnings.push(format!(
                "{} left more files than the rubric's `keep` allows, or was too slow to save them. \
                 After such a game it got back those from before.",
                competitor.entrant.id
            ));
        }
        let undecided = students
            .iter()
            .filter(|student| matches!(student.works[0], HandedInWork::Undecided(_)));
        Ok(Tournament {
            format: TOURNAMENT_FORMAT,
            lab: self.rubric.name.clone(),
            title: self.rubric.title.clone(),
            provenance: self.provenance()?,
            shard: self.shard,
            board: self.rules.game.drawing(),
            rounds: self.rules.rounds,
            players: field
                .into_iter()
                .map(|competitor| competitor.entrant)
                .collect(),
            undecided: undecided.map(|student| student.id.clone()).collect(),
            warnings,
            games,
        })
    }

    fn provenance(&self) -> Result<Provenance> {
        Ok(Provenance {
            labgrade: env!("CARGO_PKG_VERSION").to_owned(),
            rubric_digest: self.rubric.digest.to_string(),
            tests_digest: self.rules.digest.to_string(),
            class_digest: class_digest(self.class).to_string(),
            options_digest: Digest::of(self.references).to_string(),
            compiler: self.runner.toolchain.compiler.version.clone(),
            flags: self.runner.toolchain.flags()?,
            containment: self.runner.sandbox.containment().to_string(),
        })
    }

    /// A team enters once, under its first member's id.
    fn entrants(&self) -> Vec<&Submission> {
        let mut teams = BTreeSet::new();
        let students = self.class.submissions.iter();
        students
            .filter(|student| student.team.as_ref().is_none_or(|team| teams.insert(team)))
            .collect()
    }

    fn build<'s>(
        &'s self,
        sources: &'s [Vec<NamedFile>],
        one_done: &(dyn Fn() + Sync),
    ) -> Result<Vec<Option<Program<'s>>>> {
        let build = |sources: &'s Vec<NamedFile>| {
            let program = (!sources.is_empty())
                .then(|| Program::new(self.runner, sources))
                .transpose()?;
            program.iter().try_for_each(Program::save)?;
            one_done();
            Ok(program)
        };
        sources.par_iter().with_max_len(1).map(build).collect()
    }

    /// Those who can play, by id. Each of the others gets a warning.
    fn field<'s>(
        &'s self,
        programs: &'s [Option<Program>],
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Competitor<'s>>> {
        let mut field = Vec::new();
        let mut enter = |id: &str, name: &str, contestant| {
            let entrant = Entrant {
                id: id.to_owned(),
                name: name.to_owned(),
            };
            field.push(Competitor {
                entrant,
                contestant,
                files: Vec::new(),
                has_lost_files: false,
            });
        };
        for (student, program) in self.entrants().into_iter().zip(programs) {
            let why = match (program, &student.works[0]) {
                (Some(program), _) if program.build.succeeded => {
                    let name = student.team.as_ref().unwrap_or(&student.name);
                    enter(&student.id, name, Contestant::Program(program));
                    continue;
                }
                (Some(_), _) => "the program does not compile".to_owned(),
                (None, HandedInWork::Undecided(why)) => why.trim_end_matches('.').to_owned(),
                (None, _) => format!("{} was not handed in", self.rubric.wanted.join(" and ")),
            };
            warnings.push(format!("{} does not play: {why}.", student.id));
        }
        for name in self.references {
            let id = format!("{REFERENCE}{name}");
            if self
                .class
                .submissions
                .iter()
                .any(|student| student.id == id)
            {
                bail!("a student has the id of a reference player, {id}. Rename the submission.");
            }
            enter(
                &id,
                &id,
                Contestant::Reference {
                    name,
                    seed: Digest::of(&(self.rules.seed, name)).as_seed(),
                },
            );
        }
        if field.len() < 2 {
            let advice =
                "a tournament needs two players. Give more submissions, or add --reference.";
            return Err(Error::input(
                [&[advice.to_owned()], &warnings[..]].concat().join("\n"),
            ));
        }
        field.sort_by(|a, b| a.entrant.id.cmp(&b.entrant.id));
        Ok(field)
    }

    fn play(&self, field: &mut [Competitor], progress: Progress) -> Result<Vec<PlayedGame>> {
        let mut days = match_days(field.len());
        let pair_key =
            |[a, b]: [usize; 2]| format!("{}\n{}", field[a].entrant.id, field[b].entrant.id);
        for day in &mut days {
            day.retain(|&pair| self.shard.is_none_or(|shard| shard.holds(&pair_key(pair))));
        }
        if self.rules.keep.is_none() {
            // No game depends on another, so no core need wait for the end of a day.
            days = vec![days.concat()];
        }
        let one_done = progress(
            self.rules.rounds * days.iter().map(Vec::len).sum::<usize>(),
            "Playing",
        );
        let mut games = Vec::new();
        for (round, day) in
            (0..self.rules.rounds).flat_map(|round| days.iter().map(move |day| (round, day)))
        {
            let play = |&seats: &[usize; 2]| {
                let side = |player: &usize| {
                    let Competitor {
                        contestant, files, ..
                    } = &field[*player];
                    PlayerSide {
                        contestant: *contestant,
                        files: self.rules.keep.map(|_| &files[..]),
                    }
                };
                let mut played = arbitrate(
                    self.runner,
                    self.rules,
                    self.rules.game.full_board(),
                    seats.each_ref().map(side),
                )?;
                // Nobody reads it here, and a whole round's would fill the memory.
                played
                    .remains
                    .iter_mut()
                    .for_each(|remains| remains.stderr = Vec::new());
                let losing_move = losing_move(self.rules, &played.transcript);
                one_done();
                Ok((played, losing_move))
            };
            let results = day
                .par_iter()
                .with_max_len(1)
                .map(play)
                .collect::<Result<Vec<_>>>()?;
            for (&seats, (played, losing_move)) in day.iter().zip(results) {
                for (player, remains) in seats.into_iter().zip(played.remains) {
                    match remains.files {
                        Some(files) => field[player].files = files,
                        None => field[player].has_lost_files = true,
                    }
                }
                games.push(PlayedGame {
                    fixture: Fixture { round, seats },
                    transcript: played.transcript,
                    losing_move,
                });
            }
        }
        games.sort_by_key(|bout| bout.fixture);
        Ok(games)
    }
}

/// Every ordered pair, in days on which nobody plays twice: the circle method, and then its return
/// games.
fn match_days(players: usize) -> Vec<Vec<[usize; 2]>> {
    // One place stays put while the others turn. With an odd number of players it is a rest day.
    let circle = players.next_multiple_of(2) - 1;
    let day = |day: usize| {
        let pairs =
            (1..=circle / 2).map(|step| [(day + step) % circle, (day + circle - step) % circle]);
        pairs
            .chain((circle < players).then_some([day, circle]))
            .collect_vec()
    };
    let returned = |day: Vec<[usize; 2]>| {
        day.into_iter()
            .map(|[first, second]| [second, first])
            .collect()
    };
    (0..circle)
        .map(day)
        .chain((0..circle).map(day).map(returned))
        .collect()
}

/// What an output folder of a tournament is said to hold.
pub fn job(lab: &str) -> String {
    format!("the tournament of the lab \"{lab}\"")
}

pub fn publish(output: &OutputFolder, tournament: &Tournament) -> Result<()> {
    let standings = Standings::new(tournament);
    let json = serde_json::to_vec(tournament)
        .map_err(std::io::Error::other)
        .writing(&output.root)?;
    output.stage(GAMES_FILE, &json)?;
    output.stage("standings.csv", &standings.csv())?;
    output.stage("index.html", standings.index_page().as_bytes())?;
    (0..tournament.players.len())
        .into_par_iter()
        .try_for_each(|place| {
            let files = standings.player_files(place);
            output.stage(
                &format!("players/{}.html", files.name),
                files.html.as_bytes(),
            )?;
            output.stage(
                &format!("players/{}.txt", files.name),
                files.text.as_bytes(),
            )
        })?;
    output.commit()
}

pub fn is_in(folder: &Path) -> bool {
    folder.join(GAMES_FILE).exists()
}

pub fn merge(folders: &[PathBuf], out: &Path) -> Result<Tournament> {
    let read = |folder: &PathBuf| {
        read_versioned::<Tournament>(&folder.join(GAMES_FILE), TOURNAMENT_FORMAT, "tournament")
    };
    let shards = folders.iter().map(read).collect::<Result<Vec<_>>>()?;
    let made = folders
        .iter()
        .zip(&shards)
        .map(|(folder, shard)| (folder.as_path(), shard.shard, &shard.provenance));
    ensure_alike(&made.collect_vec(), "reference players", out)?;

    let mut shards = shards.into_iter();
    let mut merged = shards
        .next()
        .ok_or_else(|| Error::input("give the shards' folders"))?;
    merged.shard = None;
    merged.games.extend(shards.flat_map(|shard| shard.games));
    merged.games.sort_by_key(|bout| bout.fixture);
    if !merged.is_whole() {
        bail!("the shards' {GAMES_FILE} files do not hold each game once. Play the shards again.");
    }
    publish(&OutputFolder::open(out, &job(&merged.lab))?, &merged)?;
    Ok(merged)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_meets_from_both_seats_and_nobody_plays_twice_in_a_day() {
        for players in 2..12 {
            let days = match_days(players);
            let mut pairs = days.concat();
            pairs.sort_unstable();
            let all = (0..players)
                .flat_map(|a| (0..players).filter(move |&b| a != b).map(move |b| [a, b]));
            assert_eq!(pairs, all.collect_vec());
            assert!(
                days.iter().all(|day| day.iter().flatten().collect::<BTreeSet<_>>().len() == 2 * day.len())
            );
        }
    }
}
