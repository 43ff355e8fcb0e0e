//! Joining the shards of a run: their records go into one folder, which is then published.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::grading::{Graded, remembered_state};
use super::publish::{job, provenance, publish};
use super::shards::ensure_alike;
use crate::error::{Error, Result};
use crate::files::{ensure_unused, write_new_folder};
use crate::rubric::read_tree;
use crate::store::*;

pub fn merge(folders: &[PathBuf], out: &Path) -> Result<Graded> {
    let shards: Vec<_> = folders
        .iter()
        .map(|it| remembered_state(it))
        .try_collect()?;
    let made = shards.iter().map(provenance).collect_vec();
    let made = itertools::izip!(folders, &shards, &made)
        .map(|(folder, state, made)| (folder.as_path(), state.options.shard, made));
    ensure_alike(
        &made.collect_vec(),
        "overrides, --marks, deadlines or --reveal",
        out,
    )?;
    let first = shards
        .first()
        .ok_or_else(|| Error::input("give the shards' folders"))?;
    let output = OutputFolder::open(out, &job(&first.scheme.name))?;

    let mut merged = first.clone();
    merged.options.shard = None;
    let own = Some(folders[0].join(OVERRIDES)).filter(|path| path.exists());
    merged.options.overrides.extend(own.map(StoredPath::from));
    let earlier = State::read_if_sound(out)?;
    if let Some(earlier) = &earlier {
        merged.options = merged.options.keeping_flags_of(&earlier.options);
        merged.options.reveal = earlier.options.reveal;
    }
    merged.options = merged.options.anchored();
    let records = Records::of(out);
    for (folder, state) in folders.iter().zip(&shards) {
        for (id, &name) in &state.index {
            let record = Records::of(folder).read(name)?;
            merged.index.insert(id.clone(), records.write(&record)?);
        }
        copy_log(folder, out)?;
    }
    // Each shard has noted what its own students' work was when an entry was written.
    merged.entries = merged.current_entries(out)?;
    for state in shards.iter().chain(&earlier) {
        merged.entries = with_known_dates(merged.entries, &state.entries);
        merged.marks.extend(state.marks.clone());
    }

    // A regrade of the whole has to meet the same hidden tests.
    let (generated, copy) = (folders[0].join(GENERATED_TESTS), out.join(GENERATED_TESTS));
    if generated.is_dir() && ensure_unused(&copy).is_ok() {
        write_new_folder(&copy, read_tree(&generated)?)?;
    }
    Ok(Graded {
        results: publish(&output, merged)?,
        earlier: earlier.map(|state| state.marks),
    })
}
