//! `labgrade play`

use std::io::{self, BufRead};
use std::path::PathBuf;
use std::process::ExitCode;

use super::{labs, print, tell};
use crate::error::{Error, Result};
use crate::games::game::Game;
use crate::games::replay::{Pieces, Replay};
use crate::games::replay_view::replay_text;
use crate::games::review::Review;
use crate::rubric::RubricReader;

/// Play a game yourself, against a reference player
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  labgrade play coins-1\n  \
        labgrade play coins-4 --against greedy --second")]
pub struct Args {
    #[arg(help = labs::GAME_HELP)]
    rubric: PathBuf,
    /// The coins to start with [default: all]
    #[arg(value_name = "COIN")]
    coins: Vec<String>,
    /// random, greedy, sure-win, minimax, hybrid or learner [default: the rubric's defender]
    #[arg(long, value_name = "PLAYER")]
    against: Option<String>,
    /// Let the opponent move first
    #[arg(long)]
    second: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let rubric = labs::load(&args.rubric, RubricReader::Student)?;
    let rules = rubric.game_rules()?;
    let (game, seat) = (&*rules.game, usize::from(args.second));
    let name = args.against.as_ref().unwrap_or(&rules.defender);
    let mut opponent = game
        .player(name, rules.seed, &[])
        .ok_or_else(|| labs::no_such_player(game, name))?;
    let (start, board) = (labs::position(game, &args.coins)?, game.drawing());
    if board.scored {
        print(game.greeting())?;
    }

    let (mut position, mut moves) = (start, Vec::new());
    while !position.is_empty() {
        let taken = if moves.len() % 2 == seat {
            print(format!(
                "\n{}\n",
                board.text(position, Pieces::default()).join("\n")
            ))?;
            let Some(taken) = ask(game, position)? else {
                tell("\nThe input ended before the game did.");
                return Ok(ExitCode::SUCCESS);
            };
            taken
        } else {
            let taken = opponent.choose(position);
            print(format!("{name} takes {taken}\n"))?;
            taken
        };
        position = position.without(taken);
        moves.push(taken);
    }

    let transcript = game.transcript(start, &moves, None);
    let review = Review::of(rules, &transcript, seat);
    let mut players = ["you".to_owned(), name.clone()];
    players.rotate_left(seat);
    let replay = Replay {
        board,
        players,
        transcript,
        slips: review.slips,
        stderr: Vec::new(),
    };
    print(format!("\n{}", replay_text(&replay, &review.reason)))
}

/// A person may try again, where a program would forfeit. `None` at the end of the input.
fn ask(game: &dyn Game, position: Pieces) -> Result<Option<Pieces>> {
    let mut lines = io::stdin().lock().split(b'\n');
    loop {
        anstream::eprint!("Your move: ");
        let line = lines
            .next()
            .transpose()
            .map_err(|error| Error::input(format!("cannot read your move: {error}")))?;
        match line.map(|line| game.read_move(position, &line)).transpose() {
            Ok(taken) => return Ok(taken),
            Err(forfeit) => tell(format_args!("Not a move: {}.", forfeit.reason)),
        }
    }
}
