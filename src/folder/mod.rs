//! The output folder. A run's files are staged, and take the place of the earlier ones only when
//! all are written. Nothing is removed but what an earlier run wrote.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, IoContext, Result};
use crate::model::{Digest, NamedFile, RESULTS_FORMAT, Results};
use crate::run::store::Store;
use crate::text;

pub const RESULTS: &str = "results.json";
const PRIVATE: &str = ".labgrade";
const MANIFEST: &str = "written.json";
const MANIFEST_FORMAT: u32 = 1;

/// What labgrade has written in a folder.
#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    job: String,
    /// By path, a short digest of the contents.
    files: BTreeMap<String, String>,
}

pub struct OutputFolder {
    pub root: PathBuf,
    pub store: Store,
    earlier: Manifest,
    /// Whether files at our paths may be taken for ours.
    is_ours: bool,
    staging: PathBuf,
    staged: Mutex<BTreeMap<String, Staged>>,
    next: AtomicUsize,
    _lock: File,
}

struct Staged {
    digest: String,
    /// `None` if the file in place is already the same.
    copy: Option<PathBuf>,
}

impl OutputFolder {
    /// `job`, such as "the marks of max3", keeps one lab's files from replacing another's.
    /// It waits for any other run on the folder to end.
    pub fn open(root: &Path, job: &str) -> Result<Self> {
        if root.exists() && !root.is_dir() {
            return Err(Error::input(format!(
                "{} is a file; --out takes a folder",
                root.display()
            )));
        }
        let private = root.join(PRIVATE);
        let lock = fs::create_dir_all(&private)
            .and_then(|()| File::create(private.join("lock")))
            .writing(root)?;
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            anstream::eprintln!(
                "Waiting for another labgrade that is using {}",
                root.display()
            );
            lock.lock().writing(root)?;
        }
        let saved = fs::read(private.join(MANIFEST)).ok();
        let is_ours = saved.is_some() || read_results(root).is_ok();
        let earlier = saved.and_then(|bytes| serde_json::from_slice::<Manifest>(&bytes).ok());
        let earlier = earlier.unwrap_or(Manifest {
            format: MANIFEST_FORMAT,
            job: job.to_owned(),
            files: BTreeMap::new(),
        });
        if earlier.job != job {
            return Err(holds_other(root, &earlier.job));
        }
        let staging = private.join("staging");
        if staging.exists() {
            fs::remove_dir_all(&staging).writing(&staging)?;
        }
        fs::create_dir(&staging).writing(&staging)?;
        let store = Store::open(&private, &staging)?;
        let (staged, next) = (Mutex::default(), AtomicUsize::new(0));
        Ok(Self {
            root: root.to_owned(),
            store,
            earlier,
            is_ours,
            staging,
            staged,
            next,
            _lock: lock,
        })
    }

    pub fn stage(&self, relative: &str, bytes: &[u8]) -> Result<()> {
        let target = self.root.join(relative);
        let in_place = fs::read(&target).ok();
        if in_place.is_some() && !self.is_ours {
            return Err(Error::input(format!(
                "{} was not written by labgrade, and would be replaced. Move it, or give another folder with --out.",
                target.display()
            )));
        }
        let copy = (in_place.as_deref() != Some(bytes)).then(|| {
            self.staging
                .join(self.next.fetch_add(1, Ordering::Relaxed).to_string())
        });
        if let Some(copy) = &copy {
            let mut file = File::create(copy).writing(&target)?;
            file.write_all(bytes)
                .and_then(|()| {
                    if relative == RESULTS {
                        file.sync_data()
                    } else {
                        Ok(())
                    }
                })
                .writing(&target)?;
        }
        let was_edited = |old: &Vec<u8>| {
            self.earlier
                .files
                .get(relative)
                .is_some_and(|ours| *ours != Digest::of_bytes(old).short())
        };
        if let Some(edited) = in_place.filter(|old| copy.is_some() && was_edited(old)) {
            let kept = self.root.join(format!(
                "{relative}.edited-{}",
                Digest::of_bytes(&edited).short()
            ));
            fs::write(&kept, edited).writing(&kept)?;
            anstream::eprintln!(
                "{} was edited by hand. That version is kept as {}",
                text::escape(relative),
                text::escape(kept.as_os_str().as_encoded_bytes())
            );
        }
        let staged = Staged {
            digest: Digest::of_bytes(bytes).short(),
            copy,
        };
        self.staged
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(relative.to_owned(), staged);
        Ok(())
    }

    /// Moves the staged files into place, and removes those of the earlier run that this one did not write.
    pub fn commit(&self) -> Result<()> {
        let staged =
            std::mem::take(&mut *self.staged.lock().unwrap_or_else(PoisonError::into_inner));
        let written: BTreeMap<_, _> = staged
            .iter()
            .map(|(path, file)| (path.clone(), file.digest.clone()))
            .collect();
        let mut moves: Vec<_> = staged
            .iter()
            .filter_map(|(path, file)| Some((file.copy.as_ref()?, self.root.join(path))))
            .collect();
        // All that needs room on the disk comes before the first file is replaced.
        let mut both = written.clone();
        both.extend(self.earlier.files.clone());
        let (during, after) = (
            self.manifest("during", both)?,
            self.manifest("after", written)?,
        );
        let manifest = self.root.join(PRIVATE).join(MANIFEST);
        fs::rename(during, &manifest).writing(&manifest)?;
        for (_, target) in &moves {
            target
                .parent()
                .map_or(Ok(()), fs::create_dir_all)
                .writing(target)?;
        }
        moves.sort_by_key(|(_, target)| target.ends_with(RESULTS));
        for (copy, target) in moves {
            fs::rename(copy, &target).writing(&target)?;
        }
        for (relative, digest) in self
            .earlier
            .files
            .iter()
            .filter(|(path, _)| !staged.contains_key(*path))
        {
            let path = self.root.join(relative);
            // A file that someone has edited since is no longer ours to remove.
            if fs::read(&path).is_ok_and(|bytes| Digest::of_bytes(&bytes).short() == *digest) {
                fs::remove_file(&path).writing(&path)?;
                path.ancestors()
                    .skip(1)
                    .take(relative.matches('/').count())
                    .try_for_each(fs::remove_dir)
                    .ok();
            }
        }
        fs::rename(after, &manifest).writing(&manifest)
    }

    fn manifest(&self, name: &str, files: BTreeMap<String, String>) -> Result<PathBuf> {
        let manifest = Manifest {
            format: MANIFEST_FORMAT,
            job: self.earlier.job.clone(),
            files,
        };
        let path = self.staging.join(name);
        serde_json::to_vec(&manifest)
            .map_err(io::Error::other)
            .and_then(|bytes| fs::write(&path, bytes))
            .writing(&path)?;
        Ok(path)
    }
}

