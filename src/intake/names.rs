//! What a file's name says: whether the lab asks for it, and whether it is worth reading.

use globset::{Glob, GlobSet, GlobSetBuilder};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::text;

const CODE: [&str; 7] = ["c", "h", "cpp", "cc", "cxx", "hpp", "inc"];
const ARCHIVES: [&str; 12] = [
    "zip", "tar", "gz", "tgz", "bz2", "tbz2", "xz", "txz", "zst", "7z", "rar", "zipx",
];

/// The files that a lab asks for.
pub struct Wanted<'a> {
    all: &'a [String],
    /// Those given by name, each of which has to be there.
    pub names: Vec<String>,
    patterns: GlobSet,
    provided: &'a [String],
}

impl<'a> Wanted<'a> {
    pub fn new(all: &'a [String], provided: &'a [String]) -> Result<Self> {
        let invalid = |error| {
            Error::input(format!(
                "the rubric's `file` is not a valid pattern: {error}"
            ))
        };
        let (mut names, mut patterns) = (Vec::new(), GlobSetBuilder::new());
        for wanted in all.iter().map(|wanted| composed(base(wanted))) {
            if wanted.contains(['*', '?', '[', '{']) {
                patterns.add(Glob::new(&wanted).map_err(invalid)?);
            } else {
                names.push(wanted);
            }
        }
        Ok(Self {
            all,
            names,
            patterns: patterns.build().map_err(invalid)?,
            provided,
        })
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.names.iter().any(|wanted| wanted == name)
    }

    pub fn matches(&self, name: &str) -> bool {
        self.is_named(name) || self.patterns.is_match(name)
    }

    pub fn is_provided(&self, name: &str) -> bool {
        self.provided.iter().any(|provided| provided == name)
    }

    /// Whether a file is code by its extension, whatever an LMS has done to the rest of its name.
    pub fn is_code(&self, name: &str) -> bool {
        let found = extension(name);
        CODE.contains(&&*found)
            || !found.is_empty() && self.all.iter().any(|wanted| extension(wanted) == found)
    }

    /// For a message: `list.c and *.h`.
    pub fn describe(&self) -> String {
        self.all.join(" and ")
    }
}

/// In the form that keyboards type. macOS stores `é` as two characters.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

pub fn base(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// With its last slash; empty at the top.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - base(path).len()]
}

pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// In lower case.
pub fn extension(path: &str) -> String {
    base(path)
        .rsplit_once('.')
        .map(|(_, extension)| extension.to_ascii_lowercase())
        .unwrap_or_default()
}

pub fn is_header(name: &str) -> bool {
    ["h", "hpp", "inc"].contains(&&*extension(name))
}

pub fn is_archive(name: &str) -> bool {
    ARCHIVES.contains(&&*extension(name))
}

/// `ann` for `ann.tar.gz`.
pub fn without_archive_extension(mut name: &str) -> &str {
    while is_archive(name) {
        name = stem(name);
    }
    name
}

pub fn is_clutter(name: &str) -> bool {
    // A student with one name is often enrolled with a full stop for the other.
    let is_student = name.contains("_assignsubmission_") && !name.starts_with("._");
    // CMake leaves a C program of its own in the folder where it builds.
    text::is_clutter(name) && !is_student || ["CMakeFiles", "node_modules"].contains(&name)
}

/// Names for a message, safe in a terminal, and cut short if there are many.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    text::some_of(Vec::from_iter(names).into_iter().map(text::escape), 8)
}
