//! Starting and containing one process. All of the crate's `unsafe` is here.
//!
//! The grader's threads borrow supervisors from a [`Sandbox`]. A supervisor is this binary started
//! again: small and single-threaded, so it can set a child up safely and measure it truly. It ends
//! its program when the grader goes away, however that happens.
#![allow(unsafe_code)]

mod capture;
mod clock;
mod exchange;
mod folder;
mod launch;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod os;
mod pool;
mod processes;
pub mod scratch;
#[cfg(target_os = "linux")]
mod shell;
mod supervisor;
mod watch;
mod wire;

use std::ffi::OsString;
use std::path::PathBuf;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use crate::model::{Ending, Limits, Refusal};

pub use folder::remove_folder;
pub use launch::{PROGRAM_NAME, SYSTEM_PATH};
pub use os::exposes;
pub use pool::{Sandbox, Session};
pub use supervisor::serve_if_supervisor;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Containment {
    /// Time, memory, output, disk and processes are limited. A program can reach all that the user
    /// can.
    LimitsOnly,
    /// Also this version of Landlock, and a seccomp allow-list.
    Landlock(u8),
}

impl Containment {
    /// The best that this machine offers, or why it offers none and what to do.
    pub fn probe() -> Result<Self, String> {
        os::landlock_version().map(Self::Landlock)
    }
}

impl fmt::Display for Containment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LimitsOnly => f.write_str("limits-only"),
            Self::Landlock(version) => write!(f, "landlock-{version}+seccomp"),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    /// A path, or a [`JobKind::Tool`]'s name on the job's `PATH`.
    pub program: PathBuf,
    /// In place of [`PROGRAM_NAME`].
    pub called: Option<String>,
    pub args: Vec<OsString>,
    /// Adds to and overrides a fixed environment.
    pub env: Vec<(String, String)>,
    /// The working folder, and the only writable place. The caller makes and removes it.
    pub folder: PathBuf,
    /// More files or folders to read and execute.
    pub readable: Vec<PathBuf>,
    /// In a [`Session`], `time` is what the program may use while it owes no move, and `disk`
    /// counts the files that were in the folder already.
    pub limits: Limits,
    pub kind: JobKind,
}

/// What only some programs need.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProgramOptions {
    /// It was built with sanitizers, which reserve terabytes and read `/proc/self`.
    pub sanitized: bool,
    /// It has a `/tmp`, shared memory, semaphores and queues of its own, where the system offers
    /// that.
    pub private: bool,
    /// Its system calls are watched, for an [`Observation`]. It may then start a few tasks whatever
    /// its limits say, to show what they were for, so what it prints counts for nothing.
    pub observed: bool,
}

impl Job {
    /// Processes and threads. A tool may always start a few.
    fn most_tasks(&self) -> usize {
        let least = match self.kind {
            JobKind::Tool | JobKind::Command => 64,
            JobKind::Program(options) if options.observed => 4,
            JobKind::Program(_) => 1,
        };
        least.max(self.limits.processes as usize)
    }

    fn may_fork(&self) -> bool {
        self.most_tasks() > 1
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum JobKind {
    Program(ProgramOptions),
    /// The compiler or a TA's script: it may fork, and use the system's programs and headers.
    Tool,
    /// A tool that starts students' programs. It has a `/tmp`, and may read `/proc` as sanitizers
    /// and valgrind do.
    Command,
}

impl JobKind {
    pub fn is_tool(self) -> bool {
        !matches!(self, Self::Program(_))
    }

    pub fn options(self) -> ProgramOptions {
        match self {
            Self::Program(options) => options,
            Self::Tool => ProgramOptions::default(),
            Self::Command => ProgramOptions {
                private: true,
                ..ProgramOptions::default()
            },
        }
    }

    /// Whether reserving far more memory than it may use ends it.
    #[cfg(target_os = "linux")]
    fn limits_reserving(self) -> bool {
        matches!(self, Self::Program(options) if !options.sanitized)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum JobOutcome {
    Finished(Finished),
    /// The machine, and not the program, may be at fault: try again alone.
    Stalled,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Finished {
    pub ending: Ending,
    #[serde(with = "serde_bytes")]
    pub stdout: Vec<u8>,
    /// The first 64 KiB.
    #[serde(with = "serde_bytes")]
    pub stderr: Vec<u8>,
    /// The page that was the program's descriptor 3. Empty for a [`JobKind::Tool`].
    #[serde(with = "serde_bytes")]
    pub trace_page: Vec<u8>,
    /// Whether the disk had less room at the end than the job was allowed to use.
    pub was_short_of_room: bool,
    /// `None` unless it was asked for, and the system allows `ptrace`.
    pub observation: Option<Observation>,
}

/// What the supervisor saw of a job's system calls.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Observation {
    /// The first few, without repeats.
    pub refusals: Vec<Refusal>,
    pub met_full_disk: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// Without its newline.
    Line(#[serde(with = "serde_bytes")] Vec<u8>),
    Ended(Ending),
    /// As [`Outcome::Stalled`].
    Stalled,
}

/// The result of a C function that returns -1 and sets `errno`.
fn checked<T: PartialEq + From<i8>>(result: T) -> io::Result<T> {
    if result == T::from(-1) {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}
