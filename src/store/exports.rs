//! What `export` has written from a folder: the marks that it sent, and the files, which it may
//! replace without keeping a copy.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::layout::PRIVATE;
use super::log::log_command;
use super::state::State;
use crate::error::Result;
use crate::files::{write_file, write_named};
use crate::model::{Decision, Digest, StudentResult};
use crate::privacy;

pub fn write_export(folder: &Path, path: &Path, bytes: &[u8]) -> Result<()> {
    write_named(path, bytes, |there| receipt(folder, there).exists())?;
    privacy::make_as_for(folder);
    // Without a receipt, as in a folder that is read-only, the next export only keeps a copy more.
    if folder.join(PRIVATE).exists() {
        let _ = write_file(&receipt(folder, bytes), &[]);
    }
    Ok(())
}

/// `to` says where they went. A folder of release 0.1 has no log to remember them in.
pub fn note_sent<'a>(
    folder: &Path,
    to: &str,
    students: impl Iterator<Item = &'a StudentResult>,
) -> Result<()> {
    let Some(state) = State::read(folder)? else {
        return Ok(());
    };
    let before = state.fold(&state.current_entries(folder)?).sent;
    let marks = students.map(|it| (it.id.clone(), it.as_sent()));
    let new: BTreeMap<_, _> = marks
        .filter(|(id, mark)| before.get(id).is_none_or(|(_, sent)| sent != mark))
        .collect();
    if new.is_empty() {
        return Ok(());
    }
    log_command(
        folder,
        &state.scheme.name,
        &format!("export to {to}"),
        Decision::Sent(new),
        Vec::new(),
    )
}

fn receipt(folder: &Path, bytes: &[u8]) -> PathBuf {
    folder
        .join(PRIVATE)
        .join("exports")
        .join(Digest::of_bytes(bytes).to_string())
}
