//! The grader's side: a pool of supervisors.

use std::collections::HashSet;
use std::io::{self, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::wire::{self, SessionRequest, StartJob, Streams};
use super::{Containment, Finished, Job, JobKind, JobOutcome, Reply, os, supervisor};
use crate::error::{Error, Result};
use crate::model::Ending;

/// A supervisor that has held more output than this is replaced, because the kernel counts a
/// parent's peak memory into its child's.
const MOST_OUTPUT_TO_REUSE: usize = 2 << 20;

pub struct Sandbox {
    containment: Containment,
    pool: Arc<SupervisorPool>,
}

impl Sandbox {
    pub fn new(containment: Containment) -> Self {
        Self {
            containment,
            pool: Arc::default(),
        }
    }

    pub fn containment(&self) -> Containment {
        self.containment
    }

    /// Runs a job to its end. An error is the grader's failure, and never a verdict.
    pub fn run(&self, job: &Job, stdin: &[u8]) -> Result<JobOutcome> {
        let supervisor = self.pool.take()?;
        let outcome =
            supervisor.call(&self.order(job, Streams::Given(stdin.len() as u64)), stdin)?;
        self.conclude(supervisor, job, outcome)
    }

    /// Runs a job that reads from the first of `pipes`, and writes to the second.
    pub(super) fn run_piped(&self, job: &Job, pipes: [OwnedFd; 2]) -> Result<JobOutcome> {
        let supervisor = self.pool.take()?;
        let sent = wire::send(&supervisor.channel, &self.order(job, Streams::Piped));
        let outcome =
            supervisor.answer(sent.and_then(|()| wire::send_pipes(&supervisor.channel, pipes)))?;
        self.conclude(supervisor, job, outcome)
    }

    fn conclude(
        &self,
        supervisor: Supervisor,
        job: &Job,
        outcome: JobOutcome,
    ) -> Result<JobOutcome> {
        match outcome {
            JobOutcome::Finished(finished) if !self.pool.doubts(job, finished.ending) => {
                self.pool.put_back(supervisor, &finished);
                Ok(JobOutcome::Finished(finished))
            }
            _ => Ok(JobOutcome::Stalled),
        }
    }

    /// Starts a program that is asked for a line at a time.
    pub fn start(&self, job: &Job) -> Result<Session> {
        let supervisor = self.pool.take()?;
        supervisor.call::<()>(&self.order(job, Streams::Session), &[])?;
        Ok(Session {
            supervisor,
            job: job.clone(),
            pool: Arc::clone(&self.pool),
        })
    }

    fn order(&self, job: &Job, streams: Streams) -> StartJob {
        StartJob {
            job: job.clone(),
            containment: self.containment,
            streams,
        }
    }
}

/// A running program. Dropping it ends the program.
pub struct Session {
    supervisor: Supervisor,
    job: Job,
    pool: Arc<SupervisorPool>,
}

impl Session {
    /// Writes `text` and waits for a line. The program has `time` of CPU since its last line, and
    /// may sleep as long.
    pub fn ask(&mut self, text: &[u8], time: Duration) -> Result<Reply> {
        Ok(
            match self.supervisor.call(
                &SessionRequest::Ask {
                    text: text.to_owned(),
                    time,
                },
                &[],
            )? {
                Reply::Ended(ending) if self.pool.doubts(&self.job, ending) => Reply::Stalled,
                reply => reply,
            },
        )
    }

    /// Writes `last_words`, closes the input, and gives the program a moment to exit.
    pub fn finish(self, last_words: &str) -> Result<Finished> {
        let finished = self.supervisor.call(
            &SessionRequest::Finish {
                last_words: last_words.to_owned(),
            },
            &[],
        )?;
        self.pool.put_back(self.supervisor, &finished);
        Ok(finished)
    }
}

#[derive(Default)]
struct SupervisorPool {
    idle: Mutex<Vec<Supervisor>>,
    killed_before: Mutex<HashSet<PathBuf>>,
}

impl SupervisorPool {
    fn take(&self) -> Result<Supervisor> {
        let idle = self.idle.lock().pop();
        idle.map_or_else(Supervisor::start, Ok)
            .map_err(|error| Error::grader(format!("cannot start a supervisor process: {error}")))
    }

    fn put_back(&self, supervisor: Supervisor, finished: &Finished) {
        if finished.stdout.len() <= MOST_OUTPUT_TO_REUSE {
            self.idle.lock().push(supervisor);
        }
    }

    /// A person, a batch system or a kernel short of memory ends processes with these signals. They
    /// count as a program's own doing only when it dies of one again.
    fn doubts(&self, job: &Job, ending: Ending) -> bool {
        matches!(
            ending,
            Ending::Signalled(libc::SIGKILL | libc::SIGTERM | libc::SIGINT | libc::SIGHUP)
        ) && (job.kind == JobKind::Tool || self.killed_before.lock().insert(job.program.clone()))
    }
}

struct Supervisor {
    process: Child,
    channel: UnixStream,
}

impl Supervisor {
    fn start() -> io::Result<Self> {
        let (channel, theirs) = UnixStream::pair()?;
        let process = Command::new(os::own_executable()?)
            .arg0(supervisor::NAME)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .spawn()?;
        Ok(Self { process, channel })
    }

    fn call<T: DeserializeOwned>(&self, request: &impl Serialize, payload: &[u8]) -> Result<T> {
        let sent =
            wire::send(&self.channel, request).and_then(|()| (&self.channel).write_all(payload));
        self.answer(sent)
    }

    fn answer<T: DeserializeOwned>(&self, sent: io::Result<()>) -> Result<T> {
        if sent.is_err() {
            // It may have left a reason behind, but must not be kept waiting for the rest.
            let _ = self.channel.shutdown(Shutdown::Write);
        }
        wire::receive(&self.channel)
            .map_err(|_| Error::grader("a supervisor process was ended while it ran a program"))?
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        let _ = self.channel.shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}
