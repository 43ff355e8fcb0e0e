//! The files that a student handed in, for the marker to choose among.

use itertools::Itertools;
use serde::Serialize;

use super::highlight::{HighlightSpan, highlight};
use super::session::SharedSession;
use crate::error::{Error, Result};
use crate::grade::Grading;
use crate::report::safe;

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
    /// The part that it was graded for, or was taken to be misnamed for.
    part: Option<String>,
    /// Its first lines.
    start: Vec<Vec<HighlightSpan>>,
}

/// Only the download has the files of every attempt under their own paths.
pub fn handed_in(session: &SharedSession, id: &str) -> Result<HandedInFiles> {
    let session = session.lock();
    let graded = session.student(id)?.sheet.result.files;
    let parts = session.state.scheme.parts.iter();
    let parts: Vec<_> = parts.filter_map(|part| part.name.clone()).collect();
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
            let lines = lines
                .map(|line| safe::line(line.trim_ascii_end()))
                .collect_vec();
            let mut works = submission.works.iter().zip(&parts);
            let part =
                works.find(|(work, _)| work.sources().is_some_and(|it| it.paths().contains(&path)));
            files.push(FileItem {
                is_graded: graded.contains(&path),
                part: part.map(|(_, name)| name.clone()),
                start: highlight(&lines.iter().map(String::as_str).collect_vec()),
                path,
            });
        }
    }
    Ok(HandedInFiles { files, parts })
}
