//! The folder that a rubric's paths are relative to: on disk, or built into the binary.

use std::path::{Path, PathBuf};

use include_dir::Dir;
use walkdir::WalkDir;

use crate::error::{Error, Result, bail};
use crate::model::NamedFile;
use crate::text;

const LARGEST_FILE_MB: u64 = 64;
const LARGEST_TREE_MB: usize = 512;
const MOST_FILES: usize = 20_000;

#[derive(Debug, Clone)]
pub enum LabFolder {
    Disk(PathBuf),
    Embedded(&'static Dir<'static>),
}

impl LabFolder {
    /// For messages, and for the disk.
    pub fn path(&self, relative: &str) -> PathBuf {
        match self {
            Self::Disk(root) => root.join(relative),
            Self::Embedded(dir) => dir.path().join(relative),
        }
    }

    /// The folder at `relative`, which holds a file that could be read.
    pub fn within(&self, relative: &Path) -> Self {
        match self {
            Self::Disk(root) => Self::Disk(root.join(relative)),
            Self::Embedded(dir) => {
                Self::Embedded(dir.get_dir(dir.path().join(relative)).unwrap_or(dir))
            }
        }
    }

    pub fn is_folder(&self, relative: &str) -> bool {
        match self {
            Self::Disk(_) => self.path(relative).is_dir(),
            Self::Embedded(dir) => dir.get_dir(self.path(relative)).is_some(),
        }
    }

    pub fn read(&self, relative: &str) -> Result<Vec<u8>> {
        let path = self.path(relative);
        match self {
            Self::Disk(_) => text::read_bytes(&path, LARGEST_FILE_MB),
            Self::Embedded(dir) => dir
                .get_file(&path)
                .map(|file| file.contents().to_vec())
                .ok_or_else(|| not_built_in(&path)),
        }
    }

    /// Every file below a folder, clutter aside, by its path from there.
    pub fn tree(&self, relative: &str) -> Result<Vec<NamedFile>> {
        let root = self.path(relative);
        match self {
            Self::Disk(_) => read_tree(&root),
            Self::Embedded(dir) => {
                let top = if relative.is_empty() {
                    Some(*dir)
                } else {
                    dir.get_dir(&root)
                };
                let mut pending = vec![top.ok_or_else(|| not_built_in(&root))?];
                let mut files = Vec::new();
                while let Some(dir) = pending.pop() {
                    pending.extend(dir.dirs());
                    files.extend(
                        dir.files()
                            .map(|file| named(&root, file.path(), file.contents().to_vec())),
                    );
                }
                Ok(files)
            }
        }
    }
}

pub fn read_tree(root: &Path) -> Result<Vec<NamedFile>> {
    let (mut files, mut size) = (Vec::new(), 0);
    let entries = WalkDir::new(root).follow_links(true).into_iter();
    for entry in entries
        .filter_entry(|e| e.depth() == 0 || !text::is_clutter(&e.file_name().to_string_lossy()))
    {
        let entry = entry.map_err(|error| {
            let cause = std::error::Error::source(&error)
                .map_or_else(|| error.to_string(), ToString::to_string);
            Error::input(format!(
                "cannot read {}: {cause}",
                error.path().unwrap_or(root).display()
            ))
        })?;
        if !entry.file_type().is_file() {
            continue;
        }
        if entry.depth() == 0 {
            bail!(
                "{} is a file; give the folder that holds the cases",
                root.display()
            );
        }
        let bytes = text::read_bytes(entry.path(), LARGEST_FILE_MB)?;
        size += bytes.len();
        files.push(named(root, entry.path(), bytes));
        if files.len() > MOST_FILES || size > LARGEST_TREE_MB << 20 {
            bail!(
                "{} holds more than the limit of {MOST_FILES} files or {LARGEST_TREE_MB} MB; is it \
                 the right folder?",
                root.display()
            );
        }
    }
    Ok(files)
}

fn named(root: &Path, path: &Path, bytes: Vec<u8>) -> NamedFile {
    NamedFile {
        name: path
            .strip_prefix(root)
            .unwrap_or(path)
            .to_string_lossy()
            .into_owned(),
        bytes,
    }
}

fn not_built_in(path: &Path) -> Error {
    Error::input(format!(
        "{} is not part of the built-in lab",
        path.display()
    ))
}
