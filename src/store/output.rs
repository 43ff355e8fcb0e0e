//! Writing into the output folder. A run's files are staged, and take the place of the earlier
//! ones only when all are written. Nothing is removed but what an earlier run wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::journal::{Journal, fingerprint, is_within, staging};
use super::layout::{
    DETAILS, EDITED, GENERATED_TESTS, MARKING, OVERRIDES, PRIVATE, RESULTS, STUDENTS,
};
use crate::build::Cache;
use crate::console::tell;
use crate::error::{Error, IoContext, Result, bail};
use crate::files::{ensure_unused, write_file, write_new_folder};
use crate::model::{Digest, NamedFile, Results};
use crate::privacy;
use crate::rubric::read_tree;
use crate::text::escape;

const MANIFEST: &str = "written.json";
const MANIFEST_FORMAT: u32 = 1;
/// In the name of a file's copy, when the file was edited by hand.
const EDITED_MARK: &str = ".edited-";

/// What labgrade has written in a folder.
#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    job: String,
    /// By path, a fingerprint of the contents.
    files: BTreeMap<String, String>,
}

/// A folder that this process has to itself, for one publishing.
pub struct OutputFolder {
    pub root: PathBuf,
    pub cache: Cache,
    earlier: Manifest,
    /// Whether files at our paths may be taken for ours.
    is_ours: bool,
    staged: Mutex<BTreeMap<String, Staged>>,
    next: AtomicUsize,
    _lock: File,
}

struct Staged {
    fingerprint: String,
    /// That of the staged copy. `None` if the file in place is already the same.
    number: Option<usize>,
}

/// Lets the group into what this user's editor or an earlier release made without labgrade's umask.
fn open_to_markers(root: &Path) {
    let names = [PRIVATE, MARKING, OVERRIDES, STUDENTS, DETAILS];
    privacy::share(root, names.iter().map(|name| root.join(name)));
}

/// Finishes any publishing that was interrupted, or waits for one that is under way.
pub fn settle(root: &Path) -> Result<()> {
    if root.join(PRIVATE).exists() {
        open_to_markers(root);
    }
    if Journal::is_pending(root) {
        let _lock = lock(root)?;
        Journal::finish_pending(root)?;
    }
    Ok(())
}

fn lock(root: &Path) -> Result<File> {
    privacy::make_as_for(root);
    let private = root.join(PRIVATE);
    fs::create_dir_all(&private).writing(root)?;
    let lock = File::create(private.join("lock")).writing(root)?;
    let shown = root.display();
    match lock.try_lock() {
        Ok(()) => {}
        Err(fs::TryLockError::WouldBlock) => {
            tell(format_args!(
                "Waiting for another labgrade that is using {shown}"
            ));
            lock.lock().writing(root)?;
        }
        Err(fs::TryLockError::Error(error)) => bail!(
            "cannot lock {shown}: {error}. Without a lock, two runs could spoil each other's files. \
             Use a folder on a file system that has locks."
        ),
    }
    Ok(lock)
}

impl OutputFolder {
    /// `job`, such as "the marks of max3", keeps one lab's files from replacing another's.
    /// It waits for any other run on the folder to end.
    pub fn open(root: &Path, job: &str) -> Result<Self> {
        if root.exists() && !root.is_dir() {
            let shown = root.display();
            bail!("{shown} is a file; --out takes a folder");
        }
        let lock = lock(root)?;
        Journal::finish_pending(root)?;
        let private = root.join(PRIVATE);
        let saved = fs::read(private.join(MANIFEST)).ok();
        let is_ours = saved.is_some() || has_results(root);
        let earlier = saved.and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let earlier = earlier.unwrap_or(Manifest {
            format: MANIFEST_FORMAT,
            job: job.to_owned(),
            files: BTreeMap::new(),
        });
        if earlier.job != job {
            return Err(holds_other(root, &earlier.job));
        }
        close(root, &earlier);
        let staging = staging(root);
        if staging.exists() {
            fs::remove_dir_all(&staging).writing(&staging)?;
        }
        fs::create_dir(&staging).writing(&staging)?;
        Ok(Self {
            root: root.to_owned(),
            cache: Cache::open(&private, &staging)?,
            earlier,
            is_ours,
            staged: Mutex::default(),
            next: AtomicUsize::new(0),
            _lock: lock,
        })
    }

