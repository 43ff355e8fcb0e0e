//! The arguments and flags of `grade`, which the output folder remembers for `regrade`.

use std::ffi::OsString;
use std::ops::Deref;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;
use jiff::ZonedDateTime;
use serde::{Deserialize, Serialize};

use crate::error::{IoContext, Result, bail};
use crate::model::{Reveal, Shard};

/// Given to `--times`, it stands for each clone's last commit.
const GIT: &str = "git";

/// A new field needs `#[serde(default)]`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Options {
    /// A path, or the name of a built-in lab.
    pub rubric: StoredPath,
    pub submissions: StoredPath,
    pub tests: Option<StoredPath>,
    pub roster: Option<StoredPath>,
    #[serde(default)]
    pub teams: Option<StoredPath>,
    /// A spreadsheet, or [`GIT`].
    #[serde(default)]
    pub times: Option<StoredPath>,
    pub overrides: Vec<StoredPath>,
    #[serde(default)]
    pub marks: Vec<StoredPath>,
    pub reveal: Reveal,
    pub deadline: Option<ZonedDateTime>,
    pub shard: Option<Shard>,
    pub no_containment: bool,
}

/// A path that can be stored even if it is not UTF-8.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredPath(OsString);

impl Options {
    /// With the flags that `earlier` has and these lack, and the files of both.
    pub fn keeping_flags_of(self, earlier: &Self) -> Self {
        let (own, earlier) = (self, earlier.clone());
        let both = |mut earlier: Vec<StoredPath>, own: Vec<StoredPath>| {
            // A file that is gone has moved to where one of its name is given.
            earlier.retain(|old| {
                old.exists() || own.iter().all(|it| it.file_name() != old.file_name())
            });
            let all = earlier.into_iter().chain(own);
            all.unique_by(|it| std::fs::canonicalize(&**it).unwrap_or(it.to_path_buf()))
                .collect()
        };
        Self {
            tests: own.tests.or(earlier.tests),
            roster: own.roster.or(earlier.roster),
            teams: own.teams.or(earlier.teams),
            times: own.times.or(earlier.times),
            overrides: both(earlier.overrides, own.overrides),
            marks: both(earlier.marks, own.marks),
            deadline: own.deadline.or(earlier.deadline),
            ..own
        }
    }

    /// Drops a flag by its name, or a file of overrides or marks by its path.
    pub fn forget(&mut self, what: &Path) -> Result<()> {
        match what.to_str() {
            Some("tests") => self.tests = None,
            Some("roster") => self.roster = None,
            Some("teams") => self.teams = None,
            Some("times") => self.times = None,
            Some("deadline") => self.deadline = None,
            _ => {
                let path = std::path::absolute(what).reading(what)?;
                let known = self.overrides.iter().chain(&self.marks);
                if !known.clone().any(|it| **it == path) {
                    bail!(
                        "the folder does not remember {}. Give tests, roster, teams, times, deadline or \
                         one of its files: {}",
                        what.display(),
                        known.map(|it| it.display()).join(", ")
                    );
                }
                self.overrides.retain(|it| **it != path);
                self.marks.retain(|it| **it != path);
            }
        }
        Ok(())
    }

    /// With paths that hold from any working folder.
    pub fn anchored(mut self) -> Self {
        let built_in = crate::catalogue::is_built_in(&self.rubric).then(|| self.rubric.clone());
        for place in self.places() {
            if let Ok(absolute) = std::path::absolute(&**place) {
                *place = absolute.into();
            }
        }
        self.rubric = built_in.unwrap_or(self.rubric);
        self
    }

    /// After the output folder has moved, its files lie around it as they did. What is now at
    /// their old paths may be another course's.
    pub(super) fn follow_move(&mut self, from: &Path, to: &Path) {
        for place in self.places().filter(|place| place.is_absolute()) {
            if let Some(moved) = moved(place, from, to) {
                *place = moved.into();
            }
        }
    }

    pub fn places(&mut self) -> impl Iterator<Item = &mut StoredPath> {
        [&mut self.rubric, &mut self.submissions]
            .into_iter()
            .chain(&mut self.tests)
            .chain(&mut self.roster)
            .chain(&mut self.teams)
            .chain(self.times.iter_mut().filter(|it| !it.is_git()))
            .chain(&mut self.overrides)
            .chain(&mut self.marks)
    }
}

/// The path that is to the folder `to` as `path` is to `from`, unless only the root holds both.
fn moved(path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
    let above = to.ancestors().chain(std::iter::repeat(Path::new("/")));
    let mut shared = from
        .ancestors()
        .zip(above)
        .filter(|(from, _)| from.parent().is_some());
    let (rest, to) = shared.find_map(|(from, to)| Some((path.strip_prefix(from).ok()?, to)))?;
    // A folder that has moved may no longer be there to step out of.
    let mut moved = to.to_owned();
    for step in rest.components() {
        match step {
            Component::ParentDir => moved.pop().then_some(())?,
            step => moved.push(step),
        }
    }
    Some(moved)
}

impl StoredPath {
    pub fn is_git(&self) -> bool {
        self.0 == GIT
    }
}

impl Deref for StoredPath {
    type Target = Path;
    fn deref(&self) -> &Path {
        Path::new(&self.0)
    }
}

impl From<PathBuf> for StoredPath {
    fn from(path: PathBuf) -> Self {
        Self(path.into_os_string())
    }
}
