//! Tells from the results of a job's system calls what the sandbox refused it.
//!
//! This only watches. Landlock and seccomp decide, as they do in any other run.

use std::collections::HashMap;
use std::fs::{self, File};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Component, Path, PathBuf};

use libc::*;
use rustix::fs::Access;

use super::calls::{SHARING, SIGNALLING};
use super::system_call::SystemCall;
use crate::model::Refusal;
use crate::sandbox::{Job, Observation, shell};

/// Each call stops the program twice, so one that makes a great many is watched only at first.
const MOST_CALLS: u32 = 20_000;
const MOST_REFUSALS: usize = 4;
const LONGEST_TEXT: usize = 1024;

pub struct Observer {
    pub seen: Observation,
    begun: HashMap<pid_t, SystemCall>,
    calls: u32,
    leader: pid_t,
    folder: PathBuf,
    program: PathBuf,
    is_sanitized: bool,
    /// Whether any other run of the program may have only one task.
    is_single: bool,
}

/// What a call is for, as far as that matters here.
enum CallPurpose {
    StartTask {
        is_spawn: bool,
    },
    Execute {
        path: usize,
    },
    Open {
        path: usize,
    },
    /// Changes what is at the paths in these arguments.
    Change(&'static [usize]),
    /// Refusing it is this, whatever its arguments.
    Plain(Refusal),
    /// It fails by itself in ordinary use, or the C library then tries another call.
    Unremarkable,
}

impl Observer {
    pub fn new(leader: pid_t, job: &Job, program: &Path) -> Self {
        Self {
            seen: Observation::default(),
            begun: HashMap::new(),
            calls: 0,
            leader,
            folder: job.folder.clone(),
            program: program.to_owned(),
            is_sanitized: job.kind.options().sanitized,
            is_single: job.limits.processes == 1,
        }
    }

    pub fn wants_more(&self) -> bool {
        self.calls < MOST_CALLS
    }

    pub fn begins(&mut self, call: SystemCall) {
        self.calls += 1;
        // `system` also spawns, so there the command decides.
        if self.is_single && matches!(call.purpose(), CallPurpose::StartTask { is_spawn: false }) {
            self.note(Refusal::Task);
        }
        self.begun.insert(call.task, call);
    }

    /// `result` is minus the error's number if the call failed.
    pub fn ends(&mut self, task: pid_t, result: i64) {
        let Some(call) = self.begun.remove(&task) else {
            return;
        };
        let error = c_int::try_from(result.saturating_neg()).unwrap_or(0);
        self.seen.met_full_disk |= matches!(error, ENOSPC | EDQUOT);
        if let Some(refusal) = self.refusal(&call, error) {
            self.note(refusal);
        }
    }

    fn note(&mut self, refusal: Refusal) {
        let refusals = &mut self.seen.refusals;
        if refusals.len() < MOST_REFUSALS && !refusals.contains(&refusal) {
            refusals.push(refusal);
        }
    }

    fn refusal(&self, call: &SystemCall, error: c_int) -> Option<Refusal> {
        let is_denied = matches!(error, ENOSYS | EPERM | EACCES | EXDEV)
            || (error == EINVAL && [SYS_fcntl, SYS_prctl].contains(&call.number))
            || (error == EOPNOTSUPP && call.number == SYS_fallocate);
        match call.purpose() {
            CallPurpose::Execute { .. } if error == 0 && self.is_single => {
                (call.task != self.leader).then_some(Refusal::Task)
            }
            _ if !is_denied => None,
            CallPurpose::Execute { path } => call.refused_program(path),
            // The programs of `may_run` ask for much that they do well without.
            _ if !self.is_own_code(call.task) => None,
            CallPurpose::Open { path } => {
                let writes = call.arguments[path + 1] as c_int & O_ACCMODE != O_RDONLY;
                self.refused_path(
                    call,
                    path,
                    if writes {
                        Access::WRITE_OK
                    } else {
                        Access::READ_OK
                    },
                )
            }
            CallPurpose::Change(_) if error == ENOSYS => Some(Refusal::Call(call.number)),
            CallPurpose::Change(paths) => paths
                .iter()
                .find_map(|&path| self.refused_path(call, path, Access::WRITE_OK)),
            // So does a sanitizer.
            CallPurpose::Plain(Refusal::Call(_)) if self.is_sanitized => None,
            CallPurpose::Plain(refusal) => Some(refusal),
            CallPurpose::StartTask { .. } | CallPurpose::Unremarkable => None,
        }
    }

    fn is_own_code(&self, task: pid_t) -> bool {
        let identity = |path: &Path| fs::metadata(path).map(|file| (file.dev(), file.ino())).ok();
        identity(format!("/proc/{task}/exe").as_ref()) == identity(&self.program)
    }