    pub fn stage(&self, relative: &str, bytes: &[u8]) -> Result<()> {
        let target = self.target(relative)?;
        let number = match fs::read(&target).ok() {
            Some(in_place) if in_place == bytes => None,
            in_place => {
                in_place.map_or(Ok(()), |old| self.keep_if_edited(relative, &old))?;
                Some(self.set_aside(bytes).writing(&target)?)
            }
        };
        self.note_staged(relative, fingerprint(bytes), number);
        Ok(())
    }

    /// Likewise, without holding the text in memory.
    pub fn stage_json(&self, relative: &str, value: &impl Serialize) -> Result<()> {
        let target = self.target(relative)?;
        let (number, path) = self.spare_path();
        let write = || {
            let mut file = BufWriter::new(File::create(&path)?);
            serde_json::to_writer_pretty(&mut file, value)?;
            file.write_all(b"\n")?;
            file.flush()?;
            Digest::of_file(&path)
        };
        let (new, in_place) = (write().writing(&target)?, Digest::of_file(&target).ok());
        let is_changed = in_place != Some(new);
        if !is_changed {
            fs::remove_file(&path).writing(&path)?;
        } else if in_place.is_some_and(|it| self.earlier.files.get(relative) != Some(&it.short())) {
            self.keep_if_edited(relative, &fs::read(&target).reading(&target)?)?;
        }
        self.note_staged(relative, new.short(), is_changed.then_some(number));
        Ok(())
    }

    fn target(&self, relative: &str) -> Result<PathBuf> {
        let target = self.root.join(relative);
        if !self.is_ours && !relative.starts_with(PRIVATE) && target.is_file() {
            bail!(
                "{} was not written by labgrade, and would be replaced. Move it, or give another \
                 folder with --out.",
                target.display()
            );
        }
        Ok(target)
    }

    fn note_staged(&self, relative: &str, fingerprint: String, number: Option<usize>) {
        let staged = Staged {
            fingerprint,
            number,
        };
        self.staged.lock().insert(relative.to_owned(), staged);
    }

    /// Keeps the files of the earlier run, for a run that replaces only some of them.
    pub fn keep_all(&self) {
        let mut all = self.staged.lock();
        for (path, fingerprint) in self.earlier.files.clone() {
            all.entry(path).or_insert(Staged {
                fingerprint,
                number: None,
            });
        }
    }

    /// Moves the staged files into place, and removes those of the earlier run that this one did
    /// not write.
    pub fn commit(&self) -> Result<()> {
        let mut staged = self.staged.lock();
        let mut manifest = Manifest {
            format: MANIFEST_FORMAT,
            job: self.earlier.job.clone(),
            files: BTreeMap::new(),
        };
        let mut journal = Journal {
            moves: Vec::new(),
            removals: self.earlier.files.clone(),
        };
        journal.removals.retain(|path, _| is_within(path));
        for (path, file) in std::mem::take(&mut *staged) {
            journal.removals.remove(&path);
            journal
                .moves
                .extend(file.number.map(|number| (number, path.clone())));
            manifest.files.insert(path, file.fingerprint);
        }
        if journal.moves.is_empty() && manifest.files == self.earlier.files {
            return Ok(());
        }
        // A script that waits for the results then finds all else in place.
        journal.moves.sort_by_key(|(_, target)| target == RESULTS);
        let bytes = serde_json::to_vec(&manifest).map_err(io::Error::other);
        let number = bytes.and_then(|bytes| self.set_aside(&bytes));
        let path = format!("{PRIVATE}/{MANIFEST}");
        journal.moves.push((number.writing(&self.root)?, path));
        journal.commit(&self.root)
    }

