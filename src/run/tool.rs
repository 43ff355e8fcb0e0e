//! A program of the TA's that is not built as a student's is, contained like any other.

use std::path::Path;

use super::case_folder::{case_folder, written_files};
use super::languages::{Installed, install};
use super::{Repeat, Runner};
use crate::build::{TOOL_LIMITS, Variant};
use crate::error::{Result, bail};
use crate::model::{Digest, Ending, Input, Limits, Run, Trace};
use crate::rubric::{Language, StaffProgram};
use crate::sandbox::{Finished, Job, JobKind, JobOutcome, ProgramOptions};
use crate::text;

pub struct Tool {
    pub staff: StaffProgram,
    pub digest: Digest,
    /// Whether it is a validator that talks with programs.
    pub(super) talks: bool,
    installed: Installed,
}

impl Tool {
    /// `role` says in a message what it is for.
    pub fn new(runner: &Runner, staff: &StaffProgram, role: &str) -> Result<Self> {
        Ok(Self {
            staff: staff.clone(),
            digest: Digest::of(&("tool", runner.toolchain.digest, &staff.files)),
            talks: false,
            installed: install(runner, staff, role)?,
        })
    }

    /// What the tool printed, where `accept` finds it in order. Otherwise what went wrong, which is
    /// not stored.
    pub fn output(
        &self,
        runner: &Runner,
        input: &Input,
        repeat: Repeat,
        accept: impl Fn(&[u8]) -> Result<()>,
    ) -> Result<Vec<u8>> {
        runner
            .cache
            .get_or_make(Digest::of(&(self.digest, input, repeat)), || {
                let folder = || {
                    runner
                        .scratch
                        .folder_with(self.staff.files.iter().chain(&input.files))
                };
                let done = runner
                    .fairly(|| self.attempt(runner, &folder()?, input, TOOL_LIMITS, repeat))?;
                if done.ending != Ending::Exited(0) {
                    bail!("{}", self.failure(&done));
                }
                accept(&done.stdout)?;
                Ok(done.stdout)
            })
    }

    /// As a reference, with all that a student's program would find in its folder.
    pub fn answer(
        &self,
        runner: &Runner,
        input: &Input,
        limits: Limits,
        repeat: Repeat,
    ) -> Result<Run> {
        let limits = Limits {
            time: limits.time.max(TOOL_LIMITS.time),
            memory: limits.memory.max(TOOL_LIMITS.memory),
            ..limits
        };
        let data = runner
            .toolchain
            .rules
            .provided
            .iter()
            .filter(|file| !file.is_code());
        let given: Vec<_> = data.chain(&self.staff.files).chain(&input.files).collect();
        let key = Digest::of(&(
            self.digest,
            input,
            &given,
            &runner.rules.writes,
            limits,
            repeat,
        ));
        let attempt = || {
            let folder = case_folder(runner, &given, input)?;
            let done = self.attempt(runner, &folder, input, limits, repeat)?;
            Ok(done.map(|done| Run {
                ending: done.ending,
                stdout: done.stdout,
                stderr: done.stderr,
                files: written_files(runner, &folder, &given, limits.output),
                test: None,
                trace: Trace::default(),
                conversation: None,
            }))
        };
        runner.cache.get_or_make(key, || runner.fairly(attempt))
    }

    pub(super) fn failure(&self, done: &Finished) -> String {
        let stderr = text::shorten(&text::escape_lines(&done.stderr), 2000);
        format!("{} {}\n{stderr}", self.staff.path, done.ending)
    }

    pub(super) fn job(
        &self,
        folder: &Path,
        args: &[String],
        limits: Limits,
        repeat: Repeat,
    ) -> Job {
        let mut conditions = repeat.conditions(Variant::Plain, limits);
        if self.talks {
            conditions = conditions.in_conversation();
        }
        let (kind, env) = match self.staff.language() {
            // The shim makes these repeat.
            Some(Language::C | Language::Cpp) => (
                JobKind::Program(ProgramOptions::default()),
                conditions.environment(),
            ),
            _ => (JobKind::Tool, Vec::new()),
        };
        Job {
            called: None,
            program: self.installed.program.clone(),
            args: self
                .installed
                .args
                .iter()
                .chain(args)
                .map(Into::into)
                .collect(),
            env,
            folder: folder.to_owned(),
            readable: self.installed.readable.clone(),
            limits: Limits {
                processes: 1,
                ..limits
            },
            kind,
        }
    }

    pub(super) fn attempt(
        &self,
        runner: &Runner,
        folder: &Path,
        input: &Input,
        limits: Limits,
        repeat: Repeat,
    ) -> Result<Option<Finished>> {
        let job = self.job(folder, &input.args, limits, repeat);
        Ok(match runner.sandbox.run(&job, &input.stdin)? {
            JobOutcome::Finished(done) => Some(done),
            JobOutcome::Stalled => None,
        })
    }
}