    /// `None` if the path would have been closed to it anyway, or by its own doing.
    fn refused_path(&self, call: &SystemCall, argument: usize, access: Access) -> Option<Refusal> {
        let name = call.text(call.arguments[argument])?;
        let path = call.resolve(&name)?;
        let is_own = path.starts_with(&self.folder)
            && path.components().all(|part| part != Component::ParentDir);
        let is_sanitizers =
            self.is_sanitized && (path.starts_with("/proc") || path.starts_with("/sys"));
        // A program that was built with --coverage writes its counts there, after it has ended.
        let is_coverage = path.extension().is_some_and(|it| it == "gcda");
        // No program that is graded has a terminal.
        if is_own || is_sanitizers || is_coverage || path == Path::new("/dev/tty") {
            return None;
        }
        if path.starts_with("/dev/shm") {
            return Some(Refusal::SharedObject);
        }
        let nearest = path.ancestors().find(|part| part.exists())?;
        rustix::fs::access(nearest, access)
            .is_ok()
            .then_some(Refusal::Path(name))
    }
}

impl SystemCall {
    #[allow(non_upper_case_globals, reason = "they are the kernel's names")]
    fn purpose(&self) -> CallPurpose {
        match self.number {
            SYS_clone => CallPurpose::StartTask {
                is_spawn: self.arguments[0] as c_int & CLONE_VFORK != 0,
            },
            SYS_execve => CallPurpose::Execute { path: 0 },
            SYS_execveat => CallPurpose::Execute { path: 1 },
            SYS_openat => CallPurpose::Open { path: 1 },
            SYS_truncate => CallPurpose::Change(&[0]),
            SYS_mkdirat | SYS_unlinkat => CallPurpose::Change(&[1]),
            SYS_renameat | SYS_renameat2 | SYS_linkat => CallPurpose::Change(&[1, 3]),
            SYS_socket | SYS_socketpair | SYS_sendto | SYS_sendmsg | SYS_setsockopt => {
                CallPurpose::Plain(Refusal::Socket)
            }
            SYS_fchmod | SYS_fchmodat | SYS_fchown | SYS_fchownat | SYS_utimensat => {
                CallPurpose::Plain(Refusal::FileAttributes)
            }
            SYS_symlinkat | SYS_mknodat => CallPurpose::Plain(Refusal::SpecialFile),
            SYS_clone3 | SYS_setpgid | SYS_chdir | SYS_faccessat | SYS_faccessat2
            | SYS_newfstatat | SYS_mmap | SYS_mprotect | SYS_rt_sigreturn | SYS_sigaltstack => {
                CallPurpose::Unremarkable
            }
            number if SHARING.contains(&number) => CallPurpose::Plain(Refusal::SharedObject),
            number if SIGNALLING.contains(&number) => CallPurpose::Plain(Refusal::Signal),
            #[cfg(target_arch = "x86_64")]
            SYS_fork | SYS_vfork => CallPurpose::StartTask { is_spawn: false },
            #[cfg(target_arch = "x86_64")]
            SYS_open => CallPurpose::Open { path: 0 },
            #[cfg(target_arch = "x86_64")]
            SYS_creat | SYS_mkdir | SYS_rmdir | SYS_unlink => CallPurpose::Change(&[0]),
            #[cfg(target_arch = "x86_64")]
            SYS_rename | SYS_link => CallPurpose::Change(&[0, 1]),
            #[cfg(target_arch = "x86_64")]
            SYS_chmod | SYS_chown | SYS_lchown => CallPurpose::Plain(Refusal::FileAttributes),
            #[cfg(target_arch = "x86_64")]
            SYS_symlink | SYS_mknod => CallPurpose::Plain(Refusal::SpecialFile),
            #[cfg(target_arch = "x86_64")]
            SYS_access | SYS_stat | SYS_lstat => CallPurpose::Unremarkable,
            number => CallPurpose::Plain(Refusal::Call(number)),
        }
    }

    /// `None` for what is no program, and for a shell command that would have done nothing.
    fn refused_program(&self, argument: usize) -> Option<Refusal> {
        let name = self.text(self.arguments[argument])?;
        let path = self.resolve(&name)?;
        if !path.is_file() || rustix::fs::access(&path, Access::EXEC_OK).is_err() {
            return None;
        }
        match self.texts(self.arguments[argument + 1]).as_slice() {
            [_, flag, .., command] if flag == "-c" && path.ends_with("sh") => {
                shell::does_work(command).then(|| Refusal::Command(command.clone()))
            }
            _ => Some(Refusal::Program(name)),
        }
    }

    fn resolve(&self, name: &str) -> Option<PathBuf> {
        Some(
            fs::read_link(format!("/proc/{}/cwd", self.task))
                .ok()?
                .join(name),
        )
    }

    /// The task's memory, as far as it is mapped.
    pub fn memory(&self, address: u64, most: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; most];
        let file = File::open(format!("/proc/{}/mem", self.task)).ok()?;
        let length = file.read_at(&mut bytes, address).ok()?;
        bytes.truncate(length);
        Some(bytes)
    }

    pub fn text(&self, address: u64) -> Option<String> {
        let bytes = self.memory(address, LONGEST_TEXT)?;
        Some(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next()?).into_owned())
    }

    /// The first few of a list that ends with a null pointer.
    fn texts(&self, address: u64) -> Vec<String> {
        let list = self
            .memory(address, 4 * size_of::<u64>())
            .unwrap_or_default();
        let pointers = list.as_chunks().0.iter().copied().map(u64::from_ne_bytes);
        pointers.map_while(|pointer| self.text(pointer)).collect()
    }
}
