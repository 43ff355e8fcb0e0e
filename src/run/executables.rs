//! What one program's sources are built into. A lab with harnesses has an executable for each.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};

use serde::Serialize;

use super::Runner;
use super::harness::{Linked, Parts};
use crate::build::{EXECUTABLE, Variant};
use crate::c::harness::HarnessFile;
use crate::error::{Error, Result};
use crate::model::{Build, Digest, Input, NamedFile};
use crate::rubric::{BuildCommand, BuildRules};
use crate::sandbox::scratch::Folder;

/// How the build that is marked is made.
#[derive(Clone, Copy, Serialize)]
pub enum Method<'a> {
    /// With the compiler's own command line.
    Direct,
    Command(&'a BuildCommand),
    /// The student's sources are only compiled, so that what they lack costs only some cases.
    Unlinked,
}

impl<'a> Method<'a> {
    pub fn of(rules: &'a BuildRules) -> Self {
        match &rules.command {
            Some(command) => Self::Command(command),
            None if rules.harnesses.is_empty() => Self::Direct,
            None => Self::Unlinked,
        }
    }
}

/// Each is built when a run first needs it. A `Program` has one of these.
pub struct Executables<'a> {
    runner: &'a Runner,
    /// Without the student's copies of provided files.
    pub own: Vec<NamedFile>,
    pub provided: &'a [NamedFile],
    pub variant: Variant,
    method: Method<'a>,
    folder: OnceLock<Result<Folder>>,
    /// By the name of the harness.
    linked: Mutex<BTreeMap<Option<String>, Linked>>,
}

/// What a case is run with.
pub enum Executable {
    At(PathBuf),
    /// The case's harness does not compile with these sources, for this reason.
    Lacking(String),
}

impl<'a> Executables<'a> {
    pub fn new(
        runner: &'a Runner,
        sources: &[NamedFile],
        provided: &'a [NamedFile],
        variant: Variant,
        method: Method<'a>,
    ) -> Self {
        let own = sources.iter();
        let own = own.filter(|file| NamedFile::find(provided, &file.name).is_none());
        Self {
            runner,
            own: own.cloned().collect(),
            provided,
            variant,
            method,
            folder: OnceLock::new(),
            linked: Mutex::default(),
        }
    }

    /// Of all that can change any of them.
    pub fn digest(&self) -> Digest {
        let toolchain = &self.runner.toolchain;
        let how = (self.variant, self.method, &toolchain.rules.harnesses);
        Digest::of(&("program", toolchain.digest, how, &self.own, self.provided))
    }

    /// The build that is marked.
    pub fn build(&self) -> Result<Build> {
        let (build, folder) = self.build_anew()?;
        self.folder.get_or_init(|| Ok(folder));
        Ok(build)
    }

    pub fn harness(&self, input: &Input) -> Option<&'a HarnessFile> {
        let rules = &self.runner.toolchain.rules;
        rules.harness_named(&input.harness.as_ref()?.file)
    }

    pub fn for_input(&self, input: &Input) -> Result<Executable> {
        let harness = self.harness(input);
        if harness.is_none() && !matches!(self.method, Method::Unlinked) {
            return self.whole().map(Executable::At);
        }
        let name = harness.map(|harness| harness.file.name.clone());
        let mut linked = self.linked.lock().unwrap_or_else(PoisonError::into_inner);
        if !linked.contains_key(&name) {
            let parts = Parts {
                own: &self.own,
                provided: self.provided,
                harness,
            };
            linked.insert(name.clone(), parts.link(self.runner, self.variant)?);
        }
        Ok(match &linked[&name] {
            Linked::Built(folder) => Executable::At(folder.join(EXECUTABLE)),
            Linked::Failed(errors) => Executable::Lacking(errors.clone()),
        })
    }

    /// The program with its own `main`.
    pub fn whole(&self) -> Result<PathBuf> {
        let folder = self.folder.get_or_init(|| match self.build_anew()? {
            (build, folder) if build.succeeded => Ok(folder),
            (build, _) => Err(Error::grader(format!(
                "the program built before, and now does not:\n{}",
                build.log
            ))),
        });
        Ok(folder.as_ref().map_err(Clone::clone)?.join(EXECUTABLE))
    }

    /// Whether they may have a sanitizer: ours, or one that the flags or a Makefile ask for.
    pub fn are_sanitized(&self) -> bool {
        let mut files = self.own.iter().chain(self.provided);
        self.runner.toolchain.sanitizes(self.variant)
            || matches!(self.method, Method::Command(_))
                && files.any(|file| !file.is_source() && file.mentions("-fsanitize="))
    }

    fn build_anew(&self) -> Result<(Build, Folder)> {
        let toolchain = &self.runner.toolchain;
        let provided = self.provided.iter();
        let provided =
            provided.filter(|file| !matches!(self.method, Method::Unlinked) || !file.is_source());
        let files: Vec<_> = self.own.iter().chain(provided).cloned().collect();
        self.runner.build_fairly(&files, || match self.method {
            Method::Direct => toolchain.build(&files, self.variant),
            Method::Command(command) => toolchain.build_by(command, &files, self.variant),
            Method::Unlinked => toolchain.compile_alone(&files, self.variant),
        })
    }
}
