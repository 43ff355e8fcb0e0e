//! One game between two players, each a contained program or a reference player.

use std::path::Path;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::game::{Game, Player};
use super::replay::{Forfeit, Foul, Pieces, Transcript};
use super::rules::GameRules;
use crate::error::{Error, Result};
use crate::model::{Digest, Ending, Limits, NamedFile};
use crate::run::{KEPT_OF_STDERR, Program, Repeat, Runner};
use crate::sandbox::scratch::{Folder, written_file};
use crate::sandbox::{Reply, Session};
use crate::text::{escape, lines, shorten};

/// The file in which a reference player's memory travels.
const MEMORY: &str = "memory";
/// What the smallest kept file counts for, in bytes.
const LEAST_WEIGHT: u64 = 256;

#[derive(Clone, Copy)]
pub enum Contestant<'a> {
    Program(&'a Program<'a>),
    Reference { name: &'a str, seed: u64 },
}

#[derive(Clone, Copy)]
pub struct PlayerSide<'a> {
    pub contestant: Contestant<'a>,
    /// What it kept from its last game. `None` if it keeps nothing from this one either.
    pub files: Option<&'a [NamedFile]>,
}

/// The evidence of one game.
#[derive(Serialize, Deserialize)]
pub struct GameEvidence {
    pub transcript: Transcript,
    /// By seat.
    pub remains: [PlayerOutput; 2],
}

/// What a player leaves behind.
#[derive(Serialize, Deserialize)]
pub struct PlayerOutput {
    pub stderr: Vec<u8>,
    /// `None` if they are more than it may keep, or it was stopped while it wrote them.
    pub files: Option<Vec<NamedFile>>,
}

enum Seat<'a> {
    Program {
        session: Box<Session>,
        folder: Folder,
        greeting: String,
    },
    Reference(Box<dyn Player + 'a>),
}

/// Plays a game from `start`, unless the store has it. `sides[0]` moves first.
pub fn arbitrate(
    runner: &Runner,
    rules: &GameRules,
    start: Pieces,
    sides: [PlayerSide; 2],
) -> Result<GameEvidence> {
    let keep = rules
        .keep
        .filter(|_| sides.iter().any(|side| side.files.is_some()))
        .unwrap_or(0);
    // Room above `keep`, so that whether a player's files are kept never depends on when we
    // look.
    let limits = Limits {
        disk: runner.rules.limits.disk + keep,
        ..runner.rules.limits
    };
    let identity = |side: PlayerSide| match side.contestant {
        Contestant::Program(program) => Digest::of(&(program.digest, side.files)),
        Contestant::Reference { name, seed } => Digest::of(&(name, seed, side.files)),
    };
    let key = Digest::of(&(
        "game",
        env!("CARGO_PKG_VERSION"),
        rules.digest,
        limits,
        keep,
        start,
        sides.map(identity),
    ));
    let arbiter = Arbiter {
        runner,
        game: &*rules.game,
        limits,
        keep,
    };
    runner
        .cache
        .get_or_make(key, || runner.fairly(|| arbiter.attempt(start, sides)))
}

struct Arbiter<'a> {
    runner: &'a Runner,
    game: &'a dyn Game,
    limits: Limits,
    keep: u64,
}

impl<'a> Arbiter<'a> {
    /// `None` if the machine held a player up.
    fn attempt(&self, start: Pieces, sides: [PlayerSide; 2]) -> Result<Option<GameEvidence>> {
        let mut seats = [self.seat(sides[0])?, self.seat(sides[1])?];
        let (mut position, mut moves, mut forfeit) = (start, Vec::new(), None);
        while !position.is_empty() && forfeit.is_none() {
            match self.ask(&mut seats[moves.len() % 2], position)? {
                Some(Ok(taken)) => {
                    position = position.without(taken);
                    moves.push(taken);
                }
                Some(Err(foul)) => forfeit = Some(foul),
                None => return Ok(None),
            }
        }
        let mut transcript = self.game.transcript(start, &moves, forfeit);
        let [first, second] = seats;
        let remains = [
            self.dismiss(first, sides[0], 0, &mut transcript)?,
            self.dismiss(second, sides[1], 1, &mut transcript)?,
        ];
        Ok(Some(GameEvidence {
            transcript,
            remains,
        }))
    }

