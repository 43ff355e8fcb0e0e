//! Starts a job's first process, with its descriptors, environment and resource limits.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ffi::{CString, OsStr, OsString};
use std::fs::{self, File, Permissions};
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{iter, ptr, thread};

use rustix::io::ioctl_fionbio;
use rustix::process::{Resource, Rlimit, chdir, getrlimit, setpgid, setrlimit};

use super::processes::JobProcesses;
use super::{Containment, Job, JobKind, checked, os};

/// A program's `argv[0]`.
pub const PROGRAM_NAME: &str = "./program";
pub const TRACE_PAGE_SIZE: usize = 4096;
/// Every job's `PATH`.
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// A job that has started, and the supervisor's ends of its descriptors.
pub struct Child {
    pub processes: JobProcesses,
    pub stdin: Option<PipeWriter>,
    pub stdout: PipeReader,
    pub stderr: PipeReader,
    pub trace_page: Option<File>,
}

/// Without an `input`, the program gets a pipe, and its CPU time has no fixed end. With an `output`,
/// the supervisor sees nothing of what it prints.
pub fn start(
    host: &os::Host,
    job: &Job,
    containment: Containment,
    input: Option<OwnedFd>,
    output: Option<OwnedFd>,
) -> io::Result<Child> {
    let folder = path::absolute(&job.folder)?;
    let mut environment = environment(job, &folder);
    let program = locate(job, &environment["PATH"])?;
    let limits = resource_limits(job, input.is_some())?;
    let confinement = host.confinement(job, &program, containment)?;

    let (their_stdin, stdin): (OwnedFd, _) = match input {
        Some(given) => (given, None),
        None => io::pipe().map(|(reader, writer)| (reader.into(), Some(writer)))?,
    };
    let ((stdout, their_stdout), (stderr, their_stderr)) = (io::pipe()?, io::pipe()?);
    let their_stdout = output.unwrap_or(their_stdout.into());
    if job.kind == JobKind::Command {
        let pipe = rustix::fs::fstat(&their_stdout)?.st_ino;
        environment.insert("LABGRADE_OUTPUT", pipe.to_string().into());
    }
    let ours = [stdout.as_fd(), stderr.as_fd()].into_iter();
    for ours in ours.chain(stdin.as_ref().map(AsFd::as_fd)) {
        ioctl_fionbio(ours, true)?;
    }
    let zeros = io::repeat(0).take(TRACE_PAGE_SIZE as u64);
    let trace_page = (!job.kind.is_tool())
        .then(|| os::fixed_file(zeros))
        .transpose()?;
    let mut descriptors = vec![
        their_stdin.as_raw_fd(),
        their_stdout.as_raw_fd(),
        their_stderr.as_raw_fd(),
    ];
    descriptors.extend(trace_page.iter().map(File::as_raw_fd));

    // A compiler finds its parts by its own name. A program's stack must not depend on a temporary
    // path.
    let name = if job.kind.is_tool() {
        program.as_os_str()
    } else {
        OsStr::new(job.called.as_deref().unwrap_or(PROGRAM_NAME))
    };
    let args = c_strings(iter::once(name).chain(job.args.iter().map(OsString::as_os_str)))?;
    let variables = environment
        .iter()
        .map(|(name, value)| [OsStr::new(name), value].join(OsStr::new("=")));
    let variables = c_strings(variables)?;
    let (argv, envp) = (pointers(&args), pointers(&variables));
    let become_program = || -> io::Result<Infallible> {
        setpgid(None, None)?;
        chdir(&folder)?;
        // SAFETY: these change only this new process.
        unsafe {
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            for (number, &descriptor) in (0..).zip(&descriptors) {
                checked(libc::dup2(descriptor, number))?;
            }
        }
        for &(resource, limit) in &limits {
            set_limit(resource, limit)?;
        }
        confinement.enter_and_execute(&argv, &envp)
    };
    // A process that was forked while the binary was being written holds it open for a moment.
    let mut tries = 0..500;
    let pid = loop {
        match os::spawn(&become_program) {
            Err(error) if error.raw_os_error() == Some(libc::ETXTBSY) && tries.next().is_some() => {
                thread::sleep(Duration::from_millis(10));
            }
            result => break result?,
        }
    };
    Ok(Child {
        processes: JobProcesses::new(pid, confinement.adopt(pid)),
        stdin,
        stdout,
        stderr,
        trace_page,
    })
}

