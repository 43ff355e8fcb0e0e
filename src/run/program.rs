//! One program: its build and its runs, from the store where it has them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use serde::{Deserialize, Serialize};

use super::Runner;
use crate::error::{Error, IoContext, Result};
use crate::model::{Build, Digest, Ending, Input, Limits, NamedFile, Run};
use crate::run::sandbox::{Job, Kind, Options, Outcome, PROGRAM_NAME};
use crate::run::scratch::Folder;
use crate::run::toolchain::symbols::Needs;
use crate::run::toolchain::{Conditions, EXECUTABLE, Fill, Variant, read_trace, sanitizer};

/// How much is kept of output that did not end by itself. The rest would depend on timing, and fill the disk.
const KEPT_OF_ENDLESS_OUTPUT: usize = 64 << 10;
const MOST_OUTPUT_BY_LINE: u64 = 1 << 20;
pub(super) const KEPT_OF_STDERR: usize = 4 << 10;

/// Tells runs on one input apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Repeat {
    First,
    /// A second run, under the same conditions.
    Again,
    /// With another clock and process id.
    Later,
    /// As [`Repeat::Later`], by so many more seconds, from 1 to 8.
    LaterBy(u8),
    /// As near to a run outside labgrade as is safe: the real clock and process id, the usual
    /// buffers, and a `/tmp`.
    Unpinned,
    /// Unpinned, to see what the sandbox refuses. Only its trace counts.
    Observed,
}

impl Repeat {
    fn conditions(self, limits: Limits) -> Conditions {
        Conditions {
            epoch: match self {
                Self::Later => 1,
                Self::LaterBy(seconds) => 1 + seconds,
                _ => 0,
            },
            unpinned: matches!(self, Self::Unpinned | Self::Observed),
            observed: self == Self::Observed,
            prints_much: limits.output > MOST_OUTPUT_BY_LINE,
            ..Conditions::default()
        }
    }
}

/// One entry of the store.
#[derive(Serialize, Deserialize)]
struct Record {
    build: Build,
    runs: BTreeMap<Digest, Arc<Run>>,
}

pub struct Program<'a> {
    pub runner: &'a Runner,
    /// Its own files, without the provided ones.
    pub sources: &'a [NamedFile],
    /// Of all that can change the built program.
    pub digest: Digest,
    pub build: Build,
    provided: &'a [NamedFile],
    variant: Variant,
    runs: Mutex<Runs>,
    /// Built only when a run is not in the store.
    folder: OnceLock<Result<Folder>>,
}

struct Runs {
    by_key: BTreeMap<Digest, Arc<Run>>,
    unsaved: bool,
}

impl Runner {
    pub fn program<'a>(
        &'a self,
        sources: &'a [NamedFile],
        variant: Variant,
    ) -> Result<Program<'a>> {
        self.program_with(
            sources,
            if variant == Variant::Tool {
                &[]
            } else {
                &self.provided
            },
            variant,
        )
    }

    pub(super) fn program_with<'a>(
        &'a self,
        sources: &'a [NamedFile],
        provided: &'a [NamedFile],
        variant: Variant,
    ) -> Result<Program<'a>> {
        let digest = Digest::of(&("program", self.toolchain.digest, variant, sources, provided));
        let (record, folder) = match self.store.get::<Record>(digest) {
            Some(record) => (record, OnceLock::new()),
            None => {
                let (build, folder) = self.build(sources, provided, variant)?;
                (
                    Record {
                        build,
                        runs: BTreeMap::new(),
                    },
                    OnceLock::from(Ok(folder)),
                )
            }
        };
        let runs = Mutex::new(Runs {
            by_key: record.runs,
            unsaved: folder.get().is_some(),
        });
        Ok(Program {
            runner: self,
            sources,
            provided,
            digest,
            build: record.build,
            variant,
            runs,
            folder,
        })
    }

    fn build(
        &self,
        sources: &[NamedFile],
        provided: &[NamedFile],
        variant: Variant,
    ) -> Result<(Build, Folder)> {
        let own = sources
            .iter()
            .filter(|file| NamedFile::find(provided, &file.name).is_none());
        self.build_fairly(&own.chain(provided).cloned().collect::<Vec<_>>(), variant)
    }
}

