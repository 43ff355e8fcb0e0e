//! The students' records on disk. Each is named by its digest, so writing one never changes what
//! an earlier run published, and damage shows.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::layout::PRIVATE;
use super::stored::{damaged, decode, encode};
use crate::error::Result;
use crate::files::write_file;
use crate::model::{Digest, Record};

/// By id, the name of each student's record.
pub type RecordIndex = BTreeMap<String, Digest>;

pub struct Records(PathBuf);

impl Records {
    pub fn of(folder: &Path) -> Self {
        Self(folder.join(PRIVATE).join("records"))
    }

    pub fn read(&self, name: Digest) -> Result<Record> {
        let path = self.0.join(name.to_string());
        let bytes = fs::read(&path).map_err(|error| damaged(&path, error))?;
        if Digest::of_bytes(&bytes) != name {
            return Err(damaged(&path, "it is not as it was written"));
        }
        decode(&bytes, &path, super::migrate::record)
    }

    /// Gives the record's name.
    pub fn write(&self, record: &Record) -> Result<Digest> {
        let bytes = encode(record);
        let name = Digest::of_bytes(&bytes);
        let path = self.0.join(name.to_string());
        if !fs::read(&path).is_ok_and(|in_place| in_place == bytes) {
            write_file(&path, &bytes)?;
        }
        Ok(name)
    }

    /// What cannot be removed costs some space, and no mark.
    pub fn keep_only(&self, index: &RecordIndex) {
        let names = index.values().map(|name| name.to_string().into());
        let kept: HashSet<OsString> = names.collect();
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            if !kept.contains(&entry.file_name()) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
