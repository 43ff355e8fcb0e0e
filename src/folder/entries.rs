//! Reading what the TA has entered for a folder's students.

use std::path::{Path, PathBuf};

use super::options::Options;
use crate::error::Result;
use crate::mark::Entries;
use crate::model::Points;
use crate::rubric::Overrides;

/// The file that was given, or else the one in the output folder, if it has one.
pub fn overrides_file(given: Option<&Path>, folder: &Path) -> Option<PathBuf> {
    let own = Some(folder.join(Overrides::FILE_NAME)).filter(|path| path.exists());
    given.map(Path::to_owned).or(own)
}

/// `ceiling` is the highest mark that an entry may give.
pub fn read_entries(options: &Options, folder: &Path, ceiling: &Points) -> Result<Entries> {
    let overrides = match overrides_file(options.overrides.as_deref(), folder) {
        Some(path) => Overrides::load(&path, ceiling)?,
        None => Overrides::default(),
    };
    Ok(Entries {
        overrides,
        ..Entries::default()
    })
}