fn environment<'a>(job: &'a Job, folder: &Path) -> BTreeMap<&'a str, OsString> {
    let home = if job.kind.is_tool() {
        folder.as_os_str()
    } else {
        OsStr::new(".")
    };
    // The compiler's messages are read. A program gets the locale of a usual terminal, if it asks.
    let locale = if job.kind.is_tool() {
        ("LC_ALL", "C")
    } else {
        ("LANG", "C.UTF-8")
    };
    let fixed = [locale, ("TZ", "UTC0"), ("PATH", SYSTEM_PATH)];
    let given = job
        .env
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()));
    let texts = fixed
        .into_iter()
        .chain(given)
        .map(|(name, value)| (name, value.into()));
    [("HOME", home.into()), ("TMPDIR", home.into())]
        .into_iter()
        .chain(texts)
        .collect()
}

fn locate(job: &Job, search_path: &OsStr) -> io::Result<PathBuf> {
    if !job.kind.is_tool() {
        // A contained linker may not `chmod` what it has made.
        if fs::metadata(&job.program)?.permissions().mode() & 0o100 == 0 {
            fs::set_permissions(&job.program, Permissions::from_mode(0o700))?;
        }
    } else if job.program.parent() == Some(Path::new("")) {
        let found = which::which_in(&job.program, Some(search_path), &job.folder);
        return found.map_err(|_| io::ErrorKind::NotFound.into());
    }
    path::absolute(&job.program)
}

/// These back up the supervisor's watch. Address space is not limited: that would turn "out of
/// memory" into a crash.
fn resource_limits(job: &Job, is_timed: bool) -> io::Result<Vec<(Resource, Option<u64>)>> {
    let limits = &job.limits;
    let seconds = limits.time.as_secs().saturating_add(2);
    let file_size = limits.disk.saturating_add(1);
    // Endless recursion has to meet the end of the stack before the memory limit.
    let stack = (limits.memory / 2).min(64 << 20) & !0xffff;
    // The resource, its flag for `ulimit`, the least that is fair to a program, and the limit.
    let wanted = [
        (Resource::Cpu, 't', seconds, is_timed.then_some(seconds)),
        (Resource::Fsize, 'f', file_size, Some(file_size)),
        (Resource::As, 'v', limits.memory, None),
        (Resource::Stack, 's', stack.min(8 << 20), Some(stack)),
        (Resource::Nofile, 'n', 0, Some(1024)),
        // Too small for a core file, and unlike 0 it also keeps a crash reporter from starting.
        (Resource::Core, 'c', 0, Some(1)),
    ];
    let within_ours = |(resource, flag, least, limit): (_, char, u64, Option<u64>)| {
        let ours = getrlimit(resource).maximum;
        if ours.is_some_and(|ours| ours < least) {
            let problem = format!("`ulimit -{flag}` allows less than the rubric's limits");
            return Err(io::Error::other(problem));
        }
        Ok((resource, limit.into_iter().chain(ours).min()))
    };
    wanted.into_iter().map(within_ours).collect()
}

pub fn set_limit(resource: Resource, limit: Option<u64>) -> io::Result<()> {
    let (current, maximum) = (limit, limit);
    Ok(setrlimit(resource, Rlimit { current, maximum })?)
}

pub fn c_string(text: impl AsRef<OsStr>) -> io::Result<CString> {
    Ok(CString::new(text.as_ref().as_bytes())?)
}

fn c_strings(texts: impl Iterator<Item = impl AsRef<OsStr>>) -> io::Result<Vec<CString>> {
    texts.map(c_string).collect()
}

fn pointers(strings: &[CString]) -> Vec<*const libc::c_char> {
    strings
        .iter()
        .map(|string| string.as_ptr())
        .chain([ptr::null()])
        .collect()
}
