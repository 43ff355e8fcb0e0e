//! Running the TA's command beside a student's project.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::Path;
use std::time::Duration;

use itertools::Itertools;
use walkdir::WalkDir;

use super::Runner;
use super::case_folder::{set_up, written_files};
use super::test_results;
use crate::build::{LEAK_REPORT, TOOL_LIMITS, Variant};
use crate::c::sanitizer;
use crate::c::symbols::has_resolvers;
use crate::error::{Error, IoContext, Result};
use crate::model::*;
use crate::sandbox::scratch::{make_executable, write_files, written_file};
use crate::sandbox::{Job, JobKind, JobOutcome};

const FAULTS: &str = ".labgrade-faults";
const LONGEST_REPORT: u64 = 1 << 20;
/// A script may start the program a few more times than it has tests.
const SPARE_STARTS: u32 = 5;
const KEPT_OF_OUTPUT: usize = 16 << 10;

/// A student's work, built in one way.
pub struct Project<'a> {
    pub runner: &'a Runner,
    pub own: &'a [NamedFile],
    /// Where the lab's build command left its products.
    pub built: Option<&'a Path>,
    pub executable: &'a Path,
    pub variant: Variant,
    pub is_sanitized: bool,
    /// For the shim.
    pub env: Vec<(String, String)>,
}

impl Project<'_> {
    /// `None` if the machine stalled. The `limits` are those of the program.
    pub fn run(&self, command: &TestCommand, input: &Input, limits: Limits) -> Result<Option<Run>> {
        let Runner {
            toolchain,
            sandbox,
            scratch,
            ..
        } = self.runner;
        let staff = toolchain
            .rules
            .provided
            .iter()
            .chain(&input.files)
            .collect_vec();
        let files = self
            .own
            .iter()
            .chain(staff.iter().copied())
            .cloned()
            .collect_vec();
        let folder = scratch.folder_with(&files)?;
        self.add_products(&folder)?;
        write_files(&folder, &input.files)?;
        set_up(self.runner, &folder, input)?;
        let stamps = staff.iter().map(|file| stamp(&folder, file)).collect_vec();

        let mut job = self.job(command, &folder, limits);
        let _scripts = toolchain.stand_in_for_compilers(&mut job, &files, self.variant)?;
        let JobOutcome::Finished(mut done) = sandbox.run(&job, &input.stdin)? else {
            return Ok(None);
        };
        scratch.ensure_room()?;

        let changed = staff
            .iter()
            .zip(stamps)
            .filter(|(file, before)| stamp(&folder, file) != *before);
        let changed = changed.map(|(file, _)| file.name.clone()).collect();
        let test = command.results.map(|format| {
            let tests = test_results::read(format, &String::from_utf8_lossy(&done.stdout));
            done.stdout
                .drain(..done.stdout.len().saturating_sub(KEPT_OF_OUTPUT));
            TestReport::Command(CommandReport { tests, changed })
        });
        if self.variant.reports_faults() {
            done.stderr =
                written_file(&folder, FAULTS, LONGEST_REPORT).map_or(Vec::new(), |it| it.bytes);
        }
        let mut files = written_files(self.runner, &folder, &staff, limits.output);
        files.extend(written_file(&folder, LEAK_REPORT, LONGEST_REPORT));
        Ok(Some(Run {
            ending: done.ending,
            stdout: done.stdout,
            stderr: done.stderr,
            files,
            test,
            trace: Trace::default(),
            conversation: None,
        }))
    }

    /// With their times, so that a script's `make` finds nothing to do.
    fn add_products(&self, folder: &Path) -> Result<()> {
        for built in self.built.into_iter() {
            let entries = WalkDir::new(built).min_depth(1).into_iter().flatten();
            for entry in entries.filter(|it| !it.file_name().as_encoded_bytes().starts_with(b".")) {
                let copy = folder.join(entry.path().strip_prefix(built).unwrap_or(entry.path()));
                copy_entry(entry.path(), &copy).writing(&copy)?;
            }
        }
        let bytes = fs::read(self.executable).reading(self.executable)?;
        if has_resolvers(&bytes) {
            return Err(Error::cannot_look(
                "it has an `ifunc`, which runs before it can be kept from the results",
            ));
        }
        let program = folder.join(&self.runner.rules.program);
        let _ = fs::remove_file(&program);
        write_files(folder, [&NamedFile::new(&self.runner.rules.program, bytes)])?;
        make_executable(&program)
    }

    fn job(&self, command: &TestCommand, folder: &Path, limits: Limits) -> Job {
        let program = &self.runner.rules.program;
        let mut env = self.env.clone();
        env.extend(
            self.is_sanitized
                .then(sanitizer::environment)
                .into_iter()
                .flatten(),
        );
        let seconds = limits.time.as_secs_f64().ceil() as u64;
        let settings = [
            ("LABGRADE_PROGRAM", base_name(program).to_owned()),
            ("LABGRADE_SECONDS", seconds.to_string()),
            ("LABGRADE_FAULTS", folder.join(FAULTS).display().to_string()),
            (
                "LABGRADE_LEAKS",
                folder.join(LEAK_REPORT).display().to_string(),
            ),
        ];
        env.extend(settings.map(|(name, value)| (name.to_owned(), value)));
        // A program that is the command itself has the TA's tests in it.
        let is_program = normalise(&command.words[0]).as_ref() == Some(program);
        if command.results.is_some_and(|it| it != ResultsFormat::Exit) && !is_program {
            env.push(("LABGRADE_REPORTS".to_owned(), String::new()));
        }
        Job {
            program: command.words[0].clone().into(),
            called: None,
            args: command.words[1..].iter().map(Into::into).collect(),
            env,
            folder: folder.to_owned(),
            readable: self.runner.toolchain.compiler.installation().to_vec(),
            limits: Limits {
                time: Duration::from_secs(seconds) * (command.tests + SPARE_STARTS),
                memory: limits.memory + TOOL_LIMITS.memory,
                output: limits.output.max(LONGEST_REPORT),
                ..TOOL_LIMITS
            },
            kind: JobKind::Command,
        }
    }
}

/// What was built may hold links, and nothing is ever written through one.
fn copy_entry(from: &Path, to: &Path) -> std::io::Result<()> {
    let original = from.symlink_metadata()?;
    if original.is_dir() {
        fs::create_dir_all(to)
    } else if original.is_file() {
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        let _ = fs::remove_file(to);
        fs::copy(from, to)?;
        File::open(to)?.set_modified(original.modified()?)
    } else if original.is_symlink() && !to.exists() && from.is_file() {
        symlink(fs::read_link(from)?, to)
    } else {
        Ok(())
    }
}

/// No process can set a file's time of change.
fn stamp(folder: &Path, file: &NamedFile) -> Option<(i64, i64, Digest)> {
    let state = folder.join(&file.name).symlink_metadata().ok()?;
    let contents = written_file(folder, &file.name, file.bytes.len() as u64 + 1)?;
    Some((
        state.ctime(),
        state.ctime_nsec(),
        Digest::of_bytes(&contents.bytes),
    ))
}
