//! Trials of edits that each take a run of their own, since a script, a validator or a framework
//! starts the program.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Runner;
use super::case_folder::{case_folder, written_files};
use super::command::Project;
use crate::build::Variant;
use crate::c::harness::HarnessFile;
use crate::c::mutants::SiteChoice;
use crate::c::shim::Conditions;
use crate::error::Result;
use crate::model::{Digest, Input, NamedFile, Run, Trace};
use crate::sandbox::{Job, JobKind, ProgramOptions};

const MOST_STEPS: u64 = 3_000_000;
/// What a trial counts for, in nanoseconds, unless it is slow.
const USUAL_WORK: u64 = 5_000_000;
/// A slower one counts for a part of the time that it took, which bounds the search.
const SLOW: Duration = Duration::from_millis(250);

pub struct RunsApart {
    own: Vec<NamedFile>,
    /// All the tests of a command share a run.
    runs: Mutex<BTreeMap<Digest, Run>>,
}

impl RunsApart {
    pub fn new(own: Vec<NamedFile>) -> Self {
        Self {
            own,
            runs: Mutex::default(),
        }
    }

    /// With the work that it counts for.
    pub fn run<'c>(
        &self,
        runner: &Runner,
        executable: &Path,
        harness: Option<&HarnessFile>,
        input: &Input,
        choices: impl Iterator<Item = &'c SiteChoice>,
    ) -> Result<(Run, u64)> {
        let choices: String = choices
            .map(|it| format!(" {} {}", it.site, it.way))
            .collect();
        let key = Digest::of(&(input, &choices));
        if let Some(run) = self.runs.lock().get(&key) {
            return Ok((run.clone(), USUAL_WORK));
        }
        let mut env = Conditions {
            fill: Variant::Switched.fill(),
            ..Conditions::default()
        }
        .environment();
        env.push((
            "LABGRADE_EDITS".to_owned(),
            format!("{MOST_STEPS}{choices}"),
        ));
        let start = Instant::now();
        let run =
            runner.fairly(|| self.attempt(runner, executable, harness, input, env.clone()))?;
        let took = match run.ending.is_timeout() {
            // How late a hang was noticed depends on the machine.
            true => runner.rules.limits.time,
            false => start.elapsed(),
        };
        let slow = Some(took).filter(|it| *it > SLOW);
        self.runs.lock().insert(key, run.clone());
        Ok((run, slow.map_or(USUAL_WORK, |it| it.as_nanos() as u64 / 4)))
    }

    fn attempt(
        &self,
        runner: &Runner,
        executable: &Path,
        harness: Option<&HarnessFile>,
        input: &Input,
        env: Vec<(String, String)>,
    ) -> Result<Option<Run>> {
        let limits = runner.rules.limits;
        if let Some(command) = &input.command {
            let project = Project {
                runner,
                own: &self.own,
                built: None,
                executable,
                variant: Variant::Switched,
                is_sanitized: false,
                env,
            };
            return project.run(command, input, limits);
        }
        let given: Vec<_> = runner
            .toolchain
            .rules
            .provided
            .iter()
            .chain(&input.files)
            .collect();
        let folder = case_folder(runner, &given, input)?;
        let mut job = Job {
            program: executable.to_owned(),
            called: input.called.clone(),
            args: input.args.iter().map(Into::into).collect(),
            env,
            folder: folder.to_path_buf(),
            readable: runner.toolchain.compiler.installation().to_vec(),
            limits,
            kind: JobKind::Program(ProgramOptions::default()),
        };
        super::harness::select_test(&mut job, harness, input);
        let partner = runner
            .checker
            .as_ref()
            .filter(|it| it.talks && harness.is_none());
        Ok(runner
            .carry_out(&job, input, partner)?
            .map(|(done, conversation)| Run {
                test: harness
                    .and_then(HarnessFile::framework)
                    .and_then(|it| it.report(done.ending, &done.stdout, &done.stderr)),
                ending: done.ending,
                stdout: done.stdout,
                stderr: done.stderr,
                files: written_files(runner, &folder, &given, limits.output),
                trace: Trace::default(),
                conversation,
            }))
    }
}
