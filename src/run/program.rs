//! One program: its build and its runs, from the store where it has them.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::executables::{Executable, Executables, Method};
use super::{Runner, written_file};
use crate::build::command::went_around_us;
use crate::build::{Variant, leaks};
use crate::c::harness::report;
use crate::c::sanitizer;
use crate::c::shim::{Conditions, Fill, read_trace};
use crate::c::symbols::Needs;
use crate::error::{IoContext, Result};
use crate::model::{Build, Digest, Ending, Input, Limits, NamedFile, Run};
use crate::sandbox::{Job, Kind, Options, Outcome, PROGRAM_NAME};

/// How much is kept of output that did not end by itself. The rest would depend on timing, and fill
/// the disk.
const KEPT_OF_ENDLESS_OUTPUT: usize = 64 << 10;
const MOST_OUTPUT_BY_LINE: u64 = 1 << 20;
const LONGEST_REPORT: u64 = 64 << 10;
pub const KEPT_OF_STDERR: usize = 4 << 10;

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
    pub executables: Executables<'a>,
    runs: Mutex<Runs>,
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
        if variant == Variant::Tool {
            return self.program_alone(sources, variant);
        }
        let method = Method::of(&self.toolchain.rules);
        let executables = Executables::new(self, sources, &self.provided, variant, method);
        self.program_of(sources, executables)
    }

    /// Without the lab's provided files, command and harnesses.
    pub fn program_alone<'a>(
        &'a self,
        sources: &'a [NamedFile],
        variant: Variant,
    ) -> Result<Program<'a>> {
        let executables = Executables::new(self, sources, &[], variant, Method::Direct);
        self.program_of(sources, executables)
    }

    fn program_of<'a>(
        &'a self,
        sources: &'a [NamedFile],
        executables: Executables<'a>,
    ) -> Result<Program<'a>> {
        let digest = executables.digest();
        let stored = self.store.get::<Record>(digest);
        let unsaved = stored.is_none();
        let (build, by_key) = match stored {
            Some(record) => (record.build, record.runs),
            None => (executables.build()?, BTreeMap::new()),
        };
        Ok(Program {
            runner: self,
            sources,
            digest,
            build,
            executables,
            runs: Mutex::new(Runs { by_key, unsaved }),
        })
    }
}

impl<'a> Program<'a> {
    /// The same source, built another way.
    pub fn rebuilt(&self, variant: Variant) -> Result<Program<'a>> {
        self.runner.program(self.sources, variant)
    }

    /// Why the lab's command builds it without the shim and our flags, if it does.
    pub fn why_without_shim(&self) -> Result<Option<String>> {
        let Some(command) = &self.runner.toolchain.rules.command else {
            return Ok(None);
        };
        Ok(went_around_us(command, &self.executables.whole()?))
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
            .filter(|file| !file.is_source())
            .cloned()
            .collect();
        store.get_or_make(Digest::of(&("functions", self.digest)), || {
            toolchain.functions_used(self.sources, &headers)
        })
    }

    pub fn run(&self, input: &Input, limits: Limits, repeat: Repeat) -> Result<Arc<Run>> {
        let Runner { rules, may_run, .. } = self.runner;
        let key = Digest::of(&(
            input,
            limits,
            repeat,
            &rules.writes,
            may_run,
            self.runner.compares_stderr,
        ));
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
        limits: Limits,
        conditions: Conditions,
    ) -> Result<Job> {
        self.job_of(self.executables.whole()?, folder, args, limits, conditions)
    }

    fn job_of(
        &self,
        program: PathBuf,
        folder: &Path,
        args: &[String],
        mut limits: Limits,
        conditions: Conditions,
    ) -> Result<Job> {
        let fill = match self.executables.variant {
            Variant::Poisoned => Fill::Negative,
            Variant::FrameTops(fill) => fill,
            _ => Fill::Zero,
        };
        let needs = match limits.processes {
            1 => Needs::default(),
            _ => Needs::of(&program),
        };
        let may_run = &self.runner.may_run;
        // A program may start itself by its argv[0]. A shell's `ls` must not show that name.
        let may_start_itself = conditions.unpinned || (needs.starts_programs && may_run.is_empty());
        let own_name = folder.join(PROGRAM_NAME);
        if may_start_itself && !own_name.exists() {
            symlink(&program, &own_name).writing(&own_name)?;
        }
        let mut env = Conditions {
            fill,
            forks: limits.processes > 1,
            real_clock: needs.real_clock,
            mutes_stderr: self.executables.variant == Variant::Sanitized,
            ..conditions
        }
        .environment();
        let sanitized = self.executables.are_sanitized();
        if sanitized {
            env.extend(sanitizer::environment());
            if self.executables.variant != Variant::Sanitized {
                limits = sanitizer::with_overhead(limits);
            }
        }
        let readable = [self.runner.toolchain.installation(), may_run].concat();
        Ok(Job {
            program,
            args: args.iter().map(Into::into).collect(),
            env,
            folder: folder.to_owned(),
            readable,
            limits,
            kind: Kind::Program(Options {
                sanitized,
                private: conditions.unpinned || needs.shared_objects || !may_run.is_empty(),
                observed: conditions.observed,
            }),
        })
    }

    /// The provided files that it finds in its folder.
    pub fn data_files(&self) -> impl Iterator<Item = &NamedFile> {
        let provided = self.executables.provided.iter();
        provided.filter(|file| !file.is_source() && !file.is_header())
    }

    fn attempt(&self, input: &Input, limits: Limits, repeat: Repeat) -> Result<Option<Run>> {
        let executable = match self.executables.for_input(input)? {
            Executable::At(path) => path,
            Executable::Lacking(errors) => return Ok(Some(Run::without_executable(errors))),
        };
        let given: Vec<_> = self.data_files().chain(&input.files).collect();
        let folder = self.runner.case_folder(&given, input)?;
        let args = Vec::from_iter(input.all_args().cloned());
        let job = self.job_of(
            executable,
            &folder,
            &args,
            limits,
            repeat.conditions(limits),
        )?;
        let Outcome::Finished(mut finished) = self.runner.sandbox.run(&job, &input.stdin)? else {
            return Ok(None);
        };
        self.runner.ensure_run_was_fair(&job, &finished)?;
        if finished.was_short_of_room && repeat != Repeat::Observed {
            self.attempt(input, limits, Repeat::Observed)?;
        }
        if finished.ending == Ending::OutputLimit {
            finished.stdout.truncate(KEPT_OF_ENDLESS_OUTPUT);
        }
        if self.executables.variant != Variant::Sanitized && !self.runner.compares_stderr {
            finished.stderr.truncate(KEPT_OF_STDERR);
        }
        let mut trace = read_trace(&finished.trace_page);
        trace.keep_reads_within(finished.stdout.len(), input.stdin.len());
        trace.refusals = finished.observation.unwrap_or_default().refusals;
        let mut files = self.runner.written_files(&folder, &given, limits.output);
        if self.executables.variant == Variant::LeakChecked {
            files.extend(written_file(&folder, leaks::REPORT, LONGEST_REPORT));
        }
        let test = match written_file(&folder, report::REPORT, LONGEST_REPORT) {
            Some(report) if !self.runner.toolchain.rules.harnesses.is_empty() => {
                report::read_report(&report.bytes, self.executables.harness(input))?
            }
            _ => None,
        };
        Ok(Some(Run {
            ending: finished.ending,
            stdout: finished.stdout,
            stderr: finished.stderr,
            files,
            test,
            trace,
        }))
    }

    fn runs(&self) -> MutexGuard<'_, Runs> {
        self.runs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
