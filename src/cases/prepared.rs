//! Expected files that a case's `.pre` script writes, as where they depend on the machine.

use super::files::FoundCase;
use crate::error::Result;
use crate::run::{Runner, case_folder};
use crate::sandbox::scratch::written_file;

const LONGEST_ANSWER: u64 = 32 << 20;

pub fn with_prepared_answers(runner: &Runner, mut draft: FoundCase) -> Result<FoundCase> {
    let input = &draft.case.input;
    let Some(home) = draft
        .path
        .parent()
        .and_then(|it| it.file_name())
        .filter(|_| input.setup.is_some())
    else {
        return Ok(draft);
    };
    let stem = format!(
        "{}/{}",
        home.display(),
        draft.path.file_stem().unwrap_or_default().display()
    );
    let folder = case_folder(runner, &input.files.iter().collect::<Vec<_>>(), input)?;
    let written = |ending| written_file(&folder, &format!("{stem}.{ending}"), LONGEST_ANSWER);
    if let Some(file) = written("out") {
        (draft.case.expected.stdout, draft.has_stdout) = (file.bytes, true);
    }
    if let Some(file) = written("err") {
        (draft.case.expected.stderr, draft.has_stderr) = (file.bytes, true);
    }
    Ok(draft)
}
