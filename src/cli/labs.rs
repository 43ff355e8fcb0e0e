//! The built-in labs, and choosing the driver for a rubric.

use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::error::{Error, Result, nearest};
use crate::exercise::Workshop;
use crate::grade::{BatchDriver, Driver};
use crate::reference::risk::Risk;
use crate::rubric::{self, Catalogue, LabFolder, Reader, Rubric};
use crate::suite::{Hidden, Staff, Suite};

static RUBRICS: Dir = include_dir!("$CARGO_MANIFEST_DIR/rubrics");
const REFERENCES: &Catalogue = &[("risk", |rand| Box::new(Risk::new(rand)))];

pub const RUBRIC_HELP: &str =
    "A rubric's TOML file or its folder, or a built-in lab: risk, coins-1 to coins-5";

pub fn built_in(name: &str) -> Result<LabFolder> {
    let mut names: Vec<_> = RUBRICS.dirs().filter_map(|dir| dir.path().to_str()).collect();
    names.sort_unstable();
    RUBRICS.get_dir(name).filter(|_| names.contains(&name)).map(LabFolder::Embedded).ok_or_else(|| {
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
    let file = if rubric.is_dir() { rubric.join(rubric::FILE_NAME) } else { rubric.to_owned() };
    let (folder, name) = match built_in(&rubric.to_string_lossy()) {
        Ok(folder) => (folder, rubric::FILE_NAME.into()),
        Err(error) if !rubric.exists() && rubric.extension().is_none() => return Err(error),
        Err(_) => {
            let folder = file.parent().unwrap_or(Path::new("")).to_owned();
            (LabFolder::Disk(folder), file.file_name().unwrap_or_default().to_string_lossy())
        }
    };
    Rubric::load(folder, &name, REFERENCES, reader)
}

/// Hands `job` the rubric's driver. `suite` loads a batch lab's cases.
pub fn with_driver<T>(
    rubric: &Rubric,
    workshop: &Workshop,
    suite: impl FnOnce(&Staff) -> Result<Suite>,
    job: impl FnOnce(&dyn Driver) -> Result<T>,
) -> Result<T> {
    let staff = Staff::new(rubric, workshop)?;
    let suite = suite(&staff)?;
    job(&BatchDriver::new(&staff, &suite)?)
}

/// The tests given, or else those that the rubric makes from a fixed seed.
pub fn hidden(tests: Option<&Path>) -> Hidden<'_> {
    tests.map_or(Hidden::Generated(1), Hidden::From)
}
