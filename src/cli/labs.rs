//! The built-in labs, and choosing the driver for a rubric.

use std::path::Path;
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use crate::error::{Error, Result, nearest};
use crate::game::Game;
use crate::grade::{BatchDriver, Driver, GameDriver};
use crate::model::Pieces;
use crate::reference::coins::Coins;
use crate::reference::risk::Risk;
use crate::rubric::{self, Catalogue, LabFolder, Reader, Rubric, choose_from};
use crate::run::Runner;
use crate::suite::{Hidden, Staff, Suite};

static RUBRICS: Dir = include_dir!("$CARGO_MANIFEST_DIR/rubrics");
const CATALOGUE: &Catalogue = &Catalogue {
    references: &[("risk", |rand| Box::new(Risk::new(rand)))],
    games: &[("coins", |setup| Ok(Arc::new(Coins::new(setup)?)))],
};

pub const RUBRIC_HELP: &str =
    "A rubric's TOML file or its folder, or a built-in lab: risk, coins-1 to coins-5";
pub const GAME_HELP: &str = "The rubric of a game, or a built-in one: coins-1 to coins-5";

pub fn built_in(name: &str) -> Result<LabFolder> {
    let mut names: Vec<_> = RUBRICS
        .dirs()
        .filter_map(|dir| dir.path().to_str())
        .collect();
    names.sort_unstable();
    RUBRICS
        .get_dir(name)
        .filter(|_| names.contains(&name))
        .map(LabFolder::Embedded)
        .ok_or_else(|| {
            let hint = nearest(name, names.iter().copied())
                .map_or(String::new(), |near| format!(" Did you mean `{near}`?"));
            Error::input(format!(
                "`{name}` is not a rubric's file, nor a built-in lab ({}).{hint}",
                names.join(", ")
            ))
        })
}

/// A bare name is always the built-in lab's, whatever lies in the working folder; `./risk` is a path.
pub fn load(rubric: &Path, reader: Reader) -> Result<Rubric> {
    let file = if rubric.is_dir() {
        rubric.join(rubric::FILE_NAME)
    } else {
        rubric.to_owned()
    };
    let (folder, name) = match built_in(&rubric.to_string_lossy()) {
        Ok(folder) => (folder, rubric::FILE_NAME.into()),
        Err(error) if !rubric.exists() && rubric.extension().is_none() => return Err(error),
        Err(_) => {
            let folder = file.parent().unwrap_or(Path::new("")).to_owned();
            (
                LabFolder::Disk(folder),
                file.file_name().unwrap_or_default().to_string_lossy(),
            )
        }
    };
    Rubric::load(folder, &name, CATALOGUE, reader)
}

/// As [`load`], where the user may have swapped the rubric with the argument after it.
pub fn load_before(rubric: &Path, next: &Path, reader: Reader) -> Result<Rubric> {
    let may_be_rubric = rubric
        .extension()
        .is_some_and(|extension| extension == "toml")
        || rubric.join(rubric::FILE_NAME).exists();
    let loaded = load(rubric, reader);
    if loaded.is_err() && rubric.exists() && !may_be_rubric && load(next, reader).is_ok() {
        let (rubric, next) = (rubric.display(), next.display());
        return Err(Error::input(format!(
            "the rubric comes first: put {next} before {rubric}"
        )));
    }
    loaded
}

/// Hands `job` the rubric's driver. `suite` loads a batch lab's cases.
pub fn with_driver<T>(
    rubric: &Rubric,
    runner: &Runner,
    suite: impl FnOnce(&Staff) -> Result<Suite>,
    job: impl FnOnce(&dyn Driver) -> Result<T>,
) -> Result<T> {
    if let Some(rules) = &rubric.game {
        return job(&GameDriver::new(rubric, rules, runner)?);
    }
    let staff = Staff::new(rubric, runner)?;
    let suite = suite(&staff)?;
    job(&BatchDriver::new(&staff, &suite)?)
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
