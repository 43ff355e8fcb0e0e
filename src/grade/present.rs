//! Bringing a folder's marks up to date with its rubric, with nothing built or run.

use std::path::Path;

use rustix::fs::{Access, access};

use super::examining::MachineNeed;
use super::grading::Grading;
use super::inputs::{circumstances, read_class};
use crate::console::tell;
use crate::error::{Result, bail};
use crate::rubric::RubricReader;
use crate::store::State;
use crate::{catalogue, report};

/// Marks the folder again if its rubric has changed, and fails if that would take a new run. A
/// folder that has left its rubric behind goes by its own copy of the marking scheme.
pub fn follow_rubric(folder: &Path) -> Result<()> {
    let Some(state) = State::read(folder)? else {
        return Ok(());
    };
    let path = &*state.options.rubric;
    if !is_readable(path) && !catalogue::is_built_in(path) {
        tell(format_args!(
            "The rubric cannot be read at {}, so the marks are by the rubric as it last was.",
            path.display()
        ));
        return Ok(());
    }
    let rubric = catalogue::load(path, RubricReader::Ta)?;
    let grading = Grading::of_records(rubric, state.options.clone(), folder)?;
    if !grading.is_same_as(&state) {
        let results = grading.run(MachineNeed::Never)?.results;
        tell("The rubric has changed, so the marks and reports were brought up to date.");
        tell(report::changes(&state.marks, &results).trim_end());
    }
    ensure_class_is_as_graded(&state, folder)
}

/// What another marker made may be theirs alone.
fn is_readable(path: &Path) -> bool {
    let inside = walkdir::WalkDir::new(path).into_iter();
    inside.map(|it| it.ok()).all(|it| {
        it.is_some_and(|it| access(it.path(), Access::READ_OK).is_ok() || it.path_is_symlink())
    })
}

/// A download that is gone says nothing against the marks.
fn ensure_class_is_as_graded(state: &State, folder: &Path) -> Result<()> {
    let options = &state.options;
    let inputs = [&options.roster, &options.teams, &options.times]
        .into_iter()
        .flatten()
        .filter(|it| !it.is_git());
    if state.class.circumstances.is_none()
        || !inputs
            .chain([&options.submissions, &options.rubric])
            .all(|it| is_readable(it) || catalogue::is_built_in(it))
    {
        return Ok(());
    }
    let rubric = catalogue::load(&options.rubric, RubricReader::Ta)?;
    let class = read_class(&rubric, options, &state.picks, folder)?;
    if Some(circumstances(&class)) != state.class.circumstances {
        bail!(
            "the download, the roster, the teams or the times have changed since they were graded. Run `labgrade regrade {}` first.",
            folder.display()
        );
    }
    Ok(())
}
