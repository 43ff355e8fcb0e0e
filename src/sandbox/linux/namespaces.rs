//! Gives a job a `/tmp`, shared memory, semaphores and queues that only it can see, and that end
//! with it.

use std::fs::{self, DirBuilder, File};
use std::os::fd::AsRawFd;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::{io, ptr};

use rustix::mount::{MountFlags, mount, mount_bind};
use rustix::process::{getegid, geteuid};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use super::files::handle;
use crate::sandbox::checked;
use crate::sandbox::launch::c_string;

/// Each is covered with an empty folder in memory.
pub const PRIVATE_FOLDERS: [&str; 2] = ["/tmp", "/dev/shm"];
const MOST_FILES: u32 = 4096;

/// A file or folder that has to stay at its path, though that may be in a covered folder.
pub struct Kept<'a> {
    pub path: &'a Path,
    pub is_writable: bool,
}

/// Runs in the child, which is left with capabilities that it has to drop. Each private folder
/// holds `size` bytes.
pub fn enter(size: u64, kept: &[Kept]) -> io::Result<()> {
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    // SAFETY: the table of descriptors is not among what is unshared.
    unsafe { unshare_unsafe(UnshareFlags::NEWUSER | UnshareFlags::NEWNS | UnshareFlags::NEWIPC)? };
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;

    let covered: Vec<_> = kept
        .iter()
        .filter(|kept| PRIVATE_FOLDERS.iter().any(|top| kept.path.starts_with(top)))
        .filter_map(|kept| Some((kept, handle(kept.path).ok()?)))
        .collect();
    let options = c_string(format!("size={size},nr_inodes={MOST_FILES}"))?;
    // Nothing that is mounted in a user's own namespace is passed on to the machine's.
    for folder in PRIVATE_FOLDERS {
        let flags = MountFlags::NOSUID | MountFlags::NODEV;
        mount("tmpfs", folder, "tmpfs", flags, &*options)?;
    }
    covered
        .iter()
        .try_for_each(|(kept, original)| bring_back(kept, original))
}

fn bring_back(kept: &Kept, original: &File) -> io::Result<()> {
    // The folders on the way can be passed through, and nothing else.
    let mut folders = DirBuilder::new();
    folders.recursive(true).mode(0o111);
    if original.metadata()?.is_dir() {
        folders.create(kept.path)?;
    } else if !kept.path.exists() {
        folders.create(kept.path.parent().unwrap_or(kept.path))?;
        File::create(kept.path)?;
    }
    let source = format!("/proc/self/fd/{}", original.as_raw_fd());
    mount_bind(&source, kept.path)?;
    if kept.is_writable {
        return Ok(());
    }
    // Landlock's leave to write in the private folder extends to all that is mounted in it.
    let read_only = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_RDONLY,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    // SAFETY: the call reads the path, and as much of the attributes as it is told.
    checked(unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            c_string(kept.path)?.as_ptr(),
            0,
            ptr::from_ref(&read_only),
            size_of_val(&read_only),
        )
    })
    .map(drop)
}
