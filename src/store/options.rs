//! The arguments and flags of `grade`, which the output folder remembers for `regrade`.

use std::ffi::OsString;
use std::ops::Deref;
use std::path::{Component, Path, PathBuf};

use jiff::ZonedDateTime;
use serde::{Deserialize, Serialize};

use crate::model::{Reveal, Shard};

/// A new field needs `#[serde(default)]`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Options {
    /// A path, or the name of a built-in lab.
    pub rubric: Place,
    pub submissions: Place,
    pub tests: Option<Place>,
    pub roster: Option<Place>,
    #[serde(default)]
    pub teams: Option<Place>,
    pub overrides: Option<Place>,
    #[serde(default)]
    pub marks: Vec<Place>,
    pub reveal: Reveal,
    pub deadline: Option<ZonedDateTime>,
    pub shard: Option<Shard>,
    pub no_containment: bool,
}

/// A path that can be stored even if it is not UTF-8.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place(OsString);

impl Options {
    /// The flags that `earlier` has and these lack. Leaving one out can show hidden cases, or
    /// change marks.
    pub fn dropped_since(&self, earlier: &Self) -> Vec<&'static str> {
        let now = self.telling_flags();
        let mut before = earlier.telling_flags();
        before.retain(|flag| !now.contains(flag));
        before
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

    /// After the output folder has moved: whatever moved with it is taken from its new place.
    pub(super) fn follow_move(&mut self, from: &Path, to: &Path) {
        for place in self.places().filter(|place| place.is_absolute()) {
            if let Some(moved) = moved(place, from, to).filter(|moved| moved.exists()) {
                *place = moved.into();
            }
        }
    }

    fn places(&mut self) -> impl Iterator<Item = &mut Place> {
        [&mut self.rubric, &mut self.submissions]
            .into_iter()
            .chain(&mut self.tests)
            .chain(&mut self.roster)
            .chain(&mut self.teams)
            .chain(&mut self.overrides)
            .chain(&mut self.marks)
    }

    fn telling_flags(&self) -> Vec<&'static str> {
        let flags = [
            (self.reveal == Reveal::None).then_some("--reveal none"),
            self.tests.as_ref().map(|_| "--tests"),
            self.roster.as_ref().map(|_| "--roster"),
            self.teams.as_ref().map(|_| "--teams"),
            self.overrides.as_ref().map(|_| "--overrides"),
            self.marks.first().map(|_| "--marks"),
            self.deadline.as_ref().map(|_| "--deadline"),
        ];
        flags.into_iter().flatten().collect()
    }
}

/// The path that is to the folder `to` as `path` is to `from`.
fn moved(path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
    let mut shared = from.ancestors().zip(to.ancestors());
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

impl Deref for Place {
    type Target = Path;
    fn deref(&self) -> &Path {
        Path::new(&self.0)
    }
}

impl From<PathBuf> for Place {
    fn from(path: PathBuf) -> Self {
        Self(path.into_os_string())
    }
}
