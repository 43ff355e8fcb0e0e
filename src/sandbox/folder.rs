//! Measuring and removing a folder in which a program had its way.

use std::fs::{self, Metadata, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

/// What an entry counts for. An empty one takes room too, and a sparse one counts in full.
pub fn weight(metadata: &Metadata) -> u64 {
    if metadata.is_dir() {
        4096
    } else {
        metadata.len().max(1024)
    }
}

/// The weight of all that is in a folder, or `u64::MAX` if that is over `most` or cannot be told.
pub fn size(folder: &Path, most: u64) -> u64 {
    let (mut total, mut folders) = (0_u64, vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        let entries = match fs::read_dir(folder) {
            Ok(entries) => entries,
            Err(error) if error.kind() == ErrorKind::InvalidFilename => return u64::MAX,
            // It has just been removed, or is closed to the program too.
            Err(_) => continue,
        };
        for entry in entries.flatten() {
            let Ok(metadata) = entry.metadata() else {
                continue;
            };
            total = total.saturating_add(weight(&metadata));
            let is_unlistable_store = metadata.is_dir() && metadata.mode() & 0o700 == 0o300;
            if total > most || is_unlistable_store {
                return u64::MAX;
            } else if metadata.is_dir() {
                folders.push(entry.path());
            }
        }
    }
    total
}

/// The bytes that can still be written. Fails if they are so few that any write may have failed.
pub fn require_room(folder: &Path) -> io::Result<u64> {
    let disk = rustix::fs::statvfs(folder)?;
    let free_bytes = u128::from(disk.f_bavail) * u128::from(disk.f_frsize);
    if (disk.f_blocks > 0 && free_bytes < 256 << 10) || (disk.f_files > 0 && disk.f_favail < 8) {
        return Err(rustix::io::Errno::NOSPC.into());
    }
    // Some file systems do not tell their size.
    Ok(if disk.f_blocks > 0 {
        u64::try_from(free_bytes).unwrap_or(u64::MAX)
    } else {
        u64::MAX
    })
}

/// Removes a folder that a program has used, whatever it left: closed folders, deep trees, links.
pub fn remove_folder(path: &Path) -> io::Result<()> {
    // Most programs leave nothing.
    if fs::remove_dir(path).is_ok() {
        return Ok(());
    }
    if !fs::symlink_metadata(path)?.is_dir() {
        return fs::remove_file(path);
    }
    let open_up = |folder: &Path| fs::set_permissions(folder, Permissions::from_mode(0o700));
    open_up(path)?;
    // Inner folders are moved to the top before they are entered, so that no path grows long.
    let mut spare_names = (0_u64..)
        .map(|n| path.join(n.to_string()))
        .filter(|name| name.symlink_metadata().is_err());
    let mut folders = vec![path.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            let mut inner = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(inner)?;
                continue;
            }
            open_up(&inner)?;
            if folder != path
                && let Some(spare) = spare_names.next()
            {
                fs::rename(&inner, &spare)?;
                inner = spare;
            }
            folders.push(inner);
        }
        if folder != path {
            fs::remove_dir(folder)?;
        }
    }
    fs::remove_dir(path)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_tree_deeper_than_any_path_weighs_too_much_and_is_removed_without_following_links() {
        let root = tempfile::tempdir().unwrap();
        let [kept, tree, wrapper] = ["kept", "tree", "wrapper"].map(|name| root.path().join(name));
        fs::create_dir_all(tree.join("closed")).unwrap();
        fs::create_dir(&kept).unwrap();
        fs::write(kept.join("file"), [0; 5000]).unwrap();
        symlink(&kept, tree.join("link")).unwrap();
        fs::set_permissions(tree.join("closed"), Permissions::from_mode(0o000)).unwrap();
        assert_eq!(size(&tree, u64::MAX), 4096 + 1024);
        for _ in 0..50 {
            fs::create_dir(&wrapper).unwrap();
            fs::rename(&tree, wrapper.join("x".repeat(200))).unwrap();
            fs::rename(&wrapper, &tree).unwrap();
        }
        assert_eq!(size(&tree, 1 << 30), u64::MAX);

        remove_folder(&tree).unwrap();
        assert!(!tree.exists());
        assert_eq!(size(&kept, u64::MAX), 5000);
    }
}
