//! Writing files and folders that appear whole or not at all.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::console::tell;
use crate::error::{IoContext, Result, bail};
use crate::model::{Digest, NamedFile};
use crate::privacy;

/// Fails unless the folder is new or empty.
pub fn ensure_unused(folder: &Path) -> Result<()> {
    if folder.exists() && fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_some())
    {
        bail!(
            "{} already holds something. Give a new or empty folder.",
            folder.display()
        );
    }
    Ok(())
}

/// A file appears whole or not at all. A link or a device, such as `/dev/stdout`, is written
/// through.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.is_dir() {
        bail!("{} is a folder; give the name of a file", path.display());
    }
    let write = || {
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            return fs::write(path, bytes);
        }
        let path = std::path::absolute(path)?;
        let parent = path.parent().unwrap_or(&path);
        fs::create_dir_all(parent)?;
        let mut file = tempfile::Builder::new()
            .prefix(".unfinished-")
            .make_in(parent, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        Ok(file.persist(&path).map(drop)?)
    };
    write().writing(path)
}

/// Writes a file that the user has named. What is there is kept beside it, unless it `is_ours`.
pub fn write_named(path: &Path, bytes: &[u8], is_ours: impl Fn(&[u8]) -> bool) -> Result<()> {
    privacy::make_as_for(path);
    if path.is_file() && !path.starts_with("/dev") {
        let there = fs::read(path).reading(path)?;
        if !there.is_empty() && there != bytes && !is_ours(&there) {
            let mut kept = path.as_os_str().to_owned();
            kept.push(format!(".kept-{}", Digest::of_bytes(&there).short()));
            let kept = PathBuf::from(kept);
            write_file(&kept, &there)?;
            tell(format_args!(
                "{} was not written by labgrade, or has been edited. It is kept as {}",
                path.display(),
                kept.display()
            ));
        }
    }
    write_file(path, bytes)
}

/// Whether `path` is `folder` or lies in it. Neither has to exist.
pub fn lies_in(path: &Path, folder: &Path) -> bool {
    resolved(path)
        .zip(resolved(folder))
        .is_some_and(|(path, folder)| path.starts_with(folder))
}

fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find_map(|above| {
        Some(
            above
                .canonicalize()
                .ok()?
                .join(path.strip_prefix(above).ok()?),
        )
    })
}

/// A new folder appears whole or not at all.
pub fn write_new_folder(folder: &Path, files: impl IntoIterator<Item = NamedFile>) -> Result<()> {
    ensure_unused(folder)?;
    privacy::make_as_for(folder);
    let fill = |root: &Path| {
        files.into_iter().try_for_each(|file| {
            let path = root.join(&file.name);
            path.parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::write(path, file.bytes))
        })
    };
    let write = || {
        // An empty folder may be someone's working folder, which must not be swapped for another.
        if folder.exists() {
            privacy::close(folder);
            return fill(folder);
        }
        let folder = std::path::absolute(folder)?;
        let parent = folder.parent().unwrap_or(&folder);
        fs::create_dir_all(parent)?;
        let unfinished = tempfile::Builder::new()
            .prefix(".unfinished-")
            .tempdir_in(parent)?;
        fill(unfinished.path())?;
        fs::rename(unfinished.path(), &folder)
    };
    write().writing(folder)
}
