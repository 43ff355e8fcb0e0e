//! Linux: Landlock for files, seccomp for system calls, `/proc` for measuring.

mod attributes;
mod bpf;
mod calls;
mod files;
mod namespaces;
mod observer;
mod system_call;
mod tracer;
mod tree;

use std::cell::{Cell, OnceCell};
use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_void};
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::{env, process, ptr};

use landlock::RulesetCreated;
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::process::{
    Pid, Signal, WaitOptions, getpid, getppid, set_child_subreaper,
    set_parent_process_death_signal, waitpid,
};
use rustix::thread::{self, CapabilitySet};

use super::launch::c_string;
use super::{Containment, Job, checked};

pub use files::exposes;
pub use tree::Tree;

pub const WAIT_FOR_ALL: c_int = libc::__WALL;
pub const MAXRSS_UNIT: u64 = 1024;

/// Later versions of Landlock add nothing that seccomp leaves open.
const NEWEST_LANDLOCK: u8 = 6;
/// The descriptor from which a program is executed. Its number, unlike a path, is always the same.
const PROGRAM_DESCRIPTOR: c_int = 4;

pub fn landlock_version() -> Result<u8, String> {
    const ASK_VERSION: c_int = 1;
    // SAFETY: both calls only ask.
    let (landlock, seccomp) = unsafe {
        (
            checked(libc::syscall(
                libc::SYS_landlock_create_ruleset,
                ptr::null::<c_void>(),
                0_usize,
                ASK_VERSION,
            )),
            checked(libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_GET_ACTION_AVAIL,
                0,
                &libc::SECCOMP_RET_ERRNO,
            )),
        )
    };
    let offered = landlock.map_err(|error| match error.raw_os_error() {
        Some(libc::EOPNOTSUPP) => {
            "Landlock is switched off. Add `landlock` to the kernel's `lsm=` boot option."
        }
        _ => {
            "Landlock is missing from this kernel. Debian 12, Ubuntu 22.04 and RHEL 9.6 have it, \
             as do most others since Linux 5.13, but no earlier RHEL. In a container, use Docker \
             23 or later."
        }
    })?;
    seccomp.map_err(
        |_| "seccomp is missing. Use a kernel that was built with CONFIG_SECCOMP_FILTER.",
    )?;
    // Some kernels of RHEL 9 claim a version whose rules they reject.
    let offered = (1..=offered.min(NEWEST_LANDLOCK.into()) as u8)
        .rfind(|&version| files::empty_ruleset(version).is_ok())
        .ok_or("this kernel has Landlock, but rejects its rules. Update the kernel.")?;
    match env::var("LABGRADE_LANDLOCK")
        .ok()
        .filter(|value| !value.is_empty())
        .map(|value| value.parse::<u8>())
    {
        None => Ok(offered),
        Some(Ok(0)) => {
            Err("Landlock is switched off by LABGRADE_LANDLOCK=0. Unset that variable.".into())
        }
        Some(Ok(most)) => Ok(offered.min(most)),
        Some(Err(_)) => {
            Err("LABGRADE_LANDLOCK is not a version number. Unset that variable.".into())
        }
    }
}

/// This very binary, even if its file has been replaced since.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// A file in memory that can neither grow nor shrink.
pub fn fixed_file(mut contents: impl Read) -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let mut file = File::from(memfd_create("labgrade", flags)?);
    io::copy(&mut contents, &mut file)?;
    file.rewind()?;
    fcntl_add_seals(&file, SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL)?;
    Ok(file)
}

type Start<'a> = &'a dyn Fn() -> io::Result<Infallible>;