impl<'a> Program<'a> {
    /// The same source, built another way.
    pub fn rebuilt(&self, variant: Variant) -> Result<Program<'a>> {
        self.runner.program(self.sources, variant)
    }

    pub fn functions_used(&self) -> Result<BTreeSet<String>> {
        let Runner {
            store,
            toolchain,
            provided,
            ..
        } = self.runner;
        let headers: Vec<_> = provided
            .iter()
            .filter(|file| !file.is_c_source())
            .cloned()
            .collect();
        store.get_or_make(Digest::of(&("functions", self.digest)), || {
            toolchain.functions_used(self.sources, &headers)
        })
    }

    pub fn run(&self, input: &Input, limits: Limits, repeat: Repeat) -> Result<Arc<Run>> {
        let key = Digest::of(&(input, limits, repeat, &self.runner.rules.writes));
        if let Some(run) = self.runs().by_key.get(&key) {
            return Ok(run.clone());
        }
        let run = Arc::new(self.runner.fairly(|| self.attempt(input, limits, repeat))?);
        let mut runs = self.runs();
        runs.by_key.insert(key, run.clone());
        runs.unsaved = true;
        Ok(run)
    }

    /// Stores the build and the runs so far.
    pub fn save(&self) -> Result<()> {
        let mut runs = self.runs();
        if std::mem::take(&mut runs.unsaved) {
            self.runner.store.put(
                self.digest,
                &Record {
                    build: self.build.clone(),
                    runs: runs.by_key.clone(),
                },
            )?;
        }
        Ok(())
    }

    /// How to start the program in `folder`.
    pub fn job(
        &self,
        folder: &Path,
        args: &[String],
        mut limits: Limits,
        conditions: Conditions,
    ) -> Result<Job> {
        let program = self.built_folder()?.join(EXECUTABLE);
        let fill = match self.variant {
            Variant::Poisoned => Fill::Negative,
            Variant::FrameTops(fill) => fill,
            _ => Fill::Zero,
        };
        let needs = match limits.processes {
            1 => Needs::default(),
            _ => Needs::of(&program),
        };
        // A program may start itself by its argv[0].
        let own_name = folder.join(PROGRAM_NAME);
        if (conditions.unpinned || needs.starts_programs) && !own_name.exists() {
            symlink(&program, &own_name).writing(&own_name)?;
        }
        let mut env = Conditions {
            fill,
            forks: limits.processes > 1,
            real_clock: needs.real_clock,
            mutes_stderr: self.variant == Variant::Sanitized,
            ..conditions
        }
        .environment();
        let sanitized = self.runner.toolchain.sanitizes(self.variant);
        if sanitized {
            env.extend(sanitizer::environment());
            if self.variant != Variant::Sanitized {
                limits = sanitizer::with_overhead(limits);
            }
        }
        let readable = self.runner.toolchain.installation().to_vec();
        Ok(Job {
            program,
            args: args.iter().map(Into::into).collect(),
            env,
            folder: folder.to_owned(),
            readable,
            limits,
            kind: Kind::Program(Options {
                sanitized,
                private: conditions.unpinned || needs.shared_objects,
                observed: conditions.observed,
            }),
        })
    }

    /// The provided files that it finds in its folder.
    pub(super) fn data_files(&self) -> impl Iterator<Item = &NamedFile> {
        self.provided
            .iter()
            .filter(|file| !file.is_c_source() && !file.name.ends_with(".h"))
    }

    fn attempt(&self, input: &Input, limits: Limits, repeat: Repeat) -> Result<Option<Run>> {
        let Runner {
            sandbox,
            scratch,
            rules,
            ..
        } = self.runner;
        let folder = scratch.folder_with(self.data_files().chain(&input.files))?;
        let job = self.job(&folder, &input.args, limits, repeat.conditions(limits))?;
        let Outcome::Finished(mut finished) = sandbox.run(&job, &input.stdin)? else {
            return Ok(None);
        };
        self.runner.ensure_run_was_fair(&job, &finished)?;
        if finished.was_short_of_room && repeat != Repeat::Observed {
            self.attempt(input, limits, Repeat::Observed)?;
        }
        if finished.ending == Ending::OutputLimit {
            finished.stdout.truncate(KEPT_OF_ENDLESS_OUTPUT);
        }
        if self.variant != Variant::Sanitized {
            finished.stderr.truncate(KEPT_OF_STDERR);
        }
        let mut trace = read_trace(&finished.trace_page);
        trace.keep_reads_within(finished.stdout.len(), input.stdin.len());
        trace.refusals = finished.observation.unwrap_or_default().refusals;
        Ok(Some(Run {
            ending: finished.ending,
            stdout: finished.stdout,
            stderr: finished.stderr,
            files: rules
                .writes
                .iter()
                .filter_map(|name| written_file(&folder, name, limits.output))
                .collect(),
            trace,
        }))
    }

    fn built_folder(&self) -> Result<&Folder> {
        let folder = self.folder.get_or_init(|| {
            match self
                .runner
                .build(self.sources, self.provided, self.variant)?
            {
                (build, folder) if build.succeeded => Ok(folder),
                (build, _) => Err(Error::grader(format!(
                    "the program built before, and now does not:\n{}",
                    build.log
                ))),
            }
        });
        folder.as_ref().map_err(Clone::clone)
    }

    fn runs(&self) -> MutexGuard<'_, Runs> {
        self.runs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn written_file(folder: &Path, name: &str, most: u64) -> Option<NamedFile> {
    let path = folder.join(name);
    // A link would let the program hand in a file that it may not read.
    fs::symlink_metadata(&path)
        .ok()
        .filter(fs::Metadata::is_file)?;
    let mut bytes = Vec::new();
    File::open(path)
        .ok()?
        .take(most)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(NamedFile {
        name: name.to_owned(),
        bytes,
    })
}
