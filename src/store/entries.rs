//! Gathering what the TA has entered for a folder's students, wherever it was typed.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::layout::OVERRIDES;
use super::options::Options;
use super::overrides::read_overrides;
use super::spreadsheet::read_marks;
use crate::error::Result;
use crate::model::{Entry, ManualRule, Member, Points, TypedIn};

/// The files that a folder's entries are typed in, and what they are checked against.
pub struct EntryFiles<'a> {
    pub folder: &'a Path,
    pub options: &'a Options,
    /// The highest mark that an override may give.
    pub ceiling: Points,
    /// The entries as they were last published. They stand in for a file that is gone, as it is
    /// from a folder that was copied to another machine.
    pub known: &'a [Entry],
}

impl EntryFiles<'_> {
    /// These come before the class can be read, since they choose among its files.
    pub fn overrides(&self) -> Result<Vec<Entry>> {
        let mut entries = self.read_each(&self.options.overrides, |path| {
            read_overrides(path, &self.ceiling)
        })?;
        let own = self.folder.join(OVERRIDES);
        if own.exists() {
            let own = dated(read_overrides(&own, &self.ceiling)?, &own).into_iter();
            entries.extend(own.map(|entry| Entry {
                typed_in: TypedIn::OwnFile,
                ..entry
            }));
        }
        Ok(entries)
    }

    pub fn all(&self, rules: &[ManualRule], class: &[Member]) -> Result<Vec<Entry>> {
        let sheets = self.read_each(&self.options.marks, |path| read_marks(path, rules, class))?;
        Ok([self.overrides()?, sheets].concat())
    }

    fn read_each(
        &self,
        paths: &[super::options::StoredPath],
        read: impl Fn(&Path) -> Result<Vec<Entry>>,
    ) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let last = self
                .known
                .iter()
                .filter(|it| it.typed_in == TypedIn::GivenFile && it.by == name);
            match last.clone().next().filter(|_| !path.exists()) {
                Some(_) => entries.extend(last.cloned()),
                None => entries.extend(dated(read(path)?, path)),
            }
        }
        Ok(entries)
    }
}

/// The paths of every file that [`EntryFiles`] may read.
pub fn entry_paths(folder: &Path, options: &Options) -> Vec<PathBuf> {
    let given = options.overrides.iter().chain(&options.marks);
    given
        .map(|it| it.to_path_buf())
        .chain([folder.join(OVERRIDES)])
        .collect()
}

/// A file says neither when an entry was typed nor what work its author saw. The folder noted both
/// when it first met the entry.
pub fn with_known_dates(mut entries: Vec<Entry>, known: &[Entry]) -> Vec<Entry> {
    let known: HashMap<_, _> = known.iter().map(|entry| (&entry.id, entry)).collect();
    for entry in &mut entries {
        if let Some(old) = known.get(&entry.id) {
            entry.at = old.at;
            entry.saw.extend(old.saw.clone());
        }
    }
    entries
}

fn dated(mut entries: Vec<Entry>, path: &Path) -> Vec<Entry> {
    let saved = fs::metadata(path).and_then(|file| file.modified());
    let saved = saved.ok().and_then(|time| Timestamp::try_from(time).ok());
    let at = saved.unwrap_or(Timestamp::MAX).min(Timestamp::now());
    entries.iter_mut().for_each(|entry| entry.at = at);
    entries
}

/// A sentence for each file whose entries stand as they were last read.
pub fn missing_files(options: &Options) -> impl Iterator<Item = String> {
    let given = options.overrides.iter().chain(&options.marks);
    given.filter(|path| !path.exists()).map(|path| {
        format!(
            "{} is not there, so its entries count as they last read. Give `regrade` its new \
             place, or drop it with --forget.",
            path.display()
        )
    })
}