/// Calls `start` in a new process, which borrows this one's memory until it executes a program.
pub fn spawn(start: Start) -> io::Result<libc::pid_t> {
    extern "C" fn enter(shared: *mut c_void) -> c_int {
        // SAFETY: this is `spawn`'s pair, and its owner is suspended.
        let (start, failure) = unsafe { &mut *shared.cast::<(Start, Option<io::Error>)>() };
        *failure = start().err();
        127
    }
    let mut shared: (Start, Option<io::Error>) = (start, None);
    let mut stack = [MaybeUninit::<u128>::uninit(); 4096];
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: a supervisor has one thread, which sleeps for as long as the child uses its memory.
    // So the child may even allocate. Its stack is aligned, and far larger than `start` needs.
    let pid = checked(unsafe {
        libc::clone(
            enter,
            stack.as_mut_ptr_range().end.cast(),
            flags,
            (&raw mut shared).cast(),
        )
    })?;
    let Some(error) = shared.1 else {
        return Ok(pid);
    };
    waitpid(Pid::from_raw(pid), WaitOptions::empty())?;
    Err(error)
}

/// What a supervisor sets up once for all of its jobs.
pub struct Host {
    system_files: files::SystemFiles,
    /// The kernel refuses to reserve more than this at once.
    memory_and_swap: u64,
    offers_namespaces: OnceCell<bool>,
    /// Most jobs need the filter of the one before.
    last_filter: Cell<Option<(calls::FilterSetting, Vec<bpf::Instruction>)>>,
}

impl Host {
    pub fn prepare() -> io::Result<Self> {
        set_child_subreaper(Some(getpid()))?;
        thread::set_name(&c_string(super::supervisor::NAME)?)?;
        // SAFETY: this changes only this process. Some containers refuse it.
        unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) };
        let machine = rustix::system::sysinfo();
        // If memory runs out, the kernel is to kill a job, and not the user's editor.
        let _ = fs::write("/proc/self/oom_score_adj", "500");
        let memory_and_swap = (machine.totalram + machine.totalswap) * u64::from(machine.mem_unit);
        Ok(Self {
            system_files: files::SystemFiles::open(),
            memory_and_swap,
            offers_namespaces: OnceCell::new(),
            last_filter: Cell::default(),
        })
    }

    /// Tried in a process of its own, since some systems refuse only halfway through.
    fn offers_namespaces(&self) -> bool {
        *self.offers_namespaces.get_or_init(|| {
            let child = spawn(&|| {
                namespaces::enter(1 << 20, &[])?;
                // SAFETY: this ends only the child, and runs nothing of the parent's on the way.
                unsafe { libc::_exit(0) }
            });
            let ended = child.map(|pid| waitpid(Pid::from_raw(pid), WaitOptions::empty()));
            matches!(ended, Ok(Ok(Some((_, status)))) if status.exit_status() == Some(0))
        })
    }

    /// Runs in the child.
    fn install_filter(&self, setting: calls::FilterSetting) -> io::Result<()> {
        let kept = self.last_filter.take().filter(|(last, _)| *last == setting);
        let filter = kept.map_or_else(|| bpf::assemble(&calls::filter(&setting)), |it| it.1);
        let installed = bpf::install(&filter);
        self.last_filter.set(Some((setting, filter)));
        installed
    }

    pub fn confinement<'a>(
        &'a self,
        job: &'a Job,
        program: &'a Path,
        level: Containment,
    ) -> io::Result<Confinement<'a>> {
        let ruleset = match level {
            Containment::LimitsOnly => None,
            Containment::Landlock(version) => {
                Some(self.system_files.ruleset(job, program, version)?)
            }
        };
        Ok(Confinement {
            host: self,
            job,
            level,
            has_namespaces: job.kind.options().private
                && ruleset.is_some()
                && self.offers_namespaces(),
            ruleset,
            program,
            path: c_string(program)?,
            binary: (!job.kind.is_tool())
                .then(|| File::open(program))
                .transpose()?,
            largest_request: self.memory_and_swap.min(tree::most_reserved(&job.limits)),
            supervisor: process::id() as libc::pid_t,
            is_traced: Cell::new(false),
        })
    }
}

