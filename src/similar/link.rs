//! Ties a search for copies to the output folder that it is about.

use std::path::Path;

use crate::error::{Error, Result};
use crate::grade::publish::republish_class_page;
use crate::store::{RESULTS, STUDENTS, SimilarityLink, State};

fn is_graded(folder: &Path) -> bool {
    folder.join(RESULTS).is_file() && folder.join(STUDENTS).is_dir()
}

/// The output folder that `out` lies directly in.
pub fn folder_around(out: &Path) -> Option<&Path> {
    out.parent().filter(|parent| is_graded(parent))
}

pub fn ensure_not_for_students(out: &Path) -> Result<()> {
    let whole = std::path::absolute(out).unwrap_or_else(|_| out.to_owned());
    // What exists of the path may be a link into the folder.
    let existing = whole.ancestors().find_map(|path| path.canonicalize().ok());
    let mut folders = existing.iter().flat_map(|path| path.ancestors());
    match folders.find(|it| it.ends_with(STUDENTS) && it.parent().is_some_and(is_graded)) {
        Some(students) => Err(Error::input(format!(
            "--out is in {}, which students are given. Give another folder.",
            students.display()
        ))),
        None => Ok(()),
    }
}

/// Changes the class page, and no other file that the folder shows.
pub fn add(
    graded: &Path,
    out: &Path,
    date: jiff::civil::Date,
    searched: Option<&State>,
) -> Result<()> {
    SimilarityLink::of(graded).point_to(out, date, searched)?;
    republish_class_page(graded)
}
