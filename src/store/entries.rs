//! Gathering what the TA has entered for a folder's students, wherever it was typed.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use jiff::Timestamp;

use super::layout::{OVERRIDES, PRIVATE, STATE};
use super::options::Options;
use super::override_sheet::{LabMatch, is_spreadsheet, lab_cells, read_override_sheet};
use super::overrides::read_overrides;
use super::spreadsheet::read_marks;
use crate::error::{Result, bail};
use crate::model::{Entry, ManualRule, Member, Points, TypedIn};

/// The files that a folder's entries are typed in, and what they are checked against.
pub struct EntryFiles<'a> {
    pub folder: &'a Path,
    pub options: &'a Options,
    /// Its name and its title.
    pub lab: [&'a str; 2],
    /// The highest mark that an override may give.
    pub ceiling: Points,
    /// The entries as they were last published. They stand in for a file that is gone, as it is
    /// from a folder that was copied to another machine, and they are not checked again.
    pub known: &'a [Entry],
}

impl EntryFiles<'_> {
    /// These choose among the class's files, so they are first read without it. A spreadsheet is
    /// then passed over.
    pub fn overrides(&self, class: Option<&[Member]>) -> Result<Vec<Entry>> {
        let own = Some(self.folder.join(OVERRIDES)).filter(|path| path.exists());
        let given = self
            .options
            .overrides
            .iter()
            .map(|path| (&**path, TypedIn::GivenFile));
        let files = given.chain(own.as_deref().map(|path| (path, TypedIn::OwnFile)));
        let read = |path: &Path, known: &[Entry]| match class {
            _ if !is_spreadsheet(path) => read_overrides(path, &self.ceiling, known),
            Some(class) => read_override_sheet(path, self.lab, &self.ceiling, class, known),
            None => Ok(known.to_vec()),
        };
        files
            .map(|(path, kind)| self.entries_of(path, kind, read))
            .flatten_ok()
            .collect()
    }

    pub fn all(&self, rules: &[ManualRule], class: &[Member]) -> Result<Vec<Entry>> {
        let read = |path: &Path, known: &[Entry]| read_marks(path, rules, class, known);
        let sheets = self.options.marks.iter();
        let sheets = sheets.map(|path| self.entries_of(path, TypedIn::GivenFile, read));
        [self.overrides(Some(class))]
            .into_iter()
            .chain(sheets)
            .flatten_ok()
            .collect()
    }

    fn entries_of(
        &self,
        path: &Path,
        typed_in: TypedIn,
        read: impl Fn(&Path, &[Entry]) -> Result<Vec<Entry>>,
    ) -> Result<Vec<Entry>> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let known = self
            .known
            .iter()
            .filter(|it| it.typed_in == typed_in && it.by == name);
        let known = known.cloned().collect_vec();
        if !path.exists() && !known.is_empty() || self.is_another_markers(path) {
            return Ok(known);
        }
        if File::open(path).is_err_and(|it| it.kind() == std::io::ErrorKind::PermissionDenied) {
            bail!(
                "{0} has changed, and you may not read it. Ask its owner to run `chmod g+r {0}`.",
                path.display()
            );
        }
        let at = saved_at(path)
            .unwrap_or(Timestamp::MAX)
            .min(Timestamp::now());
        let entries = read(path, &known)?.into_iter();
        Ok(entries
            .map(|entry| Entry {
                at,
                typed_in,
                ..entry
            })
            .collect())
    }

    /// Whether this user may not read a file, and the folder has read it since it last changed.
    fn is_another_markers(&self, path: &Path) -> bool {
        let published = saved_at(&self.folder.join(PRIVATE).join(STATE));
        File::open(path).is_err() && saved_at(path).is_some_and(|at| Some(at) <= published)
    }
}

fn saved_at(path: &Path) -> Option<Timestamp> {
    fs::metadata(path)
        .and_then(|file| file.modified())
        .ok()?
        .try_into()
        .ok()
}

/// All that the files and the log hold. What was once in the log counts even if a careless copy
/// has cut it short.
pub fn all_entries(from_files: &[Entry], log: &[Entry], known: &[Entry]) -> Vec<Entry> {
    let logged: HashSet<_> = log.iter().map(|it| &it.id).collect();
    let lost = known
        .iter()
        .filter(|it| it.is_logged() && !logged.contains(&it.id));
    with_known_dates(
        from_files.iter().chain(log).chain(lost).cloned().collect(),
        known,
    )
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
            entry.context.fill_from(old.context.clone());
        }
    }
    entries
}

/// `lab` is its name and its title.
pub fn file_warnings(options: &Options, lab: [&str; 2]) -> Vec<String> {
    let sheets = options.overrides.iter().filter(|path| is_spreadsheet(path));
    let unused = sheets.filter_map(|path| {
        let labs = lab_cells(path).ok().filter(|it| !it.is_empty())?;
        labs.iter()
            .all(|(cell, _)| LabMatch::of(cell, lab) == LabMatch::Other)
            .then(|| {
                let named = crate::text::some_of(labs.iter().map(|(cell, _)| cell), 10);
                format!(
                    "{} has rows for {named}, and none for this lab, {}.",
                    path.display(),
                    lab[0]
                )
            })
    });
    missing_files(options).chain(unused).collect()
}

/// A sentence for each file whose entries stand as they were last read.
fn missing_files(options: &Options) -> impl Iterator<Item = String> {
    let given = options.overrides.iter().chain(&options.marks);
    given.filter(|path| !path.exists()).map(|path| {
        format!(
            "{} is not there, so its entries count as they last read. Give `regrade` its new \
             place, or drop it with --forget.",
            path.display()
        )
    })
}
