//! The supervisor's side: it serves one job after another until the grader hangs up.

use std::io::{self, ErrorKind, PipeReader, Read};
use std::os::fd::{FromRawFd, IntoRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::ExitCode;
use std::sync::atomic::{AtomicI32, Ordering};
use std::{env, fs, mem, ptr};

use serde::Serialize;

use super::watch::{Wakeups, Watch};
use super::wire::{self, SessionRequest, StartJob, Streams};
use super::{Containment, Job, checked, folder, launch, os};
use crate::error::{Error, IoContext, Result};

/// A supervisor's `argv[0]`. It is not the grader's name, so that whoever kills the grader by name
/// leaves the supervisors to clear up.
pub const NAME: &str = "lab-supervisor";

/// Serves jobs if this process was started as a supervisor, and then gives its exit status.
pub fn serve_if_supervisor() -> Option<ExitCode> {
    if env::args_os().next()? != NAME {
        return None;
    }
    // SAFETY: the pool made descriptor 0 a socket, and nothing else in this process uses it.
    let channel = unsafe { UnixStream::from_raw_fd(0) };
    if let Err(error) = serve(&channel) {
        let _ = wire::send(&channel, &Err::<(), _>(error));
        return Some(ExitCode::FAILURE);
    }
    Some(ExitCode::SUCCESS)
}

fn serve(channel: &UnixStream) -> Result<()> {
    let prepared = leave_the_callers_state()
        .and_then(|()| Ok((pipe_of_child_events()?, os::Host::prepare()?)));
    let (children, host) =
        prepared.map_err(|error| Error::grader(format!("a supervisor cannot start: {error}")))?;
    let wakeups = Wakeups {
        grader: channel,
        children,
    };
    while let Ok(StartJob {
        job,
        containment,
        streams,
    }) = wire::receive(channel)
    {
        let served = match streams {
            Streams::Given(length) => os::fixed_file(channel.take(length))
                .and_then(|input| run(&host, &wakeups, &job, containment, input.into(), None)),
            Streams::Piped => wire::receive_pipes(channel).and_then(|[input, output]| {
                run(&host, &wakeups, &job, containment, input, Some(output))
            }),
            Streams::Session => converse(&host, &wakeups, &job, containment),
        };
        match served {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::StorageFull => {
                return Err(error).writing(&job.folder);
            }
            Err(error) => {
                return Err(Error::grader(format!(
                    "cannot run {}: {error}",
                    job.program.display()
                )));
            }
        }
    }
    Ok(())
}

fn run(
    host: &os::Host,
    wakeups: &Wakeups,
    job: &Job,
    level: Containment,
    input: OwnedFd,
    output: Option<OwnedFd>,
) -> io::Result<()> {
    let given = folder::size(&job.folder, u64::MAX);
    let child = launch::start(host, job, level, Some(input), output)?;
    answer(
        wakeups.grader,
        Watch::new(job, child, wakeups, given).run()?,
    )
}

fn converse(host: &os::Host, wakeups: &Wakeups, job: &Job, level: Containment) -> io::Result<()> {
    let mut watch = Watch::new(
        job,
        launch::start(host, job, level, None, None)?,
        wakeups,
        0,
    );
    answer(wakeups.grader, ())?;
    loop {
        watch.idle()?;
        match wire::receive(wakeups.grader)? {
            SessionRequest::Ask { text, time } => answer(wakeups.grader, watch.ask(&text, time)?)?,
            SessionRequest::Finish { last_words } => {
                return answer(wakeups.grader, watch.finish(&last_words)?);
            }
        }
    }
}

fn answer(channel: &UnixStream, answer: impl Serialize) -> io::Result<()> {
    wire::send(channel, &Ok::<_, Error>(answer))
}

/// Nothing of how labgrade was started may reach a program: its terminal and Ctrl-C, its
/// descriptors, its ignored or blocked signals, its umask.
fn leave_the_callers_state() -> io::Result<()> {
    let inherited = fs::read_dir("/dev/fd")?
        .flatten()
        .filter_map(|fd| fd.file_name().to_str()?.parse().ok());
    rustix::process::setsid()?;
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    // SAFETY: these calls change only this single-threaded process, and an empty set is all zeros.
    unsafe {
        for fd in inherited.filter(|&fd| fd > 2) {
            libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC);
        }

        for signal in (1..=64).filter(|&signal| signal != libc::SIGPIPE) {
            libc::signal(signal, libc::SIG_DFL);
        }
        checked(libc::sigprocmask(
            libc::SIG_SETMASK,
            &mem::zeroed(),
            ptr::null_mut(),
        ))?;
    }
    Ok(())
}

/// A pipe that becomes readable when a child exits or stops. Opened first and never closed, it also
/// keeps all later descriptors clear of the numbers that a child is given.
fn pipe_of_child_events() -> io::Result<PipeReader> {
    static WRITER: AtomicI32 = AtomicI32::new(-1);
    extern "C" fn on_child(_: libc::c_int) {
        // SAFETY: `write` is safe in a handler. The pipe is emptied long before it fills, so the
        // call succeeds and leaves `errno` alone.
        unsafe { libc::write(WRITER.load(Ordering::Relaxed), c"".as_ptr().cast(), 1) };
    }
    let (reader, writer) = io::pipe()?;
    rustix::io::ioctl_fionbio(&writer, true)?;
    WRITER.store(writer.into_raw_fd(), Ordering::Relaxed);
    // SAFETY: the handler has the type that `signal` expects.
    unsafe {
        libc::signal(
            libc::SIGCHLD,
            on_child as extern "C" fn(_) as libc::sighandler_t,
        )
    };
    Ok(reader)
}