    fn seat(&self, side: PlayerSide) -> Result<Seat<'a>> {
        let files = side.files.unwrap_or_default();
        match side.contestant {
            Contestant::Program(program) => {
                let folder = self
                    .runner
                    .scratch
                    .folder_with(program.data_files().chain(files))?;
                let job = program.job(&folder, &[], self.limits, Repeat::First)?;
                Ok(Seat::Program {
                    session: Box::new(self.runner.sandbox.start(&job)?),
                    folder,
                    greeting: self.game.greeting(),
                })
            }
            Contestant::Reference { name, seed } => {
                let player = self.game.player(
                    name,
                    seed,
                    NamedFile::find(files, MEMORY).unwrap_or_default(),
                );
                player
                    .map(Seat::Reference)
                    .ok_or_else(|| Error::grader(format!("there is no reference player {name}")))
            }
        }
    }

    fn ask(&self, seat: &mut Seat, position: Pieces) -> Result<Option<Result<Pieces, Forfeit>>> {
        let (session, greeting) = match seat {
            Seat::Program {
                session, greeting, ..
            } => (session, std::mem::take(greeting)),
            Seat::Reference(player) => return Ok(Some(Ok(player.choose(position)))),
        };
        Ok(
            match session.ask(
                (greeting + &self.game.prompt(position)).as_bytes(),
                self.limits.time,
            )? {
                Reply::Line(line) => Some(self.game.read_move(position, &line)),
                Reply::Ended(ending) => Some(Err(Forfeit {
                    foul: Foul::Ended(ending),
                    reason: excuse(ending, self.limits),
                })),
                Reply::Stalled => None,
            },
        )
    }

    /// Tells a player the result, and lets it save its files.
    fn dismiss(
        &self,
        seat: Seat,
        side: PlayerSide,
        index: usize,
        transcript: &mut Transcript,
    ) -> Result<PlayerOutput> {
        let won = transcript.winner == index;
        let (session, folder, greeting) = match seat {
            Seat::Program {
                session,
                folder,
                greeting,
            } => (session, folder, greeting),
            Seat::Reference(mut player) => {
                let memory = NamedFile {
                    name: MEMORY.to_owned(),
                    bytes: player.finish(won),
                };
                return Ok(PlayerOutput {
                    stderr: Vec::new(),
                    files: Some(vec![memory]),
                });
            }
        };
        let points = [transcript.totals[index], transcript.totals[1 - index]];
        let mut finished = session.finish(&(greeting + &self.game.farewell(won, points)))?;
        finished.stderr.truncate(KEPT_OF_STDERR);
        if transcript
            .forfeit_by(index)
            .is_some_and(|forfeit| matches!(forfeit.foul, Foul::Ended(Ending::Asleep)))
            && let Some(reason) = self.why_it_waited(transcript, &finished.stdout)
        {
            transcript.forfeit = Some(Forfeit {
                foul: Foul::Ended(Ending::Asleep),
                reason,
            });
        }
        let files = if self.keep > 0 {
            self.kept_files(&folder)
        } else {
            Some(Vec::new())
        };
        // A file is emptied before it is written anew, so one that a kill has left shorter is
        // damaged.
        let before = side.files.unwrap_or_default();
        let files =
            files.filter(|after| !(finished.ending.is_timeout() && any_shrank(before, after)));
        Ok(PlayerOutput {
            stderr: finished.stderr,
            files,
        })
    }

    /// From the answer, if any, that the player had printed by its end.
    fn why_it_waited(&self, transcript: &Transcript, stdout: &[u8]) -> Option<String> {
        let line = lines(stdout).nth(transcript.turns.len() / 2)?;
        let answer = shorten(&escape(line.trim_ascii_end()), 30);
        if !line.ends_with(b"\n") {
            return Some(format!("the answer \"{answer}\" has no newline at its end"));
        }
        self.game
            .read_move(transcript.positions().pop()?, line)
            .ok()?;
        Some(format!(
            "the answer \"{answer}\" came only when its input was closed. The program reads on \
             past the end of the line, or sets a buffer of its own and so has to call fflush"
        ))
    }

    fn kept_files(&self, folder: &Path) -> Option<Vec<NamedFile>> {
        let (mut files, mut room) = (Vec::new(), self.keep);
        for entry in WalkDir::new(folder)
            .sort_by_file_name()
            .into_iter()
            .flatten()
        {
            let name = entry
                .path()
                .strip_prefix(folder)
                .ok()
                .and_then(Path::to_str);
            let own = name.filter(|name| {
                NamedFile::find(&self.runner.toolchain.rules.provided, name).is_none()
            });
            if let Some(file) = own.and_then(|name| written_file(folder, name, room + 1)) {
                room = room.checked_sub((file.bytes.len() as u64).max(LEAST_WEIGHT))?;
                files.push(file);
            }
        }
        Some(files)
    }
}

fn any_shrank(before: &[NamedFile], after: &[NamedFile]) -> bool {
    before
        .iter()
        .any(|old| NamedFile::find(after, &old.name).is_some_and(|new| new.len() < old.bytes.len()))
}

/// Why a program that was asked for a move gave none.
fn excuse(ending: Ending, limits: Limits) -> String {
    match ending {
        Ending::Exited(_) => format!("it {ending} without answering"),
        Ending::CpuLimit => {
            format!(
                "it {ending}, with {} s of CPU time for each move",
                limits.time.as_secs_f64()
            )
        }
        Ending::MemoryLimit => format!("it {ending}, with a limit of {} MB", limits.memory >> 20),
        Ending::Asleep => "it waited, and printed no whole line as its answer".to_owned(),
        _ => format!("it {ending}"),
    }
}
