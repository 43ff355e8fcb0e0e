//! Reaps and ends all the processes of a job.

use std::io::{self, ErrorKind};
use std::mem;
use std::time::Duration;

use super::clock::Usage;
use super::{checked, os};
use crate::model::Ending;

/// A job's first process, and all that descend from it. Dropping it ends them.
pub struct JobProcesses {
    leader: libc::pid_t,
    pub tree: os::Tree,
    cpu_of_earlier_jobs: Duration,
    /// How the first process ended.
    pub ending: Option<Ending>,
    /// The most resident bytes that any reaped process had.
    pub peak: u64,
    pub is_gone: bool,
    is_being_killed: bool,
}

impl JobProcesses {
    pub fn new(leader: libc::pid_t, tree: os::Tree) -> Self {
        Self {
            leader,
            tree,
            cpu_of_earlier_jobs: cpu_of_reaped(),
            ending: None,
            peak: 0,
            is_gone: false,
            is_being_killed: false,
        }
    }

    pub fn usage(&self) -> Usage {
        let living = if self.is_gone {
            Usage::default()
        } else {
            self.tree.usage()
        };
        Usage {
            cpu: living.cpu + cpu_of_reaped().saturating_sub(self.cpu_of_earlier_jobs),
            ..living
        }
    }

    /// Deals with those that have exited or stopped, but not with so many that the watch suffers.
    pub fn reap(&mut self) -> io::Result<()> {
        for _ in 0..32 {
            if !self.wait(libc::WNOHANG)? {
                return Ok(());
            }
        }
        // SAFETY: this only brings the supervisor back for the rest.
        checked(unsafe { libc::raise(libc::SIGCHLD) }).map(drop)
    }

    pub fn kill(&mut self) -> io::Result<()> {
        self.is_being_killed = true;
        while !self.is_gone {
            for target in [-self.leader].into_iter().chain(self.tree.strays()) {
                // SAFETY: these are the job's own group and processes, which are not yet all
                // reaped.
                unsafe { libc::kill(target, libc::SIGKILL) };
            }
            self.wait(0)?;
            self.reap()?;
        }
        Ok(())
    }

    /// Whether there was an event.
    fn wait(&mut self, flags: libc::c_int) -> io::Result<bool> {
        let mut status = 0;
        // SAFETY: `rusage` is plain data, and the call fills in both values.
        let (waited, used) = unsafe {
            let mut used: libc::rusage = mem::zeroed();
            (
                checked(libc::wait4(
                    -1,
                    &mut status,
                    flags | os::WAIT_FOR_ALL,
                    &mut used,
                )),
                used,
            )
        };
        let pid = match waited {
            Ok(0) => return Ok(false),
            Ok(pid) => pid,
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(true),
            Err(error) if error.raw_os_error() == Some(libc::ECHILD) => {
                if !mem::replace(&mut self.is_gone, true) {
                    self.tree.end_orphans();
                }
                return Ok(false);
            }
            Err(error) => return Err(error),
        };
        if self.is_being_killed && libc::WIFSTOPPED(status) {
            // One that has left the group cannot outrun its end by forking.
            // SAFETY: it is one of the job's, and has not been reaped.
            unsafe { libc::kill(pid, libc::SIGKILL) };
        }
        self.tree.note(pid, status);
        self.peak = self.peak.max(used.ru_maxrss as u64 * os::MAXRSS_UNIT);
        if pid == self.leader && libc::WIFEXITED(status) {
            self.ending = Some(Ending::Exited(libc::WEXITSTATUS(status)));
        } else if pid == self.leader && libc::WIFSIGNALED(status) {
            self.ending = Some(Ending::Signalled(libc::WTERMSIG(status)));
        }
        Ok(true)
    }
}

impl Drop for JobProcesses {
    fn drop(&mut self) {
        let _ = self.kill();
    }
}

fn cpu_of_reaped() -> Duration {
    // SAFETY: `rusage` is plain data, which the call fills in.
    let used = unsafe {
        let mut used: libc::rusage = mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut used);
        used
    };
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    duration(used.ru_utime) + duration(used.ru_stime)
}
