//! Bringing marks and reports up to date with the TA's entries, with nothing built or run.

use std::path::Path;

use super::publish::{job, publish, results_of};
use crate::console::tell;
use crate::error::Result;
use crate::model::Results;
use crate::report;
use crate::store::{OutputFolder, State, read_first_release};

/// What has to be up to date in a folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Current {
    Marks,
    /// An earlier release's reports may show more than a student may see now.
    Reports,
}

/// The folder's results. If they are no longer those that it holds, it is published again first.
pub fn refresh(folder: &Path, current: Current) -> Result<Results> {
    let Some(mut state) = State::read(folder)? else {
        return read_first_release(folder);
    };
    let current_entries = state.current_entries(folder)?;
    let entries = state.fold(&current_entries);
    let has_old_reports = current == Current::Reports && state.is_migrated;
    if entries.digest == state.standing().digest && !has_old_reports {
        state.entries = current_entries;
        let results = results_of(folder, &state)?;
        let published = |id| state.marks.get(id).map(|mark| mark.score);
        if results
            .students
            .iter()
            .all(|it| published(&it.id) == Some(it.score))
        {
            return Ok(results);
        }
    }
    let earlier = state.marks.clone();
    let results = republish(folder, state)?;
    tell(format_args!(
        "The marks and reports of {} were brought up to date.",
        crate::text::escape(&results.lab)
    ));
    tell(report::changes(&earlier, &results).trim_end());
    Ok(results)
}

/// Publishes the folder's records with its entries as they are now.
pub fn republish(folder: &Path, state: State) -> Result<Results> {
    let output = OutputFolder::open(folder, &job(&state.scheme.name))?;
    // Another command may have published while this one waited for the folder.
    let mut state = State::read(folder)?.unwrap_or(state);
    state.entries = state.current_entries(folder)?;
    publish(&output, state)
}
