//! Evidence on disk, keyed by the content of all that could change it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{IoContext, Result};
use crate::model::Digest;

/// The name of the entries' folder. Entries of another version are never read, only made again.
const FORMAT: &str = "evidence-2";

/// The default store keeps nothing.
#[derive(Debug, Clone, Default)]
pub struct Cache {
    folders: Option<Folders>,
}

#[derive(Debug, Clone)]
struct Folders {
    entries: PathBuf,
    unfinished: PathBuf,
}

impl Cache {
    /// Entries are written in `unfinished`, on the same disk, and then moved into place.
    pub fn open(parent: &Path, unfinished: &Path) -> Result<Self> {
        let entries = parent.join(FORMAT);
        fs::create_dir_all(&entries).writing(&entries)?;
        Ok(Self {
            folders: Some(Folders {
                entries,
                unfinished: unfinished.to_owned(),
            }),
        })
    }

    /// A damaged entry is as good as none.
    pub fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let bytes = fs::read(self.folders.as_ref()?.entries.join(key.to_string())).ok()?;
        let (checksum, body) = bytes.split_first_chunk()?;
        (checksum == seal(key, body).as_bytes()).then(|| postcard::from_bytes(body).ok())?
    }

    pub fn put(&self, key: Digest, value: &impl Serialize) -> Result<()> {
        let Some(folders) = &self.folders else {
            return Ok(());
        };
        let path = folders.entries.join(key.to_string());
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
}

/// Covers the key too, so that an entry under the wrong name is seen as damaged.
fn seal(key: Digest, body: &[u8]) -> Digest {
    Digest::of(&(key, Digest::of_bytes(body)))
}
