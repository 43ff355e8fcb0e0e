//! Temporary folders, in which programs are built and run.

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Deref;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::remove_folder;
use crate::error::{IoContext, Result};
use crate::model::NamedFile;

const PREFIX: &str = "labgrade-scratch-";
/// Locked for as long as the folder's owner lives.
const LOCK: &str = "in-use";

pub struct Scratch {
    root: Folder,
    next: AtomicU64,
    _lock: File,
}

/// Removed, with all that is in it, when dropped.
pub struct Folder(PathBuf);

impl Scratch {
    pub fn new() -> Result<Self> {
        let parent = std::env::temp_dir();
        let parent = parent.canonicalize().writing(&parent)?;
        remove_abandoned(&parent);
        let mut builder = tempfile::Builder::new();
        builder
            .prefix(PREFIX)
            .permissions(fs::Permissions::from_mode(0o700));
        let root = Folder(builder.tempdir_in(&parent).writing(&parent)?.keep());
        // The lock gets its name only once it is held, or another run could take the folder for
        // abandoned.
        let lock = tempfile::NamedTempFile::new_in(&*root).and_then(|file| {
            file.as_file().lock()?;
            Ok(file.persist(root.join(LOCK))?)
        });
        Ok(Self {
            _lock: lock.writing(&root)?,
            root,
            next: AtomicU64::new(0),
        })
    }

    pub fn folder(&self) -> Result<Folder> {
        // Names of one length keep a program's addresses the same from run to run.
        let path = self
            .root
            .join(format!("{:08x}", self.next.fetch_add(1, Ordering::Relaxed)));
        fs::create_dir(&path).writing(&path)?;
        Ok(Folder(path))
    }

    pub fn folder_with<'a>(
        &self,
        files: impl IntoIterator<Item = &'a NamedFile>,
    ) -> Result<Folder> {
        let folder = self.folder()?;
        write_files(&folder, files)?;
        Ok(folder)
    }

    /// Whether something else has removed its files, as a cleaner of `/tmp` does.
    pub fn was_cleared(&self) -> bool {
        !self.root.join(LOCK).exists()
    }

    /// Fails unless so many bytes can be written, whether the disk or a quota is in the way.
    pub fn ensure_room_for(&self, bytes: u64) -> Result<()> {
        let folder = self.folder()?;
        let path = folder.join("room");
        File::create(&path)
            .and_then(|mut file| io::copy(&mut io::repeat(1).take(bytes), &mut file))
            .map(drop)
            .writing(&path)
    }

    /// Fails on a full disk, which would otherwise pass for a fault of the program that met it.
    pub fn ensure_room(&self) -> Result<()> {
        self.ensure_room_for(1 << 18)
    }
}

/// The later of two files with one name stays. A script or a program can be executed.
pub fn write_files<'a>(
    folder: &Path,
    files: impl IntoIterator<Item = &'a NamedFile>,
) -> Result<()> {
    for file in files {
        let path = folder.join(&file.name);
        if file.name.ends_with('/') {
            fs::create_dir_all(&path).writing(&path)?;
            continue;
        } else if file.name.contains('/') {
            path.parent()
                .map_or(Ok(()), fs::create_dir_all)
                .writing(&path)?;
        }
        // What was there may be a link.
        let _ = fs::remove_file(&path);
        fs::write(&path, &file.bytes).writing(&path)?;
        if file.bytes.starts_with(b"#!") || file.bytes.starts_with(b"\x7fELF") {
            make_executable(&path)?;
        }
    }
    Ok(())
}

pub fn make_executable(path: &Path) -> Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o700)).writing(path)
}

/// A run that was killed could not remove its own folder.
fn remove_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
            && entry.path().join(LOCK).is_file()
            && File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok())
        {
            drop(Folder(entry.path()));
        }
    }
}

impl Deref for Folder {
    type Target = Path;
    fn deref(&self) -> &Path {
        &self.0
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // What cannot be removed costs some space, and no mark.
        let _ = remove_folder(&self.0);
    }
}

/// The first `most` bytes of a file that a contained program left.
pub fn written_file(folder: &Path, name: &str, most: u64) -> Option<NamedFile> {
    let path = left_in(folder, name)?;
    let mut bytes = Vec::new();
    let file = File::open(path).ok()?;
    file.take(most).read_to_end(&mut bytes).ok()?;
    Some(NamedFile {
        name: name.to_owned(),
        bytes,
    })
}

/// Where a plain file really is. A link must not let a program hand in one that it may not read.
pub fn left_in(folder: &Path, name: &str) -> Option<PathBuf> {
    let path = folder.join(name).canonicalize().ok()?;
    (path.starts_with(folder) && path.is_file()).then_some(path)
}
