//! Reading what the TA has entered for a folder's students.

use std::path::{Path, PathBuf};

use super::log::read_log;
use super::options::Options;
use super::spreadsheet::read_marks;
use super::state::State;
use crate::error::Result;
use crate::mark::hand::Change;
use crate::mark::{Entries, FromFiles};
use crate::model::{ManualRule, Member, Points};
use crate::rubric::{Overrides, Rubric};

/// The file that was given, or else the one in the output folder, if it has one.
pub fn overrides_file(given: Option<&Path>, folder: &Path) -> Option<PathBuf> {
    let own = Some(folder.join(Overrides::FILE_NAME)).filter(|path| path.exists());
    given.map(Path::to_owned).or(own)
}

/// These come before the class can be read, since they choose among its files.
pub fn read_overrides(options: &Options, folder: &Path, rubric: &Rubric) -> Result<Overrides> {
    let from_files = FromFiles {
        overrides: load_overrides(options, folder, &rubric.ceiling())?,
        spreadsheets: Vec::new(),
    };
    let log = read_log(folder, &rubric.name)?;
    Ok(Entries::new(from_files, &log, &[], &[]).overrides)
}

pub fn read_entries(
    options: &Options,
    folder: &Path,
    rubric: &Rubric,
    class: &[Member],
) -> Result<Entries> {
    let rules = rubric.all_manual();
    let from_files = FromFiles {
        overrides: load_overrides(options, folder, &rubric.ceiling())?,
        spreadsheets: load_spreadsheets(options, &rules, class, None)?,
    };
    let log = read_log(folder, &rubric.name)?;
    Ok(Entries::new(from_files, &log, &rules, class))
}

/// The entries of a graded folder as they are now.
pub fn current_entries(state: &State, folder: &Path) -> Result<Entries> {
    let log = read_log(folder, &state.scheme.name)?;
    Ok(state.entries_with(current_files(state, folder)?, &log))
}

/// A folder that was copied to another machine comes without the files that it names. What they
/// last said then stands.
pub fn current_files(state: &State, folder: &Path) -> Result<FromFiles> {
    let State {
        options, scheme, ..
    } = state;
    let last = &state.entries.from_files;
    let mut overrides = last.overrides.clone();
    if options.overrides.as_ref().is_none_or(|file| file.exists()) {
        overrides = load_overrides(options, folder, &scheme.ceiling())?;
    }
    let class = &state.class.members;
    Ok(FromFiles {
        overrides,
        spreadsheets: load_spreadsheets(options, &scheme.manual, class, Some(last))?,
    })
}

/// `ceiling` is the highest mark that an override may give.
fn load_overrides(options: &Options, folder: &Path, ceiling: &Points) -> Result<Overrides> {
    match overrides_file(options.overrides.as_deref(), folder) {
        Some(path) => Overrides::load(&path, ceiling),
        None => Ok(Overrides::default()),
    }
}

/// `last` stands in for a file that is gone.
fn load_spreadsheets(
    options: &Options,
    rules: &[ManualRule],
    class: &[Member],
    last: Option<&FromFiles>,
) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for path in &options.marks {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match last.filter(|_| !path.exists()) {
            None => changes.extend(read_marks(path, rules, class)?),
            Some(last) => {
                changes.extend(last.spreadsheets.iter().filter(|it| it.by == name).cloned())
            }
        }
    }
    Ok(changes)
}
