//! The files that a student handed in, for the marker to choose among.

use itertools::Itertools;
use serde::Serialize;

use super::session::SharedSession;
use crate::error::{Error, Result};
use crate::grade::Grading;
use crate::text::escape_lines;

const MOST_FILES: usize = 200;
const PREVIEW_LINES: usize = 200;

#[derive(Serialize)]
pub struct HandedInFiles {
    files: Vec<FileItem>,
    /// The names of the lab's parts, if it has any.
    parts: Vec<String>,
}

#[derive(Serialize)]
struct FileItem {
    /// As an override spells it.
    path: String,
    is_graded: bool,
    /// Its first lines.
    start: String,
}

/// Records hold only the files that were graded, so this reads the download.
pub fn handed_in(session: &SharedSession, id: &str) -> Result<HandedInFiles> {
    let session = session.lock();
    let graded = session.student(id)?.sheet.result.files;
    let parts = session.state.scheme.parts.iter();
    let parts = parts.filter_map(|part| part.name.clone()).collect();
    let folder = session.folder.clone();
    let options = session.state.options.clone();
    drop(session);

    let grading = Grading::again(options, &folder)?;
    let mut submissions = grading.class()?.submissions.iter();
    let submission = submissions.find(|submission| submission.id == id);
    let submission = submission.ok_or_else(|| Error::input("The download has changed."))?;
    let mut files = Vec::new();
    for sources in [&submission.code, &submission.other_code] {
        for (path, file) in sources.paths().into_iter().zip(sources.load()?) {
            let lines = crate::text::lines(&file.bytes).take(PREVIEW_LINES);
            let start = String::from_utf8_lossy(&lines.collect_vec().concat()).into_owned();
            files.push(FileItem {
                is_graded: graded.contains(&path),
                start: escape_lines(start.replace('\t', "    ").replace('\r', "")),
                path,
            });
        }
    }
    files.truncate(MOST_FILES);
    Ok(HandedInFiles { files, parts })
}
