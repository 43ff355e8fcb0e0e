//! What the commands share about their arguments: a rubric, hidden tests, a position in a game.

use std::path::Path;

use crate::cases::Hidden;
use crate::error::{Error, Result, bail};
use crate::games::game::Game;
use crate::games::replay::Pieces;
use crate::rubric::{self, Rubric, RubricReader, choose_from};

pub use crate::catalogue::load;

pub const RUBRIC_HELP: &str =
    "A rubric's TOML file or its folder, or a built-in lab: risk, coins-1 to coins-5";
pub const GAME_HELP: &str = "The rubric of a game, or a built-in one: coins-1 to coins-5";

/// As [`load`], where the user may have swapped the rubric with the argument after it.
pub fn load_before(rubric: &Path, next: &Path, reader: RubricReader) -> Result<Rubric> {
    let may_be_rubric = rubric
        .extension()
        .is_some_and(|extension| extension == "toml")
        || rubric.join(rubric::FILE_NAME).exists();
    let loaded = load(rubric, reader);
    if loaded.is_err() && rubric.exists() && !may_be_rubric && load(next, reader).is_ok() {
        let (rubric, next) = (rubric.display(), next.display());
        bail!("the rubric comes first: put {next} before {rubric}");
    }
    loaded
}

/// The tests given, or else those that the rubric makes from a fixed seed.
pub fn hidden(tests: Option<&Path>) -> Hidden<'_> {
    tests.map_or(Hidden::Generated(1), Hidden::From)
}

/// The position that a command's arguments list: with none, the full board.
pub fn position(game: &dyn Game, numbers: &[String]) -> Result<Pieces> {
    if numbers.is_empty() {
        return Ok(game.full_board());
    }
    match game.read_pieces(numbers.join(" ").as_bytes()) {
        Ok(position) if position.is_empty() => Err(Error::input(
            "the position is empty. For the full board, give no coins.",
        )),
        read => read.map_err(|fault| Error::input(fault.reason)),
    }
}

pub fn no_such_player(game: &dyn Game, name: &str) -> Error {
    Error::input(format!(
        "there is no reference player `{name}`; {}",
        choose_from(name, &game.players())
    ))
}
