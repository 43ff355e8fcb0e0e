//! Who may read what labgrade writes: its owner, and the group too under a setgid folder.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::Path;

use rustix::fs::Mode;
use walkdir::WalkDir;

const SETGID: u32 = 0o2000;
const STICKY: u32 = 0o1000;

/// All that this process makes from now on is as private as something at `path` has to be.
pub fn make_as_for(path: &Path) {
    rustix::process::umask(Mode::from_raw_mode(barred(path) as _));
}

/// Closes what is already at `path`, as far as its owner is this user. A folder that was moved
/// under a setgid one takes its group, as if it had been made there.
pub fn close(path: &Path) {
    let Ok(found) = path.symlink_metadata() else {
        return;
    };
    // A sticky folder, such as /tmp, is everyone's.
    if found.is_symlink() || found.mode() & STICKY != 0 {
        return;
    }
    let mut mode = found.mode() & !barred(path);
    if found.is_dir()
        && sharing_group(path)
            .is_some_and(|group| group == found.gid() || chown(path, None, Some(group)).is_ok())
    {
        mode |= SETGID;
    }
    if mode != found.mode() {
        let _ = fs::set_permissions(path, Permissions::from_mode(mode));
    }
}

/// Where `folder` is a group's, lets the group change it and all that this user owns at `places`.
pub fn share(folder: &Path, places: impl Iterator<Item = std::path::PathBuf>) {
    let Some(group) = sharing_group(folder) else {
        return;
    };
    // Says whether it had to be opened.
    let open = |path: &Path| {
        let found = path
            .symlink_metadata()
            .ok()
            .filter(|it| !it.is_symlink() && it.mode() & STICKY == 0)?;
        let wanted = if found.is_dir() {
            SETGID | 0o070
        } else {
            0o060
        };
        (found.mode() & wanted != wanted || found.gid() != group).then_some(())?;
        chown(path, None, Some(group)).ok()?;
        fs::set_permissions(path, Permissions::from_mode(found.mode() | wanted)).ok()
    };
    open(folder);
    for place in places.filter(|place| open(place).is_some()) {
        for entry in WalkDir::new(place).into_iter().flatten() {
            open(entry.path());
        }
    }
}

fn barred(path: &Path) -> u32 {
    sharing_group(path).map_or(0o077, |_| 0o007)
}

/// The group of `path`, or else of the nearest folder above it, if that is setgid.
fn sharing_group(path: &Path) -> Option<u32> {
    let path = path
        .canonicalize()
        .or_else(|_| std::path::absolute(path))
        .ok()?;
    let parent = path.ancestors().skip(1).find_map(|it| it.metadata().ok());
    let mut found = path.metadata().into_iter().chain(parent);
    Some(found.find(|it| it.mode() & SETGID != 0)?.gid())
}
