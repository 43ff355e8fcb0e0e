//! The seam between the pipeline and a built-in lab.
//!
//! A lab supplies inputs, right answers and known-wrong answers. It never starts a process,
//! scores or renders.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::Run;

/// A C library's `rand()`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Rand {
    /// The C standard's example generator.
    Solaris,
    /// Linux.
    Glibc,
    /// Windows.
    Msvc,
    /// macOS: the minimal standard generator.
    Bsd,
}

impl Rand {
    pub const ALL: [Self; 4] = [Self::Solaris, Self::Glibc, Self::Msvc, Self::Bsd];

    pub fn name(self) -> &'static str {
        match self {
            Self::Solaris => "solaris",
            Self::Glibc => "glibc",
            Self::Msvc => "msvc",
            Self::Bsd => "bsd",
        }
    }

    /// `RAND_MAX`.
    pub fn largest(self) -> u32 {
        match self {
            Self::Solaris | Self::Msvc => 32_767,
            Self::Glibc | Self::Bsd => 2_147_483_647,
        }
    }
}

/// Something wrong with one line of an input file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LineFault {
    /// Counted from 1.
    pub line: usize,
    pub problem: String,
    pub fix: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KnownMistake {
    pub name: &'static str,
    /// A sentence or two for a beginner, which hints and does not hand over the solution.
    pub advice: &'static str,
}

/// What a program did with one clean input.
#[derive(Debug, Clone, Copy)]
pub struct ProbeRun<'a> {
    pub input: &'a str,
    pub run: &'a Run,
}

/// A lab whose program turns one input into one output.
pub trait BatchLab: Send + Sync {
    /// An input as a TA typed it, in the form that the handout promises to students.
    fn clean_input(&self, text: &str) -> Result<String, LineFault>;

    /// The right output for a clean input.
    fn answer(&self, input: &str) -> String;

    /// The inputs of the hidden cases: the same for one seed on any machine.
    fn generate(&self, seed: u64) -> Vec<String>;

    /// Lines of an input, as typed, on which honest programs may print different things.
    fn unfair_lines(&self, text: &str) -> Vec<LineFault>;

    fn mistakes(&self) -> Vec<KnownMistake>;

    /// The names of the mistakes that print the right answer for all of these clean inputs.
    fn uncaught_mistakes(&self, inputs: &[&str]) -> Vec<&'static str>;

    /// Small unmarked inputs that tell mistakes apart. Only failing programs are run on them.
    fn probes(&self) -> Vec<String>;

    /// Names the mistakes that account for a program's runs on the cases and the probes.
    /// It names none rather than a wrong one.
    fn diagnose(&self, observations: &[ProbeRun<'_>]) -> Vec<&'static str>;

    /// What the TA's page says about the lab itself, a paragraph each.
    fn notes(&self) -> Vec<String>;
}