/// What one job's first process puts itself under.
pub struct Confinement<'a> {
    host: &'a Host,
    job: &'a Job,
    level: Containment,
    ruleset: Option<RulesetCreated>,
    has_namespaces: bool,
    program: &'a Path,
    path: CString,
    binary: Option<File>,
    largest_request: u64,
    supervisor: libc::pid_t,
    is_traced: Cell<bool>,
}

impl Confinement<'_> {
    /// Runs in the child. Both lists end with a null pointer.
    pub fn enter_and_execute(
        &self,
        argv: &[*const c_char],
        envp: &[*const c_char],
    ) -> io::Result<Infallible> {
        let mut private = &[][..];
        if self.has_namespaces {
            self.enter_namespaces()?;
            private = &namespaces::PRIVATE_FOLDERS;
        }
        if self.job.may_fork() {
            self.is_traced.set(tracer::volunteer());
        }
        thread::set_no_new_privs(true)?;
        if let (Some(ruleset), Containment::Landlock(version)) = (&self.ruleset, self.level) {
            drop_capabilities()?;
            files::restrict_self(ruleset, version, self.job.kind, private)?;
        }
        set_parent_process_death_signal(Some(Signal::KILL))?;
        if Pid::as_raw(getppid()) != self.supervisor {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        let is_scoped = matches!(self.level, Containment::Landlock(files::SCOPES_SIGNALS..));
        let setting = calls::FilterSetting {
            kind: self.job.kind,
            may_fork: self.job.may_fork(),
            leader: (!is_scoped).then(|| process::id() as libc::pid_t),
            containment: self.level,
            largest_request: self.largest_request,
            supervisor: self.supervisor,
            is_traced: self.is_traced.get(),
            has_namespaces: self.has_namespaces,
        };
        let filtered = self.host.install_filter(setting);
        if self.ruleset.is_some() {
            filtered?;
        }
        // SAFETY: the lists end with null pointers, and their strings outlive the call.
        unsafe {
            if let Some(binary) = &self.binary {
                checked(libc::dup3(
                    binary.as_raw_fd(),
                    PROGRAM_DESCRIPTOR,
                    libc::O_CLOEXEC,
                ))?;
                libc::fexecve(PROGRAM_DESCRIPTOR, argv.as_ptr(), envp.as_ptr());
            } else {
                libc::execve(self.path.as_ptr(), argv.as_ptr(), envp.as_ptr());
            }
        }
        Err(io::Error::last_os_error())
    }

    fn enter_namespaces(&self) -> io::Result<()> {
        let readable = self.job.readable.iter().map(PathBuf::as_path);
        let kept: Vec<_> = readable
            .chain([self.program, &self.job.folder])
            .map(|path| namespaces::Kept {
                path,
                is_writable: path == self.job.folder,
            })
            .collect();
        namespaces::enter(self.job.limits.disk, &kept)
    }

    /// Runs in the supervisor, once the child has started.
    pub fn adopt(self, pid: libc::pid_t) -> Tree {
        let observer = self
            .job
            .kind
            .options()
            .observed
            .then(|| observer::Observer::new(pid, self.job, self.program));
        let tracer = self
            .is_traced
            .get()
            .then(|| tracer::Tracer::attach(pid, self.job, observer));
        Tree::new(pid, self.job, self.binary, self.largest_request, tracer)
    }
}

fn drop_capabilities() -> rustix::io::Result<()> {
    // Otherwise the kernel sees root regain its powers at `exec`, and randomises addresses again.
    let _ = thread::set_capabilities_secure_bits(thread::CapabilitiesSecureBits::NO_ROOT);
    let none = thread::CapabilitySets {
        effective: CapabilitySet::empty(),
        permitted: CapabilitySet::empty(),
        inheritable: CapabilitySet::empty(),
    };
    thread::set_capabilities(None, none)
}
