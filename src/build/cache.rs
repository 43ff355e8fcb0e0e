//! Evidence on disk, keyed by the content of all that could change it.

use std::collections::HashSet;
use std::env;
use std::fs::{self, DirBuilder};
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{IoContext, Result};
use crate::model::{Digest, NamedFile};

/// The name of the entries' folder. Entries of another version are never read, only made again.
const FORMAT: &str = "evidence-3";

/// The default store keeps nothing.
#[derive(Debug, Clone, Default)]
pub struct Cache {
    folders: Option<Arc<Folders>>,
    /// Starts the names of its entries. Empty for those that belong to no one program.
    owner: String,
}

#[derive(Debug)]
struct Folders {
    entries: PathBuf,
    unfinished: PathBuf,
    /// The names of the entries that this process has asked for.
    used: Mutex<HashSet<String>>,
}

impl Cache {
    /// Entries are written in `unfinished`, on the same disk, and then moved into place.
    pub fn open(parent: &Path, unfinished: &Path) -> Result<Self> {
        let entries = parent.join(FORMAT);
        fs::create_dir_all(&entries).writing(&entries)?;
        Ok(Self {
            folders: Some(Arc::new(Folders {
                entries,
                unfinished: unfinished.to_owned(),
                used: Mutex::default(),
            })),
            owner: String::new(),
        })
    }

    /// The one that serves all of this user's labs. What it holds goes into programs, so there is
    /// none where another user could write to it.
    pub fn of_user() -> Option<Self> {
        let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
        let caches = named.filter(|it| it.is_absolute());
        let folder = caches
            .or_else(|| Some(env::home_dir()?.join(".cache")))?
            .join("labgrade");
        let is_own = |it: &fs::Metadata| it.uid() == rustix::process::geteuid().as_raw();
        folder
            .ancestors()
            .find_map(|it| it.metadata().ok())
            .filter(is_own)?;
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&folder)
            .ok()?;
        (folder.metadata().ok()).filter(|it| is_own(it) && it.mode() & 0o077 == 0)?;
        Self::open(&folder, &folder).ok()
    }

    /// The entries that are needed for as long as these sources are.
    pub fn of(&self, sources: &[NamedFile]) -> Self {
        Self {
            folders: self.folders.clone(),
            owner: Self::owner(sources),
        }
    }

    pub fn owner(sources: &[NamedFile]) -> String {
        Digest::of(&sources).short()
    }

    /// A damaged entry is as good as none.
    pub fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let bytes = fs::read(self.path(self.folders.as_ref()?, key)).ok()?;
        let (checksum, body) = bytes.split_first_chunk()?;
        (checksum == seal(key, body).as_bytes()).then(|| postcard::from_bytes(body).ok())?
    }

    pub fn put(&self, key: Digest, value: &impl Serialize) -> Result<()> {
        let Some(folders) = &self.folders else {
            return Ok(());
        };
        let path = self.path(folders, key);
        let write = || {
            let body = postcard::to_stdvec(value).map_err(std::io::Error::other)?;
            let mut file = tempfile::Builder::new()
                .make_in(&folders.unfinished, |path| fs::File::create_new(path))?;
            file.write_all(seal(key, &body).as_bytes())?;
            file.write_all(&body)?;
            Ok(file.persist(&path).map(drop)?)
        };
        write().writing(&path)
    }

    /// A failure of `make` is not stored.
    pub fn get_or_make<T>(&self, key: Digest, make: impl FnOnce() -> Result<T>) -> Result<T>
    where
        T: Serialize + DeserializeOwned,
    {
        if let Some(value) = self.get(key) {
            return Ok(value);
        }
        let value = make()?;
        self.put(key, &value)?;
        Ok(value)
    }

    /// Removes what this process has not used, but for the entries of those `owners` that it has
    /// left alone. What cannot be removed costs some space, and no mark.
    pub fn keep_only(&self, mut owners: HashSet<String>) {
        let Some(folders) = &self.folders else {
            return;
        };
        let used = folders.used.lock();
        for name in used.iter() {
            owners.remove(owner_in(name));
        }
        // A checker's word on a run has no owner, and may be needed by any of them.
        if !owners.is_empty() {
            owners.insert(String::new());
        }
        for (name, path) in listing(&folders.entries) {
            if !used.contains(&name) && !owners.contains(owner_in(&name)) {
                let _ = fs::remove_file(path);
            }
        }
        for (name, path) in listing(&folders.entries.join("..")) {
            if name.starts_with("evidence") && name != FORMAT {
                let _ = fs::remove_dir_all(path);
            }
        }
    }

    fn path(&self, folders: &Folders, key: Digest) -> PathBuf {
        let name = format!("{}_{key}", self.owner);
        let path = folders.entries.join(&name);
        folders.used.lock().insert(name);
        path
    }
}

fn owner_in(name: &str) -> &str {
    name.split('_').next().unwrap_or_default()
}

fn listing(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|it| (it.file_name().to_string_lossy().into_owned(), it.path()))
}

/// Covers the key too, so that an entry under the wrong name is seen as damaged.
fn seal(key: Digest, body: &[u8]) -> Digest {
    Digest::of(&(key, Digest::of_bytes(body)))
}
