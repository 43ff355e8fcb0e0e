//! macOS: limits only.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, mem, ptr};

use libc::pid_t;

use super::clock::Usage;
use super::launch::{c_string, set_limit};
use super::{Containment, Job, Observation, checked};
use crate::model::Ending;

pub const WAIT_FOR_ALL: c_int = 0;
pub const MAXRSS_UNIT: u64 = 1;

pub fn landlock_version() -> Result<u8, String> {
    Err(
        "macOS has no Landlock. Grade on Linux 5.13 or later, in a virtual machine if need be."
            .into(),
    )
}

/// Nothing is contained, so no place is more open than another.
pub fn exposes(_: &Path) -> bool {
    false
}

pub fn own_executable() -> io::Result<PathBuf> {
    env::current_exe()
}

/// A file without a name. Only the limit on file size keeps it from growing.
pub fn fixed_file(mut contents: impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut contents, &mut file)?;
    file.rewind()?;
    Ok(file)
}

/// Calls `start` in a new process, and waits until that has executed a program.
pub fn spawn(start: &dyn Fn() -> io::Result<Infallible>) -> io::Result<pid_t> {
    let (mut reader, mut writer) = io::pipe()?;
    // SAFETY: a supervisor has one thread, so its copy may do anything. The copy never returns.
    unsafe {
        let pid = checked(libc::fork())?;
        if pid == 0 {
            let Err(error) = start();
            let _ = writer.write_all(&error.raw_os_error().unwrap_or(libc::EINVAL).to_ne_bytes());
            libc::_exit(127);
        }
        drop(writer);
        let mut errno = [0; 4];
        if reader.read_exact(&mut errno).is_err() {
            return Ok(pid);
        }
        libc::waitpid(pid, ptr::null_mut(), 0);
        Err(io::Error::from_raw_os_error(c_int::from_ne_bytes(errno)))
    }
}

pub struct Host;

impl Host {
    pub fn prepare() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn confinement(
        &self,
        job: &Job,
        program: &Path,
        _: Containment,
    ) -> io::Result<Confinement> {
        Ok(Confinement {
            path: c_string(program)?,
            may_fork: job.may_fork(),
            memory: job.limits.memory,
        })
    }
}

pub struct Confinement {
    path: CString,
    may_fork: bool,
    memory: u64,
}

impl Confinement {
    /// Runs in the child. Both lists end with a null pointer.
    pub fn enter_and_execute(
        &self,
        argv: &[*const c_char],
        envp: &[*const c_char],
    ) -> io::Result<Infallible> {
        if !self.may_fork {
            set_limit(rustix::process::Resource::Nproc, Some(1))?;
        }
        // SAFETY: the lists end with null pointers, and their strings outlive the call.
        unsafe { libc::execve(self.path.as_ptr(), argv.as_ptr(), envp.as_ptr()) };
        Err(io::Error::last_os_error())
    }

    pub fn adopt(self, leader: pid_t) -> Tree {
        Tree {
            leader,
            memory: self.memory,
        }
    }
}

/// The members of a job's process group.
pub struct Tree {
    leader: pid_t,
    memory: u64,
}

impl Tree {
    pub fn note(&mut self, _: pid_t, _: c_int) {}

    pub fn breach(&self) -> Option<Ending> {
        None
    }

    pub fn observation(&self) -> Option<Observation> {
        None
    }

    pub fn strays(&self) -> Vec<pid_t> {
        Vec::new()
    }

    /// The supervisor does not inherit them, so it cannot wait for them.
    pub fn end_orphans(&self) {
        // SAFETY: a group's number is not used again while the group has members.
        unsafe { libc::kill(-self.leader, libc::SIGKILL) };
    }

    pub fn usage(&self) -> Usage {
        let mut pids = [0; 1024];
        // SAFETY: the call is told the size of the buffer.
        unsafe {
            libc::proc_listpgrppids(
                self.leader,
                pids.as_mut_ptr().cast(),
                size_of_val(&pids) as c_int,
            )
        };
        let mut usage = Usage::default();
        for pid in pids.into_iter().take_while(|&pid| pid > 0) {
            // SAFETY: `proc_taskinfo` is plain data, and the call is told its size.
            let task = unsafe {
                let mut task: libc::proc_taskinfo = mem::zeroed();
                libc::proc_pidinfo(
                    pid,
                    libc::PROC_PIDTASKINFO,
                    0,
                    (&raw mut task).cast(),
                    size_of_val(&task) as c_int,
                );
                task
            };
            usage.cpu += from_ticks(task.pti_total_user + task.pti_total_system);
            usage.is_busy |= task.pti_numrunning > 0;
            usage.resident += task.pti_resident_size;
            usage.tasks += task.pti_threadnum as usize;
        }
        Usage {
            awake: usage.cpu,
            ..usage
        }
    }

    pub fn unlinked_bytes(&self) -> u64 {
        0
    }

    pub fn ran_out_of_memory(&self, peak: u64, _: Option<Ending>) -> bool {
        peak > self.memory
    }
}

fn from_ticks(ticks: u64) -> Duration {
    unsafe extern "C" {
        fn mach_timebase_info(fraction: *mut [u32; 2]) -> c_int;
    }
    let mut fraction = [1, 1];
    // SAFETY: the call fills in a numerator and a denominator.
    unsafe { mach_timebase_info(&mut fraction) };
    Duration::from_nanos(ticks * u64::from(fraction[0]) / u64::from(fraction[1]))
}