    /// Other tests that are there go to `edited/`, since the TA may have added some.
    pub fn replace_tests(&self, tests: Vec<NamedFile>) -> Result<()> {
        let folder = self.root.join(GENERATED_TESTS);
        if ensure_unused(&folder).is_err() {
            let earlier = read_tree(&folder)?;
            if earlier.iter().sorted().eq(tests.iter().sorted()) {
                return Ok(());
            }
            let name = format!("{GENERATED_TESTS}-{}", Digest::of(&earlier).short());
            let kept = self.root.join(EDITED).join(name);
            if !kept.exists() {
                write_new_folder(&kept, earlier)?;
            }
            fs::remove_dir_all(&folder).writing(&folder)?;
            tell(format_args!(
                "The earlier hidden tests are kept as {}",
                kept.display()
            ));
        }
        write_new_folder(&folder, tests)
    }

    /// The first release kept edited reports among the students' own, hidden cases and all.
    pub fn move_out_edited_reports(&self) -> Result<()> {
        for entry in WalkDir::new(self.root.join(STUDENTS)).into_iter().flatten() {
            let name = entry.file_name().to_string_lossy();
            if let Ok(relative) = entry.path().strip_prefix(&self.root)
                && entry.file_type().is_file()
                && name.starts_with("report.")
                && name.contains(EDITED_MARK)
            {
                let bytes = fs::read(entry.path()).reading(entry.path())?;
                write_file(&self.root.join(EDITED).join(relative), &bytes)?;
                fs::remove_file(entry.path()).writing(entry.path())?;
            }
        }
        Ok(())
    }

    fn set_aside(&self, bytes: &[u8]) -> io::Result<usize> {
        let (number, path) = self.spare_path();
        fs::write(path, bytes)?;
        Ok(number)
    }

    fn spare_path(&self) -> (usize, PathBuf) {
        let number = self.next.fetch_add(1, Ordering::Relaxed);
        (number, staging(&self.root).join(number.to_string()))
    }

    fn keep_if_edited(&self, relative: &str, in_place: &[u8]) -> Result<()> {
        let found = fingerprint(in_place);
        let ours = self.earlier.files.get(relative);
        if ours.is_none_or(|ours| *ours == found) || relative.starts_with(PRIVATE) {
            return Ok(());
        }
        // An earlier report may show more than its student may see now.
        let folder = match Path::new(relative).starts_with(STUDENTS) {
            true => self.root.join(EDITED),
            false => self.root.clone(),
        };
        let kept = folder.join(format!("{relative}{EDITED_MARK}{found}"));
        write_file(&kept, in_place)?;
        tell(format_args!(
            "{} was edited by hand. That version is kept as {}",
            escape(relative),
            escape(kept.as_os_str().as_encoded_bytes())
        ));
        Ok(())
    }
}

/// An earlier release, or `mkdir`, may have left the folder open to all. One that holds folders of
/// the user's own stays so, and only what is ours in it is closed.
fn close(root: &Path, earlier: &Manifest) {
    let written = earlier
        .files
        .keys()
        .filter_map(|path| path.split('/').next());
    let ours: BTreeSet<_> = written
        .chain([PRIVATE, GENERATED_TESTS, EDITED, MARKING, OVERRIDES])
        .collect();
    let mut entries = fs::read_dir(root).into_iter().flatten().flatten();
    if entries.all(|it| !it.path().is_dir() || ours.contains(&*it.file_name().to_string_lossy())) {
        privacy::close(root);
    }
    for path in ours.iter().map(|name| root.join(name)) {
        privacy::close(&path);
    }
    privacy::share(root, ours.iter().map(|name| root.join(name)));
}

fn has_results(root: &Path) -> bool {
    let bytes = fs::read(root.join(RESULTS));
    bytes.is_ok_and(|bytes| serde_json::from_slice::<Results>(&bytes).is_ok())
}

pub fn holds_other(folder: &Path, job: &str) -> Error {
    let shown = folder.display();
    Error::input(format!(
        "{shown} holds {job}. Give another folder with --out."
    ))
}
