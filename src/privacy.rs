//! Who may read what labgrade writes: its owner, and the group too under a setgid folder.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use rustix::fs::Mode;

const SETGID: u32 = 0o2000;
const STICKY: u32 = 0o1000;

/// All that this process makes from now on is as private as something at `path` has to be.
pub fn make_as_for(path: &Path) {
    rustix::process::umask(Mode::from_raw_mode(barred(path) as _));
}

/// Closes what is already at `path`, as far as its owner is this user.
pub fn close(path: &Path) {
    let mode = path.symlink_metadata().ok().filter(|it| !it.is_symlink());
    let mode = mode.map(|it| it.permissions().mode());
    // A sticky folder, such as /tmp, is everyone's.
    if let Some(mode) = mode.filter(|mode| mode & STICKY == 0 && mode & barred(path) != 0) {
        let _ = fs::set_permissions(path, Permissions::from_mode(mode & !barred(path)));
    }
}

fn barred(path: &Path) -> u32 {
    let path = path
        .canonicalize()
        .or_else(|_| std::path::absolute(path))
        .unwrap_or_default();
    let mode = |folder: &Path| Some(folder.metadata().ok()?.permissions().mode());
    let parent = path.ancestors().skip(1).find_map(mode);
    match parent
        .into_iter()
        .chain(mode(&path))
        .any(|mode| mode & SETGID != 0)
    {
        true => 0o007,
        false => 0o077,
    }
}
