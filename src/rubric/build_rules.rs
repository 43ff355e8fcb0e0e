//! How a lab's programs are built. The rubric's `[build]` makes it, and `run` follows it.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use crate::c::harness::HarnessFile;
use crate::c::rules::SourceRule;
use crate::lab::Rand;
use crate::model::NamedFile;

#[derive(Debug, Clone, Default)]
pub struct BuildRules {
    pub compiler: PathBuf,

    pub flags: Vec<String>,
    /// In place of the compiler's own command line.
    pub command: Option<BuildCommand>,
    pub provided: Vec<NamedFile>,
    /// Those of the sets that the reader has.
    pub harnesses: Vec<HarnessFile>,
    /// A case is a command, which may build a `main` of its own.
    pub has_test_commands: bool,
    pub rand: Option<Rand>,
    /// The reference does, so every seed that a program takes from there is the same one.
    pub seeds_from_clock: bool,
    pub forbid: Vec<String>,
    pub allow: Option<Vec<String>>,
    pub require: Vec<String>,
    pub source_rules: Vec<SourceRule>,
}

#[derive(Debug, Clone, Serialize)]
pub struct BuildCommand {
    pub name: String,
    pub args: Vec<String>,
    /// The file that it makes.
    pub program: String,
}

impl BuildRules {
    pub fn harness_named(&self, name: &str) -> Option<&HarnessFile> {
        let mut harnesses = self.harnesses.iter();
        harnesses.find(|harness| harness.file.name == name)
    }

    /// The provided files and the harnesses.
    pub fn staff_files(&self) -> impl Iterator<Item = &NamedFile> {
        let harnesses = self.harnesses.iter().map(|harness| &harness.file);
        self.provided.iter().chain(harnesses)
    }

    pub fn supplies(&self, name: &str) -> bool {
        self.staff_files().any(|file| file.name == name)
    }
}

impl fmt::Display for BuildCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.args.iter().try_for_each(|arg| write!(f, " {arg}"))
    }
}

impl BuildCommand {
    /// Why its build has no plan, for the TA.
    pub fn why_unplanned(&self) -> String {
        format!(
            "`{self}` links the program without cc, gcc, clang, their forms for C++ or the rubric's `compiler`"
        )
    }
}
