//! The process that carries out trials. Starting one costs as much as a hundred trials, so it is kept
//! for the next input.

use std::path::Path;
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::Runner;
use super::case_folder::case_folder;
use crate::c::shim::Conditions;
use crate::error::Result;
use crate::model::{Digest, Ending, Input, Limits};
use crate::sandbox::scratch::Folder;
use crate::sandbox::{Job, JobKind, ProgramOptions, Reply, Session};

pub const MOST_REPORTED: u64 = 48 << 20;
/// A supervisor holds all that its program has printed, so past this the process is replaced.
const MOST_REPORTED_TO_KEEP: usize = 1 << 20;

/// As in `mutants/runtime.c`.
const ESCAPE: u8 = 0xfb;
const SHIFT: u8 = 0x20;
const ALL_DONE: [u8; 2] = [ESCAPE, 0];

/// A wild trial may leave traces for the next. So that results repeat, give each sequence of trials
/// a process of its own.
#[derive(Default)]
pub struct TrialProcess(Mutex<Option<Running>>);

struct Running {
    /// Of all that is fixed when it starts.
    start: Digest,
    session: Session,
    /// How much of its output has been taken.
    taken: usize,
    _folder: Folder,
}

/// What a process is asked to do.
pub struct TrialRequest<'a> {
    pub executable: &'a Path,
    pub conditions: Conditions,
    pub input: &'a Input,
    pub plan: &'a [u8],
    /// It only backs up the runtime's own bounds, which a wild trial can break.
    pub time: Duration,
}

#[derive(Serialize, Deserialize)]
pub struct TrialAnswer {
    #[serde(with = "serde_bytes")]
    pub reports: Vec<u8>,
    /// How the process ended, if it did.
    pub ending: Option<Ending>,
}

impl TrialProcess {
    /// `None` if the machine stalled.
    pub fn ask(&self, runner: &Runner, request: &TrialRequest) -> Result<Option<TrialAnswer>> {
        let mut kept = self.0.lock();
        let input = request.input;
        let args: Vec<_> = input.all_args().collect();
        let start = Digest::of(&(request.executable, args, &input.files, &input.setup));
        if let Some(other) =
            kept.take_if(|it| it.start != start || it.taken > MOST_REPORTED_TO_KEEP)
        {
            other.session.finish("")?;
        }
        let mut running = match kept.take() {
            Some(running) => running,
            None => Running::start(runner, request, start)?,
        };
        let reply = running.session.ask(request.plan, request.time)?;
        if let Reply::Line(line) = &reply
            && let Some(reports) = line.strip_suffix(&ALL_DONE)
        {
            running.taken += line.len() + 1;
            *kept = Some(running);
            return Ok(Some(TrialAnswer {
                reports: unescaped(reports),
                ending: None,
            }));
        } else if matches!(reply, Reply::Stalled) {
            return Ok(None);
        }
        let finished = running.session.finish("")?;
        Ok(Some(TrialAnswer {
            reports: unescaped(finished.stdout.get(running.taken..).unwrap_or_default()),
            ending: Some(finished.ending),
        }))
    }
}

impl Drop for TrialProcess {
    /// This frees the supervisor for another job. Failing that, it is ended too.
    fn drop(&mut self) {
        if let Some(running) = self.0.get_mut().take() {
            let _ = running.session.finish("");
        }
    }
}

impl Running {
    fn start(runner: &Runner, request: &TrialRequest, start: Digest) -> Result<Self> {
        let provided = &runner.toolchain.rules.provided;
        let given: Vec<_> = provided.iter().chain(&request.input.files).collect();
        let folder = case_folder(runner, &given, request.input)?;
        let given: usize = given.iter().map(|it| it.bytes.len()).sum();
        let rubrics = runner.rules.limits;
        let session = runner.sandbox.start(&Job {
            called: None,
            program: request.executable.to_owned(),
            args: request.input.all_args().map(Into::into).collect(),
            env: request.conditions.environment(),
            folder: folder.to_path_buf(),
            readable: runner.toolchain.compiler.installation().to_vec(),
            limits: Limits {
                time: rubrics.time,
                memory: rubrics.memory + (64 << 20),
                output: MOST_REPORTED,
                disk: rubrics.disk + given as u64 + MOST_REPORTED,
                processes: 1,
            },
            kind: JobKind::Program(ProgramOptions::default()),
        })?;
        Ok(Self {
            start,
            session,
            taken: 0,
            _folder: folder,
        })
    }
}

fn unescaped(line: &[u8]) -> Vec<u8> {
    let mut pieces = line.split(|&it| it == ESCAPE);
    let mut bytes = pieces.next().unwrap_or_default().to_vec();
    for (first, rest) in pieces.filter_map(<[u8]>::split_first) {
        bytes.push(first ^ SHIFT);
        bytes.extend(rest);
    }
    bytes
}
