//! The files that a lab, or one part of it, asks for.

use globset::{Glob, GlobSet, GlobSetBuilder};

use super::names;
use crate::error::{Error, Result};
use crate::model::{FileKind, base_name};

pub struct Wanted {
    /// As the rubric has them.
    all: Vec<String>,
    /// Those given by name, each of which has to be there.
    pub names: Vec<String>,
    patterns: GlobSet,
    provided: Vec<String>,
}

impl Wanted {
    pub fn new(all: Vec<String>, provided: Vec<String>) -> Result<Self> {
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
