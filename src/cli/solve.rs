//! `labgrade solve`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use super::{labs, print, tell};
use crate::error::Result;
use crate::games::game::{GameAim, Unsolved};
use crate::rubric::RubricReader;

const EXAMPLES: &str = "\
Examples:
  labgrade solve coins-1                  the whole triangle
  labgrade solve coins-4 1 2 3 8 9 14     a position on the square
  labgrade solve coins-3 --points";

/// Say whether the player to move wins a game, and list the winning moves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = labs::GAME_HELP)]
    rubric: PathBuf,
    /// The coins on the board [default: all]
    #[arg(value_name = "COIN")]
    coins: Vec<String>,
    /// Give the lead in points that best play is sure of, and the moves that reach it
    #[arg(long)]
    points: bool,
    /// As --points, for the player's own points against the worst opponent
    #[arg(long, conflicts_with = "points")]
    own_points: bool,
    /// Say "unknown" after this long
    #[arg(long, value_name = "SECONDS", default_value = "45", value_parser = parse_seconds)]
    time: Duration,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let started = Instant::now();
    let rubric = labs::load(&args.rubric, RubricReader::Student)?;
    let game = &*rubric.game_rules()?.game;
    let aim = match (args.points, args.own_points) {
        (true, _) => GameAim::Lead,
        (_, true) => GameAim::OwnPoints,
        _ => GameAim::Win,
    };
    match game.solve(labs::position(game, &args.coins)?, aim, &|| {
        started.elapsed() > args.time
    }) {
        Ok(analysis) if aim == GameAim::Win && analysis.worth() == 0 => print("lose\n"),
        Ok(analysis) => {
            let worth = if aim == GameAim::Win {
                "win".to_owned()
            } else {
                analysis.worth().to_string()
            };
            let moves: String = analysis
                .best_moves()
                .iter()
                .map(|taken| format!("{taken}\n"))
                .collect();
            print(format!("{worth}\n{moves}"))
        }
        Err(why) => {
            tell(match why {
                Unsolved::TooLarge => "This position needs more than 2 GB of memory.",
                Unsolved::Stopped => "The time is up. Give it more with --time.",
            });
            print("unknown\n")
        }
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("give a number of seconds, as in 10 or 0.5")
}
