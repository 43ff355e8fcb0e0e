//! The folder of one run: what the program finds there, and what it leaves.

use std::fs;
use std::path::Path;

use super::Runner;
use crate::build::TOOL_LIMITS;
use crate::error::{Error, IoContext, Result};
use crate::model::{Ending, Input, NamedFile};
use crate::sandbox::scratch::{Folder, written_file};
use crate::sandbox::{Job, JobKind, JobOutcome};
use crate::text::escape_lines;

/// One pattern may match this many files.
const MOST_FILES: usize = 10_000;

/// With these files, the folders that `writes` names, and whatever the case's script sets up.
pub fn case_folder(runner: &Runner, given: &[&NamedFile], input: &Input) -> Result<Folder> {
    let folder = runner.scratch.folder_with(given.iter().copied())?;
    for written in &runner.rules.writes {
        if let Some((inner, _)) = written.rsplit_once('/') {
            fs::create_dir_all(folder.join(inner)).writing(&folder)?;
        }
    }
    set_up(runner, &folder, input)?;
    Ok(folder)
}

/// A script may mean to record how a command fails, so only one that also complains has failed.
pub fn set_up(runner: &Runner, folder: &Path, input: &Input) -> Result<()> {
    let Some(script) = &input.setup else {
        return Ok(());
    };
    let job = Job {
        called: None,
        program: "sh".into(),
        args: vec!["-c".into(), script.into()],
        env: Vec::new(),
        folder: folder.to_owned(),
        readable: Vec::new(),
        limits: TOOL_LIMITS,
        kind: JobKind::Tool,
    };
    match runner.sandbox.run(&job, &[])? {
        JobOutcome::Finished(done)
            if done.ending != Ending::Exited(0) && !done.stderr.is_empty() =>
        {
            let said = escape_lines(done.stderr.trim_ascii());
            Err(Error::grader(format!(
                "the .pre script of a case failed: {said}"
            )))
        }
        JobOutcome::Finished(done) if done.ending.is_exit() => Ok(()),
        _ => Err(Error::grader("the .pre script of a case did not finish")),
    }
}

/// Those of the files that the rubric checks which are there. A pattern does not match a file
/// that was given and left alone.
pub fn written_files(
    runner: &Runner,
    folder: &Path,
    given: &[&NamedFile],
    most_bytes: u64,
) -> Vec<NamedFile> {
    let mut files: Vec<NamedFile> = Vec::new();
    for written in &runner.rules.writes {
        if !crate::rubric::is_pattern(written) {
            files.extend(written_file(folder, written, most_bytes));
            continue;
        }
        let inner = &written[..written.rfind('/').map_or(0, |slash| slash + 1)];
        let entries = fs::read_dir(folder.join(inner)).into_iter().flatten();
        let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        let mut names: Vec<_> = names.map(|name| format!("{inner}{name}")).collect();
        names.retain(crate::rubric::matcher(written));
        names.sort();
        let found = names.iter().take(MOST_FILES);
        let found = found.filter_map(|name| written_file(folder, name, most_bytes));
        files.extend(found.filter(|file| !given.contains(&file)));
    }
    files
}