pub fn read_results(folder: &Path) -> Result<Results> {
    read_versioned(&folder.join(RESULTS), RESULTS_FORMAT, "grade")
}

/// Reads a JSON file that `command` writes, if it has this `format`.
pub fn read_versioned<T: DeserializeOwned>(path: &Path, format: u32, command: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let shown = path.display();
    let bytes = fs::read(path).map_err(|error| {
        let hint = one_level_down(path).map_or(String::new(), |folder| {
            format!(", such as {}", folder.display())
        });
        Error::input(format!(
            "cannot read {shown}: {error}\nGive the output folder of `labgrade {command}`{hint}."
        ))
    })?;
    let damaged = |error| {
        Error::input(format!(
            "{shown} is damaged: {error}\nRun `labgrade {command}` again to write it anew."
        ))
    };
    match serde_json::from_slice::<Versioned>(&bytes)
        .map_err(damaged)?
        .format
    {
        found if found == format => serde_json::from_slice(&bytes).map_err(damaged),
        other => Err(Error::input(format!(
            "{shown} has format {other}, which needs a later labgrade"
        ))),
    }
}

/// A folder beside `file` that holds a file of its name, as `graded/risk` does for `graded/results.json`.
fn one_level_down(file: &Path) -> Option<PathBuf> {
    let (beside, name) = (fs::read_dir(file.parent()?).ok()?, file.file_name()?);
    beside
        .flatten()
        .map(|entry| entry.path())
        .filter(|folder| folder.join(name).is_file())
        .min()
}

/// Fails unless the folder is new or empty.
pub fn ensure_unused(folder: &Path) -> Result<()> {
    if folder.exists() && fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_some())
    {
        return Err(Error::input(format!(
            "{} already holds something. Give a new or empty folder.",
            folder.display()
        )));
    }
    Ok(())
}

/// A file appears whole or not at all. A link or a device, such as `/dev/stdout`, is written through.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.is_dir() {
        return Err(Error::input(format!(
            "{} is a folder; give the name of a file",
            path.display()
        )));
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

/// A new folder appears whole or not at all.
pub fn write_new_folder(folder: &Path, files: impl IntoIterator<Item = NamedFile>) -> Result<()> {
    ensure_unused(folder)?;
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

pub fn holds_other(folder: &Path, job: &str) -> Error {
    Error::input(format!(
        "{} holds {job}. Give another folder with --out.",
        folder.display()
    ))
}
