//! Reading what a run published for scripts.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::layout::RESULTS;
use super::output::settle;
use crate::error::{Error, Result};
use crate::model::{RESULTS_FORMAT, Results};

/// A folder of the first release has no state, and only `results.json` says what it holds.
pub fn read_first_release(folder: &Path) -> Result<Results> {
    settle(folder)?;
    read_versioned(&folder.join(RESULTS), RESULTS_FORMAT, "grade")
}

/// Reads a JSON file that `command` writes, if it has this `format`.
pub fn read_versioned<T: DeserializeOwned>(path: &Path, format: u32, command: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let shown = path.display();
    let bytes = fs::read(path).map_err(|error| {
        let hint = one_level_down(path).map_or(String::new(), |folder| {
            format!(", such as {}", folder.display())
        });
        Error::input(format!(
            "cannot read {shown}: {error}\nGive the output folder of `labgrade {command}`{hint}."
        ))
    })?;
    let damaged = |error| {
        Error::input(format!(
            "{shown} is damaged: {error}\nRun `labgrade {command}` again to write it anew."
        ))
    };
    match serde_json::from_slice::<Versioned>(&bytes)
        .map_err(damaged)?
        .format
    {
        found if found == format => serde_json::from_slice(&bytes).map_err(damaged),
        other => Err(Error::input(format!(
            "{shown} has format {other}, which needs a later labgrade"
        ))),
    }
}

/// A folder beside `file` that holds a file of its name, as `graded/risk` does for
/// `graded/results.json`.
fn one_level_down(file: &Path) -> Option<PathBuf> {
    let (beside, name) = (fs::read_dir(file.parent()?).ok()?, file.file_name()?);
    beside
        .flatten()
        .map(|entry| entry.path())
        .filter(|folder| folder.join(name).is_file())
        .min()
}
