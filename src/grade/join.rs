//! Joining the work of markers who each had a copy of an output folder.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::grading::{Graded, remembered_state};
use super::publish::{job, publish};
use crate::error::{Result, bail};
use crate::model::{Digest, Entry, TypedIn};
use crate::store::{OutputFolder, State, add_to_log, log_files, read_log, with_known_dates};

/// Adds to the folder's log all that the copies have and it lacks. Also gives how many entries
/// that was. No file that is there changes, so no line can be lost.
pub fn join(folder: &Path, copies: &[PathBuf]) -> Result<(Graded, usize)> {
    let lab = remembered_state(folder)?.scheme.name;
    let theirs: Vec<_> = copies
        .iter()
        .map(|copy| entries_of(copy, &lab))
        .flatten_ok()
        .try_collect()?;

    let output = OutputFolder::open(folder, &job(&lab))?;
    let mut state = remembered_state(folder)?;
    // What a file here says too stays that file's, so that editing it there still counts.
    let from_files = state.file_entries(folder)?;
    let new = theirs
        .iter()
        .filter(|it| from_files.iter().all(|own| own.id != it.id));
    let added = add_to_log(folder, &lab, new.cloned().collect())?;
    let entries = with_known_dates(state.current_entries(folder)?, &theirs);
    state.entries = with_known_dates(entries, &state.entries);
    let earlier = Some(state.marks.clone());
    let results = publish(&output, state)?;
    Ok((Graded { results, earlier }, added))
}

/// A copy may be no more than its `marking` folder.
fn entries_of(copy: &Path, lab: &str) -> Result<Vec<Entry>> {
    let shown = copy.display();
    let Some(state) = State::read(copy)? else {
        let above = copy.join("..");
        let Some(folder) = [copy, &above].into_iter().find(|it| {
            log_files(it).is_ok_and(|files| !files.is_empty())
                && (*it == copy || copy.ends_with("marking"))
        }) else {
            bail!(
                "{shown} is no output folder, and holds no `marking` folder. Give a marker's copy."
            );
        };
        return read_log(folder, lab);
    };
    if state.scheme.name != lab {
        bail!(
            "{shown} holds {}, not those of \"{lab}\".",
            job(&state.scheme.name)
        );
    }
    let mut entries = state.current_entries(copy)?;
    // Two markers' files may have had one path.
    let label = Digest::of(&entries.iter().map(|it| &it.id).collect_vec()).short();
    for entry in entries.iter_mut().filter(|it| !it.is_logged()) {
        entry.typed_in = TypedIn::Copy;
        entry.place = format!("copy {}: {}", &label[..4], entry.place);
    }
    Ok(entries)
}
