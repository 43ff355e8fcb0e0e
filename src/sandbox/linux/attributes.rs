//! `chmod` and `touch` for tools. Landlock does not guard modes and times, so the supervisor makes
//! these calls in the tool's place, and only within its folder.

use std::fs::{self, Permissions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use libc::*;
use rustix::fs::{AtFlags, CWD, Timespec, Timestamps};

use super::files::handle;
use super::system_call::SystemCall;

/// The `libc` crate does not name it everywhere.
const FCHMODAT2: c_long = 452;

pub const CHANGING_ATTRIBUTES: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    FCHMODAT2,
    SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
];

/// Gives what the kernel would: 0, or minus the error's number.
pub fn change(call: &SystemCall, folder: &Path) -> i64 {
    try_to_change(call, folder).map_or_else(
        |error| -i64::from(error.raw_os_error().unwrap_or(EPERM)),
        |()| 0,
    )
}

#[allow(non_upper_case_globals, reason = "they are the kernel's names")]
fn try_to_change(call: &SystemCall, folder: &Path) -> io::Result<()> {
    let (start, name, value) = match (call.number, call.arguments) {
        (SYS_fchmod, [file, mode, ..]) => (file, 0, mode),
        (SYS_fchmodat | FCHMODAT2 | SYS_utimensat, [start, name, value, ..]) => {
            (start, name, value)
        }
        (number, [name, mode, ..]) if CHANGING_ATTRIBUTES.contains(&number) => {
            (AT_FDCWD as u64, name, mode)
        }
        _ => return Err(io::ErrorKind::PermissionDenied.into()),
    };
    // The check and the change go through one handle, so nothing can be swapped in between.
    let file = handle(target(call, start as c_int, name)?)?;
    let held = PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
    if !fs::read_link(&held)?.starts_with(folder) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    if call.number == SYS_utimensat {
        return Ok(rustix::fs::utimensat(
            CWD,
            &held,
            &times(call, value)?,
            AtFlags::empty(),
        )?);
    }
    // The grader has to be able to measure and to read what is left.
    let least = if file.metadata()?.is_dir() {
        0o700
    } else {
        0o400
    };
    let mode = value as u32 & 0o777 | least;
    // A script that makes sure of a mode has changed nothing.
    match file.metadata()?.permissions().mode() & 0o700 == mode & 0o700 {
        true => Ok(()),
        false => fs::set_permissions(held, Permissions::from_mode(mode)),
    }
}

/// What a task's descriptor and path mean, as a path of the supervisor's.
fn target(call: &SystemCall, start: c_int, name: u64) -> io::Result<PathBuf> {
    let own = format!("/proc/{}", call.task);
    let start = PathBuf::from(match start {
        AT_FDCWD => format!("{own}/cwd"),
        descriptor => format!("{own}/fd/{descriptor}"),
    });
    if name == 0 {
        return Ok(start);
    }
    let name = call.text(name).ok_or(io::ErrorKind::InvalidInput)?;
    Ok(match name.strip_prefix("/proc/self") {
        Some(rest) => (own + rest).into(),
        None if name.is_empty() => start,
        None => start.join(name),
    })
}

fn times(call: &SystemCall, address: u64) -> io::Result<Timestamps> {
    let mut numbers = [0, UTIME_NOW, 0, UTIME_NOW];
    if address != 0 {
        let bytes = call
            .memory(address, size_of_val(&numbers))
            .ok_or(io::ErrorKind::InvalidInput)?;
        for (number, bytes) in numbers.iter_mut().zip(bytes.as_chunks().0) {
            *number = i64::from_ne_bytes(*bytes);
        }
    }
    let time = |at: usize| Timespec {
        tv_sec: numbers[at],
        tv_nsec: numbers[at + 1],
    };
    Ok(Timestamps {
        last_access: time(0),
        last_modification: time(2),
    })
}
