//! The files that a lab, or one part of it, asks for.

use globset::{Glob, GlobSet, GlobSetBuilder};

use super::names;
use crate::error::{Error, Result};
use crate::model::{Digest, FileKind, base_name, is_project};

/// One program that the lab asks for. A plain lab has one part.
#[derive(Debug, Clone, Default)]
pub struct WantedPart {
    pub name: String,
    /// The names or patterns of the files to hand in.
    pub wanted: Vec<String>,
    /// The names of files that the TA supplies. A student's copy of one is ignored.
    pub provided: Vec<String>,
    /// Of their contents.
    pub provided_digests: Vec<Digest>,
}

pub struct Wanted {
    /// As the rubric has them.
    pub all: Vec<String>,
    /// Those given by name, each of which has to be there.
    pub names: Vec<String>,
    patterns: GlobSet,
    pub provided: Vec<String>,
    provided_digests: Vec<Digest>,
}

impl Wanted {
    pub fn new(part: WantedPart) -> Result<Self> {
        let WantedPart {
            wanted: all,
            provided,
            provided_digests,
            ..
        } = part;
        let mut names = Vec::new();
        let mut patterns = GlobSetBuilder::new();
        for wanted in &all {
            let wanted = names::composed(base_name(wanted));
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
            provided_digests,
        })
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.names.iter().any(|wanted| wanted == name)
    }

    pub fn matches(&self, name: &str) -> bool {
        self.is_named(name) || self.patterns.is_match(name)
    }

    pub fn is_provided(&self, name: &str) -> bool {
        let is_its = |provided: &String| {
            provided == name || base_name(provided) == name && !self.is_named(name)
        };
        self.provided.iter().any(is_its)
    }

    /// Whether it is a copy of a provided header that the student has changed.
    pub fn is_edited_header(&self, name: &str, contents: Digest) -> bool {
        self.is_provided(name)
            && FileKind::of(name) == FileKind::Header
            && !self.provided_digests.contains(&contents)
    }

    pub fn is_project(&self) -> bool {
        is_project(&self.all)
    }

    /// Whether a file may be part of a program, whatever an LMS has added to its name.
    pub fn is_code(&self, name: &str) -> bool {
        let extension = names::extension(name);
        let mut alike = self
            .all
            .iter()
            .filter(|it| names::extension(it) == extension);
        if extension.is_empty() {
            // Such as `Makefile`.
            let name = name.to_lowercase();
            return alike.any(|wanted| name.contains(&base_name(wanted).to_lowercase()));
        }
        FileKind::of(name).is_source()
            || FileKind::of(name) == FileKind::Header
            || alike.next().is_some()
    }

    /// `name` with the extension of the lab's sources.
    pub fn as_source(&self, name: &str) -> String {
        let source = self
            .all
            .iter()
            .find(|wanted| FileKind::of(wanted).is_source());
        let extension = format!(".{}", source.map_or("c".into(), |it| names::extension(it)));
        format!(
            "{}{extension}",
            names::stem(name).trim_end_matches(&extension)
        )
    }

    /// For a message: `list.c and *.h`.
    pub fn describe(&self) -> String {
        self.all.join(" and ")
    }
}

fn invalid(error: globset::Error) -> Error {
    Error::input(format!(
        "the rubric's `file` is not a valid pattern: {error}"
    ))
}
