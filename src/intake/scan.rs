//! Lists all that is in the folders, files and archives that the user named, and keeps the code.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::archive;
use super::format::Format;
use super::limits::ReadStop;
use super::listing::{Content, ListedFile, Listing};
use super::names::{self, disk_name};
use super::parts::Parts;
use crate::error::{IoContext, Result};

/// What is in a folder or an archive, apart from `skip`.
pub fn download(path: &Path, skip: &[PathBuf], parts: &Parts) -> Result<Vec<ListedFile>> {
    let mut listing = Listing::new(&parts.whole);
    let kind = fs::metadata(path).reading(path)?;
    let scanned = if kind.is_dir() {
        add_folder(&mut listing, path, "", skip)
    } else if kind.is_file() {
        let mut file = BufReader::new(File::open(path).reading(path)?);
        match Format::of(&mut file).reading(path)? {
            Some(format) => archive::unpack(&mut listing, format, &mut file, "", &disk_name(path)),
            None => Err(ReadStop::Unusable(
                "it is neither a folder nor a zip or tar archive".into(),
            )),
        }
    } else {
        Err(ReadStop::Unusable(
            "it is neither a folder nor a file".into(),
        ))
    };
    scanned.map_err(|stop| stop.into_error(path))?;
    Ok(listing.entries)
}

/// The files, folders or archives that a student names.
pub fn own_files(paths: &[PathBuf], parts: &Parts) -> Result<Vec<ListedFile>> {
    let mut listing = Listing::new(&parts.whole);
    for path in paths {
        let name = own_name(path, paths, parts);
        let kind = fs::metadata(path).reading(path)?;
        let scanned = if kind.is_dir() {
            add_folder(&mut listing, path, &format!("{name}/"), &[])
        } else {
            add_file(&mut listing, path, name, kind.is_file())
        };
        scanned.map_err(|stop| stop.into_error(path))?;
    }
    Ok(listing.entries)
}

/// A path keeps its folders only where they tell it from another, or say which part it is for.
fn own_name(path: &Path, all: &[PathBuf], parts: &Parts) -> String {
    let steps: Vec<_> = path
        .iter()
        .map(|step| disk_name(step.as_ref()))
        .filter(|step| step != "/" && !names::is_clutter(step))
        .collect();
    let Some((last, folders)) = steps.split_last() else {
        return "work".to_owned();
    };
    let namesakes = all.iter().filter(|it| it.file_name() == path.file_name());
    if namesakes.count() > 1 || folders.iter().any(|folder| parts.named(folder).is_some()) {
        steps.join("/")
    } else {
        last.clone()
    }
}

fn add_folder(
    listing: &mut Listing,
    root: &Path,
    prefix: &str,
    skip: &[PathBuf],
) -> Result<(), ReadStop> {
    let root = root.canonicalize()?;
    fs::read_dir(&root)?;
    let skip: Vec<_> = skip
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let mut walk = WalkDir::new(&root)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    while let Some(found) = walk.next() {
        listing.budget.spend(0, 1)?;
        let found = match found {
            Ok(found) => found,
            Err(error) => {
                let path = path_within(&root, error.path().unwrap_or(&root), prefix);
                let cause = error.io_error().map(ToString::to_string);
                let reason = format!("it cannot be read ({})", cause.unwrap_or_default());
                listing.add(path, Content::Unusable(reason));
                continue;
            }
        };
        let path = path_within(&root, found.path(), prefix);
        let kind = found.file_type();
        if skip.iter().any(|skipped| skipped == found.path()) || listing.passes_over(&path) {
            if kind.is_dir() {
                walk.skip_current_dir();
            }
        } else if kind.is_dir() {
            listing.add(path, Content::Folder);
        } else {
            add_file(listing, found.path(), path, kind.is_file())?;
        }
    }
    Ok(())
}

fn path_within(root: &Path, file: &Path, prefix: &str) -> String {
    let steps = file.strip_prefix(root).unwrap_or(file).iter();
    let steps: Vec<_> = steps.map(|step| disk_name(step.as_ref())).collect();
    format!("{prefix}{}", steps.join("/"))
}

fn add_file(
    listing: &mut Listing,
    file: &Path,
    path: String,
    is_plain: bool,
) -> Result<(), ReadStop> {
    if !is_plain {
        listing.add_special(path);
        return Ok(());
    }
    let size = fs::metadata(file).map_or(0, |it| it.len());
    listing.add_file(path, size, |listing, path| {
        let mut file = File::open(file)?;
        archive::read_file(listing, path, file.metadata()?.len(), &mut file)
    })
}
